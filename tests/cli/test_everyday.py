"""Files as dataframe libraries and exports leave them, and faults that lie beyond a file's first rows."""

from datetime import datetime

import pyarrow as pa
import pytest

from harness import alarms, finding

COMMAS = {"field.delim": ","}
MOMENT = datetime(2024, 3, 1, 8, 15)


@pytest.mark.parametrize(
    ("declared", "values", "harmed"),
    [
        ("timestamp", pa.array([MOMENT], pa.timestamp("ns")), {"hive-2.3", "spark-3.5"}),
        ("string", pa.nulls(1), {"spark-3.5", "trino-434"}),
        ("bigint", pa.array([7], "uint64"), {"spark-3.5"}),
    ],
)
def test_what_pandas_writes_fails_only_some_engines(warehouse, declared, values, harmed):
    warehouse.put(warehouse.table("shop.frames", f"v {declared}"), {"v": values})
    assert set(finding(warehouse.check(), "engine-cannot-read")["engines"]) == harmed


def test_a_map_as_parquet_mr_1_11_annotates_it_is_sound(warehouse):
    maps = pa.array([[("a", "b")]], pa.map_(pa.string(), pa.string()))
    path = warehouse.put(warehouse.table("shop.maps", "m map<string,string>"), {"m": maps}, store_schema=False)
    data, inner_group = path.read_bytes(), b"key_value\x15\x04"
    unknown_type = b"\x5c\xbc\x00\x00"
    length = (int.from_bytes(data[-8:-4], "little") + len(unknown_type)).to_bytes(4, "little")
    assert data.count(inner_group) == 1
    path.write_bytes(data[:-8].replace(inner_group, inner_group + unknown_type) + length + b"PAR1")
    assert warehouse.check("--depth", "data")["findings"] == []
    assert warehouse.read("shop.maps")["rows"] == [[{"a": "b"}]]


@pytest.mark.parametrize("file_format", ["orc", "parquet"])
def test_a_footer_shows_an_overflow_late_in_a_late_file(warehouse, file_format):
    table = warehouse.table("shop.counts", "v int", file_format)
    for number in range(20):
        warehouse.put(table, {"v": [*range(1000), 2**40 if number == 12 else 7]}, f"part-{number:02}")
    found = finding(warehouse.check(engines="hive-4.0"), "type-mismatch")
    assert (found["severity"], found["path"].rpartition("/")[2]) == ("error", "part-12")


def test_a_file_of_another_shape_is_sampled_wherever_it_lies(warehouse):
    table = warehouse.table("shop.orders", "amount decimal(9,2); day date", "text", serde=COMMAS)
    for number in range(40):
        line = "2024-01-01,{}.25\n" if number == 22 else "{}.25,2024-01-01\n"
        warehouse.put(table, "".join(map(line.format, range(30))), f"part-{number:02}")
    assert finding(warehouse.check(), "values-shifted")["path"].endswith("part-22")


@pytest.mark.parametrize(
    ("late", "rule"),
    [
        (b"7,two\nlines,1\n", "text-field-count"),
        (b"\n", "text-field-count"),
        (b"7,\xd7\xc0\xd7,1\n" * 2, "text-encoding"),
        (b"7,desk,5000000000\n" * 200, "type-mismatch"),
    ],
    ids=["line break", "blank line", "encoding", "overflow"],
)
def test_depth_data_judges_every_line_and_value(warehouse, late, rule):
    table = warehouse.table("shop.items", "id int; name string; n int", "text", serde=COMMAS)
    warehouse.put(table, b"1,desk,2\n" * 1000 + late)
    assert alarms(warehouse.check()) == []
    assert alarms(warehouse.check("--depth", "data")) == [("shop.items", rule)]


def test_an_index_in_front_shifts_every_column(warehouse):
    table = warehouse.table("shop.items", "id int; item string; amount double", "text", serde=COMMAS)
    warehouse.put(table, "".join(f"{number},{number + 100},desk,{number}.5\n" for number in range(30)))
    assert finding(warehouse.check(), "values-shifted")["columns"] == ["id", "item", "amount"]


