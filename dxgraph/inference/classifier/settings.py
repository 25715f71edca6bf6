"""How a classifier is made. docs/classifier.md says what each choice does."""

from dataclasses import dataclass
from typing import Literal, get_args

from dxgraph.errors import InputError
from dxgraph.inference.words import Preparation

TASK = "classifier"
Level = Literal["label", "category", "chapter"]
Selection = Literal["none", "degree", "chi2"]
Learner = Literal["linear", "rbf", "mlknn"]
Sampling = Literal["weights", "over", "under", "none"]


@dataclass(frozen=True)
class ClassifierSettings:
    """`words` is the paper's n, for each label, and `neighbours` is ML-kNN's k. Sampling applies to the SVMs."""

    level: Level = "label"
    selection: Selection = "none"
    learner: Learner = "linear"
    sampling: Sampling = "weights"
    words: int = 50
    neighbours: int = 20
    at_least_one: bool = True
    preparation: Preparation = Preparation()  # noqa: RUF009
    seed: int = 0

    def __post_init__(self) -> None:
        for name, kind in (("level", Level), ("selection", Selection), ("learner", Learner), ("sampling", Sampling)):
            if getattr(self, name) not in get_args(kind):
                raise InputError(f"`{name}` must be one of {', '.join(get_args(kind))}, not {getattr(self, name)!r}.")
        if self.words < 1 or self.neighbours < 1:
            raise InputError("`words` and `neighbours` must be positive.")
        if self.selection == "none" and self.learner != "linear":
            # Such a model stores rows of its training records, which would then be whole notes.
            raise InputError(
                f"The learner {self.learner} works on selected words: choose the selection degree or chi2."
            )
