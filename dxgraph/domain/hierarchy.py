"""What each concept is also an instance of."""

from collections import defaultdict
from collections.abc import Set

from dxgraph.domain.knowledge import Knowledge


class Hierarchy(dict[int, frozenset[int]]):
    """Maps a concept's place to all of its `IS_A` ancestors, worked out on first use. A cycle does no harm."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.parents: dict[int, list[int]] = defaultdict(list)
        for edge in knowledge.of("IS_A"):
            self.parents[edge.start].append(edge.end)

    def __missing__(self, place: int) -> frozenset[int]:
        found: set[int] = set()
        waiting = [place]
        while waiting:
            fresh = set(self.parents.get(waiting.pop(), ())) - found
            found |= fresh
            waiting += fresh
        self[place] = ancestors = frozenset(found - {place})
        return ancestors

    def lineage(self, place: int) -> list[int]:
        """Its ancestors, nearest first."""
        return sorted(self[place], key=lambda above: (-len(self[above]), above))

    def nearest_among(self, places: Set[int]) -> dict[int, int]:
        """Each of these places for itself, and for every other concept below one of them, the nearest."""
        nearest = {place: place for place in places}
        for place in self.parents.keys() - places:
            if above := self.most_specific(set(places & self[place])):
                nearest[place] = above[0]
        return nearest

    def most_specific(self, places: set[int]) -> tuple[int, ...]:
        general = {above for place in places for above in self[place] if place not in self[above]}
        return tuple(sorted(places - general))
