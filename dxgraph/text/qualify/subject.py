"""Whose finding it is: the patient's, a relative's, or another person's."""

import re
from collections.abc import Iterator

from dxgraph.text.qualify.scopes import (
    CLAUSE_ENDS,
    REACH,
    SENTENCE_ENDS,
    Scope,
    end_of,
    item_before,
    next_of,
    only_lists,
    previous_of,
    scope_of,
)
from dxgraph.text.sections import Section
from dxgraph.text.terms import Tokens

_SUBJECTS = {"relative": "relative", "other_person": "other"}
# A clause that opens so goes on about the same person: 父亲已故，死于肝癌.
_ABOUT_THE_SAME = (
    "死",
    "因",
    "患有",
    "患",
    "确诊",
    "诊断",
    "曾",
    "均",
    "也",
    "亦",
    "都",
    "已",
    "生前",
    "系",
    "为",
    "去世",
    "后来",
    "随后",
    "术后",
    "现已",
    "目前在",
    "病",
)
_CLAUSE_OR_TURN = CLAUSE_ENDS | {"turns"}
_INFORMANT = re.compile("(?:陈述[者人]|供史[者人]|叙述者|提供者|联系人|陪同人?|陪护人?)[^,。;\n]*$")
_RESULT = re.compile(r"[阴阳]性|\d(?!型)|[\x01\x02]")  # 父亲有溃疡病，潜血阳性
# 儿子要害她 and 吞了爷爷的降压药 happen to the patient.
_HARMS = re.compile("[^,。;\n被]{0,5}?(?:[害杀整]死?(?:[她他我]|自己|患者)|[下投]毒|跟踪(?![随复观治])|监视|议论)")
_TAKES = re.compile("(?:误[服食吞用饮吸]|[吞偷自口顿][服食吃]|[吞吃喝服用]了|吞下|服用)了?其?$")
_INFORMANT_REACH = 8  # characters from the person to 代诉 or 陪同


def subject_scopes(tokens: Tokens, sections: list[Section]) -> Iterator[Scope]:
    starts, ends, text = tokens.starts, tokens.ends, tokens.text
    for section in sections:
        if section.kind == "family":
            yield Scope(section.body, section.end, "relative", section.start, section.body)
            for cue in tokens.of("patient"):
                if section.body <= starts[cue] < section.end and _is_the_subject(tokens, cue):
                    yield Scope(starts[cue], starts[next_of(tokens, cue, SENTENCE_ENDS)], "")
    for kind, subject in _SUBJECTS.items():
        for cue in tokens.of(kind):
            if text[starts[cue] - 1] == "(" and text[ends[cue]] in ")、":
                yield scope_of(tokens, cue, item_before(tokens, cue)[0], starts[cue], subject)
            elif not _only_attends(tokens, cue):
                yield from _about(tokens, cue, subject)
    for cue in tokens.of("patient"):
        # 被乙肝患者用过的针头, 接触结核病人
        if starts[cue] and tokens.heads[starts[cue] - 1]:
            start = tokens.heads.rfind(0, 0, starts[cue]) + 1
            if text.endswith(("被", "接触", "接触过", "与", "和", "照顾", "护理", "护理过"), 0, start):
                yield scope_of(tokens, cue, start, starts[cue], "other")
    for cue in tokens.of("relative_before"):
        end = starts[next_of(tokens, cue, CLAUSE_ENDS)]
        yield scope_of(tokens, cue, end_of(tokens, previous_of(tokens, cue, _CLAUSE_OR_TURN)), end, "relative")


