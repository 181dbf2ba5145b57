"""`check` on Iceberg tables that are damaged by hand, and the repair of their pointers."""

import json
import os
import shutil
from types import SimpleNamespace

import fastavro
import pytest

from harness import ORDERS, finding, orders
from metastore_dump import ROOT, Storage
from migrating import MIGRATE, pointer_of
from repairing import Desk, age, contents, reasons


@pytest.fixture
def lake(warehouse):
    table = warehouse.table("shop.orders", f"{ORDERS}; n bigint", keys="dt string")
    data = [warehouse.put(warehouse.add_partition(table, f"dt={day}"), orders() | {"n": [1, 9]}) for day in (1, 2)]
    far = warehouse.add_partition(table, "dt=3", Storage(table.storage.columns, location=f"{ROOT}/far/dt=3"))
    warehouse.put(far, orders() | {"n": [None, 9]})
    warehouse.table("shop.other")
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*MIGRATE, "shop.orders")
    desk.apply("--offline")
    pointer = pointer_of(desk, "shop.orders")
    folder = warehouse.path(pointer).parent
    return SimpleNamespace(
        warehouse=warehouse,
        table=table,
        desk=desk,
        data=data,
        pointer=pointer,
        metadata=warehouse.path(pointer),
        manifest=next(folder.glob("*-m0.avro")),
        manifests=next(folder.glob("snap-*")),
    )


def edit_records(path, edit):
    with path.open("rb") as file:
        reader = fastavro.reader(file)
        records = list(reader)
    edit(records)
    with path.open("wb") as file:
        fastavro.writer(file, reader.writer_schema, records)


def edit_entry(lake, **fields):
    edit_records(lake.manifest, lambda records: records[0]["data_file"].update(fields))


