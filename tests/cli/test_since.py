"""Earlier columns as evidence: `--since`, the history that `check` keeps, and what `diff` calls harmful."""

import json
import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from harness import DATA, EXTERNAL, alarms, finding, run
from nights import IDS, SWAPPED, Nights, at
from repairing import THREE_ENGINES, contents, kinds, reasons

SHIFTED = [("shop.deals", "values-shifted")]


@pytest.fixture
def nights(warehouse):
    return Nights(warehouse)


def plain(nights, **options):
    table = nights.warehouse.table("shop.deals", IDS, "text", **options)
    nights.load(table, 0.5)
    nights.begin()
    return table


def daily(nights, *loads):
    """Each load is a day and the order of its fields."""
    table = nights.warehouse.table("shop.deals", IDS, "text", keys="dt string")
    for number, (day, order) in enumerate(loads):
        nights.load(nights.warehouse.add_partition(table, f"dt={number}"), day, order)
    nights.begin()
    return table


def same_rows(first, second):
    return sorted(map(json.dumps, (dict(sorted(row.items())) for row in first))) == sorted(
        map(json.dumps, (dict(sorted(row.items())) for row in second))
    )


@pytest.mark.parametrize(
    "columns, harmed",
    [
        (SWAPPED, ["seller", "buyer"]),
        ("seller string; note string", ["seller", "note"]),
        ("buyer string; agent string; seller string; note string", ["agent", "seller", "note"]),
        ("buyer string; seller string; agent string", None),
        ("customer string; shop string; note string", None),
        (IDS + "; agent string", None),
        ("buyer string; seller string", None),
        ("buyer varchar(20); seller string; note string", None),
    ],
)
def test_a_move_is_told_from_a_rename_and_an_added_column(nights, columns, harmed):
    table = plain(nights)
    old = nights.keep(1)
    nights.alter(table, columns)
    report = nights.night(2).check("--since", old, "--no-cache")
    shifted = [each for each in report["findings"] if each["rule"] == "values-shifted"]
    assert [(each["severity"], each["columns"]) for each in shifted] == ([("error", harmed)] if harmed else [])
    assert harmed or alarms(report) == []


def test_the_nightly_check_finds_a_swap_by_itself_until_it_is_repaired(nights):
    table = plain(nights)
    assert alarms(nights.night(1).check()) == []
    nights.alter(table, SWAPPED, day=1.5)
    assert alarms(nights.night(2).check()) == SHIFTED
    nights.alter(table, "seller string; customer string; note string; agent string", day=2.5)
    desk = nights.night(3)
    assert alarms(desk.check()) == alarms(nights.night(40).check()) == SHIFTED
    evidence = finding(desk.check(), "values-shifted")["evidence"]
    assert evidence["file_order"] == ["customer", "seller", "note"]
    assert [each.split("UTC: ")[1] for each in evidence["column_changes"]] == [
        "moved buyer and seller (by etl)",
        "renamed buyer to customer; added agent (by etl)",
    ]
    timeline = desk.json("explain", "shop.deals")["timeline"]
    assert timeline["broke_at"] == at(1.5) and "moved buyer and seller" in timeline["broke_by"]

    before, plan = contents(desk.metastore), desk.plan("repair")
    assert kinds(plan) == ["alter-table"] and {step["evidence"] for step in plan["steps"]} == {"proved"}
    desk.apply()
    assert [(row["customer"], row["seller"]) for row in nights.lines(table)] == [
        (row["buyer"], row["seller"]) for row in nights.written
    ]
    assert alarms(nights.night(41).check()) == [] and desk.plan("repair")["steps"] == []
    desk.undo()
    assert alarms(nights.night(42).check()) == SHIFTED and contents(desk.metastore) == before


