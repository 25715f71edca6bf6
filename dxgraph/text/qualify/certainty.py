"""What a note doubts, supposes, reports as someone's opinion, or only names."""

import re
from collections.abc import Iterator

from dxgraph.text.qualify.habits import tells_a_habit
from dxgraph.text.qualify.scopes import (
    CLAUSE_ENDS,
    PART_ENDS,
    SENTENCE_ENDS,
    Scope,
    after_listing_clauses,
    end_of,
    end_of_block,
    end_of_numbered_list,
    is_itself_denied,
    item_before,
    list_before,
    next_of,
    opens_clause,
    previous_of,
    scope_of,
)
from dxgraph.text.terms import Name, Tokens

ONLY_NAMED = "only named"
"""发热门诊 and 头孢过敏 say nothing of a fever or a drug taken."""
REMEDY = "remedy"
"""感冒灵颗粒 says nothing of a cold, but 阿莫西林胶囊 is the drug."""

_DENIALS = frozenset({"denies", "denies_touch", "denies_before", "normal"})
_RESULT_ENDS = CLAUSE_ENDS | _DENIALS | {"answers_no"}
_DOUBT_ENDS = CLAUSE_ENDS | {"turns"}
_SUPPOSITION_ENDS = _DOUBT_ENDS | {"answers_yes", "answers_no"}
# 如出现黑便及时就诊，患者现仍腹痛: the note is back with the patient.
_CONDITION_ENDS = SENTENCE_ENDS | {"this_episode", "now"}
_NEXT_CONCLUSION = re.compile(r" \d{1,2}[.、)]|(?<=[\u4e00-\u9fff])\d{1,2}[.、](?=[\u4e00-\u9fff])")
_MANOEUVRE = re.compile("咳嗽(?=时?(?:无|未[见及])(?:明显)?(?:冲击|[膨突]出))")  # the examiner asked for it
_SIZE_OF_A_PREGNANCY = re.compile("[如似](?:妊娠|[怀早]孕)")
_ARRIVAL = re.compile("[来入至到]我?[院科诊]|[就门急]诊|收[入住治]")
_BECAUSE = re.compile("(?<![诱原病基])因(?![子素])")
_OPINION_REACH = 80  # characters


def certainty_scopes(tokens: Tokens) -> Iterator[Scope]:
    yield from _opinions(tokens)
    yield from _doubts(tokens)
    yield from _suppositions(tokens)
    starts = tokens.starts
    for cue in tokens.of("answers_yes", "answers_no"):
        yield Scope(end_of(tokens, previous_of(tokens, cue, _SUPPOSITION_ENDS)), starts[cue], "")
    for cue in tokens.of("unanswered"):
        yield scope_of(tokens, cue, list_before(tokens, cue), starts[cue], ONLY_NAMED)
    for cue in tokens.of("colon"):
        # 脑膜刺激征：颈部无抵抗. The name is a heading, and what follows is its result.
        end = starts[cue]
        if tokens.heads[end - 1] and (name := tokens.name_at(end - 1)) and _denial_follows(tokens, cue, name):
            yield Scope(name.start, end, ONLY_NAMED)
    for named in (*_MANOEUVRE.finditer(tokens.text), *_SIZE_OF_A_PREGNANCY.finditer(tokens.text)):
        yield Scope(*named.span(), ONLY_NAMED)
    for cue in tokens.of("allergy"):
        # 头孢过敏 may be a name of its own.
        end = name.start if (name := tokens.name_at(starts[cue])) else starts[cue]
        start = tokens.text.rfind("对", end_of(tokens, previous_of(tokens, cue, CLAUSE_ENDS)), end)
        if start >= 0 or (end == starts[cue] and tokens.heads[end - 1 - (tokens.text[end - 1] == '"')]):
            yield scope_of(tokens, cue, start if start >= 0 else item_before(tokens, cue)[0], end, ONLY_NAMED)
    for cue in tokens.of("only_named", "names_remedy"):
        if (end := starts[cue]) and tokens.heads[end - 1] and not _acts(tokens, cue):
            name = tokens.name_at(end - 1)
            value = ONLY_NAMED if "only_named" in tokens.words[cue].cues else REMEDY
            yield scope_of(tokens, cue, name.start if name else starts[cue - 1], end, value)


def _denial_follows(tokens: Tokens, colon: int, heading: Name) -> bool:
    """Of something else than the heading, or of another wording of it: 病理反射：巴氏征(-)."""
    denial = next_of(tokens, colon, _RESULT_ENDS)
    if "answers_no" in tokens.words[denial].cues:
        name = tokens.name_at(tokens.starts[denial] - 1)
        return name is not None and name.concept == heading.concept
    closes = not CLAUSE_ENDS.isdisjoint(tokens.words[min(denial + 1, len(tokens.words) - 1)].cues)
    alone = denial == colon + 1 and closes
    return not _DENIALS.isdisjoint(tokens.words[denial].cues) and not alone


def _acts(tokens: Tokens, cue: int) -> bool:
    """In 因腹痛门诊就诊 and 腹痛药物不能缓解 the word begins what comes next."""
    text = tokens.text
    opening = end_of(tokens, previous_of(tokens, cue, CLAUSE_ENDS))
    because = bool(_BECAUSE.search(text, opening, tokens.starts[cue]))
    return because or text.startswith(
        ("以", "拟", "治疗", "控制", "不", "可", "难", "差", "欠", "减"), tokens.ends[cue]
    )


