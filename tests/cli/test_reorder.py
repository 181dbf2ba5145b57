"""The three routes of `plan reorder`."""

import json
import os
import re
from dataclasses import replace

import pyarrow.orc
import pyarrow.parquet
import pytest

from harness import ORDERS, alarms, orders
from metastore_dump import ROOT, Storage
from moving import spark_table
from repairing import Desk, contents, differences, kinds, reasons, tree
from rewriting import (
    BACKED_UP,
    LINES,
    REORDER,
    REWRITE,
    ROWS,
    WANTED,
    backup_of,
    content,
    daily,
    daily_rows,
    is_read_by_all,
)

FORMATS = ("parquet", "orc", "text")


def routes(plan):
    return (plan["tables"] or plan["declined"])[0]["details"][:3]


def parameters(state, name="shop.orders"):
    rows = state[name].get("TABLE_PARAMS") or state[name].get("PARTITION_PARAMS")
    return {dict(row)["PARAM_KEY"]: dict(row)["PARAM_VALUE"] for row in rows}


@pytest.mark.parametrize("file_format", FORMATS)
def test_the_default_is_a_rewrite_with_no_second_table_and_the_other_routes_are_costed(warehouse, file_format):
    daily(warehouse, file_format)
    desk = Desk.on_snapshot(warehouse)
    plan = desk.plan(*REORDER)
    assert [line.split(":")[0] for line in routes(plan)] == [
        "--via rewrite (recommended)",
        "--via metadata",
        "--via view",
    ]
    assert "copies 2 files" in routes(plan)[0] and "rewrite-files" in kinds(plan) and backup_of(plan) is None
    desk.apply("--offline")
    assert is_read_by_all(desk, daily_rows(1, 2)) and desk.plan(*REORDER)["steps"] == []


def test_the_metadata_route_names_the_engine_and_partition_that_it_would_harm(warehouse):
    daily(warehouse, "orc")
    desk = Desk.on_snapshot(warehouse)
    plan = desk.plan(*REORDER, "--via", "metadata")
    assert plan["steps"] == [] and "dt=1" in reasons(plan) and "trino-434" in reasons(plan)
    desk.engines = "hive-2.3,spark-3.5"
    assert kinds(desk.plan(*REORDER, "--via", "metadata")) == ["alter-table", "alter-partitions"]


@pytest.mark.parametrize("route", ["metadata", "rewrite"])
def test_a_known_writer_that_would_shift_data_stops_it_and_views_are_listed(warehouse, tmp_path, route):
    daily(warehouse)
    text = "SELECT `orders`.`order_id` FROM `shop`.`orders`"
    warehouse.add_table("shop.ids", Storage("order_id string"), view=text)
    (tmp_path / "sql").mkdir()
    script = tmp_path / "sql/load.sql"
    desk, request = Desk.on_snapshot(warehouse), (*REORDER, "--via", route, "--sql-dir", tmp_path / "sql")
    script.write_text("INSERT INTO shop.orders PARTITION (dt='1') SELECT 'a', 'b', 1;")
    plan = desk.plan(*request)
    assert plan["steps"] == [] and "load.sql:1" in reasons(plan)
    script.write_text("INSERT INTO shop.orders PARTITION (dt='1') (order_id, user_id, pay_amount) SELECT 'a', 'b', 1;")
    assert "shop.ids is a view on it" in " ".join(desk.plan(*request)["tables"][0]["cautions"])


def test_the_view_route_touches_nothing_else(warehouse):
    daily(warehouse, "text")
    desk = Desk.on_snapshot(warehouse)
    start, files = contents(desk.metastore), tree(warehouse.files)
    desk.plan(*REORDER, "--via", "view", "--view-name", "for_finance")
    desk.apply()
    after = contents(desk.metastore)
    assert {name for name, _ in differences(start, after)} == {"shop.for_finance"} and tree(warehouse.files) == files
    assert dict(after["shop.for_finance"]["row"][0])["VIEW_EXPANDED_TEXT"] == (
        "SELECT `orders`.`pay_amount`, `orders`.`order_id`, `orders`.`user_id`, `orders`.`dt` FROM `shop`.`orders`"
    )
    assert desk.plan(*REORDER, "--via", "view", "--view-name", "for_finance")["steps"] == []
    assert "exists" in reasons(desk.plan(*REORDER, "--via", "view", "--view-name", "orders"))
    desk.undo()
    assert contents(desk.metastore) == start


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ("pay_amount,order_id", "lacks user_id"),
        ("pay_amount,order_id,usr_id", "user_id"),
        ("pay_amount,order_id,order_id,user_id", "twice"),
        ("dt,pay_amount,order_id,user_id", "partition key"),
    ],
)
def test_a_wrong_list_of_columns_is_refused(warehouse, columns, words):
    daily(warehouse)
    done = warehouse.run("plan", "reorder", "shop.orders", "--columns", columns, "--engine", "hive-2.3")
    assert done.returncode == 2 and words in done.stderr


