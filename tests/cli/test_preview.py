"""`preview` against a metastore and its files."""

import json
import sqlite3

import pytest

from harness import DATA, EXTERNAL, ORDERS, alarms, finding, orders, run
from metastore_dump import ROOT, Storage

TYPE_CHECK = "hive.metastore.disallow.incompatible.col.type.changes"
ENGINES = ("--engine", "hive-2.3,spark-3.5,trino-434")
SWAP = "REPLACE COLUMNS (order_id string, pay_amount decimal(18,2), user_id string)"
LINES = "ORD-1\x018800123401\x0119.95\nORD-2\x018800456702\x017.25\n"
SPARK_TABLE = {"spark.sql.sources.provider": "parquet"}


def preview(warehouse, sql, *options):
    return warehouse.json("preview", "-e", sql, *ENGINES, "--conf", f"{TYPE_CHECK}=false", *options)


def partitioned(warehouse, file_format="parquet", **more):
    table = warehouse.table("d.t", file_format=file_format, keys="dt string", **more)
    for day in "12":
        warehouse.put(warehouse.add_partition(table, f"dt={day}"), LINES if file_format == "text" else orders())
    return table


def spark_table(warehouse):
    table = warehouse.table("d.t", parameters=SPARK_TABLE, serde={"path": f"{ROOT}/d.db/t"})
    warehouse.put(table, orders())


def test_a_reorder_tells_engines_columns_partitions_rows_and_a_safe_way(warehouse):
    partitioned(warehouse, "orc")
    sql = f"SET hive.exec.schema.evolution=false;\nALTER TABLE d.t {SWAP} CASCADE"
    report = preview(warehouse, sql)
    found = finding(report, "column-misbound")
    assert (found["severity"], found["line"], found["partitions"]) == ("error", 2, ["dt=1", "dt=2"])
    assert found["columns"] == ["pay_amount", "user_id"] and "trino-434" in found["engines"]
    assert found["evidence"]["rows_there"] == 4
    assert "8800123401" not in json.dumps(report)
    assert found["alternative"] == "CREATE VIEW `d`.`t_v` AS SELECT order_id, pay_amount, user_id, dt FROM `d`.`t`"
    assert preview(warehouse, found["alternative"])["findings"] == []


def test_samples_show_a_row_before_and_after(warehouse):
    partitioned(warehouse, "text")
    evidence = finding(preview(warehouse, f"ALTER TABLE d.t {SWAP} CASCADE", "--samples"), "values-shifted")["evidence"]
    assert evidence["row_before"] == {"order_id": "ORD-1", "user_id": "8800123401", "pay_amount": "19.95"}
    assert evidence["row_after"] == {"order_id": "ORD-1", "pay_amount": "8800123401.00", "user_id": "19.95"}


def test_a_swap_that_no_value_would_show_is_caught(warehouse):
    warehouse.put(warehouse.table("d.t", "buyer string; seller string", "text"), "ann\x01bob\n")
    assert alarms(preview(warehouse, "ALTER TABLE d.t CHANGE seller seller string FIRST")) == [
        ("d.t", "values-shifted")
    ]


@pytest.mark.parametrize(
    ("file_format", "change", "rule"),
    [
        ("parquet", "CHANGE user_id uid string CASCADE", "column-reads-null"),
        ("parquet", "CHANGE user_id user_id int CASCADE", "type-mismatch"),
        ("parquet", "ADD COLUMNS (coupon string)", "alter-without-cascade"),
        ("parquet", "PARTITION (dt='1') CHANGE user_id user_id boolean", "partition-columns-stale"),
        ("parquet", "PARTITION (dt='1') SET FILEFORMAT ORC", "format-mismatch"),
        ("parquet", f"PARTITION (dt='1') SET LOCATION '{ROOT}/nowhere'", "location-missing"),
        ("parquet", f"ADD PARTITION (dt='3') LOCATION '{ROOT}/d.db/t/dt=1'", "location-shared"),
        ("text", "CHANGE user_id user_id int CASCADE", "type-mismatch"),
        ("text", "CHANGE pay_amount pay_amount decimal(18,1) CASCADE", "type-mismatch"),
        ("text", "REPLACE COLUMNS (order_id string, pay_amount decimal(18,2)) CASCADE", "values-shifted"),
        ("text", "SET FILEFORMAT PARQUET", "format-mismatch"),
        ("text", "PARTITION (dt='1') SET SERDEPROPERTIES ('field.delim'=',')", "text-field-count"),
        ("text", "PARTITION (dt='1') SET SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'", "format-mismatch"),
        ("text", "SET TBLPROPERTIES ('skip.header.line.count'='1')", "text-header"),
    ],
)
def test_harmful_changes(warehouse, file_format, change, rule):
    partitioned(warehouse, file_format)
    assert ("d.t", rule) in alarms(preview(warehouse, f"USE d; ALTER TABLE t {change}"))


