"""What only a real metastore can show of `apply` and `undo`: its own limits, lost replies, kills and rivals."""

import signal
import threading
import time
from dataclasses import replace

import pytest

from compacting import COMPACT, crowded
from harness import EXTERNAL, ORDERS, orders
from lab.proxy import DROP, MUTE, when
from metastore_dump import ROOT
from repairing import Desk, age, differences, kinds, reasons
from routes import on_routes

SWAPPED = "order_id string; pay_amount decimal(18,2); user_id string"
ADD = ("alter", "-e", "ALTER TABLE shop.orders ADD COLUMNS (coupon string)")
EVERY_KIND = ("repair", "--rule", "location-missing,column-misbound,partition-unregistered")


def daily(warehouse, columns=ORDERS, file_format="parquet", **options):
    table = warehouse.table("shop.orders", columns, file_format, keys="dt string", **options)
    for day in range(2):
        warehouse.put(warehouse.add_partition(table, f"dt={day}"), orders())
    return table


def varied(route, warehouse):
    """It needs every kind of step, and none that a server's type check refuses."""
    table = daily(warehouse, "user_id string; order_id string; pay_amount decimal(18,2)", "orc", parameters=EXTERNAL)
    warehouse.add_partition(table, "dt=gone", parameters={"numRows": "7"})
    warehouse.put(table, orders(), "dt=new/000000_0")
    age(warehouse.files)
    route.fill(warehouse)
    route.stage.thrift.ask("furnish", "shop", "orders", "user_id")


def is_write(route, request):
    calls = (b"alter_", b"add_part", b"drop_part", b"update_", b"delete_", b"grant_")
    return any(call in request[:60] for call in calls) if route.is_thrift else b"COMMIT" in request


def at_write(route, number, act):
    seen = []

    def rule(request):
        seen.extend([request] if is_write(route, request) else [])
        return act() if len(seen) == number and is_write(route, request) else None

    return rule, seen


@on_routes(always=["thrift-2.3", "mysql", "postgresql"])
def test_undo_brings_back_statistics_and_grants(route, warehouse):
    varied(route, warehouse)
    start = route.contents()
    assert all(
        len(start["shop.orders/dt=gone"][name]) == 1 for name in ("PART_COL_STATS", "PART_PRIVS", "PART_COL_PRIVS")
    )
    assert len({step["kind"] for step in route.plan(*EVERY_KIND)["steps"]}) == 5
    assert ("Caches:" in route.apply("--offline")) != route.is_thrift
    repaired = route.contents()
    assert "shop.orders/dt=gone" not in repaired and repaired["shop.orders/dt=0"]["PART_COL_STATS"] == []
    route.stage.thrift.ask("copy", "shop", "orders", "copy")
    route.undo()
    assert differences(start, route.contents()) == {}


@on_routes("thrift-2.3", "thrift-4.0", "mysql", "postgresql", always=["thrift-2.3", "mysql"])
@pytest.mark.parametrize(
    "fault", ["reply lost", *(pytest.param(each, marks=pytest.mark.exhaustive) for each in ("request lost", "killed"))]
)
def test_a_fault_at_each_write_loses_nothing(route, warehouse, fault):
    varied(route, warehouse)
    start, patience = route.contents(), ("--settle", 0, "--timeout", 5)
    with route.proxied() as between:
        route.plan(*EVERY_KIND)
        for _ in range(2):  # The server counts a new partition's files only once an undo has left it a directory.
            route.apply("--offline")
            repaired = route.contents()
            route.undo()
        for number in range(1, 99):
            struck = 0
            for command, wanted in [(("apply", route.plan_file, "--offline"), repaired), (("undo", "last"), start)]:
                with route.start(*command, "--yes", *patience) as process:
                    acts = {"reply lost": lambda: MUTE, "request lost": lambda: DROP, "killed": process.kill}
                    between.rule, seen = at_write(route, number, acts[fault])
                    output = process.communicate(timeout=120)[0]
                between.rule, struck = lambda request: None, struck + (len(seen) >= number)
                assert process.returncode in (0, 1, -signal.SIGKILL), output
                if process.returncode != 0:
                    time.sleep(0.3 * (fault == "killed"))  # What `--settle 0` vouches for.
                    done = route.run(*command, "--yes", *patience)
                    assert done.returncode == 0, (number, output, done.stdout, done.stderr)
                assert differences(wanted, route.contents()) == {}, (number, output)
            if not struck:
                break
    assert 6 < number < 98


@on_routes("thrift-2.3")
def test_no_undo_passes_a_write_that_may_still_land(route, warehouse):
    daily(warehouse)
    route.fill(warehouse)
    start, released = route.contents(), threading.Event()
    with route.proxied() as between:
        route.plan(*ADD)
        between.rule = when(b"alter_partitions", released, 1)
        assert "in doubt" in route.apply("--timeout", 1, code=1)
        assert "may still take effect" in route.undo("last", "--timeout", 1, code=1)
        elsewhere = Desk(warehouse.folder / "other", route.metastore, route.mapping)
        elsewhere.plan("alter", "-e", "ALTER TABLE shop.orders ADD COLUMNS (other int)")
        assert "is working on it" in elsewhere.apply(code=1)
        released.set()
        while len(route.contents()["shop.orders/dt=1"]["COLUMNS_V2"]) == 3:
            time.sleep(0.1)
        route.undo()
    assert differences(start, route.contents()) == {}


