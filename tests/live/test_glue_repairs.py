"""Writing to a Data Catalog. moto's own contents judge each undo."""

import random
import shutil
import signal
from dataclasses import replace

import pytest

from cloud import add_partitions, at, desk_on_glue, edit_partition, edit_table, is_write
from cluster import ODD_VALUES, daily_table
from harness import ORDERS, alarms, orders
from lab.servers.glue import DROP, MUTE, THROTTLED
from metastore_dump import ROOT
from moving import RENAME
from repairing import age, kinds, reasons, tree
from rewriting import BACKED_UP, daily, daily_rows

ADD = ("alter", "-e", "ALTER TABLE shop.orders ADD COLUMNS (note string)")
PATIENCE = ("--settle", 0, "--timeout", 1)
STATISTICS = [
    {"ColumnName": "user_id", "ColumnType": "string", "AnalyzedTime": 1.5, "StatisticsData": {"Type": "STRING"}}
]


def with_all_that_hive_lacks(item):
    storage = item["StorageDescriptor"]
    for column in storage["Columns"]:
        column.update(Parameters={"pii": column["Name"]}, Comment="")
    storage.update(AdditionalLocations=["s3://lake/more"], Parameters={"crawled": "1"})
    storage.update(SkewedInfo={"SkewedColumnNames": ["user_id"], "SkewedColumnValueLocationMaps": {"a": "s3://lake/a"}})
    item.update(LastAccessTime=1700000000, Parameters={"team": "财务"})
    item.update({"Description": "Orders", "Retention": 7} if "Name" in item else {})


@pytest.fixture
def sick(glue, warehouse):
    """Stale, missing and unregistered partitions, with statistics and all else that Glue keeps."""
    table = warehouse.table("shop.orders", f"{ORDERS}; note string", keys="dt string")
    for value in ("1", "2", "gone"):
        place = warehouse.add_partition(table, f"dt={value}", replace(table.storage, columns=ORDERS))
        if value != "gone":
            warehouse.put(place, orders() | {"note": ["a", "b"]})
    for value in ODD_VALUES[:3]:
        warehouse.put(table, orders(), f"dt={value}/0")
    age(warehouse.files)
    desk = desk_on_glue(glue, warehouse)
    edit_table(glue, "shop.orders", with_all_that_hive_lacks)
    for value in ("1", "2", "gone"):
        edit_partition(glue, "shop.orders", value, with_all_that_hive_lacks)
        glue.call(
            "UpdateColumnStatisticsForPartition",
            DatabaseName="shop",
            TableName="orders",
            PartitionValues=[value],
            ColumnStatisticsList=STATISTICS,
        )
    return desk


def mend(desk):
    rules = ("partition-columns-stale", "partition-unregistered", "location-missing")
    plan = desk.plan("repair", "shop.orders", *(word for rule in rules for word in ("--rule", rule)))
    assert sorted(kinds(plan)) == ["add-partitions", "alter-partitions", "drop-partitions"], reasons(plan)


def test_a_repair_keeps_what_hive_lacks_and_its_undo_restores_every_field(glue, sick):
    start, versions = glue.contents(), []
    glue.rule = lambda operation, request: versions.append(request["VersionId"]) if operation == "UpdateTable" else None
    mend(sick)
    sick.apply()
    assert alarms(sick.check()) == [] and versions
    after = glue.contents()
    assert after["shop", "orders"] == start["shop", "orders"]
    assert after["shop", "orders", "1"]["StorageDescriptor"]["Columns"].pop() == {"Name": "note", "Type": "string"}
    assert after["shop", "orders", "1"] == start["shop", "orders", "1"]
    assert "AdditionalLocations" not in after["shop", "orders", "a:b"]["StorageDescriptor"]
    sick.undo()
    assert glue.contents() == start


def test_a_dropped_column_comes_back_with_its_parameters_and_statistics(glue, sick):
    mend(sick)
    sick.apply()
    start = glue.contents()
    sick.plan(
        "alter",
        "-e",
        "ALTER TABLE shop.orders REPLACE COLUMNS (order_id string, pay_amount decimal(18,2), note string)",
    )
    output = sick.apply("--offline")
    assert "user_id" not in str(glue.contents()["shop", "orders", "1"]["StorageDescriptor"]["Columns"]), output
    assert ("statistics", "shop", "orders", "1") not in glue.contents()
    assert "extras" not in sick.run("history", "last", "--format", "json").stdout
    sick.undo()
    assert glue.contents() == start


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.exhaustive) for seed in range(1, 6))])
def test_throttling_and_partial_failures_change_nothing(glue, sick, seed):
    start, dice = glue.contents(), random.Random(seed)
    mend(sick)
    struck = set()

    def once(key, chance, error):
        return None if key in struck or dice.random() > chance else struck.add(key) or error

    glue.rule = lambda operation, request: once(operation, 0.3, THROTTLED)
    glue.entry_rule = lambda operation, values: once(
        (operation, *values), 0.6, dice.choice([THROTTLED, "InternalServiceException"])
    )
    sick.apply()
    assert alarms(sick.check()) == [] and len(struck) > 5
    struck.clear()
    sick.undo()
    assert glue.contents() == start


