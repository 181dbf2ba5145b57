"""`upgrade`, against the recorded answers of real engines and on tables that are larger than its sample."""

import datetime
import os
from pathlib import Path

import pyarrow as pa
import pytest

from harness import DATA, EXTERNAL, orders
from replay import Recording
from replay_upgrade import UPGRADES, score

ACCURATE = {"numRows": "9", "COLUMN_STATS_ACCURATE": '{"BASIC_STATS":"true"}'}


def changes(warehouse, old, new, *options):
    report = warehouse.json("upgrade", "--from", old, "--to", new, *options)
    assert report["unknown"] == []
    return [(each["table"], each["change"], each["cause"], each["setting"]) for each in report["changes"]]


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["random-e", "random-f", "company-shanghai", "random-d", "random-c", "nested"])
def test_it_names_the_tables_whose_real_answers_differ(name, tmp_path):
    recording = Recording(Path(os.environ["HIVEMEND"]), DATA / "recorded" / name, tmp_path)
    scores = [score(recording, old, new) for old, new in UPGRADES]
    assert any(each.differing for each in scores)
    assert [each.named - each.differing for each in scores] == [set()] * len(scores)
    assert [each.differing - each.named - each.unknown for each in scores] == [set()] * len(scores)


def test_the_setting_that_it_gives_keeps_the_old_answer(warehouse):
    warehouse.put(warehouse.table("shop.swapped"), orders("user_id", "order_id", "pay_amount"))
    warehouse.put(warehouse.table("shop.sound"), orders())
    setting = "hive.parquet.use-column-names=false"
    assert changes(warehouse, "presto-0.284", "trino-434") == [("shop.swapped", "values", "column-matching", setting)]
    kept = warehouse.run("upgrade", "--from", "presto-0.284", "--to", "trino-434", "--to-set", f"trino-434:{setting}")
    assert kept.returncode == 0 and "does not judge SQL" in kept.stdout
    assert len(changes(warehouse, "trino-434", "trino-434", "--from-set", f"trino-434:{setting}")) == 1


def test_each_engine_is_compared_with_its_successor(warehouse):
    warehouse.put(warehouse.table("shop.codes", "code char(5)"), {"code": ["ab"]})
    report = warehouse.json("upgrade", "--from", "hive-2.3,spark-2.4", "--to", "spark-3.5,hive-3.1")
    assert [(each["from"], each["to"], each["cause"]) for each in report["changes"]] == [
        ("spark-2.4", "spark-3.5", "char-padding")
    ]


def test_counts_from_wrong_statistics(warehouse):
    warehouse.put(warehouse.table("shop.managed", parameters=ACCURATE), orders())
    warehouse.put(warehouse.table("shop.external", parameters=ACCURATE | EXTERNAL), orders())
    warehouse.put(warehouse.table("shop.right", parameters=ACCURATE | {"numRows": "2"}), orders())
    assert changes(warehouse, "hive-2.3", "hive-3.1") == [("shop.external", "count", "stats-stale", None)]
    assert changes(warehouse, "hive-1.2", "hive-3.1") == [
        ("shop.managed", "count", "stats-stale", "hive.compute.query.using.stats=false")
    ]


def test_other_rows_and_another_zone(warehouse):
    table = warehouse.table("shop.csv", "id string", "text", parameters={"skip.header.line.count": "1"})
    warehouse.put(table, "id\na\nb\n")
    assert changes(warehouse, "hive-2.3", "spark-3.5") == [("shop.csv", "rows", "text-header", None)]
    times = {"at": pa.array([datetime.datetime(2024, 5, 20, 10)], pa.timestamp("us", "UTC"))}
    warehouse.put(warehouse.table("shop.times", "at timestamp"), times)
    assert changes(warehouse, "spark-3.5", "spark-4.1", "--to-set", "spark-4.1:user.timezone=Asia/Shanghai") == [
        ("shop.times", "values", "time-zone", "user.timezone=UTC")
    ]


def test_one_odd_file_or_value_in_a_large_table_is_found(warehouse):
    table = warehouse.table("shop.days", "day date", keys="dt int")
    today = datetime.date(2024, 5, 20)
    for number in range(100):
        partition = warehouse.add_partition(table, f"dt={number}")
        for file in range(40 if number == 57 else 1):
            last = datetime.date(1, 1, 1) if file == 33 else today
            warehouse.put(partition, {"day": [today] * 3000 + [last]}, f"{file:06}_0")
    assert [each[:3] for each in changes(warehouse, "spark-2.4", "spark-3.5")] == [
        ("shop.days", "starts-failing", "calendar-ambiguous")
    ]


def test_a_late_value_of_text_needs_depth_data(warehouse):
    warehouse.put(warehouse.table("shop.days", "day date", "text"), "2024-05-20\n" * 5000 + "2024-05-20 10:00:00\n")
    report = warehouse.json("upgrade", "--from", "hive-1.2", "--to", "hive-4.0")
    assert report["changes"] == [] and "--depth data" in " ".join(report["limits"])
    assert [each[1:3] for each in changes(warehouse, "hive-1.2", "hive-4.0", "--depth", "data")] == [
        ("values", "text-parsing")
    ]


def test_what_it_cannot_predict_is_listed_and_names_stay_text(warehouse):
    warehouse.table("shop.<script>", parameters={"table_type": "ICEBERG"})
    warehouse.table("shop.away", location="hdfs://elsewhere/away")
    options = "upgrade", "--from", "spark-2.4", "--to", "spark-3.5"
    assert [each["table"] for each in warehouse.json(*options)["unknown"]] == ["shop.<script>", "shop.away"]
    done = warehouse.run(*options, "--format", "html")
    assert done.returncode == 3 and "shop.&lt;script&gt;" in done.stdout and "<script" not in done.stdout


@pytest.mark.parametrize(
    "options, why",
    [
        ("--from hive-2.3", "--to"),
        ("--from hive-2.3 --to hive-2.3", "the same engines"),
        ("--from hive-2.3 --to hive-9", "hive-9"),
        ("--from hive-2.3 --to hive-3.1 --to-set hive-2.3:hive.execution.engine=tez", "does not name that engine"),
    ],
)
def test_a_wrong_question_is_refused(warehouse, options, why):
    done = warehouse.run("upgrade", *options.split())
    assert done.returncode == 2 and why in done.stderr
