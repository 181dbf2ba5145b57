import time

import pytest

from cluster import DATABASE_ONLY, IMPATIENT, check, daily_table, nameservice, reasons, refusal, sasl, site, verdicts
from harness import SIX_ENGINES, run
from lab.jvm import write_site
from lab.proxy import DROP, proxy
from lab.servers.hdfs import hdfs_cluster
from lab.servers.thrift import thrift_server
from metastore_dump import ROOT
from moving import CLEAN, orphans
from repairing import Desk


@pytest.fixture(scope="module")
def metastore(corpus_in, kdc, tmp_path_factory):
    home, privacy = tmp_path_factory.mktemp("thrift"), {"hadoop.rpc.protection": "privacy"}
    with thrift_server("2.3", home, *corpus_in("mysql", "2.3"), kdc=kdc, settings=privacy) as server:
        yield server


@pytest.fixture(scope="module")
def cluster(corpus, kdc, tls, tmp_path_factory):
    with hdfs_cluster("3.3", tmp_path_factory.mktemp("hdfs"), ha=True, kdc=kdc, tls=tls, httpfs=True) as started:
        started.upload(corpus.files, "/user/hive/warehouse")
        yield started


@pytest.fixture
def gateway(metastore, cluster, kdc, tls, tmp_path):
    """The environment of a gateway host of a Kerberized cluster, with nobody logged in."""
    site(tmp_path / "hive", hive=sasl(metastore.uri, kdc))
    site(tmp_path / "hadoop", core={"fs.defaultFS": "hdfs://nameservice1"}, hdfs=nameservice(cluster, "https"))
    write_site(tmp_path / "hadoop/ssl-client.xml", {"ssl.client.truststore.location": tls.truststore})
    folders = {"HIVE_CONF_DIR": tmp_path / "hive", "HADOOP_CONF_DIR": tmp_path / "hadoop"}
    return folders | {"KRB5_CONFIG": kdc.config, "KRB5CCNAME": tmp_path / "no-tickets"}


def test_check_needs_no_flags_on_a_gateway_host(gateway, kdc, corpus, visible):
    logged_in = gateway | {"KRB5CCNAME": kdc.ticket_cache("reader")}
    done = run("check", env=logged_in)
    local = run("check", "-m", corpus.metastore, "--map", corpus.mapping, "--skip-rule", ",".join(DATABASE_ONLY))
    assert done.returncode == 1, done.stderr
    assert done.stdout.splitlines()[-1] == local.stdout.splitlines()[-1]
    assert verdicts(check(env=logged_in)) == visible


@pytest.mark.parametrize("way", ["namenodes", "httpfs"])
def test_a_keytab_serves_in_place_of_a_ticket(gateway, cluster, kdc, visible, way):
    options = ["--map", f"hdfs://nameservice1=swebhdfs://{cluster.httpfs_address}"] if way == "httpfs" else []
    assert verdicts(check("--keytab", kdc.keytab("reader"), *options, env=gateway)) == visible
    assert not gateway["KRB5CCNAME"].exists()


def test_files_move_and_are_purged_under_kerberos_with_a_standby_in_the_way(gateway, cluster, kdc, warehouse):
    orphans(warehouse)
    cluster.upload(warehouse.files, "/moves")
    desk, start = Desk.on_snapshot(warehouse), cluster.describe("/moves")
    desk.sandbox, desk.env = "hdfs://nameservice1/moves", gateway | {"KRB5CCNAME": kdc.ticket_cache("reader")}
    desk.mapping = f"{ROOT}={desk.sandbox}"
    desk.plan(*CLEAN, "--older-than", 0)
    assert "Permission denied" in desk.apply(code=1) and cluster.describe("/moves") == start
    desk.env["KRB5CCNAME"] = kdc.ticket_cache("superuser")
    desk.apply()
    desk.purge()
    assert sorted(cluster.describe("/moves")) == ["/shop.db", "/shop.db/live", "/shop.db/live/000000_0"]


def test_one_delegation_token_serves_all_reads_and_is_cancelled(warehouse, kdc, tmp_path):
    daily_table(warehouse, values=range(20))
    env = {"KRB5_CONFIG": kdc.config, "KRB5CCNAME": kdc.ticket_cache("reader")}
    with hdfs_cluster("3.3", tmp_path / "hdfs", kdc=kdc) as plain, proxy(plain.http_addresses[0]) as relay:
        plain.upload(warehouse.files, "/data")
        report = check("-m", warehouse.dump(), "--map", f"{ROOT}=webhdfs://localhost:{relay.port}/data", env=env)
    assert (report["summary"]["files"], report["complete"]) == (20, True)
    assert relay.count(b"op=OPEN") == relay.count(b"op=OPEN", b"&delegation=") >= 20
    assert relay.count(b"op=GETDELEGATIONTOKEN") in (1, 2)  # A new connection is first told to authenticate.
    assert relay.count(b"PUT ", b"op=CANCELDELEGATIONTOKEN") > 0


def test_a_keytab_outlives_its_tickets(gateway, metastore, kdc):
    def outwait_the_ticket(request):
        if len(relay.requests) != 20:
            return None
        time.sleep(5)
        return DROP

    keytab = kdc.keytab("brief", lifetime_seconds=4)
    log = kdc.config.with_name("server.log")
    with proxy(metastore.port, outwait_the_ticket) as relay:
        report = check(
            "-m", f"thrift://localhost:{relay.port}", "--keytab", keytab, "--depth", "metastore", env=gateway
        )
    assert (report["summary"]["tables"], report["complete"]) == (128, True)
    assert sum("AS_REQ" in line and "ISSUE" in line and "brief@" in line for line in log.read_text().splitlines()) >= 2


@pytest.mark.parametrize(
    ("version", "protection"), [("1.2", "authentication"), ("3.1", "integrity"), ("4.0", "privacy")]
)
def test_every_version_and_protection(corpus_in, corpus, kdc, visible, tmp_path, version, protection):
    settings = {"hadoop.rpc.protection": protection}
    with thrift_server(
        version, tmp_path / "server", *corpus_in("mysql", version), kdc=kdc, settings=settings
    ) as server:
        env = {"KRB5_CONFIG": kdc.config, "KRB5CCNAME": kdc.ticket_cache("reader")}
        report = check(*site(tmp_path / "conf", hive=sasl(server.uri, kdc)), "--map", corpus.mapping, env=env)
    assert verdicts(report) == visible


def test_each_way_to_fail_says_what_to_try(gateway, metastore, corpus, kdc, tls):
    assert "run kinit, or give --keytab" in refusal(env=gateway)
    assert "run kinit" in reasons(check("-m", corpus.metastore, "--depth", "listing", *IMPATIENT, env=gateway))
    assert "hive.metastore.sasl.enabled" in refusal("-m", metastore.uri, "--engine", SIX_ENGINES, *IMPATIENT)
    keytab = ("--keytab", kdc.keytab("reader"))
    assert "No key table entry found for nobody" in refusal(*keytab, "--principal", "nobody", env=gateway)
    wrong = refusal(*keytab, "--conf", "hive.metastore.kerberos.principal=nope/_HOST@X", env=gateway)
    assert "nope/localhost" in wrong and "not found in Kerberos database" in wrong
    untrusting = ("--conf", "ssl.client.truststore.location=", "--depth", "listing", *IMPATIENT)
    assert "--ca-file" in reasons(check(*keytab, *untrusting, env=gateway))
