"""Notes with the diagnoses that a hospital recorded for them."""

from collections.abc import Iterable

from msgspec import Struct

from dxgraph.domain.notes import Note


class Label(Struct, frozen=True):
    """`name` is as written, and is empty for a bare code. Any of `codes` counts as right.

    Once linked, `disease` is the name of the graph's disease, `icd10` its code, and `how` is mapping, name, code or
    wording. A compound (胆囊结石伴胆囊炎) becomes one label for each disease, all under the one name.
    """

    name: str
    codes: tuple[str, ...] = ()
    disease: str | None = None
    icd10: str | None = None
    how: str | None = None

    @property
    def written(self) -> str:
        return self.name or self.codes[0]

    @property
    def title(self) -> str:
        """What to learn it under: the graph's name if it is linked, or else its own."""
        return self.disease or self.written


class Record(Struct, frozen=True):
    """The main diagnosis comes first. Records of one `patient` must stay in one fold.

    `identity` holds the row's own name, phone and address cells, so that they can be struck from the text.
    """

    note: Note
    patient: str
    labels: tuple[Label, ...]
    differentials: tuple[Label, ...] = ()
    identity: tuple[str, ...] = ()


def titles(labels: Iterable[Label]) -> list[str]:
    return list(dict.fromkeys(label.title for label in labels))
