#include "model/state.h"

#include <algorithm>

#include "base/unicode.h"
#include "model/latin1_column.h"
#include "model/location.h"
#include "model/reader_properties.h"
#include "model/shown_parameters.h"

namespace hivemend {
namespace {

bool IsList(std::string_view field) { return field == state::kColumns || field == state::kKeys; }

bool IsParameterLike(std::string_view field, std::initializer_list<std::string_view> prefixes) {
  if (!field.starts_with(state::kParameter)) return false;
  field.remove_prefix(std::string_view(state::kParameter).size());
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return field.starts_with(prefix); });
}

std::string Normal(std::string_view field, std::string_view value) {
  if (!IsList(field)) return WithoutCredentials(FromLatin1Column(value));
  // A million partitions have the same few lists.
  constexpr std::size_t kListsRemembered = 64;
  thread_local Parameters known;
  if (const auto found = known.find(value); found != known.end()) return found->second;
  if (known.size() >= kListsRemembered) known.clear();
  std::vector<ColumnRecord> columns = ColumnsIn(value);
  for (ColumnRecord& column : columns) {
    for (std::string* text : {&column.name, &column.type, &column.comment}) *text = FromLatin1Column(*text);
  }
  return known[std::string(value)] = ColumnsField(columns);
}

std::string ListWords(std::string_view value) {
  Strings words;
  for (const ColumnRecord& column : ColumnsIn(value)) {
    const bool misnumbered = std::cmp_not_equal(column.index, words.size());
    words.push_back(column.name + " " + column.type + (misnumbered ? fmt::format(" (index {})", column.index) : ""));
  }
  return Join(words, ", ");
}

}  // namespace

Strings Transition::Changed() const {
  Strings fields;
  for (const auto& [field, value] : from) {
    if (FieldOf(to, field) != value) fields.push_back(field);
  }
  for (const auto& [field, value] : to) {
    if (!from.contains(field)) fields.push_back(field);
  }
  return fields;
}

std::optional<std::string_view> FieldOf(const State& state, std::string_view field) {
  const auto found = state.find(field);
  if (found == state.end()) return std::nullopt;
  return found->second;
}

Parameters FieldsUnder(const State& state, std::string_view prefix) {
  Parameters found;
  for (auto at = state.lower_bound(prefix); at != state.end() && at->first.starts_with(prefix); ++at)
    found.emplace(at->first.substr(prefix.size()), at->second);
  return found;
}

State Patched(State state, const Strings& fields, const State& values) {
  for (const std::string& field : fields) {
    if (const std::optional<std::string_view> value = FieldOf(values, field)) {
      state[field] = *value;
    } else {
      state.erase(field);
    }
  }
  return state;
}

std::string SerdeField(std::string_view key) {
  return EqualsIgnoringCase(key, "path") ? state::kPath : state::kSerdeParameter + std::string(key);
}

Json ColumnJson(std::string_view name, std::string_view type, std::optional<std::string_view> comment,
                std::int64_t index, std::size_t position) {
  Json column = Json::Object{{"name", name}, {"type", type}};
  if (comment) column.Set("comment", *comment);
  if (std::cmp_not_equal(index, position)) column.Set("index", index);
  return column;
}

std::string ColumnsField(const std::vector<ColumnRecord>& columns) {
  Json::Array list;
  for (const ColumnRecord& column : columns) {
    const auto comment = column.comment.empty() ? std::nullopt : std::optional<std::string_view>(column.comment);
    list.push_back(ColumnJson(column.name, column.type, comment, column.index, list.size()));
  }
  return Json(std::move(list)).Dump();
}

std::vector<ColumnRecord> ColumnsIn(std::string_view field) {
  const Json list = Json::Parse(field).value_or(Json());
  std::vector<ColumnRecord> columns;
  for (const Json& column : list.Items()) {
    columns.push_back({column["name"].AsString(), column["type"].AsString(), column["comment"].AsString(),
                       column["index"].IsInteger() ? column["index"].AsInteger() : std::ssize(columns)});
  }
  return columns;
}

Strings ColumnsInvalidated(const std::vector<ColumnRecord>& before, const std::vector<ColumnRecord>& after) {
  Strings names;
  for (const ColumnRecord& column : before) {
    const auto kept = std::ranges::find(after, column.name, &ColumnRecord::name);
    if (kept == after.end() || !EqualsIgnoringCase(kept->type, column.type)) names.push_back(column.name);
  }
  return names;
}

State StateOf(const StorageDescriptor& storage) {
  State state{{state::kExists, "true"},
              {state::kColumns, ColumnsField(storage.columns->records)},
              {state::kInputFormat, storage.input_format},
              {state::kSerde, storage.serde},
              {state::kBuckets, std::to_string(storage.buckets)}};
  for (const auto& [key, value] : storage.serde_parameters) {
    if (!HoldsSecret(key, value)) state[SerdeField(key)] = value;
  }
  return state;
}

