"""`preview` with no metastore: the text rules, --fix, and scripts as people save them."""

import json
import re

import pytest

from harness import run

ZERO = "CREATE TABLE t STORED AS ORC AS SELECT 0.00 AS fee"


def lint(sql, *options):
    done = run("preview", "-", "--format", "json", *options, input=sql)
    assert done.returncode != 2, done.stderr
    return json.loads(done.stdout)


def told(report):
    return [(each["rule"], each["severity"], each["line"]) for each in report["findings"]]


@pytest.mark.parametrize(
    "sql",
    [
        "INSERT INTO t SELECT * FROM s",
        "insert overwrite table d.t partition (dt='1') select s.* from s",
        "WITH c AS (SELECT * FROM s) INSERT INTO TABLE t SELECT * FROM c",
        "INSERT INTO t WITH c AS (SELECT * FROM s) SELECT * FROM c",
        "INSERT INTO t SELECT a, b FROM r UNION ALL SELECT * FROM s",
        "INSERT INTO t SELECT /*+ MAPJOIN(r) */ s.*, r.x FROM s JOIN r ON s.id = r.id",
        "FROM s INSERT INTO a SELECT x WHERE y > 1 INSERT OVERWRITE TABLE b SELECT *",
        "INSERT INTO `订单` SELECT\u3000*\u3000FROM `明细;` LATERAL VIEW OUTER explode(items) v AS item",
        "INSERT INTO ${hivevar:db}.t PARTITION (dt='{{ ds }}') (SELECT DISTINCT * FROM s WHERE dt = '${dt}')",
    ],
)
def test_a_star_that_fills_a_table(sql):
    report = lint(sql)
    assert told(report) == [("insert-select-star", "warning", 1)]
    assert report["complete"]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM s",
        "CREATE TABLE t AS SELECT * FROM s",
        "INSERT INTO t BY NAME SELECT * FROM s",
        "INSERT INTO t SELECT count(*), a * b, '*; SELECT *' FROM (SELECT * FROM s) x -- SELECT *",
        "INSERT INTO t SELECT a FROM s WHERE EXISTS (SELECT * FROM r WHERE r.a = s.a AND r.b > 0.00)",
        "INSERT INTO t SELECT CAST(0.00 AS DECIMAL(3,2)), coalesce(fee, 0.00), 1.00, '0.00', 0.0D, a + 0.00 FROM s",
        "INSERT OVERWRITE DIRECTORY '/tmp/x' ROW FORMAT DELIMITED FIELDS TERMINATED BY ';' SELECT * FROM s",
        "ALTER TABLE t ADD COLUMNS (a STRING COMMENT 'it\\'s; new') CASCADE",
        "SET mapred.job.name=it's a job;\nADD JAR hdfs:///lib/a.jar;\nUSE d; MSCK REPAIR TABLE t; SHOW TABLES",
        "ANALYZE TABLE t PARTITION (dt) COMPUTE STATISTICS; CREATE TEMPORARY FUNCTION f AS 'a.B'",
        "INSERT INTO t SELECT row_number() OVER (PARTITION BY a ORDER BY b DESC NULLS LAST ROWS BETWEEN UNBOUNDED "
        "PRECEDING AND CURRENT ROW), m['k'].f, date_sub(d, 1) + INTERVAL '1' DAY, transform(xs, x -> x + 1) "
        "FROM s LEFT SEMI JOIN r ON s.a <=> r.a WHERE a NOT BETWEEN 1 AND 2 AND b RLIKE '^x' "
        "GROUP BY a, b GROUPING SETS ((a), ()) HAVING count(DISTINCT a) > 1 DISTRIBUTE BY rand() SORT BY a LIMIT 5",
        "SELECT d + 30 days, 1 day, INTERVAL '1' HOUR '2' MINUTES FROM s VERSION AS OF 3",
        "CREATE TABLE t (a STRING CONSTRAINT n NOT NULL DISABLE NOVALIDATE RELY, b STRING COLLATE utf8_lcase)",
        "",
    ],
)
def test_ordinary_sql_passes(sql):
    report = lint(sql)
    assert (report["findings"], report["not_checked"]) == ([], [])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("0.00", "CAST(0.00 AS DECIMAL(3,2))"),
        (".0", "CAST(.0 AS DECIMAL(2,1))"),
        ("if(a, 0.000, 0.5)", "if(a, CAST(0.000 AS DECIMAL(4,3)), 0.5)"),
        ("0." + "0" * 37, f"CAST(0.{'0' * 37} AS DECIMAL(38,37))"),
        ("0." + "0" * 38, f"CAST(0.{'0' * 38} AS DECIMAL(38,37))"),
    ],
)
def test_fix_types_a_zero(tmp_path, before, after):
    path = tmp_path / "load.sql"
    path.write_text(f"INSERT INTO t SELECT {before} AS fee FROM s")
    assert run("preview", path).returncode == 1
    assert run("preview", path, "--fix").returncode == 0
    assert path.read_text() == f"INSERT INTO t SELECT {after} AS fee FROM s"
    assert run("preview", path).returncode == 0


