"""Tables whose `path` and LOCATION both hold data."""

import os
import shutil
from dataclasses import replace

import pytest

from harness import alarms, run
from metastore_dump import ROOT
from moving import HOME, MERGE, OLD, SCENES, batch, ids, spark_table, split_partitions, split_table
from repairing import THREE_ENGINES, Desk, age, contents, quarantined, reasons, struck_everywhere, tree


def heal(desk, files, keep, expected):
    start, before = contents(desk.metastore), tree(files)
    plan = desk.plan(*MERGE, keep)
    after = {each["after"] for each in plan["tables"][0]["reads"]}
    assert plan["declined"] == [] and after == {"as you stated"}
    assert "--offline" in desk.apply(code=1) and "to make" in desk.apply("--dry-run") and tree(files) == before
    desk.apply("--offline")
    assert [ids(desk, engine) for engine in THREE_ENGINES.split(",")] == [expected] * 3
    assert alarms(desk.check()) == [] and desk.plan(*MERGE, keep)["steps"] == []
    assert sorted(filter(None, tree(files).values())) == sorted(filter(None, before.values()))
    assert not (files / "shop.db/orders_old").exists()
    desk.undo()
    assert (contents(desk.metastore), tree(files)) == (start, before)


@pytest.mark.parametrize(
    ("keep", "rows"), [("both", "home path1 path2"), ("location", "home"), ("path", "path1 path2")]
)
def test_the_side_that_is_kept_is_what_every_engine_reads(warehouse, keep, rows):
    split_table(warehouse, parameters={"numRows": "1", "numFiles": "1", "COLUMN_STATS_ACCURATE": "true"})
    heal(Desk.on_snapshot(warehouse), warehouse.files, keep, rows)


@pytest.mark.parametrize(
    ("keep", "rows"), [("both", "h1 h2 h4 p2 p3 p4 p5"), ("location", "h1 h2 h4 p3"), ("path", "h1 p2 p3 p4 p5")]
)
def test_of_partitions_the_choice_decides_those_on_both_sides(warehouse, keep, rows):
    split_partitions(warehouse)
    heal(Desk.on_snapshot(warehouse), warehouse.files, keep, rows)


@pytest.mark.parametrize("keep", ["both", "path"])
def test_partitions_of_two_keys_merge_level_by_level(warehouse, keep):
    table = spark_table(warehouse, keys="dt string; h string")
    warehouse.put(warehouse.add_partition(table, "dt=1/h=1"), batch("a"))
    for name in ("dt=1/h=2", "dt=2/h=1"):
        warehouse.put(
            warehouse.add_partition(table, name, replace(table.storage, location=f"{OLD}/{name}")), batch("b")
        )
    heal(Desk.on_snapshot(warehouse), warehouse.files, keep, "a b b")


def test_a_location_that_is_gone_takes_the_whole_of_path(warehouse):
    shutil.rmtree(warehouse.path(split_table(warehouse)))
    desk = Desk.on_snapshot(warehouse)
    assert "nothing to keep" in reasons(desk.plan(*MERGE, "location"))
    heal(desk, warehouse.files, "both", "path1 path2")


def test_without_a_choice_both_sides_are_shown(warehouse):
    split_partitions(warehouse)
    desk = Desk.on_snapshot(warehouse)
    plan = desk.plan("repair", "--rule", "path-location-split")
    assert plan["steps"] == [] and "--keep location|path|both" in reasons(plan)
    home, path, *partitions = plan["declined"][0]["details"]
    assert "3 files" in home and "4 rows in 4 partitions" in path and "UTC by parquet-cpp" in path
    assert "2 partitions on both sides: dt=4 and dt=2" in partitions
    assert desk.run("plan", "repair", "shop", "--keep", "both", "--engine", "hive-2.3").returncode == 2


def test_no_name_is_taken_twice_and_modes_and_checksums_follow(warehouse):
    table = split_table(warehouse)
    for name in ("000000_0_copy_1", "part-0.snappy.parquet"):
        warehouse.put(table, batch("more"), name)
    warehouse.put(OLD, "sum", ".000000_0.crc")
    (warehouse.path(OLD) / "000000_0").chmod(0o640)
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*MERGE, "both")
    desk.apply("--offline")
    home = warehouse.path(table)
    assert {"000000_0_copy_2", ".000000_0_copy_2.crc", "copy1-part-0.snappy.parquet"} < set(os.listdir(home))
    assert (home / "000000_0_copy_2").stat().st_mode & 0o777 == 0o640
    assert (home.parent / ".hivemend-quarantine").stat().st_mode & 0o777 == 0o700
    assert "applied this plan already" in desk.apply("--offline")


OBSTACLES = {
    "the location of shop.other": lambda w: w.table("shop.other", "id string", location=OLD),
    "the location of shop.inner": lambda w: w.table("shop.inner", "id string", location=f"{OLD}/_inner"),
    "the location of shop.twin": lambda w: w.table("shop.twin", "id string", location=HOME),
    "`avro.schema.url` of shop.a": lambda w: w.table("shop.a", parameters={"avro.schema.url": f"{OLD}/_s.avsc"}),
    "a job seems to be writing": lambda w: w.put(OLD, "x", "_temporary/0/x"),
    "symbolic link": lambda w: (w.path(OLD) / "_link").symlink_to("000000_0"),
    "table format": lambda w: w.put(OLD, "{}", "_delta_log/0.json"),
    "Spark stream": lambda w: w.put(OLD, "v1", "_spark_metadata/0"),
    "afterwards": lambda w: w.put(OLD, {"id": [[1]]}, "other-type"),
}


