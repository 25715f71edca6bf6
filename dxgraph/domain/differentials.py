"""What else to rule out, for one note."""

# ruff: noqa: RUF012  (msgspec copies an empty default for each struct)
from msgspec import Struct

from dxgraph.domain.results import Question, Result


class TopicPoint(Struct, frozen=True, gc=False):
    """A topic's share of the note and of a diagnosis. `in_band` says that its angle earns the paper's bonus."""

    topic: int
    note: float
    diagnosis: float
    in_band: bool


class Differential(Struct, frozen=True):
    """`score` orders one note's candidates, and `reasons` names what it mostly comes from.

    `tell_apart` holds unmentioned findings that favour either this or the leading diagnosis. `examinations` serves a
    disease for which the graph has no findings. `topics` is filled for a report alone.
    """

    name: str
    icd10: str | None
    score: float
    reasons: list[str] = []
    tell_apart: list[Question] = []
    examinations: tuple[str, ...] = ()
    topics: list[TopicPoint] = []


class Differentials(Result, frozen=True, kw_only=True):
    """`leading` is the working diagnosis, or else the likeliest. `band` and `topic_words` are for a report alone."""

    leading: str | None = None
    differentials: list[Differential] = []
    notice: str | None = None
    warnings: list[str] = []
    band: tuple[float, float] | None = None
    topic_words: dict[int, list[str]] = {}
