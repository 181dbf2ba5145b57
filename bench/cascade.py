"""Times adding a column to 10,000 partitions, beside Hive 2.3's CASCADE. Usage: cascade.py BUILD_FOLDER."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lab.proxy import proxy
from lab.servers.databases import Database, database_server
from lab.servers.metastore_schema import load_metastore, refill_metastore
from lab.servers.thrift import ThriftServer, thrift_server
from metastore_dump import ROOT, Metastore, Storage

PARTITIONS = 10_000
COLUMNS = "; ".join(f"c{number} string" for number in range(30))
COUNTS = {"numFiles": "1", "numRows": "1", "totalSize": "2", "rawDataSize": "1", "transient_lastDdlTime": "1700000000"}
CASCADED = "SELECT count(*) FROM SDS JOIN COLUMNS_V2 USING (CD_ID) WHERE COLUMN_NAME = 'added'"


@dataclass(frozen=True)
class Bench:
    program: Path
    folder: Path
    database: Database
    server: ThriftServer

    def ours(self, metastore: str, depth: str = "footers") -> float:
        """Both whole processes: the plan with its proof, and the apply with its journal and check."""
        options = [
            "-m",
            metastore,
            "--map",
            f"{ROOT}={self.folder / 'files'}",
            "--state-dir",
            tempfile.mkdtemp(dir=self.folder),
        ]
        plan, statement = str(self.folder / "plan.json"), "ALTER TABLE shop.orders ADD COLUMNS (added string)"
        began = time.perf_counter()
        for command in (
            [
                "plan",
                "alter",
                "-e",
                statement,
                "--engine",
                "hive-2.3,spark-3.5,trino-434",
                "--depth",
                depth,
                "-o",
                plan,
            ],
            ["apply", plan, "--yes"],
        ):
            done = subprocess.run(
                [self.program, *command, *options],
                capture_output=True,
                timeout=3600,
                env=os.environ | {"HIVEMEND_PASSWORD": "hive"},
            )
            if done.returncode != 0:
                raise RuntimeError((done.stdout + done.stderr).decode())
        return time.perf_counter() - began

    def round(self) -> dict[str, float]:
        times = {}
        direct = self.database.url("bench").replace("reader@", "hive@")
        with proxy(self.server.port) as between:
            ways: dict[str, Callable[[], float]] = {
                "Hive's CASCADE": lambda: float(self.server.ask("cascade", "shop", "orders", "added", timeout=3600)),
                "direct SQL, reading no file": lambda: self.ours(direct, "metastore"),
                "direct SQL": lambda: self.ours(direct),
                "Thrift": lambda: self.ours(f"thrift://127.0.0.1:{between.port}"),
            }
            for name, way in ways.items():
                refill_metastore(self.database, "bench", self.folder / "metastore.db")
                times[name] = way()
                if int(self.database.execute(CASCADED, "bench")) != PARTITIONS + 1:
                    raise RuntimeError(f"{name} did not reach every partition")
        # No call can have taken longer than the time until the next request.
        return times | {"longest call": max(b - a for a, b in zip(between.times, between.times[1:], strict=False))}


def lay_out(program: Path, folder: Path) -> None:
    metastore = Metastore()
    table = metastore.add_table("shop.orders", Storage(COLUMNS, "text"), "dt string")
    for day in range(PARTITIONS):
        metastore.add_partition(table, f"dt={day:05}", parameters=COUNTS)
        directory = folder / f"files/shop.db/orders/dt={day:05}"
        directory.mkdir(parents=True)
        (directory / "000000_0").write_text("\x01".join(f"v{number}" for number in range(30)) + "\n")
    with (folder / "metastore.sql").open("w") as out:
        metastore.write(out)
    subprocess.run([program, "snapshot", "-m", folder / "metastore.sql", "-o", folder / "metastore.db"], check=True)


def main() -> None:
    program, rounds = Path(sys.argv[1]).absolute() / "hivemend", 3
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, database_server("mysql", Path(scratch) / "mysql") as database:
        folder = Path(scratch)
        lay_out(program, folder)
        load_metastore(database, "bench", "2.3", folder / "metastore.db")
        with thrift_server("2.3", folder, database, "bench") as server:
            for _ in range(rounds):
                for name, seconds in Bench(program, folder, database, server).round().items():
                    times[name].append(seconds)
    hive, blind, direct, thrift, longest = times.values()
    print(f"{PARTITIONS:,} partitions, {rounds} rounds")
    for name, each in times.items():
        print(f"{name}: {', '.join(f'{seconds:.2f}' for seconds in each)} s")
    for name, one, other in [
        ("Hive / direct SQL, reading no file", hive, blind),
        ("Hive / direct SQL", hive, direct),
        ("Thrift / Hive", thrift, hive),
    ]:
        print(f"{name}: {statistics.median(a / b for a, b in zip(one, other, strict=True)):.2f}")
    print(f"longest Thrift call: at most {max(longest):.1f} s")


if __name__ == "__main__":
    main()
