"""Files are rewritten on real stores, and read by real engines."""

import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet
import pytest

from cluster import ODD_VALUES
from compacting import COMPACT, crowded
from harness import alarms
from lab.engines import start_engine
from lab.servers.metastore import Metastore
from moving import RENAME
from readers import by_name, corpus_at, misread, run_script
from repairing import REWRITTEN, THREE_ENGINES, Desk, as_filled, contents, corpus_requests, differences, reasons
from rewriting import BACKED_UP, LINES, REORDER, REWRITE, backup_of, daily, daily_rows, is_read_by_all
from routes import on_routes
from stores import desk_on, on_stores

COLUMNS = {
    "id": "bigint",
    "at": "timestamp",
    "amount": "decimal(20,2)",
    "address": "struct<city:string,zip:int>",
    "tags": "array<string>",
    "note": "string",
}
SELECT = (
    "SELECT n, cast(concat('2024-03-31 02:30:0', n % 10, '.123') AS timestamp), n / 4, "
    "named_struct('city', concat('c', n), 'zip', n), array('a', concat('t', n)), if(n % 3 = 0, NULL, concat('n', n))"
)
WANTED = ",".join(reversed(COLUMNS))
DYNAMIC = {"hive.exec.dynamic.partition.mode": "nonstrict"}


def fill_by_both(engines, table, storage):
    """One partition by Hive and one by Spark."""
    hive, columns = engines["hive-2.3"], ", ".join(f"`{name}` {kind}" for name, kind in COLUMNS.items())
    hive.execute(f"CREATE TABLE {table} ({columns}) PARTITIONED BY (dt string) {storage}", {})
    hive.execute(f"INSERT INTO {table} PARTITION (dt='1') {SELECT} FROM default.numbers", {})
    numbers = "(SELECT cast(id AS int) AS n FROM range(30))"
    engines["spark-3.5"].execute(f"INSERT INTO {table} PARTITION (dt='2') {SELECT} FROM {numbers}", {})


@on_stores("hdfs-3.3", "s3", always=["s3"])
def test_real_engines_read_the_rewritten_corpus_from_each_store(store, reading, engines, corpus, tmp_path):
    for database in ("reorder.db", "decimal_zero.db"):
        shutil.copytree(corpus.files / database, tmp_path / "files" / database)
    store.upload(tmp_path / "files")
    reading.fill(corpus_at(store.for_engines, tmp_path / "corpus.db"))
    target, env = store.reached_at(store.port if isinstance(store.port, int) else store.port.split(":")[1])
    url = reading.server.url(reading.name).replace("reader@", "hive@")
    desk = Desk(tmp_path / "desk", url, f"{store.for_engines}={target}", env=env | {"HIVEMEND_PASSWORD": "hive"})
    tables = [name for name in REWRITTEN if name.startswith(("reorder", "decimal_zero"))]
    start, runs = (contents(reading.snapshot(tmp_path / "seen.db")), store.tree()), []
    for request in corpus_requests(desk, *tables)[:-1]:
        if desk.plan("repair", *(request if "--notes" in request else request[: -len(tables)]))["steps"]:
            desk.apply("--offline")
            runs.append(desk.json("history", "last")["id"])
    assert misread(engines, as_filled(corpus), tables) == {}
    for name in reversed(runs):
        desk.undo(name)
    assert (contents(reading.snapshot(tmp_path / "seen.db")), store.tree()) == start


@pytest.mark.parametrize(
    "storage",
    [
        "STORED AS ORC",
        *(pytest.param(f"STORED AS {each}", marks=pytest.mark.exhaustive) for each in ("PARQUET", "TEXTFILE")),
    ],
)
def test_each_engine_reads_the_same_cells_after_a_reorder_and_in_the_backup(desk, engines, storage):
    fill_by_both(engines, "field.wide", storage)
    before, selected = by_name(engines, "field.wide"), by_name(engines, "field.wide", "WHERE id = 7 AND note = 'n7'")
    plan = desk.plan("reorder", "field.wide", "--columns", WANTED, "--backup-table")
    desk.apply("--offline")
    assert engines["trino-434"].execute("SELECT * FROM field.wide", {}).columns == [*reversed(COLUMNS), "dt"]
    assert by_name(engines, "field.wide") == by_name(engines, backup_of(plan)) == before
    assert (
        by_name(engines, "field.wide", "WHERE id = 7 AND note = 'n7'") == selected and len(selected["trino-434"]) == 2
    )
    desk.purge()
    assert by_name(engines, "field.wide") == before and len(before["hive-2.3"]) == 230


