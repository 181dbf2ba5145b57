"""How bad it is, what to do first, and who should do it."""

import json
import os
import time

import pytest

from harness import ORDERS, SIX_ENGINES, orders, run
from metastore_dump import ROOT, Storage
from repairing import THREE_ENGINES
from schema import violations

TEAMS = """
team-parameter = "squad"
[[team]]
name = "finance"
table = ["fin", "dwd.pay_*"]
"""


def healthy(warehouse, name, **options):
    warehouse.put(warehouse.table(name, **options), orders())


def wrong(warehouse, name, days_idle=0, **options):
    """Its last column was renamed, and reads NULL."""
    path = warehouse.put(warehouse.table(name, ORDERS.replace("pay_amount", "paid"), **options), orders())
    os.utime(path, (time.time() - days_idle * 86400,) * 2)


def failing(warehouse, name):
    path = warehouse.put(warehouse.table(name), orders())
    path.write_bytes(path.read_bytes()[:-30])


def stale_statistics(warehouse, name):
    counts = {"numRows": "9", "numFiles": "7", "totalSize": "5", "COLUMN_STATS_ACCURATE": '{"BASIC_STATS":"true"}'}
    healthy(warehouse, name, parameters=counts)


def configured(warehouse, text):
    (warehouse.folder / "settings.toml").write_text(text)
    return "--config", warehouse.folder / "settings.toml"


def ranked(report):
    return [each["table"] for each in report["do_first"]]


def counted(states):
    return {state: count for state, count in states.items() if count}


@pytest.fixture
def mixed(warehouse):
    wrong(warehouse, "fin.revenue")
    wrong(warehouse, "dwd.clicks", parameters={"squad": "web/../ops"})
    failing(warehouse, "dwd.pay_log")
    healthy(warehouse, "dwd.good")
    warehouse.add_table("dwd.seen", Storage(ORDERS), view="SELECT * FROM `dwd`.`good`")
    warehouse.table("dwd.far", location="s3a://unmapped/far")
    return warehouse


def test_each_table_has_one_state_in_every_format(mixed):
    report = mixed.check()
    assert violations("check", report) == []
    assert counted(report["summary"]["table_states"]) == {"wrong": 2, "failing": 1, "healthy": 1, "not_judged": 2}
    assert report["tables_by_state"]["not_judged"] == ["dwd.far", "dwd.seen"]
    assert {each["name"]: counted(each["table_states"]) for each in report["databases"]}["fin"] == {"wrong": 1}
    text = mixed.run("check", "--engine", THREE_ENGINES).stdout
    assert text.startswith("2 of 6 tables return wrong data; 1 failing, 0 at risk, 1 healthy, 2 not judged.")
    metrics = mixed.run("check", "--engine", THREE_ENGINES, "--format", "prometheus").stdout.splitlines()
    assert 'hivemend_table_states{state="wrong"} 2' in metrics
    assert 'hivemend_database_table_states{database="dwd",state="not_judged"} 2' in metrics


@pytest.mark.parametrize(
    "options",
    [("--depth", "listing"), ("--depth", "metastore"), ("--rule", "stats-stale"), ("--skip-rule", "column-reads-null")],
)
def test_a_wrong_table_is_never_called_healthy(warehouse, options):
    wrong(warehouse, "fin.revenue")
    assert warehouse.check(*options)["summary"]["table_states"]["healthy"] == 0


def test_an_ignored_table_is_not_judged(warehouse):
    wrong(warehouse, "fin.revenue")
    options = configured(warehouse, '[[ignore]]\ntable = "fin"\nreason = "known"')
    assert counted(warehouse.check(*options)["summary"]["table_states"]) == {"not_judged": 1}


def test_the_corpus_has_no_planted_fault_among_its_healthy_tables(corpus_report):
    summary, named = corpus_report["summary"], corpus_report["tables_by_state"]
    assert sum(summary["table_states"].values()) == summary["tables"]
    alarmed = {each["table"] for each in corpus_report["findings"] if each["severity"] != "note" and each["table"]}
    assert alarmed == {*named["wrong"], *named["failing"], *named["at_risk"]}


def test_wrong_money_comes_before_scratch_tables_failures_and_statistics(warehouse):
    for number in range(5):
        stale_statistics(warehouse, f"ads.counted_{number}")
    failing(warehouse, "ads.broken")
    wrong(warehouse, "ads.a_tmp")
    wrong(warehouse, "ads.retired", days_idle=400)
    wrong(warehouse, "zfin.revenue")
    wrong(warehouse, "zfin.watched", days_idle=3)
    report = warehouse.check(*configured(warehouse, '[[consumer]]\nname = "dashboard"\ntable = "zfin.watched"'))
    assert ranked(report)[:5] == ["zfin.watched", "zfin.revenue", "ads.retired", "ads.a_tmp", "ads.broken"]
    (statistics,) = report["do_first"][5:]
    assert len(statistics["tables"]) == 5 and statistics["title"].startswith("5 tables: ")


