"""The fourth stage: how far each cue reaches. Polarity, certainty, time and subject are found apart."""

from collections.abc import Iterable
from typing import NamedTuple

from dxgraph.text.qualify.certainty import certainty_scopes
from dxgraph.text.qualify.polarity import polarity_scopes
from dxgraph.text.qualify.scopes import Scope
from dxgraph.text.qualify.subject import subject_scopes
from dxgraph.text.qualify.time import time_scopes
from dxgraph.text.sections import Section
from dxgraph.text.terms import Tokens


class Qualifiers(NamedTuple):
    """For each character of the note, the scope that governs it, or None where the default holds."""

    polarity: list[Scope | None]
    certainty: list[Scope | None]
    time: list[Scope | None]
    subject: list[Scope | None]


def qualify(tokens: Tokens, sections: list[Section]) -> Qualifiers:
    length = len(tokens.text)
    return Qualifiers(
        _by_character(polarity_scopes(tokens), length),
        _by_character(certainty_scopes(tokens), length),
        _by_character(time_scopes(tokens, sections), length),
        _by_character(subject_scopes(tokens, sections), length),
    )


def _by_character(scopes: Iterable[Scope], length: int) -> list[Scope | None]:
    """A later scope overrules an earlier one, and one without a value restores the default."""
    governing: list[Scope | None] = [None] * length
    for scope in scopes:
        if scope.end > scope.start:
            governing[scope.start : scope.end] = [scope if scope.value else None] * (scope.end - scope.start)
    return governing