def test_files_in_between_are_named_and_left_alone(nights):
    table = daily(nights, (0.5, "buyer seller note"), (1.5, "buyer seller note"))
    old = nights.keep(1)
    nights.alter(table, SWAPPED)
    desk = nights.night(2)
    found = finding(desk.check("--since", old, "--no-cache"), "values-shifted")
    assert (found["partitions"], found["evidence"]["partitions_in_between"]) == (["dt=0"], ["dt=1"])

    plan = desk.plan("repair", "--since", old)
    assert plan["tables"][0]["rewrite"]["partitions"] == ["dt=0"]
    assert "at about the time that the columns moved" in reasons(plan) and "--file-columns" in reasons(plan)
    desk.plan("repair", "shop.deals", "--since", old, "--file-columns", "dt=1:buyer,seller,note")
    desk.apply("--offline")
    assert same_rows(nights.lines(table), nights.written) and alarms(desk.check("--since", old)) == []


def test_hives_stamp_sorts_the_files_in_between_but_proves_nothing(nights):
    table = daily(nights, (1.2, "buyer seller note"), (1.8, "seller buyer note"))
    old = nights.keep(1)
    nights.alter(table, SWAPPED, day=1.5)
    found = finding(nights.night(2).check("--since", old), "values-shifted")
    assert (found["severity"], found["partitions"]) == ("warning", ["dt=0"])
    plan = nights.desk.plan("repair", "--since", old)
    assert plan["steps"] == [] and "--file-columns" in reasons(plan)


def test_only_the_old_files_are_rewritten(nights):
    table = daily(nights, (0.5, "buyer seller note"), (1.8, "seller buyer note"))
    nights.load(f"{table.storage.location}/dt=0", 1.9, "seller buyer note", "000001_0")
    old = nights.keep(1)
    nights.alter(table, SWAPPED, day=1.5)
    assert nights.night(2).plan("repair", "--since", old)["declined"] == []
    nights.desk.apply("--offline")
    assert same_rows(nights.lines(table), nights.written)
    assert alarms(nights.desk.check("--since", old)) == []


def test_a_table_that_was_loaded_again_is_healthy(nights):
    table = plain(nights)
    nights.night(1).check()
    nights.alter(table, SWAPPED)
    nights.load(table, 1.7, "seller buyer note")
    report = nights.night(2).check()
    assert alarms(report) == [] and "either order" in finding(report, "values-shifted")["message"]
    nights.load(table, 2.5, "seller buyer note")
    assert nights.night(3).check("shop.deals")["findings"] == []


def test_prepared_files_count_from_when_their_partition_was_added(nights):
    table = daily(nights, (0.5, "seller buyer note"))
    old = nights.keep(1)
    nights.alter(table, SWAPPED, day=1.5)
    nights.desk.sql(f"UPDATE PARTITIONS SET CREATE_TIME = {at(1.6)}")
    assert alarms(nights.night(2).check("--since", old)) == []


def test_a_cascade_does_not_erase_a_partitions_older_order(nights):
    table = daily(nights, (0.5, "buyer seller note"))
    nights.alter(table, SWAPPED, cascade=False)
    assert alarms(nights.night(1).check()) == [("shop.deals", "partition-columns-stale")]
    nights.alter(table, SWAPPED + "; agent string")
    assert alarms(nights.night(2).check()) == SHIFTED


@pytest.mark.parametrize("parameters, expected", [({}, []), (EXTERNAL, ["warning"])])
def test_a_table_that_was_dropped_and_made_again_proves_nothing(nights, parameters, expected):
    table = plain(nights, parameters=parameters)
    old = nights.keep(1)
    nights.alter(table, SWAPPED)
    nights.desk.sql(f"UPDATE TBLS SET CREATE_TIME = {at(1.5)}")
    findings = nights.night(2).check("shop.deals", "--since", old)["findings"]
    assert [each["severity"] for each in findings] == expected
    assert nights.desk.plan("repair", "--since", old)["steps"] == []


