"""Files with names: binding, types, stale partitions and Spark's schema."""

import json
from datetime import date, datetime

import pyarrow as pa
import pytest

from harness import ORDERS, alarms, finding, orders
from metastore_dump import Storage

SWAPPED = "order_id string; pay_amount decimal(18,2); user_id string"


@pytest.mark.parametrize(
    "columns",
    [
        ORDERS + "; coupon string",
        "order_id string; user_id string",
        "order_id string; pay_amount decimal(18,2); coupon string",
        "ORDER_ID string; user_id string; tries int",
    ],
    ids=["appended", "last dropped", "one dropped and one appended", "last replaced by another type"],
)
def test_ordinary_evolution_of_parquet_is_quiet(warehouse, columns):
    warehouse.put(warehouse.table("shop.orders", columns), orders())
    assert alarms(warehouse.check()) == []


def test_a_rename_is_found_even_after_an_earlier_column_was_dropped(warehouse):
    warehouse.put(warehouse.table("shop.orders", "user_id string; paid decimal(18,2)"), orders())
    found = finding(warehouse.check(), "column-reads-null")
    assert (found["columns"], set(found["engines"].values())) == (["paid"], {"nulls"})


def test_a_renamed_column_that_holds_nothing_loses_nothing(warehouse):
    warehouse.put(
        warehouse.table("shop.orders", "id int; new string"),
        {"id": pa.array([1], pa.int32()), "old": pa.nulls(1, pa.string())},
    )
    assert alarms(warehouse.check()) == []


def test_struct_fields_are_bound_at_depth(warehouse):
    table = warehouse.table("shop.orders", "parcels map<string,struct<to:string,from:string>>")
    parcel = pa.map_(pa.string(), pa.struct([("from", pa.string()), ("to", pa.string())]))
    warehouse.put(table, {"parcels": pa.array([[("first", {"from": "Oslo", "to": "Lisbon"})]], parcel)})
    found = finding(warehouse.check(), "column-misbound")
    assert (found["columns"], found["engines"]) == (
        ["parcels[value].to", "parcels[value].from"],
        {"hive-2.3": "wrong-values"},
    )
    assert warehouse.read("shop.orders")["rows"] == [[{"first": {"to": "Oslo", "from": "Lisbon"}}]]
    assert warehouse.read("shop.orders", "spark-3.5")["rows"] == [[{"first": {"to": "Lisbon", "from": "Oslo"}}]]


@pytest.mark.parametrize(("values", "severity"), [([1, 2], "note"), ([1, 5_000_000_000], "error")])
def test_narrowing_is_an_error_only_when_a_value_is_harmed(warehouse, values, severity):
    warehouse.put(warehouse.table("shop.orders", "id int", "orc"), {"id": values})
    assert finding(warehouse.check(), "type-mismatch")["severity"] == severity


def test_one_cause_is_one_finding_over_many_partitions(warehouse):
    table = warehouse.table("shop.orders", SWAPPED, "orc", keys="n int")
    for number in range(120):
        content = orders() if number < 110 else orders("order_id", "pay_amount", "user_id")
        warehouse.put(warehouse.add_partition(table, f"n={number:03}".replace("=0", "=9")), content)
    found = finding(warehouse.check(), "column-misbound")
    assert (found["partition_count"], len(found["partitions"])) == (110, 100)


@pytest.mark.parametrize(("coupons", "severity"), [(["VIP", None], "error"), ([None, None], "note")])
def test_a_stale_list_is_an_error_only_when_it_hides_values(warehouse, coupons, severity):
    table = warehouse.table("shop.orders", ORDERS + "; coupon string", keys="dt string")
    warehouse.put(
        warehouse.add_partition(table, "dt=1", Storage(ORDERS)), orders() | {"coupon": pa.array(coupons, pa.string())}
    )
    assert finding(warehouse.check(), "partition-columns-stale")["severity"] == severity


def test_a_reordered_list_is_a_warning_without_looking_at_files(warehouse):
    table = warehouse.table("shop.orders", "b string; a string", "text", keys="dt string")
    warehouse.add_partition(table, "dt=1", Storage("a string; b string", "text"))
    found = finding(warehouse.check("--depth", "metastore"), "partition-columns-stale")
    assert (found["severity"], "Do not cascade" in found["next_step"]) == ("warning", True)


def spark_schema(**columns):
    fields = [{"name": name, "type": kind, "nullable": True, "metadata": {}} for name, kind in columns.items()]
    return {"spark.sql.sources.schema": json.dumps({"type": "struct", "fields": fields})}


PROVIDER = {"spark.sql.sources.provider": "parquet"}


@pytest.mark.parametrize(
    ("parameters", "severities"),
    [
        (PROVIDER | spark_schema(Id="integer", name="string"), []),
        (PROVIDER | spark_schema(id="integer"), ["error"]),
        (PROVIDER | spark_schema(name="string", id="integer"), ["warning"]),
        (spark_schema(id="integer"), ["note"]),
        (PROVIDER | {"spark.sql.sources.schema.numParts": "2", "spark.sql.sources.schema.part.0": "{"}, ["error"]),
    ],
)
def test_sparks_schema_matters_where_spark_obeys_it(warehouse, parameters, severities):
    warehouse.table("shop.items", "id int; name varchar(9)", parameters=parameters)
    assert [each["severity"] for each in warehouse.check("--rule", "spark-schema-stale")["findings"]] == severities


def test_old_days_and_mixed_timestamps_are_reported(warehouse):
    warehouse.put(warehouse.table("shop.days", "day date"), {"day": [date(1, 1, 1), date(2024, 5, 20)]})
    times = warehouse.table("shop.times", "at timestamp")
    warehouse.put(times, {"at": [datetime(2024, 5, 20)]}, "a", use_deprecated_int96_timestamps=True)
    warehouse.put(times, {"at": [datetime(2024, 5, 20)]}, "b")
    report = warehouse.check()
    assert finding(report, "calendar-ambiguous")["engines"] == {"hive-2.3": "wrong-values", "spark-3.5": "fails"}
    assert len(finding(report, "timestamp-ambiguous")["evidence"]["conventions"]) == 2
    assert finding(report, "engine-cannot-read")["engines"] == {"hive-2.3": "fails"}


@pytest.mark.parametrize(
    ("comment", "garbled"),
    [
        ("????", True),
        ("金额".encode().decode("latin1"), True),
        ("订单?", False),
        ("cafÃ©", True),
        ("café, or what??", False),
    ],
)
def test_garbled_comments(warehouse, comment, garbled):
    warehouse.table("shop.orders", parameters={"comment": comment})
    assert bool(warehouse.check("--rule", "comment-garbled")["findings"]) == garbled
