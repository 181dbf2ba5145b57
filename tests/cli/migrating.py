"""Untidy Hive tables whose every cell is known, for a migration to get right."""

import io
import json
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from random import Random
from urllib.parse import quote

import fastavro
import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet

from harness import EXTERNAL, orders
from metastore_dump import ROOT
from old_writers import with_calendar, with_lists_as

MIGRATE = ("migrate", "--to", "iceberg")
AGREED = ("--drop-buckets", "--cut-nanoseconds")
PRIMITIVES = "boolean tinyint smallint int bigint float double string varchar(30) char(6) binary date timestamp"
DECIMALS = ["decimal(7,2)", "decimal(12,3)", "decimal(24,4)"]
KEYS = {
    "string": ["a b", "x/y=1", "100%", "k:v#1", "plain", None],
    "int": [-3, 7, 2024, None],
    "bigint": [2**40, 5],
    "date": [date(2024, 2, 29), date(1969, 12, 31), None],
    "boolean": [True, False],
    "decimal(5,2)": [Decimal("1.50"), Decimal("-200.25")],
    "timestamp": [datetime(2024, 1, 2, 3, 4, 5), datetime(2020, 1, 1)],
}
# Days before 1582, and by how much the Julian calendar's number for each is greater.
OLD_DAYS = {date(1, 1, 1): -2, date(200, 3, 1): 0, date(1000, 1, 1): 5, date(1500, 3, 1): 10, date(1582, 10, 4): 10}
WORDS = ["", "a", "zebra", "Zürich", "北京", "~" * 20, "a long text that outruns a bound", "😀 ok", "it s"]
OLD_LISTS = {"two-level", "one-level"}
INTEGERS = {"tinyint": pa.int8(), "smallint": pa.int16(), "int": pa.int32(), "bigint": pa.int64()}


@dataclass
class Column:
    name: str
    kind: str
    parts: list = field(default_factory=list)

    def __str__(self):
        inner = [f"{part.name}:{part}" if self.kind == "struct" else str(part) for part in self.parts]
        return f"{self.kind}<{','.join(inner)}>" if self.parts else self.kind


@dataclass
class Known:
    """A table, and its rows as they were written, by column."""

    name: str
    format: str
    columns: list
    rows: list = field(default_factory=list)
    habits: set = field(default_factory=set)
    files: list = field(default_factory=list)  # The same rows, by file.

    def __str__(self):
        return f"{self.name} {self.format} {sorted(self.habits)} {list(map(str, self.columns))}"


def random_column(random, name, file_format, depth=0):
    kinds = [*PRIMITIVES.split(), *DECIMALS]
    if file_format == "avro":
        kinds = [kind for kind in kinds if kind not in ("tinyint", "smallint", "timestamp") and "char" not in kind]
    kind = random.choice(["struct", "array", "map"] if depth < 2 and random.random() < 0.2 else kinds)
    names = {"struct": ["fa", "fb"], "array": ["element"], "map": ["value"]}.get(kind, [])
    # pyarrow's ORC writer loses the NULLs of a struct within a struct.
    below = 2 if (file_format, kind) == ("orc", "struct") else depth + 1
    parts = [random_column(random, each, file_format, below) for each in names]
    return Column(name, kind, [Column("key", "string")] * (kind == "map") + parts)


