"""Random nested files are rewritten for a random new schema, and read back by pyarrow. HIVEMEND_SEEDS says how many."""

import datetime
import os
import random
from decimal import Decimal
from functools import reduce
from itertools import count

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet
import pytest

from repairing import Desk, reasons, tree

SEEDS = int(os.environ.get("HIVEMEND_SEEDS", "20"))
PLAIN = {
    "boolean": (pa.bool_(), lambda pick: pick.random() < 0.5),
    "int": (pa.int32(), lambda pick: pick.randint(-(2**31), 2**31 - 1)),
    "bigint": (pa.int64(), lambda pick: pick.randint(-(2**63), 2**63 - 1)),
    "float": (pa.float32(), lambda pick: pick.randint(-999, 999) / 8),
    "double": (pa.float64(), lambda pick: pick.random()),
    "string": (pa.string(), lambda pick: pick.choice(["", "北京", "a\nb", str(pick.random())])),
    "binary": (pa.binary(), lambda pick: pick.randbytes(pick.randint(0, 9))),
    "date": (pa.date32(), lambda pick: datetime.date(2000, 1, 1) + datetime.timedelta(pick.randint(0, 9999))),
    "timestamp": (pa.timestamp("ns"), lambda pick: datetime.datetime(2024, 5, 20, microsecond=pick.randint(0, 999999))),
    "decimal(9,2)": (pa.decimal128(9, 2), lambda pick: Decimal(pick.randint(-(10**8), 10**8)).scaleb(-2)),
    "decimal(30,4)": (pa.decimal128(30, 4), lambda pick: Decimal(pick.randint(-(10**24), 10**24)).scaleb(-4)),
}
WIDER = {"int": ["bigint", "decimal(30,4)", "double"], "float": ["double"], "decimal(9,2)": ["decimal(30,4)"]}


class Schemas:
    """A type is a name, a dict for a struct, or a tuple of "array" or "map" and the type within."""

    def __init__(self, seed):
        self.pick, self.numbers = random.Random(seed), count()

    def struct(self, depth, least=1):
        return {f"c{next(self.numbers)}": self.type(depth) for _ in range(self.pick.randint(least, 5))}

    def type(self, depth):
        kind = self.pick.choices(["plain", "struct", "array", "map"], [5, depth, depth, depth])[0]
        if kind == "plain":
            return self.pick.choice(list(PLAIN))
        return self.struct(depth - 1) if kind == "struct" else (kind, self.type(depth - 1))

    def changed(self, kind):
        """Its fields shuffled at every depth, some dropped or added, and some numbers widened."""
        if isinstance(kind, str):
            return self.pick.choice([kind, kind, *WIDER.get(kind, [])])
        if isinstance(kind, tuple):
            return kind[0], self.changed(kind[1])
        fields = [(name, self.changed(each)) for name, each in kind.items()]
        self.pick.shuffle(fields)
        if len(fields) > 2 and self.pick.random() < 0.3:
            fields.pop()
        elif self.pick.random() < 0.3:
            fields.insert(self.pick.randint(0, len(fields)), (f"n{next(self.numbers)}", self.type(1)))
        return dict(fields)

    def value(self, kind):
        if self.pick.random() < 0.15:
            return None
        if isinstance(kind, str):
            return PLAIN[kind][1](self.pick)
        if isinstance(kind, dict):
            return {name: self.value(each) for name, each in kind.items()}
        items = [self.value(kind[1]) for _ in range(self.pick.randint(0, 3))]
        return items if kind[0] == "array" else [(f"k{number}", item) for number, item in enumerate(items)]


def hive_type(kind):
    if isinstance(kind, dict):
        return f"struct<{','.join(f'{name}:{hive_type(each)}' for name, each in kind.items())}>"
    return kind if isinstance(kind, str) else f"{kind[0]}<{'string,' * (kind[0] == 'map')}{hive_type(kind[1])}>"


def arrow_type(kind):
    if isinstance(kind, dict):
        return pa.struct({name: arrow_type(each) for name, each in kind.items()})
    if isinstance(kind, str):
        return PLAIN[kind][0]
    return pa.list_(arrow_type(kind[1])) if kind[0] == "array" else pa.map_(pa.string(), arrow_type(kind[1]))


