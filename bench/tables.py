"""Times a check of many small tables, and commands on one table among many. Usage: tables.py BUILD_FOLDER."""

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from generated import THREADS
from lab.servers.databases import database_server
from lab.servers.metastore_schema import load_metastore
from sized import ENGINES, Sized, sized
from timing import Run, in_turns, print_ratio, timed

ADD_COLUMN = "ALTER TABLE db0.t0 ADD COLUMNS (added int) CASCADE"
ON_ONE_TABLE = {
    "explain": ("explain", "db0.t0"),
    "read": ("read", "db0.t0", "--engine", "hive-2.3"),
    "preview": ("preview", "-e", ADD_COLUMN),
    "plan": ("plan", "alter", "-e", ADD_COLUMN, *ENGINES),
}


def check(many: Sized, *options: str) -> Run:
    run = many.run("check", "--format", "json", *options)
    report = json.loads(run.output)
    if run.code or report["coverage"]["files_read"] != 25_000:
        raise RuntimeError(f"check found {report['findings'][:3]} in {report['coverage']['files_read']} files")
    return run


def small_tables(build: Path) -> None:
    print("20,000 small tables", flush=True)
    with sized(build, "tables", 20_000) as many:
        tails = f'find "$0" -type f -print0 | xargs -0 -P {THREADS} tail -qc 16384 >/dev/null'
        ways: dict[str, Callable[[], Run]] = {
            "floor": lambda: timed([build / "floor", many.files, THREADS]),
            "find and tail": lambda: timed(["sh", "-c", tails, many.files]),
            "check": partial(check, many, "--no-cache"),
            "with cache and history": partial(check, many),
        }
        runs = in_turns(ways, 3)
    for one, other in (("check", "floor"), ("check", "find and tail"), ("with cache and history", "check")):
        print_ratio(runs, one, other)


def one_among_many(build: Path) -> None:
    with (
        sized(build, "tables", 500) as few,
        sized(build, "tables", 50_000) as many,
        database_server("mysql", few.folder / "mysql") as database,
    ):
        os.environ["HIVEMEND_PASSWORD"] = database.password
        sizes = {"few": few, "many": many}
        for name, each in sizes.items():
            load_metastore(database, name, "2.3", each.snapshot)
        for source in ("a snapshot", "MySQL"):
            for work, command in ON_ONE_TABLE.items():
                print(f"{work} of one table among 500 and 50,000, from {source}", flush=True)
                ways = {
                    name: partial(each.run, *command, metastore=database.url(name) if source == "MySQL" else "")
                    for name, each in sizes.items()
                }
                print_ratio(in_turns(ways, 5), "many", "few")


if __name__ == "__main__":
    small_tables(Path(sys.argv[1]).absolute())
    one_among_many(Path(sys.argv[1]).absolute())
