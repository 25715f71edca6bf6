"""An abbreviation or a bracket after a name, which may repeat it, narrow it or be another test's."""

import re

from dxgraph.text.values.names import Name, Names

_GLOSS = re.compile(r" ?[(\[]([^()\[\]\n]{1,12})[)\]]")
_ABBREVIATION = re.compile(r" {0,8}\(?[a-z][a-z-]{1,7}(?![a-z]|/)")
_FLAG_LETTERS = ("h", "l")


def with_abbreviation(name: Name, abbreviation: str, names: Names) -> Name | None:
    """In a table the name is followed by its abbreviation. None if that is the name of another indicator."""
    if (whole := names.of(name.wording + abbreviation)).measured:
        return whole  # 肌钙蛋白 T
    if name.is_panel:
        return None
    other = names.of(abbreviation).anywhere
    if abbreviation in _FLAG_LETTERS or "/" in abbreviation:
        return name
    if other is None:
        return name if len(abbreviation) > 1 and not name.letters else None
    return name if other == name.anywhere or other in name.by_specimen.values() else None


def gloss_after(text: str, end: int) -> str:
    gloss = _GLOSS.match(text, end)
    return gloss[1] if gloss else ""


def with_gloss(name: Name, gloss: str, names: Names) -> Name:
    """胆红素(直接) is 直接胆红素."""
    wholes = (names.of(gloss + name.wording), names.of(name.wording + gloss))
    return next((whole for whole in wholes if whole.measured), name)


def end_of_hidden(text: str, start: int, end: int) -> int | None:
    """A hiding word hides its abbreviation too: the PCT of 血小板压积(PCT), or beside it in a table."""
    abbreviation = _ABBREVIATION.match(text, end)
    return (
        abbreviation.end() if abbreviation and ("(" in abbreviation[0] or text[start - 1 : start] in "\n |") else None
    )
