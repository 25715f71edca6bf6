"""Which specimen the results at a place in a note are of."""

import re
from enum import IntEnum

from dxgraph.text.values.names import Name
from dxgraph.text.values.specimen_words import BLOOD, FLUID, STOOL, URINE, SpecimenWords

# Characters since the specimen's last result. A report may list many tests that the graph does not know.
_REACH_OF_A_REPORT, _REACH_OF_A_MENTION, _REACH_PAST_A_STOP = 500, 100, 50
_REACH_OF_A_LIST = 30
_IN_A_LIST = ("、", "等", "及", "和", "与")
_LABELLED = re.compile(r"(?:类型|种类|名称|来源)?[ :为]{1,3}([^\s,。;:]{1,8})")
_EXCRETA = re.compile(r"(尿|小便)|([便粪泻])|(呕吐物|胃内容物|胃液)")
_SET_APART = ("(", "[", "\n", "")


class Hold(IntEnum):
    """How sure it is that the specimen still holds. The value is its reach."""

    REPORT = _REACH_OF_A_REPORT  # under its heading, with no full stop since
    MENTION = _REACH_OF_A_MENTION  # it was only named, or one of its tests was
    PAST_A_STOP = _REACH_PAST_A_STOP


class SpecimenTrail:
    """Follows one note from left to right. Until something says otherwise, results are of blood."""

    def __init__(self, text: str, words: SpecimenWords) -> None:
        self._text, self._words = text, words
        self.specimen, self.hold, self._seen_to = BLOOD, Hold.MENTION, 0
        self.is_at_rest = True  # under no heading at all

    def move_to(self, position: int) -> None:
        if self.is_at_rest:
            return
        if self._text.find("。", self._seen_to, position) >= 0:
            self.hold = Hold.PAST_A_STOP
        too_far = position - self._seen_to > self.hold
        if too_far or (self.specimen != BLOOD and self._words.ends.search(self._text, self._seen_to, position)):
            self.close()

    def open(self, specimen: str, hold: Hold, end: int) -> None:
        self.specimen, self.hold, self._seen_to = specimen, hold, end
        self.is_at_rest = specimen == BLOOD and hold is not Hold.REPORT

    def close(self) -> None:
        self.specimen, self.hold, self.is_at_rest = BLOOD, Hold.MENTION, True

    def pass_heading(self, name: Name, start: int, end: int) -> None:
        text, specimen = self._text, name.noun_of
        if name.opens:
            if len(name.opens) > 1 or "" not in name.opens:
                self.move_to(start)
            after = next((known for known in self._words.lineage(self.specimen) if known in name.opens), "")
            if after not in name.opens:
                return
            specimen = name.opens[after] or self.specimen
        elif not text.startswith(self._words.reports, end + (text[end : end + 1] == " ")) and not (
            text[start - 1 : start] in _SET_APART and text[end : end + 1] in (")", "]", "\n")
        ):
            return
        vague = text.startswith(_IN_A_LIST, end) or (specimen == BLOOD and not name.measured)
        self.open(specimen, Hold.MENTION if vague else Hold.REPORT, end)

    def pass_label(self, end: int) -> None:
        """标本：中段尿."""
        if (label := _LABELLED.match(self._text, end)) and (specimen := self.named_by(label[1])):
            self.move_to(end)
            narrowed = self._words.headings.get(f"{label[1][-3:]}:", {}).get(self.specimen)
            if specimen not in self._words.lineage(self.specimen) or self.hold is not Hold.REPORT:
                self.open(narrowed or specimen, Hold.REPORT, label.end())

    def named_by(self, words: str) -> str:
        """The specimen whose noun ends these words, or an empty string."""
        noun = self._words.prefix_at_end.search(words)
        return self._words.prefixes[noun[1]] if noun else ""

    def pass_prefix(self, start: int) -> bool:
        """Take up the specimen named right before a name. True if the two are one word, as in 尿pH."""
        text, words = self._text, self._words
        noun = words.prefix_at_end.search(text, max(0, start - 8), start)
        if not noun or not (specimen := words.prefixes[noun[1]]):
            return False
        joined = not noun[2].strip("中内的")
        if not joined and len(noun[1]) == 1 and "一" <= text[noun.start() - 1 : noun.start()] <= "鿿":
            return False
        if specimen not in (self.specimen, words.lineage(self.specimen)[-1]):
            firm = joined and FLUID in words.lineage(specimen)
            self.open(specimen, Hold.REPORT if firm or ":" in noun[2] else Hold.MENTION, start)
        return joined

    def pass_gloss(self, gloss: str, start: int) -> bool:
        """True if a bracket after a name says that it is of another specimen: 肌酐(尿)."""
        specimen = self._words.prefixes.get(gloss)
        if not specimen or specimen in self._words.lineage(self.specimen):
            return False
        self.open(specimen, Hold.MENTION, start)
        return True

    def pass_result(self, specimen: str, end: int) -> None:
        """A result of blood ends another specimen's list, and one of another specimen starts it."""
        if not specimen or specimen in self._words.lineage(self.specimen):
            self._seen_to = end
        elif BLOOD in (lineage := self._words.lineage(specimen)):
            if BLOOD not in self._words.lineage(self.specimen):
                self.close()
        else:
            self.open(specimen, Hold.REPORT if FLUID in lineage else Hold.MENTION, end)

    def is_beside(self, start: int, words: re.Pattern[str]) -> bool:
        """Whether such words stand close by in the same sentence, on either side."""
        before = self._text[max(0, start - _REACH_OF_A_LIST) : start].rpartition("。")[2]
        return bool(words.search(before + self._text[start : start + _REACH_OF_A_LIST].partition("。")[0]))

    def last_spoken_of(self, start: int, reach: int) -> str:
        """Urine, stool or vomit (a fluid), whichever the note named last, or an empty string."""
        spoken = [match.lastindex or 0 for match in _EXCRETA.finditer(self._text, max(0, start - reach), start)]
        return ("", URINE, STOOL, FLUID)[spoken[-1]] if spoken else ""
