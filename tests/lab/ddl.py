"""Runs seeded DDL in real engines, and records what the metastore holds after each statement."""

import gzip
import json
import logging
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from lab.cases import ROOT
from lab.engines import start_engine
from lab.engines.base import Engine
from lab.engines.hive import Hive, bundled_hive, lone_hive
from lab.errors import LabError, StatementError
from lab.export import archive
from lab.generators.ddl import Sequence
from lab.servers.metastore import metastore_server

LENGTH = 12
# The metastore and the files are saved after this many statements, so that a replay can also start from them.
MIDWAY = 6

# An engine that is named twice is drawn twice as often.
SITES = {
    "lenient": ["hive-1.2", "hive-2.3", "hive-2.3", "spark-2.4", "spark-3.5", "spark-4.1"],
    "strict": ["hive-2.3", "hive-2.3", "spark-3.5"],
    "hive-3.1": ["hive-3.1"],
    "hive-4.0": ["hive-4.0"],
}


def record_ddl(site: str, seed: int, count: int, folder: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    warehouse, alone = folder / "warehouse", site.startswith("hive")
    warehouse.mkdir()
    root = f"file:{warehouse}"
    with ExitStack() as stack:
        if alone:
            hive = stack.enter_context(lone_hive(site, folder / site, warehouse))
        else:
            metastore = stack.enter_context(
                metastore_server(folder / "server", warehouse, checks_types=site == "strict")
            )
            hive = stack.enter_context(bundled_hive("hive-2.3", folder / "hive-2.3", metastore))
        engines: dict[str, Engine] = {site if alone else "hive-2.3": hive}
        for name in sorted(set(SITES[site]) - set(engines)):
            engines[name] = stack.enter_context(start_engine(name, folder, metastore))

        def save_midway() -> None:
            if not alone:
                _save(target / "metastore.sql.gz", metastore.dump().replace(root.encode(), ROOT.encode()))
                _save(target / "warehouse.tar.gz", archive(warehouse))

        sequences = [Sequence(seed, f"d{number:03}", SITES[site], writes=not alone) for number in range(count)]
        steps = _run(sequences, engines, hive, root, save_midway)
    recording = {"site": site, "seed": seed, "midway": None if alone else MIDWAY, "sequences": steps}
    _save(target / "ddl.json.gz", json.dumps(recording).encode())


def _run(
    sequences: list[Sequence], engines: Mapping[str, Engine], hive: Hive, root: str, save_midway: Callable[[], None]
) -> dict[str, list[Any]]:
    steps: dict[str, list[Any]] = {sequence.database: [] for sequence in sequences}
    for database in steps:
        hive.execute(f"CREATE DATABASE {database}", {})
    for done in range(LENGTH):
        if done == MIDWAY:
            save_midway()
        for sequence in sequences:
            earlier = steps[sequence.database]
            step = sequence.next_step(earlier[-1]["tables"] if earlier else {})
            used = sequence.next_database()
            engines[step.engine].execute(f"USE {used}", {})
            refusal = _refusal(engines[step.engine], step.statement.replace(ROOT, root), step.settings)
            tables = json.dumps(hive.tables_of(sequence.database))
            tables = tables.replace(root.replace(":", "://"), ROOT).replace(root, ROOT)
            earlier.append(
                vars(step)
                | {"use": used, "refusal": refusal and refusal.replace(root, ROOT), "tables": json.loads(tables)}
            )
        logging.info("ran %d statements of each sequence", done + 1)
    return steps


def _refusal(engine: Engine, statement: str, settings: Mapping[str, str]) -> str | None:
    try:
        engine.execute(statement, settings)
    except StatementError as error:
        return str(error)[:300]
    except LabError as error:
        # In a read these mean a broken lab. Here a statement may well name a table that is not there.
        if "TABLE_NOT_FOUND" not in str(error) and "Table not found" not in str(error):
            raise
        return str(error)[:300]
    return None


def _save(path: Path, content: bytes) -> None:
    path.write_bytes(gzip.compress(content, mtime=0))
