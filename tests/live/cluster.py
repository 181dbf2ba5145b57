"""What the tests of back ends share: running a check, comparing reports, and laying out a site."""

import json
import re
from itertools import count

from harness import DATA, SIX_ENGINES, orders, run
from lab import processes
from lab.install import maven_jars
from lab.jvm import Jvm, write_site
from lab.servers.metastore_schema import load_metastore

CORPUS = DATA / "snapshot-v1.db"
PASSWORD = {"HIVEMEND_PASSWORD": "reader-secret"}
DATABASE_ONLY = ("column-index-broken", "metastore-debris")
IMPATIENT = ("--timeout", 2, "--retries", 1)
ODD_VALUES = ("plain", "a%3Ab", "100%25", "a+b", "a b", "a;b", "a&b,c", "北京", "a%2Fb")
_numbers = count()


def check(*arguments, env=None, **options):
    done = run("check", "--engine", SIX_ENGINES, "--format", "json", *arguments, env=PASSWORD | (env or {}), **options)
    assert done.returncode != 2, done.stderr
    return json.loads(done.stdout)


def refusal(*arguments, env=None):
    done = run("check", *arguments, env=PASSWORD | (env or {}))
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


def verdicts(report, without=()):
    """The whole report, but for ages and times: an upload and a live metastore have their own."""
    findings = {}
    for finding in report["findings"]:
        if finding["rule"] == "orphan-data":
            finding = {key: finding[key] for key in ("id", "rule", "severity", "path")}
        if finding["rule"] not in without:
            findings[finding["id"]] = re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?", "TIME", json.dumps(finding))
    counts = {key: report["summary"][key] for key in ("tables", "partitions", "files")}
    return {"counts": counts, "not_checked": report["not_checked"], "recognised": report["recognised"], **findings}


def reasons(report):
    return " | ".join(each["reason"] for each in report["not_checked"])


def load(server, warehouse, version="2.3"):
    """Puts a made-up warehouse's metastore into a new database, and returns its name."""
    name, snapshot = f"made_{next(_numbers)}", warehouse.folder / "made.db"
    assert run("snapshot", "-m", warehouse.dump(), "-o", snapshot).returncode == 0
    load_metastore(server, name, version, snapshot)
    return name


def daily_table(warehouse, name="shop.orders", values=range(3)):
    table = warehouse.table(name, keys="dt string")
    for value in values:
        warehouse.put(warehouse.add_partition(table, f"dt={value}"), orders())
    return table


def site(folder, **files):
    """Writes `hive=` as hive-site.xml and so on, and returns the option that names the folder."""
    folder.mkdir(exist_ok=True)
    for name, values in files.items():
        write_site(folder / f"{name}-site.xml", values)
    return "--conf-dir", folder


def credential_store(folder, secrets, env=None):
    """Made by Hadoop's own command. Returns the setting that names it."""
    provider = f"jceks://file{folder}/secrets.jceks"
    for alias, value in secrets.items():
        shell = (
            "org.apache.hadoop.security.alias.CredentialShell",
            "create",
            alias,
            "-value",
            value,
            "-provider",
            provider,
        )
        processes.run(
            Jvm("spark-2.4", maven_jars("hadoop-3.3")).command(folder / "shell", *shell), timeout=120, env=env
        )
    return {"hadoop.security.credential.provider.path": provider}


def nameservice(cluster, scheme="http"):
    settings = {"dfs.nameservices": "nameservice1", "dfs.ha.namenodes.nameservice1": "nn1,nn2"}
    for node, http, rpc in zip(("nn1", "nn2"), cluster.http_addresses, cluster.rpc_addresses, strict=True):
        settings[f"dfs.namenode.{scheme}-address.nameservice1.{node}"] = http
        settings[f"dfs.namenode.rpc-address.nameservice1.{node}"] = rpc
    return settings | ({"dfs.http.policy": "HTTPS_ONLY"} if scheme == "https" else {})


def sasl(uri, kdc):
    principal = {"hive.metastore.kerberos.principal": f"hive/_HOST@{kdc.realm}"}
    return {"hive.metastore.uris": uri, "hive.metastore.sasl.enabled": "true", **principal}
