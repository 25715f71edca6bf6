"""The equations of the paper on differential diagnosis by LDA. Arrays are (words or diagnoses, topics)."""

from collections.abc import Sequence

import numpy as np


def topics_given_word(words_given_topic: np.ndarray, topic_shares: np.ndarray, word_counts: np.ndarray) -> np.ndarray:
    """Equations 6 to 9: P(t|w) = P(w|t) P(t) / P(w)."""
    return words_given_topic * (topic_shares / topic_shares.sum()) / (word_counts / word_counts.sum())[:, None]


def summing_to_one(sums: np.ndarray) -> np.ndarray:
    """Equations 10 and 16 are raw sums, with which a diagnosis would grow with its number of records."""
    return sums / np.maximum(sums.sum(axis=-1, keepdims=True), 1e-12)


def in_band(note: np.ndarray, diagnoses: np.ndarray, band: tuple[float, float]) -> np.ndarray:
    degrees = np.degrees(np.arctan2(note, diagnoses))
    return (band[0] < degrees) & (degrees < band[1])


def angle_scores(note: np.ndarray, diagnoses: np.ndarray, band: tuple[float, float]) -> np.ndarray:
    """Equations 17 to 20: distance · sin 2θ for a topic inside the band, and -distance · cos 4θ outside it."""
    angles = np.arctan2(note, diagnoses)
    factors = np.where(in_band(note, diagnoses, band), np.sin(2 * angles), -np.cos(4 * angles))
    return (np.hypot(note, diagnoses) * factors).sum(axis=-1)


def cosines(note: np.ndarray, diagnoses: np.ndarray) -> np.ndarray:
    return _unit(diagnoses) @ _unit(note)


def balance_similarity(words_given_topic: np.ndarray, topics_given_words: np.ndarray) -> float:
    """Equations 11 to 13: the summed cosines between topics, times those between words, over K²."""
    return _summed_cosines(words_given_topic.T) * _summed_cosines(topics_given_words) / words_given_topic.shape[1] ** 2


def first_peak(values: Sequence[float]) -> int:
    """The paper writes an argmin, but picks the first local maximum. With no peak, the argmin serves."""
    inner = (place for place in range(1, len(values) - 1) if values[place - 1] < values[place] >= values[place + 1])
    return next(inner, int(np.argmin(values)))


def _summed_cosines(rows: np.ndarray) -> float:
    """Over pairs of different rows, with no matrix of pairs: the square of the unit rows' sum holds each twice."""
    units = _unit(rows)
    total = units.sum(axis=0)
    return float(total @ total - np.square(units).sum()) / 2


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)
