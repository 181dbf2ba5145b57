"""Who else is hit: views, scripts under --sql-dir, and declared consumers."""

import pytest

from harness import ORDERS, alarms, finding, orders
from metastore_dump import Storage

SCRIPTS = {
    "a_report.sql": "INSERT OVERWRITE TABLE ads.report SELECT * FROM dws.daily UNION ALL SELECT * FROM dwd.orders",
    "daily/b.hql": "USE dws;\nINSERT OVERWRITE TABLE daily SELECT * FROM dwd.orders WHERE order_id > '${day}'",
    "c_orders.sql": "INSERT OVERWRITE TABLE dwd.orders SELECT * FROM ods.shown",
    "d_ids.sql": "INSERT OVERWRITE TABLE ads.ids SELECT order_id FROM ods.orders",
    "e_totals.sql": "INSERT OVERWRITE TABLE ads.totals SELECT sum(o.pay_amount) FROM ods.orders o",
    "notes.txt": "not SQL",
}
CONSUMER = '[[consumer]]\nname = "finance dashboard"\ntable = "{}"\nengine = "presto-0.284"\n'


@pytest.fixture
def etl(warehouse):
    """ods.orders, whose files are in another order than its columns, and all that is filled from it."""
    source = warehouse.table("ods.orders", file_format="orc")
    shifted = orders("order_id", "pay_amount", "user_id")
    warehouse.put(source, {f"_col{index}": values for index, values in enumerate(shifted.values())})
    text = "SELECT `orders`.`order_id`, `orders`.`user_id`, `orders`.`pay_amount` FROM `ods`.`orders`"
    warehouse.add_table("ods.shown", Storage(ORDERS), view=text)
    for name in "dwd.orders", "dws.daily", "ads.report":
        warehouse.put(warehouse.table(name), orders())
    warehouse.table("ads.ids", "order_id string")
    warehouse.table("ads.totals", "total decimal(28,2)")
    for name, sql in SCRIPTS.items():
        (warehouse.folder / "etl" / name).parent.mkdir(exist_ok=True)
        (warehouse.folder / "etl" / name).write_text(sql)
    return warehouse.folder / "etl"


def test_check_lists_consumers_and_the_order_to_backfill(warehouse, etl):
    report = warehouse.check("--sql-dir", etl)
    source = finding(report, "column-misbound")
    assert {(each["kind"], each["name"], each["through"]) for each in source["consumers"]} == {
        ("view", "ods.shown", None),
        ("script", "dwd.orders", "ods.shown"),
        ("script", "ads.ids", None),
        ("script", "ads.totals", None),
    }
    copies = [each["table"] for each in source["backfill"] if each["by_star"]]
    assert copies == ["dwd.orders", "dws.daily", "ads.report"]
    assert [each["table"] for each in source["backfill"] if not each["by_star"]] == ["ads.totals"]
    assert sorted(alarms(report)[1:]) == [(name, "values-shifted") for name in sorted(copies)]


def test_a_clean_table_is_told_of_a_shift_upstream(warehouse, etl):
    assert alarms(warehouse.check("dws.daily")) == []
    for report in (
        warehouse.check("dws.daily", "--sql-dir", etl),
        warehouse.json("explain", "dws.daily", "--sql-dir", etl),
    ):
        copied = finding(report, "values-shifted")
        assert (copied["table"], copied["evidence"]["source"], copied["line"]) == ("dws.daily", "ods.orders", 2)
    assert [each["name"] for each in report["consumers"]] == ["ads.report"]


def test_a_cycle_of_scripts_ends(warehouse, etl):
    (etl / "z.sql").write_text(
        "INSERT INTO dwd.orders SELECT * FROM ads.report; INSERT INTO ods.orders SELECT * FROM dws.daily"
    )
    tables = [each["table"] for each in finding(warehouse.check("--sql-dir", etl), "column-misbound")["backfill"]]
    assert sorted(tables) == ["ads.report", "ads.totals", "dwd.orders", "dws.daily"]


def test_preview_tells_which_scripts_a_change_breaks(warehouse, etl):
    options = "--sql-dir", etl, "--engine", "hive-2.3"
    report = warehouse.json("preview", "-e", "ALTER TABLE dws.daily CHANGE user_id user_id string FIRST", *options)
    broken = [each for each in report["findings"] if each["rule"] == "insert-columns-reordered"]
    assert {each["evidence"]["script"] for each in broken} == {f"{etl}/daily/b.hql:2", f"{etl}/a_report.sql:1"}
    report = warehouse.json("preview", "-e", "ALTER TABLE ads.ids ADD COLUMNS (a int)", *options)
    assert "d_ids.sql:1" in finding(report, "statement-refused")["message"]


def test_a_script_that_is_not_understood_is_listed(warehouse, etl):
    (etl / "bad.sql").write_text("\nFROBNICATE;")
    (etl / "binary.sql").write_bytes(b"\0\1")
    unread = warehouse.check("--sql-dir", etl)["not_checked"]
    assert [(each.get("file") or each["path"], each.get("line")) for each in unread] == [
        (f"{etl}/bad.sql", 2),
        (f"{etl}/binary.sql", None),
    ]
    assert "nowhere" in warehouse.run("check", "--sql-dir", etl / "nowhere").stderr


def test_a_declared_consumer_brings_its_engine_to_its_tables_alone(warehouse):
    for name in "d.read", "d.unread":
        warehouse.put(warehouse.table(name), orders("order_id", "pay_amount", "user_id"))
    config = warehouse.folder / "hivemend.toml"
    config.write_text(CONSUMER.format("d.read"))
    report = warehouse.check("--config", config)
    assert alarms(report) == [("d.read", "column-misbound")]
    found = finding(report, "column-misbound")
    assert (list(found["engines"]), found["consumers"][0]["name"]) == (["presto-0.284"], "finance dashboard")
    assert "finance dashboard (presto-0.284)" in warehouse.run("check", "--config", config).stdout
    config.write_text(CONSUMER.format("d").replace("0.284", "9"))
    assert "line 4" in warehouse.run("check", "--config", config).stderr