@pytest.mark.parametrize(
    ("file_format", "change"),
    [
        ("parquet", "ADD COLUMNS (coupon string) CASCADE"),
        ("parquet", f"{SWAP} CASCADE"),
        ("parquet", "CHANGE user_id user_id string COMMENT 'who'"),
        ("parquet", "RENAME TO d.u"),
        ("parquet", "ADD IF NOT EXISTS PARTITION (dt='2') PARTITION (dt='${day}')"),
        ("parquet", "DROP PARTITION (dt<'2')"),
        ("text", "CHANGE user_id uid string CASCADE"),
        ("text", "CHANGE user_id user_id bigint CASCADE"),
        ("text", "CHANGE pay_amount pay_amount decimal(20,4) CASCADE"),
        ("text", "REPLACE COLUMNS (order_id string, user_id string) CASCADE"),
        ("orc", "SET TBLPROPERTIES ('comment'='orders')"),
    ],
)
def test_harmless_changes(warehouse, file_format, change):
    partitioned(warehouse, file_format)
    report = preview(warehouse, f"USE d; ALTER TABLE t {change}")
    assert (alarms(report), report["not_checked"]) == ([], [])


def test_a_serde_that_is_not_modelled_does_not_pass_silently(warehouse):
    partitioned(warehouse, "text")
    (unknown,) = preview(warehouse, "ALTER TABLE d.t SET SERDE 'com.example.Own'")["not_checked"]
    assert "com.example.Own" in unknown["reason"]


def test_only_what_gets_worse_is_reported(warehouse):
    warehouse.put(warehouse.table("d.t", ORDERS.replace("user_id", "uid")), orders())
    assert alarms(warehouse.check()) == [("d.t", "column-reads-null")]
    assert preview(warehouse, "ALTER TABLE d.t ADD COLUMNS (a int); ALTER TABLE d.t RENAME TO d.u")["findings"] == []
    assert preview(warehouse, "ALTER TABLE d.t CHANGE uid user_id string")["findings"] == []
    assert alarms(preview(warehouse, "ALTER TABLE d.t CHANGE order_id oid string")) == [("d.t", "column-reads-null")]


def test_a_backfill_after_an_alter_without_cascade(warehouse):
    partitioned(warehouse)
    add = "ALTER TABLE d.t ADD COLUMNS (coupon string)"
    load = "INSERT OVERWRITE TABLE d.t PARTITION (dt='1') SELECT 'a', 'b', 1.5, 'c'"
    report = preview(warehouse, f"{add};\n{load}")
    (stale,) = [each for each in report["findings"] if each["severity"] == "error"]
    assert (stale["rule"], stale["line"], stale["partitions"]) == ("partition-columns-stale", 2, ["dt=1"])
    cascade = finding(report, "alter-without-cascade")["alternative"]
    assert preview(warehouse, f"{cascade};\n{load}")["findings"] == []


def test_a_rename_in_hive_splits_a_spark_table_and_one_in_spark_does_not(warehouse):
    spark_table(warehouse)
    rename = "ALTER TABLE d.t RENAME TO d.u"
    split = finding(preview(warehouse, rename), "path-location-split")
    assert split["severity"] == "error"
    assert alarms(preview(warehouse, f"{rename}; {split['alternative']}")) == []
    assert alarms(preview(warehouse, rename, "--as", "spark-3.5")) == []
    assert alarms(preview(warehouse, f"-- hivemend:as spark-3.5\n{rename}")) == []


def test_like_copies_sparks_path(warehouse):
    spark_table(warehouse)
    report = preview(warehouse, "CREATE TABLE d.u LIKE d.t")
    assert {table for table, _ in alarms(report)} == {"d.u"}
    cure = next(each["alternative"] for each in report["findings"] if each["alternative"])
    assert alarms(preview(warehouse, f"CREATE TABLE d.u LIKE d.t; {cure}")) == []


