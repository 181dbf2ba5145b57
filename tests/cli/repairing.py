"""Plans, applies and undoes as a user would, and judges the result by the safety laws."""

import json
import os
import re
import shlex
import shutil
import signal
import sqlite3
import subprocess
import time
from collections import defaultdict
from contextlib import closing
from itertools import count
from pathlib import Path
from types import SimpleNamespace

from harness import ENVIRONMENT, run
from metastore_dump import ROOT
from replay import comparable

THREE_ENGINES = "hive-2.3,spark-3.5,trino-434"
STAMPS = {"CREATE_TIME", "LAST_ACCESS_TIME", "LAST_ANALYZED", "WRITE_ID", "SERDE_TYPE"}

# With three engines, these are read rightly afterwards by all, and were not before.
_MENDED = {
    "cascade": "parquet_added_then_rewritten text_added_then_rewritten text_type_changed_then_rewritten",
    "field": "orc_saved_then_renamed_in_hive parquet_column_added_from_spark unregistered_partition_directory",
    "reorder": "downstream_of_shifted_table orc_coln_change_first orc_coln_partitioned_cascade "
    "orc_coln_replace_columns orc_named_change_after "
    "orc_named_partitioned_no_cascade orc_named_replace_columns orc_named_same_type_swap orc_named_update_index "
    "parquet_partitioned_no_cascade text_change_first text_duplicate_index text_partitioned_cascade "
    "text_partitioned_no_cascade text_replace_columns text_update_index",
    "split_path": "renamed_in_hive renamed_then_spark_insert like_source",
}
# These are too, once their files are rewritten.
_REWRITTEN = {
    "cascade": "parquet_cd_id_update_after_rename text_cd_id_update_after_reorder",
    "decimal_zero": "zero_beside_other_columns zero_mixed_with_fractions zero_snappy zero_three_places "
    "zero_uncompressed zero_zlib",
    "field": "orc_mixed_case_names orc_struct_field_renamed parquet_column_renamed parquet_int_changed_to_decimal "
    "parquet_int_widened_to_bigint parquet_decimal_stored_as_integer",
    "reorder": "orc_coln_last_column_dropped orc_named_column_renamed orc_named_middle_column_dropped "
    "orc_named_partitions_in_two_orders text_middle_column_dropped text_partitions_in_two_orders",
}
MENDED, REWRITTEN = (
    {f"{database}.{name}" for database, names in each.items() for name in names.split()}
    for each in (_MENDED, _REWRITTEN)
)
CURED = MENDED | REWRITTEN


def program(name="hivemend"):
    return Path(os.environ["HIVEMEND"]).with_name(name)


class Desk:
    """One user's options, journal and plan file."""

    def __init__(self, folder, metastore, mapping=None, engines=THREE_ENGINES, env=None):
        folder.mkdir(exist_ok=True)
        self.folder, self.metastore, self.mapping, self.engines, self.env = (
            folder,
            metastore,
            mapping,
            engines,
            env or {},
        )
        self.plan_file, self.state, self.sandbox = folder / "plan.json", folder / "state", None

    @classmethod
    def on_snapshot(cls, warehouse, engines=THREE_ENGINES):
        snapshot = warehouse.folder / "metastore.db"
        assert run("snapshot", "-m", warehouse.dump(), "-o", snapshot).returncode == 0
        desk = cls(warehouse.folder, snapshot, f"{ROOT}={warehouse.files}", engines)
        desk.sandbox = warehouse.files
        return desk

    def options(self, command=""):
        mapping = ["--map", self.mapping] if self.mapping else []
        sandbox = ["--sandbox", self.sandbox] if self.sandbox and command in ("apply", "undo", "purge") else []
        return ["-m", self.metastore, *mapping, *sandbox, "--state-dir", self.state]

    def run(self, *arguments, **options):
        return run(*arguments, *self.options(arguments[0]), env=self.env, **options)

    def start(self, *arguments, fault=None, **options):
        """A process of its own, for tests that kill it or run two. tests/faults.cpp lists the faults."""
        environment = ENVIRONMENT | self.env
        if fault:
            environment |= {"LD_PRELOAD": str(program("libfaults.so")), "FAULT": fault}
            environment["ASAN_OPTIONS"] += ":verify_asan_link_order=0"
        command = list(map(str, [program(), *arguments, *self.options(arguments[0])]))
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | options
        return subprocess.Popen(command, env=environment, text=True, **options)

    def struck(self, fault, *arguments):
        with self.start(*arguments, "--yes", fault=fault) as process:
            output = process.communicate(timeout=120)[0]
        return process.returncode, output

    def json(self, *arguments):
        done = self.run(*arguments, "--format", "json")
        assert done.returncode != 2, done.stderr
        return json.loads(done.stdout)

    def plan(self, *arguments):
        return self.json("plan", *arguments, "--engine", self.engines, "-o", self.plan_file)

    def check(self, *arguments):
        return self.json("check", *arguments, "--engine", self.engines)

    def apply(self, *arguments, code=0):
        return self._expect(code, "apply", self.plan_file, "--yes", *arguments)

    def undo(self, which="last", *arguments, code=0):
        return self._expect(code, "undo", which, "--yes", "--offline", *arguments)

    def purge(self, *arguments, code=0):
        return self._expect(code, "purge", "last", "--yes", "--retention", 0, *arguments)

    def _expect(self, code, *arguments):
        done = self.run(*arguments)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    def sql(self, script):
        with closing(sqlite3.connect(self.metastore)) as database:
            database.executescript(script)

    def renew_snapshot(self):
        """As if it were taken again. One that is older than a directory cannot show it to be dead."""
        self.sql(f"UPDATE HIVEMEND_SNAPSHOT SET COPIED_AT = {int(time.time()) + 1}")

    def query(self, sql):
        with closing(sqlite3.connect(self.metastore)) as database:
            return database.execute(sql).fetchall()

    def rows(self, table, engine="hive-2.3"):
        return sorted(self.json("read", table, "--engine", engine, "--limit", 0)["rows"], key=str)

    def reads(self, tables, snapshot=None):
        pairs = [(table, engine) for table in tables for engine in self.engines.split(",")]
        command = [program("batch_read"), snapshot or self.metastore, self.mapping]
        asked = "".join(f"{table} {engine}\n" for table, engine in pairs)
        lines = subprocess.run(command, input=asked, capture_output=True, text=True, check=True, timeout=300).stdout
        return dict(zip(pairs, map(json.loads, lines.splitlines()), strict=True))


