"""Times reversing a table's columns, beside `cp` and Spark. Usage: rewrite.py BUILD_FOLDER DATA_FOLDER [FORMAT...]."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lab.engines.spark import Spark, spark_at_full_speed
from metastore_dump import ROOT
from timing import timed

ROUNDS = 3
GIGABYTES = {"parquet": 2, "orc": 1, "text": 1}
USING = {"parquet": "parquet", "orc": "orc", "text": "csv"}


class Bench:
    def __init__(self, program: Path, folder: Path, file_format: str) -> None:
        generator = [sys.executable, str(Path(__file__).with_name("wide_table.py")), str(folder), file_format]
        made = json.loads(subprocess.check_output([*generator, str(GIGABYTES[file_format])]))
        self.columns, self.rows, self.bytes = made["columns"], made["rows"], made["bytes"]
        self.program, self.folder, self.format = program, folder, file_format
        self.source, self.wanted = folder / "files/shop.db/wide", ",".join(name for name, _ in self.columns[::-1])
        self.peak = 0.0
        subprocess.run([program, "snapshot", "-m", folder / "metastore.sql", "-o", folder / "metastore.db"], check=True)

    def hivemend(self, *arguments: str | Path) -> float:
        places = ("-m", self.folder / "metastore.db", "--map", f"{ROOT}={self.folder / 'files'}")
        run = timed([self.program, *arguments, *places, "--state-dir", self.folder / "state"])
        if run.code != 0:
            raise RuntimeError(f"{arguments[0]} exited with {run.code}: {run.output.decode()}")
        self.peak = max(self.peak, run.peak_megabytes)
        return run.wall

    def ours(self) -> float:
        """The plan with its proof, and the apply with its verification, journal, flushes, switch and check."""
        plan, writing = self.folder / "plan.json", ("--yes", "--offline", "--sandbox", self.folder / "files")
        request = ("shop.wide", "--columns", self.wanted, "--via", "rewrite", "--engine", "spark-3.5,trino-434")
        seconds = self.hivemend("plan", "reorder", *request, "-o", plan) + self.hivemend("apply", plan, *writing)
        if sum(path.stat().st_size for path in self.folder.glob("files/shop.db/.hivemend*/old/*/*")) != self.bytes:
            raise RuntimeError("not every file was rewritten")
        self.hivemend("undo", "last", *writing)
        return seconds

    def copy(self) -> float:
        script = 'cp -r --reflink=never "$0" "$1" && sync'
        seconds = timed(["sh", "-c", script, self.source, self.folder / "copy"]).wall
        shutil.rmtree(self.folder / "copy")
        return seconds

    def overwrite(self, spark: Spark) -> float:
        """The one statement. It is not flushed to the disk, and nothing verifies it in the time."""
        for name, columns, place in [
            ("old", self.columns, self.source),
            ("new", self.columns[::-1], self.folder / "new"),
        ]:
            declared = ", ".join(map(" ".join, columns))
            spark.execute(f"DROP TABLE IF EXISTS {name}", {})
            create = f"CREATE TABLE {name} ({declared}, dt int) USING {USING[self.format]} PARTITIONED BY (dt)"
            spark.execute(f"{create} LOCATION 'file:{place}'", {})
        spark.execute("MSCK REPAIR TABLE old", {})
        began = time.perf_counter()
        # Into one partition, which spares Spark a sort.
        spark.execute(f"INSERT OVERWRITE new PARTITION (dt=0) SELECT {self.wanted} FROM old", {})
        seconds = time.perf_counter() - began
        if spark.execute("SELECT count(id0) FROM new", {}).rows != [[str(self.rows)]]:
            raise RuntimeError("Spark did not copy every row")
        shutil.rmtree(self.folder / "new")
        return seconds

    def round(self, spark: Spark) -> list[float]:
        times = []
        for way in (self.copy, self.ours, lambda: self.overwrite(spark)):
            os.sync()
            times.append(way())
        return times


def main() -> None:
    program, data = Path(sys.argv[1]).absolute() / "hivemend", Path(sys.argv[2]).absolute()
    data.mkdir(parents=True, exist_ok=True)
    for file_format in sys.argv[3:] or GIGABYTES:
        with tempfile.TemporaryDirectory(dir=data) as scratch, spark_at_full_speed(Path(scratch) / "spark") as spark:
            bench = Bench(program, Path(scratch), file_format)
            rounds = [bench.round(spark) for _ in range(ROUNDS)]
        print(f"{file_format}: {bench.bytes / 1e9:.2f} GB, {bench.rows:,} rows, {bench.peak:.0f} MB peak")
        for name, times in zip(("cp and sync", "hivemend", "Spark"), zip(*rounds, strict=True), strict=True):
            print(f"  {name}: {', '.join(f'{seconds:.2f}' for seconds in times)} s")
        print(f"  hivemend / cp and sync: {statistics.median(ours / copy for copy, ours, _ in rounds):.2f}")
        print(f"  Spark / hivemend: {statistics.median(theirs / ours for _, ours, theirs in rounds):.1f}", flush=True)


if __name__ == "__main__":
    main()
