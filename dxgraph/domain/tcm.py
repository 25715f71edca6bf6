"""The words that describe the TCM graph, and its records. docs/tcm.md defines each."""

from dxgraph.domain.knowledge import Scope
from dxgraph.domain.records import Record

ELEMENT_KINDS = ("location", "nature")
FINDING_KINDS = ("symptom", "sign", "tongue", "pulse")
# Of a SUGGESTS edge. A negative weight speaks against the element.
USUAL_WEIGHT, HEAVIEST = 3.0, 10

TCM = Scope(
    labels=("Element", "Finding", "Syndrome", "Term"),
    types=("COMPOSED_OF", "HAS_ELEMENT", "IS_A", "SEEN_IN", "SUGGESTS"),
    vocabulary="tcm",
    counted=("SUGGESTS",),
)
# Loaded records hold their labels, so whatever learns from records, or is scored on them, starts from this.
CURATED_TCM = TCM._replace(references=False)


class TcmRecord(Record, frozen=True):
    """`labels` are its syndrome names. Stated locations or natures take the place of those in the names."""

    locations: tuple[str, ...] = ()
    natures: tuple[str, ...] = ()
