"""Each way of selecting words and of learning, cross-validated beside a baseline and the expert system."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dxgraph.domain.records import Label, Record
from dxgraph.inference.classifier.labels import class_of, classes_of, truth_of
from dxgraph.inference.classifier.model import Classifier
from dxgraph.inference.classifier.settings import ClassifierSettings
from dxgraph.inference.classifier.training import examples_of, fit_classifier
from dxgraph.inference.counts import numbered
from dxgraph.inference.expert.predictor import ExpertSystem
from dxgraph.inference.privacy import anonymous_text
from dxgraph.metrics.bootstrap import bootstrap_each
from dxgraph.metrics.folds import patient_folds
from dxgraph.metrics.multilabel import confusion, f1
from dxgraph.text.reader import Reader

DEFAULT, BASELINE, EXPERT = "default", "character tf-idf + linear svm", "expert system"
WORD_COUNTS, NEIGHBOUR_COUNTS = (10, 30, 50, 80, 100), (10, 15, 20, 25, 30, 40, 50)


class MethodScore(NamedTuple):
    """Macro figures are means over the labels. `low` and `high` bound micro-F1's 95% interval."""

    method: str
    micro_f1: float
    low: float
    high: float
    macro_f1: float
    macro_precision: float
    macro_false_negative_rate: float


class LabelFigures(NamedTuple):
    """The paper calls precision accuracy. It is None for a label that was never selected."""

    method: str
    label: str
    records: int
    precision: float | None
    false_negative_rate: float
    f1: float


class Choices(NamedTuple):
    """`truth` and each method's choices are (records, classes)."""

    records: Sequence[Record]
    classes: list[str]
    truth: np.ndarray
    chosen: dict[str, np.ndarray]


def combinations(base: ClassifierSettings, sweeps: bool) -> dict[str, ClassifierSettings]:
    """The default, the paper's table of selections against learners, and with `sweeps` its figures over n and k."""
    found = {DEFAULT: replace(base, selection="none", learner="linear", sampling="weights")}
    for selection in ("degree", "chi2"):
        rbf = replace(base, selection=selection, learner="rbf", sampling="over")
        nearest = replace(rbf, learner="mlknn")
        found[f"{selection} + rbf, over"] = rbf
        found[f"{selection} + rbf, under"] = replace(rbf, sampling="under")
        found[f"{selection} + linear"] = replace(rbf, learner="linear", sampling="weights")
        found[f"{selection} + mlknn"] = nearest
        if sweeps:
            found |= {f"{selection} + rbf, over, n={n}": replace(rbf, words=n) for n in WORD_COUNTS}
            found |= {f"{selection} + mlknn, k={k}": replace(nearest, neighbours=k) for k in NEIGHBOUR_COUNTS}
    return found


def cross_validate(
    records: Sequence[Record], terms: Collection[str], methods: Mapping[str, ClassifierSettings], folds: int = 5
) -> Choices:
    """Words, classes and selection all come from the training part. A class too rare to learn counts as missed."""
    shared = replace(next(iter(methods.values())), selection="none", learner="linear")
    classes = sorted({name for record in records for name in classes_of(record, shared.level)})
    truth, column_of = truth_of(records, classes, shared.level), numbered(classes)
    chosen = {name: np.zeros_like(truth) for name in (*methods, BASELINE)}
    texts = [anonymous_text(record.note.text, record.identity) for record in records]
    for training, test in patient_folds([record.patient for record in records], folds, shared.seed):
        examples = examples_of([records[row] for row in training], terms, shared)
        cells = np.ix_(test, np.array([column_of[name] for name in examples.names.classes]))
        counts, lengths = Classifier(examples.names, {}, shared).count([records[row].note.text for row in test])
        place_of = numbered(examples.names.vocabulary)
        decided: dict[ClassifierSettings, np.ndarray] = {}
        for name, settings in methods.items():
            if settings not in decided:
                classifier = fit_classifier(examples, settings)
                own = counts[:, [place_of[word] for word in classifier.names.vocabulary]]
                decided[settings] = classifier.decide(own, lengths)[1]
            chosen[name][cells] = decided[settings]
        chosen[BASELINE][cells] = _baseline(
            [texts[row] for row in training], examples.truth, [texts[row] for row in test], shared
        )
    return Choices(records, classes, truth, chosen)


def expert_choices(choices: Choices, expert: ExpertSystem, reader: Reader, settings: ClassifierSettings) -> np.ndarray:
    """A selected disease stands for its rolled-up code, or for the labels that are linked to it or to a subtype."""
    concepts, column_of = reader.knowledge.concepts, numbered(choices.classes)
    places = {concept.name: place for place, concept in reader.knowledge.labelled("Disease").items()}
    written: dict[str, set[str]] = {}
    for label in {label for record in choices.records for label in record.labels}:
        for place in (places[label.disease], *reader.hierarchy[places[label.disease]]) if label.disease else ():
            written.setdefault(concepts[place].name, set()).add(label.written)
    chosen = np.zeros_like(choices.truth)
    for row, record in enumerate(choices.records):
        for found in expert.diagnose(record.note, reader.read(record.note)).diagnoses:
            coded = {class_of(Label(found.name, icd10=found.icd10), settings.level)}
            names = written.get(found.name, set()) if settings.level == "label" else coded
            chosen[row, [column_of[name] for name in names if found.selected and name in column_of]] = True
    return chosen


def scores_of(choices: Choices, among: Collection[str] | None = None) -> tuple[list[MethodScore], list[LabelFigures]]:
    """`among` keeps only the records with these ids."""
    rows = [row for row, record in enumerate(choices.records) if among is None or record.note.id in among]
    truth, methods, labels = choices.truth[rows], [], []
    by_record = [confusion(truth, chosen[rows]) for chosen in choices.chosen.values()]
    patients = [choices.records[row].patient for row in rows]
    intervals = bootstrap_each(lambda drawn: [f1(counts[drawn]) for counts in by_record], patients, resamples=400)
    for (method, chosen), micro in zip(choices.chosen.items(), intervals, strict=True):
        own = [
            LabelFigures(
                method,
                name,
                right + missed,
                right / (right + wrong) if right + wrong else None,
                missed / (right + missed),
                2 * right / (2 * right + wrong + missed),
            )
            for name, (right, wrong, missed) in zip(
                choices.classes, confusion(truth.T, chosen[rows].T).tolist(), strict=True
            )
            if right + missed
        ]
        means = np.mean([(row.f1, row.precision or 0.0, row.false_negative_rate) for row in own], axis=0).tolist()
        methods.append(MethodScore(method, micro.value, micro.low, micro.high, *means))
        labels += own
    return methods, labels


def _baseline(texts: list[str], truth: np.ndarray, tests: list[str], settings: ClassifierSettings) -> np.ndarray:
    """Runs of one to three characters, with the default's class weights. It does not abstain."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.svm import LinearSVC

    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True, min_df=2)
    machines = OneVsRestClassifier(LinearSVC(class_weight="balanced", random_state=settings.seed))
    scores = machines.fit(vectorizer.fit_transform(texts), truth).decision_function(vectorizer.transform(tests))
    return (scores > 0) | (settings.at_least_one & (scores == scores.max(axis=1, keepdims=True)))