def kinds(plan):
    return [step["kind"] for step in plan["steps"] if step["kind"] != "reset-statistics"]


def reasons(plan):
    return " | ".join(each["reason"] for each in plan["declined"])


def corpus_requests(desk, *options):
    """Arguments of `plan repair` that repair all that can be: one plan, and the answers that it asks for."""
    everything = ["--notes", *options]
    asked = [
        [*shlex.split(found[1].replace("location|path|both", "both")), *options]
        for each in desk.plan("repair", *everything)["declined"]
        if each["rule"] != "location-missing" and (found := re.search("hivemend plan repair (.*)", each["reason"]))
    ]
    return [everything, *asked, ["--rule", "location-missing", *options]]


def written(case):
    """The corpus lists the rows of its small tables. The others hold a range of one formula."""
    if "written" in case:
        return case["written"]
    loads = re.findall(
        r"(?:dt='(.*?)'.*?)?range\((\d+), (\d+)\)", "\n".join(step["statement"] for step in case["steps"])
    )
    return [
        {"order_id": f"ORD-{100000 + n}", "user_id": str(8800000000 + n * 7919 % 99991), "dt": day}
        | {"pay_amount": f"{(n * 3701 % 50000 + 100) / 100:.2f}"}
        for day, first, end in loads or [("", 0, 200)]  # One is filled from another.
        for n in range(int(first), int(end))
    ]


def as_filled(corpus):
    """One table's surviving decimals cannot be matched to their rows, so its repair makes the whole column NULL."""
    name = "decimal_zero.zero_mixed_with_fractions"
    filled = corpus.cases[name] | {"written": [row | {"gg": None} for row in corpus.cases[name]["written"]]}
    return SimpleNamespace(cases=corpus.cases | {name: filled})


def right_cells(case, answer):
    """The (row, column) pairs of what was written that an answer has right. Rows go by their most telling match."""
    if "rows" not in answer:
        return set()
    names = [name.lower() for name in answer["columns"]]
    returned = [dict(zip(names, map(comparable, row), strict=True)) for row in answer["rows"]]
    right = set()
    for number, row in enumerate(written(case)):
        meant = {name.lower(): comparable(value) for name, value in row.items()}
        exact = [each for each in returned if each.items() <= meant.items()][:1]
        matches = [{name for name in names if each[name] == meant.get(name)} for each in exact or returned]
        right |= {(number, name) for name in max(matches, key=len, default=set())}
    return right


def is_right(case, answer):
    rows = len(written(case))
    return len(answer.get("rows", [])) == rows > 0 and len(right_cells(case, answer)) == rows * len(answer["columns"])


