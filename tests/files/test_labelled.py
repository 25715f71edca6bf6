"""Labels as hospitals keep them, their links to the graph, and the guards for identity."""

import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.api.labelled import labelled_records
from dxgraph.domain.records import Label, titles
from dxgraph.errors import InputError, InputWarning
from dxgraph.files.label_cells import labels_in
from dxgraph.files.label_columns import LabelOptions
from dxgraph.inference.linking import Linker
from dxgraph.inference.privacy import anonymous_text, shared_terms
from dxgraph.text.reader import Reader


@pytest.fixture
def table(tmp_path):
    def write(text, name="病历.csv"):
        (tmp_path / name).write_text(text, "gbk")
        return tmp_path / name

    return write


@pytest.fixture(scope="module")
def reader(bundled_knowledge):
    return Reader(bundled_knowledge)


def written(labels):
    return [" ".join([label.name, *label.codes]).strip() for label in labels]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1.慢性胃炎 2.2型糖尿病 3、胆囊息肉 4.5mm", ["慢性胃炎", "2型糖尿病", "胆囊息肉 4.5mm"]),
        ("1、食管、胃底静脉曲张；2、肝硬化", ["食管、胃底静脉曲张", "肝硬化"]),
        ("出院诊断：①胃癌(C16.900)②维生素B12缺乏", ["胃癌 C16.900", "维生素B12缺乏"]),
        ("（1）胃癌\n（2）高血压3级", ["胃癌", "高血压3级"]),
        ("胃癌 2.高血压 3.肝囊肿", ["胃癌", "高血压", "肝囊肿"]),
        ("１．胃癌　２．Ｋ２９．５００", ["胃癌", "K29.500"]),
        ("慢性胃炎、胆囊结石（多发，泥沙样）", ["慢性胃炎", "胆囊结石（多发，泥沙样）"]),
        ("k29.500x001;K80.1", ["K29.500X001", "K80.1"]),
        ("['胃癌', '肝癌、肺转移']", ["胃癌", "肝癌、肺转移"]),
        ([{"name": "胃穿孔", "icd10": ["K25", "K27"]}], ["胃穿孔 K25 K27"]),
        ("中医诊断：胃痛 气滞证 西医诊断：1.胃癌 2.痔", ["胃癌", "痔"]),
        ("一、胃癌 二、十二指肠溃疡", ["胃癌", "十二指肠溃疡"]),
        ("⑴胃癌⑵肝囊肿", ["胃癌", "肝囊肿"]),
        ("1.胃癌 3.高血压 4.肝囊肿", ["胃癌", "高血压", "肝囊肿"]),
        ("K29.500 慢性胃炎 K80.200 胆囊结石", ["慢性胃炎 K29.500", "胆囊结石 K80.200"]),
        ("慢性胃炎(K29.500) 胆囊结石(K80.200)", ["慢性胃炎 K29.500", "胆囊结石 K80.200"]),
        ("K29.500 K80.200", ["K29.500", "K80.200"]),
        ("B18.100+K77.0*", ["B18.100 K77.0"]),
        ("无", []),
    ],
)
def test_a_cell(cell, expected):
    assert written(labels_in(cell)) == expected


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from(["胃癌", "2型糖尿病", "高血压3级", "肝、肾囊肿"]), min_size=1, max_size=12),
    st.sampled_from(["{}.", "{}、", "({})", "{}）"]),
    st.sampled_from(["", " ", "；", "\n", "，"]),
)
def test_any_numbered_list_comes_back(names, number, between):
    assert written(labels_in(between.join(number.format(n) + name for n, name in enumerate(names, 1)))) == names


