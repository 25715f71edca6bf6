"""What a note puts in the past."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from msgspec.structs import replace

from dxgraph.text.cues import any_of
from dxgraph.text.qualify.scopes import (
    CLAUSE_ENDS,
    PART_ENDS,
    REACH,
    SENTENCE_ENDS,
    Scope,
    end_of,
    list_before,
    next_of,
    only_lists,
    opens_clause,
    previous_of,
    scope_of,
)
from dxgraph.text.sections import Section
from dxgraph.text.terms import Tokens

PAST = "past"
DATED = "dated"
"""Puts a disease or a result in the past, but not a symptom that began then: 3年前出现腹痛，胃镜示胃溃疡."""
TREATED = "treated"
"""Puts an illness in the past, but no symptom: 胃癌根治术后."""

_COUNT = r"[\d一二两三四五六七八九十数几多半]{1,4}[余多+]?"
_YEARS_AGO = re.compile(
    r"年(?:(?<=[\d一二两三四五六七八九十数几多余+]年)[余多半]?[之以]?前|(?<=[去前]年))|岁(?<=[\d十来多几]岁)那?[时年]"
)
_YEAR = re.compile(r"((?:19[5-9]|20[0-4])\d)(?<![\d.]....)(?:年(?P<month>\d{1,2}月)?|(?P<day>[-./]\d{1,2}[-./]\d))")
_LATELY = re.compile(rf"{_COUNT}个?(?:[天日周月]|小时|分钟|星期|h)[余多]?(?:[前来]|(?=[,。;\n]|入院|就诊))")
_WITHIN_DAYS = re.compile(r"(?:[天日周]|小时|分钟)[余多]?前|[昨今][日天晚晨夜]")
_TREATED_EARLIER = re.compile("前(?<=[月余多]前)曾?因")
_REVIEW = re.compile("术后[^,。;\n]{0,8}(?:复查|随访|复诊)(?=[,。;\n])")
_OPERATION = re.compile("术(?![史、])|切除|根治|修补|疗后|出院|恢复期")
_OPERATION_REACH = 26  # characters
_OPERATED_ON = re.compile(
    rf"(?:[^,。;\n拟需待]{{0,4}}?(?=术后)|[^,。;\n]?){any_of('cues.csv', 'treated')}"
    rf"|[^,。;\n拟需]{{0,8}}?{any_of('cues.csv', 'operates')}[^,。;\n]{{0,16}}?(?:术|切除)"
)
_AN_ILLNESS = re.compile("患(?![者儿])|确诊|切除|[术病炎癌]|溃疡|结[石核]|硬化|[乙丙]肝")
_STILL_THEN = re.compile(",伴|当时|那时|其间|期间|表现|症状|术[前中后]|治|好转|缓解|消[失退]|恢复|[住出]院|愈|[经予服]")
_GONE, _WHEN = re.compile("消[失退]"), re.compile("[后时可能未无不没]")
# 10年前分娩后闭经: the birth is long past, and the state goes on unless the note ends it.
_LASTING, _OVER = re.compile(any_of("grammar.csv", "lasting")), re.compile("好转|缓解|消[失退]|恢复|愈|史")
_AFTER_A_BIRTH = re.compile("[^,。;\n]{0,4}?[娩产]后")
_LIST_OPENERS = ("有", "否认", "无", "患", "既往")
_STATEMENT_ENDS = frozenset({"past_before", "healthy"})


def time_scopes(tokens: Tokens, sections: list[Section]) -> Iterator[Scope]:
    starts, ends = tokens.starts, tokens.ends
    yield from _operations(tokens)
    yield from _dates(tokens)
    for earlier in _TREATED_EARLIER.finditer(tokens.text):  # 8个月前因肛周脓肿切开排脓
        closing = next_of(tokens, bisect_left(starts, earlier.end()) - 1, CLAUSE_ENDS)
        yield Scope(earlier.end(), starts[closing], TREATED, earlier.start() - 1, earlier.end())
    for review in _REVIEW.finditer(tokens.text):  # 脑出血、动脉瘤栓塞术后半年复查
        opening = end_of(tokens, previous_of(tokens, bisect_left(starts, review.start()), CLAUSE_ENDS))
        yield Scope(opening, review.start(), TREATED, *review.span())
    for section in sections:
        if section.kind == "past":
            yield Scope(section.body, section.end, PAST, section.start, section.body)
            yield from _this_episode(tokens, section)
    for cue in tokens.of("past"):
        past = scope_of(tokens, cue, ends[cue], _end_of_past(tokens, cue, closes=True), PAST)
        yield past
        if not any(section.kind == "past" and section.start <= past.start < section.end for section in sections):
            yield from _symptoms_since(tokens, past)
    experienced = [cue for cue in tokens.of("experienced") if tokens.heads[ends[cue]]]  # 解过黑便
    for cue in (*tokens.of("past_clause"), *experienced):
        end = starts[next_of(tokens, cue, CLAUSE_ENDS | {"turns"})]
        if not _is_of_this_illness(tokens, cue, end):
            yield scope_of(tokens, cue, ends[cue], end, PAST)
    for cue in tokens.of("past_before"):
        if tokens.text[ends[cue]] != ":":
            yield scope_of(tokens, cue, _start_of_history(tokens, cue), ends[cue], PAST)
    for cue in tokens.of("changes"):
        # 腹痛消失. But 平卧后包块消失 describes the lump.
        if _GONE.match(tokens.text, starts[cue]) and not tokens.name_at(starts[cue]):
            start = end_of(tokens, previous_of(tokens, cue, CLAUSE_ENDS))
            end = starts[cue] - (tokens.text[starts[cue] - 1] == "已")
            if tokens.heads[end - 1] and not _WHEN.search(tokens.text, start, end):
                yield scope_of(tokens, cue, list_before(tokens, cue), end, PAST)
    for cue in tokens.of("cured"):
        if tokens.text[starts[cue] - 1] not in "未不难能法":
            opening = previous_of(tokens, cue, PART_ENDS | {"this_episode"})
            yield scope_of(tokens, cue, end_of(tokens, opening), starts[cue], PAST)


def _is_of_this_illness(tokens: Tokens, cue: int, end: int) -> bool:
    """起病后曾呕吐, 一小时前曾抽搐 and 曾于昨日晕厥 are."""
    earlier = previous_of(tokens, cue, SENTENCE_ENDS | {"now", "this_episode"})
    if earlier >= 0 and tokens.words[earlier].cues.isdisjoint(SENTENCE_ENDS) and _is_now(tokens, earlier):
        return True
    clause = end_of(tokens, previous_of(tokens, cue, CLAUSE_ENDS))
    return _WITHIN_DAYS.search(tokens.text, clause, end) is not None


def _operations(tokens: Tokens) -> Iterator[Scope]:
    """胃癌根治术, or 因胃溃疡出血行胃大部切除术: the disease was then."""
    text, heads, ends = tokens.text, tokens.heads, tokens.ends
    for operation in _OPERATION.finditer(text):
        window = operation.start() - _OPERATION_REACH
        window = max(window, 0, *(text.rfind(mark, max(window, 0), operation.start()) for mark in ",。;\n、"))
        while (start := heads.find(1, window, operation.start())) >= 0:
            window = heads.find(0, start)
            for end in {window, *ends[bisect_left(ends, start + 1) : bisect_left(ends, window)]}:
                if done := _OPERATED_ON.match(text, end):
                    yield Scope(start, end, TREATED, max(end, done.end() - 2), done.end())


def _dates(tokens: Tokens) -> Iterator[Scope]:
    """A date with a month is old only beside a much later one: the note does not say what year it is."""
    text = tokens.text
    years = list(_YEAR.finditer(text))
    latest = max((int(year[1]) for year in years), default=0)
    old = [year for year in years if not (year["month"] or year["day"]) or int(year[1]) < latest - 1]
    for date in (*old, *_YEARS_AGO.finditer(text)):
        if tokens.heads[date.start()] and not text.startswith("前", date.end() - 1):
            continue
        token = bisect_left(tokens.starts, date.end()) - 1
        end = _end_of_past(tokens, token, closes=False)
        sentence = next_of(tokens, token, SENTENCE_ENDS)
        goes_on = any(
            "goes_on" in tokens.words[word].cues for word in range(token + 1, sentence) if tokens.starts[word] < end
        )
        value = DATED if goes_on or text.startswith(("以来", "至今", "来"), date.end()) else PAST
        yield (past := Scope(date.end(), end, value, *date.span()))
        if value == PAST:
            yield from _symptoms_since(tokens, past)
            if (lasting := _LASTING.search(text, past.start, end)) and not _OVER.search(text, lasting.end(), end):
                yield replace(past, start=lasting.start(), value=DATED)
        elif birth := _AFTER_A_BIRTH.match(text, date.end()):
            yield replace(past, end=birth.end(), value=PAST)
        # 胆囊炎系十二年前的事: a date with nothing after it dates what stands before it.
        clause_end = tokens.starts[next_of(tokens, token, CLAUSE_ENDS)]
        if not (
            goes_on
            or tokens.has_head(date.end(), clause_end)
            or text.endswith(("始于", "起于", "自"), 0, date.start() - 1)
        ):
            yield Scope(
                end_of(tokens, previous_of(tokens, token + 1, CLAUSE_ENDS)), date.start(), TREATED, *date.span()
            )


def _symptoms_since(tokens: Tokens, past: Scope) -> Iterator[Scope]:
    """3年前行阑尾切除，腹痛1天: after an old illness or operation, symptoms are today's, unless they ended then."""
    text = tokens.text
    comma = text.find(",", past.start + 2, past.end)
    if comma < 0 or not _AN_ILLNESS.search(text, past.start, comma):
        return
    if not _STILL_THEN.search(text, comma, past.end):
        yield replace(past, start=comma, value=TREATED)


