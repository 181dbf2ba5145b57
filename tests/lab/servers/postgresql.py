"""PostgreSQL with a read-only account. It refuses to run as root, so root runs it as `nobody`."""

import os
import pwd
import shutil
import signal
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from lab.install import conda_prefix, create_environment
from lab.processes import LOOPBACK, background, free_port, run, wait_until
from lab.servers.database import CLIENT_TIMEOUT, READER, Column, Database, Rows, Value
from lab.servers.tls import Certificates

ADMINISTRATOR = "postgres"
ACCESS_RULES = f"host all {ADMINISTRATOR} {LOOPBACK}/32 trust\nhost all all {LOOPBACK}/32 scram-sha-256\n"


@dataclass(frozen=True, kw_only=True)
class PostgreSql(Database):
    programs: Path

    def execute(self, sql: str, database: str | None = None) -> str:
        return self._script(sql.encode(), database or "postgres").decode()

    def dump(self, database: str, *options: str) -> bytes:
        return self._run("pg_dump", *options, database)

    def url(self, database: str) -> str:
        return f"postgresql://{READER}@{LOOPBACK}:{self.port}/{database}"

    def jdbc_url(self, database: str) -> str:
        return f"jdbc:postgresql://{LOOPBACK}:{self.port}/{database}"

    def create(self, database: str) -> None:
        self.execute(f'CREATE DATABASE "{database}"')

    def replace_rows(self, database: str, tables: Iterable[Rows]) -> None:
        script = [b"SET session_replication_role = replica;", b"BEGIN;"]
        for rows in tables:
            names = ",".join(f'"{column.name}"' for column in rows.columns)
            script.append(f'DELETE FROM "{rows.table}";\nCOPY "{rows.table}" ({names}) FROM STDIN;'.encode())
            script += (b"\t".join(map(_copy_field, row, rows.columns)) for row in rows.values)
            script.append(b"\\.")
        self._script(b"\n".join([*script, b"COMMIT; ANALYZE;"]), database)

    def _schema(self) -> str:
        return "'public'"

    def _script(self, sql: bytes, database: str) -> bytes:
        plain = ["--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--field-separator=\t"]
        return self._run("psql", *plain, "--set=ON_ERROR_STOP=1", database, stdin=sql)

    def _run(self, program: str, *arguments: str, stdin: bytes = b"") -> bytes:
        connection = [f"--host={LOOPBACK}", f"--port={self.port}", f"--username={ADMINISTRATOR}"]
        command = [str(self.programs / program), *connection, *arguments]
        return run(command, timeout=CLIENT_TIMEOUT, env={"PGGSSENCMODE": "disable"}, stdin=stdin)


@contextmanager
def postgresql_database(home: Path, tls: Certificates | None) -> Iterator[Database]:
    log, port = home / "server.log", free_port()
    account = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
    with ExitStack() as stack:
        if account:
            # `nobody` can enter neither root's cache nor its test folders, and the programs cannot be moved.
            shared = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="hivemend-postgresql-")))
            os.chown(shared, account.pw_uid, account.pw_gid)
            prefix, data = shared / "programs", shared / "data"
            create_environment("postgresql", prefix)
        else:
            prefix, data = conda_prefix("postgresql"), home / "data"
        cluster = [f"--pgdata={data}", f"--username={ADMINISTRATOR}", "--encoding=UTF8", "--locale=C", "--no-sync"]
        run([prefix / "bin/initdb", *cluster], timeout=120, account=account)
        (data / "pg_hba.conf").write_text(ACCESS_RULES)
        options = [f"--listen_addresses={LOOPBACK}", f"--port={port}", "--unix_socket_directories=", "--fsync=off"]
        if tls:
            options.append("--ssl=on")
            for source, name in ((tls.certificate, "server.crt"), (tls.key, "server.key")):
                shutil.copy(source, data / name)
                os.chown(data / name, data.stat().st_uid, -1)
        # SIGTERM would wait for the clients to leave.
        command = [str(prefix / "bin/postgres"), "-D", str(data), *options]
        process = stack.enter_context(background(command, log, account=account, stop_signal=signal.SIGQUIT))
        wait_until(lambda: b"ready to accept connections" in log.read_bytes(), process, log)
        server = PostgreSql("postgresql", port, stack.close, programs=prefix / "bin")
        server.execute(f"CREATE USER {READER} PASSWORD '{server.password}' IN ROLE pg_read_all_data")
        yield server


def _copy_field(value: Value, column: Column) -> bytes:
    if not isinstance(value, bytes):
        return b"\\N" if value is None else repr(value).encode()
    if column.type == "bytea":
        return b"\\\\x" + value.hex().encode()
    return value.replace(b"\\", b"\\\\").replace(b"\t", b"\\t").replace(b"\n", b"\\n").replace(b"\r", b"\\r")
