"""Which of a hospital's columns make a note."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from dxgraph.domain.characters import key_of
from dxgraph.errors import InputError


def _names(names: str) -> tuple[str, ...]:
    return tuple(names.split())


# Where a table has several columns of one kind, the first named here is used.
IDS = _names(
    "id noteid recordid caseid 住院号 病案号 病历号 就诊号 门诊号 住院流水号 就诊流水号 登记号 编号 病例编号 "
    "patientid userid 患者id 患者编号 病人id 序号"
)
TEXTS = _names(
    "text note notetext 文本 病历 病历文本 病历内容 病历正文 正文 文书内容 记录内容 入院记录 病程记录 病历摘要 "
    "病情描述 内容 content originaltext"
)
SEXES = _names("sex gender 性别 患者性别 病人性别")
AGES = _names("age 年龄 患者年龄 病人年龄 入院年龄")
# The heading under which each section is joined, in this order, and its other names.
SECTIONS = {
    "主诉": _names("chiefcomplaint"),
    "现病史": _names("description presentillness historyofpresentillness hpi 病史 简要病史 入院情况 症状 临床表现"),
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
_KNOWN = {*IDS, *TEXTS, *SEXES, *AGES, *_HEADINGS}
_LABEL = re.compile(r"诊断|证型|证候|标签|病名|diagnos|differential|label|syndrome|icd")
_DECORATION = re.compile(r"\(.*\)$|[-_*:\[\]]")


@lru_cache(maxsize=4096)
def plain(header: str) -> str:
    """*主 诉：, Chief_Complaint and 年龄（岁） lose what only decorates them."""
    return _DECORATION.sub("", key_of(header[:100]))


def is_label(header: str) -> bool:
    return bool(_LABEL.search(plain(header)))


class Layout(NamedTuple):
    """The keys of a row that play each part. `body` pairs each key with its heading, which a whole text lacks."""

    id: str | None
    body: list[tuple[str, str]]
    sex: str | None
    age: str | None
    kept: dict[str, str | None]
    unread: list[str]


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
        return plain(key) in _KNOWN or find(key, self.named) is not None

    def layout(self, keys: Sequence[str]) -> Layout:
        if self.text_columns:
            chosen = [(key, name) for name in self.text_columns if (key := find(name, keys))]
            whole = len(self.text_columns) == 1
            body = [(key, "" if whole else _HEADINGS.get(plain(name), name)) for key, name in chosen]
        else:
            body = [(key, "") for key in [_first(TEXTS, keys)] if key]
            body += [(key, heading) for name, heading in _HEADINGS.items() for key in keys if plain(key) == name]
        identity = find(self.id_column, keys) if self.id_column else _first(IDS, keys)
        kept = {name: find(name, keys) for name in self.keep}
        used = {identity, *kept.values(), *dict(body)}
        unread = [] if self.text_columns else [key for key in keys if key not in used and not is_label(key)]
        return Layout(identity, body, _first(SEXES, keys), _first(AGES, keys), kept, unread)


def find(name: str, keys: Sequence[str]) -> str | None:
    """The key that a name means: the same but for case, or else the same but for decoration."""
    exact = name.strip().lower()
    return exact if exact in keys else _first([plain(name)], keys)


def _first(names: Sequence[str], keys: Sequence[str]) -> str | None:
    return next((key for name in names for key in keys if plain(key) == name), None)
