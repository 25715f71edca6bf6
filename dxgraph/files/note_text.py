"""A row's cells joined into one note."""

import re

from dxgraph.files.cells import Row
from dxgraph.files.columns import SECTIONS, Layout, part_of_section
from dxgraph.files.fields import field_text, is_answer, section_text
from dxgraph.files.header_names import UNDER
from dxgraph.files.lab_names import with_unit
from dxgraph.files.limits import NOTE_CHARACTERS

# Chinese that an earlier program read in the wrong encoding, or could not write.
_GARBLED = re.compile(
    r"锟斤拷|[锛銆紝鐥鑵鏃鍙浼涓]|[\xe3-\xef][\x80-\xbf\u0152-\u2122]{2}|[\xb0-\xf7][\xa1-\xfe]|\ufffd{2}|\?{3}"
)
_GARBLED_SHARE = 1 / 20


def note_text(row: Row, layout: Layout) -> str:
    """A whole text comes first and untouched, so that offsets hold. Sections that it lacks follow it, then results."""
    whole, sections = "", []
    for key, heading in layout.body:
        if not (cell := row.cells[key]):
            continue
        if not heading:
            whole = row.raw[key] if isinstance(row.raw[key], str) else cell
        elif heading not in SECTIONS and (is_answer(cell) or cell in ("0", "1")):
            sections.append(field_text(heading, cell))  # a finding's own column, named by the user
        elif cell not in whole or part_of_section(key):
            part = part_of_section(row.headers[key])
            text = field_text(part[1], cell) if part else section_text(row.raw[key])
            sections += [f"{heading}：{text}"] if text else []
    # A heading ends the specimen, so that the 白细胞 behind 尿蛋白 is the blood's again.
    results = filter(None, (_result(row, key) for key in layout.results if row.cells[key]))
    sections += [f"辅助检查：{result.rstrip('。')}。" for result in results]
    return "\n".join([whole, *sections] if whole else sections)


def _result(row: Row, key: str) -> str:
    name, value = row.headers[key], row.raw[key]
    units = (f"{name}单位", f"{name.rpartition(UNDER)[0]}{UNDER}单位", f"{name}_unit")
    unit = next(filter(None, (row.cells.get(other.lower()) for other in units)), "")
    return field_text(with_unit(name, unit), row.cells[key] if isinstance(value, str) else value)


def fault_of(row: Row, layout: Layout, text: str) -> str | None:
    """Why this text is no note."""
    if len(text) > NOTE_CHARACTERS:
        return f"{row.origin}: the note is longer than the limit of {NOTE_CHARACTERS:,} characters."
    for key, heading in layout.body:
        # An object in place of the whole text may hold labels.
        if not heading and row.cells[key] and not isinstance(row.raw[key], str):
            return f"{row.origin}: `{row.headers[key]}` is not text."
    if len(_GARBLED.findall(text)) > max(2, _GARBLED_SHARE * len(text)):
        return f"{row.origin}: the note is garbled, having been saved in a wrong encoding. Export it again as UTF-8."
    return None if text else f"{row.origin}: the note is empty."
