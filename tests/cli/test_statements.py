"""What `preview` takes, refuses and leaves in doubt."""

import pytest

from harness import finding, orders, run
from scripting import SWAPPED, preview, preview_repository, verdicts

ACID = """CREATE TABLE a (id int, v int) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC
TBLPROPERTIES ('transactional'='true');"""
ICEBERG = "CREATE TABLE ice (d date, id int, fare string) USING iceberg PARTITIONED BY (d, bucket(4, id));"
HITS = "CREATE TABLE hits (n int) PARTITIONED BY (hr int);"
KEY = "ALTER TABLE feed ADD CONSTRAINT k PRIMARY KEY (id) DISABLE NOVALIDATE;"


@pytest.mark.parametrize(
    ("engine", "sql"),
    [
        ("hive-2.3", ACID + "UPDATE a SET v = 1 WHERE id = 2; DELETE FROM a; ALTER TABLE a COMPACT 'major'"),
        ("hive-2.3", ACID + "MERGE INTO a t USING feed s ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = 1"),
        ("hive-2.3", ACID + "ALTER TABLE a ADD COLUMNS (w int); INSERT INTO a SELECT 1, 2, 3"),
        ("hive-2.3", "CREATE INDEX i ON TABLE feed (id) AS 'COMPACT' WITH DEFERRED REBUILD; DROP INDEX i ON feed"),
        ("hive-3.1", "CREATE MATERIALIZED VIEW m DISABLE REWRITE AS SELECT id FROM feed; DROP MATERIALIZED VIEW m"),
        (
            "hive-2.3",
            "CREATE VIEW v PARTITIONED ON (dt) AS SELECT id, dt FROM trips; ALTER VIEW v ADD PARTITION (dt='1')",
        ),
        ("hive-2.3", "ALTER TABLE old_trips EXCHANGE PARTITION (dt='1') WITH TABLE trips"),
        ("hive-2.3", "ALTER TABLE trips PARTITION COLUMN (dt int); ALTER TABLE trips TOUCH PARTITION (dt='1')"),
        ("hive-2.3", KEY + "ALTER TABLE feed DROP CONSTRAINT k; CREATE TABLE c (`x` int, constraint string)"),
        (
            "hive-2.3",
            "CREATE TEMPORARY TABLE s (a int); ALTER TABLE s RENAME TO f; INSERT INTO feed SELECT a, a FROM f",
        ),
        (
            "hive-2.3",
            "FROM feed INSERT OVERWRITE TABLE old_trips PARTITION (dt='2') MAP id, fare USING 'cat' AS (a, b)",
        ),
        ("hive-2.3", "SELECT floor(now() TO day), sum(id) OVER w FROM feed WINDOW v AS (ORDER BY id), w AS v"),
        ("hive-2.3", "ALTER TABLE trips DROP PARTITION (dt='${day}'); ALTER TABLE trips ADD PARTITION (dt={{ ds }})"),
        ("hive-2.3", "ALTER TABLE feed SET TBLPROPERTIES ('storage.location.template'='/logs/${d}')"),
        ("hive-2.3", "-- hivemend:var t=feed\nINSERT INTO ${t} SELECT id, fare FROM trips"),
        ("hive-2.3", "MSCK REPAIR TABLE feed; /* a/* */ SELECT 1 /* b */"),
        ("spark-3.5", "/* a /* b */ c */ WITH x (SELECT id, fare FROM feed) INSERT INTO feed SELECT id, fare FROM x"),
        (
            "spark-3.5",
            "CREATE TEMP VIEW r AS VALUES (1, 'a') AS t(id, fare); USE shop; INSERT INTO sales SELECT id, fare FROM r",
        ),
        ("spark-3.5", "CREATE TEMPORARY VIEW r (id int) USING parquet; DROP VIEW global_temp.g"),
        ("spark-3.5", "SELECT transform(array(1), x -> x + 1) AS a FROM feed; ALTER TABLE feed CHANGE id TYPE int"),
        ("spark-3.5", ICEBERG + "INSERT INTO ice SELECT current_date AS d, id, fare FROM feed; DELETE FROM ice"),
        ("spark-3.5", ICEBERG + "INSERT INTO ice PARTITION (d='2024-05-20') SELECT id, fare FROM feed"),
        ("spark-3.5", ICEBERG + "ALTER TABLE ice ADD PARTITION FIELD days(d); CALL c.system.expire_snapshots('ice')"),
        ("spark-3.5", ICEBERG + "MERGE INTO ice USING feed ON true WHEN NOT MATCHED THEN INSERT *"),
        ("spark-3.5", "CREATE OR REPLACE TABLE lake.db.t USING delta AS SELECT id FROM feed; VACUUM lake.db.t"),
        ("hive-4.0", "CREATE TABLE i (id int, t timestamp) PARTITIONED BY SPEC (day(t)) STORED BY ICEBERG"),
    ],
)
def test_valid_statements_pass(warehouse, engine, sql):
    assert verdicts(preview(warehouse, sql, "job.sql", engine)) == []


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        (HITS + "ALTER TABLE hits ADD PARTITION (hr='noon')", "no number"),
        (HITS + "INSERT INTO hits PARTITION (hr='noon') SELECT 1", "no number"),
        ("ALTER TABLE trips ADD PARTITION (dt='__HIVE_DEFAULT_PARTITION__')", "cannot hold"),
        ("ALTER TABLE trips TOUCH PARTITION (dt='9')", "no partition"),
        ("ALTER TABLE trips EXCHANGE PARTITION (dt='1') WITH TABLE old_trips", "exists"),
        ("ALTER TABLE feed SET TBLPROPERTIES ('transactional'='true')", "bucketed"),
        ("ALTER TABLE feed COMPACT 'major'", "only transactional"),
        ("DELETE FROM feed WHERE id = 1", "needs a transactional"),
        (ACID + "UPDATE a SET id = 1", "bucketed"),
        (KEY + KEY, "has a primary key"),
        ("ALTER TABLE ghost ADD CONSTRAINT k PRIMARY KEY (id) DISABLE NOVALIDATE", "ghost"),
        ("ALTER TABLE feed ADD COLUMNS (fare.tip int)", "cannot be named"),
        ("ALTER VIEW ghost AS SELECT id FROM feed", "no view"),
        ("ALTER TABLE feed SKEWED BY (id) ON (1); ALTER TABLE feed CHANGE id n int", "skewed"),
        ("INSERT INTO feed SELECT id, fare, 1 FROM ${source}", "3 values"),
    ],
)
def test_what_hive_refuses_is_refused(warehouse, sql, cause):
    assert cause in finding(preview(warehouse, sql), "statement-refused")["message"]


