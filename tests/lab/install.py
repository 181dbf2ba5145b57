"""Installs programs from conda-forge and jars from Maven Central into the cache folder, on first use."""

import fcntl
import logging
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lab.processes import run

INSTALL_TIMEOUT = 1800

ENVIRONMENTS = {
    "mysql": ["mysql-server=8", "mysql-client=8"],
    "maven": ["maven=3.9", "openjdk=17"],
    "spark-2.4": ["pyspark=2.4.6", "openjdk=8", "python=3.7"],
    "spark-3.5": ["pyspark=3.5.5", "openjdk=17", "python=3.11"],
    "spark-4.1": ["pyspark=4.1.2", "openjdk=21", "python=3.12"],
    "trino-434": ["trino-server=434"],
    "presto-0.284": ["presto-server=0.284"],
}


@dataclass(frozen=True)
class JarSet:
    """Artifacts as group:name:version, and the group:name patterns of dependencies to leave out."""

    artifacts: tuple[str, ...]
    without: tuple[str, ...] = ("*:*",)


def _stock_hive(version: str, hadoop: str, *more: str) -> JarSet:
    return JarSet(
        (
            f"org.apache.hive:hive-exec:{version}",
            f"org.apache.hive:hive-metastore:{version}",
            f"org.apache.hive.hcatalog:hive-hcatalog-core:{version}",
            f"org.apache.hadoop:hadoop-common:{hadoop}",
            f"org.apache.hadoop:hadoop-mapreduce-client-core:{hadoop}",
            f"org.apache.hadoop:hadoop-mapreduce-client-common:{hadoop}",
            *more,
        ),
        # A plain SELECT needs none of these, and some are not published with the rest.
        without=(
            "org.pentaho:*",
            "org.apache.hbase:*",
            "co.cask.tephra:*",
            "org.apache.hive:hive-cli",
            "org.apache.hive:hive-upgrade-acid",
            "org.apache.hadoop:hadoop-yarn-server-resourcemanager",
            "org.apache.hadoop:hadoop-client-api",
            "jdk.tools:*",
        ),
    )


JAR_SETS = {
    # DataNucleus 4 builds invalid DDL from the type descriptions of later drivers.
    "jdbc": JarSet(("mysql:mysql-connector-java:5.1.49",)),
    # What Spark's builds of Hive leave out: the JSON serde, and the classes that Hive 2.3's INSERT loads.
    "hive-1.2-extras": JarSet(("org.apache.hive.hcatalog:hive-hcatalog-core:1.2.1", "com.tdunning:json:1.8")),
    "hive-2.3-extras": JarSet(
        (
            "org.apache.hive.hcatalog:hive-hcatalog-core:2.3.9",
            "org.codehaus.jackson:jackson-core-asl:1.9.13",
            "org.apache.hive:hive-llap-client:2.3.9",
        )
    ),
    "hive-3.1": _stock_hive("3.1.3", "3.1.0"),
    "hive-4.0": _stock_hive(
        "4.0.1", "3.3.6", "org.apache.hive:hive-standalone-metastore-server:4.0.1", "org.apache.tez:tez-dag:0.10.4"
    ),
}


def cache_folder() -> Path:
    return Path(os.environ.get("HIVEMEND_LAB_CACHE") or Path.home() / ".cache/hivemend/lab").resolve()


def cached(folder: Path, recipe: str, make: Callable[[], object]) -> Path:
    """Calls `make` to fill the folder, unless it was already completed from the same recipe."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    stamp = folder / ".recipe"
    with (folder.parent / f"{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not stamp.exists() or stamp.read_text() != recipe:
            logging.info("preparing %s/%s", folder.parent.name, folder.name)
            shutil.rmtree(folder, ignore_errors=True)
            make()
            stamp.write_text(recipe)
    return folder


def conda_prefix(name: str) -> Path:
    prefix, packages = cache_folder() / "envs" / name, ENVIRONMENTS[name]
    conda = os.environ.get("HIVEMEND_CONDA") or "micromamba"
    create = [conda, "create", "-q", "-y", "-p", str(prefix), "--override-channels", "-c", "conda-forge", *packages]
    return cached(prefix, " ".join(packages), lambda: run(create, timeout=INSTALL_TIMEOUT))


def spark_jars(name: str, pattern: str = "*") -> list[Path]:
    site_packages = sorted(conda_prefix(name).glob("lib/python*/site-packages"))[0].resolve()
    return sorted((site_packages / "pyspark/jars").glob(f"{pattern}.jar"))


def maven_jars(name: str) -> list[Path]:
    folder, project = cache_folder() / "jars" / name, _maven_project(JAR_SETS[name])

    def download() -> None:
        folder.mkdir()
        (folder / "pom.xml").write_text(project)
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
        options = [f"-Dmaven.repo.local={cache_folder() / 'maven'}", f"-DoutputDirectory={folder}"]
        _run_maven(["-B", "-q", "-f", str(folder / "pom.xml"), *options, goal])

    return sorted(cached(folder, project, download).glob("*.jar"))


def _run_maven(arguments: list[str]) -> None:
    """Prefers the machine's own Maven, which knows the site's mirror and certificates; conda's JDK does not."""
    if shutil.which("mvn"):
        run(["mvn", *arguments], timeout=INSTALL_TIMEOUT)
    else:
        prefix = conda_prefix("maven")
        run([prefix / "bin/mvn", *arguments], timeout=INSTALL_TIMEOUT, env={"JAVA_HOME": str(prefix / "lib/jvm")})


def _maven_project(jars: JarSet) -> str:
    def tags(coordinates: str) -> str:
        named = zip(("groupId", "artifactId", "version"), coordinates.split(":"), strict=False)
        return "".join(f"<{tag}>{value}</{tag}>" for tag, value in named)

    exclusions = "".join(f"<exclusion>{tags(pattern)}</exclusion>" for pattern in jars.without)
    dependencies = "".join(
        f"<dependency>{tags(artifact)}<exclusions>{exclusions}</exclusions></dependency>" for artifact in jars.artifacts
    )
    return (
        f"<project><modelVersion>4.0.0</modelVersion>{tags('hivemend:lab:0')}"
        f"<dependencies>{dependencies}</dependencies></project>"
    )
