"""Model-written sentences, by kind. In [phrase/S], S is + present, - absent, ? possible, or ! anything but present."""

import re
from pathlib import Path

import pytest

MARK = re.compile(r"\[([^\[\]]+)/([-+?!])\]")
_, *GROUPS = re.split("^# ", Path(__file__).with_name("marked_sentences.txt").read_text("utf-8"), flags=re.MULTILINE)
SENTENCES = {kind: lines for kind, *lines in (group.strip().split("\n") for group in GROUPS)}


def misread(extract, sentence):
    sentence = sentence.replace("\\n", "\n")
    mentions = extract(MARK.sub(r"\1", sentence)).mentions
    for mark in MARK.finditer(sentence):
        start = len(MARK.sub(r"\1", sentence[: mark.start()]))
        read = {mention.status for mention in mentions if mention.start < start + len(mark[1]) and mention.end > start}
        right = {"+": "present" in read, "-": "absent" in read, "?": read == {"possible"}, "!": True}[mark[2]]
        if not right or (mark[2] != "+" and "present" in read):
            yield f"{mark[0]} is {sorted(read)} in {sentence}"


@pytest.mark.parametrize("kind", SENTENCES)
def test_every_mark_is_read_right(extract, kind):
    assert [fault for sentence in SENTENCES[kind] for fault in misread(extract, sentence)] == []
