import json
import os
import subprocess
from pathlib import Path

import pytest

from cluster import (
    CORPUS,
    DATABASE_ONLY,
    IMPATIENT,
    check,
    credential_store,
    daily_table,
    load,
    reasons,
    refusal,
    site,
    verdicts,
)
from harness import ENVIRONMENT, Storage, alarms, finding, orders, run
from lab.processes import free_port
from lab.proxy import CUT, DROP, HANG, from_the, http_answer, proxy, when
from lab.servers.metastore_schema import load_metastore
from lab.servers.thrift import thrift_server
from metastore_dump import ROOT

VERSIONS = ("1.2", "2.3", "3.1", "4.0")


def at(relay):
    return f"thrift://localhost:{relay.port}"


@pytest.mark.parametrize("version", VERSIONS)
def test_the_corpus_reads_alike_from_every_server(corpus_thrift, corpus, visible, version):
    uri = corpus_thrift(version).uri
    report = check("-m", uri, "--map", corpus.mapping)
    assert verdicts(report) == visible
    assert set(DATABASE_ONLY) < {each["rule"] for each in report["caveats"]}
    assert f"hive-{version}" in run("check", "-m", uri, "--depth", "metastore").stdout


def test_a_few_tables_read_as_from_the_dump(corpus_thrift, corpus):
    for chosen in (["split_path"], ["cascade", "healthy.b*", "--partition", "dt<2024-05-21"]):
        live, dumped = (
            check(*chosen, "-m", each, "--map", corpus.mapping) for each in (corpus_thrift("2.3").uri, CORPUS)
        )
        assert verdicts(live) == verdicts(dumped, DATABASE_ONLY) and live["findings"]


def test_what_thrift_cannot_show_is_said_also_by_its_snapshot(corpus_thrift, corpus, visible, tmp_path):
    assert run("snapshot", "-m", corpus_thrift("2.3").uri, "-o", tmp_path / "s.db").returncode == 0
    options = ("-m", tmp_path / "s.db", "--map", corpus.mapping)
    assert verdicts(check(*options)) == visible
    assert "limit[metastore-debris]" in run("check", *options).stdout
    assert "give -m with the metastore's database" in reasons(check(*options, "--rule", "metastore-debris"))
    old = {"id": "1", "rule": "metastore-debris", "severity": "note"}
    (tmp_path / "old.json").write_text(json.dumps({"format_version": 1, "findings": [old]}))
    assert [each["id"] for each in check(*options, "--baseline", tmp_path / "old.json")["not_rechecked"]] == ["1"]


@pytest.mark.exhaustive
def test_40000_partitions_are_paged_by_name_under_the_servers_limit(database, warehouse, tmp_path):
    table = warehouse.table("shop.orders", keys="n int")
    for number in range(40_000):
        warehouse.add_partition(table, f"n={number}", Storage("order_id string") if number == 39_999 else None)
    name, limit = load(database("mysql"), warehouse, "4.0"), {"metastore.limit.partition.request": "200"}
    with thrift_server("4.0", tmp_path / "server", database("mysql"), name, settings=limit) as server:
        report = check("-m", server.uri, "--depth", "metastore", timeout=300)
        with proxy(server.port) as relay:
            narrow = check("-m", at(relay), "--depth", "metastore", "--partition", "n>39990")
    assert (report["summary"]["partitions"], report["complete"]) == (40_000, True)
    assert finding(report, "partition-columns-stale")["partitions"] == ["n=39999"]
    assert (narrow["summary"]["partitions"], relay.count(b"get_partitions_by_names")) == (9, 1)


