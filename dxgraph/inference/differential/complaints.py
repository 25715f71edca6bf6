"""What is usually ruled out for a chief complaint, whatever the diagnosis turns out to be."""

from collections.abc import Mapping

import numpy as np

from dxgraph.inference.diagnosis.picture import ClinicalPicture
from dxgraph.inference.differential.graph_rivals import bundled_table
from dxgraph.inference.differential.settings import DifferentialSettings
from dxgraph.text.reader import Reader


class ComplaintRivals:
    """`numbers` has each candidate's number. A name that the user's graph lacks is passed over."""

    def __init__(self, reader: Reader, numbers: Mapping[str, int], settings: DifferentialSettings) -> None:
        self._hierarchy, self._count = reader.hierarchy, len(numbers)
        places = {concept.name: place for place, concept in reader.knowledge.labelled("Finding").items()}
        # For each complaint, its lists in the table's order: findings of which one must hold too, and the weights.
        self._lists: dict[int, list[tuple[set[int], np.ndarray]]] = {}
        for row in bundled_table("complaint_rivals.csv"):
            weights = np.zeros(self._count)
            for rank, rival in enumerate(row["rivals"].split("|"), 1):
                if rival in numbers:
                    weights[numbers[rival]] = settings.complaint * settings.weight_at(rank)
            condition = {places.get(name, -1) for name in row["with"].split("|") if name}
            for name in places.keys() & row["complaints"].split("|"):
                self._lists.setdefault(places[name], []).append((condition, weights))

    def scores(self, picture: ClinicalPicture) -> np.ndarray:
        """The mean over the most specific complaints."""
        listed = set().union(*map(self._listed, picture.complaint))
        specific = sorted(listed.difference(*(self._hierarchy[place] for place in listed)))
        scores = np.zeros(self._count)
        for place in specific:
            fitting = (weights for also, weights in self._lists[place] if not also or also & picture.held.keys())
            scores += next(fitting, 0.0)
        return scores / max(len(specific), 1)

    def _listed(self, place: int) -> set[int]:
        return self._lists.keys() & {place, *self._hierarchy[place]}
