"""Shards, once merged, come to just what one machine does."""

import json
import shutil

import pytest

from harness import DATA, ORDERS, SIX_ENGINES, alarms, orders, run
from metastore_dump import ROOT
from repairing import Desk, age


def sharded(command, folder, count, *options):
    """Runs each shard by `command`, and gives the parts' paths."""
    parts = [folder / f"part-{number}" for number in range(1, count + 1)]
    for number, part in enumerate(parts, 1):
        assert command("check", *options, "--shard", f"{number}/{count}", "-o", part).returncode != 2
    return parts


def merged(*arguments):
    done = run("merge", *arguments, "--format", "json")
    assert done.returncode != 2, done.stderr
    return json.loads(done.stdout)


def timeless(report):
    """An orphan's age is counted to the second."""
    return report | {"findings": [each["id"] if each["rule"] == "orphan-data" else each for each in report["findings"]]}


@pytest.mark.parametrize(
    ("count", "options"),
    [
        pytest.param(1, [], marks=pytest.mark.exhaustive),
        (3, ["--split-above", 0, "--engine", SIX_ENGINES, "--samples"]),
        (4, ["reorder", "cascade", "--split-above", 1, "--partition", "dt>2024-05-20", "--sample", 1]),
        (2, ["--split-above", 0, "--depth", "listing", "--skip-rule", "orphan-data"]),
    ],
)
def test_the_corpus_merges_to_the_single_report(on_corpus, tmp_path, count, options):
    single = on_corpus("check", *options, "--format", "json")
    parts = sharded(on_corpus, tmp_path, count, *options)
    assert timeless(merged(*reversed(parts))) == timeless(json.loads(single.stdout))
    assert run("merge", *parts).returncode == single.returncode == 1


@pytest.fixture
def daily(warehouse):
    """No single partition, and so no single shard, shows that two columns were swapped midway."""
    table = warehouse.table("shop.events", "code string; mail string", "text", "dt string")
    for day in range(700):
        cells = [(f"{day}{row:04}", f"user{row}@example.com") for row in range(30)]
        lines = "".join("\x01".join(each if day < 650 else each[::-1]) + "\n" for each in cells)
        warehouse.put(warehouse.add_partition(table, f"dt={day:03}"), lines)
    warehouse.put(f"{ROOT}/shop.db/dropped", "left behind")
    age(warehouse.files)
    return table


def test_a_split_table_is_judged_whole_and_merge_lists_no_partition_again(warehouse, daily, tmp_path):
    desk = Desk.on_snapshot(warehouse)
    single = desk.json("check")
    assert {rule for _, rule in alarms(single)} == {"values-shifted", "orphan-data"}
    parts = sharded(desk.run, tmp_path, 3, "--split-above", 100)
    assert all(json.loads(part.read_text())["findings"] == [] for part in parts)
    warehouse.put(f"{daily.storage.location}/dt=005/below", "only a new listing would see this")
    assert timeless(merged(*parts)) == timeless(single)


def test_merge_scans_what_has_changed_since_the_shards_ran(warehouse, tmp_path):
    table = warehouse.table("shop.orders", keys="dt string")
    place = warehouse.add_partition(table, "dt=1", parameters={"numRows": "2", "COLUMN_STATS_ACCURATE": "true"})
    warehouse.put(place, orders())
    parts = sharded(warehouse.run, tmp_path, 2, "--split-above", 0)
    warehouse.put(place, orders(), "second")
    warehouse.rows["PARTITION_PARAMS"][0][2] = "4"
    warehouse.put(warehouse.table("shop.later", ORDERS.replace("user_id", "uid")), orders())
    warehouse.dump()
    assert alarms(merged(*parts)) == [("shop.later", "column-reads-null")]


def test_merge_takes_a_baseline_and_a_moved_warehouse(warehouse, tmp_path):
    warehouse.put(warehouse.table("shop.renamed", ORDERS.replace("user_id", "uid")), orders())
    parts = sharded(warehouse.run, tmp_path, 2)
    assert run("merge", *parts, "-o", tmp_path / "old.json").returncode == 1
    places = (
        "-m",
        shutil.move(warehouse.dump(), tmp_path / "m.sql"),
        "--map",
        f"{ROOT}={shutil.move(warehouse.files, tmp_path / 'moved')}",
    )
    report = merged(*parts, *places, "--baseline", tmp_path / "old.json")
    assert report["findings"] == [] and len(report["unchanged"]) == 1


def test_parts_that_are_not_one_whole_check_are_refused(warehouse, tmp_path):
    warehouse.put(warehouse.table("shop.orders"), orders())
    first, second, third = sharded(warehouse.run, tmp_path, 3)

    def refusal(*parts):
        done = run("merge", *parts)
        assert (done.returncode, done.stdout) == (2, "")
        return done.stderr

    assert "shard 2/3 is missing" in refusal(first, third)
    assert "both shard 1/3" in refusal(first, second, third, first)
    assert "is not the JSON output" in refusal(DATA / "baseline-v1.json")
    assert "`engines`" in refusal(first, second, third, "-m", edited(warehouse))
    for options, words in [(["--shard", "2/4"], "one of 4"), (["--shard", "2/3", "--depth", "listing"], "`depth`")]:
        warehouse.run("check", *options, "-o", tmp_path / "other")
        assert words in refusal(first, tmp_path / "other", third)
    whole = second.read_text()
    second.write_text(whole[:-50])
    assert "part-2" in refusal(first, second, third)
    second.write_text(whole.replace('"results": "', '"results": "AAAA'))
    assert "damaged" in refusal(first, second, third)
    assert "I from 1" in warehouse.run("check", "--shard", "0/3").stderr


def edited(warehouse):
    """The dump of a metastore of another version, for which other engines are assumed."""
    (warehouse.folder / "other.sql").write_text(warehouse.dump().read_text().replace("'2.3.0'", "'3.1.0'"))
    return warehouse.folder / "other.sql"


def test_a_spark_that_cannot_start_is_a_clear_error_and_leaves_nothing(warehouse, tmp_path):
    warehouse.put(warehouse.table("shop.orders"), orders())
    options = ("--runner", "spark", "--state-dir", tmp_path / "state")
    done = warehouse.run("check", *options, "--spark-submit", "/no/such/spark-submit")
    assert done.returncode == 2 and "not found" in done.stderr and "--spark-submit" in done.stderr
    assert "no result" in warehouse.run("check", *options, "--spark-submit", "true").stderr
    assert list((tmp_path / "state").iterdir()) == []
