"""Which files `plan compact` merges, and what the merged files hold."""

import gzip
import math
import random
from datetime import date, datetime
from decimal import Decimal
from itertools import count, product

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet
import pytest

from compacting import COMPACT, crowded, files_read, small_content
from harness import ORDERS, alarms, finding
from repairing import Desk, age, contents, reasons, saved_state, struck_everywhere, tree
from rewriting import is_read_by_all

FORMATS = ["parquet", "orc", "text"]
CUTOVERS = [pytest.param((), id="online"), pytest.param(("--offline",), id="offline")]
TYPES = {
    "boolean": (pa.bool_(), lambda r: r.random() < 0.5),
    "tinyint": (pa.int8(), lambda r: r.randint(-128, 127)),
    "bigint": (pa.int64(), lambda r: r.randint(-(2**63), 2**63 - 1)),
    "float": (pa.float32(), lambda r: r.choice([-0.0, 1.5, r.randint(0, 99) / 4])),
    "double": (pa.float64(), lambda r: r.uniform(-1e300, 1e300)),
    "string": (pa.string(), lambda r: r.choice(["", "é", "x" * 5000, str(r.random())])),
    "binary": (pa.binary(), lambda r: r.randbytes(r.randint(0, 9))),
    "date": (pa.date32(), lambda r: date(r.randint(1700, 2100), 2, 28)),
    "timestamp": (pa.timestamp("us"), lambda r: datetime(r.randint(1971, 2100), 3, 31, 2, 30, 0, r.randint(0, 999999))),
    "decimal(9,2)": (pa.decimal128(9, 2), lambda r: Decimal(r.randint(-(10**8), 10**8)).scaleb(-2)),
    "decimal(30,4)": (pa.decimal128(30, 4), lambda r: Decimal(r.randint(-(10**26), 10**26)).scaleb(-4)),
    "array<string>": (pa.list_(pa.string()), lambda r: [r.choice([None, str(r.random())])] * r.choice([0, 1, 3, 700])),
    "map<string,int>": (
        pa.map_(pa.string(), pa.int32()),
        lambda r: [(str(n), n or None) for n in range(r.randint(0, 3))],
    ),
    "struct<a:int,b:array<bigint>>": (
        pa.struct([("a", pa.int32()), ("b", pa.list_(pa.int64()))]),
        lambda r: {"a": r.choice([None, 1]), "b": r.choice([None, [], [1, None]])},
    ),
}


def read(path, file_format):
    return pyarrow.orc.read_table(path) if file_format == "orc" else pyarrow.parquet.ParquetFile(path).read()


def compacted(warehouse, *options, engines="hive-2.3,spark-3.5,trino-434"):
    age(warehouse.files)
    desk = Desk.on_snapshot(warehouse, engines)
    plan = desk.plan(*COMPACT, *options)
    assert reasons(plan) == "" and plan["steps"]
    desk.apply("--offline")
    return desk, files_read(desk, warehouse)


