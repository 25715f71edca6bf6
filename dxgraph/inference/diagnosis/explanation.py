"""Each diagnosis with the note's own words for and against it."""

from collections.abc import Mapping
from operator import attrgetter

import numpy as np
from msgspec.structs import replace

from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.observations import Observation, Span
from dxgraph.domain.results import Diagnosis, Evidence
from dxgraph.inference.diagnosis.assessment import Assessment
from dxgraph.inference.diagnosis.picture import ClinicalPicture
from dxgraph.inference.diagnosis.reviewers import reviewers_of
from dxgraph.inference.diagnosis.terms import CONTRARY, DENIED
from dxgraph.inference.noderank.network import Network

_SHARE = attrgetter("share")


class Explainer:
    """`sums` says which term each link adds to, and `codes` has those of the conditions."""

    def __init__(
        self,
        knowledge: Knowledge,
        network: Network,
        sums: np.ndarray,
        weights: Mapping[str, float],
        codes: Mapping[int, str],
    ) -> None:
        self._network, self._codes = network, codes
        self._names = names = [concept.name for concept in knowledge.concepts]
        self._links = [(link.grade, link.finding, names[link.finding]) for link in network.links]
        self._reviewers = reviewers_of(knowledge, network)
        self._denied = sums == DENIED
        self._penalties = np.where(self._denied, weights["denied"], (sums == CONTRARY) * weights["contrary"])

    def explain(self, assessment: Assessment) -> list[Diagnosis]:
        """The first `top`, then every other that is selected."""
        diseases, selected = self._network.diseases, assessment.selected
        shown = assessment.order[: self._network.settings.top].tolist()
        places = [diseases.places[number] for number in shown]
        places += [place for place in selected if place not in places]
        shown = [diseases.number[place] for place in places if place in diseases.number]
        sides = iter(self._evidence(shown, assessment))
        scores = iter(assessment.scores[shown].round(6 if assessment.chances is None else 4).tolist())
        # Rounded down, so that they never sum to more than 1.
        chances = iter([] if assessment.chances is None else (np.floor(assessment.chances[shown] * 1e4) / 1e4).tolist())
        diagnoses = []
        for place in places:
            if (number := diseases.number.get(place)) is None:
                diagnoses.append(self._condition(place, assessment))
            else:
                code, urgency, chosen = diseases.codes[number], diseases.urgencies[number], place in selected
                diagnoses.append(
                    Diagnosis(
                        self._names[place],
                        code,
                        next(scores),
                        chosen,
                        urgency,
                        next(sides),
                        next(sides),
                        next(chances, None),
                        selected.get(place),
                        self._reviewers.diseases.get(place),
                    )
                )
        return diagnoses

    def _condition(self, place: int, assessment: Assessment) -> Diagnosis:
        found = assessment.picture.held[place]
        basis = "history" if found.time == "past" else "present"
        through = None if found.concept == place else self._names[place]
        spans = _spans(found.concept, found, assessment.picture)
        evidence = Evidence(self._names[found.concept], basis, "defines", 1.0, found.start, found.end, spans, through)
        role = assessment.selected[place]
        return Diagnosis(self._names[place], self._codes[place], 0.0, True, None, [evidence], [], 0.0, role)

    def _evidence(self, shown: list[int], assessment: Assessment) -> list[list[Evidence]]:
        """Two lists for each disease, for and against, strongest first. With a hundred items, arrays sort faster."""
        votes, picture, names = assessment.votes, assessment.picture, self._names
        ranks = np.full(len(self._network.diseases), -1)
        ranks[shown] = np.arange(len(shown))
        wanted = np.flatnonzero(ranks[votes.targets] >= 0)
        links, targets = votes.links[wanted], votes.targets[wanted]
        denied = self._denied[links]
        denials = np.bincount(targets, denied)[targets].clip(1)
        # Denials count by their logarithm, and share the loss equally.
        losses = -np.expm1(np.minimum(self._penalties[links] * np.where(denied, np.log1p(denials) / denials, 1), 0))
        shares = (losses + votes.votes[wanted] / votes.support[targets]).round(3)
        sides = 2 * ranks[targets] + (losses > 0)
        order = np.lexsort((-shares, sides))
        order = order[(losses + votes.votes[wanted])[order] > 0]
        seen = [
            (place, names[place], basis, found.start, found.end, _spans(place, found, picture))
            for (place, basis), found in picture.seen.items()
        ]
        items: list[dict[str, Evidence]] = [{} for _ in range(2 * len(shown))]
        columns = (column[order].tolist() for column in (sides, votes.owners[wanted], links, shares))
        for side, owner, link, share in zip(*columns, strict=True):
            place, name, basis, start, end, spans = seen[owner]
            grade, finding, through = self._links[link]
            # An age from a column counts, but has no words to show. Nothing stands both for and against.
            if end == start or (side % 2 and name in items[side - 1]):
                continue
            if stronger := items[side].get(name):  # one finding may count by two edges
                items[side][name] = replace(stronger, share=min(round(stronger.share + share, 3), 1))
            else:
                general = None if finding == place else through
                reviewer = self._reviewers.links.get(link)
                items[side][name] = Evidence(name, basis, grade, share, start, end, spans, general, reviewer)
        return [sorted(side.values(), key=_SHARE, reverse=True) for side in items]


def _spans(place: int, found: Observation, picture: ClinicalPicture) -> tuple[Span, ...]:
    if place in picture.patterns:
        return tuple(picture.patterns[place])
    return ((found.start, found.end),) if found.borrowed is None else tuple(found.spans)
