"""However copying has damaged a note, the same is read in it."""

import random

import pytest
from opencc import OpenCC

from dxgraph.api.labelled import labelled_records

DAMAGES = {
    "traditional": OpenCC("s2t").convert,
    "radicals": lambda text: text.translate(str.maketrans("黄门心血大小", "⻩⻔⼼⾎⼤⼩")),
    "zero width": "\u200b".join,
    "markup": lambda text: "<p><b>" + text.replace("<", "&lt;").replace("，", "</b>，<b>") + "</b></p>",
    "wrapped": lambda text: "\n".join(text[start : start + 30] for start in range(0, len(text), 30)),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_copy_reads_the_same(extract, damage):
    def read(text):
        return [(mention.name, mention.status) for mention in extract(text).mentions]

    texts = [record.note.text for record in labelled_records("casebook")]
    texts = random.Random(0).sample([text for text in texts if len(text) > 60 and "\n" not in text], 60)
    assert [text for text in texts if read(DAMAGES[damage](text)) != read(text)] == []
