"""A server is read only as far as a script needs, and must still give what its whole dump gives."""

import json

import pytest

from cluster import CORPUS, PASSWORD
from harness import alarms, run

SCRIPT = """
ALTER TABLE healthy.orc_coln_right_order CHANGE order_id oid STRING;
ALTER TABLE cascade.text_added_not_rewritten CHANGE user_id user_id STRING FIRST CASCADE;
ALTER TABLE split_path.saved_never_renamed RENAME TO split_path.moved;
DROP TABLE field.shared_location_managed;
CREATE TABLE healthy.empty_table (id INT);
"""
LOAD = """INSERT INTO healthy.parquet_column_added_with_cascade PARTITION (dt)
SELECT * FROM cascade.text_added_not_rewritten"""


@pytest.mark.parametrize("kind", ["thrift", "mysql"])
def test_a_preview_from_a_server_is_that_of_its_dump(corpus_thrift, corpus_in, corpus, tmp_path, kind):
    (tmp_path / "load.sql").write_text(LOAD)
    server, name = corpus_in("mysql", "2.3")
    options = "preview", "-e", SCRIPT, "--map", corpus.mapping, "--sql-dir", tmp_path, "--format", "json"
    where = corpus_thrift("2.3").uri if kind == "thrift" else server.url(name)
    live, dumped = (json.loads(run(*options, "-m", each, env=PASSWORD).stdout) for each in (where, CORPUS))
    assert live["complete"] and live["findings"] == dumped["findings"]
    assert {rule for _, rule in alarms(live)} >= {
        "view-broken",
        "values-shifted",
        "insert-columns-reordered",
        "path-location-split",
        "location-shared",
        "statement-refused",
    }
