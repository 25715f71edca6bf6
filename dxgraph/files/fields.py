"""A named value as a clinician would write it: {"呕血": false} is 无呕血, and 血钾 with 7.2 is 血钾：7.2."""

import ast
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from dxgraph.domain.characters import key_of
from dxgraph.files.cells import as_text
from dxgraph.files.lab_names import Lab, examination_of, lab_of, with_unit

_NO = re.compile(r"false|no?|f|否|无|没有|否认|未见|阴性|absent|negative|denied|\(?-\)?|×")
_YES = re.compile(r"true|y(?:es)?|t|是|有|存在|阳性|present|positive|\(?\+\)?|[√✓]")
_UNSAID = re.compile(
    r"-{2,}|[/\\?]*|n/?a|null|none|nan|unknown|不详|未知|未提及|未[查检做测问]|未(?:检查|检测|记录)|待查"
)
_NUMBER = re.compile(r"([^\d]{0,3}\d[\d.．]*(?:[-~/][\d.]+)?) ?(?:\(?([HL])\2?\)?)?([↑↓]*)")
_THOUSANDS = re.compile(r"(?<=\d)(?<!^0)[,'\s](?=\d{3}(?!\d))")
_DECIMAL_COMMA = re.compile(r"^(\d+),(?=\d)")
_EXPONENT = re.compile(r"\d(?:\.\d+)?[eE][-+]0\d")
_DENIALS_ALONE = re.compile(r"无[^；]+(?:；无[^；]+)*")
_SITE = re.compile(r"[部区腹肺心肝脾肾肢]$")
# An item of a list may carry its name beside its value.
_NAMES = ("name", "名称", "item", "项目", "项目名称", "症状", "symptom", "体征", "finding", "test")
_ANSWERS = ("present", "exists", "positive", "status", "存在", "是否存在", "有无", "是否", "状态", "阳性")
_DENIALS = ("negated", "absent", "denied", "否定", "否认")
_VALUES = ("value", "result", "值", "数值", "结果", "检验结果", "描述", "text")
_UNITS = ("unit", "单位")


def is_answer(cell: str) -> bool:
    return bool(_NO.fullmatch(key := key_of(cell)) or _YES.fullmatch(key))


def section_text(value: Any) -> str:
    """A section that is an object or a list, in JSON or as a database writes one into a cell."""
    if isinstance(value, str):
        for parse in (
            (json.loads, ast.literal_eval) if value.lstrip()[:2] in ('{"', "{'", "[{", '["', "['", "{\n") else ()
        ):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError):
                return section_text(parse(value.strip()))
        return value
    if isinstance(value, Mapping):
        parts = {key_of(str(key)): item for key, item in value.items()}
        name = next((key for key in _NAMES if isinstance(parts.get(key), str)), None)
        if name and (name.isascii() or not parts.keys().isdisjoint((*_ANSWERS, *_DENIALS, *_VALUES))):
            return field_text(parts.pop(name), parts or True)
        return "；".join(filter(None, (field_text(str(key), item) for key, item in value.items())))
    if isinstance(value, list | tuple):
        return "；".join(filter(None, map(section_text, value)))
    return "" if isinstance(value, bool) else as_text(value)


def field_text(name: str, value: Any) -> str:
    """Empty if the value says nothing."""
    name = name.strip(" :：").removeprefix("是否有").removeprefix("是否").removeprefix("有无")
    if isinstance(value, Mapping):
        return _described(name, value)
    cell = section_text(value).strip() if isinstance(value, list | tuple) else as_text(value).strip()
    if _UNSAID.fullmatch(key := key_of(cell)):
        return ""
    if lab := lab_of(name):
        return _measurement(lab, cell)
    if examination := examination_of(name):
        # 是 and 无 say whether it was done.
        return "" if cell.isdigit() or (is_answer(cell) and "性" not in cell) else f"{examination}：{cell}"
    if _NO.fullmatch(key) or key == "0":
        return f"无{name}"
    return name if _is_yes(cell) else f"{name}：{cell}"


def _described(name: str, value: Mapping[Any, Any]) -> str:
    """{"present": false} or {"value": 7.2, "unit": "mmol/L"} speaks of the name. Other fields are its details."""
    details = {key_of(str(key)): item for key, item in value.items()}
    answer, denial, result, unit = (
        next((as_text(details.pop(key)) for key in keys if key in details), None)
        for keys in (_ANSWERS, _DENIALS, _VALUES, _UNITS)
    )
    if denial and _is_yes(denial):
        return field_text(name, False)
    if answer is not None and not _is_yes(answer):
        return field_text(name, answer)
    if result is not None:
        return field_text(with_unit(name, unit), result)
    text = section_text(details)
    # In {"出血": {"呕血": false}} the name is only a heading. It stays where it is the site: 腹部, with 压痛.
    if answer is None and denial is None and (not text or (_DENIALS_ALONE.fullmatch(text) and not _SITE.search(name))):
        return text
    return f"{name}：{text}" if text else name


def _is_yes(cell: str) -> bool:
    return cell == "1" or bool(_YES.fullmatch(key_of(cell)))


def _measurement(lab: Lab, cell: str) -> str:
    if cell in ("-", "无", "是", "否") and not lab.qualitative:
        return ""  # a dash is negative under 尿蛋白, but missing under 血钾
    if lab.qualitative and is_answer(cell):
        return f"{lab.name}：{'阳性' if _YES.fullmatch(key_of(cell)) else '阴性'}"
    cell = _DECIMAL_COMMA.sub(r"\1.", _THOUSANDS.sub("", cell))
    if _EXPONENT.fullmatch(cell):
        cell = f"{float(cell):f}".rstrip("0").rstrip(".")
    if not (number := _NUMBER.fullmatch(cell)):
        return f"{lab.name}：{cell}"
    unit = f"×{lab.unit}" if lab.unit[:1].isdigit() else lab.unit
    return f"{lab.name}：{number[1]}{unit}{number[3][:1] or {'H': '↑', 'L': '↓'}.get(number[2], '')}"
