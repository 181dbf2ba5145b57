"""`plan rename`."""

from dataclasses import replace

import pytest

from harness import EXTERNAL, alarms
from metastore_dump import ROOT, Storage
from moving import HOME, OLD, RENAME, batch, ids, spark_table, whole_table
from repairing import THREE_ENGINES, Desk, contents, kinds, reasons, tree


@pytest.mark.parametrize("name", ["shop.sales", "archive.orders"])
def test_name_location_path_and_partitions_move_together(warehouse, name):
    table = whole_table(warehouse)
    for day, place in [(3, f"{HOME}/odd/place"), (4, f"{HOME}_bak/dt=4")]:
        warehouse.put(warehouse.add_partition(table, f"dt={day}", replace(table.storage, location=place)), batch(day))
    warehouse.add_table("shop.recent", Storage("id string"), view="SELECT `orders`.`id` FROM `shop`.`orders`")
    warehouse.table("archive.other")
    desk = Desk.on_snapshot(warehouse)
    start, before, place = contents(desk.metastore), tree(warehouse.files), f"{ROOT}/{name.replace('.', '.db/')}"
    plan = desk.plan("rename", "shop.orders", name)
    assert kinds(plan) == ["move-files", "alter-partitions", "alter-table"]
    assert plan["tables"][0]["details"] == [
        f"name: shop.orders -> {name}",
        f"LOCATION: {HOME} -> {place}",
        f"`path`: {HOME} -> {place}",
        f"3 partitions: {HOME}/... -> {place}/...",
        "outside the directory, and staying there: dt=4",
    ]
    assert "The view shop.recent will break" in plan["tables"][0]["cautions"][0]
    desk.apply("--offline")
    assert [ids(desk, engine, name) for engine in THREE_ENGINES.split(",")] == ["1 2 3 4"] * 3
    assert (
        alarms(desk.check(name)) == []
        and not warehouse.path(HOME).exists()
        and HOME + "/" not in str(contents(desk.metastore))
    )
    assert "applied this plan already" in desk.apply("--offline")
    assert name in desk.run("history", "last", "--format", "markdown", "--samples").stdout
    desk.undo()
    assert (contents(desk.metastore), tree(warehouse.files)) == (start, before)


@pytest.mark.parametrize("options", [{"parameters": EXTERNAL}, {"location": f"{ROOT}/chosen"}])
def test_a_directory_that_hive_would_leave_stays_and_later_rows_go_back_with_the_name(warehouse, options):
    table = warehouse.table("shop.orders", "id string", **options)
    warehouse.put(table, batch(1))
    desk = Desk.on_snapshot(warehouse)
    assert kinds(desk.plan("rename", "SHOP.Orders", "Sales")) == ["alter-table"]
    desk.apply()
    warehouse.put(table, batch(2), "later")
    assert ids(desk, table="shop.sales") == "1 2"
    desk.undo()
    assert ids(desk) == "1 2"


OBSTACLES = {
    "shop.sales exists": lambda w: w.table("shop.sales", location=f"{ROOT}/elsewhere"),
    "shop.db/sales exists": lambda w: w.put(f"{ROOT}/shop.db/sales", "left"),
    "the location of shop.inner": lambda w: w.table("shop.inner", location=f"{HOME}/dt=1"),
    "the location of shop.waits": lambda w: w.add_table(
        "shop.waits", Storage("id string", location=f"{ROOT}/shop.db/sales")
    ),
    "of the kind acid": lambda w: w.put(HOME, "x", "dt=1/base_0000001/bucket_00000"),
}


@pytest.mark.parametrize("reason", OBSTACLES)
def test_a_rename_that_could_harm_is_declined(warehouse, reason):
    whole_table(warehouse)
    OBSTACLES[reason](warehouse)
    plan = Desk.on_snapshot(warehouse).plan(*RENAME)
    assert plan["steps"] == [] and reason in reasons(plan)


def test_a_partition_under_another_name_of_the_host_is_not_left_behind(warehouse):
    table = whole_table(warehouse)
    warehouse.add_partition(
        table, "dt=3", replace(table.storage, location=f"{HOME}/dt=3".replace("nameservice1", "old"))
    )
    assert "dt=3 could not be listed" in reasons(Desk.on_snapshot(warehouse).plan(*RENAME))


def test_a_split_table_is_renamed_only_back_to_where_its_path_is(warehouse):
    warehouse.put(spark_table(warehouse, OLD), batch(1))
    desk = Desk.on_snapshot(warehouse)
    assert "repair that first" in reasons(desk.plan(*RENAME))
    assert "no database nope" in reasons(desk.plan("rename", "shop.orders", "nope.orders"))
    for names in [("shop.nope", "shop.b"), ("shop.orders", "shop.a/../b"), ("shop.orders", "shop.")]:
        assert desk.run("plan", "rename", *names, "--engine", "hive-2.3").returncode == 2
    desk.plan("rename", "shop.orders", "shop.orders_old")
    desk.apply("--offline")
    assert ids(desk, "spark-3.5", "shop.orders_old") == "1"


def test_a_name_that_is_taken_meanwhile_stops_apply_and_undo_before_any_move(warehouse):
    whole_table(warehouse)
    warehouse.table("shop.rival", location=f"{ROOT}/rival")
    desk = Desk.on_snapshot(warehouse)
    desk.sql("ALTER TABLE TBLS ADD CREATE_TIME; UPDATE TBLS SET CREATE_TIME = TBL_ID")
    desk.plan(*RENAME)

    def call_rival(name):
        desk.sql(f"UPDATE TBLS SET TBL_NAME = '{name}' WHERE TBL_ID = (SELECT max(TBL_ID) FROM TBLS)")

    call_rival("sales")
    assert "another table is called shop.sales" in desk.apply("--offline", code=1) and ids(desk) == "1 2"
    call_rival("rival")
    desk.apply("--offline")
    call_rival("orders")
    assert "another table is called shop.orders" in desk.undo(code=1) and ids(desk, table="shop.sales") == "1 2"


def test_undo_does_not_strand_a_later_partition(warehouse):
    whole_table(warehouse)
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*RENAME)
    desk.apply("--offline")
    desk.sql("INSERT INTO PARTITIONS SELECT 99, 'dt=9', SD_ID, TBL_ID FROM TBLS")
    assert "dt=9: it is new" in desk.undo(code=1) and warehouse.path(f"{ROOT}/shop.db/sales").exists()
