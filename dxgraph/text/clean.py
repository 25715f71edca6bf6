"""The first stage: undo what copying did to a note, and keep the way back to its offsets as given."""

import html
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from opencc import OpenCC

from dxgraph.domain.characters import fold
from dxgraph.domain.observations import Span
from dxgraph.text.wraps import HAN, SplitsWord, soft_breaks

Edit = tuple[int, int, str]

_BLOCK_TAGS = "br|p|div|tr|li|ul|ol|dl|dt|dd|h[1-6]|table|section|hr|pre|title"
_CELL_TAGS = "td|th"
_INLINE_TAGS = "html|head|body|meta|link|thead|tbody|span|font|b|i|u|s|a|em|strong|sub|sup|small|mark|label|img|o:p"
# Only known tags are markup, since notes also write 直径<a…>b and Hb<60.
_MARKUP = re.compile(
    rf"<(?:(?P<sup>sup(?=>\d))|/?(?:(?P<block>{_BLOCK_TAGS})|(?P<cell>{_CELL_TAGS})|{_INLINE_TAGS}))"
    r"(?: +[a-z][\w:-]* ?=[^<>]{0,2000})? ?/?>"
    r"|<(?P<code>style|script)\b[^<>]{0,200}>[^<]*</(?P=code)>|<![-a-z][^<>]{0,2000}>"
    r"|(?P<entity>&(?:[a-z]{2,8}\d{0,2}|#\d{2,7}|#x[\da-f]{2,6});)",
    re.IGNORECASE,
)
_INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufe00-\ufe0f\ufeff]")
_PAGE_NUMBER = re.compile(r"\n *第 ?\d+ ?页[ ,，/]*(?:共 ?\d+ ?页)? *(?=\r?\n)")
_CARRIAGE_RETURN = re.compile(r"\r(?=\n)")
_HAN_BLOCKS = ((0x2E80, 0x2FD6), (0x3400, 0xA000), (0xF900, 0xFA6E))
_OTHER_BLOCKS = ((1, 0x2E80), (0x3000, 0x3400), (0xFE00, 0x10000))
# Unicode gives most radicals their character. The simplified ones, which PDFs also use, it does not.
_SIMPLIFIED_RADICALS = str.maketrans(
    "⺎⺒⺝⺠⺼⻁⻄⻅⻆⻉⻋⻑⻒⻓⻔⻗⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲",
    "兀巳月民月虎西见角贝车长长长门雨青韦页风飞食马骨鬼鱼鸟卤麦黄黾齐齐齿齿龙龙龟龟",
)
_SPACES_BETWEEN_HAN = re.compile(rf" (?<={HAN} ) *(?={HAN})")
_LONE_BEFORE, _LONE_AFTER = re.compile(rf"(?<!{HAN}{HAN})"), re.compile(rf"(?!{HAN}{HAN})")
_QUOTED_LIKENESS = re.compile(r'"[^",。\n]{1,6}"(?=[征样状形型感])')  # “牛眼”征
_SPACE_IN_AN_EPONYM = re.compile(" (?<=[a-z] )(?=[征氏])")  # Murphy 征
_SPACED_OUT = re.compile(r" (?:[^ \n] ){7,}")


class CleanText(NamedTuple):
    """`origins` has each character's offset in the text as given, or is None if nothing has moved."""

    text: str
    origins: Sequence[int] | None = None

    def given(self, start: int, end: int) -> Span:
        """Where a span of the clean text stands in the text as given."""
        if self.origins is None or end <= start:
            return start, end
        return self.origins[start], self.origins[end - 1] + 1

    def edited(self, edits: Iterable[Edit]) -> "CleanText":
        """`edits` are in order, and do not overlap."""
        pieces: list[str] = []
        moved: list[int] = []
        text, origins, done = self.text, self.origins or range(len(self.text)), 0
        for start, end, replacement in edits:
            pieces += text[done:start], replacement
            moved += origins[done:start]
            moved += [origins[start]] * len(replacement)
            done = end
        if not pieces:
            return self
        moved += origins[done:]
        return CleanText("".join(pieces) + text[done:], moved)


