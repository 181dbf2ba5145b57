"""What `plan` proposes, and the near misses that it must decline."""

import json
from dataclasses import replace

import pyarrow as pa
import pytest

from harness import DATA, EXTERNAL, ORDERS, Storage, alarms, orders, run
from metastore_dump import ROOT
from repairing import THREE_ENGINES, Desk, age, contents, kinds, reasons

SWAPPED = "order_id string; pay_amount decimal(18,2); user_id string"
PARQUET = {"spark.sql.sources.provider": "parquet"}
LINES = "".join(f"ORD-{n}\x01u{n}x\x01{n}.25\n" for n in range(30))
SWAPPED_LINES = "".join(f"ORD-{n}\x01{n}.25\x01u{n}x\n" for n in range(30))


def spark_schema(*fields):
    listed = [{"name": name, "type": kind, "nullable": True, "metadata": {}} for name, kind in fields]
    return json.dumps({"type": "struct", "fields": listed})


def repaired(warehouse, *arguments, engines=THREE_ENGINES):
    """Applies the plan, and holds it to the laws: nothing is left to plan, and undo restores. Gives what it made."""
    desk = Desk.on_snapshot(warehouse, engines)
    start, plan = contents(desk.metastore), desk.plan(*arguments)
    assert plan["steps"], reasons(plan)
    desk.apply("--offline")
    made = contents(desk.metastore)
    assert arguments[0] == "alter" or desk.plan(*arguments)["steps"] == []
    report = desk.check()
    desk.undo()
    assert contents(desk.metastore) == start and made["unused"] == start["unused"]
    return plan, made, report


def declined(warehouse, *arguments, engines=THREE_ENGINES):
    done = warehouse.run("plan", *arguments, "--engine", engines, "--format", "json")
    plan = json.loads(done.stdout)
    assert (done.returncode, plan["steps"]) == (1, [])
    return reasons(plan)


def columns(entry):
    return [
        row["COLUMN_NAME"] for row in sorted(map(dict, entry["COLUMNS_V2"]), key=lambda row: int(row["INTEGER_IDX"]))
    ]


def parameters(entry, table="TABLE_PARAMS"):
    return {row["PARAM_KEY"]: row["PARAM_VALUE"] for row in map(dict, entry[table])}


def daily(warehouse, content, count=2, listed=ORDERS, own=None, file_format="parquet", **options):
    table = warehouse.table("shop.orders", listed, file_format, keys="dt string", **options)
    for day in range(count):
        storage = replace(table.storage, columns=own or listed)
        warehouse.put(
            warehouse.add_partition(table, f"dt={day:04}", storage), content(day) if callable(content) else content
        )
    return table


def test_engines_must_be_named(warehouse):
    done = warehouse.run("plan", "repair")
    assert done.returncode == 2 and "--engine" in done.stderr


def test_a_harmless_note_is_repaired_only_when_asked_for(warehouse):
    daily(warehouse, orders(), listed=ORDERS + "; coupon string", own=ORDERS)
    desk = Desk.on_snapshot(warehouse)
    assert (desk.plan("repair", "shop")["steps"], desk.plan("repair")["notes_left"]) == ([], 1)
    for asking in (["shop.orders"], ["--notes"], ["--rule", "partition-columns-stale"]):
        assert kinds(desk.plan("repair", *asking)) == ["alter-partitions"]


def test_the_configurations_rules_ask_for_nothing_and_its_ignores_hold(warehouse, tmp_path):
    table = daily(warehouse, orders() | {"coupon": ["a", "b"]}, listed=ORDERS + "; coupon string", own=ORDERS)
    warehouse.add_partition(table, "dt=gone")
    (tmp_path / "h.toml").write_text(
        'rule = ["location-missing"]\n'
        '[[ignore]]\ntable = "shop.*"\nrule = "partition-columns-stale"\nreason = "meant"\n'
    )
    assert "shop.orders --rule location-missing" in declined(warehouse, "repair", "--config", tmp_path / "h.toml")


