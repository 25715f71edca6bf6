"""Diagnoses that a note states and the graph does not know: names of the user's ICD table, and names after 确诊."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dxgraph.domain.knowledge import Knowledge
from dxgraph.text.clean import standard_characters
from dxgraph.text.lexicon import Layer
from dxgraph.text.link import Link
from dxgraph.text.terms import Tokens

# Symptoms, external causes and circumstances; the weeks of a pregnancy, and a cancer of no site.
_NO_DIAGNOSES = (*"RUVWXYZ", "O26.9", "C80")
_SHORTEST = 3  # characters
_NAME = r"[a-z\u4e00-\u9fff-]{2,14}?(?:病|症|炎|癌|瘤|综合征|畸形)"
_DECLARED = re.compile(rf'(?:确诊[为:]?|诊断为)"?(?![为了过有患])({_NAME})(?=["、,。;\n(\d]|[多数]年|病史)')
_IN_THE_HISTORY = re.compile(
    rf'(?:有|患有?|(?<=[,。;\0\n]))(?!既往|有|患)"?({_NAME})"?(?:病史|(?<!病)史)[约近]?[\d一两三四五六七八九十数多]'
)
# What is left of a phrase that only sounds like a name: 上述疾病, 慢性病, 是什么病.
_VAGUE = re.compile(
    r"疾病|[该此本其某的何么无未非否及和]|^(?:慢性|传染|遗传|基础|精神|心脏|[肝肾肺胃脑])病$|[发患起生]病|并发症"
)


class Unlisted(NamedTuple):
    """At a span of the clean text. It has a code only if the user's ICD table has its name."""

    name: str
    icd10: str | None
    start: int
    end: int


class UnlistedFinder:
    def __init__(self, knowledge: Knowledge) -> None:
        coded = {name: code for name, code in knowledge.codes.items() if not code.startswith(_NO_DIAGNOSES)}
        spelt = standard_characters("\x1f".join(coded)).split("\x1f") if coded else []
        self._table: Mapping[str, tuple[str, str]] = {
            wording: row for wording, row in zip(spelt, coded.items(), strict=True) if len(wording) >= _SHORTEST
        }
        self._layer = Layer(self._table) if self._table else None
        concepts = knowledge.concepts
        self._diagnoses = {p for p, one in enumerate(concepts) if one.label == "Disease" or "icd10" in one.properties}
        self._findings = {p for p, one in enumerate(concepts) if one.properties.get("kind") not in (None, "other")}

    def find(self, tokens: Tokens, links: list[Link]) -> list[Unlisted]:
        """Words that the graph read as a diagnosis, or that end in one of its findings (关节积液), state no other."""
        found: list[Unlisted] = []
        for stated in self._candidates(tokens.text):
            overlapping = [link for link in links if link.start < stated.end and stated.start < link.end]
            if not any(other.start < stated.end and stated.start < other.end for other in found) and not any(
                link.concept in self._diagnoses
                or link.start < stated.start
                or (link.concept in self._findings and link.end >= stated.end)
                for link in overlapping
            ):
                found.append(stated)
        return found

    def _candidates(self, text: str) -> Iterator[Unlisted]:
        if self._layer:
            for index, start, end in self._layer.find(text):
                yield Unlisted(*self._layer.meanings[index], start, end)
        for pattern, cue in ((_DECLARED, "诊"), (_IN_THE_HISTORY, "史")):
            for match in pattern.finditer(text) if cue in text else ():
                if not _VAGUE.search(match[1]):
                    yield Unlisted("", None, *match.span(1))
