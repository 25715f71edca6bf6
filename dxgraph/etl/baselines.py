"""Each source's rows as loaded, in a form that plain Cypher can compare with the graph. `rows` is compressed.

A line is a node (`Disease 胃癌`) or a fact (`Finding 消瘦 INDICATES Disease 胃癌`) by its keys, which hold no white
space. Each `field=value` follows, and a tab ends every part. What the user deleted before a load keeps its line.
"""

import math
from collections.abc import Iterator
from decimal import Decimal

from dxgraph.domain.facts import Properties
from dxgraph.etl.records import Record, decode
from dxgraph.graph.connection import Transaction
from dxgraph.graph.queries import query


def write_baselines(transaction: Transaction) -> None:
    """For the sources that have none: those whose rows were just written, and those that 0.1.0 loaded."""
    for row in transaction.read(query("internal/read_records"), only_without_baseline=True):
        record = decode(row["source"])
        transaction.write(query("internal/write_baseline"), name=record.name, baseline="\n".join(_lines(record)))


def _lines(record: Record) -> Iterator[str]:
    for node, claim in record.nodes.items():
        yield _line(" ".join(node), {"name": claim.name, **claim.properties})
    for node, name in record.deleted_nodes.items():
        yield _line(" ".join(node), {"name": name})
    for edge in (*record.edges, *sorted(record.deleted_edges - record.edges.keys())):
        yield _line(" ".join((*edge[0], edge[1], *edge[2])), record.edges.get(edge, {}))


def _line(subject: str, properties: Properties) -> str:
    # A crawl's descriptions are megabytes, and no prediction reads them.
    fields = "".join([f"{name}={_text(value)}\t" for name, value in properties.items() if name != "description"])
    return f"{subject}\t{fields}"


def _text(value: object) -> str:
    """As Cypher's `toString` writes it, with `|` between the items of a list."""
    if isinstance(value, str):
        return value.replace("\t", " ").replace("\n", " ")
    if isinstance(value, list):
        return "|".join(map(_text, value))
    if not isinstance(value, float) or not value or 1e-3 <= abs(value) < 1e7:
        return str(value).lower()
    if math.isinf(value):
        return str(Decimal(value))
    digits, _, exponent = f"{Decimal(repr(value)).normalize():E}".partition("E")
    return f"{digits if '.' in digits else f'{digits}.0'}E{int(exponent)}"
