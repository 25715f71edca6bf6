"""One note's candidates in order, from the graph, from a trained model, or from both."""

from typing import NamedTuple

import numpy as np

from dxgraph.domain.icd import sex_of
from dxgraph.domain.network import SEXES
from dxgraph.errors import InputError
from dxgraph.inference.counts import numbered
from dxgraph.inference.diagnosis.picture import ClinicalPicture
from dxgraph.inference.diagnosis.predictor import Diagnoser
from dxgraph.inference.differential import formulas
from dxgraph.inference.differential.complaints import ComplaintRivals
from dxgraph.inference.differential.graph_rivals import GraphRivals
from dxgraph.inference.differential.model import TopicModel
from dxgraph.inference.differential.settings import DifferentialSettings
from dxgraph.text.reader import ReadNote

_LEADS = 8
_NEIGHBOURS = 12
# The working diagnosis's share of the leads. The rest stays with the note, since it may be wrong.
_WORKING = 0.7
# What is left of the graph's say when it explains the note poorly, or when like records lie outside it.
_DOUBTED = 0.3


class Ranking(NamedTuple):
    """Candidates go by number. `explained` says that the graph or the model had something to go on."""

    order: list[int]
    scores: np.ndarray
    reasons: dict[str, np.ndarray]
    leading: int | None
    explained: bool
    picture: ClinicalPicture
    topics: np.ndarray | None


