"""What each source's node remembers: its rows as loaded, and what the user has deleted of them.

It is the base of the three-way merge, and outlives `unload` so that a deletion also survives loading again.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Properties, Tier, Vocabulary
from dxgraph.errors import ServerError
from dxgraph.graph.identity import NodeId
from dxgraph.graph.snapshot import EdgeId


class Claim(NamedTuple):
    """A source's definition of a node. A `leftover` is no longer in the source: an edit or an edge holds the node."""

    name: str
    properties: Properties
    renames: bool = False
    leftover: bool = False


class Amendment(NamedTuple):
    """A revision's change to something that it does not own, with what is needed to take it back.

    `subject` is ("field", node, name), ("node", node) or ("edge", start, type, end, source). None is for not there.
    `supplied` is what the sources said of it at the time.
    """

    subject: tuple[str, ...]
    before: Any
    after: Any
    supplied: Any = None


def offered(offers: Mapping[NodeId, Properties], node: NodeId, name: object) -> Claim | None:
    """What a source that only annotates says of a node: by its exact name, or else by the one it was loaded under."""
    named = next((named for named in ((node[0], key_of(str(name))), node) if named in offers), None)
    return named and Claim(named[1], offers[named])


@dataclass
class Record:
    """`renamed` and `joined` give the key of each name whose node has another: through `was`, or in any other way.

    `offers` holds, by label and normalised name, the fields of a source that only annotates.
    A revision of a `specialty` has `amendments` besides the facts that it adds.
    """

    name: str
    tier: Tier = "curated"
    bundled: bool = False
    version: str = ""
    loaded: bool = False
    nodes: dict[NodeId, Claim] = field(default_factory=dict)
    edges: dict[EdgeId, Properties] = field(default_factory=dict)
    deleted_nodes: dict[NodeId, str] = field(default_factory=dict)
    deleted_edges: set[EdgeId] = field(default_factory=set)
    renamed: dict[NodeId, str] = field(default_factory=dict)
    joined: dict[NodeId, str] = field(default_factory=dict)
    vocabulary: Vocabulary = "network"
    offers: dict[NodeId, Properties] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    specialty: str = ""
    amendments: list[Amendment] = field(default_factory=list)

    @property
    def labels(self) -> set[str]:
        ends = (end for edges in (self.edges, self.deleted_edges) for edge in edges for end in (edge[0], edge[2]))
        return {label for label, _ in (*self.nodes, *self.deleted_nodes, *ends)}


def encode(record: Record) -> dict[str, Any]:
    """The properties of its Source node."""
    place: dict[NodeId, int] = defaultdict(count().__next__)
    rows: dict[str, Any] = {
        "nodes": [[place[node], *claim] for node, claim in record.nodes.items()],
        "edges": [[place[start], kind, place[end], fields] for (start, kind, end), fields in record.edges.items()],
        "deleted_edges": [[place[start], kind, place[end]] for start, kind, end in sorted(record.deleted_edges)],
    }
    for name in ("deleted_nodes", "renamed", "joined"):
        rows[name] = [[place[node], text] for node, text in getattr(record, name).items()]
    rows["ids"] = list(place)
    rows["offers"] = [[*named, fields] for named, fields in record.offers.items()]
    if record.specialty:
        rows |= {"specialty": record.specialty, "amendments": record.amendments}
    # The standard library's JSON, because it keeps an infinite limit of a range.
    packed = zlib.compress(json.dumps(rows, ensure_ascii=False, separators=(",", ":"), default=str).encode(), 3)
    plain = {name: getattr(record, name) for name in ("name", "tier", "bundled", "version", "loaded", "vocabulary")}
    return plain | {
        "nodes": len(record.nodes),
        "edges": len(record.edges),
        "rows": packed,
        "files": record.files or None,
    }


def decode(stored: dict[str, Any]) -> Record:
    try:
        rows = json.loads(zlib.decompress(stored["rows"]))
    except (zlib.error, TypeError, ValueError) as error:
        raise ServerError(f"`rows` of the Source node {stored['name']} is damaged. Restore a backup.") from error
    ids: list[NodeId] = [(label, key) for label, key in rows["ids"]]
    return Record(
        **{name: value for name, value in stored.items() if name != "rows"},
        nodes={ids[node]: Claim(*claim) for node, *claim in rows["nodes"]},
        edges={(ids[start], kind, ids[end]): fields for start, kind, end, fields in rows["edges"]},
        deleted_edges={(ids[start], kind, ids[end]) for start, kind, end in rows["deleted_edges"]},
        deleted_nodes={ids[node]: name for node, name in rows["deleted_nodes"]},
        renamed={ids[node]: key for node, key in rows["renamed"]},
        joined={ids[node]: key for node, key in rows["joined"]},
        offers={(label, key): fields for label, key, fields in rows.get("offers", ())},
        specialty=rows.get("specialty", ""),
        amendments=[Amendment(tuple(subject), *states) for subject, *states in rows.get("amendments", ())],
    )
