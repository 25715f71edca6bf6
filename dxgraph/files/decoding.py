"""Bytes into text."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import multimode
from typing import TextIO

from charset_normalizer import from_bytes

from dxgraph.errors import InputError
from dxgraph.files.limits import LINE_CHARACTERS

BAD_BYTES = "it holds bytes that are not text in the file's encoding"
_ENCODINGS = ["utf_8", "gb18030", "cp950", "utf_16"]
_BLOCK = 4096
_LINES_ASKED = 15
# No byte under 0x30 continues a character in UTF-8, GBK or Big5, so a sample can end before one.
_END_OF_WORD = re.compile(rb"[\x00-\x2f]")


def open_text(path: Path) -> TextIO:
    """Line ends stay as they are. A bad byte spoils only its own row, which `is_damaged` finds."""
    with path.open("rb") as file:
        while (sample := file.read(_BLOCK)) and sample.isascii():
            pass
        sample += file.read(_BLOCK)
        sample += _END_OF_WORD.split(file.read(_BLOCK * 100), maxsplit=1)[0]
    # The library gives up at one bad byte, so then most lines decide.
    lines = islice((line for line in sample.splitlines() if not line.isascii()), _LINES_ASKED)
    if not (encoding := _encoding_of(sample) or max(multimode(map(_encoding_of, lines)), default="")):
        raise InputError(f"{path}: this is not text in UTF-8, GBK, Big5 or UTF-16. Save it as UTF-8.")
    return path.open(encoding=encoding.replace("utf_8", "utf_8_sig"), errors="surrogateescape", newline="")


def _encoding_of(sample: bytes) -> str:
    # Clinical text is full of symbols, which the library scores as mess, so the commoner encoding has a head start.
    matches = from_bytes(sample + b"\n" * (len(sample) % 2), cp_isolation=_ENCODINGS, threshold=10)
    ranked = sorted(matches, key=lambda m: m.encoding != "utf_8" and 1 + m.chaos + 0.3 * _ENCODINGS.index(m.encoding))
    return ranked[0].encoding if ranked else ""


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
