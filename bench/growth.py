"""Times each command at ten times a size, beside itself. Usage: growth.py BUILD_FOLDER DATA_FOLDER [SHAPE...]."""

import shutil
import sys
from pathlib import Path

from metastore_dump import ROOT
from sized import ENGINES, Sized, sized
from timing import Run

SIZES = {"stale-tables": 300, "partitions": 2000, "columns": 100, "text-columns": 100, "schemas": 100, "orphans": 1000}


def each_command(warehouse: Sized, shape: str) -> dict[str, Run]:
    run, plan, before = warehouse.run, warehouse.folder / "plan.json", warehouse.folder / "before.db"
    writing = ("--yes", "--offline", "--sandbox", warehouse.files)
    planning = ("clean", "--root", ROOT) if shape == "orphans" else ("repair", "--notes", *ENGINES)
    warehouse.forget()
    shutil.copy(warehouse.snapshot, before)
    return {
        "snapshot": run("snapshot", "-o", warehouse.folder / "copy.db", metastore=warehouse.folder / "metastore.sql"),
        "check": run("check"),
        "check as HTML": run("check", "--format", "html"),
        "explain": run("explain", "db0.t0"),
        "read": run("read", "db0.t0", "--engine", "trino-434"),
        "preview": run("preview", "-e", "ALTER TABLE db0.t0 CHANGE c1 c1 string FIRST CASCADE"),
        "upgrade": run("upgrade", "--from", "hive-2.3", "--to", "spark-3.5"),
        "plan": run("plan", *planning, "-o", plan),
        "apply": run("apply", plan, *writing),
        "diff": warehouse.run_alone("diff", before, warehouse.snapshot),
        "history": warehouse.run_alone("history", "last"),
        "undo": run("undo", "last", *writing),
    } | (purging(warehouse, plan, writing) if shape == "orphans" else {})


def purging(warehouse: Sized, plan: Path, writing: tuple[str | Path, ...]) -> dict[str, Run]:
    warehouse.run("apply", plan, *writing)
    return {
        "purge": warehouse.run("purge", "last", "--retention", "0", "--yes", "--sandbox", warehouse.files),
    }


def tenfold(build: Path, shape: str) -> None:
    print(f"{10 * SIZES[shape]:,} {shape} beside {SIZES[shape]:,}", flush=True)
    with sized(build, shape, SIZES[shape]) as small, sized(build, shape, 10 * SIZES[shape]) as large:
        ones, tens = each_command(small, shape), each_command(large, shape)
    for command, run in tens.items():
        print(f"  {command}: {run.cpu:.2f} s CPU, {run.peak_megabytes:.0f} MB, {run.cpu / ones[command].cpu:.1f} times")


def largest_plan(build: Path) -> None:
    with sized(build, "partitions", 200_000) as warehouse:
        run = warehouse.run("plan", "repair", "db0.t0", *ENGINES, "-o", warehouse.folder / "plan.json")
    print(f"plan repair of 200,000 partitions: {run.wall:.1f} s, {run.peak_megabytes:.0f} MB peak")


if __name__ == "__main__":
    for work in sys.argv[3:] or [*SIZES, "plan"]:
        largest_plan(Path(sys.argv[1]).absolute()) if work == "plan" else tenfold(Path(sys.argv[1]).absolute(), work)
