"""Scoring each diagnosis tree on a note."""

import math
from collections.abc import Iterator, Mapping

from dxgraph.domain.classification import ScoredNode, ScoredTree, TreeDiagnoses
from dxgraph.domain.notes import Note
from dxgraph.domain.results import Diagnosis, Evidence, Result
from dxgraph.inference.diagnosis.picture import ClinicalPicture
from dxgraph.inference.diagnosis.predictor import Diagnoser
from dxgraph.inference.expert.trees import Branch, Tree
from dxgraph.inference.extraction import mentions_of
from dxgraph.text.reader import ReadNote

BELOW_THRESHOLD = "No tree scores above its threshold. The expert system knows only the diseases that have a tree."
Span = tuple[int, int]


class ExpertSystem:
    """The trees alone rank and select. Urgent diseases, critical values and alarms are the graph's."""

    result_type: type[Result] = TreeDiagnoses

    def __init__(self, diagnoser: Diagnoser, trees: Mapping[int, Tree], with_mentions: bool = False) -> None:
        self._diagnoser, self.trees, self._with_mentions = diagnoser, trees, with_mentions
        self._concepts = diagnoser.reader.knowledge.concepts
        self.knowledge_hash = diagnoser.knowledge_hash
        self.options: object = [diagnoser.options, "expert", repr(trees), with_mentions]

    def detailed(self) -> "ExpertSystem":
        return ExpertSystem(self._diagnoser, self.trees, with_mentions=True)

    def predict(self, notes: list[Note]) -> list[Result]:
        reads = self._diagnoser.batch_reader.read(notes)
        return [self.diagnose(note, read) for note, read in zip(notes, reads, strict=True)]

    def diagnose(self, note: Note, read: ReadNote) -> TreeDiagnoses:
        network = self._diagnoser.network
        picture = self._diagnoser.pictures.build(read)
        spans, past = self._findings_in(picture)
        named = (place for place, basis in picture.names.items() if basis == "stated")
        stated = {kin for place in named for kin in (place, *network.hierarchy[place])}
        found = []
        for place, tree in self.trees.items():
            # A disease's own name counts only where an examination states it: an old attack is not today's.
            held = {finding: span for finding, span in spans.items() if finding != place or place in stated}
            root = self._scored(self._concepts[place].name, tree.root, held)
            if root.score:
                evidence = [
                    Evidence(
                        self._concepts[leaf].name,
                        "history" if leaf in past else "present",
                        "tree",
                        round(part / root.score, 3),
                        *_known(held[leaf]),
                    )
                    for leaf, part in sorted(_parts(tree.root, root, held), key=lambda pair: -pair[1])
                ]
                number = network.diseases.number[place]
                code, urgency = network.diseases.codes[number], network.diseases.urgencies[number]
                diagnosis = Diagnosis(root.name, code, root.score, root.score > tree.threshold, urgency, evidence, [])
                found.append((diagnosis, ScoredTree(root, tree.threshold)))
        found.sort(key=lambda pair: (not pair[0].selected, -pair[0].score, pair[0].name))
        found = found[: network.settings.top]
        usual = self._diagnoser.diagnose(note, read)
        return TreeDiagnoses(
            id=note.id,
            knowledge=self.knowledge_hash,
            kept=note.kept,
            diagnoses=[diagnosis for diagnosis, _ in found],
            trees=[tree for _, tree in found],
            urgent=usual.urgent,
            critical=usual.critical,
            alarms=usual.alarms,
            warnings=usual.warnings,
            notice=None if found and found[0][0].selected else BELOW_THRESHOLD,
            mentions=mentions_of(note.text, read, self._concepts) if self._with_mentions else [],
        )

    def _findings_in(self, picture: ClinicalPicture) -> tuple[dict[int, Span], set[int]]:
        """Where each finding that holds is stated, itself or by a subtype; and which of them only in the past."""
        hierarchy = self._diagnoser.network.hierarchy
        spans: dict[str, dict[int, Span]] = {"present": {}, "history": {}}
        for (place, basis), found in picture.seen.items():
            if basis in spans and place in picture.held:
                for kin in (place, *hierarchy[place]):
                    spans[basis].setdefault(kin, (found.start, found.end))
        return spans["history"] | spans["present"], spans["history"].keys() - spans["present"].keys()

    def _scored(self, name: str, branch: Branch, held: Mapping[int, Span]) -> ScoredNode:
        """A branch scores the sum of its children, or its cap if that is less."""
        children = [
            *(self._scored(*named, held) for named in branch.branches.items()),
            *(
                ScoredNode(self._concepts[leaf].name, score * (leaf in held), score)
                for leaf, score in branch.leaves.items()
            ),
        ]
        cap = None if math.isinf(branch.cap) else branch.cap
        return ScoredNode(name, min(sum(child.score for child in children), branch.cap), cap, children)


def _parts(branch: Branch, scored: ScoredNode, held: Mapping[int, Span]) -> Iterator[tuple[int, float]]:
    """Each present finding's part of the branch's score: a cap shrinks all that are under it alike."""
    if scored.score:
        kept = scored.score / sum(child.score for child in scored.children)
        for inner, child in zip(branch.branches.values(), scored.children, strict=False):
            yield from ((leaf, part * kept) for leaf, part in _parts(inner, child, held))
        yield from ((leaf, score * kept) for leaf, score in branch.leaves.items() if leaf in held)


def _known(span: Span) -> tuple[int, int, tuple[Span]] | tuple[None, None, tuple[()]]:
    """An age from a column has no span."""
    return (*span, (span,)) if span[1] > span[0] else (None, None, ())
