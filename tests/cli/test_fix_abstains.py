"""`preview --fix` edits a script only where the edit means the same on every run and every engine."""

import json

import pytest

from metastore_dump import ROOT

COPY = "INSERT INTO shop.copy SELECT * FROM shop.{};\n"
ZERO = "CREATE TABLE shop.n STORED AS ORC AS SELECT 0.0 AS r FROM shop.web;\n"


@pytest.fixture
def fixed(warehouse, tmp_path):
    fields = [{"name": name, "type": "string", "nullable": True, "metadata": {}} for name in ("seller", "buyer")]
    spark = {"provider": "parquet", "schema": json.dumps({"type": "struct", "fields": fields})}
    spark = {f"spark.sql.sources.{key}": value for key, value in spark.items()}
    for name in ("web", "copy"):
        warehouse.table(f"shop.{name}", "buyer string; seller string")
    warehouse.table("shop.two", "buyer string; seller string", parameters=spark, serde={"path": f"{ROOT}/shop.db/two"})

    def fix(script, *options):
        (tmp_path / "job.sql").write_text(script)
        warehouse.run("preview", "--fix", tmp_path / "job.sql", "--engine", "hive-2.3,spark-3.5", *options)
        return (tmp_path / "job.sql").read_text()

    return fix


@pytest.mark.parametrize(
    ("script", "options"),
    [
        (COPY.format("two"), []),
        ("source setup.sql;\n" + COPY.format("web"), []),
        (COPY.format("${site}"), ["--var", "site=web"]),
        ("USE ${db};\nINSERT INTO copy SELECT * FROM web;\n", ["--var", "db=shop"]),
        (ZERO, ["--as", "hive-1.2"]),
    ],
)
def test_it_abstains(fixed, script, options):
    assert fixed(script, *options) == script


def test_a_variable_that_is_only_a_value_does_not_stop_it(fixed):
    assert "SELECT buyer, seller FROM" in fixed(COPY.format("web WHERE buyer = '${who}'"), "--var", "who=a")
