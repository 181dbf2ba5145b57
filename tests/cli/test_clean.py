"""`plan clean` and `purge`."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import fastavro
import pytest

from harness import DATA, Warehouse, alarms
from metastore_dump import ROOT, Storage
from moving import CLEAN, MERGE, batch, ids, orphans, split_table
from repairing import Desk, age, quarantined, reasons, struck_everywhere, tree

DROPPED = f"{ROOT}/shop.db/dropped"
REGISTER = f"""INSERT INTO SDS (SD_ID, LOCATION) VALUES (99, '{DROPPED}/dt=1');
    INSERT INTO PARTITIONS SELECT 99, 'dt=9', 99, TBL_ID FROM TBLS"""


def taken(plan):
    return sorted(step["table"].removeprefix(f"{ROOT}/") for step in plan["steps"])


def aged(warehouse):
    age(warehouse.files)
    return Desk.on_snapshot(warehouse)


@pytest.fixture
def planned(warehouse):
    orphans(warehouse)
    desk = aged(warehouse)
    assert taken(desk.plan(*CLEAN)) == ["shop.db/dropped", "shop.db/live/.hive-staging_hive_1"]
    return desk


def test_the_orphans_of_the_corpus_are_quarantined_and_come_back(corpus, tmp_path):
    files = shutil.copytree(corpus.files, tmp_path / "warehouse")
    age(files)
    desk = Desk(tmp_path, shutil.copy(DATA / "snapshot-v1.db", tmp_path / "corpus.db"), f"{ROOT}={files}")
    desk.sandbox, before, found = files, tree(files), alarms(desk.check())
    plan = desk.json("plan", *CLEAN, "-o", desk.plan_file)
    assert [each for each in taken(plan) if "/_" not in each and "/." not in each] == json.loads(
        (DATA / "corpus/orphans.json").read_text()
    )
    desk.apply()
    assert plan["quarantined"] == {"files": len(quarantined(files)), "bytes": sum(map(len, quarantined(files)))}
    assert (
        alarms(desk.check()) == [each for each in found if each[1] != "orphan-data"]
        and desk.plan(*CLEAN)["steps"] == []
    )
    desk.undo()
    assert tree(files) == before


def table_format(warehouse, parameters, name, content):
    table = warehouse.table("shop.modern", parameters=parameters)
    path = warehouse.put(table, content if isinstance(content, str) else "", name)
    if isinstance(content, dict):
        inner = {"type": "record", "name": "file", "fields": [{"name": "file_path", "type": "string"}]}
        with path.open("wb") as out:
            fastavro.writer(
                out, {"type": "record", "name": "entry", "fields": [{"name": "data_file", "type": inner}]}, [content]
            )


def partition_at(warehouse, location):
    table = warehouse.table("shop.daily", keys="dt string")
    warehouse.add_partition(table, "dt=1", replace(table.storage, location=location))


def linked(warehouse):
    (warehouse.path(warehouse.table("shop.linked")) / "part").symlink_to(warehouse.path(DROPPED) / "dt=1/a")


KEEPERS = {
    "location": lambda w: w.table("shop.t", location=DROPPED),
    "port, case and slashes": lambda w: w.add_table(
        "shop.t", Storage("a int", location=DROPPED.replace("nameservice1", "NameService1:8020") + "//")
    ),
    "another host's name": lambda w: w.add_table(
        "shop.t", Storage("a int", location=DROPPED.replace("nameservice1", "nn1:9000"))
    ),
    "no scheme": lambda w: w.add_table("shop.t", Storage("a int", location="/user/hive/warehouse/shop.db/dropped")),
    "the mount's own path": lambda w: w.table("shop.t", location=f"file:{w.path(DROPPED)}"),
    "dots": lambda w: partition_at(w, f"{ROOT}/shop.db/daily/../dropped/dt=1"),
    "partition": lambda w: partition_at(w, f"{DROPPED}/dt=1"),
    "path": lambda w: w.table("shop.t", serde={"PATH": DROPPED}),
    "a list of paths": lambda w: w.table("shop.t", serde={"paths": f'["{ROOT}/x", "{DROPPED}"]'}),
    "a glob": lambda w: w.table("shop.t", serde={"path": f"{DROPPED}/dt=*/a"}),
    "percent signs": lambda w: w.table("shop.t", serde={"path": DROPPED.replace("dropped", "%64ropped")}),
    "avro schema": lambda w: w.table("shop.t", parameters={"avro.schema.url": f"{DROPPED}/dt=1/a"}),
    "database": lambda w: w.add_database("inner", f"{DROPPED}/dt=1"),
    "link": linked,
    "iceberg manifest": lambda w: table_format(
        w, {"table_type": "ICEBERG"}, "metadata/m0.avro", {"data_file": {"file_path": f"{DROPPED}/dt=1/a"}}
    ),
    "delta clone": lambda w: table_format(
        w,
        {"spark.sql.sources.provider": "delta"},
        "_delta_log/0.json",
        f'{{}}\n{{"add": {{"path": "{DROPPED}/dt=1/a"}}}}',
    ),
    "delta marks": lambda w: w.put(DROPPED, "{}", "dt=1/_delta_log/0.json"),
    "hudi marks": lambda w: w.put(DROPPED, "", ".hoodie/hoodie.properties"),
    "iceberg marks": lambda w: w.put(DROPPED, "{}", "metadata/v1.metadata.json"),
    "paimon marks": lambda w: w.put(DROPPED, "{}", "schema/schema-0"),
    "acid marks": lambda w: w.put(DROPPED, "", "delta_0000001_0000001/bucket_00000"),
    "marks above a table": lambda w: (
        w.put(DROPPED, "{}", "_delta_log/0.json"),
        w.table("shop.t", location=f"{DROPPED}/dt=2"),
    ),
}


@pytest.mark.parametrize("keeper", KEEPERS)
def test_what_anything_reaches_is_never_taken(warehouse, keeper):
    orphans(warehouse)
    warehouse.put(f"{DROPPED}_too", "garbage")
    KEEPERS[keeper](warehouse)
    assert taken(aged(warehouse).plan(*CLEAN)) == ["shop.db/dropped_too", "shop.db/live/.hive-staging_hive_1"]


def test_a_scratch_directory_stays_if_a_partition_or_a_table_format_has_it(warehouse):
    partition_at(warehouse, f"{ROOT}/shop.db/daily/_tmp.load/dt=1")
    warehouse.put(f"{ROOT}/shop.db/daily/_tmp.load/dt=1", "live")
    warehouse.put(warehouse.table("shop.acid", parameters={"transactional": "true"}), "", "_tmp.base_0000002/bucket_0")
    warehouse.put(f"{ROOT}/shop.db/daily/-tmp.10000", "engines read this")
    assert taken(aged(warehouse).plan(*CLEAN)) == []


def test_the_newest_descendant_decides_the_age(planned, warehouse):
    age(warehouse.path(DROPPED) / "dt=1/a", 2)
    os.utime(warehouse.path(f"{ROOT}/shop.db/live/.hive-staging_hive_1"))
    assert "has changed since" in planned.apply(code=1) and quarantined(warehouse.files) == []
    plan = planned.plan(*CLEAN)
    assert (
        taken(plan) == []
        and [each["table"] for each in plan["declined"]] == [DROPPED]
        and "older than 3 days" in reasons(plan)
    )
    assert taken(planned.plan(*CLEAN, "--older-than", "1d")) == ["shop.db/dropped"]


def test_the_root_bounds_the_search_and_must_be_the_metastores(planned, warehouse, tmp_path):
    assert taken(planned.plan("clean", "--root", f"{DROPPED}/", "--root", f"{DROPPED}/dt=1")) == ["shop.db/dropped"]
    assert "no such file" in reasons(planned.plan("clean", "--root", f"{ROOT}/shop"))
    (tmp_path / "home/alice").mkdir(parents=True)
    age(tmp_path / "home")
    assert "another system may own it" in reasons(planned.plan("clean", "--root", f"file:{tmp_path}/home"))
    assert len(taken(planned.plan("clean", "--root", f"file:{tmp_path}"))) == 2
    assert [planned.run("plan", "clean", *rest).returncode for rest in ([], ["--root", "shop.db"], ["--root", ""])] == [
        2
    ] * 3


def test_another_metastores_tables_count_at_plan_apply_and_purge(planned, warehouse, tmp_path):
    (tmp_path / "other").mkdir()
    other = Warehouse(tmp_path / "other")
    other.table("theirs.first")
    request = (*CLEAN, "--also-metastore", other.dump())
    assert len(taken(planned.plan(*request))) == 2
    other.table("theirs.second", location=DROPPED)
    other.dump()
    assert "the location of theirs.second in" in planned.apply(code=1) and warehouse.path(DROPPED).exists()
    assert taken(planned.plan(*request)) == []
    other.dump().write_text(other.dump().read_text()[:900])
    assert "metastore.sql" in reasons(planned.plan(*request)) and "metastore.sql" in planned.purge(code=2)


def test_any_listing_that_fails_leaves_no_step(planned):
    for number in range(1, 99):
        with planned.start("plan", *CLEAN, "--format", "json", fault=f"blind {number}") as process:
            plan = json.loads(process.communicate()[0])
        if process.returncode == 0:
            break
        assert plan["steps"] == [] and "Input/output error" in reasons(plan)
    assert number > 7


@pytest.mark.parametrize("rival", ["registers", "writes"])
def test_an_orphan_that_comes_to_life_at_any_moment_stays_or_is_put_back(planned, warehouse, tmp_path, rival):
    shutil.copy(planned.metastore, tmp_path / "before.db")
    planned.sql(REGISTER)
    shutil.move(planned.metastore, tmp_path / "after.db")
    place = warehouse.path(DROPPED)
    job = (
        f"cp {tmp_path}/after.db {planned.metastore}"
        if rival == "registers"
        else f"test ! -d {place} || echo >{place}/new"
    )
    outputs = ""
    for moment in range(1, 11):
        shutil.copy(tmp_path / "before.db", planned.metastore)
        shutil.rmtree(planned.state, ignore_errors=True)
        code, output = planned.struck(f"run {moment} {job}", "apply", planned.plan_file)
        assert (code == 1 and (place / "dt=1/a").exists()) or (rival == "writes" and not place.exists()), output
        outputs += output
        planned.undo()
        assert quarantined(warehouse.files) == []
        (place / "new").unlink(missing_ok=True)
        age(place)
        planned.metastore = shutil.copy(tmp_path / "before.db", planned.metastore)
        planned.plan(*CLEAN)
    assert "has been put back" in outputs


def test_a_chosen_quarantine_is_outside_every_table_and_is_no_orphan(planned, warehouse):
    assert "must be outside every table" in reasons(planned.plan(*CLEAN, "--quarantine", f"{ROOT}/shop.db/live/q"))
    planned.plan(*CLEAN, "--quarantine", f"{ROOT}/attic")
    planned.apply()
    age(warehouse.files)
    assert len(quarantined(warehouse.files / "attic")) == 3 and alarms(planned.check()) == []
    assert planned.run("plan", *CLEAN).returncode == 0 and planned.plan(*CLEAN)["steps"] == []


def test_purge_sees_a_link_that_waits_for_an_orphan(planned, warehouse):
    planned.apply()
    (warehouse.files / "shop.db/live/part").symlink_to("../dropped/dt=1")
    assert "a symbolic link in shop.live now points to" in planned.purge(code=1)


def test_purge_waits_for_the_retention_says_what_it_ends_and_deletes(planned, warehouse):
    planned.apply()
    assert "kept for 14 days" in planned.run("purge", "last", "--yes").stdout
    with closing(sqlite3.connect(planned.state / "journal.db")) as journal, journal:
        journal.execute("UPDATE changes SET at = at - 15 * 86400")
    assert planned.run("purge", "last").returncode == 2
    assert "could then no longer be undone" in planned.run("purge", "last", "--dry-run").stdout
    assert quarantined(warehouse.files) == [b"one", b"three", b"two"]
    report = planned.json("purge", "last", "--yes")
    assert (report["files"], report["bytes"], [each["status"] for each in report["purges"]]) == (3, 11, ["done"] * 2)
    assert sorted(map(str, tree(warehouse.files))) == ["shop.db", "shop.db/live", "shop.db/live/000000_0"]
    assert "has been purged" in planned.undo(code=1) and "Nothing is in quarantine" in planned.purge()
    assert len(planned.json("history", "last")["purged"]) == 2


def test_purge_spares_what_has_changed_or_is_wanted(planned, warehouse):
    planned.apply()
    (kept,) = warehouse.files.glob("shop.db/.hivemend-quarantine/dropped*")
    (kept / "new").write_text("new")
    assert "has changed since it was moved" in planned.purge(code=1)
    (kept / "new").unlink()
    planned.sql(REGISTER.replace(DROPPED, f"file:{kept}"))
    assert "a partition of shop.live reaches" in planned.purge("--allow-reused", code=1)
    planned.sql(f"UPDATE SDS SET LOCATION = '{DROPPED}' WHERE SD_ID = 99")
    assert "--allow-reused" in planned.purge(code=1) and quarantined(warehouse.files) == [b"one", b"two"]
    sandbox, planned.sandbox = planned.sandbox, None
    assert "--sandbox" in planned.purge("--allow-reused", code=1)
    planned.sandbox = sandbox
    planned.purge("--allow-reused")
    assert quarantined(warehouse.files) == []


def test_purge_of_a_merge_deletes_only_the_side_that_was_not_kept(warehouse):
    split_table(warehouse)
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*MERGE, "path")
    code, _ = desk.struck("kill 12", "apply", desk.plan_file, "--offline")
    assert code < 0 and "did not finish" in desk.purge(code=1)
    desk.apply("--offline")
    warehouse.put(f"{ROOT}/shop.db/orders", batch("later"), "later")
    desk.purge()
    assert ids(desk) == "later path1 path2" and os.listdir(warehouse.files / "shop.db") == ["orders"]


def test_a_purge_killed_at_any_moment_goes_on_and_no_half_is_undone(planned, warehouse, tmp_path):
    planned.apply()
    for moment in struck_everywhere(planned, warehouse.files, tmp_path / "saved", "purge", "last", "--retention", 0):
        planned.run("undo", "last", "--yes") if moment % 2 else None
        planned.purge()
        back = warehouse.path(DROPPED)
        assert quarantined(warehouse.files) == [] and (not back.exists() or len(tree(back)) == 3), moment
