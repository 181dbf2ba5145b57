"""Safety laws 6 and 7, for every repair on every table of the corpus."""

import shutil

import pytest

from harness import DATA, SIX_ENGINES, alarms, run
from metastore_dump import ROOT
from repairing import CURED, THREE_ENGINES, Desk, as_filled, contents, corpus_requests, is_right, right_cells, tree


def lost(case, before, after):
    """What was read rightly and no longer is. A query that fails in place of giving wrong rows has lost nothing."""
    if "error" in after and not is_right(case, before):
        return set()
    return right_cells(case, before) - right_cells(case, after) or ("error" in before and not is_right(case, after))


def apply_under_law_6(desk, corpus, request, states):
    plan = desk.plan("repair", *request)
    tables = {each["table"]: each for each in plan["tables"]}
    before, found = desk.reads(tables), set(alarms(desk.check(*tables)))
    states.mkdir()
    code, output = desk.struck(f"keep {states}", "apply", desk.plan_file, "--offline", "--batch-size", 1)
    assert code == 0, output

    left = set(alarms(desk.check(*tables)))
    assert left <= found and left <= {(name, rule) for name, table in tables.items() for rule in table["remaining"]}
    assert not left & {(name, fix.split(":")[0]) for name, table in tables.items() for fix in table["fixes"]}
    assert desk.plan("repair", *request)["steps"] == []
    after = desk.reads(tables)
    for (name, engine), answer in after.items():
        case = corpus.cases[name]
        assert request[0] == "--rule" or not lost(case, before[name, engine], answer), (name, engine)
        (promise,) = [each for each in tables[name]["reads"] if each["engine"] == engine]
        assert request[0] == "--rule" or promise["after"] != "right" or is_right(case, answer), (name, engine)

    online = [name for name, table in tables.items() if not table["offline"] and request[0] != "--rule"]
    assert len(list(states.iterdir())) >= len(tables)
    for state in states.iterdir():
        for (name, engine), answer in desk.reads(online, state).items():
            assert not lost(corpus.cases[name], before[name, engine], answer), (name, engine, state.name)
    return {name for name, engine in after if not is_right(corpus.cases[name], before[name, engine])} - {
        name for (name, _), answer in after.items() if not is_right(corpus.cases[name], answer)
    }


@pytest.mark.exhaustive
@pytest.mark.parametrize("engines", [THREE_ENGINES, SIX_ENGINES, "hive-4.0,presto-0.284", "spark-3.5"])
def test_every_repair_cures_harms_nothing_and_is_undone(corpus, tmp_path, engines):
    copy = shutil.copytree(corpus.files, tmp_path / "warehouse")
    desk = Desk(tmp_path, shutil.copy(DATA / "snapshot-v1.db", tmp_path / "corpus.db"), f"{ROOT}={copy}", engines)
    desk.sandbox, files, earlier, cured = copy, tree(copy), [], set()
    for number, request in enumerate(corpus_requests(desk)):
        if desk.plan("repair", *request)["steps"]:
            start = contents(desk.metastore)
            cured |= apply_under_law_6(desk, as_filled(corpus), request, tmp_path / f"states-{number}")
            earlier.append((desk.json("history", "last")["id"], start))
            assert all(count <= start["unused"][name] for name, count in contents(desk.metastore)["unused"].items())
    assert len(cured) > 5
    if engines == THREE_ENGINES:
        assert cured == CURED

    assert run("diff", DATA / "snapshot-v1.db", desk.metastore).returncode == 1
    for name, start in reversed(earlier):
        desk.undo(name)
        assert contents(desk.metastore) == start
    assert run("diff", DATA / "snapshot-v1.db", desk.metastore).returncode == 0
    assert tree(copy) == files


def test_healthy_tables_get_no_step_and_each_fault_a_step_or_a_reason(corpus, corpus_report, tmp_path):
    plan = Desk(tmp_path, DATA / "snapshot-v1.db", corpus.mapping, SIX_ENGINES).plan("repair")
    planned = {step["table"] for step in plan["steps"]}
    assert {corpus.cases[name]["verdict"] for name in planned} <= {"faulty", "arguable"}
    alarmed = {each["table"] for each in corpus_report["findings"] if each["severity"] != "note" and each["table"]}
    inherited = {"reorder.view_over_shifted_table"}
    assert alarmed - inherited == planned | {each["table"] for each in plan["declined"]}
