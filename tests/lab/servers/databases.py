"""The three databases that hold metastores, behind one interface."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from lab.servers.database import Database
from lab.servers.mysql_family import mariadb_database, mysql_database
from lab.servers.postgresql import postgresql_database
from lab.servers.tls import Certificates

__all__ = ["KINDS", "Database", "database_server"]

KINDS: dict[str, Callable[[Path, Certificates | None], AbstractContextManager[Database]]] = {
    "mysql": mysql_database,
    "mariadb": mariadb_database,
    "postgresql": postgresql_database,
}


def database_server(kind: str, home: Path, tls: Certificates | None = None) -> AbstractContextManager[Database]:
    """Starts an empty server in a new `home`. It offers TLS only if given `tls`, and never demands it."""
    home.mkdir(parents=True, exist_ok=True)
    return KINDS[kind](home, tls)
