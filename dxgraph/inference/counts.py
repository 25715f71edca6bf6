"""Words as sparse matrices, and those matrices as plain arrays for a model folder."""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy import sparse

_PARTS = ("data", "indices", "indptr", "shape")


def count_matrix(documents: Iterable[Iterable[str]], columns: Mapping[str, int]) -> sparse.csr_array:
    """A row for each document. Words with no column are left out."""
    found: list[int] = []
    ends = [0]
    for words in documents:
        found += [columns[word] for word in words if word in columns]
        ends.append(len(found))
    parts = (np.ones(len(found)), np.array(found, dtype=np.int32), np.array(ends, dtype=np.int32))
    counts = sparse.csr_array(parts, shape=(len(ends) - 1, len(columns)))
    counts.sum_duplicates()
    return counts


def numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def inverse_frequencies(counts: sparse.csr_array) -> np.ndarray:
    return np.log((1 + counts.shape[0]) / (1 + (counts > 0).sum(axis=0))) + 1


def tf_idf(counts: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    """Rows of unit length, with the logarithm of each count."""
    weighted = counts.copy()
    weighted.data = (1 + np.log(weighted.data)) * weights[weighted.indices]
    return unit_rows(weighted)


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    scaled = sparse.csr_array(matrix, dtype=float, copy=True)
    lengths = np.sqrt(scaled.multiply(scaled).sum(axis=1))
    scaled.data /= np.repeat(np.maximum(lengths, 1e-12), np.diff(scaled.indptr))
    return scaled


def packed(matrices: Mapping[str, np.ndarray | sparse.csr_array]) -> dict[str, np.ndarray]:
    arrays = {}
    for name, matrix in matrices.items():
        if isinstance(matrix, np.ndarray):
            arrays[name] = matrix
        else:
            arrays |= {f"{name}.{part}": np.asarray(getattr(matrix, part)) for part in _PARTS}
    return arrays


def unpacked(arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray | sparse.csr_array]:
    matrices = {name: array for name, array in arrays.items() if "." not in name}
    for name in {name.partition(".")[0] for name in arrays} - matrices.keys():
        *parts, shape = (arrays[f"{name}.{part}"] for part in _PARTS)
        matrices[name] = sparse.csr_array(tuple(parts), shape=tuple(shape))
    return matrices
