"""The paragraphs and tables of a .docx file, as Word shows them with every change accepted."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from dxgraph.errors import InputError
from dxgraph.files.forms import table_text
from dxgraph.files.markup import attribute
from dxgraph.files.sheets import Merge, Sheet, check_size

WORD_SUFFIX = ".docx"
# Deleted and moved text, a text box's second copy, a pronunciation guide, and a paragraph's tab stops.
_UNSEEN = ("del", "moveFrom", "Fallback", "rt", "pPr")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "txbxContent": "\n"}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# Insert Symbol stores a font's own code.
_SYMBOLS = {
    "Symbol": dict(zip(bytes.fromhex("6DB4ADAFB0B1A3B32B2D3C3E"), "μ×↑↓°±≤≥+-<>", strict=True)),
    "Wingdings": dict(zip(bytes.fromhex("FEFDA86FFC"), "☑☒□□√", strict=True)),
    "Wingdings 2": dict(zip(bytes.fromhex("5254A350"), "☑☒□√", strict=True)),
}


def word_blocks(path: Path) -> list[str | Sheet]:
    """The body in order. Page headers, footers and comments are no part of it."""
    try:
        check_size(path)
        with zipfile.ZipFile(path) as archive:
            main = [name for name in archive.namelist() if name.startswith("word/document") and name.endswith(".xml")]
            document = fromstring(archive.read(min(main, default="")))
        if document.find(".//{*}altChunk") is not None:
            raise InputError(f"{path}: its text is in an embedded file. Open it in Word and save it again.")
        return list(_blocks(document))
    except (zipfile.BadZipFile, zlib.error, KeyError, ParseError, RuntimeError, ValueError):
        raise InputError(
            f"{path}: it is damaged, has a password, or is no .docx file. Save it again in Word."
        ) from None


def word_sheets(path: Path) -> list[Sheet]:
    tables = [block for block in word_blocks(path) if isinstance(block, Sheet)]
    return [table._replace(name=str(number)) for number, table in enumerate(tables, 1)]


def _blocks(parent: Element) -> Iterator[str | Sheet]:
    for element in _within(parent, "p", "tbl"):
        yield _text(element) if _name(element) == "p" else _table(element)


def _within(parent: Element, *names: str) -> Iterator[Element]:
    """Content controls and insertions wrap the elements that are wanted."""
    for child in filter(_is_seen, parent):
        if _name(child) in names:
            yield child
        else:
            yield from _within(child, *names)


def _table(table: Element) -> Sheet:
    rows: list[list[str]] = []
    merges = []
    for place, row in enumerate(_within(table, "tr")):
        cells = [""] * _count(row, "{*}trPr/{*}gridBefore")
        for cell in _within(row, "tc"):
            merged = cell.find("{*}tcPr/{*}vMerge")
            if merged is not None and attribute(merged, "val") != "restart" and rows and len(cells) < len(rows[-1]):
                merges.append(Merge(len(cells), place - 1, place))
            cells += ["\n".join(_lines(cell)).strip(), *[""] * (_count(cell, "{*}tcPr/{*}gridSpan") - 1)]
        rows.append(cells)
    return Sheet("", lambda: rows, merges)


def _lines(cell: Element) -> Iterator[str]:
    for block in _blocks(cell):
        yield block if isinstance(block, str) else table_text(list(block.rows()))


def _text(element: Element) -> str:
    name = _name(element)
    if name == "t":
        return element.text or ""
    if name == "sym":
        return _SYMBOLS.get(attribute(element, "font"), {}).get(int(attribute(element, "char")[-2:], 16), " ")
    text = "".join(_text(child) + "\n" * (_name(child) == "p") for child in element if _is_seen(child))
    if name == "r" and _value(element, "{*}rPr/{*}vertAlign") == "superscript" and text.isascii() and text.isdigit():
        return text.translate(_RAISED)  # or ×10⁹ would read as ×109
    return _CHARACTERS.get(name, "") + text


def _is_seen(element: Element) -> bool:
    """Nor is hidden or struck-out text seen, or the prompt in a form's empty field."""
    marks = ("{*}rPr/{*}vanish", "{*}rPr/{*}strike", "{*}rPr/{*}dstrike", "{*}sdtPr/{*}showingPlcHdr", "{*}trPr/{*}del")
    if _name(element) in ("r", "sdt", "tr"):
        return all(_value(element, mark) in (None, "0", "false", "off") for mark in marks)
    return _name(element) not in _UNSEEN


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _value(element: Element, path: str) -> str | None:
    return None if (found := element.find(path)) is None else attribute(found, "val")


def _count(element: Element, path: str) -> int:
    written = _value(element, path) or ""
    return int(written[:2]) if written.isdecimal() else 0
