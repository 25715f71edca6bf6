"""From scores to an answer: the order, which diseases are selected, and which are urgent."""

import numpy as np

from dxgraph.inference.noderank.network import Network
from dxgraph.inference.noderank.picture import ClinicalPicture
from dxgraph.inference.noderank.scoring import Scored

_CANDIDATES = 30
_PROMOTED_FROM = 5
_URGENT_SHOWN = 5
_TYPICAL = ("hallmark", "exam", "confirms", "stated", "suspected", "named")
_ESTABLISHED = ("stated", "named", "known")


class Selector:
    def __init__(self, network: Network) -> None:
        self._network = network
        diseases, hierarchy = network.diseases, network.hierarchy
        number = diseases.number
        self._ancestors = [
            {number[above] for above in hierarchy[place] if above in number} for place in diseases.places
        ]
        self._complications: dict[int, set[int]] = {}
        for cause, place in enumerate(diseases.places):
            direct = {c for kin in (place, *hierarchy[place]) for c in network.complications.get(kin, ())}
            if direct:
                self._complications[cause] = {number[complication] for complication in direct}

    def rank(self, scored: Scored, picture: ClinicalPicture) -> list[int]:
        """Best first, except that a complication goes before its known cause, taking that cause's score."""
        scores, settings = scored.scores, self._network.settings
        candidates = np.flatnonzero((scores > 0) & self._network.diseases.curated)
        order = candidates[np.argsort(-scores[candidates], kind="stable")][: max(_CANDIDATES, settings.top)].tolist()
        basis = self._basis(order[0], picture) if order and settings.hierarchy else None
        if basis in _ESTABLISHED:
            cause, diseases = order[0], self._network.diseases
            for disease in order[1:_PROMOTED_FROM]:
                # A cause that an examination has only now found stays first, unless its complication cannot wait.
                today = scored.related[disease] and (basis != "stated" or diseases.urgent[disease])
                supported = scores[disease] >= settings.promotion * scores[cause]
                specific = today and supported and not diseases.nonspecific[disease]
                if specific and self._follows(disease, cause) and self._shows_itself(disease, scored):
                    scores[disease] = scores[cause]
                    order.remove(disease)
                    return [disease, *order]
        return order

    def select(self, order: list[int], scored: Scored, picture: ClinicalPicture) -> set[int]:
        settings, scores = self._network.settings, scored.scores
        if settings.as_published:
            return {disease for disease in order if scores[disease] >= settings.threshold}
        # Something must account for the chief complaint, unless the evidence is too strong to be a chance finding.
        needed = (settings.threshold * (1 if scored.related[disease] else settings.unprompted) for disease in order[:2])
        if not any(scores[disease] >= least for disease, least in zip(order, needed, strict=False)):
            return set()
        first, selected = order[0], {order[0]}
        for disease in order[1 : settings.top]:
            basis = self._basis(disease, picture)
            close = scores[disease] >= settings.relative * scores[first]
            background = basis in _ESTABLISHED and self._follows(first, disease)
            stated = picture.names.get(self._network.diseases.places[disease]) == "stated"
            akin = any(self.are_kin(disease, other) for other in selected)
            beside = stated and scores[disease] >= settings.beside * scores[first]
            if not akin and (close or background or beside):
                selected.add(disease)
        return selected

    def urgent(self, order: list[int], scored: Scored) -> list[int]:
        """Urgent diseases with real support, whatever their rank."""
        settings, scores = self._network.settings, scored.scores
        if not order:
            return []
        enough = settings.urgent * min(max(scores[order[0]], settings.threshold), 4 * settings.threshold)
        found = np.flatnonzero(self._network.diseases.urgent & (scores >= enough) & (scores > 0))
        listed: list[int] = []
        for disease in found[np.argsort(-scores[found], kind="stable")].tolist():
            if len(listed) < _URGENT_SHOWN and not any(self.are_kin(disease, other) for other in listed):
                listed.append(disease)
        return listed

    def are_kin(self, one: int, other: int) -> bool:
        return one == other or one in self._ancestors[other] or other in self._ancestors[one]

    def _shows_itself(self, disease: int, scored: Scored) -> bool:
        """Whether anything typical of it is there now, beyond its cause and the symptoms that many diseases share."""
        links = self._network.links
        own = scored.links[self._network.targets[scored.links] == disease].tolist()
        return any(
            link.weight and link.grade in _TYPICAL and link.when != "history" for link in map(links.__getitem__, own)
        )

    def _follows(self, disease: int, cause: int) -> bool:
        complications = self._complications.get(cause, set())
        return disease in complications or not complications.isdisjoint(self._ancestors[disease])

    def _basis(self, disease: int, picture: ClinicalPicture) -> str | None:
        """How the note names this disease, or else one above or below it."""
        number, names = self._network.diseases.number, picture.names
        kin = (basis for place, basis in names.items() if self.are_kin(disease, number[place]))
        return names.get(self._network.diseases.places[disease]) or next(kin, None)
