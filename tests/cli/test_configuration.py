import json

import pytest

from harness import alarms, orders, run
from lab.processes import free_port
from metastore_dump import ROOT

XINCLUDE = 'xmlns:xi="http://www.w3.org/2001/XInclude"'
BY_POSITION = "parquet.column.index.access"


def prop(name, value, more=""):
    return f"<property><name>{name}</name><value>{value}</value>{more}</property>\n"


def conf(folder, encoding="utf-8", **files):
    folder.mkdir(exist_ok=True)
    for name, body in files.items():
        text = f'<?xml version="1.0"?>\n<configuration {XINCLUDE}>\n{body}</configuration>\n'
        (folder / f"{name.replace('_', '-')}.xml").write_text(text, encoding=encoding, newline="\r\n")
    return folder


@pytest.fixture
def swapped(warehouse):
    """A table that only readers by position get wrong."""
    warehouse.put(warehouse.table("shop.orders"), orders("user_id", "order_id", "pay_amount"))
    return warehouse


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_switch_comes_from_the_sites_files_and_says_so(swapped, tmp_path, encoding):
    folder = conf(
        tmp_path / "conf",
        encoding,
        core_site=prop("site.choice", "${env.CHOICE:-true}", "<final>true</final>"),
        hive_site='<xi:include href="more.xml"/><xi:include href="none.xml"><xi:fallback/></xi:include>',
        more=prop("site.choice", "false") + prop(BY_POSITION, "\n  ${site.<!-- why -->choice}\n"),
    )
    report = swapped.check("--conf-dir", folder)
    assert report["switch_sources"] == {f"hive-2.3:{BY_POSITION}=true": str(folder / "more.xml")}
    assert alarms(report) == [("shop.orders", "column-misbound")]
    assert f"(from {folder / 'more.xml'})" in swapped.run("check", env={"HIVE_CONF_DIR": folder}).stdout
    assert f"{BY_POSITION}=false" in swapped.run("check", "--conf-dir", folder, env={"CHOICE": "false"}).stdout
    overruled = swapped.check("--conf-dir", folder, "--set", f"hive-2.3:{BY_POSITION}=false")
    assert (overruled["switches"], alarms(overruled)) == ([f"hive-2.3:{BY_POSITION}=false"], [])


def test_each_engine_reads_only_its_own_files(swapped, tmp_path):
    hive = conf(tmp_path / "hive", hive_site=prop("hive.parquet.use-column-names", "false"))
    assert swapped.check("--conf-dir", hive)["switches"] == []
    others = conf(tmp_path / "others")
    (others / "hive.properties").write_text("connector.name=hive\nhive.parquet.use-column-names = false\n")
    (others / "spark-defaults.conf").write_text(
        "# ours\nspark.hadoop.orc.force.positional.evolution \\\n  true\nspark.sql.caseSensitive=true"
    )
    report = swapped.check("--conf-dir", hive, "--conf-dir", others)
    assert report["switches"] == [
        "spark-3.5:orc.force.positional.evolution=true",
        "trino-434:hive.parquet.use-column-names=false",
    ]
    assert "caseSensitive=true" in report["caveats"][0]["reason"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<property><name>a</name>\n</configuration>", "hive-site.xml: line 4: it is not XML"),
        ('<xi:include href="hive-site.xml"/>', "its includes form a cycle"),
        ('<xi:include href="none.xml"/>', "it includes none.xml, which is not there"),
        ('<xi:include href="http://localhost:1/x.xml"/>', "is not a local file"),
        ("", "give -m"),
        (prop("a", "${a}${a}") + prop("hive.metastore.uris", "${a}"), "hive.metastore.uris in"),
        (prop("hive.metastore.uris", "thrift://localhost:99999"), "a port is a number"),
        (prop("javax.jdo.option.ConnectionURL", "jdbc:derby:;databaseName=db"), "a metastore on derby cannot be read"),
        (
            prop("javax.jdo.option.ConnectionURL", "jdbc:oracle:thin:hive/hush@//localhost/x"),
            "on oracle cannot be read",
        ),
        (
            prop("hive.metastore.uris", "localhost:2181") + prop("metastore.service.discovery.mode", "zookeeper"),
            "ZooKeeper",
        ),
        (
            prop("hive.metastore.uris", "thrift://localhost:1")
            + prop("metastore.client.transport.mode", "HTTP")
            + prop("metastore.client.auth.mode", "JWT"),
            "HMS_JWT",
        ),
        (
            prop("hive.metastore.uris", "thrift://localhost:1") + prop("hive.metastore.sasl.enabled", "true"),
            "_HOST@REALM",
        ),
    ],
)
def test_a_site_that_cannot_be_used_is_refused_with_its_cause(tmp_path, body, message):
    done = run("check", "--conf-dir", conf(tmp_path, hive_site=body))
    assert done.returncode == 2 and message in done.stderr and "hush" not in done.stderr, done.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-m", "mysql://hive:hush@localhost/hive"], "HIVEMEND_PASSWORD"),
        (["-m", "mysql://hive:hu/sh@hush@localhost/hive"], "HIVEMEND_PASSWORD"),
        (["-m", "mysql://hive:hush?hush@localhost/hive"], "--metastore"),
        (["-m", "jdbc:postgresql://localhost/hive?user=a&password=hush"], "HIVEMEND_PASSWORD"),
        (["-m", "thrift://hive:hush@localhost"], "--metastore"),
        (["--conf", "fs.s3a.secret.key=hush"], "process list"),
        (["-m", "mysql://localhost"], "it names no database"),
        (["-m", "postgresql://localhost/hive?sslmode=maybe"], "sslmode is disable"),
        (["--conf-dir", "nowhere"], "--conf-dir nowhere"),
        (["--keytab", "nowhere"], "--keytab nowhere"),
        (["--password-file", "nowhere"], "--password-file: nowhere"),
        (["-m", "mysql://localhost:1/hive", "--ca-file", __file__], "it is not PEM, JKS or PKCS#12"),
        (["--rate-limit", "0"], "--rate-limit"),
    ],
)
def test_bad_connection_options_are_refused_without_their_secrets(options, message):
    done = run("check", *options)
    assert done.returncode == 2 and message in done.stderr and "hush" not in done.stderr, done.stderr


