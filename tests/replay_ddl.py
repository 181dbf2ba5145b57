"""Compare `hivemend preview` with what real engines left in a real metastore. No JVM is needed.

Usage: replay_ddl.py PROGRAM FOLDER, on a folder that `python -m lab ddl` wrote.
"""

import gzip
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from metastore_dump import ROOT, Metastore

TYPE_CHECK = "hive.metastore.disallow.incompatible.col.type.changes"
VERSIONS = {"hive-3.1": "3.1.0", "hive-4.0": "4.0.0"}
# The rest are the server's own bookkeeping: times, statistics and versions.
PARAMETERS = ("EXTERNAL", "external.table.purge", "spark.sql.sources.provider")


def comparable(table: Any) -> dict[str, Any]:
    """A table's members and its partitions', side by side."""
    if table is None:
        return {}
    if table["type"] == "VIRTUAL_VIEW":
        return {"type": table["type"], "columns": [column.split()[0] for column in table["columns"]]}
    flat = {key: value for key, value in table.items() if key not in ("parameters", "partitions")}
    flat |= {key: table["parameters"].get(key) for key in PARAMETERS}
    flat["team"] = "team" in table["parameters"]  # The value of a user's own parameter is never shown.
    for name, partition in table["partitions"].items():
        flat |= {f"{name} {key}": value for key, value in partition.items()}
    return flat


@dataclass
class Outcome:
    """A sequence is followed up to its first statement that is wrong, or that `preview` says it could not check."""

    right: int = 0
    refusals: int = 0
    wrong: dict[str, str] = field(default_factory=dict)
    unknown: dict[str, str] = field(default_factory=dict)


class DdlRecording:
    def __init__(self, program: Path, folder: Path, scratch: Path) -> None:
        self.program, self.folder, self.scratch = program, folder, scratch
        recording = json.loads(gzip.decompress((folder / "ddl.json.gz").read_bytes()))
        self.site, self.midway = recording["site"], recording["midway"]
        self.sequences: dict[str, list[Any]] = recording["sequences"]

    def from_nothing(self) -> Outcome:
        metastore = Metastore()
        metastore.rows["VERSION"] = [[1, VERSIONS.get(self.site, "2.3.0")]]
        for database in self.sequences:
            metastore.add_database(database)
        with (self.scratch / "empty.sql").open("w") as out:
            metastore.write(out)
        (self.scratch / "nothing").mkdir()
        return self._replay(0, self.scratch / "empty.sql", self.scratch / "nothing")

    def from_midway(self) -> Outcome:
        with tarfile.open(self.folder / "warehouse.tar.gz") as archive:
            archive.extractall(self.scratch, filter="data")
        return self._replay(self.midway, self.folder / "metastore.sql.gz", self.scratch / "warehouse")

    def _replay(self, first: int, metastore: Path, files: Path) -> Outcome:
        outcome, alive = Outcome(), list(self.sequences)
        for last in range(first, len(self.sequences[alive[0]])):
            lines, line_of = [], {}
            for database in alive:
                for step in self.sequences[database][first : last + 1]:
                    settings = "".join(f"SET {key}={value}; " for key, value in step["settings"].items())
                    lines += [
                        f"-- hivemend:as {step['engine']}",
                        f"RESET; USE {step['use']}; {settings}{step['statement']};",
                    ]
                line_of[database] = len(lines)
            report = self._preview("\n".join(lines), metastore, files)
            alive = [name for name in alive if self._agrees(report, name, line_of[name], last, outcome)]
        return outcome

    def _preview(self, script: str, metastore: Path, files: Path) -> Any:
        options = ["-m", str(metastore), "--map", f"{ROOT}={files}", "--show-tables", "--format", "json"]
        options += ["--conf", f"{TYPE_CHECK}={self.site != 'lenient'}"]
        no_site = dict.fromkeys(("HIVE_CONF_DIR", "HADOOP_CONF_DIR", "SPARK_CONF_DIR"), os.devnull)
        done = subprocess.run(
            [self.program, "preview", "-", *options],
            input=script.encode(),
            stdout=subprocess.PIPE,
            env=no_site,
            timeout=600,
        )
        return json.loads(done.stdout)

    def _agrees(self, report: Any, database: str, line: int, last: int, outcome: Outcome) -> bool:
        step = self.sequences[database][last]
        told = f"{last + 1}. {step['engine']}: {step['statement']}"
        if skipped := [each["reason"] for each in report["not_checked"] if each.get("line") == line]:
            outcome.unknown[database] = f"{told}\n  {skipped[0]}"
            return False
        refusals = [
            each["message"]
            for each in report["findings"]
            if (each["line"], each["rule"], each["severity"]) == (line, "statement-refused", "error")
        ]
        faults = []
        if bool(refusals) != bool(step["refusal"]):
            faults.append(f"refusal: really {step['refusal']}, previewed {refusals}")
        for name, table in report.get("tables", {}).items():
            if name.startswith(database + "."):
                real, previewed = comparable(step["tables"].get(name)), comparable(table)
                keys = [key for key in real | previewed if real.get(key) != previewed.get(key)]
                faults += [f"{name} {key}: really {real.get(key)}, previewed {previewed.get(key)}" for key in keys]
        if faults:
            outcome.wrong[database] = "\n  ".join([told, *faults[:3]])
        else:
            outcome.right += 1
            outcome.refusals += bool(refusals)
        return not faults


def main() -> int:
    program, folder = (Path(argument).absolute() for argument in sys.argv[1:3])
    with tempfile.TemporaryDirectory() as scratch:
        recording = DdlRecording(program, folder, Path(scratch))
        outcomes = {"from nothing": recording.from_nothing()}
        if recording.midway:
            outcomes["from midway"] = recording.from_midway()
    for start, outcome in outcomes.items():
        for verdict, sequences in ("unknown", outcome.unknown), ("wrong", outcome.wrong):
            for told in sequences.values():
                print(f"{verdict}: {told}")
        print(
            f"{start}: {outcome.right} statements right, {outcome.refusals} of them refusals; "
            f"{len(outcome.wrong)} wrong, {len(outcome.unknown)} unknown"
        )
    return int(any(outcome.wrong or not outcome.right for outcome in outcomes.values()))


if __name__ == "__main__":
    sys.exit(main())