def _end_of_past(tokens: Tokens, cue: int, closes: bool) -> int:
    """The past lasts to the end of its sentence, or until the note comes back to the present.

    If it `closes`, 既往有胃病史 and 既往体健 are whole statements, and the next clause is about today again.
    """
    words, starts = tokens.words, tokens.starts
    closing = next_of(tokens, cue, SENTENCE_ENDS)
    end = starts[closing]
    for token in range(cue + 1, closing):
        cues = words[token].cues
        if "this_episode" in cues or ("now" in cues and _is_now(tokens, token)):
            end = starts[token]
            break
        if "recurs" in cues and (comma := previous_of(tokens, token, CLAUSE_ENDS)) > cue:
            end = starts[comma]
            break
        if closes and tokens.text.startswith("后出现", starts[token] - 1):
            end = starts[token]
            break
        if closes and not cues.isdisjoint(_STATEMENT_ENDS):
            end = starts[next_of(tokens, token, CLAUSE_ENDS)]
            break
    # 既往有高血压，腹痛2天: a clause that counts in days is about this illness.
    first_clause_end = starts[next_of(tokens, cue, CLAUSE_ENDS)]
    for lately in _LATELY.finditer(tokens.text, first_clause_end, end + 1):
        if lately[0][-1] in "前来":
            return min(end, lately.start())
        if closes:
            return max(tokens.text.rfind(",", first_clause_end, lately.start()), first_clause_end)
    return end


