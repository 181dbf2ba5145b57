#include "formats/iceberg/metadata.h"

#include <algorithm>

#include "base/codec.h"
#include "base/wording.h"
#include "formats/text/lines.h"

namespace hivemend {
namespace {

constexpr std::int64_t kLatestFormatVersion = 3;

IcebergSnapshot SnapshotFrom(const Json& json) {
  return {json["snapshot-id"].AsInteger(),
          json["timestamp-ms"].AsInteger() / 1000,
          json["summary"]["operation"].AsString(),
          json["manifest-list"].AsString(),
          json["manifests"].AsStrings(),
          json["parent-snapshot-id"].IsNull() && json["sequence-number"].AsInteger() <= 1};
}

const Json& CurrentSchema(const Json& json) {
  for (const Json& schema : json["schemas"].Items()) {
    if (schema["schema-id"].AsInteger() == json["current-schema-id"].AsInteger()) return schema;
  }
  return json["schema"];
}

Json SummaryJson(const SnapshotTotals& totals) {
  Json summary = Json::Object{{"operation", "append"}, {"engine-name", "hivemend"}};
  for (const auto& [name, number] :
       {std::pair{"data-files", totals.files.files}, {"records", totals.rows}, {"files-size", totals.files.bytes}})
    summary.Set(fmt::format("added-{}", name), std::to_string(number))
        .Set(fmt::format("total-{}", name), std::to_string(number));
  for (const char* name : {"total-delete-files", "total-position-deletes", "total-equality-deletes"})
    summary.Set(name, "0");
  return summary;
}

}  // namespace

const IcebergSnapshot* IcebergMetadata::Current() const {
  const auto found = std::ranges::find(snapshots, current_id, &IcebergSnapshot::id);
  return found == snapshots.end() ? nullptr : &*found;
}

bool IcebergMetadata::RemembersMigration() const {
  return !names.empty() && std::ranges::any_of(snapshots, &IcebergSnapshot::is_first);
}

Result<IcebergMetadata> ReadIcebergMetadata(const InputFile& file) {
  if (file.Size() > ByteStream::kMaxRecord)
    return Unsupported("it is over the limit of {}", ByteSize(ByteStream::kMaxRecord));
  HM_ASSIGN(std::string text, file.Read(0, file.Size()));
  if (const Codec codec = CodecByMagic(text); codec != Codec::kNone) {
    HM_ASSIGN(text, DecompressAll(codec, text));
  }
  HM_ASSIGN(const Json json, Json::Parse(text));
  if (json["format-version"].AsInteger() > kLatestFormatVersion)
    return Unsupported("it has format version {}", json["format-version"].AsInteger());
  if (!json["encryption-keys"].Items().empty() || json["properties"].Find("encryption.key-id") != nullptr)
    return Unsupported("the table is encrypted");
  IcebergMetadata metadata{json["table-uuid"].AsString(), json["location"].AsString(),
                           IcebergFieldsFrom(CurrentSchema(json)["fields"])};
  if (!json["format-version"].IsInteger() || !CurrentSchema(json).IsObject())
    return Invalid("it has no format version or no schema");
  for (const Json& schema : json["schemas"].Items()) {
    for (const Json& column : schema["fields"].Items())
      metadata.past_columns.emplace(column["id"].AsInteger(), Lower(column["name"].AsString()));
  }
  for (const Json& spec : json["partition-specs"].Items()) {
    for (const Json& key : spec["fields"].Items()) {
      if (key["transform"].AsString() == "identity")
        metadata.identity_keys.push_back(static_cast<int>(key["source-id"].AsInteger()));
    }
  }
  for (const auto& [key, value] : json["properties"].Members()) metadata.properties[key] = value.AsString();
  metadata.names = NameMappingFrom(Json::Parse(Lookup(metadata.properties, kNameMappingKey)).value_or(Json()));
  for (const Json& snapshot : json["snapshots"].Items()) metadata.snapshots.push_back(SnapshotFrom(snapshot));
  if (json["current-snapshot-id"].IsInteger()) metadata.current_id = json["current-snapshot-id"].AsInteger();
  if (metadata.current_id != -1 && metadata.Current() == nullptr)
    return Invalid("its current snapshot is not among its snapshots");
  for (const Json& each : json["metadata-log"].Items()) metadata.earlier.push_back(each["metadata-file"].AsString());
  return metadata;
}

std::optional<std::int64_t> MetadataVersionOf(std::string_view name) {
  if (!name.ends_with(".metadata.json") && !name.ends_with(".metadata.json.gz")) return std::nullopt;
  if (name.starts_with('v')) name.remove_prefix(1);
  return ParseInteger(name.substr(0, name.find_first_of("-.")));
}

Json NewIcebergTable::SchemaJson() const {
  IcebergFields all = columns;
  all.append_range(keys);
  return Json::Object{{"type", "struct"}, {"schema-id", 0}, {"fields", ToJson(all)}};
}

Json NewIcebergTable::SpecJson() const {
  Json::Array fields;
  for (const IcebergField& key : keys)
    fields.emplace_back(Json::Object{{"name", key.name},
                                     {"transform", "identity"},
                                     {"source-id", key.id},
                                     {"field-id", kFirstKeyId + fields.size()}});
  return fields;
}

std::string MetadataText(const NewIcebergTable& table, const std::string& manifest_list, const SnapshotTotals& totals,
                         std::int64_t now) {
  const auto only = [](Json::Object item) { return Json(Json::Array(1, Json(std::move(item)))); };
  const std::int64_t id = table.snapshot_id;
  return Json(Json::Object{{"format-version", 2},
                           {"table-uuid", table.uuid},
                           {"location", table.location},
                           {"last-sequence-number", 1},
                           {"last-updated-ms", now * 1000},
                           {"last-column-id", table.last_id},
                           {"current-schema-id", 0},
                           {"schemas", only(table.SchemaJson().Members())},
                           {"default-spec-id", 0},
                           {"partition-specs", only({{"spec-id", 0}, {"fields", table.SpecJson()}})},
                           {"last-partition-id", NewIcebergTable::kFirstKeyId + table.keys.size() - 1},
                           {"default-sort-order-id", 0},
                           {"sort-orders", only({{"order-id", 0}, {"fields", Json::Array()}})},
                           {"properties", Json::Object(table.properties.begin(), table.properties.end())},
                           {"current-snapshot-id", id},
                           {"refs", Json().Set("main", Json::Object{{"snapshot-id", id}, {"type", "branch"}})},
                           {"snapshots", only({{"sequence-number", 1},
                                               {"snapshot-id", id},
                                               {"timestamp-ms", now * 1000},
                                               {"summary", SummaryJson(totals)},
                                               {"manifest-list", manifest_list},
                                               {"schema-id", 0}})},
                           {"snapshot-log", only({{"timestamp-ms", now * 1000}, {"snapshot-id", id}})},
                           {"metadata-log", Json::Array()}})
      .Dump(1);
}

}  // namespace hivemend
