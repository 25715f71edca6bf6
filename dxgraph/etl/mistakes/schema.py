"""The fields that each label and type may have, what their values mean, and which labels each type joins."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, cast

from dxgraph.domain import network, tcm
from dxgraph.domain.characters import fold, key_of
from dxgraph.domain.patient import OLDEST, parse_age
from dxgraph.domain.spellings import EITHER_SEX, word_among
from dxgraph.etl.icd_codes import ICD10
from dxgraph.labs.ranges import CUTOFF_NAMES, Grade


class Field(NamedTuple):
    """`read` gives a value as predictors expect it, or raises ValueError. A `vital` one is never guessed or skipped."""

    read: Callable[[Any], Any]
    wanted: str
    words: Collection[str] = ()
    vital: bool = False


def _choice(words: Collection[str], vital: bool = False) -> Field:
    def read(value: Any) -> str:
        if word := value if isinstance(value, str) and value in words else word_among(words, _text(value)):
            return word
        raise ValueError

    return Field(read, f"one of {', '.join(words)}", words, vital)


def _text(value: Any) -> str:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if not isinstance(value, str):
        raise ValueError
    return value


def _items(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    return [item.strip() for item in re.split("[|｜]", value) if item.strip()] if isinstance(value, str) else [value]


def _texts(value: Any) -> list[str]:
    return list(map(_text, _items(value)))


def _number(value: Any, least: float = -math.inf, most: float = math.inf) -> float:
    number = value if type(value) in (int, float) else float(fold(_text(value)))
    if not (math.isfinite(number) and least <= number <= most):
        raise ValueError
    return cast(float, number)


def _age(value: Any) -> float:
    return _number(
        years if isinstance(value, str) and (years := parse_age(value)) is not None else value, 0, 2 * OLDEST
    )


def _prevalence(value: Any) -> list[float]:
    if len(rates := _items(value)) not in (1, len(network.AGE_BANDS) + 1):
        raise ValueError
    return [_number(rate, least=0) for rate in rates]


def _flag(value: Any) -> bool:
    return bool(_choice(("yes", "no")).read(str(value)) == "yes")


def _sex(value: Any) -> str | None:
    return None if key_of(_text(value)) in ("", *EITHER_SEX) else _choice(network.SEXES).read(value)


def _code(value: Any) -> str:
    if ICD10.fullmatch(written := _text(value)):
        return written
    key = key_of(written)
    if not ICD10.fullmatch(code := key[:1].upper() + key[1:].upper().replace("X", "x")):
        raise ValueError
    return code


_TEXT, _TEXTS = Field(_text, "text"), Field(_texts, "a list of texts")
_NUMBER = Field(_number, "a number")
_NUMBERS = Field(lambda value: list(map(_number, _items(value))), "a list of numbers")
_FLAG = Field(_flag, "true or false")
_AGE = Field(_age, "a number of years", vital=True)
_PEOPLE = {"sex": Field(_sex, "male or female", network.SEXES, vital=True), "age_min": _AGE, "age_max": _AGE}
# A day that was set in Browser may be one of Neo4j's dates.
_REVIEW = {"reviewed_by": _TEXT, "reviewed_on": Field(str, "a day")}
_GRADE_REVIEW = {**_REVIEW, "reviewed_grade": _choice((*network.GRADES, *network.CONTRADICTIONS))}
_DIAGNOSIS = {"icd10": Field(_code, "a code like K35.800"), "course": _choice(network.COURSES), **_PEOPLE, **_REVIEW}
_WHEN = _choice(network.TIMES)
_KINDS = (*network.MANIFESTATION_KINDS, *network.RESULT_KINDS, "other", *tcm.FINDING_KINDS)
_DIRECTIONS = ("high", "low", "very high", "very low", "between", ">", ">=", "<", "<=")

NODE_FIELDS: Mapping[str, Mapping[str, Field]] = {
    "Disease": {
        **_DIAGNOSIS,
        "prevalence": Field(_prevalence, f"1 or {len(network.AGE_BANDS) + 1} numbers, none negative"),
        "urgency": _choice(network.URGENCIES, vital=True),
        "lethal": _FLAG._replace(vital=True),
        "nonspecific": _FLAG,
        "departments": _TEXTS,
        "needs_test": _FLAG,
    },
    "Finding": {
        **_DIAGNOSIS,
        "kind": _choice(tuple(dict.fromkeys(_KINDS))),
        "tcm_kind": _choice(tcm.FINDING_KINDS),
        "alarm": _FLAG._replace(vital=True),
    },
    "Term": {"role": _choice(network.ROLES), "tcm_role": _choice(network.ROLES)},
    "Examination": {"invasive": _FLAG},
    "Indicator": {
        **dict.fromkeys(("unit", "specimen", "formula", "otherwise", "then"), _TEXT),
        **dict.fromkeys(("short_names", "factors", "includes"), _TEXTS),
        **dict.fromkeys(("min", "max"), _NUMBER),
        "qualitative": _FLAG,
    },
    "Range": {
        **_PEOPLE,
        "cutoffs": _NUMBERS,
        "cutoff_names": Field(lambda names: list(map(_choice(CUTOFF_NAMES).read, _items(names))), "cut-offs' names"),
    },
    "LabValue": {"value": _NUMBER},
    "Element": {"kind": _choice(tcm.ELEMENT_KINDS), "pattern": _TEXT},
    "Syndrome": {},
}
EDGE_FIELDS: Mapping[str, Mapping[str, Field]] = {
    "INDICATES": {"grade": _choice(network.GRADES), "when": _WHEN, **_GRADE_REVIEW},
    "CONTRADICTS": {"grade": _choice(network.CONTRADICTIONS), "when": _WHEN, **_GRADE_REVIEW},
    "REQUIRES": {"when": _WHEN, **_REVIEW},
    "HAS_DIFFERENTIAL": {"rank": Field(lambda rank: _number(rank, least=1), "1 or more"), "told_by": _TEXTS, **_REVIEW},
    "COMPOSED_OF": {"slots": _TEXTS},
    "MEASURED_BY": {"direction": _choice(_DIRECTIONS), "threshold": _NUMBER, "limits": _NUMBERS},
    "SUGGESTS": {"weight": _NUMBER},
}
NEEDED_FIELDS = {"INDICATES": "grade", "CONTRADICTS": "grade", "COMPOSED_OF": "slots", "MEASURED_BY": "direction"}
CONCEPTS = (*NODE_FIELDS, "Alias", "Entity", "TcmEntity")


def _pairs(starts: str, ends: str) -> frozenset[tuple[str, str]]:
    return frozenset((start, end) for start in starts.split() for end in ends.split())


_HIERARCHIES = frozenset((label, label) for label in ("Disease", "Finding", "Term", "Syndrome"))
ENDS: Mapping[str, frozenset[tuple[str, str]]] = {
    **dict.fromkeys(("INDICATES", "CONTRADICTS"), _pairs("Finding Disease", "Disease")),
    "REQUIRES": _pairs("Disease", "Finding Disease"),
    "IS_A": _HIERARCHIES | _pairs("Disease", "Finding") | _pairs("Finding", "Disease"),
    **dict.fromkeys(("HAS_COMPLICATION", "HAS_DIFFERENTIAL"), _pairs("Disease", "Disease")),
    "COMPOSED_OF": _pairs("Finding Disease", "Term Finding Disease"),
    "RESULT_OF": _pairs("Finding", "Examination"),
    "NEEDS_CHECK": _pairs("Disease", "Examination"),
    "MEASURED_BY": _pairs("Finding", "Indicator"),
    **dict.fromkeys(("HAS_RANGE", "HAS_CRITICAL_LIMITS"), _pairs("Indicator", "Range")),
    **dict.fromkeys(Grade.__members__, _pairs("Indicator", "LabValue")),
    "SUGGESTS": _pairs("Finding", "Element"),
    "HAS_ELEMENT": _pairs("Syndrome", "Element"),
    "SEEN_IN": _pairs("Finding", "Syndrome"),
    "NAMES": _pairs("Alias", " ".join(label for label in CONCEPTS if label != "Alias")),
    "RELATED": _pairs(" ".join(CONCEPTS), " ".join(CONCEPTS)),
}


def crossed_ages(properties: Mapping[str, Any]) -> str | None:
    youngest, oldest = properties.get("age_min"), properties.get("age_max")
    if isinstance(youngest, int | float) and isinstance(oldest, int | float) and youngest > oldest:
        return f"`age_min` {youngest:g} is above `age_max` {oldest:g}, so it could befall nobody"
    return None
