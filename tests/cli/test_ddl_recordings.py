"""`preview` beside what real engines did: recorded random DDL, and the steps that made the corpus."""

import json
import os
import re
from collections import defaultdict
from pathlib import Path

import pytest

from harness import DATA, SIX_ENGINES
from metastore_dump import ROOT
from replay_ddl import TYPE_CHECK, DdlRecording

NOT_SQL = ("shell", "metastore-db", "trino-434")
# Its SQL leaves a stale partition, which its last step repairs in the metastore's database.
HEALED_BY_HAND = "cascade.text_cd_id_update_right"
RECORDINGS = sorted((DATA / "ddl").iterdir())
STARTS = [(folder, "from_nothing") for folder in RECORDINGS]
STARTS += [(folder, "from_midway") for folder in RECORDINGS if (folder / "metastore.sql.gz").exists()]


@pytest.mark.exhaustive
@pytest.mark.parametrize(("folder", "start"), STARTS, ids=lambda each: getattr(each, "name", each))
def test_recorded_ddl(folder, start, tmp_path):
    outcome = getattr(DdlRecording(Path(os.environ["HIVEMEND"]), folder, tmp_path), start)()
    assert outcome.wrong == {}
    assert len(outcome.unknown) <= outcome.right / 100
    assert 0 < outcome.refusals < outcome.right


def as_sql(statement):
    """The SQL that does what a step's DataFrame call did; None for a step that writes files behind the metastore."""
    call = re.fullmatch(r'spark\.sql\("(.*)"\)(.*)\.(\w+)\(\'(.*)\'\)', statement)
    if not call:
        return statement.replace("$WAREHOUSE", ROOT)
    query, options, action, table = call.groups()
    if action == "insertInto":
        return f"INSERT INTO {table} {query}"
    keys = " PARTITIONED BY (dt)" if "partitionBy" in options else ""
    provider = "orc" if "'orc'" in options else "parquet"
    return f"CREATE TABLE {table} USING {provider}{keys} AS {query}" if action == "saveAsTable" else None


def script_of(case):
    steps = [(step["engine"], as_sql(step["statement"])) for step in case["steps"]]
    return [
        f"-- hivemend:as {engine}\n{sql};"
        for engine, sql in steps
        if sql and engine not in NOT_SQL and not sql.startswith("spark.")
    ]


def cause_of(case):
    """DDL caused a fault if only SQL made the table, and some of it was more than a plain CREATE and INSERT."""
    if any(step["engine"] in NOT_SQL or not as_sql(step["statement"]) for step in case["steps"]):
        return "other"
    ddl = r"^(ALTER|DROP) |^CREATE .*( LIKE | LOCATION | AS SELECT )"
    return "ddl" if any(re.search(ddl, step["statement"]) for step in case["steps"]) else "other"


@pytest.mark.exhaustive
def test_the_steps_that_made_the_corpus(corpus, warehouse):
    for name in corpus.cases:
        warehouse.add_database(name.partition(".")[0])
    passed = defaultdict(dict)
    for name, case in corpus.cases.items():
        own = script_of(case)
        others = [
            other
            for other in corpus.cases
            if other != name and re.search(rf"{other.partition('.')[2]}\b", "".join(own))
        ]
        before = [sql for other in others for sql in script_of(corpus.cases[other])]
        options = "--engine", SIX_ENGINES, "--conf", f"{TYPE_CHECK}=false", "--format", "json"
        report = json.loads(warehouse.run("preview", "-", *options, input="\n".join(before + own)).stdout)
        found = [each for each in report["findings"] if each["severity"] != "note" and each["line"] > 2 * len(before)]
        if name == HEALED_BY_HAND:
            assert "partition-columns-stale" in [each["rule"] for each in found]
        elif case["verdict"] == "healthy":
            passed["healthy"][name] = not found and report["complete"]
        elif case["verdict"] == "faulty" and cause_of(case) == "ddl":
            passed["faulty"][name] = bool(found) and all(each["rule"] != "statement-refused" for each in found)
    assert [name for names in passed.values() for name, right in names.items() if not right] == []
    assert (len(passed["healthy"]), len(passed["faulty"])) == (53, 47)
