"""The three scores for many pairs at once, as one matrix product. It works on numpy arrays and on tensors alike.

TransE (Bordes et al. 2013)   -|h + r - t|²
TransH (Wang et al. 2014)     -|(h - wᵀh·w) + r - (t - wᵀt·w)|², where |w| = 1
TransR (Lin et al. 2015)      -|hM + r - tM|², where hM and tM are cut to length 1
"""

from typing import Any, Literal, NamedTuple

Method = Literal["transe", "transh", "transr"]
METHODS: tuple[Method, ...] = ("transe", "transh", "transr")


class Relation(NamedTuple):
    """`translation` and TransH's `normal` have the shape (d,); TransR's `projection` has (d, d)."""

    translation: Any
    normal: Any = None
    projection: Any = None

    def project(self, entities: Any) -> Any:
        """(n, d) entities in this relation's own space."""
        if self.normal is not None:
            return entities - (entities @ self.normal)[:, None] * self.normal
        if self.projection is not None:
            moved = entities @ self.projection
            return moved / (moved * moved).sum(-1).clip(min=1.0)[:, None] ** 0.5
        return entities

    def tail_scores(self, heads: Any, candidates: Any) -> Any:
        """(heads, candidates): the score of each candidate as each head's tail."""
        return _closeness(self.project(heads) + self.translation, self.project(candidates))

    def head_scores(self, tails: Any, candidates: Any) -> Any:
        """(tails, candidates): the score of each candidate as each tail's head."""
        return _closeness(self.project(tails) - self.translation, self.project(candidates))


def _closeness(points: Any, candidates: Any) -> Any:
    return (2 * points) @ candidates.T - (points * points).sum(-1)[:, None] - (candidates * candidates).sum(-1)
