"""The ICD tables that the user has loaded, by which a stated diagnosis with no profile gets its code."""

import hashlib
from dataclasses import replace

from dxgraph.domain.knowledge import Knowledge
from dxgraph.graph.connection import Reader
from dxgraph.graph.queries import query


def with_code_tables(knowledge: Knowledge, reader: Reader) -> Knowledge:
    """Where two tables have one name, the first counts."""
    stored = [row["source"] for row in reader.read(query("internal/read_code_tables"))]
    if not stored:
        return knowledge
    from dxgraph.etl.records import decode

    offers = (offer for source in reversed(stored) for offer in decode(source).offers.items())
    codes = {name: str(fields["icd10"]) for (_, name), fields in offers}
    digest = hashlib.sha256(repr((knowledge.hash, sorted(codes.items()))).encode()).hexdigest()
    return replace(knowledge, codes=codes, hash=digest[: len(knowledge.hash)]) if codes else knowledge
