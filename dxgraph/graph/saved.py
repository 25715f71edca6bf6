"""What users save beside the knowledge: cases and analyses.

They are nodes of their own, joined to concepts by `SAVED_` relationships. No predictor reads those, and they keep no
concept from being unloaded, so saving changes no prediction.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from dxgraph.domain.notes import Note
from dxgraph.domain.results import Diagnoses, Diagnosis, Evidence
from dxgraph.errors import InputError
from dxgraph.graph.case_picture import CLUE, clues
from dxgraph.graph.connection import Graph, Transaction
from dxgraph.graph.names import Named, ids_by_name
from dxgraph.graph.queries import query
from dxgraph.graph.schema import ensure_schema, read_marker

CASE, DIAGNOSIS, ANALYSIS = "SavedCase", "SavedDiagnosis", "SavedAnalysis"


class CaseStore:
    """Saves cases under their keys. A key that is there already is replaced."""

    def __init__(self, graph: Graph, with_text: bool) -> None:
        ensure_schema(graph, [CASE, DIAGNOSIS, CLUE])
        self._graph, self._with_text = graph, with_text
        self._ids: dict[Named, int] = {}
        self._revision: object = None

    def save(self, cases: Mapping[str, tuple[Note, Diagnoses]]) -> None:
        """All of them or none. The results must hold their mentions."""
        with _between_loads(self._graph) as transaction:
            # A load or a `forget` since the last batch has changed Neo4j's ids.
            if (revision := read_marker(transaction).get("revision", 0)) != self._revision:
                self._ids, self._revision = ids_by_name(transaction, ["Disease", "Finding"]), revision
            rows = [self._case(key, note, result) for key, (note, result) in cases.items()]
            transaction.write(query("internal/save_cases"), cases=rows)

    def holding(self, keys: Sequence[str]) -> set[str]:
        """Those of these cases that are there as this store would save them: with their text, or without."""
        return set(self._graph.read(query("internal/saved_keys"), keys=keys, with_text=self._with_text)[0]["keys"])

    def _case(self, key: str, note: Note, result: Diagnoses) -> dict[str, Any]:
        mentioned = dict.fromkeys((found.label, found.concept, found.status) for found in result.mentions)
        return {
            "key": key,
            "fields": {"id": note.id, "knowledge": result.knowledge, "text": note.text if self._with_text else None},
            "findings": [
                {"id": self._ids[label, name], "name": name, "status": status}
                for label, name, status in mentioned
                if name and (label, name) in self._ids
            ],
            "diagnoses": [self._diagnosis(key, *ranked) for ranked in enumerate(result.diagnoses, 1)],
        }

    def _diagnosis(self, key: str, rank: int, diagnosis: Diagnosis) -> dict[str, Any]:
        fields = {
            field: getattr(diagnosis, field) for field in ("name", "icd10", "score", "selected", "probability", "role")
        }
        # A trained model's evidence may be a word of the note, which is no concept and is not saved.
        supporting, opposing = (
            [item for item in items if self._id_of(item) is not None]
            for items in (diagnosis.evidence, diagnosis.against)
        )
        return {
            "fields": {**fields, "key": f"{key}-{rank}", "rank": rank},
            "id": self._ids.get(("Disease", diagnosis.name)),
            "for": list(map(self._evidence, supporting)),
            "against": list(map(self._evidence, opposing)),
            "clues": [
                {**clue, "key": f"{key}-{rank}-{number}"}
                for number, clue in enumerate(clues(rank, diagnosis, supporting, opposing), 1)
            ],
        }

    def _evidence(self, item: Evidence) -> list[Any]:
        return [self._id_of(item), item.finding, item.basis, item.grade, item.share]

    def _id_of(self, item: Evidence) -> int | None:
        is_finding = item.basis in ("present", "absent", "history", "family")
        label = "Finding" if is_finding and ("Finding", item.finding) in self._ids else "Disease"
        return self._ids.get((label, item.finding))


def find_cases(graph: Graph, ids: Sequence[str] | None) -> list[str]:
    """The keys of the cases with these ids or keys, or of all of them."""
    rows = graph.read(query("internal/find_cases"), ids=ids) if _is_ours(graph, CASE) else []
    if unknown := set(ids or ()).difference(name for row in rows for name in (row["id"], row["key"])):
        raise InputError(
            f"No saved case has the id {', '.join(sorted(unknown))}, so nothing was removed. "
            "`dxgraph query saved-cases` lists them."
        )
    return [row["key"] for row in rows]


def delete_cases(graph: Graph, keys: Sequence[str]) -> None:
    """No query finds them afterwards, but their bytes stay in Neo4j's files."""
    if keys:
        graph.write(query("internal/forget_cases"), keys=keys)


def save_analysis(
    graph: Graph, analysis: str, rows: Sequence[Mapping[str, Any]], about: Sequence[Sequence[Named]]
) -> None:
    """Replaces the stored rows of this analysis. `about` has the concepts of each row."""
    ensure_schema(graph, [ANALYSIS])
    labels = sorted({label for concepts in about for label, _ in concepts})
    with _between_loads(graph) as transaction:
        ids = ids_by_name(transaction, labels) if labels else {}
        stored = [
            {
                "fields": {**row, "analysis": analysis, "rank": rank, "key": f"{analysis}-{rank}"},
                "about": [ids[concept] for concept in concepts if concept in ids],
            }
            for rank, (row, concepts) in enumerate(zip(rows, about, strict=True), 1)
        ]
        transaction.write(query("internal/forget_analyses"), analysis=analysis)
        transaction.write(query("internal/save_analysis"), rows=stored)


def forget_analyses(graph: Graph) -> int:
    """Removes every stored analysis, and counts them."""
    if not _is_ours(graph, ANALYSIS):
        return 0
    return int(graph.write(query("internal/forget_analyses"), analysis=None)[0]["analyses"])


def _is_ours(graph: Graph, label: str) -> bool:
    return label in read_marker(graph).get("labels", ())


@contextmanager
def _between_loads(graph: Graph) -> Iterator[Transaction]:
    """The marker's lock keeps a load from removing a concept as we link to it, and two savers from deadlocking."""
    with graph.transaction() as transaction:
        transaction.write(query("internal/lock_marker"))
        yield transaction
