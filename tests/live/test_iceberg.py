"""Real Spark, Trino and pyiceberg read and write what was migrated."""

import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from iceberg import misread_by, misread_by_pyiceberg, outcome_of_sparks_migrate
from migrating import AGREED, MIGRATE, random_table, verdicts_of

SEED = int(os.environ.get("HIVEMEND_SEED", "1"))
TABLES = int(os.environ.get("HIVEMEND_SEEDS", "10"))


def random_tables(warehouse, count=TABLES):
    return [random_table(warehouse, f"lake.t{number}", f"{SEED}/{number}") for number in range(count)]


def test_random_tables_give_their_rows_as_written(lake, warehouse):
    tables = random_tables(warehouse)
    desk = lake.load(warehouse)
    verdicts = verdicts_of(desk.plan(*MIGRATE, *AGREED))
    desk.apply("--offline")
    pointers = lake.pointers()
    migrated = [known for known in tables if known.name in pointers]
    print(
        Counter(each["verdict"] for each in verdicts.values()),
        *(f"{name}: {each['reason']}" for name, each in verdicts.items() if each["reason"]),
        sep="\n",
    )
    with ThreadPoolExecutor() as pool:
        readers = {
            "spark": pool.submit(
                lambda: {each.name: misread_by(lake.spark, each, each.name, True) for each in migrated}
            ),
            "trino": pool.submit(
                lambda: {each.name: misread_by(lake.trino, each, f"iceberg.{each.name}", False) for each in migrated}
            ),
            "pyiceberg": pool.submit(
                misread_by_pyiceberg, {pointers[each.name]: each for each in migrated if each.format == "parquet"}
            ),
        }
    wrong = [
        f"{reader} {known.name} {known.format} {known.habits} {list(map(str, known.columns))} {faults[0]}"
        for known in migrated
        for reader, answers in readers.items()
        if (faults := answers.result().get(known.name))
    ]
    assert not wrong, "\n".join(wrong)
    assert len(migrated) >= 0.7 * len(tables)
    assert [each for each in desk.check()["findings"] if each["table"] in pointers] == []


def test_what_sparks_own_migrate_does_is_foreseen(lake, warehouse):
    tables = random_tables(warehouse)
    verdicts = verdicts_of(lake.load(warehouse).plan(*MIGRATE))
    missed = [
        f"{known.name} {known.format} {known.habits} {list(map(str, known.columns))} {real} for {foreseen}"
        for known in tables
        for real, foreseen in [(outcome_of_sparks_migrate(lake.spark, known), verdicts[known.name]["spark_migrate"])]
        if not foreseen or real[0] != foreseen["outcome"]
    ]
    print(len(missed), "of", len(tables), "missed", *missed, sep="\n")
    assert len(missed) <= len(tables) // 100
