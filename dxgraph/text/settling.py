"""The heads that a scan found become hits: signs are composed, and names and signs about the same words reconciled."""

from typing import NamedTuple

from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.network import RESULT_KINDS
from dxgraph.text.composition import Composer
from dxgraph.text.measurements import Reading
from dxgraph.text.phrases import Head
from dxgraph.text.qualifiers import EXAMINED, NEGATED, OPINION, PAST, YEARS_AGO, Hit
from dxgraph.text.vocabulary import Vocabulary

_BARE_SIGN = 3  # characters


class Tagged(NamedTuple):
    """A span from a neural tagger, under its training label."""

    start: int
    end: int
    label: str


class Settler:
    def __init__(self, knowledge: Knowledge, hierarchy: Hierarchy, composer: Composer, vocabulary: Vocabulary) -> None:
        self._hierarchy, self._composer, self._treated = hierarchy, composer, vocabulary.treated
        self._diseases = set(knowledge.labelled("Disease"))
        # What someone concluded, as against what the patient felt or did.
        self._conclusions = self._diseases | {
            place for place, concept in enumerate(knowledge.concepts) if concept.properties.get("kind") in RESULT_KINDS
        }

    def settle(self, heads: list[Head], text: str) -> tuple[list[Hit], list[Head]]:
        """The hits, and the tagger's heads, which are left for the caller."""
        compose, diseases = self._composer.compose, self._diseases
        hits: list[Hit] = []
        names, tagged = [], []
        for head in heads:
            concept = head.concept
            if concept is None:
                name = head.name
                # A sign says nothing by itself beside a cue within a name, nor within a disease that is only named.
                if name is not None and (name.name or (name.concept in diseases and not head.flags & EXAMINED)):
                    continue
                if head.extends is not None and head.extends.concept is None:
                    continue
                head.concept = found = compose(head.sign, head.sites, head.qualities)
                if found and head.extends is not None:
                    found = self._added_to(head.extends, head, found)
                if name is not None and name.concept is not None:
                    found = self._reconciled(name, head, found)
                for concept in found:
                    if concept in diseases:
                        self._date_if_treated(head, text)
                    hits.append((head.start, head.end, concept, head.flags, head.cue))
            elif type(concept) is int:
                names.append(head)
                if concept in diseases:
                    self._date_if_treated(head, text)
            elif type(concept) is Tagged:
                tagged.append(head)
            else:
                hits += _measured(concept, head)
        hits += [
            (name.start, name.end, name.concept, name.flags, name.cue) for name in names if name.concept is not None
        ]
        return [self.by_kind(hit) if hit[3] & (OPINION | YEARS_AGO) else hit for hit in hits], tagged

    def by_kind(self, hit: Hit) -> Hit:
        """Only a conclusion can be an opinion, or belong to the years ago when it was made."""
        start, end, concept, flags, cue = hit
        if concept in self._conclusions:
            return start, end, concept, flags | PAST if flags & YEARS_AGO else flags, cue
        return start, end, concept, flags & ~(OPINION | YEARS_AGO), cue

    def _date_if_treated(self, disease: Head, text: str) -> None:
        if treated := self._treated(text, disease.end):
            disease.flags |= YEARS_AGO
            disease.cue = disease.cue or treated[1] or treated[2]

    def _added_to(self, earlier: Head, head: Head, found: tuple[int, ...]) -> tuple[int, ...]:
        """What a phrase says beyond the sign that it describes."""
        known = set(earlier.concept or ())
        if head.flags & NEGATED:
            known.update(self._composer.compose(head.sign, earlier.sites, head.affirmed))
        known = known.union(*map(self._hierarchy.__getitem__, known))
        return tuple(concept for concept in found if concept not in known)

    def _reconciled(self, name: Head, head: Head, found: tuple[int, ...]) -> tuple[int, ...]:
        """Of a name and the sign within it, the more exact one stays."""
        named, hierarchy = name.concept, self._hierarchy
        head.flags, head.cue = head.flags | name.flags, name.cue or head.cue
        if named in found:
            name.concept, head.start, head.end = None, min(head.start, name.start), max(head.end, name.end)
        elif any(named in hierarchy[concept] for concept in found) or self._misplaced(name, head):
            name.concept = None
        else:
            return tuple(concept for concept in found if concept not in hierarchy[named])
        return found

    def _misplaced(self, name: Head, sign: Head) -> bool:
        """The bare name 压痛 means the abdomen's, but not in 乳突压痛."""
        after_a_site = sign.start < name.start and sign.end == name.end and bool(sign.sites)
        return after_a_site and name.end - name.start <= _BARE_SIGN and name.concept in self._composer.located


def _measured(reading: Reading, head: Head) -> list[Hit]:
    """A number speaks for itself; only a result in words (无白细胞升高) can be denied."""
    flags = head.flags if reading.value is None and reading.present else head.flags & ~NEGATED
    cue = head.cue if flags & ~EXAMINED else ""
    hits = [(head.start, head.end, finding, flags, cue) for finding in reading.present]
    if not flags & NEGATED:
        hits += [(head.start, head.end, finding, flags | NEGATED, "") for finding in reading.absent]
    return hits
