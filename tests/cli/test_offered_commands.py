"""Each command that a report offers does what the report says."""

import json
import re
import shlex
import shutil

import pytest

from harness import DATA, SIX_ENGINES, alarms, run
from metastore_dump import ROOT
from repairing import THREE_ENGINES, Desk


def offers(page):
    """Each warning and error of an HTML report, with what it says of the repair."""
    data = json.loads(re.findall(r'type="application/json">(.*?)</script>', page.read_text())[0])
    more = data["more"]
    return [(each, more[each["id"]]["repair"]) for each in data["report"]["findings"] if each["severity"] != "note"]


def planned(command, folder):
    done = run(*shlex.split(command)[1:], "--format", "json", cwd=folder)
    assert done.returncode in (0, 1), (command, done.stderr)
    return json.loads(done.stdout)


def cures(plan, finding):
    return any(
        each["table"] == finding["table"] and finding["rule"] not in each["remaining"] for each in plan["tables"]
    )


def broken_promise(finding, repair, folder):
    if repair["status"] == "none":
        return not repair["reason"] or repair["commands"]
    if repair["status"] == "unplanned" or not repair["commands"]:
        return "it was not tried"
    for command in repair["commands"]:
        plan = planned(command, folder)
        said = " ".join(each["reason"] for each in plan["declined"])
        if not finding["table"]:
            if finding["path"] not in json.dumps(plan):
                return f"{command} passes over the orphan"
        elif repair["status"] == "ready" and not cures(plan, finding):
            return f"{command} declines: {said}"
        elif not plan["steps"] and "hivemend plan repair" not in said:
            return f"{command} neither plans nor asks: {said}"
    return None


@pytest.mark.exhaustive
@pytest.mark.parametrize("engines", [THREE_ENGINES, SIX_ENGINES, ""])
def test_the_commands_of_the_corpus_run_from_any_folder_and_do_as_they_say(corpus, tmp_path, engines):
    shutil.copy(DATA / "snapshot-v1.db", tmp_path / "corpus.db")
    shutil.copytree(corpus.files, tmp_path / "files")
    options = ["-m", "corpus.db", "--map", f"{ROOT}=files", *["--engine", engines] * bool(engines)]
    assert run("check", *options, "-o", "report.html", cwd=tmp_path).returncode == 1
    (elsewhere := tmp_path / "elsewhere").mkdir()
    offered = offers(tmp_path / "report.html")
    assert {repair["status"] for _, repair in offered} == {"ready", "decision", "none"}
    broken = {(each["table"], each["rule"]): broken_promise(each, repair, elsewhere) for each, repair in offered}
    assert {key: why for key, why in broken.items() if why} == {}

    # No repair is kept from the user.
    plan = planned(
        shlex.join(["hivemend", "plan", "repair", *options[:4], "--engine", engines or THREE_ENGINES]), tmp_path
    )
    repaired = {(each["table"], fix.split(":")[0]) for each in plan["tables"] for fix in each["fixes"]}
    assert not repaired & {(each["table"], each["rule"]) for each, repair in offered if repair["status"] == "none"}

    text = run("check", *options, cwd=tmp_path).stdout
    printed = set(re.findall(r"\$ (hivemend .*)", text))
    assert len(printed) > 20
    for command in printed:
        done = run(*shlex.split(command)[1:], cwd=tmp_path)
        assert done.returncode in (0, 1) and done.stdout, (command, done.stderr)


@pytest.fixture
def demo(tmp_path):
    run("demo", tmp_path / "demo")
    (snapshot,) = (tmp_path / "demo").glob("*.db")
    return Desk(tmp_path, snapshot, f"{ROOT}={tmp_path}/demo/warehouse")


def test_what_is_ready_to_do_first_is_gone_after_its_command(demo):
    demo.sandbox = demo.folder / "demo"
    ready = [each for each in demo.check()["do_first"] if each["repair"]["status"] == "ready"]
    assert ready
    for each in ready:
        demo.run(*shlex.split(each["repair"]["commands"][0])[1:], cwd=demo.folder)
        demo.apply(*["--offline"] * each["repair"]["offline"])
        assert (each["table"], each["rule"]) not in alarms(demo.check(each["table"]))


def test_apply_asks_for_all_that_it_lacks_at_once(demo):
    demo.plan("repair", "dwd.order_discount", "--fill", "discount=0")
    said = demo.apply(code=1)
    assert "--offline" in said and "--sandbox" in said


def test_the_ticket_of_a_rewrite_shows_a_row_and_no_internal_fields(demo):
    demo.sandbox = demo.folder / "demo"
    demo.plan("repair", "dwd.order_discount", "--fill", "discount=0")
    demo.apply("--offline")
    ticket = run("history", "last", "--format", "markdown", "--samples", "--state-dir", demo.state).stdout
    assert "| the raw file |" in ticket and "ORD-" in ticket
    assert not any(field in ticket for field in ("transient_lastDdlTime", "digest", "COLUMN_STATS_ACCURATE"))


def test_a_plan_with_nothing_to_apply_says_why_a_finding_remains(demo):
    options = ("--skip-rule", "partition-columns-stale", "--engine", THREE_ENGINES)
    said = demo.run("plan", "repair", "dwd.order_coupon", *options).stdout
    assert "keeps its error partition-columns-stale: --rule or --skip-rule leaves it out" in said


def test_the_sample_rows_of_explain_have_headings(demo):
    lines = demo.run("explain", "dwd.order_detail").stdout.splitlines()
    first_row = next(number for number, line in enumerate(lines) if "ORD-" in line)
    assert re.search(r"(order_id|_col0)\s+(user_id|pay_amount|_col1)", lines[first_row - 1])
