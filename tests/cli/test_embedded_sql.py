"""SQL inside shell, Python, Scala and dbt."""

import json

import pytest

from harness import finding, orders, run
from scripting import SWAPPED, preview, preview_repository, verdicts

SHELL = [
    'hive -e "SQL"',
    "beeline -u jdbc:hive2://h:10000/default -n etl -e 'SQL'",
    'q="SQL"\nsudo -u hive $HIVE_HOME/bin/hive -S -e "use default; $q" > log',
    'q="SQL"\nq+=" WHERE dt=\'$1\'"\nspark-sql --conf a=b -e "${q}"',
    "hive <<EOF\nSQL WHERE dt='$day';\nEOF",
    "cat <<'EOF' | beeline -u \"$URL\"\nSQL;\nEOF",
    'echo "SQL" | hive',
    'q=$(cat <<EOF\nSQL\nEOF\n)\nhive <<< "$q"',
    "read -r -d '' q <<EOF\nSQL\nEOF\n$HIVE_CMD -e \"$q\"",
    'B="beeline -u jdbc:hive2://h/"\nrun() { $B -e "$1"; }\nrun "SQL"',
    'a="SQL;"\ncase $1 in\n a) hive -e "$a";;\n all) hive -e "$a";;\nesac',
    'a_sql="SQL;"\nname="${1}_sql"\nhive -e "use default;${!name}"',
    'if [ -n "$1" ]; then q="SQL"; else q="SELECT 1"; fi\nhive -e "$q"',
    "ssh gateway \"hive -e 'SQL'\"",
    '# 装载\r\nhive -e "\r\nSQL\r\n"\r\n',
]
PYTHON = [
    'spark.sql("SQL")',
    'day = sys.argv[1]\nspark.sql(f"""\n  SQL WHERE dt = \'{day}\'\n""").show()',
    "q = \"SQL WHERE dt = '{day}' AND id = {}\"\nself.spark.sql(q.format(1, day=today()))",
    "spark.sql(\"SQL WHERE dt = '%s' AND fare LIKE 'a%%'\" % (day,))",
    'q = ("SQL"\n     " WHERE dt = \'" + day + "\'")\nq += " LIMIT 1"\nsqlContext.sql(q)  # pyspark',
    'def run(spark, text):\n    spark.sql(text)\n\ndef main():\n    run(get(), textwrap.dedent("SQL").strip())',
    'def build(day):\n    return f"SQL WHERE dt = {day!r}"\nspark.sql(build(x))',
    'JOBS = {"a": "SQL"}\nfor name in JOBS:\n    spark.sql(JOBS[name])',
    "HiveOperator(task_id='a', hql=\"SQL WHERE dt = '{{ ds }}'\")",
    'SparkSqlOperator(task_id="a", sql="SQL")',
    "BashOperator(task_id='a', bash_command='hive -e \"SQL\"')",
    'subprocess.run(["hive", "-e", "SQL"])',
    'from pyhive import hive\ncursor.execute("SQL")',
]
SCALA = [
    'object A { spark.sql("SQL") }',
    'object A {\n def main(a: Array[String]): Unit = {\n val day = a(0)\n spark.sql(s"""\n  |SQL\n'
    '  |WHERE dt = \'$day\' AND id = ${a.size}""".stripMargin).show()\n }\n}',
    'object A { val q = "SQL" + " WHERE dt = \'%s\'".format(d)\n def go(s: String) = spark.sql(s)\n go(q) }',
]
PROGRAMS = [("job.sh", each) for each in SHELL] + [("job.py", each) for each in PYTHON]
PROGRAMS += [("job.scala", each) for each in SCALA] + [("job", "#!/bin/sh\n" + SHELL[0]), ("job.ddl", "SQL")]


@pytest.mark.parametrize(("name", "program"), PROGRAMS)
def test_a_swap_is_found_once_at_its_place_in_the_program(warehouse, name, program):
    text = program.replace("SQL", SWAPPED)
    report = preview(warehouse, text, name)
    assert verdicts(report) == ["insert-columns-reordered"]
    found = finding(report, "insert-columns-reordered")
    assert text.splitlines()[found["line"] - 1][found["column"] - 1 :].startswith("fare, id")


@pytest.mark.parametrize(
    ("name", "program"),
    [
        ("job.sh", 'mysql -u root -e "SQL"\nbeeline -u jdbc:mysql://h/d -e "SQL"'),
        ("job.sh", "psql <<EOF\nSQL;\nEOF"),
        ("job.sh", '# hive -e "SQL"\necho "SQL"'),
        ("job.py", 'import pymysql\ncursor.execute("SQL")\nPostgresOperator(sql="SQL")'),
        ("job.py", '"""As in Hive: SQL"""\nlog.info("SQL")'),
        ("job.sql", "CREATE TABLE feed (id int AUTO_INCREMENT) ENGINE=InnoDB; SQL"),
    ],
)
def test_sql_for_another_system_and_prose_are_left_alone(warehouse, name, program):
    assert verdicts(preview(warehouse, program.replace("SQL", SWAPPED), name)) == []


def test_sql_that_no_engine_is_seen_to_run_is_named(warehouse):
    (entry,) = preview(warehouse, f'\nsubmit "{SWAPPED}"\nsubmit "{SWAPPED}"', "job.sh")["not_checked"]
    assert "2 writing statements" in entry["reason"] and entry["line"] == 2