def contents(snapshot):
    """All that a snapshot holds, by table and partition, with no ids and no server's stamps. It is read without the
    program, so that it can judge `undo` and `diff`."""
    with closing(sqlite3.connect(snapshot)) as database:
        database.row_factory = sqlite3.Row
        names = [row[0] for row in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        tables = defaultdict(
            list, {name: list(map(dict, database.execute(f'SELECT * FROM "{name}"'))) for name in names}
        )
    grouped = {}

    def rows(table, key, value):
        if (table, key) not in grouped:
            grouped[table, key] = defaultdict(list)
            for row in tables[table]:
                grouped[table, key][row[key]].append(row)
        return grouped[table, key][value]

    def plain(some):
        kept = (row for row in some if row.get("PARAM_KEY") != "transient_lastDdlTime")
        cells = (
            {key: str(value) for key, value in row.items() if key not in STAMPS and value is not None} for row in kept
        )
        return sorted(sorted(item for item in row.items() if not item[0].endswith("_ID")) for row in cells)

    def whole(owner, key, children):
        found = {name: plain(rows(name, key, owner[key])) for name in children.split()}
        for storage in rows("SDS", "SD_ID", owner["SD_ID"]):
            for name in ("SDS", "SD_PARAMS", "BUCKETING_COLS", "SORT_COLS", "SERDES", "SERDE_PARAMS", "COLUMNS_V2"):
                link = "SERDE_ID" if name.startswith("SERDE") else "CD_ID" if name == "COLUMNS_V2" else "SD_ID"
                found[name] = plain(rows(name, link, storage[link]))
        return found | {"row": plain([owner])}

    found = {}
    for table in tables["TBLS"]:
        name = f"{rows('DBS', 'DB_ID', table['DB_ID'])[0]['NAME']}.{table['TBL_NAME']}"
        found[name] = whole(table, "TBL_ID", "TABLE_PARAMS PARTITION_KEYS TAB_COL_STATS TBL_PRIVS TBL_COL_PRIVS")
        for partition in rows("PARTITIONS", "TBL_ID", table["TBL_ID"]):
            children = "PARTITION_PARAMS PARTITION_KEY_VALS PART_COL_STATS PART_PRIVS PART_COL_PRIVS"
            found[f"{name}/{partition['PART_NAME']}"] = whole(partition, "PART_ID", children)
    used = {key: {row[key] for row in tables["SDS"]} for key in ("CD_ID", "SERDE_ID")}
    used["SD_ID"] = {row["SD_ID"] for row in tables["TBLS"] + tables["PARTITIONS"]}
    owners = {"CDS": "CD_ID", "COLUMNS_V2": "CD_ID", "SDS": "SD_ID", "SERDES": "SERDE_ID", "SERDE_PARAMS": "SERDE_ID"}
    return found | {
        "unused": {name: sum(row[key] not in used[key] for row in tables[name]) for name, key in owners.items()}
    }


def differences(one, other):
    return {
        (name, part): (one.get(name, {}).get(part), other.get(name, {}).get(part))
        for name in one.keys() | other.keys()
        for part in one.get(name, {}).keys() | other.get(name, {}).keys()
        if one.get(name, {}).get(part) != other.get(name, {}).get(part)
    }


def tree(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def age(folder, days=30):
    then = time.time() - days * 86400
    for path in [folder, *folder.rglob("*")]:
        os.utime(path, (then, then), follow_symlinks=False)


def quarantined(folder):
    """The contents of each file in a quarantine."""
    return sorted(
        path.read_bytes() for path in folder.rglob("*") if "/.hivemend-quarantine" in str(path) and path.is_file()
    )


def saved_state(desk, files, saved):
    """Gives a function that puts the files, the journal and the snapshot back as they are now."""
    kept = {saved / "files": files, saved / "state": desk.state}
    desk.state.mkdir(exist_ok=True)
    for copy, original in kept.items():
        shutil.copytree(original, copy)
    shutil.copy(desk.metastore, saved / "metastore")

    def restore():
        for copy, original in kept.items():
            shutil.rmtree(original)
            shutil.copytree(copy, original)
        Path(f"{desk.metastore}-journal").unlink(missing_ok=True)
        shutil.copy(saved / "metastore", desk.metastore)

    return restore


def struck_everywhere(desk, files, saved, *command, stride=1):
    """Kills the command at each moment in turn, from the same start, and yields the moment. The last run is whole."""
    restore = saved_state(desk, files, saved)
    for moment in count(1, stride):
        restore()
        code, output = desk.struck(f"kill {moment}", *command)
        if code == 0:
            assert moment > 4
            return
        assert code == -signal.SIGKILL, output
        yield moment
