"""`rehearse` runs a plan on a copy."""

import pytest

from harness import ORDERS, orders
from metastore_dump import ROOT
from moving import RENAME, whole_table
from repairing import Desk, contents, tree
from rewriting import REWRITE, daily, daily_rows


@pytest.mark.parametrize("file_format", ["parquet", "text"])
def test_it_copies_only_the_chosen_partitions_and_changes_nothing_else(warehouse, tmp_path, file_format):
    daily(warehouse, file_format, [1, 2, 3])
    desk, into = Desk.on_snapshot(warehouse), tmp_path / "a copy"
    desk.plan(*REWRITE)
    before = contents(desk.metastore), tree(warehouse.files)
    report = desk.json("rehearse", desk.plan_file, "--into", into, "--partition", "dt>1")
    assert (contents(desk.metastore), tree(warehouse.files)) == before
    assert desk.run("history", "last").returncode == 2
    assert (report["files"], report["run"]["status"], into.stat().st_mode & 0o777) == (2, "done", 0o700)
    assert [(each["after"], each["compared"], each["changed"]) for each in report["readings"]] == [
        ("4 rows", True, [])
    ] * 3
    copy = Desk(into, into / "metastore.db", f"hdfs://nameservice1={into}/files/hdfs-nameservice1")
    assert copy.rows("shop.orders") == daily_rows(2, 3)
    desk.apply("--offline")


def test_it_shows_what_changes_in_each_engine_and_cells_only_when_asked(warehouse, tmp_path):
    table = warehouse.table("shop.orders", ORDERS, "orc")
    warehouse.put(table, orders("user_id", "order_id", "pay_amount"))
    desk = Desk.on_snapshot(warehouse)
    desk.plan("repair")
    plain = desk.run("rehearse", desk.plan_file, "--into", tmp_path / "one")
    assert plain.returncode == 0 and "2 cells of order_id" in plain.stdout and "ORD-1" not in plain.stdout
    hive, _, trino = desk.json("rehearse", desk.plan_file, "--into", tmp_path / "two", "--samples")["readings"]
    assert hive["changed"] == []
    assert {"column": "order_id", "cells": 2, "before": "8800123401", "after": "ORD-1"} in trino["changed"]


def test_it_registers_only_the_chosen_partitions(warehouse, tmp_path):
    table = daily(warehouse, days=[1])
    for day in (2, 3):
        warehouse.put(f"{table.storage.location}/dt={day}", orders())
    desk = Desk.on_snapshot(warehouse)
    desk.plan("repair", "--rule", "partition-unregistered", "--quiet-for", 0)
    report = desk.json("rehearse", desk.plan_file, "--into", tmp_path / "copy", "--partition", "dt=3")
    assert {(each["before"], each["after"]) for each in report["readings"]} == {("0 rows", "2 rows")}


def test_what_it_cannot_do_is_refused_before_it_copies(warehouse, tmp_path):
    table = whole_table(warehouse)
    desk = Desk.on_snapshot(warehouse)
    desk.plan("alter", "-e", "ALTER TABLE shop.orders ADD COLUMNS (x int)")
    before = tree(tmp_path)
    for arguments, words in [
        ([tmp_path], "new or empty"),
        ([warehouse.path(table) / "copy"], f"inside {ROOT}"),
        ([tmp_path / "copy", "--partition", "dt=9"], "selects no partition"),
    ]:
        done = desk.run("rehearse", desk.plan_file, "--into", *arguments)
        assert done.returncode == 2 and words in done.stderr and tree(tmp_path) == before
    desk.plan(*RENAME)
    assert "--dry-run" in desk.run("rehearse", desk.plan_file, "--into", tmp_path / "copy").stderr
