"""What happens to one chunk of rows, wherever it runs."""

import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Protocol, runtime_checkable

import msgspec

from dxgraph.domain.results import Result
from dxgraph.errors import ServerError


class Item(Protocol):
    """A note, or any other row that a predictor takes."""

    @property
    def id(self) -> str: ...
    @property
    def error(self) -> str | None: ...
    @property
    def kept(self) -> Mapping[str, str]: ...


class AnyPredictor(Protocol):
    """A `Predictor`, of notes or of other items."""

    @property
    def result_type(self) -> type[Result]: ...
    @property
    def knowledge_hash(self) -> str: ...
    def predict(self, items: list[Any], /) -> Sequence[Result]: ...


@runtime_checkable
class Saver(Protocol):
    """A predictor that also saves its results in the graph. Its connection cannot be sent to a worker."""

    def unsaved(self, items: list[Any], /) -> list[Any]: ...


class Lines(NamedTuple):
    """A chunk's results as JSON lines."""

    data: bytes
    rows: int
    failed: int


Task = Callable[[AnyPredictor, list[Item]], Any]


def chunked(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])


def predict(predictor: AnyPredictor, chunk: list[Item]) -> list[Result]:
    """One result for each item. One that was unreadable, or that the predictor fails on, gets an error row."""
    predicted = iter(_predict_apart(predictor, [item for item in chunk if item.error is None]))
    results = (next(predicted) if item.error is None else _failure(predictor, item, item.error) for item in chunk)
    return [
        msgspec.structs.replace(result, kept=item.kept) if item.kept else result
        for item, result in zip(chunk, results, strict=True)
    ]


def predict_lines(predictor: AnyPredictor, chunk: list[Item]) -> Lines:
    results = predict(predictor, chunk)
    data = msgspec.json.Encoder(enc_hook=_builtin).encode_lines(results)
    return Lines(data, len(results), sum(result.error is not None for result in results))


def predict_packed(predictor: AnyPredictor, chunk: list[Item]) -> bytes:
    """Results cross between processes several times faster this way than pickled."""
    return msgspec.msgpack.encode(predict(predictor, chunk), enc_hook=_builtin)


def _predict_apart(predictor: AnyPredictor, items: list[Item]) -> Sequence[Result]:
    try:
        return predictor.predict(items) if items else []
    except ServerError:
        raise  # No row is at fault, and the next would fail too.
    except Exception as error:
        if len(items) == 1:
            # The exception's own message may quote the note.
            frame = traceback.extract_tb(error.__traceback__)[-1]
            cause = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
            return [_failure(predictor, items[0], f"This row could not be processed ({cause}).")]
    return [result for item in items for result in _predict_apart(predictor, [item])]


def _failure(predictor: AnyPredictor, item: Item, error: str) -> Result:
    error = error.encode(errors="backslashreplace").decode()  # it may name a file whose name is not valid Unicode
    return predictor.result_type(id=item.id, knowledge=predictor.knowledge_hash, error=error)


def _builtin(value: Any) -> object:
    """NumPy's numbers and arrays."""
    return value.tolist()