@pytest.mark.parametrize("cutover", CUTOVERS)
@pytest.mark.parametrize("days", [(1, 2), ()])
@pytest.mark.parametrize("file_format", FORMATS)
def test_small_files_become_one_and_are_undone_or_purged(warehouse, file_format, days, cutover):
    crowded(warehouse, file_format, days)
    desk = Desk.on_snapshot(warehouse)
    start, rows = (contents(desk.metastore), tree(warehouse.files)), desk.rows("shop.orders")
    for last in (desk.undo, desk.purge):
        plan = desk.plan(*COMPACT)
        gain = plan["tables"][0]["rewrite"]["compaction"]
        assert (gain["files_before"], gain["files_after"]) == (len(rows) // 2, len(rows) // 6)
        desk.apply("--dry-run", *cutover)
        desk.apply(*cutover)
        assert is_read_by_all(desk, rows) and len(files_read(desk, warehouse)) == gain["files_after"]
        assert not alarms(desk.check())
        assert "applied this plan already" in desk.apply(*cutover)
        assert desk.plan(*COMPACT, "--quiet-for", 0)["steps"] == []
        counts = desk.query("SELECT * FROM (SELECT * FROM PARTITION_PARAMS UNION ALL SELECT * FROM TABLE_PARAMS)")
        assert {(key, value) for _, key, value in counts if key.startswith("num")} == {
            ("numFiles", "1"),
            ("numRows", "6"),
        }
        assert desk.run("history", "last", "--samples").returncode == 0
        last()
        assert last == desk.purge or (contents(desk.metastore), tree(warehouse.files)) == start
    assert [path for path in sorted(warehouse.files.rglob("*")) if path.is_file()] == files_read(desk, warehouse)
    assert is_read_by_all(desk, rows)


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=pytest.mark.exhaustive) for n in range(2, 12))])
@pytest.mark.parametrize("file_format", ["parquet", "orc"])
def test_every_value_of_every_type_survives_encoding(warehouse, file_format, seed):
    chance = random.Random(seed)
    table = warehouse.table("shop.orders", "; ".join(f"c{n} {kind}" for n, kind in enumerate(TYPES)), file_format)
    codec = chance.choice(
        ["snappy", "zstd", "gzip", "none"] if file_format == "parquet" else ["zlib", "snappy", "uncompressed"]
    )
    options = {"compression": codec}
    if file_format == "parquet":
        options |= {"data_page_size": 512, "row_group_size": 150, "use_deprecated_int96_timestamps": True}
        options |= {"data_page_version": chance.choice(["1.0", "2.0"]), "use_dictionary": seed % 2 == 0}
    written = []
    for number in range(12):
        rows, nulls = chance.choice([1, 7, 400, 1300]), chance.choice([0, 0.3, 1])
        columns = {
            f"c{n}": pa.array([None if chance.random() < nulls else make(chance) for _ in range(rows)], kind)
            for n, (kind, make) in enumerate(TYPES.values())
        }
        written.append(read(warehouse.put(table, columns, f"part-{number:02}", **options), file_format))
    _, (merged,) = compacted(warehouse, engines="spark-3.5")
    assert read(merged, file_format).equals(pa.concat_tables(written))
    parts = (
        pyarrow.orc.ORCFile(merged).nstripes
        if file_format == "orc"
        else pyarrow.parquet.ParquetFile(merged).num_row_groups
    )
    assert parts == 1


def test_a_merged_parquet_file_keeps_its_writer_and_marks_and_has_no_bounds_that_miss_nan(warehouse):
    table = warehouse.table("shop.orders", "x double; y double")
    for number, value in enumerate([1.0, math.nan, 2.0]):
        marks = {"org.apache.spark.version": "2.4.8", "pandas": f"{{}}{number}"}
        rows = pa.table({"x": [value], "y": [float(number)]}).replace_schema_metadata(marks)
        with pyarrow.parquet.ParquetWriter(
            warehouse.path(table) / f"f{number}", rows.schema, store_schema=False
        ) as out:
            out.write_table(rows)
            out.add_key_value_metadata(marks)
    _, (merged,) = compacted(warehouse)
    footer = pyarrow.parquet.read_metadata(merged)
    assert footer.metadata == {b"org.apache.spark.version": b"2.4.8"} and footer.num_rows == 3
    x, y = (footer.row_group(0).column(n).statistics for n in (0, 1))
    assert x is None and (y.min, y.max) == (0, 2)


