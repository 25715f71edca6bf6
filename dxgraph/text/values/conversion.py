"""Which unit a figure is in, where the note leaves it out or writes it in its own way."""

from dxgraph.labs.indicators import Indicator
from dxgraph.labs.ranges import Range
from dxgraph.labs.units import parse_unit
from dxgraph.text.values.figures import Figure
from dxgraph.text.values.notation import is_logarithm, split_unit

_NEED_A_UNIT = ("m", "titre")  # 胆总管 12 may be anything
_FAHRENHEIT = ("°f", "℉")
_PER_DAY = "/24h"
_SPOKEN_IN_GRAMS = "血红蛋白"  # 6克 is 6 g/dL; of another protein it is a dose
_MARROW_CELLS = ("原始", "原幼", "早幼")  # a bare 0.86 of these is 86%, however few are normal
_THOUSANDTHS = ("g", "ms")  # a bare 3.2 is in kilograms, and 0.24 in seconds


class Converter:
    """Factors into the unit of one indicator."""

    def __init__(self, indicator: Indicator) -> None:
        self._indicator = indicator
        self.base = parse_unit(indicator.unit).base
        self._factors: dict[str, float | None] = {}

    def of_unit(self, written: str) -> float | None:
        """None if it is no unit of this indicator."""
        try:
            return self._factors[written]
        except KeyError:
            return self._factors.setdefault(written, self._work_out(written))

    def of_figure(self, figure: Figure, normal: Range | None) -> float | None:
        """None if the figure is not a result of this indicator: a dose, a size, a count of something else."""
        if self.base == "%" and figure.number <= 1 and figure.unit in ("", "%"):
            of_marrow = not figure.unit and len(figure.digits) > 3 and self._indicator.name.startswith(_MARROW_CELLS)
            return 100.0 if of_marrow or _is_fraction(figure, normal) else 1.0
        if figure.unit in ("克", "g") and self._indicator.name == _SPOKEN_IN_GRAMS:
            return 10.0 if figure.number < 20 else 1.0
        if figure.unit:
            return self.of_unit(figure.unit)
        indicator = self._indicator
        if self.base in _NEED_A_UNIT or (indicator.qualitative and not self.base):
            return None
        if indicator.unit in _THOUSANDTHS and normal and figure.number < normal.low / 10:
            return 1000.0 if "." in figure.digits and figure.number * 1000 < normal.high * 3 else None
        if self.base == "/l" and (figure.number > indicator.maximum >= 100 or "万" in figure.digits):
            return self.of_unit("/mm3") if figure.number >= 1000 else 1.0
        if figure.second and figure.number < 30 and self.base == "mmhg":
            return self.of_unit("kpa")
        return 1.0

    def rivals(self) -> list[float]:
        """The factors of other usual units that are far from this one: a bare 90 may be glucose in mg/dL."""
        factors = [factor for factor in self._indicator.factors.values() if not 0.1 < factor < 10]
        return [*factors, 10.0, 0.01] if self._indicator.unit == "g/L" else factors

    def near_rivals(self) -> list[float]:
        """Those so near that a bare number may be usual in both: BUN 18 is high in mmol/L, and normal in mg/dL."""
        return [factor for factor in self._indicator.factors.values() if 0.3 < factor < 0.7 and self.base == "mol/l"]

    def _work_out(self, written: str) -> float | None:
        indicator = self._indicator
        exponent, unit = split_unit(written)
        if unit in _FAHRENHEIT and self.base == "℃":
            return 1 / 1.8
        if unit == "%" and indicator.formula and not self.base:
            return 0.01
        if not unit:
            factor = indicator.factor("/l") if self.base == "/l" else None if not self.base else 1.0
        else:
            factor = indicator.factor(unit.removesuffix("单位") if unit.endswith("氏单位") else unit)
            if factor is None and self.base.endswith(_PER_DAY):
                factor = indicator.factor(unit + _PER_DAY)
        return factor and (1.0 if exponent is None else factor * 10**exponent)


def amount_of(figure: Figure, factor: float, normal: Range | None, signed: bool) -> float:
    """The figure as one number in the indicator's unit. A dash is a minus sign only if the indicator is `signed`."""
    number = -figure.number if signed and figure.negative else figure.number
    # Of 39~40℃ the upper end counts, and of a range that is mostly low, the lower.
    if figure.upper is not None and not (normal and (number + figure.upper) / 2 * factor < normal.low):
        number = max(number, figure.upper)
    if figure.unit and is_logarithm(figure.unit):
        number = 10 ** min(number, 99)
    if figure.unit in _FAHRENHEIT:
        number -= 32
    if len(figure.bound) == 1:
        number += abs(number) * (0.001 if figure.bound == ">" else -0.001)
    # Rounded, so that 0.75 as a percentage lands on the cut-off of 75 and not beside it.
    return number if factor == 1 else round(number * factor, 9)


def _is_fraction(figure: Figure, normal: Range | None) -> bool:
    """N 0.85 is 85%, but eosinophils of 0.8 are 0.8%."""
    precise = len(figure.digits.partition(".")[2]) >= 2
    far_too_low = normal is not None and figure.number < normal.low / 5
    if figure.unit:
        return far_too_low and precise
    return far_too_low or (
        precise and figure.number < 0.5 and not (normal and normal.high <= 2 and figure.number > 0.2)
    )
