"""What to ask or check next, in a doctor's order, each chosen by its expected information."""

from typing import NamedTuple

import numpy as np

from dxgraph.domain.results import Question
from dxgraph.inference.diagnosis.assessment import Assessment
from dxgraph.inference.diagnosis.questions import BLOOD, EXAMINE, IMAGING, INVASIVE, Questions
from dxgraph.inference.noderank.network import Network

_LEADING, _NEAR, _EMERGENCIES = 4, 10, 2
# A test is cheaper than an alert, so a lethal disease is worth ruling out at this fraction of its alerting chance.
_WORTH_RULING_OUT = 0.1
_STILL_A_RIVAL = 0.01  # of the first disease's chance
_REST = 0.3  # the weight of "none of the leaders"
_DIGITS = 1  # of information, in nats; the grades bear no finer difference


class _Profile(NamedTuple):
    """A disease's findings, and for each the chance that it is there, and the entropy of that."""

    findings: np.ndarray
    chances: np.ndarray
    entropies: np.ndarray


class NextSteps:
    def __init__(self, network: Network, questions: Questions) -> None:
        self._network, self._questions = network, questions
        self._profiles: dict[int, _Profile] = {}
        self._familiarity = np.bincount([link.finding for link in network.links], minlength=len(questions.stages))
        self._decisive: dict[int, list[int]] = {}

    def after(self, assessment: Assessment) -> list[Question]:
        """First what would show an emergency; then one each to ask, examine, test, image, and last an invasive one."""
        order = assessment.order[self._network.diseases.curated[assessment.order]]
        if not len(order):
            return []
        chances = (assessment.scores if assessment.chances is None else assessment.chances)[order]
        shares = chances / chances.sum()
        closed = self._questions.closed(assessment.picture)
        steps = self._emergencies(order, shares, assessment, closed)
        closed[list(steps)] = True
        # With no diagnosis in sight it is too early for tests, and in an emergency too late for invasive ones.
        last = EXAMINE if assessment.main is None else IMAGING if assessment.urgent else INVASIVE
        leading = np.flatnonzero(shares[:_LEADING] >= _STILL_A_RIVAL * shares[0])
        for finding, disease in self._most_informative(order[leading], shares[leading], closed, last):
            steps[finding] = disease
        return [self._questions.about(finding, disease) for finding, disease in steps.items()]

    def _emergencies(
        self, order: np.ndarray, shares: np.ndarray, assessment: Assessment, closed: np.ndarray
    ) -> dict[int, int]:
        """The quickest test for the urgent diseases, and for lethal ones that are still in question."""
        network = self._network
        # Where nothing stands out, every disease has some small share.
        in_question = shares >= network.settings.lethal_alert * (1 if assessment.main is None else _WORTH_RULING_OUT)
        if assessment.main is not None:  # however sure the appendicitis, a young woman gets a pregnancy test
            rivals = self._questions.rivals_of(assessment.main, assessment.picture)
            in_question[:_NEAR] |= [network.diseases.names[number] in rivals for number in order[:_NEAR]]
        lethal = order[network.diseases.lethal[order] & in_question].tolist()
        steps: dict[int, int] = {}
        for disease in dict.fromkeys((*assessment.urgent[:_EMERGENCIES], *lethal[:_EMERGENCIES])):
            tests = self._decisive_tests(disease)
            # A test that has been done has had its say.
            if tests and not closed[tests[0]]:
                steps.setdefault(tests[0], disease)
        stages = self._questions.stages
        return dict(sorted(steps.items(), key=lambda step: stages[step[0]]))

    def _decisive_tests(self, disease: int) -> list[int]:
        """Its typical results that need nothing invasive: blood before imaging, and the most familiar first."""
        if disease not in self._decisive:
            stages, profile = self._questions.stages, self._questions.profile(disease)
            tests = [f for f, link in profile.items() if link.typical and BLOOD <= stages[f] <= IMAGING]
            self._decisive[disease] = sorted(
                tests, key=lambda finding: (stages[finding], -self._familiarity[finding], finding)
            )
        return self._decisive[disease]

    def _most_informative(
        self, leading: np.ndarray, shares: np.ndarray, closed: np.ndarray, last_stage: int
    ) -> list[tuple[int, int]]:
        """For each stage, the finding whose answer would say most about which of the leaders it is, if any.

        That is the mutual information H(Σ p·c) - Σ p·H(c), with c a finding's chance in each disease. Of two that say
        about as much, the one that more diseases have is the more familiar.
        """
        # Flattened, so that the runners-up keep a say when the first is all but certain.
        shares = np.sqrt(shares) / (np.sqrt(shares).sum() + _REST)
        profiles = list(map(self._profile, leading.tolist()))
        findings, chances, entropies = map(np.concatenate, zip(*profiles, strict=True))
        lengths = [len(profile.findings) for profile in profiles]
        weights = shares.repeat(lengths)
        joint = chances * weights
        overall = np.bincount(findings, joint)[findings]
        information = _entropy(overall) - np.bincount(findings, entropies * weights)[findings]
        stages = self._questions.stages[findings]
        order = np.lexsort((-joint, -self._familiarity[findings], -information.round(_DIGITS), stages))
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
            if stage <= last_stage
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
