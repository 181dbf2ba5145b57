"""A rewrite under kills, rival writers, bad files and a full disk."""

import shutil
from itertools import count

import pytest

from harness import orders
from repairing import Desk, contents, quarantined, reasons, saved_state, struck_everywhere, tree
from rewriting import BACKED_UP, LINES, REWRITE, backup_of, content, daily, daily_rows, is_read_by_all, live_files

ONE_BY_ONE = ("--offline", "--jobs", 1, "--batch-size", 1)


def add_partition(desk, warehouse, table, day, file_format):
    """As Hive would, by a plan on a second desk."""
    warehouse.put(f"{table.storage.location}/dt={day}", content(file_format))
    other = Desk(warehouse.folder / "other", desk.metastore, desk.mapping)
    assert other.plan("repair", "--rule", "partition-unregistered", "--quiet-for", 0)["steps"]
    other.apply()


@pytest.mark.exhaustive
@pytest.mark.parametrize("then", ["resume", "undo"])
def test_a_kill_at_any_moment_is_resumed_or_undone(warehouse, tmp_path, then):
    """The files have no names, so one that was permuted twice or not at all would show."""
    daily(warehouse, "text")
    desk = Desk.on_snapshot(warehouse)
    start, old = (contents(desk.metastore), tree(warehouse.files)), live_files(warehouse)
    plan = desk.plan(*BACKED_UP)
    for moment in struck_everywhere(desk, warehouse.files, tmp_path / "saved", "apply", desk.plan_file, *ONE_BY_ONE):
        assert [*live_files(warehouse).values(), *quarantined(warehouse.files)].count(LINES.encode()) == 2, moment
        if contents(desk.metastore) == start[0]:
            assert live_files(warehouse) == old, moment
        if then == "resume":
            desk.apply("--offline")
            assert desk.rows("shop.orders") == daily_rows(1, 2) and len(desk.rows(backup_of(plan))) == 4, moment
        if desk.run("history", "last").returncode == 0:
            desk.undo("last", "--offline")
        assert (contents(desk.metastore), tree(warehouse.files)) == start, moment


@pytest.mark.exhaustive
def test_a_killed_undo_or_purge_goes_on(warehouse, tmp_path):
    daily(warehouse, "text")
    desk = Desk.on_snapshot(warehouse)
    start = contents(desk.metastore), tree(warehouse.files)
    desk.plan(*REWRITE)
    desk.apply("--offline")
    for moment in struck_everywhere(desk, warehouse.files, tmp_path / "undo", "undo", "last", "--offline", stride=2):
        desk.undo("last", "--offline")
        assert (contents(desk.metastore), tree(warehouse.files)) == start, moment
    desk.plan(*REWRITE)
    desk.apply("--offline")
    for moment in struck_everywhere(desk, warehouse.files, tmp_path / "purge", "purge", "last", "--retention", 0):
        desk.purge()
        assert desk.rows("shop.orders") == daily_rows(1, 2), moment
        assert (contents(desk.metastore).keys(), tree(warehouse.files).keys()) == (start[0].keys(), start[1].keys())


@pytest.mark.exhaustive
def test_a_file_that_is_written_at_any_moment_of_the_cutover_is_taken_in(warehouse, tmp_path):
    table = daily(warehouse, "text", [1])
    desk, late = Desk.on_snapshot(warehouse), warehouse.path(table) / "dt=1/late"
    (tmp_path / "late").write_text(LINES)
    desk.plan(*REWRITE)
    restore, stops = saved_state(desk, warehouse.files, tmp_path / "saved"), 0
    for moment in count(1):
        restore()
        code, output = desk.struck(f"run {moment} cp {tmp_path}/late {late}", "apply", desk.plan_file, *ONE_BY_ONE)
        if "cut-over has stopped" not in output:
            break
        stops += 1
        desk.apply("--offline")
        assert code == 1 and desk.rows("shop.orders") == daily_rows(1, 1), moment
    # What comes after the last look is taken to be for the new columns, and the check afterwards sees that it is not.
    assert stops > 20 and code == 1 and "values-shifted" in output


@pytest.mark.parametrize("file_format", ["parquet", "text"])
def test_what_is_written_after_the_copies_is_taken_in_on_resuming(warehouse, file_format):
    table = daily(warehouse, file_format, [1, 2, 3])
    desk = Desk.on_snapshot(warehouse)
    plan, before = desk.plan(*BACKED_UP), (contents(desk.metastore), live_files(warehouse))
    desk.apply("--copy-only")
    assert (contents(desk.metastore), live_files(warehouse)) == before and len(quarantined(warehouse.files)) == 3
    warehouse.put(f"{table.storage.location}/dt=1", content(file_format), "late")
    (warehouse.path(table) / "dt=2/000000_0").unlink()
    add_partition(desk, warehouse, table, 4, file_format)
    written = contents(desk.metastore), tree(warehouse.path(table))
    desk.apply("--offline")
    assert is_read_by_all(desk, daily_rows(1, 1, 3, 4)) and len(desk.rows(backup_of(plan))) == 8
    desk.undo()
    assert (contents(desk.metastore), tree(warehouse.path(table))) == written and quarantined(warehouse.files) == []


