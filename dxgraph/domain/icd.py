"""What the shape of an ICD-10 code says."""

import re
from bisect import bisect_left

_CATEGORY = re.compile(r"[A-Z]\d\d")
# Each chapter's first and last category.
_CHAPTERS = (
    *("A00-B99", "C00-D48", "D50-D89", "E00-E90", "F00-F99", "G00-G99", "H00-H59", "H60-H95", "I00-I99", "J00-J99"),
    *("K00-K93", "L00-L99", "M00-M99", "N00-N99", "O00-O99", "P00-P96", "Q00-Q99", "R00-R99", "S00-T98", "U00-U99"),
    *("V01-Y98", "Z00-Z99"),
)
_ONE_SEX = {
    "female": ("C51-C58", "D25-D28", "N70-N98", "O00-O99"),
    "male": ("C60-C63", "D29-D29", "D40-D40", "N40-N51", "Q53-Q55"),
}


def category_of(code: str | None) -> str | None:
    """K35 for K35.800."""
    category = (code or "")[:3].upper()
    return category if _CATEGORY.fullmatch(category) else None


def chapter_of(code: str | None) -> str | None:
    """K00-K93 for K35.800. A category that national editions add between chapters joins the earlier one."""
    if (category := category_of(code)) is None:
        return None
    return _CHAPTERS[bisect_left(_CHAPTERS, category + "~") - 1]


def sex_of(code: str | None) -> str | None:
    """The only sex that can have this disease, if there is one."""
    category = category_of(code) or ""
    return next((sex for sex, spans in _ONE_SEX.items() if any(s[:3] <= category <= s[4:] for s in spans)), None)
