"""A load's report as a person reads it in a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from dxgraph.etl.load_report import LoadReport
from dxgraph.reports.terminal import printable

_LINES_SHOWN, _NAMES_SHOWN = 20, 80
_GROUPS = {"new": "new", "name": "joined by name"}


def render_load(report: LoadReport, review: Path | None) -> str:
    nodes = f"nodes +{report.nodes_added:,} ~{report.nodes_changed:,} -{report.nodes_removed:,}"
    edges = f"relationships +{report.edges_added:,} ~{report.edges_changed:,} -{report.edges_removed:,}"
    summary = f"{nodes}, {edges}" if report.changed else "nothing changed"
    where = f"All are in {review}." if review else "--review FILE writes them all to a table."
    lines = [f"{report.source}: {summary}{' (dry run)' if report.dry_run else ''}"]
    lines += _first([f"{notice.kind}: {notice.subject}: {notice.message}" for notice in report.notices], where)
    lines += _first([f"joined: {j.label} {j.name}: {j.message}" for j in report.joins if j.how not in _GROUPS], where)
    if report.dry_run:
        lines += _names(report)
    if report.cases:
        effects = Counter(case.effect for case in report.changed_cases)
        counts = ", ".join(f"{count:,} {effect}" for effect, count in effects.items())
        lines.append(f"{effects.total():,} of {report.cases:,} cases change their answer{': ' * bool(counts)}{counts}.")
        lines += _first([f"{case.effect}: {case.id}: {case.message}" for case in report.changed_cases], where)
    return "\n".join(map(printable, lines))


def _first(lines: Sequence[str], where: str) -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:_LINES_SHOWN])
    if len(lines) > _LINES_SHOWN:
        yield f"  …and {len(lines) - _LINES_SHOWN:,} more. {where}"


def _names(report: LoadReport) -> Iterator[str]:
    for label in ("Disease", "Finding"):
        for how, title in _GROUPS.items():
            joins = (join for join in report.joins if (join.label, join.how) == (label, how))
            if names := [join.name + f" (as {join.concept})" * (join.concept not in ("", join.name)) for join in joins]:
                more = "…" * (len(names) > _NAMES_SHOWN)
                yield f"  {label.lower()}s {title} ({len(names):,}): {'、'.join(names[:_NAMES_SHOWN])}{more}"
