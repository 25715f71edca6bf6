"""What an ETL adapter makes of a file: concepts and the facts between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Tier = Literal["curated", "reference"]
Vocabulary = Literal["network", "tcm"]
Properties = Mapping[str, Any]


class Ref(NamedTuple):
    """A concept as a file names it. `label` may offer a choice, "Finding|Disease", which loading settles."""

    label: str
    name: str


class Node(NamedTuple):
    """A concept that a file defines. `origin` ("diseases.csv, row 7") is for messages; `was` renames."""

    label: str
    name: str
    properties: Properties = {}  # noqa: RUF012  (read-only by its type)
    origin: str = ""
    was: str = ""


class Fact(NamedTuple):
    """One relationship. Both ends are defined by the same source or are already in the graph."""

    start: Ref
    type: str
    end: Ref
    properties: Properties = {}  # noqa: RUF012  (read-only by its type)
    origin: str = ""


class Revision(NamedTuple):
    """What a reviewer changed and deleted in an exported specialty. A pair is as exported, and as it came back."""

    specialty: str = ""
    changed_nodes: Sequence[tuple[Node, Node]] = ()
    changed_facts: Sequence[tuple[Fact, Fact]] = ()
    removed_nodes: Sequence[Node] = ()
    removed_facts: Sequence[Fact] = ()


@dataclass(frozen=True)
class Source:
    """Everything that is loaded, reloaded and unloaded under one name.

    A source that `annotates` makes no node: it offers fields to the nodes of these names, whenever they come.
    `files` are the paths that it was read from. Unless it is `named_by_user`, it replaces no other files' source.
    With a `revision` it edits other sources' facts too, for as long as it is loaded.
    """

    name: str
    tier: Tier = "curated"
    nodes: list[Node] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    bundled: bool = False
    vocabulary: Vocabulary = "network"
    annotates: bool = False
    files: list[str] = field(default_factory=list)
    named_by_user: bool = False
    revision: Revision | None = None