@pytest.mark.parametrize(
    ("move", "order"),
    [
        ("--move pay_amount --first", "pay_amount order_id user_id"),
        ("--move `PAY_AMOUNT` --after Order_Id", "order_id pay_amount user_id"),
        ("--move order_id --after pay_amount", "user_id pay_amount order_id"),
        ("--move user_id,order_id --after pay_amount", "pay_amount user_id order_id"),
    ],
)
def test_only_the_columns_that_move_need_be_named(warehouse, move, order):
    daily(warehouse)
    desk = Desk.on_snapshot(warehouse)
    assert desk.plan("reorder", "shop.orders", *move.split())["steps"]
    desk.apply("--offline")
    places = [WANTED.split(",").index(name) for name in order.split()]
    wanted = [[*(row[place] for place in places), row[-1]] for row in daily_rows(1, 2)]
    assert is_read_by_all(desk, wanted)
    assert desk.plan("reorder", "shop.orders", *move.split())["steps"] == []


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", "either --columns"),
        (f"--columns {WANTED} --move user_id --first", "either --columns"),
        (f"--columns {WANTED} --first", "go with --move"),
        ("--move user_id", "either --after"),
        ("--move user_id --first --after order_id", "either --after"),
        ("--move usr_id --first", "user_id"),
        ("--move user_id,user_id --first", "twice"),
        ("--move user_id --after user_id", "itself moved"),
        ("--move dt --first", "partition key"),
        ("--move user_id --after dt", "partition key"),
    ],
)
def test_a_move_that_names_no_order_is_refused(warehouse, options, words):
    daily(warehouse)
    done = warehouse.run("plan", "reorder", "shop.orders", *options.split(), "--engine", "hive-2.3")
    assert done.returncode == 2 and words in done.stderr


def test_a_move_is_repeated_in_the_command_that_a_plan_asks_for(warehouse):
    warehouse.put(warehouse.table("shop.orders", "order_id string; user_id string; paid decimal(10,2)"), orders())
    plan = Desk.on_snapshot(warehouse).plan("reorder", "shop.orders", "--move", "paid", "--first")
    assert "--move paid --first --renamed" in json.dumps(plan["declined"])


@pytest.mark.parametrize("file_format", FORMATS)
@pytest.mark.parametrize("is_partitioned", [True, False])
def test_a_rewrite_keeps_a_backup_table_until_it_is_undone_or_purged(warehouse, file_format, is_partitioned):
    if is_partitioned:
        daily(warehouse, file_format)
    else:
        warehouse.put(warehouse.table("shop.orders", ORDERS, file_format), content(file_format))
    desk = Desk.on_snapshot(warehouse)
    start, old_rows = (contents(desk.metastore), tree(warehouse.files)), desk.rows("shop.orders")
    for last in (desk.undo, desk.purge):
        plan = desk.plan(*BACKED_UP)
        assert "give --offline" in desk.apply(code=1)
        desk.apply("--dry-run")
        assert (contents(desk.metastore), tree(warehouse.files)) == start
        desk.apply("--offline")
        assert is_read_by_all(desk, daily_rows(1, 2) if is_partitioned else ROWS)
        assert is_read_by_all(desk, old_rows, backup_of(plan)) and alarms(desk.check()) == []
        assert (
            "already" in desk.apply("--offline")
            and desk.plan("clean", "--root", ROOT, "--older-than", 0)["steps"] == []
        )
        last()
        assert last == desk.purge or (contents(desk.metastore), tree(warehouse.files)) == start
    assert (contents(desk.metastore).keys(), tree(warehouse.files).keys()) == (start[0].keys(), start[1].keys())
    desk.undo(code=1)
    assert is_read_by_all(desk, daily_rows(1, 2) if is_partitioned else ROWS)


