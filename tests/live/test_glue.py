"""Reading a Data Catalog."""

import json
import os
import time
from itertools import count

import pytest

from cloud import GLUE, add_partitions, at, desk_on_glue, edit_table, is_write
from cluster import CORPUS, DATABASE_ONLY, IMPATIENT, check, daily_table, reasons, refusal, site, verdicts
from harness import EXTERNAL, alarms, finding, orders, run
from lab.servers.glue import DROP, THROTTLED
from lab.servers.glue_import import import_into_glue
from lab.servers.moto import ACCOUNT
from metastore_dump import ROOT
from repairing import age
from repairing import reasons as declined

FACTORY = {
    "hive.metastore.client.factory.class": "com.amazonaws.glue.catalog.metastore.AWSGlueDataCatalogHiveClientFactory"
}
OTHER_ACCOUNT = "210987654321"


def test_the_corpus_gives_the_findings_of_its_dump_in_pages_and_under_throttling(glue, corpus, visible):
    import_into_glue(glue, CORPUS)
    numbers = count()
    glue.page_size, glue.rule = (
        2,
        lambda operation, request: {3: THROTTLED, 20: DROP, 40: "InternalServiceException"}.get(next(numbers)),
    )
    report = check("-m", GLUE, "--map", corpus.mapping, env=at(glue))
    assert verdicts(report, DATABASE_ONLY) == visible and not any(map(is_write, glue.calls))


def test_bare_moto_gives_them_too_but_for_column_statistics(glue, corpus, visible):
    import_into_glue(glue, CORPUS)
    report = check("-m", GLUE, "--map", corpus.mapping, env=at(glue.moto))
    found = verdicts(report, DATABASE_ONLY)
    assert (
        all('"stats-stale"' in visible[key] for key in visible if found.get(key) != visible[key])
        and found.keys() <= visible.keys()
    )


def test_a_snapshot_reads_alike_and_diff_compares_it_with_the_hive_metastore(glue, corpus, visible, tmp_path):
    import_into_glue(glue, CORPUS)
    assert run("snapshot", "-m", GLUE, "-o", tmp_path / "glue.db", env=at(glue)).returncode == 0
    assert verdicts(check("-m", tmp_path / "glue.db", "--map", corpus.mapping), DATABASE_ONLY) == visible
    assert run("diff", tmp_path / "glue.db", GLUE, env=at(glue)).returncode == 0
    edit_table(glue, "field.parquet_column_renamed", lambda table: table["StorageDescriptor"]["Columns"].reverse())
    changes = json.loads(run("diff", CORPUS, GLUE, "--format", "json", env=at(glue)).stdout)["changes"]
    # Glue cannot number two columns alike, or skip a number.
    assert {each["table"] for each in changes if "index" not in str(each["table"])} == {"field.parquet_column_renamed"}


def test_emr_site_files_choose_glue_and_athena_is_assumed(glue, warehouse, tmp_path):
    daily_table(warehouse)
    desk = desk_on_glue(glue, warehouse)
    conf = site(
        tmp_path / "conf",
        hive=FACTORY | {"hive.metastore.uris": "thrift://localhost:1", "hive.metastore.glue.catalogid": ACCOUNT},
    )
    assert "set AWS_REGION" in refusal(*conf, env=at(glue))
    asked = []
    glue.rule = lambda operation, request: asked.append(request["CatalogId"])
    done = run("check", *conf, "--map", desk.mapping, "--format", "json", env=at(glue) | {"AWS_REGION": "us-east-1"})
    assert done.returncode == 0 and "athena-3" in str(json.loads(done.stdout)["engines"]) and set(asked) == {ACCOUNT}


def test_mistakes_are_refused_with_their_cause(glue, tmp_path):
    assert "no region of AWS" in refusal("-m", "glue://evil.example.com/", env=at(glue))
    assert "no database" in refusal("-m", GLUE, env=at(glue))
    assert "no AWS credentials" in refusal("-m", GLUE, env=at(glue) | {"AWS_ACCESS_KEY_ID": "", "HOME": tmp_path})
    glue.rule = lambda operation, request: "AccessDeniedException"
    assert "GetDatabases at http://127.0.0.1" in refusal("-m", GLUE, env=at(glue))


