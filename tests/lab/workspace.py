"""The folder in which a set of tables lives between runs, so that engines can be added to it later."""

import json
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lab.engines import start_engine
from lab.engines.base import Engine
from lab.errors import LabError
from lab.servers.metastore import Metastore, metastore_server


@dataclass(frozen=True)
class Workspace:
    folder: Path

    @property
    def warehouse(self) -> Path:
        return self.folder / "warehouse"

    @property
    def dump_file(self) -> Path:
        return self.folder / "metastore.sql"

    def metastore(self) -> AbstractContextManager[Metastore]:
        return metastore_server(self.folder / "metastore", self.warehouse)

    def engine(self, name: str, metastore: Metastore) -> AbstractContextManager[Engine]:
        return start_engine(name, self.folder / "engines", metastore)

    def save_cases(self, cases: Mapping[str, object]) -> None:
        (self.folder / "cases.json").write_text(json.dumps(cases))

    def cases(self) -> dict[str, Any]:
        if not (self.folder / "cases.json").exists():
            raise LabError(f"no tables were built in {self.folder}")
        return dict(json.loads((self.folder / "cases.json").read_text()))

    def save_answers(self, engine: str, answers: Mapping[str, object]) -> None:
        (self.folder / f"answers-{engine}.json").write_text(json.dumps(answers))

    def answers(self, engine: str) -> dict[str, Any]:
        """By table, then by ENGINE or ENGINE:KEY=VALUE. Empty if the engine was not recorded."""
        path = self.folder / f"answers-{engine}.json"
        return dict(json.loads(path.read_text())) if path.exists() else {}
