"""One spelling of values for every engine: null, a string, or a list or object of cells."""

import math
import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from lab.column_types import ColumnType

type Cell = str | Sequence[Cell] | dict[str, Cell] | None


@dataclass(frozen=True)
class Rows:
    columns: list[str]
    rows: list[list[Cell]]


def canonical_rows(columns: list[str], types: Sequence[ColumnType], rows: Iterable[Sequence[Cell]]) -> Rows:
    return Rows(columns, [[canonical(*pair) for pair in zip(row, types, strict=True)] for row in rows])


def canonical(cell: Cell, column_type: ColumnType) -> Cell:
    """Removes what depends on the client or the Java version, and not on the value that was read."""
    children = [child.type for child in column_type.children]
    if cell is None:
        return None
    if isinstance(cell, dict):
        types = children[1:] * len(cell) if column_type.kind == "map" else children
        return {key: canonical(item, each) for (key, item), each in zip(cell.items(), types, strict=True)}
    if not isinstance(cell, str):
        return [canonical(item, children[0]) for item in cell]
    if column_type.kind in ("float", "real", "double"):
        return _shortest(cell, "d" if column_type.kind == "double" else "f")
    if column_type.kind == "timestamp" and "." in cell:
        return cell.rstrip("0").rstrip(".")
    return cell


def text_of(data: bytes) -> str:
    return data.decode(errors="replace")


def _shortest(text: str, width: str) -> str:
    """The fewest digits that give the same number, in Java's notation. Java before 19 sometimes prints more."""
    bits = struct.pack(width, float(text))
    (value,) = struct.unpack(width, bits)
    if not math.isfinite(value):
        return text
    candidates = (f"{value:.{places}e}" for places in range(17))
    number = Decimal(next(each for each in candidates if struct.pack(width, float(each)) == bits))
    digits, _, exponent = (f"{number:f}" if value == 0 or 1e-3 <= abs(value) < 1e7 else f"{number:E}").partition("E")
    return (digits if "." in digits else f"{digits}.0") + (f"E{int(exponent)}" if exponent else "")
