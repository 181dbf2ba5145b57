#pragma once

namespace hivemend {

/// How an engine runs statements, where the versions of Hive or of Spark differ.
struct DdlBehaviour {
  bool is_modelled = false;  ///< `preview --as` takes it.
  bool has_cascade = false;

  bool location_needs_file_system = false;
  bool writes_orc_column_names = true;
  bool takes_fraction_for_double = false;  ///< A literal such as 0.00.
  bool misspells_collection_key = true;    ///< ROW FORMAT DELIMITED stores `colelction.delim`.
  bool guards_schema_evolution = false;    ///< By hive.exec.schema.evolution.
  bool guards_parquet_replace = false;     ///< REPLACE COLUMNS of a partitioned table then needs CASCADE.
  bool replaces_orc_columns = false;
  bool refuses_avro_column_changes = false;
  bool guards_bucket_columns = false;
  bool alters_partitions_in_any_database = true;  ///< And not only in the current one.
  bool selects_into_any_table = false;            ///< CREATE TABLE AS SELECT makes external and partitioned tables.

  bool has_indexes = true;
  bool acid_needs_buckets = true;
  bool changes_rows_of_acid = true;  ///< By UPDATE, DELETE and MERGE.

  bool has_alter_column = false;
  bool alter_table_renames_view = false;
  bool fails_on_missing_files = false;  ///< A rename or a new location opens the table.
  bool unsets_missing_property = false;
  bool is_athenas = false;             ///< All tables are external, and many of Hive's statements are missing.
  bool like_tracks_partitions = true;  ///< CREATE TABLE LIKE keeps spark.sql.partitionProvider.
  /// The default of spark.sql.legacy.createHiveTableByDefault; null if it has no such setting.
  const char* creates_hive_table_by_default = nullptr;
};

}  // namespace hivemend
