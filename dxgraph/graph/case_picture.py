"""The clues that a saved case's picture shows beside each diagnosis.

Browser styles a node by its labels alone, and adds every relationship among the nodes that it draws. A concept cannot
look denied for one patient, and would bring a tangle with it, so each clue is a node of the case's own.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from dxgraph.domain.results import Diagnosis, Evidence

CLUE = "SavedClue"
# With the selected ones. case_link.cypher and case-graph.cypher draw the same.
_RANKS_DRAWN = 3
_FOR_SELECTED, _FOR_OTHERS, _AGAINST = 5, 2, 2
_CHARACTERS_A_LINE = 5
_PREFIXES = {
    "present": "",
    "absent": "无",
    "history": "既往",
    "family": "家族史",
    "known": "既往",
    "suspected": "疑似",
    "opinion": "初步诊断",
    "named": "提及",
    "stated": "检查示",
}


def clues(
    rank: int, diagnosis: Diagnosis, supporting: Sequence[Evidence], opposing: Sequence[Evidence]
) -> Iterator[dict[str, Any]]:
    """The weightiest evidence on each side, if the picture has this diagnosis."""
    if not diagnosis.selected and rank > _RANKS_DRAWN:
        return
    most = _FOR_SELECTED if diagnosis.selected else _FOR_OTHERS
    for side, items, count in (("for", supporting, most), ("against", opposing, _AGAINST)):
        for item in sorted(items, key=lambda item: -item.share)[:count]:
            caption = f"{_PREFIXES.get(item.basis, item.basis)} {_wrapped(item.finding)}".strip()
            yield {"name": caption, "finding": item.finding, "basis": item.basis, "side": side, "share": item.share}


def _wrapped(name: str) -> str:
    """Browser breaks a caption only at spaces, and would cut 升高 or 降低 off the end of a long one."""
    width = math.ceil(len(name) / math.ceil(len(name) / _CHARACTERS_A_LINE))
    return " ".join(name[start : start + width] for start in range(0, len(name), width))
