"""A repair rests on what is proved or stated. Each near proof is declined, beside a case that is still done."""

import json
import os
import random
import uuid
from dataclasses import replace
from decimal import Decimal

import pyarrow as pa
import pytest

from harness import EXTERNAL, alarms, orders
from metastore_dump import SCHEMA, Storage
from repairing import Desk, age, contents, kinds, reasons

MANY = 5000  # More rows than any sample.


def lines(rows):
    return "".join("\x01".join(map(str, row)) + "\n" for row in rows)


def grades(plan):
    return {step["evidence"] for step in plan["steps"] if step["kind"] != "reset-statistics"}


def promises(plan):
    return {each["after"] for each in plan["tables"][0]["reads"]}


def test_values_prove_an_order_only_if_each_moved_column_rules_out_its_field(warehouse):
    sure = [(f"2024-05-{n % 28 + 1:02}", n) for n in range(MANY)]
    warehouse.put(warehouse.table("shop.sure", "qty bigint; day date", "text"), lines(sure))
    warehouse.put(warehouse.table("shop.late", "qty bigint; day date", "text"), lines([*sure, (7, "2024-05-01")]))
    new_keys = [(uuid.UUID(int=n * 7919), 13800000000 + n) for n in range(MANY)]
    warehouse.put(warehouse.table("shop.new_keys", "id bigint; phone string", "text"), lines(new_keys))
    desk = Desk.on_snapshot(warehouse)
    plan = desk.plan("repair")
    assert {step["table"] for step in plan["steps"]} == {"shop.sure"}
    assert (grades(plan), promises(plan)) == ({"proved"}, {"right"})
    plan = desk.plan("repair", "shop.new_keys", "--file-columns", "phone,id")
    assert (grades(plan), promises(plan)) == ({"stated"}, {"as you stated"})


@pytest.mark.parametrize("written", [1000, 3000])
def test_a_stale_list_proves_nothing_whenever_the_table_was_altered(warehouse, written):
    table = warehouse.table(
        "shop.t", "seller string; buyer string", "text", "dt string", {"last_modified_time": "2000"}
    )
    place = warehouse.add_partition(table, "dt=1", replace(table.storage, columns="buyer string; seller string"))
    os.utime(warehouse.put(place, "a1\x01b2\n" * 9), (written, written))
    desk = Desk.on_snapshot(warehouse)
    plan = desk.plan("repair")
    assert plan["steps"] == [] and "--file-columns" in reasons(plan)
    desk.plan("repair", "shop.t", "--file-columns", "buyer,seller")
    desk.apply("--offline")
    found = desk.json("read", "shop.t", "--engine", "hive-2.3")
    assert dict(zip(found["columns"], found["rows"][0], strict=True)) == {"buyer": "a1", "seller": "b2", "dt": "1"}


def test_a_stated_order_that_fits_worse_than_the_present_one_is_refused(warehouse):
    rows = [(n, n) for n in range(MANY)] + [(n, f"A{n}") for n in range(MANY)]
    warehouse.put(warehouse.table("shop.t", "id bigint; code string", "text"), lines(rows))
    plan = Desk.on_snapshot(warehouse).plan("repair", "shop.t", "--file-columns", "code,id")
    assert plan["steps"] == [] and "5,000 values would not fit" in reasons(plan)


@pytest.mark.parametrize("first_wide", [2, 3, 5])
def test_blame_does_not_go_by_the_majority(warehouse, first_wide):
    pick = random.Random(first_wide)
    table = warehouse.table("shop.t", "id bigint; city string; street string; phone string", "text", "dt string")
    for day in range(1, 6):
        province = [["Bavaria"], ["Hesse"]] if day >= first_wide else [[]]
        rows = [
            [n, *pick.choice(province), pick.choice(["Ulm", "Bonn"]), f"Main Street {n}", 4915100000000 + n]
            for n in range(200)
        ]
        warehouse.put(warehouse.add_partition(table, f"dt={day}"), lines(rows))
    found = [each for each in warehouse.check()["findings"] if each["severity"] != "note"]
    assert {name for each in found for name in each["partitions"]} == {f"dt={day}" for day in range(first_wide, 6)}


NARROWINGS = [
    ("bigint", "int", 7, 2**40),
    ("string", "varchar(4)", "abc", "abcdefgh"),
    ("string", "bigint", "12", "n/a"),
    ("decimal(18,4)", "decimal(18,2)", Decimal("1.2500"), Decimal("1.2345")),
]


@pytest.mark.parametrize(("wide", "narrow", "usual", "odd"), NARROWINGS)
@pytest.mark.parametrize("file_format", ["text", "orc"])
def test_narrowing_reads_every_row_of_every_file(warehouse, file_format, wide, narrow, usual, odd):
    kind = pa.decimal128(18, 4) if "decimal" in wide else None
    for name, last in (("fits", usual), ("odd", odd)):
        table = warehouse.table(f"shop.{name}", f"v {wide}", file_format)
        for number in range(12):
            values = [usual] * MANY + [last if number == 10 else usual]
            content = lines(zip(values)) if file_format == "text" else {"v": pa.array(values, kind)}
            warehouse.put(table, content, f"{number:06}_0")
    desk = Desk.on_snapshot(warehouse, "hive-2.3")
    assert grades(desk.plan("alter", "-e", f"ALTER TABLE shop.fits CHANGE v v {narrow}")) == {"proved"}
    plan = desk.plan("alter", "-e", f"ALTER TABLE shop.odd CHANGE v v {narrow}")
    assert plan["steps"] == [] and "000010_0" in reasons(plan)


