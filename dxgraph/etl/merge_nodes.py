"""One node's fields, merged three ways: what the sources said, what they say now, and what the graph holds. Pure."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from dxgraph.domain.characters import key_of
from dxgraph.etl.load_report import Notice
from dxgraph.etl.records import Claim, Record
from dxgraph.graph.identity import NodeId
from dxgraph.graph.snapshot import LiveNode


class Definition(NamedTuple):
    """What all the sources together say of a node. `sources` has the strongest first; `suppliers` is by field."""

    fields: dict[str, Any]
    suppliers: dict[str, str]
    sources: list[str]


class MergedNode(NamedTuple):
    """`pinned` names the user's fields that a source has come to agree with, which nothing else would tell apart."""

    fields: dict[str, Any]
    pinned: list[str]
    notices: list[Notice]


def definition(node: NodeId, claims: Iterable[tuple[Record, Claim]]) -> Definition:
    """Curated before reference, and the user's files before the bundled ones, whatever the order of loading."""
    ranked = sorted(
        claims,
        key=lambda by: (bool(by[0].offers), by[0].tier == "reference", by[1].leftover, by[0].bundled, by[0].name),
    )
    fields: dict[str, Any] = {}
    suppliers: dict[str, str] = {}
    for record, claim in reversed(ranked):
        fields.update(claim.properties)
        suppliers.update(dict.fromkeys(claim.properties, record.name))
    if ranked:
        # A source that joined the node under an alias or an old name does not rename it. Nor does TCM.
        record, claim = min(
            ranked,
            key=lambda by: (
                bool(by[0].offers),
                by[0].vocabulary != "network",
                by[0].tier == "reference",
                not by[1].renames,
                key_of(by[1].name) != node[1],
            ),
        )
        fields["name"], suppliers["name"] = claim.name, record.name
    return Definition(fields, suppliers, [record.name for record, _ in ranked])


def is_edited(live: LiveNode, base: Definition) -> bool:
    return bool(live.pinned) or live.fields != base.fields


def merge_fields(
    node: NodeId, live: LiveNode, base: Definition, new: Definition, *, users: bool, resetting: str | None
) -> MergedNode:
    """`users` says that the user made the node. `resetting` names a source whose fields lose their edits."""
    merged, subject = MergedNode({}, [], []), f"{node[0]} {live.fields.get('name', node[1])}"
    for name in sorted({*live.fields, *base.fields, *new.fields, *live.pinned}):
        ours, before, after = live.fields.get(name), base.fields.get(name), new.fields.get(name)
        own_name = users and name == "name"
        edited = own_name or ours != before or name in live.pinned
        if not users and new.sources and resetting == new.suppliers.get(name, new.sources[0]):
            edited = False
        if (value := ours if edited else after) is not None:
            merged.fields[name] = value
        if not edited or own_name or not new.sources:
            continue
        if name in live.pinned or ours == after:
            merged.pinned.append(name)
        if ours != after and after not in (before, None):
            message = f"Your `{name}` of {ours!r} stays; {new.suppliers[name]} now has {after!r}."
            merged.notices.append(Notice("conflict", subject, message))
        elif ours != after and not users:
            merged.notices.append(Notice("kept", subject, f"Your `{name}` of {ours!r} stays."))
    return merged
