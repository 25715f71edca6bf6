"""Which absent edges may be proposed: those that the schema allows, and the graph neither denies nor implies."""

from collections import defaultdict
from collections.abc import Iterable
from math import inf
from typing import NamedTuple, TypeVar

from dxgraph.domain.hierarchy import Hierarchy
from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.patient import parse_sex
from dxgraph.embeddings.graphs import entity_of
from dxgraph.graph.identity import NodeId
from dxgraph.graph.snapshot import EdgeId
from dxgraph.labs.ranges import Grade

End = TypeVar("End")


class Shape(NamedTuple):
    """A relation's edge as its *subject*, whose profile it belongs to, and the *entry* in that profile.

    Empty labels allow any. If it `refines`, a narrower entry adds to a wider one, as 右下腹痛 does to 腹痛.
    """

    type: str
    subjects: tuple[str, ...] = ()
    entries: tuple[str, ...] = ()
    subject_is_tail: bool = False
    refines: bool = False
    against: bool = False

    def ends(self, subject: End, entry: End) -> tuple[End, End]:
        """(head, tail). Given those, it gives (subject, entry)."""
        return (entry, subject) if self.subject_is_tail else (subject, entry)


_DISEASE, _FINDING, _SYNDROME, _ELEMENT = ("Disease",), ("Finding",), ("Syndrome",), ("Element",)
_EVIDENCE = ("INDICATES", "CONTRADICTS", "REQUIRES")
_SHAPES = {
    "INDICATES": Shape("INDICATES", _DISEASE, _FINDING + _DISEASE, subject_is_tail=True, refines=True),
    "INDICATES_when_absent": Shape("INDICATES", _DISEASE, _FINDING + _DISEASE, subject_is_tail=True, against=True),
    "CONTRADICTS": Shape("CONTRADICTS", _DISEASE, _FINDING + _DISEASE, subject_is_tail=True, against=True),
    "HAS_COMPLICATION": Shape("HAS_COMPLICATION", _DISEASE, _DISEASE),
    "HAS_DIFFERENTIAL": Shape("HAS_DIFFERENTIAL", _DISEASE, _DISEASE),
    "NEEDS_CHECK": Shape("NEEDS_CHECK", _DISEASE, ("Examination",)),
    "RESULT_OF": Shape("RESULT_OF", _FINDING, ("Examination",)),
    "SEEN_IN": Shape("SEEN_IN", _SYNDROME, _FINDING, subject_is_tail=True, refines=True),
    "HAS_ELEMENT": Shape("HAS_ELEMENT", _SYNDROME, _ELEMENT),
    "symptom_location": Shape("SUGGESTS", _FINDING, _ELEMENT),
    "symptom_nature": Shape("SUGGESTS", _FINDING, _ELEMENT),
}
# These define a concept, or follow from a range or from counted records, so no likeness can supply one.
_NEVER_PROPOSED = {"IS_A", "REQUIRES", "MEASURED_BY", "complaint_location", "complaint_nature", *Grade.__members__}


def subject_of(edge: EdgeId) -> NodeId:
    start, kind, end = edge
    return end if kind in _SHAPES and _SHAPES[kind].subject_is_tail else start


def shape_of(relation: str) -> Shape | None:
    """None for a relation that is never proposed. An unknown one is a triple file's own."""
    return None if relation in _NEVER_PROPOSED else _SHAPES.get(relation, Shape("RELATED"))


class _Patients(NamedTuple):
    sexes: frozenset[str]
    youngest: float
    oldest: float


class Rules:
    """`loaded` has every edge that a source ever loaded: if the graph lacks one, the user has deleted it."""

    def __init__(self, knowledge: Knowledge, loaded: Iterable[EdgeId] = ()) -> None:
        self._concepts, self._above = knowledge.concepts, Hierarchy(knowledge)
        self.places = {entity_of(concept): place for place, concept in enumerate(self._concepts)}
        self._below: dict[int, set[int]] = defaultdict(set)
        for place in list(self._above.parents):
            for ancestor in self._above[place]:
                self._below[ancestor].add(place)
        self._patients = list(map(self._patients_of, range(len(self._concepts))))
        # By type and node, the nodes at the other end, whichever way the edge runs.
        self._joined: dict[tuple[str, int], set[int]] = defaultdict(set)
        # By disease, and whether their presence speaks against it, its findings.
        self._evidence: dict[tuple[int, bool], set[int]] = defaultdict(set)
        for kind, edges in knowledge.edges.items():
            for start, end, properties, *_ in edges:
                self._joined[kind, start].add(end)
                self._joined[kind, end].add(start)
                if kind in _EVIDENCE:
                    finding, disease = (end, start) if kind == "REQUIRES" else (start, end)
                    against = (kind == "CONTRADICTS") != (properties.get("when") == "absent")
                    self._evidence[disease, against].add(finding)
        keyed = {(concept.label, concept.key): place for place, concept in enumerate(self._concepts)}
        self._loaded = {(keyed.get(start), kind, keyed.get(end)) for start, kind, end in loaded}

    def allow(self, shape: Shape, subject: int, entry: int) -> bool:
        head, tail = shape.ends(subject, entry)
        return (
            self._fit_schema(shape, subject, entry)
            and (head, shape.type, tail) not in self._loaded
            and entry not in self._kin(subject)
            and self._share_patients(subject, entry)
            and not self._implied(shape, subject, entry)
            and not (shape.type in _EVIDENCE and self._opposed(shape, subject, entry))
        )

    def _fit_schema(self, shape: Shape, subject: int, entry: int) -> bool:
        ends = ((subject, shape.subjects), (entry, shape.entries))
        return all(not labels or self._concepts[place].label in labels for place, labels in ends)

    def _implied(self, shape: Shape, subject: int, entry: int) -> bool:
        """The subject has, or inherits, this entry or one that says as much. An edge's reverse counts as the edge."""
        alike = {entry, *self._below.get(entry, ())} if shape.refines else self._kin(entry)
        lineage = (subject, *self._above[subject])
        return any(not alike.isdisjoint(self._joined.get((shape.type, holder), ())) for holder in lineage)

    def _opposed(self, shape: Shape, disease: int, finding: int) -> bool:
        """Along the two hierarchies, an edge says the opposite, or says the same against it under another type."""
        chain = self._kin(finding)
        denying = [self._evidence.get((kin, True), ()) for kin in self._kin(disease)]
        if shape.against:
            denying += [self._evidence.get((kin, False), ()) for kin in self._kin(disease)]
            denying += [self._joined.get(("HAS_COMPLICATION", kin), ()) for kin in self._kin(disease)]
        return not all(map(chain.isdisjoint, denying))

    def _kin(self, place: int) -> set[int]:
        return {place, *self._above[place], *self._below.get(place, ())}

    def _share_patients(self, one: int, other: int) -> bool:
        first, second = self._patients[one], self._patients[other]
        ages_meet = max(first.youngest, second.youngest) <= min(first.oldest, second.oldest)
        return ages_meet and len(first.sexes | second.sexes) < 2

    def _patients_of(self, place: int) -> _Patients:
        """The limits that a concept states or inherits."""
        stated = [self._concepts[holder].properties for holder in (place, *self._above[place])]
        youngest, oldest = (
            [age for properties in stated if isinstance(age := properties.get(field), int | float)]
            for field in ("age_min", "age_max")
        )
        sexes = frozenset(filter(None, (parse_sex(str(own["sex"])) for own in stated if "sex" in own)))
        return _Patients(sexes, max(youngest, default=0), min(oldest, default=inf))