def test_only_the_partitions_that_then_read_rightly_are_cascaded(warehouse):
    """Of 1,500 files a check samples 512, so the one in the old order is easily among the rest."""
    daily(warehouse, lambda day: LINES if day == 1001 else SWAPPED_LINES, 1500, SWAPPED, ORDERS, "text")
    request = ("repair", "shop.orders", "--via", "metadata")
    assert "nothing proves their order" in declined(warehouse, *request)
    stated = [f"--file-columns={days}:order_id,pay_amount,user_id" for days in ("dt<1001", "dt>1001")]
    plan, made, _ = repaired(warehouse, *request, *stated)
    assert columns(made["shop.orders/dt=1001"]) == ["order_id", "user_id", "pay_amount"]
    assert columns(made["shop.orders/dt=1000"]) == columns(made["shop.orders"]) == ["order_id", "pay_amount", "user_id"]
    assert {name for each in plan["declined"] for name in each["partitions"]} == {"dt=1001"}


def test_a_filter_narrows_a_cascade_and_forbids_a_change_of_the_table(warehouse):
    daily(warehouse, orders() | {"coupon": ["a", "b"]}, 3, ORDERS + "; coupon string", ORDERS)
    warehouse.put(
        warehouse.add_partition(warehouse.table("shop.swapped", SWAPPED, "orc", "dt string"), "dt=0002"), orders()
    )
    plan, made, _ = repaired(warehouse, "repair", "--partition", "dt>0000")
    assert [len(columns(made[f"shop.orders/dt=000{day}"])) for day in range(3)] == [3, 4, 4]
    assert "without --partition" in reasons(plan)


def test_the_user_may_state_an_order_that_leaves_no_trace_but_not_one_that_the_files_contradict(warehouse):
    warehouse.put(
        warehouse.table("shop.orders", "user_id string; order_id string; pay_amount decimal(18,2)", "text"), LINES
    )
    _, made, _ = repaired(warehouse, "repair", "shop.orders", "--file-columns", "order_id,user_id,pay_amount")
    assert columns(made["shop.orders"]) == ["order_id", "user_id", "pay_amount"]
    assert "pay_amount" in declined(warehouse, "repair", "shop.orders", "--file-columns", "pay_amount,user_id,order_id")
    for tables, stated, message in [("shop", "user_id", "named in full"), ("shop.orders", "usr_id", "user_id")]:
        done = warehouse.run("plan", "repair", tables, "--file-columns", stated, "--engine", "hive-2.3")
        assert done.returncode == 2 and message in done.stderr


def test_struct_fields_are_put_back_and_newer_columns_stay_last(warehouse):
    table = warehouse.table("shop.orders", "later int; id bigint; who struct<b:string,a:string>", "orc")
    warehouse.put(table, {"id": [1], "who": [{"a": "x", "b": "y"}]})
    _, made, report = repaired(warehouse, "repair", engines="hive-1.2,spark-2.4")
    assert columns(made["shop.orders"]) == ["id", "who", "later"] and alarms(report) == []
    assert "struct<a:string,b:string>" in str(made["shop.orders"]["COLUMNS_V2"])


def test_broken_indexes_are_renumbered_without_touching_a_shared_list(warehouse):
    table = warehouse.table("shop.orders", keys="y int; m int")
    warehouse.put(warehouse.add_partition(table, "y=1/m=2"), orders())
    for row in warehouse.rows["COLUMNS_V2"]:
        row[4] *= 2
    for row in warehouse.rows["PARTITION_KEYS"]:
        row[3] = 0
    _, made, report = repaired(warehouse, "repair")
    assert alarms(report) == [] and columns(made["shop.orders/y=1/m=2"]) == ["order_id", "user_id", "pay_amount"]
    assert {row["PKEY_NAME"]: row["INTEGER_IDX"] for row in map(dict, made["shop.orders"]["PARTITION_KEYS"])} == {
        "y": "0",
        "m": "1",
    }


