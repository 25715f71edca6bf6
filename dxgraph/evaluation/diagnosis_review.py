"""Where one method and the records disagree: disease by disease, and record by record."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from dxgraph.domain.records import Record
from dxgraph.domain.results import Diagnoses, Evidence
from dxgraph.inference.diagnosis.learning.classes import Classes
from dxgraph.inference.diagnosis.learning.study import Ranking
from dxgraph.metrics.multilabel import first_rank

VERDICTS = ("disagrees", "nothing selected", "partly agrees", "outside the graph", "agrees")
_NAMES_SHOWN = 3


class DiseaseErrors(NamedTuple):
    """`found`, `missed` and `spurious` count selections. `first` counts those of the `main` that were ranked first."""

    label: str
    names: str
    recorded: int
    found: int
    missed: int
    spurious: int
    precision: float | None
    recall: float | None
    main: int
    first: int
    mistaken_for: str


class Review(NamedTuple):
    """`rank` is the recorded main diagnosis's place. `margin` is the first score less that diagnosis's."""

    id: str
    verdict: str
    recorded: str
    predicted: str
    first: str
    rank: int | None
    margin: float
    not_predicted: str
    not_recorded: str
    evidence_for_first: str
    evidence_for_recorded: str
    against_recorded: str
    kept: Mapping[str, str]


def disease_errors(classes: Classes, names: list[str], rows: np.ndarray, ranking: Ranking) -> list[DiseaseErrors]:
    """Each class that was recorded or selected, most errors first. `names` are the graph's diseases."""
    truth, chosen, first = classes.truth[rows], ranking.chosen, classes.first[rows]
    is_first = first_rank(classes.main[rows], ranking.scores) == 1
    leaders = np.where(ranking.scores.max(axis=1) > -np.inf, ranking.scores.argmax(axis=1), -1)
    titles: dict[int | None, Counter[str]] = defaultdict(Counter)
    for row in rows:
        for label in classes.records[row].labels:
            titles[classes.of_label(label)][label.title] += 1
    for name in names:
        titles[classes.of_name(name)][name] += 0
    errors = []
    for column in np.flatnonzero((truth | chosen).any(axis=0)).tolist():
        recorded, selected = int(truth[:, column].sum()), int(chosen[:, column].sum())
        found, is_main = int((truth[:, column] & chosen[:, column]).sum()), first == column
        rivals = Counter(leaders[is_main & ~is_first & (leaders >= 0)].tolist()).most_common(_NAMES_SHOWN)
        errors.append(
            DiseaseErrors(
                classes.keys[column],
                "；".join(name for name, _ in titles[column].most_common(_NAMES_SHOWN)),
                *(recorded, found, recorded - found, selected - found),
                round(found / selected, 3) if selected else None,
                round(found / recorded, 3) if recorded else None,
                int(is_main.sum()),
                int((is_main & is_first).sum()),
                "；".join(f"{titles[rival].most_common(1)[0][0]} ({count})" for rival, count in rivals),
            )
        )
    return sorted(errors, key=lambda row: (-row.missed - row.spurious, row.label))


def reviews(classes: Classes, rows: np.ndarray, ranking: Ranking, results: Iterable[Diagnoses]) -> Iterator[Review]:
    ranks = first_rank(classes.main[rows], ranking.scores)
    for row, rank, chosen, result in zip(rows, ranks, ranking.chosen, results, strict=True):
        record, ranked, main = (
            classes.records[row],
            [d for d in result.diagnoses if classes.has(d.name)],
            classes.main[row],
        )
        own = next((diagnosis for diagnosis in ranked if main[classes.of_name(diagnosis.name)]), None)
        selected = [diagnosis.name for diagnosis in ranked if diagnosis.selected]
        extra = [name for name in selected if not (classes.truth[row] | main)[classes.of_name(name)]]
        missed = _missed(classes, record, chosen | (main & (main & chosen).any()))
        if not main[: classes.in_graph].any():
            verdict = "outside the graph"
        elif not selected:
            verdict = "nothing selected"
        else:
            verdict = (
                "disagrees"
                if not (main & chosen).any()
                else "partly agrees"
                if extra or missed or rank > 1
                else "agrees"
            )
        yield Review(
            record.note.id,
            verdict,
            "；".join(dict.fromkeys(label.written for label in record.labels)),
            "；".join(selected),
            ranked[0].name if ranked else "",
            int(rank) if rank < np.inf else None,
            round(ranked[0].score - (own.score if own else 0.0), 3) if ranked else 0.0,
            "；".join(missed),
            "；".join(extra),
            _listed(ranked[0].evidence if ranked else []),
            _listed(own.evidence if own else []),
            _listed(own.against if own else []),
            record.note.kept,
        )


def review_order(review: Review) -> tuple[int, float]:
    """Disagreements first, and among them those in which the findings speak most clearly against the record."""
    return VERDICTS.index(review.verdict), -review.margin


def _missed(classes: Classes, record: Record, chosen: np.ndarray) -> list[str]:
    columns = ((label.title, classes.of_label(label)) for label in record.labels)
    return [
        *dict.fromkeys(
            t for t, column in columns if column is not None and column < classes.in_graph and not chosen[column]
        )
    ]


def _listed(evidence: list[Evidence]) -> str:
    return "；".join(f"{e.described} {e.share:.2f}" for e in evidence)
