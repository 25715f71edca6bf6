"""Cross-validation folds that never split a patient."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from dxgraph.errors import InputError

Fold = tuple[np.ndarray, np.ndarray]


def patient_folds(
    patients: Sequence[Hashable], k: int = 5, seed: int = 0, strata: Sequence[Hashable] | None = None
) -> list[Fold]:
    """(training, test) indices for each fold. Each stratum, such as a main diagnosis, is spread over the folds."""
    members: dict[Hashable, list[int]] = defaultdict(list)
    for index, patient in enumerate(patients):
        members[patient].append(index)
    if not 2 <= k <= len(members):
        raise InputError(f"{k} folds cannot be made of {len(members)} patient(s): it takes 2 or more, one for each.")
    groups = list(members.values())
    groups = [groups[place] for place in np.random.default_rng(seed).permutation(len(groups))]
    if strata is not None:
        groups.sort(key=lambda group: str(strata[group[0]]))
    fold_of, sizes = np.zeros(len(patients), dtype=int), [0] * k
    for group in groups:
        fold_of[group] = smallest = sizes.index(min(sizes))
        sizes[smallest] += len(group)
    return [(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in range(k)]
