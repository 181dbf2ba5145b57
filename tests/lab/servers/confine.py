"""Builds `confine.c`, which keeps a JVM's ports and name look-ups on loopback."""

import shutil
import sys
from pathlib import Path

from lab.install import cache_folder, cached
from lab.processes import run

SOURCE = Path(__file__).with_suffix(".c")


def confined_environment() -> dict[str, str]:
    folder = cache_folder() / "libraries/confine"
    library = folder / "confine.so"

    def build() -> None:
        folder.mkdir()
        compiler = shutil.which("x86_64-conda-linux-gnu-gcc", path=Path(sys.executable).parent) or "cc"
        run([compiler, "-shared", "-fPIC", "-Wall", "-Werror", "-o", library, SOURCE, "-ldl"], timeout=120)

    cached(folder, SOURCE.read_text(), build)
    return {"LD_PRELOAD": str(library)}
