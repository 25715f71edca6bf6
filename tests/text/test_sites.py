"""A sign is not put at a site that merely stands near it."""

import pytest


@pytest.fixture
def present(extract):
    """The names of what is present, and the sites that it is put at."""

    def run(text):
        mentions = [mention for mention in extract(text).mentions if mention.status == "present"]
        return {mention.name for mention in mentions} | {mention.site for mention in mentions}

    return run


@pytest.mark.parametrize(
    ("text", "meant", "not_meant"),
    [
        ("CT：腹膜后多发肿大淋巴结", "腹腔淋巴结肿大", "腹膜后"),
        ("CT：胰头旁多枚肿大淋巴结", "淋巴结", "胰腺肿大"),
        ("CT：胃壁增厚，毛糙、胆囊显示欠清", "胃", "胆囊"),
        ("CT：3.副脾4.肾上腺增粗", "肾上腺", "脾大"),
        ("CT：气管前方见一结节", "结节", "气管"),
        ("病理：见神经浸润。\n辅助检查：病理 腺鳞癌", "腺鳞癌", "神经腺鳞癌"),
        ("膝关节处有一胼胝，周围红肿", "红肿", "关节肿胀"),
        ("腰痛，无肉眼血尿，疼痛剧烈", "腰背痛", "尿痛"),
        ("腹膨隆，未见肠型，全腹压痛，以左下腹为著", "左下腹压痛", "左侧腹膨隆"),
        ("腹胀，饭后明显", "餐后饱胀", "高度腹胀"),
        ("脉细弱，血压未测出", "低血压", "血压升高"),
    ],
)
def test_only_what_is_meant_is_present(present, text, meant, not_meant):
    assert present(text) & {meant, not_meant} == {meant}
