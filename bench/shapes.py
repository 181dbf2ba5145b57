"""Generates warehouses that grow in one direction. Usage: shapes.py FOLDER SHAPE SIZE."""

import io
import os
import random
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from metastore_dump import ROOT, Metastore, Storage

LAST_YEAR = 1_700_000_000
MOST_LINKS = 50_000
USUAL = range(12)


def declared(columns: Sequence[int]) -> str:
    return "; ".join(f"c{number} {'string' if number % 2 else 'bigint'}" for number in columns)


def parquet(columns: Sequence[int]) -> bytes:
    out = io.BytesIO()
    pyarrow.parquet.write_table(pa.table({f"c{n}": [f"v{n}", "w"] if n % 2 else [n, 1] for n in columns}), out)
    return out.getvalue()


class Shaped(Metastore):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.files = folder / "warehouse"
        self.written: dict[bytes, list[Path]] = {}

    def put(self, location: str | None, content: bytes) -> None:
        """Equal files are links to one, which spares the disk."""
        path = self.files / str(location).removeprefix(ROOT + "/") / "000000_0"
        path.parent.mkdir(parents=True)
        alike = self.written.setdefault(content, [])
        if len(alike) % MOST_LINKS:
            path.hardlink_to(alike[-1])
        else:
            path.write_bytes(content)
        alike.append(path)


def tables(shaped: Shaped, size: int, stale: bool = False) -> None:
    """Fifty to a database. A quarter have two partitions, and a tenth a view."""
    content = parquet(USUAL)
    for number in range(size):
        name, days = f"db{number // 50}.t{number}", 2 if stale or number % 4 == 0 else 0
        table = shaped.add_table(name, Storage(declared(USUAL)), "dt string" if days else "")
        older = Storage(declared(USUAL[:-1])) if stale else None
        for storage in [shaped.add_partition(table, f"dt={day}", older) for day in range(days)] or [table.storage]:
            shaped.put(storage.location, content)
        if number % 10 == 0:
            shaped.add_table(f"{name}_view", Storage(declared([0]), "text"), view=f"SELECT c0 FROM {name}")


def one_table(shaped: Shaped, columns: Sequence[int], lists: Sequence[Sequence[int]], content: Sequence[bytes]) -> None:
    table = shaped.add_table("db0.t0", Storage(declared(columns)), "dt string")
    for day, (own, data) in enumerate(zip(lists, content, strict=True)):
        shaped.put(shaped.add_partition(table, f"dt={day:06}", Storage(declared(own))).location, data)


def partitions(shaped: Shaped, size: int) -> None:
    """Each lacks the table's last column."""
    one_table(shaped, USUAL, [USUAL[:-1]] * size, [parquet(USUAL)] * size)


def columns(shaped: Shaped, size: int) -> None:
    one_table(shaped, range(size), [range(size - 1), range(size)] * 10, [parquet(range(size))] * 20)


def text_columns(shaped: Shaped, size: int) -> None:
    table = shaped.add_table("db0.t0", Storage(declared(range(size)), "text"), "dt string")
    lines = ("\x01".join(f"v{row}_{n}" if n % 2 else str(row + n) for n in range(size)) for row in range(30))
    content = "".join(line + "\n" for line in lines).encode()
    for day in range(20):
        storage = shaped.add_partition(table, f"dt={day}", Storage(declared(range(size - day % 2)), "text"))
        shaped.put(storage.location, content)


def schemas(shaped: Shaped, size: int) -> None:
    """Each partition has its own choice of the table's columns."""
    chance = random.Random(size)
    lists = [[n for n in range(40) if n < 8 or chance.random() < 0.7] for _ in range(size)]
    one_table(shaped, range(40), lists, list(map(parquet, lists)))


def orphans(shaped: Shaped, size: int) -> None:
    partitions(shaped, 1)
    content = parquet(USUAL)
    for number in range(size):
        shaped.put(f"{ROOT}/db0.db/dropped{number}", content)


SHAPES: dict[str, Callable[[Shaped, int], None]] = {
    "tables": tables,
    "stale-tables": lambda shaped, size: tables(shaped, size, stale=True),
    "partitions": partitions,
    "columns": columns,
    "text-columns": text_columns,
    "schemas": schemas,
    "orphans": orphans,
}


def main() -> None:
    folder = Path(sys.argv[1])
    shutil.rmtree(folder, ignore_errors=True)
    shaped = Shaped(folder)
    SHAPES[sys.argv[2]](shaped, int(sys.argv[3]))
    with (folder / "metastore.sql").open("w") as out:
        shaped.write(out)
    for path in shaped.files.rglob("*"):
        os.utime(path, (LAST_YEAR, LAST_YEAR))


if __name__ == "__main__":
    main()
