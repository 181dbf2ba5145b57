import gzip
import re

import pytest

from cluster import IMPATIENT, PASSWORD, check, daily_table, load, reasons, refusal, site, verdicts
from harness import Storage, alarms, finding, orders, run
from lab.proxy import CUT, HANG, from_the, proxy, when
from lab.servers.databases import database_server
from lab.servers.tls import make_certificates
from metastore_dump import ROOT

KINDS = ("mysql", "mariadb", "postgresql")
DUMPS = [
    *(
        (kind, options)
        for kind in ("mysql", "mariadb")
        for options in (
            "",
            "--skip-extended-insert --complete-insert",
            "--hex-blob --compact",
            "--default-character-set=latin1",
            "--no-create-info --complete-insert",
            "--compatible=ansi",
        )
    ),
    ("postgresql", ""),
    ("postgresql", "--inserts"),
    ("postgresql", "--column-inserts --rows-per-insert=50 --on-conflict-do-nothing"),
    ("postgresql", "--create --clean --quote-all-identifiers"),
    ("postgresql", "--data-only"),
]


def through(server, name, relay):
    return server.url(name).replace(str(server.port), str(relay.port)) + "?sslmode=disable"


@pytest.mark.parametrize("version", ["1.2", "2.3", "3.1", "4.0"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_corpus_reads_alike_from_every_database(corpus_in, corpus, expected, kind, version):
    server, name = corpus_in(kind, version)
    assert verdicts(check("-m", server.url(name), "--map", corpus.mapping)) == expected
    assert f"hive-{version}" in run("check", "-m", server.url(name), "--depth", "metastore", env=PASSWORD).stdout


@pytest.mark.parametrize(("kind", "options"), DUMPS)
def test_the_servers_own_dumps_read_alike(corpus_in, corpus, expected, tmp_path, kind, options):
    server, name = corpus_in(kind, "4.0")
    (tmp_path / "dump").write_bytes(server.dump(name, *options.split()))
    assert verdicts(check("-m", tmp_path / "dump", "--map", corpus.mapping)) == expected


@pytest.mark.parametrize("options", ["", "--inserts"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_pg_dump_saved_on_windows_reads_alike(corpus_in, corpus, expected, tmp_path, options, encoding):
    server, name = corpus_in("postgresql", "2.3")
    text = server.dump(name, *options.split()).decode().replace("\n", "\r\n")
    (tmp_path / "dump").write_bytes(gzip.compress(text.encode(encoding)))
    assert verdicts(check("-m", tmp_path / "dump", "--map", corpus.mapping)) == expected


def test_a_dump_of_all_databases_gives_its_one_metastore(warehouse, tmp_path):
    daily_table(warehouse)
    with database_server("mariadb", tmp_path / "server") as server:
        dump = server.dump(load(server, warehouse), "--all-databases", "--routines", "--events")
    (tmp_path / "all.sql").write_bytes(dump)
    report = check("-m", tmp_path / "all.sql", "--map", f"{ROOT}={warehouse.files}")
    assert (report["summary"]["files"], report["complete"], alarms(report)) == (3, True, [])


def test_a_pg_dump_archive_is_refused_with_the_way_out(corpus_in, tmp_path):
    server, name = corpus_in("postgresql", "2.3")
    (tmp_path / "dump").write_bytes(server.dump(name, "--format=custom"))
    assert "pg_restore -f" in refusal("-m", tmp_path / "dump")


@pytest.mark.parametrize("kind", KINDS)
def test_a_few_tables_and_a_snapshot_read_as_from_the_dump(corpus_in, corpus, expected, tmp_path, kind):
    server, name = corpus_in(kind, "3.1")
    for chosen in (["split_path"], ["cascade", "healthy.b*", "--partition", "dt<2024-05-21"]):
        live, dumped = (
            check(*chosen, "-m", each, "--map", corpus.mapping) for each in (server.url(name), corpus.metastore)
        )
        assert verdicts(live) == verdicts(dumped) and live["findings"]
    assert run("snapshot", "-m", server.url(name), "-o", tmp_path / "s.db", env=PASSWORD).returncode == 0
    assert verdicts(check("-m", tmp_path / "s.db", "--map", corpus.mapping)) == expected


@pytest.mark.parametrize("kind", KINDS)
def test_one_table_brings_its_view_and_its_neighbours_partitions(database, warehouse, kind):
    daily_table(warehouse)
    warehouse.add_table("shop.ids", Storage("order_id string"), view="SELECT `orders`.`order_id` FROM `shop`.`orders`")
    other = warehouse.table("other.days", keys="dt string")
    warehouse.add_partition(other, "dt=1", Storage(other.storage.columns, location=f"{ROOT}/shop.db/orders/dt=1"))
    options = ("-m", database(kind).url(load(database(kind), warehouse)), "--map", f"{ROOT}={warehouse.files}")
    assert "other.days" in finding(check("shop.orders", *options), "location-shared")["message"]
    assert run("read", "shop.ids", "--engine", "hive-2.3", *options, env=PASSWORD).stdout.count("ORD-1") == 3


@pytest.mark.parametrize("kind", ["mariadb", "postgresql"])
def test_40000_partitions_take_a_few_queries_in_one_read_only_transaction(database, warehouse, kind):
    table = warehouse.table("shop.orders", keys="n int")
    for number in range(40_000):
        warehouse.add_partition(table, f"n={number}", Storage("order_id string") if number == 39_999 else None)
    name = load(database(kind), warehouse)
    with proxy(database(kind).port) as relay:
        report = check("-m", through(database(kind), name, relay), "--depth", "metastore")
    assert report["summary"]["partitions"] == 40_000
    assert finding(report, "partition-columns-stale")["partitions"] == ["n=39999"]
    assert relay.count(b"READ ONLY") == 1 and relay.count(b"SELECT") <= 20


@pytest.mark.parametrize("kind", ["mariadb", "postgresql"])
def test_a_write_between_two_queries_is_not_seen(database, warehouse, kind):
    daily_table(warehouse)
    server = database(kind)
    name, quote = load(server, warehouse), '"' if kind == "postgresql" else "`"

    def move():
        server.execute(f"UPDATE {quote}SDS{quote} SET {quote}LOCATION{quote} = '/gone'", name)

    with proxy(server.port, when(b'"PARTITIONS" x', move, times=1)) as relay:
        report = check("-m", through(server, name, relay), "--map", f"{ROOT}={warehouse.files}")
    assert server.execute(f"SELECT DISTINCT {quote}LOCATION{quote} FROM {quote}SDS{quote}", name) == "/gone\n"
    assert (report["summary"]["files"], report["complete"], alarms(report)) == (3, True, [])


def test_latin1_columns_give_their_text_whichever_encoding_they_hold(database, warehouse):
    daily_table(warehouse, values=["北京", "cafe"])
    server = database("mysql")
    name = load(server, warehouse)
    (warehouse.files / "shop.db/orders/dt=cafe").rename(warehouse.files / "shop.db/orders/dt=café")
    server.execute("UPDATE SDS SET LOCATION = REPLACE(LOCATION, 'cafe', 'café')", name)
    assert server.execute("SELECT HEX(RIGHT(LOCATION, 1)) FROM SDS WHERE LOCATION LIKE '%caf_'", name) == "E9\n"
    for options in ([], ["--default-character-set=latin1"]):
        (warehouse.folder / f"dump{len(options)}").write_bytes(server.dump(name, *options))
    for metastore in (server.url(name), warehouse.folder / "dump0", warehouse.folder / "dump1"):
        report = check("-m", metastore, "--map", f"{ROOT}={warehouse.files}")
        assert (report["summary"]["files"], alarms(report)) == (2, [])


@pytest.mark.parametrize("kind", KINDS)
def test_tls_is_verified_when_asked_for(corpus_in, tls, tmp_path, kind):
    server, name = corpus_in(kind, "2.3")
    for options in (["--ca-file", tls.ca], ["--ca-file", tls.truststore]):
        assert check("-m", server.url(name), "--depth", "metastore", *options)["summary"]["tables"] == 128
    stranger = make_certificates(tmp_path).ca
    assert "--ca-file" in refusal("-m", server.url(name), "--ca-file", stranger)
    assert "--ca-file" in refusal("-m", server.url(name) + "?sslmode=verify-full")
    with proxy(server.port) as relay:
        url = through(server, name, relay).replace("disable", "require")
        assert check("-m", url, "--depth", "metastore")["summary"]["tables"] == 128
    assert relay.count(b"SELECT") == 0


@pytest.mark.parametrize("kind", KINDS)
def test_a_server_without_tls_is_read_unless_tls_is_required(warehouse, tmp_path, kind):
    daily_table(warehouse)
    with database_server(kind, tmp_path / "server") as server:
        url = server.url(load(server, warehouse))
        with proxy(server.port) as relay:
            url = url.replace(str(server.port), str(relay.port))
            assert re.search("TLS|SSL", refusal("-m", url + "?sslmode=require"))
            assert check("-m", url, "--depth", "metastore")["summary"]["partitions"] == 3
        assert relay.count(server.password.encode()) == 0


@pytest.mark.parametrize("kind", KINDS)
def test_the_account_comes_from_the_site_or_a_file_and_is_never_shown(corpus_in, tmp_path, kind):
    server, name = corpus_in(kind, "2.3")
    account = {
        "ConnectionURL": server.jdbc_url(name),
        "ConnectionUserName": "reader",
        "ConnectionPassword": server.password,
    }
    conf = site(tmp_path / "conf", hive={f"javax.jdo.option.{key}": value for key, value in account.items()})
    (tmp_path / "password").write_text(server.password + "\r\n")
    for options in (conf, ("-m", server.url(name), "--password-file", tmp_path / "password")):
        done = run("check", "--depth", "metastore", *options)
        assert done.returncode == 1 and server.password not in done.stdout + done.stderr
    usual = {"PGPASSWORD" if kind == "postgresql" else "MYSQL_PWD": server.password}
    assert run("check", "--depth", "metastore", "-m", server.url(name), env=usual).returncode == 1
    message = refusal(*conf, env={"HIVEMEND_PASSWORD": "wrong-secret"})
    assert "javax.jdo.option.ConnectionURL in" in message and "HIVEMEND_PASSWORD" in message and "secret" not in message


@pytest.mark.parametrize("kind", ["mysql", "postgresql"])
def test_a_table_that_the_account_may_not_read_is_not_taken_for_empty(database, warehouse, kind):
    daily_table(warehouse)
    warehouse.put(f"{ROOT}/shop.db/unknown", "a\n")
    server = database(kind)
    name, quote = load(server, warehouse), '"' if kind == "postgresql" else "`"
    readable = [each for each in server.columns(name) if each not in ("FUNC_RU", "TAB_COL_STATS")]
    script = [f"CREATE USER partly {'PASSWORD' if kind == 'postgresql' else 'IDENTIFIED BY'} '{server.password}'"]
    server.execute(";".join(script + [f"GRANT SELECT ON {quote}{each}{quote} TO partly" for each in readable]), name)
    options = ("-m", server.url(name).replace("reader", "partly"), "--map", f"{ROOT}={warehouse.files}")
    assert "TAB_COL_STATS" in str(check(*options)["not_checked"])
    clean = ("plan", "clean", "--root", ROOT, "--older-than", 0, "--engine", "hive-2.3")
    done = run(*clean, *options, env={"HIVEMEND_PASSWORD": server.password})
    assert done.returncode != 0 and "FUNC_RU" in done.stdout + done.stderr and "unknown" not in done.stdout


def test_a_missing_grant_or_database_is_named(corpus_in):
    server, name = corpus_in("mariadb", "2.3")
    server.execute(f"CREATE USER narrow IDENTIFIED BY '{server.password}'; GRANT SELECT ON {name}.TBLS TO narrow")
    assert "no table DBS that this account may read" in refusal("-m", server.url(name).replace("reader", "narrow"))
    assert "Unknown database 'nope'" in refusal("-m", server.url("nope"))


@pytest.mark.parametrize("kind", ["mariadb", "postgresql"])
def test_a_dropped_connection_is_retried_and_a_hung_server_given_up(corpus_in, corpus, expected, kind):
    server, name = corpus_in(kind, "2.3")
    with proxy(server.port, when(b'"SDS" x', CUT, times=1)) as relay:
        assert verdicts(check("-m", through(server, name, relay), "--map", corpus.mapping)) == expected
    with proxy(server.port, when(b'"SDS" x', HANG)) as relay:
        assert "--timeout" in refusal("-m", through(server, name, relay), *IMPATIENT)


def test_without_a_second_look_nothing_is_called_missing_or_orphaned(database, warehouse):
    warehouse.add_partition(daily_table(warehouse), "dt=gone")
    warehouse.put(f"{ROOT}/shop.db/left_over", orders())
    server = database("mariadb")
    name, options = load(server, warehouse), ("--map", f"{ROOT}={warehouse.files}", *IMPATIENT)
    assert [rule for _, rule in alarms(check("-m", server.url(name), *options))] == ["location-missing", "orphan-data"]
    with proxy(server.port, from_the(b"JOIN", HANG)) as relay:
        report = check("-m", through(server, name, relay), *options)
    assert alarms(report) == []
    assert "location-missing could not be confirmed" in reasons(report) and "orphans could not" in reasons(report)
