"""Running any predictor over notes, wherever they come from and wherever the results go."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from dxgraph.batch.runner import Converter, Summary, run, run_to_file
from dxgraph.domain.notes import Note
from dxgraph.domain.results import Predictor, Result
from dxgraph.errors import InputError
from dxgraph.files.notes import TEXT, notes_from, read_notes
from dxgraph.files.output import TABLE_SUFFIXES
from dxgraph.reports.tables import table_row, write_results

if TYPE_CHECKING:
    import pandas

# A Path is a file or a folder. A str is always a note's text, never a file name.
Notes = str | Note | os.PathLike[str] | Iterable[Any]


def as_notes(
    notes: Notes, id_column: str | None = None, keep: Sequence[str] = (), text_columns: Sequence[str] = ()
) -> Iterator[Note]:
    if isinstance(notes, os.PathLike):
        return read_notes(Path(notes), id_column, keep, text_columns)
    if isinstance(notes, Note):
        return iter([notes])
    if isinstance(notes, str | dict) or hasattr(notes, "itertuples"):
        return notes_from(notes, id_column, keep, text_columns)
    items = iter(notes)
    first = next(items, None)
    if first is None:
        return iter(())
    every = chain([first], items)
    return every if isinstance(first, Note) else notes_from(every, id_column, keep, text_columns)


def _items(
    predictor: Predictor, notes: Notes, id_column: str | None, keep: Sequence[str], text_columns: Sequence[str]
) -> Iterator[Any]:
    """A predictor whose rows are not notes offers `table()`, which reads them."""
    if hasattr(predictor, "table"):
        return iter(predictor.table(notes, id_column, keep))
    return as_notes(notes, id_column, keep, text_columns)


def predict(
    predictor: Predictor,
    notes: Notes,
    *,
    id_column: str | None = None,
    keep: Sequence[str] = (),
    text_columns: Sequence[str] = (),
    workers: int | None = 1,
    scheduler: str | None = None,
) -> Iterator[Any]:
    """One result for each note, in order, as they are ready. `workers=None` uses every core.

    `notes` is a text, a `Note`, a `Path`, a data frame, or an iterable of texts, mappings or `Note`s.
    """
    return run(predictor, _items(predictor, notes, id_column, keep, text_columns), workers, scheduler)


def predict_to_file(
    predictor: Predictor,
    notes: Notes,
    output: str | os.PathLike[str],
    *,
    id_column: str | None = None,
    keep: Sequence[str] = (),
    text_columns: Sequence[str] = (),
    workers: int | None = None,
    scheduler: str | None = None,
    sort_key: Callable[[Any], Any] | None = None,
    language: str = "zh",
    show_progress: bool = False,
) -> Summary:
    """Streams results to a file, whole or not at all. A run from a `Path` resumes after an interruption.

    An .html report shows each note's text, with its labels in `language`: zh or en.
    """
    output = Path(output)
    convert: Converter | None = write_results if output.suffix.lower() in TABLE_SUFFIXES else None
    if is_report := output.suffix.lower() == ".html":
        from dxgraph.reports.html import write_html

        predictor = for_report(predictor)
        convert = partial(write_html, language=language)
    items = _items(predictor, notes, id_column, keep, text_columns)
    return run_to_file(
        predictor,
        _reportable(items, output) if is_report else items,
        output,
        inputs=[Path(notes)] if isinstance(notes, os.PathLike) else [],
        options=[predictor.options, id_column, list(keep), list(text_columns)],
        workers=workers,
        scheduler=scheduler,
        convert=convert,
        sort_key=sort_key,
        show_progress=show_progress,
    )


def for_report(predictor: Predictor) -> Predictor:
    """A predictor may offer `detailed()`, whose results also hold what only a report shows."""
    return predictor.detailed() if hasattr(predictor, "detailed") else predictor


def _reportable(notes: Iterator[Note], output: Path) -> Iterator[Note]:
    from dxgraph.reports.html import MOST_ROWS

    # Read ahead, so that too many are refused before any work is done.
    first = list(islice(notes, MOST_ROWS + 1))
    if len(first) > MOST_ROWS:
        raise InputError(f"{output}: a report holds at most {MOST_ROWS:,} notes. Write .xlsx, .csv or .jsonl instead.")
    yield from (
        replace(note, kept={**note.kept, TEXT: note.text}) if isinstance(note, Note) else note for note in first
    )


def to_frame(results: Iterable[Result]) -> "pandas.DataFrame":
    """One readable row for each result, as in a .csv output. It needs pandas."""
    import pandas

    return pandas.DataFrame(map(table_row, results))