def test_orc_stripes_are_copied_where_encoding_could_change_them_and_their_bounds_are_merged(warehouse):
    table = warehouse.table("shop.orders", "at timestamp; n bigint; s string; d decimal(9,2); r double", "orc")
    written = []
    for number, (n, s, d) in enumerate([(5, "m", "9.50"), (-7, "é", "10.25"), (None, None, None), (3, "a", "-1.00")]):
        columns = {"at": pa.array([datetime(1950 + number, 1, 1, 0, 0, 0, 500)]), "n": pa.array([n], pa.int64())}
        columns |= {"s": pa.array([s], pa.string()), "d": pa.array([d and Decimal(d)], pa.decimal128(9, 2))}
        written.append(read(warehouse.put(table, columns | {"r": pa.array([n], pa.float64())}, f"f{number}"), "orc"))
    desk, (merged,) = compacted(warehouse)
    assert read(merged, "orc").equals(pa.concat_tables(written)) and pyarrow.orc.ORCFile(merged).nstripes == 4
    bounds = {
        each["column"]: (each["values"], each["min"], each["max"])
        for each in desk.json("inspect", merged)["statistics"]
    }
    assert [bounds[name] for name in "nsdr"] == [(3, "-7", "5"), (3, "a", "é"), (3, "-1", "10.25"), (3, "-7.0", "5.0")]
    assert [each[:4] for each in bounds["at"][1:]] == ["1950", "1953"]


@pytest.mark.parametrize("suffix", ["", ".gz"])
def test_text_keeps_one_header_and_footer_and_ends_each_line(warehouse, suffix):
    skips = {"skip.header.line.count": "1", "skip.footer.line.count": "1"}
    table = warehouse.table("shop.orders", "id int; city string", "text", parameters=skips, serde={"field.delim": ","})
    texts = [
        "id,city\n",
        "\ufeffid,city\r\n1,Oslo\r\n0,end",
        "id,city\n2,Rome\n3,Lima\n0,end\n",
        "id,city\n0,end\n",
        "id,city\r4,Quito\r0,end",
    ]
    for number, text in enumerate(texts):
        warehouse.put(table, gzip.compress(text.encode()) if suffix else text, f"f{number}{suffix}")
    age(warehouse.files)
    assert "spark-3.5 reads each file's header" in reasons(warehouse.json("plan", *COMPACT, "--engine", "spark-3.5"))
    desk, files = compacted(warehouse, engines="hive-2.3")
    assert desk.rows("shop.orders") == [["1", "Oslo"], ["2", "Rome"], ["3", "Lima"], ["4", "Quito"]] and len(files) <= 2
    texts = [(gzip.decompress if suffix else bytes)(path.read_bytes()) for path in files]
    assert b"id,city\n1,Oslo\n2,Rome\n3,Lima\n4,Quito\n0,end\n" in texts


def test_a_line_that_is_skipped_as_a_header_and_is_a_row_is_not_lost(warehouse):
    table = warehouse.table("shop.orders", "a string; b string", "text", parameters={"skip.header.line.count": "1"})
    for number, first in enumerate(["a\x01b"] * 4 + ["Oslo\x01Rome"]):
        warehouse.put(table, f"{first}\nx{number}\x01y\n", f"f{number}")
    _, files = compacted(warehouse, engines="hive-2.3")
    assert [path.read_text().count("Oslo") for path in files] == [0, 1]


@pytest.mark.parametrize("cutover", CUTOVERS)
def test_only_files_that_are_alike_are_merged_and_the_others_stay_as_they_are(warehouse, cutover):
    table = crowded(warehouse, days=(), files=6)
    more = small_content("parquet", 50)
    others = [
        warehouse.put(table, more, "gzip", compression="gzip"),
        warehouse.put(table, {"order_id": ["ORD-7"]}, "narrow"),
        warehouse.put(table, small_content("parquet", 100, 3000), "large"),
    ]
    for name in ("empty1", "empty2"):
        warehouse.put(table, "", name)
    kept = {path.name: path.read_bytes() for path in others}
    age(warehouse.files)
    desk = Desk.on_snapshot(warehouse, "spark-3.5")
    rows = desk.rows("shop.orders", "spark-3.5")
    assert desk.plan(*COMPACT, "--target-size", "20k")["steps"]
    desk.apply(*cutover)
    after = {path.name: path.read_bytes() for path in files_read(desk, warehouse)}
    assert (
        after.keys() == {"000000_0", "empty1", *kept} and kept.items() <= after.items() and is_read_by_all(desk, rows)
    )