@pytest.mark.parametrize("file_format", ["parquet", "orc"])
def test_partitions_in_different_orders_and_ages_come_out_uniform(warehouse, file_format):
    table = daily(warehouse, file_format, [1])
    warehouse.put(warehouse.add_partition(table, "dt=2"), orders("user_id", "pay_amount", "order_id"))
    older = replace(table.storage, columns="order_id string; user_id string", location=f"{ROOT}/archive/2019")
    warehouse.put(warehouse.add_partition(table, "dt=3", older), orders("order_id", "user_id"))
    warehouse.add_partition(table, "dt=4")
    warehouse.path(table).joinpath("dt=4").mkdir()
    desk = Desk.on_snapshot(warehouse)
    files = tree(warehouse.files)
    plan = desk.plan(*BACKED_UP)
    assert len(plan["tables"][0]["rewrite"]["layouts"]) == 3
    desk.apply("--offline")
    assert is_read_by_all(desk, daily_rows(1, 2) + [[None, *row[1:], "3"] for row in ROWS])
    read = {"parquet": pyarrow.parquet.ParquetFile, "orc": pyarrow.orc.ORCFile}[file_format]
    for path in [*warehouse.path(table).glob("*/000000_0"), warehouse.path(older) / "000000_0"]:
        assert read(path).read().column_names == WANTED.split(",")
    assert len(desk.rows(backup_of(plan))) == 6
    desk.undo()
    assert tree(warehouse.files) == files


def test_owners_modes_names_and_properties_survive_and_counts_are_fresh(warehouse):
    table = warehouse.table("shop.orders", ORDERS, "orc", "dt string", {"comment": "kept"}, buckets=2)
    place = warehouse.add_partition(table, "dt=1", parameters={"numRows": "99", "team": "finance"})
    paths = [warehouse.put(place, orders(), f"00000{bucket}_0") for bucket in range(2)]
    checksum, marker = warehouse.put(place, "stale", ".000000_0.crc"), warehouse.put(place, "", "_SUCCESS")
    paths[0].chmod(0o640)
    warehouse.path(table).chmod(0o750)
    if os.geteuid() == 0:
        os.chown(paths[0], 1234, 5678)
    marks = [(each.st_mode, each.st_uid, each.st_gid) for each in map(os.stat, paths)]
    desk = Desk.on_snapshot(warehouse)
    start = contents(desk.metastore)
    desk.plan(*REWRITE, "--no-backup-table")
    desk.apply("--offline")
    after = contents(desk.metastore)
    assert [(each.st_mode, each.st_uid, each.st_gid) for each in map(os.stat, paths)] == marks
    assert marker.exists() and not checksum.exists()
    assert next(warehouse.files.glob("*/.hivemend-quarantine-*")).stat().st_mode & 0o777 == 0o750
    assert {part for _, part in differences(start, after)} == {"COLUMNS_V2", "PARTITION_PARAMS"}
    size = str(sum(path.stat().st_size for path in paths))
    assert parameters(after, "shop.orders/dt=1") == {
        "numRows": "4",
        "numFiles": "2",
        "totalSize": size,
        "team": "finance",
    }
    desk.undo()
    assert checksum.read_text() == "stale"


