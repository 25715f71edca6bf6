"""What to ask or check next, in a doctor's order, each chosen by its expected information."""

from typing import NamedTuple

import numpy as np

from dxgraph.domain.results import Question
from dxgraph.inference.diagnosis.assessment import Assessment
from dxgraph.inference.diagnosis.questions import BLOOD, IMAGING, INVASIVE, Questions
from dxgraph.inference.noderank.network import Network

_LEADING, _EMERGENCIES_AMONG, _EMERGENCIES = 4, 25, 2


class _Profile(NamedTuple):
    """A disease's findings, and for each the chance that it is there, and the entropy of that."""

    findings: np.ndarray
    chances: np.ndarray
    entropies: np.ndarray


class NextSteps:
    def __init__(self, network: Network, questions: Questions) -> None:
        self._network, self._questions = network, questions
        self._profiles: dict[int, _Profile] = {}
        self._decisive: dict[int, list[int]] = {}

    def after(self, assessment: Assessment) -> list[Question]:
        """First what would show an emergency; then one each to ask, examine, test, image, and last an invasive one."""
        diseases = self._network.diseases
        order = assessment.order[diseases.curated[assessment.order]]
        if not len(order):
            return []
        closed = self._questions.closed(assessment.picture)
        steps = self._emergencies(order, assessment, closed)
        closed[list(steps)] = True
        for finding, disease in self._most_informative(order[:_LEADING], assessment, closed):
            steps[finding] = disease
        return [self._questions.about(finding, disease) for finding, disease in steps.items()]

    def _emergencies(self, order: np.ndarray, assessment: Assessment, closed: np.ndarray) -> dict[int, int]:
        """The quickest test for the urgent diseases, and for lethal ones that would explain the complaint."""
        diseases, votes, picture = self._network.diseases, assessment.votes, assessment.picture
        near = order[:_EMERGENCIES_AMONG]
        lethal = near[diseases.lethal[near]].tolist()
        if lethal:
            in_complaint = np.array([place in picture.complaint for place, _ in picture.seen], dtype=bool)
            explaining = set(votes.targets[in_complaint[votes.owners] & (votes.votes > 0)].tolist())
            lethal = [disease for disease in lethal if disease in explaining]
        steps: dict[int, int] = {}
        for disease in dict.fromkeys((*assessment.urgent[:_EMERGENCIES], *lethal[:_EMERGENCIES])):
            tests = self._decisive_tests(disease)
            # A test that has been done has had its say.
            if tests and not closed[tests[0]]:
                steps.setdefault(tests[0], disease)
        stages = self._questions.stages
        return dict(sorted(steps.items(), key=lambda step: stages[step[0]]))

    def _decisive_tests(self, disease: int) -> list[int]:
        """Its typical results that need nothing invasive: blood before imaging, and the most telling first."""
        if disease not in self._decisive:
            stages, profile = self._questions.stages, self._questions.profile(disease)
            tests = [f for f, link in profile.items() if link.typical and BLOOD <= stages[f] <= IMAGING]
            self._decisive[disease] = sorted(
                tests, key=lambda finding: (stages[finding], -profile[finding].vote, finding)
            )
        return self._decisive[disease]

    def _most_informative(
        self, leading: np.ndarray, assessment: Assessment, closed: np.ndarray
    ) -> list[tuple[int, int]]:
        """For each stage, the finding whose answer would say most about which of the leaders it is, if any.

        That is the mutual information H(Σ p·c) - Σ p·H(c), with c a finding's chance in each disease.
        """
        # Scores are flatter than probabilities, so the runners-up keep a say when the first is all but certain.
        shares = assessment.scores[leading] / (assessment.scores[leading].sum() + 1)
        profiles = list(map(self._profile, leading.tolist()))
        findings, chances, entropies = map(np.concatenate, zip(*profiles, strict=True))
        lengths = [len(profile.findings) for profile in profiles]
        weights = shares.repeat(lengths)
        joint = chances * weights
        overall = np.bincount(findings, joint)[findings]
        information = _entropy(overall) - np.bincount(findings, entropies * weights)[findings]
        stages = self._questions.stages[findings]
        order = np.lexsort((-joint, -information.round(9), stages))
        order = order[~closed[findings[order]]]
        firsts = order[np.flatnonzero(np.diff(stages[order], prepend=-1))]
        return [
            (finding, disease)
            for finding, disease, stage in zip(
                findings[firsts].tolist(),
                leading.repeat(lengths)[firsts].tolist(),
                stages[firsts].tolist(),
                strict=True,
            )
            if stage < INVASIVE or not assessment.urgent
        ]

    def _profile(self, disease: int) -> _Profile:
        if disease not in self._profiles:
            profile, common = self._questions.profile(disease), self._network.settings.weights[1]
            # Even odds for a common finding, and the other grades by their weights.
            chances = np.array([link.weight / (link.weight + common) for link in profile.values()])
            self._profiles[disease] = _Profile(np.array(list(profile), dtype=np.intp), chances, _entropy(chances))
        return self._profiles[disease]


def _entropy(chances: np.ndarray) -> np.ndarray:
    chances = chances.clip(1e-12, 1 - 1e-12)
    entropy: np.ndarray = -chances * np.log(chances) - (1 - chances) * np.log1p(-chances)
    return entropy
