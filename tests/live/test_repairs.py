"""The corpus is repaired in real metastores, by every route, and read by real engines."""

import shutil
from types import SimpleNamespace

import pyarrow as pa
import pytest

from harness import EXTERNAL
from readers import corpus_at, misread, real_files, run_script
from repairing import (
    CURED,
    REWRITTEN,
    THREE_ENGINES,
    Desk,
    as_filled,
    contents,
    corpus_requests,
    differences,
    reasons,
    tree,
    written,
)
from routes import on_routes

KEPT = ("EXTERNAL", "TBL_TYPE", "OWNER", "NUM_BUCKETS", "BUCKET_COL_NAME", "bucketing_version", "LOCATION")


def kept(state):
    """What no repair may change, for each table and partition."""
    found = {}
    for name, parts in state.items():
        cells = [dict(row) for rows in parts.values() if name != "unused" for row in rows]
        cells += [{row["PARAM_KEY"]: row.get("PARAM_VALUE")} for row in cells if "PARAM_KEY" in row]
        found[name] = [(key, row[key]) for row in cells for key in KEPT if key in row]
    return found


@on_routes(always=["mysql"])
def test_real_engines_read_the_repaired_corpus_rightly(route, reading, engines, corpus, local_corpus):
    files, snapshot = local_corpus
    if route.is_thrift and route.version == "2.3":  # Only its operator can lift this version's type check.
        route.stage, route.metastore = reading, reading.thrift.uri
    route.stage.fill(snapshot)
    start, start_files, runs, repaired = route.contents(), real_files(files), [], set()
    for request in corpus_requests(route):
        if plan := route.plan("repair", *request)["steps"]:
            route.apply("--offline")
            runs.append(route.json("history", "last")["id"])
            repaired |= {step["table"] for step in plan}
    assert route.plan("repair", "--notes")["steps"] == []
    after = route.contents()
    moved = "split_path.partitioned_renamed_then_spark_insert/dt=2024-05-21"
    assert {name for name, values in kept(after).items() if kept(start).get(name, values) != values} == {moved}
    assert all(count <= start["unused"][name] for name, count in after["unused"].items())

    assert repaired >= CURED
    if route.stage is not reading:
        reading.fill(route.folder / "seen.db")
    in_part = sorted(CURED)[:: 5 if route.name == "mysql" else 1]  # The route that CI runs takes a slice.
    assert misread(engines, as_filled(corpus), CURED, in_part) == {}
    route.stage.thrift.ask("copy", "cascade", "text_added_then_rewritten", "copy")

    for name in reversed(runs):
        route.undo(name)
    unsaid = {("reorder.text_duplicate_index", "COLUMNS_V2")} if route.is_thrift else set()
    assert differences(start, route.contents()).keys() == unsaid and real_files(files) == start_files


@on_routes("mysql", "thrift-2.3")
def test_real_engines_read_the_tables_that_a_property_cured(route, reading, engines, warehouse, tmp_path):
    tables = {
        "shop.tabs": ("text", "1\tdesk\n2\trug\n"),
        "shop.headed": ("text", "id,item\n1,desk\n2,rug\n"),
        "shop.wrong_serde": ("parquet_as_text", {"id": pa.array([1, 2], "int32"), "item": ["desk", "rug"]}),
    }
    for name, (file_format, content) in tables.items():
        table = warehouse.table(
            name, "id int; item string", file_format, "dt string", EXTERNAL, serde={"field.delim": ","}
        )
        warehouse.put(warehouse.add_partition(table, "dt=0"), content, "part-m-00000")
    snapshot = Desk.on_snapshot(warehouse).metastore
    route.stage.fill(corpus_at(f"file:{warehouse.files}", tmp_path / "local.db", snapshot))
    # Trino reads no table that lacks an output format.
    route.stage.sql("UPDATE SDS SET OUTPUT_FORMAT = 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat'")
    start, runs = route.contents(), []
    for name in tables:
        confirmation = ["--rule", "text-field-count"] * (name == "shop.tabs")  # Two lines prove no delimiter.
        plan = route.plan("repair", name, "--engine", "hive-2.3,trino-434", *confirmation)
        assert plan["steps"], reasons(plan)
        route.apply("--offline")
        runs.append(route.json("history", "last")["id"])
    reading.fill(route.stage.snapshot(tmp_path / "cured.db"))
    for name in tables:
        for engine in ("hive-2.3", "trino-434"):
            rows = engines[engine].execute(f"SELECT id, item FROM {name}", {}).rows
            assert sorted(rows) == [["1", "desk"], ["2", "rug"]], (name, engine)
    for name in reversed(runs):
        route.undo(name)
    assert differences(start, route.contents()) == {}


def test_spark_writes_to_location_once_the_split_tables_are_healed(reading, engines, corpus, local_corpus, tmp_path):
    files, snapshot = local_corpus
    reading.fill(snapshot)
    desk, start_files, runs = Desk(tmp_path / "desk", reading.thrift.uri), tree(files), []
    tables = [name for name in corpus.cases if name.startswith("split_path.")]
    for name in tables:
        if desk.plan("repair", name, "--keep", "both")["steps"]:
            desk.apply("--offline")
            runs.append(desk.json("history", "last")["id"])
    assert len(runs) == 6 and misread(engines, corpus, tables) == {}
    healed, saved = tree(files), shutil.copy(reading.snapshot(tmp_path / "seen.db"), tmp_path / "healed.db")
    for name in tables:
        day = ", '2024-06-01'" * ("partitioned" in name)
        engines["spark-3.5"].execute(f"INSERT INTO {name} VALUES (9, 'later'{day})", {})
        for engine in engines.values():
            assert len(engine.execute(f"SELECT * FROM {name}", {}).rows) == len(written(corpus.cases[name])) + 1
    later = tree(files).keys() - healed.keys()
    assert {f"split_path.{path.parts[1]}" for path in later} == set(tables)
    for path in sorted(later, reverse=True):
        (files / path).rmdir() if (files / path).is_dir() else (files / path).unlink()
    reading.fill(saved)
    for name in reversed(runs):
        desk.undo(name)
    assert tree(files) == start_files


