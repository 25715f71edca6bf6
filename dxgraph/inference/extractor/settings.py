"""What can be set when a tagger is trained."""

import math
from dataclasses import dataclass

from dxgraph.errors import InputError

TASK = "extractor"
_FEWEST_EPOCHS, _MOST_EPOCHS = 3, 30
_CHARACTERS_TO_SEE = 600_000


@dataclass(frozen=True)
class ExtractorSettings:
    """`layers` is the most of the encoder's that are kept, and the last `tuned_layers` of those are trained.

    `validation` is the share of passages kept for scoring.
    """

    encoder: str = "google-bert/bert-base-chinese"
    layers: int = 8
    tuned_layers: int = 3
    epochs: int | None = None
    learning_rate: float = 2e-4
    validation: float = 0.05
    seed: int = 0
    window: int = 192
    batch_characters: int = 1024
    lstm_size: int = 128

    def __post_init__(self) -> None:
        counts = dict.fromkeys(("layers", "tuned_layers", "epochs", "batch_characters", "lstm_size"), 1)
        for name, floor in (counts | {"seed": 0, "window": 16}).items():
            value = getattr(self, name)
            if not (type(value) is int and floor <= value < 2**63) and (name, value) != ("epochs", None):
                raise InputError(f"`{name}` must be a whole number, {floor} or more, not {value!r}.")
        if not 0 < self.learning_rate < 1:
            raise InputError(f"`learning_rate` must be above 0 and below 1, not {self.learning_rate}.")
        if not 0 <= self.validation <= 0.5:
            raise InputError(f"`validation` must be a share from 0 to 0.5, not {self.validation}.")

    def epochs_for(self, characters: int) -> int:
        """A small corpus needs more passes, to give the optimiser enough steps."""
        return self.epochs or min(_MOST_EPOCHS, max(_FEWEST_EPOCHS, math.ceil(_CHARACTERS_TO_SEE / characters)))
