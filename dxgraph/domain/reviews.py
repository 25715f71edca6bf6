"""Who has reviewed a concept or a fact."""

from dxgraph.domain.facts import Properties

REVIEW_FIELDS = ("reviewed_by", "reviewed_on", "reviewed_grade")


def reviewer_of(properties: Properties) -> str | None:
    """A review is of the grade that the reviewer saw, and lapses when someone changes that."""
    grade = properties.get("grade")
    reviewer = properties.get("reviewed_by")
    return str(reviewer) if reviewer and properties.get("reviewed_grade", grade) == grade else None


def without_review(properties: Properties) -> Properties:
    return {name: value for name, value in properties.items() if name not in REVIEW_FIELDS}
