"""Every file type under every declared type, as tables (id INT, v T).

Each source is written once by a real engine; the other tables are declared over copies of its file.
"""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from lab.cases import FORMATS, ROOT, SHELL, Case, Row, Step, directory_of
from lab.cells import Cell
from lab.column_types import Column, parse_type
from lab.generators.matrix_values import GENTLE, NESTED, NESTED_RETYPED, NUMBERS, PRIMITIVES, RESIZED, SPELLINGS
from lab.inserts import insert

HIVE = "hive-2.3"
DAY = "2024-05-20"
FEW_TYPES = ["int", "bigint", "double", "decimal(9,2)", "string", "date", "timestamp"]
AVRO_TYPES = [*FEW_TYPES, "boolean", "float", "decimal(18,4)"]
PARTITION_TYPES = [*AVRO_TYPES, "varchar(8)"]


@dataclass(frozen=True)
class Source:
    """A file holding one type, and the other types to declare over it."""

    format: str
    type: str
    declared: Sequence[str]
    label: str = ""
    values: Sequence[Cell] = ()
    writer: str = HIVE
    settings: Mapping[str, str] = field(default_factory=dict)

    @property
    def table(self) -> str:
        return f"{self.format}_types.{self.label or _word(self.type)}_file"

    @property
    def rows(self) -> list[Row]:
        values = self.values or (PRIMITIVES | NESTED)[self.type]
        return [{"id": str(n), "v": value} for n, value in enumerate([*values, None], 1)]


def matrix_cases() -> Iterator[Case]:
    for source in _sources():
        yield _written(source)
        yield from (_declared(source, declared) for declared in source.declared if declared != source.type)
        if source.format in ("text", "parquet", "orc") and not source.label and source.type in PARTITION_TYPES:
            yield from (_retyped(source, declared) for declared in PARTITION_TYPES if declared != source.type)
    for theme in SPELLINGS:
        yield from (_spellings(theme, declared) for declared in (*PRIMITIVES, *NESTED))


def _sources() -> Iterator[Source]:
    for name in ("parquet", "orc"):
        for file_type in PRIMITIVES:
            nested = list(NESTED) if file_type in ("int", "string") else []
            yield Source(name, file_type, [*PRIMITIVES, *RESIZED.get(file_type, []), *nested])
        for file_type in NESTED:
            yield Source(name, file_type, ["int", "string", *NESTED, *NESTED_RETYPED[file_type]])
        for label, (file_type, values, declared) in GENTLE.items():
            yield Source(name, file_type, declared, label, values)
    # Parquet has several encodings of these types: Hive's are fixed-length decimals and INT96 timestamps.
    for file_type in ("decimal(9,2)", "decimal(18,4)"):
        declared = [*PRIMITIVES, *RESIZED[file_type]]
        yield Source("parquet", file_type, declared, f"spark_{_word(file_type)}", writer="spark-3.5")
    micros = {"spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS"}
    yield Source("parquet", "timestamp", list(PRIMITIVES), "micros_timestamp", writer="spark-3.5", settings=micros)
    yield Source("parquet", "smallint", NUMBERS, "unannotated_smallint", writer="hive-1.2")
    yield from (Source("text", file_type, []) for file_type in PARTITION_TYPES)
    yield from (Source("avro", file_type, AVRO_TYPES) for file_type in AVRO_TYPES)
    yield from (Source("rcbinary", file_type, FEW_TYPES) for file_type in FEW_TYPES)
    for name in ("rctext", "sequencefile"):
        yield from (Source(name, file_type, FEW_TYPES) for file_type in ("decimal(9,2)", "string"))


def _written(source: Source) -> Case:
    columns = [Column("id", parse_type("int")), Column("v", parse_type(source.type))]
    steps = [
        Step(HIVE, f"CREATE TABLE {source.table} {_columns(source.type)} {FORMATS[source.format]}"),
        Step(source.writer, insert(source.writer, source.table, columns, source.rows), source.settings),
    ]
    story = f"{source.writer} wrote {source.type} values as {source.format}."
    return Case(source.table, story, source.format, "none", steps, source.rows, _traits(source.type, source.type))


def _declared(source: Source, declared: str) -> Case:
    table = f"{source.table}_as_{_word(declared)}"
    steps = [_copy(source, directory_of(table)), _create_external(table, declared, FORMATS[source.format])]
    story = f"A copy of the {source.type} file of {source.table} is declared as {declared}."
    return Case(table, story, source.format, "retype", steps, source.rows, _traits(source.type, declared))


def _retyped(source: Source, declared: str) -> Case:
    table = f"{source.format}_partitions.{_word(source.type)}_to_{_word(declared)}"
    steps = [
        _copy(source, f"{directory_of(table)}/dt={DAY}"),
        _create_external(table, source.type, f"PARTITIONED BY (dt STRING) {FORMATS[source.format]}"),
        Step(HIVE, f"ALTER TABLE {table} ADD PARTITION (dt='{DAY}')"),
        Step(HIVE, f"ALTER TABLE {table} CHANGE COLUMN v v {parse_type(declared)}"),
    ]
    story = f"The table was retyped to {declared} without CASCADE; its partition and file hold {source.type}."
    rows = [row | {"dt": DAY} for row in source.rows]
    traits = _traits(source.type, declared) | {"partitioning": "no-cascade"}
    return Case(table, story, source.format, "retype", steps, rows, traits)


def _spellings(theme: str, declared: str) -> Case:
    table = f"text_types.{theme}_as_{_word(declared)}"
    numbered = [(str(n), spelling) for n, spelling in enumerate(SPELLINGS[theme], 1)]
    folder, fields = f'"$WAREHOUSE"/{directory_of(table)}', shlex.join(part for pair in numbered for part in pair)
    steps = [
        Step(SHELL, f"mkdir -p {folder} && printf '%s\\001%s\\n' {fields} > {folder}/000000_0"),
        _create_external(table, declared, FORMATS["text"]),
    ]
    story = f"A text file of awkwardly spelt {theme} is declared as {declared}."
    rows: list[Row] = [{"id": n, "v": spelling} for n, spelling in numbered]
    return Case(table, story, "text", "retype", steps, rows, _traits("string", declared))


def _copy(source: Source, directory: str) -> Step:
    target = f'"$WAREHOUSE"/{directory}'
    return Step(SHELL, f'mkdir -p {target} && cp "$WAREHOUSE"/{directory_of(source.table)}/* {target}')


def _create_external(table: str, type_name: str, layout: str) -> Step:
    location = f"LOCATION '{ROOT}/{directory_of(table)}'"
    return Step(HIVE, f"CREATE EXTERNAL TABLE {table} {_columns(type_name)} {layout} {location}")


def _columns(type_name: str) -> str:
    return f"(id INT, v {parse_type(type_name)})"


def _traits(file_type: str, declared: str) -> dict[str, object]:
    return {"file_type": file_type, "declared_type": declared, "partitioning": "none"}


def _word(type_name: str) -> str:
    return "_".join(re.findall(r"\w+", type_name))
