"""Adapters for the TCM tables: elements, terms, findings and syndromes."""

import re
from collections.abc import Iterator, Sequence

from dxgraph.domain import tcm
from dxgraph.domain.facts import Fact, Node, Ref, Vocabulary
from dxgraph.domain.network import ROLES
from dxgraph.errors import InputError
from dxgraph.etl import cells
from dxgraph.etl.network_tables import parts
from dxgraph.files.rows import Row

_WEIGHTED = re.compile(r"(.+?)\s*(?:[:：]\s*(-?\d+(?:\.\d+)?))?")


def element_row(row: Row) -> Iterator[Node | Fact]:
    element = Ref("Element", cells.required(row, "tcm_element"))
    pattern = row.cells.get("pattern", "")
    try:
        re.compile(pattern)
    except re.error as error:
        raise InputError(f"{row.origin}: `pattern` is no regular expression: {error}.") from error
    cells.required(row, "kind")
    yield cells.define(row, *element, kind=cells.choice(row, "kind", tcm.ELEMENT_KINDS), pattern=pattern or None)
    yield from cells.aliases(row, "aliases", element)


def term_row(row: Row) -> Iterator[Node | Fact]:
    term = Ref("Term", cells.required(row, "tcm_term"))
    yield _shared(cells.define(row, *term, tcm_role=cells.choice(row, "role", ROLES)))
    yield from cells.aliases(row, "wordings", term)
    yield from cells.links(row, "is_a", term, "IS_A", "Term")


def finding_row(row: Row) -> Iterator[Node | Fact]:
    finding = Ref("Finding", cells.required(row, "tcm_finding"))
    yield _shared(cells.define(row, *finding, tcm_kind=cells.choice(row, "kind", tcm.FINDING_KINDS)))
    yield from cells.aliases(row, "aliases", finding)
    yield from parts(row, finding, "Term")
    yield from cells.links(row, "is_a", finding, "IS_A", "Finding")
    for item in cells.items(row, "suggests"):
        weighted = _WEIGHTED.fullmatch(item)
        if not weighted or abs(weight := float(weighted[2] or tcm.USUAL_WEIGHT)) > tcm.HEAVIEST:
            raise InputError(
                f"{row.origin}: `suggests` has {item!r}; write 肝:3, with a weight within ±{tcm.HEAVIEST}."
            )
        yield Fact(finding, "SUGGESTS", Ref("Element", weighted[1]), {"weight": weight}, row.origin)


def syndrome_row(row: Row) -> Iterator[Node | Fact]:
    syndrome = Ref("Syndrome", cells.required(row, "tcm_syndrome"))
    yield cells.define(row, *syndrome)
    yield from cells.aliases(row, "aliases", syndrome)
    yield from cells.links(row, "is_a", syndrome, "IS_A", "Syndrome")
    yield from cells.links(row, "elements", syndrome, "HAS_ELEMENT", "Element")
    for name in cells.items(row, "findings"):
        yield Fact(Ref("Finding", name), "SEEN_IN", syndrome, {}, row.origin)


def vocabulary_of(read: Sequence[Node | Fact]) -> Vocabulary:
    """Each TCM row defines one concept that is marked as TCM's; a row without one is the network's."""
    own = {item.origin for item in read if isinstance(item, _SharedNode) or item[0] in ("Element", "Syndrome")}
    if own and (other := next((item.origin for item in read if item.origin not in own), None)):
        raise InputError(f"{min(own)} is TCM, and {other} is not. Load them apart, as two sources.")
    return "tcm" if own else "network"


class _SharedNode(Node):
    """TCM's definition of a finding or a term, whose label the network uses too."""


def _shared(node: Node) -> Node:
    if node.was:
        raise InputError(f"{node.origin}: `was` cannot rename a TCM finding or term, which `diagnose` may share.")
    return _SharedNode(*node)