def random_value(random, column, habits, may_be_null=True):
    kind, parts = column.kind.partition("(")[0], column.parts
    if may_be_null and not (kind == "array" and "one-level" in habits) and random.random() < 0.15:
        return None
    if kind == "date" and habits & {"julian", "gregorian", "ancient"} and random.random() < 0.5:
        return random.choice(list(OLD_DAYS))
    draws = {
        "boolean": lambda: random.random() < 0.5,
        "float": lambda: random.randint(-999, 999) / 4,
        "double": lambda: random.randint(-999, 999) / 8,
        "decimal": lambda: Decimal(random.randint(-9999, 9999)) / 10,
        "char": lambda: random.choice(["ab", "abcdef", "x"]),
        "varchar": lambda: random.choice(WORDS[:6]),
        "string": lambda: random.choice(WORDS),
        "binary": lambda: random.choice([b"", b"raw", b"bytes"]),
        "date": lambda: date(1950, 1, 1) + timedelta(random.randint(0, 40_000)),
        "timestamp": lambda: datetime(1975, 1, 1) + timedelta(milliseconds=random.randint(0, 2 * 10**12)),
        "struct": lambda: {part.name: random_value(random, part, habits) for part in parts},
        "array": lambda: [
            random_value(random, parts[0], habits, not habits & OLD_LISTS) for _ in range(random.randint(0, 2))
        ],
        "map": lambda: {
            key: random_value(random, parts[1], habits) for key in random.sample("pqr", random.randint(0, 2))
        },
    }
    return draws.get(kind, lambda: random.randint(-120, 120))()


class Writer:
    """One job's way of writing. Each habit is one that real writers have."""

    def __init__(self, file_format, habits):
        self.format, self.habits, self.ids = file_format, habits, iter(range(99, 0, -1))

    def spelt(self, name):
        return name.title() if "case" in self.habits else name

    def arrow_field(self, column, name):
        ids = {"PARQUET:field_id": str(next(self.ids))} if "ids" in self.habits else None
        is_required = column.kind == "array" and "one-level" in self.habits
        return pa.field(name, self.arrow_type(column), not is_required, ids)

    def arrow_type(self, column):
        kind, parts = column.kind.partition("(")[0], column.parts
        habits = set() if column.name in ("k0", "k1") else self.habits
        if kind == "struct":
            return pa.struct([self.arrow_field(part, self.spelt(part.name)) for part in parts])
        if parts:
            inner = self.arrow_type(parts[-1])
            element = pa.field("element", inner, not self.habits & OLD_LISTS)
            return pa.list_(element) if kind == "array" else pa.map_(pa.string(), inner)
        if kind == "decimal":
            precision, scale = map(int, column.kind[8:-1].split(","))
            return pa.decimal128(
                6 + scale if "narrow" in habits and precision > 7 else precision, 1 if "rescaled" in habits else scale
            )
        if kind == "timestamp":
            return (
                pa.timestamp("us")
                if self.format == "orc"
                else pa.timestamp("ms" if "millis" in habits else "us", "UTC")
            )
        if kind == "string" and "retyped" in habits and self.format == "parquet":
            return pa.binary()
        if "narrow" in habits and kind in ("bigint", "int", "double"):
            return {"bigint": pa.int32(), "int": pa.int16(), "double": pa.float32()}[kind]
        if "retyped" in habits and kind in ("bigint", "double"):
            return pa.int16() if kind == "bigint" else pa.float32()
        others = {
            "boolean": pa.bool_(),
            "float": pa.float32(),
            "double": pa.float64(),
            "binary": pa.binary(),
            "date": pa.date32(),
        }
        return (INTEGERS | others).get(kind, pa.string())

    def stored(self, column, value):
        if value is None:
            return None
        if column.kind == "struct":
            return {self.spelt(part.name): self.stored(part, value[part.name]) for part in column.parts}
        if column.kind == "map":
            return {key: self.stored(column.parts[1], item) for key, item in value.items()}
        if column.kind == "array":
            return [self.stored(column.parts[0], item) for item in value]
        if column.kind == "date" and "julian" in self.habits and self.format == "orc":
            return value.toordinal() - date(1970, 1, 1).toordinal() + OLD_DAYS.get(value, 0)
        return value.ljust(6) if column.kind == "char(6)" and "padded" in self.habits else value

    def avro_type(self, column):
        kind, parts = column.kind.partition("(")[0], column.parts
        if kind == "struct":
            fields = [{"name": self.spelt(part.name), "type": self.avro_type(part)} for part in parts]
            return ["null", {"type": "record", "name": f"r{next(self.ids)}", "fields": fields}]
        if parts:
            return ["null", {"type": kind, "items" if kind == "array" else "values": self.avro_type(parts[-1])}]
        if kind == "decimal":
            stored = self.arrow_type(column)
            return [
                "null",
                {"type": "bytes", "logicalType": kind, "precision": stored.precision, "scale": stored.scale},
            ]
        names = {
            "bigint": "int" if "narrow" in self.habits else "long",
            "binary": "bytes",
            "date": {"type": "int", "logicalType": "date"},
        }
        return ["null", names.get(kind, kind)]

    def write(self, columns, rows):
        names = [
            f"_col{number}" if "nameless" in self.habits else self.spelt(each.name)
            for number, each in enumerate(columns)
        ]
        records = [
            {name: self.stored(each, row.get(each.name)) for name, each in zip(names, columns, strict=True)}
            for row in rows
        ]
        out = io.BytesIO()
        if self.format == "avro":
            fields = [{"name": name, "type": self.avro_type(each)} for name, each in zip(names, columns, strict=True)]
            fastavro.writer(
                out, {"type": "record", "name": "row", "fields": fields}, records, "deflate", sync_interval=60
            )
            return out.getvalue()
        table = pa.Table.from_pylist(records, pa.schema(map(self.arrow_field, columns, names)))
        if self.format == "orc":
            pyarrow.orc.write_table(table, out, compression="zlib")
        else:
            options = {
                "use_deprecated_int96_timestamps": "int96" in self.habits,
                "write_statistics": "bare" not in self.habits,
            }
            options |= {"store_decimal_as_integer": "narrow" in self.habits, "row_group_size": 3, "store_schema": False}
            pyarrow.parquet.write_table(table, out, **options)
        for layout in sorted(self.habits & {"bags", *OLD_LISTS})[-1:]:
            return with_lists_as(layout, out.getvalue())
        for calendar in sorted(self.habits & {"julian", "gregorian"})[-1:]:
            return with_calendar(calendar, out.getvalue())
        return out.getvalue()


