"""Directories: missing, shared, split, orphaned, unregistered, and those of table formats."""

import json
import os

import pytest

from harness import EXTERNAL, ORDERS, alarms, finding, orders, run
from metastore_dump import ROOT, Storage

SPARK = {"spark.sql.sources.provider": "parquet"}


def test_an_unreachable_location_says_which_map_to_give(warehouse):
    warehouse.table("shop.orders")
    done = run("check", "-m", warehouse.dump(), "--format", "json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["complete"], report["findings"]) == (3, False, [])
    assert f"--map {ROOT}=DIRECTORY" in report["not_checked"][0]["reason"]


def test_a_map_to_nowhere_is_refused_rather_than_making_everything_missing(warehouse):
    done = run("check", "-m", warehouse.dump(), "--map", f"{ROOT}={warehouse.files}-typo")
    assert (done.returncode, "No such file" in done.stderr) == (2, True)


@pytest.mark.parametrize("target", ["/nonexistent/mount", "orders"], ids=["dead link", "loop"])
def test_an_unreadable_directory_is_never_missing(warehouse, target):
    path = warehouse.path(warehouse.table("shop.orders"))
    path.rmdir()
    path.symlink_to(target)
    report = warehouse.check()
    assert (report["findings"], report["not_checked"][0]["table"]) == ([], "shop.orders")


def test_a_local_path_of_another_machine_is_not_missing(warehouse):
    warehouse.table("shop.orders", location="file:/nonexistent/orders")
    report = warehouse.check()
    assert (report["findings"], len(report["not_checked"])) == ([], 1)


@pytest.mark.parametrize(
    "spelling",
    [
        ROOT.replace("1/", "1:8020/"),
        ROOT.replace("hdfs://name", "HDFS://NAME"),
        ROOT + "/x/..",
        "/user/hive/warehouse",
        "hdfs:///user/hive//warehouse",
    ],
)
def test_spellings_of_one_directory_are_one_directory(warehouse, spelling):
    warehouse.put(
        warehouse.table("shop.orders", parameters=SPARK, serde={"path": f"{spelling}/shop.db/orders/"}), orders()
    )
    assert [each["rule"] for each in warehouse.check()["findings"]] == ["path-rename-hazard"]


@pytest.mark.parametrize(("outer_parameters", "severity"), [({}, "error"), (EXTERNAL, "note")])
def test_nesting_is_an_error_when_a_drop_would_destroy_it(warehouse, outer_parameters, severity):
    outer = warehouse.table("shop.outer", keys="dt string", parameters=outer_parameters)
    warehouse.table("shop.inner", parameters=EXTERNAL, location=f"{outer.storage.location}/inner")
    found = finding(warehouse.check("shop.inner"), "location-shared")
    assert (found["severity"], "dropping shop.outer destroys" in found["message"]) == (severity, severity == "error")


def test_sharing_is_seen_through_a_link_and_a_partition(warehouse):
    owner = warehouse.table("shop.owner", parameters=EXTERNAL)
    (warehouse.files / "alias").symlink_to(warehouse.path(owner))
    borrower = warehouse.table("shop.borrower", keys="dt string")
    warehouse.add_partition(borrower, "dt=1", Storage(ORDERS, location=f"{ROOT}/alias"))
    assert alarms(warehouse.check()) == [("shop.borrower", "location-shared"), ("shop.owner", "location-shared")]


def test_only_what_nothing_reaches_is_an_orphan(warehouse):
    table = warehouse.table("shop.orders", keys="dt string")
    warehouse.put(
        warehouse.add_partition(table, "dt=1", Storage(ORDERS, location=f"{ROOT}/archive/2024/dt=1")), orders()
    )
    warehouse.put(f"{ROOT}/linked", orders())
    warehouse.path(warehouse.add_partition(table, "dt=2")).symlink_to(warehouse.files / "linked")
    warehouse.table("shop.events", file_format="text", parameters={"avro.schema.url": f"{ROOT}/schemas/events.avsc"})
    warehouse.table("shop.moved", location="hdfs://old-name:9000/user/hive/warehouse/shop.db/moved")
    for directory in ("schemas", "shop.db/moved", ".Trash/x", "shop.db/.hive-staging_1", "archive/2023", "gone.db/t"):
        warehouse.put(f"{ROOT}/{directory}", "12345")
    report = warehouse.check()
    assert set(alarms(report)) == {
        (f"{ROOT}/archive/2023", "orphan-data"),
        (f"{ROOT}/gone.db", "orphan-data"),
        ("shop.moved", "location-unknown-host"),
    }
    orphan = next(each for each in report["findings"] if each["path"] == f"{ROOT}/gone.db")
    assert (orphan["table"], orphan["evidence"]["bytes"], "metastore_copy_age" in orphan["evidence"]) == (None, 5, True)
    assert alarms(warehouse.check("shop.orders")) == []


def test_directories_without_a_partition(warehouse):
    table = warehouse.table("shop.orders", keys="dt string; city string")
    warehouse.put(warehouse.add_partition(table, "dt=1/city=A%2FB"), orders())
    warehouse.put(
        warehouse.add_partition(
            table, "dt=9/city=X", Storage(ORDERS, location=f"{table.storage.location}/dt=1/city=moved")
        ),
        orders(),
    )
    for stray in ("dt=1/city=O%27Neil", "dt=2/city=Lima", "_temporary/0", ".hive-staging/dt=3/city=X"):
        warehouse.put(table, orders(), f"{stray}/000000_0")
    (warehouse.path(table) / "dt=4/city=empty").mkdir(parents=True)
    found = finding(warehouse.check(), "partition-unregistered")
    assert found["partitions"] == ["dt=1/city=O%27Neil", "dt=2/city=Lima"]
    assert r"ADD PARTITION (`dt`='1', `city`='O\'Neil')" in found["next_step"]
    assert finding(warehouse.check("--partition", "dt=2"), "partition-unregistered")["partitions"] == ["dt=2/city=Lima"]


@pytest.mark.parametrize(
    ("names", "severity"), [(["mon=03"], "note"), (["mon=03", "mon=3"], "warning"), (["mon=abc"], "error")]
)
def test_partition_values_in_another_spelling(warehouse, names, severity):
    table = warehouse.table("shop.orders", keys="mon int")
    for name in [*names, "mon=__HIVE_DEFAULT_PARTITION__", "mon=11"]:
        warehouse.add_partition(table, name)
    found = finding(warehouse.check("--depth", "metastore"), "partition-value-noncanonical")
    assert (found["severity"], found["partitions"]) == (severity, names[:1])


TABLE_FORMATS = {
    "acid": ({"transactional": "true"}, "delta_0000001_0000001_0000/bucket_00000"),
    "iceberg": (
        {"table_type": "ICEBERG", "metadata_location": f"{ROOT}/shop.db/orders/metadata/1.metadata.json"},
        "metadata/1.metadata.json",
    ),
    "delta": ({"spark.sql.sources.provider": "DELTA"}, "_delta_log/0.json"),
    "hudi": ({"spark.sql.sources.provider": "hudi"}, ".hoodie/hoodie.properties"),
}


@pytest.mark.parametrize("kind", TABLE_FORMATS)
def test_a_table_format_is_recognised_and_left_alone(warehouse, kind):
    parameters, mark = TABLE_FORMATS[kind]
    table = warehouse.table("shop.orders", "other int", parameters=parameters)
    warehouse.put(table, '{"format-version": 1, "schema": {}}', mark)
    warehouse.put(table, "not even Parquet")
    report = warehouse.check(engines="hive-2.3,trino-434")
    assert (report["findings"], report["complete"], report["recognised"]) == ([], True, {kind: ["shop.orders"]})
    assert kind in warehouse.read("shop.orders")["unknown"]


@pytest.mark.parametrize("kind", TABLE_FORMATS)
@pytest.mark.parametrize("keys", ["", "dt string"])
def test_a_table_format_registered_as_plain_files(warehouse, kind, keys):
    warehouse.put(warehouse.table("shop.orders", keys=keys), "{}", TABLE_FORMATS[kind][1])
    assert alarms(warehouse.check()) == [("shop.orders", "table-format-misregistered")]


@pytest.mark.parametrize("kind", ["iceberg", "delta"])
def test_a_dead_metadata_pointer(warehouse, kind):
    warehouse.table("shop.orders", parameters=TABLE_FORMATS[kind][0])
    assert alarms(warehouse.check()) == [("shop.orders", "table-format-misregistered")]


def test_views_handlers_and_sparks_placeholder_raise_nothing(warehouse):
    warehouse.add_table("shop.view", Storage(ORDERS), view="SELECT 1")
    warehouse.add_table("shop.hbase", Storage(ORDERS), parameters={"storage_handler": "x.HBaseStorageHandler"})
    placeholder = Storage(
        "col array<string>", "sequencefile", f"{ROOT}/shop.db/raw-__PLACEHOLDER__", {"path": f"{ROOT}/raw"}
    )
    warehouse.add_table("shop.raw", placeholder, parameters=EXTERNAL | {"spark.sql.sources.provider": "json"})
    warehouse.put(f"{ROOT}/raw", '{"id": 1}\n')
    report = warehouse.check(engines="spark-3.5")
    assert report["findings"] == []
    assert [line["table"] for line in report["not_checked"] if "infers" in line["reason"]] == ["shop.raw"]


def test_buckets_small_files_and_statistics(warehouse):
    warehouse.put(warehouse.table("shop.bucketed", buckets=4), orders(), "part-0")
    crumbs = warehouse.table("shop.crumbs", parameters={"numRows": "80", "COLUMN_STATS_ACCURATE": "true"})
    for number in range(40):
        warehouse.put(crumbs, orders(), f"part-{number}")
    warehouse.put(warehouse.table("shop.estimated", parameters={"numRows": "9"}), orders())
    retyped = warehouse.table("shop.retyped")
    warehouse.rows["TAB_COL_STATS"].append([retyped.id, "user_id", "bigint", 1, 2, *[None] * 6])
    report = warehouse.check()
    assert alarms(report) == [("shop.bucketed", "bucket-mismatch"), ("shop.retyped", "stats-stale")]
    assert finding(report, "small-files")["evidence"]["files"] == 40


def test_a_pipe_among_the_files_does_not_hang_the_scan(warehouse):
    os.mkfifo(warehouse.path(warehouse.table("shop.orders")) / "pipe")
    assert "not a regular file" in warehouse.check()["not_checked"][0]["reason"]
