"""The ways by which `apply` reaches a real metastore."""

import re
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from cluster import PASSWORD
from harness import run
from lab.proxy import proxy
from lab.servers.database import Database
from lab.servers.metastore_schema import refill_metastore
from lab.servers.thrift import ThriftServer
from metastore_dump import ROOT
from repairing import THREE_ENGINES, Desk, contents

# The database, and the version of the server that runs over it, also while the database is written directly.
ROUTES = {
    "thrift-2.3": ("mysql", "2.3"),
    "thrift-3.1": ("postgresql", "3.1"),
    "thrift-4.0": ("mysql", "4.0"),
    "mysql": ("mysql", "2.3"),
    "postgresql": ("postgresql", "3.1"),
    "mysql-4.0": ("mysql", "4.0"),
}


LIFTING = ("repair", "alter", "reorder")


def on_routes(*names, always=ROUTES):
    """The routes that are not in `always` count as exhaustive."""
    routes = [pytest.param(name, marks=[] if name in always else pytest.mark.exhaustive) for name in names or ROUTES]
    return pytest.mark.parametrize("route", routes, indirect=True)


@dataclass(frozen=True)
class Stage:
    server: Database
    name: str
    thrift: ThriftServer

    def sql(self, script):
        return self.server.execute(script if self.server.kind == "postgresql" else script.replace('"', "`"), self.name)

    def fill(self, snapshot):
        refill_metastore(self.server, self.name, snapshot)

    def snapshot(self, path):
        path.unlink(missing_ok=True)
        done = run("snapshot", "-m", self.server.url(self.name), "-o", path, env=PASSWORD)
        assert done.returncode == 0, done.stderr
        return path

    def writer_url(self, privileges):
        """Of an account that may do what a plan's list of privileges says, and no more."""
        user, is_mysql = f"writer_{self.name}", self.server.kind != "postgresql"
        tables = self.server.columns(self.name).keys()
        script = [f"DROP USER IF EXISTS {user}", f"CREATE USER {user} IDENTIFIED BY '{self.server.password}'"]
        script += [f'GRANT SELECT ON "{self.name}".* TO {user}']
        if not is_mysql:
            if self.sql(f"SELECT 1 FROM pg_roles WHERE rolname = '{user}'"):
                self.sql(f"DROP OWNED BY {user}; DROP USER {user}")
            script = [f"CREATE USER {user} PASSWORD '{self.server.password}' IN ROLE pg_read_all_data"]
        for line in privileges:
            verbs = "INSERT, UPDATE, DELETE" if line.startswith("INSERT") else "UPDATE"
            script += [f'GRANT {verbs} ON "{name}" TO {user}' for name in re.findall(r"\w+", line) if name in tables]
        self.sql(";".join(script))
        return self.server.url(self.name).replace("reader@", f"{user}@")


class Route(Desk):
    def __init__(self, name, stage, folder):
        self.stage, self.is_thrift = stage(*ROUTES[name]), name.startswith("thrift")
        self.name, self.version, self.privileges = name, ROUTES[name][1], set()
        reader = self.stage.thrift.uri if self.is_thrift else self.stage.server.url(self.stage.name)
        super().__init__(folder / "desk", reader, engines=THREE_ENGINES, env=PASSWORD)
        self.port = self.stage.thrift.port if self.is_thrift else self.stage.server.port

    def fill(self, warehouse):
        self.stage.fill(Desk.on_snapshot(warehouse).metastore)
        self.mapping = f"{ROOT}={warehouse.files}"

    def plan(self, *arguments):
        """A database is planned for as `reader`, and then written by an account with just the privileges asked for."""
        lifting = ["--lift-type-check"] if self.is_thrift and self.version >= "3" and arguments[0] in LIFTING else []
        plan = super().plan(*arguments, *lifting)
        if plan["steps"] and not self.is_thrift:
            self.privileges.update(plan["privileges"])  # The earlier plans may yet be undone.
            self.metastore = re.sub(
                "//.*@", re.search("//.*@", self.stage.writer_url(self.privileges))[0], self.metastore
            )
        return plan

    def contents(self):
        return contents(self.stage.snapshot(self.folder / "seen.db"))

    @contextmanager
    def proxied(self):
        """The proxy's `rule` may be set at any time."""
        with proxy(self.port) as between:
            self.metastore = self.metastore.replace(f":{self.port}", f":{between.port}")
            self.metastore += "" if self.is_thrift else "?sslmode=disable"
            yield between
