"""Text files, one note each, as rows."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from dxgraph.errors import InputError, InputWarning
from dxgraph.files.cells import Row, make_row
from dxgraph.files.columns import Columns
from dxgraph.files.decoding import open_text
from dxgraph.files.limits import NOTE_CHARACTERS

TEXT_SUFFIXES = (".txt", ".text", ".md")
_JSON_OBJECT = re.compile(r'[\s\[]*\{\s*"')
_HEADERS = {"id": "id", "text": "text"}


def files_in(folder: Path) -> list[Path]:
    """The files at any depth, in an order that is the same on every system, without hidden ones."""
    found = ((path.relative_to(folder).parts, path) for path in folder.rglob("*") if path.is_file())
    return [path for parts, path in sorted(found) if not any(part.startswith((".", "~$")) for part in parts)]


def text_files_in(folder: Path) -> list[Path]:
    return [path for path in files_in(folder) if path.suffix.lower() in TEXT_SUFFIXES]


def is_one_note(path: Path, columns: Columns) -> bool:
    """Excel and databases save tables as .txt too. Read as one note, they would mix patients and labels."""
    if path.suffix.lower() not in TEXT_SUFFIXES or not path.is_file():
        return False
    start = _text_row(path, "", 1).raw["text"]
    for line in start.splitlines()[:10]:
        layout = columns.layout([name.strip('" ').lower() for name in re.split("[\t,;|]", line, maxsplit=200)])
        if len(layout.body) + bool(layout.id) > 1:
            return False
    return not _JSON_OBJECT.match(start)


def text_rows(path: Path) -> Iterator[Row]:
    """A note's id is its file's path inside the folder, without the suffix."""
    if not path.is_dir():
        yield _text_row(path, path.stem, 1)
        return
    texts = text_files_in(path)
    if not texts:
        raise InputError(f"{path}: this folder has no .txt files. To read a table, name its file.")
    if others := len(files_in(path)) - len(texts):
        warnings.warn(f"{path}: {others} file(s) that are not .txt were not read.", InputWarning, stacklevel=2)
    for number, file in enumerate(texts, 1):
        yield _text_row(file, file.relative_to(path).with_suffix("").as_posix(), number)


def _text_row(path: Path, name: str, number: int) -> Row:
    text, cause = "", ""
    try:
        with open_text(path) as file:
            text = file.read(NOTE_CHARACTERS + 2).removeprefix("\ufeff")
    except OSError as error:
        cause = f"cannot be read ({error.strerror})"
    except (InputError, UnicodeError):
        cause = "this is not text in UTF-8, GBK or UTF-16. Save it as UTF-8"
    # A name in another encoding, as archives from Windows leave them, is shown with escapes.
    origin, name = (part.encode(errors="backslashreplace").decode() for part in (str(path), name))
    return make_row(origin, number, {"id": name, "text": text}, _HEADERS, cause)
