"""The findings that could still be asked for: of whom, at which stage, and which disease each would favour."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.results import Question
from dxgraph.inference.diagnosis.picture import ClinicalPicture
from dxgraph.inference.noderank.diseases import Limits
from dxgraph.inference.noderank.links import IMPLIED
from dxgraph.inference.noderank.network import Network

ASK, EXAMINE, BLOOD, IMAGING, INVASIVE = range(5)
STAGE_NAMES = ("ask", "examine", "lab", "imaging", "invasive")
_STAGES = {"symptom": ASK, "history": ASK, "sign": EXAMINE, "lab": BLOOD, "function": IMAGING, "imaging": IMAGING}
_STAGES |= {"endoscopy": INVASIVE, "pathology": INVASIVE}
_KEPT = 12


class ProfileLink(NamedTuple):
    weight: float
    vote: float
    typical: bool


class Questions:
    """`stages` has each concept's stage, or -1 for what nobody can ask for, such as a pattern or an age."""

    def __init__(self, knowledge: Knowledge, network: Network) -> None:
        self._concepts, self._network = knowledge.concepts, network
        self._limits = Limits(self._concepts)
        self._examinations: dict[int, tuple[str, ...]] = defaultdict(tuple)
        invasive: dict[int, bool] = {}
        for start, end, *_ in knowledge.of("RESULT_OF"):
            self._examinations[start] += (self._concepts[end].name,)
            invasive[start] = invasive.get(start, True) and self._concepts[end].properties.get("invasive") is True
        self.stages = np.array([_STAGES.get(str(concept.properties.get("kind")), -1) for concept in self._concepts])
        self.stages[[place for place, always in invasive.items() if always and self.stages[place] >= 0]] = INVASIVE
        self._told_by = {(e.start, e.end): e.properties.get("told_by", ()) for e in knowledge.of("HAS_DIFFERENTIAL")}
        self._rivals: dict[int, list[int]] = defaultdict(list)
        for disease, rival in self._told_by:
            if rival in network.diseases.number:
                self._rivals[disease].append(network.diseases.number[rival])
        self._profiles: dict[int, dict[int, ProfileLink]] = {}
        self._pairs: dict[tuple[int, int], list[int]] = {}
        self._questions: dict[tuple[int, int], Question] = {}

    def closed(self, picture: ClinicalPicture) -> np.ndarray:
        """For each concept, whether the note has answered it, or this patient cannot have it."""
        closed: np.ndarray = ~self._limits.fitting(picture.sex, picture.age)
        closed[list(picture.held)] = True
        for place, basis in picture.seen:
            closed[place] = True
            # 无腹痛 answers every kind of 腹痛.
            if basis == "absent" and (kinds := self._network.subtypes.get(place)):
                closed[kinds] = True
        return closed

    def rivals_of(self, disease: int, picture: ClinicalPicture) -> list[str]:
        """Its recorded differentials that this patient can have, then those of the diseases above it."""
        diseases = self._network.diseases
        fitting = diseases.limits.fitting(picture.sex, picture.age)
        rivals = (
            r for kin in (disease, *diseases.lineages[disease]) for r in self._rivals.get(diseases.places[kin], ())
        )
        return [diseases.names[rival] for rival in dict.fromkeys(rivals) if fitting[rival] and rival != disease]

    def about(self, finding: int, disease: int) -> Question:
        if (finding, disease) not in self._questions:
            name, favoured = self._concepts[finding].name, self._network.diseases.names[disease]
            stage = STAGE_NAMES[self.stages[finding]]
            self._questions[finding, disease] = Question(name, favoured, self._examinations[finding], stage)
        return self._questions[finding, disease]

    def favouring(self, disease: int, rival: int, closed: np.ndarray, count: int) -> list[Question]:
        """Diseases go by number. Findings that the rivals table gives for this pair come first."""
        if (disease, rival) not in self._pairs:
            self._pairs[disease, rival] = self._separating(disease, rival)
        return [self.about(finding, disease) for finding in self._pairs[disease, rival] if not closed[finding]][:count]

    def profile(self, disease: int) -> dict[int, ProfileLink]:
        """The findings of a disease that can be asked for."""
        if disease not in self._profiles:
            network = self._network
            self._profiles[disease] = {
                link.finding: ProfileLink(link.weight, float(network.votes[index]), link.grade in ("exam", "confirms"))
                for index in (network.targets == disease).nonzero()[0].tolist()
                if (link := network.links[index]).weight
                and link.when in ("present", "history")
                and link.grade != IMPLIED
                and self.stages[link.finding] >= 0
            }
        return self._profiles[disease]

    def _separating(self, disease: int, rival: int) -> list[int]:
        diseases, concepts = self._network.diseases, self._concepts
        own, other = self.profile(disease), self.profile(rival)
        recorded = self._told_by.get((diseases.places[disease], diseases.places[rival]), ())
        gains = {finding: link.vote - (other[finding].vote if finding in other else 0) for finding, link in own.items()}
        telling = [finding for finding, gain in gains.items() if gain > 0]
        telling.sort(key=lambda finding: (concepts[finding].name not in recorded, -round(gains[finding], 6), finding))
        return telling[:_KEPT]
