"""A bundled specialty as the graph now has it, in the rows of the tables that it came from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Properties
from dxgraph.domain.knowledge import Edge, Knowledge
from dxgraph.domain.network import NETWORK
from dxgraph.domain.reviews import reviewer_of, without_review
from dxgraph.errors import InputError
from dxgraph.etl import bundled
from dxgraph.etl.definitions import DEFINITIONS, DISEASES, EVIDENCE, GRADES, RIVALS, TableDefinition
from dxgraph.etl.records import Record
from dxgraph.etl.tables import read_source
from dxgraph.files.cells import as_text
from dxgraph.graph.identity import NodeId

Cells = dict[str, str]
# Unlike NETWORK itself, it leaves a finding apart from the disease of its name, as they are stored.
CURATED = NETWORK._replace(references=False)
_LINKS = {"is_a": "IS_A", "complications": "HAS_COMPLICATION", "examination": "RESULT_OF"}
_GRADED = (("INDICATES", "unrated"), ("CONTRADICTS", "against"), ("REQUIRES", "requires"))


@dataclass(frozen=True)
class Baseline:
    """What an exported workbook held: rows in English, by their table's name, and the sources loaded at the time."""

    specialty: str
    sources: list[str]
    tables: dict[str, list[Cells]]


def find_specialty(name: str) -> str:
    """The path within the bundled knowledge, such as gastro/liver, of a folder with diseases in it or below it."""
    tables = (table.relative_to(bundled.KNOWLEDGE) for table in bundled.KNOWLEDGE.rglob("diseases.csv"))
    folders = sorted({folder for table in tables for folder in table.parents[:-1]})
    found = [f for f in folders if f.as_posix() == name.lower()] or [f for f in folders if f.name == name.lower()]
    if len(found) != 1:
        offered = ", ".join(folder.as_posix() for folder in found) or ", ".join(folder.name for folder in folders)
        raise InputError(f"{name} does not name one bundled specialty. Give --specialty one of: {offered}.")
    return found[0].as_posix()


def baseline_of(specialty: str, knowledge: Knowledge, records: Mapping[str, Record]) -> Baseline:
    """The folder's concepts, with those that earlier revisions added, and all that any curated source says of them."""
    named = [(node.label, key_of(node.name)) for node in read_source([bundled.KNOWLEDGE / specialty], "").nodes]
    for record in records.values():
        if record.loaded and record.specialty and _overlap(record.specialty, specialty):
            named += record.nodes
    rows = _Rows(knowledge, named)
    if not rows.places(DISEASES):
        raise InputError(f"The graph has no disease of {specialty}. `dxgraph load` loads the bundled knowledge.")
    tables = {table.name: [_cells(row, table) for row in rows.of(table)] for table in DEFINITIONS}
    return Baseline(specialty, [name for name, record in records.items() if record.loaded], tables)


def diseases_outside(specialty: str, records: Mapping[str, Record]) -> set[NodeId]:
    """The bundled diseases of the other specialties, by their identities in the graph."""
    tables = sorted((bundled.KNOWLEDGE / specialty).rglob("diseases.csv"))
    named = {(node.label, key_of(node.name)) for node in read_source(tables, "").nodes}
    outside = set()
    for record in records.values():
        if record.bundled:
            keys = record.joined | record.renamed
            own = {(node[0], keys.get(node, node[1])) for node in named}
            outside |= {node for node in record.nodes if node[0] == "Disease"} - own
    return outside


def _overlap(first: str, second: str) -> bool:
    return Path(first).is_relative_to(second) or Path(second).is_relative_to(first)


class _Rows:
    def __init__(self, knowledge: Knowledge, named: Iterable[NodeId]) -> None:
        self._concepts = concepts = knowledge.concepts
        places = {(concept.label, key_of(concept.name)): place for place, concept in enumerate(concepts)}
        places |= {(concept.label, concept.key): place for place, concept in enumerate(concepts)}
        self._places = list(dict.fromkeys(places[node] for node in named if node in places))
        self._aliases: dict[int, list[str]] = defaultdict(list)
        for text, place, _ in knowledge.aliases:
            self._aliases[place].append(text)
        # Evidence goes by its disease, and any other edge by its start.
        self._edges: dict[tuple[str, int], list[Edge]] = defaultdict(list)
        for kind, edges in knowledge.edges.items():
            for edge in edges:
                self._edges[kind, edge.end if kind in ("INDICATES", "CONTRADICTS") else edge.start].append(edge)

    def places(self, table: TableDefinition) -> list[int]:
        return [place for place in self._places if self._concepts[place].label == (table.label or DISEASES.label)]

    def of(self, table: TableDefinition) -> Iterator[Properties]:
        rows = self._evidence if table is EVIDENCE else self._rivals if table is RIVALS else self._concept
        for place in self.places(table):
            yield from ({**row, table.columns[0].name: self._concepts[place].name} for row in rows(place))

    def _concept(self, place: int) -> Iterator[Properties]:
        slots = (slot for edge in self._edges["COMPOSED_OF", place] for slot in edge.properties.get("slots") or ())
        yield {
            **self._concepts[place].properties,
            **{column: [self._end(edge) for edge in self._edges[kind, place]] for column, kind in _LINKS.items()},
            **dict.fromkeys(("aliases", "wordings"), self._aliases[place]),
            "parts": sorted({str(slot).rpartition(" ")[0] for slot in slots}),
            "measure": [text for edge in self._edges["MEASURED_BY", place] for text in self._measures(edge)],
        }

    def _evidence(self, place: int) -> Iterator[Properties]:
        rows = []
        for kind, grade in _GRADED:
            for start, end, properties, *_ in self._edges[kind, place]:
                stated = properties if reviewer_of(properties) else without_review(properties)
                finding = self._concepts[end if kind == "REQUIRES" else start].name
                rows.append({"grade": grade, "when": "present", **stated, "findings": finding})
        grades = {grade: rank for rank, grade in enumerate(GRADES)}
        yield from sorted(rows, key=lambda row: grades.get(str(row["grade"]), len(grades)))

    def _rivals(self, place: int) -> Iterator[Properties]:
        return ({**edge.properties, "rival": self._end(edge)} for edge in self._edges["HAS_DIFFERENTIAL", place])

    def _measures(self, edge: Edge) -> list[str]:
        indicator, stated = self._end(edge), edge.properties
        if limits := list(map(as_text, stated.get("limits") or ())):
            return [f"{indicator} {low}~{high}" for low, high in zip(limits[::2], limits[1::2], strict=False)]
        return [f"{indicator} {stated.get('direction')}{as_text(stated.get('threshold'))}"]

    def _end(self, edge: Edge) -> str:
        return self._concepts[edge.end].name


def _cells(row: Properties, table: TableDefinition) -> Cells:
    return {column.name: text for column in table.columns if (text := _text(row.get(column.name)))}


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "|".join(map(_text, value)) if isinstance(value, list | tuple) else as_text(value).strip()
