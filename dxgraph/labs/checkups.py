"""A check-up table as labs export it. It is read twice: once to settle each column's unit, and once for its people."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from dxgraph.domain.patient import parse_sex
from dxgraph.domain.screening import Checkup, ColumnReading, LabValue
from dxgraph.errors import InputError
from dxgraph.files.columns import IDS
from dxgraph.files.header_names import find, first_of, plain
from dxgraph.files.patient_rows import known_columns, patient_rows, require_header
from dxgraph.files.people import SEXES, AgeColumns, age_part, is_coded_from_zero
from dxgraph.files.repeats import reporting_repeats
from dxgraph.files.rows import Row, rows_from
from dxgraph.labs.headers import Headers, unit_spelling
from dxgraph.labs.indicators import Indicator
from dxgraph.labs.lab_columns import LabColumn
from dxgraph.labs.panel import AGE, FEWEST_INDICATORS, GLUCOSE, HEIGHT, INPUTS, SEX, WEIGHT
from dxgraph.labs.result_cells import Written, read_result

# A file's Path, a data frame, one mapping or several.
Table = os.PathLike[str] | Iterable[Any]

_IDS = (
    *IDS[:-1],
    "体检号",
    "体检编号",
    "体检流水号",
    "个人编码",
    "个人编号",
    "人员编号",
    "档案号",
    "档案编号",
    "样本号",
    "条码号",
    "seqn",
    IDS[-1],
)
_PANEL = frozenset(INPUTS[:AGE])
_parse_sex = lru_cache(maxsize=64)(parse_sex)


@dataclass(frozen=True)
class TableOptions:
    """`columns` maps a header to its indicator, and `units` a header to its unit. `ignore` lists headers to skip."""

    columns: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    ignore: Sequence[str] = ()


class CheckupTable:
    """Making one surveys the table, and raises InputError for a column that cannot be trusted."""

    def __init__(
        self,
        table: Table,
        indicators: Mapping[str, Indicator],
        options: TableOptions | None = None,
        id_column: str | None = None,
        keep: Sequence[str] = (),
    ) -> None:
        self._indicators, self._names, self._options = indicators, Headers(indicators), options or TableOptions()
        self._named = [*filter(None, [id_column]), *keep, *self._options.columns, *self._options.units]
        if isinstance(table, str):
            raise InputError("A check-up table is a Path, a data frame or mappings, and not a str.")
        if isinstance(table, os.PathLike):
            self.source, self._held = os.fspath(table), None
        else:
            self.source, self._held = "records", list(rows_from([table] if isinstance(table, Mapping) else table))
        self._headers = self._all_headers()
        ignored = {self._key(name) for name in self._options.ignore}
        keys = [key for key in self._headers if key not in ignored]
        self._id = self._key(id_column) if id_column else first_of(_IDS, keys)
        self._sex, self._age = first_of(SEXES, keys), AgeColumns.among(keys)
        self._kept = {name: self._key(name) for name in keep}
        self._has_unit_row = False
        self._labs = self._lab_columns(keys)
        self.columns = self._survey()
        used = {self._id, self._sex, *self._age.keys, *self._labs, *self._kept.values()}
        self.unread = [header for key, header in self._headers.items() if key not in used and header]

    def __iter__(self) -> Iterator[Checkup]:
        rows = islice(self._rows(), self._has_unit_row, None)
        return reporting_repeats((self._checkup(row, place) for place, row in enumerate(rows, 1)), self.source)

    def _rows(self) -> Iterator[Row]:
        return iter(self._held) if self._held is not None else patient_rows(Path(self.source), self._expects)

    def _expects(self, key: str) -> bool:
        return bool(plain(key) in (*_IDS, *SEXES) or age_part(key) or self._names.read(key) or find(key, self._named))

    def _all_headers(self) -> dict[str, str]:
        rows = self._rows()
        head = list(islice(rows, 2))
        # A grid's rows share one header. Objects may each leave fields out.
        shared = len(head) == 2 and head[0].headers and head[0].headers is head[1].headers
        headers = {key: name for row in (head if shared else chain(head, rows)) for key, name in row.headers.items()}
        if not headers:
            raise InputError((head[0].error if head else None) or f"{self.source}: there are no rows in it.")
        require_header(self.source, headers, self._expects)
        return headers

    def _key(self, name: str) -> str:
        if (key := find(name, list(self._headers))) is None:
            raise InputError(f"{self.source}: there is no column `{name}`. {self._listing()}")
        return key

    def _listing(self) -> str:
        return known_columns(self._headers, self._expects)

    def _lab_columns(self, keys: Sequence[str]) -> dict[str, LabColumn]:
        chosen = {self._key(header): self._indicator(name) for header, name in self._options.columns.items()}
        confirmed = {self._key(header): unit_spelling(unit) or unit for header, unit in self._options.units.items()}
        headings = {key: found for key in keys if (found := self._names.read(self._headers[key], chosen.get(key)))}
        # The user's choice of a column displaces another of that name.
        headings = {k: found for k, found in headings.items() if k in chosen or found.indicator not in chosen.values()}
        for key in confirmed.keys() - headings.keys():
            raise InputError(f"{self.source}: `{self._headers[key]}` has a --unit, but is no indicator. Use --column.")
        first = next(self._rows()).cells
        under = {key: cell for key in headings if read_result(cell := first.get(key, ""))}
        numbers = any(isinstance(read_result(cell), Written) for cell in under.values())
        self._has_unit_row = any(map(unit_spelling, under.values())) and not numbers
        columns: dict[str, LabColumn] = {}
        for key, heading in headings.items():
            if self._has_unit_row and key in under:
                heading = heading._replace(unit=unit_spelling(under[key]) or under[key])
            columns[key] = LabColumn(
                self._headers[key], heading, self._indicators[heading.indicator], confirmed.get(key, "")
            )
        if not columns:
            raise InputError(
                f"{self.source}: no column is a known indicator. A check-up table has a row for each person, and a "
                f"column for at least {FEWEST_INDICATORS} of {', '.join(INPUTS[:AGE])}. {self._listing()}"
            )
        return columns

    def _indicator(self, name: str) -> str:
        if not (found := self._names.indicator(name)):
            raise InputError(f"`{name}` is none of the indicators: {', '.join(self._indicators)}.")
        return found

    def _survey(self) -> list[ColumnReading]:
        codes = set()
        for row in self._rows():
            if not row.error:
                codes.add(row.cells.get(self._sex or "", "")[:3])
                for key, column in self._labs.items():
                    column.survey(row.cells.get(key, ""))
        if self._sex and is_coded_from_zero(codes):
            raise InputError(
                f"{self.source}: `{self._headers[self._sex]}` is coded 0 and 1, which does not say who is male. "
                "Write 男 and 女, or 1 and 2, or leave it out with --ignore."
            )
        self._labs = self._one_of_each()
        readings = []
        for column in self._labs.values():
            try:
                readings.append(column.settle())
            except ValueError as fault:
                raise InputError(
                    f"{self.source}: `{column.header}` {fault}. Correct it, state its unit with "
                    f'--unit "{column.header}=UNIT", or leave it out with --ignore.'
                ) from fault
        people = (*((key, INPUTS[AGE]) for key in self._age.amounts.values()), (self._sex, INPUTS[SEX]))
        return readings + [ColumnReading(self._headers[key], name) for key, name in people if key]

    def _one_of_each(self) -> dict[str, LabColumn]:
        """A column with no number gives way to another of its indicator. Glucose may be taken at several times."""
        filled: dict[str, LabColumn] = {}
        for column in (column for column in self._labs.values() if column.has_results):
            if (twin := filled.setdefault(column.name, column)) is not column and column.name != GLUCOSE.indicator:
                raise InputError(
                    f"{self.source}: `{twin.header}` and `{column.header}` are both {twin.name}. "
                    "Leave one out with --ignore."
                )
        return {
            key: column
            for key, column in self._labs.items()
            if column.has_results or not (column.is_urine or column.name in filled)
        }

    def _checkup(self, row: Row, place: int) -> Checkup:
        cells = row.cells
        identity = cells.get(self._id or "") or str(place)
        kept = {name: cells.get(key, "") for name, key in self._kept.items()}
        if row.error:
            return Checkup(identity, kept=kept, error=row.error)
        values, warnings, flagged = {}, [], []
        for key, column in self._labs.items():
            value, warning, flag = column.read(cells.get(key, ""))
            if value:
                values[column.name] = value
            if warning:
                warnings.append(warning)
            if flag:
                flagged.append(flag)
        if "BMI" not in values and HEIGHT.indicator in values and WEIGHT.indicator in values:
            self._derive_bmi(values, warnings)
        sex, age = _parse_sex(cells.get(self._sex or "", "")), None
        if sex is None and cells.get(self._sex or ""):
            warnings.append(f"{INPUTS[SEX]} was not understood, and was left out.")
        try:
            age = self._age.years(cells)
        except ValueError:
            warnings.append(f"{INPUTS[AGE]} was not understood, and was left out.")
        panel = {name: value for name, value in values.items() if name in _PANEL}
        flags, borderline = ([flag.text for flag in flagged if flag.borderline == kind] for kind in (False, True))
        return Checkup(identity, panel, sex, age, flags, warnings, kept, borderline=borderline)

    def _derive_bmi(self, values: dict[str, LabValue], warnings: list[str]) -> None:
        height, weight = values[HEIGHT.indicator], values[WEIGHT.indicator]
        bmi = weight.value / (height.value / 100) ** 2
        if self._indicators["BMI"].plausible(bmi):
            values["BMI"] = LabValue(bmi, f"{height.column}, {weight.column}", f"{height.unit}, {weight.unit}")
        else:
            warnings.append(f"{height.column} and {weight.column} give an impossible BMI, which was left out.")