HABITS = {
    "parquet": "case ids narrow rescaled retyped millis int96 padded bare older extra keyed nested empty ancient "
    "bags two-level one-level",
    "orc": "case narrow rescaled retyped nameless older extra nested empty julian gregorian ancient",
    "avro": "case narrow older extra nested",
}


def partition_name(keys, values):
    def spelt(value):
        text = (
            "__HIVE_DEFAULT_PARTITION__"
            if value is None
            else str(value).lower()
            if isinstance(value, bool)
            else str(value)
        )
        return quote(text, safe=" ")

    return "/".join(f"{key.name}={spelt(value)}" for key, value in zip(keys, values, strict=True))


def random_table(warehouse, name, seed):
    random = Random(seed)
    file_format = random.choice(["parquet"] * 5 + ["orc"] * 4 + ["avro"])
    columns = [
        Column("id", "int"),
        *(random_column(random, f"c{number}", file_format) for number in range(random.randint(2, 4))),
    ]
    habits = random.sample(HABITS[file_format].split(), random.choice([0, 1, 2, 3, 4]))
    if {"bags", *OLD_LISTS} & set(habits):
        columns[2] = Column("c1", "array", [random_column(random, "element", file_format, random.randint(0, 1))])
    if {"julian", "gregorian", "ancient"} & set(habits):
        columns[1] = Column("c0", "date")
    keys = [
        Column(f"k{number}", random.choice(list(KEYS)))
        for number in range(random.choice([0] * (9 if file_format == "avro" else 1) + [1, 1, 2]))
    ]
    known = Known(name, file_format, columns + keys)
    declared = ["; ".join(f"{each.name} {each}" for each in some) for some in (columns, keys)]
    parameters = {"comment": "as it was"} | (EXTERNAL if random.random() < 0.7 else {})
    table = warehouse.table(
        name, declared[0], file_format, declared[1], parameters, buckets=4 if random.random() < 0.03 else -1
    )
    for values in dict.fromkeys(tuple(random.choice(KEYS[key.kind]) for key in keys) for _ in range(3)):
        place = warehouse.add_partition(table, partition_name(keys, values)) if keys else table
        for number in range(random.randint(1, 3)):
            own = {habit for habit in habits if random.random() < 0.6}
            known.habits |= own
            stored = columns[: -1 if "older" in own else None]
            rows = [
                dict.fromkeys(each.name for each in columns)
                | {each.name: random_value(random, each, own) for each in stored}
                | {"id": len(known.rows) + row}
                | {key.name: value for key, value in zip(keys, values, strict=True)}
                for row in range(random.randint(1, 7))
            ]
            known.rows += rows
            known.files.append(rows)
            stored += [Column("gone", "string")] * ("extra" in own and "older" not in own) + keys * ("keyed" in own)
            warehouse.put(
                place, Writer(file_format, own).write(stored, rows), "sub/" * ("nested" in own) + f"00000{number}_0"
            )
            if "empty" in own:
                warehouse.put(place, b"", f"00000{number}_0_copy_1")
    return known


