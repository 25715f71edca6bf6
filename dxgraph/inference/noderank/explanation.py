"""Each ranked disease with the findings for and against it."""

from operator import attrgetter

import numpy as np

from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.results import Diagnosis, Evidence
from dxgraph.inference.noderank.network import Network
from dxgraph.inference.noderank.picture import ClinicalPicture
from dxgraph.inference.noderank.scoring import Scored

_BY_SHARE = attrgetter("share")
_LEAST_SHARE = 0.0005


class Explainer:
    def __init__(self, knowledge: Knowledge, network: Network) -> None:
        self._network = network
        self._names = [concept.name for concept in knowledge.concepts]
        self._grades = np.array([link.grade for link in network.links], dtype=object)
        self._losses = -np.expm1(-network.penalties)
        self._arrivals: dict[int, list[tuple[int, int, float]]] = {}
        for index, (cause, disease) in enumerate(
            zip(network.spread_from.tolist(), network.spread_to.tolist(), strict=True)
        ):
            self._arrivals.setdefault(disease, []).append((index, cause, float(network.spread[index])))

    def explain(
        self, shown: list[int], selected: set[int], scored: Scored, picture: ClinicalPicture
    ) -> list[Diagnosis]:
        diseases, settings = self._network.diseases, self._network.settings
        sides = self._evidence(shown, scored, picture)
        scores, spreads = scored.scores[shown], 1 - scored.direct[shown] / scored.support[shown]
        if settings.as_published:
            scores = ((1 - settings.damping) * (1 + settings.damping * scores)).round(6)
        diagnoses = []
        for rank, (number, score, spread) in enumerate(zip(shown, scores.tolist(), spreads.tolist(), strict=True)):
            supporting, against = sides[2 * rank], sides[2 * rank + 1]
            if spread >= _LEAST_SHARE:
                supporting.append(self._main_cause(number, scored, round(spread, 3)))
                supporting.sort(key=_BY_SHARE, reverse=True)
            name, code, urgency = diseases.names[number], diseases.codes[number], diseases.urgencies[number]
            diagnoses.append(Diagnosis(name, code, score, number in selected, urgency, supporting, against))
        return diagnoses

    def _evidence(self, shown: list[int], scored: Scored, picture: ClinicalPicture) -> list[list[Evidence]]:
        """Two lists for each disease, for and against, strongest first. With a hundred items, arrays sort faster."""
        network = self._network
        ranks = np.full(len(network.diseases), -1)
        ranks[shown] = np.arange(len(shown))
        targets = network.targets[scored.links]
        wanted = ((ranks[targets] >= 0) & ~network.meets[scored.links]).nonzero()[0]
        links, targets = scored.links[wanted], targets[wanted]
        losses = self._losses[links]
        shares = (losses + scored.votes[wanted] / scored.support[targets]).round(3)
        sides = 2 * ranks[targets] + (losses > 0)
        order = np.lexsort((-shares, sides))
        names = self._names
        observed = [
            (names[place], basis, start, end) if end > start else (names[place], basis, None, None)
            for (place, basis), (start, end) in picture.seen.items()
        ]
        owners = map(observed.__getitem__, scored.owners[wanted[order]].tolist())
        columns = zip(owners, self._grades[links[order]].tolist(), shares[order].tolist(), strict=True)
        items = [Evidence(name, basis, grade, share, start, end) for (name, basis, start, end), grade, share in columns]
        ends = np.bincount(sides, minlength=2 * len(shown)).cumsum().tolist()
        return [items[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def _main_cause(self, disease: int, scored: Scored, share: float) -> Evidence:
        """All that arrives from other diseases is shown under the one that sends most."""
        votes_for = scored.direct.item
        _, index, cause = max([(votes_for(cause) * part, i, cause) for i, cause, part in self._arrivals[disease]])
        return Evidence(self._network.diseases.names[cause], *self._network.spread_reasons[index], share)
