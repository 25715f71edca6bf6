"""A labelled record, cut down to what fitting needs."""

from collections.abc import Sequence

import numpy as np

from dxgraph.domain.records import Label
from dxgraph.inference.diagnosis.learning.fitting import Example
from dxgraph.inference.diagnosis.predictor import Diagnoser
from dxgraph.inference.diagnosis.selection import OTHER_TERMS
from dxgraph.text.reader import ReadNote


def example_of(
    diagnoser: Diagnoser, read: ReadNote, main: np.ndarray, recorded: np.ndarray, labels: Sequence[Label]
) -> Example:
    """`main` and `recorded` mark the diseases that are right for the first label, and for any.

    A main diagnosis that no curated disease is right for is "none of these".
    """
    diseases, concepts = diagnoser.network.diseases, diagnoser.reader.knowledge.concepts
    assessment = diagnoser.assess(read)
    terms = diagnoser.term_maker.terms(assessment.picture, assessment.votes)
    curated = diseases.curated[terms.candidates]
    terms = terms._replace(candidates=terms.candidates[curated], values=terms.values[:, curated])
    heirs = diagnoser.model.shown_as(terms)
    right = main[[heirs.get(candidate, candidate) for candidate in terms.candidates.tolist()]]
    # A label more specific than the note still says which family was right.
    right = right if right.any() else main[terms.candidates]
    categories = {code[:3] for label in labels for code in label.codes}

    def is_recorded(place: int) -> bool:
        if place in diseases.number:
            return bool(recorded[diseases.number[place]])
        named = any(concepts[place].name in label.name for label in labels)
        return named or diagnoser.condition_codes[place][:3] in categories

    others = assessment.others
    return Example(
        terms,
        np.append(right, not (main & diseases.curated).any()),
        np.array([other.terms for other in others], dtype=float).reshape(-1, len(OTHER_TERMS)),
        np.array([is_recorded(other.place) for other in others], dtype=float),
    )