@pytest.mark.parametrize("is_indexed", [True, False])
def test_each_engine_filters_a_file_in_which_one_column_was_converted(desk, engines, local_corpus, is_indexed):
    engines["hive-2.3"].execute("CREATE TABLE field.t (id bigint, buyer string, later int) STORED AS PARQUET", {})
    columns = {"id": pa.array(range(300_000), pa.int32()), "buyer": [f"u{n % 1000}" for n in range(300_000)]}
    path = local_corpus[0] / "field.db/t/000000_0"
    pyarrow.parquet.write_table(pa.table(columns), path, write_page_index=is_indexed, data_page_size=8192)
    desk.plan("reorder", "field.t", "--columns", "later,buyer,id")
    desk.apply("--offline")
    for where in ("id = 250007", "buyer = 'u7' AND id > 250000 AND id < 251000 AND later IS NULL"):
        found = by_name(engines, "field.t", f"WHERE {where}")
        assert list(found.values()) == [[{"buyer": "u7", "id": "250007", "later": None}]] * len(engines)


def test_spark_reads_and_writes_its_own_bucketed_table_after_a_reorder(desk, engines):
    spark = engines["spark-3.5"]
    spark.execute(
        "CREATE TABLE field.own USING parquet CLUSTERED BY (Id) INTO 2 BUCKETS AS "
        "SELECT id AS Id, timestamp'1500-01-01 10:00:00' AS Born, concat('n', id) AS Note FROM range(20)",
        {"spark.sql.parquet.int96RebaseModeInWrite": "LEGACY"},
    )
    only_spark, desk.engines = {"spark-3.5": spark}, "spark-3.5"
    before = by_name(only_spark, "field.own")
    assert reasons(desk.plan("reorder", "field.own", "--columns", "note,born,id", "--via", "rewrite")) == ""
    desk.apply("--offline")
    assert by_name(only_spark, "field.own") == before and before["spark-3.5"][0]["Born"].startswith("1500-01-01 10")
    spark.execute("INSERT INTO field.own VALUES ('again', NULL, 7)", {})
    assert [row["Note"] for row in by_name(only_spark, "field.own", "WHERE id = 7")["spark-3.5"]] == ["n7", "again"]


@on_routes(always=["thrift-4.0", "postgresql"])
def test_hive_and_spark_read_the_view_made_by_each_route(route, reading, engines, local_corpus):
    route.stage.fill(local_corpus[1])
    table, start = "cascade.text_added_not_rewritten", route.contents()
    wanted = route.json("read", table, "--engine", "hive-2.3")["columns"][-2::-1]
    route.plan("reorder", table, "--columns", ",".join(wanted), "--via", "view")
    route.apply()
    assert route.contents().keys() - start.keys() == {f"{table}_reordered"}
    reading.fill(route.folder / "seen.db")
    readers = {name: engines[name] for name in ("hive-2.3", "spark-3.5")}
    assert by_name(readers, f"{table}_reordered") == by_name(readers, table)
    assert {tuple(each.execute(f"SELECT * FROM {table}_reordered", {}).columns[:-1]) for each in readers.values()} == {
        tuple(wanted)
    }
    route.undo()
    assert differences(start, route.contents()) == {}


