#include "catalog/glue/glue_objects.h"

#include <algorithm>

#include "base/base64.h"
#include "catalog/catalog_writer.h"
#include "model/partition_name.h"

namespace hivemend {
namespace {

constexpr const char* kDescriptor = "StorageDescriptor";

Json Only(const Json& object, const Strings& keys) {
  Json::Object members = object.Members();
  std::erase_if(members, [&](const auto& each) { return !Contains(keys, each.first) || each.second.IsNull(); });
  return members;
}

/// A column's own parameters go with it, so that an undo can bring them back.
std::string GlueListOf(const Json& columns) {
  Json::Array list;
  for (const Json& column : columns.Items()) {
    const Json& comment = column["Comment"];
    list.push_back(ColumnJson(column["Name"].AsString(), column["Type"].AsString(),
                              comment.IsString() ? std::optional<std::string_view>(comment.AsString()) : std::nullopt,
                              std::ssize(list), list.size()));
    if (column["Parameters"].IsObject()) list.back().Set(kColumnExtras, ToBase64(column["Parameters"].Dump()));
  }
  return Json(std::move(list)).Dump();
}

/// Each keeps what Hive lacks from the old column of its name or, if it is a renamed one, of its place.
Json GlueColumnsFrom(std::string_view text, const Json::Array& old) {
  const Json list = Json::Parse(text).value_or(Json());
  const auto find = [](const Json::Array& columns, std::string_view key, const Json& name) {
    return std::ranges::find_if(
        columns, [&](const Json& each) { return EqualsIgnoringCase(each[key].AsString(), name.AsString()); });
  };
  Json::Array columns;
  for (const Json& wanted : list.Items()) {
    auto heir = find(old, "Name", wanted["name"]);
    if (heir == old.end() && old.size() == list.Items().size() &&
        find(list.Items(), "name", old[columns.size()]["Name"]) == list.Items().end())
      heir = old.begin() + std::ssize(columns);
    Json column =
        WithMember(WithMember(heir == old.end() ? Json() : *heir, "Name", wanted["name"]), "Type", wanted["type"]);
    if (wanted["comment"].IsString() || !column["Comment"].AsString().empty())
      column = WithMember(column, "Comment", wanted["comment"]);
    if (wanted[kColumnExtras].IsString())
      column = WithMember(column, "Parameters",
                          FromBase64(wanted[kColumnExtras].AsString()).and_then(Json::Parse).value_or(Json()));
    columns.push_back(std::move(column));
  }
  return columns;
}

State GlueStateOf(const Json& object) {
  const Json& storage = object[kDescriptor];
  State state{{state::kExists, "true"},
              {state::kColumns, GlueListOf(storage["Columns"])},
              {state::kLocation, storage["Location"].AsString()},
              {state::kInputFormat, storage["InputFormat"].AsString()},
              {state::kSerde, storage["SerdeInfo"]["SerializationLibrary"].AsString()},
              {state::kBuckets, std::to_string(storage["NumberOfBuckets"].AsInteger())}};
  for (const auto& [key, value] : GlueParameters(storage["SerdeInfo"]["Parameters"])) state[SerdeField(key)] = value;
  for (const auto& [key, value] : GlueParameters(object["Parameters"])) state[state::kParameter + key] = value;
  return state;
}

/// Null removes the member at the end of the path.
Json WithAt(const Json& object, std::span<const std::string> path, const Json& value) {
  return WithMember(object, path[0], path.size() == 1 ? value : WithAt(object[path[0]], path.subspan(1), value));
}

/// Where an object keeps a field; empty if it keeps it elsewhere, or not at all.
Strings GluePathOf(const Json& object, const std::string& field) {
  const std::string key = field.substr(field.find(':') + 1);
  if (field == state::kLocation) return {kDescriptor, "Location"};
  if (field == state::kInputFormat) return {kDescriptor, "InputFormat"};
  if (field == state::kOutputFormat) return {kDescriptor, "OutputFormat"};
  if (field == state::kType) return {"TableType"};
  if (field == state::kSerde) return {kDescriptor, "SerdeInfo", "SerializationLibrary"};
  if (field.starts_with(state::kParameter)) return {"Parameters", key};
  if (field.starts_with(state::kSkewed)) return {kDescriptor, "SkewedInfo", "SkewedColumnValueLocationMaps", key};
  if (!field.starts_with(state::kSerdeParameter)) return {};
  for (const auto& [spelt, value] : object[kDescriptor]["SerdeInfo"]["Parameters"].Members()) {
    if (SerdeField(spelt) == field) return {kDescriptor, "SerdeInfo", "Parameters", spelt};
  }
  return {kDescriptor, "SerdeInfo", "Parameters", key};
}

/// For a new table or partition: without what leads to the other's files, or to its columns.
Json FormatOf(const Json& table) {
  Json storage = table[kDescriptor];
  for (const char* key : {"AdditionalLocations", "SkewedInfo", "StoredAsSubDirectories", "SchemaReference"})
    storage = WithMember(storage, key, Json());
  return storage;
}

}  // namespace

Json AboutGlueTable(const std::string& full_name, std::string_view member) {
  const auto [database, name] = SplitTableName(full_name);
  return Json::Object{{"DatabaseName", database}, {std::string(member), name}};
}

std::int64_t GlueTime(const Json& time) {
  return time.IsInteger() ? time.AsInteger() : static_cast<std::int64_t>(time.AsDouble());
}

Parameters GlueParameters(const Json& parameters) {
  Parameters found;
  for (const auto& [key, value] : parameters.Members()) found[key] = value.AsString();
  return found;
}

std::string GlueTableType(const Json& table) {
  return table["TableType"].AsString().empty() ? "EXTERNAL_TABLE" : table["TableType"].AsString();
}

Strings GlueNamesIn(const Json& columns) {
  Strings names;
  for (const Json& column : columns.Items()) names.push_back(column["Name"].AsString());
  return names;
}

Strings GlueValuesOf(const std::string& partition_name) {
  Strings values;
  for (PartitionValue& each : ParsePartitionName(partition_name)) values.push_back(std::move(each.value));
  return values;
}

State StateOfGlueTable(const Json& table) {
  State state = GlueStateOf(table);
  state.insert({{state::kCreated, std::to_string(GlueTime(table["CreateTime"]))},
                {state::kType, GlueTableType(table)},
                {state::kOwner, table["Owner"].AsString()},
                {state::kKeys, GlueListOf(table["PartitionKeys"])}});
  if (!table["ViewExpandedText"].AsString().empty()) state[state::kViewText] = table["ViewExpandedText"].AsString();
  return state;
}

State StateOfGluePartition(const Json& partition) { return GlueStateOf(partition); }

State GlueSkewedPlaces(const Json& object) {
  State state;
  for (const auto& [values, place] : object[kDescriptor]["SkewedInfo"]["SkewedColumnValueLocationMaps"].Members())
    state[state::kSkewed + values] = place.AsString();
  return state;
}

Json AsTableInput(const Json& table) {
  return Only(table, {"Name", "Description", "Owner", "LastAccessTime", "LastAnalyzedTime", "Retention", kDescriptor,
                      "PartitionKeys", "ViewOriginalText", "ViewExpandedText", "TableType", "Parameters", "TargetTable",
                      "ViewDefinition"});
}

Json AsPartitionInput(const Json& partition) {
  return Only(partition, {"Values", "LastAccessTime", kDescriptor, "Parameters", "LastAnalyzedTime"});
}

Json AsDatabaseInput(const Json& database) {
  return Only(database, {"Name", "Description", "LocationUri", "Parameters", "CreateTableDefaultPermissions",
                         "TargetDatabase", "FederatedDatabase"});
}

Json WithMember(const Json& object, std::string_view key, const Json& value) {
  Json::Object members = object.Members();
  const auto found = std::ranges::find(members, key, &Json::Object::value_type::first);
  if (found == members.end() && !value.IsNull())
    members.emplace_back(key, value);
  else if (found != members.end())
    value.IsNull() ? void(members.erase(found)) : void(found->second = value);
  return members;
}

Json WithGlueChange(Json object, const Transition& change) {
  for (const std::string& field : change.Changed()) {
    const std::optional<std::string_view> value = FieldOf(change.to, field);
    if (field == state::kColumns)
      object = WithAt(object, Strings{kDescriptor, "Columns"},
                      GlueColumnsFrom(value.value_or(""), object[kDescriptor]["Columns"].Items()));
    if (const Strings path = GluePathOf(object, field); !path.empty())
      object = WithAt(object, path, value ? Json(*value) : Json());
  }
  return object;
}

Json NewGluePartition(const Json& table, const Transition& change) {
  const Json partition = Json::Object{{"Values", GlueValuesOf(change.item)}, {kDescriptor, FormatOf(table)}};
  // A state without a format leaves the table's.
  return WithGlueChange(partition,
                        {change.item, change.to.contains(state::kSerde) ? GlueStateOf(partition) : State(), change.to});
}

Json NewGlueTable(const Json& like, const std::string& name, const State& state) {
  const bool is_view = state.contains(state::kViewText);
  Json table = Only(like, is_view ? Strings{"Owner"} : Strings{"Owner", "PartitionKeys"});
  table.Set("Name", name)
      .Set("TableType", state.at(state::kType))
      .Set(kDescriptor, is_view
                            ? Json(Json::Object{{"InputFormat", kViewInputFormat}, {"OutputFormat", kViewOutputFormat}})
                            : FormatOf(like));
  if (is_view)
    table.Set("ViewOriginalText", state.at(state::kViewText)).Set("ViewExpandedText", state.at(state::kViewText));
  State from = GlueStateOf(table);
  std::erase_if(from, [](const auto& each) { return !each.first.starts_with(state::kSerdeParameter); });
  return WithGlueChange(table, {"", from, state});
}

}  // namespace hivemend
