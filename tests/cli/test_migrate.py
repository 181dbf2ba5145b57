"""`plan migrate` and its run, judged by fastavro and pyarrow. tests/live/test_iceberg.py has the real engines."""

import json
import os
import re
import struct
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet
import pytest

from compacting import COMPACT
from harness import EXTERNAL, ORDERS, orders
from metastore_dump import ROOT, Storage
from migrating import (
    AGREED,
    MIGRATE,
    OLD_DAYS,
    Column,
    Writer,
    manifest_entries,
    pointer_of,
    random_table,
    untidy,
    verdicts_of,
)
from moving import CLEAN
from repairing import Desk, age, contents, reasons, struck_everywhere, tree


def migrated(warehouse, *options, engines="spark-3.5,trino-434"):
    desk = Desk.on_snapshot(warehouse, engines)
    plan = desk.plan(*MIGRATE, *options)
    assert plan["declined"] == []
    desk.apply("--offline")
    return desk, plan


def entries(desk, warehouse, table="shop.orders"):
    return manifest_entries(warehouse, pointer_of(desk, table))


def by_id(pairs):
    return {pair["key"]: pair["value"] for pair in pairs}


def test_the_metadata_is_true_and_only_what_would_be_misread_is_copied(warehouse):
    table = untidy(warehouse)
    before = tree(warehouse.files)
    desk, plan = migrated(warehouse)
    (verdict,) = plan["verdicts"]
    assert (verdict["verdict"], list(verdict["copied_because"])) == ("with-copies", ["rescaled-decimal"])
    assert verdict["spark_migrate"]["outcome"] == "wrong-answers"
    files = {each["partition"]["dt"]: each for each in entries(desk, warehouse)}
    assert files.keys() == {"1", "a/b", None} and files["1"]["file_path"] == f"{table.storage.location}/dt=1/000000_0"
    copy = warehouse.path(files["a/b"]["file_path"])
    assert pyarrow.parquet.ParquetFile(copy).read()["pay_amount"].to_pylist() == [Decimal("12.50"), None]
    assert (files["a/b"]["file_size_in_bytes"], files["a/b"]["record_count"]) == (copy.stat().st_size, 2)
    assert by_id(files["a/b"]["upper_bounds"]) == {1: b"ORD-2", 2: b"8800456702", 3: (1250).to_bytes(2)}
    assert by_id(files["a/b"]["null_value_counts"]) == {1: 0, 2: 0, 3: 1}
    assert before.items() <= tree(warehouse.files).items()
    metadata = warehouse.path(pointer_of(desk, "shop.orders")).read_text()
    assert json.loads(metadata)["properties"]["comment"] == "all"
    assert "hush" not in metadata + desk.plan_file.read_text()
    assert desk.query("SELECT TBL_TYPE FROM TBLS") == [("EXTERNAL_TABLE",)]
    assert desk.query("SELECT 1 FROM TABLE_PARAMS WHERE PARAM_KEY = 'external.table.purge'") == []
    report = desk.check()
    assert report["findings"] == [] and desk.plan(*MIGRATE)["steps"] == []
    assert (report["summary"]["table_states"]["healthy"], report["summary"]["files"]) == (1, 3)


@pytest.mark.parametrize("seed", range(int(os.environ.get("HIVEMEND_SEEDS", "3"))))
def test_random_tables_keep_their_rows_and_bounds_and_are_undone_exactly(warehouse, seed):
    tables = [random_table(warehouse, f"lake.t{number}", f"{seed}-{number}") for number in range(15)]
    desk = Desk.on_snapshot(warehouse, "spark-3.5")
    start = contents(desk.metastore), tree(warehouse.files)
    assert desk.plan(*MIGRATE, *AGREED)["declined"] == []
    desk.apply("--offline")
    for known in tables:
        files = entries(desk, warehouse, known.name)
        assert sum(each["record_count"] for each in files) == len(known.rows)
        for each in files:
            low, high = (by_id(each[side]).get(1) for side in ("lower_bounds", "upper_bounds"))
            assert low is None or struct.unpack("<i", high)[0] - struct.unpack("<i", low)[0] == each["record_count"] - 1
    assert desk.check()["findings"] == []
    desk.undo()
    assert (contents(desk.metastore), tree(warehouse.files)) == start