def _doubts(tokens: Tokens) -> Iterator[Scope]:
    starts, ends = tokens.starts, tokens.ends
    unexcluded = [cue for cue in tokens.of("excludes") if is_itself_denied(tokens, cue)]
    for cue in (*tokens.of("doubts", "doubts_either"), *unexcluded):
        end = starts[next_of(tokens, cue, _DOUBT_ENDS)]
        if numbered := _NEXT_CONCLUSION.search(tokens.text, ends[cue] + 2, end):
            end = numbered.start()
        # 胃癌可能伴转移 doubts the cancer, and 不排除合并胆管炎 what follows.
        goes_on = (
            tokens.words[cue + 1].cues.isdisjoint(("joins", "lists", "space", "colon"))
            or not tokens.heads[starts[cue] - 1]
        )
        if "doubts" in tokens.words[cue].cues or (goes_on and tokens.has_head(ends[cue], end)):
            yield scope_of(tokens, cue, ends[cue], end, "doubted")
        else:
            yield scope_of(tokens, cue, _doubted_before(tokens, cue), starts[cue], "doubted")
    for cue in tokens.of("doubts_before"):
        yield scope_of(tokens, cue, item_before(tokens, cue)[0], starts[cue], "doubted")


def _doubted_before(tokens: Tokens, cue: int) -> int:
    """腹痛待查 doubts the cause and not the pain, so there the scope is empty."""
    if tokens.text.startswith(("待查", "待诊"), tokens.starts[cue]):
        return tokens.starts[cue]
    return list_before(tokens, cue, loose=tokens.ends[cue] - tokens.starts[cue] > 2)


def _opinions(tokens: Tokens) -> Iterator[Scope]:
    text, starts, ends = tokens.text, tokens.starts, tokens.ends
    for cue in tokens.of("opines"):
        yield scope_of(tokens, cue, ends[cue], starts[next_of(tokens, cue, CLAUSE_ENDS)], "opinion")
    for cue in tokens.of("opines_before"):
        # The opinion runs from the last 以 or 拟, which a quoted list may put several commas back.
        end, clause = starts[cue], end_of(tokens, previous_of(tokens, cue, CLAUSE_ENDS))
        window = max(end - _OPINION_REACH, end_of(tokens, previous_of(tokens, cue, SENTENCE_ENDS)))
        opening = max(text.rfind("以", window, end), text.rfind("拟", window, end))
        quoted = opening >= 0 and '"' in text[opening : opening + 5]
        yield scope_of(tokens, cue, opening if quoted or opening >= clause else clause, end, "opinion")


def _follows_a_person(tokens: Tokens, cue: int) -> bool:
    """父亲来电告知 reports, and 告知父亲 warns."""
    return any(not word.cues.isdisjoint(("relative", "other_person")) for word in tokens.words[max(cue - 2, 0) : cue])


def _suppositions(tokens: Tokens) -> Iterator[Scope]:
    starts, ends = tokens.starts, tokens.ends
    for cue in tokens.of("supposes"):
        if ("informs" in tokens.words[cue].cues and _follows_a_person(tokens, cue)) or tells_a_habit(tokens, cue):
            continue
        closing = after_listing_clauses(tokens, next_of(tokens, cue, _SUPPOSITION_ENDS))
        end = end_of_numbered_list(tokens, cue, end_of_block(tokens, starts[closing]))
        yield scope_of(tokens, cue, ends[cue], end, "hypothetical")
    for cue in tokens.of("intends"):
        # 为求手术来院查CT: the purpose ends on arrival.
        end = starts[next_of(tokens, cue, _SUPPOSITION_ENDS)]
        arrival = _ARRIVAL.search(tokens.text, ends[cue], end)
        yield scope_of(tokens, cue, ends[cue], arrival.start() if arrival else end, "hypothetical")
    # 如血钾>6.5 and 遇高热 open a condition, and 如鸡蛋大小 does not.
    leading = [cue for cue in tokens.of("supposes_next") if tokens.heads[ends[cue]] and opens_clause(tokens, cue)]
    for cue in (*tokens.of("supposes_sentence"), *leading):
        if tells_a_habit(tokens, cue):
            continue
        closing = next_of(tokens, cue, _CONDITION_ENDS)
        end = end_of_block(tokens, starts[closing])
        if (
            end == starts[closing]
            and "line_break" in tokens.words[closing].cues
            and not tokens.has_head(ends[cue], end)
        ):
            end = starts[next_of(tokens, closing, _CONDITION_ENDS)]
        yield scope_of(tokens, cue, ends[cue], end, "hypothetical")
    for cue in tokens.of("supposes_before"):
        opening = previous_of(tokens, cue, CLAUSE_ENDS)
        # 出现黑便、呕血，请立即就诊: the advice stands in a clause of its own.
        if opening >= 0 and tokens.ends[opening] == starts[cue] and "comma" in tokens.words[opening].cues:
            earlier = end_of(tokens, previous_of(tokens, opening, PART_ENDS | {"comma"}))
            if tokens.text.startswith(("出现", "有", "如", "当", "遇"), earlier):
                yield scope_of(tokens, cue, earlier, starts[cue], "hypothetical")
        else:
            end = end_of_block(tokens, ends[cue] + (tokens.text[ends[cue]] == ":"))
            yield scope_of(tokens, cue, end_of(tokens, opening), end, "hypothetical")