State StateOf(const Table& table) {
  State state = StateOf(*table.storage);
  state.insert({{state::kCreated, std::to_string(table.created)},
                {state::kType, table.type},
                {state::kOwner, table.owner},
                {state::kKeys, ColumnsField(table.partition_keys->records)},
                {state::kLocation, table.location}});
  if (!table.spark_path.empty()) state[state::kPath] = table.spark_path;
  for (const auto& [key, value] : table.parameters) {
    if (!HoldsSecret(key, value)) state[state::kParameter + key] = value;
  }
  return state;
}

void Restate(StorageDescriptor& storage, const State& state) {
  storage.columns = ColumnList::From(ColumnsIn(Lookup(state, state::kColumns)));
  storage.input_format = Lookup(state, state::kInputFormat);
  storage.serde = Lookup(state, state::kSerde);
  storage.serde_parameters = FieldsUnder(state, state::kSerdeParameter);
  storage.serde_parameters.erase("path");
}

void Restate(Table& table, const State& state) {
  StorageDescriptor storage = *table.storage;
  Restate(storage, state);
  table.storage = std::make_shared<StorageDescriptor>(std::move(storage));
  table.partition_keys = ColumnList::From(ColumnsIn(Lookup(state, state::kKeys)));
  table.location = Lookup(state, state::kLocation);
  table.spark_path = Lookup(state, state::kPath);
  table.parameters = FieldsUnder(state, state::kParameter);
}

bool SameValue(std::string_view field, std::optional<std::string_view> a, std::optional<std::string_view> b) {
  return a == b || (a && b && Normal(field, *a) == Normal(field, *b));
}

bool IsStatistic(std::string_view field) {
  return field.starts_with(state::kStatistics) ||
         IsParameterLike(field,
                         {"numRows", "numFiles", "totalSize", "rawDataSize", "COLUMN_STATS_ACCURATE", "STATS_GENERATED",
                          "spark.sql.statistics.", "impala_intermediate_stats", "impala.lastComputeStatsTime"});
}

bool IsStamp(std::string_view field) {
  return field == state::kLock || field == state::kNamesake ||
         IsParameterLike(field, {"transient_lastDdlTime", "last_modified_", "impala.events.", "presto_query_id",
                                 "trino_query_id", "repl.last.id", "recordCount", "objectCount", "sizeKey",
                                 "averageRecordSize", "UPDATED_BY_CRAWLER", "CRAWL_RUN_ID"});
}

bool BearsOnReading(std::string_view field) {
  if (!field.starts_with(state::kParameter)) return field != state::kOwner && !IsStatistic(field);
  return SteersReader(field.substr(std::string_view(state::kParameter).size())) ||
         IsParameterLike(field, {"columns", "spark.sql.sources.", "avro.", "transactional", "table_type",
                                 "storage_handler", "hivemend.switching", "projection.", "storage.location.template"});
}

bool HoldsSecret(std::string_view field, std::string_view value) {
  if (IsList(field) || field.starts_with(state::kStatistics)) return false;
  return (IsSecretKey(field) && !NamesOwnerOfPlace(field)) ||
         (value.contains('=') && Lower(value).contains("password=")) ||
         (value.contains('@') && WithoutCredentials(value) != value);
}

std::string FieldWords(std::string_view field) {
  const std::size_t colon = field.find(':');
  if (colon == std::string_view::npos) return ReplaceAll(field, "_", " ");
  return fmt::format("{} {}", field.substr(0, colon), field.substr(colon + 1));
}

std::string ValueWords(std::string_view field, std::optional<std::string_view> value) {
  constexpr std::size_t kLongest = 200;
  if (!value) return "(none)";
  if (IsList(field)) return ListWords(*value);
  if (field == state::kPlace) return std::string(*value);
  // Statistics hold the lowest and highest cell.
  if (field.starts_with(state::kStatistics) || field == state::kGrants || field == state::kRecord) return "(stored)";
  if (!MayBeShown(field, *value)) return std::string(kHiddenValue);
  const std::string_view shown = FirstCharacters(*value, kLongest);
  return std::string(shown) + (shown.size() < value->size() ? "..." : "");
}

Json ToJson(const State& state) {
  Json::Object members;
  for (const auto& [field, value] : state)
    members.emplace_back(field, IsList(field) ? Json::Parse(value).value_or(Json()) : Json(value));
  return members;
}

State StateFromJson(const Json& json) {
  State state;
  for (const auto& [field, value] : json.Members()) {
    // Built anew, since an editor may have put a column's members in another order.
    Json::Array columns;
    for (const Json& column : value.Items()) {
      const auto comment =
          column["comment"].IsString() ? std::optional<std::string_view>(column["comment"].AsString()) : std::nullopt;
      columns.push_back(ColumnJson(column["name"].AsString(), column["type"].AsString(), comment,
                                   column["index"].IsInteger() ? column["index"].AsInteger() : std::ssize(columns),
                                   columns.size()));
      if (column[kColumnExtras].IsString()) columns.back().Set(kColumnExtras, column[kColumnExtras]);
    }
    state[field] = value.IsArray() ? Json(columns).Dump() : value.AsString();
  }
  return state;
}

}  // namespace hivemend
