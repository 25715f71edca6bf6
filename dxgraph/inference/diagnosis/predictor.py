"""Notes in, ranked and explained diagnoses out."""

from collections.abc import Mapping
from copy import copy
from typing import NamedTuple

import numpy as np

from dxgraph.domain.notes import Note
from dxgraph.domain.results import Alarm, Diagnoses, Opinion, Result, Urgent
from dxgraph.inference.diagnosis.assessment import Assessment, Assessor, ModelAssessor, PaperAssessor
from dxgraph.inference.diagnosis.critical import CriticalValues
from dxgraph.inference.diagnosis.explanation import Explainer
from dxgraph.inference.diagnosis.model import FittedModel
from dxgraph.inference.diagnosis.next_steps import NextSteps
from dxgraph.inference.diagnosis.picture import ClinicalPicture, PictureBuilder
from dxgraph.inference.diagnosis.questions import Questions
from dxgraph.inference.diagnosis.selection import Selector
from dxgraph.inference.diagnosis.terms import TermMaker
from dxgraph.inference.diagnosis.unlisted import unlisted_diagnoses
from dxgraph.inference.extraction import BatchReader, mentions_of
from dxgraph.inference.noderank.network import Network
from dxgraph.inference.noderank.settings import FITTED
from dxgraph.text.reader import ReadNote

NO_FINDINGS = "The note has no finding that points to a disease in the graph."
POORLY_EXPLAINED = (
    "The graph explains this note poorly, so it names no main diagnosis. It may belong to another specialty."
)
UNDECIDED = "No disease stands out yet, so the note gets no main diagnosis. See what to check next."


class Learned(NamedTuple):
    """What a hospital's records changed: weights of terms, and what each disease's logit gains."""

    weights: Mapping[str, float] = {}
    priors: np.ndarray | None = None
    fingerprint: str | None = None


class Diagnoser:
    result_type: type[Result] = Diagnoses

    def __init__(self, batch_reader: BatchReader, network: Network, learned: Learned = Learned()) -> None:  # noqa: B008
        self.batch_reader, self.reader, self.network = batch_reader, batch_reader.reader, network
        knowledge = self.reader.knowledge
        self.knowledge_hash, self._concepts = knowledge.hash, knowledge.concepts
        self._with_mentions = False
        self.pictures = PictureBuilder(self.reader)
        self.term_maker = TermMaker(knowledge, network, self.pictures)
        if network.settings.department:
            self.term_maker.departments.require(network.settings.department)
        self.questions = Questions(knowledge, network)
        self._next_steps = NextSteps(network, self.questions)
        self._critical = CriticalValues(knowledge)
        alarms = {place for place, concept in enumerate(self._concepts) if concept.properties.get("alarm")}
        self._alarms = alarms.union(*(network.subtypes.get(place, ()) for place in alarms))
        self._weigh(learned)

    def _weigh(self, learned: Learned) -> None:
        knowledge, network = self.reader.knowledge, self.network
        weights = {**FITTED, **learned.weights, **network.settings.terms}
        self._fingerprint = learned.fingerprint
        self.model = FittedModel(network.diseases, weights, learned.priors)
        selector = Selector(knowledge, network, weights)
        self._explainer = Explainer(knowledge, network, self.term_maker.sums, weights, selector.codes)
        self.condition_codes = selector.codes
        self._assessor: Assessor = (
            PaperAssessor(network, self.term_maker)
            if network.settings.as_published
            else ModelAssessor(network, self.term_maker, self.model, selector)
        )

    @property
    def options(self) -> object:
        return [
            self.batch_reader.options,
            self.network.settings,
            self.model.weights,
            self._fingerprint,
            self._with_mentions,
        ]

    def reweighted(self, learned: Learned) -> "Diagnoser":
        other = copy(self)
        other._weigh(learned)
        return other

    def detailed(self) -> "Diagnoser":
        other = copy(self)
        other._with_mentions = True
        return other

    def predict(self, notes: list[Note]) -> list[Result]:
        reads = self.batch_reader.read(notes, describe=self._with_mentions)
        return [self.diagnose(note, read) for note, read in zip(notes, reads, strict=True)]

    def assess(self, read: ReadNote) -> Assessment:
        picture = self.pictures.build(read)
        if department := self.network.settings.department:
            picture = picture._replace(department=department)
        return self._assessor.assess(picture)

    def diagnose(self, note: Note, read: ReadNote) -> Diagnoses:
        assessment = self.assess(read)
        diseases, picture, main = self.network.diseases, assessment.picture, assessment.main
        diagnoses = self._explainer.explain(assessment)
        if assessment.chances is not None:
            diagnoses += list(unlisted_diagnoses(note.text, read, diagnoses))
        departments = self.term_maker.departments
        warnings = read.disputes + [f"{note.text[v.start : v.end]}: {v.problem}" for v in read.values if v.problem]
        if picture.department and departments.meant(picture.department) is None:
            warnings.append(f"The department {picture.department} is unknown, and was not used.")
        return Diagnoses(
            id=note.id,
            knowledge=self.knowledge_hash,
            kept=note.kept,
            diagnoses=diagnoses,
            department=None if main is None else departments.of(main, picture.department, picture.age),
            urgent=[Urgent(diseases.names[number], diseases.codes[number]) for number in assessment.urgent],
            critical=self._critical.find(read),
            alarms=self._alarms_in(picture),
            opinions=[self._opinion(place, assessment) for place in picture.opinions],
            differentials=[] if main is None else self.questions.rivals_of(main, picture),
            ask_next=self._next_steps.after(assessment),
            notice=None if main is not None else _notice(assessment),
            warnings=warnings,
            mentions=mentions_of(note.text, read, self._concepts) if self._with_mentions else [],
        )

    def _alarms_in(self, picture: ClinicalPicture) -> list[Alarm]:
        return [
            Alarm(self._concepts[place].name, found.start, found.end)
            for (place, basis), found in picture.seen.items()
            if place in self._alarms and basis == "present"
        ]

    def _opinion(self, place: int, assessment: Assessment) -> Opinion:
        diseases, found = self.network.diseases, assessment.picture.opinions[place]
        number = diseases.number[place]
        selected = (diseases.number[other] for other in assessment.selected if other in diseases.number)
        disputed = assessment.main is not None and not any(diseases.are_kin(number, other) for other in selected)
        return Opinion(diseases.names[number], diseases.codes[number], found.start, found.end, disputed)


def _notice(assessment: Assessment) -> str:
    if not assessment.scores.any():
        return NO_FINDINGS
    return UNDECIDED if assessment.chances is not None and assessment.chances.sum() >= 0.5 else POORLY_EXPLAINED
