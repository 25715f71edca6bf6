"""An ICD-10 table becomes a source that makes no node, and offers a code to the disease of each name."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Node, Source
from dxgraph.errors import InputError
from dxgraph.etl.load_report import Notice
from dxgraph.files.decoding import BAD_BYTES, is_damaged, read_lines
from dxgraph.files.rows import read_rows

ICD10 = re.compile(r"[A-Z]\d\d(\.?[\dxX]+)?[+*]?([A-Z][\dxX.]+\*)?")
_CODES = ("icd10", "icd-10", "icd", "code", "主要编码", "疾病编码", "诊断编码", "诊断代码", "icd编码", "编码", "代码")
_NAMES = ("name", "疾病名称", "诊断名称", "名称", "title", "description")
_CODE, _NAME, _GAP = rf'"?(?P<code>(?i:{ICD10.pattern}))"?', r'"?(?P<name>[^\t"]+?)"?', r"[\s,;，|]"
_LINES = (re.compile(rf"{_CODE}{_GAP}+{_NAME}{_GAP}*"), re.compile(rf"{_NAME}{_GAP}+{_CODE}{_GAP}*"))
_LINES_LOOKED_AT = 50


def holds_codes(path: Path) -> bool:
    try:
        if _columns(path):
            return True
        codes = [code for _, code, _ in islice(_bare_lines(path), _LINES_LOOKED_AT)]
    except (InputError, UnicodeError):  # whichever reader it is meant for will say what is wrong
        return False
    # Our own table of diseases may have these two columns alone.
    ours = any("disease" in line.lower() and "icd10" in line.lower() for line in islice(read_lines(path), 30))
    return 2 * sum(map(bool, codes)) > len(codes) and not ours


def is_header_of_codes(headers: Sequence[str]) -> bool:
    """疾病名称 and a code also begin a Chinese table of diseases, which says more of them."""
    return any(header in _NAMES for header in headers) and sum(h not in (*_CODES, "性别", "备注") for h in headers) == 1


def codes_source(paths: Sequence[Path], name: str) -> tuple[Source, list[Notice]]:
    """Where two rows have one name, the first counts."""
    offers: dict[str, Node] = {}
    notices = []
    for origin, written, disease in (row for path in paths for row in _rows(path)):
        code = written[:1].upper() + written[1:].upper().replace("X", "x")
        if is_damaged(disease):
            raise InputError(f"{origin}: {BAD_BYTES}.")
        if not (disease and ICD10.fullmatch(code)):
            subject = f"{written} {disease}".strip()[:60]
            notices.append(Notice("unread", subject, "It is not a name and a code like K35.800.", origin))
            continue
        first = offers.setdefault(key_of(disease), Node("Disease", disease, {"icd10": code}, origin))
        if first.properties["icd10"] != code:
            message = f"It is {code} here and {first.properties['icd10']} in an earlier row, which counts."
            notices.append(Notice("clash", f"Disease {disease}", message, origin))
    if not offers:
        raise InputError(f"{paths[0]}: no row has a name and an ICD-10 code like K35.800.")
    counted = Notice("counted", "codes", f"{len(offers):,} read. They also code diseases that are loaded later.")
    return Source(name, "reference", list(offers.values()), annotates=True), [counted, *notices]


def _rows(path: Path) -> Iterator[tuple[str, str, str]]:
    """(origin, code, name)"""
    if columns := _columns(path):
        code, name = columns
        return ((row.origin, row.cells.get(code, ""), row.cells.get(name, "")) for row in read_rows(path, columns))
    return _bare_lines(path)


def _columns(path: Path) -> tuple[str, str] | None:
    try:
        first = next((row.cells for row in read_rows(path, (*_CODES, *_NAMES), lenient=True) if row.cells), {})
    except InputError:  # a line without a header may not split as a table's would
        return None
    code, name = (next((column for column in columns if column in first), None) for columns in (_CODES, _NAMES))
    return (code, name) if code and name and "disease" not in first else None


def _bare_lines(path: Path) -> Iterator[tuple[str, str, str]]:
    for number, line in enumerate(read_lines(path), 1):
        if line := line.strip(" \t\r\n\u3000,;\x1a"):
            found = _LINES[0].fullmatch(line) or _LINES[1].fullmatch(line)
            yield f"{path}, row {number}", found["code"] if found else "", found["name"].strip() if found else line
