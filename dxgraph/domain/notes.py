"""A note, and what the reader finds in it."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

Status = Literal["present", "absent", "possible", "history", "family"]
_SIDES: dict[str | None, str] = {"left": "左", "right": "右", "both": "双侧"}


class Note(Struct, frozen=True):
    """Section columns are joined into `text` under their headings. `sex` and `age` (years) come from columns.

    They serve where the text agrees or is silent. Where it disagrees, neither is used.
    `department` is where the patient is treated, as the hospital names it.
    A row that could not be read is a note with an `error`, so that it keeps its place in the output.
    """

    id: str
    text: str
    sex: str | None = None
    age: float | None = None
    kept: Mapping[str, str] = {}
    error: str | None = None
    department: str | None = None


class Mention(Struct, frozen=True):
    """A concept at a span of code points. `status` follows from the qualifiers, and `cue` is the word behind them.

    `spans` has this span and any words of another clause that it needs. A `Sign` or an `Examination` has no concept:
    it is a sign at a site that no finding covers, or an examination that found nothing.
    """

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
    subject: str = "patient"
    section: str | None = None
    examination: str | None = None
    side: str | None = None
    site: str | None = None
    sign: str | None = None
    spans: tuple[tuple[int, int], ...] = ()

    @property
    def name(self) -> str:
        """What to show: the concept, or else 左股骨颈骨折, or 心电图异常 for a normal examination, which is absent."""
        if self.label == "Sign" and self.sign:
            return f"{_SIDES.get(self.side, '')}{self.site or ''}{self.sign}"
        if self.label == "Examination" and self.examination:
            return f"{self.examination}{f'({self.site})' if self.site else ''}异常"
        return self.concept or self.text


class Measurement(Struct, frozen=True):
    """A value in its indicator's own unit. One with a `problem` gave no finding."""

    start: int
    end: int
    text: str
    indicator: str
    value: float | None
    unit: str
    problem: str | None = None