def test_final_diagnoses_pair_with_their_codes_and_the_admitting_one_is_no_label(table):
    path = table(
        "住院号,主诉,入院诊断,其他诊断1,其他诊断编码1,主要诊断名称,主要诊断编码,鉴别诊断\n"
        "1,腹痛,胃炎,高血压,I10.x00,胃癌,C16.900,胃溃疡；胃炎\n"
    )
    (record,) = labelled_records(path)
    assert written(record.labels) == ["胃癌 C16.900", "高血压 I10.X00"]
    assert titles(record.differentials) == ["胃溃疡", "胃炎"]
    assert record.note.text == "主诉：腹痛"
    assert titles(labelled_records(path, LabelOptions(label_columns=["入院诊断"]))[0].labels) == ["胃炎"]


@pytest.mark.parametrize(
    "front_page",
    [
        "病案首页\n病案号,住院号,主要诊断,其他诊断\n8,7,胃癌,肝囊肿\n7,9,痔,\n",
        "住院号,诊断类型,诊断名称\n7,入院诊断,胃炎\n7,其他诊断,肝囊肿\n7,主要诊断,胃癌\n",
    ],
)
def test_a_front_page_is_joined_by_the_notes_own_id(table, front_page):
    notes = table("住院号,text\n007,消瘦\n008,腹痛\n")
    with pytest.warns(InputWarning, match="1 record.*row 3: it has no label"):
        (record,) = labelled_records(notes, LabelOptions(label_table=table(front_page, "首页.csv")))
    assert (record.note.id, titles(record.labels)) == ("007", ["胃癌", "肝囊肿"])


def test_a_front_page_with_two_admissions_under_one_id_is_refused(table):
    front_page = table("住院号,主要诊断\n7,胃癌\n7,痔\n", "首页.csv")
    with pytest.raises(InputError, match="row 3: an earlier row"):
        labelled_records(table("住院号,text\n7,消瘦\n"), LabelOptions(label_table=front_page))


def test_a_discharge_summary_gives_only_its_labels_unless_it_stands_alone_or_is_asked_for(table):
    path = table("住院号,文书类型,text,出院诊断\n1,入院记录,上腹痛,\n1,出院小结,确诊胃癌,胃癌\n2,出院记录,便血,痔\n")
    first, second = labelled_records(path, LabelOptions(merge=True))
    assert (first.note.text, first.labels[0].written, second.note.text) == ("上腹痛", "胃癌", "便血")
    assert labelled_records(path, LabelOptions(merge=True, document_types=["出院"]))[0].note.text == "确诊胃癌"


def test_an_admissions_rows_merge_by_document_type(table, reader):
    path = table(
        "住院号,文书类型,内容,出院诊断\n"
        "1,入院记录,上腹痛。初步诊断：胃炎,\n1,首次病程记录,黑便,\n1,出院记录,确诊胃癌,胃癌\n2,入院记录,便血,痔\n"
    )
    first, second = labelled_records(path, LabelOptions(merge=True, document_types=["入院记录", "首次病程"]))
    assert (titles(first.labels), titles(second.labels)) == (["胃癌"], ["痔"])
    read = {reader.knowledge.concepts[found.concept].name for found in reader.read(first.note).observations}
    assert {"上腹痛", "黑便"} <= read and "胃癌" not in first.note.text
    with pytest.warns(InputWarning, match="--merge"):
        assert [record.patient for record in labelled_records(path)] == ["1", "1", "2"]


def test_a_patients_admissions_and_copies_of_a_note_are_one_patient():
    frame = pandas.DataFrame(
        {
            "住院号": [1, 2, 3, 4],
            "患者ID": list("aabc"),
            "text": ["腹痛", "黑便", "黑便", "便血"],
            "labels": [["痔"]] * 4,
        }
    )
    one, two, three, four = (record.patient for record in labelled_records(frame))
    assert one == two == three != four


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("id,text\n1,腹痛\n", {}, "病历.csv: no column holds labels"),
        ("id,text,诊断\n1,腹痛,痔\n", {"label_columns": ["病种"]}, "no column `病种`"),
        ("text,诊断\n腹痛,痔\n", {"merge": True}, "--id-column"),
        ("id,text,诊断\n1,腹痛,痔\n", {"document_types": ["入院记录"]}, "--type-column"),
        ("id,text\n1,腹痛\n", {"label_columns": ["text"]}, "both a label and part of the note"),
        ("id,text,诊断\n1,腹痛,\n", {}, "No record has both"),
    ],
)
def test_what_cannot_be_read_is_named(table, text, options, message):
    with pytest.raises(InputError, match=message):
        labelled_records(table(text), LabelOptions(**options))


