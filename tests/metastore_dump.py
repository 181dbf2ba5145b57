"""Makes up a metastore and writes it as mysqldump would, for tests and benchmarks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TextIO

ROOT = "hdfs://nameservice1/user/hive/warehouse"

HIVE = "org.apache.hadoop.hive"
TEXT, LAZY = "org.apache.hadoop.mapred.TextInputFormat", f"{HIVE}.serde2.lazy.LazySimpleSerDe"
FORMATS = {
    "parquet": (f"{HIVE}.ql.io.parquet.MapredParquetInputFormat", f"{HIVE}.ql.io.parquet.serde.ParquetHiveSerDe"),
    "orc": (f"{HIVE}.ql.io.orc.OrcInputFormat", f"{HIVE}.ql.io.orc.OrcSerde"),
    "avro": (f"{HIVE}.ql.io.avro.AvroContainerInputFormat", f"{HIVE}.serde2.avro.AvroSerDe"),
    "text": (TEXT, LAZY),
    "json": (TEXT, "org.apache.hive.hcatalog.data.JsonSerDe"),
    "sequencefile": ("org.apache.hadoop.mapred.SequenceFileInputFormat", LAZY),
    "regex": (TEXT, f"{HIVE}.serde2.RegexSerDe"),
}

PARAMETER = "PARAM_KEY PARAM_VALUE"
STATISTICS = (
    "COLUMN_NAME COLUMN_TYPE LONG_LOW_VALUE LONG_HIGH_VALUE DOUBLE_LOW_VALUE DOUBLE_HIGH_VALUE "
    "BIG_DECIMAL_LOW_VALUE BIG_DECIMAL_HIGH_VALUE AVG_COL_LEN MAX_COL_LEN"
)
SCHEMA = {
    "BUCKETING_COLS": "SD_ID BUCKET_COL_NAME INTEGER_IDX",
    "CDS": "CD_ID",
    "COLUMNS_V2": "CD_ID COMMENT COLUMN_NAME TYPE_NAME INTEGER_IDX",
    "DBS": "DB_ID DESC DB_LOCATION_URI NAME",
    "PARTITIONS": "PART_ID PART_NAME SD_ID TBL_ID",
    "PARTITION_KEYS": "TBL_ID PKEY_NAME PKEY_TYPE INTEGER_IDX",
    "PARTITION_PARAMS": f"PART_ID {PARAMETER}",
    "SDS": "SD_ID CD_ID INPUT_FORMAT LOCATION NUM_BUCKETS SERDE_ID",
    "SERDES": "SERDE_ID SLIB",
    "SERDE_PARAMS": f"SERDE_ID {PARAMETER}",
    "TABLE_PARAMS": f"TBL_ID {PARAMETER}",
    "TAB_COL_STATS": f"TBL_ID {STATISTICS}",
    "TBLS": "TBL_ID DB_ID SD_ID TBL_NAME TBL_TYPE VIEW_EXPANDED_TEXT",
    "VERSION": "VER_ID SCHEMA_VERSION",
}

type Value = str | int | float | None


@dataclass(frozen=True)
class Storage:
    """`columns` are "name type", separated by semicolons, since types hold commas."""

    columns: str
    format: str = "parquet"
    location: str | None = None
    serde: Mapping[str, str] = field(default_factory=lambda: {"serialization.format": "1"})
    buckets: int = -1


@dataclass(frozen=True)
class Table:
    id: int
    name: str
    storage: Storage


def split_columns(columns: str) -> list[list[str]]:
    return [column.strip().split(" ", 1) for column in columns.split(";") if column.strip()]


def literal(value: Value) -> str:
    if not isinstance(value, str):
        return "NULL" if value is None else str(value)
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n").replace("\r", "\\r") + "'"


class Metastore:
    def __init__(self, root: str = ROOT) -> None:
        self.root = root
        self.rows: dict[str, list[list[Value]]] = defaultdict(list)
        self._ids = count(1)
        self._databases: dict[str, int] = {}
        self._column_lists: dict[tuple[int, str], int] = {}
        self.rows["VERSION"].append([1, "2.3.0"])
        self.add_database("default", root)

    def add_database(self, name: str, location: str | None = None) -> int:
        if name not in self._databases:
            self._databases[name] = next(self._ids)
            self.rows["DBS"].append([self._databases[name], None, location or f"{self.root}/{name}.db", name])
        return self._databases[name]

    def add_table(
        self, name: str, storage: Storage, keys: str = "", parameters: Mapping[str, str] | None = None, view: str = ""
    ) -> Table:
        database, _, short_name = name.partition(".")
        if storage.location is None and not view:
            storage = replace(storage, location=f"{self.root}/{database}.db/{short_name}")
        table = Table(next(self._ids), name, storage)
        external = "EXTERNAL" in (parameters or {})
        kind = "VIRTUAL_VIEW" if view else "EXTERNAL_TABLE" if external else "MANAGED_TABLE"
        descriptor = self._add_storage(table, storage)
        self.rows["TBLS"].append([table.id, self.add_database(database), descriptor, short_name, kind, view or None])
        self.rows["PARTITION_KEYS"] += [[table.id, *key, index] for index, key in enumerate(split_columns(keys))]
        self._add_parameters("TABLE_PARAMS", table.id, parameters)
        return table

    def add_partition(
        self, table: Table, name: str, storage: Storage | None = None, parameters: Mapping[str, str] | None = None
    ) -> Storage:
        storage = storage or table.storage
        if storage.location in (None, table.storage.location):
            storage = replace(storage, location=f"{table.storage.location}/{name}")
        partition = next(self._ids)
        self.rows["PARTITIONS"].append([partition, name, self._add_storage(table, storage), table.id])
        self._add_parameters("PARTITION_PARAMS", partition, parameters)
        return storage

    def write(self, out: TextIO) -> None:
        out.write("-- MySQL dump 10.13\n")
        for name, columns in SCHEMA.items():
            definitions = ",\n".join(f"  `{column}` {_sql_type(column)}" for column in columns.split())
            out.write(f"\nCREATE TABLE `{name}` (\n{definitions}\n);\n")
            if rows := self.rows[name]:
                out.write(f"INSERT INTO `{name}` VALUES\n" + ",\n".join(map(_row, rows)) + ";\n")
        out.write("\n-- Dump completed\n")

    def _add_storage(self, table: Table, storage: Storage) -> int:
        descriptor = next(self._ids)
        columns = split_columns(storage.columns)
        if (table.id, storage.columns) not in self._column_lists:
            self._column_lists[table.id, storage.columns] = descriptor
            self.rows["CDS"].append([descriptor])
            self.rows["COLUMNS_V2"] += [[descriptor, None, *column, index] for index, column in enumerate(columns)]
        input_format, serde = FORMATS[storage.format]
        column_list = self._column_lists[table.id, storage.columns]
        self.rows["SDS"].append([descriptor, column_list, input_format, storage.location, storage.buckets, descriptor])
        self.rows["SERDES"].append([descriptor, serde])
        self._add_parameters("SERDE_PARAMS", descriptor, storage.serde)
        if storage.buckets > 0:
            self.rows["BUCKETING_COLS"].append([descriptor, columns[0][0], 0])
        return descriptor

    def _add_parameters(self, table: str, owner: int, parameters: Mapping[str, str] | None) -> None:
        self.rows[table] += [[owner, key, value] for key, value in (parameters or {}).items()]


def _sql_type(column: str) -> str:
    return "bigint" if column.endswith(("_ID", "_IDX", "BUCKETS")) else "text"


def _row(values: Sequence[Value]) -> str:
    return "(" + ",".join(map(literal, values)) + ")"