def _is_now(tokens: Tokens, token: int) -> bool:
    """现 and 近 mean now only as a clause's first word."""
    return tokens.ends[token] - tokens.starts[token] > 1 or opens_clause(tokens, token)


def _this_episode(tokens: Tokens, section: Section) -> Iterator[Scope]:
    """既往史：高血压。今日呕血2次."""
    for cue in tokens.of("this_episode"):
        if section.body <= tokens.starts[cue] < section.end and opens_clause(tokens, cue):
            yield Scope(tokens.starts[cue], tokens.starts[next_of(tokens, cue, SENTENCE_ENDS)], "")


def _start_of_history(tokens: Tokens, cue: int) -> int:
    """病史 dates its clause, and the list that leads up to it: 有高血压，糖尿病病史."""
    opening = first = previous_of(tokens, cue, CLAUSE_ENDS | {"turns"})
    closing = cue
    while (
        opening >= max(cue - REACH, 0)
        and "comma" in tokens.words[opening].cues
        and only_lists(tokens, opening, closing)
    ):
        opening, closing = previous_of(tokens, opening, CLAUSE_ENDS), opening
        if tokens.text.startswith(_LIST_OPENERS, end_of(tokens, opening)):
            return end_of(tokens, opening)
    return end_of(tokens, first)
