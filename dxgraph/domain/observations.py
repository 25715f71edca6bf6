"""What the reader makes of a note: one typed statement for each thing that the note says."""

from typing import Literal

from msgspec import Struct

from dxgraph.domain.notes import Status

Span = tuple[int, int]
Polarity = Literal["affirmed", "denied"]
# `hypothetical` is advice, a risk, a condition or a question; `opinion` is a referring or admitting diagnosis.
Certainty = Literal["certain", "doubted", "hypothetical", "opinion"]
Time = Literal["current", "past"]
Subject = Literal["patient", "relative", "other"]
Side = Literal["left", "right", "both"]


class Observation(Struct, frozen=True, gc=False):
    """`concept`, `examination`, `site` and `sign` are places in `Knowledge.concepts`.

    `start` and `end` bound its own words, in the text as given. `borrowed` bounds words of another clause that it
    needs: the 胆囊 of 胆囊增大，壁增厚. `cue` is the word behind its status.
    """

    concept: int
    start: int
    end: int
    section: str
    polarity: Polarity = "affirmed"
    certainty: Certainty = "certain"
    time: Time = "current"
    subject: Subject = "patient"
    cue: str = ""
    examination: int | None = None
    value: float | None = None
    site: int | None = None
    side: Side | None = None
    sign: int | None = None
    borrowed: Span | None = None

    @property
    def spans(self) -> list[Span]:
        own = (self.start, self.end)
        return sorted((own, self.borrowed)) if self.borrowed else [own]

    @property
    def examined(self) -> bool:
        """Whether an examination reports it."""
        return self.examination is not None or self.section == "exams"

    @property
    def status(self) -> Status:
        if self.polarity == "denied":
            return "absent"
        if self.subject != "patient":
            return "family"
        if self.certainty != "certain":
            return "possible"
        return "history" if self.time == "past" else "present"
