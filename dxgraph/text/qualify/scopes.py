"""What the qualifiers share: a cue's scope, and the clauses, lists and items that bound one."""

import re

from msgspec import Struct

from dxgraph.text.grammar import are_companions, unknown_characters
from dxgraph.text.terms import Tokens

SENTENCE_ENDS = frozenset({"full_stop", "line_break"})
PART_ENDS = SENTENCE_ENDS | {"semicolon"}
CLAUSE_ENDS = PART_ENDS | {"comma"}
ANSWERS = frozenset({"answers_yes", "answers_no", "unanswered"})
# No cue reaches further, which keeps the time linear in a note without punctuation.
REACH = 120  # tokens

_ITEM_ENDS = CLAUSE_ENDS | ANSWERS | {"lists", "joins", "turns", "space", "dot", "affirms", "denies_before", "normal"}
# What may stand in a clause that only lists things.
_IN_A_LIST = frozenset(
    {"lists", "ends_list", "left", "right", "both", "space", "not_a_cue", "attributive", "past_before", "only_named"}
)
_COUNTED = re.compile(r"\d[余多]?(?:[天日周月年次个℃]|小时|分钟|[mc]m|$)")
_BLOCK = re.compile(r"(?:\n[^\n:\0。\x01-\x03]{1,16}[;。]?(?=\n|$))+")
_NUMBERED_LIST = re.compile(r"[^,。;:\n]{0,8}: ?(?:\(?1[.、)]|①)")
_ONLY_REPORTS = re.compile("(?:患者|病人|家属|其)?(?:表示|回答|答|说|称|自述)?[均都也]?")
_DENIES_A_CUE = re.compile("(?:(?P<plain>不是?|并非|未|[无没]有?[一哪]..?)|(?:[不未难]|无法)[^,。;、\n]{0,4})$")
_LOOSE_REACH = 8  # characters
_LONGEST_ITEM = 12  # characters


class Scope(Struct, frozen=True, gc=False):
    """The characters from `start` up to `end` take `value` from the cue between `cue_start` and `cue_end`."""

    start: int
    end: int
    value: str
    cue_start: int = 0
    cue_end: int = 0


def scope_of(tokens: Tokens, cue: int, start: int, end: int, value: str) -> Scope:
    return Scope(start, end, value, tokens.starts[cue], tokens.ends[cue])


def next_of(tokens: Tokens, token: int, kinds: frozenset[str]) -> int:
    """The first token after this one that has one of these kinds, or else the last within reach."""
    words = tokens.words
    last = min(token + REACH, len(words) - 1)
    for following in range(token + 1, last):
        if not kinds.isdisjoint(words[following].cues):
            return following
    return last


def previous_of(tokens: Tokens, token: int, kinds: frozenset[str]) -> int:
    """The last token before this one that has one of these kinds; -1 at the start of the note."""
    words = tokens.words
    first = max(token - REACH, -1)
    for earlier in range(token - 1, first, -1):
        if not kinds.isdisjoint(words[earlier].cues):
            return earlier
    return first


def end_of(tokens: Tokens, token: int) -> int:
    return tokens.ends[token] if token >= 0 else 0


def opens_clause(tokens: Tokens, token: int) -> bool:
    """Whether nothing but fillers, and the patient, stands before this token in its clause."""
    opening = end_of(tokens, previous_of(tokens, token, CLAUSE_ENDS | {"space", "colon", "turns"}))
    return tokens.text[opening : tokens.starts[token]].strip("\0") in ("", "患者", "患儿", "病人", "至", "于", "自")


def is_itself_denied(tokens: Tokens, cue: int) -> bool:
    """Double negation: 不能轻易排除, 并不否认, 没有一天不."""
    start = tokens.starts[cue]
    if tokens.text[start - 1] in ",。;、\n":
        return False
    earlier = _DENIES_A_CUE.search(tokens.text, max(start - 6, 0), start)
    if not earlier or tokens.has_head(earlier.start(), start):
        return False
    return "excludes" in tokens.words[cue].cues or earlier["plain"] is not None


def only_lists(tokens: Tokens, opening: int, closing: int) -> bool:
    """Whether the words between two tokens name things and say nothing of them: 反跳痛及肌紧张, but not 恶心明显."""
    words, start = tokens.words, tokens.ends[opening]
    for token in range(opening + 1, closing + 1):
        cues, end = words[token].cues, tokens.starts[token]
        if token == closing or "lists" in cues or "ends_list" in cues:
            item = tokens.text[start:end].strip().rstrip('"')
            named_last = tokens.heads[start + len(item) - 1] or (
                words[token - 1].sites and tokens.heads[tokens.starts[token - 1] - 1]
            )  # 陶土样便
            if len(item) > _LONGEST_ITEM or _COUNTED.search(item) or (tokens.has_head(start, end) and not named_last):
                return item.endswith("史")
            if token == closing or "ends_list" in cues:
                return True
            start = tokens.ends[token]
        elif not (cues <= _IN_A_LIST or tokens.heads[end] or words[token].qualities or words[token].sites):
            return False
    return True


