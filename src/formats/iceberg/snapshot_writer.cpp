#include "formats/iceberg/snapshot_writer.h"

namespace hivemend {
namespace {

// The numbers below are the field ids of Iceberg's specification, by which readers go.

/// Small enough for engines to plan in parallel, and to skip by partition.
constexpr std::size_t kManifestBytes = std::size_t{4} << 20;

Json Required(int id, std::string_view name, Json type) {
  return Json::Object{{"name", name}, {"type", std::move(type)}, {"field-id", id}};
}

Json Optional(int id, std::string_view name, Json type) {
  return std::move(Required(id, name, Json::Array{"null", std::move(type)}).Set("default", Json()));
}

Json RecordOf(std::string_view name, Json::Array fields) {
  return Json::Object{{"type", "record"}, {"name", name}, {"fields", std::move(fields)}};
}

Json ListOf(int id, Json items) {
  return Json::Object{{"type", "array"}, {"items", std::move(items)}, {"element-id", id}};
}

Json ByFieldId(int key_id, const char* value_type) {
  const Json pair = RecordOf(fmt::format("k{}_v{}", key_id, key_id + 1),
                             {Required(key_id, "key", "int"), Required(key_id + 1, "value", value_type)});
  return Json::Object{{"type", "array"}, {"items", pair}, {"logicalType", "map"}};
}

Json AvroTypeOf(const IcebergField& key) {
  const Type& type = key.type;
  if (type.kind == Kind::kDate) return Json::Object{{"type", "int"}, {"logicalType", "date"}};
  if (type.kind == Kind::kTimestamp)
    return Json::Object{{"type", "long"}, {"logicalType", "timestamp-micros"}, {"adjust-to-utc", !type.is_wall_clock}};
  if (type.kind != Kind::kDecimal) return IcebergName(type);
  return Json::Object{{"type", "fixed"},
                      {"name", fmt::format("decimal_{}", key.id)},
                      {"size", type.DecimalBytes()},
                      {"logicalType", "decimal"},
                      {"precision", type.precision},
                      {"scale", type.scale}};
}

Json EntrySchema(const IcebergFields& keys) {
  Json::Array partition;
  for (int id = NewIcebergTable::kFirstKeyId; const IcebergField& key : keys) {
    const bool is_avro_name = !IsDigit(key.name.at(0)) && std::ranges::all_of(key.name, [](char c) {
      return IsLetter(c) || IsDigit(c) || c == '_';
    });
    partition.push_back(Optional(id, is_avro_name ? key.name : fmt::format("_{}", id), AvroTypeOf(key)));
    ++id;
  }
  const Json file = RecordOf(
      "r2",
      {Required(134, "content", "int"), Required(100, "file_path", "string"), Required(101, "file_format", "string"),
       Required(102, "partition", RecordOf("r102", std::move(partition))), Required(103, "record_count", "long"),
       Required(104, "file_size_in_bytes", "long"), Optional(109, "value_counts", ByFieldId(119, "long")),
       Optional(110, "null_value_counts", ByFieldId(121, "long")),
       Optional(125, "lower_bounds", ByFieldId(126, "bytes")), Optional(128, "upper_bounds", ByFieldId(129, "bytes")),
       Optional(132, "split_offsets", ListOf(133, "long"))});
  return RecordOf("manifest_entry", {Required(0, "status", "int"), Optional(1, "snapshot_id", "long"),
                                     Optional(3, "sequence_number", "long"),
                                     Optional(4, "file_sequence_number", "long"), Required(2, "data_file", file)});
}

Json ListSchema() {
  const Json range =
      RecordOf("r508", {Required(509, "contains_null", "boolean"), Optional(518, "contains_nan", "boolean"),
                        Optional(510, "lower_bound", "bytes"), Optional(511, "upper_bound", "bytes")});
  return RecordOf("manifest_file",
                  {Required(500, "manifest_path", "string"), Required(501, "manifest_length", "long"),
                   Required(502, "partition_spec_id", "int"), Required(517, "content", "int"),
                   Required(515, "sequence_number", "long"), Required(516, "min_sequence_number", "long"),
                   Required(503, "added_snapshot_id", "long"), Required(504, "added_files_count", "int"),
                   Required(505, "existing_files_count", "int"), Required(506, "deleted_files_count", "int"),
                   Required(512, "added_rows_count", "long"), Required(513, "existing_rows_count", "long"),
                   Required(514, "deleted_rows_count", "long"), Optional(507, "partitions", ListOf(508, range))});
}

/// An optional list that is there.
template <typename Items, typename Append>
void AppendList(AvroBytes& out, const Items& items, Append append) {
  out.Long(1);
  if (!items.empty()) out.Long(std::ssize(items));
  for (const auto& item : items) append(item);
  out.Long(0);
}

AvroBytes& AppendTruth(AvroBytes& out, bool truth) { return out.Raw(std::string(1, truth ? '\1' : '\0')); }

}  // namespace

void SnapshotWriter::AddPartition(const Values& partition) {
  for (std::size_t i = 0; i < partition.size(); ++i) {
    const Value& value = partition[i];
    KeyRange& range = ranges_.at(i);
    entries_.Long(value.IsNull() ? 0 : 1);
    range.has_null = range.has_null || value.IsNull();
    if (value.IsNull()) continue;
    if (range.lowest.IsNull() || Precedes(value, range.lowest)) range.lowest = value;
    if (range.highest.IsNull() || Precedes(range.highest, value)) range.highest = value;
    if (const auto* truth = value.If<bool>()) AppendTruth(entries_, *truth);
    if (const auto* number = value.If<std::int64_t>()) entries_.Long(*number);
    if (const auto* day = value.If<Date>()) entries_.Long(day->days);
    if (const auto* time = value.If<Timestamp>()) entries_.Long(time->Microseconds());
    if (const auto* text = value.If<std::string>()) entries_.Text(*text);
    if (const auto* number = value.If<Decimal>())
      entries_.Raw(UnscaledBytes(*number, static_cast<std::size_t>(table_.keys[i].type.DecimalBytes())));
  }
}

Status SnapshotWriter::Add(const ManifestEntry& entry) {
  constexpr int kAdded = 1;
  const auto rows = static_cast<std::int64_t>(entry.rows);
  // The sequence numbers are NULL, and so come from the list.
  entries_.Long(kAdded).Long(1).Long(table_.snapshot_id).Long(0).Long(0);
  entries_.Long(0).Text(entry.path).Text(Upper(NameOf(entry.container)));
  AddPartition(entry.partition);
  entries_.Long(rows).Long(static_cast<std::int64_t>(entry.size));
  AppendList(entries_, entry.nulls, [&](const auto& each) { entries_.Long(each.first).Long(rows); });
  AppendList(entries_, entry.nulls, [&](const auto& each) { entries_.Long(each.first).Long(each.second); });
  for (const auto* bounds : {&entry.lower_bounds, &entry.upper_bounds})
    AppendList(entries_, *bounds, [&](const auto& each) { entries_.Long(each.first).Text(each.second); });
  entry.split_offsets.empty()
      ? void(entries_.Long(0))
      : AppendList(entries_, entry.split_offsets, [&](std::int64_t offset) { entries_.Long(offset); });
  for (SnapshotTotals* sum : {&open_, &totals_}) {
    sum->files.Add({1, entry.size});
    sum->rows += entry.rows;
  }
  return entries_.bytes().size() >= kManifestBytes ? CloseManifest() : Status();
}

Status SnapshotWriter::CloseManifest() {
  const Parameters about{{"schema", table_.SchemaJson().Dump()},
                         {"schema-id", "0"},
                         {"partition-spec", table_.SpecJson().Dump()},
                         {"partition-spec-id", "0"},
                         {"format-version", "2"},
                         {"content", "data"}};
  HM_ASSIGN(const std::string bytes, AvroFile(EntrySchema(table_.keys), about, open_.files.files, entries_.bytes()));
  HM_ASSIGN(const std::string location, store_(fmt::format("{}-m{}.avro", table_.uuid, manifest_count_++), bytes));
  manifests_.Text(location).Long(std::ssize(bytes)).Long(0).Long(0).Long(1).Long(1).Long(table_.snapshot_id);
  manifests_.Long(static_cast<std::int64_t>(open_.files.files))
      .Long(0)
      .Long(0)
      .Long(static_cast<std::int64_t>(open_.rows))
      .Long(0)
      .Long(0);
  std::size_t key = 0;
  AppendList(manifests_, ranges_, [&](const KeyRange& range) {
    AppendTruth(AppendTruth(manifests_, range.has_null).Long(1), false);
    for (const Value* end : {&range.lowest, &range.highest}) {
      const std::optional<std::string> bound = BoundBytes(*end, table_.keys[key].type);
      bound ? manifests_.Long(1).Text(*bound) : manifests_.Long(0);
    }
    ++key;
  });
  entries_ = {};
  open_ = {};
  ranges_.assign(ranges_.size(), {});
  return {};
}

Result<std::string> SnapshotWriter::Finish() {
  if (open_.files.files > 0) HM_TRY(CloseManifest());
  const Parameters about{
      {"snapshot-id", std::to_string(table_.snapshot_id)}, {"sequence-number", "1"}, {"format-version", "2"}};
  HM_ASSIGN(const std::string bytes, AvroFile(ListSchema(), about, manifest_count_, manifests_.bytes()));
  return store_(fmt::format("snap-{}-1-{}.avro", table_.snapshot_id, table_.uuid), bytes);
}

}  // namespace hivemend
