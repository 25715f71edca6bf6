"""What `syndrome` returns."""

# ruff: noqa: RUF012  (a Struct copies its empty defaults)

from msgspec import Struct

from dxgraph.domain.results import Evidence, Result


class RankedElement(Struct, frozen=True):
    """A location or a nature. `score` runs from 0 to 1, and is no probability."""

    name: str
    score: float
    selected: bool
    evidence: list[Evidence]


class SyndromeFit(Struct, frozen=True):
    """`findings` are those of the syndrome's that the note has.

    If it fits as one illness shows it, `presentation` names that, and the elements and findings are that one's.
    """

    name: str
    score: float
    elements: list[str]
    findings: list[str]
    presentation: str | None = None


class Syndromes(Result, frozen=True, kw_only=True):
    """`complaint` holds the findings of the chief complaint, at `complaint_span`. `notice` says why none is named."""

    locations: list[RankedElement] = []
    natures: list[RankedElement] = []
    syndromes: list[SyndromeFit] = []
    findings: list[str] = []
    complaint: list[str] = []
    complaint_span: tuple[int, int] | None = None
    notice: str | None = None
