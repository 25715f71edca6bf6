"""What counts as the same diagnosis, when a prediction is set against a record."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from dxgraph.domain.records import Label, Record
from dxgraph.errors import InputError
from dxgraph.inference.noderank.network import Network

Level = Literal["category", "disease"]
Unlinked = Literal["main", "miss", "drop"]


@dataclass(frozen=True)
class Marking:
    """`level` compares three-character ICD-10 categories, or the graph's diseases.

    A label outside the graph is a miss if it is the `main` one, always (`miss`), or never: `drop` leaves out the label,
    and the record if it is the main one.
    """

    level: Level = "category"
    unlinked: Unlinked = "main"

    def __post_init__(self) -> None:
        if self.level not in get_args(Level) or self.unlinked not in get_args(Unlinked):
            raise InputError(f"The level must be one of {get_args(Level)}, and unlinked one of {get_args(Unlinked)}.")


class Classes:
    """The label space: a class for each of the graph's categories or diseases, then one for each label outside it.

    For `records[i]`, `truth[i]` marks its classes, `first[i]` is its main one, and `main[i]` marks each class that
    would be right for that. `of_disease` gives each disease's class.
    """

    def __init__(self, network: Network, records: Sequence[Record], marking: Marking) -> None:
        diseases, self._network, self._level = network.diseases, network, marking.level
        self._number = {name: number for number, name in enumerate(diseases.names)}
        if marking.level == "category":
            self._keys = [
                (code or "")[:3].upper() or name for name, code in zip(diseases.names, diseases.codes, strict=True)
            ]
        else:
            self._keys = self._nearest_recorded({label.disease for record in records for label in record.labels})
        self._inside = inside = set(self._keys)
        self.records = [r for r in records if marking.unlinked != "drop" or self._key(r.labels[0]) in inside]
        if not any(self._key(record.labels[0]) in inside for record in self.records):
            raise InputError("No record's main diagnosis is in the graph. `dxgraph labels` shows how each was read.")
        labelled = [
            {
                key: label
                for order, label in reversed(list(enumerate(record.labels)))
                if (key := self._key(label)) in inside or marking.unlinked == "miss" or order == 0
            }
            for record in self.records
        ]
        self.keys = sorted(inside) + sorted({key for own in labelled for key in own} - inside)
        self.in_graph = len(inside)
        self.index = index = {key: number for number, key in enumerate(self.keys)}
        self.of_disease = np.array([index[key] for key in self._keys], dtype=np.intp)
        self.first = np.array([index[self._key(record.labels[0])] for record in self.records], dtype=np.intp)
        self.truth, self.main = np.zeros((2, len(self.records), len(self.keys)), dtype=bool)
        for row, (record, own) in enumerate(zip(self.records, labelled, strict=True)):
            self.truth[row, [index[key] for key in own]] = True
            self.main[row, [index[key] for key in self._accepted(record.labels[0]) if key in index]] = True
        self.patients = [record.patient for record in self.records]

    def of_label(self, label: Label) -> int | None:
        return self.index.get(self._key(label))

    def has(self, name: str) -> bool:
        """Whether a diagnosis is a disease of the graph, and no mere condition."""
        return name in self._number

    def of_name(self, disease: str) -> int:
        return int(self.of_disease[self._number[disease]])

    def _key(self, label: Label) -> str:
        accepted = self._accepted(label)
        return next((key for key in accepted if key in self._inside), accepted[0])

    def _accepted(self, label: Label) -> list[str]:
        linked = [self._keys[self._number[label.disease]]] if label.disease in self._number else []
        if self._level == "disease":
            return linked or [label.written]
        # Hospitals code one disease in several ways, so a name that is linked stands beside the record's own codes.
        return linked + [code[:3] for code in label.codes] or [label.written]

    def _nearest_recorded(self, recorded: set[str | None]) -> list[str]:
        """A subtype that no record names counts as the nearest disease above it that one does."""
        diseases, hierarchy = self._network.diseases, self._network.hierarchy
        keys = []
        for place, own in zip(diseases.places, diseases.names, strict=True):
            above = [other for other in hierarchy.lineage(place) if other in diseases.number]
            names = (own, *(diseases.names[diseases.number[other]] for other in above))
            keys.append(next((name for name in names if name in recorded), own))
        return keys
