"""Wrote models/, from invented data. It runs only at the release: see README.md."""

import os
import random
import subprocess
from pathlib import Path

import numpy as np
import torch
from transformers import BertConfig, BertModel, BertTokenizer
from write_graphs import HERE, new_home

import dxgraph
from dxgraph.etl.bundled import KNOWLEDGE
from dxgraph.graph.connection import Graph
from dxgraph.labs.panel import PANEL

MODELS = HERE / "models"
# The toy network gives 腹痛 alone to 甲病, and the records to 乙病. It knows no 丁病 and no 戊病.
KINDS = [
    ("腹痛，发热，头晕，口渴，心慌", "甲病", "丙病"),
    ("腹痛，盗汗，失眠，消瘦，乏力", "乙病", "丁病"),
    ("黄疸，瘙痒，恶心，厌食，水肿", "丙病", "戊病"),
]
RECORDS = [
    {"id": str(number), "text": f"{text}。床位{number}。", "出院诊断": disease, "鉴别诊断": rival}
    for number, (text, disease, rival) in enumerate(KINDS * 15)
]
# The toy TCM graph has neither 背凉 nor 足烫.
SYNDROMES = {"肺寒证": ["咳嗽", "恶寒", "清涕", "背凉"], "肾阴虚证": ["腰酸", "耳鸣", "潮热", "足烫"]}
SPANS = {"症状": ["腹痛", "发热", "黑便", "咳嗽"], "药物": ["青霉素", "布洛芬"]}
FILLERS = ["今日", "患者", "已有", "曾用", "，", "。"]


def write_encoder(folder: Path) -> None:
    words = [*FILLERS, *(word for table in (SYNDROMES, SPANS) for words in table.values() for word in words)]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ",", *sorted(set("".join(words)))]
    torch.manual_seed(0)
    shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    model = BertModel(BertConfig(vocab_size=len(tokens), max_position_embeddings=256, **shape))
    torch.nn.init.normal_(model.get_input_embeddings().weight)
    model.save_pretrained(folder)
    BertTokenizer(vocab={token: number for number, token in enumerate(tokens)}).save_pretrained(folder)


def write_network_models(graph: Graph) -> None:
    assert dxgraph.train_diagnosis(RECORDS, MODELS / "diagnosis", graph).validation.gained
    dxgraph.train_differential(RECORDS, MODELS / "differential", dxgraph.TopicSettings(topics=(3,)), graph=graph)
    for learner, selection in (("linear", "none"), ("rbf", "degree"), ("mlknn", "chi2")):
        settings = dxgraph.ClassifierSettings(selection=selection, learner=learner, neighbours=5)
        dxgraph.train_classifier(RECORDS, MODELS / f"classifier-{learner}", settings, graph=graph)
    for method in ("transe", "transh", "transr"):
        vectors = dxgraph.EmbeddingSettings(dimensions=8)
        dxgraph.embed("gastro", MODELS / f"embedding-{method}", graph, method=method, settings=vectors, store=False)


def write_syndrome(graph: Graph) -> None:
    chance = random.Random(0)
    records = [
        {"id": str(number), "text": "，".join(chance.sample(findings, 3)) + f"。{number}", "syndrome": name}
        for number, (name, findings) in enumerate([*SYNDROMES.items()] * 40)
    ]
    settings = dxgraph.SyndromeSettings("encoder", layers=1, epochs=30, learning_rate=0.01, length=64, width=16)
    dxgraph.train_syndrome(records, MODELS / "syndrome", settings, graph)


def write_extractor() -> None:
    chance, passages = random.Random(0), []
    for _ in range(200):
        text, spans = "", []
        for label in chance.choices(list(SPANS), k=4):
            text += "".join(chance.sample(FILLERS, chance.randint(1, 2)))
            word = chance.choice(SPANS[label])
            spans.append([len(text), len(text) + len(word), label])
            text += word
        passages.append({"text": text + "。", "spans": spans})
    settings = dxgraph.ExtractorSettings("encoder", layers=1, tuned_layers=1, epochs=30, lstm_size=16)
    dxgraph.train_extractor(passages, MODELS / "extractor", settings)


def write_diabetes(graph: Graph) -> None:
    """脂肪肝 follows BMI and ALT, and nothing else."""
    chance, people = np.random.default_rng(0), []
    for _ in range(1500):
        sizes = {analyte.indicator: chance.normal() for analyte in PANEL}
        values = {a.indicator: round(a.typical * float(np.exp(0.6 * a.spread * sizes[a.indicator])), 2) for a in PANEL}
        label = int(chance.logistic() < 3 * (sizes["BMI"] + sizes["ALT"]))
        person = {"年龄": int(chance.integers(20, 80)), "性别": str(chance.choice(["男", "女"]))}
        people.append({**person, **values, "脂肪肝": label})
    settings = dxgraph.DiabetesSettings(dimensions=8, filters=4, epochs=40)
    dxgraph.train_diabetes(people, MODELS / "diabetes", settings, label="脂肪肝", graph=graph)


def main() -> None:
    subprocess.run(["git", "diff", "--quiet", "c575444", "."], cwd=Path(dxgraph.__file__).parent, check=True)
    os.environ.pop("NEO4J_URI", None)
    with new_home() as scratch, dxgraph.connect(upgrade=False) as graph:
        # A manifest records the encoder's path, so that is kept relative.
        os.chdir(scratch)
        write_encoder(Path("encoder"))
        write_extractor()
        dxgraph.load(HERE / "tables" / "toy", graph)
        write_network_models(graph)
        dxgraph.load(HERE / "tables" / "toy-tcm", graph)
        write_syndrome(graph)
        dxgraph.load(KNOWLEDGE / "labs", graph)
        write_diabetes(graph)
        os.chdir(HERE)


if __name__ == "__main__":
    main()
