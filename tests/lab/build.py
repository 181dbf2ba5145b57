"""Makes the tables of a series of cases, with real engines."""

import logging
import shutil
from collections.abc import Iterable
from contextlib import ExitStack

from lab.cases import DATABASE, HOUSEKEEPER, ROOT, SHELL, Case, Step, directory_of
from lab.engines.base import Engine
from lab.errors import LabError, StatementError
from lab.jvm import ZONE
from lab.processes import run
from lab.servers.metastore import Metastore
from lab.workspace import Workspace

MAX_REFUSALS_IN_A_ROW = 10


class Builder:
    """Starts each engine when a step first needs it, and keeps it until the stack closes."""

    def __init__(self, workspace: Workspace, metastore: Metastore, stack: ExitStack) -> None:
        self._workspace, self._metastore, self._stack = workspace, metastore, stack
        self._engines: dict[str, Engine] = {}
        self._databases: set[str] = set()

    def build(self, case: Case) -> bool:
        """Makes the table, or leaves no trace of it if an engine refuses a step."""
        database = case.table.partition(".")[0]
        if database not in self._databases:
            self._run(Step(HOUSEKEEPER, f"CREATE DATABASE {database}"))
            self._databases.add(database)
        for step in case.steps:
            try:
                self._run(step)
            except (StatementError, LabError) as error:  # Trino reports the metastore's refusal as a fault.
                logging.warning("left out %s: %s refused %.30s: %.300s", case.table, step.engine, step.statement, error)
                self._run(Step(HOUSEKEEPER, f"DROP TABLE IF EXISTS {case.table}"))
                shutil.rmtree(self._workspace.warehouse / directory_of(case.table), ignore_errors=True)
                return False
        for name, content in case.files.items():
            path = self._workspace.warehouse / directory_of(case.table) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        return True

    def _run(self, step: Step) -> None:
        if step.engine == SHELL:
            run(["sh", "-c", step.statement], timeout=60, env={"WAREHOUSE": str(self._workspace.warehouse)})
            return
        if step.engine == DATABASE:
            self._metastore.execute(step.statement)
            return
        if step.engine not in self._engines:
            self._engines[step.engine] = self._stack.enter_context(self._workspace.engine(step.engine, self._metastore))
        self._engines[step.engine].execute(step.statement.replace(ROOT, self._metastore.root), step.settings)


def build(workspace: Workspace, metastore: Metastore, cases: Iterable[Case], limit: int | None) -> None:
    """Builds cases until `limit` of them stand, and dumps the metastore before any reader can touch it."""
    built: dict[str, object] = {}
    refusals = 0
    with ExitStack() as stack:
        builder = Builder(workspace, metastore, stack)
        for case in cases:
            if not builder.build(case):
                refusals += 1
                if refusals == MAX_REFUSALS_IN_A_ROW:
                    raise LabError(f"{refusals} cases in a row could not be built")
                continue
            built[case.table], refusals = case.to_json() | ({} if ZONE == "UTC" else {"zone": ZONE}), 0
            if len(built) % 100 == 0:
                logging.info("built %d tables", len(built))
            if len(built) == limit:
                break
    workspace.dump_file.write_bytes(metastore.dump().replace(metastore.root.encode(), ROOT.encode()))
    workspace.save_cases(built)
    logging.info("built %d tables in all", len(built))
