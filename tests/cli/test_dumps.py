import gzip
import json
import re
import sqlite3
from contextlib import closing
from itertools import batched

import pytest

from harness import DATA, alarms, finding, orders, run
from metastore_dump import SCHEMA, Storage

DUMP = (DATA / "corpus" / "metastore.sql").read_text()
TABLES = [*SCHEMA, "PART_COL_STATS"]


def one_insert_a_row(dump):
    def spread(match):
        columns = re.findall(r"^  (`\w+`)", dump.split(f"CREATE TABLE {match[1]}")[1].split(";")[0], re.M)
        head = f"INSERT INTO `hive`.{match[1]} ({', '.join(columns)}) VALUES"
        return "".join(f"{head} {row};\n" for row in match[2].split(",\n"))

    return re.sub(r"INSERT INTO (`\w+`) VALUES\n(.*?);\n", spread, dump, flags=re.S)


OTHER_DATABASE = "USE `hue`;\nCREATE TABLE `VERSION` (`x` int);\nINSERT INTO `VERSION` VALUES (1);\nUSE `hive`;\n"
ROUTINE = "DELIMITER ;;\nCREATE PROCEDURE p() BEGIN DELETE FROM TBLS; END ;;\nDELIMITER ;\n"
FORMS = {
    "gzip": lambda dump: gzip.compress(dump.encode()),
    "gzip in two members": lambda dump: gzip.compress(dump[:999].encode()) + gzip.compress(dump[999:].encode()),
    "byte-order mark and CRLF": lambda dump: dump.replace("\n", "\r\n").encode("utf-8-sig"),
    "lone CR": lambda dump: dump.replace("\n", "\r").encode(),
    "UTF-16": lambda dump: dump.encode("utf-16"),
    "compact": lambda dump: re.sub(r"^(--|/\*|(UN)?LOCK|DROP).*\n", "", dump, flags=re.M).encode(),
    "lower-case tables": lambda dump: re.sub(r"(TABLE|INTO) `\w+`", lambda m: m[0].lower(), dump).encode(),
    "bit literals": lambda dump: dump.replace(r"'\0'", "b'0'").encode(),
    "binary bits": lambda dump: dump.replace(r"'\0'", r"_binary '\0'").encode(),
    "hex bits": lambda dump: dump.replace(r"'\0'", "0x00").encode(),
    "complete inserts": lambda dump: one_insert_a_row(dump).encode(),
    "several databases and a routine": lambda dump: (OTHER_DATABASE + ROUTINE + dump).encode(),
}


def table_findings(on_corpus, metastore, **options):
    done = on_corpus("check", "--depth", "listing", "--format", "json", metastore=metastore, **options)
    assert done.returncode == 1, done.stderr
    return [each for each in json.loads(done.stdout)["findings"] if each["table"]]


@pytest.fixture(scope="module")
def expected(on_corpus, corpus):
    return table_findings(on_corpus, corpus.metastore)


@pytest.mark.parametrize("form", FORMS)
def test_a_dump_reads_alike_however_it_was_saved(on_corpus, expected, tmp_path, form):
    (tmp_path / "dump").write_bytes(FORMS[form](DUMP))
    assert table_findings(on_corpus, tmp_path / "dump") == expected


def rows_of(table):
    with closing(sqlite3.connect(f"file:{DATA / 'snapshot-v1.db'}?mode=ro", uri=True)) as database:
        rows = database.execute(f'SELECT * FROM "{table}"')
        return [column[0] for column in rows.description], rows.fetchall()


def spelt(value, column, postgresql, bits):
    if column.startswith("IS_"):
        return bits[value]
    if not isinstance(value, str):
        return "NULL" if value is None else repr(value)
    return "'" + (value if postgresql else value.replace("\\", "\\\\")).replace("'", "''") + "'"


def navicat(postgresql):
    """In the shape of Navicat's "Structure and Data", with a vendor's extra column."""
    quote, schema, bits = ('"', '"public".', ("'f'", "'t'")) if postgresql else ("`", "", ("b'0'", "b'1'"))
    types = (
        ("int8", 'varchar(4000) COLLATE "pg_catalog"."default"')
        if postgresql
        else ("bigint(20)", "text CHARACTER SET latin1 COLLATE latin1_bin NULL")
    )
    lines = [
        "/*\n Navicat Premium Data Transfer\n*/",
        *(["SET NAMES utf8mb4;\nSET FOREIGN_KEY_CHECKS = 0;"] * (not postgresql)),
    ]
    for table in TABLES:
        columns, rows = rows_of(table)
        name = f"{schema}{quote}{table}{quote}"
        definitions = ",\n".join(
            f"  {quote}{each}{quote} {types[not each.endswith(('_ID', '_IDX'))]}" for each in [*columns, "VENDOR_ID"]
        )
        lines.append(
            f"-- ------\n-- Table structure for {table}\nDROP TABLE IF EXISTS {name};\n"
            f"CREATE TABLE {name}  (\n{definitions}\n)\n;\nBEGIN;"
        )
        for row in rows:
            values = ", ".join(spelt(*each, postgresql, bits) for each in zip(row, columns, strict=True))
            lines.append(f"INSERT INTO {name} VALUES ({values}, 7);")
        lines.append("COMMIT;")
    return "\r\n".join([*lines, *(["SET FOREIGN_KEY_CHECKS = 1;"] * (not postgresql))])


