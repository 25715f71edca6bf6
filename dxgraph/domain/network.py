"""The words that describe the diagnostic network. docs/knowledge.md defines each."""

from dxgraph.domain.knowledge import Scope

MANIFESTATION_KINDS = ("symptom", "sign", "course", "history", "context", "normal", "pattern")
RESULT_KINDS = ("lab", "imaging", "endoscopy", "pathology", "function")
CIRCUMSTANCE_KINDS = ("course", "context", "normal")
ROLES = ("sign", "site", "quality", "exam", "other")
GRADES = ("unrated", "occasional", "common", "hallmark", "exam", "confirms")
CONTRADICTIONS = ("against", "excludes")
TIMES = ("present", "absent", "history", "family")
URGENCIES = ("urgent", "soon", "routine")
COURSES = ("acute", "chronic")
SEXES = ("male", "female")
# The age, in years, at which each band of `prevalence` after the first begins.
AGE_BANDS = (3, 15, 40, 60)

NETWORK = Scope(
    labels=("Disease", "Examination", "Finding", "Indicator", "Range", "Term"),
    types=(
        "COMPOSED_OF",
        "CONTRADICTS",
        "HAS_COMPLICATION",
        "HAS_CRITICAL_LIMITS",
        "HAS_DIFFERENTIAL",
        "HAS_RANGE",
        "INDICATES",
        "IS_A",
        "MEASURED_BY",
        "REQUIRES",
        "RESULT_OF",
    ),
)