@pytest.mark.parametrize("reason", OBSTACLES)
def test_a_merge_that_could_harm_is_declined(warehouse, reason):
    split_table(warehouse)
    OBSTACLES[reason](warehouse)
    plan = Desk.on_snapshot(warehouse).plan(*MERGE, "both")
    assert plan["steps"] == [] and reason in reasons(plan)


@pytest.mark.parametrize("path", [f"{HOME}/inner", f"{ROOT}/shop.db"])
def test_nested_sides_are_never_moved(warehouse, path):
    warehouse.put(spark_table(warehouse, path), batch("home"))
    warehouse.put(path, batch("path"))
    plan = Desk.on_snapshot(warehouse).plan(*MERGE, "location")
    assert plan["steps"] == [] and "inside the other" in reasons(plan)


def test_a_path_that_is_rightly_elsewhere_is_left_alone(warehouse):
    split_table(warehouse, location=f"{HOME}-__PLACEHOLDER__")
    spark_table(warehouse, f"{OLD}2", name="shop.delta", parameters={"spark.sql.sources.provider": "delta"})
    warehouse.put(f"{OLD}2", "{}", "_delta_log/0.json")
    desk = Desk.on_snapshot(warehouse)
    assert [desk.plan("repair", name, "--keep", "both")["steps"] for name in ("shop.orders", "shop.delta")] == [[], []]


@pytest.fixture
def planned(warehouse):
    split_table(warehouse)
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*MERGE, "both")
    return desk


def test_a_snapshot_changes_files_only_within_its_sandbox(planned, warehouse, tmp_path):
    start, before = contents(planned.metastore), tree(warehouse.files)
    (tmp_path / "other").mkdir()
    for planned.sandbox, words in [(None, "give --sandbox"), (tmp_path / "other", "into the sandbox")]:
        assert words in planned.apply("--offline", code=1)
    assert (contents(planned.metastore), tree(warehouse.files)) == (start, before)


LATER = {
    "had 2 files, and has 3": lambda desk, w: w.put(OLD, batch("late"), "late"),
    "it had 1 file": lambda desk, w: w.put(OLD, "", "_temporary/0/late"),
    "the location of default.new": lambda desk, w: desk.sql(
        f"INSERT INTO SDS (SD_ID, LOCATION) VALUES (99, '{OLD}');"
        "INSERT INTO TBLS VALUES (99, 1, 99, 'new', 'MANAGED_TABLE', NULL)"
    ),
}


@pytest.mark.parametrize("words", LATER)
def test_what_came_after_the_plan_is_refused_before_any_move(planned, warehouse, words):
    LATER[words](planned, warehouse)
    start, before = contents(planned.metastore), tree(warehouse.files)
    assert words in planned.apply("--offline", code=1)
    assert (contents(planned.metastore), tree(warehouse.files)) == (start, before)


@pytest.mark.exhaustive
def test_a_job_that_writes_to_path_at_any_moment_is_not_hidden(planned, warehouse, tmp_path):
    late = warehouse.put(f"{ROOT}/late", batch("late"))
    for source in (warehouse.files, planned.metastore):
        shutil.move(source, f"{source}.start")
    for moment in range(1, 99):
        shutil.rmtree(warehouse.files, ignore_errors=True)
        shutil.rmtree(planned.state, ignore_errors=True)
        shutil.copytree(f"{warehouse.files}.start", warehouse.files)
        shutil.copy(f"{planned.metastore}.start", planned.metastore)
        job = f"mkdir -p {warehouse.path(OLD)} && cp {late} {warehouse.path(OLD)}/late"
        code, _ = planned.struck(f"run {moment} {job}", "apply", planned.plan_file, "--offline")
        assert late.read_bytes() not in quarantined(warehouse.files)
        if code == 0:  # It came once `path` was as good as repointed.
            break
        assert "late" in ids(planned, "spark-3.5")
    assert moment > 15


def test_undo_does_not_hide_a_later_insert(planned, warehouse):
    planned.apply("--offline")
    late = warehouse.put(HOME, batch("late"), "late")
    assert "has been written since the run" in planned.undo(code=1) and "late" in ids(planned, "spark-3.5")
    late.unlink()
    planned.undo()
    assert ids(planned, "spark-3.5") == "path1 path2"


def test_quiet_for_refuses_a_table_that_was_written_lately(warehouse):
    split_table(warehouse)
    desk = Desk.on_snapshot(warehouse)
    assert "unchanged for 30 minutes" in reasons(desk.plan(*MERGE, "both", "--quiet-for", "30m"))
    age(warehouse.files, 1)
    assert desk.plan(*MERGE, "both", "--quiet-for", "30m")["steps"]
    assert "unchanged for 2 days" in desk.apply("--offline", "--quiet-for", "2d", code=1)
    desk.apply("--offline", "--quiet-for", "30m")
    assert run("apply", desk.plan_file, "--quiet-for", "soon").returncode == 2


@pytest.mark.exhaustive
@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("struck", ["apply", "undo"])
def test_a_run_of_moves_killed_at_any_moment_resumes_or_undoes(warehouse, tmp_path, scene, struck):
    lay_out, request = SCENES[scene]
    lay_out(warehouse)
    desk = Desk.on_snapshot(warehouse)

    def state():
        return contents(desk.metastore), tree(warehouse.files)

    start = state()
    desk.plan(*request)
    desk.apply("--offline")
    done = state()
    if struck == "apply":
        desk.undo()
        shutil.rmtree(desk.state)
    command = ("apply", desk.plan_file, "--offline") if struck == "apply" else ("undo", "last", "--offline")
    for moment in struck_everywhere(desk, warehouse.files, tmp_path / "saved", *command):
        if struck == "apply" and (moment % 4 < 2 or not desk.json("history")["runs"]):
            desk.apply("--offline")
            assert state() == done, moment
        desk.undo()
        assert state() == start, moment
