"""The Python end of java/Shell.java."""

import json
import select
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lab.engines.base import STATEMENT_TIMEOUT, failure
from lab.errors import LabError
from lab.processes import Process


@dataclass(frozen=True)
class Shell:
    process: Process
    log: Path

    def ask(self, statement: str, settings: Mapping[str, str]) -> Any:
        requests, replies = self.process.stdin, self.process.stdout
        assert requests and replies
        if "\t" in statement or "\n" in statement:
            raise ValueError(f"a statement must be one line without tabs: {statement!r}")
        fields = [statement, *(f"{key}={value}" for key, value in settings.items())]
        try:
            requests.write(("\t".join(fields) + "\n").encode())
        except BrokenPipeError as error:
            raise LabError(f"the JVM has ended; see {self.log}") from error
        line, deadline = b"", time.monotonic() + STATEMENT_TIMEOUT
        while not line.endswith(b"\n"):
            if not select.select([replies], [], [], max(0, deadline - time.monotonic()))[0]:
                raise LabError(f"no reply in {STATEMENT_TIMEOUT} s; see {self.log}")
            chunk = replies.read(1 << 16)
            if not chunk:
                raise LabError(f"the JVM has ended; see {self.log}")
            line += chunk
        if not line.startswith(b"{"):
            raise LabError(f"the JVM crashed; see {self.log.parent}")
        reply = json.loads(line)
        if "causes" in reply:
            raise failure(reply["causes"])
        return reply
