"""Times `check --depth listing` of 10,000 partitions, beside MSCK in Hive and Spark. Usage: msck.py BUILD_FOLDER."""

import json
import os
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from lab.engines import start_engine
from lab.engines.base import Engine
from lab.jvm import use_full_speed
from lab.servers.databases import database_server
from lab.servers.metastore import Metastore as Server
from lab.servers.metastore_schema import load_metastore
from lab.servers.mysql import MySql
from lab.servers.thrift import thrift_server
from metastore_dump import Metastore, Storage
from timing import Run, in_turns, print_ratio, timed

PARTITIONS = 10_000
COLUMNS = "; ".join(f"c{number} string" for number in range(30))


def lay_out(program: Path, folder: Path) -> None:
    """Every directory but the last is registered."""
    metastore = Metastore(f"file:{folder}/files")
    table = metastore.add_table("shop.orders", Storage(COLUMNS), "dt string", {"EXTERNAL": "TRUE"})
    for day in range(PARTITIONS + 1):
        if day < PARTITIONS:
            metastore.add_partition(table, f"dt={day:05}")
        directory = folder / f"files/shop.db/orders/dt={day:05}"
        directory.mkdir(parents=True)
        for part in range(5):
            (directory / f"part-{part}").write_text("not opened")
            os.utime(directory / f"part-{part}", (0, 1_700_000_000))
    with (folder / "metastore.sql").open("w") as out:
        metastore.write(out)
    timed([program, "snapshot", "-m", folder / "metastore.sql", "-o", folder / "metastore.db"])


def check(program: Path, metastore: str | Path) -> Run:
    run = timed([program, "check", "shop.orders", "-m", metastore, "--depth", "listing", "--format", "json"])
    found = [each["partitions"] for each in json.loads(run.output)["findings"] if each["severity"] != "note"]
    if found != [[f"dt={PARTITIONS}"]]:
        raise RuntimeError(f"check found {found}")
    return run


def msck(engine: Engine) -> Run:
    began = time.perf_counter()
    engine.execute("MSCK REPAIR TABLE shop.orders", {})
    seconds = time.perf_counter() - began
    engine.execute(f"ALTER TABLE shop.orders DROP PARTITION (dt='{PARTITIONS}')", {})  # It fails unless MSCK added it.
    return Run(seconds, 0, 0, b"", 0)


def main() -> None:
    program = Path(sys.argv[1]).absolute() / "hivemend"
    use_full_speed()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        database = stack.enter_context(database_server("mysql", folder / "mysql"))
        os.environ["HIVEMEND_PASSWORD"] = database.password
        lay_out(program, folder)
        load_metastore(database, "bench", "2.3", folder / "metastore.db")
        thrift = stack.enter_context(thrift_server("2.3", folder / "thrift", database, "bench"))
        server = Server(thrift.port, folder / "files", MySql(database.port))
        ours = {
            "from a snapshot": f"{folder}/metastore.db",
            "from MySQL": database.url("bench"),
            "by Thrift": thrift.uri,
        }
        ways = {name: partial(check, program, metastore) for name, metastore in ours.items()}
        for name in ("hive-2.3", "spark-3.5"):
            ways[name] = partial(msck, stack.enter_context(start_engine(name, folder, server)))
        print(f"{PARTITIONS:,} partitions")
        runs = in_turns(ways, 3)
    for peer in ("hive-2.3", "spark-3.5"):
        for name in ours:
            print_ratio(runs, peer, name)


if __name__ == "__main__":
    main()