def as_type(value, kind):
    if value is None or isinstance(kind, str):
        return value
    if isinstance(kind, dict):
        return {name: as_type(value.get(name), each) for name, each in kind.items()}
    if kind[0] == "array":
        return [as_type(item, kind[1]) for item in value]
    return [(key, as_type(item, kind[1])) for key, item in value]


def kept(declared, stored):
    """The declared type, with the fields that only the files have at the end of each struct."""
    if isinstance(declared, dict):
        return {name: kept(each, stored.get(name, each)) for name, each in declared.items()} | {
            name: each for name, each in stored.items() if name not in declared
        }
    return declared if isinstance(declared, str) else (declared[0], kept(declared[1], stored[1]))


def without(kind, path):
    if isinstance(kind, tuple):
        return kind[0], without(kind[1], path)
    if isinstance(kind, str):
        return kind
    return {name: without(each, path) for name, each in kind.items() if name != path.split(".")[-1]}


def write(pick, table, path, file_format):
    if file_format == "orc":
        return pyarrow.orc.write_table(
            table,
            path,
            compression=pick.choice(["uncompressed", "zlib", "snappy", "zstd", "lz4"]),
            file_version=pick.choice(["0.11", "0.12", "0.12"]),
            batch_size=pick.choice([50, 1024]),
            stripe_size=pick.choice([1, 1 << 26]),
            row_index_stride=pick.choice([40, 10000]),
            dictionary_key_size_threshold=pick.choice([0.0, 1.0]),
        )
    return pyarrow.parquet.write_table(
        table,
        path,
        compression=pick.choice(["none", "snappy", "gzip", "zstd"]),
        row_group_size=pick.choice([70, 10000]),
        data_page_size=pick.choice([64, 1 << 20]) if len(table) > 1 else None,  # Or it starts with an empty page.
        write_batch_size=16,
        data_page_version=pick.choice(["1.0", "2.0"]),
        use_dictionary=pick.random() < 0.5,
        write_page_index=pick.random() < 0.5,
        write_page_checksum=True,
        use_compliant_nested_type=pick.random() < 0.5,
        use_deprecated_int96_timestamps=True,
    )


@pytest.mark.parametrize("file_format", ["parquet", "orc"])
@pytest.mark.parametrize("seed", [pytest.param(n, marks=[pytest.mark.exhaustive] * (n > 3)) for n in range(SEEDS)])
def test_every_value_comes_out_under_its_own_name(warehouse, seed, file_format):
    schemas = Schemas(seed)
    stored = schemas.struct(3, least=2)
    declared = schemas.changed(stored)
    table = warehouse.table(
        "a.t", ";".join(f"{name} {hive_type(each)}" for name, each in declared.items()), file_format
    )
    files = {}
    for number in range(3):
        layout = dict(schemas.pick.sample(list(stored.items()), len(stored)))
        rows = [schemas.value(layout) or dict.fromkeys(layout) for _ in range(schemas.pick.choice([1, 30, 300]))]
        path = warehouse.path(table) / f"00000{number}_0"
        write(schemas.pick, pa.Table.from_pylist(rows, pa.schema(arrow_type(layout))), path, file_format)
        files[path] = rows
    wanted = dict(reversed(declared.items()))
    desk, start = Desk.on_snapshot(warehouse, "spark-4.1"), tree(warehouse.files)
    request = ("reorder", "a.t", "--columns", ",".join(wanted), "--via", "rewrite")
    plan = desk.plan(*request)
    if "--renamed" in reasons(plan):  # A dropped field and a new one in its place look like a rename.
        dropped = [word.strip("'").split("=")[0] for word in reasons(plan).split("--renamed ")[1:]]
        plan = desk.plan(*request, *(f"--renamed={path}=-" for path in set(dropped)))
        stored = reduce(without, dropped, stored)
    wanted = kept(wanted, stored)
    assert plan["declined"] == []
    desk.apply("--offline")
    for path, rows in files.items():
        if file_format == "orc":
            found = pyarrow.orc.read_table(path)
        else:
            found = pyarrow.parquet.read_table(path, page_checksum_verification=True)
        assert found.schema.equals(pa.schema(arrow_type(wanted)))
        assert found.to_pylist() == [as_type(row, wanted) for row in rows]
    desk.undo()
    assert tree(warehouse.files) == start
