"""The shapes in which other tools write triples. No graph is needed."""

import json

import pytest

from dxgraph.errors import InputError
from dxgraph.etl.formats import Options, read_sources, sort_by_kind

PAIRS = [("测试病甲", "鼻痒"), ("测试病甲", "流泪"), ("测试病乙", "畏光")]
IDS = {name: number for number, name in enumerate(dict.fromkeys(name for pair in PAIRS for name in pair))}
LISTS = [[disease, "症状", finding] for disease, finding in PAIRS]


def lines(header, row):
    rows = (row.format(d=disease, f=finding, i=IDS[disease], j=IDS[finding]) for disease, finding in PAIRS)
    return "\n".join([header, *rows] if header else rows)


def dumped(*values):
    return "\n".join(json.dumps(value, ensure_ascii=False) for value in values)


SHAPES = {
    "admin.csv": lines(":START_ID(Disease),:END_ID(Symptom),:TYPE", "{d},{f},HAS_SYMPTOM"),
    "browser.csv": lines("a.name,type(r),b.name", '"""{d}""","""症状""","""{f}"""'),
    "apoc.csv": "_id,_labels,name,_start,_end,_type\n"
    + "".join(f"{number},:Entity,{name},,,\n" for name, number in IDS.items())
    + lines("", ",,,{i},{j},症状"),
    "apoc.json": dumped(
        *({"type": "node", "id": str(n), "labels": [], "properties": {"name": name}} for name, n in IDS.items()),
        *(
            {"type": "relationship", "id": "9", "label": "症状", "start": {"id": IDS[d]}, "end": {"id": IDS[f]}}
            for d, f in PAIRS
        ),
    ),
    "links.json": dumped(
        {
            "nodes": [{"id": number, "name": name} for name, number in IDS.items()],
            "links": [{"source": IDS[d], "target": IDS[f], "label": "症状"} for d, f in PAIRS],
        }
    ),
    "cmekg.csv": lines("head,relation,tail", "{d},临床症状及体征,{f}"),
    "eav.csv": lines("实体,属性,值", "{d},症状,{f}"),
    "edges.csv": lines("Source;Target;Type", "{d};{f};症状"),
    "prime.csv": lines(
        "relation,x_id,x_type,x_name,y_id,y_type,y_name,x_source", "症状,{i},disease,{d},{j},sign,{f},a"
    ),
    "reversed.csv": lines("头实体,头实体类型,关系,尾实体,尾实体类型", "{f},症状,相关症状,{d},疾病"),
    "marked.txt": lines("", "{d}@@疾病\t临床表现\t{f}@@症状"),
    "plain.spo": lines("", "{d}\t症状\t{f}"),
    "graph.nt": lines("", '<urn:x/{d}> <urn:x#症状> "{f}"@zh .'),
    "two.csv": "疾病,症状\n测试病甲,鼻痒、流泪\n测试病乙,畏光",
    "turned.csv": lines("序号,symptom,disease,备注", "{j},{f},{d},"),
    "lists.json": json.dumps(LISTS, indent=1),
    "lists.jsonl": dumped(*LISTS),
    "wrapped.json": dumped([{"text": "无", "spo_list": []}, {"text": "例", "spo_list": LISTS}]),
    "cmeie.jsonl": dumped(
        *(
            {"text": "例", "spo_list": [{"subject": d, "predicate": "临床表现", "object": {"@value": f}, **types}]}
            for d, f in PAIRS
            for types in [{"subject_type": "疾病", "object_type": {"@value": "症状"}}]
        )
    ),
}


def read(*paths):
    ((source, notices),) = read_sources(sort_by_kind(paths, Options()), None, Options())
    return source, notices


def evidence(source):
    return [(fact.end.name, fact.start.name) for fact in source.facts if fact.type == "INDICATES"]


@pytest.mark.parametrize("name", SHAPES)
def test_each_shape_gives_the_same_facts(written, name):
    assert evidence(read(written(name, SHAPES[name]))[0]) == PAIRS


def test_numbered_ends_need_their_file_of_nodes(written):
    edges = written("edges.csv", lines(":START_ID,:END_ID,:TYPE", "{i},{j},症状"))
    nodes = written("nodes.csv", "id:ID,name\n" + "".join(f"{number},{name}\n" for name, number in IDS.items()))
    assert evidence(read(nodes, edges)[0]) == PAIRS
    with pytest.raises(InputError, match="row 2: its ends are numbers"):
        read(edges)


def test_a_drug_or_a_test_never_becomes_a_disease(written):
    rows = ["测试药,药物,相关症状,鼻痒,症状", "测试片,检查,相关症状,鼻痒,症状", "测试病甲,疾病,相关症状,鼻痒,症状"]
    rows += ["测试病甲,疾病,并发症,测试术,手术"]
    source, notices = read(written("t.csv", "\n".join(["head,head_type,relation,tail,tail_type", *rows])))
    assert [node.name for node in source.nodes if node.label == "Disease"] == ["测试病甲"]
    assert [fact.type for fact in source.facts] == ["INDICATES", "RELATED", "RELATED", "RELATED"]
    assert "2 are between other types" in notices[0].message


def test_a_short_triple_is_named(written):
    with pytest.raises(InputError, match="item 4: a triple has three cells"):
        read(written("t.json", dumped([*LISTS, ["测试病甲", "症状"]])))