def test_an_entry_that_is_refused_stops_the_run_which_resumes_or_undoes(glue, sick):
    start = glue.contents()
    for resumes in (False, True):
        mend(sick)
        glue.entry_rule = lambda operation, values: (
            "AccessDeniedException" if is_write(operation) and values == ["2"] else None
        )
        assert "the partition 2: AccessDeniedException" in sick.apply(code=1)
        glue.entry_rule = lambda operation, values: None
        if resumes:
            sick.apply()
            assert alarms(sick.check()) == []
        sick.undo()
        assert glue.contents() == start


@pytest.mark.parametrize(
    "fault", ["killed", *(pytest.param(each, marks=pytest.mark.exhaustive) for each in (MUTE, DROP))]
)
def test_a_fault_at_each_write_resumes_or_undoes(glue, sick, fault):
    start = glue.contents()

    def strike(number, *command):
        seen = []
        with sick.start(*command, "--yes", *PATIENCE) as process:

            def rule(operation, request):
                seen.extend([operation] * is_write(operation))
                if is_write(operation) and len(seen) == number:
                    return process.kill() if fault == "killed" else fault

            glue.rule = rule
            output = process.communicate(timeout=120)[0]
        assert process.returncode in (0, 1, -signal.SIGKILL), output
        glue.rule = lambda operation, request: None
        return len(seen) >= number

    for number in range(1, 30):
        struck = False
        for resumes in (True, False):
            mend(sick)
            struck |= strike(number, "apply", sick.plan_file)
            if resumes:
                sick.apply(*PATIENCE)
                assert alarms(sick.check()) == [], number
                struck |= strike(number, "undo", "last", "--offline")
            sick.undo("last", *PATIENCE)
            assert glue.contents() == start, number
        if not struck:
            break
    assert 5 < number < 29


@pytest.mark.parametrize("is_harmless", [True, False])
@pytest.mark.parametrize("operation", ["UpdateTable", "BatchUpdatePartition"])
def test_a_rival_between_a_read_and_its_write_is_never_overwritten(glue, warehouse, operation, is_harmless):
    daily_table(warehouse)
    desk = desk_on_glue(glue, warehouse)
    desk.plan(*ADD)
    change, struck = {"numRows" if is_harmless else "skip.header.line.count": "1"}, []

    def rule(called, request):
        if called != operation or struck or "note" not in str(request):
            return None
        struck.append(called)
        if called == "UpdateTable":
            return edit_table(glue, "shop.orders", lambda table: table["Parameters"].update(change))
        edit_partition(glue, "shop.orders", "1", lambda partition: partition["Parameters"].update(change))
        return THROTTLED

    glue.rule = rule
    output = desk.apply(code=0 if is_harmless else 1)
    item = glue.contents()["shop", "orders", *["1"] * (operation != "UpdateTable")]
    assert item["Parameters"] == change and ("note" in str(item)) == is_harmless
    assert is_harmless or "another writer" in output


def test_a_table_that_lake_formation_has_taken_since_the_plan_is_not_written(glue, sick):
    mend(sick)
    edit_table(glue, "shop.orders", lambda table: table.update(IsRegisteredWithLakeFormation=True))
    assert "Lake Formation" in sick.apply(code=1) and not any(map(is_write, glue.calls))


def test_a_rename_and_columns_from_the_registry_are_declined(glue, warehouse):
    daily_table(warehouse)
    desk, files = desk_on_glue(glue, warehouse), tree(warehouse.files)
    assert "Glue has no rename" in reasons(desk.plan(*RENAME))
    edit_table(
        glue, "shop.orders", lambda table: table["StorageDescriptor"].update(SchemaReference={"SchemaVersionNumber": 1})
    )
    assert "schema registry" in reasons(desk.plan(*ADD)) and tree(warehouse.files) == files


@pytest.mark.parametrize("is_bare", [False, True])
def test_a_rewrite_with_a_backup_table_and_a_relocation_are_undone(glue, warehouse, is_bare):
    daily(warehouse)
    desk = desk_on_glue(glue, warehouse)
    desk.env = at(glue.moto if is_bare else glue)
    start = glue.contents(), tree(warehouse.files)
    desk.plan(*BACKED_UP)
    desk.apply("--offline")
    assert desk.rows("shop.orders") == daily_rows(1, 2)
    desk.undo()
    assert (glue.contents(), tree(warehouse.files)) == start
    shutil.copytree(warehouse.files / "shop.db", warehouse.files / "new.db")
    desk.plan("relocate", f"{ROOT}/shop.db", f"{ROOT}/new.db")
    desk.apply()
    assert "shop.db" not in str(glue.contents())
    desk.undo()
    assert glue.contents() == start[0]


@pytest.mark.parametrize("partitions", [1000, pytest.param(10_000, marks=pytest.mark.exhaustive)])
def test_a_cascade_takes_a_write_for_each_hundred_partitions(glue, warehouse, partitions):
    warehouse.table("shop.orders", keys="dt string")
    desk = desk_on_glue(glue, warehouse)
    add_partitions(glue, "shop.orders", partitions)
    for number in range(partitions):
        (warehouse.files / f"shop.db/orders/dt={number}").mkdir()
    desk.plan(*ADD)
    desk.apply()
    writes = {operation: calls for operation, calls in glue.calls.items() if is_write(operation)}
    assert writes == {"BatchUpdatePartition": partitions // 100, "UpdateTable": 3}
    assert str(glue.contents()).count("'note'") == partitions + 1
