"""Cypher that the tests' Neo4j 5.26 accepts, and a later release does not."""

import re

import pytest

from dxgraph.domain.library import FOLDER

SUBQUERY = re.compile(r"\b(?:COLLECT|COUNT|EXISTS) \{((?:[^{}]|\{[^{}]*\})*)\}")
CLAUSE = re.compile(r"\b(?=(?:MATCH|(?<!STARTS )(?<!ENDS )WITH|RETURN|UNWIND|CALL)\b)")
GROUPS = re.compile(r"\bDISTINCT\b|\b(?:count|collect|sum|min|max|avg)\(")


def sorts_groups_within_groups(cypher):
    """Neo4j 2026.01 loses the variables of a subquery that groups and sorts, if the clause around it groups too."""
    marked = SUBQUERY.sub(lambda found: "<sorted>" * bool(GROUPS.search(found[1]) and "ORDER BY" in found[1]), cypher)
    return any("<sorted>" in clause and GROUPS.search(clause) for clause in CLAUSE.split(marked))


@pytest.mark.parametrize(
    ("clause", "fails"),
    [("RETURN DISTINCT a,", True), ("RETURN count(*),", True), ("WITH DISTINCT a RETURN a,", False)],
)
def test_the_check_agrees_with_what_2026_01_answered(clause, fails):
    subquery = "COLLECT { MATCH (a)-->(b {kind: 'lab'}) RETURN DISTINCT b.name AS name ORDER BY name }"
    assert sorts_groups_within_groups(f"MATCH (a) {clause} {subquery} AS names") == fails


def test_no_shipped_query_sorts_groups_within_groups():
    files = [*FOLDER.rglob("*.cypher"), *FOLDER.rglob("*.html")]
    assert files
    assert [file.name for file in files if sorts_groups_within_groups(file.read_text("utf-8"))] == []
