import json

import pytest

from dxgraph.errors import InputError
from dxgraph.inference.extractor.passages import check_labels, read_passages, split
from dxgraph.inference.extractor.scores import score_spans
from dxgraph.inference.extractor.tags import Passage

PASSAGE = Passage(" 腹痛查CT", [(1, 3, "症状"), (4, 6, "检查")])
GOOD = {"text": PASSAGE.text, "mentions": [{"start": s, "end": e, "label": label} for s, e, label in PASSAGE.spans]}


def lines(*rows):
    return "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", lines(GOOD, GOOD)),
        ("a.txt", lines(GOOD, GOOD)),
        ("a.json", json.dumps([GOOD, GOOD], indent=1, ensure_ascii=False)),
        ("doccano.jsonl", lines(*[{"Text": PASSAGE.text, "label": PASSAGE.spans[::-1]}] * 2)),
        ("a.bio", "  O\n腹 B-症状\n痛 I-症状\n查 O\nC B-检查\nT I-检查\n\n\n" * 2),
        (
            "a.bmes",
            "-DOCSTART- O\r\n\r\n \tO\r\n腹\tn\tB_症状\r\n痛\tn\tE_症状\r\n查\tv\to\r\nCT\tn\tS_检查\r\n\r\n" * 2,
        ),
    ],
)
def test_each_format_gives_the_same_passages(tmp_path, name, content, encoding):
    (tmp_path / name).write_bytes(content.encode(encoding))
    assert read_passages([tmp_path / name]) == [PASSAGE, PASSAGE]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"mentions": [], "id": 2}, "no `text`"),
        ({"text": "腹痛"}, "no list of `mentions`"),
        ({"text": "腹痛", "mentions": [[0, 3, "症状"]]}, "mention 1: its offsets"),
        ({"text": "腹痛", "mentions": [[1, 1, "症状"]]}, "its offsets"),
        ({"text": "腹痛", "mentions": [[0, 2, None]]}, "its label"),
        ({"text": "腹痛", "mentions": [{"start": 0}]}, "needs `start`"),
        ({"text": "腹痛", "mentions": [[0, 2, "症状"], [0, 1, "部位"]]}, "overlap"),
        ({"text": "腹痛", "mentions": [{"start": 0, "end": 1, "label": "症状", "text": "腹痛"}]}, "not what stands"),
        ({"text": "痛" * 100_001, "mentions": []}, "limit"),
    ],
)
def test_a_bad_row_is_named_without_quoting_the_note(tmp_path, row, cause):
    (tmp_path / "a.jsonl").write_text(lines(GOOD, row), encoding="utf-8")
    with pytest.raises(InputError, match=rf"a\.jsonl, row 2.*{cause}") as raised:
        read_passages([tmp_path / "a.jsonl"])
    assert "腹痛" not in str(raised.value)


@pytest.mark.parametrize("line", ["痛", "O", "痛 B", "痛 X-症状", "痛 I-检查", "痛 0"])
def test_a_bad_bio_line_is_named(tmp_path, line):
    (tmp_path / "a.bio").write_text(f"腹 B-症状\n{line}\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"a\.bio, line 2"):
        read_passages([tmp_path / "a.bio"])


def test_data_with_nothing_to_learn_is_refused(tmp_path):
    (tmp_path / "a.bio").touch()
    with pytest.raises(InputError, match="no passages"):
        read_passages([tmp_path / "a.bio"])
    with pytest.raises(InputError, match="no labelled span"):
        check_labels([Passage("腹痛", [])])


@pytest.mark.parametrize("seed", range(5))
def test_validation_shares_no_text_with_training_and_takes_no_whole_label(seed):
    passages = [Passage(f"腹痛{day % 20}天", [(0, 2, "症状")]) for day in range(40)] + [Passage("CT", [(0, 2, "检查")])]
    training, validation = split(passages, 0.5, seed)
    assert len(validation) >= 18 and len(training) + len(validation) == 41
    assert not {p.text for p in training} & {p.text for p in validation}
    assert passages[-1] in training


def test_a_span_is_right_only_with_its_ends_and_its_label():
    scores = score_spans([PASSAGE, PASSAGE], [[(1, 3, "症状"), (4, 5, "检查")], [(1, 3, "部位")]])
    assert (scores.overall.precision, scores.overall.recall, scores.overall.f1) == pytest.approx((1 / 3, 1 / 4, 2 / 7))
    assert {label: score.f1 for label, score in scores.by_label.items()} == {"症状": 2 / 3, "检查": 0, "部位": 0}
