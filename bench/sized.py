"""A warehouse of shapes.py in a temporary folder, and commands on it."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from metastore_dump import ROOT
from timing import Run, timed

ENGINES = ("--engine", "hive-2.3,spark-3.5,trino-434")


@dataclass(frozen=True)
class Sized:
    program: Path
    folder: Path

    @property
    def snapshot(self) -> Path:
        return self.folder / "metastore.db"

    @property
    def files(self) -> Path:
        return self.folder / "warehouse"

    def run(self, *command: str | Path, metastore: str | Path = "") -> Run:
        if command[0] == "snapshot":
            return self.run_alone(*command, "-m", metastore)
        return self.run_alone(*command, "-m", metastore or self.snapshot, "--map", f"{ROOT}={self.files}")

    def run_alone(self, *command: str | Path) -> Run:
        run = timed([self.program, *command, "--state-dir", self.folder / "state"])
        if run.code not in (0, 1):
            raise RuntimeError(f"{command} exited with {run.code}")
        return run

    def forget(self) -> None:
        shutil.rmtree(self.folder / "state", ignore_errors=True)


@contextmanager
def sized(build: Path, shape: str, size: int) -> Iterator[Sized]:
    with tempfile.TemporaryDirectory() as scratch:
        made = Sized(build / "hivemend", Path(scratch) / shape)
        subprocess.check_call([sys.executable, Path(__file__).with_name("shapes.py"), made.folder, shape, str(size)])
        timed([made.program, "snapshot", "-m", made.folder / "metastore.sql", "-o", made.snapshot])
        yield made
