"""Saving diagnosed notes in the graph, and forgetting them."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from dxgraph.api.browsing import browser_home, editing
from dxgraph.api.predicting import for_report
from dxgraph.api.session import using
from dxgraph.domain.notes import Note
from dxgraph.domain.results import Diagnoses, Predictor, Result
from dxgraph.errors import InputError
from dxgraph.graph import saved
from dxgraph.graph.connection import Graph
from dxgraph.graph.queries import query


class SavingDiagnoser:
    """A predictor that saves each of a diagnoser's results in `graph`, and gives it a `link` to its evidence.

    A note's text is saved only with `text`. Saving a note again replaces its case.
    """

    # It holds a connection, which cannot be sent to a worker.
    stays_here = True

    def __init__(self, diagnoser: Predictor, graph: Graph, *, text: bool = False, with_mentions: bool = False) -> None:
        if not issubclass(diagnoser.result_type, Diagnoses):
            raise InputError("Only diagnoses can be saved as cases.")
        self._diagnoser, self._graph, self._text, self._with_mentions = diagnoser, graph, text, with_mentions
        self._detailed = for_report(diagnoser)
        self._store: saved.CaseStore | None = None
        self._home = browser_home(graph.address)
        self.result_type: type[Result] = diagnoser.result_type
        self.knowledge_hash = diagnoser.knowledge_hash
        self.options: object = [diagnoser.options, self._home, text, with_mentions]

    def detailed(self) -> "SavingDiagnoser":
        return SavingDiagnoser(self._diagnoser, self._graph, text=self._text, with_mentions=True)

    def predict(self, notes: list[Note]) -> list[Result]:
        results: list[Any] = self._detailed.predict(notes)
        keys = list(map(_key, notes))
        # Not before, so that a command that is refused for its files leaves no trace in the database.
        self._store = self._store or saved.CaseStore(self._graph, self._text)
        self._store.save(dict(zip(keys, zip(notes, results, strict=True), strict=True)))
        return [
            replace(result, link=self._link(key), mentions=result.mentions if self._with_mentions else [])
            for key, result in zip(keys, results, strict=True)
        ]

    def _link(self, key: str) -> str:
        return self._home + editing(query("internal/case_link").strip().replace("$key", f"'{key}'"))


@contextmanager
def saving(diagnoser: Predictor, graph: Graph | None, save: bool, save_text: bool) -> Iterator[Predictor]:
    """The diagnoser as it is, unless either flag asks that its cases be saved."""
    if save or save_text:
        with using(graph, upgrade=False) as connected:
            yield SavingDiagnoser(diagnoser, connected, text=save_text)
    else:
        yield diagnoser


def _key(note: Note) -> str:
    """An id alone is no identity: without an id column, every file has a note 1."""
    return hashlib.sha256(json.dumps([note.id, note.text, note.sex, note.age]).encode()).hexdigest()[:16]


def forget(ids: str | Sequence[str] | None = None, graph: Graph | None = None) -> int:
    """Remove the saved cases with these ids or keys, or all of them with None, and count them."""
    chosen = None if ids is None else [ids] if isinstance(ids, str) else list(map(str, ids))
    with using(graph, upgrade=False) as connected:
        return saved.forget_cases(connected, chosen)
