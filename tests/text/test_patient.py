import pytest

from dxgraph.domain.characters import fold
from dxgraph.text.patient import is_child, read_patient


@pytest.mark.parametrize(
    ("text", "sex", "age"),
    [
        ("男，62岁。上腹痛3天", "male", 62),
        ("29岁女性，腹泻", "female", 29),
        ("患者，女.４７岁", "female", 47),
        ("性别：男 年龄：58", "male", 58),
        ("四十五岁男性", "male", 45),
        ("患儿，男，8个月，腹泻2天", "male", 8 / 12),
        ("女，2个月9天，呕吐", "female", 2 / 12),
        ("1岁3个月男孩", "male", 1.25),
        ("女童，2岁半。", "female", 2.5),
        ("5个月女婴，哭闹1天", "female", 5 / 12),
        ("生后3天未排胎便", None, 3 / 365),
        ("男婴，呕吐2天", "male", 0.5),
        ("38周女婴，娩出后不哭", "female", 0.02),
        ("40周，破水10小时", None, None),
        ("左踝扭伤2h，男35，不能行走", "male", 35),
        ("中年女性，腹痛", "female", 50),
        ("老年男性，便血", "male", 70),
        ("初产妇，孕8个月，恶心", "female", None),
        ("患儿，腹泻3天", None, None),
        ("其母62岁患胃癌。患者腹痛", None, None),
        ("父亲70岁去世。患者，女，41岁", "female", 41),
        ("腹痛，由女儿送来，20岁时患肝炎", None, None),
        ("近三月大便变细，两天大量便血", None, None),
        ("3个月大的男孩", "male", 0.25),
        ("年轻时患肝炎", None, None),
        ("男68 胸闷", "male", 68),
        ("女 3床 腹痛", "female", None),
        ("", None, None),
    ],
)
def test_sex_and_age(text, sex, age):
    assert read_patient(fold(text)) == (sex, pytest.approx(age))


@pytest.mark.parametrize(("text", "child"), [("患儿，咳嗽", True), ("其妹为患儿", False), ("幼年患小儿麻痹", False)])
def test_a_child_of_unknown_age(text, child):
    assert is_child(fold(text)) is child
