"""Screening results in tables and in the terminal."""

from collections.abc import Iterator

from dxgraph.domain.screening import Screening
from dxgraph.files.output import Cell
from dxgraph.labs.checkups import CheckupTable
from dxgraph.labs.panel import AGE, INPUTS
from dxgraph.reports.tables import listed, result_cells
from dxgraph.reports.terminal import printable, result_lines

_EFFECTS_SHOWN = 4
_BASES = {
    "header": "as the table says",
    "cells": "as its cells say",
    "values": "judged from its values",
    "option": "as you said",
    "empty": "it holds no usable number",
}


def column_lines(table: CheckupTable) -> Iterator[str]:
    """Which column became which indicator, in which unit."""
    yield printable(f"Columns of {table.source}:")
    for found in table.columns:
        basis = f" ({_BASES[found.basis]})" if found.basis else ""
        yield printable(f"  {found.column} → {found.indicator}{f' in {found.unit}' if found.unit else ''}{basis}")
    read = {found.indicator for found in table.columns}
    read |= {"BMI"} if {"身高", "体重"} <= read else set()
    if lacking := [name for name in INPUTS if name not in read]:
        yield f"  Not found: {', '.join(lacking)}"
    if table.unread:
        yield printable(f"  Not read: {', '.join(header[:30] for header in table.unread)}")
    yield ""


def _effects(result: Screening, sign: int) -> list[str]:
    """In percentage points."""
    moved = [effect for effect in result.effects if effect.change * sign > 0][:_EFFECTS_SHOWN]
    return [f"{effect.name} {100 * effect.change:+.1f}" for effect in moved]


def _sensitivity(result: Screening) -> str:
    if result.sensitivity is None:
        return ". Its sensitivity is unknown until the model is recalibrated on enough people of this age"
    return f", for a sensitivity of {result.sensitivity:.0%} {'over all ages' if result.age is None else 'at this age'}"


@result_cells.register
def _screening_cells(result: Screening) -> dict[str, Cell]:
    cells: dict[str, Cell] = {
        "risk": result.risk,
        "refer": None if result.refer is None else "yes" if result.refer else "no",
        "flags": listed(result.flags),
        "borderline": listed(result.borderline),
        "reason": result.reason,
        "raised_by": listed(_effects(result, 1)),
        "lowered_by": listed(_effects(result, -1)),
        "warnings": listed(result.warnings),
    }
    values = {found.name: found for found in result.indicators}
    for name in INPUTS[:AGE]:
        found = values.get(name)
        cells[name] = str(found) if found else None
        cells[f"{name}_grade"] = found.grade if found else None
    return cells | {
        "condition": result.condition,
        "threshold": result.threshold,
        "sensitivity": result.sensitivity,
        "read_from": listed(f"{found.column} → {found.name} [{found.column_unit}]" for found in result.indicators),
    }


@result_lines.register
def _screening_lines(result: Screening) -> Iterator[str]:
    if result.flags:
        yield "In the diabetic range, so refer whatever the risk: " + ", ".join(result.flags)
    if result.borderline:
        yield "Raised, though under the diabetic range, so refer whatever the risk: " + ", ".join(result.borderline)
    if result.risk is None:
        yield f"Not scored. {result.reason}"
    else:
        yield (
            f"Risk of {result.condition} {result.risk:.1%}: {'refer' if result.refer else 'not referred'}. "
            f"The threshold is {result.threshold:.1%}{_sensitivity(result)}."
        )
    for verb, sign in (("raised", 1), ("lowered", -1)):
        if moved := _effects(result, sign):
            yield f"  {verb} by (points): {', '.join(moved)}"
    grades: dict[str, list[str]] = {}
    for found in sorted(result.indicators, key=lambda found: found.grade == "normal"):
        grades.setdefault(found.grade or "no range", []).append(f"{found.name} {found}")
    yield from (f"  {grade}: {', '.join(values)}" for grade, values in grades.items())
    yield from (f"Warning: {warning}" for warning in result.warnings)
