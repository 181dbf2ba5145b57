"""Seeded DDL for one database. Each statement is drawn with the tables' real state in view, and some are wrong."""

import random
from collections.abc import Callable, Mapping
from typing import Any

from lab.cases import FORMATS, ROOT, Step

TYPES = [
    "INT",
    "INT",
    "BIGINT",
    "SMALLINT",
    "STRING",
    "STRING",
    "STRING",
    "DOUBLE",
    "FLOAT",
    "DECIMAL(10,2)",
    "DECIMAL(18,4)",
    "VARCHAR(20)",
    "BOOLEAN",
    "DATE",
    "TIMESTAMP",
    "ARRAY<INT>",
    "STRUCT<a:INT,b:STRING>",
]
NAMES = ["id", "amount", "city", "qty", "price", "note", "code", "flag", "kind", "score"]
TABLES = ["orders", "events", "items", "orders_bak"]
STORED = [FORMATS[name] for name in ("parquet", "parquet", "orc", "orc", "text", "avro", "sequencefile", "rcbinary")]
DELIMITED = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' COLLECTION ITEMS TERMINATED BY '|' STORED AS TEXTFILE"
SERDES = [
    f"org.apache.hadoop.hive.{name}"
    for name in ("serde2.lazy.LazySimpleSerDe", "ql.io.orc.OrcSerde", "ql.io.parquet.serde.ParquetHiveSerDe")
]