def test_real_hive_runs_the_shadow_script_and_its_rollback(desk, engines):
    fill_by_both(engines, "field.wide", "STORED AS ORC")
    before = by_name(engines, "field.wide")
    plan = desk.json("plan", "reorder", "field.wide", "--columns", WANTED, "--engine", THREE_ENGINES, "--emit", "sql")
    for script, order in [(plan["sql"], reversed(COLUMNS)), (plan["rollback_sql"], COLUMNS)]:
        run_script(engines["hive-2.3"], script)
        assert engines["trino-434"].execute("SELECT * FROM field.wide", {}).columns == [*order, "dt"]
        assert by_name(engines, "field.wide") == before


@pytest.mark.exhaustive
def test_the_old_writers_losses_are_told_apart_stripe_by_stripe(desk, reading, engines, tmp_path):
    """Whole stripes of zeros and NULLs, whole stripes of other values, and between them one that is mixed."""
    value = "CASE WHEN id % 7 = 0 THEN NULL WHEN id < 42000 THEN 0 ELSE (id % 90 + 1) / 100 END"
    with start_engine("spark-2.4", tmp_path, Metastore(reading.thrift.port, tmp_path / "w", reading.server)) as old:
        old.execute("CREATE TABLE field.lost (id bigint, pad string, rate decimal(2,2)) STORED AS ORC", {})
        settings = {"spark.sql.hive.convertMetastoreOrc": "false", "hive.exec.orc.default.stripe.size": "100000"}
        old.execute(f"INSERT INTO field.lost SELECT id, sha2(string(id), 256), {value} FROM range(90000)", settings)
    assert "cannot be matched to their rows" in reasons(desk.plan("repair", "field.lost", "--fill", "rate=0.00"))
    desk.plan("repair", "field.lost", "--fill", "rate=0.00", "--null-unplaced")
    desk.apply("--offline")
    for engine in engines.values():
        meant = value.replace("/ 100", "* 0.01")
        counts = "count(*), count(CASE WHEN rate = 0 THEN 1 END), count(CASE WHEN rate > 0 THEN 1 END)"
        wrong = f"count(CASE WHEN rate IS NOT NULL AND (id % 7 = 0 OR abs(rate - {meant}) > 0.001) THEN 1 END)"
        rows, zeros, others, misplaced = map(
            int, engine.execute(f"SELECT {counts}, {wrong} FROM field.lost", {}).rows[0]
        )
        assert (rows, misplaced) == (90000, 0) and 25000 < zeros < 36000 and others > 30000


@on_stores(always=["hdfs-3.3", "s3", "azurite", "gcs"])
def test_odd_names_are_rewritten_rehearsed_undone_and_purged(store, warehouse, tmp_path):
    daily(warehouse, "orc", ODD_VALUES)
    with desk_on(store, warehouse) as (desk, _):
        start, rows = (contents(desk.metastore), store.tree()), desk.rows("shop.orders")
        for last in (desk.undo, desk.purge):
            plan = desk.plan(*BACKED_UP)
            assert desk.run("rehearse", desk.plan_file, "--into", tmp_path / last.__name__).returncode == 0
            desk.apply("--offline")
            assert is_read_by_all(desk, [[row[2], *row[:2], row[3]] for row in rows])
            assert desk.rows(backup_of(plan)) == rows
            last()
            assert last == desk.purge or (contents(desk.metastore), store.tree()) == start
        assert store.tree().keys() == start[1].keys()


@on_stores("hdfs-3.3")
def test_on_hdfs_a_copy_has_its_files_owner_acl_and_replication_and_a_quota_is_met_at_plan_time(store, warehouse):
    daily(warehouse, days=[1])
    path = "/shop.db/orders/dt=1/000000_0"
    with desk_on(store, warehouse) as (desk, _):
        for change in (
            "SETOWNER&owner=spark&group=etl",
            "SETPERMISSION&permission=640",
            "MODIFYACLENTRIES&aclspec=user:finance:r--",
            "SETREPLICATION&replication=2",
        ):
            store.ask("PUT", path, change)
        before = store.ask("GET", path, "GETACLSTATUS")
        store.cluster.set_quota(f"{store.root}/shop.db", 100, 3000)
        assert "space quota" in reasons(desk.plan(*REORDER, "--via", "rewrite"))
        store.cluster.set_quota(f"{store.root}/shop.db", 100, 10**10)
        desk.plan(*REWRITE)
        desk.apply("--offline")
        assert store.ask("GET", path, "GETACLSTATUS") == before and desk.rows("shop.orders") == daily_rows(1)
        assert store.ask("GET", path, "GETFILESTATUS")["FileStatus"]["replication"] == 2


