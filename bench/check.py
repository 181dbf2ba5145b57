"""Times `check` of local files, beside the floor and DuckDB. Usage: check.py BUILD_FOLDER DATA_FOLDER [WORK...]."""

import os
import random
import shutil
import sys
from functools import partial
from pathlib import Path

from generated import THREADS, Generated
from lab.install import conda_prefix
from metastore_dump import ROOT
from timing import Run, in_turns, print_ratio, timed


def duckdb(warehouse: Generated) -> Run:
    """It would stop at the planted file that is cut off, so the glob leaves out that file's name in its table."""
    globs = [f"{warehouse.files}/*/t0/*/part-0000[!3]*", f"{warehouse.files}/*/t[1-9]*/*/*"]
    query = f"SET threads = {THREADS}; SELECT count(DISTINCT file_name) FROM parquet_schema({globs})"
    run = timed([conda_prefix("duckdb") / "bin/duckdb", "-csv", "-noheader", "-c", query])
    if not 0.85 < int(run.output) / warehouse.expected["files"] < 1:
        raise RuntimeError(f"DuckDB saw {int(run.output)} files")
    return run


def beside_peers(warehouse: Generated, with_duckdb: bool) -> None:
    ways = {"floor": warehouse.floor, "check": lambda: warehouse.check("--no-cache")}
    print_ratio(in_turns(ways, 9), "check", "floor")
    if with_duckdb:
        print_ratio(in_turns({"DuckDB": lambda: duckdb(warehouse), "check": ways["check"]}, 3), "DuckDB", "check")


def second_run(warehouse: Generated) -> None:
    state, paths, chance = warehouse.folder / "state", sorted(warehouse.files.glob("*/*/*/*")), random.Random(1)
    shutil.rmtree(state, ignore_errors=True)

    def after_changes() -> Run:
        for path in chance.sample(paths, len(paths) // 100):
            os.utime(path, (0, path.stat().st_mtime + 1))
        return warehouse.check("--state-dir", state)

    options = ("-m", warehouse.snapshot, "--map", f"{ROOT}={warehouse.files}")
    ways = {
        "a bare listing": lambda: warehouse.floor("list"),
        "--depth listing": lambda: timed([warehouse.build / "hivemend", "check", *options, "--depth", "listing"]),
        "second run": after_changes,
    }
    runs = in_turns(ways, 9)
    print_ratio(runs, "second run", "--depth listing")
    print_ratio(runs, "second run", "a bare listing")


def tenfold(build: Path, data: Path) -> None:
    sizes = {shape: Generated(build, data, shape) for shape in ("parquet", "more-tables", "more-files")}
    runs = in_turns({name: partial(each.check, "--no-cache") for name, each in sizes.items()}, 3)
    for shape in ("more-tables", "more-files"):
        print_ratio(runs, shape, "parquet")
        shutil.rmtree(sizes[shape].folder)


def main() -> None:
    build, data = (Path(argument).absolute() for argument in sys.argv[1:3])
    for work in sys.argv[3:] or ("parquet", "orc", "wide", "cache", "tenfold"):
        print(f"{work}, on {THREADS} threads", flush=True)
        if work == "tenfold":
            tenfold(build, data)
        elif work == "cache":
            second_run(Generated(build, data, "parquet"))
        else:
            beside_peers(Generated(build, data, work), work != "orc")


if __name__ == "__main__":
    main()
