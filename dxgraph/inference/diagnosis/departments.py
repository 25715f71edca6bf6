"""Which diseases a department treats, however a hospital names it, and which department a disease points to."""

import re
from collections.abc import Mapping

import numpy as np

from dxgraph.domain.characters import key_of
from dxgraph.domain.knowledge import Knowledge
from dxgraph.errors import InputError
from dxgraph.inference.noderank.diseases import Diseases
from dxgraph.text.cues import word_lists

_WARD_NUMBER = re.compile(r"[\d一二三四五六七八九十ⅰⅱⅲⅳⅴ]")
_CHILDREN, _ADULT = "儿科", 14  # years
_ANY_DISEASE = ""
"""The kind, in departments.csv, of those that see patients of every specialty: 急诊科, 儿科, ICU."""


class Departments:
    """A subtype with no `departments` has those of the disease above it."""

    def __init__(self, knowledge: Knowledge, diseases: Diseases) -> None:
        own = [_listed(knowledge.concepts[place].properties) for place in diseases.places]
        self._of = [
            next(filter(None, (own[kin] for kin in (number, *above))), [])
            for number, above in enumerate(diseases.lineages)
        ]
        self._known = {key_of(name): name for number in np.flatnonzero(diseases.curated) for name in self._of[number]}
        kinds = word_lists("departments.csv")
        self._wordings = {key_of(wording): kind for kind, wordings in kinds.items() for wording in wordings}
        self._elsewhere: dict[frozenset[str], np.ndarray] = {}

    def meant(self, written: str) -> frozenset[str] | None:
        """心内二科 is 心血管内科. Empty for a department that sees every disease, and None for an unknown one."""
        key = _WARD_NUMBER.sub("", key_of(written))
        found = [wording for wording in self._wordings if wording in key]
        special = [wording for wording in found if self._wordings[wording] != _ANY_DISEASE]
        if special:
            return frozenset(self._wordings[max(special, key=len)].split("|"))
        # A user's own 移植外科 says more than the 外科 in it.
        if (own := self._known.get(key_of(written))) and not key.startswith(tuple(found)):
            return frozenset([own])
        return frozenset() if found else None

    def require(self, written: str) -> None:
        if self.meant(written) is None:
            raise InputError(
                f"No disease belongs to {written}. The departments are: {'、'.join(self._known.values())}."
            )

    def elsewhere(self, written: str | None) -> np.ndarray:
        """Marks the diseases that only other departments treat."""
        meant = (written and self.meant(written)) or frozenset()
        if meant not in self._elsewhere:
            self._elsewhere[meant] = np.array([bool(meant and own) and meant.isdisjoint(own) for own in self._of])
        return self._elsewhere[meant]

    def of(self, disease: int, written: str | None, age: float | None) -> str | None:
        """The patient's own department if it treats the disease, then a child's, then the usual one."""
        own = self._of[disease]
        preferred = [
            *sorted((written and self.meant(written)) or ()),
            *[_CHILDREN] * (age is not None and age < _ADULT),
        ]
        return next((name for name in preferred if name in own), next(iter(own), None))


def _listed(properties: Mapping[str, object]) -> list[str]:
    value = properties.get("departments")
    return [name for name in (value if isinstance(value, list | tuple) else [value]) if isinstance(name, str)]
