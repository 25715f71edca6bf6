from types import SimpleNamespace

from dxgraph.domain.notes import Note
from dxgraph.inference.extraction import TaggerExtractor


def test_a_taggers_spans_are_all_kept_and_take_their_status_from_the_cues():
    text = "无腹痛，咳嗽3天。父亲患胃癌。\n鉴别诊断：肺炎"
    spans = [(text.index(word), text.index(word) + 2, "x") for word in ("腹痛", "咳嗽", "胃癌", "肺炎")]
    tagger = SimpleNamespace(fingerprint="", tag=lambda texts: [spans])
    (result,) = TaggerExtractor(tagger).predict([Note("1", text)])
    assert [mention.status for mention in result.mentions] == ["absent", "present", "family", "possible"]