def test_a_table_with_several_faults_is_one_decision(on_corpus):
    report = json.loads(
        on_corpus("check", "split_path.like_from_hive", "--engine", SIX_ENGINES, "--format", "json").stdout
    )
    assert [len(each["findings"]) for each in report["do_first"]] == [3]


def test_shards_merge_into_the_same_ranking(on_corpus, tmp_path):
    options = ("--engine", SIX_ENGINES, "--format", "json")
    for shard in (1, 2):
        on_corpus("check", *options, "--shard", f"{shard}/2", "-o", tmp_path / f"{shard}.json")
    merged = json.loads(run("merge", tmp_path / "1.json", tmp_path / "2.json", "--format", "json").stdout)
    whole = json.loads(on_corpus("check", *options).stdout)
    assert ranked(merged) == ranked(whole) and merged["summary"] == whole["summary"]


def test_teams_come_from_patterns_and_then_from_a_parameter(mixed):
    options = configured(mixed, TEAMS)
    teams = {each["name"]: counted(each["table_states"]) for each in mixed.check(*options)["teams"]}
    assert teams == {
        "finance": {"wrong": 1, "failing": 1},
        "web/../ops": {"wrong": 1},
        "(no team)": {"healthy": 1, "not_judged": 2},
    }
    assert ranked(mixed.check(*options, "--team", "finance")) == ["fin.revenue", "dwd.pay_log"]
    mistyped = mixed.run("check", *options, "--team", "finanse")
    assert mistyped.returncode == 2 and "finance" in mistyped.stderr


@pytest.mark.parametrize("form", ["json", "html"])
def test_a_teams_report_holds_nothing_of_the_others(mixed, tmp_path, form):
    mixed.run("check", *configured(mixed, TEAMS), "--format", form, "--team-reports", tmp_path / "teams")
    finance, nobody, web = sorted((tmp_path / "teams").iterdir())
    assert (finance.name, nobody.name) == (f"finance.{form}", f"no-team.{form}") and web.name.startswith("web_")
    assert "fin.revenue" in finance.read_text() and "dwd.clicks" in web.read_text()
    assert not any(name in finance.read_text() for name in ("dwd.clicks", "dwd.far", "dwd.seen", "dwd.good"))


def test_a_baseline_tells_each_team_what_is_new_fixed_and_still_there(mixed, tmp_path):
    options = configured(mixed, TEAMS)
    (tmp_path / "old.json").write_text(json.dumps(mixed.check(*options)))
    mixed.put(f"{ROOT}/dwd.db/pay_log", orders())
    wrong(mixed, "fin.tax")
    options += ("--baseline", tmp_path / "old.json")
    report = mixed.check(*options)
    (finance,) = [each for each in report["teams"] if each["name"] == "finance"]
    assert (finance["new"], finance["still_there"], finance["fixed"]) == (1, 1, 1)
    assert report["summary"]["table_states"]["wrong"] == 3 and ranked(report) == ["fin.tax"]
    assert "Not shown: 2 faults that the baseline has" in mixed.run("check", *options, "--engine", THREE_ENGINES).stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [('[[team]]\nname = "a"', "a name and a table"), ('[[team]]\nname = "a"\ntabel = "b"', "tabel")],
)
def test_a_bad_team_is_refused(mixed, text, cause):
    done = mixed.run("check", *configured(mixed, text))
    assert done.returncode == 2 and cause in done.stderr


def test_a_shard_writes_the_format_that_its_file_is_named_for(mixed, tmp_path):
    mixed.run("check", "--shard", "1/2", "-o", tmp_path / "part.html")
    assert (tmp_path / "part.html").read_text().startswith("<!DOCTYPE html>")


def test_a_preview_finding_keeps_its_id_in_another_folder(tmp_path):
    found = []
    for folder in (tmp_path / "one", tmp_path / "other"):
        folder.mkdir()
        (folder / "load.sql").write_text("INSERT INTO a SELECT * FROM b;")
        report = json.loads(run("preview", folder / "load.sql", "--format", "json").stdout)
        found.append([each["id"] for each in report["findings"]])
    assert found[0] == found[1] != []
