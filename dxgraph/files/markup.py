"""Web pages and Excel 2003's XML, which hospital systems export under the name .xls."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

from dxgraph.errors import InputError
from dxgraph.files.decoding import open_text
from dxgraph.files.sheets import Sheet, SheetBuilder, check_size

_OPENING = re.compile(
    r"[\s\ufeff]*(?:<(?:[!?]|(?:html|head|body|table|meta|style|div|form|(?:\w+:)?workbook)\b)|(MIME-Version:))",
    re.IGNORECASE,
)
_WORKBOOK = re.compile(r"<(?:\w+:)?Workbook\b")
# Exports seldom escape a note's own ALT<AST.
_STRAY_BRACKET = re.compile(r"<(?![!?]|/?[A-Za-z][\w:]*+(?:\s[^<>]*+)?/?>)", re.ASCII)
_STRAY_AMPERSAND = re.compile(r"&(?!#\w+;|(?:amp|lt|gt|quot|apos);)")
_CDATA = re.compile(r"(<!\[CDATA\[.*?\]\]>)", re.DOTALL)
_LINE_BREAKS = ("br", "p", "div", "li")


def is_markup(path: Path) -> bool:
    with open_text(path) as file:
        return bool(_OPENING.match(file.read(1000)))


def markup_sheets(path: Path) -> list[Sheet]:
    check_size(path)
    with open_text(path) as file:
        text = file.read().lstrip("\ufeff \t\r\n")
    if _WORKBOOK.search(text, 0, 2000) and "<html" not in text[:2000].lower():
        return list(_xml_sheets(path, text))
    parser = _Tables(SheetBuilder(path))
    if not text.startswith("MIME"):
        parser.feed(_STRAY_BRACKET.sub("&lt;", text))
        parser.close()
    if not parser.found:
        raise InputError(f"{path}: no table was found in this web page or XML. Open it in Excel and save it as .xlsx.")
    if parser.unclosed:
        raise InputError(f"{path}: it is cut off inside its table. Export it again.")
    return [parser.builder.sheet()]


class _Tables(HTMLParser):
    """All of a page's tables are one sheet, as in Excel: a header often stands in a table of its own."""

    def __init__(self, builder: SheetBuilder) -> None:
        super().__init__()
        self.builder, self.found, self.unclosed = builder, False, False
        self._cell: list[str] | None = None
        self._spans = 1, 1

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("tr", "td", "th"):
            self._end_cell()
            if tag == "tr" or not self.found:
                self.builder.new_row()
            self.found = self.unclosed = True
            if tag != "tr":
                self._cell = []
                self._spans = _count(dict(attrs).get("colspan")) or 1, _count(dict(attrs).get("rowspan")) or 1
        elif self._cell and tag in (*_LINE_BREAKS, "sup"):
            self._cell.append("^" if tag == "sup" else "\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self._end_cell()
        if tag in ("table", "body", "html"):
            self.unclosed = False

    def handle_data(self, data: str) -> None:
        if self._cell is not None and not self.cdata_elem:  # a script or a style
            self._cell.append(data.replace("\xa0", " "))

    def _end_cell(self) -> None:
        if self._cell is not None:
            self.builder.add("".join(self._cell).strip(), *self._spans)
        self._cell = None


def _xml_sheets(path: Path, text: str) -> Iterator[Sheet]:
    pieces = _CDATA.split(text)
    pieces[::2] = (_STRAY_BRACKET.sub("&lt;", _STRAY_AMPERSAND.sub("&amp;", piece)) for piece in pieces[::2])
    try:
        book = ElementTree.fromstring("".join(pieces))
    except ElementTree.ParseError as error:
        raise InputError(f"{path}, line {error.position[0]}: the XML is damaged or cut off. Export it again.") from None
    for number, sheet in enumerate(book.iterfind("{*}Worksheet"), 1):
        if "Hidden" in sheet.findtext("{*}WorksheetOptions/{*}Visible", ""):
            continue
        builder = SheetBuilder(path, attribute(sheet, "Name") or str(number))
        for row in sheet.iterfind("{*}Table/{*}Row"):
            builder.new_row(_count(attribute(row, "Index")) - 1)
            for cell in row.iterfind("{*}Cell"):
                index, across, down = (_count(attribute(cell, name)) for name in ("Index", "MergeAcross", "MergeDown"))
                builder.add(_xml_text(cell), across + 1, down + 1, index - 1 if index else None)
        yield builder.sheet()


def _xml_text(cell: ElementTree.Element) -> str:
    if (data := cell.find("{*}Data")) is None:
        return ""
    text = "".join(data.itertext())
    return text.removesuffix({"Number": ".0", "DateTime": "T00:00:00.000"}.get(attribute(data, "Type"), ""))


def attribute(element: ElementTree.Element, name: str) -> str:
    """In whichever namespace, or in none."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _count(written: str | None) -> int:
    return int(written[:9]) if written and written.isdecimal() else 0
