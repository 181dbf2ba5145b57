"""Repairs that set a property of the table, and rewrites into the encodings that every engine reads."""

from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet
import pytest

from harness import EXTERNAL, alarms
from repairing import Desk, kinds, reasons
from rewriting import is_read_by_all

COLUMNS = "id int; item string; seen timestamp"
ROWS = [["1", "desk", "2024-03-01 08:15:00"], ["2", None, "2024-03-02 09:30:00"], ["3", "rug", "2024-03-03 10:45:00"]]
CLEAN = "".join(",".join(cell or r"\N" for cell in row) + "\n" for row in ROWS)
TABS, WORDS, HEADED = CLEAN.replace(",", "\t"), CLEAN.replace(r"\N", "null"), "id,item,seen\n" + CLEAN
SKIPS = {"skip.header.line.count": "1"}


def sales(warehouse, *contents, file_format="text", parameters=EXTERNAL):
    table = warehouse.table("shop.sales", COLUMNS, file_format, "dt string", parameters, serde={"field.delim": ","})
    for day, content in enumerate(contents):
        warehouse.put(warehouse.add_partition(table, f"dt={day}"), content, "part-m-00000")
    return Desk.on_snapshot(warehouse, "hive-2.3,trino-434")


@pytest.mark.parametrize(
    ("content", "parameters", "rule"),
    [
        (TABS, EXTERNAL, ""),
        (HEADED, EXTERNAL, ""),
        (CLEAN.replace(" ", "T"), EXTERNAL, ""),
        (HEADED, {}, "text-header"),
        (CLEAN, SKIPS, "text-header"),
        (WORDS, {}, "text-null-word"),
    ],
    ids=["delimiter", "header", "timestamps", "header of a managed table", "no header", "null"],
)
def test_a_property_cures_every_partition_and_is_undone(warehouse, content, parameters, rule):
    desk = sales(warehouse, content, content, parameters=parameters)
    before = desk.rows("shop.sales")
    plan = desk.plan("repair", "shop.sales")
    if rule:
        assert (plan["steps"], f"--rule {rule}" in reasons(plan)) == ([], True)
        plan = desk.plan("repair", "shop.sales", "--rule", rule)
    assert {step["evidence"] for step in plan["steps"]} == {"stated" if rule else "proved"}
    desk.apply("--offline")
    assert is_read_by_all(desk, [[*row, day] for row in ROWS for day in "01"], "shop.sales")
    assert alarms(desk.check()) == []
    desk.undo()
    assert desk.rows("shop.sales") == before


def test_the_serde_that_suits_the_input_format_is_set(warehouse):
    columns = {"id": pa.array([1], "int32"), "item": ["desk"]}
    desk = sales(warehouse, columns, file_format="parquet_as_text")
    assert kinds(desk.plan("repair")) == ["alter-table", "alter-partitions"]
    desk.apply("--offline")
    assert is_read_by_all(desk, [["1", "desk", None, "0"]], "shop.sales")
    desk.undo()
    assert alarms(desk.check()) == [("shop.sales", "format-mismatch")]


@pytest.mark.parametrize(
    ("contents", "rule"),
    [
        ((TABS, CLEAN), "text-field-count"),
        ((TABS * 500 + CLEAN,), "text-field-count"),
        ((HEADED, CLEAN), "text-header"),
        ((WORDS * 500 + CLEAN,), "text-null-word"),
    ],
    ids=["a sound partition", "sound last lines", "a file with no header", "late NULLs"],
)
def test_no_property_is_set_that_would_spoil_a_line_that_reads_rightly(warehouse, contents, rule):
    plan = sales(warehouse, *contents).plan("repair", "shop.sales", "--rule", rule)
    assert (plan["steps"], "it is not safe" in reasons(plan)) == ([], True)


def test_strings_alone_do_not_prove_a_delimiter(warehouse):
    warehouse.put(warehouse.table("shop.places", "address string; note string", "text"), "1 High St, Leeds\n" * 9)
    plan = Desk.on_snapshot(warehouse).plan("repair")
    assert (plan["steps"], "--rule text-field-count" in reasons(plan)) == ([], True)


def test_an_undo_spares_files_written_under_the_new_property(warehouse):
    desk = sales(warehouse, TABS)
    desk.plan("repair")
    desk.apply("--offline")
    (warehouse.files / "shop.db/sales/dt=0/000000_0").write_text(TABS)
    assert "other properties" in desk.undo(code=1)


def test_newer_encodings_are_rewritten_when_asked_and_keep_every_value(warehouse):
    moments = [datetime(1969, 12, 31, 23, 59, 59, 125000), None, datetime(2024, 3, 1, 8, 15)]
    columns = {
        "seen": pa.array(moments, pa.timestamp("ns")),
        "hits": pa.array([2**40, 0, None], "uint64"),
        "fee": pa.array([Decimal("-7.25"), None, Decimal("0.10")], pa.decimal128(9, 2)),
        "note": pa.nulls(3),
    }
    table = warehouse.table("shop.frames", "seen timestamp; hits bigint; fee decimal(9,2); note string")
    warehouse.put(table, columns, store_decimal_as_integer=True)
    desk = Desk.on_snapshot(warehouse)
    offer = desk.plan("repair")
    assert (offer["steps"], "--rule engine-cannot-read" in reasons(offer)) == ([], True)
    desk.plan("repair", "shop.frames", "--rule", "engine-cannot-read")
    desk.apply("--offline")
    assert alarms(desk.check()) == []
    (path,) = warehouse.path(table).glob("[!.]*")
    assert pyarrow.parquet.read_table(path).to_pydict() == pa.table(columns).to_pydict()


def test_an_unsigned_value_that_the_column_cannot_hold_stops_the_rewrite(warehouse):
    warehouse.put(warehouse.table("shop.frames", "hits bigint"), {"hits": pa.array([2**63], "uint64")})
    plan = Desk.on_snapshot(warehouse).plan("repair", "shop.frames", "--rule", "engine-cannot-read")
    assert (plan["steps"], "lose values" in reasons(plan)) == ([], True)
