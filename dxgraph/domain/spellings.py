"""The words that people type for a field's values. None is ambiguous, as 急 or a sex of 1 would be."""

from collections.abc import Collection

from dxgraph.domain.characters import key_of

# The first spelling is the one that a Chinese workbook shows.
_SPELLINGS = {
    "urgent": "紧急 急诊 危急 急症 emergency emergent",
    "soon": "尽快 尽早",
    "routine": "常规 普通",
    "acute": "急性",
    "chronic": "慢性",
    "male": "男 男性 m man men",
    "female": "女 女性 f woman women",
    "unrated": "未评级 未分级",
    "occasional": "偶见 偶尔 少见 occasionally",
    "common": "常见",
    "hallmark": "特征性 特征 标志 标志性",
    "exam": "检查支持 检查 典型检查结果 examination",
    "confirms": "确诊 确诊依据 金标准 confirm confirmed",
    "against": "不支持 反对",
    "excludes": "排除 exclude excluded",
    "requires": "必需 必备 require required",
    "delete": "删除",
    "present": "现有 现在 存在 阳性",
    "absent": "阴性 否认",
    "history": "既往 既往史 病史",
    "family": "家族史 家族",
    "symptom": "症状",
    "sign": "体征 征象",
    "course": "病程",
    "context": "背景",
    "normal": "正常",
    "pattern": "组合",
    "lab": "化验 检验 实验室检查 laboratory",
    "imaging": "影像 影像学 影像学检查",
    "endoscopy": "内镜",
    "pathology": "病理",
    "function": "功能检查 功能",
    "other": "其他 其它",
    "site": "部位",
    "quality": "性质",
    "location": "病位",
    "nature": "病性",
    "tongue": "舌象",
    "pulse": "脉象",
    "yes": "是 y true 1 √",
    "no": "否 n false 0",
}
_MEANINGS = {spelling: word for word, spellings in _SPELLINGS.items() for spelling in spellings.split()}
EITHER_SEX = ("any", "both", "all", "不限", "均可", "男女")


def chinese_for(word: str) -> str:
    return _SPELLINGS[word].split()[0]


def word_among(allowed: Collection[str], written: str) -> str | None:
    """The allowed word that this spells, whatever its case and width."""
    key = key_of(written)
    return next((word for word in allowed if key_of(word) == key or word == _MEANINGS.get(key)), None)