@pytest.mark.parametrize(
    ("text", "upper"),
    [
        ("a" * 16, "a" * 16),
        ("a" * 17, "a" * 15 + "b"),
        ("a" + "~" * 20, "b"),
        ("a" + "北" * 20, "b"),
        ("北" * 20, None),
    ],
)
def test_the_bounds_of_long_text_still_hold(warehouse, text, upper):
    warehouse.put(warehouse.table("shop.orders", "note string"), {"note": [text]})
    (entry,) = entries(migrated(warehouse)[0], warehouse)
    assert by_id(entry["upper_bounds"]).get(1) == (upper and upper.encode())
    assert by_id(entry["lower_bounds"]).get(1, b"") <= text.encode()


def test_julian_days_keep_their_names(warehouse):
    names = [date(1, 1, 1), date(200, 3, 1), date(1000, 1, 1), date(1500, 3, 1), date(1582, 10, 4), date(1582, 10, 15)]
    shifts = [-2, 0, 5, 10, 10, 0]
    days = pa.array([name.toordinal() - 719163 + shift for name, shift in zip(names, shifts, strict=True)], pa.int32())
    old = pa.table({"day": days.cast(pa.date32())}).replace_schema_metadata({"org.apache.spark.version": "2.4.6"})
    pyarrow.parquet.write_table(old, warehouse.path(warehouse.table("shop.orders", "day date")) / "old")
    (entry,) = entries(migrated(warehouse)[0], warehouse)
    assert pyarrow.parquet.ParquetFile(warehouse.path(entry["file_path"])).read()["day"].to_pylist() == names


@pytest.mark.parametrize("habit", ["julian", "gregorian", "ancient"])
def test_old_days_in_orc_keep_their_names(warehouse, habit):
    rows = [{"day": day, "at": datetime(2024, 1, 1)} for day in (*OLD_DAYS, date(2024, 1, 1), None)]
    content = Writer("orc", {habit}).write([Column("day", "date"), Column("at", "timestamp")], rows)
    warehouse.put(warehouse.table("shop.orders", "day date; at timestamp", "orc"), content)
    desk, plan = migrated(warehouse)
    assert list(plan["verdicts"][0]["copied_because"]) == ["old-calendar"]
    assert any("filters can miss" in each for each in plan["verdicts"][0]["changes_of_meaning"])
    metadata = json.loads(warehouse.path(pointer_of(desk, "shop.orders")).read_text())
    assert metadata["properties"]["write.format.default"] == "parquet"
    (entry,) = entries(desk, warehouse)
    assert pyarrow.orc.read_table(warehouse.path(entry["file_path"])).to_pylist() == rows
    assert struct.unpack("<i", by_id(entry["lower_bounds"])[1]) == (-719_162 - 64,)
    assert desk.check()["findings"] == []


@pytest.mark.parametrize("layout", ["two-level", "one-level"])
def test_old_lists_get_three_levels(warehouse, layout):
    inner = Column("element", "struct", [Column("fa", "array", [Column("element", "decimal(7,2)")])])
    columns = [Column("plain", "array", [Column("element", "int")]), Column("deep", "array", [inner])]
    rows = [{"plain": [1, 2], "deep": [{"fa": [Decimal("1.5")]}, {"fa": []}]}, {"plain": [], "deep": []}]
    table = warehouse.table("shop.orders", "; ".join(f"{each.name} {each}" for each in columns))
    warehouse.put(table, Writer("parquet", {layout, "rescaled"}).write(columns, rows))
    desk, plan = migrated(warehouse)
    assert "old-lists" in plan["verdicts"][0]["copied_because"]
    copy = pyarrow.parquet.ParquetFile(warehouse.path(entries(desk, warehouse)[0]["file_path"]))
    assert [each.path for each in copy.schema] == ["plain.list.element", "deep.list.element.fa.list.element"]
    assert copy.read().to_pylist() == rows


