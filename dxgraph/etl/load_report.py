"""What a load did, and what in it needs a person's eye."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from dxgraph.errors import InputError
from dxgraph.etl.records import Claim, Record
from dxgraph.graph.identity import NodeId
from dxgraph.graph.snapshot import EdgeId, Snapshot

# No prediction reads these fields, and no two pages word them alike, so a difference is no clash.
DESCRIPTIVE = ("departments", "description")
_PROBLEMS_SHOWN = 20
_CHARACTERS_SHOWN = 60
_COUNTS = [f"{things}_{verb}" for things in ("nodes", "edges") for verb in ("added", "changed", "removed")]
_FIRST_KINDS = {"counted": 0, "conflict": 1, "skipped": 2, "kept": 3, "replaced": 4, "regraded": 8, "revised": 9}

_JOIN_MESSAGES = {
    "new": "It is new.",
    "name": "It joins {concept}.",
    "alias": "It is an alias of {concept}, and joins it: its facts hold for every wording of {concept}.",
    "subtype": "It was an alias of {concept}. You name both, so it is now a kind of {concept}.",
    "apart": "It stays apart from {concept}, but names no site, and so counts at any. Name its site.",
    "namesake": "It and {concept} are a disease and a finding. They now count as one, with the facts of both.",
}


class Notice(NamedTuple):
    """One row of the review table.

    kept        the user's edit or deletion stays, and the source has not changed there
    conflict    it stays although the source now says something else
    skipped     a row was not loaded, because the user deleted a node that it needs
    clash       names or values of the source disagree with each other or with another source
    overridden  the user deleted it, and another source supplies it
    undone      loading an export takes back the user's edit, deletion or source
    unread      a row of another project's file cannot be used
    counted     what was made of a crawl, codes, records or triples
    undivided   a syndrome's name, or part of it, names no element
    revised     an exported specialty's workbook changes or deletes it
    replaced    a field of the user's tables takes the place of another source's
    regraded    a grade of the user's tables takes the place of the bundled one
    """

    kind: Literal[
        "kept",
        "conflict",
        "skipped",
        "clash",
        "overridden",
        "undone",
        "unread",
        "counted",
        "undivided",
        "revised",
        "replaced",
        "regraded",
    ]
    subject: str
    message: str
    origin: str = ""


class Join(NamedTuple):
    """What one of a source's names means in the graph. `concept` is that one's name, and `how` is one of these.

    new       nothing there has the name
    name      a concept has it
    alias     it is another name of `concept`, whose every wording now counts for it
    subtype   it was an alias of `concept`, and is now a kind of it
    apart     it is `concept` without its site, and is a finding of its own even if it was an alias of that
    namesake  it is a disease and `concept` a finding, or the reverse: they count as one, with the facts of both
    """

    name: str
    label: str
    how: Literal["new", "name", "alias", "subtype", "apart", "namesake"]
    concept: str = ""
    origin: str = ""

    @property
    def message(self) -> str:
        return _JOIN_MESSAGES[self.how].format(name=self.name, concept=self.concept)


class ChangedCase(NamedTuple):
    """A labelled case whose main diagnosis or urgent diseases change. It holds none of the note's text."""

    id: str
    effect: Literal["now wrong", "alert lost", "now right", "changed"]
    labelled: str
    before: str
    after: str

    @property
    def message(self) -> str:
        return f"{self.before} → {self.after} (labelled {self.labelled})"


@dataclass(frozen=True)
class LoadReport:
    """`cases` counts the labelled cases that a dry run tried. `changed_cases` has the worst first."""

    source: str
    nodes_added: int = 0
    nodes_changed: int = 0
    nodes_removed: int = 0
    edges_added: int = 0
    edges_changed: int = 0
    edges_removed: int = 0
    notices: Sequence[Notice] = ()
    dry_run: bool = False
    joins: Sequence[Join] = ()
    cases: int = 0
    changed_cases: Sequence[ChangedCase] = ()

    @property
    def changed(self) -> bool:
        nodes = self.nodes_added + self.nodes_changed + self.nodes_removed
        return nodes + self.edges_added + self.edges_changed + self.edges_removed > 0

    def with_notices(self, notices: Sequence[Notice]) -> "LoadReport":
        """With an adapter's too. The counts come first, and then what concerns the user's edits."""
        merged = sorted([*self.notices, *notices], key=lambda notice: _FIRST_KINDS.get(notice.kind, len(_FIRST_KINDS)))
        return replace(self, notices=merged)

    def plus(self, other: "LoadReport") -> "LoadReport":
        """With the counts and the notices of another step of the same load."""
        counts = {name: getattr(self, name) + getattr(other, name) for name in _COUNTS}
        return replace(self, notices=[*other.notices, *self.notices], **counts)

    def of(self, *kinds: str) -> list[Notice]:
        return [notice for notice in self.notices if notice.kind in kinds]


def brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= _CHARACTERS_SHOWN else f"{text[:_CHARACTERS_SHOWN]}…"


class NoticeNames:
    """Nodes and edges as a notice shows them: by name, since a key is folded (克啰恩病, ca19-9) and outlives renaming.

    `claims` and `records` name the nodes that the graph does not have yet, or has no longer.
    """

    def __init__(self, snapshot: Snapshot, claims: Mapping[NodeId, Claim], records: Iterable[Record]) -> None:
        self._live, self._claims = snapshot.nodes, claims
        self._deleted = [record.deleted_nodes for record in records]

    def name(self, node: NodeId) -> str:
        if (live := self._live.get(node)) and (name := live.fields.get("name")):
            return str(name)
        if claim := self._claims.get(node):
            return claim.name
        return next((names[node] for names in self._deleted if node in names), node[1])

    def node(self, node: NodeId) -> str:
        return f"{node[0]} {self.name(node)}"

    def edge(self, edge: EdgeId) -> str:
        return f"{self.name(edge[0])} -{edge[1]}-> {self.name(edge[2])}"

    def nodes(self, nodes: set[NodeId]) -> str:
        return " and ".join(map(self.node, sorted(nodes)))


def refuse(problems: Sequence[str]) -> None:
    """Raise one error that lists the first of these problems, if there are any."""
    if problems:
        more = [f"…and {len(problems) - _PROBLEMS_SHOWN} more."] if len(problems) > _PROBLEMS_SHOWN else []
        raise InputError("\n".join([*problems[:_PROBLEMS_SHOWN], *more]))
