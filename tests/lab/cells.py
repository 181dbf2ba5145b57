"""One spelling of values for every engine: null, a string, or a list or object of cells."""

from collections.abc import Sequence
from dataclasses import dataclass

type Cell = str | Sequence[Cell] | dict[str, Cell] | None


@dataclass(frozen=True)
class Rows:
    columns: list[str]
    rows: list[list[Cell]]


def text_of(data: bytes) -> str:
    return data.decode(errors="replace")