def _about(tokens: Tokens, cue: int, subject: str) -> Iterator[Scope]:
    text, words, starts, ends = tokens.text, tokens.words, tokens.starts, tokens.ends
    if "的是" in text[max(starts[cue] - 4, 0) : starts[cue]]:  # 患肝癌的是他三舅
        yield scope_of(tokens, cue, end_of(tokens, previous_of(tokens, cue, CLAUSE_ENDS)), starts[cue], subject)
    elif text[starts[cue] - 1] == "的":
        # 照顾脑梗死的老伴时扭伤: the illness comes first, and what follows is the patient's.
        before = starts[cue] - 1
        if tokens.heads[before - 1]:
            yield scope_of(tokens, cue, tokens.heads.rfind(0, 0, before) + 1, before, subject)
    closing = next_of(tokens, cue, _CLAUSE_OR_TURN)
    # 同学中有类似患者 says all that there is to say of them.
    alike = "类似" in text[ends[cue] : starts[closing]]
    while closing < cue + REACH and "comma" in words[closing].cues and not alike:
        following = next_of(tokens, closing, _CLAUSE_OR_TURN)
        same = text.startswith(_ABOUT_THE_SAME, ends[closing])
        lists = only_lists(tokens, closing, following) and not _RESULT.search(text, ends[closing], starts[following])
        if "patient" in words[closing + 1].cues or not (same or lists):
            break
        closing = following
    end = starts[closing]
    for token in range(cue + 1, closing):
        # Not in 邻床病人, nor in 全家除患者外.
        if (
            "patient" in words[token].cues
            and (starts[token] > ends[cue] + 1 or text[ends[cue]] in "给替为带")
            and _is_the_subject(tokens, token)
        ):
            end = starts[token]
            break
    # 陪母亲住院时出现, 父亲去世后出现: the time is the relative's, and the finding the patient's.
    turning = [
        at
        for word in ("时出现", "后出现", "时突", "时不慎", "时扭", "时摔", "期间", "途中", "路上")
        if (at := text.find(word, ends[cue], end)) >= 0
    ]
    yield scope_of(tokens, cue, ends[cue], min([end, *turning]), subject)


def _only_attends(tokens: Tokens, cue: int) -> bool:
    """Whether the person tells of the patient, or was with them: 母亲代诉, 被妻子发现, 与父亲争吵."""
    words, starts, ends, text = tokens.words, tokens.starts, tokens.ends, tokens.text
    if cue and ends[cue - 1] == starts[cue] and "accompanies" in words[cue - 1].cues:
        listed = cue > 1 and not words[cue - 2].cues.isdisjoint(("relative", "other_person", "patient"))
        if not (listed and "lists" in words[cue - 1].cues and "patient" not in words[cue - 2].cues):
            return True
    # 爷爷讲孙子喊痛: the one who is spoken of is the patient.
    if cue > 1 and "informs" in words[cue - 1].cues and not words[cue - 2].cues.isdisjoint(_SUBJECTS):
        return True
    if _INFORMANT.search(text, max(starts[cue] - _INFORMANT_REACH, 0), starts[cue]):
        return True
    if _HARMS.match(text, ends[cue]) or _TAKES.search(text, max(starts[cue] - _INFORMANT_REACH, 0), starts[cue]):
        return True
    closing = next_of(tokens, cue, CLAUSE_ENDS)
    for token in range(cue + 1, closing):
        if starts[token] - ends[cue] > _INFORMANT_REACH or tokens.has_head(ends[cue], starts[token]):
            break
        if "informs" in words[token].cues or "其" in text[ends[token - 1] : starts[token]]:
            return True
        if text.startswith("发现", starts[token]):
            # 母亲发现皮疹 is the child's; 母亲去年发现乳腺癌 and 母亲体检发现 are her own.
            return starts[token] == ends[cue] or text.endswith(("今晨", "今日", "无意中", "时"), 0, starts[token])
    return False


def _is_the_subject(tokens: Tokens, token: int) -> bool:
    """Not in 患者父亲, nor in 结肠癌患者."""
    following = tokens.words[token + 1].cues
    if tokens.ends[token] - tokens.starts[token] == 1 and tokens.text[tokens.starts[token] - 1] != ",":
        return False  # 他 and 她 within the clause may be anyone
    owns_a_relative = tokens.starts[token + 1] - tokens.ends[token] <= 1 and not following.isdisjoint(_SUBJECTS)
    start = tokens.starts[token]
    return (
        not owns_a_relative
        and not (start and tokens.heads[start - 1])
        and not tokens.text.endswith(("与", "类似", "同"), 0, start)
    )
