"""One result in a note."""

from typing import NamedTuple


class Value(NamedTuple):
    """A measurement in a note. `indicator`, `present` and `absent` are places in `Knowledge.concepts`.

    `value` is in the indicator's unit, and None for a result in words. With a `problem` there are no findings.
    """

    start: int
    end: int
    indicator: int
    value: float | None
    present: tuple[int, ...] = ()
    absent: tuple[int, ...] = ()
    problem: str = ""
