"""One pass over a note's words: which terms belong together, and which cues govern them.

Each step handles one kind of word. A phrase is a run of terms about one thing; a clause ends at a comma, a part at a
semicolon. Cue kinds in `knowledge/cues.csv` are the names of these steps.
"""

from collections.abc import Callable
from typing import Any

from dxgraph.text.composition import Terms
from dxgraph.text.qualifiers import ADVISED, COMPLAINT, DOUBTED, EXAMINED, FAMILY, NEGATED, OPINION, PAST, YEARS_AGO
from dxgraph.text.similarity import LONGEST, SHORTEST

NOTHING: Terms = frozenset()
_SECTION_FLAGS = {"complaint": COMPLAINT, "past": PAST, "family": FAMILY, "exams": EXAMINED}
# How far back a cue or a quality reaches, which also keeps the time linear in a note without punctuation.
_LIST_REACH = 30
_SIGN_REACH = 6
_ANDS = frozenset("、及和与或")


class Head:
    """A name (`concept` is set) or a sign with its terms, and what the cues say about it.

    `name` is the name within which a sign stands. `extends` is the earlier sign that a signless phrase describes,
    and `affirmed` the qualities of such a phrase that its denial does not cover (持续 in 持续不缓解).
    """

    __slots__ = ("affirmed", "concept", "cue", "end", "extends", "flags", "name", "qualities", "sign", "sites", "start")

    def __init__(self, start: int, end: int, flags: int, cue: str, concept: Any = None) -> None:
        self.start, self.end, self.flags, self.cue, self.concept = start, end, flags, cue, concept
        self.sign = self.sites = self.qualities = self.affirmed = NOTHING
        self.name: Head | None = None
        self.extends: Head | None = None