def test_sparks_schema_follows_and_its_path_stays(warehouse):
    fields = [("order_id", "string"), ("user_id", "string"), ("pay_amount", "decimal(18,2)")]
    schema = {"type": "struct", "fields": [{"name": n, "type": t, "nullable": True, "metadata": {}} for n, t in fields]}
    spark = {"spark.sql.sources.provider": "parquet", "spark.sql.sources.schema": json.dumps(schema)}
    table = warehouse.table("shop.orders", parameters=spark, serde={"path": f"{ROOT}/shop.db/orders"})
    key = b"org.apache.spark.sql.parquet.row.metadata"
    path = warehouse.path(table) / "part-0.parquet"
    pyarrow.parquet.write_table(pyarrow.table(orders(), metadata={key: json.dumps(schema)}), path)
    desk = Desk.on_snapshot(warehouse)
    start, plan = contents(desk.metastore), desk.plan(*BACKED_UP)
    desk.apply("--offline")
    after = contents(desk.metastore)
    for text in (parameters(after)["spark.sql.sources.schema"], pyarrow.parquet.read_metadata(path).metadata[key]):
        assert [field["name"] for field in json.loads(text)["fields"]] == WANTED.split(",")
    assert after["shop.orders"]["SERDE_PARAMS"] == start["shop.orders"]["SERDE_PARAMS"] and is_read_by_all(desk, ROWS)
    assert desk.rows(backup_of(plan), "spark-3.5")[0] == ["ORD-1", "8800123401", "19.95"]


def test_a_split_table_must_be_healed_first(warehouse):
    table = spark_table(warehouse)
    warehouse.put(table, {"id": ["a"]})
    warehouse.put(table.storage.serde["path"], {"id": ["b"], "extra": [1]})
    assert (
        Desk.on_snapshot(warehouse).plan("reorder", "shop.orders", "--columns", "id", "--via", "rewrite")["steps"] == []
    )


def test_an_acid_table_gets_a_script_and_no_rewrite(warehouse):
    warehouse.table("shop.orders", ORDERS, "orc", "dt string", {"transactional": "true"}, buckets=2)
    desk = Desk.on_snapshot(warehouse)
    assert "--emit sql" in reasons(desk.plan(*REWRITE))
    script = "\n".join(desk.json("plan", *REWRITE, "--emit", "sql", "--engine", "hive-2.3")["sql"])
    assert "SELECT `pay_amount`, `order_id`, `user_id`, `dt` FROM" in script and "SELECT *" not in script
    places = [script.index(word) for word in ("CREATE", "INSERT OVERWRITE", "count(*)", "RENAME TO", "ANALYZE")]
    assert places == sorted(places)


def test_nameless_files_are_rewritten_by_the_users_word_for_each_range_and_only_once(warehouse):
    table = warehouse.table("shop.pairs", "seller string; buyer string; broker string", "text", "dt string")
    for day, line in enumerate(["s b k", "b s k", "b s k", "k b s", "s x b k"]):
        warehouse.put(warehouse.add_partition(table, f"dt={day}"), line.replace(" ", "\x01") + "\n")
    desk = Desk.on_snapshot(warehouse)
    stated = ["dt>=1,dt<=2:buyer,seller,broker", "dt=3:broker,buyer,seller", "dt=4:seller,-,buyer,broker"]
    request = ("repair", "shop.pairs", *(word for each in stated for word in ("--file-columns", each)))
    assert desk.plan(*request)["tables"][0]["rewrite"]["partitions"] == ["dt=1", "dt=2", "dt=3", "dt=4"]
    desk.apply("--offline")
    assert is_read_by_all(desk, [["s", "b", "k", str(day)] for day in range(5)], "shop.pairs")
    for again in (request, ("repair", "shop.pairs", "--file-columns", "dt=2:buyer,seller,broker")):
        plan = desk.plan(*again)
        assert plan["steps"] == [] and re.search(
            "already rewritten|would not fit|fit the order of --file-columns worse", reasons(plan)
        )


def test_a_stated_order_that_the_values_rule_out_is_refused(warehouse):
    table = daily(warehouse, "text")
    warehouse.put(warehouse.add_partition(table, "dt=3"), LINES)
    plan = Desk.on_snapshot(warehouse).plan("repair", "shop.orders", "--file-columns", f"dt=3:{WANTED}")
    assert plan["steps"] == [] and "holds no decimal" in reasons(plan)


def test_a_script_puts_the_new_table_beside_a_location_that_ends_in_a_slash(warehouse):
    warehouse.put(warehouse.table("shop.orders", parameters={"EXTERNAL": "TRUE"}, location=f"{ROOT}/t/"), orders())
    script = Desk.on_snapshot(warehouse).json("plan", *REWRITE, "--emit", "sql", "--engine", "hive-2.3")["sql"]
    assert f"LOCATION '{ROOT}/t_" in "\n".join(script)