@pytest.mark.parametrize("by_flag", [True, False])
def test_the_history_follows_a_renamed_table(nights, by_flag):
    table = plain(nights)
    old = nights.keep(1)
    nights.desk.check(*["--no-cache"] * by_flag)
    nights.alter(table, SWAPPED)
    nights.desk.sql("UPDATE TBLS SET TBL_NAME = 'sales'")
    for day in (2, 3):
        assert alarms(nights.night(day).check(*["--since", old] * by_flag)) == [("shop.sales", "values-shifted")]


@pytest.mark.parametrize(
    "before, line, after",
    [
        ("id int; name string", "alice\x017", "name string; id int"),
        ("buyer string; note string", "U1\x01U2\x01words", IDS),
        ("buyer string; seller string", "U1\x01U2\x01words", IDS),
    ],
)
def test_an_alter_that_catches_up_with_the_files_is_no_fault(nights, before, line, after):
    table = nights.warehouse.table("shop.deals", before, "text")
    os.utime(nights.warehouse.put(table, f"{line}\n" * 20), (at(0), at(0)))
    nights.begin()
    nights.night(1).check()
    nights.alter(table, after, day=1.5)
    assert alarms(nights.night(2).check()) == []


def test_a_repair_from_another_desk_is_not_taken_for_harm(nights, tmp_path):
    table = nights.warehouse.table("shop.deals", "seller string; buyer string; amount int", "text")
    os.utime(nights.warehouse.put(table, "U1\x01U2\x017\n" * 20), (at(0), at(0)))
    desk = nights.begin()
    nights.night(1).check()
    nightly, desk.state = desk.state, tmp_path / "other"
    desk.plan("repair", "shop.deals", "--file-columns", "buyer,seller,amount")
    desk.apply()
    desk.state = nightly
    assert alarms(nights.night(2).check()) == [] and desk.plan("repair")["steps"] == []


def test_a_correction_by_hand_can_be_accepted(nights):
    table = plain(nights)
    nights.night(1).check()
    nights.alter(table, SWAPPED)
    assert "--forget-history" in finding(nights.night(2).check(), "values-shifted")["next_step"]
    assert nights.desk.run("check", "--forget-history").returncode == 2
    assert alarms(nights.desk.check("shop.deals", "--forget-history")) == alarms(nights.night(3).check()) == []


def test_preview_knows_that_going_back_is_the_cure(nights):
    table = plain(nights)
    nights.night(1).check()
    nights.alter(table, SWAPPED)
    back = "ALTER TABLE shop.deals CHANGE buyer buyer string FIRST"
    assert alarms(nights.night(2).json("preview", "-e", back)) == []


def test_checking_an_old_copy_does_not_spoil_the_history(nights):
    table = plain(nights)
    old = nights.keep(1)
    nights.desk.check()
    nights.alter(table, SWAPPED)
    desk = nights.night(2)
    desk.check()
    present, desk.metastore = desk.metastore, old
    assert alarms(desk.check()) == []
    desk.metastore = present
    assert len(finding(nights.night(3).check(), "values-shifted")["evidence"]["column_changes"]) == 1


@pytest.mark.parametrize(
    "edit, why",
    [
        ("UPDATE DBS SET DB_LOCATION_URI = replace(DB_LOCATION_URI, 'nameservice1', 'staging')", "another metastore"),
        ("UPDATE TBLS SET TBL_NAME = 'other', CREATE_TIME = 5", "another metastore"),
        (f"UPDATE TBLS SET CREATE_TIME = {at(0.9)}", "another metastore"),
        (f"INSERT INTO TABLE_PARAMS SELECT TBL_ID, 'last_modified_time', {at(9)} FROM TBLS", "it is newer"),
    ],
)
def test_the_wrong_old_metastore_is_refused(nights, edit, why):
    plain(nights)
    old = nights.keep(1)
    with closing(sqlite3.connect(old)) as database:
        database.executescript(edit)
    done = nights.night(2).run("check", "--since", old)
    assert (done.returncode, done.stdout) == (2, "") and why in done.stderr


