"""Real Spark, Trino and pyiceberg read and write what was migrated."""

import json
import os
import re
from collections import Counter
from datetime import UTC, date, datetime
from decimal import Decimal
from random import Random
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.parquet
import pytest

from cloud import GLUE, at
from harness import EXTERNAL
from lab.engines.pyiceberg import ask_pyiceberg
from lab.jvm import ZONE
from lab.servers.glue_import import import_into_glue
from metastore_dump import ROOT, Storage
from migrating import AGREED, MIGRATE, Column, Known, random_table, untidy, verdicts_of
from repairing import Desk, contents, is_right, tree
from routes import on_routes
from stores import desk_on, on_stores

SEED = int(os.environ.get("HIVEMEND_SEED", "1"))
TABLES = int(os.environ.get("HIVEMEND_SEEDS", "10"))


def random_tables(warehouse, count=TABLES):
    return [random_table(warehouse, f"lake.t{number}", f"{SEED}/{number}") for number in range(count)]


def test_random_tables_give_their_rows_as_written(lake, warehouse):
    tables = random_tables(warehouse)
    desk = lake.load(warehouse, directly=True)
    verdicts = verdicts_of(desk.plan(*MIGRATE, *AGREED))
    desk.apply("--offline")
    pointers = lake.pointers()
    migrated = [known for known in tables if known.name in pointers]
    print(
        Counter(each["verdict"] for each in verdicts.values()),
        *(f"{name}: {each['reason']}" for name, each in verdicts.items() if each["reason"]),
        sep="\n",
    )
    wrong = lake.misread(migrated)
    assert not wrong, "\n".join(wrong)
    assert len(migrated) >= 0.7 * len(tables)
    assert [each for each in desk.check()["findings"] if each["table"] in pointers] == []


@pytest.mark.parametrize("engine", ["spark", "trino"])
def test_what_an_engines_own_migrate_does_is_foreseen(lake, warehouse, engine):
    tables = random_tables(warehouse)
    verdicts = verdicts_of(lake.load(warehouse).plan(*MIGRATE))
    missed = [
        f"{known} {real} for {foreseen}"
        for known in tables
        for real, foreseen in [(lake.outcome_of_migrate(engine, known), verdicts[known.name][f"{engine}_migrate"])]
        if not foreseen or real[0] != foreseen["outcome"]
    ]
    print(f"{len(missed)} of {len(tables)} missed", *missed, sep="\n")
    assert len(missed) <= len(tables) // {"spark": 100, "trino": 33}[engine]