@on_routes(always=["thrift-4.0"])
def test_real_engines_read_a_renamed_table_and_the_server_can_drop_it(route, reading, engines, corpus, local_corpus):
    files, snapshot = local_corpus
    route.stage.fill(snapshot)
    renames = {"split_path.renamed_in_spark": "split_path.new", "cascade.text_added_not_rewritten": "field.moved"}
    route.stage.thrift.ask("furnish", "cascade", "text_added_not_rewritten", "user_id")
    if route.is_thrift and route.version == "4.0":
        assert "a managed table must be inside" in reasons(route.plan("rename", *list(renames.items())[1]))
        route.stage.sql('UPDATE "DBS" SET "DB_MANAGED_LOCATION_URI" = "DB_LOCATION_URI"')
    start, start_files, runs = route.contents(), tree(files), []
    for old, new in renames.items():
        assert route.plan("rename", old, new)["declined"] == []
        route.apply("--offline")
        runs.append(route.json("history", "last")["id"])
    assert {name.split("/")[0] for name in route.contents().keys() - start.keys()} == set(renames.values())
    reading.fill(route.folder / "seen.db")
    assert (
        misread(
            engines, SimpleNamespace(cases={new: corpus.cases[old] for old, new in renames.items()}), renames.values()
        )
        == {}
    )
    for name in reversed(runs):
        route.undo(name)
    assert differences(start, route.contents()) == {} and tree(files) == start_files
    route.plan("rename", *list(renames.items())[1])
    route.apply("--offline")
    route.stage.thrift.ask("drop", "field", "moved", "")
    assert "field.moved" not in route.contents()


@on_routes("thrift-3.1", "mysql")
def test_clean_takes_thrifts_word_only_with_the_users(route, local_corpus):
    files, snapshot = local_corpus
    route.stage.fill(snapshot)
    request = ("clean", "--root", f"file:{files}/split_path.db", "--older-than", 0)
    assert ("--thrift-sees-all" in reasons(Desk.plan(route, *request))) == route.is_thrift
    assert len(Desk.plan(route, *request, *["--thrift-sees-all"] * route.is_thrift)["steps"]) == 2
    route.apply()
    route.purge()
    assert list(files.glob("split_path.db/dropped*")) == list(files.glob("split_path.db/.*")) == []


@pytest.mark.parametrize("way", [("--via", "metadata"), pytest.param((), marks=pytest.mark.exhaustive)])
def test_real_hive_runs_the_emitted_sql_its_checks_and_its_rollback(
    reading, engines, corpus, local_corpus, tmp_path, way
):
    files, snapshot = local_corpus
    reading.fill(snapshot)
    desk, hive, start_files = Desk(tmp_path / "desk", reading.thrift.uri), engines["hive-2.3"], real_files(files)
    before = desk.check()["findings"]
    plan = desk.json("plan", "repair", *way, "--engine", THREE_ENGINES, "--emit", "sql")
    run_script(hive, plan["sql"])
    tables = (CURED - REWRITTEN if way else CURED) & {step["table"] for step in plan["steps"]}
    assert len(tables) > 12 and misread(engines, corpus, tables) == {}, reasons(plan)
    checks = [each for table in plan["tables"] for each in table["verifications"]]
    for each in checks:
        answer = engines["trino-434"].execute(each["query"].replace("`", '"'), {}).rows
        if each["query"].startswith("DESCRIBE"):
            assert f"the columns {', '.join(row[0] for row in answer)}".startswith(each["expected"])
        else:
            assert answer == [[each["expected"]]] or (each["expected"] == "more than 0" and answer != [["0"]]), each
    run_script(hive, plan["rollback_sql"])
    back = {each["id"] for each in desk.check()["findings"]}
    assert checks and {each["rule"] for each in before if each["id"] not in back} == {"stats-stale"}  # ANALYZE stays.
    assert (
        real_files(files) == start_files
        and contents(reading.snapshot(tmp_path / "seen.db")).keys() == contents(snapshot).keys()
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [("split_path.partitioned_renamed_then_spark_insert", ""), ("cascade.text_added_not_rewritten", "field.moved")],
)
def test_real_hive_runs_the_sql_of_a_merge_and_of_a_rename(reading, engines, corpus, local_corpus, tmp_path, old, new):
    files, snapshot = local_corpus
    reading.fill(snapshot)
    desk, start_files = Desk(tmp_path / "desk", reading.thrift.uri), real_files(files)
    request = ("rename", old, new) if new else ("repair", old, "--keep", "both")
    plan = desk.json("plan", *request, "--engine", THREE_ENGINES, "--emit", "sql")
    run_script(engines["hive-2.3"], plan["sql"])
    assert real_files(files) != start_files
    assert misread(engines, SimpleNamespace(cases={new or old: corpus.cases[old]}), [new or old]) == {}
    run_script(engines["hive-2.3"], plan["rollback_sql"])
    assert real_files(files) == start_files and misread(engines, corpus, [old]) == {}
