"""A second check opens only what has changed, and never says anything else for it."""

import ctypes
import json
import os
import shutil
import struct
from contextlib import suppress
from functools import partial

import pytest

from harness import DATA, ORDERS, SIX_ENGINES, alarms, orders, run
from metastore_dump import ROOT
from repairing import Desk, age


@pytest.fixture
def cached(warehouse, tmp_path):
    """A table that has been checked once, and the way to check it again."""
    table = warehouse.table("shop.orders", keys="dt string")
    paths = [warehouse.put(warehouse.add_partition(table, f"dt={day}"), orders()) for day in range(3)]
    age(warehouse.files)

    def check(*options):
        return alarms(warehouse.check("--state-dir", tmp_path / "state", *options))

    assert check() == []
    return paths, check


def opened_by(action, paths):
    """The numbers of the paths that it opens, as the kernel reports them."""
    libc, in_open, events = ctypes.CDLL(None), 0x20, b""
    watcher = libc.inotify_init1(os.O_NONBLOCK)
    watches = [libc.inotify_add_watch(watcher, bytes(path), in_open) for path in paths]
    action()
    with suppress(BlockingIOError):
        events = os.read(watcher, 1 << 16)
    os.close(watcher)
    return sorted({watches.index(watch) for (watch,) in struct.iter_unpack("i12x", events)})


DAMAGED = [("shop.orders", "file-corrupt")]


def test_only_a_changed_file_is_opened_again(cached):
    paths, check = cached
    assert opened_by(check, paths) == []
    for options in (["--no-cache"], ["--depth", "data"]):
        assert opened_by(partial(check, *options), paths) == [0, 1, 2]
    os.utime(paths[1], (0, 1000))
    assert (opened_by(check, paths), opened_by(check, paths)) == ([1], [])


@pytest.mark.parametrize("in_place", [True, False])
def test_another_content_of_the_same_size_and_time_is_noticed(cached, in_place):
    (path, *_), check = cached
    status = path.stat()
    if not in_place:
        path.unlink()
    path.write_bytes(bytes(status.st_size))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert check() == check() == DAMAGED


def test_a_narrow_check_does_not_forget_the_rest(cached):
    paths, check = cached
    os.utime(paths[1], (0, 1000))
    assert check("--partition", "dt=1") == check("--sample", 1) == [] and opened_by(check, paths) == []


def test_a_young_file_and_a_plan_do_without_it(warehouse):
    paths = [warehouse.put(warehouse.table(f"shop.{name}"), orders()) for name in ("old", "young")]
    age(paths[0].parent)
    desk = Desk.on_snapshot(warehouse)
    assert alarms(desk.check()) == []
    assert (opened_by(desk.check, paths), opened_by(partial(desk.plan, "repair"), paths)) == ([1], [0, 1])


@pytest.mark.parametrize("damage", [lambda data: data[:-3], lambda data: data[:40] + b"x" + data[41:], lambda _: b""])
def test_a_damaged_cache_is_rebuilt(cached, tmp_path, damage):
    paths, check = cached
    (kept,) = (tmp_path / "state/cache").iterdir()
    kept.write_bytes(damage(kept.read_bytes()))
    assert (opened_by(check, paths), opened_by(check, paths)) == ([0, 1, 2], [])


def test_a_cache_that_cannot_be_kept_is_done_without_and_a_stale_one_goes(cached, tmp_path):
    _, check = cached
    stale, foreign = tmp_path / "state/cache" / ("0" * 16), tmp_path / "state/cache/notes.txt"
    for path in (stale, foreign):
        path.touch()
    age(tmp_path / "state", 40)
    assert check() == [] and (stale.exists(), foreign.exists()) == (False, True)
    shutil.rmtree(tmp_path / "state/cache")
    (tmp_path / "state/cache").touch()
    assert check() == []


