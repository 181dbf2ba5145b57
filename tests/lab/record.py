"""Asks one engine for SELECT * of every table in a workspace, and for a column alone and filtered."""

import json
import logging
import re
import time
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from lab.cases import ROOT
from lab.column_types import Column, parse_type
from lab.engines import ENGINES
from lab.engines.base import Engine
from lab.errors import LabError, StatementError
from lab.inserts import equality
from lab.install import cache_folder
from lab.servers.metastore import Metastore
from lab.workspace import Workspace
from replay import outcome

MAX_ERROR_LENGTH = 240
MAX_FAULTS_IN_A_ROW = 6
MAX_ROWS_KEPT = 200


@dataclass(frozen=True)
class Question:
    """`label` is the answer's key: ENGINE, ENGINE:KEY=VALUE, ENGINE#COLUMN or ENGINE#COLUMN=."""

    table: str
    label: str
    settings: Mapping[str, str]
    query: str = "SELECT * FROM {}"


def record(workspace: Workspace, metastore: Metastore, name: str, *, switches: bool) -> int:
    """Saves the engine's answers, and returns how many questions it left unanswered.

    A fault of the lab is never an answer: the engine is restarted and asked once more.
    """
    started = time.monotonic()
    pending = deque(_questions(workspace.cases(), name, switches))
    answers: dict[str, dict[str, object]] = {}
    total, unanswered, faults, suspect = len(pending), 0, 0, None
    while pending:
        with workspace.engine(name, metastore) as engine:
            try:
                while pending:
                    question = pending[0]
                    answer = answers.setdefault(question.table, {})[question.label] = _ask(engine, question, workspace)
                    pending.popleft()
                    faults = 0
                    if "error" in answer and "tez" in question.settings.values():
                        break  # After a failed task, Tez inside one JVM gives every later query no rows.
            except LabError as fault:
                logging.warning("%s on %s: %s", question.label, question.table, fault)
                faults += 1
                if faults == MAX_FAULTS_IN_A_ROW:
                    raise
                if question == suspect:
                    pending.popleft()
                    unanswered += 1
                suspect = question
    workspace.save_answers(name, answers)
    logging.info("%s gave %d of %d answers in %.0f s", name, total - unanswered, total, time.monotonic() - started)
    return unanswered


def _questions(cases: Mapping[str, Any], name: str, switches: bool) -> Iterator[Question]:
    for table, case in cases.items():
        if name in case.get("lacking_serde", ()):
            continue
        yield Question(table, name, {})
        if probe := case.get("probe"):
            column = Column(probe["column"], parse_type(probe["type"]))
            alone = f"SELECT {column.name} FROM {{}}"
            yield Question(table, f"{name}#{column.name}", {}, alone)
            yield Question(
                table, f"{name}#{column.name}=", {}, f"{alone} WHERE {equality(name, column, probe['value'])}"
            )
        for settings in ENGINES[name].as_run.get(case["format"], ()) if "as_run" in case else ():
            yield Question(table, ":".join([name, *map("=".join, settings.items())]), settings)
        if switches and (flipped := ENGINES[name].flipped.get(case["format"])):
            key, value = flipped
            yield Question(table, f"{name}:{key}={value}", {key: value})


def _ask(engine: Engine, question: Question, workspace: Workspace) -> dict[str, object]:
    try:
        result = engine.execute(question.query.replace("{}", question.table, 1), question.settings)
    except StatementError as error:
        return {"error": _portable(str(error), workspace)}
    answer: dict[str, object] = {"columns": result.columns, "rows": sorted(result.rows, key=json.dumps)}
    return answer if len(result.rows) <= MAX_ROWS_KEPT else {"count": len(result.rows), "digest": outcome(answer)}


def _portable(message: str, workspace: Workspace) -> str:
    """The message without this machine's paths, Java's package names, and what changes from run to run."""
    message = re.sub(rf"(file:/*)?{re.escape(str(workspace.warehouse).lstrip('/'))}", ROOT, message)
    message = message.replace(f"/{ROOT}", ROOT).replace(str(workspace.folder), "").replace(str(cache_folder()), "")
    message = re.sub(
        r"\b(?:[a-z][a-z0-9]*\.){2,}(?=[A-Z])| \(\S+ (?:and \S+ are|is) in .*|@[0-9a-f]{6,8}\b", "", message
    )
    return message[:MAX_ERROR_LENGTH]