def test_the_command_decides_the_engine_the_database_and_the_variables(warehouse):
    script = r"""
    spark-sql -e "ALTER TABLE feed SET FILEFORMAT parquet"
    hive --database shop --hivevar t=sales -e "INSERT INTO \${t} SELECT \`fare\`, id FROM default.trips"
    hive -e "INSERT INTO sales SELECT 1, 'a'"
    for t in feed shop.sales; do hive -e "ALTER TABLE $t ADD COLUMNS (id int)"; done
    """
    messages = [each["message"] for each in preview(warehouse, script, "job.sh")["findings"]]
    expected = ["spark-3.5 would refuse", "puts fare into id", "matches 'default.sales'", "two columns", "two columns"]
    assert len(messages) == 5 and all(map(str.__contains__, messages, expected)), messages


def test_a_data_frames_view_is_no_missing_table(warehouse):
    program = (
        'df.createOrReplaceTempView("raw")\nspark.sql("USE shop")\nspark.sql("INSERT INTO sales SELECT a, b FROM raw")'
    )
    assert verdicts(preview(warehouse, program, "job.py")) == []


def test_a_password_on_the_commands_line_is_not_shown(warehouse):
    (warehouse.folder / "job.sh").write_text('beeline -n etl -p hunter2 -e "INSERT INTO a SELECT * FROM b"')
    for form in ("text", "sarif", "html"):
        shown = run("preview", "--no-metastore", warehouse.folder / "job.sh", "--format", form).stdout
        assert "insert-select-star" in shown and "hunter2" not in shown


def test_fix_never_edits_a_program_and_nothing_is_run(warehouse):
    script = f'x=$(touch {warehouse.folder}/ran)\nhive -e "INSERT INTO shop.sales SELECT * FROM feed"\n'
    assert verdicts(preview(warehouse, script, "job.sh", "hive-2.3", "--fix")) == ["insert-select-star"]
    assert (warehouse.folder / "job.sh").read_text() == script and not (warehouse.folder / "ran").exists()


@pytest.mark.parametrize(
    ("name", "program"),
    [
        ("job.sh", 'a="hive sql"\n' + 'a="$a$a"\n' * 200 + 'hive -e "$a"'),
        ("job.sh", "f() { f; f; f; f; hive; }\n" * 50 + "f"),
        ("job.sh", "hive " + "$(" * 20_000),
        ("job.py", 'a = "spark sql"\n' + "a = a.replace('s', a)\n" * 100 + "spark.sql(a)"),
        ("job.py", "spark.sql(" + "(" * 20_000),
        ("job.scala", "spark.sql(" + '"a" + ' * 20_000 + '"b")'),
    ],
    ids=range(6),
)
def test_a_program_that_grows_or_nests_without_end_is_cut_short(warehouse, name, program):
    assert preview(warehouse, program, name)["summary"]["errors"] == 0


MODEL = """{{ config(materialized='incremental') }}
{# a note #}{% set methods = ['card', 'cash'] %}
SELECT order_id, {% for m in methods %} sum(pay_amount) AS {{ m }}_paid{% if not loop.last %},{% endif %}{% endfor %}
FROM {{ source('dwd', 'orders') }} JOIN {{ ref('users') }} USING (user_id)
{% if is_incremental() %} WHERE dt > (SELECT max(dt) FROM {{ this }}) {% else %} WHERE true {% endif %}
"""


def consumers(warehouse, folder):
    warehouse.put(warehouse.table("dwd.orders", "order_id string; uid string; pay_amount decimal(18,2)"), orders())
    report = warehouse.check("--sql-dir", folder)
    assert report["not_checked"] == []
    return sorted(each["name"] for each in finding(report, "column-reads-null")["consumers"])


def test_programs_and_plain_dbt_models_are_in_the_lineage(warehouse, tmp_path):
    files = {
        "paid.sql": MODEL,
        "macros.sql": "{% macro cents(c) %} {{ c }} / 100 {% endmacro %}",
        "spread.sql": "{{ config() }} {{ dbt_utils.union_relations([source('dwd', 'orders')]) }}",
        "load.sh": 'hive -e "INSERT INTO ads.sums SELECT uid FROM dwd.orders"',
    }
    assert verdicts(preview_repository(tmp_path / "etl", {"paid.sql": MODEL, "macros.sql": files["macros.sql"]})) == []
    preview_repository(tmp_path / "etl", files)
    assert consumers(warehouse, tmp_path / "etl") == ["${schema}.paid", "${schema}.spread", "ads.sums"]


def test_a_manifest_gives_each_model_its_table(warehouse, tmp_path):
    node = {"resource_type": "model", "schema": "mart", "name": "paid", "alias": "payments", "raw_code": MODEL}
    node |= {"original_file_path": "models/paid.sql", "depends_on": {"nodes": ["source.p.dwd.orders"]}}
    source = {"source_name": "dwd", "name": "orders", "schema": "dwd", "identifier": "orders"}
    manifest = {"nodes": {"model.p.paid": node}, "sources": {"source.p.dwd.orders": source}}
    files = {"models/paid.sql": MODEL, "target/manifest.json": json.dumps(manifest), "target/run/a.sql": "not SQL"}
    assert verdicts(preview_repository(tmp_path / "dbt", files)) == []
    assert consumers(warehouse, tmp_path / "dbt") == ["mart.payments"]
    (tmp_path / "dbt/target/manifest.json").write_text("[]")
    assert "not a manifest" in run("preview", tmp_path / "dbt").stderr


def test_sql_that_a_program_reads_from_elsewhere_is_listed_beside_its_own(tmp_path):
    script = tmp_path / "load.sh"
    script.write_text('hive -e "INSERT INTO a.b SELECT 1"\nq=$(fetch-query)\nhive -e "$q"\n')
    report = json.loads(run("preview", script, "--no-metastore", "--format", "json").stdout)
    assert [each["line"] for each in report["not_checked"]] == [3]
