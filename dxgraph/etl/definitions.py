"""The columns of the network's tables. Reading, the template and a specialty's export all follow these lines."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from dxgraph.domain.spellings import chinese_for

Values = Mapping[str, str]
"""Each stored value, with the Chinese that a workbook shows for it."""


class Column(NamedTuple):
    """`chinese` lists its headers, the usual one first, parted by spaces. `help` is in English, then Chinese.

    A `field` is stored on the row's concept as it is: as text, or as one of `values`. Its adapter reads any other.
    """

    name: str
    chinese: str
    help: tuple[str, str]
    values: Values = {}  # noqa: RUF012  (read-only by its type)
    role: Literal["field", "needed", "adapted"] = "field"


class TableDefinition(NamedTuple):
    """`label` is that of the concept which a row defines. `example` is a row, in the order of the first columns."""

    name: str
    chinese: str
    label: str | None
    columns: tuple[Column, ...]
    example: tuple[str, ...]


def _values(*values: str, **shown: str) -> Values:
    """`shown` has those for which this column prefers another of their spellings."""
    return {value: shown.get(value) or chinese_for(value) for value in values}


def _needed(name: str, chinese: str, english_help: str, chinese_help: str, values: Values | None = None) -> Column:
    return Column(name, chinese, (english_help, chinese_help), values or {}, "needed")


def _adapted(name: str, chinese: str, english_help: str, chinese_help: str, values: Values | None = None) -> Column:
    return Column(name, chinese, (english_help, chinese_help), values or {}, "adapted")


YES_NO = _values("yes", "no")
DELETE = "delete"
GRADES = _values(
    "occasional", "common", "hallmark", "exam", "confirms", "against", "excludes", "requires", "unrated", DELETE
)
TIMES = _values("present", "absent", "history", "family")
_KINDS = _values(
    *("symptom", "sign", "course", "history", "context", "normal", "pattern"),
    *("lab", "imaging", "endoscopy", "pathology", "function", "other"),
    history="既往史",
)
_ROLES = _values("sign", "site", "quality", "exam", "other", sign="征象", exam="检查")
_URGENCIES = _values("urgent", "soon", "routine")
_COURSES = _values("acute", "chronic")
_SEXES = _values("male", "female")

_ALIASES = _adapted("aliases", "别名 同义词", "Synonyms, each of which means it alone.", "同义词，单独出现时即指此项。")
_PARTS = _adapted(
    "parts", "构成", "Terms that compose it, as 右下腹+疼痛; / is or.", "由术语组成，如 右下腹+疼痛；/ 表示或。"
)
_IS_A = _adapted("is_a", "上级 父类", "The more general ones, of which it is a kind.", "它所属的更宽泛的概念。")
_CODE = _adapted("icd10", "ICD编码 编码 疾病编码 ICD-10编码 ICD", "A code such as K35.800.", "如 K35.800。")
_COURSE = Column(
    "course", "病程 急慢性", ("chronic if it stays current once diagnosed.", "确诊后长期存在的为慢性。"), _COURSES
)
_PEOPLE = (
    Column("sex", "性别", ("Only if the other sex cannot have it.", "仅当另一性别不可能发生时填写。"), _SEXES),
    _adapted("age_min", "最小年龄", "A hard limit, in years.", "硬性下限（岁），通常留空。"),
    _adapted("age_max", "最大年龄", "A hard limit, in years.", "硬性上限（岁），通常留空。"),
)
_WAS = _adapted("was", "原名", "To rename it, its old name.", "改名时在此填写原来的名称。")
REVIEW = (
    _adapted(
        "reviewed_by", "审核人 审核者", "Who reviewed this row. Results show it.", "审核本行的人，会显示在结果中。"
    ),
    _adapted("reviewed_on", "审核日期", "The day of the review, as 2025-03-14.", "如 2025-03-14。"),
)
COMMENT = _adapted("comment", "备注", "For people. It is not loaded.", "供人阅读，不会导入。")
_OF_DISEASE = _needed(
    "disease", "疾病 疾病名称 病名", "A disease, of this workbook or the graph.", "本工作簿或图谱中的疾病。"
)

DISEASES = TableDefinition(
    "diseases",
    "疾病",
    "Disease",
    (
        _OF_DISEASE._replace(help=("Its usual name. One row for each.", "通用名称，每种疾病一行。")),
        _CODE,
        _ALIASES,
        _adapted(
            "departments",
            "科室 所属科室 department",
            "Where it is treated, the usual one first.",
            "收治科室，最常见的在前。",
        ),
        _adapted(
            "prevalence",
            "发病率 患病率",
            "Cases a year in 100,000: one number, or five for the ages 0-2|3-14|15-39|40-59|60+.",
            "每年每10万人的大致例数：一个数，或按 0-2|3-14|15-39|40-59|60+ 岁写五个数。",
        ),
        Column(
            "urgency",
            "紧急程度 紧急度",
            ("urgent: hours matter. soon: weeks.", "紧急：以小时计。尽快：以周计。"),
            _URGENCIES,
        ),
        _COURSE,
        *_PEOPLE,
        _IS_A._replace(
            help=("Its parent, whose evidence it inherits.", "上级疾病。亚型继承其证据，只需列出不同之处。")
        ),
        _adapted("complications", "并发症", "Diseases that it causes.", "它引起的疾病。"),
        Column(
            "lethal", "致命", ("It kills within hours, and can look mild.", "数小时内可致死，且可能看似轻微。"), YES_NO
        ),
        Column("needs_test", "需检验确定", ("A subtype that only a test tells.", "只有检验才能确定的亚型。"), YES_NO),
        Column("nonspecific", "非特异", ("A state with many causes.", "可由多种病因引起的状态。"), YES_NO),
        _PARTS,
        _WAS,
        *REVIEW,
        COMMENT,
    ),
    ("急性阑尾炎", "K35.800", "阑尾炎|急性化脓性阑尾炎", "普通外科|急诊科", "100", "urgent", "acute"),
)
EVIDENCE = TableDefinition(
    "evidence",
    "证据",
    None,
    (
        _OF_DISEASE,
        _needed(
            "findings",
            "表现 临床表现 症状 征象",
            "Findings or diseases, of this workbook or the graph. For a denial write the finding, and `when` absent.",
            "本工作簿或图谱中的表现或疾病。不要写“无发热”，而写“发热”并把状态设为阴性。",
        ),
        _needed(
            "grade",
            "等级 级别 分级",
            "occasional: sometimes seen. common: usual. hallmark: brings this disease to mind first. exam: a typical "
            "result. confirms: settles it. against, excludes: the opposite. delete: as if the row were not there.",
            "偶见：有时出现。常见：多数有。特征性：见到即首先想到本病。检查支持：典型的检查结果。确诊：可据以确诊。"
            "不支持、排除：与本病相悖。删除：视同没有本行。",
            GRADES,
        ),
        _adapted(
            "when",
            "状态 时态",
            "How it must stand in the note. Empty is present.",
            "它在病历中的状态，留空即现有。",
            TIMES,
        ),
        *REVIEW,
        COMMENT,
    ),
    ("急性阑尾炎", "转移性右下腹痛|麦氏点压痛", "hallmark"),
)
FINDINGS = TableDefinition(
    "findings",
    "表现",
    "Finding",
    (
        _needed(
            "finding",
            "表现 表现名称 临床表现",
            "A finding that the graph lacks. Name its site: 胸部叩诊鼓音, not 叩诊鼓音.",
            "图谱中还没有的表现。请写明部位：写“胸部叩诊鼓音”，不写“叩诊鼓音”。",
        ),
        Column("kind", "类别 类型", ("What sort of finding it is.", "表现的种类。"), _KINDS),
        _ALIASES,
        _adapted("examination", "检查 检查项目", "The examinations that give this result.", "得出此结果的检查。"),
        Column("alarm", "报警 报警征象 警示", ("It is listed whatever the ranking.", "无论排序如何都会提示。"), YES_NO),
        _IS_A,
        _adapted("measure", "指标条件 指标", "As `血淀粉酶 high` or `体温>=39`.", "如“血淀粉酶 high”或“体温>=39”。"),
        _PARTS,
        *_PEOPLE,
        _CODE._replace(help=("A code makes it a condition, such as 高血压.", "有编码即作为合并症记录，如高血压。")),
        _COURSE,
        _WAS,
        *REVIEW,
        COMMENT,
    ),
    ("阑尾增粗", "imaging", "阑尾肿大", "腹部超声|腹部CT"),
)
RIVALS = TableDefinition(
    "rivals",
    "鉴别",
    None,
    (
        _OF_DISEASE,
        _needed("rival", "鉴别疾病 鉴别诊断", "One disease that it is mistaken for.", "需与之鉴别的一种疾病。"),
        _adapted(
            "told_by", "鉴别要点", "Its findings that tell it from the rival.", "支持本病而非对方的表现，须已列入证据。"
        ),
        _adapted("rank", "顺位", "1 for the most usual rival.", "最常鉴别的为 1。"),
        *REVIEW,
        COMMENT,
    ),
    ("十二指肠溃疡", "胃溃疡", "饥饿痛|夜间痛", "1"),
)
TERMS = TableDefinition(
    "terms",
    "术语",
    "Term",
    (
        _needed("term", "术语", "A word that `parts` uses and the graph lacks.", "“构成”用到而图谱中还没有的词。"),
        Column("role", "角色", ("Each way in `parts` has exactly one sign.", "每种构成须恰有一个征象。"), _ROLES),
        _adapted("wordings", "写法", "Other ways to write it.", "其他写法。"),
        _IS_A,
        _WAS,
        COMMENT,
    ),
    ("右下腹", "site", "右下腹部|右髂窝", "下腹"),
)
# In the order of a workbook's sheets.
DEFINITIONS = (DISEASES, EVIDENCE, FINDINGS, RIVALS, TERMS)
