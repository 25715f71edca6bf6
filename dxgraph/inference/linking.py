"""A hospital's names and codes for diagnoses become the graph's diseases."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from dxgraph.domain.characters import key_of
from dxgraph.domain.notes import Note
from dxgraph.domain.records import Label, Record
from dxgraph.errors import InputError
from dxgraph.files.rows import read_rows
from dxgraph.text.lexicon import wordings
from dxgraph.text.reader import Reader

_LABEL_HEADERS, _DISEASE_HEADERS = ("label", "原名称", "诊断名称"), ("disease", "标准名称", "疾病")
# The disease that such a phrase names is doubted, or is over.
_NOT_CURRENT = re.compile(r"[?？]|待排|待查|待除外|可能|疑似|可疑|不除外|术后$|切除|病史|个人史|家族史")
_LEAST_CERTAIN_FIRST = ("", "wording", "code", "mapping", "name")
_PHRASES = re.compile(r"[,，;；、]")
_QUALIFIED = re.compile(
    r"(?P<name>\w{2,20}?)[-(,]?(?P<qualifier>非\w{1,5}[性型])\)?|(?P<first_qualifier>非\w{1,5}?[性型])(?P<later_name>\w{2,20})"
)
_DENIAL = re.compile(
    r"(?:非|不伴有?|无|未(?:见|合并|发生)?|已?排除|(?<!不)除外)(\w{1,6}?[性型]|\w+)|(?<=[(,])(\w+?)(?:阴性|已排除|已?除外)"
)
_DENIED_WORD = re.compile(r"[^\W或及和与性型]{2,}")


class Linker:
    """In order of trust: the mapping table, a name or alias, diseases named inside the label, then a code."""

    def __init__(self, reader: Reader, mapping: Path | None = None) -> None:
        self._reader, self._diseases = reader, reader.knowledge.labelled("Disease")
        # Where a network stops at 急性胰腺炎, its subtypes may be mere findings, which stand for it all the same.
        self._meant = reader.hierarchy.nearest_among(self._diseases.keys())
        self._names: dict[str, int] = {}
        for wording, place, _ in sorted(wordings(reader.knowledge), key=lambda found: found[2] != "curated"):
            if place in self._meant:
                self._names.setdefault(key_of(wording), self._meant[place])
        self._codes: dict[str, set[int]] = defaultdict(set)
        for place in self._diseases:
            code = self._code(place)
            for length in {len(code), 5, 3} if code else ():
                self._codes[code[:length]].add(place)
        self._mapping = self._read_mapping(mapping) if mapping else {}
        self._linked: dict[Label, list[Label]] = {}

    def link_records(self, records: Iterable[Record]) -> list[Record]:
        return [replace(r, labels=self.link(r.labels), differentials=self.link(r.differentials)) for r in records]

    def link(self, labels: Sequence[Label]) -> tuple[Label, ...]:
        for label in labels:
            if label not in self._linked:
                how, places = self._find(label)
                self._linked[label] = [
                    Label(label.name, label.codes, self._diseases[place].name, self._code(place) or None, how)
                    for place in places
                ] or [label]
        return tuple(linked for label in labels for linked in self._linked[label])

    def _find(self, label: Label) -> tuple[str, list[int]]:
        for written in (label.name, *label.codes):
            if key_of(written) in self._mapping:
                return "mapping", self._mapping[key_of(written)]
        if (place := self._names.get(key_of(label.name))) is not None:
            return "name", [place]
        if reordered := [self._names[name] for name in _reordered(label.name) if name in self._names]:
            return "wording", reordered[:1]
        named, coded = (
            [place for place in places if not self._is_denied(place, label.name)]
            for places in (self._named_in(label.name), self._by_code(label.codes))
        )
        # 肝囊肿 and 脂肪肝 share a category, so a code that fits a disease in the name says which comes first, no more.
        categories = {code[:3]: order for order, code in enumerate(label.codes)}
        named.sort(key=lambda place: categories.get(self._code(place)[:3], len(label.codes)))
        if named and (not coded or self._code(named[0])[:3] in categories):
            return "wording", named
        return "code", coded

    def _named_in(self, name: str) -> list[int]:
        found: list[int] = []
        for phrase in _PHRASES.split(name):
            if phrase and not _NOT_CURRENT.search(phrase):
                # As an examination's statement, so that a name may be composed of its parts: 直肠中分化腺癌.
                read = self._reader.read(Note("", f"辅助检查：{phrase}"))
                found += [
                    self._meant[named.concept]
                    for named in read.observations
                    if named.concept in self._meant and named.status not in ("absent", "family")
                ]
        specific = self._reader.hierarchy.most_specific(set(found))
        return [place for place in dict.fromkeys(found) if place in specific]

    def _is_denied(self, place: int, label: str) -> bool:
        """急性肝炎 alone stands for 急性病毒性肝炎, but not in a label that says 非病毒性."""
        concepts, text = self._reader.knowledge.concepts, key_of(label)
        names = [key_of(concepts[kin].name) for kin in (place, *self._reader.hierarchy[place])]
        denied = {word for denial in _DENIAL.finditer(text) for word in _DENIED_WORD.findall(denial[1] or denial[2])}
        affirmed = _DENIAL.sub(" ", text)
        return any(
            word not in affirmed and re.search(f"(?<![不失]){word}", _DENIAL.sub(" ", name))
            for word in denied
            for name in names
        )

    def _by_code(self, codes: Sequence[str]) -> list[int]:
        """The one most general disease under the code. A shorter code serves only if that disease is unspecified."""
        for length in (None, 7, 5, 3):
            for code in codes:
                places = self._codes.get(code[:length], set())
                roots = [place for place in places if places.isdisjoint(self._reader.hierarchy[place])]
                if len(roots) == 1:
                    own = self._code(roots[0])
                    whole = own[4:5] in ("", "9", "X") if len(code[:length]) == 3 else own[5:] in ("", "00")
                    if whole or own == code[:length]:
                        return roots
        return []

    def _code(self, place: int) -> str:
        return str(self._diseases[place].properties.get("icd10") or "").upper().rstrip("+*")

    def _read_mapping(self, path: Path) -> Mapping[str, list[int]]:
        """A row with no disease says nothing, so that a list of the unlinked can be filled in bit by bit."""
        mapping = {}
        for row in read_rows(path, (*_LABEL_HEADERS, *_DISEASE_HEADERS)):
            label, diseases = (
                next((row.cells[h] for h in headers if h in row.cells), None)
                for headers in (_LABEL_HEADERS, _DISEASE_HEADERS)
            )
            if label is None or diseases is None:
                raise InputError(f"{row.origin}: a mapping table needs the columns `label` and `disease`.")
            names = [] if diseases == "-" else [name for name in diseases.split("|") if name.strip()]
            if unknown := [name for name in names if key_of(name) not in self._names]:
                raise InputError(f"{row.origin}: the graph has no disease named {unknown[0]}.")
            if label and diseases:
                mapping[key_of(label)] = [self._names[key_of(name)] for name in names]
        return mapping


def _reordered(label: str) -> list[str]:
    """急性肝炎（非病毒性） with its qualifier at each place in the name, of which one gives 急性非病毒性肝炎."""
    if not (match := _QUALIFIED.fullmatch(key_of(label))):
        return []
    name, qualifier = match["name"] or match["later_name"], match["qualifier"] or match["first_qualifier"]
    return [name[:at] + qualifier + name[at:] for at in range(len(name))]


class LabelLink(NamedTuple):
    """A row of a mapping table. `disease` is empty if the label is unlinked, and `|` parts those of a compound."""

    label: str
    disease: str
    how: str
    codes: str
    records: int


def links_of_labels(records: Iterable[Record]) -> list[LabelLink]:
    counts: Counter[tuple[str, str, str]] = Counter()
    codes: dict[str, set[str]] = defaultdict(set)
    for record in records:
        for name in {label.written for label in record.labels}:
            own = [label for label in record.labels if label.written == name]
            counts[name, "|".join(dict.fromkeys(filter(None, (label.disease for label in own)))), own[0].how or ""] += 1
            codes[name].update(own[0].codes)
    links = [LabelLink(*key, " ".join(sorted(codes[key[0]])), count) for key, count in counts.items()]
    return sorted(links, key=lambda link: (_LEAST_CERTAIN_FIRST.index(link.how), -link.records, link.label))


def unlinked(records: Iterable[Record]) -> list[tuple[str, int]]:
    """Each label that names no disease in the graph, with its number of records, commonest first."""
    return [(link.label, link.records) for link in links_of_labels(records) if not link.disease]