def clean(text: str, splits_word: SplitsWord = lambda text, start, end: False) -> CleanText:
    """Folded, simplified text without markup, invisible characters, hard wraps or spaces inside words."""
    cleaned = CleanText(text)
    if "<" in text or "&" in text:
        cleaned = cleaned.edited(map(_unmarked, _MARKUP.finditer(text)))
    for unseen in (_INVISIBLE, _PAGE_NUMBER, _CARRIAGE_RETURN):
        cleaned = cleaned.edited([(*found.span(), "") for found in unseen.finditer(cleaned.text)])
    cleaned = CleanText(standard_characters(cleaned.text), cleaned.origins)
    if '"' in cleaned.text:
        quotes = (at for found in _QUOTED_LIKENESS.finditer(cleaned.text) for at in (found.start(), found.end() - 1))
        cleaned = cleaned.edited((at, at + 1, "") for at in quotes)
    if "\n" in cleaned.text:
        cleaned = cleaned.edited((start, end, "") for start, end in soft_breaks(cleaned.text, splits_word))
    if " " in cleaned.text:
        cleaned = cleaned.edited(_spaces_between_all(cleaned.text))
        cleaned = cleaned.edited((*space.span(), "") for space in _SPACE_IN_AN_EPONYM.finditer(cleaned.text))
        cleaned = cleaned.edited(_spaces_inside_words(cleaned.text, splits_word))
    return cleaned


def standard_characters(text: str) -> str:
    """Folded text of the same length, with simplified characters for traditional ones and for radicals."""
    # Indexing an array is several times faster than str.translate.
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    # 覆 is a simplified character too, except in this word.
    return _standard_codes().take(codes).tobytes().decode("utf-32-le").replace("反覆", "反复")


@cache
def _standard_codes() -> np.ndarray:
    """For each code point, the one that stands for it. Lone surrogates, and the reader's own marks, become spaces."""

    def characters(first: int, last: int) -> str:
        return np.arange(first, last, dtype=np.uint32).tobytes().decode("utf-32-le")

    codes = np.arange(sys.maxunicode + 1, dtype=np.uint32)
    simplify = OpenCC("t2s").convert
    for first, last in _HAN_BLOCKS:
        # Apart, or OpenCC would read neighbours as words.
        block = unicodedata.normalize("NFKC", " ".join(characters(first, last).translate(_SIMPLIFIED_RADICALS)))
        codes[first:last] = np.frombuffer(fold(simplify(block)[::2]).encode("utf-32-le"), np.uint32)
    for first, last in _OTHER_BLOCKS:
        codes[first:last] = np.frombuffer(fold(characters(first, last)).encode("utf-32-le"), np.uint32)
    codes[:6] = codes[0xD800:0xE000] = ord(" ")
    return codes


def _unmarked(found: re.Match[str]) -> Edit:
    if found["entity"]:
        return *found.span(), html.unescape(found[0])
    return *found.span(), "\n" if found["block"] else " " if found["cell"] else "^" if found["sup"] else ""


def _spaces_between_all(text: str) -> Iterator[Edit]:
    """T 3 8 . 5 ℃ , 腹 痛: a long run of lone characters, of any kind."""
    for run in _SPACED_OUT.finditer(text):
        if re.search(HAN, run[0]):
            yield from ((space, space + 1, "") for space in range(run.start(), run.end(), 2))


def _spaces_inside_words(text: str, splits_word: SplitsWord) -> Iterator[Edit]:
    for spaces in _SPACES_BETWEEN_HAN.finditer(text):
        start, end = spaces.span()
        between_lone = _LONE_BEFORE.match(text, start) and _LONE_AFTER.match(text, end)
        if between_lone or (end - start == 1 and splits_word(text, start, end)):
            yield start, end, ""
