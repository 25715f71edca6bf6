"""The wordings of indicators and specimens, and where they stand in a note."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product

from ahocorasick_rs import AhoCorasick, MatchKind

from dxgraph.domain.characters import fold
from dxgraph.labs.indicators import Indicator
from dxgraph.text.values.specimen_words import BLOOD, SpecimenWords

LETTERS = frozenset("abcdefghijklmnopqrstuvwxyz")
_BEFORE_A_NAME = frozenset("示查见及和与规检析化验测质中内的液水尿便粪血清浆性常高低其而但时后为")
_AFTER_A_LETTER = "0123456789 :=(/、|<>≥≤约为达最波⁺"
_JOINT = re.compile(r"[- ]")
_LETTERS_THEN_NUMBER = re.compile(r"([a-z]{2,})(\d+-\d+)")  # CA 19-9


@dataclass(slots=True, frozen=True)
class Name:
    """What a wording may mean."""

    wording: str
    anywhere: int | None  # the indicator, where no specimen decides otherwise
    by_specimen: Mapping[str, int]
    opens: Mapping[str, str]  # as in `SpecimenWords.headings`
    noun_of: str  # the specimen that it opens if a word such as 常规 follows
    letters: int  # the length of a wording that starts with a Latin letter, or else 0
    measured: bool  # whether it names any indicator
    is_panel: bool
    hides: bool  # whether it is only there to hide the names inside it
    of_blood: int | None  # the indicator that it names among results of blood, if that needs no thought

    def is_inside_a_word(self, text: str, start: int, end: int) -> bool:
        """The t of ct, the l of mmol/l and the 钠 of 头孢曲松钠."""
        before = text[start - 1 : start]
        if self.letters:
            if before in LETTERS or (self.letters <= 2 and before in ("/", "-")):
                return True
            return text[end : end + 1] in LETTERS and text[end - 1] in LETTERS
        brief = end - start == 1 or (self.anywhere is None and end - start == 2 and self.measured)
        return brief and "一" <= before <= "鿿" and before not in _BEFORE_A_NAME


class Names:
    """`marks` are other strings to find in the same pass, such as ℃."""

    def __init__(
        self, indicators: Mapping[int, Indicator], places: Mapping[str, int], words: SpecimenWords, marks: Iterable[str]
    ) -> None:
        self._anywhere: dict[str, int] = {}
        self._by_specimen: dict[str, dict[str, int]] = defaultdict(dict)
        self._headings, self._hiding, self._indicators = words.headings, frozenset(words.hides), indicators
        for place, indicator in indicators.items():
            self._anywhere.update(dict.fromkeys(_spellings((indicator.name, *indicator.aliases)), place))
            for wording in _spellings(indicator.short_names) if indicator.short_names else ():
                self._by_specimen[wording][indicator.specimen] = place
        self._anywhere |= _after_blood(self._anywhere)
        for wording, specimen, key in words.means:
            if key in places:
                self._by_specimen[wording].setdefault(specimen, places[key])
        specimens = {found.specimen for found in indicators.values()} - {"", *words.prefixes}
        self._nouns = {fold(specimen): specimen for specimen in specimens} | words.nouns
        every = [
            *self._anywhere,
            *self._by_specimen,
            *words.headings,
            *self._nouns,
            *words.hides,
            *words.labels,
            *marks,
        ]
        wordings = dict.fromkeys(every)
        # A lone letter is in every Latin word, so it is looked for together with what may follow a name.
        letters = [letter for letter in sorted(LETTERS) if letter in wordings]
        followed = {
            letter + mark: letter for letter in letters for mark in _AFTER_A_LETTER if letter + mark not in wordings
        }
        patterns = [wording for wording in wordings if wording and wording not in LETTERS]
        self._wordings = [*patterns, *followed.values()]
        self._made: list[Name | None] = [None] * len(self._wordings)
        self._finder = AhoCorasick([*patterns, *followed], MatchKind.LeftmostLongest)

    def find(self, text: str) -> list[tuple[Name, int, int]]:
        """Each name with its span. A hiding word has done its work, unless an abbreviation may follow it."""
        made = self._made
        return [
            (name, start, start + 1 if name.letters == 1 else end)
            for index, start, end in self._finder.find_matches_as_indexes(text)
            if not (name := made[index] or self._make(index)).hides or text[end : end + 1] in " ("
        ]

    def of(self, wording: str) -> Name:
        anywhere, by_specimen = self._anywhere.get(wording), self._by_specimen.get(wording, {})
        opens = self._headings.get(wording, {})
        indicator = None if anywhere is None else self._indicators[anywhere]
        is_panel = bool(indicator and indicator.includes and not indicator.unit)
        if indicator and is_panel and not opens:
            # 血气分析 opens what 血气 does, and any other panel its own specimen.
            inside = [word for word in self._headings if word in wording and not word.isascii()]
            opens = self._headings[max(inside, key=len)] if inside else {"": indicator.specimen or BLOOD}
        letters = len(wording) if wording[0] in LETTERS else 0
        measured = anywhere is not None or bool(by_specimen)
        is_simple = indicator and indicator.specimen in ("", BLOOD) and not opens and BLOOD not in by_specimen
        of_blood = anywhere if is_simple else None
        noun_of, hides = self._nouns.get(wording, ""), not measured and not opens and wording in self._hiding
        return Name(wording, anywhere, by_specimen, opens, noun_of, letters, measured, is_panel, hides, of_blood)

    def _make(self, index: int) -> Name:
        name = self._made[index] = self.of(self._wordings[index])
        return name


def _after_blood(anywhere: Mapping[str, int]) -> dict[str, int]:
    """血清铁蛋白 and 血脂肪酶, which would otherwise be found as 血清铁 and 血脂."""
    longer: dict[str, int] = {}
    for prefix in ("血", "血清"):
        stems = tuple(name[len(prefix) :] for name in anywhere if name.startswith(prefix) and name != prefix)
        initials = {stem[0] for stem in stems}
        longer |= {
            prefix + name: at for name, at in anywhere.items() if name[:1] in initials and name.startswith(stems)
        }
    return {name: place for name, place in longer.items() if name not in anywhere}


def _spellings(names: Iterable[str]) -> Iterator[str]:
    """抗-HBc IgM is also typed 抗HBc-IgM and 抗HBcIgM, and a scan makes PaO2 into Pa02."""
    for name in fold("\n".join(names)).split("\n"):
        name = name.strip()
        yield name
        if "-" in name or " " in name:
            pieces = _JOINT.split(name)
            for joints in product(("", "-", " "), repeat=len(pieces) - 1) if len(pieces) < 4 and all(pieces) else ():
                yield "".join(piece + joint for piece, joint in zip(pieces, (*joints, ""), strict=True))
        if _LETTERS_THEN_NUMBER.fullmatch(name):
            yield _LETTERS_THEN_NUMBER.sub(r"\1 \2", name)
        if "o2" in name or "o3" in name:
            yield name.replace("o2", "02").replace("o3", "03")
            yield name.replace("o2", "o₂").replace("o3", "o₃")
