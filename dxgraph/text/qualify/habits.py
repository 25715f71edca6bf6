"""若 and 会出现 mostly suppose, but may also tell what regularly happens to the patient."""

import re
from functools import cache

from dxgraph.text.cues import any_of
from dxgraph.text.qualify.scopes import CLAUSE_ENDS, SENTENCE_ENDS, end_of, next_of, previous_of
from dxgraph.text.terms import Tokens


def tells_a_habit(tokens: Tokens, cue: int) -> bool:
    """若受凉则腹泻 and 饭后会出现腹胀 do: they name an everyday occasion, in a sentence that gives no advice."""
    kinds, text, starts = tokens.words[cue].cues, tokens.text, tokens.starts
    if "habitual" not in kinds:
        return False
    occasion, consequence, advice = _patterns()
    end = starts[next_of(tokens, cue, SENTENCE_ENDS)]
    if advice.search(text, end_of(tokens, previous_of(tokens, cue, SENTENCE_ENDS)), end):
        return False
    if "supposes_sentence" in kinds:
        return consequence.match(text, tokens.ends[cue], end) is not None
    clause = end_of(tokens, previous_of(tokens, cue, CLAUSE_ENDS))
    return bool(occasion.search(text, clause, starts[cue]) or occasion.match(text, tokens.ends[cue]))


@cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    occasion = any_of("grammar.csv", "occasions")
    consequence = rf"[^,;现有发]{{0,4}}{occasion}[^,;现有发]{{0,6}},?(?:则|即|就|(?<![大小排])便)"
    return tuple(map(re.compile, (occasion, consequence, any_of("grammar.csv", "advice"))))