def test_each_bucket_is_merged_on_its_own_and_sorted_buckets_are_declined(warehouse):
    table = crowded(warehouse, days=[1], files=2, buckets=2)
    for name in ("000000_0_copy_1", "000001_0_copy_1", "000001_0_copy_2"):
        warehouse.put(f"{table.storage.location}/dt=1", small_content("parquet", hash(name) % 900 + 10), name)
    age(warehouse.files)
    desk = Desk.on_snapshot(warehouse, "hive-2.3")
    desk.sql("CREATE TABLE SORT_COLS AS SELECT SD_ID, 'order_id' COLUMN_NAME, 1 `ORDER`, 0 INTEGER_IDX FROM SDS")
    assert "sorted" in reasons(desk.plan(*COMPACT))
    desk.sql("DELETE FROM SORT_COLS")
    desk.plan(*COMPACT)
    desk.apply()
    assert [(path.name, len(read(path, "parquet"))) for path in files_read(desk, warehouse)] == [
        ("000000_0", 4),
        ("000001_0", 6),
    ]


def test_young_good_and_misread_partitions_are_left_and_tables_are_ranked(warehouse):
    table = crowded(warehouse, "orc", days=(1, 2, 3))
    crowded(warehouse, name="shop.worst", days=(), files=40)
    crowded(warehouse, name="shop.good", files=1)
    swapped = small_content("orc", 50)
    place = warehouse.add_partition(table, "dt=4")
    for name in ("a", "b"):
        warehouse.put(place, {key: swapped[key] for key in reversed(swapped)}, name)
    age(warehouse.files)
    (warehouse.path(table) / "dt=3/000000_0").touch()
    desk = Desk.on_snapshot(warehouse)
    assert "hivemend plan compact shop.worst" in finding(desk.check("shop.worst"), "small-files")["next_step"]
    plan = desk.plan("compact")
    assert [each["table"] for each in plan["tables"]] == ["shop.worst", "shop.orders"]
    assert plan["tables"][1]["rewrite"]["partitions"] == ["dt=1", "dt=2"]
    assert [each["partitions"] for each in plan["declined"]] == [["dt=4"]]


@pytest.mark.parametrize("file_format", FORMATS)
def test_a_reorder_compacts_in_the_same_pass(warehouse, file_format):
    crowded(warehouse, file_format)
    desk = Desk.on_snapshot(warehouse)
    start, rows = (contents(desk.metastore), tree(warehouse.files)), desk.rows("shop.orders")
    assert desk.plan("reorder", "shop.orders", "--move", "pay_amount", "--first", "--compact")["requires_offline"]
    desk.apply("--offline")
    assert is_read_by_all(desk, [[row[2], *row[:2], row[3]] for row in rows]) and len(files_read(desk, warehouse)) == 2
    desk.undo()
    assert (contents(desk.metastore), tree(warehouse.files)) == start


def test_a_page_that_fails_its_checksum_stops_the_run_and_is_named(warehouse):
    table = warehouse.table("shop.orders", ORDERS)
    for number in range(3):
        path = warehouse.put(
            table, small_content("parquet", number), f"f{number}", compression="none", write_page_checksum=True
        )
    path.write_bytes(path.read_bytes().replace(b"ORD-3", b"ORD-9", 1))
    age(warehouse.files)
    desk = Desk.on_snapshot(warehouse)
    start = contents(desk.metastore)
    desk.plan(*COMPACT)
    assert "in merging f2" in desk.apply(code=1) and contents(desk.metastore) == start


def test_an_undo_does_not_bring_back_rows_that_were_overwritten(warehouse):
    table = crowded(warehouse, days=())
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*COMPACT)
    desk.apply("--offline")
    warehouse.put(table, small_content("parquet", 70))
    after = tree(warehouse.files)
    assert "written again" in desk.undo(code=1) and tree(warehouse.files) == after