def test_the_decimal_finding_names_the_cures_at_the_writer():
    (only,) = lint(ZERO)["findings"]
    assert (only["rule"], only["columns"], only["column"]) == ("untyped-decimal-literal", ["fee"], 40)
    assert "USING ORC" in only["next_step"] and "Spark 3" in only["next_step"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_fix_touches_no_other_byte(tmp_path, encoding, newline):
    text = f"-- 手续费\t{newline}INSERT INTO `订单`{newline}SELECT '默认;', {{}} AS 费用 FROM s ;{newline}{newline}"
    path, link = tmp_path / "load.sql", tmp_path / "link.sql"
    path.write_bytes(text.format("0.00").encode(encoding))
    path.chmod(0o775)
    link.symlink_to(path)
    named = ["--encoding", "gbk"] * (encoding != "utf-8")  # A byte-order mark outranks it.
    (fixed,) = json.loads(run("preview", link, "--fix", "--format", "json", *named).stdout)["fixed"]
    assert (fixed["table"], fixed["line"], fixed["column"]) == ("default.订单", 3, 15)
    assert path.read_bytes() == text.format("CAST(0.00 AS DECIMAL(3,2))").encode(encoding)
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o775


def test_a_script_that_is_not_utf8_needs_its_encoding_named(tmp_path):
    path = tmp_path / "load.sql"
    path.write_bytes("-- load\nINSERT INTO `café` SELECT 0.00 AS fee FROM s".encode("latin1"))
    done = run("preview", path)
    assert done.returncode == 2 and "line 2" in done.stderr and "--encoding" in done.stderr
    assert "charset klingon" in run("preview", path, "--encoding", "klingon").stderr
    (tmp_path / "hivemend.toml").write_text('encoding = "latin1"')
    (only,) = json.loads(run("preview", path, "--format", "json", cwd=tmp_path).stdout)["findings"]
    assert only["table"] == "default.café"


def test_fix_leaves_a_variable_and_an_ignored_line_alone(tmp_path):
    path = tmp_path / "load.sql"
    text = f"INSERT INTO t SELECT ${{zero}};\n{ZERO}; -- hivemend:ignore untyped-decimal-literal\n"
    path.write_text(text)
    assert run("preview", path, "--fix", "--var", "zero=0.00").returncode == 1
    assert path.read_text() == text


def test_alter_without_cascade_is_a_note_with_the_ready_statement():
    (only,) = lint("alter table d.t add columns (coupon string comment 'a''b') restrict")["findings"]
    assert (only["rule"], only["severity"]) == ("alter-without-cascade", "note")
    assert only["alternative"].startswith("ALTER TABLE `d`.`t` ADD COLUMNS (") and only["alternative"].endswith(
        ") CASCADE"
    )


def test_variables_come_from_the_script_and_from_var():
    sql = "SET hivevar:db=ods; USE ${db}; INSERT INTO ${hivevar:name}_{{ params.day }} SELECT * FROM s"
    assert lint(sql, "--var", "name=orders", "--var", "day=1")["findings"][0]["table"] == "ods.orders_1"
    assert lint(sql, "--var", "db=dwd", "--var", "name=a", "--var", "day=1")["findings"][0]["table"] == "dwd.a_1"


@pytest.mark.parametrize(
    "bad",
    [
        "FROBNICATE t",
        "ALTER TABLE t CHANGE",
        "INSERT INTO t SELECT (a FROM s",
        "SELECT 'never closed",
        "SELECT a FROM s\nDROP TABLE t",
        "SELECT " + "(" * 100_000 + "1" + ")" * 100_000,
        "CREATE TABLE t (a " + "array<" * 50_000 + "int" + ">" * 50_000 + ")",
    ],
    ids=lambda text: text[:24],
)
def test_what_is_not_understood_is_listed_and_the_rest_is_read(bad):
    report = lint(f"USE d;\n{bad};\nINSERT INTO t SELECT * FROM s;")
    *errors, star = told(report)
    assert [each["line"] for each in report["not_checked"]] + [line for *_, line in errors] == [2 + bad.count("\n")]
    assert star == ("insert-select-star", "warning", 3 + bad.count("\n"))
    assert run("preview", "-", input=bad).returncode == (1 if errors else 3)


def test_ignore_comments():
    star = "INSERT INTO t SELECT * FROM s;"
    report = lint(
        f"-- hivemend:ignore insert-select-star the two are twins\n{star}\n"
        f"{star} -- hivemend:ignore insert-select-star\n"
        f"{star}\n"
        f"-- hivemend:ignore not-checked\nFROBNICATE;\n"
        f"/* hivemend:ignore insert-select-start */ {star}"
    )
    assert [line for *_, line in told(report)] == [4, 7]
    assert len(report["ignored"]) == 3
    assert [(each["line"], "insert-select-star" in each["reason"]) for each in report["not_checked"]] == [(7, True)]


def test_the_caret_stands_under_the_cause():
    lines = run("preview", "-e", "INSERT INTO `订单`\tSELECT * FROM s").stdout.splitlines()
    assert lines[1:4] == ["  --> -e:1:25", "   | INSERT INTO `订单` SELECT * FROM s", "   | " + " " * 26 + "^"]


def test_a_line_with_a_secret_or_an_escape_is_not_echoed():
    sql = "CREATE TABLE t USING jdbc OPTIONS (password 'hunter2') OOPS;\nINSERT INTO t SELECT * FROM s -- \x1b[2J"
    for form in "text", "json", "sarif":
        assert not re.search("hunter2|\x1b", run("preview", "-e", sql, "--format", form).stdout)


def test_ids_tell_findings_apart_and_outlive_an_edit_above():
    sql = "INSERT INTO t SELECT * FROM s;\n" * 2
    ids = [[each["id"] for each in lint(text)["findings"]] for text in (sql, "\n\nUSE default;" + sql)]
    assert ids[0] == ids[1] and len(set(ids[0])) == 2


def test_sarif(tmp_path):
    (tmp_path / "my load.sql").write_text(f"FROBNICATE;\n{ZERO}")
    assert run("preview", "my load.sql", "-o", "out.sarif", cwd=tmp_path).returncode == 1
    (only,) = json.loads((tmp_path / "out.sarif").read_text())["runs"]
    (result,) = only["results"]
    assert [rule["id"] for rule in only["tool"]["driver"]["rules"]] == [result["ruleId"]] == ["untyped-decimal-literal"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20load.sql"},
        "region": {"startLine": 2, "startColumn": 40, "endColumn": 44},
    }
    assert not only["invocations"][0]["executionSuccessful"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "give a script"),
        (["nowhere.sql"], "nowhere.sql"),
        (["-e", "USE d", "--fix"], "--fix rewrites files"),
        (["-e", "USE d", "--as", "trino-434"], "name a Hive, a Spark or Athena"),
        (["-e", "USE d", "--as", "hive-2.4"], "hive-2.3"),
        (["-e", "USE d", "--var", "x"], "NAME=VALUE"),
        (["-e", "USE d", "-m", "nowhere.db"], "nowhere.db"),
        (["/dev/zero"], "larger than 64"),
    ],
)
def test_refusals_name_the_cause(arguments, cause):
    done = run("preview", *arguments)
    assert done.returncode == 2 and cause in done.stderr
