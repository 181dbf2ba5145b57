"""Measures how soon `watch` alerts, and its memory over 100,000 events. Usage: watch.py BUILD_FOLDER."""

import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lab.engines import start_engine
from lab.engines.base import Engine
from lab.servers.metastore import Metastore, metastore_server

TABLES, ROUNDS, EVENTS_PER_ROUND = 10, 100, 1000


def wait_for_text(path: Path, text: str) -> None:
    deadline = time.monotonic() + 300
    while not path.exists() or text not in path.read_text():
        if time.monotonic() > deadline:
            sys.exit(f"{path} never had {text}")
        time.sleep(0.02)


def repeat_events(metastore: Metastore, first: int, last: int) -> int:
    """Logs a thousand more of the real events in that range, and gives the id of the last."""
    metastore.execute(
        "SELECT NEXT_EVENT_ID INTO @next FROM NOTIFICATION_SEQUENCE; START TRANSACTION;"
        "INSERT INTO NOTIFICATION_LOG (NL_ID, EVENT_ID, EVENT_TIME, EVENT_TYPE, DB_NAME, TBL_NAME, MESSAGE) "
        f"WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < {EVENTS_PER_ROUND - 1}) "
        "SELECT 1000000 + @next + i, @next + i, unix_timestamp(), EVENT_TYPE, DB_NAME, TBL_NAME, MESSAGE "
        f"FROM n JOIN (SELECT * FROM NOTIFICATION_LOG WHERE EVENT_ID BETWEEN {first} AND {last} LIMIT 999) e "
        f"ON EVENT_ID = {first} + i % {last - first + 1};"
        f"DELETE FROM NOTIFICATION_LOG WHERE EVENT_ID > {last} AND EVENT_ID < @next;"
        f"UPDATE NOTIFICATION_SEQUENCE SET NEXT_EVENT_ID = @next + {EVENTS_PER_ROUND}; COMMIT"
    )
    return latest_event(metastore)


def latest_event(metastore: Metastore) -> int:
    return int(metastore.database.execute("SELECT max(EVENT_ID) FROM metastore.NOTIFICATION_LOG").split()[-1])


def measure(program: Path, folder: Path, metastore: Metastore, hive: Engine) -> None:
    (folder / "rows").write_text("U1001\x01U1002\n" * 20)
    for number in range(TABLES):
        hive.execute(f"CREATE TABLE t{number} (buyer string, seller string)", {})
        hive.execute(f"LOAD DATA LOCAL INPATH '{folder}/rows' INTO TABLE t{number}", {})
    metrics, alerts = folder / "watch.prom", folder / "alerts"
    command = [str(program), "watch", "-m", metastore.uri, "--state-dir", str(folder / "state"), "-o", str(metrics)]
    with alerts.open("w") as out, subprocess.Popen(command, stdout=out) as watch:
        try:
            wait_for_text(metrics, "watch_up 1")
            delays = []
            for number in range(TABLES):
                began = time.monotonic()
                hive.execute(f"ALTER TABLE t{number} CHANGE seller seller string FIRST", {})
                wait_for_text(alerts, f'"table":"default.t{number}"')
                delays.append(time.monotonic() - began)
            print(f"from an ALTER to its alert: {statistics.median(delays):.1f} s, and {max(delays):.1f} s at most")
            first = latest_event(metastore) + 1
            for number in range(TABLES):
                hive.execute(f"ALTER TABLE t{number} SET TBLPROPERTIES ('team' = 'a')", {})
            last, memory = latest_event(metastore), []
            for _ in range(ROUNDS):
                wait_for_text(metrics, f"last_event_id {repeat_events(metastore, first, last)}\n")
                memory.append(int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{watch.pid}/status").read_text())[0]))
            early, late = max(memory[:10]), max(memory[-10:])
            print(f"memory: {early // 1024} MB by 10,000 events, and {late / early:.2f} times that by 100,000")
        finally:
            watch.kill()


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with (
            metastore_server(folder / "server", folder / "warehouse", keeps_events=True) as metastore,
            start_engine("hive-2.3", folder, metastore) as hive,
        ):
            measure(Path(sys.argv[1]).absolute() / "hivemend", folder, metastore, hive)


if __name__ == "__main__":
    main()
