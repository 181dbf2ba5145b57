"""Spark in local mode, on one thread."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lab.cells import Rows, canonical_rows
from lab.column_types import parse_type
from lab.engines.hive import EMBEDDED_METASTORE
from lab.engines.s3 import s3a_jars
from lab.engines.shell import Shell
from lab.install import maven_jars, spark_jars
from lab.jvm import ZONE, Jvm, use_full_speed, write_hive_site
from lab.processes import LOOPBACK, background
from lab.servers.metastore import Metastore

SETTINGS = {
    "spark.master": "local[1]",
    "spark.app.name": "lab",
    "spark.driver.host": LOOPBACK,
    "spark.driver.bindAddress": LOOPBACK,
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.ui.retainedExecutions": "5",
    "spark.broadcast.compress": "false",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.session.timeZone": ZONE,
    # Hands over dates in Spark's own calendar, from 3.0; java.sql.Date would shift the old ones.
    "spark.sql.datetime.java8API.enabled": "true",
}

ICEBERG = {
    "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
    "spark.sql.catalog.spark_catalog": "org.apache.iceberg.spark.SparkSessionCatalog",
    "spark.sql.catalog.spark_catalog.type": "hive",
    "spark.sql.catalog.spark_catalog.cache-enabled": "false",
    # The lab's metastores have no tables for locks.
    "spark.hadoop.iceberg.engine.hive.lock-enabled": "false",
    # Compiling a plan takes longer than running it on a few rows.
    "spark.sql.codegen.wholeStage": "false",
}

# What spark-submit opens on Java 17 and later.
OPENED_PACKAGES = (
    "java.lang java.lang.invoke java.lang.reflect java.io java.net java.nio java.util java.util.concurrent "
    "java.util.concurrent.atomic jdk.internal.ref sun.nio.ch sun.nio.cs sun.security.action sun.util.calendar"
)


@dataclass(frozen=True)
class Spark:
    shell: Shell

    def execute(self, statement: str, settings: Mapping[str, str]) -> Rows:
        reply = self.shell.ask(statement, settings)
        return canonical_rows(reply["columns"], [parse_type(name) for name in reply["types"]], reply["rows"])


@contextmanager
def spark_at_full_speed(home: Path, *, with_iceberg: bool = False) -> Iterator[Spark]:
    """Spark 3.5 for benchmarks: on every core, with the optimising compiler, and over a metastore of its own."""
    settings = SETTINGS | {"spark.master": "local[*]", "spark.sql.warehouse.dir": str(home / "warehouse")}
    settings |= ICEBERG if with_iceberg else {}
    options = [*_opened_packages(), *(f"-D{key}={value}" for key, value in settings.items())]
    use_full_speed()
    jars = [*spark_jars("spark-3.5"), *(maven_jars("iceberg") if with_iceberg else [])]
    jvm = Jvm("spark-3.5", jars).with_sources("spark-3.5", "Shell", "SparkShell")
    write_hive_site(home, EMBEDDED_METASTORE)
    log = home / "engine.log"
    with background(jvm.command(home, "SparkShell", options=options), log, piped=True) as process:
        yield Spark(Shell(process, log))


def _opened_packages() -> list[str]:
    return [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED_PACKAGES.split()]


@contextmanager
def spark(name: str, home: Path, metastore: Metastore, *, with_iceberg: bool = False) -> Iterator[Spark]:
    settings = SETTINGS | {"spark.sql.warehouse.dir": metastore.root} | (ICEBERG if with_iceberg else {})
    if name == "spark-2.4":
        # The default infers the same schema, but also saves it: a read would change what later engines see.
        settings["spark.sql.hive.caseSensitiveInferenceMode"] = "INFER_ONLY"
        extras, options = "hive-1.2-extras", []
    else:
        extras = "hive-2.3-extras"
        options = _opened_packages()
    options += [f"-D{key}={value}" for key, value in settings.items()]
    jars = [*spark_jars(name), *maven_jars(extras), *s3a_jars(home, metastore.s3)]
    jvm = Jvm(name, [*jars, *(maven_jars("iceberg") if with_iceberg else [])]).with_sources(name, "Shell", "SparkShell")
    write_hive_site(home, {"hive.metastore.uris": metastore.uri})
    log = home / "engine.log"
    with background(jvm.command(home, "SparkShell", options=options), log, piped=True) as process:
        yield Spark(Shell(process, log))
