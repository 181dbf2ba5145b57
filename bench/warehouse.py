"""Generates a benchmark's warehouse, with faults planted. Usage: warehouse.py FOLDER SHAPE. It prints what it holds."""

import io
import json
import os
import random
import sys
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet

from metastore_dump import Metastore, Storage

LONG_AGO = 1_700_000_000
VARIANTS = 10
TYPES = ["int", "bigint", "double", "string", "string", "decimal(18,2)"]
# What `check` must find, as (table, rule), and nothing else above a note.
PLANTED = {("bench.t0", "file-corrupt"), ("bench.t1", "column-reads-null"), ("bench.t2", "partition-columns-stale")}
USUAL_TABLES = [(5000, 30), (2000, 45), (1000, 12), (1000, 30), *((100, 5 + 6 * n) for n in range(10))]


@dataclass(frozen=True)
class Shape:
    tables: list[tuple[int, int]]  # The partitions and columns of each.
    format: str = "parquet"
    files_per_partition: int = 5
    row_groups: int = 1


SHAPES = {
    "parquet": Shape(USUAL_TABLES),
    "orc": Shape(USUAL_TABLES, "orc"),
    "wide": Shape([(60, 500), (20, 500), (20, 500)], row_groups=20),
    "more-tables": Shape(USUAL_TABLES * 10),
    "more-files": Shape(USUAL_TABLES, files_per_partition=50),
    "remote": Shape([(250, 30), (100, 45), (50, 12)], files_per_partition=25),
}


def _column(hive_type: str, rows: int, chance: random.Random) -> pa.Array:
    numbers = [chance.randrange(10**6) for _ in range(rows)]
    if hive_type == "string":
        return pa.array([f"value-{number}" for number in numbers])
    if hive_type == "decimal(18,2)":
        return pa.array([Decimal(number).scaleb(-2) for number in numbers], pa.decimal128(18, 2))
    return pa.array(numbers, {"int": pa.int32(), "bigint": pa.int64(), "double": pa.float64()}[hive_type])


def _file(shape: Shape, columns: list[tuple[str, str]], chance: random.Random) -> tuple[bytes, int]:
    """Its bytes and its rows."""
    buffer, rows = io.BytesIO(), 20 * chance.randint(1, 4)
    table = pa.table({name: _column(hive_type, rows, chance) for name, hive_type in columns})
    if shape.format == "orc":
        pyarrow.orc.write_table(table, buffer, compression="zlib")
    else:
        pyarrow.parquet.write_table(table, buffer, row_group_size=rows // shape.row_groups)
    return buffer.getvalue(), rows


def _spelt(columns: list[tuple[str, str]]) -> str:
    return ";".join(f"{name} {hive_type}" for name, hive_type in columns)


def generate(folder: Path, shape: Shape) -> None:
    """Writes `warehouse` and `metastore.sql` into the folder."""
    chance, metastore = random.Random(1), Metastore()
    for number, (partitions, width) in enumerate(shape.tables):
        columns = [(f"t{number}_column_{index}", chance.choice(TYPES)) for index in range(width)]
        table = metastore.add_table(f"bench.t{number}", Storage(_spelt(columns), shape.format), keys="dt string")
        # The older half of each table is from before its last column was added.
        older, newer = ([_file(shape, each, chance) for _ in range(VARIANTS)] for each in (columns[:-1], columns))
        for index in range(partitions):
            name = f"dt={date(2010, 1, 1) + timedelta(index)}"
            files = chance.choices(older if index < partitions // 2 else newer, k=shape.files_per_partition)
            storage = table.storage
            if index == partitions - 7 and number == 0:
                files[3] = files[3][0][:-100], files[3][1]
            if index == partitions - 7 and number == 1:
                files[3] = _file(shape, [("old_name", columns[0][1]), *columns[1:]], chance)
            if index == partitions - 7 and number == 2:
                storage = replace(storage, columns=_spelt([(columns[0][0], "array<int>"), *columns[1:]]))
            counts = {"numFiles": len(files), "transient_lastDdlTime": LONG_AGO}
            counts |= {"totalSize": sum(len(each) for each, _ in files), "numRows": sum(rows for _, rows in files)}
            metastore.add_partition(table, name, storage, {key: str(value) for key, value in counts.items()})
            directory = folder / "warehouse" / "bench.db" / f"t{number}" / name
            directory.mkdir(parents=True, exist_ok=True)
            for part, (content, _) in enumerate(files):
                path = directory / f"part-{part:05}.{shape.format}"
                path.write_bytes(content)
                os.utime(path, (LONG_AGO, LONG_AGO))
    with (folder / "metastore.sql").open("w") as out:
        metastore.write(out)


if __name__ == "__main__":
    target, chosen = Path(sys.argv[1]), SHAPES[sys.argv[2]]
    if not (target / "metastore.sql").exists():
        generate(target, chosen)
    total = sum(partitions for partitions, _ in chosen.tables) * chosen.files_per_partition
    print(json.dumps({"files": total, "planted": sorted(PLANTED)}))
