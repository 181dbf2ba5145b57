"""What every engine offers, and how its failures are told from the lab's."""

import re
from collections.abc import Mapping, Sequence
from typing import Protocol

from lab.cells import Rows
from lab.errors import LabError, StatementError

STATEMENT_TIMEOUT = 300

LAB_FAULT = re.compile(
    "ClassNotFoundException|NoClassDefFoundError|NoSuchMethodError|NoSuchFieldError|UnsatisfiedLinkError"
    "|ExceptionInInitializerError|InaccessibleObjectException|IllegalAccessError|OutOfMemoryError|TTransportException"
    "|ConnectException|SocketTimeoutException|Too many open files|No space left|mkdirs failed"
    "|Permission denied|should be writable|stopped SparkContext"
    "|NO_NODES_AVAILABLE|SERVER_STARTING_UP|HIVE_METASTORE_ERROR|SERDE_NOT_FOUND|TABLE_NOT_FOUND|Table not found"
)


class Engine(Protocol):
    def execute(self, statement: str, settings: Mapping[str, str]) -> Rows:
        """Runs one statement, with settings that hold for it alone. Raises StatementError or LabError."""


def failure(causes: Sequence[str]) -> Exception:
    """The exception for a chain of causes, outermost first."""
    if fault := next((cause for cause in reversed(causes) if LAB_FAULT.search(cause)), None):
        return LabError(fault[:500])
    return StatementError(causes[-1].strip().split("\n")[0])