def test_text_is_read_again_under_another_declaration(warehouse, tmp_path):
    warehouse.put(warehouse.table("shop.orders", ORDERS, "text", serde={"field.delim": ","}), "ORD-1,88001,1.50\n")
    age(warehouse.files)
    desk = Desk.on_snapshot(warehouse)
    assert alarms(desk.check()) == []
    desk.sql("UPDATE SERDE_PARAMS SET PARAM_VALUE = ';'")
    assert alarms(desk.check()) == [("shop.orders", "text-field-count")]


def test_the_corpus_gives_one_report_with_and_without_it_on_any_number_of_threads(corpus, tmp_path):
    options = ("-m", DATA / "snapshot-v1.db", "--map", f"{ROOT}={corpus.files}", "--engine", SIX_ENGINES, "--samples")
    reports = [
        json.loads(run("check", "*.*", *options, "--format", "json", "--state-dir", tmp_path, *more).stdout)
        for more in (["--no-cache", "--jobs", 1], ["--jobs", 7], ["--jobs", 3])
    ]
    assert reports[0] == reports[1] == reports[2] and len(list((tmp_path / "cache").iterdir())) > 100


@pytest.fixture
def changed_only(cached, warehouse, tmp_path):
    """Gives the directories that it skipped, and its alarms."""

    def check(*options):
        report = warehouse.check("--state-dir", tmp_path / "state", "--changed-only", *options)
        skipped = report["coverage"]["directories_skipped"]
        assert any("--changed-only" in each for each in report["coverage"]["not_looked_at"]) == (skipped > 0)
        return skipped, alarms(report)

    assert check() == (0, [])
    return check


def test_changed_only_lists_just_the_directories_with_a_new_time(cached, changed_only):
    paths, _ = cached
    directories = [path.parent for path in paths]
    assert opened_by(changed_only, directories) == [] and changed_only() == (3, [])
    (directories[1] / "000001_0").write_bytes(paths[1].read_bytes()[:-9])
    assert changed_only() == (2, DAMAGED)
    age(directories[1], days=2)
    assert changed_only() == changed_only() == (2, DAMAGED)
    shutil.rmtree(directories[1])
    assert changed_only() == (2, [("shop.orders", "location-missing")])


def test_what_changed_only_misses_stays_found_once_a_full_check_has_seen_it(cached, changed_only):
    paths, check = cached
    with paths[0].open("ab") as file:
        file.write(b"appended")
    age(paths[0], days=2)
    assert changed_only() == (3, [])
    assert check("--partition", "dt=0") == DAMAGED
    assert changed_only() == (2, DAMAGED)


def test_changed_only_lists_a_partition_whose_counts_have_changed(cached, changed_only, warehouse):
    warehouse.rows["PARTITION_PARAMS"].append([warehouse.rows["PARTITIONS"][0][0], "numRows", "2"])
    assert changed_only() == (2, [])


def test_changed_only_always_lists_where_a_change_would_not_show(cached, changed_only, warehouse):
    paths, _ = cached
    (paths[0].parent / "nested").mkdir()
    (paths[1].parent / "being-written").touch()
    age(warehouse.files)
    assert [changed_only()[0] for _ in range(2)] == [0, 1]


def test_a_merge_says_what_its_shards_skipped(cached, warehouse, tmp_path):
    for _ in range(2):
        for shard in (1, 2):
            options = ("--shard", f"{shard}/2", "--split-above", 1, "-o", tmp_path / f"{shard}.json")
            warehouse.run("check", "--changed-only", "--state-dir", tmp_path / "state", *options)
    merged = run("merge", tmp_path / "1.json", tmp_path / "2.json", "--format", "json")
    assert json.loads(merged.stdout)["coverage"]["directories_skipped"] == 3


@pytest.mark.parametrize("options", [["--no-cache"], ["--depth", "listing"], ["--runner", "spark"]])
def test_changed_only_is_refused_where_there_is_no_cache(warehouse, options):
    done = warehouse.run("check", "--changed-only", *options)
    assert done.returncode == 2 and "--changed-only rests on the cache" in done.stderr
