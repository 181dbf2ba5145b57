"""Values that no Hive would store, and that an edit of its database can."""

import json

from harness import ORDERS, orders, run
from repairing import Desk
from rewriting import LINES, daily


def test_a_column_list_whose_id_is_minus_one(warehouse):
    warehouse.put(warehouse.table("shop.orders"), orders())
    for row, at in [
        (warehouse.rows["SDS"][0], 1),
        *((row, 0) for row in warehouse.rows["CDS"] + warehouse.rows["COLUMNS_V2"]),
    ]:
        row[at] = -1
    assert len(warehouse.read("shop.orders")["rows"]) == 2


def test_partition_names_that_are_bytes(warehouse):
    daily(warehouse)
    dump = warehouse.dump()
    dump.write_text(dump.read_text().replace("`PART_NAME` text", "`PART_NAME` varbinary(767)"))
    done = run("check", "-m", dump, "--depth", "metastore")
    assert done.returncode == 3 and "holds its PART_NAME as bytes" in done.stdout


def test_no_ids_left(warehouse):
    daily(warehouse)
    desk = Desk.on_snapshot(warehouse)
    desk.sql(f"INSERT INTO CDS VALUES ({2**63 - 1})")
    desk.plan("alter", "-e", "ALTER TABLE shop.orders ADD COLUMNS (coupon string)")
    assert "CDS has no ids left" in desk.apply(code=1)


def test_more_header_lines_than_any_file_has(warehouse):
    skipped = {"skip.header.line.count": str(2**63 - 1), "skip.footer.line.count": "1"}
    warehouse.put(warehouse.table("shop.orders", ORDERS, "text", parameters=skipped), LINES)
    assert warehouse.read("shop.orders")["rows"] == [] and warehouse.check()["complete"]


def test_an_avro_field_with_no_type_does_not_take_its_neighbours(warehouse):
    fields = [{"name": "a", "type": {"type": "array", "items": "int"}}, {"name": "b"}]
    schema = json.dumps({"type": "record", "name": "r", "fields": fields})
    warehouse.table("shop.t", "a array<int>; b array<int>", "avro", parameters={"avro.schema.literal": schema})
    assert "rows" not in warehouse.read("shop.t")
