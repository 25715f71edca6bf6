"""What predictors return: one row for each note."""

from collections import Counter
from collections.abc import Mapping
from typing import Literal, Protocol

from msgspec import Struct

from dxgraph.domain.notes import Measurement, Mention, Note

Role = Literal["main", "complication", "chronic", "result", "value"]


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
    """One finding's part in a diagnosis. `share` is its fraction of the support, or of the odds lost if it is against.

    `basis` is present, absent, history or family for a finding; or stated, suspected, named, known or opinion for a
    disease's name. `spans` has all the words behind it. `through` names the finding that the graph links to the
    disease, if that is a more general one than the note's, or for a denial a more specific one. `reviewed_by` names
    whoever reviewed that link.
    """

    finding: str
    basis: str
    grade: str
    share: float
    start: int | None = None
    end: int | None = None
    spans: tuple[tuple[int, int], ...] = ()
    through: str | None = None
    reviewed_by: str | None = None

    @property
    def described(self) -> str:
        """The finding, with whatever is needed not to misread it: 黄疸 (absent), or 右下腹痛 (as 腹痛)."""
        remarks = [self.basis] * (self.basis != "present") + [f"as {self.through}"] * bool(self.through)
        return f"{self.finding} ({', '.join(remarks)})" if remarks else self.finding


class Diagnosis(Struct, frozen=True):
    """`probability` is of being the main diagnosis, and `score` orders diseases within one note in the same way.

    Each that is `selected` has a `role`. The paper's method and the expert system give no probability and no role.
    """

    name: str
    icd10: str | None
    score: float
    selected: bool
    urgency: str | None
    evidence: list[Evidence]
    against: list[Evidence]
    probability: float | None = None
    role: Role | None = None
    reviewed_by: str | None = None

    @property
    def review(self) -> str:
        """Who reviewed what: the disease's own row, and how much of this evidence. Empty if nobody did."""
        items = [*self.evidence, *self.against]
        counts = Counter(item.reviewed_by for item in items if item.reviewed_by)
        facts = [f"{count} of {len(items)} findings by {reviewer}" for reviewer, count in counts.most_common()]
        return ", ".join([f"the disease by {self.reviewed_by}"] * bool(self.reviewed_by) + facts)


class Urgent(Struct, frozen=True, gc=False):
    name: str
    icd10: str | None


class Alarm(Struct, frozen=True, gc=False):
    finding: str
    start: int
    end: int


class Critical(Struct, frozen=True, gc=False):
    """A lab value or a vital sign at or beyond a critical limit."""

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
    stage: str | None = None  # ask, examine, lab, imaging or invasive


class Diagnoses(Result, frozen=True, kw_only=True):
    """`notice` says why there is no main diagnosis; `warnings` lists impossible values.

    `department` is where the main diagnosis is treated, and `differentials` are its recorded rivals.
    `mentions` is filled for a report alone. `link` leads to a saved case's evidence in Neo4j Browser.
    """

    diagnoses: list[Diagnosis] = []
    department: str | None = None
    urgent: list[Urgent] = []
    critical: list[Critical] = []
    alarms: list[Alarm] = []
    opinions: list[Opinion] = []
    differentials: list[str] = []
    ask_next: list[Question] = []
    notice: str | None = None
    warnings: list[str] = []
    mentions: list[Mention] = []
    link: str | None = None


def urgency_order(result: Diagnoses) -> int:
    """A sort key: a critical value or an urgent disease selected, then one possible, then an alarm finding."""
    if result.critical or any(diagnosis.selected and diagnosis.urgency == "urgent" for diagnosis in result.diagnoses):
        return 0
    return 1 if result.urgent else 2 if result.alarms else 3


class Predictor(Protocol):
    """A pure function from notes to results. It holds no connection, so that it can be sent to a worker."""

    result_type: type[Result]
    knowledge_hash: str

    @property
    def options(self) -> object:
        """Everything else that changes a row, as plain data. An interrupted batch resumes only if it is the same."""

    def predict(self, notes: list[Note]) -> list[Result]:
        """One result for each note, in order, whatever else is in the list."""
