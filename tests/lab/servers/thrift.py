"""Hive's own metastore server, in four versions, over a database that `load_metastore` has filled."""

import signal
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from lab.errors import LabError
from lab.install import distribution, maven_jars, spark_jars
from lab.jvm import Jvm, write_hive_site, write_site
from lab.processes import background, free_port, is_listening, run, wait_until
from lab.servers.confine import confined_environment
from lab.servers.database import Database
from lab.servers.kdc import Kdc
from lab.servers.postgresql import ADMINISTRATOR
from lab.servers.tls import Certificates

MAIN = "org.apache.hadoop.hive.metastore.HiveMetaStore"
USER = PASSWORD = "hive"
SPARK_BUILDS = {"1.2": "spark-2.4", "2.3": "spark-3.5"}
REMOTE_SCHEMES = ("hdfs", "webhdfs", "swebhdfs", "viewfs", "s3", "s3a", "s3n", "oss", "cosn", "obs")

# The defaults name classes of the query engine, which a release of the metastore alone lacks.
STANDALONE_SETTINGS = {
    "metastore.expression.proxy": "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy",
    "metastore.task.threads.always": "org.apache.hadoop.hive.metastore.events.EventCleanerTask",
    "metastore.housekeeping.threads.on": "false",
}


@dataclass(frozen=True)
class ThriftServer:
    port: int
    principal: str | None
    stop: Callable[[], None]
    home: Path

    @property
    def uri(self) -> str:
        """Names the host as the principal does."""
        return f"thrift://localhost:{self.port}"

    def ask(self, *arguments: str, timeout: float = 120) -> str:
        """Calls the server with Hive's own client. java/MetastoreCalls.java lists the requests."""
        jvm = Jvm("spark-2.4", spark_jars("spark-3.5")).with_sources("metastore-calls", "MetastoreCalls")
        command = jvm.command(self.home / "client", "MetastoreCalls", str(self.port), *arguments)
        return run(command, timeout=timeout).decode()


@contextmanager
def thrift_server(
    version: str,
    home: Path,
    server: Database,
    database: str,
    *,
    settings: Mapping[str, str] = {},
    tls: Certificates | None = None,
    kdc: Kdc | None = None,
) -> Iterator[ThriftServer]:
    """`settings` override the lab's own, in both hive-site.xml and core-site.xml."""
    if tls and version == "1.2":
        raise LabError("the metastore of Hive 1.2 has no TLS")
    port, log = free_port(), home / "server.log"
    principal = f"hive/localhost@{kdc.realm}" if kdc else None
    site = {
        **_connection(server, database),
        **{f"fs.{scheme}.impl": "StandInFileSystem" for scheme in REMOTE_SCHEMES},
        "hive.metastore.warehouse.dir": "hdfs://nameservice1/user/hive/warehouse",
        "hive.metastore.schema.verification": "true",
        "hive.metastore.server.min.threads": "4",
        **({} if version in SPARK_BUILDS else STANDALONE_SETTINGS),
        **(_tls_settings(tls) if tls else {}),
        **(_kerberos_settings(kdc, principal) if kdc and principal else {}),
        **settings,
    }
    write_hive_site(home, site)
    write_site(home / "core-site.xml", site)
    options = [
        f"-Dlog4j.configuration=file:{home}/log4j.properties",
        f"-Dlog4j.configurationFile={home}/log4j2.properties",
    ]
    options += [f"-Djava.security.krb5.conf={kdc.config}"] if kdc else []
    command = metastore_jvm(version).command(home, MAIN, "-p", str(port), options=options)
    with ExitStack() as stack:
        process = stack.enter_context(background(command, log, env=confined_environment(), stop_signal=signal.SIGKILL))
        wait_until(lambda: is_listening(port), process, log)
        yield ThriftServer(port, principal, stack.close, home)


def metastore_jvm(version: str) -> Jvm:
    """Java 8, with this version's server and client."""
    if version in SPARK_BUILDS:
        jars = spark_jars(SPARK_BUILDS[version])
    else:
        own = sorted(distribution(f"metastore-{version}").glob("lib/*.jar"))
        jars = [*(jar for jar in own if not jar.name.startswith("mysql-")), *maven_jars("hadoop-3.3")]
    return Jvm("spark-2.4", [*maven_jars("jdbc"), *jars]).with_sources(f"thrift-{version}", "StandInFileSystem")


def _connection(server: Database, database: str) -> dict[str, str]:
    if server.kind == "postgresql":
        url, driver, user = server.jdbc_url(database), "org.postgresql.Driver", ADMINISTRATOR
    else:
        server.execute(
            f"CREATE USER IF NOT EXISTS {USER} IDENTIFIED BY '{PASSWORD}'; GRANT ALL ON `{database}`.* TO {USER}"
        )
        # The option makes the driver keep UTF-8 in latin1 columns, as `load_metastore` does.
        url, driver, user = f"{server.jdbc_url(database)}&useOldUTF8Behavior=true", "com.mysql.jdbc.Driver", USER
    return {
        "javax.jdo.option.ConnectionURL": url,
        "javax.jdo.option.ConnectionDriverName": driver,
        "javax.jdo.option.ConnectionUserName": user,
        "javax.jdo.option.ConnectionPassword": PASSWORD,
    }


def _tls_settings(tls: Certificates) -> dict[str, str]:
    return {
        "hive.metastore.use.SSL": "true",
        "hive.metastore.keystore.path": str(tls.keystore),
        "hive.metastore.keystore.password": tls.password,
        # Over HTTP these two have no default.
        "metastore.keystore.type": "JKS",
        "metastore.keymanagerfactory.algorithm": "SunX509",
    }


def _kerberos_settings(kdc: Kdc, principal: str) -> dict[str, str]:
    return {
        "hadoop.security.authentication": "kerberos",
        "hive.metastore.sasl.enabled": "true",
        "hive.metastore.kerberos.principal": principal,
        "hive.metastore.kerberos.keytab.file": str(kdc.keytab(principal)),
    }
