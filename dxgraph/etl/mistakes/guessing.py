"""Which label, type, field or value a misspelt one was meant to be."""

from collections.abc import Collection
from difflib import get_close_matches
from functools import lru_cache

from dxgraph.domain.characters import key_of

_LIKENESS = 0.8
# What people write where no slip of the finger explains it.
_OTHER_NAMES = {
    "name": "名称 名字 title",
    "aliases": "alias wordings synonym synonyms 别名 同义词",
    "icd10": "icd code icdcode 编码 icd编码",
    "urgency": "urgent priority 紧急 紧急度 紧急程度",
    "sex": "gender 性别",
    "age_min": "minage 最小年龄",
    "age_max": "maxage 最大年龄",
    "prevalence": "incidence 患病率 发病率",
    "course": "病程",
    "kind": "类别 种类",
    "alarm": "alert redflag 警示 报警",
    "grade": "level strength weight 等级 级别",
    "Disease": "diagnosis illness 疾病 诊断",
    "Finding": "symptom sign manifestation 症状 体征 表现",
    "Alias": "synonym 别名",
    "Examination": "exam 检查",
    "Syndrome": "证候 证型",
    "INDICATES": "supports hassymptom symptomof hasfinding suggest suggests 提示 支持 症状",
    "CONTRADICTS": "against excludes rulesout 排除 不支持",
    "IS_A": "subtypeof kindof subclassof 属于",
    "HAS_COMPLICATION": "complication complications 并发症",
    "HAS_DIFFERENTIAL": "differential rival 鉴别 鉴别诊断",
    "NAMES": "alias aliasof hasalias synonym 别名",
}


def meant(written: str, known: Collection[str], by_spelling_alone: bool = False) -> str | None:
    return _meant(_bare(written), tuple(known), by_spelling_alone)


@lru_cache(4096)
def _meant(written: str, known: tuple[str, ...], by_spelling_alone: bool) -> str | None:
    names = {_bare(name): name for name in known}
    if written in names:
        return names[written]
    if not by_spelling_alone and (name := next((n for n in known if written in _OTHER_NAMES.get(n, "").split()), None)):
        return name
    swapped = [bare for bare in names if len(bare) > 2 and sorted(bare) == sorted(written)]
    return next((names[bare] for bare in swapped or get_close_matches(written, names, 1, _LIKENESS)), None)


def _bare(name: str) -> str:
    return key_of(name).replace("_", "").replace("-", "")