@pytest.mark.exhaustive
@pytest.mark.parametrize("cutover", CUTOVERS)
@pytest.mark.parametrize("then", ["resume", "undo"])
def test_a_kill_at_any_moment_loses_nothing(warehouse, tmp_path, then, cutover):
    crowded(warehouse, "text", files=3)
    desk = Desk.on_snapshot(warehouse)
    start, rows = (contents(desk.metastore), tree(warehouse.files)), desk.rows("shop.orders")
    desk.plan(*COMPACT)
    command = ("apply", desk.plan_file, *cutover, "--jobs", 1, "--batch-size", 1)
    for moment in struck_everywhere(desk, warehouse.files, tmp_path / "saved", *command):
        desk.query("SELECT 1 FROM TBLS")  # It rolls back what the kill cut short.
        assert cutover or desk.rows("shop.orders") == rows, moment
        if then == "resume":
            desk.apply(*cutover)
            assert desk.rows("shop.orders") == rows and len(files_read(desk, warehouse)) == 2, moment
        if desk.run("history", "last").returncode == 0:
            desk.undo()
        assert (contents(desk.metastore), tree(warehouse.files)) == start, moment


@pytest.mark.parametrize("size", ["0", "12X", "5G", "-1", "M"])
def test_a_bad_target_size_is_refused(warehouse, size):
    done = warehouse.run("plan", "compact", f"--target-size={size}", "--engine", "hive-2.3")
    assert done.returncode == 2 and "--target-size" in done.stderr


@pytest.mark.exhaustive
def test_a_file_that_changes_at_any_moment_of_a_cutover_is_neither_lost_nor_doubled(warehouse, tmp_path):
    table = crowded(warehouse, "text", [1])
    desk, victim = Desk.on_snapshot(warehouse), warehouse.path(table) / "dt=1/000002_0"
    (tmp_path / "late").write_text(small_content("text", 70, 1))
    desk.plan(*COMPACT)
    restore, ends = saved_state(desk, warehouse.files, tmp_path / "saved"), set()
    for moment in count(1):
        restore()
        fault = f"run {moment} test -e {victim} && cp {tmp_path}/late {victim} || true"
        code, _ = desk.struck(fault, "apply", desk.plan_file, "--offline", "--jobs", 1, "--batch-size", 1)
        if code == 0:
            break
        is_resumed = desk.run("apply", desk.plan_file, "--offline", "--yes").returncode == 0
        if not is_resumed:
            desk.undo()
        ends.add(is_resumed)
        assert [row[0] for row in desk.rows("shop.orders")] == [f"ORD-{n}" for n in (0, 1, 2, 3, 70)], moment
    assert ends == {True, False}


def test_sparks_buckets_are_told_by_its_own_names(warehouse):
    table = warehouse.table("shop.orders", parameters={"spark.sql.sources.schema.numBuckets": "2"})
    for task, bucket in product(range(3), range(2)):
        warehouse.put(
            table, small_content("parquet", 10 * task + bucket, 1), f"part-0000{task}-ab_0000{bucket}.c000.parquet"
        )
    _, files = compacted(warehouse)
    assert [read(path, "parquet")["order_id"].to_pylist() for path in files] == [
        ["ORD-0", "ORD-10", "ORD-20"],
        ["ORD-1", "ORD-11", "ORD-21"],
    ]


@pytest.mark.parametrize("suffix", [".tmp", ".TMP", ".Copying", "._COPYING_"])
def test_a_file_that_is_named_as_unfinished_is_not_merged(warehouse, suffix):
    table = crowded(warehouse, "text", [])
    unfinished = small_content("text", 70)
    warehouse.put(table, unfinished, "000009_0" + suffix)
    _, files = compacted(warehouse)
    assert [path.name for path in files] == ["000000_0", "000009_0" + suffix]
    assert files[1].read_text() == unfinished
