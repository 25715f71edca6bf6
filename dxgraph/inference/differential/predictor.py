"""Notes in, differentials out, each with what would tell it from the leading diagnosis."""

from difflib import get_close_matches

import numpy as np

from dxgraph.domain.characters import fold
from dxgraph.domain.differentials import Differential, Differentials, TopicPoint
from dxgraph.domain.notes import Note
from dxgraph.domain.results import Question, Result
from dxgraph.errors import InputError
from dxgraph.files.label_cells import labels_in
from dxgraph.inference.differential import formulas
from dxgraph.inference.differential.ranking import Ranker, Ranking
from dxgraph.inference.linking import Linker
from dxgraph.text.reader import ReadNote

NOTHING_KNOWN = "The note has no finding or word that points to a known diagnosis."
POORLY_EXPLAINED = (
    "The graph explains this note poorly, so this list is a weak guide. It may belong to another specialty."
)
_FOR_CANDIDATE, _FOR_LEADING = 3, 2
_NOTABLE_REASON = 0.2
_PLOTS, _PLOTTED_TOPICS, _LEAST_PLOTTED = 6, 8, 0.02


class DifferentialRanker:
    result_type: type[Result] = Differentials

    def __init__(self, ranker: Ranker, working: str | None = None, with_topics: bool = False) -> None:
        self._ranker, self._named, self._with_topics = ranker, working, with_topics
        self._working = None if working is None else _number_of(working, ranker)
        self.knowledge_hash = ranker.diagnoser.knowledge_hash
        model = ranker.model and ranker.model.fingerprint
        self.options: object = [ranker.diagnoser.options, ranker.settings, model, working, with_topics]

    def detailed(self) -> "DifferentialRanker":
        return DifferentialRanker(self._ranker, self._named, with_topics=True)

    def predict(self, notes: list[Note]) -> list[Result]:
        reads = self._ranker.diagnoser.batch_reader.read(notes)
        return [self._differentials(note, read) for note, read in zip(notes, reads, strict=True)]

    def _differentials(self, note: Note, read: ReadNote) -> Differentials:
        ranker = self._ranker
        ranking = ranker.rank(note.text, read, self._working)
        closed = ranker.diagnoser.questions.closed(ranking.picture)
        text = fold(note.text)
        differentials = [
            Differential(
                ranker.candidates[number].name,
                ranker.candidates[number].icd10,
                float(ranking.scores[number]),
                _reasons(number, ranking),
                self._tell_apart(number, ranking.leading, closed, text),
                ranker.candidates[number].examinations,
                self._points(number, ranking.topics) if self._with_topics and place < _PLOTS else [],
            )
            for place, number in enumerate(ranking.order)
        ]
        plotted = sorted({point.topic for differential in differentials for point in differential.topics})
        return Differentials(
            id=note.id,
            knowledge=self.knowledge_hash,
            kept=note.kept,
            leading=None if ranking.leading is None else ranker.candidates[ranking.leading].name,
            differentials=differentials,
            notice=NOTHING_KNOWN if not differentials else None if ranking.explained else POORLY_EXPLAINED,
            warnings=read.disputes,
            band=ranker.settings.band if plotted else None,
            topic_words={topic: ranker.model.topic_words[topic - 1] for topic in plotted} if ranker.model else {},
        )

    def _tell_apart(self, candidate: int, leading: int | None, closed: np.ndarray, text: str) -> list[Question]:
        if leading is None or leading == candidate:
            return []
        return [
            *self._favouring(candidate, leading, closed, text)[:_FOR_CANDIDATE],
            *self._favouring(leading, candidate, closed, text)[:_FOR_LEADING],
        ]

    def _favouring(self, disease: int, rival: int, closed: np.ndarray, text: str) -> list[Question]:
        """The graph's findings, or for a diagnosis that only the model knows, the words of its records."""
        ranker = self._ranker
        if disease < ranker.in_graph:
            # A rival outside the graph has no findings there, like a disease that shares none.
            other = rival if rival < ranker.in_graph else ranker.rivals.least_like(disease)
            return ranker.diagnoser.questions.favouring(disease, other, closed, _FOR_CANDIDATE)
        if ranker.model is None or disease not in ranker.rows:
            return []
        words = ranker.model.typical_words(ranker.rows[disease], ranker.rows.get(rival))
        return [Question(word, ranker.candidates[disease].name, ()) for word in words if word not in text]

    def _points(self, candidate: int, note: np.ndarray | None) -> list[TopicPoint]:
        model, row = self._ranker.model, self._ranker.rows.get(candidate)
        if model is None or row is None or note is None or not note.any():
            return []
        profile = model.profiles[self._ranker.settings.profiles][row]
        distances, inside = np.hypot(note, profile), formulas.in_band(note, profile, self._ranker.settings.band)
        return [
            TopicPoint(topic + 1, round(float(note[topic]), 4), round(float(profile[topic]), 4), bool(inside[topic]))
            for topic in np.argsort(-distances, kind="stable")[:_PLOTTED_TOPICS].tolist()
            if distances[topic] >= _LEAST_PLOTTED
        ]


def _reasons(candidate: int, ranking: Ranking) -> list[str]:
    if candidate == ranking.leading:
        return ["leading"]
    parts = {name: abs(part[candidate]) for name, part in ranking.reasons.items()}
    notable = [name for name, part in parts.items() if part >= _NOTABLE_REASON * sum(parts.values())]
    return sorted(notable, key=lambda name: -parts[name])


def _number_of(working: str, ranker: Ranker) -> int:
    """By a candidate's name, or as any recorded diagnosis is linked: by alias, code or wording."""
    linked = Linker(ranker.diagnoser.reader).link(labels_in([working]))
    names = [working.strip(), *(label.title for label in linked)]
    names += [c.name for label in linked for c in ranker.candidates[ranker.in_graph :] if c.icd10 in label.codes]
    if (name := next((name for name in names if name in ranker.numbers), None)) is None:
        close = "、".join(get_close_matches(working, ranker.numbers, cutoff=0.5))
        hint = f" The nearest are {close}." if close else ""
        raise InputError(f"The working diagnosis `{working}` is neither in the graph nor in a model.{hint}")
    return ranker.numbers[name]
