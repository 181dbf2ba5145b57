"""A command on a few tables reads only what is near them, and says what it would have said after reading all."""

import json
import os
from dataclasses import replace

import pytest

from harness import orders, run
from metastore_dump import ROOT
from repairing import THREE_ENGINES, Desk

PATH = ROOT.removeprefix("hdfs://nameservice1")
HOME = f"{ROOT}/shop.db/orders"
ALIAS = "hdfs://old/data/shop"
NEAR = {
    "same": HOME,
    "slash": f"{HOME}/",
    "inside": f"{HOME}/dt=1",
    "above": f"{ROOT}/shop.db",
    "port": HOME.replace("nameservice1", "NameService1:8020"),
    "no_host": f"{PATH}/shop.db/orders",
    "empty_host": f"hdfs://{PATH}/shop.db/orders",
    "dots": f"{ROOT}/elsewhere/../shop.db/./orders",
    "doubled": f"{ROOT}//shop.db/orders",
    "mapped": f"{ALIAS}/orders",
}


def lay_out(warehouse):
    table = warehouse.table("shop.orders", keys="dt string")
    warehouse.put(warehouse.add_partition(table, "dt=1"), orders())
    warehouse.put(
        warehouse.add_partition(table, "dt=2", replace(table.storage, location=f"{ROOT}/loose/two")), orders()
    )
    for name in ("orders2", "order", "far"):
        warehouse.table(f"shop.{name}")
    return table


def both(warehouse, *command):
    """From a snapshot, which is searched, and from a dump, which is read whole."""
    desk = Desk.on_snapshot(warehouse)
    options = ["--map", desk.mapping, "--map", f"{ALIAS}={warehouse.files}/shop.db", "--format", "json"]
    answers = [
        json.loads(run(*command, "-m", metastore, *options, "--engine", THREE_ENGINES).stdout)
        for metastore in (desk.metastore, warehouse.dump())
    ]
    assert answers[0] == answers[1]
    return answers[0]


def names_the_other(answer):
    return any("other.t" in json.dumps(each) for each in answer["findings"])


@pytest.mark.parametrize("way", [*NEAR, "link", "partition", "path", "on_our_partition"])
def test_a_table_that_shares_the_place_is_found_however_it_is_spelt(warehouse, way):
    lay_out(warehouse)
    link = warehouse.folder / "link"
    link.symlink_to(warehouse.path(HOME))
    location = (NEAR | {"link": f"file:{link}", "on_our_partition": f"{ROOT}/loose"}).get(way)
    serde = {"path": HOME} if way == "path" else {}
    parameters = {"spark.sql.sources.provider": "parquet"} if way == "path" else None
    other = warehouse.table("other.t", keys="k int", parameters=parameters, location=location, serde=serde)
    if way == "partition":
        warehouse.add_partition(other, "k=1", replace(other.storage, location=f"{HOME}/dt=1"))
    assert names_the_other(both(warehouse, "explain", "shop.orders"))
    both(warehouse, "preview", "-e", "DROP TABLE shop.orders")


def test_a_statement_that_leads_elsewhere_has_the_rest_read(warehouse):
    lay_out(warehouse)
    other = warehouse.table("other.t")
    warehouse.put(other, orders())
    moved = f"ALTER TABLE shop.far SET LOCATION '{other.storage.location}'"
    assert names_the_other(both(warehouse, "preview", "-e", moved))
    refused = both(warehouse, "preview", "-e", "ALTER TABLE shop.far RENAME TO other.t")
    assert [each["rule"] for each in refused["findings"]] == ["statement-refused"]


def test_views_are_followed_through_each_other(warehouse):
    table = lay_out(warehouse)
    for name, query in {
        "a": "SELECT o.user_id FROM `shop`.`ORDERS` o JOIN shop.far f ON o.order_id = f.order_id",
        "b": "SELECT user_id FROM bi.a",
        "c": "SELECT user_id FROM shop.orders2",
    }.items():
        warehouse.add_table(f"bi.{name}", replace(table.storage, columns="user_id string", location=None), view=query)
    assert [each["name"] for each in both(warehouse, "explain", "shop.orders")["consumers"]] == ["bi.a", "bi.b"]
    renamed = both(warehouse, "preview", "-e", "ALTER TABLE shop.orders CHANGE user_id uid string CASCADE")
    assert "view-broken" in [each["rule"] for each in renamed["findings"]]


def test_tables_altered_at_the_same_time_are_still_named(warehouse):
    def altered(at):
        return {"last_modified_time": str(at), "last_modified_by": "etl"}

    broken = warehouse.table("shop.orders", "order_id string; user_id int", parameters=altered(1_700_000_000))
    os.utime(warehouse.put(broken, orders("order_id", "user_id")), (0, 1_699_000_000))
    warehouse.table("far.with_it", parameters=altered(1_700_000_100))
    warehouse.table("far.later", parameters=altered(1_700_009_000))
    said = json.dumps(both(warehouse, "explain", "shop.orders")["timeline"])
    assert "far.with_it" in said and "far.later" not in said


def test_a_mistyped_name_is_compared_with_every_table(warehouse):
    lay_out(warehouse)
    assert "shop.orders2" in Desk.on_snapshot(warehouse).run("explain", "shop.orders22").stderr
