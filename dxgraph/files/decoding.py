"""Bytes into text."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from dxgraph.errors import InputError
from dxgraph.files.limits import LINE_CHARACTERS

BAD_BYTES = "it holds bytes that are not text in the file's encoding"
_ENCODINGS = ["utf_8", "gb18030", "utf_16"]
_BLOCK = 4096
# No byte under 0x30 continues a character in UTF-8 or GBK, so a sample can end before one.
_END_OF_WORD = re.compile(rb"[\x00-\x2f]")


def open_text(path: Path) -> TextIO:
    """Line ends stay as they are. A bad byte spoils only its own row, which `is_damaged` finds."""
    with path.open("rb") as file:
        while (sample := file.read(_BLOCK)) and sample.isascii():
            pass
        sample += file.read(_BLOCK)
        sample += _END_OF_WORD.split(file.read(_BLOCK * 100), maxsplit=1)[0]
    sample += b"\n" * (len(sample) % 2)  # UTF-16 comes in pairs
    # Clinical text is full of symbols, which the library scores as mess, so its scores are not used.
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=10)
    if not matches:
        raise InputError(f"{path}: this is not text in UTF-8, GBK or UTF-16, or it mixes them. Save it as UTF-8.")
    encoding = min((match.encoding for match in matches), key=_ENCODINGS.index).replace("utf_8", "utf_8_sig")
    return path.open(encoding=encoding, errors="surrogateescape", newline="")


def is_damaged(text: str) -> bool:
    try:
        text.encode("utf-16-le")
    except UnicodeEncodeError:
        return True
    return False


def read_lines(path: Path) -> Iterator[str]:
    with open_text(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(LINE_CHARACTERS + 1), ""), 1):
            if len(line) > LINE_CHARACTERS:
                raise InputError(f"{path}, line {number}: longer than the limit of {LINE_CHARACTERS:,} characters.")
            # Files that were joined end to end have a byte order mark inside.
            yield line.removeprefix("\ufeff")
