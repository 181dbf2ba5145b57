"""Runs the built program, as a user would, on small warehouses that tests lay out."""

import json
import os
import subprocess
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet

from metastore_dump import ROOT, Metastore, Storage

PROJECT = Path(__file__).parents[2]
DATA = PROJECT / "tests" / "data"
SIX_ENGINES = "hive-1.2,hive-2.3,spark-2.4,spark-3.5,spark-4.1,trino-434"
ORDERS = "order_id string; user_id string; pay_amount decimal(18,2)"
EXTERNAL = {"EXTERNAL": "TRUE"}


# The program must need no environment. This one only keeps it from the machine's own cluster, cloud and journal, and
# keeps a sanitizer's report from passing for exit code 1.
ENVIRONMENT = {
    **dict.fromkeys(("HIVE_CONF_DIR", "HADOOP_CONF_DIR", "SPARK_CONF_DIR", "KRB5_CONFIG"), os.devnull),
    "XDG_STATE_HOME": os.devnull,
    "AWS_EC2_METADATA_DISABLED": "true",
    "ASAN_OPTIONS": "exitcode=99",
    "UBSAN_OPTIONS": "exitcode=99",
    "TSAN_OPTIONS": "exitcode=99",
}
if "/release/" not in os.environ.get("HIVEMEND", ""):
    ENVIRONMENT["ARROW_DEFAULT_MEMORY_POOL"] = "system"  # Sanitizers cannot see Arrow's own allocator free a block.


def run(*arguments, env=None, **options):
    environment = ENVIRONMENT | {name: str(value) for name, value in (env or {}).items()}
    options = {"capture_output": True, "text": True, "env": environment, "timeout": 120} | options
    done = subprocess.run([os.environ["HIVEMEND"], *map(str, arguments)], **options)
    assert done.returncode in (0, 1, 2, 3), done.stderr
    return done


def alarms(report):
    """The warnings and errors, as (table or path, rule)."""
    return [(each["table"] or each["path"], each["rule"]) for each in report["findings"] if each["severity"] != "note"]


def finding(report, rule):
    (only,) = [each for each in report["findings"] if each["rule"] == rule]
    return only


def orders(*names):
    columns = {
        "order_id": ["ORD-1", "ORD-2"],
        "user_id": ["8800123401", "8800456702"],
        "pay_amount": pa.array([Decimal("19.95"), Decimal("7.25")], pa.decimal128(18, 2)),
    }
    return {name: columns[name] for name in names or columns}


class Warehouse(Metastore):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.files = folder / "warehouse"
        self.files.mkdir()

    def table(self, name, columns=ORDERS, file_format="parquet", keys="", parameters=None, **storage):
        table = self.add_table(name, Storage(columns, file_format, **storage), keys, parameters)
        if table.storage.location.startswith(ROOT):
            self.path(table.storage).mkdir(parents=True, exist_ok=True)
        return table

    def path(self, place):
        """The local directory of a table, a partition's storage or a location."""
        place = getattr(place, "storage", place)
        return self.files / getattr(place, "location", place).removeprefix(ROOT).lstrip("/")

    def put(self, place, content, name="000000_0", **options):
        """Writes bytes or text as they are, and a dict of columns as Parquet, or as ORC if the place declares it."""
        path = self.path(place) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict) and getattr(getattr(place, "storage", place), "format", "") == "orc":
            pyarrow.orc.write_table(pa.table(content), path, **options)
        elif isinstance(content, dict):
            pyarrow.parquet.write_table(pa.table(content), path, **options)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def dump(self):
        with (self.folder / "metastore.sql").open("w", encoding="utf-8") as out:
            self.write(out)
        return self.folder / "metastore.sql"

    def run(self, *arguments, **options):
        return run(*arguments, "-m", self.dump(), "--map", f"{ROOT}={self.files}", **options)

    def json(self, *arguments):
        done = self.run(*arguments, "--format", "json")
        assert done.returncode != 2, done.stderr
        return json.loads(done.stdout)

    def check(self, *arguments, engines="hive-2.3,spark-3.5,trino-434"):
        return self.json("check", *arguments, "--engine", engines)

    def read(self, table, engine="hive-2.3", *arguments):
        return self.json("read", table, "--engine", engine, "--limit", 0, *arguments)
