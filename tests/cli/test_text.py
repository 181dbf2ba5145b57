"""Files without names: codecs, delimiters, headers, and what values can tell."""

import bz2
import gzip
import random
import struct
import zlib

import pyarrow as pa
import pytest

from harness import ORDERS, alarms, finding
from metastore_dump import Storage

LINES = "".join(f"{number}\x01item {number}\n" for number in range(9000)).encode()


def hadoop_blocks(codec, data):
    """Blocks of two chunks each, as Hadoop's BlockCompressorStream writes a large record."""
    framed = b""
    for start in range(0, len(data), 40_000):
        block = data[start : start + 40_000]
        framed += struct.pack(">I", len(block))
        for chunk in (pa.compress(half, codec, asbytes=True) for half in (block[:100], block[100:])):
            framed += struct.pack(">I", len(chunk)) + chunk
    return framed


CODECS = {
    ".gz": lambda data: gzip.compress(data[:777]) + gzip.compress(data[777:]),
    ".bz2": lambda data: bz2.compress(data[:777]) + bz2.compress(data[777:]),
    ".deflate": zlib.compress,
    ".zst": lambda data: pa.compress(data, "zstd", asbytes=True),
    ".snappy": lambda data: hadoop_blocks("snappy", data),
    ".lz4": lambda data: hadoop_blocks("lz4_raw", data),
}


@pytest.mark.parametrize("suffix", CODECS)
def test_compressed_text_reads_like_plain(warehouse, suffix):
    warehouse.put(warehouse.table("shop.items", "id int; name string", "text"), CODECS[suffix](LINES), "0" + suffix)
    assert warehouse.read("shop.items")["rows"] == [[str(number), f"item {number}"] for number in range(9000)]
    assert warehouse.check()["findings"] == []


@pytest.mark.parametrize("suffix", CODECS)
def test_compressed_text_that_is_cut_off_is_corrupt(warehouse, suffix):
    warehouse.put(
        warehouse.table("shop.items", "id int; name string", "text"), CODECS[suffix](LINES)[:30], "0" + suffix
    )
    assert alarms(warehouse.check()) == [("shop.items", "file-corrupt")]


def text_table(warehouse, columns, rows):
    table = warehouse.table("shop.orders", columns, "text")
    warehouse.put(table, "".join("\x01".join(map(str, row)) + "\n" for row in rows))
    return table


def rows_of(*makers, count=60, seed=1):
    chance = random.Random(seed)
    return [[maker(chance) for maker in makers] for _ in range(count)]


def ident(chance):
    return chance.randrange(8_800_000_000, 8_900_000_000)


def small(chance):
    return chance.randrange(1, 40)


def test_stored_statistics_show_a_swap(warehouse):
    table = text_table(warehouse, "a bigint; b bigint", rows_of(ident, small))
    assert alarms(warehouse.check()) == []
    for column, low, high in (("a", 1, 40), ("b", 8_800_000_000, 8_900_000_000)):
        warehouse.rows["TAB_COL_STATS"].append([table.id, column, "bigint", low, high, *[None] * 6])
    assert "the column's statistics" in finding(warehouse.check(), "values-shifted")["evidence"]["reasons"][0]


@pytest.mark.parametrize(
    ("line", "severity"),
    [("1\x022\n", "note"), ("1\x022\x023\n", "error"), ("1\x022\x01\\N\n", "note"), ("1\x022\x01x\n", "error")],
)
def test_a_stale_text_partition_is_an_error_only_when_it_hides_a_value(warehouse, line, severity):
    table = warehouse.table("shop.orders", "s struct<a:int,b:int,c:int>; added string", "text", keys="dt string")
    warehouse.put(warehouse.add_partition(table, "dt=1", Storage("s struct<a:int,b:int>", "text")), line)
    assert finding(warehouse.check(), "partition-columns-stale")["severity"] == severity


def test_a_stale_partition_that_was_written_again_is_not_taken_for_the_old_order(warehouse):
    table = warehouse.table("shop.orders", "b date; a int", "text", keys="dt string")
    warehouse.put(warehouse.add_partition(table, "dt=1", Storage("a int; b date", "text")), "2024-05-20\x017\n")
    assert set(finding(warehouse.check(), "partition-columns-stale")["engines"]) == {"hive-2.3", "trino-434"}


@pytest.mark.parametrize(
    ("content", "rule", "message"),
    [
        ("ORD-1,88,1.5\nORD-2,89,2.5\n", "text-field-count", "delimited by ','"),
        ("a\x01b\x011\n" * 3 + "a\x01b\x01c\x011\n", "text-field-count", "1 of 4 lines"),
        ("a\x01b\x011\n" * 3 + "a\x01b\nc\x011\n", "text-field-count", "1 of 5 lines"),
        ("Order ID\x01User ID\x01Pay Amount\na\x01b\x011\n", "text-header", "start with the column names"),
        (gzip.compress(b"a\x01b\x011\n"), "format-mismatch", "compressed with gzip"),
        ({"a": [1]}, "format-mismatch", "are parquet, but declared as text"),
    ],
    ids=["wrong delimiter", "stray delimiter", "stray line break", "header", "no suffix", "parquet"],
)
def test_lines_that_do_not_fit(warehouse, content, rule, message):
    warehouse.put(warehouse.table("shop.orders", ORDERS, "text"), content)
    report = warehouse.check()
    assert alarms(report) == [("shop.orders", rule)]
    assert message in finding(report, rule)["message"]


@pytest.mark.parametrize(
    "content", ["ORC-1\x01b\x011\n", "PAR1\x01b\x011\r\n", "\ufeffa\x01b\x011", "a\x01b\x011\na\x01b\n", ""]
)
def test_text_as_people_save_it_is_quiet(warehouse, content):
    warehouse.put(warehouse.table("shop.orders", ORDERS, "text"), content)
    assert alarms(warehouse.check()) == []


def test_gbk_is_decoded_before_it_is_split(warehouse):
    table = warehouse.table(
        "shop.items", "name string; id int", "text", serde={"field.delim": "|", "serialization.encoding": "GBK"}
    )
    assert b"|" in "億".encode("gbk")
    warehouse.put(table, "億|1\n灯|2\n桌|3\n".encode("gbk"))
    assert warehouse.read("shop.items")["rows"] == [["億", "1"], ["灯", "2"], ["桌", "3"]]
    assert warehouse.check(engines="hive-2.3,spark-3.5")["findings"] == []


def test_a_line_break_across_two_reads_is_one_break(warehouse):
    first = "x" * (16 * 1024 - 1)
    warehouse.put(warehouse.table("shop.lines", "line string", "text"), f"{first}\r\nsecond\r\n")
    assert warehouse.read("shop.lines")["rows"] == [[first], ["second"]]


def test_an_unmodelled_serde_is_not_checked_and_unknown(warehouse):
    warehouse.put(warehouse.table("shop.logs", "line string", "custom"), "a\n")
    assert "OurSerDe" in warehouse.check()["not_checked"][0]["reason"]
    assert "OurSerDe" in warehouse.read("shop.logs")["unknown"]
