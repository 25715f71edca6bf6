"""The table of words that tell one specimen's results from another's: knowledge/language/specimens.csv."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from dxgraph.domain.characters import fold

BLOOD, BLOOD_GAS, URINE, STOOL, FLUID = "血", "血气", "尿", "粪", "体液"


class SpecimenWords:
    """The table's rows by kind. docs/labs.md explains each kind."""

    def __init__(self, rows: Iterable[list[str]]) -> None:
        self._parents: dict[str, str] = {}
        self._lineages: dict[str, tuple[str, ...]] = {}
        self.headings: dict[str, dict[str, str]] = defaultdict(dict)
        """By word, the specimen that it opens after each other one. "" stands for any, and for staying."""
        self.nouns: dict[str, str] = {}
        self.prefixes: dict[str, str] = {}
        """What names a specimen right before an indicator: the nouns, and words too common to open a report."""
        self.also_in: dict[str, set[str]] = defaultdict(set)
        self.means: list[tuple[str, str, str]] = []  # wording, specimen, indicator
        lists: dict[str, list[str]] = defaultdict(list)
        for kind, specimen, after, indicator, written in rows:
            for word in fold(written).split("|"):
                if kind == "within":
                    self._parents[word] = specimen
                elif kind == "heading":
                    self.headings[word][after] = specimen
                elif kind in ("noun", "prefix"):
                    self.prefixes[word] = specimen
                    self.nouns.update({word: specimen} if kind == "noun" else {})
                elif kind == "also_in":
                    self.also_in[specimen].add(word)
                elif kind == "means":
                    self.means.append((word, specimen, fold(indicator)))
                else:
                    lists[kind].append(word)
        self.hides, self.labels, self.lettered = lists["hides"], lists["label"], tuple(lists["lettered"])
        self.ends = re.compile("|".join(f"(?<![a-z]){word}" if word.isascii() else word for word in lists["ends"]))
        self.reports = tuple(lists["report"])
        self._known = {*self._parents.values(), *(s for opens in self.headings.values() for s in opens.values())}
        self.prefix_at_end = re.compile(f"({'|'.join(self.prefixes)})([中内的]|[ :]{{0,2}})$")
        self.prefix_endings = frozenset(word[-1] for word in self.prefixes)

    def lineage(self, specimen: str) -> tuple[str, ...]:
        """A specimen and those that it is within. One that only a hospital's indicators name is a fluid."""
        if specimen not in self._lineages:
            parent = self._parents.get(specimen, "" if specimen in self._known else FLUID)
            self._lineages[specimen] = (specimen, *(self.lineage(parent) if parent else ()))
        return self._lineages[specimen]


@cache
def specimen_words() -> SpecimenWords:
    table = files("dxgraph") / "knowledge" / "language" / "specimens.csv"
    _, *rows = csv.reader(table.read_text("utf-8-sig").splitlines())
    return SpecimenWords(rows)
