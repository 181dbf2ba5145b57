"""`--runner spark` on a real standalone cluster, which loses an executor midway."""

import json
import os
import re
import signal
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from cluster import PASSWORD, nameservice, site, verdicts
from compacting import COMPACT, crowded
from harness import run
from lab.servers.spark_cluster import spark_cluster
from repairing import contents
from rewriting import REWRITE, daily, daily_rows
from stores import desk_on, on_stores


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    with spark_cluster(tmp_path_factory.mktemp("spark")) as cluster:
        yield cluster


def children(process):
    with suppress(OSError):
        return [
            int(each) for path in Path(f"/proc/{process}/task").glob("*/children") for each in path.read_text().split()
        ]
    return []


def runs_a_task(process):
    with suppress(OSError):
        if Path(f"/proc/{process}/cmdline").read_bytes().endswith(b"bin/hivemend\0task\0"):
            return True
    return any(map(runs_a_task, children(process)))


@contextmanager
def losing_an_executor(spark):
    """Kills the first of the worker's executors that is seen to run a task."""
    killed, ended = [], threading.Event()

    def watch():
        while not killed and not ended.wait(0.01):
            killed.extend(list(filter(runs_a_task, children(spark.worker_id)))[:1])
        for executor in killed:
            os.kill(executor, signal.SIGKILL)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield ("--runner", "spark", "--spark-submit", spark.submit)
    finally:
        ended.set()
        watcher.join()
    assert killed and "exitStatus 137" in spark.worker_log.read_text()


def test_a_check_of_mysql_and_hdfs_equals_the_single_one(spark, corpus_in, hdfs, tmp_path):
    server, name = corpus_in("mysql", "2.3")
    conf = site(tmp_path / "conf", hdfs=nameservice(hdfs("3.3")), hive={"parquet.column.index.access": "true"})
    command = ("check", "-m", server.url(name), *conf, "--format", "json", "--state-dir", tmp_path / "state")
    single = json.loads(run(*command, "--no-cache", env=PASSWORD).stdout)
    with losing_an_executor(spark) as runner:
        done = run(*command, *runner, "--tasks", 6, "--split-above", 1, env=PASSWORD, timeout=300)
    assert done.returncode == 1, done.stderr
    assert verdicts(json.loads(done.stdout)) == verdicts(single) and single["switches"] and single["complete"]


@on_stores("s3", "hdfs-3.3", always=["s3"])
def test_a_rewrite_equals_the_single_one(spark, store, warehouse):
    daily(warehouse, "text", range(12))
    with desk_on(store, warehouse) as (desk, _):
        start = contents(desk.metastore), store.tree()

        def outcome():
            """But for the quarantine's own name."""
            return re.sub(
                r"quarantine-[\w.-]+", "", str([sorted(contents(desk.metastore).items()), sorted(store.tree())])
            )

        desk.plan(*REWRITE)
        desk.apply("--offline")
        single = outcome()
        desk.undo()
        desk.plan(*REWRITE)
        with losing_an_executor(spark) as runner:
            desk.apply("--offline", *runner, "--tasks", 4)
        assert outcome() == single
        assert desk.rows("shop.orders") == daily_rows(*range(12))
        desk.undo()
        assert (contents(desk.metastore), store.tree()) == start


@on_stores("hdfs-3.3", "s3", always=["s3"])
def test_executors_merge_small_files(spark, store, warehouse):
    crowded(warehouse, days=range(4), files=5)
    with desk_on(store, warehouse) as (desk, _):
        start, rows = (contents(desk.metastore), store.tree()), desk.rows("shop.orders")
        desk.plan(*COMPACT, "--quiet-for", 0)
        with losing_an_executor(spark) as runner:
            desk.apply(*runner, "--tasks", 4)
        assert (
            desk.rows("shop.orders") == rows
            and sum("_hivemend-" in str(name) and str(name).endswith("_0") for name in store.tree()) == 4
        )
        desk.undo()
        assert (contents(desk.metastore), store.tree()) == start
