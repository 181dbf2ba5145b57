"""Files are moved on real HDFS and S3."""

import os
import signal
import time

import pytest

from cluster import ODD_VALUES, site
from lab.proxy import DROP, MUTE, http_answer, when
from metastore_dump import ROOT
from moving import CLEAN, MERGE, OLD, RENAME, SCENES, batch, ids, orphans, split_table, whole_table
from repairing import contents, reasons
from rewriting import REWRITE, daily, daily_rows
from stores import desk_on, on_stores

PATIENCE = ("--offline", "--settle", 0, "--timeout", 2)


def is_change(request):
    return request.startswith((b"PUT ", b"DELETE ", b"POST "))


@on_stores()
@pytest.mark.parametrize("scene", SCENES)
def test_each_kind_of_plan_is_applied_undone_and_purged(store, warehouse, scene):
    lay_out, request = SCENES[scene]
    lay_out(warehouse)
    with desk_on(store, warehouse) as (desk, _):
        start = contents(desk.metastore), store.tree()
        for last in (desk.undo, desk.purge):
            desk.renew_snapshot()
            assert desk.plan(*request)["declined"] == []
            desk.apply("--dry-run")
            desk.apply("--offline")
            assert sorted(filter(None, store.tree().values())) == sorted(filter(None, start[1].values()))
            last()
            assert last == desk.purge or (contents(desk.metastore), store.tree()) == start
        rows = {"merge": "h1 h2 h4 p2 p3 p4 p5", "overwrite": "path1 path2", "rename": "1 2", "clean": "live"}[scene]
        assert ids(desk, "spark-3.5", {"rename": "shop.sales", "clean": "shop.live"}.get(scene, "shop.orders")) == rows
        assert not any("quarantine" in name or "_old" in name or "dropped" in name for name in store.tree())


@on_stores("hdfs-2.7", "hdfs-3.3", "httpfs", "s3", "azurite")
def test_odd_names_and_empty_directories_move(store, warehouse):
    table = whole_table(warehouse, ODD_VALUES)
    (warehouse.path(table) / "_empty").mkdir()
    for name in ODD_VALUES:
        warehouse.put(f"{ROOT}/shop.db/x{name}", name, name)
    with desk_on(store, warehouse) as (desk, _):
        start, rows = store.tree(), ids(desk)
        desk.plan(*RENAME)
        desk.apply("--offline")
        assert store.tree() == {name.replace("/orders", "/sales"): each for name, each in start.items()}
        assert len(desk.plan(*CLEAN, "--older-than", 0)["steps"]) == len(ODD_VALUES)
        desk.apply("--offline")
        desk.undo()
        desk.renew_snapshot()
        desk.plan(*CLEAN, "--older-than", 0)
        desk.apply("--offline")
        desk.purge()
        assert ids(desk, table="shop.sales") == rows and not any(
            "/x" in name or "quarantine" in name for name in store.tree()
        )


@on_stores("hdfs-3.3", "s3", "azurite", "gcs", always=["hdfs-3.3", "s3"])
@pytest.mark.parametrize(
    ("scene", "fault"),
    [
        ("overwrite", "killed"),
        *(
            pytest.param(scene, "killed", marks=pytest.mark.exhaustive)
            for scene in ("merge", "rename", "clean", "rewrite")
        ),
        pytest.param("rewrite", "reply lost", marks=pytest.mark.exhaustive),
        *(pytest.param("overwrite", fault, marks=pytest.mark.exhaustive) for fault in ("reply lost", "request lost")),
    ],
)
def test_a_fault_at_each_change_loses_nothing(store, warehouse, scene, fault):
    lay_out, request = SCENES.get(scene, (lambda warehouse: daily(warehouse, "text", [1]), REWRITE))
    lay_out(warehouse)
    with desk_on(store, warehouse) as (desk, between):
        start = contents(desk.metastore), store.tree()

        def strike(number, *command):
            seen = []
            with desk.start(*command, "--yes", "--max-requests", 1, *PATIENCE) as process:

                def rule(sent):
                    seen.extend([sent] * is_change(sent))
                    acts = {"reply lost": lambda: MUTE, "request lost": lambda: DROP, "killed": process.kill}
                    return acts[fault]() if len(seen) == number and is_change(sent) else None

                between.rule = rule
                output = process.communicate(timeout=120)[0]
            assert process.returncode in (0, 1, -signal.SIGKILL), output
            time.sleep(0.1)  # What `--settle 0` vouches for.
            between.rule = lambda sent: None
            assert set(start[1].values()) <= set(store.tree().values()), (number, output)
            return len(seen) >= number

        for number in range(1, 99):
            struck = False
            for resumes in (True, False):
                desk.renew_snapshot()  # A bucket dates what was moved back as new, and `clean` spares that.
                desk.plan(*request)
                struck |= strike(number, "apply", desk.plan_file)
                if resumes:
                    desk.apply(*PATIENCE)
                    assert scene != "rewrite" or desk.rows("shop.orders") == daily_rows(1), number
                    struck |= strike(number, "undo", "last")
                desk.undo("last", *PATIENCE)
                assert (contents(desk.metastore), store.tree()) == start, number
            if not struck:
                break
    assert 1 < number < 98


