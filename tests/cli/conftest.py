import json
import os
from collections import defaultdict
from itertools import count
from pathlib import Path

import pytest

from harness import DATA, SIX_ENGINES, Warehouse, run
from replay import Recording


def pytest_addoption(parser):
    parser.addoption("--every-nth-variant", type=int, default=1, help="run only so many of each test's parameter sets")
    parser.addoption("--every-nth-slow-variant", type=int, default=1, help="the same, for the exhaustive tests")


def pytest_collection_modifyitems(config, items):
    def stride(item):
        is_slow = item.get_closest_marker("exhaustive")
        return config.getoption("every_nth_slow_variant" if is_slow else "every_nth_variant")

    seen = defaultdict(count)
    items[:] = [item for item in items if next(seen[item.path, item.originalname]) % stride(item) == 0]


@pytest.fixture
def warehouse(tmp_path):
    return Warehouse(tmp_path)


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """128 tables made by real Hive, Spark and Trino, with each engine's answer and a model-labelled verdict."""
    return Recording(Path(os.environ["HIVEMEND"]), DATA / "corpus", tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="session")
def on_corpus(corpus):
    """Runs a command on the corpus, from its snapshot unless another metastore is given."""

    def run_on_corpus(*arguments, metastore=DATA / "snapshot-v1.db", **options):
        return run(*arguments, "-m", metastore, "--map", corpus.mapping, **options)

    return run_on_corpus


@pytest.fixture(scope="session")
def corpus_report(on_corpus, corpus):
    done = on_corpus("check", "--engine", SIX_ENGINES, "--format", "json", metastore=corpus.metastore)
    assert done.returncode == 1
    return json.loads(done.stdout)
