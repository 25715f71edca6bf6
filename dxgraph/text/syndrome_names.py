"""A syndrome's name becomes its elements: 肝郁脾虚 is 肝, 脾, 气滞 and 气虚."""

import re
import warnings
from collections import defaultdict
from typing import NamedTuple

from dxgraph.domain.characters import key_of
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.tcm import ELEMENT_KINDS, TcmRecord
from dxgraph.errors import KnowledgeWarning
from dxgraph.text.lexicon import wordings

LONGEST_NAME = 40
_SUFFIX = re.compile(r"(?:证候?|症|证?型)$")
# These say how an element acts, and are none themselves.
_CONNECTIVE = re.compile(
    r"[\W\d_阻滞蕴结内外上下盛壅犯袭束扰困伤侵入夹挟兼互凝炽亢旺郁聚停留伏闭蒙动生化注泛溢逆攻炎蒸浸淫交搏客乘"
    r"邪浊实两俱不和调失宣降利养虚弱亏损耗足衰竭甚重于及并积遏恋陷迫灼气血阴阳经证型的之]"
)


class Decomposition(NamedTuple):
    """`elements` and `syndrome` are places in the knowledge. `rest` is the part of the name that was not understood."""

    elements: tuple[int, ...]
    syndrome: int | None
    rest: str


def bare_name(name: str) -> str:
    """肝郁脾虚证 and 肝郁脾虚型 are both 肝郁脾虚."""
    return _SUFFIX.sub("", key_of(name)) or key_of(name)


class SyndromeNames:
    """A syndrome in the graph has its own elements. Any other name is searched for each element's `pattern`."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._concepts = concepts = knowledge.concepts
        self.kinds = {
            place: kind
            for place, element in knowledge.labelled("Element").items()
            if (kind := element.properties.get("kind")) in ELEMENT_KINDS
        }
        self.elements_of: dict[int, list[int]] = defaultdict(list)
        for edge in knowledge.of("HAS_ELEMENT"):
            if edge.end in self.kinds:
                self.elements_of[edge.start].append(edge.end)
        self._syndromes: dict[str, int] = {}
        self._elements: dict[str, int] = {}
        for wording, place, _ in wordings(knowledge):
            if concepts[place].label == "Syndrome":
                self._syndromes.setdefault(bare_name(wording), place)
            elif place in self.kinds:
                self._elements.setdefault(key_of(wording), place)
        self._patterns = {place: self._pattern(place) for place in self.kinds}

    def decompose(self, name: str) -> Decomposition:
        bare = bare_name(name)
        syndrome = self._syndromes.get(bare)
        if bare in self._elements:
            return Decomposition((self._elements[bare],), syndrome, "")
        if syndrome is not None and syndrome in self.elements_of:
            return Decomposition(tuple(self.elements_of[syndrome]), syndrome, "")
        if len(bare) > LONGEST_NAME:
            return Decomposition((), None, bare)
        found = [(place, match) for place, pattern in self._patterns.items() for match in pattern.finditer(bare)]
        covered = {offset for _, match in found for offset in range(*match.span())}
        rest = "".join(character for offset, character in enumerate(bare) if offset not in covered)
        elements = tuple(dict.fromkeys(place for place, match in found if match[0]))
        return Decomposition(elements, syndrome, _CONNECTIVE.sub("", rest) if elements else bare)

    def spelled_out(self, syndrome: int) -> set[int]:
        """The syndrome's elements that its name states: 毒 in 疫毒蕴肠证, where 热 is only implied."""
        bare = bare_name(self._concepts[syndrome].name.rpartition("·")[2])[:LONGEST_NAME]
        return {element for element in self.elements_of[syndrome] if self._patterns[element].search(bare)}

    def labels(self, record: TcmRecord) -> set[int]:
        """A record's elements: those that it states and, of a kind that it does not state, those in its names."""
        named = {element for label in record.labels for element in self.decompose(label.name).elements}
        labels: set[int] = set()
        for kind, stated in zip(ELEMENT_KINDS, (record.locations, record.natures), strict=True):
            elements = {element for name in stated for element in self.decompose(name).elements} if stated else named
            labels.update(element for element in elements if self.kinds[element] == kind)
        return labels

    def _pattern(self, place: int) -> re.Pattern[str]:
        element = self._concepts[place]
        try:
            if pattern := element.properties.get("pattern"):
                return re.compile(pattern)
        except (re.error, TypeError):
            warnings.warn(f"Skipped the `pattern` of {element.name}: it is no regular expression.", KnowledgeWarning, 2)
        return re.compile("|".join(re.escape(word) for word, named in self._elements.items() if named == place))
