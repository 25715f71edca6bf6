"""The queries for users in dxgraph/cypher, and in its folder `edits` those that write.

A file is one statement that runs as pasted. It opens with a comment in English and one in Chinese, and then a WITH
clause that gives each parameter an example on a line of its own. One that cannot use what it is given returns a single
row, whose first cell begins with `REFUSAL` and says why: plain Cypher has no way to raise an error of its own.
"""

import ast
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parents[1] / "cypher"
REFUSAL = "× "
_PARAMETER = re.compile(r"^(WITH | {5})(.+) AS (\w+)(,?) // (.+)$", re.MULTILINE)


class Parameter(NamedTuple):
    """`meaning` is in words, or lists the labels of the concept that the parameter names, as in `:Disease|Finding`."""

    name: str
    example: str | float | list[str]
    meaning: str

    @property
    def labels(self) -> list[str]:
        return self.meaning[1:].split("|") if self.meaning.startswith(":") else []


class LibraryQuery(NamedTuple):
    """`text` is the file as it stands. `cypher` has a `$parameter` in place of each example."""

    name: str
    summary: str
    summary_zh: str
    parameters: tuple[Parameter, ...]
    text: str
    cypher: str


@cache
def library() -> dict[str, LibraryQuery]:
    return _parsed_folder(FOLDER)


@cache
def edits() -> dict[str, LibraryQuery]:
    return _parsed_folder(FOLDER / "edits")


def _parsed_folder(folder: Path) -> dict[str, LibraryQuery]:
    return {file.stem: _parsed(file) for file in sorted(folder.glob("*.cypher"), key=lambda file: file.stem)}


def _parsed(file: Path) -> LibraryQuery:
    text = file.read_text(encoding="utf-8")
    english, chinese = (line.removeprefix("// ") for line in text.splitlines()[:2])
    parameters = tuple(Parameter(line[3], ast.literal_eval(line[2]), line[5]) for line in _PARAMETER.finditer(text))
    return LibraryQuery(file.stem, english, chinese, parameters, text, _PARAMETER.sub(r"\1$\3 AS \3\4", text))
