"""What the records suggest that the graph lacks. Nothing here is applied: it is a table for a clinician to review."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import fuzz, process
from scipy.stats import hypergeom

from dxgraph.domain.network import CIRCUMSTANCE_KINDS, RESULT_KINDS
from dxgraph.inference.diagnosis.learning.study import Study
from dxgraph.inference.extraction import unread_spans
from dxgraph.inference.privacy import SEVERAL_PATIENTS, anonymous_text
from dxgraph.text.lexicon import NAMED_LABELS, wordings
from dxgraph.text.similarity import DECISIVE

_WORDING = re.compile(r"[\u4e00-\u9fff]{3,12}")
_LEAD_IN = re.compile(r"^(?:患者|自觉|自诉|出现|伴有|并|伴|有|感)+")
_DENIED_OR_NORMAL = re.compile(r"[无未否不]|正常|居中|对称|存在|自[动主如]|光滑|等圆|切题|[可好佳常清楚齐软平]$")
_ALIKE, _LEAST_SHARE, _COMMON_SHARE, _LEAST_LIFT = 70, 0.25, 0.5, 4.0
# Thousands of pairs are tried, so one that chance gives more often than this is noise.
_CHANCE = 0.0005


class Proposal(NamedTuple):
    """An `edge` from `finding` to `disease`; a `wording` that is an `alias` of either; or a new `finding`."""

    proposal: str
    disease: str
    finding: str
    wording: str
    grade: str
    patients: int
    reason: str


def proposals_of(study: Study) -> list[Proposal]:
    """Each rests on several patients. Those with the most come first."""
    having: dict[str, set[str]] = defaultdict(set)
    for record in study.records:
        for disease in filter(None, (label.disease for label in record.labels)):
            having[disease].add(record.patient)
    contrast = _Contrast(having, len(set(study.classes.patients)))
    found = [*_edges(study, contrast), *_label_aliases(study), *_wordings(study, contrast)]
    return sorted(found, key=lambda proposal: (proposal.proposal, -proposal.patients, proposal))


class _Contrast(NamedTuple):
    having: dict[str, set[str]]
    everyone: int

    def typical(self, disease: str, showing: set[str]) -> tuple[int, float, str] | None:
        """Patients, their share and a reason, if something is far commoner with the disease than without it."""
        ill = self.having[disease]
        both, others = len(ill & showing), self.everyone - len(ill)
        share, elsewhere = both / len(ill), (len(showing) - both + 0.5) / (others + 1)
        if both < SEVERAL_PATIENTS or share < _LEAST_SHARE or share < _LEAST_LIFT * elsewhere:
            return None
        if hypergeom.sf(both - 1, self.everyone, len(ill), len(showing)) > _CHANCE:
            return None
        return both, share, f"in {both} of {len(ill)} patients with it, and {len(showing) - both} of {others} without"


def _edges(study: Study, contrast: _Contrast) -> Iterator[Proposal]:
    diagnoser, network = study.diagnoser, study.diagnoser.network
    concepts, names = diagnoser.reader.knowledge.concepts, network.diseases.names
    showing: dict[int, set[str]] = defaultdict(set)
    for record, read in zip(study.records, study.reads, strict=True):
        for place, basis in diagnoser.pictures.build(read).seen:
            if basis == "present" and concepts[place].label == "Finding":
                showing[place].add(record.patient)
    for place, patients in showing.items():
        kind = concepts[place].properties.get("kind")
        if len(patients) >= SEVERAL_PATIENTS and kind not in CIRCUMSTANCE_KINDS:
            reached = {names[target] for target in network.targets[network.reach((place, "present")).active]}
            for disease in contrast.having.keys() - reached:
                if typical := contrast.typical(disease, patients):
                    count, share, reason = typical
                    grade = "occasional" if share < _COMMON_SHARE else "exam" if kind in RESULT_KINDS else "common"
                    yield Proposal("edge", disease, concepts[place].name, "", grade, count, reason)


def _label_aliases(study: Study) -> Iterator[Proposal]:
    patients: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for record in study.records:
        for label in record.labels:
            is_single = sum(other.name == label.name for other in record.labels) == 1
            if label.name and label.disease and label.how in ("code", "mapping") and is_single:
                patients[label.disease, label.name, label.how].add(record.patient)
    for (disease, name, how), holders in patients.items():
        if len(holders) >= SEVERAL_PATIENTS:
            yield Proposal("alias", disease, "", name, "", len(holders), f"a label that only its {how} linked")


def _wordings(study: Study, contrast: _Contrast) -> Iterator[Proposal]:
    """Clauses that gave no finding: like a known wording, or typical of a disease."""
    knowledge = study.diagnoser.reader.knowledge
    known = {text: knowledge.concepts[place] for text, place, tier in wordings(knowledge) if tier == "curated"}
    choices = [text for text, concept in known.items() if concept.label in NAMED_LABELS]
    showing: dict[str, set[str]] = defaultdict(set)
    for record, read in zip(study.records, study.reads, strict=True):
        text = anonymous_text(record.note.text, record.identity)
        for start, end in unread_spans(read):
            phrase = _LEAD_IN.sub("", text[start:end].strip().strip(" ,.。;、"))
            if _WORDING.fullmatch(phrase) and not _DENIED_OR_NORMAL.search(phrase) and phrase not in known:
                showing[phrase].add(record.patient)
    for phrase, patients in showing.items():
        if len(patients) < SEVERAL_PATIENTS:
            continue
        alike = (text for text, _, _ in process.extract(phrase, choices, scorer=fuzz.ratio, score_cutoff=_ALIKE))
        # 心律齐 is very like 心律不齐.
        if best := next((text for text in alike if DECISIVE.isdisjoint(set(text) ^ set(phrase))), None):
            concept = known[best]
            disease, finding = (concept.name, "") if concept.label == "Disease" else ("", concept.name)
            yield Proposal("alias", disease, finding, phrase, "", len(patients), f"not read, and like {best}")
        else:
            for disease in contrast.having:
                if typical := contrast.typical(disease, patients):
                    yield Proposal("finding", disease, "", phrase, "", typical[0], f"not read; {typical[2]}")