@on_stores("hdfs-2.7", "hdfs-3.3", "httpfs")
def test_a_file_that_a_writer_holds_open_is_neither_copied_nor_moved(store, warehouse):
    daily(warehouse, "text", [1])
    with desk_on(store, warehouse) as (desk, _):
        start = contents(desk.metastore)
        with store.appending("/shop.db/orders/dt=1/000000_0", LINES.encode() * 5000):
            for request in (REWRITE, RENAME):
                plan = desk.plan(*request)
                assert "open" in (desk.apply("--offline", code=1) if plan["steps"] else reasons(plan))
                assert contents(desk.metastore) == start
        assert len(desk.rows("shop.orders")) == 10_002


@on_stores("s3", "hdfs-3.3")
def test_a_large_file_goes_up_whole_and_an_object_keeps_its_metadata(store, warehouse):
    table = daily(warehouse, "text", [1])
    lines = "".join(f"ORD-{n}\x01{os.urandom(30).hex()}\x011.50\n" for n in range(200_000))
    warehouse.put(f"{table.storage.location}/dt=1", lines, "large")
    with desk_on(store, warehouse) as (desk, _):
        key, is_s3 = f"{store.root}/shop.db/orders/dt=1/large", hasattr(store, "minio")
        if is_s3:
            store.minio.put("lake", key, lines.encode(), {"x-amz-meta-job": "nightly", "x-amz-tagging": "team=a"})
        desk.env["HIVEMEND_S3_PART_SIZE"] = str(5 << 20)
        desk.plan(*REWRITE)
        desk.apply("--offline")
        assert len(desk.rows("shop.orders")) == 200_002
        if is_s3:
            headers, body = store.minio.get("lake", key)
            assert (headers["x-amz-meta-job"], headers["x-amz-tagging-count"], body[:5]) == (
                "nightly",
                "1",
                b"1.50\x01",
            )


def fill_in_crumbs(engines, table, storage, days=("1", "2")):
    """Hive adds small files to the first partition, and Spark to the others."""
    columns = ", ".join(f"`{name}` {kind}" for name, kind in COLUMNS.items())
    hive, spark = engines["hive-2.3"], engines["spark-3.5"]
    hive.execute(
        f"CREATE TABLE {table} ({columns}, score double, code varchar(3)) PARTITIONED BY (dt string) {storage}", {}
    )
    select = f"{SELECT}, if(n = 7, cast('NaN' AS double), n), concat('k', n % 9)"
    for part in range(3):
        hive.execute(
            f"INSERT INTO {table} PARTITION (dt='{days[0]}') {select} FROM default.numbers WHERE n % 3 = {part}", {}
        )
    for day in days[1:]:
        numbers = "(SELECT cast(id AS int) AS n FROM range(0, 60, 1, 6))"
        spark.execute(f"INSERT INTO {table} PARTITION (dt='{day}') {select} FROM {numbers}", {})


