"""Which of a hospital's columns hold labels, and which say who the patient is."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from dxgraph.domain.records import Label
from dxgraph.files.header_names import find, plain
from dxgraph.files.label_cells import codes_in, labels_in
from dxgraph.files.rows import Row

# Where a table has several of one kind, the first named here is used.
PATIENTS = (
    *("patient", "patientid", "患者id", "病人id", "患者编号", "病人编号", "身份证号", "身份证号码", "病案号"),
    *("身份证", "患者主索引", "empi", "mrn", "病历号", "登记号", "就诊卡号"),
)
DOCUMENT_TYPES = ("documenttype", "doctype", "notetype", "文书类型", "文书名称", "文档类型", "病历类型", "记录类型")
DIFFERENTIALS = ("differentials", "differential", "鉴别诊断")
DIAGNOSIS_TYPES = ("诊断类型", "诊断类别", "是否主诊断", "是否主要诊断", "主诊断标志", "诊断序号", "诊断顺序")
# Final diagnoses only, main one first: an admitting diagnosis is an opinion.
_FINAL = [
    re.compile(pattern)
    for pattern in (
        r"(?:出院)?(?:西医)?主要?诊断(?:疾病)?|(?:main|principal|primary)diagnosis",
        r"(?:出院|最终|最后|确定)(?:西医)?诊断\d*|(?:final|discharge)diagnos[ei]s\d*",
        r"(?:出院)?(?:西医)?(?:其他|其它|次要)诊断(?:疾病)?\d*|(?:other|secondary)diagnos[ei]s\d*",
    )
]
_GENERIC = re.compile(r"(?:诊断|西医诊断|疾病|标签|diagnos[ei]s|labels?)\d*|")
_CODES = re.compile(r"icd(?:10)?(?:编码|代码|codes?)?|编码|代码|codes?")


@dataclass(frozen=True)
class LabelOptions:
    """How labelled records are read. Columns that are not named are recognised by their headers.

    `label_table` holds labels apart from the notes, joined by id. `mapping` is a table of `label` and `disease`.
    `merge` makes one record of an id's rows. `document_types` keeps the text of those rows alone.
    """

    label_columns: Sequence[str] = ()
    label_table: str | os.PathLike[str] | None = None
    mapping: str | os.PathLike[str] | None = None
    differential_column: str | None = None
    patient_column: str | None = None
    merge: bool = False
    document_types: Sequence[str] = ()
    type_column: str | None = None
    id_column: str | None = None
    text_columns: Sequence[str] = ()
    keep: Sequence[str] = ()


def cell_key(row: Row, named: str | None, usual: Sequence[str]) -> str | None:
    return _key(tuple(row.cells), (named,) if named else tuple(usual))


def labels_of(row: Row, named: Sequence[str]) -> list[Label]:
    labels = []
    for names_key, codes_key in label_keys(tuple(row.cells), tuple(named)):
        names = labels_in(value_of(row, names_key))
        codes = [label.codes for label in labels_in(value_of(row, codes_key)) if label.codes]
        if len(names) == 1 and codes:
            labels.append(Label(names[0].name, codes_in(value_of(row, codes_key))))
        elif len(names) == len(codes):
            labels += [Label(label.name, coded) for label, coded in zip(names, codes, strict=True)]
        else:  # which code is whose cannot be told
            labels += names or [Label("", coded) for coded in codes]
    return labels


def is_main(key: str) -> bool:
    return bool(_FINAL[0].fullmatch(_stem(key)))


def value_of(row: Row, key: str | None) -> object:
    stored = row.raw.get(key or "")
    return row.cells.get(key or "", "") if isinstance(stored, str | float | None) else stored


@lru_cache(maxsize=64)
def label_keys(keys: tuple[str, ...], named: tuple[str, ...]) -> list[tuple[str | None, str | None]]:
    """(names, codes) for each label column: 主要诊断 pairs with 主要诊断编码, and either may be missing."""
    by_stem: dict[str, list[str | None]] = {}
    for key in keys:
        by_stem.setdefault(_stem(key), [None, None])[bool(_CODES.search(key.replace("-", "")))] = key
    if named:
        stems = [_stem(found) for name in named if (found := find(name, keys))]
    else:
        stems = [stem for pattern in _FINAL for stem in by_stem if pattern.fullmatch(stem)]
        stems = stems or [stem for stem in by_stem if _GENERIC.fullmatch(stem) and (stem or by_stem[stem][1])]
    pairs = [(by_stem[stem][0], by_stem[stem][1]) for stem in dict.fromkeys(stems)]
    # A lone ICD-10 or 疾病编码 column belongs to the first column of names.
    loose = next((by_stem[s][1] for s in ("", "疾病", "诊断") if s in by_stem and not by_stem[s][0]), None)
    if loose and (first := next((pair for pair in pairs if pair[0]), None)) and not first[1]:
        return [(first[0], loose), *(pair for pair in pairs if pair not in (first, (None, loose)))]
    return pairs


def _stem(key: str) -> str:
    return _CODES.sub("", plain(re.sub(r"[(（#](\d+)[)）]?", r"\1", key))).replace("名称", "")


@lru_cache(maxsize=256)
def _key(keys: tuple[str, ...], names: tuple[str, ...]) -> str | None:
    return next(filter(None, (find(name, keys) for name in names)), None)
