import random

import pytest

from dxgraph.domain.notes import Note
from dxgraph.domain.records import Label, Record
from dxgraph.inference.classifier.model import NO_SUPPORT
from dxgraph.inference.classifier.settings import ClassifierSettings
from dxgraph.inference.classifier.training import examples_of, fit_classifier

WORDS = {
    "肝炎": ["黄疸", "厌油", "乏力", "尿黄", "肝大", "纳差"],
    "阑尾炎": ["疼痛", "加重", "反跳痛", "恶心", "发热", "压痛"],
    "哮喘": ["喘息", "哮鸣音", "胸闷", "气促", "干咳", "过敏"],
    "脑梗死": ["偏瘫", "失语", "眩晕", "麻木", "嗜睡", "呛咳"],
}
LEARNERS = [
    {},
    {"selection": "chi2", "sampling": "under"},
    {"selection": "degree", "learner": "rbf", "sampling": "over"},
    {"selection": "degree", "learner": "mlknn", "neighbours": 5},
]


def trained(**options):
    draw, settings = random.Random(0), ClassifierSettings(**options)
    records = [
        Record(Note(str(number), "，".join(draw.sample(WORDS[label], 4))), str(number), (Label(label),))
        for number, label in enumerate([*WORDS] * 12)
    ]
    return fit_classifier(examples_of(records, [w for own in WORDS.values() for w in own], settings), settings)


def selected(classifier, text):
    (result,) = classifier.predict([Note("1", text)])
    return [label.name for label in result.labels if label.selected], result.notice


@pytest.mark.parametrize("options", LEARNERS, ids=str)
def test_a_stray_word_or_words_of_every_label_select_nothing(options):
    classifier = trained(**options)
    for text in ("右膝关节疼痛", "右膝关节疼痛、肿胀，下蹲困难", "乏力，胸闷，眩晕，恶心"):
        assert selected(classifier, text) == ([], NO_SUPPORT)
    assert selected(classifier, "黄疸，厌油，尿黄，曾往外地出差") == (["肝炎"], None)


def test_one_word_or_two_select_only_where_the_note_says_little_else():
    classifier = trained()
    assert selected(classifier, "喘息3天") == selected(classifier, "喘息，气促，鼻塞") == (["哮喘"], None)
    assert selected(classifier, "右膝关节疼痛，下蹲时加重，伴肿胀") == ([], NO_SUPPORT)


def test_the_best_label_is_selected_just_below_0_unless_none_is_allowed():
    note = "黄疸，厌油，尿黄，偏瘫，失语，喘息，气促"
    assert trained().predict([Note("1", note)])[0].labels[0].score < 0
    assert selected(trained(), note) == (["肝炎"], None)
    assert selected(trained(at_least_one=False), note) == ([], NO_SUPPORT)
