import json

import pytest

from harness import DATA, SIX_ENGINES, alarms
from metastore_dump import ROOT

# The cause of each faulty table: every rule that reports it above a note.
CAUSES = {
    "partition-columns-stale": "cascade.orc_added_then_rewritten cascade.orc_type_widened_not_rewritten "
    "cascade.parquet_added_then_rewritten cascade.text_added_then_rewritten cascade.text_type_changed_then_rewritten "
    "field.parquet_column_added_from_spark reorder.parquet_partitioned_no_cascade reorder.text_partitioned_no_cascade "
    "reorder.orc_named_partitioned_no_cascade",
    "column-misbound": "reorder.orc_coln_change_first reorder.orc_coln_partitioned_cascade "
    "reorder.orc_coln_replace_columns reorder.orc_named_change_after reorder.orc_named_middle_column_dropped "
    "reorder.orc_named_partitioned_no_cascade reorder.orc_named_partitions_in_two_orders "
    "reorder.orc_named_replace_columns reorder.orc_named_same_type_swap reorder.orc_named_update_index",
    "column-reads-null": "cascade.parquet_cd_id_update_after_rename field.orc_mixed_case_names "
    "field.orc_struct_field_renamed field.parquet_column_renamed reorder.orc_named_column_renamed",
    "values-shifted": "cascade.text_cd_id_update_after_reorder reorder.text_change_first "
    "reorder.text_middle_column_dropped reorder.text_partitioned_cascade reorder.text_partitions_in_two_orders "
    "reorder.text_replace_columns reorder.text_update_index reorder.text_duplicate_index",
    "type-mismatch": "decimal_zero.zero_new_writer field.parquet_int_changed_to_decimal "
    "field.parquet_int_widened_to_bigint reorder.text_string_changed_to_int",
    "orc-decimal-lost": "decimal_zero.zero_beside_other_columns decimal_zero.zero_mixed_with_fractions "
    "decimal_zero.zero_snappy decimal_zero.zero_three_places decimal_zero.zero_uncompressed decimal_zero.zero_zlib",
    "path-location-split": "field.orc_saved_then_renamed_in_hive split_path.like_from_hive split_path.like_source "
    "split_path.partitioned_renamed_then_spark_insert split_path.renamed_in_hive split_path.renamed_then_spark_insert",
    "engine-cannot-read": "field.orc_zstd_from_spark41 field.parquet_decimal_stored_as_integer field.spark_only_json "
    "reorder.orc_coln_last_column_dropped",
    "location-shared": "field.shared_location_external field.shared_location_managed split_path.like_from_hive",
    "location-missing": "field.partition_directory_missing field.shared_location_after_drop",
    "stats-stale": "field.stale_row_count field.zero_row_count_after_spark_insert split_path.like_from_hive",
    "column-index-broken": "reorder.text_duplicate_index",
    "columns-property-conflict": "reorder.text_table_params_columns",
    "file-corrupt": "field.parquet_zero_length_file",
    "format-mismatch": "field.avro_partition_in_parquet_table",
    "partition-unregistered": "field.unregistered_partition_directory",
    "spark-schema-stale": "field.spark_schema_property_stale",
    "subdirectory-data": "field.rows_in_subdirectories",
    "text-header": "field.csv_header_line",
}


def with_verdict(corpus, verdict):
    return {table for table, case in corpus.cases.items() if case["verdict"] == verdict}


def finding_of(report, table, rule):
    (only,) = [each for each in report["findings"] if (each["table"], each["rule"]) == (table, rule)]
    return only


def test_every_faulty_table_is_reported_for_its_cause(corpus, corpus_report):
    faulty = with_verdict(corpus, "faulty")
    expected = {(table, rule) for rule, tables in CAUSES.items() for table in tables.split()}
    assert {table for table, _ in expected} == faulty
    assert {alarm for alarm in alarms(corpus_report) if alarm[0] in faulty} == expected


