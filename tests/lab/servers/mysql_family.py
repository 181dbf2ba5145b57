"""MySQL and MariaDB with a read-only account. They differ in how they start, and share their SQL."""

import getpass
import os
import signal
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import batched
from pathlib import Path

from lab.install import conda_prefix, debian_root
from lab.processes import LOOPBACK, background, free_port, is_listening, run, wait_until
from lab.servers.database import CLIENT_TIMEOUT, READER, Database, Rows, Value
from lab.servers.mysql import MySql, mysql_server
from lab.servers.tls import Certificates

ROWS_PER_INSERT = 2000


@dataclass(frozen=True, kw_only=True)
class MySqlFamily(Database):
    client: Path
    dumper: Path
    env: Mapping[str, str]

    def execute(self, sql: str, database: str | None = None) -> str:
        return self._script(sql.encode(), database, "--default-character-set=utf8mb4").decode(errors="replace")

    def dump(self, database: str, *options: str) -> bytes:
        return self._run(self.dumper, *options, *([] if "--all-databases" in options else [database]))

    def url(self, database: str) -> str:
        return f"mysql://{READER}@{LOOPBACK}:{self.port}/{database}"

    def jdbc_url(self, database: str) -> str:
        return MySql(self.port).jdbc_url(database)

    def create(self, database: str) -> None:
        self.execute(f"CREATE DATABASE `{database}` CHARACTER SET latin1")

    def replace_rows(self, database: str, tables: Iterable[Rows]) -> None:
        script = [b"SET foreign_key_checks = 0, sql_mode = 'STRICT_ALL_TABLES'", b"BEGIN"]
        for rows in tables:
            names = ",".join(f"`{column.name}`" for column in rows.columns)
            script.append(f"DELETE FROM `{rows.table}`".encode())
            for batch in batched(rows.values, ROWS_PER_INSERT):
                tuples = b"),(".join(b",".join(map(_literal, row)) for row in batch)
                script.append(f"INSERT INTO `{rows.table}` ({names}) VALUES (".encode() + tuples + b")")
        # From a binary connection, bytes reach a column of any character set unchanged.
        self._script(b";\n".join([*script, b"COMMIT"]), database, "--default-character-set=binary", "--binary-mode")

    def _schema(self) -> str:
        return "DATABASE()"

    def _script(self, sql: bytes, database: str | None, *options: str) -> bytes:
        chosen = [database] if database else []
        return self._run(self.client, "--batch", "--skip-column-names", *options, *chosen, stdin=sql)

    def _run(self, program: Path, *arguments: str, stdin: bytes = b"") -> bytes:
        connection = ["--no-defaults", f"--host={LOOPBACK}", f"--port={self.port}", "--user=root"]
        return run([program, *connection, *arguments], timeout=CLIENT_TIMEOUT, env=self.env, stdin=stdin)


@contextmanager
def mysql_database(home: Path, tls: Certificates | None, options: Sequence[str] = ()) -> Iterator[Database]:
    programs = conda_prefix("mysql") / "bin"
    with ExitStack() as stack:
        # Left alone, MySQL offers TLS with a certificate of its own making.
        port = stack.enter_context(
            mysql_server(home, [*options, *(_tls_options(tls) if tls else ["--tls-version="])])
        ).port
        server = MySqlFamily(
            "mysql", port, stack.close, client=programs / "mysql", dumper=programs / "mysqldump", env={}
        )
        _add_reader(server, "WITH caching_sha2_password")
        yield server


@contextmanager
def mariadb_database(home: Path, tls: Certificates | None) -> Iterator[Database]:
    root, log, port = debian_root("mariadb"), home / "server.log", free_port()
    usr, libraries = root / "usr", [*root.glob("usr/lib/*-linux-gnu"), *root.glob("lib/*-linux-gnu")]
    env = {"LD_LIBRARY_PATH": os.pathsep.join(map(str, libraries))}
    options = ["--no-defaults", f"--basedir={usr}", f"--datadir={home / 'data'}", "--skip-name-resolve"]
    options += ["--innodb-flush-log-at-trx-commit=0", "--innodb-log-file-size=16M", "--debug-no-sync"]
    accounts = ["--auth-root-authentication-method=normal", "--skip-test-db"]
    run([usr / "bin/mariadb-install-db", *options, *accounts], timeout=240, env=env)
    options += [f"--user={getpass.getuser()}", f"--bind-address={LOOPBACK}", f"--port={port}", "--socket=mysql.sock"]
    options += _tls_options(tls) if tls else []
    with ExitStack() as stack:
        started = background([usr / "sbin/mariadbd", *options], log, env=env, stop_signal=signal.SIGKILL)
        wait_until(lambda: is_listening(port), stack.enter_context(started), log)
        client, dumper = usr / "bin/mariadb", usr / "bin/mariadb-dump"
        server = MySqlFamily("mariadb", port, stack.close, client=client, dumper=dumper, env=env)
        _add_reader(server)
        yield server


def _tls_options(tls: Certificates) -> list[str]:
    return [f"--ssl-ca={tls.ca}", f"--ssl-cert={tls.certificate}", f"--ssl-key={tls.key}"]


def _add_reader(server: Database, method: str = "") -> None:
    server.execute(f"CREATE USER {READER} IDENTIFIED {method} BY '{server.password}'; GRANT SELECT ON *.* TO {READER}")


def _literal(value: Value) -> bytes:
    if isinstance(value, bytes):
        return b"'" + value.replace(b"\\", b"\\\\").replace(b"'", b"\\'").replace(b"\0", b"\\0") + b"'"
    return b"NULL" if value is None else repr(value).encode()