def after_listing_clauses(tokens: Tokens, closing: int) -> int:
    """Where a scope ends that runs on through the clauses which only list more: 母亲有高血压，糖尿病，结肠癌."""
    last = closing + REACH
    while closing < last and "comma" in tokens.words[closing].cues:
        following = next_of(tokens, closing, CLAUSE_ENDS)
        if not (
            tokens.has_head(tokens.ends[closing], tokens.starts[following]) and only_lists(tokens, closing, following)
        ):
            break
        closing = following
    return closing


def end_of_block(tokens: Tokens, end: int) -> int:
    """A clause that ends in a colon governs the short lines below it: 以下症状均无：⏎1.恶心⏎2.呕吐."""
    text = tokens.text
    if text[end] == "\n" and text[end - 1] == ":" and (block := _BLOCK.match(text, end)):
        return min(block.end(), len(text) - 1)
    return end


def end_of_numbered_list(tokens: Tokens, cue: int, end: int) -> int:
    """A colon and a first number carry a scope to the end of the sentence: 否认以下病史：1.高血压 2.糖尿病."""
    if _NUMBERED_LIST.match(tokens.text, tokens.ends[cue]):
        return max(end, tokens.starts[next_of(tokens, cue, SENTENCE_ENDS)])
    return end


def item_before(tokens: Tokens, cue: int, loose: bool = False) -> tuple[int, int]:
    """Where the thing starts that a trailing cue is about, and the token that opens its item.

    That is the last head, if only fillers follow it: 移动性浊音检查结果为阴性. In 腹痛大便正常 it is not the pain.
    A `loose` cue, which can only be about a head, reaches over a few other words: 呕吐整夜未发生.
    """
    text, heads, end = tokens.text, tokens.heads, tokens.starts[cue]
    opening = previous_of(tokens, cue, _ITEM_ENDS)
    while opening >= 0 and "space" in tokens.words[opening].cues and not text[tokens.ends[opening] : end].strip(" (lr"):
        opening = previous_of(tokens, opening, _ITEM_ENDS)
    # 至于黑便，患者表示没有
    if (
        loose
        and opening > 0
        and "comma" in tokens.words[opening].cues
        and _ONLY_REPORTS.fullmatch(text, tokens.ends[opening], end)
    ):
        end, opening = tokens.starts[opening], previous_of(tokens, opening, _ITEM_ENDS)
    start = end_of(tokens, opening)
    last = heads.rfind(1, start, end) + 1
    if not last:
        return start, opening
    if unknown_characters(text[last:end]) > _LOOSE_REACH * loose or _has_site(tokens, cue, last, loose):
        return last, cue - 1
    # Of two heads in one item the earlier has its own result, or none: 腹痛Murphy征阴性.
    adjoining = heads.rfind(0, start, last) + 1
    earlier = heads.rfind(1, start, max(start, adjoining)) + 1
    name = tokens.name_at(last - 1)
    if (
        name
        and name.start > max(start, adjoining)
        and not _says_all(text[last : tokens.ends[cue]])
        and not are_companions(text[start : name.start], text[name.start : last])
    ):
        return name.start, cue - 1
    return (earlier, cue - 1) if earlier else (start, opening)


def list_before(tokens: Tokens, cue: int, loose: bool = False) -> int:
    """Where the list starts that a trailing cue closes: 巴氏征、克氏征阴性, but in 上腹压痛、Murphy征阴性 the last."""
    words = tokens.words
    start, opening = item_before(tokens, cue, loose)
    unseen = "denies" in words[cue].cues and tokens.has_head(start, tokens.starts[cue])  # 结石、息肉未见
    covers_all = unseen or _says_all(tokens.text[start : tokens.ends[cue]])
    while 0 <= opening > cue - REACH and "lists" in words[opening].cues:
        earlier = previous_of(tokens, opening, _ITEM_ENDS)
        begin, end = end_of(tokens, earlier), tokens.starts[opening]
        located = any(words[token].sites for token in range(earlier + 1, opening) if words[opening - 1].signs)
        shared = covers_all or tokens.text[end] == "或"
        if begin == end or (located and not shared and not _shares_its_site(tokens, opening, cue)):
            break
        start, opening = begin, earlier
    return start


def _says_all(words: str) -> bool:
    return "均" in words or "都" in words or "皆" in words


def _has_site(tokens: Tokens, cue: int, start: int, loose: bool) -> bool:
    token = cue - 1
    while token >= 0 and tokens.starts[token] >= start:
        if (tokens.words[token].sites and not (loose and _says_all(tokens.text[start : tokens.ends[cue]]))) or (
            tokens.words[token].examinations and not loose
        ):
            return True
        token -= 1
    return False


def _shares_its_site(tokens: Tokens, mark: int, cue: int) -> bool:
    """腹部压痛、反跳痛(-): a bare sign goes on with the one before it."""
    return cue == mark + 2 and bool(tokens.words[mark + 1].signs)
