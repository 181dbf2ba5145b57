"""The report in the forms that pipelines and dashboards take."""

import json
import re
from xml.etree import ElementTree

from harness import ORDERS, orders
from metastore_dump import ROOT

HOSTILE = 'a"b\\c</script><!--&\x01\uffff'


def sick(warehouse):
    warehouse.put(warehouse.table(f"{HOSTILE}.renamed", ORDERS.replace("user_id", "uid")), orders())
    warehouse.put(f"{ROOT}/dropped", "12345")
    warehouse.table("shop.far", location="hdfs://elsewhere/far")


def test_junit_fails_what_the_exit_code_fails_and_errs_on_what_was_not_checked(warehouse):
    sick(warehouse)
    report = warehouse.json("check")
    for level, severities in [("warning", {"error", "warning"}), ("error", {"error"})]:
        (suite,) = ElementTree.fromstring(warehouse.run("check", "--format", "junit", "--fail-on", level).stdout)
        failed = [test.get("name") for test in suite if test.find("failure") is not None]
        assert failed == [
            f"{each['rule']} {each['id']}" for each in report["findings"] if each["severity"] in severities
        ]
        counts = [int(suite.get(name)) for name in ("tests", "failures", "errors")]
        assert counts == [len(suite), len(failed), len(report["not_checked"])] and counts[2] > 0
    assert any(test.get("classname").startswith('a"b\\c</script>') for test in suite)


def test_prometheus_has_every_rule_even_at_zero_and_counts_what_a_baseline_hides(warehouse, tmp_path):
    sick(warehouse)
    warehouse.run("check", "-o", tmp_path / "old.json")
    lines = warehouse.run("check", "--format", "prometheus", "--baseline", tmp_path / "old.json").stdout.splitlines()
    series = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    assert all(re.fullmatch(r'\w+(\{(\w+="([^"\\]|\\[\\"])*",)?(severity|state)="\w+"\})?', name) for name in series)
    assert series['hivemend_findings{rule="column-reads-null",severity="error"}'] == "1"
    assert series['hivemend_findings{rule="file-corrupt",severity="error"}'] == "0"
    assert series["hivemend_orphan_bytes"] == "5"


def test_html_holds_the_report_as_data_and_cells_only_when_asked(warehouse, tmp_path):
    sick(warehouse)
    for options in ([], ["--samples"]):
        assert warehouse.run("check", "-o", tmp_path / "report.html", *options).returncode == 1
        page = (tmp_path / "report.html").read_text()
        data = json.loads(re.search('id="data" type="application/json">([^<]*)</script>', page)[1])
        (layout,) = json.loads(data["pictures"][f"{HOSTILE}.renamed"])["layouts"]
        assert [each["name"] for each in layout["columns"]] == list(orders()) and ("ORD-1" in page) == bool(options)
        assert "hivemend plan repair" in json.dumps(data["more"])
