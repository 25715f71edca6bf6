"""From a clinical picture to a verdict: the ranking, what is selected and what is urgent, whatever `--top` is."""

from typing import NamedTuple, Protocol

import numpy as np

from dxgraph.domain.results import Role
from dxgraph.inference.diagnosis import traits as trait
from dxgraph.inference.diagnosis.model import FittedModel
from dxgraph.inference.diagnosis.picture import ClinicalPicture
from dxgraph.inference.diagnosis.selection import Other, Selector
from dxgraph.inference.diagnosis.terms import TermMaker
from dxgraph.inference.diagnosis.votes import Votes, count_votes
from dxgraph.inference.noderank.network import Network
from dxgraph.inference.noderank.settings import FITTED

_LEADING = 5


class Assessment(NamedTuple):
    """`order` numbers the ranked diseases, best first. `scores` and `chances` have an entry for each disease.

    `selected` goes by place, as it holds conditions too, and `others` is all that was weighed for it. The paper's
    method has no `chances`.
    """

    picture: ClinicalPicture
    votes: Votes
    order: np.ndarray
    scores: np.ndarray
    chances: np.ndarray | None
    main: int | None
    selected: dict[int, Role | None]
    others: list[Other]
    urgent: list[int]


class Assessor(Protocol):
    def assess(self, picture: ClinicalPicture) -> Assessment: ...


class ModelAssessor:
    def __init__(self, network: Network, term_maker: TermMaker, model: FittedModel, selector: Selector) -> None:
        self._network, self._term_maker, self._model, self._selector = network, term_maker, model, selector
        diseases, settings = network.diseases, network.settings
        self._alerts = np.where(
            diseases.lethal, settings.lethal_alert, np.where(diseases.urgent, settings.alert, np.inf)
        )

    def assess(self, picture: ClinicalPicture) -> Assessment:
        diseases, settings = self._network.diseases, self._network.settings
        votes = count_votes(self._network, picture)
        terms = self._term_maker.terms(picture, votes)
        chances, none = self._model.chances(terms)
        # The root undoes the weight of the support, so that scores compare as supports do.
        root = 1 / FITTED["support"]
        order = _best_first(chances * diseases.curated)
        main = int(order[0]) if len(order) and (1 / none - 1) ** root >= settings.threshold else None
        if main is not None and chances[main] < settings.recorded and not terms.traits[main] & trait.OF_ITS_OWN:
            main = None  # it is merely the first of many
        weighed = self._weighed(main, order, picture, terms.traits, chances)
        if main is not None and (emergency := self._emergency_beside(main, weighed)) is not None:
            chances[[main, emergency]] = chances[[emergency, main]]
            main, order = emergency, _best_first(chances * diseases.curated)
            weighed = self._weighed(main, order, picture, terms.traits, chances)
        selected = self._selector.selected(main, weighed)
        urgent = self._urgent(selected, weighed, terms.traits, chances)
        if not diseases.curated.all():
            if main is not None:
                np.minimum(chances, chances[main] * np.where(diseases.curated, 1, 0.99), out=chances)
            order = _best_first(chances)
        if chances.sum() < settings.ranked:
            order = order[:0]
        scores = (chances / none) ** root
        return Assessment(picture, votes, order, scores, chances, main, dict(selected), [o for o, _ in weighed], urgent)

    def _weighed(
        self,
        main: int | None,
        order: np.ndarray,
        picture: ClinicalPicture,
        traits: np.ndarray,
        chances: np.ndarray,
    ) -> list[tuple[Other, float]]:
        others = self._selector.others(main, order[:_LEADING].tolist(), picture, traits, chances)
        return [(other, self._selector.chance(other)) for other in others]

    def _emergency_beside(self, main: int, weighed: list[tuple[Other, float]]) -> int | None:
        """A patient with appendicitis and oesophagitis came for the appendicitis, so the two change places."""
        diseases = self._network.diseases
        if diseases.urgent[main]:
            return None
        for other, chance in sorted(weighed, key=lambda pair: -pair[1]):
            number = diseases.number.get(other.place)
            if number is None or other.role != "result" or chance < self._network.settings.recorded:
                continue
            if diseases.urgent[number] and not diseases.nonspecific[number]:
                return number
        return None

    def _urgent(
        self, selected: dict[int, Role], weighed: list[tuple[Other, float]], traits: np.ndarray, chances: np.ndarray
    ) -> list[int]:
        """Those selected; and with a typical finding of their own, those likely enough for their danger."""
        diseases, alert = self._network.diseases, self._network.settings.alert
        chosen = [number for place in selected if (number := diseases.number.get(place)) is not None]
        likely = np.flatnonzero((chances >= self._alerts) & ((traits & trait.OF_ITS_OWN) > 0) & diseases.curated)
        complications = [
            diseases.number[other.place]
            for other, chance in weighed
            if other.role == "complication" and chance >= alert
        ]
        listed: list[int] = []
        for number in (*chosen, *likely[np.argsort(-chances[likely], kind="stable")].tolist(), *complications):
            if diseases.urgent[number] and not any(diseases.are_kin(number, other) for other in listed):
                listed.append(number)
        return listed


class PaperAssessor:
    """NodeRank as published: a disease's PageRank is its score, and it is selected at the threshold."""

    def __init__(self, network: Network, term_maker: TermMaker) -> None:
        self._network, self._term_maker = network, term_maker

    def assess(self, picture: ClinicalPicture) -> Assessment:
        diseases, settings = self._network.diseases, self._network.settings
        votes = count_votes(self._network, picture)
        candidates = self._term_maker.candidates(picture, self._term_maker.traits.gathered(votes))
        support = np.zeros(len(diseases))
        support[candidates] = votes.support[candidates].round(4)
        order = _best_first(support)
        chosen = order[support[order] >= settings.threshold].tolist()
        scores = np.where(support > 0, (1 - settings.damping) * (1 + settings.damping * support), 0)
        selected: dict[int, Role | None] = dict.fromkeys(diseases.places[number] for number in chosen)
        urgent = [number for number in chosen if diseases.urgent[number]]
        return Assessment(picture, votes, order, scores, None, next(iter(chosen), None), selected, [], urgent)


def _best_first(merits: np.ndarray) -> np.ndarray:
    """The diseases with any merit. Logarithms are rounded, so that the last bit of a sum cannot reorder a tie."""
    numbers = np.flatnonzero(merits)
    order: np.ndarray = numbers[np.argsort(-np.log(merits[numbers]).round(9), kind="stable")]
    return order
