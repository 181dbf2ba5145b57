"""A rewrite or a merge keeps every value once, or does not happen."""

import os

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet
import pytest

from moving import MERGE, OLD, batch, ids, spark_table
from repairing import Desk, contents, reasons
from rewriting import LINES, REWRITE, daily, live_files

READERS = {"parquet": pyarrow.parquet.read_table, "orc": pyarrow.orc.read_table}
SWAP = ("reorder", "shop.t", "--columns", "b,a")


@pytest.mark.parametrize("file_format", READERS)
def test_undeclared_columns_and_fields_are_kept_unless_given_up(warehouse, file_format):
    table = warehouse.table("shop.t", "a string; b struct<x:bigint>", file_format)
    path = warehouse.put(table, {"a": ["k"], "b": [{"x": 1, "y": 2}], "audit": ["kept"]})
    desk = Desk.on_snapshot(warehouse)
    for options, more in (([], {"audit": "kept"}), (["--renamed", "audit=-"], {})):
        desk.plan(*SWAP, *options)
        desk.apply("--offline")
        (row,) = READERS[file_format](path).to_pylist()
        assert list(row.items()) == [("b", {"x": 1, "y": 2}), ("a", "k"), *more.items()]
        desk.undo()


@pytest.mark.parametrize("odd", ["a", "a,b,c", "a,first half\nsecond half"])
def test_a_late_line_of_another_shape_stops_the_copy(warehouse, odd):
    table = warehouse.table("shop.t", "a string; b string", "text", serde={"field.delim": ","})
    warehouse.put(table, "a,b\n" * 9000 + odd + "\n" + "a,b\n" * 10)
    desk = Desk.on_snapshot(warehouse)
    before = contents(desk.metastore), live_files(warehouse)
    desk.plan(*SWAP)
    assert "line 900" in desk.apply("--offline", code=1) and (contents(desk.metastore), live_files(warehouse)) == before


@pytest.mark.parametrize("file_format", READERS)
def test_renamed_outranks_a_match_by_name(warehouse, file_format):
    table = warehouse.table("shop.t", "a bigint; b bigint", file_format)
    path = warehouse.put(table, {"b": [1], "c": [2]})
    desk = Desk.on_snapshot(warehouse)
    assert reasons(desk.plan(*SWAP, "--renamed", "b=a", "--renamed", "c=b")) == ""
    desk.apply("--offline")
    assert READERS[file_format](path).to_pylist() == [{"b": 2, "a": 1}]


@pytest.mark.parametrize("is_indexed", [True, False])
def test_page_indexes_are_on_all_columns_or_none(warehouse, is_indexed):
    columns = {"a": pa.array(range(50_000), pa.int32()), "b": [f"u{n % 99}" for n in range(50_000)]}
    path = warehouse.put(warehouse.table("shop.t", "a bigint; b string; c int"), columns, write_page_index=is_indexed)
    desk = Desk.on_snapshot(warehouse)
    desk.plan("reorder", "shop.t", "--columns", "c,b,a")
    desk.apply("--offline")
    group = pyarrow.parquet.read_metadata(path).row_group(0)
    assert [group.column(number).has_offset_index for number in range(3)] == [is_indexed] * 3


@pytest.mark.parametrize("in_place", [True, False])
def test_a_file_replaced_by_one_of_its_size_and_time_is_copied_again(warehouse, in_place):
    path = warehouse.path(daily(warehouse, "text", [1])) / "dt=1/000000_0"
    desk, status = Desk.on_snapshot(warehouse), path.stat()
    desk.plan(*REWRITE)
    desk.apply("--copy-only")
    if not in_place:
        path.unlink()
    path.write_text(LINES.replace("ORD", "NEW"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    if desk.run("apply", desk.plan_file, "--yes", "--offline").returncode != 0:
        desk.apply("--offline")
    assert [row[1] for row in desk.rows("shop.orders")] == ["NEW-1", "NEW-2"]


def test_keeping_both_sides_does_not_double_a_file_that_both_have(warehouse):
    table = spark_table(warehouse)
    for place, own in ((table, "home"), (OLD, "path")):
        warehouse.put(place, batch("copied"), "part-0")
        warehouse.put(place, batch(own), "part-1")
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*MERGE, "both")
    desk.apply("--offline")
    assert ids(desk) == "copied home path"