@pytest.mark.parametrize(
    "storage", ["STORED AS ORC", "STORED AS PARQUET", pytest.param("STORED AS TEXTFILE", marks=pytest.mark.exhaustive)]
)
def test_each_engine_reads_the_same_rows_after_compaction_whole_by_column_and_filtered(desk, engines, storage):
    fill_in_crumbs(engines, "field.crumbs", storage)
    filters = [
        "id = 41",
        "note = 'n8'",
        "amount > 14.5",
        "score > 58",
        "code = 'k3'",
        "note IS NULL",
        "address.zip = 9",
    ]

    def answers():
        found = {where: by_name(engines, "field.crumbs", f"WHERE {where}") for where in ["1 = 1", *filters]}
        for name, engine in engines.items():
            at = '"at"' if "trino" in name else "`at`"
            queries = [
                f"SELECT {column} FROM field.crumbs" for column in (at, "tags", "amount", "count(note)", "max(id)")
            ]
            queries += [f"SELECT id FROM field.crumbs WHERE {at} > cast('2024-03-31 02:30:08' AS timestamp)"]
            found |= {(name, query): sorted(engine.execute(query, {}).rows, key=str) for query in queries}
        return found

    before = answers()
    plan = desk.plan("compact", "field.crumbs", "--quiet-for", 0)
    gain = plan["tables"][0]["rewrite"]["compaction"]
    assert reasons(plan) == "" and gain["files_before"] == 9 and gain["files_after"] <= 4
    desk.apply()
    desk.purge()
    assert answers() == before and len(before["1 = 1"]["trino-434"]) == 260
    assert engines["hive-2.3"].execute("SELECT count(*) FROM field.crumbs", {}).rows == [["260"]]  # From the counts.
    for name in ("hive-2.3", "spark-3.5"):
        engines[name].execute(
            "INSERT INTO field.crumbs PARTITION (dt) SELECT * FROM field.crumbs WHERE id = 41", DYNAMIC
        )
    assert {len(rows) for rows in by_name(engines, "field.crumbs", "WHERE id = 41").values()} == {8}
    assert not alarms(desk.check("field.crumbs", "--rule", "partition-unregistered"))


@pytest.mark.parametrize("partitions", [12, pytest.param(0, marks=pytest.mark.exhaustive)])
def test_no_answer_of_trino_or_spark_is_wrong_during_a_switch_or_its_undo(desk, engines, partitions):
    spark, keys = engines["spark-3.5"], "PARTITIONED BY (dt)" * bool(partitions)
    spark.execute(
        f"CREATE TABLE field.busy USING parquet {keys} AS SELECT id, id % 12 dt FROM range(0, 1200, 1, 5)", {}
    )
    answers, is_over = {"spark-3.5": [], "trino-434": []}, threading.Event()

    def query(name):
        while not is_over.is_set():
            if name == "spark-3.5" and len(answers[name]) % 2:
                spark.execute("REFRESH TABLE field.busy", {})
            answers[name].append(
                engines[name].execute("SELECT count(*), sum(id), sum(id * id) FROM field.busy", {}).rows
            )

    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(query, name) for name in answers]
        try:
            while min(map(len, answers.values())) < 30 and not any(reader.done() for reader in readers):
                assert desk.plan("compact", "field.busy", "--quiet-for", 0)["steps"]
                desk.apply("--batch-size", 1)
                assert desk.run("undo", "last", "--yes", "--batch-size", 1).returncode == 0
        finally:
            is_over.set()
    assert [reader.result() for reader in readers] == [None, None]
    right = [[str(sum(n**power for n in range(1200))) for power in range(3)]]
    print("answers:", {name: len(own) for name, own in answers.items()}, "runs:", len(desk.json("history")["runs"]))
    assert [answer for own in answers.values() for answer in own if answer != right] == []


@on_stores(always=["hdfs-3.3", "s3", "azurite", "gcs"])
@pytest.mark.parametrize("cutover", [(), ("--offline",)], ids=["online", "offline"])
def test_small_files_are_merged_undone_and_purged_on_each_store(store, warehouse, cutover):
    crowded(warehouse, "orc", ODD_VALUES[:3], files=20)
    with desk_on(store, warehouse) as (desk, _):
        start, rows = (contents(desk.metastore), store.tree()), desk.rows("shop.orders")
        for last in (desk.undo, desk.purge):
            desk.plan(*COMPACT, "--quiet-for", 0)
            desk.apply(*cutover)
            assert is_read_by_all(desk, rows) and not alarms(desk.check())
            last()
            assert last == desk.purge or (contents(desk.metastore), store.tree()) == start
        assert len([name for name in store.tree() if str(name).endswith("_0")]) == 3 and is_read_by_all(desk, rows)
