"""What turns one graph's contents into another's. What is the same in both stays, with whatever is linked to it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from dxgraph.domain.facts import Properties
from dxgraph.graph.connection import Transaction
from dxgraph.graph.contents import Contents, StoredEdge, StoredNode, Whereabouts, canonical
from dxgraph.graph.queries import query
from dxgraph.graph.writer import create_edges, create_nodes, write_batches


class Differences(NamedTuple):
    """A changed node has None for a property to remove. A removed edge goes by its place in the present contents."""

    new_nodes: dict[str, StoredNode]
    changed_nodes: dict[str, Properties]
    removed_nodes: list[str]
    new_edges: list[StoredEdge]
    removed_edges: dict[int, StoredEdge]


def differences(present: Contents, wanted: Contents) -> Differences:
    staying = {name for name, node in wanted.nodes.items() if node.labels == present.nodes.get(name, ((),))[0]}
    changed: dict[str, Properties] = {
        name: dict.fromkeys(present.nodes[name].properties) | dict(node.properties)
        for name, node in wanted.nodes.items()
        if name in staying and canonical(node.properties) != canonical(present.nodes[name].properties)
    }
    unmatched: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for place, edge in enumerate(present.edges):
        unmatched[*edge[:3], canonical(edge.properties)].append(place)
    new_edges = []
    for edge in wanted.edges:
        same = edge.start in staying and edge.end in staying and unmatched.get((*edge[:3], canonical(edge.properties)))
        if same:
            same.pop()
        else:
            new_edges.append(edge)
    return Differences(
        {name: node for name, node in wanted.nodes.items() if name not in staying},
        changed,
        [name for name in present.nodes if name not in staying],
        new_edges,
        {place: present.edges[place] for places in unmatched.values() for place in places},
    )


def write_differences(
    transaction: Transaction, changes: Differences, whereabouts: Whereabouts, sources: Sequence[dict[str, Any]]
) -> None:
    """`sources` takes the place of all Source nodes."""
    ids = dict(whereabouts.nodes)
    write_batches(transaction, query("internal/remove_edges"), [whereabouts.edges[n] for n in changes.removed_edges])
    write_batches(transaction, query("internal/detach_nodes"), [ids[name] for name in changes.removed_nodes])
    changed = [[ids[name], properties] for name, properties in changes.changed_nodes.items()]
    write_batches(transaction, query("internal/change_nodes"), changed)
    new_nodes = changes.new_nodes.items()
    ids |= create_nodes(transaction, ((name, node.labels[0], node.properties) for name, node in new_nodes))
    for label in {label for _, node in new_nodes for label in node.labels[1:]}:
        labelled = [ids[name] for name, node in new_nodes if label in node.labels]
        write_batches(transaction, query("internal/add_label", label=label), labelled)
    create_edges(transaction, ((ids[start], kind, ids[end], fields) for start, kind, end, fields in changes.new_edges))
    transaction.write(query("internal/remove_records"), kept=[source["name"] for source in sources])
    transaction.write(query("internal/write_records"), sources=sources)
