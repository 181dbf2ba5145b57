"""GCS and Azure. The tests of moves and rewrites run on both too."""

from cluster import CORPUS, IMPATIENT, ODD_VALUES, check, daily_table, reasons, site, verdicts
from harness import alarms
from lab.proxy import CUT, HANG, from_the, http_answer, proxy, when
from lab.servers.token_service import token_service
from metastore_dump import ROOT
from moving import CLEAN, RENAME, orphans, whole_table
from repairing import reasons as declined
from stores import desk_on, on_stores

on_both = on_stores("azurite", "gcs")


def moved(warehouse, root):
    dump = warehouse.folder / "moved.sql"
    dump.write_text(warehouse.dump().read_text().replace(ROOT, root))
    return dump


@on_both
def test_the_corpus_reads_alike_and_a_lasting_fault_is_never_an_alarm(store, corpus, expected):
    store.upload(corpus.files)
    with proxy(store.port, when(b"GET ", http_answer(503, ""), times=2)) as relay:
        root, env = store.reached_at(relay.port)
        report = check("-m", CORPUS, "--map", f"{ROOT}={root}", env=env)
        assert (reasons(report), verdicts(report)) == ("", expected)
        silence = [] if root.startswith("gs:") else [from_the(b"cascade.db", HANG)]  # Arrow sets no timeout.
        for relay.rule in (when(b"ange: bytes", CUT), when(b"prefix=", CUT), *silence):
            report = check("-m", CORPUS, "--map", f"{ROOT}={root}", *IMPATIENT, env=env)
            assert " at http://127.0.0.1" in reasons(report)
            assert [
                each for each in report["findings"] if each["id"] not in expected and each["severity"] != "note"
            ] == []


@on_both
def test_odd_names_an_empty_directory_a_missing_one_and_a_missing_bucket(store, warehouse):
    table = daily_table(warehouse, values=ODD_VALUES)
    warehouse.path(warehouse.add_partition(table, "dt=empty")).mkdir()
    warehouse.add_partition(table, "dt=gone")
    store.upload(warehouse.files)
    root, env = store.reached_at(store.port)
    for narrowed in ([], ["--partition", "dt>=0"]):
        report = check("-m", moved(warehouse, root), *narrowed, env=env)
        assert (report["summary"]["files"], report["not_checked"]) == (len(ODD_VALUES), [])
        assert [(each["rule"], each["partitions"]) for each in report["findings"] if each["severity"] != "note"] == [
            ("location-missing", ["dt=gone"])
        ]
    report = check("-m", moved(warehouse, root.replace("lake", "pond")), env=env)
    assert alarms(report) == [] and not report["complete"]
    assert "core-site.xml" in reasons(check("-m", moved(warehouse, root)))


@on_stores("azurite")
def test_wasb_and_abfs_are_one_place_and_a_signature_reads(store, warehouse):
    daily_table(warehouse)
    store.upload(warehouse.files)
    root, env = store.reached_at(
        store.port, **{store.key: "", "fs.azure.sas.fixed.token": store.server.read_only_signature()}
    )
    other = root.replace("abfs:", "wasb:").replace(".dfs.", ".blob.")
    warehouse.table("shop.twin", location=f"{other}/shop.db/orders/dt=1")
    report = check("-m", moved(warehouse, root), env=env)
    assert (report["summary"]["files"], report["complete"]) == (4, True) and ("shop.twin", "location-shared") in alarms(
        report
    )


@on_stores("azurite")
def test_a_token_is_fetched_and_goes_to_no_host_that_only_a_location_names(store, warehouse, tls, tmp_path):
    daily_table(warehouse)
    with token_service(tls) as login, token_service(tls) as unused:
        oauth = {
            "auth.type": "OAuth",
            "oauth.provider.type": "org.apache.hadoop.fs.azurebfs.oauth2.ClientCredsTokenProvider",
            "oauth2.client.id": "me",
            "oauth2.client.secret": "hush",
            "oauth2.client.endpoint": f"{login.url}/tenant/oauth2/token",
        }
        settings = {f"fs.azure.account.{key}": value for key, value in oauth.items()} | {
            "fs.azure.abfs.endpoint": unused.url.removeprefix("https://")
        }
        options = (*site(tmp_path / "conf", core=settings), "--ca-file", tls.ca, *IMPATIENT)
        assert "fs.azure.account.key" in reasons(
            check("-m", moved(warehouse, "abfss://lake@account.dfs.localhost/w"), *options)
        )
        assert login.requests == unused.requests == []
        check("-m", moved(warehouse, f"{store.file_system}/w"), *options)
        assert (
            login.requests[0].startswith("/tenant/oauth2")
            and "client_secret=hush" in login.requests[0]
            and unused.requests
        )


@on_stores("azurite")
def test_an_account_with_a_hierarchical_namespace_is_read_and_not_changed(store, warehouse):
    whole_table(warehouse)
    head = "HTTP/1.1 200 OK\r\nx-ms-sku-name: Standard_LRS\r\nx-ms-account-kind: StorageV2\r\n"
    head += "x-ms-is-hns-enabled: true\r\nContent-Length: 0\r\n\r\n"
    with desk_on(store, warehouse) as (desk, between):
        start = store.tree()
        desk.plan(*RENAME)
        between.rule = when(b"restype=account", head.encode())
        assert "hierarchical namespace" in desk.apply("--offline", code=1) and store.tree() == start
        assert "hierarchical namespace" in declined(desk.plan(*RENAME))


@on_stores("gcs")
def test_on_gcs_a_move_needs_offline_and_leaves_markers_alone(store, warehouse):
    orphans(warehouse)
    (warehouse.files / "shop.db/marked/empty").mkdir(parents=True)
    warehouse.put(f"{ROOT}/shop.db/marked", "four")
    with desk_on(store, warehouse) as (desk, _):
        start = store.tree()
        desk.renew_snapshot()
        assert "directory marker" in declined(desk.plan(*CLEAN, "--older-than", 0))
        assert "--offline" in desk.apply(code=1)
        desk.apply("--offline")
        desk.undo()
        assert store.tree() == start