class Scan:
    """The state of reading one note from left to right."""

    def __init__(self, text: str, touch: Terms) -> None:
        self.text, self.touch = text, touch
        self.heads: list[Head] = []
        self.crawled: list[Head] = []
        # Clauses as short as a wording: (start, end, flags, cue, first head, end of heads)
        self.short: list[tuple[int, int, int, str, int, int]] = []
        self.section_flags = self.sentence_flags = self.flags = 0
        self.cue = self.sentence_cue = ""
        self.exam = self.carried_sites = self.carried_qualities = self.sites = self.qualities = NOTHING
        self.affirmed = NOTHING
        self.phrase_end = self.clause_start = self.cue_end = self.hidden_until = 0
        self.phrase_start = self.negated_until = self.sign_end = -1
        self.clause_first = self.list_first = 0
        self.phrase: list[Head] = []
        self.described: list[Head] = []
        self.last_name: Head | None = None
        self.linked = self.fresh_sites = False
        self.quality_flags = 0

    # Names and terms

    def name(self, concept: int, start: int, end: int) -> None:
        if end > self.hidden_until:
            self.last_name = head = Head(start, end, self._flags_at(start), self.cue, concept)
            self.heads.append(head)

    def negated_name(self, value: tuple[int, int], start: int, end: int) -> None:
        """无尿频 is a denial of 尿频, although it begins with the name 无尿."""
        concept, cue_length = value
        self.last_name = head = Head(
            start + cue_length, end, self.flags | NEGATED, self.text[start : start + cue_length]
        )
        head.concept = concept
        self.heads.append(head)

    def crawled_name(self, concept: int, start: int, end: int) -> None:
        """Kept apart from the heads, so that a reference source cannot change what the cues reach."""
        if end > self.hidden_until:
            self.crawled.append(Head(start, end, self._flags_at(start), self.cue, concept))

    def aside(self, found: Any, start: int, end: int) -> None:
        """Something that another reader found. It takes the cues in force, and changes nothing for the words around."""
        self.heads.append(Head(start, end, self._flags_at(start), self.cue, found))

    def measurement(self, found: Any, start: int, end: int) -> None:
        self.aside(found, start, end)
        # Its own 阴性 is no word on the findings before it, unless it is part of one of them: 甲肝IgM阴性.
        if self.last_name is None or start >= self.last_name.end:
            self.list_first = len(self.heads)

    def site(self, terms: Terms, start: int, end: int) -> None:
        if self.fresh_sites:
            self.sites |= terms
        else:
            self.sites, self.fresh_sites = terms, True
        if self.phrase_start < 0:
            self.phrase_start = start
        self.phrase_end = end

    def quality(self, terms: Terms, start: int, end: int) -> None:
        self.quality_flags = self._flags_at(start)
        if self.quality_flags & NEGATED and not self.affirmed:
            self.affirmed = self.qualities
        self.qualities = self.qualities | terms if self.qualities else terms
        if self.phrase_start < 0:
            self.phrase_start = start
        self.phrase_end = end

    def examination(self, terms: Terms, _start: int, _end: int) -> None:
        self.exam = terms
        self.flags |= EXAMINED

    def sign(self, terms: Terms, start: int, end: int) -> None:
        begin = start if self.phrase_start < 0 else self.phrase_start
        head = Head(begin, end, self.flags | NEGATED if self.negated_until in (begin, start) else self.flags, self.cue)
        head.sign, head.sites = terms | self.exam if self.exam else terms, self.sites
        name = self.last_name
        if name is not None and start < name.end:
            head.name = name
        self.heads.append(head)
        self.phrase.append(head)
        self.fresh_sites, self.phrase_start, self.sign_end = False, -1, end

    def hides(self, _: None, start: int, end: int) -> None:
        self.hidden_until = end
        # In 肝硬化，腹围增大 the sign belongs to this word, and not to the site before.
        self.carried_sites = NOTHING
        name = self.last_name
        if name is not None and name.start == start and name.end < end and self.heads[-1] is name:
            self.heads.pop()
            self.last_name = None

    def several(self, steps: list[tuple[Callable[..., None], Any]], start: int, end: int) -> None:
        for step, value in steps:
            step(self, value, start, end)

    def whole_word(self, step: tuple[Callable[..., None], Any], start: int, end: int) -> None:
        """The abbreviation MT is no part of MTB."""
        if not ("a" <= self.text[start - 1 : start] <= "z" or "a" <= self.text[end : end + 1] <= "z"):
            step[0](self, step[1], start, end)

    # Cues that govern what follows

    def negates(self, cue: str, start: int, end: int) -> None:
        if self._within_name(start, end):
            # 无固定压痛 may be a name, and 无固定压痛及反跳痛 still denies the rest of its list.
            name = self.last_name
            if name and name.start == start and name.end > end + 1 and self.text[name.end : name.end + 1] in _ANDS:
                self.flags |= NEGATED
                self.cue, self.cue_end, self.list_first = cue, end, len(self.heads)
            return
        following = self.text[end : end + 2].lstrip(" ")[:1]
        if following in ",。;\n).、":
            if len(cue) > 1 or start == self.sign_end or self._follows_name(start) or self.text[start - 1] in ": ":
                self._mark_back(NEGATED, cue, self.list_first)
            return
        if self.phrase:
            self._close_phrase()
        self.flags |= NEGATED
        self.sentence_flags &= ~PAST
        self.cue, self.cue_end, self.list_first = cue, end, len(self.heads)

    def negates_next(self, cue: str, start: int, end: int) -> None:
        if not self._within_name(start, end):
            if self.phrase:
                self._close_phrase()
            self.negated_until = end
            self.cue = cue

    def negates_touch(self, cue: str, start: int, end: int) -> None:
        """肝脾未及 denies that the organs can be felt; 未及包块 denies what follows."""
        self.negates(cue, start, end)
        if (self.fresh_sites or self.phrase) and self.text[end : end + 1] in ",。;\n). 、":
            self._deny_touch(cue, start, end)

    def not_enlarged(self, cue: str, start: int, end: int) -> None:
        """肝脾不大 is as 肝脾未及, but 包块不大 denies nothing."""
        if not self._within_name(start, end) and self.fresh_sites and not self.phrase:
            self._deny_touch(cue, start, end)

    def ends_negation(self, _: str, start: int, _end: int) -> None:
        self.flags &= ~NEGATED

    def resumes(self, _: str, start: int, _end: int) -> None:
        """有 ends the denial in 无发热有呕吐, but not in 否认近期有旅行史, where nothing has been denied yet."""
        if self.heads and self.cue_end <= self.heads[-1].end <= start:
            self.flags &= ~NEGATED

    def doubts(self, cue: str, start: int, end: int) -> None:
        self._mark_ahead(DOUBTED, cue, start, end)

    def advises(self, cue: str, start: int, end: int) -> None:
        if self._mark_ahead(ADVISED, cue, start, end) and cue[0] in "若如一告":
            self.sentence_flags |= ADVISED
            self.sentence_cue = cue

    def opines(self, cue: str, start: int, end: int) -> None:
        self._mark_ahead(OPINION, cue, start, end)

    def family(self, cue: str, start: int, end: int) -> None:
        self._mark_ahead(FAMILY, cue, start, end)

    def patient(self, _: str, _start: int, _end: int) -> None:
        self.flags &= ~FAMILY | self.section_flags

    def past_clause(self, cue: str, start: int, end: int) -> None:
        self._mark_ahead(PAST, cue, start, end)

    def past(self, cue: str, start: int, end: int) -> None:
        if self._mark_ahead(PAST, cue, start, end):
            self.sentence_flags |= PAST
            self.sentence_cue = cue

    def years_ago(self, cue: str, start: int, end: int) -> None:
        if self._mark_ahead(YEARS_AGO, cue, start, end):
            self.sentence_flags |= YEARS_AGO
            self.sentence_cue = cue

    def recently(self, _: str, start: int, _end: int) -> None:
        if start - self.clause_start < 8:
            self.sentence_flags &= ~(PAST | YEARS_AGO)
            self.flags &= ~(PAST | YEARS_AGO) | self.section_flags

    # Cues that govern what came before

    def negates_before(self, cue: str, start: int, end: int) -> None:
        if not self._within_name(start, end):
            last_end = self.heads[-1].end if self.heads else -_LIST_REACH
            if start - last_end < 5 and not (self.fresh_sites and self.phrase_end > last_end):
                self._mark_back(NEGATED, cue, self.clause_first if self.text[start - 1] == "均" else self.list_first)
            self.affirms(cue, start, end)
            self.flags &= ~NEGATED

    def affirms(self, _: str, _start: int, _end: int) -> None:
        if self.phrase:
            self._close_phrase()
        self.list_first = len(self.heads)

    def doubts_before(self, cue: str, start: int, end: int) -> None:
        if self.heads and not self.text[end : end + 1].isalpha() and start - self.heads[-1].end < 3:
            last = self.heads[-1]
            for head in self.heads[-_SIGN_REACH:]:
                if head.end > last.start:
                    head.flags |= DOUBTED
                    head.cue = cue

    def past_before(self, cue: str, _start: int, _end: int) -> None:
        self._mark_back(PAST, cue, self.clause_first)
        self.closes_past(cue, _start, _end)

    def closes_past(self, _: str, _start: int, _end: int) -> None:
        """既往有胃病史 and 既往体健 are whole statements: the next clause is about today again."""
        self.sentence_flags &= ~PAST

    def family_before(self, cue: str, _start: int, _end: int) -> None:
        self._mark_back(FAMILY, cue, self.clause_first)

    def opines_before(self, cue: str, start: int, _end: int) -> None:
        """The opinion runs from the last 以 or 拟, which a quoted list may put several commas back."""
        window = max(start - 80, self.text.rfind("。", max(0, start - 80), start), 0)
        opening = max(self.text.rfind("以", window, start), self.text.rfind("拟", window, start))
        if opening < 0 or (opening < self.clause_start and self.text[opening + 1] not in "\"'"):
            opening = self.clause_start
        for head in self.heads[-_LIST_REACH:]:
            if head.start >= opening:
                head.flags |= OPINION
                head.cue = head.cue if head.flags & NEGATED else cue

    # Boundaries

    def not_a_cue(self, _: str, _start: int, _end: int) -> None:
        """Being the longer match, it has already hidden the cue inside it."""

    def links(self, _: str, _start: int, _end: int) -> None:
        self.linked = True

    def lists(self, _: str, _start: int, _end: int) -> None:
        if self.phrase and not self.fresh_sites:
            located, qualities = self.phrase[-1].start < self.sign_end - 3, self.qualities
            self._close_phrase()
            self.carried_qualities = qualities
            # In 上腹压痛、Murphy征阴性 the last word is about the last item alone.
            if located:
                self.list_first = len(self.heads)

    def joins(self, cue: str, start: int, end: int) -> None:
        self._close_phrase()
        self.carried_sites, self.sites = self.sites or self.carried_sites, NOTHING
        self.list_first = len(self.heads)
        if start != self.cue_end:
            self.flags &= ~NEGATED

    def turns(self, cue: str, start: int, end: int) -> None:
        self.joins(cue, start, end)
        self.flags &= ~(NEGATED | DOUBTED)

    def space(self, _: str, start: int, end: int) -> None:
        """A space may part two clauses, the items of a list, or nothing at all."""
        if self.heads and self.heads[-1].end == start and self.text[end : end + 1] not in "(阴阳等及、 ":
            flags, cue = self.flags, self.cue
            self.ends_clause(cue, start, end)
            self.flags, self.cue = flags if flags & PAST else flags & ~NEGATED, cue

    def ends_clause(self, _: str, start: int, end: int) -> None:
        if self.phrase or self.phrase_start >= 0:
            self._close_phrase()
        if self.sites:
            self.carried_sites, self.sites = self.sites, NOTHING
        count = len(self.heads)
        begin = self.cue_end if self.cue_end > self.clause_start else self.clause_start
        if SHORTEST - 1 <= start - begin <= LONGEST:
            self.short.append((begin, start, self.flags, self.cue, self.clause_first, count))
        self.clause_first = self.list_first = count
        self.clause_start, self.linked = end, False
        self.flags, self.cue = self.section_flags | self.sentence_flags, self.sentence_cue
        if self.exam:
            self.flags |= EXAMINED

    def ends_part(self, cue: str, start: int, end: int) -> None:
        self.ends_clause(cue, start, end)
        self.carried_sites = self.carried_qualities = NOTHING
        self.described = []

    def ends_sentence(self, cue: str, start: int, end: int) -> None:
        self.sentence_flags, self.sentence_cue = 0, ""
        if not self.section_flags & EXAMINED:
            self.exam = NOTHING
        self.ends_part(cue, start, end)

    def full_stop(self, cue: str, start: int, end: int) -> None:
        if not self.text[end : end + 1].isdigit() and not "a" <= self.text[end : end + 1] <= "z":
            self.ends_sentence(cue, start, end)

    def section(self, kind: str, start: int, end: int) -> None:
        self.section_flags, self.exam = _SECTION_FLAGS.get(kind, 0), NOTHING
        self.ends_sentence(kind, start, end)

    def _close_phrase(self) -> None:
        qualities = self.qualities
        if phrase := self.phrase:
            # Sites after the last sign are its own too: 疼痛位于右下腹, 肿大的胆囊.
            trailing = self.sites if self.fresh_sites else NOTHING
            qualities = qualities or self.carried_qualities
            for head in phrase:
                head.qualities = qualities
                head.sites = (head.sites | trailing) if trailing else head.sites or self.carried_sites
            if self.phrase_start >= 0:
                phrase[-1].end = self.phrase_end
            if not phrase[-1].flags & NEGATED:
                self.described += phrase
            self.phrase = []
            self.carried_qualities = NOTHING
        elif self.described and (qualities or (self.linked and self.fresh_sites)):
            self._extend_earlier_signs()
        elif qualities and not self.sites:
            self.carried_qualities = qualities
        self.qualities, self.fresh_sites, self.phrase_start, self.quality_flags = NOTHING, False, -1, 0
        self.affirmed = NOTHING

    def _extend_earlier_signs(self) -> None:
        """腹痛，向右肩放射 or 腹部疼痛，以右下腹为著: a phrase with no sign describes the signs before it."""
        sites = self.sites if self.fresh_sites else NOTHING
        negated = (self.quality_flags if self.qualities else self.flags) & NEGATED
        for earlier in self.described[-_SIGN_REACH:]:
            if self.linked or not sites or not sites.isdisjoint(earlier.sites):
                near = self.phrase_start - earlier.end < 3
                start = earlier.start if near and not negated else self.phrase_start
                head = Head(start, self.phrase_end, earlier.flags | negated, self.cue if negated else earlier.cue)
                head.sign, head.sites, head.extends = earlier.sign, earlier.sites | sites, earlier
                same_clause = earlier.end >= self.clause_start
                head.qualities = self.qualities | earlier.qualities if same_clause else self.qualities
                head.affirmed = self.affirmed | earlier.qualities
                self.heads.append(head)

    def _deny_touch(self, cue: str, start: int, end: int) -> None:
        self.sign(self.touch, start, end)
        self.heads[-1].flags |= NEGATED
        self.heads[-1].cue = cue

    def _flags_at(self, start: int) -> int:
        return self.flags | NEGATED if start == self.negated_until else self.flags

    def _follows_name(self, start: int) -> bool:
        return self.last_name is not None and self.last_name.end == start

    def _within_name(self, start: int, end: int) -> bool:
        """A cue inside a name is part of it (不能回纳), and the signs beside it there say nothing by themselves."""
        name = self.last_name
        if name is None or start >= name.end or start < name.start or end > name.end + 1:
            return False
        name.name = name
        return True

    def _mark_ahead(self, flag: int, cue: str, start: int, end: int) -> bool:
        name = self.last_name
        if name is not None and name.start <= start and end <= name.end:
            return False
        self.flags |= flag
        if not self.flags & NEGATED:
            self.cue = cue
        return True

    def _mark_back(self, flag: int, cue: str, first: int) -> None:
        for head in self.heads[max(first, len(self.heads) - _LIST_REACH) :]:
            if not head.flags & NEGATED:
                head.cue = cue
            head.flags |= flag
