"""Times `hivemend check` beside the floor, in one run. Usage: run.py BUILD_FOLDER DATA_FOLDER."""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from timing import timed

ROUNDS = 9
ROOT = "hdfs://nameservice1/user/hive/warehouse"


def main() -> int:
    build, data = (Path(argument).absolute() for argument in sys.argv[1:3])
    generator = [sys.executable, str(Path(__file__).with_name("warehouse.py")), str(data)]
    expected = json.loads(subprocess.run(generator, check=True, stdout=subprocess.PIPE).stdout)
    program, snapshot, files = str(build / "hivemend"), str(data / "metastore.db"), data / "warehouse"
    subprocess.run([program, "snapshot", "-m", data / "metastore.sql", "-o", snapshot], check=True)
    threads = str(len(os.sched_getaffinity(0)))
    commands = {
        "floor": [str(build / "floor"), str(files), threads],
        "check": [program, "check", "-m", snapshot, "--map", f"{ROOT}={files}", "--jobs", threads, "--format", "json"],
    }
    # The first round only warms the page cache.
    rounds = [{name: timed(command) for name, command in commands.items()} for _ in range(ROUNDS + 1)][1:]

    report = json.loads(rounds[0]["check"].output)
    found = sorted([each["table"], each["rule"]] for each in report["findings"] if each["severity"] != "note")
    if found != expected["planted"] or {report["summary"]["files"], int(rounds[0]["floor"].output)} != {
        expected["files"]
    }:
        print(f"check did not do the whole job: it found {found} in {report['summary']}", file=sys.stderr)
        return 1
    summary = report["summary"]
    print(f"{summary['files']:,} files, {summary['partitions']:,} partitions, {threads} threads, {ROUNDS} rounds")
    for name in commands:
        wall, cpu = (statistics.median(getattr(each[name], what) for each in rounds) for what in ("wall", "cpu"))
        peak = max(each[name].peak_megabytes for each in rounds)
        print(f"{name}: {wall:.3f} s wall, {cpu:.3f} s CPU, {peak:.0f} MB peak")
    ratios = [each["check"].wall / each["floor"].wall for each in rounds]
    print(f"check / floor: {statistics.median(ratios):.2f} (from {min(ratios):.2f} to {max(ratios):.2f})")
    return 0


if __name__ == "__main__":
    sys.exit(main())
