"""Elements and syndromes scored from the graph alone.

Each finding votes for elements along its SUGGESTS edges. Syndromes are matched on their findings and on those votes,
and the best matches vote again, for their own elements: that is how 口苦 with 苔腻 comes to mean more than each alone.
A presentation is a syndrome as one illness shows it. It is matched like any other, and named by what it `IS_A`.
"""

import math
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Edge, Knowledge
from dxgraph.domain.tcm import ELEMENT_KINDS, HEAVIEST, USUAL_WEIGHT
from dxgraph.errors import KnowledgeWarning
from dxgraph.text.syndrome_names import SyndromeNames
from dxgraph.text.tcm import TcmFinding

_COMPLAINT, _UNCERTAIN = 1.25, 0.5
# The part of an element's score that comes through syndromes, and how sharply the best of them are preferred.
_THROUGH_SYNDROMES, _SHARPNESS = 0.8, 20.0
# The part of a syndrome's fit that is its findings'; the rest is its elements'.
_BY_FINDINGS = 0.75
# A syndrome's vote for an element that its name leaves unsaid, beside one of the same kind that it states.
_IMPLIED = 0.7
# Counts weigh as much as a written weight at this many records, and a share of 1 over the usual is a weight of 8.
_RECORDS_FOR_HALF, _COUNTED_WEIGHT = 20, 8.0
# A syndrome with fewer findings is matched as if it had this many, or one finding would be a perfect fit.
_FEWEST_FINDINGS = 6


class Votes(NamedTuple):
    """`weights` is (findings, elements), in the order of `findings`. `matches` has a cosine for each syndrome."""

    findings: list[int]
    weights: np.ndarray
    scores: np.ndarray
    matches: np.ndarray


