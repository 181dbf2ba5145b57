"""A case is one table: how to make it, and what was written into it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lab.cells import Cell

# How steps and recordings spell the warehouse, wherever it really lies.
ROOT = "hdfs://nameservice1/user/hive/warehouse"

# The "engine" of a step that is a shell command. It finds the warehouse folder in $WAREHOUSE.
SHELL = "shell"
# The "engine" of a step that is SQL on the metastore's own database.
DATABASE = "database"

# Runs the DDL that no case cares about: databases, and the removal of a case that could not be built.
HOUSEKEEPER = "hive-1.2"

FORMATS = {
    "parquet": "STORED AS PARQUET",
    "orc": "STORED AS ORC",
    "text": "STORED AS TEXTFILE",
    "avro": "STORED AS AVRO",
    "sequencefile": "STORED AS SEQUENCEFILE",
    "rcbinary": "STORED AS RCFILE",
    "rctext": "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.columnar.ColumnarSerDe' STORED AS RCFILE",
    "opencsv": "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' STORED AS TEXTFILE",
    "json": "ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe' STORED AS TEXTFILE",
}

type Row = dict[str, Cell]


@dataclass(frozen=True)
class Step:
    engine: str
    statement: str
    settings: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Case:
    """`table` is DATABASE.NAME. `traits` are stored with the case, to select and count by."""

    table: str
    story: str
    format: str
    operation: str
    steps: list[Step]
    written: list[Row]
    traits: Mapping[str, object] = field(default_factory=dict)
    # By path below the table's directory. They are written after the steps.
    files: Mapping[str, bytes] = field(default_factory=dict)

    def to_json(self) -> dict[str, object]:
        steps = [{key: value for key, value in vars(step).items() if value} for step in self.steps]
        described = {"story": self.story, "format": self.format, "operation": self.operation, **self.traits}
        return {**described, "steps": steps, "written": self.written}


def directory_of(table: str) -> str:
    """A table's default place under the warehouse."""
    return table.replace(".", ".db/")
