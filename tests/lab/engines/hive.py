"""Hive 1.2 and 2.3 from Spark's jars, and stock Hive 3.1 and 4.0, all in local mode."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lab.cells import Cell, Rows, canonical_rows, text_of
from lab.column_types import parse_type
from lab.engines.s3 import s3a_jars
from lab.engines.shell import Shell
from lab.errors import LabError
from lab.install import maven_jars, spark_jars
from lab.jvm import Jvm, write_hive_site
from lab.processes import LOOPBACK, background
from lab.servers.metastore import Metastore

SOURCES = ("Shell", "HiveShell", "HexCellSerDe", "DatabaseState")

# A session's own table of the numbers from 1, for INSERT to select from.
NUMBERS, NUMBERS_COUNT = "default.numbers", 200

SETTINGS = {
    "hive.cbo.enable": "false",
    "hive.fetch.task.conversion": "more",
    "hive.execution.engine": "mr",
    "mapreduce.framework.name": "local",
    "hive.exec.submit.local.task.via.child": "false",
    "hive.exec.counters.pull.interval": "20",
    "hive.merge.mapfiles": "false",
    "hive.query.results.cache.enabled": "false",  # It would lie in a folder that every run shares.
    "hive.resultset.use.unique.column.names": "false",
}

# Tez runs inside the JVM and calls its own master directly, so that it opens no port to other hosts.
LOCAL_TEZ = {
    "tez.local.mode": "true",
    "tez.local.mode.without.network": "true",
    "tez.ignore.lib.uris": "true",
    "tez.runtime.optimize.local.fetch": "true",
    "tez.am.tez-ui.webservice.enable": "false",
    "hive.tez.container.size": "256",
}
EMBEDDED_METASTORE = {
    "javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
    "datanucleus.schema.autoCreateAll": "true",
    "hive.metastore.schema.verification": "false",
    "hive.stats.autogather": "false",
}


@dataclass(frozen=True)
class Hive:
    shell: Shell

    def execute(self, statement: str, settings: Mapping[str, str]) -> Rows:
        reply = self.shell.ask(statement, settings)
        rows = [
            [_cell(field, type_name) for field, type_name in zip(line.split("\t"), reply["types"], strict=True)]
            for line in reply["lines"]
        ]
        return canonical_rows(reply["columns"], [parse_type(name) for name in reply["types"]], rows)

    def tables_of(self, database: str) -> dict[str, Any]:
        """What the metastore holds of each table, as java/DatabaseState.java gives it."""
        tables = self.shell.ask(f"STATE OF {database}", {})
        # The client also lists the session's own tables, which INSERT ... VALUES makes.
        return {name: table for name, table in tables.items() if ".values__tmp__" not in name}


@contextmanager
def bundled_hive(name: str, home: Path, metastore: Metastore) -> Iterator[Hive]:
    if name == "hive-1.2":
        jars = spark_jars("spark-2.4")
    else:
        older = [
            jar for each in ("calcite*", "eigenbase*", "commons-httpclient*") for jar in spark_jars("spark-2.4", each)
        ]
        jars = [*spark_jars("spark-3.5"), *older]
    jvm = Jvm("spark-2.4", [*jars, *maven_jars(f"{name}-extras"), *s3a_jars(home, metastore.s3)]).with_sources(
        name, *SOURCES
    )
    write_hive_site(
        home, SETTINGS | {"hive.metastore.uris": metastore.uri, "hive.metastore.warehouse.dir": metastore.root}
    )
    numbers = home / "numbers"
    numbers.mkdir(exist_ok=True)
    (numbers / "000000_0").write_text("".join(f"{n + 1}\n" for n in range(NUMBERS_COUNT)))
    with _hive(jvm.command(home, "HiveShell"), home) as hive:
        hive.execute(f"CREATE TEMPORARY EXTERNAL TABLE {NUMBERS} (n INT) LOCATION 'file:{numbers}'", {})
        yield hive


@contextmanager
def stock_hive(name: str, home: Path, metastore: Metastore) -> Iterator[Hive]:
    """For reading only: it works on a copy of the metastore, taken as it starts."""
    # Hive 4 would otherwise turn the copied managed tables into external ones, somewhere else.
    settings = {"hive.metastore.warehouse.dir": metastore.root, "metastore.metadata.transformer.class": " "}
    settings |= LOCAL_TEZ | {key: str(home / "tmp") for key in ("tez.staging-dir", "hive.user.install.directory")}
    write_hive_site(home, {**SETTINGS, **EMBEDDED_METASTORE, **settings})
    with _hive(_stock_jvm(name).command(home, "StockHiveShell", LOOPBACK, str(metastore.port)), home) as hive:
        yield hive


@contextmanager
def lone_hive(name: str, home: Path, warehouse: Path) -> Iterator[Hive]:
    """Stock Hive over an empty metastore of its own, at its defaults."""
    write_hive_site(home, SETTINGS | EMBEDDED_METASTORE | {"hive.metastore.warehouse.dir": f"file:{warehouse}"})
    with _hive(_stock_jvm(name).command(home, "HiveShell"), home) as hive:
        yield hive


def _stock_jvm(name: str) -> Jvm:
    # As in bin/hive, hive-exec comes first: it bundles the ORC, Parquet and Avro that the release reads with.
    jars = sorted(maven_jars(name), key=lambda jar: not jar.name.startswith("hive-exec"))
    return Jvm("spark-2.4", jars).with_sources(name, *SOURCES, "StockHiveShell")


@contextmanager
def _hive(command: list[str], home: Path) -> Iterator[Hive]:
    log = home / "engine.log"
    with background(command, log, piped=True) as process:
        yield Hive(Shell(process, log))


def _cell(field: str, type_name: str) -> Cell:
    """Decodes a field of java/HexCellSerDe.java. Hive prints arrays, maps and structs as JSON."""
    if field == "NULL":
        return None
    text = text_of(bytes.fromhex(field.removeprefix("x")))
    if "<" not in type_name:
        return text
    if text == "NULL":
        return None
    try:
        return _strings(json.loads(text, parse_int=str, parse_float=str, parse_constant=str, strict=False))
    except ValueError as error:
        raise LabError(f"Hive printed a {type_name} that is not JSON: {text!r}") from error


def _strings(value: object) -> Cell:
    if isinstance(value, dict):
        return {key: _strings(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_strings(item) for item in value]
    if isinstance(value, bool):
        return str(value).lower()
    return None if value is None else str(value)
