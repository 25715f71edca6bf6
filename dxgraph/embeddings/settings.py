"""How vectors are trained."""

from dataclasses import dataclass

from dxgraph.errors import InputError


@dataclass(frozen=True)
class EmbeddingSettings:
    """`epochs` is a limit: training stops once `patience` checks in a row bring no gain, each halving the rate.

    The loss is a softmax over a true triple and `negatives` others, whose scores are multiplied by `sharpness`.
    """

    dimensions: int = 64
    epochs: int = 200
    patience: int = 4
    batch_size: int = 1024
    negatives: int = 64
    learning_rate: float = 0.03
    sharpness: float = 2.0
    seed: int = 0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name != "seed" and not value > 0:
                raise InputError(f"`{name}` must be above 0, not {value}.")
        if not 0 <= self.seed < 2**31:
            raise InputError(f"The seed must be from 0 to {2**31 - 1}, not {self.seed}.")
        if self.dimensions > 1024:
            raise InputError(f"Vectors may have up to 1,024 dimensions, not {self.dimensions:,}.")
