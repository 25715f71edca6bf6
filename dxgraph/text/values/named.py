"""One pass over a note's names, in which each takes its result."""

import re
from collections.abc import Sequence

from dxgraph.text.values import figures, glosses, guards, unnamed, verdicts
from dxgraph.text.values.catalogue import Catalogue
from dxgraph.text.values.figures import Figure, read_figure
from dxgraph.text.values.grader import Grader
from dxgraph.text.values.meanings import Result
from dxgraph.text.values.names import LETTERS, Name
from dxgraph.text.values.plain import PLAIN, stands_clear
from dxgraph.text.values.series import Found, parts_of_ratio, values_of_row
from dxgraph.text.values.specimen_words import BLOOD, BLOOD_GAS
from dxgraph.text.values.specimens import SpecimenTrail
from dxgraph.text.values.value import Person, Value
from dxgraph.text.values.verdicts import Verdict, cells_before, read_verdict

_RESULT_STARTS = figures.STARTS | verdicts.STARTS | {"以"}  # 以及
_JOINTS = frozenset("/、及和与,| (以")
_AGAIN = re.compile(r"[,;(](?:[^,。;\n\d]{0,7}?后|[今昨次][日天晨])?(?=最[高低]|复[查测]|[上下回]?[升降]至)")
_CELLS = ("胞", "球", "bc")  # these may have their amount before them
_DAILY = "24小时"  # 尿蛋白 3.5g/d is 24小时尿蛋白


