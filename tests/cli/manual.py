"""Reads the manual's pages, and types their commands into a shell."""

import os
import re
import shlex
import subprocess

from harness import ENVIRONMENT, PROJECT

PAGES = {
    str(path.relative_to(PROJECT)): path.read_text()
    for path in [*sorted(PROJECT.glob("README*.md")), *sorted(PROJECT.glob("docs/**/*.md"))]
}

# Other tests run these: tests/live/test_installing.py, test_spark_runner.py, and `make test-engines`.
ELSEWHERE = re.compile(r"^(make|tar|sha256sum|git clone|python -m lab|export PATH=) ?.*\n|.*--runner spark.*\n", re.M)


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.S | re.M)


def section(page, title):
    return re.search(rf"^## {title}\n(.*?)(?=^## |\Z)", PAGES[page], re.S | re.M)[1]


class Shell:
    """`hivemend` in it answers yes to its question, and notes each exit code."""

    def __init__(self, program, folder, env=None, writing_options=""):
        self.folder, self.tools, self.log = folder, folder / ".bin", folder / ".log"
        self.env = ENVIRONMENT | {"PATH": f"{self.tools}:{os.defpath}", "HOME": folder} | (env or {})
        self.tools.mkdir(parents=True)
        confirm = f'case $1 in apply|undo|purge) set -- "$@" --yes {writing_options} ;; esac'
        note = f'echo "$? $*" >>{shlex.quote(str(self.log))}'
        self.add_tool("hivemend", f'{confirm}; {shlex.quote(str(program))} "$@"; {note}')

    def add_tool(self, name, script):
        (self.tools / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.tools / name).chmod(0o755)

    def type(self, script):
        """Gives each run of hivemend as (exit code, arguments), and all that was printed."""
        self.log.write_text("")
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "timeout": 600}
        done = subprocess.run(["bash", "-ec", script], cwd=self.folder, env=self.env, text=True, **options)
        assert done.returncode == 0, done.stdout
        return [(int(line[0]), line[2:]) for line in self.log.read_text().splitlines()], done.stdout


def failures(runs):
    """Findings are no failure."""
    return [
        (code, words)
        for code, words in runs
        if code > words.startswith(("check", "merge", "preview", "upgrade", "diff"))
    ]