@pytest.mark.parametrize(
    ("label", "diseases"),
    [
        (Label("食道癌"), ["食管癌"]),
        (Label("", ("K29.500",)), ["慢性胃炎"]),
        (Label("", ("C16.301",)), ["胃癌"]),
        (Label("直肠中分化腺癌"), ["直肠癌"]),
        (Label("胃癌伴急性阑尾炎"), ["胃癌", "急性阑尾炎"]),
        (Label("胃癌？"), [None]),
        (Label("胃癌术后"), [None]),
        (Label("", ("K76",)), [None]),
        (Label("测试病甲", ("U49.X00",)), [None]),
    ],
)
def test_linking(reader, label, diseases):
    assert [linked.disease for linked in Linker(reader).link([label])] == diseases


@pytest.mark.parametrize(
    ("cell", "opposite"),
    [
        ("肝脓肿（非细菌性）", "细菌性肝脓肿"),
        ("肝癌(非原发性) C22.000", "原发性肝癌"),
        ("非病毒性急性肝炎", "急性病毒性肝炎"),
        ("急性肝炎，非病毒性", "急性病毒性肝炎"),
        ("急性肝炎（病毒性已排除）", "急性病毒性肝炎"),
    ],
)
def test_a_label_is_never_linked_to_what_it_denies(reader, cell, opposite):
    assert opposite not in [linked.disease for linked in Linker(reader).link(labels_in(cell))]


def test_a_denial_leaves_the_rest_of_its_label_linked(reader):
    labels = labels_in("急性阑尾炎（未穿孔）；胃溃疡，不伴出血")
    assert [linked.disease for linked in Linker(reader).link(labels)] == ["急性阑尾炎", "胃溃疡"]


def test_a_mapping_table_links_and_unlinks(table, reader):
    notes = table("id,text,诊断\n1,腹痛,1.胃MT 2.食管癌 3.测试病甲\n")
    mapping = table("label,disease\n胃mt,胃癌\n食管癌,-\n测试病甲,\n", "对照.csv")
    with pytest.warns(InputWarning, match=r"2 label\(s\) name no disease in the graph\. `dxgraph labels`"):
        (record,) = labelled_records(notes, LabelOptions(mapping=mapping), reader)
    assert [label.disease for label in record.labels] == ["胃癌", None, None]
    with pytest.raises(InputError, match="row 2: the graph has no disease named 无此病"):
        Linker(reader, table("label,disease\n胃MT,无此病\n", "对照.csv"))


def test_the_casebook_has_a_name():
    assert 0 < len(labelled_records("casebook:liver")) < len(labelled_records("casebook"))
    with pytest.raises(InputError, match="liver"):
        labelled_records("casebook:nowhere")


def test_identity_and_diagnoses_are_struck_from_the_text():
    text = "姓名：欧阳翠花 电话13912345678。欧阳翠花诉上腹痛，其子赵铁柱陪同。血小板120。\n出院诊断：胃癌"
    struck = anonymous_text(text, ["赵铁柱"])
    assert len(struck) == len(text) and "上腹痛" in struck and "血小板120" in struck
    assert not any(secret in struck for secret in ("翠花", "139", "铁柱", "胃癌"))
    assert shared_terms([["翠花", "腹痛"]] * 3 + [["腹痛"]] * 2, list("aaabc")) == ["腹痛"]
