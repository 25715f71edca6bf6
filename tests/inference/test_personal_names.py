"""A patient's name reaches no word model, even if each of her admissions has an id of its own. All are invented."""

import random
from itertools import pairwise

import pytest

from dxgraph.domain.notes import Note
from dxgraph.domain.records import Label, Record
from dxgraph.files.label_columns import LabelOptions
from dxgraph.files.labelled import read_labelled
from dxgraph.inference.classifier.settings import ClassifierSettings
from dxgraph.inference.classifier.training import examples_of
from dxgraph.inference.differential.model import corpus_of
from dxgraph.inference.differential.settings import TopicSettings
from dxgraph.inference.personal_names import names_a_patient
from dxgraph.inference.words import Preparation, prepare

FINDINGS = {"哮喘": "喘息 胸闷 干咳 气短 鼻塞 咽痒 憋气", "脑梗死": "偏瘫 失语 眩晕 麻木 头痛 嗜睡 复视"}


def admissions(prose, label="旧疾"):
    draw, records = random.Random(0), []
    for number in range(40):
        disease = list(FINDINGS)[number % 2]
        text = prose * (number < 4) + "，".join(draw.sample(FINDINGS[disease].split(), 3))
        extra = (Label(label),) * (number < 4)
        records.append(Record(Note(str(number), text), str(number), (Label(disease), *extra), extra))
    return records


@pytest.mark.parametrize("prose", ["患者{}因不适入院，", "{}诉不适，", "其子{}陪同，"])
@pytest.mark.parametrize("name", ["李娜", "王建国", "高志强", "白雪梅", "欧阳铁柱", "鄢淑珺", "阿依古丽"])
def test_a_name_in_four_admissions_is_in_no_vocabulary(prose, name):
    records = admissions(prose.format(name))
    classifier = examples_of(records, [], ClassifierSettings()).names.vocabulary
    saved = " ".join([*classifier, *corpus_of(records, [], TopicSettings()).vocabulary])
    assert "偏瘫" in saved
    assert [pair for pair in map("".join, pairwise(name)) if pair in saved] == []


def test_nor_is_it_saved_as_a_label():
    records = admissions("", "赵铁柱旧疾")
    assert examples_of(records, [], ClassifierSettings()).names.classes == sorted(FINDINGS)
    assert [found.name for found in corpus_of(records, [], TopicSettings()).classes] == sorted(FINDINGS)
    assert not any(map(names_a_patient, ["霍奇金淋巴瘤", "雷诺现象", "陈旧性心肌梗死", "孟氏骨折", "白塞病"]))


def test_clinical_words_and_known_terms_stay():
    text = "高热，黄疸，白细胞升高，咳黄色痰，余腹平软，服用紫杉醇"
    assert prepare([Record(Note("1", text), "1", ())], ["紫杉醇"], Preparation())[1] == [text.replace("，", "\n")]


def patients(cells, **options):
    rows = [
        {"住院号": n, "诊断": "痔", **row, "text": f"{row.get('text', '')}便血{n}天"} for n, row in enumerate(cells, 1)
    ]
    return len({record.patient for record in read_labelled([rows], LabelOptions(**options))})


@pytest.mark.parametrize(
    "cells",
    [
        {"姓名": "赵铁柱"},
        {"登记号": "0042"},
        {"text": "姓名：赵铁柱性别：男。"},
        {"text": "身份证99010119700101001X。"},
    ],
)
def test_admissions_that_share_a_name_or_a_number_are_one_patient(cells):
    assert patients([cells] * 4 + [dict.fromkeys(cells, "")] * 2) == 3


def test_a_masked_name_a_pseudonym_for_all_and_a_named_patient_column_join_nobody():
    assert patients([{"姓名": "赵某"}, {"姓名": "赵某"}, {"姓名": "***"}, {"姓名": "***"}]) == 4
    assert patients([{"姓名": "张三"}] * 12) == 12
    assert patients([{"姓名": "赵铁柱"}] * 4, patient_column="住院号") == 4
