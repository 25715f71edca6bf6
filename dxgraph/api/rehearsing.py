"""A dry run of a load, and the labelled cases whose answer it would change."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple

from dxgraph.api.labelled import linker_of
from dxgraph.domain.facts import Source
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.network import NETWORK
from dxgraph.domain.records import Record, titles
from dxgraph.etl import loading
from dxgraph.etl.load_report import ChangedCase, LoadReport
from dxgraph.etl.mistakes.validating import validated_part, warn_after_load
from dxgraph.files.label_columns import LabelOptions
from dxgraph.graph.bulk import collector_paused
from dxgraph.graph.connection import Graph, Transaction
from dxgraph.graph.knowledge import knowledge_in
from dxgraph.graph.projections import page_rank
from dxgraph.inference.diagnosis.predictor import Diagnoser
from dxgraph.inference.extraction import BatchReader
from dxgraph.inference.noderank.network import Network
from dxgraph.inference.noderank.settings import Settings
from dxgraph.text.reader import Reader

_EFFECTS = ("now wrong", "alert lost", "changed", "now right")


class _Answer(NamedTuple):
    """It is `right` if its main diagnosis is one of the labels, or a subtype of one."""

    main: str | None
    urgent: tuple[str, ...]
    right: bool

    def shown(self, other: "_Answer") -> str:
        urgent = "、".join(name for name in self.urgent if name not in other.urgent)
        return (self.main or "no diagnosis") + f" [urgent: {urgent}]" * bool(urgent)


def rehearse(
    graph: Graph,
    sources: Sequence[Source],
    reset: bool,
    due: Sequence[Source],
    records: Sequence[Record],
    labelling: LabelOptions | None,
) -> list[LoadReport]:
    """The last report has the cases, since they are diagnosed with all of the sources."""
    if not records and not any(source.tier == "curated" for source in sources):
        return loading.rehearse(graph, sources, reset, due)
    seen: list[Knowledge] = []
    observations = count()

    def observe(transaction: Transaction) -> None:
        parts = warn_after_load(transaction, sources) if next(observations) else []
        if records:
            network = next((part for part in parts if part.scope == NETWORK), None)
            seen.append(knowledge_in(network or validated_part(transaction, NETWORK)[0]))

    *reports, last = loading.rehearse(graph, sources, reset, due, observe)
    if not records:
        return [*reports, last]
    changed = []
    if seen[0].hash != seen[1].hash:
        before, after = (_answers(graph, knowledge, records, labelling) for knowledge in seen)
        changed = [_changed(*case) for case in zip(records, before, after, strict=True) if case[1][:2] != case[2][:2]]
    changed.sort(key=lambda case: _EFFECTS.index(case.effect))
    return [*reports, replace(last, cases=len(records), changed_cases=changed)]


@collector_paused()
def _answers(
    graph: Graph, knowledge: Knowledge, records: Sequence[Record], labelling: LabelOptions | None
) -> list[_Answer]:
    if not knowledge.labelled("Disease"):
        return [_Answer(None, (), False)] * len(records)
    reader, network = Reader(knowledge), Network(knowledge, Settings(), partial(page_rank, graph))
    diagnoser, diseases = Diagnoser(BatchReader(reader), network), network.diseases
    answers = []
    for record in linker_of(reader, labelling).link_records(records):
        assessment = diagnoser.assess(reader.read(record.note))
        urgent = tuple(sorted(diseases.names[number] for number in assessment.urgent))
        if assessment.main is None:
            answers.append(_Answer(None, urgent, False))
            continue
        kin = {diseases.names[number] for number in (assessment.main, *diseases.ancestors[assessment.main])}
        answers.append(_Answer(diseases.names[assessment.main], urgent, not kin.isdisjoint(titles(record.labels))))
    return answers


def _changed(record: Record, before: _Answer, after: _Answer) -> ChangedCase:
    labelled = "、".join(titles(record.labels))
    case = ChangedCase(record.note.id, "changed", labelled, before.shown(after), after.shown(before))
    if before.right != after.right:
        return case._replace(effect="now right" if after.right else "now wrong")
    return case._replace(effect="alert lost") if set(before.urgent) - set(after.urgent) else case
