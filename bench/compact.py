"""Times merging 10,000 small Parquet files, beside Spark. Usage: compact.py BUILD_FOLDER DATA_FOLDER [FILES]."""

import multiprocessing
import os
import shutil
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from lab.engines.spark import Spark, spark_at_full_speed
from metastore_dump import ROOT, Metastore, Storage
from timing import Run, in_turns, print_ratio, timed

ROWS_IN_FILE = 300
COLUMNS = {"id": "bigint", "buyer": "string", "city": "string", "quantity": "int", "price": "double"}
COLUMNS |= {"amount": "decimal(18,2)", "day": "date", "note": "string"}
SCAN = "SELECT count(*), sum(id), max(buyer), max(city), sum(quantity), max(price), sum(amount), max(day), max(note)"


def lay_out(folder: Path, files: int) -> None:
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet

    ids = pa.array(range(files * ROWS_IN_FILE), pa.int64())

    def below(limit: int, seed: int) -> pa.Array:
        return pc.floor(pc.multiply(pc.random(len(ids), initializer=seed), limit)).cast(pa.int32())

    def text(prefix: str, limit: int) -> pa.Array:
        return pc.binary_join_element_wise(prefix, below(limit, limit).cast(pa.string()), "")

    values = [ids, text("U", 10**6), text("city ", 40), below(20, 1), below(10**5, 2).cast(pa.float64())]
    values += [below(10**6, 3).cast(pa.decimal128(18, 2)), below(20_000, 4).cast(pa.date32()), text("note ", 10**9)]
    rows, directory = pa.table(dict(zip(COLUMNS, values, strict=True))), folder / "files/shop.db/orders"
    directory.mkdir(parents=True)
    for number in range(files):
        path = directory / f"part-{number:06}.parquet"
        pyarrow.parquet.write_table(rows.slice(number * ROWS_IN_FILE, ROWS_IN_FILE), path, store_schema=False)
        os.utime(path, (0, 1_700_000_000))
    metastore = Metastore()
    metastore.add_table("shop.orders", Storage("; ".join(map(" ".join, COLUMNS.items()))))
    with (folder / "metastore.sql").open("w") as out:
        metastore.write(out)


class Bench:
    def __init__(self, program: Path, folder: Path, spark: Spark) -> None:
        self.program, self.folder, self.spark, self.source = program, folder, spark, folder / "files/shop.db/orders"
        timed([program, "snapshot", "-m", folder / "metastore.sql", "-o", folder / "metastore.db"])
        declared = ", ".join(map(" ".join, COLUMNS.items()))
        for name, place in {"crumbs": self.source, "ours": folder / "ours", "theirs": folder / "theirs"}.items():
            place.mkdir(exist_ok=True)
            spark.execute(f"CREATE TABLE {name} ({declared}) USING parquet LOCATION 'file:{place}'", {})

    def hivemend(self, *arguments: str | Path) -> Run:
        places = ("-m", self.folder / "metastore.db", "--map", f"{ROOT}={self.folder / 'files'}")
        run = timed([self.program, *arguments, *places, "--state-dir", self.folder / "state"])
        if run.code != 0:
            raise RuntimeError(f"{arguments[0]} exited with {run.code}: {run.output.decode()}")
        return run

    def ours(self, *cutover: str) -> Run:
        """The plan with its proof, and the apply with its verification, journal, flushes, switch and check."""
        plan, writing = self.folder / "plan.json", ("--yes", "--sandbox", self.folder / "files")
        runs = [self.hivemend("plan", "compact", "--engine", "spark-3.5,trino-434", "-o", plan)]
        runs.append(self.hivemend("apply", plan, *writing, *cutover))
        (place,) = [self.source] if cutover else self.source.glob("_hivemend-*/data")
        shutil.rmtree(self.folder / "ours")
        shutil.copytree(place, self.folder / "ours")
        self.hivemend("undo", "last", *writing, "--offline")
        peak = max(run.peak_megabytes for run in runs)
        return Run(sum(run.wall for run in runs), sum(run.cpu for run in runs), peak, b"", 0)

    def statement(self, table: str, text: str) -> Run:
        began = time.perf_counter()
        self.spark.execute(f"REFRESH TABLE {table}", {})
        rows = self.spark.execute(text, {}).rows
        return Run(time.perf_counter() - began, 0, 0, str(rows).encode(), 0)


def main() -> None:
    program, data = Path(sys.argv[1]).absolute() / "hivemend", Path(sys.argv[2]).absolute()
    files = int(sys.argv[3]) if sys.argv[3:] else 10_000
    data.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=data) as scratch, spark_at_full_speed(Path(scratch) / "spark") as spark:
        folder = Path(scratch)
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            pool.apply(lay_out, (folder, files))
        bench = Bench(program, folder, spark)
        print(f"{files:,} files, {sum(path.stat().st_size for path in bench.source.iterdir()) / 1e6:.0f} MB")
        overwrite = "INSERT OVERWRITE theirs SELECT /*+ COALESCE(2) */ * FROM crumbs"
        ways = {
            "Spark": partial(bench.statement, "crumbs", overwrite),
            "with --offline": partial(bench.ours, "--offline"),
        }
        runs = in_turns(ways | {"hivemend": partial(bench.ours)}, 3)
        for name in ("hivemend", "with --offline"):
            print_ratio(runs, "Spark", name)
        print(f"Spark scans our {len(list((folder / 'ours').iterdir()))} file(s), and its own")
        scans = in_turns(
            {name: partial(bench.statement, name, f"{SCAN} FROM {name}") for name in ("ours", "theirs")}, 9
        )
        if scans["ours"][0].output != scans["theirs"][0].output:
            raise RuntimeError("the two results hold other rows")
        print_ratio(scans, "ours", "theirs")


if __name__ == "__main__":
    main()
