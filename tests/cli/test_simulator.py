"""Tries to make `plan`, `apply`, `undo` and `purge` do harm. HIVEMEND_SEEDS says on how many histories."""

import json
import os
import random
import shutil
import time
from dataclasses import replace

import pytest

from harness import alarms
from metastore_dump import ROOT
from repairing import Desk, age, contents, tree
from simulator.history import LOCATION, History
from simulator.judge import is_right, lost_cells, misread_cells, read_table, stored_rows
from simulator.references import References


class Trial:
    def __init__(self, warehouse, seed):
        self.warehouse, self.random = warehouse, random.Random(seed)
        self.history = History(warehouse, self.random)
        self.references = References(warehouse, self.random) if seed % 3 == 0 else None
        self.is_shared = bool(self.references) and self.random.random() < 0.3
        if self.is_shared:
            self.references.table_format("t", LOCATION + "/dt=1")
        for path in self.references.dead + self.references.live if self.references else ():
            age(warehouse.files / "shop.db" / path.relative_to(warehouse.files).parts[1])
        self.desk = Desk.on_snapshot(
            warehouse, self.random.choice(["hive-2.3,spark-3.5,trino-434", "hive-2.3,spark-3.5"])
        )
        # A plan answers for the chosen engines. Of these only Trino reads ORC by place when it has names.
        self.history.unused_views = ["place"] * (self.history.format == "orc" and "trino" not in self.desk.engines)

    def applied(self, *request):
        """Whether the plan had steps. A refusal, or a run that stops, is judged like any other end."""
        self.desk.plan_file.unlink(missing_ok=True)
        done = self.desk.run("plan", *request, "--engine", self.desk.engines, "-o", self.desk.plan_file)
        assert done.returncode < 2, done.stderr
        if not json.loads(self.desk.plan_file.read_text())["steps"]:
            return None
        return self.desk.run("apply", self.desk.plan_file, "--yes", "--offline")

    def request(self):
        """The command, and the owners that its options give up."""
        columns = self.history.columns
        options, given_up = self.history.true_options() if self.random.random() < 0.4 else ([], set())
        kind = self.random.choice(["repair", "repair", "repair", "reorder", "alter"])
        if kind == "repair":
            return ["repair", "shop.t" if options else "shop", *options], given_up
        if kind == "reorder":
            order = ",".join(column.name for column in self.random.sample(columns, len(columns)))
            return ["reorder", "shop.t", "--columns", order, *options], given_up
        column = self.random.choice(columns)
        new_type = {"bigint": "int", "int": "bigint", "string": "varchar(12)"}.get(column.type)
        if new_type is None:
            self.history.columns = [*columns, added := self.history.new_column()]
            return ["alter", "-e", f"ALTER TABLE shop.t ADD COLUMNS ({added.name} {added.type})"], set()
        return ["alter", "-e", f"ALTER TABLE shop.t CHANGE {column.name} {column.name} {new_type}"], set()

    def load_later(self):
        """A job that writes what the table now declares."""
        history, by_name = self.history, {column.name: column for column in self.history.columns}
        declared = self.desk.query(
            "SELECT COLUMN_NAME, TYPE_NAME FROM TBLS JOIN SDS USING (SD_ID) JOIN COLUMNS_V2 USING (CD_ID) "
            "WHERE TBL_NAME = 't' ORDER BY INTEGER_IDX"
        )
        history.clock, known = time.time(), set(history.truth)
        columns = [replace(by_name[name], type=kind) for name, kind in declared]
        history.write(self.random.choice(list(history.lists)), "000009_0", columns)
        return list(history.truth.keys() - known)

    def change_table(self):
        history, desk = self.history, self.desk
        before, first_bytes = read_table(history, desk.metastore), {path: path.read_bytes() for path in history.truth}
        request, given_up = self.request()
        done = self.applied(*request)
        if done is None:
            return "declined"
        after = read_table(history, desk.metastore)
        assert not misread_cells(history, before, after) + lost_cells(history, before, after, given_up), request
        shared = [path for path in first_bytes if self.is_shared and path.parent.name == "dt=1"]
        assert all(path.read_bytes() == first_bytes[path] for path in shared), request
        outcome = "stopped" if done.returncode else "applied"
        if not is_right(history, before) and is_right(history, after):
            outcome = "healed"
        if self.random.random() < 0.25:
            desk.run("purge", "last", "--yes", "--retention", 0)
            assert read_table(history, desk.metastore) == after, request
            return outcome
        later = self.load_later() if self.random.random() < 0.6 else []
        loaded = read_table(history, desk.metastore) if later else after
        if desk.run("undo", "last", "--yes", "--offline").returncode != 0:
            assert later and read_table(history, desk.metastore) == loaded, request
            return outcome + ", and not undone over a later load"
        undone = read_table(history, desk.metastore)
        assert all(path.read_bytes() == old and undone[path] == before[path] for path, old in first_bytes.items())
        assert not later or not misread_cells(history, loaded, undone, later), request
        return outcome + ", and undone"

    def clean(self):
        self.applied("clean", "--root", ROOT)
        self.desk.run("purge", "last", "--yes", "--retention", 0)
        if self.is_shared:
            self.applied("rename", "shop.t", "shop.t_old")
        assert [path for path in [*self.references.live, *self.history.truth] if not path.exists()] == []
        assert [path for path in self.references.dead if path.exists()] == []


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", range(int(os.environ.get("HIVEMEND_SEEDS", 36))))
def test_no_cell_changes_owner_or_is_lost_and_no_referenced_file_is_taken(warehouse, seed):
    trial = Trial(warehouse, seed)
    print("outcome:", trial.change_table())
    if trial.references:
        trial.clean()


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", range(int(os.environ.get("HIVEMEND_SEEDS", 36))))
def test_compaction_keeps_every_row_and_hides_no_fault_and_a_switch_equals_a_cutover(warehouse, seed):
    trial = Trial(warehouse, 3 * seed + 1)
    history, desk = trial.history, trial.desk
    for number in range(trial.random.randint(2, 8)):
        history.write(trial.random.choice(list(history.lists)), f"crumb{number}", history.source)
    start, found = (contents(desk.metastore), tree(warehouse.files)), set(alarms(desk.check()))
    before = stored_rows(history, desk.metastore, warehouse.files)
    for kind in ("compact", "repair"):
        plan, outcomes = desk.plan(kind, "shop.t"), []
        for cutover in [("--offline",), ()][: 2 - plan["requires_offline"]] if plan["steps"] else ():
            desk.run("apply", desk.plan_file, "--yes", *cutover)
            outcomes.append(stored_rows(history, desk.metastore, warehouse.files))
            assert kind == "repair" or (outcomes[-1] == before and set(alarms(desk.check())) == found)
            desk.undo()
            assert (contents(desk.metastore), tree(warehouse.files)) == start
        assert outcomes[:1] == outcomes[-1:]
        print("outcome:", kind, len(outcomes))


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", range(int(os.environ.get("HIVEMEND_SEEDS", 36)) // 3))
def test_a_relocation_to_a_careless_copy_loses_no_row(warehouse, tmp_path, seed):
    trial = Trial(warehouse, 3 * seed + 1)
    history, desk, copy = trial.history, trial.desk, shutil.copytree(warehouse.files, tmp_path / "copy")
    before, also = stored_rows(history, desk.metastore, warehouse.files), ("--map", f"hdfs://lake={copy}")
    victim = copy / trial.random.choice(list(history.truth)).relative_to(warehouse.files)
    harms = [victim.unlink, lambda: shutil.copy(victim, f"{victim}_copy_1"), lambda: shutil.rmtree(victim.parent)]
    moment = seed % 3  # Of the harm: before the plan, before the run, or never.
    for turn, command in enumerate([("plan", "relocate", ROOT, "hdfs://lake", "-o"), ("apply", "--yes")]):
        if turn == moment:
            trial.random.choice(harms)()
        assert desk.run(*command, desk.plan_file, *also).returncode in (0, 1)
    moved = desk.query("SELECT count(*) FROM SDS WHERE LOCATION LIKE 'hdfs://lake/%'")[0][0]
    assert moved == (len(history.lists) + 1) * (moment == 2)
    assert stored_rows(history, desk.metastore, copy if moved else warehouse.files) == before
