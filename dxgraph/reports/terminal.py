"""Results as a person reads them in a terminal."""

from collections.abc import Iterable, Iterator
from functools import singledispatch

from dxgraph.domain.results import Diagnoses, Diagnosis, Evidence, Extraction, Result

_EXPLAINED, _EVIDENCE_SHOWN = 3, 8
# A note or an id must not be able to move the cursor or recolour the terminal.
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def render(result: Result) -> str:
    kept = "".join(f"  {name}: {cell}" for name, cell in result.kept.items())
    body = [f"Error: {result.error}"] if result.error else result_lines(result)
    link = [f"Evidence in Browser: {result.link}"] if isinstance(result, Diagnoses) and result.link else []
    return "\n".join(map(printable, (f"── {result.id}{kept}", *body, *link, "")))


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


@singledispatch
def result_lines(result: Result) -> Iterable[str]:
    """A predictor's own lines. Each type of result registers its function."""
    raise NotImplementedError(f"{type(result).__name__} has no terminal form.")


@result_lines.register
def _extraction_lines(result: Extraction) -> Iterator[str]:
    for mention in result.mentions:
        cue = f"  ({mention.cue})" if mention.cue else ""
        span, name = (
            f"{mention.start:>5}-{mention.end:<5}",
            mention.name if mention.concept or mention.sign or mention.examination else mention.label,
        )
        yield f"{span} {mention.status:<8} {name}  ← {mention.text}{cue}"
    if not result.mentions:
        yield "No finding was read."
    yield from (f"Warning: {found.text}: {found.problem}" for found in result.measurements if found.problem)
    yield from (f"Warning: {warning}" for warning in result.warnings)


@result_lines.register
def _diagnoses_lines(result: Diagnoses) -> Iterator[str]:
    yield from alert_lines(result)
    for rank, diagnosis in enumerate(result.diagnoses, 1):
        yield from _diagnosis_lines(rank, diagnosis)
    if result.department:
        yield f"Department: {result.department}"
    for opinion in result.opinions:
        yield f"Referring opinion: {opinion.name}" + (", but the findings point elsewhere" if opinion.disputed else "")
    for question in result.ask_next:
        where = f" ({'、'.join(question.examinations)})" if question.examinations else ""
        yield f"Check next: {question.finding}{where} would favour {question.favours}"
    yield from (f"Warning: {warning}" for warning in result.warnings)


def alert_lines(result: Diagnoses) -> Iterator[str]:
    """What goes above a ranking, whichever method made it."""
    if result.critical:
        yield "Critical values: " + "、".join(value.finding for value in result.critical)
    if result.urgent:
        yield "Urgent, do not miss: " + "、".join(disease.name for disease in result.urgent)
    if result.alarms:
        yield "Alarm findings: " + "、".join(alarm.finding for alarm in result.alarms)
    if result.notice:
        yield result.notice


def _diagnosis_lines(rank: int, diagnosis: Diagnosis) -> Iterator[str]:
    mark = f"  selected{f' ({diagnosis.role})' if diagnosis.role else ''}" if diagnosis.selected else ""
    merit = (
        f"score {diagnosis.score:.2f}" if diagnosis.probability is None else f"probability {diagnosis.probability:.2f}"
    )
    yield f"{rank:>2}. {diagnosis.name}  {diagnosis.icd10 or ''}  {merit}{mark}"
    if rank <= _EXPLAINED or diagnosis.selected:
        yield "      for: " + _listed(diagnosis.evidence, with_shares=True)
        if diagnosis.against:
            yield "      against: " + _listed(diagnosis.against, with_shares=False)
        if review := diagnosis.review:
            yield f"      reviewed: {review}"


def _listed(evidence: list[Evidence], with_shares: bool) -> str:
    shown = [item.described + (f" {item.share:.2f}" * with_shares) for item in evidence[:_EVIDENCE_SHOWN]]
    return ", ".join(shown) + (f" and {len(evidence) - len(shown)} more" if len(evidence) > len(shown) else "")
