"""TCM records become KDSD's graph: findings and chief complaints linked to locations and natures, with counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dxgraph.domain.facts import Fact, Node, Ref, Source
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.tcm import TcmRecord
from dxgraph.etl.load_report import Notice
from dxgraph.text.syndrome_names import SyndromeNames, bare_name
from dxgraph.text.tcm import TcmReader

# Wording that fewer patients share may identify one of them, and teaches nothing.
FEWEST_PATIENTS = 3
# A finding belongs to a new syndrome if this share of its records have it.
_TYPICAL = 0.3


class _Case(NamedTuple):
    """`findings` says of each whether it is in the chief complaint."""

    patient: str
    findings: dict[str, bool]
    elements: set[int]
    syndromes: dict[str, tuple[int, ...]]


def records_source(records: Sequence[TcmRecord], curated: Knowledge, name: str) -> tuple[Source, list[Notice]]:
    """A source of the reference tier, and what to report. The records are read with the `curated` knowledge."""
    reader, names = TcmReader(curated), SyndromeNames(curated)
    cases = [_case(record, reader, names) for record in records]
    known = {finding.name for finding in curated.labelled("Finding").values()}
    kept = known | _shared((case.patient, case.findings) for case in cases)
    cases = [case._replace(findings={f: first for f, first in case.findings.items() if f in kept}) for case in cases]
    facts = [*_counts(cases, curated, names), *_new_syndromes(cases, curated)]
    ends = {end for fact in facts for end in (fact.start, fact.end)}
    nodes = [Node(*end) for end in sorted(ends) if end.label != "Element"]
    unlabelled = sum(not case.elements for case in cases)
    learned = sum(node.label == "Finding" and node.name not in known for node in nodes)
    summary = f"{len(cases):,} read, of which {unlabelled:,} name no element. {learned:,} wordings became new findings."
    written = (n for r in records for n in (*(label.name for label in r.labels), *r.locations, *r.natures))
    notices = [Notice("counted", "records", summary), *undivided(written, names)]
    return Source(name, "reference", nodes, facts, vocabulary="tcm"), notices


def undivided(written: Iterable[str], names: SyndromeNames) -> list[Notice]:
    """The names that give no element, commonest first, and then those with a part that gives none."""
    counted = [(name, count, names.decompose(name)) for name, count in Counter(written).most_common()]
    notices = [Notice("undivided", n[:40], f"No element is known in it ({c:,}×).") for n, c, d in counted if not d[0]]
    return notices + [
        Notice("undivided", name, f"{parts.rest} was left out of it ({count:,}×).")
        for name, count, parts in counted
        if parts.elements and parts.rest
    ]


def _case(record: TcmRecord, reader: TcmReader, names: SyndromeNames) -> _Case:
    read, concepts = reader.read(record.note, unread=True), reader.knowledge.concepts
    seen = [(concepts[found.finding].name, found.in_complaint) for found in read.findings] + read.unread
    parts = {f"{bare_name(label.name)}证": names.decompose(label.name) for label in record.labels}
    new = {name: part.elements for name, part in parts.items() if part.syndrome is None and part.elements}
    return _Case(record.patient, dict(sorted(seen)), names.labels(record), new)


def _shared(wordings: Iterable[tuple[str, Iterable[str]]]) -> set[str]:
    patients = Counter(text for _, text in {(patient, text) for patient, texts in wordings for text in texts})
    return {text for text, count in patients.items() if count >= FEWEST_PATIENTS}


def _counts(cases: list[_Case], curated: Knowledge, names: SyndromeNames) -> Iterator[Fact]:
    """`records` counts only those with an element of the same kind, since many names give no location."""
    together: Counter[tuple[str, int]] = Counter()
    complaints: Counter[tuple[str, int]] = Counter()
    totals: Counter[tuple[str, str]] = Counter()
    for case in cases:
        kinds = {names.kinds[element] for element in case.elements}
        totals.update((finding, kind) for finding in case.findings for kind in kinds)
        pairs = [(finding, element) for finding in case.findings for element in case.elements]
        together.update(pairs)
        complaints.update(pair for pair in pairs if case.findings[pair[0]])
    for (finding, element), count in sorted(together.items()):
        counts = {"count": count, "complaints": complaints[finding, element]}
        counts["records"] = totals[finding, names.kinds[element]]
        yield Fact(Ref("Finding", finding), "SUGGESTS", Ref("Element", curated.concepts[element].name), counts)


def _new_syndromes(cases: list[_Case], curated: Knowledge) -> Iterator[Fact]:
    members: dict[str, list[_Case]] = defaultdict(list)
    for case in cases:
        for name in case.syndromes:
            members[name].append(case)
    for name in sorted(_shared((case.patient, case.syndromes) for case in cases)):
        syndrome = Ref("Syndrome", name)
        for element in members[name][0].syndromes[name]:
            yield Fact(syndrome, "HAS_ELEMENT", Ref("Element", curated.concepts[element].name))
        for finding, count in sorted(Counter(finding for case in members[name] for finding in case.findings).items()):
            if count >= max(2, _TYPICAL * len(members[name])):
                yield Fact(Ref("Finding", finding), "SEEN_IN", syndrome, {"count": count})