def test_a_new_format_is_reached_by_a_copy(warehouse):
    partitioned(warehouse, "text")
    copy = finding(preview(warehouse, "ALTER TABLE d.t SET FILEFORMAT PARQUET"), "format-mismatch")["alternative"]
    report = preview(warehouse, copy)
    assert (report["findings"], report["not_checked"], report["statements"]) == ([], [], 4)


def test_drop_tells_what_is_deleted_and_whose_it_is(warehouse):
    table = partitioned(warehouse)
    warehouse.table("d.other", parameters=EXTERNAL, location=f"{table.storage.location}/dt=1")
    report = preview(warehouse, "DROP TABLE d.t PURGE")
    assert "2 files" in finding(report, "drop-deletes-data")["message"]
    shared = finding(report, "location-shared")
    assert (shared["severity"], shared["evidence"]["victims"]) == ("error", ["d.other"])
    assert alarms(preview(warehouse, f"{shared['alternative']}; DROP TABLE d.t")) == []


@pytest.mark.parametrize(
    ("made", "victims"),
    [
        ("(a int) LOCATION '{t}'", ["d.new"]),
        ("(a int) LOCATION '{t}/dt=1'", ["d.new"]),
        ("(a int) PARTITIONED BY (dt string); ALTER TABLE d.new ADD PARTITION (dt='1') LOCATION '{t}/dt=1'", ["d.new"]),
        ("(a int) PARTITIONED BY (dt string); ALTER TABLE d.new ADD PARTITION (dt='1') LOCATION '{t}2/dt=1'", []),
        ("(a int) LOCATION '{t}'; ALTER TABLE d.new SET LOCATION '{t}2'", []),
    ],
)
def test_drop_sees_the_tables_that_the_script_has_made_or_moved(warehouse, made, victims):
    place = partitioned(warehouse).storage.location
    report = preview(warehouse, f"CREATE EXTERNAL TABLE d.new {made.format(t=place)};\nDROP TABLE d.t")
    shared = [each for each in report["findings"] if (each["rule"], each["line"]) == ("location-shared", 2)]
    assert [name for each in shared for name in each["evidence"]["victims"]] == victims


def test_drop_tells_what_is_left_behind(warehouse):
    warehouse.table("d.t", parameters=SPARK_TABLE, serde={"path": f"{ROOT}/d.db/old"})
    warehouse.put(f"{ROOT}/d.db/old", orders())
    left = finding(preview(warehouse, "DROP TABLE d.t"), "orphan-data")
    assert (left["severity"], left["path"], left["evidence"]["files"]) == ("warning", f"{ROOT}/d.db/old", 1)


def test_a_table_declared_over_existing_files_is_judged(warehouse):
    warehouse.add_database("d")
    warehouse.put(f"{ROOT}/landing", orders())
    create = f"CREATE EXTERNAL TABLE d.t (order_id string, user_id {{}}) STORED AS PARQUET LOCATION '{ROOT}/landing'"
    assert alarms(preview(warehouse, create.format("string"))) == []
    assert alarms(preview(warehouse, create.format("int"))) == [("d.t", "type-mismatch")]


def test_the_metastores_type_check(warehouse):
    partitioned(warehouse, "text")
    sql = f"ALTER TABLE d.t {SWAP} CASCADE"
    unknown = warehouse.json("preview", "-e", sql)
    assert finding(unknown, "statement-refused")["severity"] == "note" and ("d.t", "values-shifted") in alarms(unknown)
    assert alarms(warehouse.json("preview", "-e", sql, "--conf", f"{TYPE_CHECK}=true")) == [
        ("d.t", "statement-refused")
    ]


def test_a_missing_table_is_refused_unless_an_unread_statement_may_have_made_it(warehouse):
    partitioned(warehouse)
    sql = "ALTER TABLE d.tt ADD COLUMNS (a int) CASCADE"
    assert "d.t" in finding(preview(warehouse, sql), "statement-refused")["message"].split("d.tt")[1]
    report = preview(warehouse, f"IMPORT TABLE d.tt FROM '/x';\n{sql}")
    assert (report["findings"], [each["line"] for each in report["not_checked"]]) == ([], [1, 2])


