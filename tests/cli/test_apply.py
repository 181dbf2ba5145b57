"""`apply` and `undo` when things go wrong: kills, a full disk, rivals, and a warehouse that does not stand still."""

import json
import os
import pty
import shutil
import signal
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from itertools import count

import pytest

from harness import ORDERS, orders, run
from metastore_dump import ROOT
from repairing import Desk, age, contents, kinds

WITH_COUPON = orders() | {"coupon": ["a", "b"]}


@pytest.fixture
def stale(warehouse):
    """Three partitions hide a column."""
    table = warehouse.table("shop.orders", ORDERS + "; coupon string", keys="dt string")
    for day in range(3):
        warehouse.put(warehouse.add_partition(table, f"dt={day}", replace(table.storage, columns=ORDERS)), WITH_COUPON)
    desk = Desk.on_snapshot(warehouse)
    assert kinds(desk.plan("repair")) == ["alter-partitions"]
    return desk


@pytest.fixture
def varied(warehouse):
    """A plan with every kind of step."""
    swapped = "order_id string; pay_amount decimal(18,2); user_id string"
    table = warehouse.table("shop.orders", swapped, "orc", keys="dt string")
    for day in range(2):
        warehouse.put(warehouse.add_partition(table, f"dt={day}"), orders())
    warehouse.add_partition(table, "dt=gone", parameters={"numRows": "7"})
    warehouse.put(table, orders(), "dt=new/000000_0")
    warehouse.rows["TAB_COL_STATS"].append([table.id, "user_id", "string", *[None] * 6, 10, 10])
    age(warehouse.files)
    desk = Desk.on_snapshot(warehouse)
    plan = desk.plan("repair", "--rule", "location-missing,column-misbound,partition-unregistered")
    assert len({step["kind"] for step in plan["steps"]}) == 5
    return desk


def reset(desk, saved):
    shutil.rmtree(desk.state, ignore_errors=True)
    shutil.copytree(saved, desk.folder, dirs_exist_ok=True)


def save(desk, saved):
    saved.mkdir()
    shutil.copy(desk.metastore, saved)
    if desk.state.exists():
        shutil.copytree(desk.state, saved / "state")
    return saved


@pytest.mark.parametrize(
    ("fault", "stride"),
    [*(pytest.param(*each, marks=pytest.mark.exhaustive) for each in [("kill", 1), ("full", 11)]), ("interrupt", 17)],
)
@pytest.mark.parametrize("struck", ["apply", "undo"])
def test_a_run_struck_at_any_moment_resumes_or_undoes(varied, tmp_path, fault, stride, struck):
    desk, start = varied, contents(varied.metastore)
    fresh = save(desk, tmp_path / "fresh")
    desk.apply()
    repaired, applied = contents(desk.metastore), save(desk, tmp_path / "applied")
    command = ("apply", desk.plan_file) if struck == "apply" else ("undo", "last")
    for moment in count(1, stride):
        reset(desk, fresh if struck == "apply" else applied)
        code, output = desk.struck(f"{fault} {moment}", *command, "--batch-size", 1)
        if code == 0:
            break
        assert code == -signal.SIGKILL if fault == "kill" else code in (1, 2), output
        assert fault != "full" or "disk is full" in output, output
        # Each moment comes twice or more in a row, so both ways on are tried from it.
        if struck == "apply" and (moment % 4 < 2 or not desk.json("history")["runs"]):
            desk.apply()
            assert contents(desk.metastore) == repaired, moment
        desk.undo()
        assert contents(desk.metastore) == start, moment
    assert moment > 30


def test_a_stopped_run_goes_on_as_the_same_run_although_loads_have_come(stale, warehouse):
    assert "--stop-at" in stale.apply("--stop-at", "2001-01-01 00:00", code=1)
    code, output = stale.struck("interrupt 6", "apply", stale.plan_file, "--batch-size", 1)
    assert code == 1 and "interrupted" in output and "1 change" in output
    stale.sql("INSERT INTO PARTITIONS SELECT 99, 'dt=9', SD_ID, TBL_ID FROM TBLS")
    warehouse.put(f"{ROOT}/shop.db/orders/dt=0", WITH_COUPON, "later")
    stale.run("apply", stale.plan_file, "--yes", "--stop-at", "2h")
    (only,) = stale.json("history")["runs"]
    assert (only["status"], only["change_count"], len(only["sittings"])) == ("done", 3, 3)


