"""Addresses in Neo4j Browser."""

import webbrowser
from urllib.parse import quote, urlsplit

from dxgraph import settings
from dxgraph.api.session import using
from dxgraph.graph.connection import Graph
from dxgraph.server.managed import ManagedServer


def browser(graph: Graph | None = None, *, cypher: str | None = None, launch: bool = True) -> str:
    """The address of Neo4j Browser on the graph, with `cypher` in its editor. `launch` opens it."""
    with using(graph) as connected:
        url = browser_home(connected.address) + (editing(cypher) if cypher else "")
    if launch:
        webbrowser.open(url)
    return url


def browser_home(address: settings.Address) -> str:
    """It names the server, the user and the database, and never the password."""
    server = urlsplit(address.uri)
    if address.managed:
        page = ManagedServer().browser_url
    else:
        host = f"[{server.hostname}]" if ":" in (server.hostname or "") else server.hostname
        usual = f"https://{host}:7473" if "+s" in server.scheme else f"http://{host}:7474"
        page = settings.own_browser() or f"{usual}/browser/"
    dbms = quote(f"{server.scheme}://{address.username}@{server.netloc}", safe=":/@")
    return f"{page}?dbms={dbms}" + (f"&db={quote(address.database)}" if address.database else "")


def editing(cypher: str) -> str:
    """What to add to Browser's address for a query in the editor. It runs only when the user says so."""
    return f"&cmd=edit&arg={quote(cypher, safe=':')}"
