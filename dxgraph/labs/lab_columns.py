"""One column of results: surveyed whole to settle its unit, and then read cell by cell."""

from array import array
from collections import defaultdict
from functools import lru_cache
from statistics import median
from typing import NamedTuple

from dxgraph.domain.screening import ColumnReading, LabValue
from dxgraph.labs.column_units import ColumnUnits
from dxgraph.labs.headers import Heading
from dxgraph.labs.indicators import Indicator
from dxgraph.labs.panel import ANALYTES, GLUCOSE, HBA1C
from dxgraph.labs.result_cells import OFF_SCALE, Written, is_dipstick, numbers_in, read_result

# WHO's criteria for diabetes. They decide a diagnosis, so a hospital's reference ranges do not move them.
_FASTING_GLUCOSE, _OTHER_GLUCOSE, _HBA1C = 7.0, 11.1, 6.5
# Its impaired fasting glucose, and impaired tolerance.
_BORDERLINE_FASTING, _BORDERLINE_OTHER = 6.1, 7.8
_HYPOGLYCAEMIC, _DIABETIC_MG_DL = 3.0, 126
# In mmol/L. Fibrinogen's usual 2 to 4 g/L falls below if it has no unit, and above if it is in mg/dL.
_UNLIKE_FIBRINOGEN = 4.2, 10.0
_ANALYTES = {analyte.indicator: analyte for analyte in ANALYTES}


class Flag(NamedTuple):
    text: str
    borderline: bool = False


class Reading(NamedTuple):
    value: LabValue | None = None
    warning: str | None = None
    flag: Flag | None = None


class LabColumn:
    """`confirmed` is a unit that the user gave, which is believed."""

    def __init__(self, header: str, heading: Heading, indicator: Indicator, confirmed: str = "") -> None:
        self.header, self.name, self._indicator = header, heading.indicator, indicator
        self._units = ColumnUnits(_ANALYTES[self.name], indicator, heading)
        self._unit = confirmed or heading.unit
        self._basis = "option" if confirmed else "header"
        self._numbers: dict[str, array[float]] = defaultdict(lambda: array("f"))
        glucose = _FASTING_GLUCOSE if heading.fasting else _OTHER_GLUCOSE
        self._diabetic = {GLUCOSE.indicator: glucose, HBA1C.indicator: _HBA1C}.get(self.name)
        borderline = _BORDERLINE_FASTING if heading.fasting else _BORDERLINE_OTHER
        self._borderline = borderline if self.name == GLUCOSE.indicator else None
        self._doubtful, self._dipstick = heading.doubtful and not confirmed, False
        self._flags_unread = False
        self.read = lru_cache(maxsize=1 << 14)(self._read)

    def survey(self, cell: str) -> None:
        if type(written := read_result(cell)) is Written and 1e-6 < written.number < 1e9:
            self._numbers[written.unit].append(written.number)
        elif cell and is_dipstick(cell):
            self._dipstick = True
        elif isinstance(written, str) and self._flag_unread(cell, written):
            self._flags_unread = True

    @property
    def has_results(self) -> bool:
        return bool(self._numbers) or self._flags_unread

    @property
    def is_urine(self) -> bool:
        """A urine panel has its own 葡萄糖 and 胆红素, which read 阴性 or 2+."""
        return self._dipstick and not self.has_results

    def settle(self) -> ColumnReading:
        """After the survey. Raises ValueError if the unit is unknown, doubtful or wrong."""
        if self._unit and not self._units.conversion(self._unit):
            raise ValueError(f"is in {self._unit}, which is no known unit of {self.name}")
        if "" in self._numbers and not self._unit:
            self._unit, self._basis = self._units.infer(self._numbers[""]), "values"
        for unit, numbers in self._numbers.items():
            if self._doubtful:
                self._rule_out_fibrinogen(median(numbers), unit or self._unit)
            if self._basis != "option" and self._units.conversion(unit or self._unit):
                self._units.check(numbers, unit or self._unit)
        units = dict.fromkeys(unit or self._unit for unit in self._numbers)
        basis = self._basis if "" in self._numbers else "cells" if units else "empty"
        self._numbers.clear()
        return ColumnReading(self.header, self.name, ", ".join(units), basis)

    def _rule_out_fibrinogen(self, middle: float, unit: str) -> None:
        if unit == "mmol/L" and self._basis != "values":
            return
        convert, (low, high) = self._units.conversion(unit), _UNLIKE_FIBRINOGEN
        if unit == "g/L" or (convert and not low <= convert(middle) <= high):
            raise ValueError("could be fasting glucose or fibrinogen")

    def _read(self, cell: str) -> Reading:
        if (written := read_result(cell)) is None:
            return Reading()
        if self.name == GLUCOSE.indicator and cell.strip().lower() in ("lo", "low"):
            return Reading(warning=self._hypoglycaemia())
        if isinstance(written, str):
            return self._left_out(written)._replace(flag=self._flag_unread(cell, written))
        unit = written.unit or self._unit
        if written.number <= 0 or not unit:
            return self._left_out("is impossible")
        if not (convert := self._units.conversion(unit)):
            return self._left_out(f"is in no unit of {self.name}")
        if not self._indicator.plausible(value := convert(written.number)):
            diabetic_anyway = self.name == GLUCOSE.indicator and _DIABETIC_MG_DL <= written.number < 1000
            flag = Flag(f"{self.name} is diabetic in any unit") if diabetic_anyway else None
            return self._left_out(f"is impossible in {unit}")._replace(flag=flag)
        warning = None
        if self._basis != "option":
            if self._units.absurd(value):
                return self._left_out(f"is beyond belief in {unit}")._replace(flag=self._flag(value, written.bound))
            if other := self._units.stray(written.number, unit):
                warning = f"{self.header} is extreme in {unit}, and would be ordinary in {other}. Check it."
        if self.name == GLUCOSE.indicator and value < _HYPOGLYCAEMIC:
            warning = self._hypoglycaemia()
        return Reading(LabValue(value, self.header, unit, written.bound), warning, self._flag(value, written.bound))

    def _flag(self, value: float, bound: str = "") -> Flag | None:
        if self._diabetic is None or bound == "<":
            return None
        # 126 mg/dL is the American limit, and converts to a shade under 7.0.
        if value >= self._diabetic - 0.008:
            return Flag(f"{self.name} {value:.1f} {self._indicator.unit} ≥ {self._diabetic}")
        if self._borderline and value >= self._borderline:
            return Flag(f"{self.name} {round(value, 2):g} {self._indicator.unit} ≥ {self._borderline}", borderline=True)
        return None

    def _flag_unread(self, cell: str, cause: str) -> Flag | None:
        """The highest results are those that labs write remarks on, and no remark may cost a referral."""
        if self._diabetic is None:
            return None
        if cause == OFF_SCALE:
            return Flag(f"{self.name} {OFF_SCALE}")
        convert = self._units.conversion(self._unit or self._indicator.unit)
        values = [convert(number) for number in numbers_in(cell)] if convert else []
        return self._flag(max(filter(self._indicator.plausible, values), default=0))

    def _hypoglycaemia(self) -> str:
        return f"{self.header} is under {_HYPOGLYCAEMIC} mmol/L, which is hypoglycaemia. It needs attention now."

    def _left_out(self, cause: str) -> Reading:
        # A row that has shifted may have a name here, so the cell is not quoted.
        return Reading(warning=f"{self.header} {cause}, and was left out.")
