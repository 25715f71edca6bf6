"""One connection to Neo4j, whoever runs the server. Every failure becomes one line that names the fix."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Protocol, Self
from urllib.parse import urlsplit

from dxgraph.errors import ServerError
from dxgraph.graph.driver import import_driver
from dxgraph.graph.queries import query
from dxgraph.settings import Address

if TYPE_CHECKING:
    import neo4j

Rows = list[dict[str, Any]]
_OLDEST_SERVER = (5, 26)


class QueryError(ServerError):
    """Neo4j refused a query. `code` is its status code, such as Neo.ClientError.Statement.SyntaxError."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class Reader(Protocol):
    """A graph or one of its transactions."""

    def read(self, cypher: str, /, **parameters: Any) -> Rows: ...


class Transaction:
    """Queries that take effect together or not at all."""

    def __init__(self, transaction: "neo4j.Transaction") -> None:
        self._transaction = transaction

    def write(self, cypher: str, /, **parameters: Any) -> Rows:
        return [dict(record) for record in self._transaction.run(cypher, parameters)]

    read = write

    def roll_back(self) -> None:
        self._transaction.rollback()


class Graph:
    """An open connection. `driver` is the plain Neo4j driver, for libraries that take one."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self._neo4j = import_driver()
        self._has_gds = False
        try:
            self.driver: neo4j.Driver = self._neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.username, address.password) if address.password else None,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
                connection_timeout=5,
                connection_acquisition_timeout=15,
                # `forget` and `backup` restart the managed server under connections that stay open.
                liveness_check_timeout=0 if address.managed else None,
            )
        except (ValueError, self._neo4j.exceptions.ConfigurationError) as error:
            raise ServerError("NEO4J_URI is not a Neo4j address. It looks like bolt://localhost:7687.") from error
        try:
            self._check_server()
        except BaseException:
            self.close()
            raise

    def read(self, cypher: str, /, **parameters: Any) -> Rows:
        """Run a query that the server will not allow to write."""
        return self._run("READ", cypher, parameters)

    def write(self, cypher: str, /, **parameters: Any) -> Rows:
        return self._run("WRITE", cypher, parameters)

    def run(self, cypher: str, parameters: dict[str, Any], *, write: bool = False) -> "neo4j.EagerResult":
        """Like `read` and `write`, with the columns and the server's summary."""
        with self._session("WRITE" if write else "READ") as session:
            return session.run(cypher, parameters).to_eager_result()

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[Transaction]:
        """Commits at the end of the block, or rolls back on an error."""
        with self._session("WRITE" if write else "READ") as session, session.begin_transaction() as transaction:
            yield Transaction(transaction)

    @contextmanager
    def one_member(self) -> Iterator["Graph"]:
        """A connection whose queries all reach the same server. A `neo4j://` address routes each query anew."""
        scheme = urlsplit(self.address.uri).scheme
        if not scheme.startswith("neo4j"):
            yield self
            return
        summary = self.run("RETURN 1", {}).summary
        # The public address is the IP number, but a certificate is for the name. graphdatascience does the same.
        member = summary.server.address._unresolved
        uri = f"{scheme.replace('neo4j', 'bolt')}://{member}"
        with Graph(replace(self.address, uri=uri, database=summary.database)) as direct:
            yield direct

    def require_gds(self) -> None:
        if self._has_gds:
            return
        try:
            self.read(query("internal/gds_version"))
        except QueryError as error:
            raise ServerError(
                f"Neo4j at {self.address.uri} has no Graph Data Science plugin, or does not allow gds.*. "
                "Install the plugin, or unset NEO4J_URI to use the managed server."
            ) from error
        self._has_gds = True

    def last_transaction(self) -> str:
        """Names the latest write to the database, by anyone. Whatever is read next sees that write."""
        with self._session("READ") as session:
            session.run("RETURN 1").consume()
            bookmarks = session.last_bookmarks()
            # It may still be being applied. The session's next query waits for that.
            session.run("RETURN 1").consume()
        return " ".join(sorted(bookmarks.raw_values))

    def renew_bookmarks(self) -> None:
        """A database that was written anew counts transactions afresh, and `driver` would wait for the old count."""
        with self.explained(), self.driver.session(database=self.address.database) as session:
            session.run(query("internal/read_marker")).consume()
            manager = self.driver.execute_query_bookmark_manager
            manager.update_bookmarks(manager.get_bookmarks(), session.last_bookmarks().raw_values)

    def close(self) -> None:
        self.driver.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _check_server(self) -> None:
        with self.explained():
            agent = self.driver.get_server_info().agent
        if (version := tuple(map(int, re.findall(r"\d+", agent.partition("/")[2])[:2]))) and version < _OLDEST_SERVER:
            raise ServerError(f"{self.address.uri} runs {agent}. Upgrade it to 5.26 or later, or unset NEO4J_URI.")

    def _run(self, mode: str, cypher: str, parameters: dict[str, Any]) -> Rows:
        with self._session(mode) as session:
            return [dict(record) for record in session.run(cypher, parameters)]

    @contextmanager
    def _session(self, mode: str) -> Iterator["neo4j.Session"]:
        # In a cluster, we read what we wrote. A managed database that was replaced would never reach an old bookmark.
        bookmarks = None if self.address.managed else self.driver.execute_query_bookmark_manager
        with (
            self.explained(),
            self.driver.session(
                database=self.address.database, default_access_mode=mode, bookmark_manager=bookmarks
            ) as session,
        ):
            yield session

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns the driver's errors into ours, also for a library that was given `driver`."""
        errors, address = self._neo4j.exceptions, self.address
        try:
            yield
        except errors.AuthError as error:
            fix = "Set NEO4J_USERNAME and NEO4J_PASSWORD."
            if address.managed:
                fix = "Delete neo4j/password in DXGRAPH_HOME to get a new one."
            raise ServerError(f"Neo4j at {address.uri} refused the password of {address.username}. {fix}") from error
        except errors.Neo4jError as error:
            if error.code == "Neo.ClientError.Database.DatabaseNotFound":
                raise ServerError(f"{address.uri} has no database {address.database}. Set NEO4J_DATABASE.") from error
            cause = (error.message or error.code or "").partition("\n")[0]
            raise QueryError(f"Neo4j: {cause}", error.code or "") from error
        except errors.ConfigurationError as error:
            raise ServerError(f"Neo4j at {address.uri} is too old. Upgrade it to 5.26 or later.") from error
        except (errors.ServiceUnavailable, errors.SessionExpired, errors.ConnectionPoolError) as error:
            fix = "Start it or correct NEO4J_URI; or unset that to use the managed server."
            if address.managed:
                fix = "Run `dxgraph down`, then the command again."
            raise ServerError(f"Neo4j does not answer at {address.uri}. {fix}") from error
