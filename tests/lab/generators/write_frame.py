"""Writes rows as a data scientist's script would. It runs in the lab's environment that has pandas and DuckDB.

Usage: write_frame.py < JOBS. Each line is a JSON object: the writer, the columns' types, the rows and the target.
"""

import json
import sys
from datetime import date
from decimal import Decimal
from importlib import import_module
from typing import Any

pandas, duckdb = import_module("pandas"), import_module("duckdb")


def _series(cells: list[str | None], type_name: str, unit: str) -> Any:
    if type_name == "timestamp":
        return pandas.to_datetime(pandas.Series(cells)).astype(f"datetime64[{unit}]")
    parsers = {"bigint": int, "int": int, "double": float, "decimal": Decimal, "date": date.fromisoformat}
    parse: Any = parsers.get(type_name.partition("(")[0], str)
    kind = {"bigint": "Int64", "int": "Int32", "double": "float64"}.get(type_name, "object")
    return pandas.Series([cell and parse(cell) for cell in cells], dtype=kind)


def _write(job: dict[str, Any]) -> None:
    types, target = job["types"], job["target"]
    unit = "ns" if job["option"] == "nanoseconds" else "us"
    columns = dict(zip(types, zip(*job["rows"], strict=True), strict=True))
    if job["writer"] == "duckdb":
        duckdb.register("cells", pandas.DataFrame(columns, dtype="object"))
        casts = ", ".join(f"CAST({name} AS {kind}) AS {name}" for name, kind in types.items())
        duckdb.sql(f"SELECT {casts} FROM cells").write_parquet(target)
        return
    frame = pandas.DataFrame({name: _series(list(cells), types[name], unit) for name, cells in columns.items()})
    if target.endswith(".parquet"):
        frame.to_parquet(target, index=False)
    else:
        frame.to_csv(target, index=job["option"] == "index", header=job["option"] == "header", na_rep="\\N")


if __name__ == "__main__":
    for line in sys.stdin:
        _write(json.loads(line))
