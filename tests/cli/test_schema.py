"""Each command's JSON fits docs/hivemend.schema.json."""

import json

import jsonschema
import pytest

from harness import DATA, run
from manual import PAGES, blocks
from metastore_dump import ROOT
from schema import SCHEMA, violations

SITTING = [
    ("check", "check --baseline old.json"),
    ("check", "check --shard 1/2"),
    ("check", "preview script.sql --show-tables --sql-dir ."),
    ("check", "preview script.sql --no-metastore --fix"),
    ("explain", "explain dwd.order_detail"),
    ("explain", "explain ads.daily_batch"),
    ("read", "read dwd.order_detail --engine impala-4 --limit 1"),
    ("read", "read dwd.order_discount --engine spark-3.5"),
    ("inspect", "inspect warehouse/dwd.db/order_archive/000000_0 --rows 1"),
    ("plan", "plan repair --emit sql"),
    ("plan", "plan rename dwd.order_archive dwd.new"),
    ("plan", f"plan clean --root {ROOT} --older-than 0"),
    ("plan", "plan compact --quiet-for 0"),
    ("plan", f"plan relocate {ROOT} {ROOT}/new"),
    ("plan", "plan repair -o plan.json"),
    ("rehearse", "rehearse plan.json --into ../copy"),
    ("apply", "apply plan.json --yes"),
    ("apply", "apply plan.json --yes --offline --sandbox warehouse"),
    ("diff", "diff metastore.sql metastore.db"),
    ("purge", "purge last --dry-run --sandbox warehouse"),
    ("apply", "undo last --yes --sandbox warehouse"),
    ("history", "history"),
    ("history_of_run", "history last --samples"),
    ("upgrade", "upgrade --from hive-1.2,spark-2.4 --to hive-4.0,spark-3.5"),
    ("rules", "rules"),
    ("engines", "engines"),
]


def test_every_command(tmp_path):
    folder = tmp_path / "demo"
    run("demo", folder, "-o", folder / "old.json")
    (folder / "script.sql").write_text(
        "INSERT INTO dwd.order_archive SELECT * FROM dwd.order_detail; DROP TABLE ads.daily_batch; FROB"
    )
    for entry, command in SITTING:
        done = run(*command.split(), "--format", "json", cwd=folder)
        assert done.returncode != 2, done.stderr
        assert violations(entry, json.loads(done.stdout)) == [], command
    entries = {"alert", *(entry for entry, _ in SITTING)}  # test_watch.py has the alert.
    assert {f"#/$defs/{entry}" for entry in entries} == {each["$ref"] for each in SCHEMA["anyOf"]}


def test_every_rule_of_the_corpus(corpus_report):
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    assert violations("check", corpus_report) == []
    jsonschema.validate(corpus_report | {"added later": 1}, SCHEMA)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(corpus_report | {"findings": [{"rule": "column-misbound"}]}, SCHEMA)


def test_stored_files_and_the_manuals_examples():
    texts = [path.read_text() for path in DATA.glob("*-v1*.json")] + blocks(PAGES["docs/json.md"], "json")
    for value in map(json.loads, texts):
        assert violations("plan" if "steps" in value else "apply" if "run" in value else "check", value) == []
    assert len(texts) == 6
