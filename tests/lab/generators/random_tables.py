"""Seeded tables: created, loaded, altered, and often loaded again."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from random import Random

from lab.cases import FORMATS, HOUSEKEEPER, Case, Row, Step
from lab.cells import Cell
from lab.column_types import Column, ColumnType, parse_type
from lab.generators.changes import Change, change_columns, change_members, column_list
from lab.generators.fields import NESTS, SUBJECTS, Field, draw_row, new_field, relabelled
from lab.inserts import insert

WRITERS = {"hive-1.2": 5, "hive-2.3": 2, "spark-2.4": 3, "spark-3.5": 3, "spark-4.1": 2, "trino-434": 3}
FORMAT_WEIGHTS = {
    **{"parquet": 27, "orc": 29, "text": 22, "avro": 5, "json": 4, "opencsv": 4},
    **{"sequencefile": 3, "rcbinary": 4, "rctext": 2},
}
OPERATION_WEIGHTS = {"add": 3, "drop": 3, "rename": 3, "move": 5, "retype": 4, "none": 2}
PARTITIONING_WEIGHTS = {"none": 1, "cascade": 1, "no-cascade": 1}

# Hive refuses REPLACE COLUMNS, its only way to drop a column, on the other formats.
DROPPABLE = ("parquet", "orc", "text", "sequencefile", "rctext")

FILTERED = ("tinyint", "smallint", "int", "bigint", "decimal", "string", "date")
# A partition key, with its value for the first load and for the second.
PARTITION_KEYS = {
    Column("dt", parse_type("string")): ("2024-05-20", "2024-05-21"),
    Column("load_date", parse_type("date")): ("2024-05-20", "2024-05-21"),
    Column("batch", parse_type("int")): ("7", "8"),
}


@dataclass(frozen=True)
class Plan:
    """The choices that hold for a whole table."""

    table: str
    format: str
    operation: str
    partitioning: str
    writer: str
    key: Column | None
    is_large: bool


def random_cases(seed: int, writers: Sequence[str]) -> Iterator[Case]:
    """An endless series. Each case depends only on the seed, its number and the writers."""
    weights = {writer: weight for writer, weight in WRITERS.items() if writer in writers}
    for number in count(1):
        random = Random(f"{seed}/{number}")
        yield _case(random, _plan(random, number, weights), weights)


def _plan(random: Random, number: int, writers: Mapping[str, int]) -> Plan:
    file_format, writer = _pick(random, FORMAT_WEIGHTS), _pick(random, writers)
    excluded = {"drop": file_format not in DROPPABLE, "retype": file_format == "opencsv"}
    operation = _pick(random, {name: weight for name, weight in OPERATION_WEIGHTS.items() if not excluded.get(name)})
    partitioning = _pick(random, PARTITIONING_WEIGHTS)
    key = None if partitioning == "none" else random.choices(list(PARTITION_KEYS), (4, 1, 1))[0]
    # Files without column names are judged by their values, which takes more than a few rows.
    is_nameless = file_format == "text" or (file_format, writer) == ("orc", "hive-1.2")
    is_large = is_nameless and random.random() < 0.5
    table = f"generated.t{number:04}_{file_format}_{operation}"
    return Plan(table, file_format, operation, partitioning, writer, key, is_large)


def _case(random: Random, plan: Plan, writers: Mapping[str, int]) -> Case:
    fields, spare = _fields(random, plan.format)
    is_nested = plan.operation != "none" and any(field.has_struct for field in fields) and random.random() < 0.7
    if is_nested:
        change = change_members(random, plan.operation, fields)
    else:
        change = change_columns(random, plan.operation, fields, spare)
    create = _create(random, plan, fields)
    load, rows = _load(random, plan, fields, first_serial=1001, partition=0)
    steps = [create, load, *_alters(random, plan, change, writers)]
    written = [{**relabelled(row, fields, change.fields), **_key_of(row, plan)} for row in rows]
    manner = {"none": "", "cascade": " with CASCADE", "no-cascade": " without CASCADE"}[plan.partitioning]
    story = f"{plan.writer} loaded this {plan.format} table, then {change.story}{manner if change.clauses else ''}."
    # Spark keeps a datasource table's columns in properties, so it would load the old ones again.
    if " USING " not in create.statement and random.random() < 0.65:
        again = replace(plan, writer=_pick(random, writers)) if random.random() < 0.25 else plan
        partition = int(random.random() < 0.85)
        load, rows = _load(random, again, change.fields, first_serial=2001, partition=partition)
        steps.append(load)
        written += rows
        target = ("the same partition", "a new partition")[partition] if plan.key else "more rows"
        story += f" Afterwards {again.writer} loaded {target}."
    traits = {
        "writer": plan.writer,
        "partitioning": plan.partitioning,
        "nested": is_nested,
        **_probe(fields, change, written),
    }
    return Case(plan.table, story, plan.format, plan.operation, steps, written, traits)


def _probe(before: Sequence[Field], change: Change, written: Sequence[Row]) -> dict[str, object]:
    """A column to query alone and to filter by, with a value that it has. One that the change touched comes first."""
    old = dict(enumerate(field.column for field in before))
    touched = [field for place, field in enumerate(change.fields) if old.get(place) != field.column]
    for column in (field.column for field in (*touched, *reversed(change.fields))):
        values = [row[column.name] for row in written if _is_of_type(row.get(column.name), column.type)]
        if values:
            return {"probe": {"column": column.name, "type": str(column.type), "value": values[0]}}
    return {}


def _is_of_type(cell: Cell, column_type: ColumnType) -> bool:
    """A value that was written before a change of type may be none of the new one."""
    number, day = r"-?\d{1,2}", r"\d{4}-\d\d-\d\d"
    patterns = {
        "int": r"-?\d{1,9}",
        "bigint": r"-?\d{1,18}",
        "decimal": r"-?\d{1,4}(\.\d\d?)?",
        "date": day,
        "string": ".+",
    }
    return (
        isinstance(cell, str)
        and column_type.kind in FILTERED
        and bool(re.fullmatch(patterns.get(column_type.kind, number), cell))
    )


def _fields(random: Random, file_format: str) -> tuple[list[Field], list[Field]]:
    """A table's fields, and others that it could gain."""
    identifier = random.choice(("id", "order_id"))
    # The JSON serde has no binary type.
    others = [each for each in SUBJECTS if each not in ("id", "order_id") and (each, file_format) != ("token", "json")]
    random.shuffle(others)
    size = random.randint(2, 6)
    origins = [identifier, *others[:size]]
    if file_format != "opencsv" and random.random() < 0.35:
        origins.insert(random.randint(1, len(origins)), random.choice(list(NESTS)))
    fields = [new_field(random, origin) for origin in (*origins, *others[size:])]
    if file_format == "opencsv":
        fields = [replace(field, pattern="string") for field in fields]
    return fields[: len(origins)], fields[len(origins) :]


