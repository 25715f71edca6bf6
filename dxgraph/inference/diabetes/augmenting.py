"""Training rows made more like real exports: columns left out, other analysers' noise, and SMOTE."""

import numpy as np

from dxgraph.inference.diabetes.encoding import sizes
from dxgraph.labs.panel import AGE, FEWEST_INDICATORS, INPUTS, PANEL, SEX

# What an export lacks together, and how often among the rows that are masked.
_PANELS = {
    ("BMI",): 0.45,
    ("总胆红素",): 0.35,
    ("肌酐", "尿素"): 0.3,
    ("ALT", "AST", "白蛋白", "总胆红素"): 0.12,
    ("低密度脂蛋白", "高密度脂蛋白"): 0.08,
    ("总胆固醇", "甘油三酯", "低密度脂蛋白", "高密度脂蛋白"): 0.08,
    ("年龄", "性别"): 0.5,
}
_ANY_COLUMN = 0.05
_LDL = INPUTS.index("低密度脂蛋白")


def masked(people: np.ndarray, share: float, random: np.random.Generator) -> np.ndarray:
    """`share` of the rows lose whole columns. Far more do than lacked them, so a gap says little of the label."""
    hidden = random.random(people.shape) < _ANY_COLUMN
    for names, chance in _PANELS.items():
        hidden[:, [INPUTS.index(name) for name in names]] |= random.random((len(people), 1)) < chance
    enough = (~hidden & ~np.isnan(people))[:, :AGE].sum(1) >= FEWEST_INDICATORS
    return np.where(hidden & (enough & (random.random(len(people)) < share))[:, None], np.nan, people)


def jittered(people: np.ndarray, noise: float, random: np.random.Generator) -> np.ndarray:
    """`noise` is a share of each indicator's spread among people: 4% would blur albumin, and hardly move ALT."""
    scale = noise * np.array([*(analyte.spread for analyte in PANEL), 0, 0])
    # One lab computes LDL from the other lipids and another measures it. The model must not lean on the formula.
    scale[_LDL] *= 3
    return people * np.exp(random.normal(size=people.shape) * scale)


def with_smote(people: np.ndarray, labels: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """SMOTE (Chawla et al. 2002): new rows between near neighbours of the rarer class, until the classes are even.

    imbalanced-learn's refuses missing values. Here a new row lacks what its first parent lacks, and has its sex.
    """
    from sklearn.neighbors import NearestNeighbors

    random = np.random.default_rng(seed)
    rare = int(labels.mean() < 0.5)
    parents = people[labels == rare]
    neighbours = NearestNeighbors(n_neighbors=5).fit(np.nan_to_num(sizes(parents))).kneighbors(return_distance=False)
    first = random.integers(len(parents), size=len(people) - 2 * len(parents))
    gap = np.nan_to_num(parents[neighbours[first, random.integers(5, size=len(first))]] - parents[first])
    gap[:, SEX] = 0
    made = parents[first] + gap * random.random((len(first), 1))
    return np.vstack([people, made]), np.concatenate([labels, np.full(len(made), rare)])
