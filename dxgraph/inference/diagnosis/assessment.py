"""From a clinical picture to a verdict: the ranking, what is selected and what is urgent, whatever `--top` is."""

from itertools import compress
from typing import NamedTuple, Protocol

import numpy as np

from dxgraph.domain.results import Role
from dxgraph.inference.diagnosis import traits as trait
from dxgraph.inference.diagnosis.model import FittedModel
from dxgraph.inference.diagnosis.picture import ClinicalPicture
from dxgraph.inference.diagnosis.selection import Other, Selector
from dxgraph.inference.diagnosis.terms import TermMaker
from dxgraph.inference.diagnosis.votes import Votes, count_votes
from dxgraph.inference.noderank.links import IMPLIED
from dxgraph.inference.noderank.network import Network
from dxgraph.inference.noderank.settings import FITTED

_LEADING = 5
_LIKELIER_THAN_NOT = 0.5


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


class _Emergency(NamedTuple):
    disease: int
    chance: float


class Assessor(Protocol):
    def assess(self, picture: ClinicalPicture) -> Assessment: ...


class ModelAssessor:
    def __init__(self, network: Network, term_maker: TermMaker, model: FittedModel, selector: Selector) -> None:
        self._network, self._term_maker, self._model, self._selector = network, term_maker, model, selector
        diseases, settings = network.diseases, network.settings
        self._alerts = np.where(
            diseases.lethal, settings.lethal_alert, np.where(diseases.urgent, settings.alert, np.inf)
        )
        self._sufficient = np.where(diseases.lethal, settings.alert, settings.recorded)
        self._of_today = (term_maker.traits.of_links & trait.GROUNDED) > 0
        self._in_profile = np.array([link.weight > 0 and link.grade != IMPLIED for link in network.links], dtype=bool)

    def assess(self, picture: ClinicalPicture) -> Assessment:
        diseases, settings = self._network.diseases, self._network.settings
        votes = count_votes(self._network, picture)
        terms = self._term_maker.terms(picture, votes)
        chances, none = self._model.chances(terms)
        # The root undoes the weight of the support, so that scores compare as supports do.
        root = 1 / FITTED["support"]
        order = _best_first(chances * diseases.curated)
        main = int(order[0]) if len(order) and (1 / none - 1) ** root >= settings.threshold else None
        typical = (terms.traits & trait.OF_ITS_OWN) > 0
        # One ordinary finding, such as a painful shoulder, makes no diagnosis.
        several = np.bincount(votes.targets, self._of_today[votes.links], len(diseases)) > 1
        if main is not None and not (typical[main] or (several[main] and chances[main] >= settings.recorded)):
            main = None  # it is merely the first of many
        leading, unmoved = order[:_LEADING].tolist(), chances
        beside = None if main is None else self._emergency_beside(main, order, picture, votes, terms.traits)
        if main is not None and beside and not (diseases.urgent[main] or diseases.nonspecific[beside.disease]):
            chances = chances.copy()
            chances[beside.disease] += beside.chance * chances[main]
            chances[main] *= 1 - beside.chance
            main, order = beside.disease, _best_first(chances * diseases.curated)
        others = self._selector.others(main, leading, picture, votes, terms.traits, unmoved)
        weighed = [(other, self._selector.chance(other)) for other in others]
        second = [(Other(diseases.places[beside.disease], "result", ()), beside.chance)] if beside else []
        selected = self._selector.selected(main, weighed + second)
        urgent = self._urgent(selected, weighed, typical | (several & (chances >= self._sufficient)), chances)
        if picture.department:  # a patient on the wrong ward has her emergency all the same
            urgent = list(dict.fromkeys([*urgent, *self.assess(picture._replace(department=None)).urgent]))
        if not diseases.curated.all():
            if main is not None:
                np.minimum(chances, chances[main] * np.where(diseases.curated, 1, 0.99), out=chances)
            order = _best_first(chances)
        if chances.sum() < settings.ranked:
            order = order[:0]
        scores = (chances / none) ** root
        return Assessment(picture, votes, order, scores, chances, main, dict(selected), [o for o, _ in weighed], urgent)

    def _emergency_beside(
        self, main: int, order: np.ndarray, picture: ClinicalPicture, votes: Votes, traits: np.ndarray
    ) -> _Emergency | None:
        """A patient with appendicitis and oesophagitis came for the appendicitis.

        So the model is asked again, without the findings that are in the main diagnosis's profile.
        """
        diseases = self._network.diseases
        emergencies = order[diseases.urgent[order] & ((traits[order] & trait.OF_ITS_OWN) > 0)].tolist()
        unrelated = (
            one
            for one in emergencies
            if not (diseases.are_kin(one, main) or diseases.complicates(one, main) or diseases.complicates(main, one))
        )
        if (emergency := next(unrelated, None)) is None:
            return None
        kept = np.ones(len(picture.seen), dtype=bool)
        kept[votes.owners[(votes.targets == main) & self._in_profile[votes.links]]] = False
        rest = picture._replace(seen=dict(compress(picture.seen.items(), kept)), affirmed="")
        chances = self._model.chances(self._term_maker.terms(rest, count_votes(self._network, rest))).main
        chance = chances[emergency]
        if diseases.nonspecific[emergency]:  # a bleed is as sure as its causes together
            causes = [one for one in np.flatnonzero(chances).tolist() if diseases.complicates(emergency, one)]
            chance += chances[causes].sum()
        return _Emergency(emergency, chance) if chance > _LIKELIER_THAN_NOT else None

    def _urgent(
        self, selected: dict[int, Role], weighed: list[tuple[Other, float]], grounded: np.ndarray, chances: np.ndarray
    ) -> list[int]:
        """Those selected, and those likely enough for their danger that are `grounded` in findings of their own."""
        diseases, alert = self._network.diseases, self._network.settings.alert
        chosen = [number for place in selected if (number := diseases.number.get(place)) is not None]
        likely = np.flatnonzero((chances >= self._alerts) & grounded & diseases.curated)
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
