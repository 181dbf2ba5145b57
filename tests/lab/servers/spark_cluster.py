"""A standalone Spark 3.5: a master, and a worker that has room for two executors."""

import shlex
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from lab.install import conda_prefix, spark_jars
from lab.jvm import write_properties
from lab.processes import LOOPBACK, background, free_port, is_listening, wait_until

QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@dataclass(frozen=True)
class SparkCluster:
    submit: str  # A shell command, for --spark-submit.
    worker_id: int
    worker_log: Path


@contextmanager
def spark_cluster(home: Path) -> Iterator[SparkCluster]:
    prefix, port = conda_prefix("spark-3.5"), free_port()
    spark_home, master = spark_jars("spark-3.5")[0].parents[1], f"spark://{LOOPBACK}:{port}"
    env = {
        "JAVA_HOME": str(prefix / "lib/jvm"),
        "SPARK_HOME": str(spark_home),
        "SPARK_CONF_DIR": str(home),
        "SPARK_LOCAL_IP": LOOPBACK,
        "SPARK_LOCAL_DIRS": str(home / "local"),
        "SPARK_DAEMON_JAVA_OPTS": QUICK_START,
        "SPARK_SCALA_VERSION": "2.12",
        "PYSPARK_PYTHON": str(prefix / "bin/python"),
    }
    settings = {
        "spark.master": master,
        "spark.ui.enabled": "false",
        "spark.driver.host": LOOPBACK,
        "spark.executor.cores": 1,
        "spark.executor.memory": "600m",
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.cores.max": 2,
        "spark.driver.extraJavaOptions": QUICK_START,
        "spark.executor.extraJavaOptions": QUICK_START,
    }
    write_properties(home / "spark-defaults.conf", settings)
    with ExitStack() as stack:

        def start(role: str, *arguments: str) -> int:
            command = [f"{spark_home}/bin/spark-class", f"org.apache.spark.deploy.{role.lower()}.{role}"]
            network, log = ["--host", LOOPBACK, "--webui-port", str(free_port())], home / f"{role}.log"
            started = background([*command, *network, *arguments], log, env=env, stop_signal=signal.SIGTERM)
            process = stack.enter_context(started)
            wait_until(
                lambda: is_listening(port) and (role == "Master" or "registered" in log.read_text()), process, log
            )
            return process.pid

        start("Master", "--port", str(port))
        worker = start("Worker", "--cores", "2", "--memory", "2g", "--work-dir", str(home / "work"), master)
        submit = ["env", "PATH=/usr/bin:/bin", *map("=".join, env.items()), "timeout", "300"]
        yield SparkCluster(shlex.join([*submit, str(spark_home / "bin/spark-submit")]), worker, home / "Worker.log")
