"""Batches of like lengths, so that little of the work is padding."""

from collections.abc import Sequence
from random import Random

import numpy as np


def bucketed(lengths: Sequence[int], tokens: int, shuffle: Random | None = None) -> list[list[int]]:
    """Each index once, in batches of at most `tokens` once padded. A longer item has a batch to itself."""
    order = list(range(len(lengths)))
    if shuffle:
        shuffle.shuffle(order)
    batches: list[list[int]] = []
    for index in sorted(order, key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[index] > tokens:
            batches.append([])
        batches[-1].append(index)
    if shuffle:
        shuffle.shuffle(batches)
    return batches


def padded(rows: Sequence[Sequence[int]], filler: int, multiple: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """The rows as one array, whose width is a `multiple`, and a mask that is true where they are real."""
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(rounded_up(lengths.max(), multiple)) < lengths[:, None]
    values = np.full(mask.shape, filler, dtype=np.int64)
    values[mask] = np.concatenate(rows)
    return values, mask


def rounded_up(length: int, multiple: int) -> int:
    return length + -length % multiple
