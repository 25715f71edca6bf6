"""Precision, recall and F1 of spans. A span is right only if its start, end and label all are."""

from collections import Counter
from collections.abc import Sequence
from typing import Self

import numpy as np
from msgspec import Struct

from dxgraph.inference.extractor.tags import Passage, Span
from dxgraph.metrics.bootstrap import bootstrap


class SpanScore(Struct, frozen=True):
    precision: float
    recall: float
    f1: float
    labelled: int
    predicted: int

    @classmethod
    def of(cls, right: int, labelled: int, predicted: int) -> Self:
        f1 = 2 * right / max(labelled + predicted, 1)
        return cls(right / max(predicted, 1), right / max(labelled, 1), f1, labelled, predicted)


class SpanScores(Struct, frozen=True):
    """`overall` pools the labels. `f1_interval` holds 95% of its F1s when the passages are resampled."""

    passages: int
    overall: SpanScore
    f1_interval: tuple[float, float]
    by_label: dict[str, SpanScore]


def score_spans(passages: Sequence[Passage], found: Sequence[Sequence[Span]]) -> SpanScores:
    sides = [(set(p.spans) & set(spans), p.spans, spans) for p, spans in zip(passages, found, strict=True)]
    right, labelled, predicted = (Counter(s[2] for spans in side for s in spans) for side in zip(*sides, strict=True))
    counts = np.array([[len(spans) for spans in passage] for passage in sides])
    texts = [passage.text for passage in passages]
    f1 = bootstrap(lambda drawn: SpanScore.of(*counts[drawn].sum(axis=0)).f1, texts)
    labels = sorted(labelled | predicted)
    return SpanScores(
        len(passages),
        SpanScore.of(right.total(), labelled.total(), predicted.total()),
        (f1.low, f1.high),
        {label: SpanScore.of(right[label], labelled[label], predicted[label]) for label in labels},
    )