def by_spark(lake):
    """Hard tables. Each is a format, a column, the rows as written, and what writes its files."""

    def written(select, file_format="parquet", where="", **settings):
        def write(path):
            lake.spark.execute(
                f"INSERT OVERWRITE DIRECTORY 'file:{path / where}' USING {file_format} SELECT {select}", settings
            )

        return write

    one, moment = [{"id": 1, "c": 7}], datetime(2024, 1, 2, 3, 4, 5, 678000)
    decimal, time = "1 id, CAST(12.5 AS decimal(10,1)) c", f"1 id, TIMESTAMP '{moment}' c"
    whole, money, timed = Column("c", "int"), Column("c", "decimal(12,3)"), Column("c", "timestamp")
    nested, paid, then = (
        Column("c", "struct", [Column("userid", "int")]),
        [{"id": 1, "c": Decimal("12.5")}],
        [{"id": 1, "c": moment.replace(tzinfo=ZoneInfo(ZONE)).astimezone(UTC).replace(tzinfo=None)}],
    )
    legacy = {"spark.sql.parquet.datetimeRebaseModeInWrite": "LEGACY"}

    listed, as_hive = Column("c", "array", [whole]), {"spark.sql.parquet.writeLegacyFormat": "true"}

    def with_ids(path):
        fields = [
            pa.field(name, pa.int32(), metadata={"PARQUET:field_id": number})
            for name, number in (("id", "2"), ("c", "1"))
        ]
        pyarrow.parquet.write_table(pa.Table.from_pylist(one, pa.schema(fields)), path / "0")

    plain, keyed = written("1 id, 7 c"), "k0=__HIVE_DEFAULT_PARTITION__"
    return {
        "parquet_case": ("parquet", whole, one, [written("1 id, 7 C")]),
        "orc_case": ("orc", whole, one, [written("1 id, 7 C", "orc")]),
        "struct_case": (
            "parquet",
            nested,
            [{"id": 1, "c": {"userid": 5}}],
            [written("1 id, named_struct('userId', 5) c")],
        ),
        "foreign_ids": ("parquet", whole, one, [with_ids]),
        "below": ("parquet", whole, one * 2, [written("1 id, 7 c", where=each) for each in "ab"]),
        "millis": (
            "parquet",
            timed,
            then,
            [written(time, **{"spark.sql.parquet.outputTimestampType": "TIMESTAMP_MILLIS"})],
        ),
        "orc_decimal": ("orc", money, paid, [written(decimal, "orc")]),
        "parquet_decimal": ("parquet", money, paid, [written(decimal)]),
        "calendar": (
            "parquet",
            Column("c", "date"),
            [{"id": 1, "c": date(1000, 1, 1)}],
            [written("1 id, DATE '1000-01-01' c", **legacy)],
        ),
        "padded": ("parquet", Column("c", "char(4)"), [{"id": 1, "c": "ab"}], [written("1 id, 'ab  ' c")]),
        "orc_timestamp": ("orc", timed, [{"id": 1, "c": moment}], [written(time, "orc")]),
        "orc_retyped": ("orc", Column("c", "string"), [{"id": 1, "c": "7"}], [written("1 id, 7 c", "orc")]),
        "nameless": ("orc", whole, one, [written("1 _col0, 7 _col1", "orc")]),
        "zero_bytes": ("orc", whole, one, [written("1 id, 7 c", "orc"), lambda path: (path / "000001_0").touch()]),
        "timestamp_key": (
            "parquet",
            whole,
            [one[0] | {"k0": datetime(2024, 1, 2, 3)}],
            [written("1 id, 7 c", where="k0=2024-01-02 03%3A00%3A00")],
        ),
        "bucketed": ("parquet", whole, one, [plain]),
        "control": ("parquet", whole, one, [plain]),
        "string_key": ("parquet", whole, [one[0] | {"k0": None}], [written("1 id, 7 c", where=keyed)]),
        "int_key": ("parquet", whole, [one[0] | {"k0": None}], [written("1 id, 7 c", where=keyed)]),
        "int96": ("parquet", timed, then, [written(time)]),
        "orc_calendar": (
            "orc",
            Column("c", "date"),
            [{"id": 1, "c": date(1000, 1, 1)}],
            [written("1 id, DATE '1000-01-01' c", "orc")],
        ),
        "bag": ("parquet", listed, [{"id": 1, "c": [7, None]}], [written("1 id, array(7, NULL) c", **as_hive)]),
        "two_level": (
            "parquet",
            listed,
            [{"id": 1, "c": [7, 8]}, {"id": 2, "c": None}],
            [written("id, IF(id = 1, array(7, 8), NULL) c FROM VALUES 1, 2 AS t (id)", **as_hive)],
        ),
    }


def test_hard_tables_migrate(lake, warehouse):
    tables = []
    for name, (file_format, column, rows, writers) in by_spark(lake).items():
        keys = [Column("k0", name.removesuffix("_key"))] * name.endswith("_key")
        declared = (f"id int; c {column}", file_format, "".join(f"k0 {key}" for key in keys), EXTERNAL)
        table = warehouse.table(f"hard.{name}", *declared, buckets=1 if name == "bucketed" else -1)
        for write in writers:
            write(warehouse.path(table))
        for directory in warehouse.path(table).glob("k0=*"):
            warehouse.add_partition(table, directory.name)
        tables.append(Known(f"hard.{name}", file_format, [Column("id", "int"), column, *keys], rows))
    desk = lake.load(warehouse)
    assert [each["table"] for each in desk.plan(*MIGRATE)["declined"]] == ["hard.bucketed"]
    assert desk.plan(*MIGRATE, "--drop-buckets")["declined"] == []
    desk.apply("--offline")
    assert lake.misread(tables) == []
    desk.undo()
    foreseen = {name: each["spark_migrate"]["outcome"] for name, each in verdicts_of(desk.plan(*MIGRATE)).items()}
    assert {known.name: lake.outcome_of_migrate("spark", known)[0] for known in tables} == foreseen
    found = {(each["table"], each["rule"]) for each in desk.check()["findings"] if each["rule"].startswith("iceberg")}
    harmed = (
        "parquet_case orc_case struct_case below millis orc_decimal parquet_decimal calendar orc_retyped foreign_ids"
    )
    assert {table for table, _ in found} == {f"hard.{name}" for name in (*harmed.split(), "orc_calendar")}


