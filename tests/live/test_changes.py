"""The history of columns, the timeline and `watch`, on a real Hive whose metastore has DbNotificationListener."""

import json
import os
import random
import time
from contextlib import suppress
from types import SimpleNamespace

import pytest

from harness import alarms
from lab.engines import start_engine
from lab.errors import StatementError
from lab.generators.column_changes import column_change
from lab.servers.metastore import metastore_server
from repairing import Desk
from watching import Watch, wait_for, webhook

SWAP = "ALTER TABLE {} CHANGE seller seller string FIRST"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("events")
    with (
        metastore_server(folder / "server", folder / "warehouse", keeps_events=True) as metastore,
        start_engine("hive-2.3", folder, metastore) as hive,
    ):
        yield SimpleNamespace(folder=folder, metastore=metastore, sql=lambda text: hive.execute(text, {}))


def desk_on(site, folder, route="thrift"):
    database = site.metastore.database
    if route == "thrift":
        return Desk(folder, site.metastore.uri)
    database.execute("CREATE USER IF NOT EXISTS watcher; GRANT SELECT ON metastore.* TO watcher")
    return Desk(folder, f"mysql://watcher@127.0.0.1:{database.port}/metastore")


def deals(site, table):
    (site.folder / "deals").write_text(
        "".join(f"U{7919 * n % 997 + 1000}\x01U{104729 * n % 991 + 1000}\n" for n in range(40))
    )
    site.sql(f"CREATE DATABASE IF NOT EXISTS {table.split('.')[0]}")
    site.sql(f"CREATE TABLE {table} (buyer string, seller string)")
    site.sql(f"LOAD DATA LOCAL INPATH '{site.folder}/deals' INTO TABLE {table}")
    return table


@pytest.mark.parametrize("count", [12, pytest.param(300, marks=pytest.mark.exhaustive)])
def test_a_check_afterwards_finds_what_preview_called_harmed_and_no_other(site, tmp_path, count):
    seed, database = int(os.environ.get("HIVEMEND_SEED", 1)), f"ddl{count}"
    changes = [column_change(seed, f"{database}.t{number}", 1 + number % 3) for number in range(count)]
    site.sql(f"CREATE DATABASE {database}")
    with start_engine("spark-3.5", site.folder, site.metastore) as spark:
        for change in changes:
            site.sql(change.setup[0])
            spark.execute(change.setup[1], {})
    nightly, other, old = desk_on(site, tmp_path), desk_on(site, tmp_path / "other"), tmp_path / "old.db"
    # Spark's INSERT leaves Hive's statistics stale.
    options = database, "--skip-rule", "stats-stale"
    assert alarms(nightly.check(*options)) == [] and nightly.run("snapshot", "-o", old).returncode == 0
    time.sleep(1)
    taken = []
    for night in range(3):
        for statement in (change.alters[night] for change in changes if night < len(change.alters)):
            with suppress(StatementError):
                site.sql(statement)
                taken.append(statement)
        report = nightly.check(*options)

    def harmed(report):
        return {each["table"] for each in report["findings"] if each["severity"] != "note" and each["engines"]}

    settings = "--engine", nightly.engines, "--conf", "hive.metastore.disallow.incompatible.col.type.changes=false"
    foreseen = harmed(Desk(tmp_path / "before", old).json("preview", "-e", ";".join(taken), *settings))
    unaided, at_once = harmed(other.check(*options, "--no-cache")), harmed(other.check(*options, "--since", old))
    print(f"{len(foreseen)} of {count} harmed; {len(unaided)} found without history")
    print(f"--since differs on {at_once ^ foreseen}")
    assert harmed(report) == foreseen and foreseen - unaided
    # Two lists cannot tell a dropped column and a new one in its place from a rename.
    assert at_once ^ foreseen <= {change.table for change in changes if len(change.alters) > 1}


