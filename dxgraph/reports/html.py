"""Results as one offline page. A result type is shown by the template named after it, such as `diagnoses.html`."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from dxgraph.domain.notes import Mention
from dxgraph.domain.results import Result
from dxgraph.errors import InputError

LANGUAGES = ("zh", "en")
# Beyond this a browser slows to a crawl, and a table serves better.
MOST_ROWS = 5_000
_STATUS_ORDER = ("present", "possible", "history", "family", "absent")


class Piece(NamedTuple):
    """A run of a note's text, with the mentions that cover all of it."""

    text: str
    start: int
    mentions: list[Mention]


def write_html(results: Iterable[Result], path: Path, language: str = "zh") -> None:
    rows = iter(results)
    first = next(rows, None)
    view = _environment().get_template(f"{type(first).__name__.lower()}.html" if first else "page.html").module
    page = _environment().get_template("page.html")
    words = _words(language)
    stream = page.stream(results=chain([first] if first else [], rows), first=first, view=view, t=words, lang=language)
    stream.dump(str(path), "utf-8")


def pieces(text: str, mentions: Iterable[Mention]) -> Iterator[Piece]:
    """Mentions overlap, and markup cannot, so the text is cut at every edge."""
    opening: dict[int, list[Mention]] = defaultdict(list)
    edges = {0, len(text)}
    for mention in mentions:
        opening[mention.start].append(mention)
        edges |= {mention.start, mention.end}
    covering: list[Mention] = []
    for start, end in pairwise(sorted(edges)):
        covering = [mention for mention in covering + opening[start] if mention.end > start]
        # The shortest mention is the most exact account of these characters.
        covering.sort(key=lambda mention: (mention.end - mention.start, _STATUS_ORDER.index(mention.status)))
        yield Piece(text[start:end], start, covering)


class _Words(dict[str, str]):
    def __missing__(self, english: str) -> str:
        return english


def _words(language: str) -> _Words:
    """Templates are written in English, and `labels.csv` translates them."""
    if language not in LANGUAGES:
        raise InputError(f"The report's language must be one of {', '.join(LANGUAGES)}, not {language!r}.")
    table = (files("dxgraph.reports") / "templates" / "labels.csv").read_text("utf-8-sig").splitlines()
    return _Words({row["en"]: row[language] for row in csv.DictReader(table)})


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("dxgraph.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers: dict[str, Any] = {"pieces": pieces}
    environment.globals.update(helpers)
    return environment
