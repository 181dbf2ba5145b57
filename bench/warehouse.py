"""Generates the benchmark's warehouse: 50,000 Parquet files in 10,000 partitions, with faults planted."""

import io
import json
import random
import sys
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from metastore_dump import Metastore, Storage

PARTITIONS_BY_TABLE = [5000, 2000, 1000, 1000, *[100] * 10]
FILES_PER_PARTITION = 5
FILES = sum(PARTITIONS_BY_TABLE) * FILES_PER_PARTITION
COLUMNS = 30
ROWS = 40
VARIANTS = 20
# What `check` must find, as (table, rule), and nothing else above a note.
PLANTED = {("bench.t0", "file-corrupt"), ("bench.t1", "column-reads-null"), ("bench.t2", "partition-columns-stale")}


def _column(hive_type: str, chance: random.Random) -> pa.Array:
    numbers = [chance.randrange(10**6) for _ in range(ROWS)]
    if hive_type == "string":
        return pa.array([f"value-{number}" for number in numbers])
    if hive_type == "decimal(18,2)":
        return pa.array([Decimal(number).scaleb(-2) for number in numbers], pa.decimal128(18, 2))
    return pa.array(numbers, {"int": pa.int32(), "bigint": pa.int64(), "double": pa.float64()}[hive_type])


def _file(columns: list[tuple[str, str]], chance: random.Random) -> bytes:
    buffer = io.BytesIO()
    pq.write_table(pa.table({name: _column(hive_type, chance) for name, hive_type in columns}), buffer)
    return buffer.getvalue()


def _spelt(columns: list[tuple[str, str]]) -> str:
    return ";".join(f"{name} {hive_type}" for name, hive_type in columns)


def generate(folder: Path) -> None:
    """Writes `warehouse` and `metastore.sql` into the folder."""
    chance = random.Random(1)
    metastore = Metastore()
    types = ["int", "bigint", "double", "string", "string", "decimal(18,2)"]
    for number, partitions in enumerate(PARTITIONS_BY_TABLE):
        columns = [(f"t{number}_column_{index}", chance.choice(types)) for index in range(COLUMNS)]
        table = metastore.add_table(f"bench.t{number}", Storage(_spelt(columns)), keys="dt string")
        # The older half of each table is from before its last column was added.
        older, newer = ([_file(shape, chance) for _ in range(VARIANTS)] for shape in (columns[:-1], columns))
        for index in range(partitions):
            name = f"dt={date(2010, 1, 1) + timedelta(index)}"
            files = chance.choices(older if index < partitions // 2 else newer, k=FILES_PER_PARTITION)
            storage = table.storage
            if index == partitions - 7 and number == 0:
                files[3] = files[3][:-100]
            if index == partitions - 7 and number == 1:
                files[3] = _file([("old_name", columns[0][1]), *columns[1:]], chance)
            if index == partitions - 7 and number == 2:
                storage = replace(storage, columns=_spelt(columns[:-1]))
            counts = {"numFiles": len(files), "totalSize": sum(map(len, files)), "numRows": ROWS * len(files)}
            parameters = {key: str(value) for key, value in counts.items()} | {"transient_lastDdlTime": "1700000000"}
            metastore.add_partition(table, name, storage, parameters)
            directory = folder / "warehouse" / "bench.db" / f"t{number}" / name
            directory.mkdir(parents=True, exist_ok=True)
            for part, content in enumerate(files):
                (directory / f"part-{part:05}.snappy.parquet").write_bytes(content)
    with (folder / "metastore.sql").open("w") as out:
        metastore.write(out)


if __name__ == "__main__":
    target = Path(sys.argv[1])
    if not (target / "metastore.sql").exists():
        generate(target)
    print(json.dumps({"files": FILES, "planted": sorted(PLANTED)}))