@pytest.mark.parametrize("before", ["MSCK REPAIR TABLE t", "INSERT INTO t PARTITION (dt) SELECT 'a', 'b', 1, '9'"])
def test_a_partition_that_an_earlier_statement_may_make_is_not_called_missing(warehouse, before):
    partitioned(warehouse)
    change = "ALTER TABLE t PARTITION (dt='9') ADD COLUMNS (a int)"
    assert alarms(preview(warehouse, f"USE d; {change}")) == [("d.t", "statement-refused")]
    report = preview(warehouse, f"USE d; {before}; {change}", "--show-tables")
    assert (alarms(report), len(report["not_checked"])) == ([], 1)
    assert list(report["tables"]["d.t"]["partitions"]) == ["dt=1", "dt=2"]


def test_ddl_with_a_placeholder_is_not_checked_until_it_has_a_value(warehouse):
    partitioned(warehouse)
    sql = "ALTER TABLE ${db}.t CHANGE user_id uid string CASCADE"
    assert "--var db=VALUE" in preview(warehouse, sql)["not_checked"][0]["reason"]
    assert alarms(preview(warehouse, sql, "--var", "db=d")) == [("d.t", "column-reads-null")]


def test_a_large_cascade(warehouse):
    table = warehouse.table("d.t", keys="n int")
    for number in range(200):
        warehouse.add_partition(table, f"n={number}")
    sql = "ALTER TABLE d.t ADD COLUMNS (a int) CASCADE"
    assert preview(warehouse, sql, "--depth", "metastore")["findings"] == []
    report = preview(warehouse, f"SET hive.metastore.client.socket.timeout=10s; {sql}", "--depth", "metastore")
    assert finding(report, "cascade-too-large")["partition_count"] == 200


def test_a_select_list_in_another_order_and_fix_of_a_star(warehouse):
    partitioned(warehouse)
    warehouse.table("d.s", ORDERS.replace("user_id", "user"), keys="dt string")
    swapped = "INSERT INTO d.t PARTITION (dt='3') SELECT order_id, pay_amount, CAST(user AS string) user_id FROM d.s"
    assert finding(preview(warehouse, swapped), "insert-columns-reordered")["columns"] == ["user_id", "pay_amount"]
    script = warehouse.folder / "load.sql"
    script.write_bytes(b"insert into d.t partition(dt)\r\nselect s.*\tfrom d.s s -- all\r\n")
    assert warehouse.run("preview", script, "--fix").returncode == 0
    listed = b"s.order_id, s.`user`, s.pay_amount, s.dt"
    assert script.read_bytes() == b"insert into d.t partition(dt)\r\nselect " + listed + b"\tfrom d.s s -- all\r\n"


def test_views_that_break(warehouse):
    partitioned(warehouse, "text")
    warehouse.table("d.users", "user_id string")
    text = "SELECT `o`.`order_id`, `u`.`user_id` FROM `d`.`t` `o` CROSS JOIN `d`.`users` `u`"
    warehouse.add_table("d.v", Storage("order_id string; user_id string"), view=text)
    assert alarms(preview(warehouse, "ALTER TABLE d.t CHANGE user_id uid string CASCADE")) == []
    for sql in "ALTER TABLE d.t CHANGE order_id oid string CASCADE", "ALTER TABLE d.t RENAME TO d.u", "DROP TABLE d.t":
        assert alarms(preview(warehouse, sql)) == [("d.v", "view-broken")]
    swap_in = "CREATE TABLE d.n LIKE d.t; ALTER TABLE d.t RENAME TO d.old; ALTER TABLE d.n RENAME TO d.t"
    assert alarms(preview(warehouse, swap_in)) == []


def test_a_snapshot_carries_file_schemas_and_no_values(warehouse):
    partitioned(warehouse)
    warehouse.put(warehouse.table("d.lines", file_format="text"), LINES)
    snapshot = warehouse.folder / "nightly.db"
    assert warehouse.run("snapshot", "-o", snapshot).returncode == 0
    assert b"8800123401" not in snapshot.read_bytes()
    sql = f"ALTER TABLE d.t CHANGE user_id uid string CASCADE; ALTER TABLE d.lines {SWAP}"
    options = "preview", "-e", sql, *ENGINES, "--conf", f"{TYPE_CHECK}=false", "--format", "json", "-m", snapshot
    report = json.loads(run(*options).stdout)
    assert report["complete"] and report["summary"]["errors"] == 2
    assert alarms(report) == alarms(preview(warehouse, sql))

    with sqlite3.connect(snapshot) as database:
        database.execute("UPDATE HIVEMEND_FILES SET FILES = '{\"format_version\": 99}'")
    assert "upgrade" in json.loads(run(*options).stdout)["not_checked"][0]["reason"]