class Ranker:
    """`candidates` begin with the graph's diseases, so that those keep their numbers; the model's classes follow."""

    def __init__(self, diagnoser: Diagnoser, settings: DifferentialSettings, model: TopicModel | None = None) -> None:
        if model is None and settings.method != "default":
            raise InputError(f"The method `{settings.method}` needs the folder that `train differential` wrote.")
        self.diagnoser, self.settings, self.model = diagnoser, settings, model
        self.rivals = GraphRivals(diagnoser, settings)
        self.in_graph = len(diagnoser.network.diseases)
        known = {candidate.name for candidate in self.rivals.candidates}
        classes = model.classes if model else []
        self.candidates = self.rivals.candidates + [candidate for candidate in classes if candidate.name not in known]
        self.numbers = numbered(candidate.name for candidate in self.candidates)
        self._complaints = ComplaintRivals(diagnoser.reader, self.numbers, settings)
        self._of_class = np.array([self.numbers[candidate.name] for candidate in classes], dtype=np.intp)
        profiled = np.flatnonzero(model.profiles[settings.profiles].any(axis=1)).tolist() if model else []
        # The model's row for each candidate that it has a profile of.
        self.rows = {int(self._of_class[row]): row for row in profiled}
        limits = [sex_of(candidate.icd10) for candidate in self.candidates]
        self._fits_sex = {sex: np.array([limit in (None, sex) for limit in limits], dtype=bool) for sex in SEXES}

    def rank(self, text: str, read: ReadNote, working: int | None = None) -> Ranking:
        diagnoser, settings, model = self.diagnoser, self.settings, self.model
        assessment, curated = diagnoser.assess(read), diagnoser.network.diseases.curated
        picture, explained = assessment.picture, assessment.main is not None
        scores = assessment.scores * curated
        # A weak guide is better than none here, so even a note that `diagnose` leaves unranked has its leads.
        ranked = [number for number in np.argsort(-scores, kind="stable")[:_LEADS].tolist() if scores[number]]
        topics, likeness = model.read(text) if model else (None, np.zeros(0))
        leading = ranked[0] if ranked else None
        if model and topics is not None and settings.method != "default":
            reasons = {"topics": self._topic_fit(topics, model.profiles[settings.profiles])}
            offered, explained = np.isfinite(reasons["topics"]), bool(topics.any())
            leading = int(self._topic_fit(topics, model.profiles["main"]).argmax())
        else:
            reasons = self._from_graph(ranked, scores, working)
            reasons["complaint"] = self._complaints.scores(picture)
            if model and topics is not None and likeness.any():
                reasons, leading = self._with_model(reasons, topics, likeness, leading if explained else None, working)
                explained = True
            offered = sum(reasons.values(), np.zeros(len(self.candidates))) > 0
        # Rounded before ranking, so that the last bit of a sum cannot reorder a tie.
        scores = np.round(sum(reasons.values(), np.zeros(len(self.candidates))), 5)
        offered[: self.in_graph] &= diagnoser.network.diseases.limits.fitting(read.sex, read.age)
        if read.sex in self._fits_sex:
            offered &= self._fits_sex[read.sex]
        first = leading if working is None and leading is not None and offered[leading] else None
        if first is not None:
            # With no working diagnosis, the likeliest one is the first thing to rule in or out.
            scores[first] = scores[offered].max()
        order = self._order(scores, offered, first, working)
        leading = working if working is not None else order[0] if order and explained else None
        return Ranking(order, scores, reasons, leading, explained or working is not None, picture, topics)

    def _topic_fit(self, topics: np.ndarray, profiles: np.ndarray) -> np.ndarray:
        """The paper's score for each candidate, and -inf where it or the note has no topics."""
        if self.settings.method == "angle":
            fit = formulas.angle_scores(topics, profiles, self.settings.band)
        else:
            fit = formulas.cosines(topics, profiles)
        return np.where(self._spread(profiles.sum(axis=1) * topics.sum()) > 0, self._spread(fit), -np.inf)

    def _from_graph(self, ranked: list[int], scores: np.ndarray, working: int | None) -> dict[str, np.ndarray]:
        count = len(self.rivals.candidates)
        support, leads = np.zeros(count), np.zeros(count)
        if ranked:
            support[: self.in_graph] = scores / scores.max()
            leads[ranked[:_LEADS]] = support[ranked[:_LEADS]] ** self.settings.focus
            # A note lists the rivals of what brought the patient in: an ulcer's bleeding, and not only the ulcer.
            presenting = self.diagnoser.network.diseases.complications[ranked[0]].intersection(ranked[:_LEADS])
            leads[list(presenting)] = support[list(presenting)]
        leads = _led_by(leads, np.arange(count) == working)
        extra = (0, len(self.candidates) - count)
        return {name: np.pad(part, extra) for name, part in self.rivals.reasons(leads, support).items()}

    def _with_model(
        self,
        graph: dict[str, np.ndarray],
        topics: np.ndarray,
        likeness: np.ndarray,
        leading: int | None,
        working: int | None,
    ) -> tuple[dict[str, np.ndarray], int | None]:
        """The diagnoses whose records read like this note offer themselves, and what those records listed."""
        model, settings = self.model, self.settings
        assert model is not None
        likeness = likeness / likeness.max()
        nearest = np.argsort(-likeness, kind="stable")[:_NEIGHBOURS]
        leads = np.zeros(len(likeness))
        leads[nearest] = likeness[nearest] ** settings.focus
        leads = _led_by(leads, self._of_class == working)
        inside = float(leads[self._of_class < self.in_graph].sum())
        trust = (
            1.0
            if working is not None and working < self.in_graph
            else (1.0 if leading is not None else _DOUBTED) * max(inside, _DOUBTED)
        )
        reasons = {name: trust * part for name, part in graph.items()}
        reasons["listed"] = settings.listed * self._spread(leads @ model.listed)
        reasons["topics"] = settings.topics * self._spread(
            likeness**2 * np.sqrt(formulas.cosines(topics, model.profiles["main"]))
        )
        return reasons, leading if leading is not None and trust > _DOUBTED else int(self._of_class[nearest[0]])

    def _spread(self, by_class: np.ndarray) -> np.ndarray:
        return np.bincount(self._of_class, by_class, len(self.candidates))

    def _order(self, scores: np.ndarray, offered: np.ndarray, first: int | None, working: int | None) -> list[int]:
        """A disease and its subtype take one place, and none beside the working diagnosis."""
        numbers = np.flatnonzero(offered)
        taken = [number for number in (working, first) if number is not None]
        skipped = int(working is not None)
        are_kin, in_graph = self.diagnoser.network.diseases.are_kin, self.in_graph
        for number in numbers[np.argsort(-scores[numbers], kind="stable")].tolist():
            if len(taken) - skipped >= self.settings.top:
                break
            akin = number < in_graph and any(other < in_graph and are_kin(number, other) for other in taken)
            if not akin and number not in taken:
                taken.append(number)
        return taken[skipped:]


def _led_by(leads: np.ndarray, is_working: np.ndarray) -> np.ndarray:
    leads = formulas.summing_to_one(leads)
    return formulas.summing_to_one((1 - _WORKING) * leads + _WORKING * is_working)