def dbeaver(folder, postgresql, tables):
    """In the shape of DBeaver's "Export Data": rows alone, in a file for each table."""
    folder.mkdir()
    for table in tables:
        columns, rows = rows_of(table)
        names = ",".join(f'"{each}"' if postgresql else f"`{each}`" if each == "DESC" else each for each in columns)
        head = f'INSERT INTO public."{table}" ({names})' if postgresql else f"INSERT INTO hive.{table} ({names})"
        bits = ("false", "true") if postgresql else ("0", "1")
        tuples = [",".join(spelt(*each, postgresql, bits) for each in zip(row, columns, strict=True)) for row in rows]
        text = "".join(f"{head} VALUES\n\t (" + "),\n\t (".join(batch) + ");\n" for batch in batched(tuples, 10))
        (folder / f"{table}_202405201200.sql").write_text(text)
    return folder


@pytest.mark.parametrize("postgresql", [False, True])
def test_exports_of_database_browsers_read_alike(on_corpus, expected, tmp_path, postgresql):
    (tmp_path / "navicat.sql").write_bytes(navicat(postgresql).encode())
    assert table_findings(on_corpus, tmp_path / "navicat.sql") == expected
    assert table_findings(on_corpus, dbeaver(tmp_path / "dbeaver", postgresql, TABLES)) == expected


def test_an_export_that_stops_early_or_leaves_a_table_out_is_refused(tmp_path):
    whole = navicat(False)
    (tmp_path / "cut.sql").write_text(whole[: whole.rindex("INSERT")])
    assert "closing lines are missing" in run("check", "-m", tmp_path / "cut.sql").stderr
    folder = dbeaver(tmp_path / "dbeaver", False, set(TABLES) - {"PARTITIONS"})
    assert "lacks the metastore's table PARTITIONS" in run("check", "-m", folder).stderr


def test_keys_in_a_location_are_never_shown(warehouse):
    warehouse.table("shop.orders", location="s3n://AKIAKEY:hush%2Fhush@bucket/orders")
    done = warehouse.run("check")
    assert (
        "s3n://bucket/orders" in done.stdout
        and "hush" not in done.stdout + warehouse.run("explain", "shop.orders").stdout
    )


def test_a_dump_can_be_piped(on_corpus, expected):
    assert table_findings(on_corpus, "-", input=DUMP) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (DUMP[: DUMP.index("text_replace_columns")], r"line \d+: the dump is cut off inside a string"),
        (DUMP[: DUMP.index("(9),")], r"line 68: the dump is cut off in the middle of a statement"),
        (DUMP[: DUMP.index("DROP TABLE IF EXISTS `TYPES`")], r"line \d+: .* closing lines are missing"),
        (gzip.compress(DUMP.encode())[:-200], "gzip data is cut off"),
        (DUMP.replace("`COLUMNS_V2`", "`OTHER`"), "lacks the metastore's table COLUMNS_V2"),
        (DUMP.replace("`TBL_NAME`", "`OTHER`"), "TBLS lacks the column TBL_NAME"),
        (DUMP.replace("(108,'id',0)", "(108,'id')"), "line 43: a row of BUCKETING_COLS has 2 values for 3 columns"),
        (DUMP + "UPDATE SDS SET CD_ID = 4;", "a dump holds no UPDATE"),
        (re.sub(r"INSERT INTO .*?;\n", "", DUMP, flags=re.S), "no rows in DBS"),
        (f"USE a;\n{DUMP}USE b;\n{DUMP}", r"several metastores \(a and b\)"),
        ("--\n-- PostgreSQL database dump\n--\nSET x = 0;", "closing lines are missing"),
        ('COPY "TBLS" ("TBL_ID", "DB_ID") FROM stdin;\n1\t2\n3', "line 3: the dump is cut off in the rows of TBLS"),
        ("/*!40101 SET NAMES gbk */;\nCREATE TABLE `TBLS` (`x` int);", "it is in gbk; dump again"),
        ("order_id,amount\n1,2\n", "neither a dump of one nor a snapshot"),
        ("", "it is empty"),
        (b"SQLite format 3\0" + bytes(200), "not a database"),
    ],
    ids=lambda value: value[:30] if len(value) < 70 else "",
)
def test_a_bad_dump_is_refused_with_its_cause(tmp_path, content, message):
    (tmp_path / "dump").write_bytes(content.encode() if isinstance(content, str) else content)
    done = run("check", "-m", tmp_path / "dump")
    assert (done.returncode, done.stdout) == (2, "")
    assert re.search(message, done.stderr), done.stderr


