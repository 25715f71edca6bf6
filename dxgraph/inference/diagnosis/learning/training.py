"""Training that checks itself: weights are kept only if they help on patients that they were not fitted to."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from dxgraph.inference.diagnosis.learning.fitting import FitSettings, fit_main, fit_others
from dxgraph.inference.diagnosis.learning.saved import LOGIT, TERM, Weight, with_weights
from dxgraph.inference.diagnosis.learning.study import Study
from dxgraph.inference.privacy import shared_terms
from dxgraph.metrics.bootstrap import Interval, bootstrap_each
from dxgraph.metrics.folds import patient_folds
from dxgraph.metrics.multilabel import confusion, f1, first_rank

# Chance alone exceeds this many standard deviations one time in twenty.
_ONE_IN_TWENTY = 1.645


@dataclass(frozen=True)
class Validation:
    """Cross-validated top-1 under the graph's weights and under learned ones. `gained` says which are kept."""

    records: int
    patients: int
    folds: int
    top1_before: float
    top1_after: float
    top1_change: Interval
    f1_change: Interval
    mended: int
    spoiled: int
    gained: bool


def learn(
    study: Study, rows: np.ndarray, settings: FitSettings, folds: int, seed: int
) -> tuple[list[Weight], Validation]:
    """Weights fitted to all of `rows`, or none if cross-validation among them shows no gain."""
    classes = study.classes
    patients = [classes.patients[row] for row in rows]
    before, after = _marks(study, [], rows), np.zeros((len(rows), 4))
    for training, test in patient_folds(patients, folds, seed, classes.first[rows].tolist()):
        after[test] = _marks(study, fit(study, rows[training], settings), rows[test])
    change = after[:, 0] - before[:, 0]
    top1_change, f1_change = bootstrap_each(
        lambda drawn: [change[drawn].mean(), f1(after[drawn, 1:]) - f1(before[drawn, 1:])], patients, seed
    )
    mended, spoiled = int((change > 0).sum()), int((change < 0).sum())
    # The root is the standard deviation that the difference would have if each change were the toss of a coin.
    gained = mended - spoiled > _ONE_IN_TWENTY * (mended + spoiled) ** 0.5 and f1_change.high >= 0
    top1 = float(before[:, 0].mean()), float(after[:, 0].mean())
    validation = Validation(
        len(rows), len(set(patients)), folds, *top1, top1_change, f1_change, mended, spoiled, gained
    )
    return fit(study, rows, settings) if gained else [], validation


def fit(study: Study, rows: np.ndarray, settings: FitSettings) -> list[Weight]:
    """The weights of the terms and each disease's prior, unchecked."""
    examples, diagnoser = [study.examples[row] for row in rows], study.diagnoser
    diseases, concepts = diagnoser.network.diseases, diagnoser.reader.knowledge.concepts
    # A prior that few patients bear on would describe those patients. A disease's subtypes share its prior.
    families = (
        {kin for candidate in example.terms.candidates.tolist() for kin in (candidate, *diseases.ancestors[candidate])}
        for example in examples
    )
    kept = shared_terms(families, [study.classes.patients[row] for row in rows])
    column = {disease: number for number, disease in enumerate(kept)}
    cells = [(d, column[kin]) for d, above in enumerate(diseases.ancestors) for kin in (d, *above) if kin in column]
    sharing = sparse.csr_array((np.ones(len(cells)), np.reshape(cells, (-1, 2)).T), shape=(len(diseases), len(kept)))
    terms, priors, _ = fit_main(examples, diagnoser.model.weights, sharing, settings)
    # Records that list only their main diagnosis say nothing of what else would be recorded.
    if any(len(study.records[row].labels) > 1 for row in rows):
        terms |= fit_others(examples, diagnoser.model.weights, settings)
    keys = [concepts[diseases.places[disease]].key for disease in kept]
    return [
        *(Weight((TERM, name), weight) for name, weight in terms.items()),
        *(Weight((LOGIT, key), prior) for key, prior in zip(keys, priors.tolist(), strict=True) if prior),
    ]


def _marks(study: Study, weights: list[Weight], rows: np.ndarray) -> np.ndarray:
    """For each record: whether its main diagnosis came first, then its `confusion`."""
    scores, chosen = study.rank(with_weights(study.diagnoser, weights), rows)
    classes = study.classes
    return np.column_stack([first_rank(classes.main[rows], scores) == 1, confusion(classes.truth[rows], chosen)])