@pytest.mark.parametrize(
    ("operation", "fault"),
    [("GetPartitions", THROTTLED), ("GetPartitions", "AccessDeniedException"), ("GetTables", "AccessDeniedException")],
)
def test_what_cannot_be_read_makes_nothing_unregistered_or_an_orphan(glue, warehouse, operation, fault):
    daily_table(warehouse, values=range(9))
    age(warehouse.files)
    desk = desk_on_glue(glue, warehouse)
    glue.page_size = 1
    glue.rule = lambda called, request: (
        fault
        if called == operation
        and (called == "GetTables" or "NextToken" in request or request.get("Segment", {}).get("SegmentNumber") == 3)
        else None
    )
    report = desk.check(*IMPATIENT)
    assert report["findings"] == [] and not report["complete"]
    assert desk.plan("clean", "--root", ROOT, "--glue-sees-all", *IMPATIENT)["steps"] == []


@pytest.mark.parametrize("partitions", [12_000, pytest.param(100_000, marks=pytest.mark.exhaustive)])
def test_partitions_come_a_thousand_to_a_call(glue, warehouse, partitions):
    warehouse.table("shop.orders", "id string", keys="dt string")
    desk = desk_on_glue(glue, warehouse)
    add_partitions(glue, "shop.orders", partitions)
    assert desk.check("--depth", "metastore")["summary"]["partitions"] == partitions
    assert glue.calls.total() <= partitions // 1000 + 20


def test_what_a_crawler_leaves_is_no_fault(glue, warehouse):
    for name in ("one", "two"):
        warehouse.table(f"shop.{name}", location=f"{ROOT}/shop.db/one")
    warehouse.put(f"{ROOT}/shop.db/one", orders())
    desk = desk_on_glue(glue, warehouse)
    edit_table(
        glue,
        "shop.one",
        lambda table: table.update(
            TableType="EXTERNAL_TABLE", Parameters={"classification": "parquet", "recordCount": "9"}
        ),
    )
    edit_table(glue, "shop.two", lambda table: table.pop("TableType"))
    columns = [{"Name": "id", "Type": "int"}]
    for name, storage in {
        "jdbc": {"Location": "shop.public.users", "Columns": columns},
        "dynamo": {"Location": "arn:aws:dynamodb:us-east-1:1:table/t"},
        "bare": None,
    }.items():
        glue.moto.glue(
            "CreateTable",
            DatabaseName="shop",
            TableInput={"Name": name} | ({"StorageDescriptor": storage} if storage else {}),
        )
    glue.moto.glue("CreateDatabase", DatabaseInput={"Name": "nowhere"})
    report = desk.check()
    assert (alarms(report), report["not_checked"], report["summary"]["tables"]) == ([], [], 5)


def test_a_resource_link_is_judged_once_and_not_written(glue, warehouse):
    table = warehouse.table("shop.orders", "id string; total string", parameters=EXTERNAL)
    warehouse.put(table, {"id": ["a"], "amount": ["1"]})
    desk = desk_on_glue(glue, warehouse)
    shared = glue.moto.glue("GetTable", DatabaseName="shop", Name="orders")["Table"]["StorageDescriptor"] | {
        "Location": f"{ROOT}/shop.db/theirs"
    }
    warehouse.put(shared["Location"], {"id": ["a"], "amount": ["1"]})
    glue.moto.glue("CreateDatabase", CatalogId=OTHER_ACCOUNT, DatabaseInput={"Name": "far"})
    glue.moto.glue(
        "CreateTable",
        CatalogId=OTHER_ACCOUNT,
        DatabaseName="far",
        TableInput={"Name": "t", "StorageDescriptor": shared},
    )
    for name, (catalog, database, target) in {
        "home": (ACCOUNT, "shop", "orders"),
        "away": (OTHER_ACCOUNT, "far", "t"),
        "dead": (ACCOUNT, "shop", "gone"),
    }.items():
        glue.moto.glue(
            "CreateTable",
            DatabaseName="shop",
            TableInput={"Name": name, "TargetTable": {"CatalogId": catalog, "DatabaseName": database, "Name": target}},
        )
    for name, (catalog, database) in {"ours": (ACCOUNT, "shop"), "theirs": (OTHER_ACCOUNT, "far")}.items():
        glue.moto.glue(
            "CreateDatabase",
            DatabaseInput={"Name": name, "TargetDatabase": {"CatalogId": catalog, "DatabaseName": database}},
        )
    age(warehouse.files)
    report = desk.check()
    assert sorted(alarms(report)) == [("shop.away", "column-reads-null"), ("shop.orders", "column-reads-null")]
    assert "location-shared" not in str(report["findings"]) and [each["table"] for each in report["not_checked"]] == [
        "shop.dead"
    ]
    assert "resource link" in declined(desk.plan("alter", "-e", "ALTER TABLE shop.away ADD COLUMNS (note string)"))


