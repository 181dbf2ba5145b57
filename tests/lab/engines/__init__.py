"""Every engine by name, and its switches between reading columns by name and by position."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from lab.engines.base import Engine
from lab.engines.hive import bundled_hive, stock_hive
from lab.engines.spark import spark
from lab.engines.trino import FLAVOURS, trino
from lab.servers.metastore import Metastore


@dataclass(frozen=True)
class Profile:
    start: Callable[[str, Path, Metastore], AbstractContextManager[Engine]]
    # By file format: the switch, and the value that is not its default.
    flipped: Mapping[str, tuple[str, str]]
    # By file format: other settings that clusters run with. Only cases with the trait `as_run` are read under them.
    as_run: Mapping[str, Sequence[Mapping[str, str]]] = field(default_factory=dict)


_HIVE_PARQUET = {"parquet": ("parquet.column.index.access", "true")}
_POSITIONAL_ORC = {"orc": ("orc.force.positional.evolution", "true")}

_THROUGH_SERDE = {name.lower(): [{f"spark.sql.hive.convertMetastore{name}": "false"}] for name in ("Parquet", "Orc")}
_ON_TEZ = {"parquet": [{"hive.execution.engine": "tez", "hive.fetch.task.conversion": "none"}]}

ENGINES = {
    "hive-1.2": Profile(bundled_hive, _HIVE_PARQUET),
    "hive-2.3": Profile(bundled_hive, _HIVE_PARQUET | _POSITIONAL_ORC),
    "hive-3.1": Profile(stock_hive, _HIVE_PARQUET | _POSITIONAL_ORC),
    "hive-4.0": Profile(stock_hive, _HIVE_PARQUET | {"orc": ("orc.force.positional.evolution", "false")}, _ON_TEZ),
    "spark-2.4": Profile(spark, {}),
    "spark-3.5": Profile(spark, _POSITIONAL_ORC, _THROUGH_SERDE),
    "spark-4.1": Profile(spark, _POSITIONAL_ORC),
    **{name: Profile(trino, flavour.flipped) for name, flavour in FLAVOURS.items()},
}


def start_engine(name: str, folder: Path, metastore: Metastore) -> AbstractContextManager[Engine]:
    """Runs an engine for the length of a `with` block, with a clean home under `folder`."""
    shutil.rmtree(folder / name, ignore_errors=True)
    return ENGINES[name].start(name, folder / name, metastore)
