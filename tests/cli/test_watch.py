"""`watch` on a metastore with no events. tests/live/test_changes.py has one with them."""

import json
import shlex
import shutil

import pytest

from harness import DATA, PROJECT, alarms, run
from manual import PAGES, blocks
from nights import IDS, SWAPPED, Nights
from schema import violations
from watching import Watch, wait_for, webhook


@pytest.fixture
def nights(warehouse):
    nights = Nights(warehouse)
    nights.tables = [warehouse.table(f"shop.{name}", IDS, "text") for name in ("deals", "refunds", "<!channel>")]
    for table in nights.tables:
        nights.load(table, 0.5)
    warehouse.table("shop.sick", location="hdfs://nameservice1/user/hive/warehouse/shop.db/deals")
    warehouse.add_table("shop.recent", nights.tables[0].storage, view="SELECT `deals`.`buyer` FROM `shop`.`deals`")
    nights.begin()
    nights.night(1)
    return nights


def once(nights, *options, code):
    done = nights.desk.run("watch", "--once", *options)
    assert done.returncode == code, done.stderr
    assert "s3cret" not in done.stdout + done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def swap(nights, *numbers, day=1.5):
    for number in numbers:
        nights.alter(nights.tables[number], SWAPPED, day=day)
    nights.night(day + 0.5)


def test_a_new_fault_is_reported_once_with_the_command_that_repairs_it(nights):
    assert once(nights, code=0) == []
    nights.alter(nights.tables[1], IDS + "; agent string", day=1.2)
    swap(nights, 0)
    (alert,) = once(nights, code=1)
    assert (alert["table"], alert["rule"], alert["changed_by"]) == ("shop.deals", "values-shifted", "etl")
    assert "moved buyer and seller" in alert["change"] and violations("alert", alert) == []
    assert [each["name"] for each in alert["consumers"]] == ["shop.recent"] and "shop.recent" in alert["text"]
    nights.alter(nights.tables[0], SWAPPED + "; agent string", day=2.5)
    nights.night(3)
    assert once(nights, code=0) == []

    run(*shlex.split(alert["command"])[1:], cwd=nights.desk.folder)
    nights.desk.apply()
    assert ("shop.deals", "values-shifted") not in alarms(nights.desk.check()) and once(nights, code=0) == []
    swap(nights, 0, day=3.5)
    assert [each["table"] for each in once(nights, code=1)] == ["shop.deals"]


def test_it_checks_only_what_changed(nights):
    once(nights, code=0)
    shutil.rmtree(nights.warehouse.path(nights.tables[1]))
    swap(nights, 0)
    assert [each["table"] for each in once(nights, code=1)] == ["shop.deals"]


def test_a_table_that_could_not_be_read_is_checked_again(nights):
    once(nights, code=0)
    swap(nights, 1)
    folder = nights.warehouse.path(nights.tables[1])
    folder.rename(folder.with_name("away"))
    folder.symlink_to(folder)
    assert once(nights, code=3) == []
    folder.unlink()
    folder.with_name("away").rename(folder)
    assert [(each["table"], each["changed_by"]) for each in once(nights, code=1)] == [("shop.refunds", "etl")]


@pytest.mark.parametrize("refusal", [(500, "down"), (302, ""), (200, '{"errcode":130101,"errmsg":"too fast"}')])
def test_an_alert_is_kept_until_the_webhook_takes_it(nights, refusal):
    with webhook() as hook:
        hook.answer = lambda body: refusal if body["table"] == "shop.deals" else (200, '{"errcode":0}')
        once(nights, "--webhook", hook.url, code=0)
        swap(nights, 0, 1)
        assert len(once(nights, "--webhook", hook.url, code=1)) == 2
        assert once(nights, "--webhook", "http://127.0.0.1:1/?s3cret", code=3) == []
        hook.answer = lambda _: (200, "ok")
        assert once(nights, "--webhook", hook.url, code=0) == []
        assert [each["table"] for each in hook.taken] == ["shop.refunds", "shop.deals"]


def test_a_webhook_that_hangs_stalls_nothing_and_a_kill_loses_nothing(nights):
    with webhook() as hook, Watch(nights.desk, "--webhook", hook.url, "--poll-every", "1s") as watch:
        assert "another `hivemend watch`" in nights.desk.run("watch", "--once").stderr
        hook.is_open.clear()
        hook.answer = lambda _: (503, "")
        for number in (0, 1):
            nights.alter(nights.tables[number], SWAPPED)
            wait_for(lambda count=number + 1: watch.metric("alerts_unsent") == count)
        assert [each["table"] for each in watch.alerts()] == ["shop.deals", "shop.refunds"]
        watch.kill()
        hook.is_open.set()
        hook.answer = lambda _: (200, "ok")
        watch.start()
        wait_for(lambda: watch.metric("alerts_unsent") == 0)
        assert {each["table"] for each in hook.taken} == {"shop.deals", "shop.refunds"} and len(watch.alerts()) == 2
        watch.process.terminate()
        assert watch.process.wait(60) == 0


@pytest.mark.parametrize("template", blocks(PAGES["docs/changes.md"], "json"))
def test_the_manuals_templates_keep_names_as_text(nights, template):
    (nights.desk.folder / "body.json").write_text(template)
    with webhook() as hook:
        options = "--webhook", hook.url, "--webhook-template", nights.desk.folder / "body.json"
        once(nights, *options, code=0)
        swap(nights, 2)
        (alert,) = once(nights, *options, code=1)
    assert hook.taken == [json.loads(template.replace('"{{text}}"', json.dumps(alert["text"])))]
    assert "channel" in alert["text"] and "<!" not in alert["text"]


@pytest.mark.parametrize("template, why", [('{"a": "{{txet}}"}', "text"), ('{"a": {{text}}}', "outside quotes")])
def test_a_bad_template_is_refused_at_the_start(nights, template, why):
    (nights.desk.folder / "body.json").write_text(template)
    done = nights.desk.run("watch", "--webhook-template", nights.desk.folder / "body.json")
    assert done.returncode == 2 and why in done.stderr


def test_a_damaged_state_is_set_aside(nights):
    once(nights, code=0)
    (file,) = nights.desk.state.glob("watch-*.db")
    file.write_bytes(b"junk" * 999)
    assert "is damaged" in nights.desk.run("watch", "--once").stderr
    swap(nights, 0)
    assert len(once(nights, code=1)) == 1


def test_the_state_of_format_1_still_works(nights):
    once(nights, code=0)
    (file,) = nights.desk.state.glob("watch-*.db")
    shutil.copy(DATA / "watch-v1.db", file)
    with webhook() as hook:
        nights.desk.run("watch", "--once", "--webhook", hook.url)
    assert [each["table"] for each in hook.taken] == ["shop.deals"]


def test_the_systemd_units_command_runs(nights):
    unit = (PROJECT / "docs/hivemend-watch.service").read_text()
    (line,) = [each for each in unit.splitlines() if each.startswith("ExecStart=")]
    (nights.desk.folder / "hivemend.toml").write_text(f'metastore = "metastore.db"\nmap = ["{nights.desk.mapping}"]')
    for folder in ("/etc/hivemend", "/var/lib/hivemend"):
        line = line.replace(folder, str(nights.desk.folder))
    assert run(*line.split()[1:], "--once").returncode == 0
    assert "hivemend_watch_up 1" in (nights.desk.folder / "watch.prom").read_text()
