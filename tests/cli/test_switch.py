"""A switch without a pause, under rival writers, kills and careless tidying."""

import shutil
from itertools import count

import pytest

from compacting import COMPACT, crowded, directories, files_read, small_content
from harness import alarms, orders
from repairing import Desk, age, contents, saved_state, struck_everywhere, tree
from rewriting import daily, is_read_by_all

LATE = ["ORD-70", "8800000070", "70.25"]


@pytest.fixture(params=[(1,), ()], ids=["partitioned", "whole"])
def switched(request, warehouse):
    """The desk, the old directory and the new one."""
    crowded(warehouse, "text", request.param)
    desk = Desk.on_snapshot(warehouse)
    (home,) = map(warehouse.path, directories(desk).values())
    assert not desk.plan(*COMPACT)["requires_offline"]
    desk.apply()
    (side,) = map(warehouse.path, directories(desk).values())
    return desk, home, side


def test_the_old_files_stay_readable_and_raise_no_alarm(switched):
    desk, home, side = switched
    assert len(list(home.glob("0*"))) == 3 and "/_hivemend-" in str(side)
    assert desk.check()["findings"] == [] and desk.plan("repair", "--notes")["steps"] == []
    assert "kept for 14 days" in desk.run("purge", "last", "--yes").stdout


def test_a_later_write_to_the_old_directory_is_reported_and_never_purged(switched):
    desk, home, _ = switched
    (home / "late").write_text(small_content("text", 70, 1))
    assert alarms(desk.check()) == [("shop.orders", "partition-unregistered")]
    assert "late has been written since the switch" in desk.purge(code=1)
    desk.undo()
    assert LATE in [row[:3] for row in desk.rows("shop.orders")] and len(desk.rows("shop.orders")) == 7


@pytest.mark.parametrize("name", ["late", "000000_0"])
def test_an_undo_does_not_hide_a_later_write_to_the_new_directory(switched, name):
    desk, _, side = switched
    (side / name).write_text(small_content("text", 70, 1))
    rows = desk.rows("shop.orders")
    assert "would hide a later change" in desk.undo(code=1)
    desk.purge()
    assert desk.rows("shop.orders") == rows


def test_the_last_copy_of_the_rows_is_never_deleted(switched, tmp_path):
    desk, home, side = switched
    shutil.move(side, tmp_path / "aside")
    assert "may be all that is left" in desk.purge(code=1)
    shutil.move(tmp_path / "aside", side)
    (home / "000001_0").unlink()
    assert "cannot go back" in desk.undo(code=1) and len(desk.rows("shop.orders")) == 6


def test_purge_spares_old_files_that_are_in_use_again(switched, warehouse):
    desk, home, side = switched
    (location,) = directories(desk).values()
    old = location[: -len(str(side.relative_to(warehouse.files)))] + str(home.relative_to(warehouse.files))
    desk.sql(f"UPDATE SDS SET LOCATION = '{old}' WHERE LOCATION = '{location}'")
    desk.purge()
    assert len(desk.rows("shop.orders")) == 6 and not side.exists()


def test_an_undo_without_a_pause_leaves_the_copies_to_purge(switched):
    desk, home, side = switched
    assert desk.run("undo", "last", "--yes").returncode == 0
    assert (side / "000000_0").exists() and all("_hivemend" not in each for each in directories(desk).values())
    (applied,) = [run["id"] for run in desk.json("history")["runs"] if not run["undoes"]]
    assert desk.run("purge", applied, "--yes", "--retention", 0).returncode == 0
    assert not side.parent.exists() and len(list(home.glob("0*"))) == 3 and len(desk.rows("shop.orders")) == 6


def test_a_table_is_switched_twice_and_both_runs_are_purged(switched, warehouse):
    desk, _, side = switched
    first = desk.json("history", "last")["id"]
    (side / "more").write_text(small_content("text", 70, 1))
    rows = desk.rows("shop.orders")
    desk.plan(*COMPACT, "--quiet-for", 0)
    desk.apply()
    assert desk.run("undo", first, "--yes", "--offline").returncode == 1
    desk.purge()
    assert desk.run("purge", first, "--yes", "--retention", 0).returncode == 0
    (only,) = [path for path in warehouse.files.rglob("*") if path.is_file()]
    assert desk.rows("shop.orders") == rows and str(only).count("_hivemend-") == 1


def test_another_journal_does_not_write_over_the_live_copies(switched, warehouse, tmp_path):
    desk, _, _ = switched
    files, desk.state = tree(warehouse.files), tmp_path / "another"
    assert "which this run did not do" in desk.apply(code=1) and tree(warehouse.files) == files


