"""A warehouse of warehouse.py, and a check of it that must find all that was planted."""

import json
import os
import subprocess
import sys
from pathlib import Path

from metastore_dump import ROOT
from timing import Run, timed

THREADS = str(len(os.sched_getaffinity(0)))


class Generated:
    def __init__(self, build: Path, data: Path, shape: str) -> None:
        self.build, self.folder = build, data / shape
        generator = [sys.executable, str(Path(__file__).with_name("warehouse.py")), str(self.folder), shape]
        self.expected = json.loads(subprocess.check_output(generator))
        self.snapshot, self.files = self.folder / "metastore.db", self.folder / "warehouse"
        timed([build / "hivemend", "snapshot", "-m", self.folder / "metastore.sql", "-o", self.snapshot])

    def check(self, *options: str | Path, files: str = "") -> Run:
        places = ("-m", self.snapshot, "--map", f"{ROOT}={files or self.files}")
        run = timed([self.build / "hivemend", "check", *places, "--format", "json", *options])
        report = json.loads(run.output)
        found = sorted([each["table"], each["rule"]] for each in report["findings"] if each["severity"] != "note")
        if not report["complete"] or found != self.expected["planted"]:
            raise RuntimeError(f"check found {found}, and did not check {report['not_checked']}")
        if report["coverage"]["files_read"] != self.expected["files"]:
            raise RuntimeError(f"check read {report['coverage']['files_read']} files")
        return run

    def floor(self, *mode: str) -> Run:
        run = timed([self.build / "floor", self.files, THREADS, *mode])
        if int(run.output) != self.expected["files"]:
            raise RuntimeError(f"the floor saw {int(run.output)} files")
        return run