@on_stores("httpfs")
def test_a_rename_that_answers_false_or_goes_inside_its_target_is_seen(store, warehouse):
    whole_table(warehouse)
    with desk_on(store, warehouse) as (desk, between):
        desk.plan(*RENAME)
        between.rule = when(b"op=RENAME", http_answer(200, '{"boolean": false}'), 1)
        assert "answered false" in desk.apply("--offline", code=1)
        between.rule = when(b"op=RENAME", lambda: store.ask("PUT", "/shop.db/sales", "MKDIRS") and None, 1)
        assert "inside it; it has been put back" in desk.apply("--offline", code=1) and ids(desk) == "1 2"
        desk.apply("--offline")
        assert ids(desk, table="shop.sales") == "1 2"


@on_stores("hdfs-3.3")
def test_a_merged_file_keeps_its_owner_mode_and_acl(store, warehouse):
    split_table(warehouse)
    with desk_on(store, warehouse) as (desk, _):
        for change in (
            "SETOWNER&owner=spark&group=etl",
            "SETPERMISSION&permission=640",
            "MODIFYACLENTRIES&aclspec=user:finance:r--",
        ):
            store.ask("PUT", "/shop.db/orders_old/000000_0", change)
        before = store.ask("GET", "/shop.db/orders_old/000000_0", "GETACLSTATUS")
        desk.plan(*MERGE, "both")
        desk.apply("--offline")
        assert store.ask("GET", "/shop.db/orders/000000_0_copy_1", "GETACLSTATUS") == before and "finance" in str(
            before
        )
        assert store.ask("GET", "/shop.db/.hivemend-quarantine", "GETFILESTATUS")["FileStatus"]["permission"] == "700"


@on_stores("hdfs-2.7", "hdfs-3.3", "httpfs")
def test_zones_and_quotas_are_met_at_plan_time(store, warehouse):
    whole_table(warehouse)
    for name in ("secret", "few", "small"):
        warehouse.add_database(name)
        (warehouse.files / f"{name}.db").mkdir()
    with desk_on(store, warehouse) as (desk, _):
        store.cluster.make_zone(f"{store.root}/secret.db")
        store.cluster.set_quota(f"{store.root}/few.db", 5, 10**9)
        store.cluster.set_quota(f"{store.root}/small.db", 100, 100)
        for name, words in [
            ("secret", "encryption zone"),
            ("few", "quota of 5 names, and would hold 6"),
            ("small", "space quota"),
        ]:
            plan = desk.plan("rename", "shop.orders", f"{name}.orders")
            assert plan["steps"] == [] and words in reasons(plan)
        store.cluster.set_quota(f"{store.root}/few.db", 6, 10**9)
        desk.plan("rename", "shop.orders", "few.orders")
        desk.apply("--offline")


@on_stores("hdfs-3.3")
def test_what_a_viewfs_mount_leads_into_stays(store, warehouse, tmp_path):
    orphans(warehouse)
    with desk_on(store, warehouse) as (desk, _):
        options = site(tmp_path / "conf", core={"fs.viewfs.mounttable.all.link./logs": f"{ROOT}/shop.db/dropped/dt=1"})
        plan = desk.plan(*CLEAN, "--older-than", 0, *options)
        assert len(plan["steps"]) == 1 and "the viewfs mount viewfs://all/logs" in reasons(plan)


@on_stores("s3")
def test_a_large_object_is_copied_in_parts_with_its_metadata(store, warehouse):
    orphans(warehouse)
    content = os.urandom(6 << 20).hex("\n", 16).encode()
    headers = {"content-type": "text/csv", "x-amz-meta-job": "nightly", "x-amz-tagging": "team=a%20b"}
    with desk_on(store, warehouse) as (desk, between):
        key = f"{store.root}/shop.db/dropped/large"
        store.minio.put("lake", key, content, headers)
        desk.env["HIVEMEND_S3_PART_SIZE"] = str(5 << 20)
        desk.renew_snapshot()
        desk.plan(*CLEAN, "--older-than", 0)
        between.rule = when(b"DELETE /lake/" + key.encode(), DROP)
        assert "in doubt" in desk.apply("--offline", "--timeout", 1, code=1) and between.count(b"partNumber") == 3
        between.rule = lambda sent: None
        desk.apply("--offline", "--settle", 0)
        desk.undo()
        found, body = store.minio.get("lake", key)
        assert body == content and (found["content-type"], found["x-amz-meta-job"], found["x-amz-tagging-count"]) == (
            "text/csv",
            "nightly",
            "1",
        )


@on_stores("s3")
def test_an_object_that_is_written_during_its_move_stays(store, warehouse):
    split_table(warehouse)
    late = warehouse.put(f"{ROOT}/late", batch("late")).read_bytes()
    with desk_on(store, warehouse) as (desk, between):
        desk.plan(*MERGE, "location")
        key = f"{store.root}{OLD.removeprefix(ROOT)}/000000_0"
        between.rule = when(b"x-amz-copy-source", lambda: store.minio.put("lake", key, late), 1)
        assert "PreconditionFailed" in desk.apply("--offline", "--max-requests", 1, code=1)
        desk.undo()
        assert ids(desk, "spark-3.5") == "late path2"


@on_stores("s3")
def test_a_delete_is_conditional_and_a_store_that_ignores_that_needs_the_table_offline(store, warehouse):
    orphans(warehouse)
    with desk_on(store, warehouse) as (desk, between):
        start, deletes = store.tree(), []
        desk.plan(*CLEAN, "--older-than", 0)
        assert "--offline" in desk.apply(code=1) and store.tree() == start
        between.rule = lambda sent: deletes.append(sent) if sent.startswith(b"DELETE ") and b"dropped" in sent else None
        desk.apply("--offline")
        assert deletes and all(b"if-match:" in each.lower() for each in deletes)
