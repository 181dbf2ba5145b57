"""Reads a table with pyarrow and plain Python, as engines bind its files, and tells what a command made worse."""

import operator
import re
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import dataclass

import pyarrow.orc
import pyarrow.parquet

LIMITS = {"int": 2**31, "bigint": 2**63}
SHAPES = {"date": re.compile(r"\d{4}-\d\d-\d\d"), "double": re.compile(r"\d+(\.\d+)?")}
LISTS = """
    SELECT o.name, COLUMN_NAME, TYPE_NAME FROM (SELECT '' name, SD_ID FROM TBLS WHERE TBL_NAME = 't' UNION ALL
    SELECT PART_NAME, p.SD_ID FROM PARTITIONS p JOIN TBLS USING (TBL_ID) WHERE TBL_NAME = 't') o
    JOIN SDS USING (SD_ID) JOIN COLUMNS_V2 USING (CD_ID) ORDER BY INTEGER_IDX"""


def as_type(values, kind):
    """What does not fit is NULL, or for a varchar is cut."""
    if kind in LIMITS:
        return [value if value and value.isdigit() and int(value) < LIMITS[kind] else None for value in values]
    if kind in SHAPES:
        return [value if value and SHAPES[kind].fullmatch(value) else None for value in values]
    return [value and value[: int(kind[8:-1])] for value in values] if kind.startswith("varchar") else values


def stored_columns(path, file_format):
    """The names, if the file has any, and the cells of each field as text."""
    if file_format == "text":
        rows = [line.split(",") for line in path.read_text().splitlines()]
        fields = range(max(map(len, rows)))
        return None, [[row[i] if i < len(row) and row[i] != "\\N" else None for row in rows] for i in fields]
    table = pyarrow.parquet.ParquetFile(path).read() if file_format == "parquet" else pyarrow.orc.ORCFile(path).read()
    cells = [[None if value is None else str(value) for value in column.to_pylist()] for column in table.columns]
    return None if table.column_names[0] == "_col0" else table.column_names, cells


@dataclass
class FileReading:
    cells: list
    views: dict
    """By each way of binding, the values of each of the table's columns."""


def read_table(history, metastore):
    lists = {}
    with closing(sqlite3.connect(metastore)) as database:
        for partition, name, kind in database.execute(LISTS):
            lists.setdefault(partition, []).append((name, kind))
    readings = {}
    for path in history.truth:
        names, cells = stored_columns(path, history.format)
        nothing, own = [None] * len(cells[0]), lists[path.parent.name]
        views = {"place": {}, "name": {}, "partition's list": {}}
        for place, (name, kind) in enumerate(lists[""]):
            at_place = cells[place] if place < len(cells) else nothing
            if history.format != "parquet":
                views["place"][name] = as_type(at_place, kind)
            if history.format != "text":
                by_name = at_place if names is None else cells[names.index(name)] if name in names else nothing
                views["name"][name] = as_type(by_name, kind)
            else:
                views["partition's list"][name] = as_type(at_place, own[place][1]) if place < len(own) else nothing
        readings[path] = FileReading(cells, views)
    return readings


def misread_cells(history, before, after, paths=None):
    """A cell may become right, stay as it was or, if it was wrong, become NULL or shorter."""
    harm = []
    for path in paths or before:
        for view, columns in after[path].views.items():
            for name, values in columns.items() if view not in history.unused_views else ():
                nothing = [None] * len(values)
                true = history.truth[path].get(history.owners().get(name), nothing)
                was = before[path].views[view].get(name, nothing)
                if values in (true, was):
                    continue
                # Another column's value can equal the right one by chance.
                was_bound = 2 * sum(map(operator.eq, was, true)) >= len(true)
                # A partition that takes the table's list reads what engines that ignore its own list always read.
                shared = before[path].views["place"].get(name, nothing) if view == "partition's list" else was
                for row, (value, right, old, other) in enumerate(zip(values, true, was, shared, strict=True)):
                    is_cut = old != right and isinstance(value, str) and str(old).startswith(value)
                    if (
                        value not in (right, old)
                        and not is_cut
                        and (was_bound and old == right is not None or value not in (None, other))
                    ):
                        harm.append(f"{path}, by {view}, row {row + 1}: {name} was {old}, is {value}, for {right}")
                        break
        for name in before[path].views["place"].keys() - after[path].views["place"].keys() if paths else ():
            if any(before[path].views["place"][name]):
                harm.append(f"{path}: the values of {name} are hidden")
    return harm


def lost_cells(history, before, after, given_up):
    """Each row keeps all its cells, in whatever order, but those of the owners given up."""
    harm = []
    for path, reading in before.items():
        if reading.cells == after[path].cells or all(column in after[path].cells for column in reading.cells):
            continue
        spared = [history.truth[path][owner] for owner in given_up & history.truth[path].keys()]
        old_rows, new_rows = zip(*reading.cells, strict=True), zip(*after[path].cells, strict=True)
        for row, (old, new) in enumerate(zip(old_rows, new_rows, strict=True)):
            lost = set(Counter(old) - Counter(new)) - {None, *(column[row] for column in spared)}
            # A line that a stray delimiter cuts must keep its pieces side by side.
            is_torn = " really" in new and new[new.index(" really") - 1] != "far too long"
            if lost or is_torn:
                harm.append(f"{path}, row {row + 1}: {old} became {new}")
                break
    return harm


def is_right(history, readings):
    return all(
        values == history.truth[path].get(history.owners().get(name), [None] * len(values))
        for path, reading in readings.items()
        for columns in reading.views.values()
        for name, values in columns.items()
    )


def stored_rows(history, metastore, root):
    """Each partition's rows with their files' column names, wherever the metastore says that they are."""
    with closing(sqlite3.connect(metastore)) as database:
        places = database.execute("SELECT PART_NAME, LOCATION FROM PARTITIONS JOIN SDS USING (SD_ID)").fetchall()
    rows = Counter()
    for partition, location in places:
        for path in (root / location[location.index("shop.db/") :]).glob("[!._]*"):
            names, cells = stored_columns(path, history.format)
            # A short line is padded to its file's longest.
            rows.update(
                (partition, str(names), *(each for each in enumerate(row) if each[1]))
                for row in zip(*cells, strict=True)
            )
    return rows