def test_a_failed_snapshot_leaves_the_old_one(tmp_path):
    (tmp_path / "cut.sql").write_text(DUMP[:5000])
    (tmp_path / "old.db").write_text("old")
    assert run("snapshot", "-m", tmp_path / "cut.sql", "-o", tmp_path / "old.db").returncode == 2
    assert run("snapshot", "-m", tmp_path / "cut.sql", "-o", tmp_path / "cut.sql").returncode == 2
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"cut.sql": DUMP[:5000], "old.db": "old"}


def test_a_snapshot_is_private_versioned_and_without_secrets(on_corpus, corpus, expected, tmp_path):
    snapshot = tmp_path / "metastore.db"
    assert run("snapshot", "-m", corpus.metastore, "-o", snapshot).returncode == 0
    assert snapshot.stat().st_mode & 0o777 == 0o600
    assert table_findings(on_corpus, snapshot) == expected
    with sqlite3.connect(snapshot) as database:
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
        assert "TBLS" in tables and not tables & {"MASTER_KEYS", "DELEGATION_TOKENS"}
        database.execute("UPDATE HIVEMEND_SNAPSHOT SET FORMAT_VERSION = FORMAT_VERSION + 1")
    assert "format version 2" in run("check", "-m", snapshot).stderr


@pytest.mark.parametrize(
    ("version", "engine"), [("1.2.0", "hive-1.2"), ("3.1.0", "hive-3.1"), ("4.0.0-beta-1", "hive-4.0")]
)
def test_the_default_hive_is_the_metastores_own(warehouse, version, engine):
    warehouse.rows["VERSION"] = [[1, version]]
    report = warehouse.json("check")
    assert (report["engines"], report["engines_assumed"]) == ([engine, "spark-3.5", "trino-434"], True)


def test_dangling_rows_and_bad_types_do_not_stop_the_scan_or_make_orphans(warehouse):
    warehouse.put(warehouse.table("shop.no_descriptor"), orders())
    warehouse.rows["SDS"].pop()
    warehouse.put(warehouse.table("shop.no_database"), orders())
    warehouse.rows["TBLS"][-1][1] = 999
    warehouse.put(warehouse.table("shop.bad_type", "order_id array<string"), orders())
    warehouse.put(warehouse.table("shop.too_deep", "a " + "array<" * 50_000 + "int" + ">" * 50_000), orders())
    days = warehouse.table("shop.days", keys="dt string")
    warehouse.put(warehouse.add_partition(days, "dt=1"), orders())
    warehouse.rows["SDS"].pop()
    warehouse.add_partition(days, "dt=2")
    report = warehouse.check()
    assert alarms(report) == [("shop.days", "location-missing")]
    reasons = " ".join(each["reason"] for each in report["not_checked"])
    for cause in ("partition dt=1: its SD_ID", "no row in SDS", "no row in DBS", "expected '>'", "deeper than 100"):
        assert cause in reasons


def test_column_indexes_with_a_gap_and_unused_rows_are_reported(warehouse):
    warehouse.table("shop.orders")
    warehouse.rows["COLUMNS_V2"][-1][4] = 5
    warehouse.rows["CDS"].append([999])
    report = warehouse.check()
    assert finding(report, "column-index-broken")["evidence"]["indexes"] == ["order_id=0", "user_id=1", "pay_amount=5"]
    assert finding(report, "metastore-debris")["evidence"] == {"CDS": 1}


def test_partitions_are_read_whole_across_batches(warehouse):
    table = warehouse.table("shop.orders", keys="n int")
    for number in range(4100):
        warehouse.add_partition(table, f"n={number}", Storage("order_id string") if number % 1000 == 0 else None)
    report = warehouse.check("--depth", "metastore")
    assert report["summary"]["partitions"] == 4100
    assert finding(report, "partition-columns-stale")["partitions"] == ["n=0", "n=1000", "n=2000", "n=3000", "n=4000"]
