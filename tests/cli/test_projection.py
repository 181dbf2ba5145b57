"""Partition projection. tests/live/test_glue_trino.py puts the same cases to real Trino."""

import shutil
from dataclasses import replace

import pytest

from harness import alarms, finding
from metastore_dump import ROOT
from projecting import DAYS, FAULTY, MONTHS, SOUND, UNLIKE, Case, day, projected
from repairing import Desk, age, contents, kinds, reasons, tree

BOTH = "athena-3,trino-476"


def read(warehouse, name, engine):
    answer = warehouse.read(f"logs.{name}", engine)
    return None if answer.get("error") else " ".join(sorted(row[0] for row in answer["rows"]))


def test_sound_tables_are_checked_and_raise_no_alarm(warehouse):
    for name, case in SOUND.items():
        projected(warehouse, name, case)
    age(warehouse.files)
    report = warehouse.check(engines=BOTH)
    assert (report["findings"], report["not_checked"]) == ([], [])
    assert report["summary"]["files"] == sum(len(case.read.split()) for case in SOUND.values())
    assert {name: read(warehouse, name, "athena-3") for name in SOUND} == {
        name: case.read for name, case in SOUND.items()
    }
    assert warehouse.read("logs.typed", "athena-3")["rows"][0][2:] == ["2024-01-02", "1"]


@pytest.mark.parametrize("name", FAULTY)
def test_each_fault_is_one_finding_that_names_its_cause(warehouse, name):
    case = FAULTY[name]
    projected(warehouse, name, case)
    (found,) = warehouse.check(engines=BOTH)["findings"]
    assert (found["rule"], found["severity"]) == ("projection-mismatch", case.severity) and case.words in found[
        "message"
    ]
    assert set(found["engines"]) == set(BOTH.split(",")) and read(warehouse, name, "athena-3") == case.read


@pytest.mark.parametrize("name", UNLIKE)
def test_where_athena_and_trino_differ_only_one_is_blamed(warehouse, name):
    projected(warehouse, name, UNLIKE[name])
    (found,) = warehouse.check(engines=BOTH)["findings"]
    assert list(found["engines"]) == ["athena-3" if name == "enum_space" else "trino-476"]
    assert read(warehouse, name, "athena-3") == (UNLIKE[name].missed or "r=eu")


def test_engines_that_do_not_project_see_only_what_is_registered(warehouse):
    table = projected(warehouse, "t", SOUND["usual"])
    warehouse.add_partition(table, "dt=2024-01-01")
    found = finding(warehouse.check(engines="athena-3,spark-3.5,trino-434"), "projection-ignored")
    assert (found["severity"], found["partitions"], sorted(found["engines"])) == (
        "warning",
        ["dt=2024-01-05"],
        ["spark-3.5", "trino-434"],
    )
    assert read(warehouse, "t", "spark-3.5") == "dt=2024-01-01"
    assert (
        warehouse.check("--set", "trino-434:hive.partition-projection-enabled=true", engines="trino-434")["findings"]
        == []
    )
    assert alarms(warehouse.json("check")) == []


def test_projected_files_are_judged_for_the_engines_that_find_them(warehouse):
    table = projected(warehouse, "t", SOUND["usual"])
    warehouse.put(table, {"id": ["x"], "amount": ["many"]}, "dt=2024-01-03/0")
    warehouse.add_partition(table, "dt=2024-01-01", replace(table.storage, columns="id string; amount boolean"))
    report = warehouse.check(engines="athena-3,trino-434")
    assert list(finding(report, "type-mismatch")["engines"]) == ["athena-3"]
    assert list(finding(report, "partition-columns-stale")["engines"]) == ["trino-434"]
    assert finding(warehouse.check("--partition", "dt=2024-01-03", engines="athena-3"), "type-mismatch")


def test_tomorrows_directory_an_injected_key_and_an_empty_table_are_no_faults(warehouse):
    projected(warehouse, "east", replace(SOUND["rolling"], missed=f"dt={day(-1)}"))
    projected(warehouse, "users", Case("u string", "u.type=injected", "u=a u=b"))
    projected(warehouse, "empty", replace(SOUND["slashes"], read=""))
    assert warehouse.check(engines=BOTH)["findings"] == []
    assert "injected" in warehouse.read("logs.users", "athena-3")["error"]
    assert len(warehouse.read("logs.users", "athena-3", "--partition", "u=a")["rows"]) == 1


