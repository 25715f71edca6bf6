"""The answer of a query or an analysis."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import pandas

AnalysisKind = Literal["central", "similar", "communities", "confusable", "paths", "coverage"]


@dataclass(frozen=True)
class Table:
    """Each row maps the columns to plain values. `changes` counts what a query wrote, as in `nodes_created`."""

    columns: Sequence[str]
    rows: Sequence[Mapping[str, Any]]
    changes: Mapping[str, int] = field(default_factory=dict)

    def __iter__(self) -> Iterator[Mapping[str, Any]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def to_frame(self) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame(self.rows, columns=self.columns)