def test_a_repair_is_switched_with_its_copies_from_copy_only(warehouse):
    table = daily(warehouse, "orc", (1, 2, 3))
    warehouse.put(warehouse.add_partition(table, "dt=4"), orders("user_id", "order_id", "pay_amount"))
    desk = Desk.on_snapshot(warehouse)
    start, rows = (contents(desk.metastore), tree(warehouse.files)), desk.rows("shop.orders", "spark-3.5")
    assert not desk.plan("repair", "shop.orders")["requires_offline"]
    desk.apply("--copy-only")
    (copy,) = warehouse.files.glob("shop.db/.hivemend*/new/dt=4/*")
    number = copy.stat().st_ino
    desk.apply()
    assert number in [path.stat().st_ino for path in files_read(desk, warehouse)]
    assert is_read_by_all(desk, rows) and not alarms(desk.check()) and not list(warehouse.files.glob("*/.hivemend*"))
    desk.undo()
    assert (contents(desk.metastore), tree(warehouse.files)) == start


def test_what_cannot_be_switched_says_why_and_needs_a_pause(warehouse):
    crowded(warehouse, parameters={"projection.enabled": "true"})
    desk = Desk.on_snapshot(warehouse)
    plan = desk.plan(*COMPACT)
    assert plan["requires_offline"] and "projected" in " ".join(plan["tables"][0]["details"])
    assert "--offline" in desk.apply(code=1)


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["late", "000001_0"])
def test_a_write_at_any_moment_is_read_afterwards_or_reported(warehouse, tmp_path, name):
    table = crowded(warehouse, "text", [1])
    desk, late = Desk.on_snapshot(warehouse), warehouse.path(table) / "dt=1" / name
    (tmp_path / "late").write_text(small_content("text", 70, 1))
    desk.plan(*COMPACT)
    restore, outcomes = saved_state(desk, warehouse.files, tmp_path / "saved"), []
    for moment in count(1):
        restore()
        code, output = desk.struck(f"run {moment} cp {tmp_path}/late {late}", "apply", desk.plan_file, "--jobs", 1)
        if not late.exists() or "ORD-70" not in late.read_text():
            break
        if code != 0 and "did not foresee" not in output:
            desk.apply()
        rows = desk.rows("shop.orders")
        if [*LATE, "1"] in rows:
            assert len(rows) == (7 if name == "late" else 5), moment
            outcomes.append("returned" if "keeps its old files" in output else "included")
        else:
            assert alarms(desk.check()) and "since the switch" in desk.purge(code=1), moment
            outcomes.append("reported")
    assert set(outcomes) == {"included", "returned", "reported"}


@pytest.mark.exhaustive
def test_a_killed_undo_or_purge_of_a_switch_goes_on(warehouse, tmp_path):
    crowded(warehouse, "text")
    desk = Desk.on_snapshot(warehouse)
    start, rows = (contents(desk.metastore), tree(warehouse.files)), desk.rows("shop.orders")
    desk.plan(*COMPACT)
    desk.apply()
    for moment in struck_everywhere(desk, warehouse.files, tmp_path / "undo", "undo", "last", "--offline"):
        desk.undo()
        assert (contents(desk.metastore), tree(warehouse.files)) == start, moment
    age(warehouse.files)
    desk.plan(*COMPACT)
    desk.apply()
    for moment in struck_everywhere(desk, warehouse.files, tmp_path / "purge", "purge", "last", "--retention", 0):
        desk.purge()
        left = sorted(path for path in warehouse.files.rglob("*") if path.is_file())
        assert desk.rows("shop.orders") == rows and left == files_read(desk, warehouse), moment


def test_purge_spares_an_old_directory_that_another_table_has_taken(warehouse):
    table = crowded(warehouse, "text", [1])
    warehouse.table("shop.other", file_format="text")
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*COMPACT)
    desk.apply()
    desk.sql(f"UPDATE SDS SET LOCATION = '{table.storage.location}/dt=1' WHERE LOCATION LIKE '%/other'")
    assert "shop.other" in desk.purge(code=1) and len(desk.rows("shop.other")) == 6


@pytest.mark.parametrize("scratch", [".hive-staging_hive_1/-ext-10000/dt=1/f", "dt=1/_temporary/0/f"])
def test_a_job_that_is_writing_stops_the_switch_until_it_is_through(warehouse, scratch):
    table = crowded(warehouse, "text", [1])
    desk = Desk.on_snapshot(warehouse)
    start = contents(desk.metastore)
    desk.plan(*COMPACT)
    written = warehouse.put(table, small_content("text", 70, 1), scratch)
    assert "cut-over has stopped" in desk.apply(code=1) and contents(desk.metastore) == start
    written.rename(warehouse.path(table) / "dt=1/late")
    shutil.rmtree(written.parents[1 + scratch.startswith(".")])
    desk.apply()
    assert [*LATE, "1"] in desk.rows("shop.orders") and len(desk.rows("shop.orders")) == 7