def test_what_is_written_after_the_plan_stops_the_cutover_once(warehouse):
    table = daily(warehouse)
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*REWRITE)
    warehouse.put(f"{table.storage.location}/dt=1", orders("user_id", "order_id", "pay_amount"), "late")
    add_partition(desk, warehouse, table, 3, "parquet")
    before = contents(desk.metastore), live_files(warehouse)
    assert "cut-over has stopped" in desk.apply("--offline", code=1)
    assert (contents(desk.metastore), live_files(warehouse)) == before
    desk.apply("--offline")
    assert is_read_by_all(desk, daily_rows(1, 1, 2, 3))


def test_a_late_nameless_file_is_not_guessed_at_where_orders_differ(warehouse):
    table = warehouse.table("shop.pairs", "seller string; buyer string", "text", "dt string")
    places = [warehouse.add_partition(table, f"dt={day}") for day in (1, 2)]
    warehouse.put(places[0], "b\x01s\n")
    warehouse.put(places[1], "s\x01b\n")
    desk = Desk.on_snapshot(warehouse)
    desk.plan("repair", "shop.pairs", "--file-columns", "dt=1:buyer,seller")
    warehouse.put(places[0], "s\x01b\n", "late")
    before = live_files(warehouse)
    for _ in range(2):
        assert "nothing proves their order" in desk.apply("--offline", code=1) and live_files(warehouse) == before


def test_a_job_at_work_stops_the_cutover(warehouse):
    table = daily(warehouse)
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*REWRITE)
    staging = warehouse.put(f"{table.storage.location}/dt=2/.hive-staging_hive_1", "x").parent
    assert "a job seems to be writing" in desk.apply("--offline", code=1)
    shutil.rmtree(staging)
    desk.apply("--offline")


@pytest.mark.exhaustive
@pytest.mark.parametrize("file_format", ["parquet", "orc", "text"])
@pytest.mark.parametrize("fault", ["cramped", "garble"])
def test_a_full_disk_or_a_wrong_bit_leaves_the_live_table_alone(warehouse, tmp_path, file_format, fault):
    daily(warehouse, file_format, [1])
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*REWRITE)
    before, restore = (
        (contents(desk.metastore), live_files(warehouse)),
        saved_state(desk, warehouse.files, tmp_path / "s"),
    )
    caught = 0
    for moment in range(1, 16):
        restore()
        code, output = desk.struck(f"{fault} {moment}", "apply", desk.plan_file, *ONE_BY_ONE)
        if code != 0:
            caught += 1
            assert (contents(desk.metastore), live_files(warehouse)) == before and quarantined(warehouse.files) == []
            assert "could not be rewritten" in output and ("No space left" in output) == (fault == "cramped")
            desk.apply("--offline")
        assert desk.rows("shop.orders") == daily_rows(1), moment
    assert caught >= (1 if file_format == "text" else 4)


@pytest.mark.parametrize("file_format", ["parquet", "orc"])
def test_a_damaged_file_is_declined_or_stops_the_copies(warehouse, file_format):
    table = daily(warehouse, file_format)
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*REWRITE)
    path = warehouse.path(table) / "dt=2/000000_0"
    path.write_bytes(path.read_bytes()[:-9])
    before = contents(desk.metastore), live_files(warehouse)
    assert "dt=2/000000_0 could not be rewritten: it is damaged" in desk.apply("--offline", code=1)
    assert (contents(desk.metastore), live_files(warehouse)) == before
    assert "dt=2/000000_0 cannot be rewritten: it is damaged" in reasons(desk.plan(*REWRITE))


def test_too_little_space_is_refused_at_plan_time(warehouse):
    table = daily(warehouse, "text", [1])
    with (warehouse.path(table) / "dt=1/000000_0").open("a") as sparse:
        sparse.write(LINES * 20_000)
        sparse.truncate(shutil.disk_usage(warehouse.files).free + (1 << 30))
    plan = Desk.on_snapshot(warehouse).plan(*REWRITE)
    assert plan["steps"] == [] and "free" in reasons(plan)


def test_undo_refuses_once_new_files_are_in_the_new_order(warehouse):
    table = daily(warehouse, "text")
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*REWRITE)
    desk.apply("--offline")
    late = shutil.copy(warehouse.path(table) / "dt=1/000000_0", warehouse.path(table) / "dt=1/late")
    assert "dt=1" in desk.undo(code=1) and desk.rows("shop.orders") == daily_rows(1, 1, 2)
    late.write_text(late.read_text() * 2)
    late.replace(late.with_name("000000_0"))
    assert "written again" in desk.undo(code=1) and desk.rows("shop.orders") == daily_rows(1, 1, 2)


def test_files_that_another_table_reads_are_not_rewritten(warehouse):
    table = daily(warehouse, "text")
    warehouse.table("shop.first_day", file_format="text", location=f"{table.storage.location}/dt=1")
    plan = Desk.on_snapshot(warehouse).plan(*REWRITE)
    assert plan["steps"] == [] and "shop.first_day" in reasons(plan)


def test_no_other_plan_builds_on_a_half_switched_table(warehouse):
    table = daily(warehouse, "text")
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*REWRITE)
    first = warehouse.path(table) / "dt=1/000000_0"
    for moment in count(1, 2):
        desk.struck(f"kill {moment}", "apply", desk.plan_file, *ONE_BY_ONE)
        if not first.exists() or first.read_text() != LINES:
            break
    other = Desk(warehouse.folder / "other", desk.metastore, desk.mapping)
    for request in (REWRITE, ("alter", "-e", "ALTER TABLE shop.orders ADD COLUMNS (x int)")):
        assert other.plan(*request)["steps"] == []
    assert desk.purge(code=1) and LINES.encode() in quarantined(warehouse.files)
