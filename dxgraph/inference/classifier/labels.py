"""Recorded diagnoses as the classes to learn."""

from collections.abc import Sequence

import numpy as np

from dxgraph.domain.icd import category_of, chapter_of
from dxgraph.domain.records import Label, Record
from dxgraph.inference.classifier.settings import Level


def class_of(label: Label, level: Level) -> str | None:
    """The label as written, or its code rolled up. The file's own code goes before that of the linked disease."""
    if level == "label":
        return label.written
    return (category_of if level == "category" else chapter_of)(label.codes[0] if label.codes else label.icd10)


def classes_of(record: Record, level: Level) -> set[str]:
    return {name for label in record.labels if (name := class_of(label, level))}


def truth_of(records: Sequence[Record], classes: Sequence[str], level: Level) -> np.ndarray:
    rows = (classes_of(record, level) for record in records)
    return np.array([[name in own for name in classes] for own in rows], dtype=bool)


def co_occurrence(truth: np.ndarray) -> np.ndarray:
    """The cosine between each two labels' columns."""
    together = truth.T.astype(float) @ truth
    lengths = np.sqrt(np.maximum(together.diagonal(), 1))
    return together / np.outer(lengths, lengths)
