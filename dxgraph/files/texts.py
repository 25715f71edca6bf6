"""Text and Word files, one note each, as rows."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from dxgraph.errors import InputError, InputWarning
from dxgraph.files.cells import Row, make_row
from dxgraph.files.columns import Columns
from dxgraph.files.decoding import open_text
from dxgraph.files.forms import lists_patients, table_text
from dxgraph.files.limits import NOTE_CHARACTERS
from dxgraph.files.word import WORD_SUFFIX, word_blocks

TEXT_SUFFIXES = (".txt", ".text", ".md", WORD_SUFFIX)
_JSON_OBJECT = re.compile(r'[\s\[]*\{\s*"')
_PROSE = re.compile("。|主诉")
_HEADERS = {"id": "id", "text": "text"}


def files_in(folder: Path) -> list[Path]:
    """The files at any depth, in an order that is the same on every system, without hidden ones."""
    found = ((path.relative_to(folder).parts, path) for path in folder.rglob("*") if path.is_file())
    return [path for parts, path in sorted(found) if not any(part.startswith((".", "~$")) for part in parts)]


def text_files_in(folder: Path) -> list[Path]:
    return [path for path in files_in(folder) if path.suffix.lower() in TEXT_SUFFIXES]


def is_one_note(path: Path, columns: Columns) -> bool:
    """Tables are saved as .txt and .docx too. Read as one note, they would mix patients and labels."""
    if path.suffix.lower() not in TEXT_SUFFIXES or not path.is_file():
        return False
    try:
        return _note_in(path, columns) is not None
    except (OSError, InputError, UnicodeError):
        return True  # its row says why


def text_rows(path: Path) -> Iterator[Row]:
    """A note's id is its file's path inside the folder, without the suffix."""
    if not path.is_dir():
        yield _text_row(path, path.stem, 1)
        return
    texts = text_files_in(path)
    if not texts:
        raise InputError(f"{path}: this folder has no .txt or .docx files. To read a table, name its file.")
    if others := len(files_in(path)) - len(texts):
        message = f"{path}: {others} file(s) that are neither .txt nor .docx were not read."
        warnings.warn(message, InputWarning, stacklevel=2)
    for number, file in enumerate(texts, 1):
        yield _text_row(file, file.relative_to(path).with_suffix("").as_posix(), number)


def _text_row(path: Path, name: str, number: int) -> Row:
    text, cause = None, ""
    try:
        if (text := _note_in(path, Columns())) is None:
            cause = "this is a table of notes, and not one note. Name the file itself to read it"
    except OSError as error:
        cause = f"cannot be read ({error.strerror})"
    except InputError as error:
        cause = str(error).removeprefix(f"{path}: ").removesuffix(".")
    except UnicodeError:
        cause = "its text is cut off or damaged. Save it again as UTF-8"
    # A name in another encoding, as archives from Windows leave them, is shown with escapes.
    origin, name = (part.encode(errors="backslashreplace").decode() for part in (str(path), name))
    return make_row(origin, number, {"id": name, "text": text or ""}, _HEADERS, cause)


def _note_in(path: Path, columns: Columns) -> str | None:
    """None if the file is a table of notes."""
    if path.suffix.lower() == WORD_SUFFIX:
        blocks = [block if isinstance(block, str) else list(block.rows()) for block in word_blocks(path)]
        among_prose = any(_PROSE.search(block) for block in blocks if isinstance(block, str))
        if any(lists_patients(block, columns, 2, among_prose) for block in blocks if not isinstance(block, str)):
            return None
        return "\n".join(block if isinstance(block, str) else table_text(block) for block in blocks).strip()
    with open_text(path) as file:
        text = file.read(NOTE_CHARACTERS + 2).removeprefix("\ufeff")
    lines = [[cell.strip('" ') for cell in re.split("[\t,;|]", line, maxsplit=200)] for line in text.splitlines()[:20]]
    return None if lists_patients(lines, columns) or _JSON_OBJECT.match(text) else text
