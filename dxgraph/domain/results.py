"""What predictors return: one row for each note."""

from collections.abc import Mapping
from typing import Protocol

from msgspec import Struct

from dxgraph.domain.notes import Measurement, Mention, Note


class Result(Struct, frozen=True, kw_only=True):
    """The fields of every output row. `knowledge` is the hash of what the predictor knew."""

    id: str
    knowledge: str
    error: str | None = None
    kept: Mapping[str, str] = {}


class Extraction(Result, frozen=True, kw_only=True):
    """`unread` holds the phrases that gave no mention, when they were asked for. `warnings` are of disputed columns."""

    sex: str | None = None
    age: float | None = None
    mentions: list[Mention] = []
    measurements: list[Measurement] = []
    unread: list[str] = []
    warnings: list[str] = []


class Evidence(Struct, frozen=True, gc=False):
    """One finding's part in a diagnosis. `share` is its fraction of the support, or of the score lost if it is against.

    `basis` is present, absent, history or family for a finding; stated, suspected, named or known for the disease's
    own name; or cause, for a disease of which this is a complication. A cause, or an age from a column, has no span.
    """

    finding: str
    basis: str
    grade: str
    share: float
    start: int | None = None
    end: int | None = None


class Diagnosis(Struct, frozen=True):
    """`score` orders diseases within one note. It is not a probability."""

    name: str
    icd10: str | None
    score: float
    selected: bool
    urgency: str | None
    evidence: list[Evidence]
    against: list[Evidence]


class Urgent(Struct, frozen=True, gc=False):
    name: str
    icd10: str | None


class Alarm(Struct, frozen=True, gc=False):
    finding: str
    start: int
    end: int


class Opinion(Struct, frozen=True, gc=False):
    """A referring or admitting diagnosis. `disputed` says that the findings point elsewhere."""

    name: str
    icd10: str | None
    start: int
    end: int
    disputed: bool


class Question(Struct, frozen=True):
    """An unmentioned finding that would favour one of the leading diagnoses, with the examinations that show it."""

    finding: str
    favours: str
    examinations: tuple[str, ...]


class Diagnoses(Result, frozen=True, kw_only=True):
    """`notice` says why nothing is ranked or nothing is selected; `warnings` lists impossible values.

    `differentials` are the recorded rivals of the first diagnosis. `mentions` is filled for a report alone.
    `link` leads to a saved case's evidence in Neo4j Browser.
    """

    diagnoses: list[Diagnosis] = []
    urgent: list[Urgent] = []
    alarms: list[Alarm] = []
    opinions: list[Opinion] = []
    differentials: list[str] = []
    ask_next: list[Question] = []
    notice: str | None = None
    warnings: list[str] = []
    mentions: list[Mention] = []
    link: str | None = None


def urgency_order(result: Diagnoses) -> int:
    """A sort key: an urgent disease selected, then one supported, then an alarm finding, then the rest."""
    if any(diagnosis.selected and diagnosis.urgency == "urgent" for diagnosis in result.diagnoses):
        return 0
    return 1 if result.urgent else 2 if result.alarms else 3


class Predictor(Protocol):
    """A pure function from notes to results. It holds no connection, so that it can be sent to a worker."""

    result_type: type[Result]
    knowledge_hash: str
    # Everything else that changes a row, as plain data. An interrupted batch resumes only if it is the same.
    options: object

    def predict(self, notes: list[Note]) -> list[Result]:
        """One result for each note, in order, whatever else is in the list."""
