"""`read` and `check` against what the real engines answered. docs/lab.md says how the answers were recorded."""

import os
from pathlib import Path

import pytest

from harness import DATA
from replay import Recording

# The least share of answers that is predicted, and not `unknown`. The matrix and the edges seek out garbage.
PREDICTED = {
    "random": 0.99,
    "random-b": 0.99,
    "random-c": 0.99,
    "random-d": 0.99,
    "random-e": 0.99,
    "random-f": 0.99,
    "nested": 0.99,
    "rare": 0.99,
    "matrix": 0.97,
    "edges": 0.97,
    "ingested": 0.94,
    "random-queries": 0.99,
    "company": 0.99,
    "company-shanghai": 0.99,
}


def sets(*left_out):
    """The small sets are enough under the sanitizers."""
    names = [name for name in PREDICTED if name not in left_out]
    return [
        pytest.param(name, marks=[] if name in ("nested", "edges", "ingested") else [pytest.mark.exhaustive])
        for name in names
    ]


@pytest.fixture(scope="module", params=sets())
def recorded(request, tmp_path_factory):
    folder = DATA / "recorded" / request.param
    return request.param, Recording(Path(os.environ["HIVEMEND"]), folder, tmp_path_factory.mktemp(request.param))


def test_read_equals_every_answer_in_the_corpus(corpus):
    reads = corpus.reads()
    assert (reads.wrong, reads.unknown, len(reads.right)) == ({}, {}, 768)


def test_read_is_never_wrong_and_seldom_unknown(recorded):
    name, recording = recorded
    reads = recording.reads()
    assert list(reads.wrong) == []
    assert len(reads.right) >= PREDICTED[name] * (len(reads.right) + len(reads.unknown))


@pytest.mark.parametrize("recorded", sets("matrix", "edges", "ingested", "company", "company-shanghai"), indirect=True)
def test_check_names_the_engines_wherever_they_disagree(recorded):
    _, recording = recorded
    assert len(recording.disagreements()) > 25
    assert recording.unreported_disagreements() == {}


@pytest.mark.parametrize("recorded", ["company", "company-shanghai"], indirect=True)
@pytest.mark.exhaustive
def test_a_lifelike_warehouse_has_no_false_alarm_and_no_silent_misreading(recorded):
    _, recording = recorded
    assert {engine: recording.misjudged(engine) for engine in recording.engines} == dict.fromkeys(
        recording.engines, ([], [])
    )