def test_no_healthy_table_is_reported(corpus, corpus_report):
    assert not with_verdict(corpus, "healthy") & {table for table, _ in alarms(corpus_report)}
    assert corpus_report["complete"]


def test_the_orphans_are_exactly_the_known_ones(corpus_report):
    known = {f"{ROOT}/{path}" for path in json.loads((DATA / "corpus" / "orphans.json").read_text())}
    assert {each["path"] for each in corpus_report["findings"] if each["rule"] == "orphan-data"} == known


def test_an_engine_is_said_to_fail_exactly_where_it_did(corpus, corpus_report):
    said = {
        (f["table"], e) for f in corpus_report["findings"] for e, effect in f["engines"].items() if effect == "fails"
    }
    did = {(t, e) for t, case in corpus.cases.items() for e, answer in case["answers"].items() if "error" in answer}
    assert said == {(table, engine) for table, engine in did if table not in corpus_report["recognised"]["view"]}


def test_a_finding_names_only_the_harmed_partition_and_engines(corpus_report):
    found = finding_of(corpus_report, "reorder.orc_named_partitions_in_two_orders", "column-misbound")
    assert (found["partitions"], found["partition_count"]) == (["dt=2024-05-20"], 1)
    assert found["columns"] == ["pay_amount", "user_id"]
    assert found["engines"] == {"hive-1.2": "fails", "trino-434": "fails"}
    assert "no single column order is correct for all" in found["next_step"]


def test_lost_decimals_are_counted(corpus_report):
    found = finding_of(corpus_report, "decimal_zero.zero_mixed_with_fractions", "orc-decimal-lost")
    assert (found["evidence"]["values_counted"], found["evidence"]["values_stored"]) == (4, 2)
    assert finding_of(corpus_report, "decimal_zero.all_null_old_writer", "orc-decimal-lost")["severity"] == "note"


@pytest.mark.parametrize("table", ["reorder.text_replace_columns", "reorder.text_change_first"])
def test_the_true_order_is_proposed(corpus_report, table):
    assert finding_of(corpus_report, table, "values-shifted")["evidence"]["likely_order"] == [
        "order_id",
        "user_id",
        "pay_amount",
    ]


def test_cell_values_need_the_samples_flag(on_corpus, corpus_report):
    assert "8800" not in json.dumps([each["evidence"] for each in corpus_report["findings"]])
    assert "8800000000" in on_corpus("check", "reorder.text_replace_columns", "--samples").stdout


@pytest.mark.parametrize("jobs", [1, 7])
def test_the_stored_snapshot_gives_the_same_findings_with_any_number_of_jobs(on_corpus, corpus_report, jobs):
    report = json.loads(on_corpus("check", "--engine", SIX_ENGINES, "--format", "json", "--jobs", jobs).stdout)
    of_tables = [[each for each in findings["findings"] if each["table"]] for findings in (report, corpus_report)]
    assert of_tables[0] == of_tables[1]
    assert len({each["id"] for each in report["findings"]}) == len(report["findings"])


def test_fragile_binding_is_a_warning_only_while_engines_are_assumed(on_corpus):
    assumed = on_corpus("check", "reorder.parquet_replace_columns")
    assert (assumed.returncode, "warning[binding-fragile]" in assumed.stdout) == (1, True)
    assert "presto-0.284" in assumed.stdout
    assert on_corpus("check", "reorder.parquet_replace_columns", "--engine", "hive-2.3,trino-434").returncode == 0
    flipped = on_corpus("check", "reorder.parquet_replace_columns", "--set", "trino-434:parquet_use_column_names=false")
    assert "error[column-misbound]" in flipped.stdout


@pytest.mark.exhaustive
def test_explain_answers_for_every_table(corpus, on_corpus):
    for table in corpus.cases:
        done = on_corpus("explain", table, "--engine", SIX_ENGINES)
        assert (done.returncode, table in done.stdout) == (0, True)