def test_a_run_under_nohup_outlives_its_terminal(stale):
    code, output = stale.struck("nohup 6", "apply", stale.plan_file, "--batch-size", 1)
    (only,) = stale.json("history")["runs"]
    assert (code, only["status"], only["change_count"]) == (0, "done", 3), output


CHANGES = {
    "UPDATE COLUMNS_V2 SET TYPE_NAME = 'int' WHERE COLUMN_NAME = 'coupon'": "coupon int",
    "UPDATE SDS SET LOCATION = LOCATION || 'x' WHERE LOCATION LIKE '%dt=2'": "partition dt=2: its location",
    "INSERT INTO TABLE_PARAMS SELECT TBL_ID, 'transactional', 'true' FROM TBLS": "parameter transactional",
    "DELETE FROM PARTITIONS WHERE PART_NAME = 'dt=1'": "partition dt=1: it is gone",
    "INSERT INTO PARTITIONS SELECT 99, 'dt=9', SD_ID, TBL_ID FROM TBLS": "partition dt=9: it is new",
    "UPDATE TBLS SET TBL_NAME = 'other'": "does not exist here",
    "ALTER TABLE TBLS ADD CREATE_TIME DEFAULT 5": "another metastore",
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_since_the_plan_is_named_and_nothing_is_written(stale, change):
    stale.sql(change)
    before = stale.metastore.read_bytes()
    assert CHANGES[change] in stale.apply(code=1) and stale.metastore.read_bytes() == before


def test_a_file_that_comes_before_or_during_the_run_stops_it(stale, warehouse):
    before, late = stale.metastore.read_bytes(), warehouse.put(f"{ROOT}/shop.db/orders/dt=2", orders(), "late")
    assert "had 1 file, and has 2" in stale.apply(code=1)
    late.unlink()
    assert "dt=2" in stale.apply("--before", f"touch {late}", code=1) and stale.metastore.read_bytes() == before


def test_statistics_and_stamps_may_change_meanwhile(stale):
    stale.sql("INSERT INTO TABLE_PARAMS SELECT TBL_ID, 'transient_lastDdlTime', '9' FROM TBLS;"
              "INSERT INTO PARTITION_PARAMS SELECT PART_ID, 'numRows', '2' FROM PARTITIONS")  # fmt: skip
    stale.apply()
    stale.sql(
        "UPDATE PARTITION_PARAMS SET PARAM_VALUE = '3';INSERT INTO TABLE_PARAMS SELECT TBL_ID, 'comment', 'x' FROM TBLS"
    )
    stale.undo()
    assert "('PARAM_VALUE', '3')" in str(contents(stale.metastore)["shop.orders/dt=1"])


def test_undo_refuses_to_overwrite_a_later_change(stale):
    stale.apply()
    first = stale.json("history", "last")["id"]
    stale.plan("alter", "-e", "ALTER TABLE shop.orders ADD COLUMNS (c int)")
    stale.apply()
    later = contents(stale.metastore)
    assert "would overwrite a later change" in stale.undo(first, code=1) and contents(stale.metastore) == later
    stale.undo()
    assert "undone already" in stale.undo()
    stale.undo(first)


def test_undo_refuses_to_misalign_or_hide_later_files(varied, warehouse):
    varied.apply()
    place = replace(warehouse.table("shop.unused", file_format="orc").storage, location=f"{ROOT}/shop.db/orders")
    for day, harm in [("dt=1", "trino-434"), ("dt=new", "no engine would return")]:
        late = warehouse.put(place, orders(), f"{day}/late")
        repaired = contents(varied.metastore)
        assert harm in varied.undo(code=1) and contents(varied.metastore) == repaired
        late.unlink()
    varied.undo()


def test_undo_of_an_added_column_minds_only_later_files_that_fill_it(warehouse):
    table = warehouse.table("shop.orders")
    warehouse.put(table, orders())
    desk = Desk.on_snapshot(warehouse)
    desk.plan("alter", "-e", "ALTER TABLE shop.orders ADD COLUMNS (coupon string)")
    desk.apply()
    warehouse.put(table, WITH_COUPON, "late")
    assert "the values of coupon would be hidden" in desk.undo(code=1)
    warehouse.put(table, orders(), "late")
    desk.undo()


def test_undo_of_a_repointed_path_minds_what_spark_has_written_since(warehouse):
    table = warehouse.table(
        "shop.orders", parameters={"spark.sql.sources.provider": "parquet"}, serde={"path": f"{ROOT}/old"}
    )
    warehouse.put(table, orders())
    desk = Desk.on_snapshot(warehouse)
    desk.plan("repair")
    at_path = warehouse.put(f"{ROOT}/old", orders())
    assert f"{ROOT}/old exists again" in desk.apply(code=1)
    shutil.rmtree(at_path.parent)
    desk.apply()
    warehouse.put(table, orders(), "late")
    assert "Spark reads and writes the serde `path`" in desk.undo(code=1)


def test_a_plan_is_applied_once_and_again_after_its_undo_or_on_a_fresh_copy(stale):
    fresh = stale.metastore.read_bytes()
    stale.apply()
    assert "already" in stale.apply() and len(stale.json("history")["runs"]) == 1
    stale.undo()
    assert "3 changes" in stale.apply()
    stale.metastore.write_bytes(fresh)
    assert "3 changes" in stale.apply()


def test_a_dry_run_checks_and_leaves_no_trace(stale):
    before = stale.metastore.read_bytes()
    done = stale.run("apply", stale.plan_file, "--dry-run", "--before", "false")
    assert (done.returncode, "3 changes to make" in done.stdout) == (0, True)
    assert stale.metastore.read_bytes() == before and not (stale.state / "journal.db").exists()
    stale.apply()
    assert stale.json("undo", "last", "--dry-run")["changes"] == 3 and stale.json("history", "last")["status"] == "done"


@pytest.mark.parametrize(("answer", "code"), [("yes", 0), ("y", 1), (None, 2)])
def test_it_asks_at_a_terminal_and_will_not_guess_without_one(stale, answer, code):
    before = contents(stale.metastore)
    ours, theirs = pty.openpty()
    os.write(ours, f"{answer}\n".encode())
    with open(os.devnull) as nothing:
        assert stale.run("apply", stale.plan_file, stdin=theirs if answer else nothing).returncode == code
    assert (contents(stale.metastore) != before) == (code == 0)


def test_only_the_approved_plan_is_applied_however_it_was_saved(stale):
    plan = json.loads(stale.plan_file.read_text())
    assert "not the one that was approved" in stale.apply("--hash", "0" * 12, code=1)
    for text, message in [
        (json.dumps(plan).replace("coupon", "other"), "edited"),
        (json.dumps(plan | {"format_version": 2}), "upgrade"),
        (json.dumps(plan)[:-9], "not JSON"),
        ("[]", "not a plan"),
    ]:
        stale.plan_file.write_text(text)
        assert message in stale.apply(code=2)
    stale.plan_file.write_bytes(json.dumps(plan, sort_keys=True, indent=4).replace("\n", "\r\n").encode("utf-16"))
    stale.apply("--hash", plan["hash"][:12].upper())


def test_a_dump_is_not_written_and_a_server_is_not_taken_for_a_snapshot(stale, warehouse):
    stale.apply()
    first = stale.json("history", "last")["id"]
    for metastore, code, message in [
        (warehouse.dump(), 2, "hivemend snapshot"),
        ("thrift://127.0.0.1:1", 1, "and not for"),
    ]:
        other = Desk(stale.folder, metastore, stale.mapping)
        assert message in other.apply(code=code) and message in other.undo(first, code=code)


def test_an_undo_on_a_copy_is_a_rehearsal(stale, tmp_path):
    start = contents(stale.metastore)
    stale.apply()
    copy = Desk(stale.folder, shutil.copy(stale.metastore, tmp_path / "copy.db"), stale.mapping)
    assert "is not undone there" in copy.undo() and contents(copy.metastore) == start != contents(stale.metastore)
    assert "3 changes" in stale.undo()


def test_hooks_run_around_each_table_and_a_failed_one_stops_it(stale, tmp_path):
    log, before = tmp_path / "log", contents(stale.metastore)
    stale.env = {"HIVEMEND_PASSWORD": "secret"}
    note = f'echo "$HIVEMEND_ACTION $HIVEMEND_TABLE $HIVEMEND_OUTCOME$HIVEMEND_PASSWORD" >> {log}'
    assert "exited with 3" in stale.apply("--before", "exit 3", "--after", note, code=1)
    assert contents(stale.metastore) == before
    assert "--after hook failed" in stale.apply("--after", "false", code=1)
    assert (
        json.loads(
            stale.run("apply", stale.plan_file, "--yes", "--after", f"{note}; echo x", "--format", "json").stdout
        )["changes"]
        == 0
    )
    stale.undo("last", "--before", note)
    assert log.read_text().splitlines() == ["apply shop.orders refused", "apply shop.orders done", "undo shop.orders "]


def test_a_configuration_that_is_only_found_runs_no_hook(stale, tmp_path):
    (tmp_path / "hivemend.toml").write_text('before = "touch ran"\n')
    assert (
        stale.run("apply", stale.plan_file, "--yes", cwd=tmp_path).returncode == 2 and not (tmp_path / "ran").exists()
    )
    assert stale.run("apply", stale.plan_file, "--yes", "--config", "hivemend.toml", cwd=tmp_path).returncode == 0
    assert (tmp_path / "ran").exists()


def test_two_runs_on_one_table_exclude_each_other(stale, tmp_path):
    rival = Desk(tmp_path / "rival", stale.metastore, stale.mapping)
    rival.plan("alter", "-e", "ALTER TABLE shop.orders ADD COLUMNS (c int)")
    hold = f"touch {tmp_path}/in; timeout 60 sh -c 'until [ -e {tmp_path}/go ]; do sleep 0.05; done'"
    with stale.start("apply", stale.plan_file, "--yes", "--before", hold) as first:
        while not (tmp_path / "in").exists() and first.poll() is None:
            time.sleep(0.02)
        refusals = [rival.apply(code=1), stale.apply(code=1), stale.undo(code=1)]
        (tmp_path / "go").touch()
    assert first.returncode == 0 and all("another run" in each for each in refusals)


def test_no_secret_reaches_the_plan_or_the_journal(warehouse):
    hidden = {"jdbc.password": "hunter2", "url": "jdbc:x?password=hunter2"}
    table = warehouse.table("shop.orders", keys="dt string", parameters=hidden, serde=hidden)
    warehouse.put(table, orders(), "dt=1/000000_0")
    warehouse.add_partition(table, "dt=gone")
    desk = Desk.on_snapshot(warehouse)
    desk.plan("repair", "--rule", "location-missing")
    assert "holds a secret" in desk.apply(code=1)
    desk.plan("repair", "--rule", "partition-unregistered", "--quiet-for", 0)
    desk.apply()
    assert str(contents(desk.metastore)["shop.orders/dt=1"]).count("hunter2") == 2
    shown = desk.run("history", "last", "--format", "markdown").stdout + desk.undo()
    assert b"hunter2" not in desk.plan_file.read_bytes() + (desk.state / "journal.db").read_bytes() + shown.encode()


def test_a_journal_that_cannot_be_kept_or_is_too_new_stops_the_run(stale):
    before = contents(stale.metastore)
    done = run("apply", stale.plan_file, "--yes", "-m", stale.metastore, "--map", stale.mapping)
    assert done.returncode == 2 and "--state-dir" in done.stderr
    with closing(sqlite3.connect(stale.state / "journal.db")) as journal:
        journal.execute("PRAGMA user_version = 2")
    assert "upgrade" in stale.apply(code=2) and contents(stale.metastore) == before


def test_a_plan_that_was_printed_with_its_script_applies(warehouse):
    warehouse.put(warehouse.table("shop.orders"), orders())
    desk, sql = Desk.on_snapshot(warehouse), "ALTER TABLE shop.orders ADD COLUMNS (coupon string)"
    desk.plan_file.write_text(
        json.dumps(desk.json("plan", "alter", "-e", sql, "--emit", "sql", "--engine", desk.engines))
    )
    desk.apply()
    assert desk.rows("shop.orders")[0] == ["ORD-1", "8800123401", "19.95", None]
