"""Edges that the graph may be missing, each with the neighbours that suggest it."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from dxgraph.embeddings.profiles import Profiles
from dxgraph.embeddings.rules import Rules, shape_of
from dxgraph.embeddings.triples import Triples

_FOR_EACH_RELATION, _NEIGHBOURS_NAMED = 20, 5


class Proposal(NamedTuple):
    """An absent triple. `percentile` is the share of its relation's known triples that score lower.

    `neighbours` are the concepts most like its subject (for evidence, the disease) that have such an edge.
    """

    head: str
    relation: str
    tail: str
    score: float
    percentile: float
    neighbours: tuple[str, ...]


class Proposer:
    """`triples` suggest the edges. `rules` may know more of the graph than they hold."""

    def __init__(self, triples: Triples, rules: Rules) -> None:
        self.triples, self.rules = triples, rules

    def overall(self) -> list[Proposal]:
        """The best of each relation, at most one for a subject."""
        return [found for profiles in self._profiles() for found in self._best(profiles, None, 1)[:_FOR_EACH_RELATION]]

    def of(self, subjects: Collection[str], count: int) -> list[Proposal]:
        """Up to `count` for each subject and relation."""
        return [found for profiles in self._profiles() for found in self._best(profiles, subjects, count)]

    def allowed(self, profiles: Profiles, row: int, scores: np.ndarray) -> Iterator[int]:
        """Among a subject's entries that score above 0, those that the rules allow, best first."""
        names, places = self.triples.entities, self.rules.places
        subject = places.get(names[profiles.subjects[row]])
        scoring = np.flatnonzero(scores > 0)
        for column in scoring[np.argsort(-scores[scoring], kind="stable")].tolist():
            entry = places.get(names[profiles.entries[column]])
            if subject is not None and entry is not None and self.rules.allow(profiles.shape, subject, entry):
                yield column

    def _profiles(self) -> Iterator[Profiles]:
        """The commonest relation first."""
        sizes = np.bincount(self.triples.rows[:, 1])
        for relation in (self.triples.relations[place] for place in np.argsort(-sizes, kind="stable")):
            if shape := shape_of(relation):
                yield Profiles(self.triples, relation, shape)

    def _best(self, profiles: Profiles, subjects: Collection[str] | None, count: int) -> list[Proposal]:
        names = self.triples.entities
        asked = np.array([subjects is None or names[subject] in subjects for subject in profiles.subjects])
        if not asked.any():
            return []
        known_scores, found = [], []
        for votes in profiles.votes():
            scores = profiles.scores(votes)
            known_scores.append(scores[profiles.has[votes.rows].nonzero()])
            for row in np.flatnonzero(asked[votes.rows]).tolist():
                for column in islice(self.allowed(profiles, votes.rows[row], scores[row]), count):
                    ends = profiles.shape.ends(profiles.subjects[votes.rows[row]], profiles.entries[column])
                    neighbours = profiles.suggesters(votes, row, column)[:_NEIGHBOURS_NAMED]
                    found.append((float(scores[row, column]), *ends, tuple(names[place] for place in neighbours)))
        known = np.sort(np.concatenate(known_scores))
        return [
            Proposal(
                names[head],
                profiles.relation,
                names[tail],
                round(score, 4),
                round(int(known.searchsorted(score)) / len(known), 3),
                neighbours,
            )
            for score, head, tail, neighbours in sorted(found, reverse=True)
        ]
