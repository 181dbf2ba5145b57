"""Times a new prefix for 100,000 partitions in MySQL, beside Hive's metatool. Usage: relocate.py BUILD_FOLDER."""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

from lab.jvm import use_full_speed
from lab.servers.databases import database_server
from lab.servers.metastore_schema import load_metastore
from lab.servers.thrift import metastore_jvm, thrift_server
from metastore_dump import ROOT, Metastore, Storage
from timing import Run, timed

PARTITIONS = int(os.environ.get("PARTITIONS", 100_000))
NEW = "hdfs://lake/user/hive/warehouse"


def lay_out(program: Path, folder: Path) -> None:
    metastore = Metastore()
    for number in range(10):
        table = metastore.add_table(f"shop.t{number}", Storage("id bigint; note string", "text"), "dt string")
        for day in range(PARTITIONS // 10):
            metastore.add_partition(table, f"dt={day:05}", parameters={"numFiles": "1", "totalSize": "2"})
            for side in ("old", "new"):
                directory = folder / side / f"shop.db/t{number}/dt={day:05}"
                directory.mkdir(parents=True)
                (directory / "000000_0").write_text("1\n")
    with (folder / "metastore.sql").open("w") as out:
        metastore.write(out)
    timed([program, "snapshot", "-m", folder / "metastore.sql", "-o", folder / "metastore.db"])


def main() -> None:
    program = Path(sys.argv[1]).absolute() / "hivemend"
    use_full_speed()
    os.environ["HIVEMEND_PASSWORD"] = "hive"
    with tempfile.TemporaryDirectory() as scratch, database_server("mysql", Path(scratch) / "mysql") as database:
        folder, plan = Path(scratch), Path(scratch) / "plan.json"
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            pool.apply(lay_out, (program, folder))
        load_metastore(database, "bench", "2.3", folder / "metastore.db")
        with thrift_server("2.3", folder / "hive", database, "bench"):
            pass  # It leaves the hive-site.xml and the account that metatool needs.

        def report(name: str, prefix: str, *runs: Run) -> float:
            moved = int(database.execute(f"SELECT count(*) FROM SDS WHERE LOCATION LIKE '{prefix}/%'", "bench"))
            if moved != PARTITIONS + 10:
                raise RuntimeError(f"{name} changed {moved} locations: {runs[-1].output[-2000:].decode()}")
            seconds = sum(run.wall for run in runs)
            print(f"  {name}: {seconds:.1f} s, {max(run.peak_megabytes for run in runs):.0f} MB peak", flush=True)
            return seconds

        options = ["-m", database.url("bench").replace("reader@", "hive@"), "--state-dir", str(folder / "state")]
        options += ["--map", f"{ROOT}={folder / 'old'}", "--map", f"{NEW}={folder / 'new'}"]
        print(f"{PARTITIONS:,} partitions")
        planned = timed([program, "plan", "relocate", ROOT, NEW, "-o", plan, *options])
        ours = report("hivemend", NEW, planned, timed([program, "apply", plan, "--yes", *options]))
        tool = (
            "org.apache.hadoop.hive.metastore.tools.HiveMetaTool",
            "-updateLocation",
            "hdfs://nameservice1",
            "hdfs://lake",
        )
        theirs = report(
            "metatool", ROOT, timed(["timeout", "3600", *metastore_jvm("2.3").command(folder / "hive", *tool)])
        )
        print(f"  metatool / hivemend: {theirs / ours:.2f}")


if __name__ == "__main__":
    main()
