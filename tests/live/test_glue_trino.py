"""Real Trino reads through the same Glue endpoint, from S3."""

import re

import pytest

from cloud import GLUE, at
from lab.engines.s3 import trino_s3_settings
from lab.engines.trino import trino_on
from lab.errors import StatementError
from lab.servers.glue_import import import_into_glue
from projecting import FAULTY, SOUND, UNLIKE, projected
from readers import corpus_at
from repairing import CURED, Desk, as_filled, corpus_requests, is_right

PROJECTION = ("hive.partition-projection-enabled", "true")


@pytest.fixture(scope="module")
def trino(glue_server, minio, tmp_path_factory):
    settings = {
        "region": "us-east-1",
        "endpoint-url": f"http://127.0.0.1:{glue_server.port}",
        "aws-access-key": "made-up",
        "aws-secret-key": "made-up",
    }
    connection = {"hive.metastore": "glue", **{f"hive.metastore.glue.{key}": value for key, value in settings.items()}}
    with trino_on(
        "trino-434", tmp_path_factory.mktemp("trino"), connection | trino_s3_settings(minio), [PROJECTION]
    ) as engine:
        yield engine


def desk_in_the_cloud(glue, minio, folder):
    keys = {"AWS_ACCESS_KEY_ID": minio.access_key, "AWS_SECRET_ACCESS_KEY": minio.secret_key}
    return Desk(folder / "desk", GLUE, env=at(glue) | keys | {"AWS_ENDPOINT_URL_S3": minio.endpoint})


@pytest.mark.exhaustive
def test_trino_reads_the_repaired_corpus_rightly_and_undo_restores_it(glue, minio, trino, corpus, tmp_path):
    minio.upload(corpus.files, "lake", "repaired")
    import_into_glue(glue, corpus_at("s3://lake/repaired", tmp_path / "corpus.db"))
    desk, start, runs = (
        desk_in_the_cloud(glue, minio, tmp_path),
        (glue.contents(), minio.describe("lake", "repaired")),
        [],
    )
    for request in corpus_requests(desk, "--quiet-for", 0):
        if desk.plan("repair", *request)["steps"]:
            runs.append(re.search(r"Run (\S+)", desk.apply("--offline"))[1])
    cases, wrong = as_filled(corpus).cases, {}
    for table in CURED - {
        "reorder.text_duplicate_index"
    }:  # Glue cannot hold the two columns of one index that it is repaired by.
        answer = trino.execute(f"SELECT * FROM {table}", {})
        if not is_right(cases[table], {"columns": answer.columns, "rows": answer.rows}):
            wrong[table] = answer
    assert wrong == {}
    for run in reversed(runs):
        desk.undo(run)
    assert (glue.contents(), minio.describe("lake", "repaired")) == start


def test_trino_returns_what_is_predicted_of_each_projection(glue, minio, trino, warehouse, tmp_path):
    root, cases = "s3://lake/projected", SOUND | FAULTY | UNLIKE
    for name, case in cases.items():
        projected(warehouse, name, case, root)
    warehouse.add_partition(warehouse.table("logs.gone", keys="dt string"), "dt=1")
    minio.upload(warehouse.files, "lake", "projected")
    import_into_glue(glue, corpus_at(root, tmp_path / "moved.db", Desk.on_snapshot(warehouse).metastore))
    desk = desk_in_the_cloud(glue, minio, tmp_path)

    def real(name, settings):
        try:
            return sorted(trino.execute(f"SELECT * FROM logs.{name}", dict(settings)).rows)
        except StatementError:
            return None

    def predicted(name, settings):
        answer = desk.json(
            "read",
            f"logs.{name}",
            "--engine",
            "trino-434",
            *(f"--set=trino-434:{key}={value}" for key, value in settings),
        )
        return None if answer.get("error") else sorted(answer["rows"])

    for settings in ([], [PROJECTION]):
        answers = {name: real(name, settings) for name in [*cases, "gone"]}
        assert {name: predicted(name, settings) for name in answers} == answers
    assert {name: answers[name] and " ".join(row[0] for row in answers[name]) for name in cases} == {
        name: [] if case.read == "" else case.read for name, case in cases.items()
    }
    report = desk.check("--set", "trino-434:{}={}".format(*PROJECTION))
    found = {
        each["table"]
        for each in report["findings"]
        if each["rule"] == "projection-mismatch" and "trino-434" in each["engines"]
    }
    assert found == {f"logs.{name}" for name in (FAULTY | UNLIKE).keys() - {"enum_space"}}
