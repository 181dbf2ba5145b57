"""Tables whose files must be rewritten, for the tests on each store."""

from harness import ORDERS, orders

WANTED = "pay_amount,order_id,user_id"
REORDER = ("reorder", "shop.orders", "--columns", WANTED)
REWRITE = (*REORDER, "--via", "rewrite")
BACKED_UP = (*REWRITE, "--backup-table")
LINES = "ORD-1\x018800123401\x0119.95\nORD-2\x018800456702\x017.25\n"
ROWS = [["19.95", "ORD-1", "8800123401"], ["7.25", "ORD-2", "8800456702"]]


def content(file_format):
    return LINES if file_format == "text" else orders()


def daily(warehouse, file_format="parquet", days=(1, 2), **options):
    table = warehouse.table("shop.orders", ORDERS, file_format, "dt string", **options)
    for day in days:
        warehouse.put(warehouse.add_partition(table, f"dt={day}"), content(file_format))
    return table


def daily_rows(*days):
    return sorted(([*row, str(day)] for day in days for row in ROWS), key=str)


def is_read_by_all(desk, rows, table="shop.orders"):
    return all(desk.rows(table, engine) == sorted(rows, key=str) for engine in desk.engines.split(","))


def backup_of(plan):
    return plan["tables"][0]["rewrite"]["backup_table"]


def live_files(warehouse):
    """The content of each file outside a quarantine."""
    paths = (path for path in warehouse.files.rglob("*") if path.is_file() and "/.hivemend" not in str(path))
    return {path: path.read_bytes() for path in paths}
