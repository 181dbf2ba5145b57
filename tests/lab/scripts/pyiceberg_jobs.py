"""Runs one job, whose request and answer are in the pickle that it is given."""

import os
import pickle
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

os.environ["PYICEBERG_DOWNCAST_NS_TIMESTAMP_TO_US_ON_WRITE"] = "true"  # Arrow reads INT96 as nanoseconds.

import pyarrow as pa
from pyiceberg import expressions
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.table import StaticTable

type Scan = tuple[Sequence[str], tuple[Any, ...] | None]


def read(tables: Mapping[str, Sequence[Scan]]) -> dict[str, Any]:
    """By metadata file: for each scan of some columns under a filter, its rows; or else the first failure."""
    answers: dict[str, Any] = {}
    for pointer, scans in tables.items():
        try:
            table = StaticTable.from_metadata(pointer)
            tests = [
                getattr(expressions, test[0])(*test[1:]) if test else expressions.AlwaysTrue() for _, test in scans
            ]
            answers[pointer] = [
                table.scan(test, tuple(columns)).to_arrow().to_pylist()
                for (columns, _), test in zip(scans, tests, strict=True)
            ]
        except Exception as error:
            answers[pointer] = repr(error)
    return answers


def write(folder: str, tables: Mapping[str, Sequence[Mapping[str, Any]]]) -> dict[str, str]:
    """Makes each table with some history, and gives its metadata file."""
    catalog, pointers = SqlCatalog("lab", uri="sqlite://", warehouse=f"file://{folder}"), {}
    catalog.create_namespace("py")
    for number, (name, rows) in enumerate(tables.items()):
        data = pa.Table.from_pylist(rows)
        table = catalog.create_table(f"py.{name}", data.schema, properties={"format-version": str(1 + number % 2)})
        table.append(data)
        if number % 3 == 0:
            table.update_spec().add_identity("city").commit()
        if number % 4 == 0:
            table.update_schema().rename_column("amount", "paid").commit()
            data = data.rename_columns({"amount": "paid"})
        table.append(data)
        if number % 5 < 2:
            table.delete("id < 3")
        pointers[name] = table.metadata_location
    return pointers


if __name__ == "__main__":
    exchange = Path(sys.argv[1])
    job, arguments = pickle.loads(exchange.read_bytes())
    exchange.write_bytes(pickle.dumps(globals()[job](*arguments)))