@on_routes("thrift-3.1", "mysql", "postgresql")
def test_runs_from_two_hosts_exclude_each_other_for_longer_than_one_lease(route, warehouse, tmp_path):
    daily(warehouse)
    route.fill(warehouse)
    route.plan(*ADD)
    rival = Desk(tmp_path / "rival", route.metastore, route.mapping, env=route.env)
    rival.plan("alter", "-e", "ALTER TABLE shop.orders ADD COLUMNS (c int)")
    route.env = route.env | {"HIVEMEND_LEASE_SECONDS": "4"}
    hold = f"sleep 5; touch {tmp_path}/in; timeout 60 sh -c 'until [ -e {tmp_path}/go ]; do sleep 0.05; done'"
    with route.start("apply", route.plan_file, "--yes", "--before", hold) as first:
        while not (tmp_path / "in").exists() and first.poll() is None:
            time.sleep(0.02)
        refusal = rival.apply(code=1)
        (tmp_path / "go").touch()
    assert first.returncode == 0 and "is working on it" in refusal
    route.undo()
    for _ in range(3):
        with (
            route.start("apply", route.plan_file, "--yes") as one,
            rival.start("apply", rival.plan_file, "--yes") as two,
        ):
            outputs = one.communicate()[0] + two.communicate()[0]
        assert sorted([one.returncode, two.returncode]) == [0, 1], outputs
        (route if one.returncode == 0 else rival).undo()
    assert "hivemend.lock" not in str(route.contents())


@on_routes("thrift-2.3")
def test_text_that_a_latin1_metastore_would_garble_is_refused_and_a_garbled_write_is_undone(route, warehouse):
    request = ("alter", "-e", "ALTER TABLE shop.orders ADD COLUMNS (x int COMMENT '仓库ID')")
    daily(warehouse)
    route.fill(warehouse)
    assert "latin1" in reasons(route.plan(*request))
    start = route.contents()
    route.plan(*ADD[:2], "ALTER TABLE shop.orders ADD COLUMNS (x int COMMENT 'abc')")
    change = 'CREATE TRIGGER garble BEFORE INSERT ON "COLUMNS_V2" FOR EACH ROW SET NEW."COMMENT" = upper(NEW."COMMENT")'
    route.stage.sql(change)
    try:
        assert "undo it" in route.apply(code=1)
        route.undo()
    finally:
        route.stage.sql("DROP TRIGGER garble")
    assert differences(start, route.contents()) == {}


@on_routes("thrift-2.3", "thrift-3.1", "thrift-4.0")
def test_the_type_check_is_foreseen_with_the_way_round(route, warehouse):
    daily(warehouse, SWAPPED, "orc")
    route.fill(warehouse)
    plan = Desk.plan(route, "repair")
    assert plan["steps"] == [] and "compares columns by position" in reasons(plan)
    assert ("--lift-type-check" in reasons(plan)) == (route.version != "2.3") and "-m mysql://" in reasons(plan)


@on_routes("thrift-2.3", "thrift-4.0", "mysql", "postgresql")
def test_a_constraint_is_carried_over_or_the_change_declined(route, warehouse):
    daily(warehouse, "user_id string; order_id string; pay_amount decimal(18,2)", "orc")
    route.fill(warehouse)
    route.stage.thrift.ask("key", "shop", "orders", "order_id")
    key = """SELECT "COLUMN_NAME" FROM "KEY_CONSTRAINTS" JOIN "TBLS" t ON t."TBL_ID" = "PARENT_TBL_ID"
        JOIN "SDS" s ON s."SD_ID" = t."SD_ID" AND s."CD_ID" = "PARENT_CD_ID"
        JOIN "COLUMNS_V2" c ON c."CD_ID" = s."CD_ID" AND "INTEGER_IDX" = "PARENT_INTEGER_IDX" """
    plan = route.plan("repair")
    if route.is_thrift:
        assert plan["steps"] == [] and "has constraints" in reasons(plan)
        return
    route.apply("--offline")
    assert route.stage.sql(key) == "order_id\n"
    route.undo()
    assert route.stage.sql(key) == "order_id\n"


