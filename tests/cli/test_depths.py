"""How far a check looks, and what it says of that."""

import gzip
import json
import os
import random

import fastavro
import pytest

from harness import ORDERS, SIX_ENGINES, alarms, finding, orders


def with_a_hole(path):
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2] + b"\xff" * 300 + data[len(data) // 2 + 300 :])


def numbers(warehouse, file_format):
    table = warehouse.table("shop.t", "id bigint", file_format)
    ids = random.Random(1).sample(range(10**12), 60_000)
    if file_format == "text":
        return warehouse.put(table, gzip.compress("\n".join(map(str, ids)).encode()), "a.gz")
    if file_format == "avro":
        schema = {"type": "record", "name": "t", "fields": [{"name": "id", "type": ["null", "long"]}]}
        with (path := warehouse.put(table, b"")).open("wb") as out:
            fastavro.writer(out, schema, ({"id": each} for each in ids), codec="bzip2")
        return path
    options = {"compression": "zlib"} if file_format == "orc" else {"write_page_checksum": True}
    return warehouse.put(table, {"id": ids if file_format == "parquet" else [each % 999 for each in ids]}, **options)


@pytest.mark.parametrize("file_format", ["parquet", "orc", "text", "avro"])
def test_decoding_finds_damage_that_footers_hide_and_only_decoding_calls_it_fixed(warehouse, tmp_path, file_format):
    path = numbers(warehouse, file_format)
    assert alarms(warehouse.check("--depth", "data")) == []
    with_a_hole(path)
    report = warehouse.check("--depth", "data")
    assert finding(report, "file-corrupt")["path"].endswith(path.name) and report["coverage"]["not_looked_at"] == []
    (tmp_path / "old.json").write_text(json.dumps(report))
    shallow = warehouse.check("--baseline", tmp_path / "old.json")
    assert (alarms(shallow), shallow["fixed"], len(shallow["not_rechecked"])) == ([], [], 1)


def test_decoding_the_corpus_raises_no_further_alarm(on_corpus, corpus_report):
    report = json.loads(on_corpus("check", "--depth", "data", "--engine", SIX_ENGINES, "--format", "json").stdout)
    assert alarms(report) == alarms(corpus_report) and report["not_checked"] == corpus_report["not_checked"]


def test_a_sample_spans_each_partitions_life_and_raises_no_false_alarm(warehouse, tmp_path):
    table = warehouse.table("shop.orders", ORDERS.replace("user_id", "uid"), keys="dt string")
    counts = {"numRows": "20", "numFiles": "10", "COLUMN_STATS_ACCURATE": "true"}
    place = warehouse.add_partition(table, "dt=1", parameters=counts)
    for number in range(10):  # Only the oldest has the column under its old name.
        columns = {name.replace("user_id", "uid" if number else name): each for name, each in orders().items()}
        os.utime(warehouse.put(place, columns, f"part-{(number + 5) % 10}"), (0, 1000 + number))
    assert alarms(warehouse.check("--sample", 1)) == []
    report = warehouse.check("--sample", 2)
    assert alarms(report) == alarms(warehouse.check()) == [("shop.orders", "column-reads-null")] and report["complete"]
    assert (report["summary"]["files"], report["coverage"]["files_read"], report["coverage"]["sample"]) == (10, 2, 2)
    text = warehouse.run("check", "--sample", 2).stdout
    assert "10 files (2 judged)" in text and "Not looked at: all but 2 files of each partition" in text
    (tmp_path / "old.json").write_text(json.dumps(report))
    assert warehouse.check("--sample", 1, "--baseline", tmp_path / "old.json")["fixed"] == []


def test_a_sample_still_takes_what_the_listing_shows_to_be_odd(warehouse):
    table = warehouse.table("shop.orders")
    for name in ("a", "b", "below/c"):
        warehouse.put(table, orders(), name)
    warehouse.put(table, b"", "empty")
    assert alarms(warehouse.check("--sample", 1)) == alarms(warehouse.check()) and len(alarms(warehouse.check())) == 2


@pytest.mark.parametrize(
    ("depth", "words"), [("metastore", "directories"), ("listing", "what the files hold"), ("footers", "--depth data")]
)
def test_each_depth_says_what_it_left_out(warehouse, depth, words):
    warehouse.put(warehouse.table("shop.orders"), orders())
    coverage = warehouse.check("--depth", depth)["coverage"]
    assert words in coverage["not_looked_at"][0] and coverage["files_read"] == (depth == "footers")
