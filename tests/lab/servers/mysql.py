"""A MySQL server on loopback, with its data in a folder that outlives it."""

import getpass
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lab.install import conda_prefix
from lab.processes import LOOPBACK, background, free_port, is_listening, run, wait_until

# The data is scratch: trade durability for speed.
SERVER_OPTIONS = (
    "--skip-log-bin",
    "--performance-schema=OFF",
    "--innodb-flush-log-at-trx-commit=0",
    "--innodb-doublewrite=OFF",
    "--innodb-flush-method=nosync",
    "--innodb-redo-log-capacity=16M",
    "--default-time-zone=+00:00",
    "--secure-file-priv=NULL",
)


@dataclass(frozen=True)
class MySql:
    """A running server. Its user is root, with no password."""

    port: int

    def execute(self, sql: str) -> str:
        return self._client("mysql", "--batch", "--skip-column-names", stdin=sql.encode()).decode()

    def dump(self, database: str) -> bytes:
        return self._client("mysqldump", "--skip-dump-date", database)

    def jdbc_url(self, database: str) -> str:
        options = "useSSL=false&characterEncoding=UTF-8&allowPublicKeyRetrieval=true&useLocalSessionState=true"
        return f"jdbc:mysql://{LOOPBACK}:{self.port}/{database}?{options}"

    def _client(self, program: str, *arguments: str, stdin: bytes = b"") -> bytes:
        connection = ["--no-defaults", f"--host={LOOPBACK}", f"--port={self.port}", "--user=root"]
        return run([conda_prefix("mysql") / "bin" / program, *connection, *arguments], timeout=120, stdin=stdin)


@contextmanager
def mysql_server(home: Path, options: Sequence[str] = ()) -> Iterator[MySql]:
    home.mkdir(parents=True, exist_ok=True)
    data, log, port = home / "data", home / "server.log", free_port()
    program = str(conda_prefix("mysql") / "bin/mysqld")
    server = [program, "--no-defaults", f"--user={getpass.getuser()}", f"--datadir={data}", *SERVER_OPTIONS]
    if not data.exists():
        run([*server, "--initialize-insecure"], timeout=240)
    # A relative socket name lies in the data folder, and escapes the limit on the length of socket paths.
    network = [f"--bind-address={LOOPBACK}", f"--port={port}", "--mysqlx=OFF", "--socket=mysql.sock"]
    with background([*server, *network, *options], log) as process:
        wait_until(lambda: is_listening(port), process, log)
        yield MySql(port)