class Sequence:
    def __init__(self, seed: int, database: str, engines: list[str], *, writes: bool) -> None:
        self.database, self._engines, self._writes = database, engines, writes
        self._random = random.Random(f"{seed} {database}")
        self._tables: Mapping[str, Any] = {}
        self._engine = self._name = ""
        self._state: Any = None

    def next_step(self, tables: Mapping[str, Any]) -> Step:
        self._tables, self._engine = tables, self._random.choice(self._engines)
        real = [name for name, table in tables.items() if table["type"] != "VIRTUAL_VIEW"]
        if not real:
            return Step(self._engine, self._create())
        self._name = self._random.choice(list(tables) if self._chance(0.05) else real)
        self._state = tables[self._name]
        weights: dict[Callable[[], str], float] = {
            self._create: 1,
            self._create_like: 2,
            self._create_view: 1,
            self._create_as: 1 if self._writes else 0,
            self._insert: 2 if self._writes else 0,
            self._add_columns: 4,
            self._change_column: 3 if self._in_spark else 7,
            self._replace_columns: 1 if self._in_spark else 4,
            self._spark_columns: 2 if self._in_spark else 0.2,
            self._rename: 3,
            self._set_location: 2,
            self._set_format: 3,
            self._set_properties: 2,
            self._add_partition: (3 if self._state["partitions"] else 40) if self._keys else 0.2,
            self._change_partition: 3 if self._keys else 0.2,
            self._drop: 1,
        }
        statement = self._random.choices(list(weights), list(weights.values()))[0]()
        unguarded = not self._in_spark and self._engine != "hive-1.2" and self._chance(0.2)
        return Step(self._engine, statement, {"hive.exec.schema.evolution": "false"} if unguarded else {})

    def next_database(self) -> str:
        """The one to USE before the next statement."""
        return self.database if self._chance(0.8) else "default"

    @property
    def _in_spark(self) -> bool:
        return self._engine.startswith("spark")

    @property
    def _columns(self) -> list[list[str]]:
        return [column.split(" ", 1) for column in self._state["columns"]]

    @property
    def _keys(self) -> list[str]:
        return [key.split()[0] for key in self._state["partition_keys"]]

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _new_table(self) -> str:
        names = [f"{self.database}.{name}" for name in TABLES]
        return self._random.choice([name for name in names if name not in self._tables or self._chance(0.1)] or names)

    def _new_column(self) -> str:
        taken = [name for name, _ in self._columns]
        name = self._random.choice([name for name in NAMES if name not in taken or self._chance(0.05)] or NAMES)
        return name.upper() if self._chance(0.1) else name

    def _old_column(self) -> list[str]:
        return ["nowhere", "int"] if self._chance(0.04) or not self._columns else self._random.choice(self._columns)

    def _location(self) -> str:
        return f"'{ROOT}/elsewhere/{self.database}/place{self._random.randrange(4)}'"

    def _spec(self, *, existing: bool) -> str:
        if existing and self._state["partitions"] and self._chance(0.9):
            pairs = [part.split("=") for part in self._random.choice(list(self._state["partitions"])).split("/")]
        else:
            pairs = [[key, str(self._random.randrange(1, 5))] for key in self._keys or ["dt"]]
        if len(pairs) > 1 and self._chance(0.2):
            pairs.pop()
        return "PARTITION (" + ", ".join(f"{key}='{value}'" for key, value in pairs) + ")"

    def _alter(self, change: str, *, partition: float = 0, cascade: bool = False) -> str:
        spec = self._spec(existing=True) + " " if self._keys and self._chance(partition) else ""
        usual = 0.4 if self._keys and not spec and not self._in_spark else 0.04
        ending = " CASCADE" if self._chance(usual) else " RESTRICT" if self._chance(0.05) else ""
        return f"ALTER TABLE {self._name} {spec}{change}{ending if cascade else ''}"

    def _create(self) -> str:
        pick = self._random.choice
        columns = [f"{name} {pick(TYPES)}" for name in self._random.sample(NAMES, self._random.randint(2, 5))]
        keys = pick([[], [], ["dt STRING"], ["dt STRING"], ["dt STRING", "hr INT"]])
        location = f" LOCATION {self._location()}" if self._chance(0.25) else ""
        if self._chance(0.5 if self._in_spark else 0.02):
            by = f" PARTITIONED BY ({', '.join(key.split()[0] for key in keys)})" if keys else ""
            provider = pick(["parquet", "parquet", "orc", "json"])
            return f"CREATE TABLE {self._new_table()} ({', '.join(columns + keys)}) USING {provider}{by}{location}"
        external = "EXTERNAL " if self._chance(0.7 if location else 0.1) else ""
        by = f" PARTITIONED BY ({', '.join(keys)})" if keys else ""
        guard = "IF NOT EXISTS " if self._chance(0.1) else ""
        stored = pick([*STORED, DELIMITED, ""])
        return f"CREATE {external}TABLE {guard}{self._new_table()} ({', '.join(columns)}){by} {stored}{location}"

    def _create_like(self) -> str:
        location = f" LOCATION {self._location()}" if self._chance(0.2) else ""
        return f"CREATE TABLE {self._new_table()} LIKE {self._name}{location}"

    def _select(self) -> str:
        names = dict.fromkeys(self._old_column()[0] for _ in range(3))
        return f"SELECT {'*' if self._chance(0.3) else ', '.join(names)} FROM {self._name}"

    def _create_view(self) -> str:
        return f"CREATE {'OR REPLACE ' if self._chance(0.5) else ''}VIEW {self.database}.shown AS {self._select()}"

    def _create_as(self) -> str:
        if self._engine == "hive-1.2":  # It selects only from a table.
            return self._create_like()
        stored = "USING parquet" if self._in_spark and self._chance(0.5) else "STORED AS ORC"
        return (
            f"CREATE TABLE {self._new_table()} {stored} AS SELECT 1 AS id, CAST(2 AS DECIMAL(5,1)) AS qty, 'a' AS city"
        )

    def _insert(self) -> str:
        # Whether a value fits its column is no matter of the metastore's, so only plain tables are filled.
        if not all(kind in ("int", "bigint", "string", "double") for _, kind in self._columns):
            return self._add_columns()
        values = ["1"] * (len(self._columns) + self._chance(0.1))
        spec = ", ".join(f"{key}={self._random.randrange(1, 5)}" for key in self._keys)
        mode = self._random.choice(["INTO", "OVERWRITE"])
        return f"INSERT {mode} TABLE {self._name} {f'PARTITION ({spec}) ' if spec else ''}VALUES ({', '.join(values)})"

    def _add_columns(self) -> str:
        added = ", ".join(f"{self._new_column()} {self._random.choice(TYPES)}" for _ in range(1 + self._chance(0.2)))
        return self._alter(f"ADD COLUMNS ({added})", partition=0.15, cascade=True)

    def _change_column(self) -> str:
        name, kind = self._old_column()
        new_name = self._new_column() if self._chance(0.35) else name
        kind = self._random.choice(TYPES) if self._chance(0.4) else kind
        comment = " COMMENT 'changed'" if self._chance(0.2) else ""
        place = self._random.choice(["", "", "", " FIRST", f" AFTER {self._old_column()[0]}"])
        return self._alter(f"CHANGE COLUMN {name} {new_name} {kind}{comment}{place}", partition=0.15, cascade=True)

    def _replace_columns(self) -> str:
        columns = [" ".join(column) for column in self._columns]
        if self._chance(0.4):
            self._random.shuffle(columns)
        if len(columns) > 1 and self._chance(0.4):
            columns.pop(self._random.randrange(len(columns)))
        if not columns or self._chance(0.4):
            columns.insert(self._random.randint(0, len(columns)), f"{self._new_column()} STRING")
        return self._alter(f"REPLACE COLUMNS ({', '.join(columns)})", partition=0.1, cascade=True)

    def _spark_columns(self) -> str:
        name = self._old_column()[0]
        changes = [
            f"DROP COLUMN {name}",
            f"RENAME COLUMN {name} TO {self._new_column()}",
            f"ALTER COLUMN {name} TYPE {self._random.choice(TYPES)}",
            f"ALTER COLUMN {name} COMMENT 'changed'",
        ]
        return self._alter(self._random.choice(changes))

    def _rename(self) -> str:
        return self._alter(f"RENAME TO {self._new_table()}")

    def _set_location(self) -> str:
        return self._alter(f"SET LOCATION {self._location()}", partition=0.5)

    def _set_format(self) -> str:
        changes = [
            f"SET FILEFORMAT {self._random.choice(['ORC', 'PARQUET', 'TEXTFILE', 'SEQUENCEFILE'])}",
            f"SET SERDE '{self._random.choice(SERDES)}'",
            "SET SERDEPROPERTIES ('field.delim'='#')",
        ]
        return self._alter(self._random.choice(changes), partition=0.3)

    def _set_properties(self) -> str:
        changes = [
            "SET TBLPROPERTIES ('team'='finance')",
            "SET TBLPROPERTIES ('EXTERNAL'='TRUE')",
            "SET TBLPROPERTIES ('EXTERNAL'='FALSE')",
            "UNSET TBLPROPERTIES ('team')",
            "UNSET TBLPROPERTIES IF EXISTS ('team')",
        ]
        return self._alter(self._random.choice(changes))

    def _add_partition(self) -> str:
        specs = [self._spec(existing=False) for _ in range(1 + self._chance(0.5))]
        location = f" LOCATION {self._location()}" if self._chance(0.2) else ""
        return self._alter(
            f"ADD {'IF NOT EXISTS ' if self._chance(0.3) else ''}{' '.join(dict.fromkeys(specs))}{location}"
        )

    def _change_partition(self) -> str:
        spec = self._spec(existing=True)
        changes = [f"DROP {spec}", f"DROP IF EXISTS {spec}", "DROP PARTITION (dt<'3')"]
        return self._alter(self._random.choice([*changes, f"{spec} RENAME TO {self._spec(existing=False)}"]))

    def _drop(self) -> str:
        name = self._new_table() if self._chance(0.15) else self._name
        return self._random.choice([f"DROP TABLE {name}", f"DROP TABLE IF EXISTS {name}", f"TRUNCATE TABLE {name}"])
