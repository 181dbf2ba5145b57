"""Times whole processes, in turns."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    wall: float
    cpu: float
    peak_megabytes: float
    output: bytes
    code: int


def timed(command: Sequence[str | Path]) -> Run:
    """A child's peak memory starts from its parent's, so make large inputs in another process."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return Run(wall, cpu, usage.ru_maxrss / 1024, output, os.waitstatus_to_exitcode(status))


def in_turns(ways: Mapping[str, Callable[[], Run]], rounds: int) -> dict[str, list[Run]]:
    """Prints the medians of each way. A first round, which is not counted, warms what can be warmed."""
    taken = [{name: way() for name, way in ways.items()} for _ in range(rounds + 1)][1:]
    runs = {name: [each[name] for each in taken] for name in ways}
    for name, own in runs.items():
        wall, cpu = statistics.median(run.wall for run in own), statistics.median(run.cpu for run in own)
        usage = f", {cpu:.3f} s CPU, {max(run.peak_megabytes for run in own):.0f} MB peak" if cpu else ""
        print(f"  {name}: {wall:.3f} s{usage}", flush=True)
    return runs


def print_ratio(runs: Mapping[str, list[Run]], one: str, other: str) -> None:
    ratios = [a.wall / b.wall for a, b in zip(runs[one], runs[other], strict=True)]
    print(f"  {one} / {other}: {statistics.median(ratios):.2f} (from {min(ratios):.2f} to {max(ratios):.2f})")
