"""The model's terms: a few named numbers for each disease that a note gives grounds for, and for "none of these"."""

from collections import defaultdict
from math import log1p
from typing import NamedTuple

import numpy as np

from dxgraph.domain.knowledge import Knowledge
from dxgraph.inference.diagnosis import traits as trait
from dxgraph.inference.diagnosis.departments import Departments
from dxgraph.inference.diagnosis.picture import ClinicalPicture, PictureBuilder
from dxgraph.inference.diagnosis.resemblance import Resemblance
from dxgraph.inference.diagnosis.traits import Traits
from dxgraph.inference.diagnosis.votes import Votes
from dxgraph.inference.noderank.links import REQUIRES, Link
from dxgraph.inference.noderank.network import Network

DISEASE_TERMS = (
    *("support", "explained", "resemblance", "chief_complaint", "denied", "contrary"),
    *("stated", "suspected", "opinion", "cause", "chance_finding"),
    *("subtype", "general", "distinctive", "prevalence", "elsewhere"),
)
NONE_TERMS = ("none", "none_findings")
MAIN_TERMS = (*DISEASE_TERMS, *NONE_TERMS)

# What a link that gives no vote counts as.
DENIED, CONTRARY, _NO_SUM = range(3)
_STEADYING = 10
_NO_DISEASES = np.zeros(0, dtype=np.intp)


class Terms(NamedTuple):
    """`values` has a row for each of `DISEASE_TERMS` and a column for each of the `candidates`, which are numbers of
    diseases. `none` has the values of `NONE_TERMS`. `traits` has an entry for every disease."""

    candidates: np.ndarray
    values: np.ndarray
    none: np.ndarray
    traits: np.ndarray


class _Explanation(NamedTuple):
    """The diseases that would explain a finding, and how much it calls for an explanation."""

    diseases: np.ndarray
    salience: float