@pytest.mark.parametrize(
    ("alter", "selected"),
    [("", "d, fare, id"), ("ALTER TABLE ice ALTER COLUMN fare FIRST;", "d, id, fare")],
)
def test_an_insert_is_held_to_a_table_formats_own_order(warehouse, alter, selected):
    report = preview(warehouse, f"{ICEBERG}{alter}INSERT INTO ice SELECT {selected} FROM ice", "job.sql", "spark-3.5")
    assert verdicts(report) == ["insert-columns-reordered"]


@pytest.mark.parametrize(
    "sql",
    [
        "CREATE TABLE t (a int) COMMNET 'x'",
        "CREATE TABLE t (a int b string)",
        "CREATE TABLE t (a int,)",
        "CREATE TABLE t (a strng)",
        "CREATE TABLE t (a int) ROW FORMAT SERDER 'x'",
        "INSER OVERWRITE TABLE feed SELECT 1, 2",
        "INSERT INTO feed SELECT id, fare, FROM trips",
        "INSERT INTO feed SELECT (id, fare FROM trips",
        "INSERT INTO feed SELECT t.id\n t.fare FROM trips t",
        "INSERT INTO feed SELECT id，fare FROM trips",  # noqa: RUF001
        "DROP TABLE a\nDROP TABLE b",
        "ALTER TABLE feed SET TBLPROPERTIES ('owner'=)",
    ],
)
def test_a_syntax_error_is_a_finding_with_no_metastore_too(sql):
    done = run("preview", "--no-metastore", "-e", sql)
    assert done.returncode == 1 and "syntax error" in done.stdout
    assert run("preview", "--no-metastore", "-e", f"-- hivemend:ignore not-checked\n{sql}").returncode == 0


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT t AT TIME ZONE 'UTC' FROM a",
        "WITH RECURSIVE n AS (SELECT 1) SELECT * FROM n",
        "CREATE SCHEDULED QUERY q EVERY 1 HOUR AS SELECT 1",
        "INSERT INTO a SELECT b FROM c ${joins} d e f",
        "IMPORT FROM '/x'",
    ],
)
def test_what_may_be_valid_is_only_not_checked(sql):
    assert run("preview", "--no-metastore", "-e", sql).returncode == 3


