"""The graph's names and terms, with the cues, compiled for one pass over a note."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from dxgraph.domain.characters import fold
from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge
from dxgraph.text.cues import word_lists
from dxgraph.text.phrases import NOTHING, Scan

Step = tuple[Callable[..., None], Any]
NAMED_LABELS = ("Finding", "Disease")
# A word with several roles takes them in this order, so that a sign sees the site and quality that it implies.
_ROLE_STEPS = {"exam": Scan.examination, "site": Scan.site, "quality": Scan.quality, "sign": Scan.sign}
_ABBREVIATION = re.compile("[a-z]{1,3}").fullmatch
_TOUCH = "触及"
_AFTER_A_DISEASE = ("treated", "operates")
_DENIALS = ("无", "未", "不")


class Layer:
    """Words that compete for the longest match, each with the step that handles it."""

    def __init__(self, steps: dict[str, Step]) -> None:
        self.steps = [(Scan.whole_word, step) if _ABBREVIATION(word) else step for word, step in steps.items()]
        self.find = AhoCorasick(
            list(steps), MatchKind.LeftmostLongest, False, Implementation.ContiguousNFA
        ).find_matches_as_indexes


class Vocabulary:
    """Three layers, so that a name never hides a term, and a crawled name never displaces a curated one."""

    def __init__(self, knowledge: Knowledge, hierarchy: Hierarchy) -> None:
        curated: dict[str, int] = {}
        reference: dict[str, int] = {}
        terms: dict[str, set[int]] = defaultdict(set)
        for wording, place, tier in wordings(knowledge):
            label = knowledge.concepts[place].label
            if label == "Term":
                terms[wording].add(place)
            elif label in NAMED_LABELS and tier == "curated":
                curated.setdefault(wording, place)
            elif label in NAMED_LABELS and len(wording) > 1 and knowledge.concepts[place].tier == "reference":
                # A crawl has pages on symptoms too, and a note that says 瘫痪 has not named its disease.
                reference[wording] = place if label == "Finding" else reference.get(wording, place)
        self.names: dict[str, int] = curated
        treated, operates = ("|".join(word_lists("cues.csv")[kind]) for kind in _AFTER_A_DISEASE)
        # 胃癌根治术 or 因胃溃疡出血行胃大部切除术: the disease was then.
        self.treated = re.compile(
            rf"[^,。;\n]?({treated})|[^,。;\n拟需]{{0,8}}?({operates})[^,。;\n]{{0,16}}?(?:术|切除)"
        ).match
        self.touch = frozenset(terms.get(_TOUCH, NOTHING))
        name_steps: dict[str, Step] = {wording: (Scan.name, place) for wording, place in curated.items()}
        for denial, denied in _denials_that_look_like_words(curated, curated):
            name_steps[denial + denied] = (Scan.negated_name, (curated[denied], len(denial)))
        self.name_layer = Layer(name_steps)
        self.word_layer = Layer(_word_steps(terms, knowledge, hierarchy))
        others: dict[str, Step] = {
            word: (Scan.crawled_name, place) for word, place in reference.items() if word not in curated
        }
        self.reference_layer = Layer(others) if others else None


def wordings(knowledge: Knowledge) -> Iterator[tuple[str, int, str]]:
    """Folded names, then aliases, so that where they clash the name wins."""
    named = [(concept.name, place, concept.tier) for place, concept in enumerate(knowledge.concepts)]
    for text, place, tier in (*named, *knowledge.aliases):
        if wording := fold(text).strip():
            yield wording, place, tier


def _word_steps(terms: dict[str, set[int]], knowledge: Knowledge, hierarchy: Hierarchy) -> dict[str, Step]:
    steps: dict[str, list[Step]] = defaultdict(list)
    role_of = {place: term.properties.get("role") for place, term in knowledge.labelled("Term").items()}
    for wording, places in terms.items():
        meant = places.union(*(hierarchy[place] for place in places))
        for role, step in _ROLE_STEPS.items():
            if playing := frozenset(place for place in meant if role_of.get(place) == role):
                steps[wording].append((step, playing))
        if not steps[wording]:
            steps[wording].append((Scan.hides, None))
    for kind, cues in word_lists("cues.csv").items():
        for cue in cues if kind not in _AFTER_A_DISEASE else ():
            # A cue that also joins phrases or links sites must act before the term that shares its wording.
            steps[cue].insert(0 if kind == "joins" else len(steps[cue]), (getattr(Scan, kind), cue))
    # The term 5年 would swallow the start of the cue 年前, so 5年前 becomes one word with both meanings.
    for kind in ("years_ago", "recently"):
        for cue in (cue for cue in word_lists("cues.csv")[kind] if cue.endswith("前")):
            for wording in terms:
                if wording.endswith(cue[0]) and wording + cue[1:] not in terms:
                    steps[wording + cue[1:]] = [*steps[wording], (getattr(Scan, kind), cue)]
    steps[" "] = [(Scan.space, " ")]
    steps["\n"] = [(Scan.ends_sentence, "\n")]
    return {word: found[0] if len(found) == 1 else (Scan.several, found) for word, found in steps.items()}


def _denials_that_look_like_words(words: Iterable[str], deniable: Collection[str]) -> Iterator[tuple[str, str]]:
    """(无, 尿频) for the word 无尿, which would otherwise swallow the start of 无尿频."""
    ordered = sorted(deniable)
    for word in words:
        if word.startswith(_DENIALS) and (rest := word[1:]):
            for denied in ordered[bisect_left(ordered, rest) : bisect_left(ordered, rest + "\uffff")]:
                if denied != rest and word[0] + denied not in deniable:
                    yield word[0], denied