def test_a_chosen_engine_that_would_lose_the_table_is_named(warehouse):
    content = Writer("orc", set()).write([Column("at", "timestamp")], [{"at": datetime(2024, 1, 1)}])
    warehouse.put(warehouse.table("shop.timed", "at timestamp", "orc"), content)
    warehouse.put(warehouse.table("shop.orders"), orders())
    verdicts = verdicts_of(Desk.on_snapshot(warehouse, "hive-1.2,spark-2.4").plan(*MIGRATE))
    assert verdicts["shop.timed"]["verdict"] == "cannot" and "spark-2.4 cannot" in verdicts["shop.timed"]["reason"]
    assert re.findall(r"\S+(?= can no longer)", " ".join(verdicts["shop.orders"]["changes_of_meaning"])) == ["hive-1.2"]


def test_a_stored_partition_key_is_not_taken_for_a_renamed_column(warehouse):
    table = warehouse.table("shop.orders", f"{ORDERS}; added string", keys="dt string")
    warehouse.put(warehouse.add_partition(table, "dt=1"), orders() | {"dt": ["1", "1"]})
    assert migrated(warehouse)[1]["verdicts"][0]["verdict"] == "as-it-is"


def test_int96_is_copied_only_for_an_engine_that_needs_it(warehouse):
    moments = {"at": [datetime(2024, 1, 2, 3, 4, 5, 678901, UTC)]}
    warehouse.put(warehouse.table("shop.orders", "at timestamp"), moments, use_deprecated_int96_timestamps=True)
    assert Desk.on_snapshot(warehouse, "spark-3.5,trino-476").plan(*MIGRATE)["verdicts"][0]["verdict"] == "as-it-is"
    (warehouse.folder / "metastore.db").unlink()
    (entry,) = entries(migrated(warehouse)[0], warehouse)
    assert pyarrow.parquet.ParquetFile(warehouse.path(entry["file_path"])).read().to_pydict() == moments


def test_each_table_of_a_warehouse_gets_its_verdict(warehouse):
    def table(name, content, *arguments, **options):
        made = warehouse.table(f"shop.{name}", *arguments, **options)
        warehouse.put(made, content)
        return made

    table("plain<b>", orders())
    table("text", "a\n", "a string", "text")
    table("union", {"a": [1]}, "a uniontype<int,string>")
    table("bucketed", orders(), buckets=1)
    table("fine", {"at": pa.array([1], pa.timestamp("ns"))}, "at timestamp")
    table("renamed", {"a": [1], "old": ["x"]}, "a bigint; new string")
    table("unfit", {"a": ["x"]}, "a bigint")
    table("cut", b"PAR1 and no more")
    table("unfinished", orders())
    warehouse.put(f"{ROOT}/shop.db/unfinished", orders(), "b._COPYING_")
    warehouse.table("shop.twin", location=table("shared", orders()).storage.location, parameters=EXTERNAL)
    warehouse.put(warehouse.table("shop.stray", keys="dt string"), orders(), "dt=1/a")
    warehouse.put(warehouse.add_partition(warehouse.table("shop.key", keys="n int"), "n=x"), orders())
    warehouse.add_table("shop.view", Storage(ORDERS), view="SELECT 1")
    desk, start = Desk.on_snapshot(warehouse), tree(warehouse.files)
    verdicts = verdicts_of(desk.plan(*MIGRATE))
    kinds = {
        "as-it-is": "plain<b>",
        "needs-decision": "bucketed fine renamed",
        "needs-repair": "cut key shared stray twin unfit",
        "cannot": "text unfinished union",
    }
    assert {name: each["verdict"] for name, each in verdicts.items()} == {
        f"shop.{name}": kind for kind, names in kinds.items() for name in names.split()
    }
    for name in kinds["needs-decision"].split():
        answer = re.search("hivemend plan (.*)", verdicts[f"shop.{name}"]["reason"])[1]
        assert desk.plan(*answer.split())["declined"] == []
    page = desk.run("plan", *MIGRATE, "--engine", "spark-3.5", "--format", "html").stdout
    assert "plain&lt;b&gt;" in page and "Of 13 tables: 1 as they are" in page
    assert "spark-3.5's own migrate: refused, for buckets" in desk.run("plan", *MIGRATE, "--engine", "spark-3.5").stdout
    assert tree(warehouse.files) == start


