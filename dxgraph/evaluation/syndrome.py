"""Comparing ways to differentiate syndromes. Each fold builds its own graph and embeddings, and stores nothing."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.tcm import TcmRecord
from dxgraph.embeddings.geometry import METHODS
from dxgraph.errors import InputError, InputWarning
from dxgraph.evaluation.syndrome_figures import AVERAGE_PRECISION, SyndromeEvaluation, record_figures, summary
from dxgraph.evaluation.syndrome_methods import link_prediction, tfidf
from dxgraph.inference.syndrome.learned import LearnedGraph
from dxgraph.inference.syndrome.predictor import blended
from dxgraph.inference.syndrome.settings import SyndromeSettings
from dxgraph.metrics.bootstrap import Interval, bootstrap
from dxgraph.metrics.folds import patient_folds

if TYPE_CHECKING:
    from dxgraph.evaluation.syndrome_frozen import FrozenEncoder

Records = Sequence[TcmRecord]
BERT = "BERT alone"
# A narrative tells of a person; a symptom list does not.
_NARRATIVE = re.compile(r"患者|患儿|病人|我|[\d一二三四五六七八九十余]岁|[男女][,性孩]|就诊")


def compare(
    records: Records,
    test: Records | None,
    curated: Knowledge,
    settings: SyndromeSettings,
    *,
    folds: int,
    sample: int,
    device: str | None,
) -> SyndromeEvaluation:
    """With no `device`, the methods that need torch are left out."""
    given = len(records := _without(records, test) if test else records)
    records = [records[row] for row in np.sort(np.random.default_rng(settings.seed).permutation(given)[:sample])]
    if test:
        splits, design = [(records, test)], f"Trained on {len(records):,} of {given:,} records; scored on {len(test):,}"
    else:
        parts = patient_folds([record.patient for record in records], folds, settings.seed)
        splits = [([records[row] for row in training], [records[row] for row in held]) for training, held in parts]
        design = f"{folds} folds by patient, of {len(records):,} of {given:,} records"
    encoder = None
    if device:
        from dxgraph.evaluation.syndrome_frozen import FrozenEncoder

        encoder = FrozenEncoder(settings, device)
        design += f". BERT and KDSD share a frozen {settings.encoder}, cut to at most {settings.layers} layers"
    untrained = LearnedGraph(curated)
    parts_of: dict[str, list[np.ndarray]] = defaultdict(list)
    for training, held in splits:
        truth, known = untrained.targets(held)
        naming = _Naming(untrained, held)
        for method, scores in _methods(untrained, training, held, encoder, settings.seed):
            figures = record_figures(truth, known, scores, untrained.graph.kinds)
            parts_of[method].append(np.column_stack([figures, naming.top_3(scores)]))
    scored = [record for _, held in splits for record in held]
    return _evaluation({method: np.concatenate(parts) for method, parts in parts_of.items()}, scored, f"{design}.")


def _without(records: Records, test: Records) -> Records:
    texts = {record.note.text for record in test}
    kept = [record for record in records if record.note.text not in texts]
    if not kept:
        raise InputError("Every training record is also a test record. Leave out --test to use folds.")
    if copies := len(records) - len(kept):
        warnings.warn(f"{copies:,} record(s) are in the test too, and were not trained on.", InputWarning, stacklevel=2)
    return kept


def _methods(
    untrained: LearnedGraph, training: Records, test: Records, encoder: "FrozenEncoder | None", seed: int
) -> Iterator[tuple[str, np.ndarray]]:
    learned = LearnedGraph(untrained.knowledge, training)
    targets = learned.targets(training)
    reads = [learned.reader.read(record.note) for record in test]
    counted = np.array([learned.graph.vote(read.findings).scores for read in reads])
    yield (
        "graph only",
        np.array([untrained.graph.vote(untrained.reader.read(r.note).findings).scores for r in test]),
    )
    yield "graph + records", counted
    yield "TF-IDF + regression", tfidf(training, targets, test)
    if encoder is None:
        return
    embeddings = {method: learned.embedding(method, seed) for method in METHODS}
    yield "link prediction", link_prediction(learned, embeddings["transe"], reads)
    seen, unseen = encoder.examples(training, learned), encoder.examples(test, learned)
    # Zeros of the same shape, so that every head starts from the same weights.
    yield BERT, encoder.scores(seen, targets, unseen, 0 * learned.vectors(embeddings["transe"]))
    kdsd = {name: encoder.scores(seen, targets, unseen, learned.vectors(found)) for name, found in embeddings.items()}
    yield from ((f"KDSD, Trans{name[-1].upper()}", scores) for name, scores in kdsd.items())
    yield "blend: graph and KDSD", blended(counted, kdsd["transe"])


class _Naming:
    """Every method names syndromes from the same curated list, by their findings and by its own element scores."""

    def __init__(self, untrained: LearnedGraph, records: Records) -> None:
        self._graph = graph = untrained.graph
        self._matches = [graph.vote(untrained.reader.read(record.note).findings).matches for record in records]
        self._wanted = [
            {graph.names.decompose(label.name).syndrome for label in record.labels}.intersection(graph.named)
            for record in records
        ]

    def top_3(self, scores: np.ndarray) -> np.ndarray:
        found = np.full(len(scores), np.nan)
        for row, wanted in enumerate(self._wanted):
            if wanted:
                best = self._graph.best(self._graph.fits(self._matches[row], scores[row]), 3)
                found[row] = any(self._graph.named[fitting] in wanted for fitting in best)
        return found


def _evaluation(figures: dict[str, np.ndarray], scored: Records, design: str) -> SyndromeEvaluation:
    narrative = np.array([_NARRATIVE.search(record.note.text) is not None for record in scored])
    groups = {"all": np.ones_like(narrative), "symptom lists": ~narrative, "case narratives": narrative}
    rows = [summary(g, m, own[chosen]) for g, chosen in groups.items() if chosen.any() for m, own in figures.items()]

    def gain(method: str) -> Interval:
        differences = (figures[method] - figures[BERT])[:, AVERAGE_PRECISION]
        return bootstrap(lambda drawn: differences[drawn].mean(), [record.patient for record in scored])

    gains = {method: gain(method) for method in figures if method.startswith("KDSD")}
    return SyndromeEvaluation(rows, gains, design, int(np.isfinite(figures["graph only"][:, -1]).sum()))
