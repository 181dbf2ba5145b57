"""Previews scripts against a few tables that a first script makes."""

import json

from harness import run

TABLES = """
CREATE TABLE trips (id int, fare string) PARTITIONED BY (dt string) STORED AS ORC;
CREATE TABLE feed (id int, fare string) STORED AS ORC;
CREATE TABLE old_trips LIKE trips;
ALTER TABLE trips ADD PARTITION (dt='1');
CREATE DATABASE shop;
CREATE TABLE shop.sales (id int, fare string) STORED AS ORC;
"""
SWAPPED = "INSERT INTO feed SELECT fare, id FROM trips"


def preview(warehouse, text, name="job.sql", engine="hive-2.3", *options):
    (warehouse.folder / "tables.sql").write_text(TABLES)
    (warehouse.folder / name).write_text(text)
    return warehouse.json("preview", warehouse.folder / "tables.sql", warehouse.folder / name, "--as", engine, *options)


def preview_repository(folder, files, *options):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    done = run("preview", folder, "--empty-metastore", "--format", "json", *options)
    assert done.returncode != 2, done.stderr
    return json.loads(done.stdout)


def verdicts(report):
    """The rules of the warnings and errors, and then the reasons of what was not checked."""
    rules = [each["rule"] for each in report["findings"] if each["severity"] != "note"]
    return rules + [each["reason"] for each in report["not_checked"]]
