"""The program as people get it: from the tarball of `make package`, and built from a clone."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from cluster import PASSWORD, nameservice, sasl, site
from harness import DATA, PROJECT
from lab.jvm import write_site
from lab.servers.hdfs import hdfs_cluster
from lab.servers.metastore_schema import load_metastore
from lab.servers.thrift import thrift_server
from manual import ELSEWHERE, PAGES, Shell, blocks, failures, section
from repairing import contents

TOOLCHAIN = Path(shutil.which("x86_64-conda-linux-gnu-g++")).parents[1]
OLD_GLIBC = TOOLCHAIN / "x86_64-conda-linux-gnu/sysroot/lib64"

# The runbooks speak of the demo's tables. These of the corpus have the same faults.
CORE_FAULTS = {
    "Shifted columns": ("column-misbound", "dwd.order_detail", "reorder.orc_named_partitions_in_two_orders"),
    "Stale partitions": ("partition-columns-stale", "dwd.order_coupon", "cascade.text_added_then_rewritten"),
    "Lost ORC decimals": ("orc-decimal-lost", "dwd.order_discount", "decimal_zero.zero_beside_other_columns"),
    "Split tables": ("path-location-split", "ads.daily_batch", "split_path.renamed_then_spark_insert"),
}


def sh(script, folder, **env):
    """As from a login shell: with nothing of this checkout's toolchain or of a `make` that is running."""
    path = ":".join(each for each in os.environ["PATH"].split(":") if not each.startswith(str(TOOLCHAIN)))
    plain = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS", "TOOLCHAIN"))}
    options = {
        "cwd": folder,
        "env": plain | {"PATH": path} | env,
        "timeout": 1800,
        "capture_output": True,
        "text": True,
    }
    done = subprocess.run(["bash", "-ec", script], **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    """Unpacked as the manual says, and then moved."""
    folder = shutil.copytree(PROJECT / "dist", tmp_path_factory.mktemp("download") / "dist")
    steps = blocks(section("docs/installing.md", "From the tarball"), "sh")[0]
    found = Path(sh(f"{steps}command -v hivemend", folder).splitlines()[-1])
    return found.parents[1].rename(folder.parent / "my tools") / "bin/hivemend"


@pytest.fixture
def clone(tmp_path):
    """Of the files as they are now, committed or not. The clone and its toolchain are gone before it runs."""
    git = f"git -c user.name=test -c user.email=test@localhost --git-dir={tmp_path}/origin --work-tree=."
    sh(f"git init -q --bare {tmp_path}/origin && {git} add -A && {git} commit -qm all", PROJECT)
    steps = blocks(section("docs/installing.md", "From source"), "sh")[0]
    sh(steps.replace("URL-OF-THIS-REPOSITORY", f"file://{tmp_path}/origin").replace("~/", f"{tmp_path}/"), tmp_path)
    shutil.rmtree(tmp_path / "hivemend")
    return tmp_path / ".local/bin/hivemend"


def on_old_glibc(program, *arguments, **env):
    """With every symbol bound at the start. That loader cannot be given the program as an argument, since it then gets
    copy relocations wrong, so a twin of the program names it."""
    usual, twin = b"/lib64/ld-linux-x86-64.so.2", program.with_name("twin")
    twin.write_bytes(program.read_bytes().replace(usual, b"./ld-2.17.so".ljust(len(usual), b"\0"), 1))
    twin.chmod(0o755)
    env |= {"LD_BIND_NOW": "1", "LD_LIBRARY_PATH": OLD_GLIBC}
    return subprocess.run([twin, *arguments], cwd=OLD_GLIBC, env=env, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("way", ["tarball", "clone"])
def test_the_readmes_demo_and_repair_run(request, way, tmp_path):
    shell = Shell(request.getfixturevalue(way), tmp_path / "user")
    demo, _, repair = blocks(PAGES["README.md"], "sh")
    runs, printed = shell.type(ELSEWHERE.sub("", demo) + repair)
    commands = ["demo", "explain", "plan", "apply", "check", "undo"]
    assert [(code, words.split()[0]) for code, words in runs] == [(0, each) for each in commands], printed


def test_it_needs_only_glibc_2_17_and_names_no_place_of_its_build(tarball, tmp_path):
    top = tarball.parents[1]
    modules = ":".join(path.name for path in top.glob("lib/hivemend/libhivemend-*.so"))
    loaded = on_old_glibc(tarball, LD_TRACE_LOADED_OBJECTS="1", LD_PRELOAD=modules).stdout
    places = [line.split(" => ")[1] for line in loaded.splitlines() if " => /" in line or "not found" in line]
    assert len(places) > 50 and [each for each in places if not each.startswith((str(top), str(OLD_GLIBC)))] == []
    assert "4 errors" in on_old_glibc(tarball, "demo", tmp_path, "--no-cache").stdout
    assert [path for path in top.rglob("*") if path.is_file() and bytes(TOOLCHAIN) in path.read_bytes()] == []


def test_it_holds_its_manual_and_a_licence_for_each_library(tarball):
    share = tarball.parents[1] / "share"
    for name in ("man/man1/hivemend.1", "bash-completion/completions/hivemend", "zsh/site-functions/_hivemend"):
        assert "lift" in (share / name).read_text()
    assert all((share / "doc/hivemend" / name).read_text() == text for name, text in PAGES.items())
    listed = dict(
        line.split(": ") for line in (share / "doc/hivemend/licences/README").read_text().split("\n\n")[1].splitlines()
    )
    without_text = {terms for name, terms in listed.items() if not (share / "doc/hivemend/licences" / name).exists()}
    assert len(listed) > 50 and without_text == {"blessing", "GPL-3.0-only WITH GCC-exception-3.1"}
    assert [name for name, terms in listed.items() if terms.startswith("GPL") and "exception" not in terms] == []


def test_it_reads_orc_times_by_its_own_zones(tarball, corpus, tmp_path):
    arguments = ("inspect", corpus.files / "healthy.db/orc_all_types_hive12/000000_0", "--rows", "1")
    assert "2024-05-20 10:30:15" in on_old_glibc(tarball, *arguments).stdout
    zones = tarball.parents[1] / "share/hivemend/zoneinfo"
    zones.rename(tmp_path / "zones")
    zones.mkdir()
    without = on_old_glibc(tarball, *arguments).stdout
    (tmp_path / "zones").rename(zones)
    assert str(zones) in without


@pytest.mark.parametrize("verified", [False, True])
def test_it_logs_in_to_mysql_8(tarball, corpus_in, tls, verified):
    server, name = corpus_in("mysql", "2.3")
    assert "caching_sha2_password" in str(server.execute("SELECT plugin FROM mysql.user WHERE user = 'reader'"))
    options = ("--depth", "metastore", "--no-cache", "--format", "json", *["--ca-file", tls.ca] * verified)
    done = on_old_glibc(tarball, "check", "-m", server.url(name), "--conf-dir", tarball.parent, *options, **PASSWORD)
    assert done.returncode == 1, done.stderr
    assert json.loads(done.stdout)["summary"]["tables"] == 128


def test_the_runbooks_cure_each_core_fault_on_a_kerberized_cluster(tarball, database, corpus, kdc, tls, tmp_path):
    server = database("mysql")
    load_metastore(server, "runbooks", "3.1", DATA / "snapshot-v1.db")
    with (
        thrift_server("3.1", tmp_path / "thrift", server, "runbooks", kdc=kdc) as metastore,
        hdfs_cluster("3.3", tmp_path / "hdfs", ha=True, kdc=kdc, tls=tls) as cluster,
    ):
        cluster.upload(corpus.files, "/user/hive/warehouse")
        hadoop = {"core": {"fs.defaultFS": "hdfs://nameservice1"}, "hdfs": nameservice(cluster, "https")}
        site(tmp_path / "conf", hive=sasl(metastore.uri, kdc), **hadoop)
        write_site(tmp_path / "conf/ssl-client.xml", {"ssl.client.truststore.location": tls.truststore})
        gateway = {"HIVE_CONF_DIR": tmp_path / "conf", "KRB5_CONFIG": kdc.config, "XDG_STATE_HOME": ""}
        shell = Shell(tarball, tmp_path / "user", gateway | PASSWORD | {"KRB5CCNAME": kdc.ticket_cache("superuser")})
        (shell.folder / "hivemend.toml").write_text(blocks(PAGES["docs/runbooks.md"], "toml")[0])

        def state():
            shell.type(f"hivemend snapshot -m {server.url('runbooks')} -o seen.db")
            return contents(shell.folder / "seen.db"), cluster.describe("/user/hive/warehouse")

        start = state()
        for title, (rule, in_demo, table) in CORE_FAULTS.items():
            steps = blocks(section("docs/runbooks.md", title), "sh")[0].replace(in_demo, table)
            check = f"hivemend check {table}\n"
            runs, printed = shell.type(
                f"{check}{steps}hivemend apply plan.json --offline\n{check}hivemend undo last --offline"
            )
            assert failures(runs) == [] and f"error[{rule}]" in printed, printed
            assert [code for code, words in runs if words.startswith("check")] == [1, 0]
        assert state() == start