def _create(random: Random, plan: Plan, fields: Sequence[Field]) -> Step:
    layout, chance = FORMATS[plan.format], random.random()
    if plan.format == "text" and (delimiter := random.choice(("", "\\t", "|"))):
        layout = f"ROW FORMAT DELIMITED FIELDS TERMINATED BY '{delimiter}' {layout}"
    is_spark = plan.writer.startswith("spark")
    if is_spark and plan.format in ("parquet", "orc") and not plan.key and chance < 0.25:
        return Step(plan.writer, f"CREATE TABLE {plan.table} {column_list(fields)} USING {plan.format}")
    if plan.key:
        layout = f"PARTITIONED BY ({plan.key}) {layout}"
    by_writer = plan.writer.startswith("hive") or (
        is_spark and chance < 0.5 and plan.format in ("parquet", "orc", "text")
    )
    return Step(plan.writer if by_writer else HOUSEKEEPER, f"CREATE TABLE {plan.table} {column_list(fields)} {layout}")


def _alters(random: Random, plan: Plan, change: Change, writers: Mapping[str, int]) -> list[Step]:
    engine = "hive-2.3" if "hive-2.3" in writers and random.random() < 0.5 else HOUSEKEEPER
    if plan.format == "orc" and plan.operation == "drop":
        engine = "hive-2.3"  # Hive 1.2 has no REPLACE COLUMNS for ORC.
    # Hive 2.3 refuses to move or drop an ORC column while this is on.
    settings = {"hive.exec.schema.evolution": "false"} if (engine, plan.format) == ("hive-2.3", "orc") else {}
    cascade = " CASCADE" if plan.partitioning == "cascade" else ""
    return [Step(engine, f"ALTER TABLE {plan.table} {clause}{cascade}", settings) for clause in change.clauses]


def _load(
    random: Random, plan: Plan, fields: Sequence[Field], first_serial: int, partition: int
) -> tuple[Step, list[Row]]:
    size = random.randint(30, 40) if plan.is_large else random.randint(3, 6)
    key: Row = {plan.key.name: PARTITION_KEYS[plan.key][partition]} if plan.key else {}
    # A full first row gives every expression its type. OpenCSV cannot write a NULL.
    rows = [
        {**draw_row(random, fields, first_serial + n, with_nulls=n > 0 and plan.format != "opencsv"), **key}
        for n in range(size)
    ]
    settings = {}
    if plan.writer.startswith("spark") and plan.format == "parquet" and random.random() < 0.4:
        settings["spark.sql.parquet.writeLegacyFormat"] = "true"
    statement = insert(plan.writer, plan.table, [field.column for field in fields], rows, plan.key)
    return Step(plan.writer, statement, settings), rows


def _key_of(row: Row, plan: Plan) -> Row:
    return {plan.key.name: row[plan.key.name]} if plan.key else {}


def _pick(random: Random, weights: Mapping[str, int]) -> str:
    return random.choices(list(weights), list(weights.values()))[0]