@on_routes("thrift-2.3", "thrift-3.1", "mysql", "postgresql")
def test_names_and_comments_of_any_script_survive(route, warehouse):
    table = warehouse.table(
        "shop.orders", ORDERS + "; coupon string", keys="city string", parameters={"comment": "订单 'x' \\"}
    )
    warehouse.rows["COLUMNS_V2"][0][1] = "编号 é"
    filled = orders() | {"coupon": ["a", "b"]}
    warehouse.put(warehouse.add_partition(table, "city=北京", replace(table.storage, columns=ORDERS)), filled)
    warehouse.put(table, filled, "city=上海 %27%5C/000000_0")
    age(warehouse.files)
    route.fill(warehouse)
    start = route.contents()
    assert kinds(route.plan("repair")) == ["alter-partitions", "add-partitions"]
    route.apply()
    repaired = route.contents()
    assert repaired["shop.orders/city=北京"]["COLUMNS_V2"] == start["shop.orders"]["COLUMNS_V2"]
    assert [row[-1] for row in route.rows("shop.orders")] == ["上海 '\\", "北京"] * 2
    route.undo()
    assert differences(start, route.contents()) == {}


@on_routes("mysql", "postgresql")
def test_an_account_that_may_only_read_is_told_so_and_changes_nothing(route, warehouse):
    daily(warehouse)
    route.fill(warehouse)
    start = route.contents()
    Desk.plan(route, *ADD)
    assert "denied" in route.apply(code=1) and differences(start, route.contents()) == {}


NO_OTHER_PLACES = ";".join(
    f'DELETE FROM "{table}"'
    for table in [
        "FUNC_RU",
        "FUNCS",
        "SKEWED_COL_VALUE_LOC_MAP",
        "SKEWED_COL_NAMES",
        "SKEWED_STRING_LIST_VALUES",
        "SKEWED_STRING_LIST",
    ]
)
OTHER_PLACES = f"""
    UPDATE "DBS" SET "OWNER_NAME" = 'etl', "OWNER_TYPE" = 'USER';
    INSERT INTO "FUNCS" ("FUNC_ID", "CLASS_NAME", "CREATE_TIME", "DB_ID", "FUNC_NAME", "FUNC_TYPE",
        "OWNER_NAME", "OWNER_TYPE")
    SELECT 900, 'a.B', 1, "DB_ID", 'tokenize', 1, 'etl', 'USER' FROM "DBS" WHERE "NAME" = 'shop';
    INSERT INTO "FUNC_RU" VALUES (900, 1, '{ROOT}/udf.jar', 0);
    INSERT INTO "SKEWED_STRING_LIST" VALUES (900);
    INSERT INTO "SKEWED_STRING_LIST_VALUES" VALUES (900, '7', 0);
    INSERT INTO "SKEWED_COL_NAMES" SELECT "SD_ID", 'order_id', 0 FROM "SDS" WHERE "LOCATION" LIKE '%dt=1';
    INSERT INTO "SKEWED_COL_VALUE_LOC_MAP" SELECT "SD_ID", 900, '{ROOT}/skewed'
        FROM "SDS" WHERE "LOCATION" LIKE '%dt=1'"""


@on_routes(always=["thrift-3.1", "mysql"])
def test_each_route_relocates_every_kind_of_place_and_undoes_that(route, warehouse, request):
    crowded(warehouse, parameters=EXTERNAL, serde={"path": f"{ROOT}/shop.db/orders"})
    for name in ("udf.jar", "skewed/f"):
        warehouse.put(ROOT, "x", name)
    route.fill(warehouse)
    request.addfinalizer(lambda: route.stage.sql(NO_OTHER_PLACES))
    route.stage.sql(OTHER_PLACES)
    fresh, also = "hdfs://lake/wh", ("--map", f"hdfs://lake/wh={warehouse.files}")
    places = [("DBS", "DB_LOCATION_URI"), ("SDS", "LOCATION"), ("FUNC_RU", "RESOURCE_URI")]
    places += [("SERDE_PARAMS", "PARAM_VALUE"), ("SKEWED_COL_VALUE_LOC_MAP", "LOCATION")]

    def seen():
        return [sorted(route.stage.sql(f'SELECT "{column}" FROM "{table}"').split()) for table, column in places]

    start, fixed = seen(), {0: route.name == "thrift-2.3", 2: route.is_thrift}
    plan = route.plan("relocate", ROOT, fresh, *also)
    assert len(plan["declined"]) == 2 * fixed[0] + fixed[2]
    route.apply(*also)
    assert seen() == [
        [each if fixed.get(n) else each.replace(ROOT, fresh) for each in own] for n, own in enumerate(start)
    ]
    route.undo("last", *also)
    assert seen() == start and len(start[4]) == 1


@on_routes(always=["thrift-4.0", "postgresql"])
@pytest.mark.parametrize("days", [(1, 2), ()])
def test_each_route_switches_without_a_pause_and_undoes_that(route, warehouse, days):
    crowded(warehouse, days=days, parameters=EXTERNAL)
    route.fill(warehouse)
    start, rows = route.contents(), route.rows("shop.orders")
    route.plan(*COMPACT)
    route.apply()
    assert route.rows("shop.orders") == rows and "_hivemend-" in str(route.contents())
    route.undo()
    assert differences(start, route.contents()) == {}