class ElementGraph:
    """`elements` and `syndromes` hold places in the knowledge, in the order of each array's columns."""

    def __init__(self, knowledge: Knowledge, hierarchy: Hierarchy) -> None:
        self._knowledge, self._hierarchy = knowledge, hierarchy
        self.names = names = SyndromeNames(knowledge)
        self.elements, self.syndromes = list(names.kinds), sorted(names.elements_of)
        self.kinds = [np.array([kind == own for own in names.kinds.values()], dtype=bool) for kind in ELEMENT_KINDS]
        self._column = {place: column for column, place in enumerate(self.elements)}
        self.weights = self._with_counts(self._written_weights())
        members = self.marks([names.elements_of[syndrome] for syndrome in self.syndromes])
        stated = self.marks([names.spelled_out(syndrome) for syndrome in self.syndromes])
        self.members = members * np.where(self.kinds_in(stated) & ~stated, _IMPLIED, 1.0)
        self.named = [self._general(place) for place in self.syndromes]
        self._profiles = members / np.linalg.norm(members, axis=1, keepdims=True)
        self.seen_in = self._syndromes_by_finding()
        self._rarity = {f: math.log(1 + len(self.syndromes) / len(rows)) for f, rows in self.seen_in.items()}
        lengths = np.zeros(len(self.syndromes))
        for finding, rows in self.seen_in.items():
            lengths[rows] += self._rarity[finding]
        self._lengths = np.sqrt(np.maximum(lengths, _FEWEST_FINDINGS * math.log(2 + len(self.syndromes) / 10)))

    def marks(self, elements: Sequence[Sequence[int] | set[int]]) -> np.ndarray:
        """(rows, elements), true at each row's places."""
        marked = np.zeros((len(elements), len(self.elements)), dtype=bool)
        for row, places in enumerate(elements):
            marked[row, [self._column[place] for place in places]] = True
        return marked

    def kinds_in(self, marked: np.ndarray) -> np.ndarray:
        """(rows, elements), true throughout each kind of which the row has an element."""
        return np.select(self.kinds, [marked[:, kind].any(axis=1, keepdims=True) for kind in self.kinds], False)

    def vote(self, observations: Sequence[TcmFinding]) -> Votes:
        strengths: dict[int, float] = {}
        for seen in observations:
            strength = (_COMPLAINT if seen.in_complaint else 1) * (1 if seen.certain else _UNCERTAIN)
            for finding in (seen.finding, *self._hierarchy[seen.finding]):
                strengths[finding] = max(strength, strengths.get(finding, 0))
        findings = list(self._hierarchy.most_specific(set(strengths)))
        weights = self.weights[findings] * np.array([strengths[finding] for finding in findings])[:, None]
        direct = self.relative(weights.sum(axis=0).clip(min=0))
        matched, length = np.zeros(len(self.syndromes)), 0.0
        for finding in sorted(strengths.keys() & self.seen_in.keys()):
            matched[self.seen_in[finding]] += strengths[finding] * self._rarity[finding]
            length += strengths[finding] ** 2 * self._rarity[finding]
        matches = matched / self._lengths / math.sqrt(length or 1)
        fits = self.fits(matches, direct)
        if not fits.any():
            return Votes(findings, weights, direct, matches)
        shares = np.exp(_SHARPNESS * (fits - fits.max())) * (fits > 0)
        through = shares @ self.members / shares.sum()
        return Votes(findings, weights, (1 - _THROUGH_SYNDROMES) * direct + _THROUGH_SYNDROMES * through, matches)

    def fits(self, by_findings: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """A weighted mean of two cosines. A syndrome none of whose findings is there does not fit at all."""
        by_elements = self._profiles @ scores / (np.linalg.norm(scores) or 1)
        return (_BY_FINDINGS * by_findings + (1 - _BY_FINDINGS) * by_elements) * (by_findings > 0)

    def best(self, fits: np.ndarray, count: int) -> list[int]:
        """The rows that fit best, no two of which are `named` alike."""
        rows: dict[int, int] = {}
        for row in np.argsort(-fits, kind="stable").tolist():
            if len(rows) == count or fits[row] <= 0:
                break
            rows.setdefault(self.named[row], row)
        return list(rows.values())

    def relative(self, sums: np.ndarray) -> np.ndarray:
        """As shares of the best of their kind."""
        return sums / np.select(self.kinds, [sums[kind].max(initial=0) or 1 for kind in self.kinds], 1)

    def _general(self, syndrome: int) -> int:
        parents = self._hierarchy.parents.get(syndrome, ())
        return min((parent for parent in parents if parent in self.names.elements_of), default=syndrome)

    def _written_weights(self) -> np.ndarray:
        """A finding takes the weights of what it `IS_A`, except for the elements that it weighs itself."""
        own: dict[int, dict[int, float]] = {}
        for edge in self._knowledge.of("SUGGESTS"):
            if "count" not in edge.properties and (weight := self._number(edge, "weight", USUAL_WEIGHT)) is not None:
                own.setdefault(edge.start, {})[self._column[edge.end]] = max(-HEAVIEST, min(weight, HEAVIEST))
        weights = np.zeros((len(self._knowledge.concepts), len(self.elements)))
        for finding in self._knowledge.labelled("Finding"):
            chain = sorted(self._hierarchy[finding], key=lambda above: (len(self._hierarchy[above]), above))
            for link in (*chain, finding):
                for column, weight in own.get(link, {}).items():
                    weights[finding, column] = weight
        return weights

    def _with_counts(self, written: np.ndarray) -> np.ndarray:
        """Records move a weight by how much more often than usual the finding goes with the element."""
        counts, totals = np.zeros_like(written), np.zeros_like(written)
        records: dict[tuple[int, str, str], float] = {}
        for edge in self._knowledge.of("SUGGESTS"):
            if "count" in edge.properties and (count := self._number(edge, "count", 0) or 0) > 0:
                counts[edge.start, self._column[edge.end]] += count
                records[edge.start, self.names.kinds[edge.end], edge.source] = self._number(edge, "records", count) or 0
        for (finding, kind, _), total in records.items():
            totals[finding, self.kinds[ELEMENT_KINDS.index(kind)]] += total
        usual = counts.sum(axis=0) / totals.sum(axis=0).clip(min=1)
        return written + _COUNTED_WEIGHT / 2 * (counts - usual * totals) / (totals + _RECORDS_FOR_HALF)

    def _syndromes_by_finding(self) -> dict[int, list[int]]:
        rows = {place: row for row, place in enumerate(self.syndromes)}
        seen_in: dict[int, list[int]] = {}
        for edge in self._knowledge.of("SEEN_IN"):
            if edge.end in rows:
                seen_in.setdefault(edge.start, []).append(rows[edge.end])
        return seen_in

    def _number(self, edge: Edge, name: str, default: float) -> float | None:
        value = edge.properties.get(name, default)
        if edge.end in self._column and isinstance(value, int | float) and math.isfinite(value):
            return value
        start, end = (self._knowledge.concepts[place].name for place in edge[:2])
        message = f"Skipped {start} SUGGESTS {end}: it needs a location or a nature, and a number as `{name}`."
        warnings.warn(message, KnowledgeWarning, stacklevel=2)
        return None
