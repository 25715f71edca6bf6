"""One note's clinical picture becomes a score for each disease: PageRank first, then what is known of the patient."""

from typing import NamedTuple

import numpy as np

from dxgraph.inference.noderank.network import Network, Reach
from dxgraph.inference.noderank.picture import ClinicalPicture, PictureBuilder

_NO_LINKS = np.zeros(0, dtype=np.intp)
_DECIMALS = 4


class Scored(NamedTuple):
    """`links` are the active links, each set off by the observation `owners` numbers, and worth `votes`.

    The rest have an entry for each disease: the votes for it, those with complications' spread, its score, and
    whether it accounts for any of the chief complaint.
    """

    links: np.ndarray
    owners: np.ndarray
    votes: np.ndarray
    direct: np.ndarray
    support: np.ndarray
    scores: np.ndarray
    related: np.ndarray


class Scorer:
    def __init__(self, network: Network, pictures: PictureBuilder) -> None:
        self.network, self._patterns = network, pictures.patterns
        circumstances = pictures.circumstances
        self._need_no_explaining = circumstances | pictures.patterns
        links, number = network.links, network.diseases.number
        above = {place: [number[kin] for kin in network.hierarchy[place] if kin in number] for place in number}
        self._lineages = {place: [number[place], *kin] for place, kin in above.items()}
        pairs = [(number[place], parent) for place, kin in above.items() for parent in kin]
        self._subtypes, self._parents = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
        # Age, season or a normal test cannot make a diagnosis, nor can a subtype stand on its parent's evidence alone.
        self._grounds = np.array(
            [
                bool(link.weight) and not link.inherited and link.when != "absent" and link.finding not in circumstances
                for link in links
            ],
            dtype=float,
        )
        self._explains = np.array([link.weight > 0 for link in links], dtype=float)

    def score(self, picture: ClinicalPicture, sex: str | None, age: float | None) -> Scored:
        network, settings = self.network, self.network.settings
        count = len(network.diseases)
        reaches = [network.reach(observed) for observed in picture.seen]
        owner_of = np.zeros(len(network.links), dtype=np.int32)
        if reaches:
            # In reverse, so that a link set off twice belongs to the first observation.
            actives = [reach.active for reach in reversed(reaches)]
            owner_of[np.concatenate(actives)] = np.repeat(np.arange(len(reaches), 0, -1), [len(a) for a in actives])
            owner_of[np.concatenate([reach.hidden for reach in reaches])] = 0
        links = np.flatnonzero(owner_of != 0) if reaches else _NO_LINKS
        owners, targets = owner_of[links] - 1, network.targets[links]

        complaint = picture.complaint or ()
        complained = np.array([place in complaint for place, _ in picture.seen], dtype=bool)[owners]
        votes = network.votes[links] * np.where(complained, network.stresses[links], 1.0)
        votes *= self._overlap_factors(picture, links, owners, targets, votes)
        direct = np.bincount(targets, votes, count)
        support = direct + np.bincount(network.spread_to, direct[network.spread_from] * network.spread, count)

        penalties = np.bincount(targets, network.penalties[links], count)
        unmet = network.demanding.copy()
        unmet[targets[network.meets[links]]] = False
        for place, basis in picture.names.items():
            # What an examination has just found is there, whatever the history would suggest.
            if basis in ("stated", "suspected", "named"):
                unmet[self._lineages[place]] = False
            if basis == "stated":
                number = network.diseases.number[place]
                penalties[number] = min(penalties[number], settings.against)
        unmet[self._subtypes[unmet[self._parents]]] = True
        factors = np.exp(-(penalties + settings.unmet * unmet)) * network.diseases.plausibility(sex, age)
        factors *= np.bincount(targets, self._grounds[links], count) > 0
        factors *= self._coverage_factors(picture, reaches)
        if picture.complaint is None:
            related = np.ones(count, dtype=bool)
        else:
            related = np.bincount(targets, self._explains[links] * complained, count) > 0
            factors *= np.where(related, 1.0, settings.unrelated)
        # Rounded before ranking, so that the last bit of a sum cannot reorder a tie.
        return Scored(links, owners, votes, direct, support, np.round(support * factors, _DECIMALS), related)

    def _coverage_factors(self, picture: ClinicalPicture, reaches: list[Reach]) -> np.ndarray | float:
        """A disease that accounts for the whole picture beats one that rests on a single striking finding."""
        diseases = self.network.diseases
        findings = [
            reach
            for (place, basis), reach in zip(picture.seen, reaches, strict=True)
            if basis == "present" and reach.salience and place not in self._need_no_explaining
        ]
        if not findings:
            return 1.0
        _, _, explaining, saliences = zip(*findings, strict=True)
        shares = np.repeat(saliences, list(map(len, explaining))) / sum(saliences)
        covered = np.bincount(np.concatenate(explaining), shares, len(diseases))
        return np.exp(self.network.settings.coverage * (covered - covered[diseases.curated].max()))

    def _overlap_factors(
        self, picture: ClinicalPicture, links: np.ndarray, owners: np.ndarray, targets: np.ndarray, votes: np.ndarray
    ) -> np.ndarray:
        """Findings read from the same words repeat each other, as patterns do: only the strongest counts fully."""
        groups: dict[int, int] = {}
        group_of = [
            groups.setdefault(-1 if place in self._patterns else end, len(groups))
            for (place, _), (_, end) in picture.seen.items()
        ]
        cells = np.array(group_of, dtype=np.intp)[owners] * len(self.network.diseases) + targets
        ranked = votes.round(9) + links * 1e-15  # the link's number breaks a tie
        strongest = np.zeros(len(groups) * len(self.network.diseases))
        np.maximum.at(strongest, cells, ranked)
        return np.where(ranked == strongest[cells], 1.0, self.network.settings.overlap)
