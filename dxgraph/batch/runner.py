"""Running a predictor over many rows, to an iterator or to a file."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from dxgraph.batch.chunks import AnyPredictor, Item, Saver, Task, chunked, predict, predict_lines, predict_packed
from dxgraph.batch.cluster import on_cluster
from dxgraph.batch.journal import Journal, fingerprint
from dxgraph.batch.processes import available_cores, on_processes
from dxgraph.batch.progress import progress
from dxgraph.domain.results import Result
from dxgraph.errors import InputError
from dxgraph.files.output import atomic, check_output, publish, writing

Converter = Callable[[Iterator[Any], Path], None]

CHUNK_ROWS = 128
# Starting workers costs more than fewer chunks than this would gain.
_CHUNKS_WORTH_WORKERS = 4


class Summary(NamedTuple):
    """`rows` and `failed` count the whole output, including the `resumed` rows of an earlier run."""

    rows: int
    failed: int
    resumed: int = 0


def run(
    predictor: AnyPredictor,
    items: Iterable[Item],
    workers: int | None = 1,
    scheduler: str | None = None,
    chunk_rows: int = CHUNK_ROWS,
) -> Iterator[Result]:
    """One result for each item, in order, as they are ready. `workers=None` uses every core."""
    decode = msgspec.msgpack.Decoder(list[predictor.result_type]).decode  # type: ignore[name-defined]
    with closing(_spread(predict, predict_packed, predictor, chunked(items, chunk_rows), workers, scheduler)) as work:
        for answer in work:
            yield from decode(answer) if isinstance(answer, bytes) else answer


def run_to_file(
    predictor: AnyPredictor,
    items: Iterable[Item],
    output: Path,
    *,
    inputs: Sequence[Path] = (),
    options: object = None,
    workers: int | None = None,
    scheduler: str | None = None,
    convert: Converter | None = None,
    sort_key: Callable[[Any], Any] | None = None,
    show_progress: bool = True,
    chunk_rows: int = CHUNK_ROWS,
) -> Summary:
    """Writes one row for each item. The output appears whole or not at all.

    An interrupted run resumes if the content of `inputs`, the knowledge and `options` are the same, so `options` must
    hold every setting that changes a row. Any output but .jsonl needs `convert(results, path)` to write it.
    """
    if output.suffix.lower() == ".jsonl":
        convert = None
    elif convert is None:
        raise InputError(f"{output}: this format cannot be written. Use .jsonl, .csv, .xlsx or .html.")
    journal = Journal(output, inputs)
    for path in (output, journal.part, journal.stamp, journal.lock):
        check_output(path, inputs)
    with writing(output), journal.locked():
        resumed, failed = journal.resume(fingerprint(predictor, inputs, options))
        rows = resumed
        rest = journal.discarding_on_bad_input(items)
        for done in chunked(islice(rest, resumed), chunk_rows):
            # The rows hold links to cases, which may have been forgotten since, or lost to a restore.
            if isinstance(predictor, Saver):
                predict(predictor, predictor.unsaved(done))
        work = _spread(predict_lines, predict_lines, predictor, chunked(rest, chunk_rows), workers, scheduler)
        with journal.part.open("ab") as part, progress(show_progress, resumed) as report, closing(work):
            for lines in work:
                part.write(lines.data)
                part.flush()
                rows, failed = rows + lines.rows, failed + lines.failed
                report(rows)
        _finish(journal, predictor.result_type, convert, sort_key)
    return Summary(rows, failed, resumed)


def _spread(
    here: Task,
    away: Task,
    predictor: AnyPredictor,
    chunks: Iterator[list[Item]],
    workers: int | None,
    scheduler: str | None,
) -> Generator[Any, None, None]:
    """Runs `here` on each chunk in this process, or `away` in others."""
    if workers is not None and workers < 1:
        raise InputError(f"The number of workers must be at least 1, not {workers}.")
    if isinstance(predictor, Saver):
        workers, scheduler = 1, None
    if scheduler:
        yield from on_cluster(away, predictor, chunks, scheduler)
        return
    count = workers or available_cores()
    head = list(islice(chunks, max(count, _CHUNKS_WORTH_WORKERS))) if count > 1 else []
    if len(head) < _CHUNKS_WORTH_WORKERS:
        yield from (here(predictor, chunk) for chunk in chain(head, chunks))
    else:
        yield from on_processes(away, predictor, chain(head, chunks), min(count, len(head)))


def _finish(
    journal: Journal, result_type: type[Result], convert: Converter | None, sort_key: Callable[[Any], Any] | None
) -> None:
    if convert is None and sort_key is None:
        publish(journal.part, journal.output)
        return
    decode = msgspec.json.Decoder(result_type).decode
    lines = journal.lines((lambda line: sort_key(decode(line))) if sort_key else None)
    with atomic(journal.output, journal.inputs) as draft:
        if convert:
            convert(map(decode, lines), draft)
        else:
            with draft.open("wb") as file:
                file.writelines(lines)
    journal.discard()
