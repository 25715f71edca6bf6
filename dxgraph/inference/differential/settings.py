"""The numbers behind `differential` and its training. docs/differential.md says what each does."""

from dataclasses import dataclass
from typing import Literal, get_args

from dxgraph.errors import InputError
from dxgraph.inference.words import Preparation

TASK = "differential"
Method = Literal["default", "angle", "cosine"]
METHODS = get_args(Method)


@dataclass(frozen=True)
class DifferentialSettings:
    method: Method = "default"
    top: int = 20
    band: tuple[float, float] = (35.0, 65.0)
    # Whose words make a diagnosis's topic profile: the records that have or list it, or as published only the first.
    profiles: Literal["all", "main"] = "all"
    # How sharply the note's best diagnoses lead, and how slowly a rival's weight falls with its rank.
    focus: float = 3.0
    patience: float = 3.0
    # The weight of each reason, beside 1 for a recorded differential.
    supported: float = 0.4
    complaint: float = 0.4
    similar: float = 0.3
    indirect: float = 0.15
    listed: float = 1.5
    topics: float = 0.1

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"The method must be one of {', '.join(METHODS)}, not {self.method!r}.")
        if len(self.band) != 2 or not 0 <= self.band[0] < self.band[1] <= 90:
            raise InputError(f"The band is two rising angles from 0 to 90, such as 35,65, not {self.band}.")
        if self.profiles not in ("all", "main"):
            raise InputError(f"`profiles` must be all or main, not {self.profiles!r}.")
        if self.top < 1:
            raise InputError("`top` must be positive.")

    def weight_at(self, rank: float) -> float:
        return self.patience / (self.patience + rank - 1)


@dataclass(frozen=True)
class TopicSettings:
    """With several numbers of `topics`, Balance Similarity chooses. With none, they follow from the corpus's size."""

    topics: tuple[int, ...] = ()
    passes: int | None = None
    preparation: Preparation = Preparation()  # noqa: RUF009
    seed: int = 0

    def __post_init__(self) -> None:
        if not all(2 <= count <= 1000 for count in self.topics) or (self.passes is not None and self.passes < 1):
            raise InputError("A number of topics lies between 2 and 1,000, and `passes` must be positive.")