def test_what_lake_formation_may_hide_is_no_fault_no_garbage_and_not_written(glue, warehouse):
    warehouse.put(warehouse.table("hr.pay", "name string; grade int", "text"), "ann\x0190000.5\x013\n" * 50)
    warehouse.put(f"{ROOT}/hr.db/hidden", orders())
    age(warehouse.files)
    desk = desk_on_glue(glue, warehouse)
    assert "--glue-sees-all" in declined(desk.plan("clean", "--root", ROOT))
    assert len(alarms(desk.check("hr.pay"))) > 0 and desk.plan("clean", "--root", ROOT, "--glue-sees-all")["steps"]
    edit_table(glue, "hr.pay", lambda table: table.update(IsRegisteredWithLakeFormation=True))
    report = desk.check()
    assert report["findings"] == [] and reasons(report).count("Lake Formation") == 2
    assert "Lake Formation" in desk.apply("--offline", code=1) and (warehouse.files / "hr.db/hidden").exists()
    for request in (
        ("clean", "--root", ROOT, "--glue-sees-all"),
        ("alter", "-e", "ALTER TABLE hr.pay ADD COLUMNS (a int)"),
    ):
        plan = desk.plan(*request)
        assert plan["steps"] == [] and "Lake Formation" in declined(plan)


def test_what_only_glue_names_is_not_garbage(glue, warehouse):
    warehouse.table("shop.orders")
    for name in ("more", "jars", "dead"):
        warehouse.put(f"{ROOT}/shop.db/{name}", orders())
    age(warehouse.files)
    desk = desk_on_glue(glue, warehouse)
    edit_table(
        glue,
        "shop.orders",
        lambda table: table["StorageDescriptor"].update(AdditionalLocations=[f"{ROOT}/shop.db/more"]),
    )
    glue.functions["shop"] = [{"FunctionName": "f", "ResourceUris": [{"Uri": f"{ROOT}/shop.db/jars/000000_0"}]}]
    assert [step["table"] for step in desk.plan("clean", "--root", ROOT, "--glue-sees-all")["steps"]] == [
        f"{ROOT}/shop.db/dead"
    ]


def test_table_versions_show_a_swap_of_columns_that_look_alike(glue, warehouse):
    path = warehouse.put(
        warehouse.table("shop.trips", "origin string; target string", "text"), "Rome\x01Oslo\nOslo\x01Bern\n"
    )
    desk = desk_on_glue(glue, warehouse)
    edit_table(glue, "shop.trips", lambda table: table["StorageDescriptor"]["Columns"].reverse())
    glue.version_times["shop", "trips", "2"] = time.time() - 3600
    os.utime(path, (time.time() - 7200,) * 2)
    assert alarms(desk.check()) == []
    assert finding(desk.check("--since", GLUE), "values-shifted")["severity"] == "error"
    assert "ALTER TABLE" in desk.run("explain", "shop.trips").stdout.replace("_", " ")
    desk.plan("repair", "shop.trips")
    desk.apply()
    assert desk.json("read", "shop.trips", "--engine", "hive-2.3")["columns"] == ["origin", "target"]
    assert alarms(desk.check("--since", GLUE)) == []
