#include "scan/directory_marks.h"

#include <algorithm>

#include "formats/data_file.h"
#include "formats/text/lines.h"
#include "model/table_kind.h"
#include "storage/listing.h"
#include "storage/objects/object_tree.h"

namespace hivemend {
namespace {

/// The table format that a directory or file of this path below a table is the mark of; empty if none.
std::string_view FormatMarkedBy(std::string_view suffix) {
  const std::vector<std::string_view> names = Split(suffix, '/');
  for (std::size_t i = 0; i + 1 < names.size(); ++i) {
    if (const TableKind kind = KindMarkedBy(names[i]); kind != TableKind::kPlain) return NameOf(kind);
    if (names[i] == "_spark_metadata") return "Spark's streaming sink";
    if (names[i] == "metadata" && (names[i + 1].contains(".metadata.json") || names[i + 1] == "version-hint.text"))
      return NameOf(TableKind::kIceberg);
    if (names[i] == "schema" && names[i + 1].starts_with("schema-")) return NameOf(TableKind::kPaimon);
  }
  return "";
}

/// As Spark, Flink, Kafka Connect and libraries of machine learning name what they will read again.
bool IsNameOfState(std::string_view directory) {
  const std::string name = Lower(directory);
  const auto starts = [&](std::string_view start) { return name.starts_with(start); };
  return !name.contains('=') &&
         (Contains({"offsets", "commits", "state", "shared", "taskowned", "stages", "metadata", "model", "models",
                    "variables", "conf", "config", "lib", "+tmp"},
                   name) ||
          name.contains("checkpoint") ||
          std::ranges::any_of(std::array{"chk-", "ckpt", "savepoint", "rdd-", "receivedblock"}, starts));
}

/// What jobs leave beside their rows.
bool IsJobMarker(std::string_view name) {
  return name.ends_with(".crc") || name.ends_with(kFolderSuffix) || name.starts_with("_committed_") ||
         name.starts_with("_started_") ||
         Contains({"_SUCCESS", "_metadata", "_common_metadata", "_orc_acid_version", "_empty", "_dummy", ".keep",
                   ".DS_Store"},
                  name);
}

enum class Look : std::uint8_t { kRows, kUnclear, kOther };

Look LookOf(std::string_view file) {
  std::string name = Lower(file);
  if (CodecBySuffix(name) != Codec::kNone || name.ends_with(".tmp") || name.ends_with("._copying_"))
    name.erase(name.rfind('.'));
  const std::string ending = name.contains('.') ? name.substr(name.rfind('.') + 1) : "";
  if (name.starts_with("model.") || name.starts_with("config") || name.starts_with("readme")) return Look::kOther;
  if (Contains({"parquet", "parq", "orc", "avro", "csv", "tsv", "psv", "txt", "json", "jsonl", "ndjson", "seq", "rc"},
               ending))
    return Look::kRows;
  const bool is_counter =
      ending.empty() || AllDigits(ending) || (ending[0] == 'c' && AllDigits(ending.substr(1))) || ending == "dat";
  if (!is_counter) return Look::kOther;
  const bool is_engines =
      name.starts_with("part-") || name.starts_with("bucket_") || (name.size() > 7 && AllDigits(name.substr(0, 6)));
  return is_engines ? Look::kRows : Look::kUnclear;
}

Result<bool> HoldsRows(const Address& directory, const InventoryItem& item) {
  HM_ASSIGN(const std::unique_ptr<InputFile> file, directory.store->Open(directory.path + item.suffix, item.size));
  HM_ASSIGN(const std::string head, file->Read(0, std::min<std::uint64_t>(item.size, 2)));
  HM_ASSIGN(const Container container, SniffContainer(*file, item.suffix));
  return container != Container::kUnknown && head != "#!" && head != "PK";
}

}  // namespace

Result<std::string_view> FormatAt(const Address& directory, const std::vector<Entry>& entries) {
  for (const Entry& entry : entries) {
    if (!entry.is_directory) continue;
    if (const std::string_view format = FormatMarkedBy(entry.name + "/"); !format.empty()) return format;
    if (entry.name != "metadata" && entry.name != "schema") continue;
    HM_ASSIGN(const std::vector<Entry> inner, directory.Child(entry.name).List());
    for (const Entry& each : inner) {
      if (const std::string_view format = FormatMarkedBy(entry.name + "/" + each.name); !format.empty()) return format;
    }
  }
  return "";
}

std::string_view FormatWithin(const Inventory& inventory) {
  for (const InventoryItem& item : inventory) {
    if (const std::string_view format = FormatMarkedBy(item.suffix); !format.empty()) return format;
  }
  return "";
}

Result<std::string> WhatIsNotTableData(const Address& directory, const Inventory& inventory) {
  bool has_rows = false;
  for (const InventoryItem& item : inventory) {
    std::string path = std::string(BaseName(directory.path)) + item.suffix;
    const std::vector<std::string_view> names = Split(path, '/');
    if (item.IsDirectory() || std::ranges::any_of(names, IsStagingName)) continue;
    if (std::any_of(names.begin(), names.end() - 1, IsNameOfState)) return path;
    if (IsJobMarker(names.back())) continue;
    const Look look = std::any_of(names.begin() + 1, names.end(), IsHiddenName) ? Look::kOther : LookOf(names.back());
    HM_ASSIGN(const bool holds_rows,
              look == Look::kUnclear && item.size > 0 ? HoldsRows(directory, item) : look != Look::kOther);
    if (!holds_rows) return path;
    has_rows = true;
  }
  // Alone, that is a savepoint of Flink's, and no summary of Parquet files.
  const auto summary =
      std::ranges::find(inventory, "_metadata", [](const InventoryItem& each) { return BaseName(each.suffix); });
  return has_rows || summary == inventory.end() ? "" : std::string(BaseName(directory.path)) + summary->suffix;
}

}  // namespace hivemend