def test_sparks_schema_keeps_its_case_and_its_parts(warehouse):
    old = spark_schema(("orderId", "string"))
    parts = {"numParts": "2", "part.0": old[:20], "part.1": old[20:]}
    listed = "orderid string; tags map<string,array<struct<n:tinyint>>>; " + "; ".join(
        f"c{n} varchar(9)" for n in range(40)
    )
    table = warehouse.table(
        "shop.orders",
        listed,
        parameters=PARQUET | {f"spark.sql.sources.schema.{key}": value for key, value in parts.items()},
    )
    warehouse.rows["COLUMNS_V2"][1][1] = "标签 😀"
    warehouse.put(table, {"orderId": ["a"]})
    _, made, report = repaired(warehouse, "repair")
    found = parameters(made["shop.orders"])
    texts = [
        found[f"spark.sql.sources.schema.part.{n}"] for n in range(int(found["spark.sql.sources.schema.numParts"]))
    ]
    fields = json.loads("".join(texts))["fields"]
    assert len(texts) == 2 and all(text.isascii() and len(text) <= 4000 for text in texts) and alarms(report) == []
    assert (fields[0]["name"], fields[1]["metadata"]["comment"], fields[2]["type"]) == ("orderId", "标签 😀", "string")
    assert fields[1]["type"]["valueType"]["elementType"]["fields"][0]["type"] == "byte"


def test_a_column_that_only_spark_has_is_not_taken_from_it(warehouse):
    schema = {"spark.sql.sources.schema": spark_schema(("order_id", "string"), ("user_id", "string"))}
    warehouse.put(
        warehouse.table("shop.orders", "order_id string", parameters=PARQUET | schema), orders("order_id", "user_id")
    )
    assert "nothing proves which is correct" in declined(warehouse, "repair")


def test_a_second_list_stays_while_it_may_be_the_only_record(warehouse):
    rival = {"columns": "buyer,seller", "columns.types": "string:string"}
    warehouse.put(warehouse.table("shop.orders", "seller string; buyer string", "text", parameters=rival), "a1\x01b2\n")
    assert "nothing proves their order" in declined(warehouse, "repair", engines="hive-1.2")
    _, made, _ = repaired(
        warehouse, "repair", "shop.orders", "--file-columns", "buyer,seller", engines="hive-1.2,hive-2.3"
    )
    assert columns(made["shop.orders"]) == ["buyer", "seller"]
    assert list(parameters(made["shop.orders"])) == ["hivemend.reordered"]


@pytest.mark.parametrize(
    ("there", "reason"),
    [("000000_0", "would no longer read"), ("_temporary/0/part", "a job seems"), ("_SUCCESS", None)],
)
def test_path_is_repointed_only_when_nothing_is_there(warehouse, there, reason):
    table = warehouse.table("shop.orders", parameters=PARQUET, serde={"PATH": f"{ROOT}/shop.db/old"})
    warehouse.put(table, orders())
    warehouse.put(f"{ROOT}/shop.db/old", orders(), there)
    if reason:
        assert reason in declined(warehouse, "repair")
    else:
        assert parameters(repaired(warehouse, "repair")[1]["shop.orders"], "SERDE_PARAMS") == {
            "PATH": table.storage.location
        }


def test_directories_are_registered_only_if_sound_and_finished(warehouse):
    table = warehouse.table(
        "shop.orders", keys="mon int; city string", parameters=EXTERNAL, buckets=-1, serde={"k": "v"}
    )
    good = ["mon=3/city=A%2FB", "mon=3/city=北京 %27x%27", "mon=__HIVE_DEFAULT_PARTITION__/city=c"]
    for name in [*good, "mon=03/city=a", "mon=x/city=a", "mon=4/city=a:b", "mon=5/city=a"]:
        warehouse.put(table, orders(), f"{name}/000000_0")
    warehouse.put(table, "x", "mon=5/city=a/_temporary/0")
    warehouse.put(table, "no Parquet", "mon=6/city=a/000000_0")
    age(warehouse.files)
    plan, made, _ = repaired(warehouse, "repair")
    assert sorted(name for name in made if "/" in name) == sorted(f"shop.orders/{name}" for name in good)
    first = made[f"shop.orders/{good[0]}"]
    assert {dict(row)["PART_KEY_VAL"] for row in first["PARTITION_KEY_VALS"]} == {"3", "A/B"}
    assert (
        parameters(first, "SERDE_PARAMS") == {"k": "v"}
        and sum(each["partition_count"] for each in plan["declined"]) == 5
    )


