"""What may stand between an indicator's name and its result: linking words, a gloss, a date, a unit or a range."""

from dxgraph.text.values.notation import DECIMAL, UNIT

_LINK_WORDS = (
    "计数 总数 水平 浓度 含量 定量 定性 测定 检测 检查 检验 试验 化验 镜检 结果 提示 显示 回报 复查 复测 比例"
    " 百分比 比值 放免法 酶标法 滴度 效价 抗体 最高 最低 最快 最慢 最宽处 最宽 高达 低至 高至 峰值 波动 维持 一度 始终"
    " 缓慢 控制 持续 一直 反复 内径 直径 管径 宽度 厚度 迅速 再次 只有 空腹 随机 急查 数值 大约 核酸 rna dna 危急值"
    " 纠正至 纠正到 恢复至 恢复到 退至 退到 回落至 稳定 高滴度 低滴度 高效价 低效价"
)
_LINK_CHARACTERS = ' :=*"|#★为达约呈示均皆全仍在是也亦都已可仅值数占尚骤却又曾暂谱酶⁺⁻²≈'
LINK = (
    f"[{_LINK_CHARACTERS}]"
    rf"|{'|'.join(_LINK_WORDS.split())}|[宽厚于]|(?:逐渐|[上下回渐])?[升降增跌烧掉涨飙][高低]?[至到达为]了?"
    r"|(?:扩张|增宽|增粗|增厚),?(?=[内直管宽厚约最达至])"
)
GLOSS = r"[(\[](?![+\-±一阴阳弱强\d<>≤≥↑↓]|正常\)|[偏升降][高低])(?:[^()\[\]\n]|\([a-z]\)){1,24}[)\]]"
"""肌酐(cre), 血糖(空腹), 血钠(参考值135-145mmol/l)."""
LINK_STARTS = frozenset(_LINK_CHARACTERS + "宽厚于逐上下回渐升降增跌烧掉涨飙扩([)").union(
    word[0] for word in _LINK_WORDS.split()
)
WHEN_STARTS = "术入出治今昨次当本我外门查测实"
WHEN = (
    r"(?:(?:19|20)\d\d[年./-])(?:\d\d?[月./-])\d\d?[日号]?(?: \d\d:\d\d)?|\d\d?月\d\d?[日号]"
    r"|\d\d?[./-]\d\d?日?(?=复?查)"
    r"|\d\d?(?:[天周]|个?月|小时)[前后]|(?:术后|入院)第?\d\d?[天日]|[入出]院[时后]|治疗后|术[前后]|[今昨次当][日天晨]"
    r"|[本我外]院|门诊|本次|实测|查|测得?"
)
_LIMITS = rf"(?:{DECIMAL} ?[~\-]{{1,2}} ?{DECIMAL}|[<>≤≥]{DECIMAL})"
_RESULT_NEXT = (
    r"(?:,(?=结果|本次|实测)|(?=[ :=|]))"
    r"(?=[ :=|]{0,9}(?:(?:结果|本次|实测)[:为]? ?)?[<>]?[0-9.]++(?! ?[~\-天日周月年次个小分、)]))"
)

_ABBREVIATION = r"(?<=[ (])(?P<abbreviation>[a-zγβα][a-z\d+/-]{0,9}[#%]?)(?=[ :|])"
# (3.5-5.3), (10^9/l), (5月2日) and (4项) start with a digit, and are no result if one follows.
_NUMERIC_BRACKET = (
    r"[(\[](?:[<>≤≥]|10[\^*~e⁰-⁹¹²³]|10(?:9|12)/|\d[\d.]* ?[~\-/月年]|(?:\d{4}\.)?\d\d?\.\d\d?(?=\))|\d\d?项)"
    r"[^()\n]{0,22}[)\]](?=[ :=|]{0,6}(?:[(\[][^()\n]{1,22}[)\]][ :]{0,3})?[<>]?\d)"
)
# A bare range too: in 38-39℃ 3天 no result follows, so the range is the result.
_RANGE = (
    rf"(?=[参正<>≤≥]|[\d.]+ ?[~-])(?:(?:参考|正常)[值范围区间: ]{{1,5}})?{_LIMITS}"
    rf"(?: ?[^\s|(),。;一-鿿]{{1,9}})?(?: [a-zμ1×][^\s,。;]{{0,5}}/[a-zμ]+)?{_RESULT_NEXT}"
)
_UNIT = rf"(?=[^ :|,。;\n]{{1,12}}[ :|)]+[<>(]?\d){UNIT}(?=[ :|)]+[<>(]?\d)"
_FLAG = r"[↑↓](?= ?\d)"
_LINE_BREAK = r"\n(?=[<>]?[\d.]+ ?(?:[↑↓×*%℃]|[a-zμ]*/|\n|$))"

# Atomic and not possessive, which in Python 3.11 corrupts the groups inside it.
LEAD_IN = (
    rf"\)?(?>(?:{LINK}|{GLOSS}|(?=[\d{WHEN_STARTS}])(?:{WHEN})|{_ABBREVIATION}|{_NUMERIC_BRACKET}|{_RANGE}|{_UNIT}"
    rf"|{_FLAG}|{_LINE_BREAK}){{0,24}})"
)
