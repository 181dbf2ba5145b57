"""Command lines and configuration files for the JVMs, and the lab's own small Java programs."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from lab.install import cache_folder, cached, conda_prefix
from lab.processes import run

SOURCES = Path(__file__).parent / "java"
ZONE = os.environ.get("HIVEMEND_LAB_ZONE") or "UTC"

# Thousands of tiny queries on few cores: compile cheaply, and keep the stack traces that name a failure.
OPTIONS = [
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:ReservedCodeCacheSize=400m",
    "-XX:-OmitStackTraceInFastThrow",
    "-Xms768m",
    "-Xmx3g",
    f"-Duser.timezone={ZONE}",
    "-Dfile.encoding=UTF-8",
    "-Djava.net.preferIPv4Stack=true",
]


def use_full_speed() -> None:
    """For benchmarks: JVMs that start from now on have the optimising compiler, and more memory."""
    OPTIONS.extend(["-XX:TieredStopAtLevel=4", "-XX:-UseSerialGC", "-XX:+UseParallelGC", "-Xmx6g"])


LOG_FILES = {
    "log4j.properties": "log4j.rootLogger=ERROR,err\nlog4j.appender.err=org.apache.log4j.ConsoleAppender\n"
    "log4j.appender.err.target=System.err\nlog4j.appender.err.layout=org.apache.log4j.SimpleLayout\n",
    "log4j2.properties": "rootLogger.level=error\nrootLogger.appenderRef.err.ref=err\n"
    "appender.err.type=Console\nappender.err.name=err\nappender.err.target=SYSTEM_ERR\n",
}


@dataclass(frozen=True)
class Jvm:
    """The JDK of a conda environment, and a class path."""

    environment: str
    class_path: Sequence[Path]

    def with_sources(self, name: str, *classes: str) -> "Jvm":
        """Adds classes of the `java` folder, compiled against this class path."""
        folder, sources = cache_folder() / "classes" / name, [SOURCES / f"{each}.java" for each in classes]

        def compile_sources() -> None:
            folder.mkdir()
            options = ["-nowarn", "-proc:none", "-cp", _joined(self.class_path), "-d", str(folder)]
            run([conda_prefix(self.environment) / "bin/javac", *options, *sources], timeout=300)

        cached(folder, "".join(source.read_text() for source in sources), compile_sources)
        return Jvm(self.environment, [folder, *self.class_path])

    def command(self, home: Path, main: str, *arguments: str, options: Sequence[str] = ()) -> list[str]:
        """`home` leads the class path, and takes the logging setup and temporary files."""
        (home / "tmp").mkdir(parents=True, exist_ok=True)
        for name, text in LOG_FILES.items():
            (home / name).write_text(text)
        java = str(conda_prefix(self.environment) / "bin/java")
        class_path = _joined([home, *self.class_path])
        return [java, *OPTIONS, f"-Djava.io.tmpdir={home / 'tmp'}", *options, "-cp", class_path, main, *arguments]


def write_properties(path: Path, values: Mapping[str, object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{key}={value}\n" for key, value in values.items()))


def write_hive_site(home: Path, values: Mapping[str, object]) -> None:
    """Writes hive-site.xml, with Hive's scratch folders under `home`."""
    scratch = ("hive.exec.scratchdir", "hive.exec.local.scratchdir", "hive.downloaded.resources.dir", "hadoop.tmp.dir")
    write_site(home / "hive-site.xml", {**{key: home / "tmp" / key for key in scratch}, **values})


def write_site(path: Path, values: Mapping[str, object]) -> None:
    """Writes a configuration file in Hadoop's format."""
    properties = "".join(
        f"<property><name>{key}</name><value>{escape(str(value))}</value></property>\n" for key, value in values.items()
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"<configuration>\n{properties}</configuration>\n")


def _joined(paths: Sequence[Path]) -> str:
    return os.pathsep.join(map(str, paths))
