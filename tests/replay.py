"""Compare hivemend with what real engines answered, as a recording holds it. No JVM is needed.

Usage: replay.py PROGRAM FOLDER. The folder has the layout that docs/lab.md describes.
"""

import argparse
import gzip
import hashlib
import itertools
import json
import re
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from decimal import Context, Decimal
from pathlib import Path
from typing import Any

ROOT = "hdfs://nameservice1/user/hive/warehouse"
TIMEOUT = 600


def comparable(cell: Any) -> Any:
    """A cell without what depends on the client that printed it: padding, trailing zeros, the case of keys."""
    match cell:
        case dict():
            return sorted(((key.lower(), comparable(value)) for key, value in cell.items()), key=str)
        case list():
            return [comparable(value) for value in cell]
        case str() if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d{1,3})?", cell):
            return f"{Decimal(cell).normalize(Context(prec=99)):f}"
        case str() if re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d+", cell):
            return cell.rstrip("0").rstrip(".")
        case str():
            return cell.rstrip(" ")
    return cell


def outcome(answer: dict[str, Any]) -> str:
    """What an answer comes to. Row order and the wording of a failure mean nothing."""
    if "error" in answer:
        return "error"
    if "digest" in answer:
        return str(answer["digest"])
    columns = [name.lower() for name in answer["columns"]]
    rows = sorted(json.dumps(comparable(row)) for row in answer["rows"])
    return hashlib.sha256(json.dumps([columns, rows]).encode()).hexdigest()[:24]


def is_plain(label: str) -> bool:
    """Whether an answer is to SELECT * at the engine's defaults."""
    return ":" not in label and "#" not in label


@dataclass
class Reads:
    """How `read` fared against the recorded answers, as (table, engine) pairs."""

    right: list[tuple[str, str]] = field(default_factory=list)
    wrong: dict[tuple[str, str], dict[str, Any]] = field(default_factory=dict)
    unknown: dict[tuple[str, str], str] = field(default_factory=dict)

    def share_right(self) -> dict[str, tuple[int, int]]:
        """For each engine, the answers that were right and all its answers."""
        right = Counter(re.sub(r"#\w+", "#", engine) for _, engine in self.right)
        asked = right + Counter(re.sub(r"#\w+", "#", engine) for _, engine in [*self.wrong, *self.unknown])
        return {engine: (right[engine], asked[engine]) for engine in sorted(asked)}


