"""Every number that shapes a diagnosis. docs/diagnosis.md says what each does."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import Any

from dxgraph.errors import InputError

_TABLE = (files("dxgraph") / "knowledge" / "fitted.csv").read_text("utf-8").splitlines()
FITTED: Mapping[str, float] = {row["name"]: float(row["value"]) for row in csv.DictReader(_TABLE)}
"""The walk's numbers, then the weight of each term."""
WALK = ("contrast", "sink", "breadth", "implied")

_RETIRED = frozenset(
    [
        "confirms",
        "inherited",
        "complication",
        "reference",
        "cited",
        "hierarchy",
        "pattern",
        "result",
        "circumstance",
        "normal",
        "history",
        "lasting",
        "overlap",
        "names",
        "incidental",
        "grave",
        "presenting",
        "complaint",
        "unrelated",
        "coverage",
        "prior",
        "nonspecific",
        "denials",
        "against",
        "unmet",
        "unprompted",
        "relative",
        "beside",
        "promotion",
        "urgent",
    ]
)


@dataclass(frozen=True)
class Settings:
    # The paper's
    weights: tuple[float, float, float] = (1.0, 3.0, 7.0)
    damping: float = 0.85
    threshold: float = 1.0
    # Fitted. `terms` replaces the weights that it names.
    contrast: float = FITTED["contrast"]
    sink: float = FITTED["sink"]
    breadth: float = FITTED["breadth"]
    implied: float = FITTED["implied"]
    terms: Mapping[str, float] = field(default_factory=dict)
    # Set by hand: each is a probability
    ranked: float = 0.05
    recorded: float = 0.35
    alert: float = 0.2
    lethal_alert: float = 0.02

    top: int = 10
    department: str | None = None
    as_published: bool = False

    def __new__(cls, *_: Any, **named: Any) -> "Settings":
        if retired := sorted(_RETIRED.intersection(named)):
            raise InputError(
                f"The setting `{retired[0]}` is gone, since diagnoses now come from one fitted model. "
                "Leave it out. The changelog names the term that took its place."
            )
        return super().__new__(cls)

    def __post_init__(self) -> None:
        if len(self.weights) != 3 or not all(0 < weight < 1e6 for weight in self.weights):
            raise InputError(f"The weights must be three positive numbers, such as 1,3,7, not {self.weights}.")
        if not (self.threshold >= 0 and self.top > 0 and 0 < self.damping < 1):
            raise InputError("The threshold cannot be negative, `top` must be positive, and damping lies in (0, 1).")
        if not all(0 <= chance <= 1 for chance in (self.ranked, self.recorded, self.alert, self.lethal_alert)):
            raise InputError("`ranked`, `recorded`, `alert` and `lethal_alert` are probabilities, from 0 to 1.")
        if not all(0 <= getattr(self, name) < 1e6 for name in WALK):
            raise InputError(f"None of {', '.join(WALK)} can be negative.")
        terms = [name for name in FITTED if name not in WALK]
        for name, weight in self.terms.items():
            if name not in terms or not abs(weight) < 1e3:
                raise InputError(f"`{name}={weight:g}` is no setting, and no weight of a term: {', '.join(terms)}.")

    @classmethod
    def of(cls, numbers: Mapping[str, Any]) -> "Settings":
        """From names and numbers, as `--set` gives them: settings and terms alike."""
        own = {name: value for name, value in numbers.items() if name in cls.__annotations__ or name in _RETIRED}
        return cls(**own, terms={name: value for name, value in numbers.items() if name not in own})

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
            "confirms": exam,
        }

    @property
    def standard(self) -> float:
        """The support of the paper's standard disease, which has one examination result all to itself."""
        exam = self.grade_weights["exam"]
        return exam / (exam + self.sink) ** (1 - self.breadth)

    def published(self) -> "Settings":
        """Equation 12 of the paper alone: present findings, no sink, no hierarchy, and no other term."""
        return replace(self, as_published=True, contrast=1.0, sink=0.0, breadth=0.0, implied=0.0)
