"""A small curated network, and invented files in the shapes of the public ones."""

import json

import pytest
from xlsxwriter import Workbook

import dxgraph
from dxgraph.files.workbooks import workbook_sheets

TABLES = {
    "diseases.csv": "disease,icd10,aliases,prevalence\n胃癌,C16.900,胃恶性肿瘤,0|0|3|40|180\n胃炎,,,\n",
    "findings.csv": "finding,kind,aliases,alarm\n腹痛,symptom,肚子疼,\n消瘦,symptom,,yes\n嗳气,symptom,,\n",
    "evidence.csv": "disease,grade,findings\n胃癌,hallmark,消瘦\n胃癌,common,腹痛\n胃炎,common,腹痛|嗳气\n",
}
PAGES = [
    ("胃恶性肿瘤", ["肿瘤科"], ["肚子疼", "咳嗽"], ["胃镜"], ["肺炎"]),
    ("肺炎", ["内科", "呼吸内科"], ["咳嗽", "铁锈色痰", "两肺可闻及细湿..."], ["胸片"], ["胸膜炎", "哮喘"]),
    ("哮喘", ["内科", "呼吸内科"], ["咳嗽", "哮鸣音"], [], []),
    ("痛经", ["妇产科", "妇科"], ["腹痛"], [], []),
]


@pytest.fixture
def written(tmp_path):
    def write(name, text, encoding="utf-8"):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return write


@pytest.fixture
def curated(empty_graph, written):
    dxgraph.load([written(f"ward/{name}", text) for name, text in TABLES.items()], empty_graph, source="ward")
    return empty_graph


@pytest.fixture
def medical(written):
    keys = ("name", "cure_department", "symptom", "check", "acompany")
    pages = [{"_id": {"$oid": "5b"}, "desc": "第一段\r\n\t第二段", **dict(zip(keys, p, strict=True))} for p in PAGES]
    return written("medical.json", "".join(json.dumps(page, ensure_ascii=False) + "\n" for page in pages))


@pytest.fixture
def icd10(written):
    return written("icd10.txt", "J18.900 肺炎\nK29.700 胃炎\nC16.902 胃癌\nA09.x01+K93.8* 别的病\nJ45.900 支气管哮喘\n")


@pytest.fixture
def open_sheets():
    """A function from a workbook to the rows of each of its sheets, hidden ones too."""
    return lambda path: {sheet.name: list(sheet.rows()) for sheet in workbook_sheets(path, with_hidden=True)}


@pytest.fixture
def save_sheets():
    def save(path, sheets, hidden=("dxgraph",)):
        with Workbook(path, {"strings_to_formulas": False}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for place, row in enumerate(rows):
                    sheet.write_row(place, 0, row)
                if name in hidden:
                    sheet.hide()
        return path

    return save
