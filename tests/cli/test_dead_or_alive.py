"""`plan clean` takes only what is shown to be dead, and no move breaks another reader of the files."""

import json
import random
import time

import pytest

from harness import orders
from metastore_dump import ROOT
from moving import CLEAN, RENAME
from repairing import Desk, age, reasons
from rewriting import REWRITE
from simulator.references import HOME, References

WAYS = ["view", "parameter", "pattern", "manifest", "table_format", "alias", "state"]


def cleaned(warehouse):
    age(warehouse.files)
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*CLEAN)
    desk.apply()
    desk.purge()


@pytest.mark.parametrize("way", WAYS)
def test_a_directory_stays_whichever_way_it_is_reached(warehouse, way):
    references = References(warehouse, random.Random(way))
    for name in (f"x{number:03}.v1" for number in range(12)):
        references.live.append(references.fill(name))
        getattr(references, way)(name)
    cleaned(warehouse)
    assert all(path.exists() for path in references.live) and not any(path.exists() for path in references.dead)


def test_odd_names_and_unregistered_acid_data_stay(warehouse):
    garbled = "café".encode().decode("latin-1")
    live = [
        warehouse.put(warehouse.table("shop.t", location=f"{HOME}/{garbled}"), orders()),
        warehouse.put(f"{HOME}/acid/delta_123456789_123456789_0000", orders(), "bucket_00000"),
    ]
    dead = warehouse.put(f"{HOME}/dropped", orders())
    cleaned(warehouse)
    assert all(path.exists() for path in live) and not dead.exists()


@pytest.mark.parametrize(("days_ago", "is_taken"), [(None, False), (40, False), (1, True)])
def test_a_cut_dump_or_one_older_than_the_directory_shows_nothing_dead(warehouse, days_ago, is_taken):
    warehouse.put(warehouse.table("shop.orders"), orders())
    warehouse.put(f"{HOME}/unknown", orders())
    age(warehouse.files)
    dump = warehouse.dump()
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(time.time() - (days_ago or 0) * 86400))
    text = dump.read_text().replace("-- Dump completed", f"-- Dump completed on {when}" if days_ago else "")
    dump.write_text(text if days_ago else text.replace("-- MySQL dump 10.13", ""))
    desk = Desk(warehouse.folder, dump, f"{ROOT}={warehouse.files}")
    assert ("dfs -mv" in desk.run("plan", *CLEAN, "--emit", "sql", "--engine", "hive-2.3").stdout) == is_taken


@pytest.mark.parametrize("request_", [RENAME, REWRITE])
@pytest.mark.parametrize("is_registered", [True, False])
def test_files_that_a_clone_reads_are_neither_moved_nor_rewritten(warehouse, request_, is_registered):
    warehouse.put(warehouse.table("shop.orders"), orders())
    assert Desk.on_snapshot(warehouse).plan(*request_)["steps"]
    if is_registered:
        warehouse.table("shop.clone", parameters={"spark.sql.sources.provider": "delta"})
    warehouse.put(f"{HOME}/clone", json.dumps({"add": {"path": f"{HOME}/orders/000000_0"}}), "_delta_log/0.json")
    plan = Desk.on_snapshot(warehouse).plan(*request_)
    assert plan["steps"] == [] and "metadata" in reasons(plan)