def test_what_the_model_cannot_say_is_not_checked_and_not_counted(warehouse):
    formats = {"timestamp.formats": "dd MMM yyyy"}
    warehouse.put(warehouse.table("shop.visits", "seen timestamp", "text", serde=formats), "01 Mar 2024\n")
    pattern = {"input.regex": r"(?=a)(.*)"}
    warehouse.put(warehouse.table("shop.logs", "line string", "regex", serde=pattern), "a\n")
    report = warehouse.check()
    assert (alarms(report), report["coverage"]["files_read"]) == ([], 0)
    assert sorted(line["table"] for line in report["not_checked"]) == ["shop.logs", "shop.visits"]


def test_a_pattern_is_matched_against_whole_lines(warehouse):
    table = warehouse.table("shop.logs", "ip string; code int", "regex", serde={"input.regex": r"(\S+) (\d+)"})
    warehouse.put(table, "10.0.0.1 200\n")
    assert (warehouse.read("shop.logs")["rows"], alarms(warehouse.check())) == ([["10.0.0.1", "200"]], [])
    warehouse.put(table, "10.0.0.1 200 512\n")
    assert finding(warehouse.check(), "text-field-count")["severity"] == "error"


def test_outside_utc_spark_shifts_a_wall_clock(warehouse):
    warehouse.put(warehouse.table("shop.visits", "seen timestamp"), {"seen": [MOMENT]})
    engines, zone = "spark-3.5,trino-434", ("--conf", "spark.sql.session.timeZone=Asia/Shanghai")
    assert alarms(warehouse.check(engines=engines)) == []
    assert list(finding(warehouse.check(*zone, engines=engines), "timestamp-ambiguous")["engines"]) == ["spark-3.5"]
    assert warehouse.read("shop.visits", "spark-3.5", *zone)["rows"] == [["2024-03-01 16:15:00"]]


def test_impala_ignores_a_footer_and_leaves_nested_columns_out(warehouse):
    table = warehouse.table("shop.lines", "id int", "text", parameters={"skip.footer.line.count": "1"})
    warehouse.put(table, "1\n2\n")
    warehouse.put(warehouse.table("shop.lists", "id bigint; tags array<string>"), {"id": [1], "tags": [["a"]]})
    assert warehouse.read("shop.lines", "impala-4")["rows"] == [["1"], ["2"]]
    assert warehouse.read("shop.lists", "impala-4")["rows"] == [["1"]]


def test_a_narrower_query_can_avoid_a_failure_or_meet_one(warehouse):
    warehouse.put(warehouse.table("shop.items", "id string; name bigint"), {"id": ["a", "b"], "name": ["x", "y"]})
    assert "error" in warehouse.read("shop.items", "spark-3.5")
    assert warehouse.read("shop.items", "spark-3.5", "--columns", "id", "--where", "id=b")["rows"] == [["b"]]
    assert "nearest is id" in warehouse.run("read", "shop.items", "--engine", "hive-2.3", "--columns", "di").stderr
    warehouse.put(warehouse.table("shop.codes", "code string", "orc"), {"code": [7]})
    assert warehouse.read("shop.codes", "spark-3.5")["rows"] == [["7"]]
    assert "error" in warehouse.read("shop.codes", "spark-3.5", "--where", "code=7")
    assert alarms(warehouse.check("shop.codes", engines="spark-3.5")) == [("shop.codes", "type-mismatch")]


def test_on_tez_hive_returns_garbage_where_its_fetch_fails(warehouse):
    warehouse.put(warehouse.table("shop.prices", "price decimal(10,2)"), {"price": ["7"]})
    on_tez = warehouse.check("--conf", "hive.execution.engine=tez", engines="hive-4.0")
    assert finding(warehouse.check(engines="hive-4.0"), "type-mismatch")["engines"] == {"hive-4.0": "fails"}
    assert finding(on_tez, "type-mismatch")["engines"] == {"hive-4.0": "wrong-values"}