@pytest.mark.parametrize(
    ("change", "usual", "odd"), [("CHANGE n n bigint", (1,), (2**40,)), ("ADD COLUMNS (m int)", (1,), (1, 2))]
)
def test_an_undo_that_narrows_or_drops_reads_every_later_row(warehouse, change, usual, odd):
    table = warehouse.table("shop.t", "n int", "text")
    warehouse.put(table, "1\n")
    desk = Desk.on_snapshot(warehouse, "hive-2.3")
    start = contents(desk.metastore)
    desk.plan("alter", "-e", f"ALTER TABLE shop.t {change}")
    desk.apply("--offline")
    warehouse.put(table, lines([usual] * MANY + [odd]), "later")
    assert "later" in desk.undo(code=1)
    warehouse.put(table, lines([usual] * MANY), "later")
    desk.undo()
    assert contents(desk.metastore) == start


def test_a_partition_is_not_registered_while_young_being_written_or_once_dropped(warehouse, monkeypatch):
    table = warehouse.table("shop.orders", keys="dt string", parameters=EXTERNAL)
    for name in ("sound", "dropped", "copying", "staging"):
        warehouse.put(table, orders(), f"dt={name}/000000_0")
    warehouse.put(table, orders(), "dt=copying/000001_0._COPYING_")
    warehouse.put(table, orders(), "dt=staging/.hive-staging_hive_1/-ext-10000/000000_0")
    age(warehouse.files)
    warehouse.put(table, orders(), "dt=young/000000_0")
    monkeypatch.setitem(SCHEMA, "NOTIFICATION_LOG", "NL_ID EVENT_ID EVENT_TIME EVENT_TYPE DB_NAME TBL_NAME MESSAGE")
    message = json.dumps({"partitions": [{"dt": "dropped"}]})
    warehouse.rows["NOTIFICATION_LOG"].append([1, 1, 2**31 - 1, "DROP_PARTITION", "shop", "orders", message])
    desk = Desk.on_snapshot(warehouse)
    desk.plan("repair", "shop")
    desk.apply()
    assert desk.query("SELECT PART_NAME FROM PARTITIONS") == [("dt=sound",)]


@pytest.mark.parametrize(
    ("file_format", "key", "engine"),
    [("parquet", "parquet.column.index.access", "hive-4.0"), ("orc", "orc.force.positional.evolution", "spark-3.5")],
)
def test_a_table_property_that_asks_for_positions_is_obeyed(warehouse, file_format, key, engine):
    for name, parameters in (("plain", {}), ("steered", {key: "true"})):
        table = warehouse.table(f"shop.{name}", "seller string; buyer string", file_format, parameters=parameters)
        warehouse.put(table, {"buyer": ["B"], "seller": ["S"]})
    desk = Desk.on_snapshot(warehouse, engine)
    assert (desk.rows("shop.plain", engine), desk.rows("shop.steered", engine)) == ([["S", "B"]], [["B", "S"]])
    assert alarms(desk.check()) == [("shop.steered", "column-misbound")]


@pytest.mark.parametrize("owner", ["table", "serde", "partition"])
def test_a_property_that_is_not_modelled_makes_the_table_unknown(warehouse, owner):
    steering = {owner: {"textinputformat.record.delimiter": ";"}}
    serde = {"field.delim": ","} | steering.get("serde", {})
    table = warehouse.table("shop.t", "a string; b string", "text", "dt string", steering.get("table"), serde=serde)
    warehouse.put(warehouse.add_partition(table, "dt=1", parameters=steering.get("partition")), "a,1;b,2;")
    desk = Desk.on_snapshot(warehouse)
    plan = desk.plan("reorder", "shop.t", "--columns", "b,a")
    assert plan["steps"] == [] and "record.delimiter" in reasons(plan)
    assert "record.delimiter" in str(desk.check()["not_checked"])


def test_hive_2_1_reads_orc_by_position_and_is_repaired(warehouse):
    warehouse.rows["VERSION"][0][1] = "2.1.1-cdh6.3.2"
    warehouse.put(warehouse.table("shop.t", "seller string; buyer string", "orc"), {"buyer": ["B"], "seller": ["S"]})
    desk = Desk.on_snapshot(warehouse, "hive-2.1")
    assert "hive-2.1" in desk.json("check")["engines"] and desk.rows("shop.t", "hive-2.1") == [["B", "S"]]
    assert kinds(desk.plan("repair")) == ["alter-table"]


def test_narrowing_does_not_trust_a_partitions_old_order(warehouse):
    table = warehouse.table("shop.orders", "name string; phone string", "text", "dt string")
    loaded_again = warehouse.add_partition(table, "dt=1", Storage("phone string; name string", "text"))
    warehouse.put(loaded_again, "a\x01b\n" * 500 + "a\x01far too long for it\n")
    plan = Desk.on_snapshot(warehouse).plan("alter", "-e", "ALTER TABLE shop.orders CHANGE phone phone varchar(12)")
    assert (plan["steps"], "phone" in reasons(plan)) == ([], True)


def test_a_column_that_is_fed_from_another_keeps_its_type(warehouse):
    warehouse.put(warehouse.table("shop.orders", "m bigint; n int", "orc"), {"n": pa.array([1], "int32"), "m": [2]})
    plan = Desk.on_snapshot(warehouse).plan("alter", "-e", "ALTER TABLE shop.orders CHANGE n n bigint")
    assert (plan["steps"], "before you change its type" in reasons(plan)) == ([], True)
