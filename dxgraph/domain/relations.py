"""What other people's graphs call their relations and their types of entity."""

import re

from dxgraph.domain.characters import key_of

_MEANINGS = {
    "has_symptom": "symptom symptoms has_symptoms disease_symptom 症状 体征 临床表现 临床症状 临床体征 "
    "临床症状及体征 症状体征 相关症状 常见症状 典型症状 主要症状 疾病症状 有症状 症状表现 表现为",
    "indicates": "symptom_of",
    "has_complication": "acompany_with acompany accompany_with complication complications 并发症 并发疾病",
    "needs_check": "need_check check checks examination 检查 辅助检查 诊断检查 相关检查 所需检查 检查项目 "
    "影像学检查 实验室检查 内窥镜检查 内镜检查 组织学检查 筛查",
    "has_alias": "alias alias_is synonym 别名 别称 同义词",
    "has_differential": "鉴别诊断",
    "subtype_of": "",
}
_LABELS = {
    "Disease": "disease diseases dis disorder diagnosis 疾病 疾病名称 病名 诊断 疾病和诊断 西医疾病 并发症",
    "Finding": "finding symptom symptoms sym sign phenotype effect/phenotype 症状 体征 表现 临床表现 临床症状 症状体征 "
    "症状和体征 临床症状及体征 检查结果 异常检查结果",
    "Examination": "examination exam check test ite 检查 检验 检查项目 检验项目 医学检验项目 检查检验 诊断检查 "
    "辅助检查 影像学检查 实验室检查",
}
# Such a type says nothing, as an empty one does.
_ANY_TYPE = ("", "entity", "node", "concept", "实体")
_PUNCTUATION = re.compile(r"[-_():]")


def _plain(name: str) -> str:
    return _PUNCTUATION.sub("", key_of(name))


_MEANING_OF = {_plain(name): meaning for meaning, names in _MEANINGS.items() for name in (meaning, *names.split())}
_LABEL_OF = {_plain(name): label for label, names in _LABELS.items() for name in names.split()}


def usual_meaning(relation: str) -> str | None:
    return _MEANING_OF.get(_plain(relation))


def label_of(entity_type: str) -> str | None:
    """Entity for a type that is no concept of ours, such as a drug. Neo4j writes several as `:Entity:Disease`."""
    names = [name for name in map(_plain, re.split(r"[:;|]", entity_type)) if name not in _ANY_TYPE]
    return next((_LABEL_OF[name] for name in names if name in _LABEL_OF), "Entity") if names else None
