"""Asking a starting server, over HTTP, whether it is ready."""

import base64
import json
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from dxgraph.errors import ServerError
from dxgraph.settings import Address

_PROBE = Path(__file__).parents[1] / "cypher" / "internal" / "gds_version.cypher"


def gds_answers(http_port: int, address: Address, folder: Path) -> bool:
    """False while the server is starting. Raises if it has started and cannot be used."""
    account = base64.b64encode(f"{address.username}:{address.password}".encode()).decode()
    headers = {"Authorization": f"Basic {account}", "Content-Type": "application/json"}
    body = json.dumps({"statements": [{"statement": _PROBE.read_text(encoding="utf-8")}]})
    try:
        with closing(HTTPConnection("127.0.0.1", http_port, timeout=60)) as connection:
            connection.request("POST", f"/db/{address.database}/tx/commit", body, headers)
            response = connection.getresponse()
            if response.status == HTTPStatus.UNAUTHORIZED:
                raise ServerError(f"Neo4j refused the password in {folder / 'password'}. Delete it to get a new one.")
            errors = json.loads(response.read())["errors"]
    except (OSError, HTTPException, ValueError, KeyError):
        return False
    # HTTP opens only after the databases have started, so an error now will not pass.
    if errors:
        raise ServerError(
            f"Neo4j started but cannot be used ({errors[0]['code']}). See debug.log in {folder / 'logs'}."
        )
    return True
