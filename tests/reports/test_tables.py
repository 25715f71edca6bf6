import pytest

from dxgraph.domain.notes import Measurement, Mention
from dxgraph.domain.results import Diagnoses, Diagnosis, Evidence, Extraction, Urgent
from dxgraph.files.rows import read_rows
from dxgraph.reports.tables import table_row, write_results


def diagnosis(name, icd10, selected):
    evidence = [Evidence("右下腹痛", "present", "common", 0.7, 0, 4), Evidence("便秘", "history", "common", 0.3)]
    against = [Evidence("发热", "absent", "common", 0.1)]
    return Diagnosis(
        name=name, icd10=icd10, score=0.123456, selected=selected, urgency=None, evidence=evidence, against=against
    )


RANKED = Diagnoses(
    id="007",
    knowledge="k1",
    kept={"科室": "急诊", "selected": "胃炎"},
    diagnoses=[diagnosis("急性阑尾炎", "K35", True), *(diagnosis(name, None, False) for name in "甲乙丙丁")],
    urgent=[Urgent("急性阑尾炎", "K35")],
)


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_diagnoses_make_one_readable_row_even_after_a_failed_one(tmp_path, name):
    failed = Diagnoses(id="1", knowledge="k1", error="empty", kept=dict.fromkeys(RANKED.kept, ""))
    write_results([failed, RANKED], tmp_path / name)
    bad, good = (row.cells for row in read_rows(tmp_path / name))
    assert {key: cell for key, cell in bad.items() if cell} == {"id": "1", "error": "empty", "knowledge": "k1"}
    assert list(good.items())[:3] == [("id", "007"), ("科室", "急诊"), ("kept_selected", "胃炎")]
    assert good["urgent"] == good["selected"] == "急性阑尾炎 (K35)"
    assert (good["evidence_1"], good["against_1"]) == ("右下腹痛；便秘 (history)", "发热 (absent)")
    assert (good["score_1"], good["diagnosis_3"], good["other_diagnoses"]) == ("0.1235", "乙", "丙；丁")


def test_an_extraction_lists_concepts_by_status_and_not_the_notes_words():
    mentions = [Mention(0, 3, "肚子疼", "symptom", "腹痛", "present")] * 2
    mentions.append(Mention(5, 7, "发烧", "symptom", "发热", "absent"))
    values = [
        Measurement(8, 13, "T39.2", "体温", 39.2, "℃"),
        Measurement(14, 18, "P900", "心率", 900, "", "impossible"),
    ]
    row = table_row(Extraction(id="1", knowledge="k", mentions=mentions, measurements=values))
    assert (row["present"], row["absent"], row["family"]) == ("腹痛", "发热", "")
    assert (row["measurements"], row["warnings"]) == ("体温 39.2 ℃", "心率: impossible")


def test_no_results_make_a_header(tmp_path):
    write_results([], tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text("utf-8-sig") == "id,error,knowledge\n"
