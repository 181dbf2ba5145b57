"""`plan relocate`: what it changes, what it proves first, and what it only names."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from compacting import crowded, small_content
from harness import ORDERS, finding
from metastore_dump import ROOT, Storage
from repairing import Desk, reasons, struck_everywhere

NEW = "hdfs://lake/wh"
RELOCATE = ("relocate", ROOT, NEW)
OTHER_PLACES = f"""
    CREATE TABLE FUNCS AS SELECT CAST(1 AS INT) FUNC_ID, DB_ID, 'tokenize' FUNC_NAME FROM DBS WHERE NAME = 'shop';
    CREATE TABLE FUNC_RU AS SELECT FUNC_ID, '{ROOT}/udf.jar' RESOURCE_URI, CAST(0 AS INT) INTEGER_IDX FROM FUNCS;
    ALTER TABLE SDS ADD IS_STOREDASSUBDIRECTORIES;
    UPDATE SDS SET IS_STOREDASSUBDIRECTORIES = 1 WHERE LOCATION LIKE '%/skewed';
    CREATE TABLE SKEWED_COL_VALUE_LOC_MAP AS SELECT SD_ID, SD_ID STRING_LIST_ID_KID,
        LOCATION || '/id=1' LOCATION FROM SDS WHERE IS_STOREDASSUBDIRECTORIES;"""


class MovedDesk(Desk):
    """The files have been copied, and each prefix leads to its own copy."""

    def __init__(self, warehouse):
        self.__dict__ = Desk.on_snapshot(warehouse).__dict__
        self.new = shutil.copytree(warehouse.files, warehouse.folder / "new")

    def options(self, command=""):
        return [*super().options(), "--map", f"{NEW}={self.new}"]

    def text(self):
        """Every row, in an order of its own."""
        with closing(sqlite3.connect(self.metastore)) as database:
            return sorted(database.iterdump())

    def stale(self):
        return [line for line in self.text() if f"{ROOT}/" in line or f"{ROOT}'" in line]


@pytest.fixture
def desk(warehouse):
    table = crowded(warehouse, serde={"path": f"{ROOT}/shop.db/orders"})
    warehouse.put(
        warehouse.add_partition(table, "dt=3", replace(table.storage, location=f"{ROOT}/far")),
        small_content("parquet", 9),
    )
    warehouse.table("shop.avro", ORDERS, "avro", parameters={"avro.schema.url": f"{ROOT}/s.avsc"})
    warehouse.put(f"{warehouse.table('shop.skewed').storage.location}/id=1", small_content("parquet", 9))
    warehouse.table("shop.spark", location=f"{ROOT}/shop.db/spark-__PLACEHOLDER__", serde={"PATH": f"{ROOT}/far2"})
    warehouse.add_table("shop.sibling", Storage(ORDERS, location=f"{ROOT}2/t"))
    for name in ("s.avsc", "udf.jar", "far2/f"):
        warehouse.put(ROOT, "{}", name)
    desk = MovedDesk(warehouse)
    desk.sql(OTHER_PLACES)
    return desk


def test_every_location_changes_by_whole_components_and_comes_back(desk):
    start, rows = desk.text(), desk.rows("shop.orders")
    assert reasons(desk.plan(*RELOCATE)) == ""
    desk.apply("--dry-run")
    assert desk.text() == start
    desk.apply()
    assert desk.stale() == [] and [line.replace(ROOT, NEW) for line in start if "house2" not in line] == [
        line for line in desk.text() if "house2" not in line
    ]
    assert f"{ROOT}2/t" in "".join(desk.text()) and desk.rows("shop.orders", "spark-3.5") == rows
    assert "applied this plan already" in desk.apply() and desk.plan(*RELOCATE)["steps"] == []
    assert "udf.jar" in desk.run("history", "last").stdout
    assert desk.run("undo", "last", "--yes").returncode == 0 and desk.text() == start


def test_it_finishes_what_metatool_left(desk):
    desk.sql(f"UPDATE SDS SET LOCATION = replace(LOCATION, '{ROOT}/', '{NEW}/')")
    desk.plan(*RELOCATE)
    desk.apply()
    assert desk.stale() == []


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (lambda path: path.unlink(), "is not in"),
        (lambda path: path.write_text("cut"), "another size"),
        (lambda path: path.with_name("more").write_text("x"), "is not in"),
        (lambda path: shutil.rmtree(path.parent), "does not exist"),
    ],
)
def test_a_table_whose_copy_differs_is_declined_by_the_plan_and_again_by_apply(desk, harm, words):
    desk.plan(*RELOCATE, "shop.orders")
    start = desk.text()
    harm(desk.new / "shop.db/orders/dt=2/000001_0")
    assert words in desk.apply(code=1) and desk.text() == start
    plan = desk.plan(*RELOCATE)
    assert [each["table"] for each in plan["declined"]] == ["shop.orders"] and words in reasons(plan)


def test_an_old_prefix_that_cannot_be_reached_is_not_compared_and_the_plan_says_so(desk):
    desk.mapping = None
    plan = desk.plan(*RELOCATE)
    assert reasons(plan) == "" and "No listing was compared" in plan["cautions"][0]
    desk.sql("INSERT INTO PARTITION_PARAMS SELECT PART_ID, 'totalSize', '900' FROM PARTITIONS")
    for path in desk.new.glob("shop.db/orders/dt=2/*"):
        path.unlink()
    assert "holds no data" in reasons(desk.plan(*RELOCATE))


def test_it_is_narrowed_to_tables_and_takes_a_partition_that_came_later(desk, warehouse):
    assert [each["table"] for each in desk.plan(*RELOCATE, "shop.ord*")["tables"]] == ["shop.orders"]
    for top in (warehouse.files, desk.new):
        shutil.copytree(top / "shop.db/orders/dt=1", top / "shop.db/orders/dt=4")
    other = Desk(warehouse.folder / "other", desk.metastore, desk.mapping)
    other.plan("repair", "shop.orders", "--rule", "partition-unregistered", "--quiet-for", 0)
    other.apply()
    desk.apply()
    assert (
        "dt=4" in "".join(desk.text()) and "orders" not in "".join(desk.stale()) and "udf.jar" in "".join(desk.stale())
    )


def test_an_undo_does_not_hide_what_was_written_at_the_new_place(desk):
    desk.plan(*RELOCATE, "shop.orders")
    desk.apply()
    (desk.new / "shop.db/orders/dt=1/later").write_text("x")
    after = desk.text()
    assert "later is not in" in desk.undo(code=1) and desk.text() == after


def test_what_it_cannot_change_is_named(warehouse):
    warehouse.table("shop.ice", parameters={"table_type": "ICEBERG", "metadata_location": f"{ROOT}/shop.db/ice/m.json"})
    warehouse.add_table("shop.view", Storage("id string"), view=f"SELECT id FROM parquet.`{ROOT}/raw`")
    warehouse.table("shop.plain", parameters={"team.input": f"{ROOT}/raw"})
    plan = MovedDesk(warehouse).plan(*RELOCATE)
    assert [each["table"] for each in plan["declined"]] == ["shop.ice", "shop.view"]
    assert "team.input" in plan["tables"][-1]["cautions"][0]


def test_a_new_prefix_inside_the_old_is_applied_once(warehouse):
    crowded(warehouse)
    desk = Desk.on_snapshot(warehouse)
    shutil.copytree(warehouse.files / "shop.db", warehouse.folder / "v2")
    shutil.move(warehouse.folder / "v2", warehouse.files / "shop.db")
    request = ("relocate", f"{ROOT}/shop.db/", f"{ROOT}/shop.db/v2")
    desk.plan(*request)
    desk.apply()
    assert desk.plan(*request)["steps"] == [] and len(desk.rows("shop.orders")) == 12


def test_a_stale_host_leads_to_a_command_that_mends_it(warehouse):
    warehouse.table("shop.orders", location="hdfs://old-nn:8020/user/hive/warehouse/shop.db/orders")
    warehouse.put(f"{ROOT}/shop.db/orders", small_content("parquet", 1))
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*finding(desk.check(), "location-unknown-host")["next_step"].split("hivemend plan ")[1].split())
    desk.apply()
    assert desk.check()["findings"] == [] and len(desk.rows("shop.orders")) == 2


@pytest.mark.parametrize(
    "prefixes", [("/user", NEW), (ROOT, ROOT + "/"), ("s3a://key:hush@b/x", NEW), ("hdfs://", NEW)]
)
def test_a_bad_prefix_is_refused(warehouse, prefixes):
    done = warehouse.run("plan", "relocate", *prefixes)
    assert done.returncode == 2 and "hush" not in done.stderr


@pytest.mark.exhaustive
def test_a_kill_at_any_moment_is_resumed_and_undone(desk, warehouse, tmp_path):
    start = desk.text()
    desk.plan(*RELOCATE, "shop")
    for moment in struck_everywhere(
        desk, warehouse.files, tmp_path / "saved", "apply", desk.plan_file, "--batch-size", 2
    ):
        if moment % 2:
            desk.apply()
            assert len(desk.stale()) == 1, moment  # The default database.
        if desk.run("history", "last").returncode == 0:
            desk.undo()
        assert desk.text() == start, moment
