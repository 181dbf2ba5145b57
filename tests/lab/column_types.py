"""Column types as trees, read from Hive's or Trino's spelling."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class ColumnType:
    """`kind` is a word such as decimal or struct; `size` is what follows a primitive's, such as (9,2)."""

    kind: str
    size: str = ""
    children: tuple["Column", ...] = ()

    def __str__(self) -> str:
        if not self.children:
            return self.kind.upper() + self.size
        inner = ",".join(f"{child.name}:{child.type}" if child.name else str(child.type) for child in self.children)
        return f"{self.kind.upper()}<{inner}>"


@dataclass(frozen=True)
class Column:
    """A column or a struct's field. An array's element and a map's key and value have an empty name."""

    name: str
    type: ColumnType

    def __str__(self) -> str:
        return f"{self.name} {self.type}"


def parse_type(text: str) -> ColumnType:
    kind = text.replace("<", "(").partition("(")[0].lower()
    rest = text[len(kind) :]
    if kind in ("array", "map"):
        return ColumnType(kind, children=tuple(Column("", parse_type(part)) for part in _split(rest[1:-1])))
    if kind in ("struct", "row"):
        fields = (part.split(":" if kind == "struct" else " ", 1) for part in _split(rest[1:-1]))
        return ColumnType(kind, children=tuple(Column(name.strip('"'), parse_type(inner)) for name, inner in fields))
    return ColumnType(kind, rest)


def _split(text: str) -> Iterator[str]:
    """Splits at the commas outside brackets."""
    depth = start = 0
    for index, character in enumerate(text):
        depth += (character in "<(") - (character in ">)")
        if character == "," and depth == 0:
            yield text[start:index].strip()
            start = index + 1
    yield text[start:].strip()