@pytest.mark.parametrize("version", ["3.1", "4.0"])
def test_catalogs_capabilities_and_statistics(database, warehouse, tmp_path, version):
    daily_table(warehouse, "other.days")
    warehouse.table("shop.appends", parameters={"transactional": "true", "transactional_properties": "insert_only"})
    bucketed = warehouse.table("shop.buckets", parameters={"EXTERNAL": "TRUE"}, buckets=4)
    for number in (0, 7):
        warehouse.put(bucketed, orders(), f"00000{number}_0")
    warehouse.rows["TAB_COL_STATS"].append([bucketed.id, "user_id", "bigint", 1, 9, None, None, None, None, None, None])
    server = database("mysql")
    name = load(server, warehouse, version)
    server.execute(
        f"INSERT INTO CTLGS (CTLG_ID, NAME, LOCATION_URI{', CREATE_TIME' * (version == '4.0')}) "
        f"VALUES (9, 'spark', '{ROOT}'{', 0' * (version == '4.0')}); "
        "UPDATE DBS SET CTLG_NAME = 'spark' WHERE NAME = 'other'; "
        "UPDATE TAB_COL_STATS SET DB_NAME = 'shop', TABLE_NAME = 'buckets'",
        name,
    )
    mapping = ("--map", f"{ROOT}={warehouse.files}")
    with thrift_server(version, tmp_path / "server", server, name) as thrift:
        report = check("-m", thrift.uri, *mapping)
        assert check("@spark#other.days", "-m", thrift.uri, *mapping)["summary"]["files"] == 3
    assert verdicts(report) == verdicts(check("-m", server.url(name), *mapping))
    assert {rule for _, rule in alarms(report)} == {"bucket-mismatch", "stats-stale", "table-format-unread"}


@pytest.mark.parametrize("version", ["2.3", "4.0"])
def test_fields_that_hivemend_does_not_know_survive_a_write_back(database, tmp_path, version):
    server, name = database("mysql"), "written_" + version[0]
    load_metastore(server, name, version, CORPUS)
    server.execute("UPDATE TBLS SET RETENTION = 42; UPDATE SERDES SET NAME = 'kept'", name)
    if version == "4.0":
        server.execute("UPDATE TBLS SET OWNER_TYPE = 'ROLE'; UPDATE SERDES SET DESCRIPTION = 'vendor'", name)
    with thrift_server(version, tmp_path / "server", server, name) as thrift:
        program = Path(os.environ["HIVEMEND"]).with_name("write_back")
        subprocess.run(
            [program, thrift.uri, "healthy", "chinese_partition_values"], env=ENVIRONMENT, check=True, timeout=60
        )
    newer = ", t.OWNER_TYPE, e.DESCRIPTION" if version == "4.0" else ""
    query = f"SELECT t.RETENTION, e.NAME{newer} FROM TBLS t JOIN SDS USING (SD_ID) JOIN SERDES e USING (SERDE_ID)"
    row = server.execute(query + " WHERE TBL_NAME = 'chinese_partition_values'", name).split()
    assert row == ["42", "kept", "ROLE", "vendor"][: len(row)] and len(row) >= 2


def test_framed_compact_and_tls(corpus_in, corpus, visible, tls, tmp_path):
    dialect = {f"hive.metastore.thrift.{name}.enabled": "true" for name in ("framed.transport", "compact.protocol")}
    with thrift_server("3.1", tmp_path / "server", *corpus_in("mysql", "3.1"), settings=dialect, tls=tls) as server:
        client = dialect | {"hive.metastore.uris": server.uri, "hive.metastore.use.SSL": "true"}
        assert "--ca-file" in refusal(*site(tmp_path / "conf", hive=client))
        assert "use.SSL" in refusal("-m", server.uri, *IMPATIENT)
        for store in (tls.truststore, tls.truststore_p12):
            trust = {"hive.metastore.truststore.path": store, "hive.metastore.truststore.password": tls.password}
            assert verdicts(check(*site(tmp_path / "conf", hive=client | trust), "--map", corpus.mapping)) == visible


def test_over_http_with_tls(corpus_in, corpus, visible, tls, tmp_path):
    # The server of 4.0.1 takes its path from the client's setting.
    served = {"metastore.server.thrift.transport.mode": "http", "metastore.client.thrift.http.path": "hms"}
    with thrift_server("4.0", tmp_path / "server", *corpus_in("mysql", "4.0"), settings=served, tls=tls) as server:
        client = {
            "hive.metastore.uris": server.uri,
            "metastore.use.SSL": "true",
            "metastore.client.thrift.transport.mode": "http",
        }
        assert "--ca-file" in refusal(*site(tmp_path / "conf", hive=client), *IMPATIENT)
        client |= {"metastore.client.thrift.http.path": "/hms", "metastore.truststore.path": tls.truststore_p12}
        client |= credential_store(tmp_path, {"metastore.truststore.password": tls.password})
        assert verdicts(check(*site(tmp_path / "conf", hive=client), "--map", corpus.mapping)) == visible