class Recording:
    """A recorded warehouse, unpacked into a scratch folder."""

    def __init__(self, program: Path, folder: Path, scratch: Path) -> None:
        self.program = program
        self.metastore = self._plain_or_gzipped(folder / "metastore.sql")
        cases = self._plain_or_gzipped(folder / "cases.json")
        text = gzip.decompress(cases.read_bytes()) if cases.suffix == ".gz" else cases.read_bytes()
        self.cases: dict[str, Any] = json.loads(text)
        with tarfile.open(folder / "warehouse.tar.gz") as archive:
            archive.extractall(scratch, filter="data")
        self.files = scratch / "warehouse"
        self.mapping = f"{ROOT}={self.files}"
        zones = {case["zone"] for case in self.cases.values() if "zone" in case}
        self.settings = [f"user.timezone={zone}" for zone in zones]
        self.engines = sorted({name for case in self.cases.values() for name in case["answers"] if is_plain(name)})

    @staticmethod
    def _plain_or_gzipped(path: Path) -> Path:
        return path if path.exists() else path.with_name(path.name + ".gz")

    def _request(self, table: str, label: str) -> str:
        engine, _, column = label.partition("#")
        wanted = f"{column}{self.cases[table]['probe']['value']}" if column.endswith("=") else column
        return f"{table} {':'.join([engine, *self.settings])} {wanted}\n"

    def reads(self) -> Reads:
        pairs = [(table, engine) for table, case in self.cases.items() for engine in case["answers"]]
        lines = subprocess.run(
            [self.program.with_name("batch_read"), self.metastore, self.mapping],
            input="".join(self._request(table, engine) for table, engine in pairs).encode(),
            stdout=subprocess.PIPE,
            check=True,
            timeout=TIMEOUT,
        ).stdout.splitlines()
        reads = Reads()
        for (table, engine), answer in zip(pairs, map(json.loads, lines), strict=True):
            if "unknown" in answer:
                reads.unknown[table, engine] = answer["unknown"]
            elif outcome(answer) == outcome(self.cases[table]["answers"][engine]):
                reads.right.append((table, engine))
            else:
                reads.wrong[table, engine] = answer
        return reads

    def report(self, engines: list[str]) -> dict[str, Any]:
        options = ["-m", str(self.metastore), "--map", self.mapping, "--engine", ",".join(engines)]
        options += [f"--conf={setting}" for setting in self.settings]
        done = subprocess.run(
            [self.program, "check", *options, "--format", "json"], stdout=subprocess.PIPE, timeout=TIMEOUT
        )
        return dict(json.loads(done.stdout))

    def misjudged(self, engine: str) -> tuple[list[str], list[str]]:
        """Of the tables whose meant rows are known: those with a false alarm, and those misread in silence."""
        report = self.report([engine])
        alarmed = {finding["table"] for finding in report["findings"] if finding["severity"] != "note"}
        unchecked = {line["table"] for line in report["not_checked"]}
        is_right = {
            table: outcome(case["answers"][engine]) == case["meant"]
            for table, case in self.cases.items()
            if "meant" in case and engine in case["answers"]
        }
        return (
            [table for table, right in is_right.items() if right and table in alarmed],
            [table for table, right in is_right.items() if not right and table not in alarmed | unchecked],
        )

    def alarms(self) -> dict[str, list[dict[str, Any]]]:
        """The warnings and errors of `check`, by table."""
        alarms = defaultdict(list)
        for finding in self.report(self.engines)["findings"]:
            if finding["severity"] != "note":
                alarms[finding["table"]].append(finding)
        return alarms

    def disagreements(self) -> dict[str, list[tuple[str, str]]]:
        """For each table on which engines at their defaults differ, the pairs that do."""
        found = {}
        for table, case in self.cases.items():
            outcomes = {name: outcome(answer) for name, answer in case["answers"].items() if is_plain(name)}
            if pairs := [(a, b) for a, b in itertools.combinations(outcomes, 2) if outcomes[a] != outcomes[b]]:
                found[table] = pairs
        return found

    def unreported_disagreements(self) -> dict[str, list[tuple[str, str]]]:
        """The disagreeing pairs of which no warning or error on the table names either engine."""
        alarms = self.alarms()
        missed = {}
        for table, pairs in self.disagreements().items():
            named = {engine for finding in alarms[table] for engine in finding["engines"]}
            if unnamed := [pair for pair in pairs if not named & set(pair)]:
                missed[table] = unnamed
        return missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        recording = Recording(options.program.absolute(), options.folder, Path(scratch))
        reads = recording.reads()
        missed = recording.unreported_disagreements()
        misjudged = {engine: recording.misjudged(engine) for engine in recording.engines}
    for (table, engine), why in reads.unknown.items():
        print(f"unknown: {table} in {engine}: {why.rpartition('/')[2]}")
    for table, engine in reads.wrong:
        print(f"wrong: {table} in {engine}")
    for table, pairs in missed.items():
        print(f"not reported: {table}, where {' and '.join(pairs[0])} disagree")
    for engine, (false_alarms, silent) in misjudged.items():
        for table in false_alarms:
            print(f"false alarm: {table} in {engine}")
        for table in silent:
            print(f"misread in silence: {table} in {engine}")
    for engine, (right, asked) in reads.share_right().items():
        print(f"{engine}: {right} of {asked} right")
    disagreements = len(recording.disagreements())
    print(f"check names the engines on {disagreements - len(missed)} of {disagreements} tables where they disagree")
    failed = len(reads.wrong) + len(missed) + sum(len(tables) for pair in misjudged.values() for tables in pair)
    print(f"{len(reads.right)} passed, {failed} failed, {len(reads.unknown)} skipped")
    return 1 if failed or not reads.right else 0


if __name__ == "__main__":
    sys.exit(main())
