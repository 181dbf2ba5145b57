"""Makes the table that rewrite.py reorders. Usage: wide_table.py FOLDER FORMAT GIGABYTES. It prints the columns."""

import json
import random
import sys
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.orc
import pyarrow.parquet

from metastore_dump import Metastore, Storage

ROWS_IN_A_FILE = 800_000


def columns() -> dict[tuple[str, str], pa.Array]:
    """Ids, amounts, codes and free text, five of each kind, with a NULL in every twentieth amount."""
    pick, rows, found = random.Random(1), range(ROWS_IN_A_FILE), {}
    for n in range(5):
        amounts = [Decimal(pick.randrange(10**6)).scaleb(-2) if row % 20 else None for row in rows]
        found[f"id{n}", "bigint"] = pa.array([pick.randrange(10**12) for _ in rows])
        found[f"qty{n}", "int"] = pa.array([pick.randrange(500) for _ in rows], pa.int32())
        found[f"amount{n}", "decimal(18,2)"] = pa.array(amounts, pa.decimal128(18, 2))
        found[f"score{n}", "double"] = pa.array([round(pick.random(), 6) for _ in rows])
        found[f"city{n}", "string"] = pa.array([f"city-{pick.randrange(300)}" for _ in rows])
        found[f"order{n}", "string"] = pa.array([f"ORD-{pick.getrandbits(40):x}" for _ in rows])
    return found


def main() -> None:
    folder, file_format, size = Path(sys.argv[1]), sys.argv[2], float(sys.argv[3]) * 1e9
    data, first = columns(), folder / "first"
    table = pa.table({name: cells for (name, _), cells in data.items()})
    if file_format == "parquet":
        pyarrow.parquet.write_table(table, first, compression="snappy", write_page_index=True)
    elif file_format == "orc":
        pyarrow.orc.write_table(table, first, compression="snappy", dictionary_key_size_threshold=0.8)
    else:
        pyarrow.csv.write_csv(table, first, pyarrow.csv.WriteOptions(include_header=False, quoting_style="none"))
    content, metastore = first.read_bytes(), Metastore()
    serde = {"field.delim": ",", "serialization.null.format": ""} if file_format == "text" else {}
    stored = metastore.add_table(
        "shop.wide", Storage(";".join(map(" ".join, data)), file_format, serde=serde), "dt int"
    )
    files = 2 * max(1, round(size / len(content) / 2))
    for day in range(files):
        metastore.add_partition(stored, f"dt={day}")
        directory = folder / f"files/shop.db/wide/dt={day}"
        directory.mkdir(parents=True)
        (directory / "000000_0").write_bytes(content)
    first.unlink()
    with (folder / "metastore.sql").open("w") as out:
        metastore.write(out)
    print(json.dumps({"columns": list(data), "rows": files * ROWS_IN_A_FILE, "bytes": files * len(content)}))


if __name__ == "__main__":
    main()