def test_over_http_a_token_and_the_sites_headers_go_along(corpus_thrift, tmp_path):
    client = {
        "metastore.client.thrift.transport.mode": "http",
        "metastore.client.auth.mode": "JWT",
        "metastore.client.http.additional.headers": "X-Team=data, X-Zone=a",
    }
    with proxy(corpus_thrift("2.3").port, lambda request: http_answer(401, "")) as relay:
        message = refusal("-m", at(relay), *site(tmp_path / "conf", hive=client), *IMPATIENT, env={"HMS_JWT": "hush"})
    assert "HTTP 401" in message and "hush" not in message
    assert relay.count(b"POST /metastore ", b"Authorization: Bearer hush", b"X-Team: data", b"X-Zone: a") == 2


def test_a_dead_server_is_passed_over_and_a_dropped_call_retried(corpus_thrift, corpus, visible):
    server, dead = corpus_thrift("2.3"), f"thrift://localhost:{free_port()}"
    with proxy(server.port, from_the(b"get_partition_names", DROP)) as dying:
        assert verdicts(check("-m", f"{dead},{at(dying)},{server.uri}", "--map", corpus.mapping)) == visible
    with proxy(server.port, when(b"get_partitions_by_names", CUT, times=3)) as relay:
        assert verdicts(check("-m", at(relay), "--map", corpus.mapping)) == visible
    message = refusal("--conf", f"hive.metastore.uris={dead}")
    assert "hive.metastore.uris in --conf" in message and "Connection refused" in message


@pytest.mark.parametrize("call", [b"get_partition_names", b"get_table_statistics_req"])
def test_a_server_that_hangs_leaves_tables_unchecked_and_no_orphan(corpus_thrift, corpus, call):
    with proxy(corpus_thrift("2.3").port, from_the(call, HANG)) as relay:
        report = check("-m", at(relay), "--map", corpus.mapping, *IMPATIENT)
    assert "no answer for 2 s" in reasons(report) and "orphans" in reasons(report)
    assert not {"orphan-data", "location-missing"} & {rule for _, rule in alarms(report)}


def test_a_table_that_the_server_cannot_load_costs_only_itself(database, warehouse, tmp_path):
    for name in ("shop.damaged", "shop.fine", "shop.sound"):
        daily_table(warehouse, name)
    warehouse.put(f"{ROOT}/shop.db/left_over", orders())
    server = database("mysql")
    name = load(server, warehouse)
    damaged = "(SELECT SD_ID FROM TBLS WHERE TBL_NAME = 'damaged')"
    server.execute(f"UPDATE SDS SET SERDE_ID = NULL WHERE SD_ID = {damaged}", name)
    with thrift_server("2.3", tmp_path / "server", server, name) as thrift:
        report = check("-m", thrift.uri, "--map", f"{ROOT}={warehouse.files}")
        saved = run("snapshot", "-m", thrift.uri, "-o", tmp_path / "s.db")
    assert (report["summary"]["files"], alarms(report)) == (6, [])
    assert [each["table"] for each in report["not_checked"]] == ["shop.damaged", None]
    assert saved.returncode == 3 and "shop.damaged" in saved.stderr
    assert verdicts(check("-m", tmp_path / "s.db", "--map", f"{ROOT}={warehouse.files}")) == verdicts(report)


def test_a_table_dropped_while_the_metastore_is_read(database, warehouse, tmp_path):
    for name in ("shop.early", "shop.late", "shop.stays"):
        daily_table(warehouse, name)
    server = database("mysql")
    name = load(server, warehouse)

    def drop(table):
        return lambda: (
            server.execute(f"SET foreign_key_checks = 0; DELETE FROM TBLS WHERE TBL_NAME = '{table}'", name) or None
        )

    with thrift_server("2.3", tmp_path / "server", server, name) as thrift:
        for table, call in (("late", b"get_partitions_by_names"), ("early", b"\x05early")):
            with proxy(thrift.port, when(call, drop(table), times=1)) as relay:
                report = check("-m", at(relay), "--map", f"{ROOT}={warehouse.files}", "--max-requests", 1)
            assert {
                "table": f"shop.{table}",
                "path": None,
                "reason": "it was dropped or renamed during the scan",
            } in report["not_checked"]
            assert alarms(report) == []
