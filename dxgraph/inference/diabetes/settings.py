"""How a TH-SAC model is built and trained."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

from dxgraph.errors import InputError
from dxgraph.labs.panel import INPUTS

Vectors = Literal["transh", "transe", "transr", "random"]


@dataclass(frozen=True)
class DiabetesSettings:
    """The defaults were chosen on a validation split of NHANES. `published()` gives the paper's.

    `magnitudes` adds a learned function of each value to its vector, and blends the graph's two nearest values.
    `residual` lets each attention layer add to its input. `masking` is the share of rows that lose columns in an
    epoch, and `jitter` the noise on each value, in spreads. For a row whose age is masked, `teaching` is how far
    its target moves from its label to its risk given the age. `validation` is the share of rows that only calibrate.
    `left_out` names inputs that the model is never told. Training adds those that its table hardly has.
    """

    vectors: Vectors = "transh"
    dimensions: int = 32
    attention_layers: int = 2
    widths: tuple[int, ...] = (2, 3, 4)
    filters: int = 32
    magnitudes: bool = True
    residual: bool = True
    age_and_sex: bool = True
    left_out: tuple[str, ...] = ()
    smote: bool = False
    masking: float = 0.8
    jitter: float = 0.08
    teaching: float = 0.9
    dropout: float = 0.1
    epochs: int = 20
    batch_size: int = 256
    learning_rate: float = 0.005
    validation: float = 0.15
    seed: int = 0

    def __post_init__(self) -> None:
        if self.vectors not in get_args(Vectors):
            raise InputError(f"The vectors must be {', '.join(get_args(Vectors))}, not {self.vectors!r}.")
        for name, (low, high) in _LIMITS.items():
            if not low <= getattr(self, name) <= high:
                raise InputError(f"`{name}` must be from {low} to {high}, not {getattr(self, name)}.")
        if unknown := [name for name in self.left_out if name not in INPUTS]:
            raise InputError(f"`left_out` takes {', '.join(INPUTS)}, not {unknown[0]!r}.")
        if not all(1 <= width <= 11 for width in self.widths):
            raise InputError("A convolution's width must be from 1 to 11.")

    def published(self) -> "DiabetesSettings":
        """The paper's layers, and its Table 5. Masking stays, or a table without a column would be miscalibrated."""
        sizes = replace(self, dimensions=256, filters=100, dropout=0.5, epochs=100, batch_size=32, learning_rate=2e-4)
        return replace(sizes, magnitudes=False, residual=False, jitter=0.0, teaching=0.0)


_LIMITS = {
    "dimensions": (2, 1024),
    "attention_layers": (0, 8),
    "filters": (1, 1024),
    "masking": (0, 1),
    "jitter": (0, 0.5),
    "teaching": (0, 1),
    "dropout": (0, 0.9),
    "epochs": (1, 10_000),
    "batch_size": (1, 100_000),
    "learning_rate": (1e-6, 1),
    "validation": (0.05, 0.5),
    "seed": (0, 2**31 - 1),
}