def test_the_first_snapshot_with_files_still_opens():
    sql = "ALTER TABLE field.parquet_mixed_case_names CHANGE itemname item string"
    report = json.loads(run("preview", "-e", sql, "-m", DATA / "snapshot-v1-files.db", "--format", "json").stdout)
    assert report["complete"] and finding(report, "column-reads-null")["severity"] == "error"


def test_without_the_files_they_are_assumed_and_it_is_said(warehouse):
    partitioned(warehouse)
    options = (
        "preview",
        "-e",
        "ALTER TABLE d.t CHANGE user_id uid string CASCADE",
        "-m",
        warehouse.dump(),
        "--format",
        "json",
    )
    report = json.loads(run(*options, "--depth", "metastore").stdout)
    found = finding(report, "column-reads-null")
    assert report["complete"] and found["severity"] == "warning" and "assumed" in found["evidence"]
    assert not json.loads(run(*options).stdout)["complete"]


def test_preview_changes_nothing(warehouse):
    partitioned(warehouse)
    before = sorted(warehouse.files.rglob("*"))
    report = preview(
        warehouse, "ALTER TABLE d.t RENAME TO d.u; DROP TABLE d.u; CREATE TABLE d.n (a int)", "--show-tables"
    )
    assert {name: table and table["columns"] for name, table in report["tables"].items()} == {
        "d.n": ["a int"],
        "d.t": None,
        "d.u": None,
    }
    assert sorted(warehouse.files.rglob("*")) == before


def test_hive_2_alters_a_partition_only_in_the_current_database(warehouse):
    partitioned(warehouse)
    sql = "ALTER TABLE d.t PARTITION (dt='1') ADD COLUMNS (a int)"
    assert "USE d" in finding(preview(warehouse, sql), "statement-refused")["message"]
    assert alarms(preview(warehouse, f"USE d; {sql}")) == alarms(preview(warehouse, sql, "--as", "hive-3.1")) == []


def test_spark_gives_a_partition_that_it_moves_the_tables_columns(warehouse):
    table = warehouse.table("d.t", keys="dt string")
    warehouse.add_partition(table, "dt=1", Storage("order_id string"))
    sql = f"ALTER TABLE d.t PARTITION (dt='1') SET LOCATION '{ROOT}/new'"
    for engine, count in ("spark-3.5", 3), ("hive-3.1", 1):
        after = preview(warehouse, sql, "--as", engine, "--show-tables")["tables"]["d.t"]
        assert len(after["partitions"]["dt=1"]["columns"]) == count


def test_spark_selects_from_its_own_list_of_columns(warehouse):
    warehouse.add_database("d")
    sql = """CREATE TABLE d.t (a int) USING parquet;
        -- hivemend:as hive-2.3
        ALTER TABLE d.t ADD COLUMNS (b int);
        -- hivemend:as spark-3.5
        CREATE VIEW d.v AS SELECT * FROM d.t;
        CREATE VIEW d.w AS SELECT b FROM d.t;
        CREATE TABLE d.u LIKE d.v"""
    report = preview(warehouse, sql, "--as", "spark-3.5", "--show-tables")
    assert finding(report, "statement-refused")["table"] == "d.w"
    assert report["tables"]["d.v"]["columns"] == report["tables"]["d.u"]["columns"] == ["a int"]
    assert report["tables"]["d.u"]["parameters"]["spark.sql.sources.provider"] == "parquet"


def test_moving_the_root_of_a_file_system_is_not_checked(warehouse):
    warehouse.rows["VERSION"] = [[1, "1.2.0"]]
    table = warehouse.table("shop.orders", keys="dt string", location="hdfs://nameservice1/")
    warehouse.add_partition(table, "dt=1")
    (entry,) = preview(warehouse, "ALTER TABLE shop.orders RENAME TO shop.sales", "--depth", "metastore")["not_checked"]
    assert "the root of a file system" in entry["reason"]