def test_a_renamed_column_gets_an_alias_and_a_dropped_namesake_a_copy(warehouse):
    table = warehouse.table("shop.orders", "a bigint; new string")
    warehouse.put(table, {"a": [1], "Old": ["x"]})
    desk, plan = migrated(warehouse, "shop.orders", "--renamed", "old=new")
    assert plan["tables"][0]["migration"]["name_mapping"][1] == {"field-id": 2, "names": ["new", "Old"]}
    desk.undo()
    desk.plan(*MIGRATE, "shop.orders", "--renamed", "old=new", "--renamed", "a=-")
    desk.apply("--offline")
    (entry,) = entries(desk, warehouse)
    assert pyarrow.parquet.ParquetFile(warehouse.path(entry["file_path"])).read().to_pylist() == [
        {"a": None, "new": "x"}
    ]


@pytest.mark.parametrize("command", ["apply", "undo"])
def test_a_kill_at_every_moment_resumes_or_undoes(warehouse, tmp_path, command):
    untidy(warehouse)
    desk = Desk.on_snapshot(warehouse)
    start, rows = (contents(desk.metastore), tree(warehouse.files)), desk.rows("shop.orders", "trino-434")
    desk.plan(*MIGRATE)
    if command == "undo":
        desk.apply("--offline")
    arguments = ("apply", desk.plan_file) if command == "apply" else ("undo", "last")
    for moment in struck_everywhere(desk, warehouse.files, tmp_path / "saved", *arguments, "--offline"):
        if desk.query("SELECT 1 FROM TABLE_PARAMS WHERE PARAM_KEY = 'metadata_location'"):
            assert desk.check()["findings"] == [], moment
        else:
            assert desk.rows("shop.orders", "trino-434") == rows, moment
        if command == "apply" and moment % 2:
            desk.apply("--offline")
            assert len(entries(desk, warehouse)) == 3 and desk.check()["findings"] == [], moment
        desk.run("undo", "last", "--yes", "--offline")
        assert (contents(desk.metastore), tree(warehouse.files)) == start, moment


@pytest.mark.parametrize(
    "late",
    ["dt=1/late", "dt=9/000000_0", ".hive-staging_hive_1/part", "dt=1/_temporary/0/part", "dt=9/.spark-staging-1/part"],
)
def test_a_file_that_came_meanwhile_stops_the_switch(warehouse, late):
    table = untidy(warehouse)
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*MIGRATE)
    warehouse.put(table, orders(), late)
    assert re.search("had . files?, and has|seems to be writing", desk.apply("--offline", code=1))
    assert desk.query("SELECT 1 FROM TABLE_PARAMS WHERE PARAM_KEY = 'metadata_location'") == []