def test_stale_column_statistics_are_dropped_and_the_mark_forgets_them(warehouse):
    mark = {"COLUMN_STATS_ACCURATE": '{"COLUMN_STATS":{"gone":"true","user_id":"true"}}'}
    table = warehouse.table("shop.orders", parameters=mark)
    warehouse.put(table, orders())
    warehouse.rows["TAB_COL_STATS"] += [[table.id, name, "string", *[None] * 6, 10, 10] for name in ("gone", "user_id")]
    _, made, report = repaired(warehouse, "repair")
    assert [dict(row)["COLUMN_NAME"] for row in made["shop.orders"]["TAB_COL_STATS"]] == ["user_id"] and alarms(
        report
    ) == []
    assert parameters(made["shop.orders"]) == {"COLUMN_STATS_ACCURATE": '{"COLUMN_STATS":{"user_id":"true"}}'}


@pytest.mark.parametrize(
    ("marks", "kind"), [({"transactional": "true"}, "acid"), ({"table_type": "ICEBERG"}, "iceberg")]
)
def test_a_table_formats_columns_are_refused(warehouse, marks, kind):
    warehouse.table("shop.orders", file_format="orc", parameters=marks)
    assert kind in declined(warehouse, "alter", "-e", "ALTER TABLE shop.orders ADD COLUMNS (c int)").lower()


def test_alter_cascades_every_statement_as_one_change(warehouse):
    daily(warehouse, LINES, 3, file_format="text")
    statements = (
        "USE shop; ALTER TABLE orders ADD COLUMNS (`a b` int COMMENT 'it''s; \\\\');"
        " ALTER TABLE orders CHANGE user_id uid string"
    )
    plan, made, report = repaired(warehouse, "alter", "-e", statements)
    assert kinds(plan) == ["alter-table", "alter-partitions"] and not plan["requires_offline"] and alarms(report) == []
    assert (
        columns(made["shop.orders/dt=0002"]) == columns(made["shop.orders"]) == ["order_id", "uid", "pay_amount", "a b"]
    )


@pytest.mark.parametrize(
    ("file_format", "change", "reason"),
    [
        ("text", "CHANGE user_id user_id string FIRST", "from the file's column"),
        (
            "text",
            "REPLACE COLUMNS (order_id string, pay_amount decimal(18,2))",
            "reads pay_amount from the file's column user_id",
        ),
        ("text", "CHANGE user_id user_id int", "user_id"),
        ("orc", "CHANGE pay_amount pay_amount decimal(18,2) FIRST", "trino-434"),
        ("parquet", "CHANGE user_id uid string", "reads NULL for uid"),
        ("parquet", "ADD COLUMNS (dt string)", "two columns named dt"),
        ("parquet", "REPLACE COLUMNS (order_id string, user_id string)", "the view shop.v reads pay_amount"),
    ],
)
def test_alter_is_refused_if_it_would_shift_or_break(warehouse, file_format, change, reason):
    daily(warehouse, LINES if file_format == "text" else orders(), file_format=file_format)
    if "view" in reason:
        warehouse.add_table(
            "shop.v", Storage("pay_amount decimal(18,2)"), view="SELECT o.pay_amount FROM shop.orders o"
        )
    assert reason in declined(warehouse, "alter", "-e", f"ALTER TABLE shop.orders {change} CASCADE")


def test_alter_can_put_back_a_dropped_column(warehouse):
    warehouse.put(warehouse.table("shop.orders", "order_id string; pay_amount decimal(18,2)", "text"), LINES)
    statement = f"ALTER TABLE shop.orders REPLACE COLUMNS ({ORDERS.replace(';', ',')})"
    stated = ("--file-columns", "order_id,user_id,pay_amount")
    assert alarms(repaired(warehouse, "alter", "-e", statement, *stated)[2]) == []


def test_a_change_that_an_engine_fails_in_the_middle_of_needs_the_table_offline(warehouse):
    daily(warehouse, {"n": pa.array([1, 2], pa.int32())}, listed="n int", file_format="orc")
    desk = Desk.on_snapshot(warehouse)
    assert not desk.plan("alter", "-e", "ALTER TABLE shop.orders CHANGE n n bigint")["requires_offline"]
    warehouse.put(warehouse.add_partition(warehouse.table("shop.t", "n int", "text", "dt string"), "dt=1"), "7\n")
    desk = Desk.on_snapshot(warehouse)
    assert desk.plan("alter", "-e", "ALTER TABLE shop.t CHANGE n n float")["requires_offline"]
    assert "give --offline" in desk.apply(code=1)
    desk.apply("--offline")
    assert desk.rows("shop.t", "trino-434") == [["7.0", "1"]]


