"""Looking back: `history`, `diff`, the timeline of `explain`, and what earlier releases stored."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from harness import DATA, ORDERS, orders, run
from metastore_dump import ROOT
from repairing import Desk, contents, quarantined, tree


@pytest.fixture
def on_copy(corpus, tmp_path):
    return Desk(tmp_path, shutil.copy(DATA / "snapshot-v1.db", tmp_path / "corpus.db"), corpus.mapping)


def test_history_has_who_when_and_each_before_and_after(on_copy):
    assert on_copy.json("history")["runs"] == []
    plan = on_copy.plan("repair", "split_path.renamed_in_hive")
    on_copy.apply()
    on_copy.undo()
    undo, applied = on_copy.json("history")["runs"]
    assert (undo["undoes"], applied["status"], applied["plan_hash"]) == (applied["id"], "undone", plan["hash"])
    assert (
        "@" in applied["sittings"][0]["who"]
        and applied["sittings"][0]["ended_at"] >= applied["sittings"][0]["began_at"] > 0
    )
    (forth,), (back,) = (on_copy.json("history", each["id"])["changes"] for each in (applied, undo))
    assert forth["before"]["serde:path"].endswith("_old") and (forth["before"], forth["after"]) == (
        back["after"],
        back["before"],
    )
    assert (
        "renamed_in_hive_old" in on_copy.run("history", "last").stdout
        and on_copy.run("history", "nope").returncode == 2
    )


def test_the_ticket_has_describe_and_with_samples_a_row(on_copy):
    on_copy.plan("repair", "reorder.text_partitioned_no_cascade", "--file-columns", "order_id,user_id,pay_amount")
    on_copy.apply()
    ticket = on_copy.run("history", "last", "--format", "markdown").stdout
    before, after = ticket.split("**DESCRIBE before**")[1].split("**DESCRIBE after**")
    assert before.index("pay_amount") < before.index("user_id") and after.index("user_id") < after.index("pay_amount")
    assert "8800123401" not in ticket
    ticket = run("history", "last", "--format", "markdown", "--samples", "--state-dir", on_copy.state).stdout
    for line in (
        "| the raw file |  | field 1 = ORD-1001, field 2 = 8800123401, field 3 = 19.95 |",
        "| hive-2.3 | before | order_id = ORD-1001, pay_amount = 8800123401.00, user_id = 19.95 |",
        "| hive-2.3 | after | order_id = ORD-1001, user_id = 8800123401, pay_amount = 19.95 |",
    ):
        assert line in ticket


def test_a_comment_stays_text_in_the_ticket(warehouse):
    warehouse.table("shop.orders")
    desk = Desk.on_snapshot(warehouse)
    desk.plan("alter", "-e", r"ALTER TABLE shop.orders ADD COLUMNS (c int COMMENT '<b>|[x](y)\n# h')")
    desk.apply()
    assert r"| c | int | &lt;b&gt;\|\[x\](y)\\" in desk.run("history", "last", "--format", "markdown").stdout


def test_the_plan_and_the_journal_of_format_1_still_work(on_copy, corpus):
    start = contents(on_copy.metastore)
    shutil.copy(DATA / "plan-v1.json", on_copy.plan_file)
    on_copy.apply()
    assert contents(on_copy.metastore) != start
    shutil.copy(DATA / "journal-v1.db", on_copy.state / "journal.db")
    stored = on_copy.json("history", "last")
    assert len({each["kind"] for each in stored["changes"]}) == 5
    assert "DESCRIBE after" in on_copy.run("history", "last", "--format", "markdown").stdout
    on_copy.undo()
    assert contents(on_copy.metastore) == start


@pytest.mark.parametrize("ending", ["undo", "purge"])
@pytest.mark.parametrize("kind", ["moves", "rewrite"])
def test_the_moves_and_rewrites_of_format_1_still_work(on_copy, corpus, tmp_path, kind, ending):
    files = on_copy.sandbox = shutil.copytree(corpus.files, tmp_path / "warehouse")
    on_copy.mapping, start = f"{ROOT}={files}", (contents(on_copy.metastore), tree(files))
    shutil.copy(DATA / f"plan-v1-{kind}.json", on_copy.plan_file)
    on_copy.apply("--offline")
    with (
        closing(sqlite3.connect(shutil.copy(DATA / f"journal-v1-{kind}.db", on_copy.state / "journal.db"))) as journal,
        journal,
    ):
        journal.execute(
            "UPDATE runs SET metastore = json_set(metastore, '$.addresses[0]', ?)", (str(on_copy.metastore),)
        )
        copies = journal.execute("SELECT item, fields ->> 'replacement' FROM changes JOIN states ON id = state_after")
        for location, mark in copies:  # The stored journal knows its copies by their times.
            if mark:
                os.utime(files / location.removeprefix(ROOT + "/"), (0, int(mark.split("/")[1])))
    assert quarantined(files)
    getattr(on_copy, ending)()
    assert not quarantined(files) and ((contents(on_copy.metastore), tree(files)) == start) == (ending == "undo")


def test_diff_sees_every_kind_of_change_and_no_id_or_stamp(on_copy, corpus):
    on_copy.sql(
        "UPDATE TBLS SET CREATE_TIME = 1; UPDATE SDS SET CD_ID = CD_ID + 9999;"
        "UPDATE COLUMNS_V2 SET CD_ID = CD_ID + 9999;"
        "UPDATE PARTITION_PARAMS SET PARAM_VALUE = '1' WHERE PARAM_KEY = 'transient_lastDdlTime'"
    )
    done = run("diff", corpus.metastore, on_copy.metastore, "--format", "json")
    assert (done.returncode, json.loads(done.stdout)["changes"]) == (0, [])
    table = "(SELECT TBL_ID FROM TBLS WHERE TBL_NAME = 'text_added_then_rewritten')"
    on_copy.sql(f"""
        UPDATE DBS SET DB_LOCATION_URI = 'x' WHERE NAME = 'field';
        UPDATE TBLS SET TBL_NAME = 'new' WHERE TBL_NAME = 'renamed_in_hive';
        UPDATE TBLS SET OWNER = 'other' WHERE TBL_ID = {table};
        INSERT INTO TABLE_PARAMS (TBL_ID, PARAM_KEY, PARAM_VALUE) VALUES ({table}, 'my.password', 'hunter2');
        INSERT INTO TBL_PRIVS (TBL_ID, PRINCIPAL_NAME, TBL_PRIV) VALUES ({table}, 'finance', 'SELECT');
        DELETE FROM PARTITIONS WHERE TBL_ID = {table} AND PART_NAME = 'dt=2024-05-20';
        UPDATE SDS SET NUM_BUCKETS = 4 WHERE SD_ID IN (SELECT SD_ID FROM PARTITIONS WHERE TBL_ID = {table});""")
    done = run("diff", corpus.metastore, on_copy.metastore, "--format", "json")
    changes = json.loads(done.stdout)["changes"]
    assert [
        (
            each["change"],
            each["table"] or each["database"],
            each["partition"],
            sorted(field["field"] for field in each["fields"]),
        )
        for each in changes
    ] == [
        ("changed", "field", None, ["location"]),
        ("changed", "cascade.text_added_then_rewritten", None, ["owner", "parameter:my.password", "privileges"]),
        ("removed", "cascade.text_added_then_rewritten", "dt=2024-05-20", []),
        ("changed", "cascade.text_added_then_rewritten", "dt=2024-05-21", ["buckets"]),
        ("added", "split_path.new", None, []),
        ("removed", "split_path.renamed_in_hive", None, []),
    ]
    text = run("diff", corpus.metastore, on_copy.metastore, "cascade").stdout
    assert done.returncode == 1 and "3 differences" in text and "hunter2" not in text + done.stdout
    assert [run("diff", corpus.metastore, *rest).returncode for rest in (["none.db"], [on_copy.metastore, "nope"])] == [
        2,
        2,
    ]


def test_the_timeline_tells_when_it_broke_where_first_and_what_changed_with_it(warehouse):
    def altered(at):
        return {"last_modified_time": str(at), "last_modified_by": "etl"}

    table = warehouse.table("shop.orders", ORDERS + "; coupon string", keys="dt string", parameters=altered(5000))
    for day, written, filled in [(1, 1000, False), (2, 9000, True), (3, 7000, True)]:
        partition = warehouse.add_partition(table, f"dt={day}", replace(table.storage, columns=ORDERS))
        os.utime(warehouse.put(partition, orders() | ({"coupon": ["a", "b"]} if filled else {})), (written, written))
    swapped = warehouse.table("shop.swapped", "user_id string; order_id string", "orc", parameters=altered(7100))
    os.utime(warehouse.put(swapped, orders("order_id", "user_id")), (1000, 1000))
    warehouse.table("shop.long_after", parameters=altered(99000))
    desk = Desk.on_snapshot(warehouse)

    timeline = desk.json("explain", "shop.orders")["timeline"]
    assert (timeline["broke_at"], timeline["first_bad_partition"]) == (7000, "dt=3")
    assert [each["at"] for each in timeline["events"]] == [1000, 5000, 7000, 9000] and "parquet-cpp" in timeline[
        "events"
    ][0]["what"]
    assert desk.json("explain", "shop.swapped")["timeline"]["broke_at"] == 7100
    assert desk.json("explain", "shop.long_after")["timeline"]["broke_at"] is None

    desk.sql(
        "CREATE TABLE NOTIFICATION_LOG (EVENT_ID, EVENT_TIME, EVENT_TYPE, DB_NAME, TBL_NAME);"
        "INSERT INTO NOTIFICATION_LOG VALUES"
        "(1, 3000, 'ALTER_TABLE', 'shop', 'swapped'), (2, 3010, 'ALTER_TABLE', 'shop', 'long_after')"
    )
    timeline = desk.json("explain", "shop.swapped")["timeline"]
    assert (timeline["broke_at"], [each["table"] for each in timeline["changed_with_it"]]) == (
        3000,
        ["shop.long_after"],
    )
    desk.plan("repair", "shop.swapped")
    desk.apply()
    assert "hivemend run" in desk.run("explain", "shop.swapped").stdout
