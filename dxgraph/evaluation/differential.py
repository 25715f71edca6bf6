"""How many of the differentials that records list each method offers, on records that it was not trained on."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dxgraph.domain.icd import category_of
from dxgraph.domain.records import Label, Record
from dxgraph.errors import InputError
from dxgraph.inference.diagnosis.predictor import Diagnoser
from dxgraph.inference.differential.lda import compare_counts, fit_topics
from dxgraph.inference.differential.model import TopicModel, corpus_of
from dxgraph.inference.differential.ranking import Ranker
from dxgraph.inference.differential.settings import METHODS, DifferentialSettings, TopicSettings
from dxgraph.metrics.bootstrap import bootstrap_each
from dxgraph.metrics.folds import patient_folds
from dxgraph.text.reader import ReadNote

UNTRAINED, COMMONEST = "untrained", "commonest"
_AGES = ((15, "0-14"), (40, "15-39"), (60, "40-59"), (np.inf, "60+"))
# A method, with its number of topics: 0 where it has none, or where each fold chooses its own.
Run = tuple[str, int]


class Recall(NamedTuple):
    """`differentials` is how many the group's records list. `low` and `high` bound a 95% interval."""

    method: str
    topics: int | None
    group: str
    records: int
    differentials: int
    recall_5: float
    low_5: float
    high_5: float
    recall_10: float
    low_10: float
    high_10: float


class Offers(NamedTuple):
    """For each run, what it offered each record, best first: ICD-10 categories, or the names of uncoded diseases."""

    records: Sequence[Record]
    reads: Sequence[ReadNote]
    offered: dict[Run, dict[int, list[str]]]


def cross_validate(
    records: Sequence[Record],
    diagnoser: Diagnoser,
    terms: Collection[str],
    settings: DifferentialSettings,
    training: TopicSettings | None,
    folds: int = 5,
    extra: Sequence[Record] = (),
) -> Offers:
    """With no `training`, the graph alone is run. `extra` joins the training folds, less the tested patients."""
    scored = [index for index, record in enumerate(records) if wanted_of(record)]
    if not scored:
        raise InputError(
            "No record lists a differential beyond its own diagnoses. --differential-column names the column."
        )
    reads = diagnoser.batch_reader.read([record.note for record in records])
    offered: dict[Run, dict[int, list[str]]] = {}

    def run(name: Run, ranker: Ranker, rows: Iterable[int]) -> None:
        for row in rows:
            ranked = (ranker.candidates[number] for number in ranker.rank(records[row].note.text, reads[row]).order)
            offered.setdefault(name, {})[row] = [category_of(found.icd10) or found.name for found in ranked]

    run((UNTRAINED, 0), Ranker(diagnoser, replace(settings, method="default")), scored)
    if training is None:
        return Offers(records, reads, offered)
    methods = {method: replace(settings, method=method, profiles="all") for method in METHODS}
    methods |= {f"{method}, main profiles": replace(methods[method], profiles="main") for method in ("angle", "cosine")}
    for known, test in patient_folds([record.patient for record in records], folds, training.seed):
        tested, rows = {records[row].patient for row in test}, sorted(set(test.tolist()).intersection(scored))
        learned = [*(records[row] for row in known), *(record for record in extra if record.patient not in tested)]
        listings = Counter(key for record in learned for key in sorted({min(keys) for keys in wanted_of(record)}))
        commonest = [key for key, _ in listings.most_common()]
        offered.setdefault((COMMONEST, 0), {}).update(dict.fromkeys(rows, commonest))
        corpus = corpus_of(learned, terms, training)
        counts = {count: count for count in training.topics}
        if not counts:
            compared = compare_counts(corpus.counts, [record.patient for record in learned], training)
            counts = {0: next(row.topics for row in compared if row.chosen)}
        for shown, count in counts.items():
            model = TopicModel.of(corpus, fit_topics(corpus.counts, count, training), training)
            for name, chosen in methods.items():
                run((name, shown), Ranker(diagnoser, chosen, model), rows)
    return Offers(records, reads, offered)


def recalls(offers: Offers, among: Collection[str] | None = None) -> list[Recall]:
    """Each run's figures, overall and by sex and age. `among` keeps only the records with these ids."""
    figures = []
    for (method, topics), offered in offers.offered.items():
        groups: dict[str, list[int]] = {"all": []}
        for row in sorted(offered):
            if among is None or offers.records[row].note.id in among:
                for group in ("all", *_groups_of(offers.reads[row])):
                    groups.setdefault(group, []).append(row)
        for group in sorted(filter(groups.get, groups), key=lambda name: (name != "all", name)):
            records = [offers.records[row] for row in groups[group]]
            counts = np.array([_hits(offers.records[row], offered[row]) for row in groups[group]])
            figures.append(
                Recall(method, topics or None, group, len(records), int(counts[:, 2].sum()), *_shares(counts, records))
            )
    return figures


def wanted_of(record: Record) -> set[frozenset[str]]:
    """For each listed differential, what would count as offering it. The record's own diagnoses are left out."""
    return {_keys_of(label) - _final_of(record) for label in record.differentials} - {frozenset()}


def _hits(record: Record, offered: list[str]) -> tuple[int, int, int]:
    final, wanted = _final_of(record), wanted_of(record)
    ranked = [key for key in dict.fromkeys(offered) if key not in final]
    five, ten = (sum(not keys.isdisjoint(ranked[:k]) for keys in wanted) for k in (5, 10))
    return five, ten, len(wanted)


def _shares(counts: np.ndarray, records: list[Record]) -> Iterator[float]:
    patients = [record.patient for record in records]
    for found in bootstrap_each(
        lambda rows: counts[rows, :2].sum(axis=0) / counts[rows, 2].sum(), patients, resamples=400
    ):
        yield from (round(value, 4) for value in (found.value, found.low, found.high))


def _final_of(record: Record) -> frozenset[str]:
    return frozenset().union(*map(_keys_of, record.labels))


def _keys_of(label: Label) -> frozenset[str]:
    return frozenset(filter(None, map(category_of, label.codes or [label.icd10]))) or frozenset([label.title])


def _groups_of(read: ReadNote) -> tuple[str, str]:
    band = "unknown" if read.age is None else next(name for limit, name in _AGES if read.age < limit)
    return f"sex {read.sex or 'unknown'}", f"age {band}"
