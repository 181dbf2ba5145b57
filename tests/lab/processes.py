"""Child processes that always have a deadline and are stopped by their own id."""

import ctypes
import os
import pwd
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lab.errors import LabError

LOOPBACK = "127.0.0.1"
PR_SET_PDEATHSIG = 1
FOREIGN_VARIABLES = (
    *("HADOOP_", "HIVE_", "METASTORE_", "SPARK_", "YARN_", "CLASSPATH"),
    *("MYSQL_", "MARIADB_", "PG", "KRB5", "MINIO_", "MC_", "AWS_", "AZURE_", "GOOGLE_"),
)
Command = Sequence[str | Path]
Process = subprocess.Popen[bytes]


def environment(extra: Mapping[str, str] | None = None) -> dict[str, str]:
    """This process's environment in UTC, without what would lead an engine to a real cluster."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(FOREIGN_VARIABLES)}
    return {**inherited, "TZ": "UTC", "LC_ALL": "C.UTF-8", **(extra or {})}


def run(
    command: Command,
    *,
    timeout: float,
    env: Mapping[str, str] | None = None,
    stdin: bytes = b"",
    account: pwd.struct_passwd | None = None,
) -> bytes:
    """Runs a command to its end and returns its standard output. Only root can name another `account`."""
    try:
        done = subprocess.run(
            command, input=stdin, capture_output=True, timeout=timeout, env=environment(env), **_as_account(account)
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise LabError(f"{command[0]}: {str(error)[-300:]}") from error
    if done.returncode != 0:
        output = (done.stdout + done.stderr).decode(errors="replace")
        raise LabError(f"{command[0]} exited with {done.returncode}:\n{output[-3000:]}")
    return bytes(done.stdout)


@contextmanager
def background(
    command: Command,
    log: Path,
    *,
    piped: bool = False,
    env: Mapping[str, str] | None = None,
    account: pwd.struct_passwd | None = None,
    stop_signal: signal.Signals = signal.SIGTERM,
) -> Iterator[Process]:
    """Runs a command beside its log until the block ends. `piped` leaves its input and output to the caller."""
    with (
        log.open("wb") as sink,
        subprocess.Popen(
            command,
            stdin=subprocess.PIPE if piped else subprocess.DEVNULL,
            stdout=subprocess.PIPE if piped else sink,
            stderr=sink,
            bufsize=0,
            cwd=log.parent,
            env=environment(env),
            preexec_fn=_die_with_parent,
            **_as_account(account),
        ) as process,
    ):
        try:
            yield process
        finally:
            process.send_signal(stop_signal)
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()


def _as_account(account: pwd.struct_passwd | None) -> dict[str, Any]:
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []} if account else {}


def _die_with_parent() -> None:
    """No server outlives a lab that was killed outright."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL))


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def wait_until(is_ready: Callable[[], bool], process: Process, log: Path, timeout: float = 240) -> None:
    deadline = time.monotonic() + timeout
    while not is_ready():
        if process.poll() is not None or time.monotonic() > deadline:
            raise LabError(f"a server did not start; see {log}")
        time.sleep(0.1)
