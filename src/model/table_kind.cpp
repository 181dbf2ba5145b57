#include "model/table_kind.h"

#include <array>
#include <utility>

namespace hivemend {

namespace {

/// A crawler also catalogs databases and streams, whose location is no path.
bool IsGlueConnection(const Table& table) {
  return table.is_in_glue &&
         (table.parameters.contains("connectionName") || table.location.starts_with("arn:") ||
          (!table.location.contains('/') && (!table.location.empty() || table.storage->input_format.empty())));
}

bool IsStockClass(std::string_view name) {
  return name.starts_with("org.apache.hadoop.mapred.") || name.starts_with("org.apache.hadoop.hive.serde2.lazy.") ||
         name.starts_with("org.apache.hadoop.hive.ql.io.parquet.") ||
         name.starts_with("org.apache.hadoop.hive.ql.io.orc.");
}

}  // namespace

std::string SparkProvider(const Table& table) {
  std::string provider = Lower(Lookup(table.parameters, "spark.sql.sources.provider"));
  if (provider == "hive") return "";
  if (provider.starts_with("org.apache.spark.sql.") || provider.starts_with("com.databricks.spark.")) {
    for (const char* name : {"parquet", "orc", "json", "csv", "avro"}) {
      if (provider.contains(name)) return name;
    }
  }
  return provider;
}

TableKind KindOf(const Table& table) {
  if (table.type == "VIRTUAL_VIEW") return TableKind::kView;
  const std::string provider = SparkProvider(table);
  const std::string_view handler = Lookup(table.parameters, "storage_handler");
  // Teams use this parameter for their own labels, such as daily_delta, so only a format's exact name counts.
  std::string declared = Lower(Trim(Lookup(table.parameters, "table_type")));
  if (!declared.empty() && !Contains({"iceberg", "delta", "hudi", "paimon"}, declared)) declared.clear();
  std::string marks = Lower(provider + " " + std::string(handler) + " " + declared);
  for (const std::string* name : {&table.storage->input_format, &table.storage->serde}) {
    if (!IsStockClass(*name)) marks += " " + Lower(*name);
  }
  if (marks.contains("iceberg")) return TableKind::kIceberg;
  if (marks.contains("delta")) return TableKind::kDelta;
  if (marks.contains("hudi") || marks.contains("hoodie")) return TableKind::kHudi;
  if (marks.contains("paimon")) return TableKind::kPaimon;
  if (!handler.empty() || IsTrue(table.parameters, "is_generic") || table.parameters.contains("flink.connector") ||
      IsGlueConnection(table)) {
    return TableKind::kStorageHandler;
  }
  if (IsTrue(table.parameters, "transactional")) return TableKind::kAcid;
  if (provider.empty()) return TableKind::kPlain;
  // Any other provider is a connector, such as JDBC or Kafka.
  if (!Contains({"parquet", "orc", "json", "csv", "avro", "text"}, provider)) return TableKind::kStorageHandler;
  return table.storage->input_format.contains("SequenceFile") ? TableKind::kSparkOnly : TableKind::kPlain;
}

std::string_view NameOf(TableKind kind) {
  constexpr std::array kNames{"plain", "spark-only", "view",   "acid",           "iceberg",
                              "delta", "hudi",       "paimon", "storage-handler"};
  return kNames.at(std::to_underlying(kind));
}

bool HasPlaceholderLocation(const Table& table) { return table.location.contains("-__PLACEHOLDER__"); }

TableKind KindMarkedBy(std::string_view directory_name) {
  if (directory_name == "_delta_log") return TableKind::kDelta;
  if (directory_name == ".hoodie") return TableKind::kHudi;
  for (const std::string_view prefix : {"base_", "delta_", "delete_delta_"}) {
    // Write ids are padded to seven digits or more, which sets them apart from delta_2024, and are no day or hour.
    if (!directory_name.starts_with(prefix)) continue;
    const std::vector<std::string_view> ids = Split(directory_name.substr(prefix.size()), '_');
    const auto is_write_id = [&](std::string_view id) {
      return id.size() >= 7 && AllDigits(id) && (id.size() == 7 || ids.size() > 2 || !id.starts_with("20"));
    };
    if (is_write_id(ids[0]) && (prefix == "base_" || (ids.size() > 1 && is_write_id(ids[1])))) return TableKind::kAcid;
  }
  return TableKind::kPlain;
}

}  // namespace hivemend
