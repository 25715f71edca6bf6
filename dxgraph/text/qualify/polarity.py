"""What a note denies."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

from dxgraph.text.cues import any_of, word_lists
from dxgraph.text.forms import NO
from dxgraph.text.grammar import are_companions, unknown_characters
from dxgraph.text.qualify.scopes import (
    ANSWERS,
    CLAUSE_ENDS,
    Scope,
    end_of_block,
    end_of_numbered_list,
    is_itself_denied,
    item_before,
    list_before,
    next_of,
    only_lists,
    scope_of,
)
from dxgraph.text.terms import Tokens

DENIED = "denied"
UNCLEAR = "unclear"
"""What may or may not be denied gives no finding: the 咳嗽 of 无发热、畏寒，咳嗽、咯血."""
_ALWAYS_ENDS = ANSWERS | {"full_stop", "semicolon", "turns", "absorbs_denial", "denies", "denies_touch", "denies_next"}
_MAY_END = _ALWAYS_ENDS | {"comma", "line_break", "joins", "resumes", "space", "dot", "colon", "changes", "attributive"}
_ITEM_ENDS = CLAUSE_ENDS | ANSWERS | {"space", "dot", "unticked", "lists"}
_RUN_ENDS = CLAUSE_ENDS | {"space", "dot"}
_NOTHING_FOLLOWS = re.compile(r"[的过了 \0\"]*[,。;、.)\]}\n\x01-\x04]")  # a quotation mark may open: 否认"肝炎"
_MAY_CLOSE = frozenset('的过了 \0,。;、.)]"\n\1\2\3\4')
_VERBS = frozenset("在于因吃服用行做饮喝食经去到")
_STANDS_ALONE = re.compile(" +[\u4e00-\u9fffa-z]")
_CLOSES_A_LIST = re.compile("(?<![触扪闻探可累波涉])及|蠕动波及|[和或]|之类|等(?![大圆级待])")
_BARE_CLAUSE = re.compile(",..,")
_REFERENCE_THEN_RESULT = re.compile(r"[ |]{1,8}[弱强]?阳性(?![\u4e00-\u9fff])")
_LONGEST_COMMA_LIST = 12  # clauses


def polarity_scopes(tokens: Tokens) -> Iterator[Scope]:
    text, starts, ends = tokens.text, tokens.starts, tokens.ends
    for cue in tokens.of("denies", "denies_touch"):
        start = ends[cue]
        if is_itself_denied(tokens, cue) or (text[starts[cue] - 1] in _VERBS and _opens_a_word(tokens, cue)):
            continue
        if text[start] in _MAY_CLOSE and _trails(tokens, cue):
            # The 未及 of 黄疸肝未及 is about the liver.
            yield scope_of(tokens, cue, list_before(tokens, cue, not tokens.words[cue].signs), start, DENIED)
            continue
        first, end = _denied_after(tokens, cue)
        if ":" in text[start:end]:
            end = end_of_numbered_list(tokens, cue, end)
        # The cue of 未触及肝脾 is itself the sign that is denied.
        yield Scope(starts[cue] if tokens.words[cue].signs else first, end, DENIED, starts[cue], start)
        if text[end] == "," and ("、" in text[max(starts[cue] - 1, 0) : end] or _BARE_CLAUSE.match(text, end)):
            yield from _unclear_after(tokens, end)
        elif text[end] == "伴" and tokens.heads[end - 1]:  # 无发热伴寒战
            yield Scope(end, starts[next_of(tokens, cue, CLAUSE_ENDS)], UNCLEAR)
    for cue in tokens.of("denies_list"):
        if text[ends[cue]] in "、及和或":
            yield scope_of(tokens, cue, *_denied_after(tokens, cue), DENIED)
    for cue in tokens.of("denies_next"):
        if not is_itself_denied(tokens, cue):
            yield scope_of(tokens, cue, ends[cue], _end_of_next(tokens, cue), DENIED)
    for cue in tokens.of("unticked"):
        yield scope_of(tokens, cue, ends[cue], starts[next_of(tokens, cue, _ITEM_ENDS)], DENIED)
    for cue in tokens.of("denies_enlargement"):
        yield scope_of(tokens, cue, starts[cue], ends[cue], DENIED)
    for cue in tokens.of("denies_before", "answers_no"):
        asked = text[starts[cue]] == NO
        if _REFERENCE_THEN_RESULT.match(text, ends[cue]):
            continue
        yield scope_of(tokens, cue, list_before(tokens, cue, loose=asked), starts[cue], DENIED)
    for cue in tokens.of("normal"):
        start = starts[cue]
        if _REFERENCE_THEN_RESULT.match(text, ends[cue]):
            continue
        if tokens.has_head(max(start - 3, 0), start) and text[start - 2] != "," and text[start - 1] != "外":
            yield scope_of(tokens, cue, list_before(tokens, cue), start, DENIED)
        if text[start] in "无未末没" and text[ends[cue]] not in ",。;\n ":
            # 未见异常隆起 and 无异常分泌物 deny what follows as well.
            yield scope_of(tokens, cue, *_denied_after(tokens, cue), DENIED)
    for cue in tokens.of("unrelated"):
        yield scope_of(tokens, cue, item_before(tokens, cue)[0], starts[cue], DENIED)
    for cue in tokens.of("affirms", "answers_yes"):
        yield Scope(item_before(tokens, cue)[0], starts[cue], "")


def _opens_a_word(tokens: Tokens, cue: int) -> bool:
    """After a verb, 无 and an unknown word make a noun: 吃无糖饼干后腹泻."""
    start, following = tokens.ends[cue], tokens.starts[cue + 1]
    return (
        start - tokens.starts[cue] == 1
        and not tokens.heads[start]
        and unknown_characters(tokens.text[start:following]) > 0
    )


def _trails(tokens: Tokens, cue: int) -> bool:
    """Whether the cue is about what came before it: 黄疸未见, and 发热 无 咳嗽 有, but not 患者无⏎发热."""
    text, start, end = tokens.text, tokens.starts[cue], tokens.ends[cue]
    closing = _NOTHING_FOLLOWS.match(text, end)
    if closing and closing[0][-1] not in "\n、":
        return True
    if not (closing or _STANDS_ALONE.match(text, end)):
        return False
    item = item_before(tokens, cue)[0]
    if "denies_touch" in tokens.words[cue].cues:
        return item < start
    return tokens.has_head(item, start)


def _denied_after(tokens: Tokens, cue: int) -> tuple[int, int]:
    """A denial runs to the end of its list."""
    words, starts, ends, text = tokens.words, tokens.starts, tokens.ends, tokens.text
    start, token = ends[cue], cue
    while True:
        previous, token = token, next_of(tokens, token, _MAY_END)
        cues, end = words[token].cues, starts[token]
        if "comma" in cues:
            return start, starts[_end_of_comma_list(tokens, token)] if _comma_list().match(text, end) else end
        if (
            "semicolon" in cues
            and text[start] == ":"
            and only_lists(tokens, token, next_of(tokens, token, CLAUSE_ENDS))
        ):
            continue
        if not cues.isdisjoint(_ALWAYS_ENDS) or cues.isdisjoint(_MAY_END) or end - start > 400:
            # 无外伤情况下 denies the injury, and in 无发热 咳嗽：有 the answer overrules.
            return start, end
        if "line_break" in cues and (block := end_of_block(tokens, end)) > end:
            return start, block
        if not text[start:end].strip(" :\n、"):
            continue
        denied_something = tokens.has_head(start, end)
        if "changes" in cues:
            # 未见腹痛缓解 denies the relief.
            if tokens.heads[end - 1] and not _is_a_list(text, start, end):
                return end, ends[token]
        elif "line_break" in cues or "joins" in cues:
            return start, end
        elif "resumes" in cues:
            # 否认 always has an object to come: 否认患有肝炎.
            said = denied_something or (unknown_characters(text[start:end]) and text[start - 1] != "认")
            if said and "lists" not in words[token - 1].cues:
                return start, end
        elif "attributive" in cues:
            # 无移位的骨折 is a fracture.
            if tokens.heads[end - 1]:
                return start, end
        elif "colon" in cues:
            if denied_something:
                return start, ends[previous] if previous != cue else end
        elif not denied_something and "a" <= text[end - 1] <= "z":
            continue  # 未见 ST 段压低
        elif not _list_goes_on(tokens, token):
            return start, end


def _is_a_list(text: str, start: int, end: int) -> bool:
    return any(mark in text[start:end] for mark in "、及和或")


def _list_goes_on(tokens: Tokens, gap: int) -> bool:
    """A space or a dot may part the items of a list (无皮疹 抽搐 呕吐), or two clauses (无发热 腹痛3天)."""
    text, start, end = tokens.text, tokens.starts[gap], tokens.ends[gap]
    if (
        text[start - 1] in " 、及和或"
        or text[end] in " 、及和或,。"
        or (text[start - 1] + text[end]).isascii()
        or text[start - 1].isdigit()
    ):
        return True
    closing = next_of(tokens, gap, _RUN_ENDS)
    return bool(tokens.heads[end]) and only_lists(tokens, gap, closing)


def _end_of_comma_list(tokens: Tokens, comma: int) -> int:
    """Commas part a list if a word closes it (无压痛，反跳痛及肌紧张), or between usual companions (无恶心，呕吐)."""
    text, words, starts, ends = tokens.text, tokens.words, tokens.starts, tokens.ends
    closed = token = comma
    if text.endswith(("史", "等", "不适", "症状"), 0, starts[comma]):
        return comma
    for _ in range(_LONGEST_COMMA_LIST):
        following = next_of(tokens, token, CLAUSE_ENDS)
        if "comma" not in words[token].cues or not only_lists(tokens, token, following):
            break
        clause = text[ends[token] : starts[following]].strip()
        if _CLOSES_A_LIST.search(clause) or (clause.endswith("史") and tokens.has_head(ends[token], starts[following])):
            return following
        if closed == token and are_companions(text[max(0, starts[token] - 4) : starts[token]].strip(), clause):
            closed = following
        token = following
    return closed


def _unclear_after(tokens: Tokens, comma: int) -> Iterator[Scope]:
    """After a denial, clauses of bare names that lead up to a list, or to another denial."""
    text, closing = tokens.text, bisect_left(tokens.starts, comma)
    for _ in range(_LONGEST_COMMA_LIST):
        opening, closing = closing, next_of(tokens, closing, CLAUSE_ENDS)
        start, end = tokens.ends[opening], tokens.starts[closing]
        goes_on_denying = "、" in text[start:end] or text.startswith((",无", ",未"), end)
        if not (_are_short(text[start:end]) if goes_on_denying else text[end] == "," and _is_usual(text[start:end])):
            return
        if not (tokens.heads[end - 1] and only_lists(tokens, opening, closing)):
            return
        if any(name.whole for name in tokens.names if start <= name.start < end):
            return
        if goes_on_denying:
            yield Scope(comma + 1, end, UNCLEAR)
            return


def _are_short(items: str) -> bool:
    """As symptoms are. 巩膜黄染 and 右下腹压痛 are statements of their own."""
    return len(items.split("、")[0]) <= 2 or _is_usual(items)


def _is_usual(items: str) -> bool:
    """Whether they open with something that notes deny by rote."""
    return any(items.startswith(group) for group in _companions())


@cache
def _comma_list() -> re.Pattern[str]:
    """What every such list looks like. It spares most denials the closer look."""
    companion = any_of("companions.csv", *word_lists("companions.csv"))
    return re.compile(rf", ?{companion}|(?:,[^,。;:\n无未否]{{1,40}}?)+?[及和或等史类]")


@cache
def _companions() -> list[tuple[str, ...]]:
    return list(word_lists("companions.csv").values())


def _end_of_next(tokens: Tokens, cue: int) -> int:
    """不, 未 and 非 deny only what follows at once: 不头痛, 未发热、咳嗽, 非喷射性, but nothing in 未经治疗腹痛加重."""
    words, starts, ends, heads = tokens.words, tokens.starts, tokens.ends, tokens.heads
    end, token = ends[cue], cue + 1
    if starts[token] == end and words[token].qualities:
        return ends[token]
    while starts[token] == end and words[token].sites and not heads[end]:
        end, token = ends[token], token + 1
    while heads[end]:
        end = heads.find(0, end)
        if tokens.text[end] in "、及或" and heads[end + 1]:
            end += 1
    return end
