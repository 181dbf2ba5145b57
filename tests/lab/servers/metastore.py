"""The Hive 2.3.9 metastore server on loopback, over MySQL."""

import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from lab.install import maven_jars, spark_jars
from lab.jvm import Jvm, write_hive_site, write_properties
from lab.processes import LOOPBACK, background, free_port, is_listening, run, wait_until
from lab.servers.minio import Minio
from lab.servers.mysql import MySql, mysql_server

DATABASE = "metastore"
# Hive replaces an empty password by its default, so it gets an account with one.
USER = PASSWORD = "hive"
LISTENER = "org.apache.hive.hcatalog.listener.DbNotificationListener"


@dataclass(frozen=True)
class Metastore:
    port: int
    warehouse: Path
    database: MySql
    s3: Minio | None = None  # Where engines find s3a:// locations. Only Hive 2.3, Spark 3.5 and Trino can.
    restart: Callable[[], None] | None = None  # The server, and not its database.

    @property
    def uri(self) -> str:
        return f"thrift://{LOOPBACK}:{self.port}"

    @property
    def root(self) -> str:
        """The warehouse as locations spell it."""
        return f"file:{self.warehouse}"

    def execute(self, sql: str) -> None:
        self.database.execute(f"USE {DATABASE};\n{sql}")

    def dump(self) -> bytes:
        return self.database.dump(DATABASE)


@contextmanager
def metastore_server(
    home: Path, warehouse: Path, *, checks_types: bool = False, keeps_events: bool = False
) -> Iterator[Metastore]:
    """Starts the metastore kept under `home`, empty the first time."""
    # Hive 2.3 needs Java 8, which Spark 2.4's environment has.
    jars = [*spark_jars("spark-3.5"), *maven_jars("jdbc"), *maven_jars("hive-2.3-extras")]
    jars += maven_jars("listener") if keeps_events else []
    jvm = Jvm("spark-2.4", jars).with_sources("metastore", "LoopbackMetastore")
    warehouse.mkdir(parents=True, exist_ok=True)
    with mysql_server(home / "mysql") as database, ExitStack() as running:

        def start() -> None:
            running.close()
            command = jvm.command(home, "LoopbackMetastore", LOOPBACK, str(metastore.port))
            wait_until(lambda: is_listening(metastore.port), running.enter_context(background(command, log)), log)

        metastore, log = Metastore(free_port(), warehouse, database, restart=start), home / "server.log"
        connection = {
            "javax.jdo.option.ConnectionURL": database.jdbc_url(DATABASE),
            "javax.jdo.option.ConnectionDriverName": "com.mysql.jdbc.Driver",
            "javax.jdo.option.ConnectionUserName": USER,
            "javax.jdo.option.ConnectionPassword": PASSWORD,
        }
        settings = {
            "hive.metastore.warehouse.dir": metastore.root,
            "hive.metastore.schema.verification": "false",
            # Most faults under test are those of sites where this check is off, as it is by default in Hive 1.2.
            "hive.metastore.disallow.incompatible.col.type.changes": str(checks_types).lower(),
        }
        if keeps_events:
            settings["hive.metastore.transactional.event.listeners"] = LISTENER
        write_hive_site(home, {**connection, **settings})
        if DATABASE not in database.execute("SHOW DATABASES").split():
            _create_schema(jvm, home, database, connection)
        start()
        yield metastore


def _create_schema(jvm: Jvm, home: Path, database: MySql, connection: Mapping[str, str]) -> None:
    """Has DataNucleus make every table at once: making them on demand deadlocks at the first CREATE TABLE."""
    database.execute(
        f"CREATE DATABASE {DATABASE} CHARACTER SET latin1;"
        f"CREATE USER {USER} IDENTIFIED BY '{PASSWORD}'; GRANT ALL ON {DATABASE}.* TO {USER}"
    )
    with zipfile.ZipFile(spark_jars("spark-3.5", "hive-metastore-*")[0]) as jar:
        mapping = jar.extract("package.jdo", home / "schema")
    properties = home / "schema/datanucleus.properties"
    naming = {"datanucleus.identifierFactory": "datanucleus1", "datanucleus.rdbms.useLegacyNativeValueStrategy": "true"}
    write_properties(properties, {**connection, **naming})
    tool = "org.datanucleus.store.schema.SchemaTool"
    run(jvm.command(home, tool, "-create", "-props", str(properties), mapping), timeout=300)