def edit_text(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def commit(lake, versions, moves_pointer=False):
    """Later metadata files, each with a snapshot more, and a list of manifests of its own."""
    metadata, location = json.loads(lake.metadata.read_text()), lake.pointer
    for version in range(1, versions + 1):
        home, previous = f"{lake.table.storage.location}/metadata", location
        shutil.copy(lake.manifests, lake.warehouse.put(home, b"", f"snap-{version}.avro"))
        first = metadata["snapshots"][0]
        metadata["snapshots"].append(
            first | {"snapshot-id": version, "sequence-number": 2, "manifest-list": f"{home}/snap-{version}.avro"}
        )
        metadata["current-snapshot-id"] = version
        metadata["metadata-log"].append({"metadata-file": previous})
        location = f"{home}/{version:05}-x.metadata.json"
        lake.warehouse.put(home, json.dumps(metadata), location.rpartition("/")[2])
    if moves_pointer:
        lake.desk.sql(
            f"UPDATE TABLE_PARAMS SET PARAM_VALUE = '{location}' WHERE PARAM_KEY = 'metadata_location';"
            f"INSERT INTO TABLE_PARAMS VALUES ({lake.table.id}, 'previous_metadata_location', '{previous}')"
        )
    age(lake.warehouse.files, 1)
    return location


def add_lost_delete_file(lake):
    def add(records):
        records.append(
            records[0] | {"data_file": records[0]["data_file"] | {"content": 1, "file_path": f"{ROOT}/gone"}}
        )

    edit_records(lake.manifest, add)


def require_all(lake):
    metadata = json.loads(lake.metadata.read_text())
    for field in metadata["schemas"][0]["fields"]:
        field["required"] = True
    lake.metadata.write_text(json.dumps(metadata))


def share(lake):
    lake.desk.sql(f"UPDATE SDS SET LOCATION = '{ROOT}/far' WHERE LOCATION LIKE '%/other'")


DAMAGE = {
    "dead pointer": ("table-format-misregistered", "does not exist", lambda lake: lake.metadata.unlink()),
    "cut metadata": ("iceberg-metadata-broken", "cannot be read", lambda lake: os.truncate(lake.metadata, 99)),
    "stale pointer": ("iceberg-metadata-broken", "2 versions", lambda lake: commit(lake, 2)),
    "lost list": ("iceberg-metadata-broken", "does not exist", lambda lake: lake.manifests.unlink()),
    "lost manifest": ("iceberg-metadata-broken", "does not exist", lambda lake: lake.manifest.unlink()),
    "cut manifest": (
        "iceberg-metadata-broken",
        "cut off",
        lambda lake: os.truncate(lake.manifest, lake.manifest.stat().st_size - 9),
    ),
    "lost data": ("iceberg-file-missing", "1 data file", lambda lake: lake.data[0].unlink()),
    "lost directory": ("iceberg-file-missing", "1 data file", lambda lake: shutil.rmtree(lake.data[0].parent)),
    "blanked data": (
        "iceberg-file-missing",
        "1 data file",
        lambda lake: lake.data[0].write_bytes(bytes(lake.data[0].stat().st_size)),
    ),
    "lost deletes": ("iceberg-file-missing", "1 delete file", add_lost_delete_file),
    "listed twice": (
        "iceberg-manifest-wrong",
        "twice",
        lambda lake: edit_records(lake.manifest, lambda rows: rows.append(rows[0])),
    ),
    "replaced": ("iceberg-manifest-wrong", "size", lambda lake: lake.data[0].write_bytes(b"other")),
    "rows": ("iceberg-manifest-wrong", "counts 5 rows", lambda lake: edit_entry(lake, record_count=5)),
    "nulls": (
        "iceberg-manifest-wrong",
        "2 NULLs",
        lambda lake: edit_entry(lake, null_value_counts=[{"key": 1, "value": 2}]),
    ),
    "bounds": (
        "iceberg-manifest-wrong",
        "n has values",
        lambda lake: edit_entry(lake, upper_bounds=[{"key": 4, "value": bytes(8)}]),
    ),
    "required": ("iceberg-column-misread", "n has 1 NULL", require_all),
    "unmapped": (
        "iceberg-column-misread",
        "user_id",
        lambda lake: edit_text(lake.metadata, r"\"user_id\"", r"\"User_Id\""),
    ),
    "rescaled": (
        "iceberg-column-misread",
        "another scale",
        lambda lake: edit_text(lake.metadata, "(18, 2)", "(18, 4)"),
    ),
    "left out": (
        "iceberg-files-astray",
        "in no snapshot",
        lambda lake: lake.warehouse.put(lake.table, orders(), "dt=1/sub/a"),
    ),
    "shared": ("iceberg-files-astray", "shop.other", share),
}


def errors(lake):
    return [each for each in lake.desk.check("shop.orders")["findings"] if each["severity"] != "note"]


@pytest.mark.parametrize("name", DAMAGE)
def test_each_kind_of_damage_is_found(lake, name):
    rule, words, damage = DAMAGE[name]
    assert errors(lake) == []
    damage(lake)
    assert any(each["rule"] == rule and words in each["message"] for each in errors(lake)), errors(lake)


def test_what_a_writer_at_work_leaves_is_no_damage(lake):
    commit(lake, 1)
    lake.warehouse.put(lake.table, orders(), "data/dt=1/uncommitted.parquet")
    lake.warehouse.put(lake.table, b"", "dt=1/empty")
    assert errors(lake) == []


def test_a_copy_of_the_metastore_that_is_behind_raises_no_alarm(lake):
    commit(lake, 3)
    age(lake.warehouse.files, 0)
    lake.manifests.unlink()
    report = lake.desk.check("shop.orders")
    assert report["findings"] == [] and "has changed since" in report["not_checked"][0]["reason"]


def test_a_later_format_is_not_called_damaged(lake):
    edit_text(lake.metadata, '"format-version": 2', '"format-version": 9')
    report = lake.desk.check("shop.orders")
    assert report["findings"] == [] and "format version 9" in report["not_checked"][0]["reason"]


@pytest.mark.parametrize(
    ("lost", "version", "words"),
    [
        (["00003-x.metadata.json"], 2, "after that file"),
        (["snap-3.avro"], 2, "loses the commits 3 (append"),
        (["snap-3.avro", "snap-2.avro"], 1, "and 3 (append"),
    ],
)
def test_the_pointer_goes_back_to_sound_metadata_only_when_asked(lake, lost, version, words):
    commit(lake, 4)  # The last is an attempt that failed.
    commit(lake, 3, moves_pointer=True)
    for name in lost:
        (lake.warehouse.path(lake.table) / "metadata" / name).unlink()
    desk, start = lake.desk, contents(lake.desk.metastore)
    unasked = desk.plan("repair")
    assert unasked["steps"] == [] and words in reasons(unasked)
    assert words in desk.plan("repair", "shop.orders")["tables"][0]["details"][0]
    desk.apply("--offline")
    assert pointer_of(desk, "shop.orders").endswith(f"/0000{version}-x.metadata.json")
    assert errors(lake) == [] and desk.plan("repair", "shop.orders")["steps"] == []
    desk.undo()
    assert contents(desk.metastore) == start


def test_a_stale_pointer_goes_forward_and_a_hopeless_one_stays(lake):
    newest = commit(lake, 3)
    assert finding(lake.desk.check("shop.orders"), "iceberg-metadata-broken")["path"] == newest
    assert "gains the commits" in lake.desk.plan("repair", "shop.orders")["tables"][0]["cautions"][0]
    lake.desk.apply("--offline")
    assert pointer_of(lake.desk, "shop.orders") == newest
    lake.manifest.unlink()
    assert "no other metadata" in reasons(lake.desk.plan("repair", "shop.orders"))


@pytest.mark.parametrize("rows", [3, 400_000])
def test_the_columns_of_avro_files_are_judged_and_the_rows_of_small_ones(warehouse, rows):
    fields = [{"name": "userId", "type": "int"}]
    with (warehouse.path(warehouse.table("shop.orders", "userid int", "avro")) / "0").open("wb") as file:
        fastavro.writer(file, {"type": "record", "name": "r", "fields": fields}, [{"userId": 1 << 20}] * rows)
    desk = Desk.on_snapshot(warehouse)
    desk.plan(*MIGRATE)
    desk.apply("--offline")
    assert desk.check()["findings"] == []
    metadata = warehouse.path(pointer_of(desk, "shop.orders"))
    edit_text(metadata, "userId", "userid")
    edit_entry(SimpleNamespace(manifest=next(metadata.parent.glob("*-m0.avro"))), record_count=1)
    found = sorted(each["rule"] for each in desk.check()["findings"])
    assert found == ["iceberg-column-misread"] + ["iceberg-manifest-wrong"] * (rows == 3)