class TermMaker:
    def __init__(self, knowledge: Knowledge, network: Network, pictures: PictureBuilder) -> None:
        self._network, self._background = network, pictures.background
        self._need_no_explaining = pictures.circumstances | pictures.patterns
        self._curated_findings = {
            place for place, concept in enumerate(knowledge.concepts) if concept.tier == "curated"
        }
        self.traits = Traits(network, pictures.circumstances)
        self._resemblance = Resemblance(knowledge, network)
        self.departments = Departments(knowledge, network.diseases)
        diseases, links, targets = network.diseases, network.links, network.targets
        count = len(diseases)
        self.sums = np.array(list(map(_sum_of, links)), dtype=np.intp)
        self._cells = self.sums * count + targets
        voting = (network.votes > 0) & (self.traits.of_links & trait.NAMED == 0)
        votes, findings = (np.bincount(targets, amounts * voting, count) for amounts in (network.votes, 1))
        # Ten findings of the usual vote are added, or a short profile would be judged by chance.
        usual = votes[diseases.curated].sum() / max(findings[diseases.curated].sum(), 1) or 1
        self._distinctive = np.log((votes / usual + _STEADYING) / (findings + _STEADYING))
        below = [above for number in np.flatnonzero(diseases.curated) for above in diseases.ancestors[number]]
        self._general = np.log1p(np.bincount(below, minlength=count))
        self._causes: dict[int, list[int]] = defaultdict(list)
        for cause, complications in enumerate(diseases.complications):
            for complication in complications:
                self._causes[diseases.places[complication]].append(cause)
        requires = np.bincount(targets, [link.grade == REQUIRES for link in links], count) > 0
        self._requiring = np.flatnonzero(requires).tolist()
        self._subtypes = {
            one: [d for d, above in enumerate(diseases.ancestors) if one in above] for one in self._requiring
        }
        self._harmless = diseases.chronic & np.array([urgency == "routine" for urgency in diseases.urgencies], bool)
        self._explanations: dict[int, _Explanation] = {}

    def candidates(self, picture: ClinicalPicture, traits: np.ndarray) -> np.ndarray:
        """The diseases that this patient can have, and that have grounds of their own."""
        diseases = self._network.diseases
        grounded = (traits & (trait.GROUNDED | trait.OWN | trait.EXCLUDED)) == trait.GROUNDED | trait.OWN
        return np.flatnonzero(grounded & diseases.described & diseases.limits.fitting(picture.sex, picture.age))

    def terms(self, picture: ClinicalPicture, votes: Votes) -> Terms:
        network, count = self._network, len(self._network.diseases)
        all_traits = self.traits.gathered(votes)
        candidates = self.candidates(picture, all_traits)
        traits = all_traits[candidates]
        sums = np.bincount(self._cells[votes.links], minlength=(_NO_SUM + 1) * count)
        sums = sums.reshape(-1, count).take(candidates, axis=1)
        support = network.with_companions(votes.support)[candidates]
        explained, findings = self._explained(picture)
        in_complaint = np.array(
            [basis != "absent" and place in picture.complaint for place, basis in picture.seen], bool
        )
        complaint = np.bincount(votes.targets, votes.votes * in_complaint[votes.owners], count)[candidates]
        named = (traits & trait.NAMED) > 0
        causing = np.zeros(count, dtype=bool)
        causing[[cause for place in picture.names for cause in self._causes.get(place, ())]] = True
        values = np.array(
            [
                np.log1p(support),
                explained[candidates],
                self._resemblance.of(picture.affirmed)[candidates],
                np.log1p(complaint),
                np.log1p(sums[DENIED]),
                sums[CONTRARY] + self._unmet(all_traits)[candidates] if self._requiring else sums[CONTRARY],
                (traits & trait.STATED) > 0,
                (traits & trait.SUSPECTED) > 0,
                (traits & trait.OPINED) > 0,
                causing[candidates],
                named & self._harmless[candidates] & (complaint < 1),
                network.diseases.is_subtype[candidates],
                self._general[candidates],
                self._distinctive[candidates],
                network.diseases.prevalence(picture.age)[candidates],
                self.departments.elsewhere(picture.department)[candidates],
            ]
        )
        return Terms(candidates, values, np.array([1, log1p(findings)]), all_traits)

    def _explained(self, picture: ClinicalPicture) -> tuple[np.ndarray, int]:
        """Each disease's share of today's findings, and how many findings there are."""
        explaining, saliences = [_NO_DISEASES], [0.0]
        findings = 0
        for place, basis in picture.seen:
            if basis == "present" and place not in self._need_no_explaining:
                diseases, salience = self._explanations.get(place) or self._explanation(place)
                if salience:
                    explaining.append(diseases)
                    saliences.append(salience)
                findings += place in self._curated_findings and place not in self._background
        shares = np.repeat(saliences, list(map(len, explaining))) / (sum(saliences) or 1)
        return np.bincount(np.concatenate(explaining), shares, len(self._network.diseases)), findings

    def _explanation(self, place: int) -> _Explanation:
        """A disease that the note names accounts for that name. A crawl's diseases lend a finding no weight."""
        network = self._network
        links = np.concatenate([network.reach((place, basis)).active for basis in ("present", "named")])
        links = links[network.votes[links] > 0]
        targets = network.targets[links]
        salience = network.votes[links][network.diseases.curated[targets]].max(initial=0.0) ** 0.5
        self._explanations[place] = found = _Explanation(np.unique(targets), float(salience))
        return found

    def _unmet(self, traits: np.ndarray) -> np.ndarray:
        """Having none of the findings that it `requires`, nor its name, is against a disease and its subtypes."""
        unmet = np.zeros(len(traits))
        for disease in self._requiring:
            if not traits[disease] & (trait.REQUIREMENT_MET | trait.NAMED):
                unmet[[disease, *self._subtypes[disease]]] = 1
        return unmet


def _sum_of(link: Link) -> int:
    if link.weight or link.grade in ("excludes", REQUIRES):
        return _NO_SUM
    return CONTRARY if link.grade == "against" else DENIED
