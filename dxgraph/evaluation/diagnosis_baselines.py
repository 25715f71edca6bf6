"""Text classifiers that know no graph. Each gives the chance of each class for each test text."""

from collections import Counter
from collections.abc import Callable
from importlib.util import find_spec

import numpy as np

from dxgraph.errors import InputError
from dxgraph.inference.diagnosis.learning.study import Ranking
from dxgraph.inference.neural import default_device

# (training texts, their targets, test texts, seed). A target is 1 for a main diagnosis, and less for another.
Baseline = Callable[[list[str], np.ndarray, list[str], int], np.ndarray]

_SECONDARY = 0.7
_WIDTHS, _FILTERS, _DIMENSIONS, _LONGEST = (2, 3, 4), 64, 64, 2000
_BATCH, _EPOCHS, _LEAST_STEPS = 16, 15, 100


def rank_by(
    baseline: Baseline, texts: list[str], truth: np.ndarray, first: np.ndarray, tests: list[str], seed: int
) -> Ranking:
    """The best class is selected, with any other that is more likely than not."""
    seen = np.flatnonzero(truth.any(axis=0))
    targets = np.where(seen == first[:, None], 1.0, truth[:, seen] * _SECONDARY)
    scores = np.full((len(tests), truth.shape[1]), -np.inf)
    scores[:, seen] = baseline(texts, targets, tests, seed)
    return Ranking(scores, (scores >= 0.5) | (np.arange(truth.shape[1]) == scores.argmax(axis=1)[:, None]))


def tfidf(texts: list[str], targets: np.ndarray, tests: list[str], seed: int) -> np.ndarray:
    """Runs of one to three characters, and a logistic regression for each class."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True, max_features=100_000)
    training, test = vectorizer.fit_transform(texts), vectorizer.transform(tests)
    regression = LogisticRegression(C=10, solver="liblinear", dual=True, class_weight="balanced", random_state=seed)
    chances = np.ones((len(tests), targets.shape[1]))
    for column, target in enumerate(targets.T):
        if not target.all():
            regression.fit(training, target > 0, sample_weight=np.where(target > 0, target, 1.0))
            chances[:, column] = regression.predict_proba(test)[:, 1]
    return chances


def require_torch() -> None:
    if find_spec("torch") is None:
        raise InputError("Text-CNN needs PyTorch: install dxgraph[neural].")


def text_cnn(texts: list[str], targets: np.ndarray, tests: list[str], seed: int) -> np.ndarray:
    """Kim's network on characters: embeddings, filters of several widths, the maximum over time, dropout, sigmoids."""
    import torch
    from torch import nn

    from dxgraph.inference.neural.devices import choose_device, seeded

    counts = Counter(character for text in texts for character in set(text))
    numbers = {character: n for n, character in enumerate(sorted(c for c in counts if counts[c] > 1), 2)}
    device = choose_device(default_device())

    def logits(batch: list[str]) -> torch.Tensor:
        rows = [torch.tensor([numbers.get(c, 1) for c in text[:_LONGEST]] + [0] * max(_WIDTHS)) for text in batch]
        vectors = embedding(nn.utils.rnn.pad_sequence(rows, batch_first=True).to(device)).transpose(1, 2)
        return output(torch.cat([layer(vectors).max(dim=2).values.relu() for layer in filters], dim=1))

    with seeded(seed, device):
        embedding = nn.Embedding(len(numbers) + 2, _DIMENSIONS, padding_idx=0)
        filters = nn.ModuleList(nn.Conv1d(_DIMENSIONS, _FILTERS, width) for width in _WIDTHS)
        last = nn.Linear(_FILTERS * len(_WIDTHS), targets.shape[1])
        output, wanted = nn.Sequential(nn.Dropout(0.5), last), torch.tensor(targets, dtype=torch.float32, device=device)
        # Small embeddings, and outputs that start at each class's rate, let it learn from a few hundred records.
        embedding.weight.data *= 0.1
        last.bias.data = wanted.mean(dim=0).logit(eps=1e-4)
        network = nn.ModuleList([embedding, filters, output]).to(device)
        optimizer = torch.optim.Adam(network.parameters(), lr=0.005)
        # Texts of like length share a batch, so that little is padding.
        batches = torch.tensor([len(text) for text in texts]).argsort(stable=True).split(_BATCH)
        for _ in range(max(_EPOCHS, _LEAST_STEPS // len(batches))):
            for place in torch.randperm(len(batches)).tolist():
                rows = batches[place].tolist()
                optimizer.zero_grad()
                nn.functional.binary_cross_entropy_with_logits(
                    logits([texts[r] for r in rows]), wanted[rows]
                ).backward()
                optimizer.step()
    network.eval()
    with torch.no_grad():
        return torch.cat([logits([text]).double().sigmoid() for text in tests]).cpu().numpy()
