"""Crawled disease pages become a reference source: QASystemOnMedicalKG's JSON, and QASystemOnMedicalGraph's CSV."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from dxgraph.domain.characters import key_of
from dxgraph.domain.facts import Fact, Node, Ref, Source
from dxgraph.errors import InputError
from dxgraph.etl.load_report import Notice
from dxgraph.files.decoding import BAD_BYTES
from dxgraph.files.rows import Row, read_rows

UNRATED = {"grade": "unrated", "when": "present"}
# Each field under its name in the JSON, and in the CSV.
_FIELDS = {
    "symptoms": ("symptom",),
    "examinations": ("check", "checklist"),
    "complications": ("acompany", "complication"),
    "departments": ("cure_department", "department"),
    "aliases": ("alias",),
}
_LISTS = {column for columns in _FIELDS.values() for column in columns}
_HEADERS = {"name", "desc", *_LISTS}
_SPACES = re.compile(r"\s+|[|｜]")
# Latin names hold spaces, and Chinese ones do not.
_BETWEEN_ALIASES = re.compile(r"[,，、;；|｜]|(?<=[\u4e00-\u9fff])\s+(?=[\u4e00-\u9fff])")
_NO_CONTENT = {"", "[详细]", "暂无相关资料", "暂无", "无", "无相关资料"}
_CUT_SHORT = ("..", "…")


def holds_crawl(path: Path) -> bool:
    try:
        first = next((row.cells for row in read_rows(path, _HEADERS, lenient=True) if row.cells), {})
    except InputError:  # whichever reader it is meant for will say what is wrong
        return False
    return "name" in first and not _LISTS.isdisjoint(first)


def crawl_source(paths: Sequence[Path], name: str, departments: Collection[str] = ()) -> tuple[Source, list[Notice]]:
    """With `departments`, only their diseases are read, and the complications among those."""
    crawl = _Crawl()
    pages = [row for path in paths for row in read_rows(path, _HEADERS, lenient=True) if crawl.accepts(row)]
    if not pages:
        raise InputError(f"{paths[0]}: no row has a whole `name`.")
    chosen = _of_departments(pages, departments) if departments else pages
    # A page's own definition comes before any mention of its disease as a complication.
    diseases = [crawl.define(row) for row in chosen]
    within = {key_of(disease.name) for disease in diseases} if departments else None
    for row, disease in zip(chosen, diseases, strict=True):
        crawl.link(row, disease, within)
    counts = [Notice("counted", "pages", f"{len(chosen):,} of {len(pages) + len(crawl.left_out):,} read.")]
    if crawl.cut_short:
        counts.append(Notice("counted", "items", f"{crawl.cut_short:,} are cut short with dots, and were left out."))
    filled = {column for row in chosen for column, cell in row.cells.items() if cell}
    if unread := sorted(filled - _HEADERS):
        counts.append(Notice("counted", "columns", f"Not read: {', '.join(unread)}."))
    return Source(name, "reference", crawl.nodes, crawl.facts), counts + crawl.left_out


def _of_departments(pages: list[Row], departments: Collection[str]) -> list[Row]:
    listed = [{key_of(name): name for name in _items(row, "departments")} for row in pages]
    known = Counter(key for names in listed for key in names)
    if unknown := [name for name in departments if key_of(name) not in known]:
        offered = ", ".join(key for key, _ in known.most_common(60)) or "none"
        raise InputError(f"No disease belongs to the department {unknown[0]}. The departments are: {offered}.")
    wanted = set(map(key_of, departments))
    return [row for row, names in zip(pages, listed, strict=True) if not wanted.isdisjoint(names)]


def _items(row: Row, field: str) -> list[str]:
    found: list[str] = []
    for column in _FIELDS[field]:
        if isinstance(value := row.raw.get(column), list):
            found += (str(item) for item in value if item is not None)
        else:
            found += (_BETWEEN_ALIASES if field == "aliases" else _SPACES).split(row.cells.get(column, ""))
    return [item for item in dict.fromkeys(map(str.strip, found)) if item not in _NO_CONTENT]


class _Crawl:
    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.facts: list[Fact] = []
        self.left_out: list[Notice] = []
        self.cut_short = 0
        self._defined: dict[tuple[str, str], Ref] = {}

    def accepts(self, row: Row) -> bool:
        name = row.cells.get("name", "")
        # The published CSV has a few rows whose cells have shifted. Any other fault is damage to the file.
        if row.error and (not name or BAD_BYTES in row.error):
            raise InputError(row.error)
        if row.error:
            cause = "Its cells do not fit the columns."
        elif name.endswith(_CUT_SHORT):
            cause = "Its name is cut short."
        elif not name:
            cause = "It has no name."
        else:
            return True
        self.left_out.append(Notice("unread", f"Disease {name}".strip(), cause, row.origin))
        return False

    def define(self, row: Row) -> Ref:
        disease = self._defined["Disease", row.cells["name"]] = Ref("Disease", row.cells["name"])
        stated = {"departments": _items(row, "departments"), "description": row.cells.get("desc")}
        self.nodes.append(Node(*disease, {field: value for field, value in stated.items() if value}, row.origin))
        return disease

    def link(self, row: Row, disease: Ref, within: Collection[str] | None) -> None:
        facts, origin, own = self.facts, row.origin, key_of(disease.name)
        for name in self._whole(row, "symptoms"):
            facts.append(Fact(self._ref("Finding", name, origin), "INDICATES", disease, UNRATED, origin))
        for name in self._whole(row, "examinations"):
            facts.append(Fact(disease, "NEEDS_CHECK", self._ref("Examination", name, origin), {}, origin))
        for name in self._whole(row, "complications"):
            if (key := key_of(name)) != own and (within is None or key in within):
                facts.append(Fact(disease, "HAS_COMPLICATION", self._ref("Disease", name, origin), {}, origin))
        for name in self._whole(row, "aliases"):
            if key_of(name) != own:
                facts.append(Fact(self._ref("Alias", name, origin), "NAMES", disease, {}, origin))

    def _whole(self, row: Row, field: str) -> Iterator[str]:
        for item in _items(row, field):
            if item.endswith(_CUT_SHORT):
                self.cut_short += 1
            else:
                yield item

    def _ref(self, label: str, name: str, origin: str) -> Ref:
        if (ref := self._defined.get((label, name))) is None:
            ref = self._defined[label, name] = Ref(label, name)
            self.nodes.append(Node(label, name, {}, origin))
        return ref
