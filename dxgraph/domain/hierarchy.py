"""What each concept is also an instance of."""

from collections import defaultdict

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

    def most_specific(self, places: set[int]) -> tuple[int, ...]:
        general = {above for place in places for above in self[place] if place not in self[above]}
        return tuple(sorted(places - general))
