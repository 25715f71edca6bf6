"""One spelling for characters that people type in several ways."""

import string

# One character to one, so that offsets hold. NFKC would turn 10⁹ into 109 and ℃ into two characters.
_FOLDED = {chr(code): chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)}
_FOLDED |= dict(zip(string.ascii_uppercase, string.ascii_lowercase, strict=True))
_FOLDED |= dict(zip("\u3000\xa0\t\r“”‘’【】〔〕µ−–—～〜·﹢粘痠罗", "   \n\"\"''[]()μ---~~.+黏酸啰", strict=True))
_FOLDED |= dict(zip("ⅠⅡⅢⅣⅤ", "ⅰⅱⅲⅳⅴ", strict=True))
# A list is indexed faster than a dict, and translate leaves characters past its end as they are.
_TABLE = [ord(_FOLDED.get(chr(code), chr(code))) for code in range(0xFF60)]


def fold(text: str) -> str:
    """Lower-case, half-width text of the same length."""
    return text.translate(_TABLE)


def key_of(name: str) -> str:
    """The normalised name, which with its label is a concept's identity."""
    return "".join(name.translate(_TABLE).split())
