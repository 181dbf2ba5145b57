"""Each form of output passes the checker of those who read it."""

import json
import os
import pty
import re
import select
import subprocess
import sys
import zipfile

import jsonschema
import junitparser
import pytest

from harness import ORDERS, orders, run
from lab.install import conda_prefix, debian_root, maven_jars

SCRIPT = 'INSERT INTO `a[1]`.b SELECT *, 0.00 FROM c;\nALTER TABLE t ADD COLUMNS ("名 int);\nFROB;\n'


def checker(name):
    return conda_prefix("checkers") / "bin" / name


@pytest.fixture
def reports(corpus, warehouse, tmp_path):
    """Of the corpus, of hostile names, of scripts, and of nothing wrong."""
    warehouse.put(warehouse.table('a"b\\c</x><!--&{}\x01\uffff.t', ORDERS.replace("user_id", "uid")), orders())
    warehouse.table("shop.far", location="hdfs://elsewhere/far")
    (tmp_path / "a b#.sql").write_text(SCRIPT)
    return lambda form: [
        run("check", "-m", corpus.metastore, "--map", corpus.mapping, "--format", form),
        warehouse.run("check", "--format", form),
        run("preview", tmp_path / "a b#.sql", "--format", form),
        run("preview", "-e", "SELECT 1", "--format", form),
    ]


def test_sarif_fits_the_oasis_schema(reports):
    with zipfile.ZipFile(maven_jars("sarif")[0]) as jar:
        validator = jsonschema.Draft7Validator(json.loads(jar.read("schema/sarif-schema-2.1.0.json")))
    logs = [json.loads(done.stdout) for done in reports("sarif")]
    assert [error.message for log in logs for error in validator.iter_errors(log)] == []
    assert [bool(log["runs"][0]["results"]) for log in logs] == [True, True, True, False]


def test_junit_is_read_and_judged_as_the_exit_code_is(reports, tmp_path):
    for done in reports("junit"):
        (tmp_path / "junit.xml").write_text(done.stdout)
        verified = subprocess.run([sys.executable, "-m", "junitparser", "verify", tmp_path / "junit.xml"], timeout=60)
        assert verified.returncode == min(done.returncode, 1)
        (suite,) = junitparser.JUnitXml.fromfile(str(tmp_path / "junit.xml"))
        said = (suite.tests, suite.failures, suite.errors)
        suite.update_statistics()
        assert said == (suite.tests, suite.failures, suite.errors)


def test_promtool_has_no_complaint(reports):
    for done in reports("prometheus"):
        command = [debian_root("prometheus") / "usr/bin/promtool", "check", "metrics"]
        checked = subprocess.run(command, input=done.stdout, capture_output=True, text=True, timeout=60)
        assert (checked.returncode, checked.stderr, "hivemend_findings{" in done.stdout) == (0, "", True)


def test_groff_has_no_warning_about_the_man_page():
    command = [checker("groff"), "-man", "-ww", "-Tascii", "-P-cbou"]
    page, environment = run("usage", "man").stdout, {"PATH": str(checker(""))}
    shown = subprocess.run(command, input=page, capture_output=True, text=True, timeout=60, env=environment)
    assert (shown.returncode, shown.stderr) == (0, "")
    assert "hivemend plan clean --root PREFIX" in shown.stdout and "--keytab FILE" in shown.stdout


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("expl", "explain"),
        ("plan reo", "plan reorder"),
        ("plan repair --lift", "plan repair --lift-type-check"),
        ("check dwd --format ju", "check dwd --format junit"),
        ("check --engine hive-2.3,pre", "check --engine hive-2.3,presto-0.284"),
        ("rules orc-d", "rules orc-decimal-lost"),
        ("apply my-p", "apply my-plan.json"),
    ],
)
@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_tab_completes(shell, typed, completed, tmp_path):
    (tmp_path / "_hivemend").write_text(run("usage", shell).stdout)
    (tmp_path / "my-plan.json").touch()
    command, setup = {
        "bash": (["bash", "--norc", "-i"], ". ./_hivemend"),
        "zsh": ([checker("zsh"), "-fi"], "fpath=($PWD $fpath); autoload -U compinit; compinit -uD"),
    }[shell]
    ours, theirs = pty.openpty()
    options = {"stdin": theirs, "stdout": theirs, "stderr": theirs, "cwd": tmp_path, "start_new_session": True}
    with subprocess.Popen(
        command, env={"TERM": "xterm", "PATH": os.defpath, "HOME": str(tmp_path)}, **options
    ) as running:
        try:
            os.write(ours, f'{setup}; hivemend() {{ echo "$*" >got; exit; }}; echo REA""DY\n'.encode())
            seen = b""
            while not re.search(rb"READY.*[$#%] ", seen, re.S):
                assert select.select([ours], [], [], 60)[0], seen
                seen += os.read(ours, 4096)
            os.write(ours, f"hivemend {typed}\t\n".encode())
            running.wait(60)
        finally:
            running.kill()
    os.close(ours)
    os.close(theirs)
    assert (tmp_path / "got").read_text().strip() == completed