@pytest.mark.parametrize("route", ["thrift", "mysql"])
def test_the_timeline_blames_the_alter_and_its_event_is_proof(site, tmp_path, route):
    table = deals(site, f"timeline.{route}")
    site.sql(f"ALTER TABLE {table} ADD COLUMNS (note string)")
    time.sleep(1.1)
    began = int(time.time())
    site.sql(SWAP.format(table))
    ended = time.time()
    time.sleep(1.1)
    site.sql(f"ALTER TABLE {table} SET TBLPROPERTIES ('comment' = 'later')")
    desk = desk_on(site, tmp_path, route)
    timeline = desk.json("explain", table)["timeline"]
    assert began <= timeline["broke_at"] <= ended and "moved buyer and seller" in timeline["broke_by"]
    assert [step["evidence"] for step in desk.plan("repair", table)["steps"]][-1:] == ["proved"]


@pytest.mark.parametrize("route", ["thrift", "mysql"])
def test_a_harmful_alter_reaches_the_webhook(site, tmp_path, route):
    first, second = (deals(site, f"hook_{route}.{name}") for name in ("first", "second"))
    site.sql(f"CREATE VIEW hook_{route}.buyers AS SELECT buyer FROM {first}")
    desk = desk_on(site, tmp_path, route)
    with webhook() as hook, Watch(desk, f"hook_{route}", "--webhook", hook.url, "--poll-every", "1d") as watch:
        site.sql(f"ALTER TABLE {second} ADD COLUMNS (note string)")
        site.sql(SWAP.format(first))
        began = time.monotonic()
        wait_for(lambda: hook.taken)
        print(f"the alert took {time.monotonic() - began:.1f} s")
        (alert,) = hook.taken
        assert (alert["table"], alert["change"]) == (first, "ALTER_TABLE: moved buyer and seller")
        assert alert["changed_by"] and alert["event_id"] and alert["consumers"][0]["name"] == f"hook_{route}.buyers"

        watch.kill()
        site.sql(SWAP.format(second))
        site.metastore.execute("DELETE FROM NOTIFICATION_LOG")
        watch.start()
        wait_for(lambda: len(hook.taken) == 2 and watch.metric("gaps_total") == 1)
        assert [each["table"] for each in watch.alerts()] == [first, second]


@pytest.mark.parametrize("tables", [4, pytest.param(50, marks=pytest.mark.exhaustive)])
def test_no_fault_is_missed_through_kills_and_a_restart_of_the_server(site, tmp_path, tables):
    """Each table makes over 20 events. The odd ones are harmed."""
    names, rng = [f"kills{tables}.t{number}" for number in range(tables)], random.Random(tables)
    site.sql(f"CREATE DATABASE kills{tables}")
    desk = desk_on(site, tmp_path)
    with webhook() as hook, Watch(desk, f"kills{tables}", "--webhook", hook.url, "--poll-every", "1d") as watch:
        hook.answer = lambda _: (200 if rng.random() < 0.7 else 503, "")
        for number, table in enumerate(names):
            deals(site, table)
            for step in range(20):
                harms = step == number % 20 and number % 2
                site.sql(SWAP.format(table) if harms else f"ALTER TABLE {table} SET TBLPROPERTIES ('step' = '{step}')")
                if rng.random() < 0.04:
                    watch.kill()
                    watch.start()
            if number == tables // 2:
                site.metastore.restart()
        last = int(site.metastore.database.execute("SELECT max(EVENT_ID) FROM metastore.NOTIFICATION_LOG").split()[-1])
        wait_for(lambda: watch.metric("last_event_id") == last and watch.metric("alerts_unsent") == 0, 180)
    # A kill can repeat an alert, which then has the same id.
    told = {each["id"]: each["table"] for each in hook.taken if each["rule"] == "values-shifted"}
    assert sorted(told.values()) == sorted(names[1::2]), json.dumps(watch.log.read_text()[-2000:])
    assert {each["table"] for each in watch.alerts()} == set(names[1::2])
