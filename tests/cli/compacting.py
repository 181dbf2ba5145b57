"""Tables of small files, for the tests on each store."""

from decimal import Decimal

import pyarrow as pa

from harness import ORDERS
from repairing import age

COMPACT = ("compact", "shop.orders")


def small_content(file_format, first, count=2):
    numbers = range(first, first + count)
    if file_format == "text":
        return "".join(f"ORD-{n}\x01{8800000000 + n}\x01{n}.25\n" for n in numbers)
    return {
        "order_id": [f"ORD-{n}" for n in numbers],
        "user_id": [str(8800000000 + n) for n in numbers],
        "pay_amount": pa.array([Decimal(f"{n}.25") for n in numbers], pa.decimal128(18, 2)),
    }


def crowded(warehouse, file_format="parquet", days=(1, 2), files=3, name="shop.orders", **options):
    """With no days it has no partitions. No two files have the same rows."""
    table = warehouse.table(name, ORDERS, file_format, "dt string" if days else "", **options)
    for day, place in enumerate([warehouse.add_partition(table, f"dt={day}") for day in days] or [table]):
        for number in range(files):
            warehouse.put(place, small_content(file_format, 1000 * day + 2 * number), f"{number:06}_0")
    age(warehouse.files)
    return table


def directories(desk, table="orders"):
    """Where each partition is now, or the table itself."""
    rows = desk.query(
        f"SELECT coalesce(PART_NAME, ''), LOCATION FROM TBLS t LEFT JOIN PARTITIONS p USING (TBL_ID) "
        f"JOIN SDS s ON s.SD_ID = coalesce(p.SD_ID, t.SD_ID) WHERE TBL_NAME = '{table}'"
    )
    return dict(rows)


def files_read(desk, warehouse, table="orders"):
    places = map(warehouse.path, directories(desk, table).values())
    return sorted(path for place in places for path in place.glob("[!._]*") if path.is_file())
