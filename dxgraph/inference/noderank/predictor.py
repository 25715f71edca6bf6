"""Notes in, ranked and explained diagnoses out."""

from dxgraph.domain.notes import Note
from dxgraph.domain.results import Alarm, Diagnoses, Opinion, Question, Result, Urgent
from dxgraph.inference.extraction import BatchReader, mentions_of
from dxgraph.inference.noderank.explanation import Explainer
from dxgraph.inference.noderank.network import Network
from dxgraph.inference.noderank.picture import ClinicalPicture, PictureBuilder
from dxgraph.inference.noderank.questions import Questions
from dxgraph.inference.noderank.reference import with_crawled
from dxgraph.inference.noderank.scoring import Scored, Scorer
from dxgraph.inference.noderank.selection import Selector
from dxgraph.text.reader import ReadNote

NO_FINDINGS = "The note has no finding that points to a disease in the graph."
POORLY_EXPLAINED = "The graph explains this note poorly, so nothing is selected. It may belong to another specialty."
_LEADING = 3


class Diagnoser:
    result_type: type[Result] = Diagnoses

    def __init__(self, batch_reader: BatchReader, network: Network, with_mentions: bool = False) -> None:
        self.batch_reader, self.network, self._with_mentions = batch_reader, network, with_mentions
        self.reader = batch_reader.reader
        knowledge = self.reader.knowledge
        self.knowledge_hash = knowledge.hash
        self.options: object = [batch_reader.options, network.settings, network.model, with_mentions]
        self._concepts = knowledge.concepts
        self.pictures = PictureBuilder(batch_reader.reader, network.diseases)
        self.scorer = Scorer(network, self.pictures)
        self.selector = Selector(network)
        self._explainer = Explainer(knowledge, network)
        self.questions = Questions(knowledge, network)
        self._alarms = {place for place, concept in enumerate(self._concepts) if concept.properties.get("alarm")}

    def detailed(self) -> "Diagnoser":
        return Diagnoser(self.batch_reader, self.network, with_mentions=True)

    def predict(self, notes: list[Note]) -> list[Result]:
        return [self.diagnose(note, read) for note, read in zip(notes, self.batch_reader.read(notes), strict=True)]

    def assess(self, read: ReadNote) -> tuple[ClinicalPicture, Scored]:
        has_complaint = any(kind == "complaint" and end - body > 2 for kind, _, body, end in read.sections)
        picture = self.pictures.build(read.observations, has_complaint)
        return picture, self.scorer.score(picture, read.sex, read.age)

    def diagnose(self, note: Note, read: ReadNote) -> Diagnoses:
        picture, scored = self.assess(read)
        diseases, selector = self.network.diseases, self.selector
        order = selector.rank(scored, picture)
        selected = selector.select(order, scored, picture)
        shown = with_crawled(order, selected, scored.scores, diseases.crawled, self.network.settings.top)
        return Diagnoses(
            id=note.id,
            knowledge=self.knowledge_hash,
            kept=note.kept,
            diagnoses=self._explainer.explain(shown, selected, scored, picture),
            urgent=[
                Urgent(diseases.names[number], diseases.codes[number]) for number in selector.urgent(order, scored)
            ],
            alarms=self._alarms_in(picture),
            opinions=[self._opinion(place, span, order, selected) for place, span in picture.opinions.items()],
            differentials=self.questions.rivals_of(order[0]) if selected else [],
            ask_next=self._ask_next(order, picture),
            notice=None if selected else POORLY_EXPLAINED if shown else NO_FINDINGS,
            warnings=[f"{note.text[r.start : r.end]}: {r.problem}" for r in read.values if r.problem],
            mentions=mentions_of(note.text, read, self._concepts) if self._with_mentions else [],
        )

    def _alarms_in(self, picture: ClinicalPicture) -> list[Alarm]:
        hierarchy, alarms = self.network.hierarchy, self._alarms
        return [
            Alarm(self._concepts[place].name, *span)
            for (place, basis), span in picture.seen.items()
            if basis == "present" and (place in alarms or not alarms.isdisjoint(hierarchy[place]))
        ]

    def _opinion(self, place: int, span: tuple[int, int], order: list[int], selected: set[int]) -> Opinion:
        diseases = self.network.diseases
        number = diseases.number[place]
        disputed = bool(selected) and not any(self.selector.are_kin(number, other) for other in selected)
        return Opinion(diseases.names[number], diseases.codes[number], *span, disputed)

    def _ask_next(self, order: list[int], picture: ClinicalPicture) -> list[Question]:
        leading: list[int] = []
        for disease in order:
            if not any(self.selector.are_kin(disease, other) for other in leading):
                leading.append(disease)
                if len(leading) == _LEADING:
                    break
        mentioned = picture.held.union(place for place, _ in picture.seen)
        asked: dict[str, Question] = {}
        for disease in leading if len(leading) > 1 else ():
            rival = leading[1] if disease == leading[0] else leading[0]
            for question in self.questions.favouring(disease, rival, mentioned, 2):
                asked.setdefault(question.finding, question)
        return list(asked.values())
