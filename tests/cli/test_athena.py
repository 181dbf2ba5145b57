"""What Athena's manual says. No real Athena has judged these."""

from dataclasses import replace

import pytest

from harness import EXTERNAL, ORDERS, alarms, finding, orders, run

ATHENA = "athena-3"


def test_it_is_marked_as_untested():
    (line,) = [line for line in run("engines").stdout.splitlines() if line.startswith(ATHENA)]
    assert "untested" in line


def test_a_clash_of_partition_and_table_has_its_name(warehouse):
    table = warehouse.table("shop.orders", "id string; n bigint", "openx", "dt string")
    warehouse.put(
        warehouse.add_partition(table, "dt=1", replace(table.storage, columns="n bigint; id binary")), '{"id": "a"}\n'
    )
    table = warehouse.table("shop.by_name", ORDERS, keys="dt string")
    warehouse.put(
        warehouse.add_partition(
            table, "dt=1", replace(table.storage, columns="pay_amount decimal(18,2); order_id string; user_id string")
        ),
        orders(),
    )
    assert "HIVE_PARTITION_SCHEMA_MISMATCH" in warehouse.read("shop.orders", ATHENA)["error"]
    assert "HIVE_PARTITION_SCHEMA_MISMATCH" in warehouse.run("check", "shop.orders", "--engine", ATHENA).stdout
    assert alarms(warehouse.check("shop.by_name", engines=ATHENA)) == []


@pytest.mark.parametrize(
    ("file_format", "content"), [("opencsv", '"a","1"\n"b",""\n'), ("parquet", {"id": ["a"], "n": ["x"]})]
)
def test_a_value_that_does_not_parse_is_bad_data(warehouse, file_format, content):
    warehouse.put(warehouse.table("shop.orders", "id string; n int", file_format), content)
    assert "HIVE_BAD_DATA" in warehouse.read("shop.orders", ATHENA)["error"]
    done = warehouse.run("check", "--engine", ATHENA)
    assert done.returncode == 1 and "HIVE_BAD_DATA" in done.stdout


def test_csv_has_types_and_counts_days_and_milliseconds(warehouse):
    warehouse.put(
        warehouse.table("shop.orders", "n int; d date; t timestamp", "opencsv"), '"7","18276","1579059880000"\n'
    )
    assert warehouse.read("shop.orders", ATHENA)["rows"] == [["7", "2020-01-15", "2020-01-15 03:44:40"]]
    assert alarms(warehouse.check(engines=ATHENA)) == []


@pytest.mark.parametrize(
    ("file_format", "serde", "first"),
    [
        ("parquet", {}, "a"),
        ("parquet", {"parquet.column.index.access": "true"}, "b"),
        ("orc", {}, "b"),
        ("orc", {"orc.column.index.access": "false"}, "a"),
    ],
)
def test_serde_properties_choose_names_or_positions(warehouse, file_format, serde, first):
    warehouse.put(warehouse.table("shop.t", "a string; b string", file_format, serde=serde), {"b": ["b"], "a": ["a"]})
    assert warehouse.read("shop.t", ATHENA)["rows"][0][0] == first


def test_it_reads_all_under_the_prefix_but_hidden_names_and_misses_no_directory(warehouse):
    table = warehouse.table("shop.t", "a string", keys="dt string")
    partition = warehouse.add_partition(table, "dt=1")
    warehouse.add_partition(table, "dt=gone")
    for name in ("top", "deep/er/file", "_hidden", ".hidden"):
        warehouse.put(partition, {"a": [name]}, name)
    assert sorted(row[0] for row in warehouse.read("shop.t", ATHENA)["rows"]) == ["deep/er/file", "top"]


@pytest.mark.parametrize(
    ("statement", "rule", "words"),
    [
        ("ALTER TABLE shop.orders ADD COLUMNS (note string) CASCADE", "statement-refused", "no CASCADE"),
        ("ALTER TABLE shop.orders RENAME TO shop.sales", "statement-refused", "no RENAME TO"),
        ("CREATE TABLE shop.t (a int)", "statement-refused", "CREATE EXTERNAL TABLE"),
        ("INSERT OVERWRITE TABLE shop.orders PARTITION (dt='1') SELECT 'a', 'b', 1", "statement-refused", "OVERWRITE"),
        ("ALTER TABLE shop.orders CHANGE user_id buyer string", "column-reads-null", "buyer"),
        ("ALTER TABLE shop.orders CHANGE user_id user_id boolean", "partition-columns-stale", "HIVE_PARTITION_SCHEMA"),
        ("CREATE EXTERNAL TABLE shop.t (a int) STORED AS PARQUET LOCATION 's3://lake/t/'", None, ""),
        ("ALTER TABLE shop.orders ADD IF NOT EXISTS PARTITION (dt='1')", None, ""),
        ("DROP TABLE shop.managed", "orphan-data", "shop.db/managed"),
    ],
)
def test_preview_runs_its_ddl(warehouse, statement, rule, words):
    warehouse.put(
        warehouse.add_partition(warehouse.table("shop.orders", keys="dt string", parameters=EXTERNAL), "dt=1"), orders()
    )
    warehouse.put(warehouse.table("shop.managed"), orders())
    report = warehouse.json("preview", "-e", statement, "--as", ATHENA, "--engine", ATHENA)
    assert words in str(finding(report, rule)) if rule else alarms(report) == []
