"""Whatever stops a run, the next command says the truth and can go on or back."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from harness import ORDERS, orders, run
from repairing import Desk, contents
from rewriting import REWRITE, daily, live_files

ADD = ("alter", "-e", "ALTER TABLE shop.orders ADD COLUMNS (z int)")


@pytest.fixture
def cascaded(warehouse):
    table = warehouse.table("shop.orders", ORDERS + "; n int", keys="dt string")
    for day in range(20):
        warehouse.put(warehouse.add_partition(table, f"dt={day:02}", replace(table.storage, columns=ORDERS)), orders())
    desk = Desk.on_snapshot(warehouse)
    start = contents(desk.metastore)
    desk.plan("repair", "--notes")
    desk.apply("--batch-size", 5)
    return desk, start


def test_an_undo_from_a_damaged_journal_restores_all_or_does_not_say_done(cascaded):
    desk, start = cascaded
    journal = desk.state / "journal.db"
    sound, applied, refusals = journal.read_bytes(), desk.metastore.read_bytes(), 0
    places = [at for at in range(len(sound)) if sound.startswith((b"dt=07", b"pay_amount"), at)]
    for at in places[:: len(places) // 12 + 1]:
        journal.write_bytes(sound[:at] + bytes([sound[at] ^ 4]) + sound[at + 1 :])
        desk.metastore.write_bytes(applied)
        done = desk.run("undo", "last", "--yes")
        assert done.returncode != 0 or contents(desk.metastore) == start, at
        refusals += "damaged" in done.stdout + done.stderr
    assert refusals > 0


def test_a_journal_that_lost_rows_is_damaged(cascaded):
    desk, _ = cascaded
    with closing(sqlite3.connect(desk.state / "journal.db")) as journal, journal:
        journal.execute("DELETE FROM changes WHERE item = (SELECT max(item) FROM changes)")
    done = desk.run("undo", "last", "--yes")
    assert done.returncode != 0 and "damaged" in done.stdout + done.stderr


@pytest.mark.parametrize("mistake", [("--hash", "0" * 64), ("--hash", "0"), ("--batch-size", "none")])
def test_undo_last_does_not_reach_past_a_refused_apply(cascaded, mistake):
    desk, start = cascaded
    first, applied = desk.json("history", "last")["id"], contents(desk.metastore)
    desk.plan(*ADD)
    assert desk.run("apply", desk.plan_file, "--yes", *mistake).returncode != 0
    done = desk.run("undo", "last", "--yes")
    assert done.returncode != 0 and first in done.stderr and contents(desk.metastore) == applied
    desk.undo(first)
    assert contents(desk.metastore) == start


def test_an_undo_that_swaps_files_needs_the_table_offline(warehouse):
    daily(warehouse)
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*REWRITE)
    desk.apply("--offline")
    files, done = live_files(warehouse), desk.run("undo", "last", "--yes")
    assert done.returncode == 1 and "--offline" in done.stdout + done.stderr and live_files(warehouse) == files


def test_a_key_for_one_command_stops_no_other_and_paths_count_from_the_file(cascaded, tmp_path):
    desk, start = cascaded
    (config := tmp_path / "site.toml").write_text('format = "sarif"\nmetastore = "metastore.db"\nstate-dir = "state"\n')
    options = ("--config", config, "--map", desk.mapping)
    assert '"runs"' in run("check", *options, cwd="/").stdout
    for command in (["explain", "shop.orders"], ["history"], ["undo", "last", "--yes"]):
        assert run(*command, *options, cwd="/").returncode == 0, command
    assert contents(desk.metastore) == start
