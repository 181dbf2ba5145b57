"""The random tables that are hardest to predict, of which an ordinary series has only a few."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from lab.cases import Case
from lab.generators.random_tables import random_cases

SERIES_LENGTH = 40_000

# How many tables to keep, by format, operation and what else sets them apart.
QUOTAS = {
    ("avro", "retype", "stale"): 36,
    ("avro", "retype", "nested"): 14,
    ("avro", "retype", "plain"): 10,
    ("json", "retype", "stale"): 10,
    ("json", "retype", "plain"): 20,
    ("orc", "retype", "nested"): 16,
    ("orc", "move", "stale"): 6,
    ("parquet", "retype", "nested"): 44,
    ("parquet", "retype", "stale"): 12,
    ("rcbinary", "move", "nested"): 16,
    ("rcbinary", "move", "plain"): 24,
    ("rcbinary", "move", "stale"): 8,
    ("rcbinary", "retype", "nested"): 8,
    ("rcbinary", "retype", "plain"): 14,
    ("rcbinary", "retype", "stale"): 6,
    ("rctext", "move", "plain"): 12,
    ("rctext", "move", "nested"): 4,
    ("rctext", "retype", "plain"): 10,
}


def rare_cases(seed: int, writers: Sequence[str]) -> Iterator[Case]:
    """Fills the quotas from the seed's series, with no pair of types twice in one quota."""
    kept: Counter[tuple[str, str, str]] = Counter()
    seen = set()
    for case in islice(random_cases(seed, writers), SERIES_LENGTH):
        group = (case.format, case.operation, _setting(case))
        retype = re.search(r"retyped from ([a-z]+)\S* to ([a-z]+)", case.story)
        novelty = (group, retype.groups() if retype else case.table)
        if kept[group] < QUOTAS.get(group, 0) and novelty not in seen and not _is_unreadable_json(case):
            kept[group] += 1
            seen.add(novelty)
            yield case


def _setting(case: Case) -> str:
    if case.traits["nested"]:
        return "nested"
    return "stale" if case.traits["partitioning"] == "no-cascade" else "plain"


def _is_unreadable_json(case: Case) -> bool:
    """Hive 2.3 loses the column types of a JSON table that it creates or alters."""
    return case.format == "json" and any(step.engine == "hive-2.3" for step in case.steps)