def test_unseen_files_stop_every_change_but_an_append_that_is_asked_for_blind(warehouse):
    daily(warehouse, orders())
    desk = Desk.on_snapshot(warehouse)
    desk.mapping, add = None, ("alter", "-e", "ALTER TABLE shop.orders ADD COLUMNS (c int)")
    assert "--depth metastore" in reasons(desk.plan(*add))
    assert (
        desk.plan("alter", "-e", "ALTER TABLE shop.orders CHANGE user_id user_id string FIRST", "--depth", "metastore")[
            "steps"
        ]
        == []
    )
    assert kinds(desk.plan(*add, "--depth", "metastore")) == ["alter-table", "alter-partitions"]
    desk.apply()
    assert "not all of today's files can be read" in desk.undo(code=1)
    desk.mapping = f"{ROOT}={warehouse.files}"
    desk.undo()


@pytest.mark.parametrize(
    "statement",
    [
        "DROP TABLE shop.orders",
        "ALTER TABLE shop.orders ADD COLUMNS (c int) RESTRICT",
        "ALTER TABLE shop.nope ADD COLUMNS (c int)",
        "ALTER",
    ],
)
def test_alter_takes_nothing_else(warehouse, statement):
    daily(warehouse, orders())
    done = warehouse.run("plan", "alter", "-e", statement, "--engine", "hive-2.3")
    assert (done.returncode, done.stdout) == (2, "")


def test_the_text_says_what_why_for_whom_and_what_is_declined(on_corpus):
    tables = ("reorder.orc_named_change_after", "split_path.like_source")
    done = on_corpus("plan", "repair", *tables, "--engine", THREE_ENGINES)
    for words in ("+  columns  order_id string, user_id", "safe because", "  right", "type check", "privileges",
                  "hash", "proved", "declined[path-location-split]"):  # fmt: skip
        assert words in done.stdout
    assert done.returncode == 1 and "8800123401" not in done.stdout


def test_emitted_sql_never_drops_a_managed_tables_data_and_keeps_text_as_text(warehouse):
    table = warehouse.table("shop.orders", keys="dt string")
    warehouse.put(table, orders(), "dt=a%27%3Ab;$x/000000_0")
    emit = ("plan", "repair", "--engine", THREE_ENGINES, "--emit", "sql", "--quiet-for", 0)
    script, both = warehouse.run(*emit).stdout, warehouse.json(*emit)
    assert [line for line in script.splitlines() if line and not line.startswith("--")] == [
        f"{each};" for each in both["sql"]
    ]
    assert r"PARTITION (`dt`='a\':b\073\044x')" in both["sql"][1] and "expect 2" in script
    assert [each.split(" (")[0].split("` ")[-1] for each in both["rollback_sql"][1:]] == [
        "SET TBLPROPERTIES", "DROP IF EXISTS PARTITION", "SET TBLPROPERTIES", "UNSET TBLPROPERTIES IF EXISTS",
    ]  # fmt: skip


def test_what_hiveql_cannot_say_is_declined(on_corpus):
    done = on_corpus("plan", "repair", "split_path.like_from_hive", "--engine", "spark-2.4", "--emit", "sql")
    assert done.returncode == 1 and "cannot remove a serde's parameter" in done.stdout and "ALTER" not in done.stdout


def test_plan_writes_nothing_and_is_the_same_each_time(corpus, tmp_path):
    options = ("-m", DATA / "snapshot-v1.db", "--map", corpus.mapping, "--engine", THREE_ENGINES, "--format", "json")
    before = (DATA / "snapshot-v1.db").read_bytes()
    hashes = {json.loads(run("plan", "repair", "reorder", *options, "--jobs", jobs).stdout)["hash"] for jobs in (1, 4)}
    assert len(hashes) == 1 and (DATA / "snapshot-v1.db").read_bytes() == before