class NamedResults:
    """Made for one note."""

    def __init__(self, text: str, person: Person, catalogue: Catalogue) -> None:
        self._text, self._person, self._plain = text, person, catalogue.plain_results(person)
        self._names, self._graders, self._meanings = catalogue.names, catalogue.graders, catalogue.meanings
        self._words, self._trail = catalogue.words, SpecimenTrail(text, catalogue.words)
        self._values: list[Value] = []
        self._read_to = -9  # where the last result ended; at first, too far back to be next to a name

    def read(self) -> list[Value]:
        text, found = self._text, self._names.find(self._text)
        trail, plain_values, prefix_endings = self._trail, self._plain.values, self._words.prefix_endings
        for index, (name, start, end) in enumerate(found):
            if start < self._read_to or (
                name.letters and text[start - 1 : start] in LETTERS and start != self._read_to
            ):
                continue
            if name.hides:
                self._read_to = glosses.end_of_hidden(text, start, end) or self._read_to
            elif not name.measured:
                self._pass_word(name, start, end)
            elif text[end : end + 1] not in _RESULT_STARTS:
                if name.opens or (name.by_specimen and name.wording.endswith(_CELLS)):
                    self._read_name(found, index)
            elif name.is_panel and _heads_a_name(text, found, index):
                trail.pass_heading(name, start, end)
            elif (
                name.of_blood is not None
                and (trail.specimen == BLOOD or (trail.specimen == BLOOD_GAS and not name.by_specimen))
                and (plain := PLAIN.match(text, end))
                and stands_clear(text, start, prefix_endings)
                and (values := plain_values(name.of_blood, start, plain))
            ):
                self._values += values
                self._read_to = plain.end()
            elif name.letters != 1 or start - self._read_to <= 2 or not guards.LABEL_AFTER_A_LETTER.match(text, end):
                self._read_name(found, index)
        return self._values

    def _follows_a_result(self, start: int) -> bool:
        """T36.5℃P80次/分, and T36.5/P80."""
        return start == self._read_to or (start == self._read_to + 1 and self._text[start - 1] == "/")

    def _pass_word(self, name: Name, start: int, end: int) -> None:
        text = self._text
        if name.opens or name.noun_of:
            if not (name.letters and name.is_inside_a_word(text, start, end)):
                self._trail.pass_heading(name, start, end)
        elif name.wording in unnamed.MARKS:
            key, start, figure = unnamed.unnamed_figure(text, start, end) or ("", 0, None)
            if figure and start >= self._read_to and (grader := self._graders.named(key)):
                self._take_figure(grader, start, figure)
        else:
            self._trail.pass_label(end)

    def _read_name(self, found: Sequence[Found], index: int) -> None:
        text, trail = self._text, self._trail
        name, start, end = found[index]
        if (
            (name.letters or end - start < 3)
            and name.is_inside_a_word(text, start, end)
            and not self._follows_a_result(start)
        ):
            return
        result: Result | None = (None if name.is_panel else read_figure(text, end)) or read_verdict(text, end)
        if result and result.abbreviation:
            whole = glosses.with_abbreviation(name, result.abbreviation, self._names)
            name, result = (whole, result) if whole else (name, None)
        before, after, endings = text[start - 1 : start], text[end : end + 1], self._words.prefix_endings
        if not (result or name.by_specimen or name.opens or after in _JOINTS):
            return
        if not trail.is_at_rest:
            trail.move_to(start)
        may_have_prefix = before in endings or (before in " :中内的" and text[start - 2 : start - 1] in endings)
        joined = may_have_prefix and start != self._read_to and trail.pass_prefix(start)
        if name.opens:
            trail.pass_heading(name, start, end)
            if result is None and name.is_panel:
                return
        may_be_listed = not (isinstance(result, Figure) or name.is_panel) and after in _JOINTS
        if may_be_listed and (row := values_of_row(text, found, index, self._meanings, trail, self._person)):
            self._values += row.values
            self._read_to = row.end
            return
        if result is None and name.by_specimen:
            start, result = cells_before(text, start, end) or (start, None)
        if result is None:
            return
        if after in "([ " and (gloss := glosses.gloss_after(text, end)):
            name, joined = glosses.with_gloss(name, gloss, self._names), trail.pass_gloss(gloss, start) or joined
        grader = self._meanings.of(name, result, trail, start, joined)
        if grader is None:
            if isinstance(result, Figure) and not name.letters:
                self._read_to = result.end
            trail.pass_result("", result.end)
        elif isinstance(result, Figure):
            self._take_named_figure(grader, name, start, end, result)
        else:
            self._take_verdict(grader, name, start, result)

    def _take_named_figure(self, grader: Grader, name: Name, start: int, end: int, figure: Figure) -> None:
        text = self._text
        if name.letters and guards.is_part_of_a_name(text, name, end, figure):
            return
        if start - 1 != self._read_to and guards.ends_another_name(text, name, start, self._words.lettered):
            return
        if figure.second is not None and grader.indicator.formula and "/" in name.wording:
            if row := parts_of_ratio(text, grader, self._graders, start, end, self._person):
                self._values += row.values
                self._read_to = row.end
            return
        values = grader.of_figure(start, figure, self._person)
        if figure.unit and not values and (daily := self._names.of(_DAILY + grader.indicator.name).anywhere):
            grader = self._graders.at(daily)
            values = grader.of_figure(start, figure, self._person)
        if values and name.letters in (1, 2):
            follows_a_result = start - self._read_to <= 2
            if not guards.short_name_holds(text, name, end, figure, values[0], follows_a_result):
                return
        if values:
            self._take_figure(grader, start, figure, values)

    def _take_figure(self, grader: Grader, start: int, figure: Figure, values: list[Value] | None = None) -> None:
        if not guards.is_aim_or_condition(self._text, start, figure):
            self._values += values or grader.of_figure(start, figure, self._person)
        self._finish(grader, figure.end)

    def _take_verdict(self, grader: Grader, name: Name, start: int, verdict: Verdict) -> None:
        brief = name.letters == 1 and verdict.form != "titre"
        if brief or (name.letters == 2 and verdict.form == "sign" and not grader.indicator.qualitative):
            return
        if (value := grader.of_verdict(start, verdict, self._person)) is None:
            return
        if value.present or value.absent or value.problem:
            self._values.append(value)
        end = start + len(name.wording)
        if self._text[end : end + 1] in ("、", "及", "和", "与", ",", "/"):
            return  # the rest of the list takes the same verdict
        if name.opens and verdict.grade == 0:
            self._trail.close()
            self._read_to = verdict.end
        else:
            self._finish(grader, verdict.end)

    def _finish(self, grader: Grader, end: int) -> None:
        """A later result needs no name: 血糖升高，最高20mmol/L."""
        self._read_to = end
        if not self._trail.is_at_rest or grader.indicator.specimen not in ("", BLOOD):
            self._trail.pass_result(grader.indicator.specimen, end)
        while again := _AGAIN.match(self._text, self._read_to):
            figure = read_figure(self._text, again.end())
            if not (figure and figure.unit and not figure.abbreviation and grader.converter.of_unit(figure.unit)):
                return
            self._values += grader.of_figure(again.end(), figure, self._person)
            self._read_to = figure.end


def _heads_a_name(text: str, found: Sequence[Found], index: int) -> bool:
    """血常规：WBC has no verdict to look for."""
    end = found[index][2]
    return (
        text[end] == ":" and index + 1 < len(found) and found[index + 1][1] - end <= 2 and text[end + 1] not in "-+无"
    )
