"""`embed`'s training against PyKEEN's default pipeline, on the TCM graph of a file of records and one split.

    python benchmarks/embedding_speed.py DATA/tcm/syndromes.jsonl [--epochs 50]

Both run on one thread in this process, after a warm-up. A test shows that their two rankers agree. The clock stops for
ranking that only this benchmark needs; dxgraph's own validation stays on it. PyKEEN trains until three checks in a row
bring no gain, or for `--epochs`.
"""

import argparse
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from pykeen.evaluation import RankBasedEvaluator
from pykeen.models import TransE
from pykeen.training import SLCWATrainingLoop
from pykeen.training.callbacks import TrainingCallback
from pykeen.triples import CoreTriplesFactory

from dxgraph.api.tcm_loading import anonymous_records
from dxgraph.domain.tcm import TCM
from dxgraph.embeddings.graphs import GRAPHS, triples_of
from dxgraph.embeddings.ranking import KnownTriples, rank
from dxgraph.embeddings.settings import EmbeddingSettings
from dxgraph.embeddings.training import train
from dxgraph.embeddings.triples import Split, Triples, split
from dxgraph.embeddings.vectors import Embedding
from dxgraph.etl.assemble import knowledge_of
from dxgraph.etl.bundled import KNOWLEDGE
from dxgraph.etl.tables import read_source
from dxgraph.etl.tcm_records import records_source

EPOCHS_BETWEEN_CHECKS, PATIENCE, MOST_EPOCHS = 50, 3, 2000


class Clock:
    """(wall, CPU) seconds."""

    def __init__(self) -> None:
        self._start = self._now()

    def read(self) -> np.ndarray:
        return self._now() - self._start

    @contextmanager
    def stopped(self) -> Iterator[np.ndarray]:
        reading = self.read()
        yield reading
        self._start = self._now() - reading

    @staticmethod
    def _now() -> np.ndarray:
        return np.array([time.perf_counter(), time.process_time()])


def pykeen_mrr(model: TransE, rows: np.ndarray, triples: Triples) -> float:
    results = RankBasedEvaluator().evaluate(
        model, torch.as_tensor(rows), 32, use_tqdm=False, additional_filter_triples=[torch.as_tensor(triples.rows)]
    )
    return results.get_metric("both.realistic.inverse_harmonic_mean_rank")


def default_pipeline(triples: Triples, parts: Split, epochs: int) -> dict[int, tuple[np.ndarray, float, float]]:
    """(seconds, validation MRR, test MRR) by epoch. Model, loop and batch are those of `pipeline(model="TransE")`."""
    factory = CoreTriplesFactory(torch.as_tensor(parts.training), len(triples.entities), len(triples.relations))
    model, checks = TransE(triples_factory=factory, random_seed=0), {}

    class Check(TrainingCallback):
        def post_epoch(self, epoch: int, epoch_loss: float, **_: object) -> None:
            if epoch % EPOCHS_BETWEEN_CHECKS == 0:
                with clock.stopped() as seconds:
                    checks[epoch] = (seconds, *(pykeen_mrr(model, rows, triples) for rows in parts[1:]))
                print(f"  PyKEEN epoch {epoch}: {seconds[1]:.0f} CPU s, test MRR {checks[epoch][2]:.3f}", flush=True)
                if epoch - max(checks, key=lambda at: checks[at][1]) >= PATIENCE * EPOCHS_BETWEEN_CHECKS:
                    self.training_loop._should_stop = True

    clock = Clock()
    loop = SLCWATrainingLoop(model=model, triples_factory=factory)
    loop.train(factory, num_epochs=epochs, use_tqdm=False, pin_memory=False, callbacks=Check())
    return checks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path)
    parser.add_argument("--epochs", type=int, default=MOST_EPOCHS, help="PyKEEN's most: 50 or more.")
    arguments = parser.parse_args()
    bundled = read_source([KNOWLEDGE / "tcm"], "bundled-tcm")
    learned, _ = records_source(anonymous_records([arguments.records]), knowledge_of([bundled], TCM), "records")
    triples = Triples.of(triples_of(knowledge_of([bundled, learned], GRAPHS["tcm"])))
    parts, known = split(triples), KnownTriples(triples.rows, len(triples.entities))
    print(f"{len(triples.entities):,} entities, {len(triples.rows):,} triples, {len(parts.test):,} in the test")
    logging.disable(logging.WARNING)
    torch.set_num_threads(1)
    default_pipeline(triples, parts, 1)
    train(triples, parts, settings=EmbeddingSettings(epochs=1))

    ours: list[tuple[np.ndarray, float]] = []

    def check(embedding: Embedding) -> None:
        with clock.stopped() as seconds:
            ours.append((seconds, rank(embedding, parts.test, known).mrr))

    clock = Clock()
    trained = train(triples, parts, on_check=check)
    print(f"dxgraph, to its end: MRR {trained.ranks.mrr:.3f} in {_shown(clock.read())}", flush=True)
    theirs = default_pipeline(triples, parts, max(50, arguments.epochs))
    seconds, _, target = theirs[50]
    best = max(theirs, key=lambda epoch: theirs[epoch][1])
    print(f"PyKEEN, 50 epochs: MRR {target:.3f} in {_shown(seconds)}")
    print(f"PyKEEN, at its best (epoch {best}): MRR {theirs[best][2]:.3f} in {_shown(theirs[best][0])}")
    reached = next((when for when, mrr in ours if mrr >= target), None)
    if reached is None:
        print("dxgraph never reached the MRR of those 50 epochs.")
    else:
        wall, cpu = seconds / reached
        print(f"dxgraph reached the MRR of 50 epochs in {_shown(reached)}: {wall:.0f} times sooner ({cpu:.0f} by CPU)")


def _shown(seconds: np.ndarray) -> str:
    return f"{seconds[0]:.2f} s ({seconds[1]:.2f} CPU s)"


if __name__ == "__main__":
    main()
