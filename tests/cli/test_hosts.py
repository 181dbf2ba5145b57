"""What a real host does to a run: loops of links, odd names, closed streams, no room and no home."""

import json
import os
import resource
import subprocess

import pytest

from harness import ORDERS, alarms, orders, run
from metastore_dump import ROOT
from repairing import Desk, reasons, tree
from rewriting import REWRITE, daily, daily_rows, is_read_by_all

LATIN1 = os.fsdecode(b"caf\xe9")


def unchecked(report):
    return " | ".join(each["reason"] for each in report["not_checked"])


@pytest.mark.parametrize("target", ["loop", ".", "..", "../other"])
def test_a_loop_of_links_is_not_checked_and_makes_no_alarm(warehouse, target):
    for name in ("looped", "other"):
        table = warehouse.table(f"shop.{name}")
        warehouse.put(table, orders())
        (warehouse.path(table) / "loop").symlink_to(target if name == "looped" else "../looped")
    warehouse.table("shop.itself", location=f"{ROOT}/itself")
    (warehouse.files / "itself").rmdir()
    (warehouse.files / "itself").symlink_to("itself")
    report = warehouse.check()
    assert "shop.itself" in {each["table"] for each in report["not_checked"]}
    assert {rule for _, rule in alarms(report)} <= {"subdirectory-data", "location-shared"}
    assert report["summary"]["files"] < 10


def test_a_loop_among_orphans_scripts_and_site_files_ends(warehouse, tmp_path):
    warehouse.put(f"{ROOT}/orphan", "x")
    (tmp_path / "etl").mkdir()
    (tmp_path / "etl/a.sql").write_text("SELECT 1")
    for link, target in [
        ("warehouse/orphan/up", ".."),
        ("etl/up", "."),
        ("etl/b.sql", "b.sql"),
        ("hive-site.xml",) * 2,
    ]:
        (tmp_path / link).symlink_to(target)
    report = warehouse.check("--sql-dir", tmp_path / "etl", "--conf-dir", tmp_path)
    assert "not a regular file" in unchecked(report) and report["summary"]["files"] == 0


@pytest.mark.parametrize("form", ["text", "json", "html", "junit", "sarif", "prometheus"])
def test_every_form_is_utf8_whatever_the_names(warehouse, form):
    warehouse.put(warehouse.table("shop.t", ORDERS.replace("user_id", "uid")), orders()).rename(
        warehouse.files / "shop.db/t" / LATIN1
    )
    warehouse.put(f"{ROOT}/{LATIN1}", "x")
    done = warehouse.run("check", "--format", form, text=False)
    assert done.returncode == 1 and "column-reads-null" in done.stdout.decode()


def test_names_that_are_not_utf8_are_declined_and_the_rest_is_repaired(warehouse):
    table = daily(warehouse)
    for name in (LATIN1, "3"):
        warehouse.put(f"{table.storage.location}/dt={name}", b"").write_bytes(
            (warehouse.path(table) / "dt=1/000000_0").read_bytes()
        )
    warehouse.put(f"{ROOT}/{LATIN1}", "x")
    warehouse.put(f"{ROOT}/plain", "x", LATIN1)
    desk, start = Desk.on_snapshot(warehouse), tree(warehouse.files)
    assert "not UTF-8" in reasons(desk.plan("repair", "--quiet-for", 0))
    desk.apply()
    assert [row[-1] for row in desk.rows("shop.orders")][:3] == ["1", "2", "3"]
    assert "UTF-8" in reasons(desk.plan("clean", "--root", ROOT, "--older-than", 0))
    desk.apply()
    desk.undo(desk.json("history", "last")["id"])
    assert tree(warehouse.files) == start


def test_a_rewrite_declines_a_file_whose_name_is_not_utf8(warehouse):
    first = warehouse.path(daily(warehouse)) / "dt=1/000000_0"
    first.rename(first.with_name(LATIN1))
    plan = Desk.on_snapshot(warehouse).plan(*REWRITE)
    assert plan["steps"] == [] and "UTF-8" in reasons(plan)


def test_a_folder_of_the_users_may_have_any_name(tmp_path):
    done = run(
        "demo", tmp_path / LATIN1, "--state-dir", tmp_path / f"{LATIN1}.state", "-o", tmp_path / f"{LATIN1}.json"
    )
    assert done.returncode == 0 and json.loads((tmp_path / f"{LATIN1}.json").read_text())["complete"]


@pytest.mark.parametrize("how", ["broken", "closed"])
def test_a_repair_goes_on_when_nobody_listens(warehouse, how):
    daily(warehouse)
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*REWRITE)
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"stdout": writer, "stderr": writer} if how == "broken" else {"preexec_fn": lambda: os.closerange(0, 3)}
    done = desk.run("apply", desk.plan_file, "--yes", "--offline", capture_output=False, **streams)
    saved = run("snapshot", "-m", desk.metastore, "-o", desk.folder / "copy.db", capture_output=False, **streams)
    os.close(writer)
    assert (done.returncode, saved.returncode) == (0 if how == "broken" else 2, 0)
    assert desk.json("history", "last")["status"] == "done" and is_read_by_all(desk, daily_rows(1, 2))


@pytest.mark.parametrize(
    "command", [["check", "--format", "html"], ["snapshot"], ["plan", "repair", "--engine", "hive-2.3"]]
)
def test_with_no_room_the_old_output_stays_and_nothing_is_left(on_corpus, tmp_path, command):
    (tmp_path / "out").write_text("last night's")
    done = on_corpus(
        *command, "-o", tmp_path / "out", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096,) * 2)
    )
    assert done.returncode == 2 and "cannot write" in done.stderr and "unexpected" not in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "last night's"}


# Root may write anywhere but here.
@pytest.mark.parametrize("home", ["/proc/self", "/proc/nobody"])
def test_a_home_that_cannot_be_written_stops_only_what_needs_a_journal(warehouse, home):
    daily(warehouse)
    desk = Desk.on_snapshot(warehouse)
    start, options = tree(warehouse.files), {"env": {"XDG_STATE_HOME": "", "HOME": home}, "stdin": subprocess.DEVNULL}
    where = ("-m", desk.metastore, "--map", desk.mapping)
    for command in (
        ["check"],
        ["explain", "shop.orders"],
        ["history"],
        ["plan", *REWRITE, "--engine", desk.engines, "-o", desk.plan_file],
    ):
        done = run(*command, *where, **options)
        assert (done.returncode, done.stderr) == (0, "")
    done = run("apply", desk.plan_file, "--yes", "--offline", "--sandbox", desk.sandbox, *where, **options)
    assert done.returncode == 2 and "--state-dir" in done.stderr and tree(warehouse.files) == start
