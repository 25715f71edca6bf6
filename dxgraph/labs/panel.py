"""The columns of a check-up table that screening reads, and what their values are usually like."""

import math
from typing import NamedTuple


class Analyte(NamedTuple):
    """`indicator` is its name in the graph, and `units` are those that labs use, the Chinese one first.

    `typical` is an adult's value in the indicator's unit. On a log scale, `spread` is the standard deviation among
    people, and `drift` that among the medians of populations. They only tell units apart, so they need not be exact.
    """

    indicator: str
    english: str
    units: tuple[str, ...]
    typical: float
    spread: float
    drift: float = 0.15

    def surprise(self, median: float, count: int = 1) -> float:
        """The squared number of standard deviations by which the median of `count` values is off."""
        return math.log(median / self.typical) ** 2 / (self.spread**2 / count + self.drift**2)


_ENZYME, _LIPID = ("U/L", "μkat/L"), ("mmol/L", "mg/dL")
# TH-SAC's 11. Its convolutions see neighbours, so related ones stand together.
PANEL = (
    Analyte("BMI", "BMI", ("kg/m2",), 25, 0.2, 0.12),
    Analyte("ALT", "ALT", _ENZYME, 22, 0.65, 0.3),
    Analyte("AST", "AST", _ENZYME, 23, 0.5, 0.3),
    Analyte("白蛋白", "albumin", ("g/L", "g/dL"), 42, 0.15),
    Analyte("总胆红素", "total bilirubin", ("μmol/L", "mg/dL"), 11, 0.48, 0.25),
    Analyte("肌酐", "creatinine", ("μmol/L", "mg/dL", "mmol/L"), 74, 0.35, 0.2),
    Analyte("尿素", "urea", ("mmol/L", "mg/dL"), 4.9, 0.32),
    Analyte("总胆固醇", "total cholesterol", _LIPID, 4.9, 0.25),
    Analyte("甘油三酯", "triglycerides", _LIPID, 1.4, 0.65, 0.25),
    Analyte("低密度脂蛋白", "LDL", _LIPID, 2.9, 0.35, 0.2),
    Analyte("高密度脂蛋白", "HDL", _LIPID, 1.3, 0.3, 0.2),
)
HEIGHT = Analyte("身高", "height", ("cm", "m", "in"), 166, 0.07, 0.06)
WEIGHT = Analyte("体重", "weight", ("kg", "斤", "lb"), 69, 0.21, 0.12)
GLUCOSE = Analyte("血糖", "glucose", ("mmol/L", "mg/dL"), 6, 0.35, 0.35)
HBA1C = Analyte("糖化血红蛋白", "HbA1c", ("%", "mmol/mol"), 6, 0.2, 0.2)
ANALYTES = (*PANEL, HEIGHT, WEIGHT, GLUCOSE, HBA1C)

# A person is a row of numbers: the panel in the indicators' units, the age, and 1 for male. NaN is unknown.
INPUTS = (*(analyte.indicator for analyte in PANEL), "年龄", "性别")
AGE, SEX = len(PANEL), len(PANEL) + 1
AGE_AND_SEX = INPUTS[AGE:]
FEWEST_INDICATORS = 6
