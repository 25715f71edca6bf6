"""A cluster is two relays to the one server, which the routing table names as its members."""

import re
import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from neo4j._routing import RoutingTable

from dxgraph.analytics.algorithms import louvain
from dxgraph.graph.connection import Graph
from dxgraph.graph.projections import page_rank


class Relay(socketserver.BaseRequestHandler):
    def handle(self):
        with socket.create_connection(self.server.target) as upstream, suppress(ConnectionError):
            while True:
                for source in select.select([self.request, upstream], [], [])[0]:
                    if not (data := source.recv(65536)):
                        return
                    if source is self.request:
                        self.server.received += data
                    (upstream if source is self.request else self.request).sendall(data)


@contextmanager
def member_for(uri):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as member:
        member.daemon_threads, member.received = True, bytearray()
        member.target = urlsplit(uri).hostname, urlsplit(uri).port
        threading.Thread(target=member.serve_forever, args=[0.01], daemon=True).start()
        yield member
        member.shutdown()


@pytest.fixture
def cluster(empty_graph, monkeypatch):
    with member_for(empty_graph.address.uri) as first, member_for(empty_graph.address.uri) as second:
        addresses = [f"localhost:{member.server_address[1]}" for member in (first, second)]
        roles = [{"role": role, "addresses": addresses} for role in ("ROUTE", "READ", "WRITE")]
        parse = RoutingTable.parse_routing_info
        monkeypatch.setattr(RoutingTable, "parse_routing_info", lambda **table: parse(**table | {"servers": roles}))
        with Graph(replace(empty_graph.address, uri=f"neo4j://{addresses[0]}?policy=near", managed=False)) as graph:
            yield graph, (first, second)


def test_one_member_alone_hears_of_each_projection(cluster):
    graph, members = cluster
    for _ in range(6):
        assert page_rank(graph, [1], [2], [1], [1], damping=0.5) == {1: 0.5, 2: 0.25}
        assert louvain(graph, {(1, 2): 1.0, (2, 1): 1.0}).keys() == {1, 2}
    first, second = (set(re.findall(rb"dxgraph-[0-9a-f]{32}", bytes(member.received))) for member in members)
    assert (len(first | second), first & second) == (12, set())
    assert graph.read("CALL gds.graph.list() YIELD graphName RETURN graphName") == []


def test_a_member_is_called_by_the_name_that_its_certificate_would_bear(cluster):
    graph, members = cluster
    with graph.one_member() as member:
        assert member.address.uri in [f"bolt://localhost:{each.server_address[1]}" for each in members]