def test_undo_refuses_whenever_it_would_lose_something(warehouse):
    table = untidy(warehouse)
    desk, _ = migrated(warehouse)
    pointer, files = pointer_of(desk, "shop.orders"), tree(warehouse.files)
    desk.sql("UPDATE TABLE_PARAMS SET PARAM_VALUE = PARAM_VALUE || '2' WHERE PARAM_KEY = 'metadata_location'")
    assert "Iceberg has committed" in desk.undo(code=1)
    desk.sql(f"UPDATE TABLE_PARAMS SET PARAM_VALUE = '{pointer}' WHERE PARAM_KEY = 'metadata_location'")
    begun = warehouse.put(table, orders(), "data/00000.parquet")
    assert "an Iceberg writer" in desk.undo(code=1)
    begun.unlink()
    original = warehouse.path(table) / "dt=a%2Fb/000000_0"
    original.rename(warehouse.path(table) / "_aside")
    assert "would lose its rows" in desk.undo(code=1)
    (warehouse.path(table) / "_aside").rename(original)
    desk.sql(
        "INSERT INTO TBLS (TBL_ID, DB_ID, SD_ID, TBL_NAME, TBL_TYPE) "
        "SELECT 999, DB_ID, SD_ID, 'registered', TBL_TYPE FROM TBLS;"
        f"INSERT INTO TABLE_PARAMS VALUES (999, 'metadata_location', '{pointer}')"
    )
    assert "shop.registered" in desk.undo(code=1) and files.items() <= tree(warehouse.files).items()


def test_no_earlier_run_and_no_cleaning_takes_a_file_of_the_snapshot(warehouse):
    table = warehouse.table("shop.orders")
    for number in range(30):
        warehouse.put(table, orders(), str(number))
    age(warehouse.files)
    elsewhere = warehouse.table("shop.far", keys="dt string")
    warehouse.put(
        warehouse.add_partition(elsewhere, "dt=1", Storage(ORDERS, location=f"{ROOT}/shop.db/outside")), orders()
    )
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*COMPACT)
    run = re.search(r"Run (\S+)", desk.apply())[1]
    assert desk.plan(*MIGRATE)["declined"] == []
    desk.apply("--offline")
    desk.sql("DELETE FROM PARTITIONS")
    age(warehouse.files)
    files = tree(warehouse.files)
    assert "Iceberg" in desk.undo(run, code=1)
    assert "Iceberg" in desk.run("purge", run, "--yes", "--retention", 0).stdout
    desk.renew_snapshot()
    assert "/outside" not in str(desk.plan(*CLEAN, "--older-than", 0)["steps"]) and tree(warehouse.files) == files


def test_a_migration_needs_a_format_a_pause_and_whole_tables(warehouse):
    untidy(warehouse)
    desk = Desk.on_snapshot(warehouse)
    for options, words in {
        (): "--to iceberg",
        ("--to", "delta"): "iceberg",
        (*MIGRATE[1:], "--partition", "dt=1"): "whole",
    }.items():
        done = desk.run("plan", "migrate", "--engine", "spark-3.5", *options)
        assert done.returncode == 2 and words in done.stderr
    assert reasons(desk.plan(*MIGRATE)) == "" and "--offline" in desk.apply(code=1)


def test_a_rehearsal_leaves_the_table_alone_and_a_second_apply_does_nothing(warehouse, tmp_path):
    untidy(warehouse)
    desk = Desk.on_snapshot(warehouse)
    start = contents(desk.metastore), tree(warehouse.files)
    desk.plan(*MIGRATE)
    done = desk.run("rehearse", desk.plan_file, "--into", tmp_path / "stage")
    assert done.returncode == 0, done.stdout + done.stderr
    desk.apply("--dry-run")
    assert (contents(desk.metastore), tree(warehouse.files)) == start
    desk.apply("--offline")
    after = contents(desk.metastore), tree(warehouse.files)
    desk.apply("--offline")
    assert (contents(desk.metastore), tree(warehouse.files)) == after


@pytest.mark.parametrize(("engines", "copied"), [("spark-3.5", 0), ("trino-434", 2)])
def test_narrower_numbers_are_copied_only_for_an_engine_that_cannot_filter_them(warehouse, engines, copied):
    table = warehouse.table("shop.orders", "a double; b decimal(24,2)")
    wide = {"a": [1.5], "b": pa.array([1], pa.decimal128(24, 2))}
    for name, narrow in {"a": pa.array([1.5], pa.float32()), "b": pa.array([1], pa.decimal128(9, 2)), "c": [0]}.items():
        warehouse.put(table, wide | {name: narrow}, name)
    assert migrated(warehouse, engines=engines)[1]["verdicts"][0]["copied"]["files"] == copied