@pytest.mark.parametrize(
    "damage", [lambda data: b"junk" * 999, lambda data: data[:5000], lambda data: data.replace(b"buyer", b"bxyer")]
)
def test_a_damaged_history_is_reported_and_set_aside(nights, damage):
    table = plain(nights)
    nights.night(1).check()
    file = nights.desk.state / "history.db"
    file.write_bytes(damage(file.read_bytes()))
    nights.alter(table, SWAPPED)
    report = nights.night(2).check()
    assert alarms(report) == [] and "is damaged" in report["not_checked"][0]["reason"]
    assert len(list(file.parent.glob("history.db.damaged-*"))) == 1 and nights.night(3).check()["complete"]
    nights.alter(table, IDS)
    assert alarms(nights.night(4).check()) == SHIFTED


def test_a_later_format_is_neither_read_nor_replaced(nights):
    plain(nights)
    nights.night(1).check()
    file = nights.desk.state / "history.db"
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 2")
    stored = file.read_bytes()
    assert "format version 2" in nights.night(2).check()["not_checked"][0]["reason"] and file.read_bytes() == stored


def test_the_history_of_format_1_still_works(nights):
    table = plain(nights)
    nights.alter(table, SWAPPED)
    nights.desk.state.mkdir()
    with closing(sqlite3.connect(shutil.copy(DATA / "history-v1.db", nights.desk.state / "history.db"))) as database:
        database.executescript(f"UPDATE tables SET warehouse = 'file://{nights.warehouse.files}'")
    assert alarms(nights.night(2).check()) == SHIFTED


@pytest.mark.parametrize("shards_share_state", [True, False])
def test_shards_and_parallel_runs_lose_no_table(nights, tmp_path, shards_share_state):
    tables = [nights.warehouse.table(f"shop.t{number}", IDS, "text") for number in range(24)]
    for table in tables:
        nights.load(table, 0.5)
    desk = nights.begin()

    def shard(number):
        state = desk.state if shards_share_state else tmp_path / f"state-{number}-{os.urandom(4).hex()}"
        options = "-m", desk.metastore, "--map", desk.mapping, "--state-dir", state, "--engine", THREE_ENGINES
        part = tmp_path / f"part-{number}.json"
        assert run("check", "--shard", f"{number}/6", *options, "-o", part).returncode in (0, 1)
        return part

    def sharded():
        with ThreadPoolExecutor(6) as pool:
            return desk.json("merge", *pool.map(shard, range(1, 7)))

    nights.night(1)
    assert alarms(sharded()) == []
    for table in tables:
        nights.alter(table, SWAPPED)
    nights.night(2)
    assert sorted(alarms(sharded())) == sorted((table.name, "values-shifted") for table in tables)


@pytest.mark.parametrize(
    "columns, rules", [(SWAPPED, ["values-shifted"]), (IDS + "; agent string", []), (IDS.replace("note", "remark"), [])]
)
def test_diff_says_which_changes_are_harmful(nights, columns, rules):
    table = daily(nights, (0.5, "buyer seller note"))
    old = nights.keep(1)
    nights.alter(table, columns)
    report = json.loads(run("diff", old, nights.desk.metastore, "--format", "json").stdout)
    assert [each["rule"] for each in report["findings"]] == rules
    assert [each["harmful"] for each in report["changes"]] == [bool(rules)] * 2
    assert ("(harmful)" in run("diff", old, nights.desk.metastore).stdout) == bool(rules)


def test_diff_judges_for_the_chosen_engines(nights):
    table = nights.warehouse.table("shop.deals", IDS, "parquet")
    nights.begin()
    old = nights.keep(1)
    nights.alter(table, SWAPPED)

    def harmed(engine):
        done = run("diff", old, nights.desk.metastore, "--engine", engine, "--format", "json")
        return [list(each["engines"]) for each in json.loads(done.stdout)["findings"]]

    assert (harmed("spark-3.5"), harmed("presto-0.284")) == ([], [["presto-0.284"]])
