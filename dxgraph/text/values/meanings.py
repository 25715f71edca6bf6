"""Which indicator a name means, given the specimen and the look of its result."""

import re

from dxgraph.labs.ranges import Grade
from dxgraph.text.values.figures import Figure
from dxgraph.text.values.grader import Grader, Graders
from dxgraph.text.values.names import Name
from dxgraph.text.values.notation import split_unit
from dxgraph.text.values.specimen_words import (
    BLOOD,
    BLOOD_GAS,
    FLUID,
    STOOL,
    URINE,
    SpecimenWords,
)
from dxgraph.text.values.specimens import Hold, SpecimenTrail
from dxgraph.text.values.verdicts import Verdict

Result = Figure | Verdict
_FEWEST_BLOOD_CELLS_PER_MICROLITRE = 500
_URINE_TESTS = re.compile(
    r"血尿|尿(?:蛋白|糖|比重|胆|[红白]细胞)|酮体|管型|亚硝酸|(?<![一-鿿])蛋白质?[ :]?\d?[+±(阴阳-]"
)
_THYROID_TESTS = re.compile("甲功|甲状腺|tsh|f?t[34]|tg-?ab|tpo")
_LIPID_TESTS = re.compile("血脂|胆固醇|脂蛋白|(?<![a-z])(?:tc|chol?|[hl]dl)")


class Meanings:
    def __init__(self, graders: Graders, words: SpecimenWords) -> None:
        self._graders, self._words = graders, words
        places = graders.places
        self._also_in = {
            specimen: {places[key] for key in keys if key in places} for specimen, keys in words.also_in.items()
        }

    def of(self, name: Name, result: Result, trail: SpecimenTrail, start: int, joined: bool) -> Grader | None:
        """None for a test of another specimen that the graph has no indicator for. `joined` is as in 尿肌酐."""
        place = name.by_specimen.get(BLOOD) if name.anywhere is None else name.anywhere
        usual = None if place is None else self._graders.at(place)
        if name.wording == "tg" and (thyroglobulin := self._thyroglobulin(result, trail, start)):
            return thyroglobulin
        if trail.specimen == BLOOD and not name.by_specimen:
            return usual
        lineage = self._words.lineage(trail.specimen)
        if BLOOD in lineage:
            return self._of_blood(name, usual, result, trail, start, joined)
        own = next((name.by_specimen[specimen] for specimen in lineage if specimen in name.by_specimen), None)
        if usual and own is None and usual.indicator.specimen in lineage:
            return usual
        if usual and not joined and self._is_blood_after_all(name, usual, result, trail, lineage):
            return usual
        if own is not None:
            return self._graders.at(own)
        if usual is None or self._is_shared(name, usual, lineage):
            return None
        if usual.indicator.specimen == BLOOD and (joined or (trail.hold is Hold.REPORT and _odd_unit(usual, result))):
            return None
        return usual

    def _thyroglobulin(self, result: Result, trail: SpecimenTrail, start: int) -> Grader | None:
        """Tg is triglyceride, unless its unit or else its neighbours are the thyroid's."""
        grader = self._graders.named("甲状腺球蛋白")
        if grader and isinstance(result, Figure) and result.unit:
            return None if _odd_unit(grader, result) else grader
        return grader if trail.is_beside(start, _THYROID_TESTS) and not trail.is_beside(start, _LIPID_TESTS) else None

    def _is_shared(self, name: Name, usual: Grader, lineage: tuple[str, ...]) -> bool:
        """Whether this specimen can have such a test. Urine and stool have no test that only blood has a name for."""
        if any(usual.place in self._also_in.get(specimen, ()) for specimen in lineage):
            return True
        if lineage[-1] in (URINE, STOOL):
            return any(specimen in (URINE, STOOL) for specimen in name.by_specimen)
        return bool(name.by_specimen)

    def _of_blood(
        self, name: Name, usual: Grader | None, result: Result, trail: SpecimenTrail, start: int, joined: bool
    ) -> Grader | None:
        lineage, by_specimen = self._words.lineage(trail.specimen), name.by_specimen
        for specimen in lineage:
            if specimen in by_specimen:
                return self._total_or_ionised(name, self._graders.at(by_specimen[specimen]), result)
        elsewhere = URINE in by_specimen or STOOL in by_specimen
        if usual and usual.indicator.specimen == STOOL:
            of_urine = URINE in by_specimen and trail.is_beside(start, _URINE_TESTS)
            if of_urine and trail.last_spoken_of(start, reach=200) in ("", URINE):
                return self._graders.at(by_specimen[URINE])
            return None if trail.last_spoken_of(start, reach=20) == FLUID else usual
        if joined or (usual and not (elsewhere and _is_not_of_blood(result, trail))):
            return usual
        guess = trail.last_spoken_of(start, reach=200)
        if not guess and usual and isinstance(result, Figure) and split_unit(result.unit)[1].endswith(("μl", "ul")):
            guess = URINE
        return self._graders.at(by_specimen[guess]) if guess in by_specimen else None

    def _total_or_ionised(self, name: Name, chosen: Grader, result: Result) -> Grader:
        """Outside a blood gas Ca2+ is total calcium, unless it is so low that it must be the ionised."""
        ionised = name.by_specimen.get(BLOOD_GAS)
        if ionised is None or ionised != name.anywhere or not isinstance(result, Figure):
            return chosen
        amount = result.number * (chosen.converter.of_figure(result, None) or 1)
        return self._graders.at(ionised) if chosen.indicator.grade(amount) == Grade.SEVERELY_LOW else chosen

    def _is_blood_after_all(
        self, name: Name, usual: Grader, result: Result, trail: SpecimenTrail, lineage: tuple[str, ...]
    ) -> bool:
        """Writers go on to blood without saying so: 尿蛋白(+)，白细胞12×10^9/L."""
        if usual.indicator.specimen != BLOOD:
            return False
        if name.wording.startswith(BLOOD):
            return True
        if not isinstance(result, Figure):
            return trail.hold is not Hold.REPORT and result.form != "sign" and result.form != "cells"
        firm, fluid = trail.hold is Hold.REPORT, FLUID in lineage
        if (split_unit(result.unit)[0] or 0) >= 9:
            return not (firm and fluid)
        if firm or (fluid and trail.hold is not Hold.MENTION):
            return False
        if not result.unit:
            return not usual.converter.base and result.number % 0.5 != 0  # a dipstick gives pH in halves
        return usual.converter.base != "/l" and usual.converter.of_unit(result.unit) is not None


def _is_not_of_blood(result: Result, trail: SpecimenTrail) -> bool:
    """Pluses, cells in a field, and counts far too small for blood."""
    if not isinstance(result, Figure):
        return result.form == "cells" or result.form == "sign"
    exponent, unit = split_unit(result.unit)
    if "hp" in unit or "高倍" in unit:
        return True
    few = exponent == 0 and unit.endswith(("/μl", "/ul")) and result.number < _FEWEST_BLOOD_CELLS_PER_MICROLITRE
    return trail.hold is not Hold.REPORT and ((few and unit[0] in "/个c") or (exponent == 6 and unit == "/l"))


def _odd_unit(grader: Grader, result: Result) -> bool:
    """A dipstick's creatinine is in mmol/L, and blood's never is."""
    if not isinstance(result, Figure) or not result.unit:
        return False
    factor = grader.converter.of_unit(result.unit)
    return factor is None or not 0.01 < factor < 100
