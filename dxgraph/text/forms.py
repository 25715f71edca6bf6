"""The answers of a form, in all their spellings, become one of three marks: yes, no, and not answered."""

import re

from dxgraph.text.wraps import HAN

YES, NO, UNANSWERED, UNTICKED = "\x01", "\x02", "\x03", "\x04"
"""Each of the first three follows its question. `UNTICKED` stands before an item of a check list."""

_END = r"(?=[\"']?(?:[ ,。;、.)\]}\n\0]|$))"
_NO = r"否认|没有|没|无|否|未见|未及|未[触扪闻]及|未引出|未发现|未诉|阴性|false|no|none|n|[-一×✗✘]"
_YES = r"有|是|存在|明显|可见|可[触扪闻]及|阳性|true|yes|y|\+{1,4}"
_UNANSWERED = r"未查|未做|未测|未检|未填|未评估|不详|未知|不清楚|不确定|待查|拒查|拒绝回答|null|n/a|/|_+"
_TICKED, _EMPTY = "[☑☒✅■√✓✔●]", "[□☐○]"
_OPTION = "[有无是否]|[阴阳]性"
_BOX = rf"(?:{_TICKED}|{_EMPTY}|[(\[] *(?:{_TICKED}|[x×])? *[)\]])"
_ANSWER = re.compile(
    rf"[:=?吗]\??[ \"']{{0,3}}(?:答:)?"
    rf"(?:(?:(?P<no>{_NO}|0次?)|(?P<yes>{_YES})|(?P<open>{_UNANSWERED})){_END}|(?P<plain_no>否(?![认定])))"
    rf"|\( *(?:(?P<bracketed_no>{_NO}|--)|(?P<bracketed_yes>{_YES}|[1-4]\+|十{{1,4}})|(?P<bracketed_open>{_UNANSWERED})) *\)"
    rf"|[-×✗✘](?<={HAN}.)(?P<bare_no>){_END}|0(?<={HAN}0)(?P<counted_no>次){_END}|\+(?<={HAN}.)(?P<bare_yes>\+{{0,3}}){_END}"
)
_HAS_BOXES = re.compile(f"[{_TICKED[1:-1]}{_EMPTY[1:-1]}]")
_BOXED_ANSWER = re.compile(
    rf"[: ]{{0,3}}(?P<options>(?:{_BOX} ?(?:{_OPTION})[ /、]*){{2}}|(?:(?:{_OPTION}) ?{_BOX}[ /、]*){{2}})"
    rf"|\( *(?P<bracketed_yes>{_TICKED}) *\)|(?<=[\u4e00-\u9fff:])(?:(?P<bare_no>{_EMPTY})|(?P<bare_yes>{_TICKED})){_END}"
    rf"|(?P<unticked>{_EMPTY})|(?P<ticked>{_TICKED})"
)
_CHOSEN = {
    True: re.compile(rf"(?:{_TICKED}|[x×]) *[)\]]? ?({_OPTION})"),
    False: re.compile(rf"({_OPTION}) ?[(\[]? *(?:{_TICKED}|[x×])"),
}
_MARKS = {"no": NO, "yes": YES, "open": UNANSWERED, "unticked": UNTICKED, "ticked": "、"}


def with_answers_marked(text: str) -> str:
    """Text of the same length: each answer is its mark, and then blanks."""
    if _HAS_BOXES.search(text) or "( )" in text or "()" in text:
        text = _BOXED_ANSWER.sub(_marked, text)
    return _ANSWER.sub(_marked, text)


def _marked(answer: re.Match[str]) -> str:
    form = (answer.lastgroup or "").rpartition("_")[2]
    mark = _mark_of_options(answer["options"]) if form == "options" else _MARKS[form]
    return mark.ljust(len(answer[0]), "\0")


def _mark_of_options(options: str) -> str:
    boxes_come_first = re.match(_BOX, options) is not None
    chosen = _CHOSEN[boxes_come_first].findall(options)
    return UNANSWERED if len(chosen) != 1 else YES if chosen[0] in ("有", "是", "阳性") else NO
