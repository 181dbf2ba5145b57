"""INSERT statements that put the same rows into a table from Hive, Spark or Trino."""

from collections.abc import Sequence

from lab.cases import Row
from lab.cells import Cell
from lab.column_types import Column, ColumnType
from lab.engines.hive import NUMBERS

TRINO_NAMES = {"string": "VARCHAR", "float": "REAL", "binary": "VARBINARY"}


def insert(engine: str, table: str, columns: Sequence[Column], rows: Sequence[Row], key: Column | None = None) -> str:
    """With a partition `key`, all rows go to the partition that the first one names."""
    dialect = engine.partition("-")[0]
    if dialect == "trino":
        return f"INSERT INTO {table} {_values([*columns, key] if key else columns, rows, dialect)}"
    target = f"{table} PARTITION ({key.name}='{rows[0][key.name]}')" if key else table
    source = _values(columns, rows, dialect) if dialect == "spark" else _select_by_number(columns, rows)
    return f"INSERT INTO TABLE {target} {source}"


def equality(engine: str, column: Column, cell: Cell) -> str:
    return f"{column.name} = {_literal(cell, column.type, engine.partition('-')[0].replace('presto', 'trino'))}"


def _values(columns: Sequence[Column], rows: Sequence[Row], dialect: str) -> str:
    tuples = (", ".join(_literal(row[column.name], column.type, dialect) for column in columns) for row in rows)
    return "VALUES " + ", ".join(f"({each})" for each in tuples)


def _select_by_number(columns: Sequence[Column], rows: Sequence[Row]) -> str:
    """Hive's VALUES takes no nested values, and its UNION ALL writes sub-directories."""

    def expression(column: Column) -> str:
        branches = (
            f"WHEN {n} THEN {_literal(row[column.name], column.type, 'hive')}"
            for n, row in enumerate(rows, 1)
            if row[column.name] is not None
        )
        return f"CASE n {' '.join(branches)} END"

    return f"SELECT {', '.join(map(expression, columns))} FROM {NUMBERS} WHERE n <= {len(rows)}"


def _literal(cell: Cell, column_type: ColumnType, dialect: str) -> str:
    type_name = _trino_type(column_type) if dialect == "trino" else str(column_type)
    if cell is None:
        return f"CAST(NULL AS {type_name})"
    if not isinstance(cell, str):
        nested = _nested(cell, column_type, dialect)
        return f"CAST({nested} AS {type_name})" if dialect == "trino" else nested
    if column_type.kind == "boolean":
        return cell
    if column_type.kind == "string":
        return _quoted(cell, dialect)
    return f"CAST({_quoted(cell, dialect)} AS {type_name})"


def _nested(cell: Sequence[Cell] | dict[str, Cell], column_type: ColumnType, dialect: str) -> str:
    children, is_trino = column_type.children, dialect == "trino"
    if not isinstance(cell, dict):
        elements = ", ".join(_literal(item, children[0].type, dialect) for item in cell)
        return f"ARRAY[{elements}]" if is_trino else f"array({elements})"
    keys = [_quoted(key, dialect) for key in cell]
    is_map = column_type.kind == "map"
    types = [children[1].type] * len(cell) if is_map else [child.type for child in children]
    values = [_literal(item, item_type, dialect) for item, item_type in zip(cell.values(), types, strict=True)]
    if not is_trino:
        pairs = ", ".join(f"{key}, {value}" for key, value in zip(keys, values, strict=True))
        return f"{'map' if is_map else 'named_struct'}({pairs})"
    return f"MAP(ARRAY[{', '.join(keys)}], ARRAY[{', '.join(values)}])" if is_map else f"ROW({', '.join(values)})"


def _trino_type(column_type: ColumnType) -> str:
    if not column_type.children:
        return TRINO_NAMES.get(column_type.kind, str(column_type))
    inner = ", ".join(f"{child.name} {_trino_type(child.type)}".strip() for child in column_type.children)
    return f"{'ROW' if column_type.kind == 'struct' else column_type.kind.upper()}({inner})"


def _quoted(text: str, dialect: str) -> str:
    return "'" + text.replace("'", "''" if dialect == "trino" else "\\'") + "'"
