"""Rows of indicator, range and critical-limit tables, and the `measure` column of a finding, as nodes and facts."""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

from dxgraph.domain.facts import Fact, Node, Ref
from dxgraph.errors import InputError
from dxgraph.etl import cells
from dxgraph.files.rows import Row
from dxgraph.labs.indicators import indicator_of
from dxgraph.labs.measures import measure_properties, split_measure
from dxgraph.labs.ranges import CUTOFF_NAMES, Grade, Range, range_of

HIGHEST, LOWEST, UNKNOWN = "<HIGHEST>", "<LOWEST>", "<UNK>"
USUAL_VALUES_PER_GRADE, MOST_VALUES_PER_GRADE = 4, 200
_STRATUM = ("sex", "age_min", "age_max")
_SEXES = {"male": "male", "female": "female", "男": "male", "女": "female"}


@contextmanager
def _faults_of(origin: str) -> Iterator[None]:
    try:
        yield
    except ValueError as fault:
        raise InputError(f"{origin}: {fault}.") from fault


def _number(row: Row, column: str) -> float | None:
    """Unlike the network's numbers, these may be negative (base excess)."""
    if not (cell := row.cells.get(column, "")):
        return None
    try:
        number = float(cell)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{row.origin}: `{column}` is {cell!r}, but must be a number.")
    return number


def indicator_row(row: Row) -> Iterator[Node | Fact]:
    name = cells.required(row, "indicator")
    qualitative = cells.choice(row, "qualitative", ("yes", "no"))
    node = cells.define(
        row,
        "Indicator",
        name,
        **{column: row.cells.get(column) or None for column in ("unit", "specimen", "formula", "otherwise", "then")},
        **{column: cells.items(row, column) or None for column in ("short_names", "factors", "includes")},
        min=_number(row, "min"),
        max=_number(row, "max"),
        qualitative=qualitative and qualitative == "yes",
    )
    with _faults_of(row.origin):
        indicator_of(name, node.properties)
    yield node
    yield from cells.aliases(row, "aliases", Ref("Indicator", name))


def _range_node(row: Row, subject: str, cutoff_names: Sequence[str]) -> tuple[Node, Range]:
    cutoffs = {name: number for name in cutoff_names if (number := _number(row, name)) is not None}
    people = {
        "sex": _SEXES.get(cells.choice(row, "sex", tuple(_SEXES)) or ""),
        "age_min": _number(row, "age_min"),
        "age_max": _number(row, "age_max"),
    }
    stratum = {field: value for field, value in people.items() if value is not None}
    properties = {**stratum, "cutoffs": list(cutoffs.values()), "cutoff_names": list(cutoffs)}
    with _faults_of(row.origin):
        graded = range_of(properties)
    # The digest keeps a hospital's range apart from the bundled one for the same people.
    name = f"{subject}{_people(graded)} #{zlib.crc32(repr(cutoffs).encode()) & 0xFFFF:04x}"
    return cells.define(row, "Range", name, **properties, standard=row.cells.get("standard") or None), graded


def critical_row(row: Row) -> Iterator[Node | Fact]:
    """The limits at or beyond which a value is critical."""
    indicator = Ref("Indicator", cells.required(row, "critical_of"))
    node, limits = _range_node(row, f"{indicator.name} critical", ("low", "high"))
    if limits.low == limits.high:
        raise InputError(f"{row.origin}: `low` must be below `high`, or every value would be critical.")
    yield node
    yield Fact(indicator, "HAS_CRITICAL_LIMITS", Ref("Range", node.name), {}, row.origin)


def range_row(row: Row) -> Iterator[Node | Fact]:
    """A range, and the (indicator, grade, value) triples that follow from it."""
    indicator = Ref("Indicator", cells.required(row, "range_of"))
    defined, graded = _range_node(row, indicator.name, CUTOFF_NAMES)
    yield defined
    yield Fact(indicator, "HAS_RANGE", Ref("Range", defined.name), {}, row.origin)

    stratum = {field: defined.properties[field] for field in _STRATUM if field in defined.properties}
    count = _number(row, "values_per_grade")
    if count is not None and count not in range(MOST_VALUES_PER_GRADE + 1):
        raise InputError(f"{row.origin}: `values_per_grade` must be a whole number up to {MOST_VALUES_PER_GRADE}.")
    for value in _sample_values(graded, USUAL_VALUES_PER_GRADE if count is None else int(count)):
        # One value may have a different grade for other people, so each stratum has its own.
        node = Node("LabValue", f"{indicator.name} {value:g}{_people(graded)}", {"value": value}, row.origin)
        yield node
        yield Fact(indicator, graded.grade(value).name, Ref("LabValue", node.name), stratum, row.origin)
    yield Node("LabValue", UNKNOWN, {}, row.origin)
    for beyond, limit, grade in ((LOWEST, graded.low, Grade.SEVERELY_LOW), (HIGHEST, graded.high, Grade.SEVERELY_HIGH)):
        if math.isfinite(limit):
            yield Node("LabValue", beyond, {}, row.origin)
            yield Fact(indicator, grade.name, Ref("LabValue", beyond), {}, row.origin)


def _people(graded: Range) -> str:
    ages = f"{graded.age_min:g}+" if math.isinf(graded.age_max) else f"{graded.age_min:g}-{graded.age_max:g}"
    described = ", ".join(part for part in (graded.sex, ages) if part and part != "0+")
    return f" ({described})" if described else ""


def _sample_values(graded: Range, count: int) -> list[float]:
    """Evenly spaced values inside each grade. The outer grades end at zero, and at twice the last cut-off."""
    limits = sorted(set(filter(math.isfinite, graded.cutoffs)))
    limits = sorted({limits[0] - abs(limits[0]), *limits, limits[-1] + abs(limits[-1])})
    steps = [(step + 0.5) / count for step in range(count)]
    return sorted({float(f"{low + (high - low) * step:.4g}") for low, high in pairwise(limits) for step in steps})


def measure_facts(finding: Ref, cell: str, origin: str) -> Iterator[Fact]:
    """One MEASURED_BY fact for each indicator in a cell such as `收缩压 high|舒张压>=90`."""
    conditions = defaultdict(list)
    with _faults_of(origin):
        for written in filter(str.strip, cell.replace("｜", "|").split("|")):
            indicator, condition = split_measure(written)
            conditions[indicator].append(condition)
        for indicator, stated in conditions.items():
            yield Fact(finding, "MEASURED_BY", Ref("Indicator", indicator), measure_properties(stated), origin)