def test_what_is_not_modelled_is_not_judged_and_not_repaired(warehouse):
    projected(
        warehouse, "t", Case("dt string", "dt.type=date; dt.format=yyyy-MMM; dt.range=2024-Jan,NOW", "dt=2024-Feb")
    )
    report = warehouse.check(engines=BOTH)
    assert report["findings"] == [] and "MMM" in report["not_checked"][0]["reason"]
    desk = Desk.on_snapshot(warehouse, BOTH)
    assert desk.plan("alter", "-e", "ALTER TABLE logs.t ADD COLUMNS (note string)")["steps"] == []


def test_a_range_of_any_size_costs_nothing(warehouse):
    projected(warehouse, "t", Case("m bigint", f"m.type=integer; m.range={-(2**63)},{2**63 - 1}", f"m=-5 m={2**62}"))
    assert warehouse.check(engines=BOTH)["summary"]["files"] == 2


def test_projected_data_is_never_garbage_and_never_moved(warehouse):
    projected(warehouse, "t", SOUND["elsewhere"])
    projected(warehouse, "broken", Case("m int", "m.type=number", None, "../kept/1", template="../kept/${m}"))
    table = projected(warehouse, "small", Case("m int", MONTHS, "m=1", registered={"m=1": "m=1"}))
    for number in range(30):
        warehouse.put(table, {"id": ["x"], "amount": [number]}, f"m=1/{number}")
    age(warehouse.files)
    assert "orphan-data" not in str(warehouse.check()["findings"])
    desk = Desk.on_snapshot(warehouse, BOTH)
    assert desk.plan("clean", "--root", ROOT)["steps"] == []
    assert desk.plan("compact", "logs.small", "--quiet-for", 0)["requires_offline"]
    warehouse.put(table, {"id": ["x"], "amount": [1]}, "m=2/only_projected")
    plan = desk.plan("compact", "logs.small", "--quiet-for", 0)
    assert plan["steps"] == [] and "projection" in reasons(plan)


def test_a_change_of_columns_reaches_the_registered_partitions_and_is_undone(warehouse):
    table = projected(warehouse, "t", Case("dt string", DAYS, "dt=2024-01-01 dt=2024-01-02"))
    warehouse.add_partition(table, "dt=2024-01-01")
    desk = Desk.on_snapshot(warehouse, "athena-3,spark-3.5")
    start = contents(desk.metastore), tree(warehouse.files)
    assert kinds(desk.plan("alter", "-e", "ALTER TABLE logs.t ADD COLUMNS (note string)")) == [
        "alter-table",
        "alter-partitions",
    ]
    desk.apply()
    assert [row[:3] for row in desk.rows("logs.t", "athena-3")] == [
        ["dt=2024-01-01", "1", None],
        ["dt=2024-01-02", "1", None],
    ]
    desk.undo()
    assert (contents(desk.metastore), tree(warehouse.files)) == start
    assert desk.plan("alter", "-e", "ALTER TABLE logs.t CHANGE amount amount boolean")["steps"] == []


def test_a_relocation_takes_the_template_along(warehouse):
    projected(warehouse, "t", SOUND["slashes"])
    desk = Desk.on_snapshot(warehouse, "athena-3")
    rows = desk.rows("logs.t", "athena-3")
    shutil.copytree(warehouse.files / "logs.db", warehouse.files / "new.db")
    assert desk.plan("relocate", f"{ROOT}/logs.db", f"{ROOT}/new.db")["declined"] == []
    desk.apply()
    shutil.rmtree(warehouse.files / "logs.db")
    assert desk.rows("logs.t", "athena-3") == rows != []


def test_preview_judges_the_projected_files(warehouse):
    projected(warehouse, "t", SOUND["slashes"])
    statement = "ALTER TABLE logs.t CHANGE amount total bigint"
    assert alarms(warehouse.json("preview", "-e", statement, "--as", "athena-3", "--engine", "athena-3")) == [
        ("logs.t", "column-reads-null")
    ]
