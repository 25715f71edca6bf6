"""Saving diagnosed notes in the graph, and forgetting them."""

import hashlib
import json
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import IO, Any

from msgspec.structs import replace

from dxgraph.api.browsing import browser_home, editing
from dxgraph.api.predicting import for_report
from dxgraph.api.session import using
from dxgraph.domain.notes import Note
from dxgraph.domain.results import Diagnoses, Predictor, Result
from dxgraph.errors import InputError, ServerError, TracesWarning
from dxgraph.graph import saved
from dxgraph.graph.connection import Graph
from dxgraph.graph.queries import query
from dxgraph.server.managed import ManagedServer
from dxgraph.settings import Address

_TRACES = (
    "Neo4j at {uri} does not overwrite what it deletes, and dxgraph cannot reach its files. The ids, texts and "
    "findings of removed cases may remain in its store, its transaction and query logs, and its backups, even later "
    "ones. Only its administrator can remove them, by moving the graph to a new database and deleting the old one."
)


class SavingDiagnoser:
    """A predictor that saves each of a diagnoser's results in `graph`, and gives it a `link` to its evidence.

    A note's text is saved only with `text`. Saving a note again replaces its case.
    """

    def __init__(self, diagnoser: Predictor, graph: Graph, *, text: bool = False, with_mentions: bool = False) -> None:
        if not issubclass(diagnoser.result_type, Diagnoses):
            raise InputError("Only diagnoses can be saved as cases.")
        self._diagnoser, self._graph, self._text, self._with_mentions = diagnoser, graph, text, with_mentions
        self._detailed = for_report(diagnoser)
        self._home = browser_home(graph.address)
        self.result_type: type[Result] = diagnoser.result_type
        self.knowledge_hash = diagnoser.knowledge_hash
        self.options: object = [diagnoser.options, self._home, text, with_mentions]

    def detailed(self) -> "SavingDiagnoser":
        return SavingDiagnoser(self._diagnoser, self._graph, text=self._text, with_mentions=True)

    def predict(self, notes: list[Note]) -> list[Result]:
        results: list[Any] = self._detailed.predict(notes)
        keys = list(map(_key, notes))
        self._store.save(dict(zip(keys, zip(notes, results, strict=True), strict=True)))
        return [
            replace(result, link=self._link(key), mentions=result.mentions if self._with_mentions else [])
            for key, result in zip(keys, results, strict=True)
        ]

    def unsaved(self, notes: list[Note]) -> list[Note]:
        held = self._store.holding(list(map(_key, notes)))
        return [note for note in notes if _key(note) not in held]

    @cached_property
    def _store(self) -> saved.CaseStore:
        # Made on first use, so that a command that is refused for its files leaves no trace in the database.
        return saved.CaseStore(self._graph, self._text)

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
    """Remove the saved cases with these ids or keys, or all of them with None, and count them.

    The managed database is written anew without them, and without the traces of anything deleted earlier. That
    restarts the server, so give many ids at once. On your own server a `TracesWarning` says what remains.
    """
    chosen = None if ids is None else [ids] if isinstance(ids, str) else list(map(str, ids))
    with using(graph, upgrade=False) as connected:
        keys = saved.find_cases(connected, chosen)
        if connected.address.managed:
            _rewrite_without(keys, connected.address)
            connected.renew_bookmarks()
        else:
            saved.delete_cases(connected, keys)
            warnings.warn(_TRACES.format(uri=connected.address.uri), TracesWarning, stacklevel=2)
    return len(keys)


def _rewrite_without(keys: Sequence[str], address: Address) -> None:
    from dxgraph.graph.copying import copy_in, copy_out
    from dxgraph.server.rewriting import rewrite

    def read(second: Address, spool: IO[bytes]) -> None:
        with Graph(second) as copy:
            saved.delete_cases(copy, keys)
            copy_out(copy, spool)

    def write(second: Address, spool: IO[bytes]) -> None:
        with Graph(second) as empty:
            copy_in(empty, spool)

    server = ManagedServer()
    if not server.password_file.exists() or server.address != address:
        raise ServerError("This connection is not to the server under DXGRAPH_HOME. Connect again, and then forget.")
    print("Writing the database anew, so that no trace stays. The server pauses...", file=sys.stderr)
    rewrite(server, read, write)
