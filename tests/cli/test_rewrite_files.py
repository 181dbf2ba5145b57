"""What a rewrite keeps of each format's files."""

import bz2
import datetime
import gzip
import json
import os
import shutil
import zlib
from pathlib import Path

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet
import pytest

from harness import DATA, ORDERS, Warehouse, orders, run
from metastore_dump import FORMATS, ROOT, TEXT
from repairing import Desk, contents, reasons
from rewriting import LINES, REWRITE, ROWS, is_read_by_all, live_files

SAMPLES = os.environ.get("HIVEMEND_FORMAT_SAMPLES")
REORDERED = "19.95\x01ORD-1\x018800123401\n7.25\x01ORD-2\x018800456702\n"


def rewritten(warehouse, *request, engines="hive-2.3,spark-3.5,trino-434"):
    desk = Desk.on_snapshot(warehouse, engines)
    assert reasons(desk.plan(*request or REWRITE)) == ""
    desk.apply("--offline")
    return desk


def chunks(path):
    found, content = {}, path.read_bytes()
    metadata = pyarrow.parquet.read_metadata(path)
    for group in range(metadata.num_row_groups):
        for chunk in map(metadata.row_group(group).column, range(metadata.num_columns)):
            start = chunk.dictionary_page_offset or chunk.data_page_offset
            facts = (chunk.physical_type, chunk.statistics and chunk.statistics.to_dict(), chunk.has_offset_index)
            bloom = content[chunk.bloom_filter_offset or 0 :][: chunk.bloom_filter_length or 0]
            found[group, chunk.path_in_schema] = content[start : start + chunk.total_compressed_size], facts, bloom
    return found


def test_parquet_keeps_its_chunks_indexes_filters_markers_and_writer(warehouse):
    path = warehouse.path(warehouse.table("shop.orders", "id bigint; at timestamp; name string")) / "part-0"
    columns = {"id": range(900), "at": [datetime.datetime(1500, 1, 1)] * 900, "name": [f"n{n}" for n in range(900)]}
    pyarrow.parquet.write_table(
        pa.table(columns, metadata={"org.apache.spark.legacyINT96": "", "writer.time.zone": "Asia/Shanghai"}),
        path,
        row_group_size=400,
        use_deprecated_int96_timestamps=True,
        write_page_index=True,
        bloom_filter_options={"name": {"ndv": 400}},
        sorting_columns=[pyarrow.parquet.SortingColumn(0)],
    )
    old, before = chunks(path), pyarrow.parquet.read_metadata(path)
    rewritten(warehouse, "reorder", "shop.orders", "--columns", "name,at,id", "--via", "rewrite", engines="hive-2.3")
    after = pyarrow.parquet.read_metadata(path)
    assert chunks(path) == old and old[0, "name"][2] and after.schema.names == ["name", "at", "id"]
    assert after.created_by == before.created_by and after.row_group(0).sorting_columns[0].column_index == 2
    assert after.metadata == {key: value for key, value in before.metadata.items() if key != b"ARROW:schema"}


def test_orc_files_get_names_and_keep_their_writer(warehouse):
    table = warehouse.table("shop.orders", ORDERS, "orc")
    path = warehouse.put(table, {f"_col{n}": each for n, each in enumerate(orders().values())}, compression="zlib")
    facts = ("compression", "file_version", "writer", "writer_version", "software_version", "row_index_stride")
    before = [getattr(pyarrow.orc.ORCFile(path), fact) for fact in facts]
    assert is_read_by_all(rewritten(warehouse), ROWS)
    after = pyarrow.orc.ORCFile(path)
    assert [getattr(after, fact) for fact in facts] == before
    assert after.schema.names == ["pay_amount", "order_id", "user_id"]


@pytest.mark.parametrize("file_format", ["parquet", "orc"])
def test_a_value_that_the_new_type_cannot_hold_stops_it(warehouse, file_format):
    """The plan samples the first rows, and the copy reads them all."""
    table = warehouse.table("shop.t", "id string; qty decimal(4,1)", file_format)
    warehouse.put(table, {"id": ["a"] * 5001, "qty": pa.array([1] * 5000 + [12345], pa.int32())})
    desk, before = Desk.on_snapshot(warehouse), live_files(warehouse)
    assert desk.plan("reorder", "shop.t", "--columns", "qty,id", "--via", "rewrite")["steps"]
    assert "decimal(4,1)" in desk.apply("--offline", code=1) and live_files(warehouse) == before


@pytest.mark.parametrize(
    ("name", "pack", "unpack"),
    [("a.gz", gzip.compress, gzip.decompress), ("a.bz2", bz2.compress, bz2.decompress)]
    + [("a.deflate", zlib.compress, zlib.decompress)],
)
def test_compressed_text_stays_so(warehouse, name, pack, unpack):
    path = warehouse.put(warehouse.table("shop.orders", ORDERS, "text"), pack(LINES.encode() * 20_000), name)
    rewritten(warehouse)
    assert unpack(path.read_bytes()) == REORDERED.encode() * 20_000


