"""Times the start and a check of the demo, beside the first release. Usage: start.py BUILD_FOLDER DATA_FOLDER."""

import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from functools import partial
from pathlib import Path

from timing import in_turns, print_ratio, timed

RELEASE = "6170e5b"


def build_release(folder: Path) -> Path:
    """With today's toolchain, which its own Makefile must leave as it is."""
    program, toolchain = folder / "build/release/hivemend", Path(sys.prefix)
    if not program.exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(
            ["tar", "-x", "-C", folder], input=subprocess.check_output(["git", "archive", RELEASE]), check=True
        )
        make = ["make", "-s", "-C", str(folder), "-o", f"{toolchain}/environment.yml", f"TOOLCHAIN={toolchain}"]
        subprocess.run(make, env=os.environ | {"MAKEFLAGS": ""}, check=True)
    return program


def main() -> None:
    build, data = (Path(argument).absolute() for argument in sys.argv[1:3])
    programs = {RELEASE: build_release(data / "released"), "now": build / "hivemend"}
    with tempfile.TemporaryDirectory() as scratch:
        timed([programs[RELEASE], "demo", f"{scratch}/demo"])
        with chdir(f"{scratch}/demo"):
            for command in (["--version"], ["check"], ["check", "--depth", "listing"]):
                print(*command, flush=True)
                ways = {name: partial(timed, [program, *command]) for name, program in programs.items()}
                print_ratio(in_turns(ways, 25), RELEASE, "now")


if __name__ == "__main__":
    main()
