"""What a researcher would otherwise put together: medspaCy to read a note, and NetworkX to rank its diseases."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

import networkx

NOTES = 500


def networkx_ranker(edges: Iterable[Sequence[float]]) -> Callable[[list[int]], dict[int, float]]:
    """PageRank on the patient's subnetwork alone, which is the quickest way for NetworkX."""
    network = networkx.DiGraph()
    network.add_weighted_edges_from(edges)

    def rank(findings: list[int]) -> dict[int, float]:
        known = [finding for finding in findings if finding in network]
        subnetwork = networkx.DiGraph(network.out_edges(known, data=True))
        return networkx.pagerank(subnetwork, personalization=dict.fromkeys(known, 1)) if subnetwork else {}

    return rank


def time_medspacy(vocabulary: Path, notes: Path) -> None:
    import medspacy  # noqa: F401  (importing registers its components)
    import spacy
    from medspacy.context import ConTextRule
    from medspacy.ner import TargetRule

    shared = json.loads(vocabulary.read_text("utf-8"))
    pipeline = spacy.blank("zh")
    pipeline.add_pipe("sentencizer", config={"punct_chars": list("。；，\n")})
    pipeline.add_pipe("medspacy_target_matcher").add([TargetRule(w, str(p)) for w, p in shared["names"].items()])
    sides = (("before", "FORWARD"), ("after", "BACKWARD"))
    rules = [ConTextRule(cue, "NEGATED_EXISTENCE", direction=way) for side, way in sides for cue in shared[side]]
    pipeline.add_pipe("medspacy_context", config={"rules": None}).add(rules)
    rank = networkx_ranker(shared["edges"])
    with notes.open(encoding="utf-8") as file:
        texts = [json.loads(line)["text"] for line in islice(file, NOTES)]
    began = time.perf_counter()
    for document in pipeline.pipe(texts):
        rank([int(entity.label_) for entity in document.ents if not entity._.is_negated])
    print(f"medspaCy and NetworkX  {NOTES / (time.perf_counter() - began):6.0f} notes/s, start-up left out")


if __name__ == "__main__":
    time_medspacy(*map(Path, sys.argv[1:]))