@pytest.mark.parametrize(
    ("serde", "before", "after"),
    [
        ({}, "a,b,c\r\nd,e,f", "c,a,b\nf,d,e\n"),
        ({}, "a,b,c\n" * 50 + "\n", "c,a,b\n" * 50 + "\\N,,\\N\n"),
        ({}, "\ufeffa,b,c\n", "c,a,b\n"),
        ({"escape.delim": "\\"}, "a\\,x,b\\\\,c\n", "c,a\\,x,b\\\\\n"),
        ({"serialization.null.format": ""}, "a,,c\n" * 50 + "a,b,\n", "c,a,\n" * 50 + ",a,b\n"),
    ],
)
def test_text_reads_the_same_however_its_lines_were_saved(warehouse, serde, before, after):
    table = warehouse.table("shop.t", "x string; y string; z string", "text", serde={"field.delim": ","} | serde)
    path = warehouse.put(table, before)
    empty = warehouse.put(table, "", "empty")
    rows = Desk.on_snapshot(warehouse).rows("shop.t")
    desk = rewritten(warehouse, "reorder", "shop.t", "--columns", "z,x,y")
    assert path.read_bytes() == after.encode() and empty.read_bytes() == b""
    assert desk.rows("shop.t") == sorted(([z, x, y] for x, y, z in rows), key=str)


def test_csv_keeps_its_quotes_and_its_header(warehouse, monkeypatch):
    monkeypatch.setitem(FORMATS, "csv", (TEXT, "org.apache.hadoop.hive.serde2.OpenCSVSerde"))
    table = warehouse.table("shop.t", "x string; y string", "csv", parameters={"skip.header.line.count": "1"})
    path = warehouse.put(table, 'x,y\n"a, ""b""",c\n')
    desk = rewritten(warehouse, "reorder", "shop.t", "--columns", "y,x", engines="hive-2.3")
    assert path.read_text() == 'y,x\nc,"a, ""b"""\n' and desk.rows("shop.t") == [["c", 'a, "b"']]


@pytest.fixture
def on_copy(corpus, tmp_path):
    files = shutil.copytree(corpus.files / "decimal_zero.db", tmp_path / "warehouse/decimal_zero.db").parent
    desk = Desk(tmp_path, shutil.copy(DATA / "snapshot-v1.db", tmp_path / "corpus.db"), f"{ROOT}={files}")
    desk.sandbox = files
    return desk


@pytest.mark.parametrize("fill", ["0.00", "NULL"])
def test_lost_decimals_are_counted_filled_as_asked_and_widened(on_copy, corpus, fill):
    name = "decimal_zero.zero_beside_other_columns"
    assert "--fill discount=0.00" in reasons(on_copy.plan("repair", name))
    assert (
        f"fills 3 lost cells of discount with {fill}"
        in on_copy.plan("repair", name, "--fill", f"discount={fill}")["tables"][0]["details"]
    )
    on_copy.apply("--offline")
    rows = [
        list((row | {"discount": None if fill == "NULL" else fill}).values()) for row in corpus.cases[name]["written"]
    ]
    assert is_read_by_all(on_copy, rows, name) and "decimal(3,2)" in str(
        contents(on_copy.metastore)[name]["COLUMNS_V2"]
    )


def test_survivors_that_cannot_be_placed_are_never_guessed_at(on_copy):
    request = ("repair", "decimal_zero.zero_mixed_with_fractions", "--fill", "gg=0.00")
    plan = on_copy.plan(*request)
    assert plan["steps"] == [] and "cannot be matched to their rows" in reasons(plan)
    assert "all 4 become NULL" in str(on_copy.plan(*request, "--null-unplaced")["tables"][0]["details"])
    on_copy.apply("--offline")
    assert is_read_by_all(on_copy, [[str(number), None] for number in range(1, 5)], request[1])


@pytest.mark.parametrize(("fill", "words"), [("gg=0.001", "holds exactly"), ("g=0", "gg"), ("gg", "expected")])
def test_a_wrong_fill_is_refused(on_copy, fill, words):
    done = on_copy.run("plan", "repair", "decimal_zero.zero_zlib", "--fill", fill, "--engine", "hive-2.3")
    assert done.returncode == 2 and words in done.stderr


@pytest.mark.exhaustive
@pytest.mark.skipif(not SAMPLES, reason="HIVEMEND_FORMAT_SAMPLES names no folder of Parquet and ORC sample files")
def test_each_public_sample_is_reversed_faithfully_or_declined(tmp_path):
    declined, names = {}, json.loads(Path(SAMPLES, "expected.json").read_text())
    for number, name in enumerate(names):
        (tmp_path / str(number)).mkdir()
        warehouse, before = Warehouse(tmp_path / str(number)), inspected(Path(SAMPLES, name))
        columns = {each["name"].lower(): each["type"] for each in before["columns"]}
        if len(columns) < 2 or not all(map(str.isidentifier, columns)):
            continue
        table = warehouse.table("a.t", ";".join(map(" ".join, columns.items())), before["format"])
        path = warehouse.put(table, Path(SAMPLES, name).read_bytes())
        desk = Desk.on_snapshot(warehouse, "spark-4.1")
        declined[name] = reasons(
            desk.plan("reorder", "a.t", "--columns", ",".join(reversed(columns)), "--via", "rewrite")
        )
        if declined[name]:
            continue
        done = desk.run("apply", desk.plan_file, "--yes", "--offline")
        after = inspected(path)
        assert (done.returncode, after["rows"], after["problems"]) == (0, before["rows"], []), (name, done.stdout)
        assert after["sample"] == [row[::-1] for row in before["sample"]], name
    assert len(declined) > 30 and all("float16" in each or "LZO" in each for each in declined.values() if each)


def inspected(path):
    return json.loads(run("inspect", path, "--rows", 20000, "--format", "json").stdout)
