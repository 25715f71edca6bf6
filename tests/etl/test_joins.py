"""What the names of a new specialty join, and what a dry run says of it."""

import pytest
from typer.testing import CliRunner

import dxgraph
from dxgraph.cli import app
from dxgraph.errors import InputError
from dxgraph.etl.restoring import contents_of

FIRST = {
    "diseases": "disease,icd10,urgency\n测试肠病,A18.300,urgent\n测试气病,K56.700,routine\n",
    "terms": "term,role\n腹部,site\n",
    "findings": "finding,kind,aliases\n腹泻,symptom,拉肚子\n腹胀,symptom,\n咳痰,symptom,脓痰\n腹部叩响,sign,叩响\n"
    "测试肺病,history,测试痨\n测试喘,history,\n心病史,history,测试心病\n腹部膨隆,other,\n",
    "evidence": "disease,grade,findings\n测试肠病,hallmark,腹泻|测试肺病|测试喘|心病史\n测试肠病,common,咳痰\n"
    "测试气病,hallmark,腹胀|腹部叩响\n",
}
HERS = {
    "diseases": "disease,icd10,aliases\n测试肺病,A16.200,\n测试胸病,J93.100,测试喘\n测试心病,I40.000,\n",
    "findings": "finding,kind\n膨隆,sign\n叩响,sign\n脓痰,symptom\n盗汗,symptom\n",
    "evidence": "disease,grade,findings\n测试肺病,hallmark,盗汗\n测试肺病,common,咳痰\n测试胸病,hallmark,叩响|脓痰\n"
    "测试心病,common,拉肚子\n",
}


@pytest.fixture
def graph(empty_graph, written):
    dxgraph.load([written(f"first/{name}.csv", text) for name, text in FIRST.items()], empty_graph, source="first")
    return empty_graph


@pytest.fixture
def hers(written):
    return {written(f"hers/{name}.csv", text).parent for name, text in HERS.items()}.pop()


def support(result, disease):
    found = (diagnosis for diagnosis in result.diagnoses if diagnosis.name == disease)
    return {item.finding: item.grade for diagnosis in found for item in diagnosis.evidence}


def test_a_new_alias_or_examination_that_looks_like_several_is_pointed_out(graph, written):
    diseases = written(
        "hers/d.csv", "疾病,ICD编码,别名,科室,最小年龄\n测试尘病,J66.000,尘肺甲、尘肺乙,内科、急诊科,18岁\n"
    )
    written("hers/f.csv", "表现,类别,检查\n测试影,影像,胸片；胸部CT\n")
    (report,) = dxgraph.load(diseases.parent, graph)
    assert [(notice.message.split()[-1], notice.origin[-5:]) for notice in report.of("clash")] == [
        ("尘肺甲|尘肺乙.", "row 2"),
        ("胸片|胸部CT.", "row 2"),
    ]
    (stored,) = graph.read("MATCH (d:Disease {name: '测试尘病'}) RETURN d.departments AS wards, d.age_min AS age")
    assert stored == {"wards": ["内科", "急诊科"], "age": 18}
    assert not dxgraph.load(diseases.parent, graph)[0].notices


def test_her_names_take_nothing_from_the_diseases_that_were_there(graph, hers):
    stored = contents_of(graph)
    (report,) = dxgraph.load(hers, graph)
    assert {(join.name, join.how, join.concept) for join in report.joins if join.how != "new"} == {
        ("叩响", "apart", "腹部叩响"),
        ("膨隆", "apart", "腹部膨隆"),
        ("脓痰", "subtype", "咳痰"),
        ("咳痰", "name", "咳痰"),
        ("拉肚子", "alias", "腹泻"),
        ("测试肺病", "namesake", "测试肺病"),
        ("测试胸病", "namesake", "测试喘"),
        ("测试心病", "subtype", "心病史"),
    }
    notes = ["腹胀，腹部叩响", "腹泻，脓痰", "腹泻，咳痰", "既往史：测试痨、测试喘、测试心病。现病史：腹泻"]
    bloated, purulent, plain, history = dxgraph.diagnose(notes, graph)
    assert [diagnosis.name for diagnosis in bloated.diagnoses] == ["测试气病"]
    assert (support(purulent, "测试肠病")["脓痰"], support(purulent, "测试胸病")["脓痰"]) == ("common", "hallmark")
    assert support(plain, "测试胸病").get("咳痰") != "hallmark"
    assert support(history, "测试肠病").keys() == {"腹泻", "测试肺病", "测试胸病", "测试心病"}
    clashes = [problem for problem in dxgraph.check(graph) if problem.kind in ("finding and disease", "clashing alias")]
    assert ["叩响" in problem.message for problem in clashes] == [True]
    (again,) = dxgraph.load(hers, graph)
    assert (again.changed, again.joins) == (False, report.joins)
    dxgraph.unload("hers", graph)
    assert contents_of(graph).edges == stored.edges


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("变瘦", "dxgraph extract"),
        ("叩响", "is an alias of 腹部叩响 alone"),
        ("腹部叩晌", "nearest names are 腹部叩响"),
        ("腹泻、腹胀", r"put \|"),
    ],
)
def test_a_doubtful_name_in_evidence_is_refused_with_its_remedy(graph, written, name, cause):
    with pytest.raises(InputError, match=f"row 2: .*{cause}"):
        dxgraph.load(written("e.csv", f"disease,grade,findings\n测试肠病,common,{name}\n"), graph)


def test_a_dry_run_names_the_cases_that_change_and_writes_nothing(graph, written, tmp_path, monkeypatch):
    monkeypatch.setattr("dxgraph.etl.bundled.KNOWLEDGE", tmp_path / "none")
    rival = [
        written("d.csv", "disease,icd10\n测试病丙,K59.100\n"),
        written("f.csv", "finding,kind\n测试疹,symptom\n测试斑,sign\n"),
        written("e.csv", "disease,grade,findings\n测试病丙,hallmark,测试疹|测试斑\n测试肠病,excludes,测试疹\n"),
    ]
    rows = ["a,腹胀，腹部叩响,测试气病", "b,测试疹，测试斑,测试病丙", "c,腹泻，咳痰，测试疹,测试肠病"]
    cases, review = written("cases.csv", "\n".join(["id,text,结论", *rows])), tmp_path / "review.csv"
    stored = contents_of(graph)
    options = ["--dry-run", "--cases", cases, "--label-column", "结论", "--review", review]
    shown = CliRunner().invoke(app, ["load", *map(str, rival + options)], catch_exceptions=False).output
    assert "findings new (2): 测试疹、测试斑" in shown
    assert "diseases joined by name (1): 测试肠病" in shown
    assert "2 of 3 cases change their answer: 1 now wrong, 1 now right." in shown
    assert "now wrong: c: 测试肠病 [urgent: 测试肠病] → " in shown
    assert "now right,b" in review.read_text("utf-8-sig")
    assert "咳痰" not in shown + review.read_text("utf-8-sig")
    assert contents_of(graph) == stored
