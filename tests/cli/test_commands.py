"""The command line: selection, exit codes, baselines, and how the text looks."""

import json
import os
import pty
import shlex
import subprocess
import unicodedata

import pytest

from harness import DATA, ORDERS, alarms, orders, run

RENAMED = ORDERS.replace("user_id", "uid")


def test_the_demo_shows_the_four_faults_and_its_commands_run(tmp_path):
    done = run("demo", tmp_path / "with space")
    assert done.returncode == 0
    for rule in (
        "column-misbound",
        "partition-columns-stale",
        "orc-decimal-lost",
        "path-location-split",
        "orphan-data",
    ):
        assert f"[{rule}]" in done.stdout
    commands = [shlex.split(line)[2:] for line in done.stdout.splitlines() if line.lstrip().startswith("$ ")]
    assert [run(*command, cwd=tmp_path).returncode for command in commands] == [0] * 10
    assert run("demo", tmp_path / "with space").returncode == 0
    assert "not empty" in run("demo", tmp_path).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "reorder.text_chnge_first"], "the nearest is reorder.text_change_first"),
        (["check", "helthy"], "the nearest is healthy"),
        (["check", "text_gzip"], "the nearest is healthy.text_gzip"),
        (["check", "healthy", "field.zz*"], "no table matches 'field.zz*'"),
        (["check", "--partition", "dt=2024-05-29"], "the nearest is dt=2024-05-2"),
        (["check", "cascade", "--partition", "ds=2024-05-20"], "no partition key matches 'ds'; the nearest is dt"),
        (["check", "--partition", "dt"], "expected KEY=VALUE"),
        (["check", "--rule", "orphan"], "no rule matches 'orphan'"),
        (["check", "--engine", "spark-3.4"], "The engines are hive-1.2"),
        (["check", "--set", "trino-434:hive.orc.names=true"], "it has hive.parquet.use-column-names"),
        (["check", "--baseline", DATA / "corpus" / "orphans.json"], "not the output of hivemend check"),
        (["check", "-o", "/nonexistent/report"], "cannot write /nonexistent/report"),
        (["explain", "healthy.nothing"], "no table matches"),
        (["read", "healthy.text_gzip"], "give --engine"),
        (["read", "healthy.text_gzip", "--engine", "hive-2.3", "--limit", "-1"], "0 or more"),
        (["inspect", "/nonexistent"], "no such file"),
        (["plan", "dwd.orders"], "after `plan` comes one of repair, alter"),
        (["chek"], "the nearest is check"),
    ],
)
def test_a_mistake_is_exit_2_with_its_cause(on_corpus, arguments, message):
    done = on_corpus(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_selection_by_glob_rule_and_partition(on_corpus):
    def check(*arguments):
        return json.loads(on_corpus("check", *arguments, "--format", "json").stdout)

    assert check("DECIMAL_ZERO.zero_s*", "healthy.empty_*")["summary"]["tables"] == 3
    assert {each["rule"] for each in check("--rule", "orc-decimal-lost,file-corrupt")["findings"]} == {
        "orc-decimal-lost",
        "file-corrupt",
    }
    assert alarms(check("decimal_zero", "--skip-rule", "orc-decimal-lost")) == []
    later = check("reorder.orc_named_partitions_in_two_orders", "--partition", "dt>2024-05-20")
    assert (later["summary"]["partitions"], alarms(later)) == (1, [])


def test_exit_codes(warehouse):
    warehouse.put(warehouse.table("shop.healthy"), orders())
    warehouse.put(f"{warehouse.root}/orphan", "x")
    assert warehouse.run("check", "shop").returncode == 0
    assert warehouse.run("check").returncode == 1
    assert warehouse.run("check", "--fail-on", "error").returncode == 0
    warehouse.table("shop.elsewhere", location="s3a://bucket/t")
    assert warehouse.run("check", "shop").returncode == 3
    assert warehouse.run("check").returncode == 1
    assert warehouse.run("check", "--max-unchecked", 1).returncode == 1
    assert warehouse.run("check", "--max-unchecked", 0).returncode == 3


def test_a_baseline_shows_what_is_new_and_calls_fixed_only_what_was_rechecked(warehouse):
    tables = {name: warehouse.table(f"shop.{name}", RENAMED) for name in ("stays", "cured", "unreadable", "breaks")}
    files = {name: warehouse.put(tables[name], orders()) for name in ("stays", "cured", "unreadable")}
    old = warehouse.folder / "old.json"
    warehouse.run("check", "-o", old)
    assert warehouse.run("check", "--baseline", old).returncode == 0

    files["cured"].unlink()
    files["unreadable"].unlink()
    files["unreadable"].symlink_to("/nonexistent")
    warehouse.put(tables["breaks"], orders())
    report = warehouse.check("--baseline", old)
    outcome = [[each["table"] for each in report[part]] for part in ("findings", "fixed", "unchanged", "not_rechecked")]
    assert outcome == [["shop.breaks"], ["shop.cured"], ["shop.stays"], ["shop.unreadable"]]
    for narrowing in (["shop.stays"], ["--depth", "listing"], ["--rule", "orphan-data"]):
        assert warehouse.check("--baseline", old, *narrowing)["fixed"] == []
    assert warehouse.check("--baseline", old, engines="spark-3.5")["fixed"] == []

    old.write_text(json.dumps(report), encoding="utf-16")
    assert warehouse.check("--baseline", old)["findings"] == []


def test_a_known_fault_that_spreads_is_new(warehouse):
    table = warehouse.table("shop.orders", RENAMED, keys="dt string")
    warehouse.put(warehouse.add_partition(table, "dt=1"), orders())
    old = warehouse.folder / "old.json"
    warehouse.run("check", "-o", old)
    warehouse.put(warehouse.add_partition(table, "dt=2"), orders())
    assert warehouse.run("check", "--baseline", old).returncode == 1


def test_the_stored_baseline_still_matches(on_corpus):
    report = json.loads(
        on_corpus(
            "check", "split_path", "decimal_zero", "--baseline", DATA / "baseline-v1.json", "--format", "json"
        ).stdout
    )
    assert (alarms(report), report["fixed"], len(report["unchanged"]) > 10) == ([], [], True)


def test_explain_lays_lists_bindings_and_rows_side_by_side(on_corpus):
    table, engines = "reorder.orc_named_same_type_swap", ["--engine", "hive-2.3,spark-3.5,trino-434"]
    (layout,) = json.loads(on_corpus("explain", table, *engines, "--format", "json").stdout)["layouts"]
    by_name, by_position = layout["engines"]
    assert (by_name["engines"], by_position["engines"]) == (["hive-2.3", "spark-3.5"], ["trino-434"])
    assert [(each["name"], each["source"], each["effect"]) for each in by_position["columns"]][1] == (
        "seller_id",
        "buyer_id",
        "wrong-values",
    )
    assert (by_position["rows"], by_position["differs"][0], by_name["differs"][0]) == (
        layout["rows"],
        [False, True, True],
        [False] * 3,
    )
    assert "! buyer_id (wrong-values)" in on_corpus("explain", table, *engines).stdout
    assert "! (none)" in on_corpus("explain", "cascade.text_added_then_rewritten").stdout


def test_read_stops_at_its_limit_and_says_so(on_corpus):
    answer = json.loads(
        on_corpus("read", "healthy.text_orders", "--engine", "impala-4", "--limit", 3, "--format", "json").stdout
    )
    assert (len(answer["rows"]), answer["truncated"], answer["untested"]) == (3, True, True)


def width(text):
    return sum(2 if unicodedata.east_asian_width(character) == "W" else 1 for character in text)


def test_columns_line_up_with_chinese_text(warehouse):
    warehouse.put(warehouse.table("shop.items", "名称 string; mark string", "text"), "订单编号\x01|\nlamp\x01|\n")
    header, first, second, _ = warehouse.run("read", "shop.items", "--engine", "hive-2.3").stdout.splitlines()
    assert width(header.split("mark")[0]) == width(first.split("|")[0]) == width(second.split("|")[0]) == 10


def test_hostile_names_stay_text(warehouse):
    name = "shop.a\x1b[2J'$(rm)"
    path = warehouse.put(warehouse.table(name, RENAMED), orders())
    path.rename(path.with_name(os.fsdecode(b"\xff\n")))
    text = warehouse.run("check").stdout
    assert ("\x1b" in text, r"'shop.a\x1b[2J'\''$(rm)'" in text, r"/\xff\x0a" in text) == (False, True, True)
    assert alarms(warehouse.check()) == [(name, "column-reads-null")]


def test_only_a_terminal_gets_colour_and_progress(on_corpus):
    piped = on_corpus("check", "decimal_zero.zero_zlib")
    assert ("\x1b" in piped.stdout, piped.stderr) == (False, "")
    ours, theirs = pty.openpty()
    on_corpus("check", "decimal_zero.zero_zlib", capture_output=False, stdout=theirs, stderr=theirs)
    os.close(theirs)
    shown = os.read(ours, 4096).decode()
    os.close(ours)
    assert ("\x1b[1;31merror" in shown, "of 1 table" in shown) == (True, True)


def test_a_full_disk_is_an_error_and_a_closed_pipe_is_not():
    with open("/dev/full", "w") as full:
        done = run("rules", capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, "No space left" in done.stderr) == (2, True)
    reader, writer = os.pipe()
    os.close(reader)
    assert run("rules", capture_output=False, stdout=writer).returncode == 0
    os.close(writer)


def test_the_commands_that_a_plan_from_a_dump_prints_apply_it(tmp_path):
    run("demo", tmp_path)
    shown = run("plan", "repair", "dwd.order_coupon", "-m", "metastore.sql", "-o", "plan.json", cwd=tmp_path).stdout
    snapshot, apply = (shlex.split(line)[2:] for line in shown.splitlines() if line.startswith("$ "))
    assert [run(*each, cwd=tmp_path).returncode for each in (snapshot, [*apply, "--yes"])] == [0, 0]
