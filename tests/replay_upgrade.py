"""Compare `hivemend upgrade` with the real answers of a recording. Usage: replay_upgrade.py PROGRAM FOLDER."""

import json
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from replay import TIMEOUT, Recording, outcome

UPGRADES = [
    ("hive-1.2", "hive-3.1"),
    ("hive-2.3", "hive-4.0"),
    ("spark-2.4", "spark-3.5"),
    ("spark-3.5", "spark-4.1"),
    ("presto-0.284", "trino-434"),
]


@dataclass(frozen=True)
class Score:
    differing: set[str]
    named: set[str]
    unknown: set[str]
    mislabelled: set[str]

    def __str__(self) -> str:
        missed = self.differing - self.named
        return (
            f"{len(self.differing & self.named)} of {len(self.differing)} named, {len(missed & self.unknown)} more "
            f"under unknown, {len(missed - self.unknown)} missed; {len(self.named - self.differing)} false; "
            f"{len(self.mislabelled)} of another kind; {len(self.unknown)} unknown in all"
        )


def _padding(answer: dict[str, Any]) -> list[str]:
    """`outcome` leaves it out."""
    return sorted(re.findall(r'( +)"[,\]}:]', json.dumps(answer.get("rows", []))))


def real_change(before: dict[str, Any], after: dict[str, Any]) -> str | None:
    if ("error" in before) != ("error" in after):
        return "starts-failing" if "error" in after else "stops-failing"
    if outcome(before) == outcome(after) and _padding(before) == _padding(after):
        return None
    return "rows" if len(before.get("rows", [])) != len(after.get("rows", [])) else "values"


def score(recording: Recording, old: str, new: str) -> Score:
    options = ["-m", str(recording.metastore), "--map", recording.mapping, "--from", old, "--to", new]
    options += [f"--conf={setting}" for setting in recording.settings]
    command = [str(recording.program), "upgrade", *options, "--format", "json"]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, timeout=TIMEOUT).stdout)
    real = {
        table: real_change(case["answers"][old], case["answers"][new])
        for table, case in recording.cases.items()
        if {old, new} <= case["answers"].keys()
    }
    # No recording has the answer to count(*).
    named = {each["table"]: each["change"] for each in report["changes"] if each["change"] != "count"}
    return Score(
        {table for table, change in real.items() if change},
        named.keys() & real.keys(),
        {each["table"] for each in report["unknown"]} & real.keys(),
        {table for table, change in named.items() if real.get(table) not in (None, change)},
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        recording = Recording(Path(sys.argv[1]).absolute(), Path(sys.argv[2]), Path(scratch))
        for old, new in UPGRADES:
            found = score(recording, old, new)
            print(f"{old} to {new}: {found}")
            for table in sorted(found.differing ^ found.named):
                verdict = "false" if table in found.named else "unknown" if table in found.unknown else "missed"
                print(f"  {verdict}: {table}")


if __name__ == "__main__":
    main()
