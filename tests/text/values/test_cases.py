"""Each line in cases/ is a note and what it must give: +present, -denied, !neither, a `problem`, or `nothing`."""

from pathlib import Path

import pytest

CASES = [
    pytest.param(line, id=f"{path.stem}:{number}")
    for path in sorted(Path(__file__).with_name("cases").glob("*.txt"))
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
    if not line.startswith("#")
]


@pytest.mark.parametrize("case", CASES)
def test_findings(values_in, lab_knowledge, case):
    text, expected = case.replace("\\n", "\n").replace("\\t", "\t").split(" => ")
    values, concepts = values_in(text), lab_knowledge.concepts
    if expected == "nothing":
        assert values == [], text
    elif expected == "problem":
        assert [(bool(value.problem), value.present, value.absent) for value in values] == [(True, (), ())], text
    else:
        marks = {concepts[place].name: "-" for value in values for place in value.absent}
        marks |= {concepts[place].name: "+" for value in values for place in value.present}
        wanted = {item[1:].replace("_", " "): item[0] for item in expected.split()}
        assert wanted.keys() <= {concept.name for concept in concepts}
        assert {name: marks.get(name, "!") for name in wanted} == wanted, text
