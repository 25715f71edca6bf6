"""Every number that shapes a ranking. docs/diagnosis.md says what each does."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from dxgraph.errors import InputError

# What we add to the paper's formula: terms that vanish at 0, and factors that vanish at 1.
_ADDED_TERMS = (
    *("sink", "breadth", "implied", "inherited", "complication"),
    *("coverage", "prior", "against", "unmet", "relative"),
)
_ADDED_FACTORS = (
    *("contrast", "confirms", "reference", "pattern", "result", "circumstance", "overlap"),
    *("incidental", "grave", "presenting", "complaint", "unrelated", "nonspecific"),
)


@dataclass(frozen=True)
class Settings:
    # The walk
    weights: tuple[float, float, float] = (1.0, 3.0, 7.0)
    contrast: float = 0.65
    confirms: float = 2.0
    damping: float = 0.85
    sink: float = 10.0
    breadth: float = 0.5
    implied: float = 0.5
    inherited: float = 0.97
    complication: float = 0.05
    reference: float = 2.0
    cited: float = 0.2
    hierarchy: bool = True
    # What a kind of finding, or a way of counting it, is worth beside a present symptom
    pattern: float = 1.0
    result: float = 1.2
    circumstance: float = 1.25
    normal: float = 0.6
    history: float = 1.0
    lasting: float = 0.5
    overlap: float = 0.3
    # A disease's own name, in standard diseases
    names: Mapping[str, float] = field(
        default_factory=lambda: {"stated": 4.5, "named": 1.0, "suspected": 2.5, "known": 0.6, "opinion": 0.75}
    )
    incidental: float = 0.5
    grave: float = 1.25
    presenting: float = 2.8
    # The patient
    complaint: float = 1.5
    unrelated: float = 0.6
    coverage: float = 3.0
    prior: float = 0.06
    nonspecific: float = 0.8
    denials: Mapping[str, float] = field(
        default_factory=lambda: {"common": 0.03, "hallmark": 0.1, "exam": 0.1, "confirms": 0.15}
    )
    against: float = 0.5
    unmet: float = 0.5
    # The answer
    threshold: float = 1.0
    unprompted: float = 4.0
    relative: float = 0.9
    beside: float = 0.12
    promotion: float = 0.65
    urgent: float = 0.5
    top: int = 10
    as_published: bool = False

    def __post_init__(self) -> None:
        if len(self.weights) != 3 or not all(0 < weight < 1e6 for weight in self.weights):
            raise InputError(f"The weights must be three positive numbers, such as 1,3,7, not {self.weights}.")
        if not (self.threshold >= 0 and self.top > 0 and 0 < self.damping < 1):
            raise InputError("The threshold cannot be negative, `top` must be positive, and damping lies in (0, 1).")

    @property
    def grade_weights(self) -> dict[str, float]:
        common = self.weights[1]
        occasional, _, exam = (common * (weight / common) ** self.contrast for weight in self.weights)
        return {
            "unrated": occasional,
            "occasional": occasional,
            "common": common,
            "hallmark": common if self.as_published else exam,
            "exam": exam,
            "confirms": exam * self.confirms,
        }

    @property
    def standard(self) -> float:
        """The support of the paper's standard disease, which has one examination result all to itself."""
        exam = self.weights[2]
        return exam / (exam + self.sink) ** (1 - self.breadth)

    def published(self) -> "Settings":
        """Equation 12 of the paper alone: present findings, no sink, no hierarchy, no priors and no denials."""
        neutral: dict[str, Any] = dict.fromkeys(_ADDED_TERMS, 0.0) | dict.fromkeys(_ADDED_FACTORS, 1.0)
        return replace(self, as_published=True, hierarchy=False, names={"stated": 1.0}, denials={}, **neutral)