@pytest.mark.parametrize("scheme", ["thrift", "mysql", "postgresql"])
def test_a_server_that_is_not_there_is_named_with_its_setting(tmp_path, scheme):
    place = f"127.0.0.1:{free_port()}"
    key = "hive.metastore.uris" if scheme == "thrift" else "javax.jdo.option.ConnectionURL"
    url = f"thrift://{place}" if scheme == "thrift" else f"jdbc:{scheme}://{place}/hive?user=a&amp;password=hush"
    done = run("check", "--retries", 0, env={"HIVE_CONF_DIR": conf(tmp_path, hive_site=prop(key, url))})
    assert done.returncode == 2 and place in done.stderr and "hush" not in done.stderr
    assert f"{key} in {tmp_path / 'hive-site.xml'}" in done.stderr


@pytest.mark.parametrize(
    ("location", "advice"),
    [
        ("s3a://bucket/t", "fs.s3a.endpoint"),
        ("oss://bucket/t", "fs.oss.endpoint"),
        ("hdfs://old:8020/t", "webhdfs://HOST:PORT"),
        ("viewfs://x/t", "core-site.xml mounts it"),
    ],
)
def test_a_store_that_nothing_configures_is_not_contacted(warehouse, location, advice):
    warehouse.table("shop.orders", location=location)
    (line,) = warehouse.check()["not_checked"]
    assert "there is no way to reach it" in line["reason"] and advice in line["reason"]


def test_the_configuration_file_gives_options_and_ignores(swapped, tmp_path):
    swapped.put(f"{ROOT}/shop.db/kept/old", orders())
    swapped.table("hr.pay", location="s3://bucket/pay")
    swapped.dump()
    (tmp_path / "hivemend.toml").write_text(f"""
        metastore = "metastore.sql"
        map = ["{ROOT}=warehouse"]
        engine = ["hive-2.3", "presto-0.284"]
        set = "presto-0.284:hive.orc.use-column-names=true"
        format = "json"
        notes = true
        rate_limit = 2.5

        [conf]
        {BY_POSITION} = true

        [[ignore]]
        table = "shop.ord*"
        rule = "column-misbound"
        reason = "DATA-12"

        [[ignore]]
        table = "hr"
        path = "{ROOT}/shop.db/kept/"
        reason = "not ours"
    """)
    done = run("check", cwd=tmp_path)
    report = json.loads(done.stdout)
    assert (done.returncode, alarms(report), report["complete"]) == (0, [], True)
    assert report["switch_sources"][f"hive-2.3:{BY_POSITION}=true"] == "hivemend.toml"
    assert {(each["rule"], each["reason"]) for each in report["ignored"]} == {
        ("column-misbound", "DATA-12"),
        ("orphan-data", "not ours"),
        (None, "not ours"),
    }
    typed = ("--config", tmp_path / "hivemend.toml", "--format", "text", "--engine", "hive-2.3")
    assert "ignored 1: DATA-12" in run("check", *typed).stdout
    assert "8800123401" in run("read", "shop.orders", *typed).stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("engines = 'hive-2.3'", "no option matches 'engines'; the nearest is engine"),
        ("depth = 'deep'", "--depth"),
        ("jobs = 0", "--jobs"),
        ("\nmap = [", "line 2"),
        ("[check]\ndepth = 'listing'", "the sections are [conf], [[ignore]]"),
        ("[[ignore]]\ntable = 'a'", "needs a reason"),
        ("[[ignore]]\nreason = 'a'", "needs a table or a path"),
        ("[[ignore]]\ntable = 'a'\nreason = 'b'\nrule = 'orphan'", "orphan-data"),
        ("[ignore]\ntable = 'a'", "two brackets"),
    ],
)
def test_a_bad_configuration_file_is_refused(tmp_path, text, message):
    (tmp_path / "hivemend.toml").write_text(text)
    done = run("check", cwd=tmp_path)
    assert done.returncode == 2 and "hivemend.toml" in done.stderr and message in done.stderr, done.stderr