@pytest.mark.exhaustive
def test_what_real_engines_wrote_for_the_corpus_is_read_as_written(lake, corpus, local_corpus):
    desk = lake.fill(local_corpus[1], directly=True)
    desk.plan(*MIGRATE, *AGREED)
    desk.apply("--offline")
    judged = {name for name, case in corpus.cases.items() if case.get("written") and case["verdict"] != "undetectable"}
    wrong, migrated = {}, sorted(judged & lake.pointers().keys())
    for name in migrated:
        for engine, table in (lake.spark, name), (lake.trino, f"iceberg.{name}"):
            answer = engine.execute(f"SELECT * FROM {table}", {})
            rows = json.loads(
                re.sub(r'(?<=-\d\d)T(?=\d\d:)| UTC(?=")', lambda at: " " * (at[0] == "T"), json.dumps(answer.rows))
            )
            if not is_right(corpus.cases[name], {"columns": answer.columns, "rows": rows}):
                wrong[table] = rows[:2]
    print(len(migrated), "migrated", *wrong.items(), sep="\n")
    assert len(migrated) > 50 and not wrong


def test_both_engines_go_on_with_a_migrated_table(lake, warehouse):
    tables = random_tables(warehouse, max(TABLES // 20, 3))
    desk = lake.load(warehouse)
    desk.plan(*MIGRATE, *AGREED)
    desk.apply("--offline")
    for number, known in enumerate(each for each in tables if each.name in lake.pointers()):
        name, other = known.name, f"iceberg.{known.name}"
        steps = [
            [
                (lake.spark, f"INSERT INTO {name} SELECT * FROM {name} WHERE id = 0"),
                (lake.spark, f"ALTER TABLE {name} ADD COLUMN gone string"),
            ],
            [
                (lake.trino, f"INSERT INTO {other} SELECT * FROM {other} WHERE id = 1"),
                (lake.trino, f"ALTER TABLE {other} RENAME COLUMN c0 TO c9"),
            ],
        ]
        for engine, statement in [*steps[number % 2], *steps[1 - number % 2]]:
            engine.execute(statement, {})
        known.rows = [row | {"gone": None, "c9": row["c0"]} for row in known.rows + known.rows[:2]]

        known.files = []
        known.columns[1].name = "c9"
        known.columns.append(Column("gone", "string"))

        lake.spark.execute(
            f"CALL spark_catalog.system.expire_snapshots('{name}', TIMESTAMP '2100-01-01 00:00:00', 2)", {}
        )
        lake.trino.execute(f"ALTER TABLE {other} EXECUTE expire_snapshots(retention_threshold => '0s')", {})
        assert lake.misread([known]) == []
    assert "Iceberg has committed" in desk.undo(code=1)
    assert [each for each in desk.check()["findings"] if each["table"] in lake.pointers()] == []
    assert set(lake.stage.sql("SELECT OWNER FROM TBLS").split()) == {"finance"}
    assert len(lake.stage.sql("SELECT 1 FROM TABLE_PARAMS WHERE PARAM_VALUE = 'as it was'").split()) == len(tables)


def test_healthy_tables_of_three_writers_raise_no_alarm(lake, warehouse):
    count = max(TABLES // 14, 3)
    rows = [
        {
            "id": each,
            "city": ["a", "北京", None][each % 3],
            "amount": Decimal(each) / 4,
            "at": datetime(2024, 1, 1 + each),
        }
        for each in range(6)
    ]
    for name, pointer in ask_pyiceberg(
        "write", str(warehouse.files), {f"t{number}": rows for number in range(count)}
    ).items():
        place = pointer.rpartition("/metadata/")[0]
        warehouse.add_table(
            f"py.{name}",
            Storage("id bigint", location=place),
            "",
            EXTERNAL | {"table_type": "ICEBERG", "metadata_location": pointer},
        )
    warehouse.add_database("lake")
    desk, random = lake.load(warehouse), Random(SEED)
    select = (
        "SELECT id, CAST(city AS varchar(9)) city, CAST(id * 1.25 AS decimal(9,2)) amount, DATE '1500-03-01' born, "
        "CAST(TIMESTAMP '2024-01-02 03:04:05.678901' AS {}) seen, {} tags "
        "FROM (VALUES (1, 'a'), (2, '北京'), (3, NULL)) AS t (id, city)"
    )
    for number in range(count):
        file_format, version = ("parquet", "orc", "avro")[number % 3], random.choice([1, 2, 2])
        ours, theirs = f"lake.s{number}", f"iceberg.lake.t{number}"
        modes = ", 'write.delete.mode' = 'merge-on-read'" * (version == 2)
        spec = random.choice(["city", "bucket(4, id)", "days(seen)"])
        lake.spark.execute(
            f"CREATE TABLE {ours} USING iceberg PARTITIONED BY ({spec}) TBLPROPERTIES ('format-version' = '{version}', "
            f"'write.format.default' = '{file_format}'{modes}) AS {select.format('timestamp', 'array(id)')}",
            {},
        )
        lake.trino.execute(
            f"CREATE TABLE {theirs} WITH (format = '{file_format}', partitioning = ARRAY['city']) "
            f"AS {select.format('timestamp(6)', 'ARRAY[id]')}",
            {},
        )
        for engine, name, widen, upkeep in [
            (lake.spark, ours, "TYPE", f"CALL spark_catalog.system.rewrite_manifests('{ours}')"),
            (lake.trino, theirs, "SET DATA TYPE", f"ALTER TABLE {theirs} EXECUTE optimize"),
        ]:
            history = [f"INSERT INTO {name} SELECT * FROM {name}", f"DELETE FROM {name} WHERE id = 2", upkeep]
            history += [
                f"ALTER TABLE {name} RENAME COLUMN born TO founded",
                f"ALTER TABLE {name} ALTER COLUMN amount {widen} decimal(20,2)",
            ]
            for statement in random.sample(history, 3):
                engine.execute(statement, {})
    report = desk.check()
    assert len(lake.pointers()) == 3 * count and report["not_checked"] == []
    assert [each for each in report["findings"] if each["table"]] == []


@on_routes(always=["thrift-4.0", "postgresql"])
def test_every_back_end_switches_and_undoes_exactly(route, warehouse):
    random_tables(warehouse, 4)
    route.fill(warehouse)
    route.engines, start = "spark-3.5", (route.contents(), tree(warehouse.files))
    assert route.plan(*MIGRATE, *AGREED)["declined"] == []
    route.apply("--offline")
    assert route.check()["findings"] == [] and route.plan(*MIGRATE)["verdicts"] == []
    route.undo()
    assert (route.contents(), tree(warehouse.files)) == start


@on_stores("hdfs-3.3", "s3", "azurite", "gcs", always=["hdfs-3.3", "s3"])
def test_every_store_takes_a_migration_and_its_undo(store, warehouse):
    untidy(warehouse)
    with desk_on(store, warehouse) as (desk, _):
        start = contents(desk.metastore), store.tree()
        assert desk.plan(*MIGRATE)["verdicts"][0]["verdict"] == "with-copies"
        desk.apply("--offline")
        report = desk.check()
        assert (report["findings"], report["not_checked"]) == ([], [])
        desk.undo()
        assert (contents(desk.metastore), store.tree()) == start


def test_glue_switches_and_undoes_exactly(glue, warehouse, tmp_path):
    untidy(warehouse)
    import_into_glue(glue, Desk.on_snapshot(warehouse).metastore)
    desk, start = Desk(tmp_path / "desk", GLUE, f"{ROOT}={warehouse.files}", env=at(glue)), glue.contents()
    desk.plan(*MIGRATE)
    desk.apply("--offline")
    assert "HiveIcebergOutputFormat" in str(glue.contents()) and desk.check()["findings"] == []
    desk.undo()
    assert glue.contents() == start
