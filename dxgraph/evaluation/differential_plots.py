"""Balance Similarity beside perplexity and coherence, over the number of topics."""

from collections.abc import Sequence
from pathlib import Path

from dxgraph.files.output import atomic
from dxgraph.inference.differential.lda import TopicCount

_TITLES = {
    "balance_similarity": "Balance Similarity (first peak, or else least)",
    "perplexity": "Held-out perplexity (lower is better)",
    "coherence": "UMass coherence (higher is better)",
}


def plot_topic_counts(measured: Sequence[TopicCount], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(13, 4), layout="constrained")
    for axes, (field, title) in zip(figure.subplots(1, 3), _TITLES.items(), strict=True):
        axes.plot([row.topics for row in measured], [getattr(row, field) for row in measured], "o-")
        axes.axvline(next(row.topics for row in measured if row.chosen), color="grey", linestyle=":")
        axes.set(title=title, xlabel="topics")
    with atomic(path) as draft:
        figure.savefig(draft, dpi=110)
