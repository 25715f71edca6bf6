"""One result in a note, and whom it is of."""

from functools import partial
from typing import NamedTuple


class Value(NamedTuple):
    """A result in a note. `indicator`, `present` and `absent` are places in `Knowledge.concepts`.

    `value` is in the indicator's unit, and None for a result in words. With a `problem` there are no findings.
    """

    start: int
    end: int
    indicator: int
    value: float | None
    present: tuple[int, ...] = ()
    absent: tuple[int, ...] = ()
    problem: str = ""


new_value = partial(tuple.__new__, Value)
"""A value from all seven fields, in half the time."""

Person = tuple[str | None, float | None]
"""The sex, and the age in years, which choose a range."""