def comparable_cell(column, cell, zone):
    """The same for a value that was written and for any engine's spelling of it."""
    kind, parts = column.kind.partition("(")[0], column.parts
    if cell is None:
        return None
    if kind == "struct":
        return [comparable_cell(part, item, zone) for part, item in zip(parts, cell.values(), strict=True)]
    if kind == "map":
        return sorted([key, comparable_cell(parts[1], item, zone)] for key, item in dict(cell).items())
    if kind == "array":
        return [comparable_cell(parts[0], item, zone) for item in cell]
    if kind == "timestamp":
        moment = datetime.fromisoformat(cell.removesuffix(" UTC")) if isinstance(cell, str) else cell
        return str(moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC).replace(tzinfo=None))
    if kind in ("float", "double", "decimal", *INTEGERS):
        return f"{Decimal(str(cell)).normalize() + 0:f}"
    return cell.decode() if isinstance(cell, bytes) else str(cell).lower() if kind == "boolean" else str(cell)


def comparable_rows(columns, rows, zones=None):
    """`zones` tells, by column, where times without a zone are not shown in UTC."""
    zone_of = (zones or {}).get
    return sorted(
        json.dumps(
            [
                comparable_cell(column, cell, zone_of(column.name, UTC))
                for column, cell in zip(columns, row, strict=True)
            ]
        )
        for row in rows
    )


def pointer_of(desk, table):
    return desk.query(
        "SELECT PARAM_VALUE FROM TABLE_PARAMS JOIN TBLS USING (TBL_ID) "
        f"WHERE PARAM_KEY = 'metadata_location' AND TBL_NAME = '{table.partition('.')[2]}'"
    )[0][0]


def manifest_entries(warehouse, pointer):
    """The data files of the current snapshot, as fastavro reads them."""

    def records(location):
        assert location.startswith(ROOT)
        with warehouse.path(location).open("rb") as file:
            return list(fastavro.reader(file))

    metadata = json.loads(warehouse.path(pointer).read_text())
    manifests = records(metadata["snapshots"][-1]["manifest-list"])
    return [entry["data_file"] for manifest in manifests for entry in records(manifest["manifest_path"])]


def verdicts_of(plan):
    return {each["table"]: each for each in plan["verdicts"]}


def untidy(warehouse):
    """One file of three needs a copy."""
    table = warehouse.table(
        "shop.orders",
        keys="dt string",
        parameters={"comment": "all", "api.token": "hush", "external.table.purge": "true"},
    )
    finer = {"pay_amount": pa.array([Decimal("12.5"), None], pa.decimal128(10, 1))}
    for name, content in {
        "dt=1": orders(),
        "dt=a%2Fb": orders() | finer,
        "dt=__HIVE_DEFAULT_PARTITION__": orders(),
    }.items():
        warehouse.put(warehouse.add_partition(table, name), content)
    return table