@pytest.mark.parametrize(
    ("unread", "is_in_doubt"),
    [
        ("CREATE TABLE other (a int) COMMNET 'x'", False),
        ("INSERT INTO ${target} SELECT 1", False),
        ("CREATE TABLE ${target} (a int)", False),
        ("ALTER TABLE ods_${name} ADD COLUMNS (frae int)", False),
        ("ALTER TABLE ${name} ADD COLUMNS (frae int)", True),
        ("ALTER TABLE default.trips ADD COLUMS (frae int)", True),
        ("source ${setup}", True),
    ],
)
def test_an_unread_statement_casts_doubt_only_on_tables_that_it_could_touch(warehouse, unread, is_in_doubt):
    report = preview(warehouse, f"{unread};\nINSERT INTO feed SELECT id, frae FROM trips")
    assert [each["line"] for each in report["findings"]].count(2) == (not is_in_doubt)
    assert [each["line"] for each in report["not_checked"]].count(2) == is_in_doubt


def test_an_unrelated_script_in_the_lineage_does_not_fail_a_change(warehouse, tmp_path):
    warehouse.put(warehouse.table("shop.orders"), orders())
    (tmp_path / "etl").mkdir()
    for table, code in (("shop.users", 0), ("shop.orders", 3)):
        (tmp_path / "etl/job.sql").write_text(f"INSERT INTO a SELECT b c d FROM {table}")
        done = warehouse.run(
            "preview", "-e", "ALTER TABLE shop.orders ADD COLUMNS (z int)", "--sql-dir", tmp_path / "etl"
        )
        assert done.returncode == code and "job.sql" in done.stdout


def test_a_sourced_file_shares_the_session_and_has_its_own_lines(warehouse):
    (warehouse.folder / "part.hql").write_text("USE shop;\nINSERT INTO ${t} SELECT fare, id FROM sales;")
    report = preview(warehouse, "SET hivevar:t=sales; source part.hql; INSERT INTO sales SELECT id, fare FROM sales")
    (found,) = report["findings"]
    assert (found["file"], found["line"], report["not_checked"]) == (str(warehouse.folder / "part.hql"), 2, [])
    assert "may source" in verdicts(preview(warehouse, "source job.sql;"))[0]
    assert "root" not in str(verdicts(preview(warehouse, "source /etc/passwd;")))


def test_a_variable_can_be_given_for_one_file(warehouse):
    sql = SWAPPED.replace("feed", "${t}")
    for glob, verdict in (("j*.sql", "insert-columns-reordered"), ("other.sql", "has no value")):
        assert verdict in verdicts(preview(warehouse, sql, "job.sql", "hive-2.3", "--file-var", f"{glob}:t=feed"))[0]


def test_a_repositorys_own_ddl_checks_its_etl_in_any_order(tmp_path):
    files = {
        "a_load.sh": 'hive -e "INSERT INTO ${DB}.feed SELECT fare, id, tip FROM ods.trips"',
        "b_typo.sql": "INSERT INTO dwd.feed SELECT id, frae, tip FROM ods.trips",
        "c_foreign.sql": "INSERT INTO dwd.feed SELECT a, b, c FROM ods.made_by_sqoop",
        "m_migration.sql": "ALTER TABLE feed ADD COLUMNS (tip int)",
        "y.ddl": "DROP TABLE feed; CREATE TABLE feed (id int, fare string)",
        "z.sql": "CREATE DATABASE ods; CREATE EXTERNAL TABLE ods.trips (id int, fare string, tip int) LOCATION '${r}'",
    }
    assert verdicts(preview_repository(tmp_path, files)) == [
        "insert-columns-reordered",
        "statement-refused",
        "no script creates ods.made_by_sqoop, or several do with different columns",
    ]


def test_a_table_with_two_definitions_is_not_judged_by_either(tmp_path):
    files = {"v1.sql": "CREATE TABLE t (a int, b int)", "v2.sql": "CREATE TABLE t (b int, a int, c int)"}
    report = preview_repository(tmp_path, files | {"load.sql": "INSERT INTO t SELECT 1 AS a, 2 AS b"})
    assert report["findings"] == [] and "several" in verdicts(report)[0]


def test_a_location_on_this_machine_is_not_walked(warehouse, tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/secret.parquet").write_text("not Parquet")
    report = preview(warehouse, f"CREATE EXTERNAL TABLE t (a int) STORED AS PARQUET LOCATION 'file:{tmp_path}/private'")
    assert "secret" not in str(report) and report["findings"] == []
