"""A note, and what the reader finds in it."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

Status = Literal["present", "absent", "possible", "history", "family"]


class Note(Struct, frozen=True):
    """Section columns are joined into `text` under their headings. `sex` and `age` (years) override the text's.

    A row that could not be read is a note with an `error`, so that it keeps its place in the output.
    """

    id: str
    text: str
    sex: str | None = None
    age: float | None = None
    kept: Mapping[str, str] = {}
    error: str | None = None


class Mention(Struct, frozen=True):
    """A concept at a span of code points. `status` follows from the qualifiers, and `cue` is the word behind them."""

    start: int
    end: int
    text: str
    label: str
    concept: str | None
    status: Status
    cue: str = ""
    negated: bool = False
    doubted: bool = False
    past: bool = False
    family: bool = False


class Measurement(Struct, frozen=True):
    """A value in its indicator's own unit. One with a `problem` gave no finding."""

    start: int
    end: int
    text: str
    indicator: str
    value: float | None
    unit: str
    problem: str | None = None
