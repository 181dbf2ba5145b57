"""The two ways in which a statement can fail: only one of them is worth recording."""


class LabError(Exception):
    """The lab itself is broken: a missing jar, a dead server, a timeout."""


class StatementError(Exception):
    """A healthy engine refused a statement. The message is the root cause."""
