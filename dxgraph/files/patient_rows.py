"""What tables of notes, labels and check-ups share. No message here, or about them, quotes a cell."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, pairwise
from pathlib import Path

from dxgraph.errors import InputError
from dxgraph.files.cells import Expected, Row
from dxgraph.files.header_rows import count_matches, holds_data
from dxgraph.files.rows import read_rows

_TOTAL = re.compile(
    r"(?:[合总小共] *计|平均值?|均值|(?:grand |sub)?total|average|mean)[:：]?(?: *\d+ *[人例条]?)?", re.IGNORECASE
)
_FOOTNOTE = re.compile(
    r"(?:(?:制表|打印|导出|审核)(?:人|时间|日期)?|备?注|说明|(?:数据)?来源|source|notes?)[:：]|[共第] *\d+ *[页条人例]",
    re.IGNORECASE,
)
_SHORT = "it has fewer cells than the header, so it is cut off or lacks one. Empty cells need their separators too"


def patient_rows(path: Path, expected: Expected) -> Iterator[Row]:
    """The rows without totals and footnotes. A bad one has its `error`.

    Some programs leave out the empty cells at a row's end. So a short row is bad if the file has been seen to write
    them, or if it is the last row and the only short one.
    """
    rows = (row for row in read_rows(path, expected, lenient=True) if not _is_no_patient(row))
    pads = trims = False
    for row, following in pairwise(chain(rows, [None])):
        assert row is not None
        if not row.short:
            pads = pads or next(reversed(row.cells.values()), None) == ""
        elif not row.error and not trims and (pads or following is None):
            row = row._replace(error=f"{row.origin}: {_SHORT}.")
        else:
            trims = True
        yield row


def _is_no_patient(row: Row) -> bool:
    filled = filter(None, row.cells.values())
    first = next(filled, "")
    if _TOTAL.fullmatch(first):
        return True
    return len(row.cells) > 1 and bool(_FOOTNOTE.match(first)) and all(map(_FOOTNOTE.match, filled))


def require_header(source: str, headers: Mapping[str, str], expected: Expected) -> None:
    names = list(headers.values())
    if holds_data(names) and not count_matches(names, expected):
        raise InputError(f"{source}: it seems to have no header row. Add one that names each column.")


def known_columns(headers: Mapping[str, str], expected: Expected) -> str:
    """For a message. A header that is not known may be a patient's cell, in a table that has no header row."""
    known = [name for key, name in headers.items() if expected(key)]
    if not known:
        return f"None of its {len(headers)} columns has a known name. Is the header row missing?"
    return f"Of its {len(headers)} columns, these have known names: {', '.join(known[:30])}."
