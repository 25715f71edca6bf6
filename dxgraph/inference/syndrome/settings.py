"""What can be set when KDSD is trained."""

from dataclasses import dataclass

from dxgraph.embeddings.geometry import METHODS
from dxgraph.errors import InputError

TASK = "syndrome"
TORCH_MODULES = ("torch", "transformers", "safetensors")


@dataclass(frozen=True)
class SyndromeSettings:
    """`layers` is the most of the encoder's that are kept, and `length` the most characters read of a note.

    `embedding` is None for BERT alone. `validation` is the share of patients kept out, for the manifest's scores.
    `textbook` adds each curated syndrome to the training records, as a list of its findings.
    `frozen_epochs` is for the heads that `evaluate syndrome` trains.
    """

    encoder: str = "google-bert/bert-base-chinese"
    layers: int = 2
    embedding: str | None = "transe"
    epochs: int = 2
    learning_rate: float = 2e-4
    validation: float = 0.05
    seed: int = 0
    textbook: bool = True
    length: int = 256
    width: int = 256
    batch_characters: int = 1024
    frozen_epochs: int = 4

    def __post_init__(self) -> None:
        least = {
            "layers": 1,
            "epochs": 1,
            "frozen_epochs": 1,
            "seed": 0,
            "length": 16,
            "width": 8,
            "batch_characters": 1,
        }
        for name, floor in least.items():
            if not (type(value := getattr(self, name)) is int and floor <= value < 2**31):
                raise InputError(f"`{name}` must be a whole number, {floor} or more, not {value!r}.")
        if self.embedding not in (*METHODS, None):
            raise InputError(f"`embedding` must be {', '.join(METHODS)} or none, not {self.embedding!r}.")
        if self.width % 8:
            raise InputError(f"`width` is shared by 8 attention heads, and {self.width} is no multiple of 8.")
        if not (0 < self.learning_rate < 1 and 0 <= self.validation <= 0.5):
            raise InputError("`learning_rate` must be between 0 and 1, and `validation` from 0 to 0.5.")
