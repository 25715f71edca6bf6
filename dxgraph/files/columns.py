"""Which of a hospital's columns make a note."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from dxgraph.errors import InputError
from dxgraph.files.header_names import UNDER, find, first_of, is_label, plain
from dxgraph.files.lab_names import examination_of, lab_of
from dxgraph.files.people import SEXES, AgeColumns, age_part


def _names(names: str) -> tuple[str, ...]:
    return tuple(names.split())


# Where a table has several columns of one kind, the first named here is used.
IDS = _names(
    "id noteid recordid caseid 住院号 病案号 病历号 就诊号 门诊号 住院流水号 就诊流水号 登记号 编号 病例编号 "
    "patientid userid 患者id 患者编号 病人id 序号"
)
DEPARTMENTS = _names(
    "department dept 入院科室 就诊科室 科室 科室名称 科别 入院科别 住院科室 所在科室 出院科室 出院科别"
)
TEXTS = _names(
    "text note notetext 文本 病历 病历文本 病历内容 病历正文 正文 文书内容 记录内容 入院记录 病程记录 病历摘要 "
    "病情描述 内容 content originaltext"
)
# The heading under which each section is joined, in this order, and its other names.
SECTIONS = {
    "主诉": _names("chiefcomplaint"),
    "现病史": _names(
        "description presentillness historyofpresentillness hpi 病史 简要病史 入院情况 症状 主要症状 伴随症状 临床表现"
    ),
    "既往史": _names("pasthistory pastmedicalhistory pmh 既往病史 过去史 手术史"),
    "个人史": _names("personalhistory socialhistory"),
    "月经史": _names("menstrualhistory 月经婚育史 月经及婚育史"),
    "婚育史": (),
    "家族史": _names("familyhistory"),
    "查体": _names("physicalexam physicalexamination 体格检查 体检 入院查体 体征 生命体征"),
    "专科检查": _names("专科情况 专科查体"),
    "四诊": _names("detection 中医四诊 四诊信息 望闻问切 刻下症 刻诊 望诊 闻诊 问诊 切诊 舌脉"),
    # A cell such as 滑数 means nothing without its column's name.
    "四诊：舌象": _names("舌象 舌诊 舌质"),
    "四诊：舌苔": _names("舌苔"),
    "四诊：脉象": _names("脉象 脉诊"),
    "辅助检查": _names(
        "auxiliaryexam auxiliaryexamination labs imaging 辅检 实验室检查 影像学检查 影像检查 检查结果 检验结果 "
        "化验结果 检查所见 内镜检查 病理检查"
    ),
}
_HEADINGS = {name: heading for heading, names in SECTIONS.items() for name in (heading, *names)}
_KNOWN = {*IDS, *TEXTS, *SEXES, *_HEADINGS}
IDENTITY = re.compile(r"姓名|^(?:patient)?name$|电话|手机|phone|身份证|住址|地址|address|联系人|签名|医师$|医生$|单位$")
# Columns about the record or the stay, which say nothing of the illness.
CLERICAL = re.compile(
    rf"{IDENTITY.pattern}|[号码费额]$|费用|日期|时间|天数|[院诊]次数|字数|长度|科室|病区|[人者员]$|来源|类型|类别|方式"
)
_PART_OF_SECTION = re.compile(rf"(.+?)(?:{UNDER}|[-./_])(.+)")


@lru_cache(maxsize=4096)
def part_of_section(header: str) -> tuple[str, str] | None:
    """The heading and the field of 查体.腹部, as JSON is flattened, or of 腹部 under 查体 in a header of two rows."""
    match = _PART_OF_SECTION.fullmatch(header[:100])
    if not match or plain(header) in _KNOWN or plain(match[1]) not in _HEADINGS or is_label(header):
        return None
    field = match[2].strip()
    is_clinical = lab_of(field) or examination_of(field) or not (field.isascii() or CLERICAL.search(field))
    return (_HEADINGS[plain(match[1])], field) if is_clinical else None


class Layout(NamedTuple):
    """The keys of a row that play each part.

    `body` pairs each key with its heading, which a whole text lacks. `results` are of tests and examinations.
    """

    id: str | None
    body: list[tuple[str, str]]
    results: list[str]
    sex: str | None
    age: AgeColumns
    kept: dict[str, str | None]
    unread: list[str]
    department: str | None


@dataclass(frozen=True)
class Columns:
    """The columns that the user named. The rest are recognised by their headers."""

    id_column: str | None = None
    text_columns: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name in filter(is_label, self.text_columns):
            raise InputError(f"`{name}` holds labels, which never reach a prediction. Use --keep to copy it through.")

    @property
    def named(self) -> list[str]:
        return [*filter(None, [self.id_column]), *self.text_columns, *self.keep]

    def expects(self, key: str) -> bool:
        return bool(plain(key) in _KNOWN or age_part(key) or part_of_section(key) or find(key, self.named))

    def layout(self, keys: Sequence[str]) -> Layout:
        identity = find(self.id_column, keys) if self.id_column else first_of(IDS, keys)
        results = [key for key in keys if key != identity and (lab_of(key) or examination_of(key))]
        if self.text_columns:
            chosen = [(key, name) for name in self.text_columns if (key := find(name, keys))]
            labs = [key for key, _ in chosen[1:] if lab_of(key)]
            chosen = [(key, name) for key, name in chosen if key not in labs]
            body = [(key, "" if len(chosen) == 1 else _HEADINGS.get(plain(name), name)) for key, name in chosen]
            unread, results = [key for key in results if key not in (*labs, *dict(body))], labs
        else:
            body = [(key, "") for key in [first_of(TEXTS, keys)] if key]
            parts = [(key, part[0]) for key in keys if (part := part_of_section(key))]
            wholes = [(key, heading) for name, heading in _HEADINGS.items() for key in keys if plain(key) == name]
            body += sorted(wholes + parts, key=lambda pair: list(SECTIONS).index(pair[1]))
            results = [key for key in results if key not in dict(body)]
            unread = [
                key for key in keys if key not in results and not is_label(key) and not CLERICAL.search(plain(key))
            ]
        sex, age = first_of(SEXES, keys), AgeColumns.among(keys)
        kept = {name: find(name, keys) for name in self.keep}
        department = first_of(DEPARTMENTS, keys)
        used = {identity, sex, department, *age.keys, *kept.values(), *dict(body)}
        return Layout(identity, body, results, sex, age, kept, [key for key in unread if key not in used], department)
