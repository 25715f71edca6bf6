"""The words that name an indicator or a specimen, and which indicator a name means where."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from dxgraph.domain.characters import fold
from dxgraph.labs.indicators import Indicator

BLOOD, URINE, STOOL, OTHER = "血", "尿", "粪", "other"

_SPECIMEN_WORDS = {
    BLOOD: "血常规 血象 血气 血生化 生化 血液检查 肝功能 肾功能 电解质",
    URINE: "尿常规 尿检 尿液分析 尿沉渣 尿镜检 尿液检查 尿化验 尿分析 小便常规 尿rt",
    STOOL: "粪常规 便常规 大便常规 粪便常规 粪检 便检 粪镜检 粪便镜检 大便镜检 便镜检 粪便检查 大便检查 大便化验",
    "腹水": "腹水常规 腹水检查 腹水检验 腹水化验 腹水生化 腹水为 腹水呈 腹水示 腹水: 腹腔穿刺 腹穿 穿刺液 引流液 腹腔液"
    " 腹腔积液检查 腹腔积液常规 腹腔积液化验 抽出腹水 抽腹水 腹水穿刺 腹水外观 腹水草黄 腹水淡黄 腹水黄色"
    " 腹水混浊 腹水浑浊 腹水微混 腹水清亮 腹水血性 腹水化检 腹水检测 透出液 囊液",
    OTHER: "脑脊液 csf 腰穿 腰椎穿刺 胸水 胸液 胸穿 胸腔穿刺 胸腔积液检查 胸腔积液常规 心包穿刺 关节液 关节穿刺 骨髓象"
    " 骨髓检查 骨髓穿刺 骨髓涂片 骨髓增生 前列腺液 精液 白带常规 分泌物检查 免疫组化 痰涂片 灌洗液",
}
# These name a specimen only right before an indicator: 大便每日10次，WBC 15×10⁹/L is blood.
_ADJACENT_SPECIMENS = {
    BLOOD: "血 血清 血浆",
    URINE: "尿 尿液 小便",
    STOOL: "粪 便",
    "腹水": "腹水 腹腔积液 积液",
    OTHER: "呕吐物 胃 食管 胃液 胃内容物 胆汁 痰 胸腔积液",
}
_ADJACENT = {word: specimen for specimen, words in _ADJACENT_SPECIMENS.items() for word in words.split()}
ADJACENT_ENDINGS = frozenset("".join(word[-1] for word in _ADJACENT) + "中内的 :")
_ADJACENT_WORD = re.compile(f"({'|'.join(_ADJACENT)})[中内的 :]?$")

# Other tests, and treatments, whose names end in an indicator's.
_HIDING_WORDS = """
平均血红蛋白 平均红细胞血红蛋白 红细胞平均血红蛋白 平均hgb 碳氧血红蛋白 高铁血红蛋白 游离血红蛋白 肌红蛋白
正铁血白蛋白 正铁白蛋白
前白蛋白 微量白蛋白 糖化白蛋白 人血白蛋白 微球蛋白 免疫球蛋白 免疫球蛋白a 甲状腺球蛋白 丙种球蛋白 γ球蛋白 γ-球蛋白
极低密度脂蛋白 非高密度脂蛋白 脂蛋白 脂蛋白a 转铁蛋白 纤维蛋白 内生肌酐 尿肌酐 24小时尿蛋白
异型淋巴细胞 异常淋巴细胞 原始淋巴细胞 幼稚淋巴细胞 有核红细胞 悬浮红细胞 大血小板 淋巴结
游离钙 离子钙 氯化钾 氯化钠 补钾 补钙 高血糖 低血糖 高血压 低血压 肺动脉高压 门脉高压 门静脉高压 肺动脉收缩压
胎心率 窦性心律 心律齐 动脉搏动 呼吸音 呼吸运动 呼吸动度 ct mri
igm抗体 igg抗体 抗体igm 抗体igg 抗原igm 抗原igg 病毒igm 病毒igg igm阳性 igg阳性 igm(+) igg(+)
"""
# Blood tests that other fluids, or a tissue stain, also have.
_NOT_ONLY_BLOOD = (
    "ph ph值 酸碱度 葡萄糖 glu 氯 氯化物 cl 钠 钾 钙 ldh 乳酸脱氢酶 cea 癌胚抗原 afp ca125 ca199 ca19-9 igg igg4 igm"
)


class Name(NamedTuple):
    """What a wording may mean. With no indicator and no specimen, it only hides the names inside it."""

    anywhere: int | None  # the indicator, where no specimen decides otherwise
    by_specimen: Mapping[str, int]
    shared: bool  # among another specimen's results, `anywhere` does not hold
    opens: str  # the specimen whose results follow
    latin: int  # the length of a wording that starts with a Latin letter, or else 0


def _spellings(name: str) -> Iterator[str]:
    """抗-HBc IgM is also typed 抗HBc-IgM and 抗HBcIgM."""
    folded = fold(name).strip()
    pieces = re.split(r"[- ]", folded)
    if not 1 < len(pieces) < 4 or not all(pieces):
        yield folded
        return
    for joints in product(("", "-", " "), repeat=len(pieces) - 1):
        yield "".join(piece + joint for piece, joint in zip(pieces, (*joints, ""), strict=True))


def names_of(indicators: Mapping[int, Indicator]) -> dict[str, Name]:
    """Every wording to look for."""
    anywhere: dict[str, int] = {}
    by_specimen: dict[str, dict[str, int]] = defaultdict(dict)
    for place, indicator in indicators.items():
        for name in (indicator.name, *indicator.aliases):
            anywhere |= dict.fromkeys(_spellings(name), place)
        for name in indicator.short_names:
            for wording in _spellings(name):
                by_specimen[wording][indicator.specimen] = place
    opens = {word: specimen for specimen, words in _SPECIMEN_WORDS.items() for word in words.split()}
    opens = {fold(found.specimen): found.specimen for found in indicators.values()} | opens
    shared = {*by_specimen, *_NOT_ONLY_BLOOD.split()}
    wordings = {*anywhere, *by_specimen, *(opens.keys() - _ADJACENT.keys()), *_HIDING_WORDS.split()} - {""}
    return {
        wording: Name(
            anywhere.get(wording),
            by_specimen.get(wording, {}),
            wording in shared,
            opens.get(wording, ""),
            len(wording) if "a" <= wording[0] <= "z" else 0,
        )
        for wording in sorted(wordings)
    }


def adjacent_specimen(folded: str, start: int) -> str:
    """The specimen named right before `start` (尿WBC), or an empty string."""
    match = _ADJACENT_WORD.search(folded, max(0, start - 5), start)
    return _ADJACENT[match[1]] if match else ""


def specimen_under_microscope(folded: str, start: int) -> str:
    """Cells per field are counted in urine or stool: whichever the note spoke of last."""
    window = max(0, start - 200)
    before = folded[window:start].replace("小便", "尿")
    urine, stool = before.rfind("尿"), max(map(before.rfind, "便粪泻"))
    return URINE if urine > stool else STOOL if stool >= 0 else OTHER
