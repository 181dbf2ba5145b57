"""Times a migration to Iceberg, beside Spark's. Usage: migrate.py BUILD_FOLDER DATA_FOLDER [FILES]."""

import multiprocessing
import os
import sys
import tempfile
import time
from pathlib import Path

from compact import COLUMNS, SCAN, lay_out
from lab.engines.spark import Spark, spark_at_full_speed
from metastore_dump import ROOT, Metastore, Storage
from timing import Run, in_turns, timed

FILES_IN_PARTITION = 100


def lay_out_partitions(folder: Path, files: int) -> None:
    lay_out(folder, files)
    metastore, directory = Metastore(), folder / "files/shop.db/orders"
    table = metastore.add_table("shop.orders", Storage("; ".join(map(" ".join, COLUMNS.items()))), "dt int")
    for number, path in enumerate(sorted(directory.iterdir())):
        name = f"dt={number // FILES_IN_PARTITION}"
        if number % FILES_IN_PARTITION == 0:
            metastore.add_partition(table, name)
        os.renames(path, directory / name / path.name)
    with (folder / "metastore.sql").open("w") as out:
        metastore.write(out)


def by_hivemend(program: Path, folder: Path) -> Run:
    """The plan, and the apply with its journal, flushes and check. Each reads every footer twice."""
    places = ("-m", folder / "metastore.db", "--map", f"{ROOT}={folder / 'files'}", "--state-dir", folder / "state")
    plan, writing = folder / "plan.json", ("--yes", "--offline", "--sandbox", folder / "files")
    commands: list[tuple[str | Path, ...]] = [
        ("plan", "migrate", "--to", "iceberg", "--engine", "spark-3.5,trino-434", "-o", plan),
        ("apply", plan, *writing),
        ("undo", "last", *writing),
    ]
    runs = [timed([program, *command, *places]) for command in commands]
    if any(run.code for run in runs):
        raise RuntimeError(b"".join(run.output for run in runs).decode())
    runs.pop()
    return Run(
        sum(run.wall for run in runs), sum(run.cpu for run in runs), max(run.peak_megabytes for run in runs), b"", 0
    )


def by_spark(spark: Spark, name: str, place: Path) -> float:
    declared = ", ".join(map(" ".join, COLUMNS.items()))
    spark.execute(
        f"CREATE EXTERNAL TABLE {name} ({declared}) PARTITIONED BY (dt int) STORED AS parquet LOCATION 'file:{place}'",
        {},
    )
    spark.execute(f"MSCK REPAIR TABLE {name}", {})
    began = time.perf_counter()
    spark.execute(f"CALL spark_catalog.system.migrate('default.{name}')", {})
    took = time.perf_counter() - began
    spark.execute(f"{SCAN} FROM {name} WHERE dt = 0", {})
    return took


def main() -> None:
    program, data = Path(sys.argv[1]).absolute() / "hivemend", Path(sys.argv[2]).absolute()
    files = int(sys.argv[3]) if sys.argv[3:] else 50_000
    data.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=data) as scratch:
        folder = Path(scratch)
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            pool.starmap(lay_out_partitions, [(folder, files), (folder / "warm", 5 * FILES_IN_PARTITION)])
        timed([program, "snapshot", "-m", folder / "metastore.sql", "-o", folder / "metastore.db"])
        print(f"{files:,} files")
        runs = in_turns({"hivemend": lambda: by_hivemend(program, folder)}, 3)["hivemend"]
        with spark_at_full_speed(folder / "spark", with_iceberg=True) as spark:
            by_spark(spark, "warm", folder / "warm/files/shop.db/orders")
            took = by_spark(spark, "orders", folder / "files/shop.db/orders")
        print(f"  Spark, once: {took:.1f} s\n  Spark / hivemend: {took / sorted(run.wall for run in runs)[1]:.1f}")


if __name__ == "__main__":
    main()
