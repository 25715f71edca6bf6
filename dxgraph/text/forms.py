"""The answers of a form, in all their spellings, become one of three marks: yes, no, and not answered."""

import re

from dxgraph.text.wraps import HAN

YES, NO, UNANSWERED, UNTICKED = "\x01", "\x02", "\x03", "\x04"
"""Each of the first three follows its question. `UNTICKED` stands before an item of a check list."""

_END = r"(?=[\"']?(?:[ ,。;、.|)\]}\n\0①-⑳]|$))"
_NO = (
    r"(?:患者|病人|家属)?(?:均|都|暂|完全|从来|一直|并)?(?:否认|没有|没|无|否|未见|未及|未[触扪闻]及|未引出|未[发出]现|未发生|未诉|阴性)过?"
    r"|从[不未无]|不是|不存在|false|no|none|n|[-一×✗✘]|[0零](?:[次回支两包](?:/[日天d])?|[分级度])?|不[喘咳痛疼吐晕胀烧麻痒]?"
)
_YES = r"(?:偶|时|仍|确实?)?有的?|是的?|存在|明显|可见|可[触扪闻]及|阳性|经常|偶尔|[轻中重]度|true|yes|y|\+{1,4}"
_UNANSWERED = (
    r"未(?:查|做|测|检|填写?|评估|询问|问及?|记录|提供|知)|不详|不清楚|不确定|待查|拒查|拒绝回答|null|n/a|/|_+"
)
_TICKED, _EMPTY = "☑☒✅■√✓✔●⊙◉", "□☐○"
_OPTION = "[有无是否]|[阴阳]性|[轻中重]度|正常|异常"
_BOX = rf"(?:[{_TICKED}{_EMPTY}]|[(\[] *[{_TICKED}x×]? *[)\]])"
_SPEAKER = r"(?:\n?(?:答|患者|病人|家属|患儿|[ap]):)?"


def _answers(form: str) -> str:
    return rf"(?:(?P<{form}_no>{_NO})|(?P<{form}_yes>{_YES})|(?P<{form}_open>{_UNANSWERED}))"


_FORMS = (
    # 发热：否, and 发热吗？没有
    rf"[:=?吗]\??[ \"']{{0,3}}(?:\n(?=[有无是否](?:\n|$)))?{_SPEAKER}{_answers('stated')}{_END}",
    r":(?P<plain_no>否)(?![认定])",
    # 发热（是/否）否, 发热__无__ and 发热（-）
    r"[(\[][有是]/[无否][)\]](?:(?P<chosen_no>[无否])|(?P<chosen_yes>[有是])|(?P<choices>))",
    r"_+(?:(?P<blank_no>[无否])|(?P<blank_yes>[有是]))_+",
    rf"[(\[] *(?:(?P<dashes_no>--|-/-|0/\d{{1,2}})"
    rf"|(?P<pluses_yes>[1-4]\+|\+/\+|十{{1,4}})|{_answers('bracketed')}) *[)\]]",
    # 发热-, 发热--是, 发热++ and 发热0次
    rf"[-×✗✘](?<={HAN}.)(?:(?P<bare_no>)|-(?:(?P<dashed_no>[无否])|(?P<dashed_yes>[有是]))){_END}",
    rf"\+(?<={HAN}.)(?P<bare_yes>\+{{0,3}}){_END}",
    rf"0(?:(?<={HAN}0)[次回](?:/[日天d])?|(?<=次数0)|(?<=次数 0))(?P<counted_no>){_END}",
    rf"[0nv评 ](?<=[痛吐泻心晕碍热嗽疹胀肿].)(?:rs|as)?评?分? ?0?(?<=0)[分级](?P<scored_no>){_END}",
    # 叩诊：心界扩大无听诊：…, where a form's cells have run together
    rf"无(?<={HAN}.)(?P<joined_no>)(?=[视触叩听]诊:)",
    # 发热 | 否. A 无 on its own may also open a list, so it needs the end of its cell.
    rf"[ |\n](?<={HAN}.)[ |]{{0,4}}(?:(?P<cell_no>否|(?<= )[-n](?= {HAN}{{2,8}} [-+ny](?: |$)|[。\n]|$)"
    rf"|无(?= *(?:\||$))|(?<=\n)无(?=\n))|(?P<cell_yes>[有是])){_END}",
)
# One look at a character is quicker than trying each form on it.
_ANSWER = re.compile(rf"(?=[:=?吗(\[_×✗✘+0nv评无 |\n-])(?:{'|'.join(_FORMS)})")
_HAS_BOXES = re.compile(rf"[{_TICKED}{_EMPTY}]")
_BOXED_ANSWER = re.compile(
    rf"[: ]{{0,3}}(?P<options>(?:{_BOX} ?(?:{_OPTION})[ /、]*){{2,6}}|(?:(?:{_OPTION}) ?{_BOX}[ /、]*){{2,6}})"
    r"(?P<detail>\([^()\n]{1,30}\))?"
    rf"|\( *(?P<bracketed_yes>[{_TICKED}]) *\)"
    rf"|(?<=[\u4e00-\u9fff:])(?:(?P<bare_no>[{_EMPTY}])|(?P<bare_yes>[{_TICKED}])){_END}"
    rf"|(?P<unticked>[{_EMPTY}]|\[ \](?= ?{HAN})|(?<![^ \n])[×✗✘](?={HAN}))"
    rf"|(?P<ticked>[{_TICKED}]|\[[x{_TICKED}]\](?= ?{HAN}))"
)
_CHOSEN = {
    True: re.compile(rf"[{_TICKED}x×] *[)\]]? ?({_OPTION})"),
    False: re.compile(rf"({_OPTION}) ?[(\[]? *[{_TICKED}x×]"),
}
_MARKS = {"no": NO, "yes": YES, "open": UNANSWERED, "unticked": UNTICKED, "ticked": "、", "choices": ""}


def with_answers_marked(text: str) -> str:
    """Text of the same length: each answer is its mark, and then blanks."""
    if _HAS_BOXES.search(text) or "( )" in text or "()" in text or "[ ]" in text:
        text = _BOXED_ANSWER.sub(_marked, text)
    return _ANSWER.sub(_marked, text)


def _marked(answer: re.Match[str]) -> str:
    form = (answer.lastgroup or "").rpartition("_")[2]
    mark = _mark_of_options(answer["options"]) if form in ("options", "detail") else _MARKS[form]
    if form == "detail" and mark == YES:  # ☑有（腹痛） says which; □有（腹痛） only offers it
        return mark.ljust(answer.start("detail") - answer.start(), "\0") + answer["detail"]
    return mark.ljust(len(answer[0]), "\0")


def _mark_of_options(options: str) -> str:
    boxes_come_first = re.match(_BOX, options) is not None
    chosen = _CHOSEN[boxes_come_first].findall(options)
    return UNANSWERED if len(chosen) != 1 else NO if chosen[0] in ("无", "否", "阴性", "正常") else YES
