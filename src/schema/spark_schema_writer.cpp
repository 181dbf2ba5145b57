#include <algorithm>

#include "base/json.h"
#include "schema/spark_schema.h"
#include "types/type_parser.h"

namespace hivemend {
namespace {

/// What fits PARAM_VALUE before Hive 2.2, and where Spark itself cuts.
constexpr std::size_t kPartSize = 4000;

Result<Json> SparkType(const Type& type);

bool HasSizedText(const Type& type) {
  return type.kind == Kind::kChar || type.kind == Kind::kVarchar ||
         std::ranges::any_of(type.children, HasSizedText, &Field::type);
}

Result<Json> SparkField(const Field& field, Json metadata) {
  HM_ASSIGN(Json type, SparkType(field.type));
  return Json::Object{
      {"name", field.name}, {"type", std::move(type)}, {"nullable", true}, {"metadata", std::move(metadata)}};
}

Result<Json> SparkType(const Type& type) {
  const std::map<Kind, const char*> renamed{{Kind::kTinyint, "byte"}, {Kind::kSmallint, "short"},
                                            {Kind::kInt, "integer"},  {Kind::kBigint, "long"},
                                            {Kind::kChar, "string"},  {Kind::kVarchar, "string"}};
  if (renamed.contains(type.kind)) return renamed.at(type.kind);
  if (type.kind <= Kind::kTimestamp) return ToString(type);
  if (!type.IsNested() || type.kind == Kind::kUnion) return Unsupported("Spark has no type {}", ToString(type));
  Json::Array parts;
  for (const Field& child : type.children) {
    HM_ASSIGN(parts.emplace_back(),
              type.kind == Kind::kStruct ? SparkField(child, Json::Object()) : SparkType(child.type));
  }
  if (type.kind == Kind::kArray)
    return Json::Object{{"type", "array"}, {"elementType", parts[0]}, {"containsNull", true}};
  if (type.kind == Kind::kStruct) return Json::Object{{"type", "struct"}, {"fields", std::move(parts)}};
  return Json::Object{{"type", "map"}, {"keyType", parts[0]}, {"valueType", parts[1]}, {"valueContainsNull", true}};
}

Json Replaced(const Json& object, std::string_view key, Json value) {
  Json::Object members = object.Members();
  const auto found = std::ranges::find(members, key, &Json::Object::value_type::first);
  (found == members.end() ? members.emplace_back(key, Json()) : *found).second = std::move(value);
  return members;
}

Result<Json> FieldFor(const Field& column, const std::string& comment, const Json& old_fields,
                      const Fields& old_columns) {
  const auto old = std::ranges::find_if(
      old_fields.Items(), [&](const Json& each) { return EqualsIgnoringCase(each["name"].AsString(), column.name); });
  const bool existed = old != old_fields.Items().end();
  const std::optional<std::size_t> place = FindField(old_columns, column.name);
  if (existed && place && SameFields(AsSparkKeepsThem({old_columns[*place]}), AsSparkKeepsThem({column})) &&
      (!HasSizedText(old_columns[*place].type) || SameType(old_columns[*place].type, column.type))) {
    if (comment.empty() || (*old)["metadata"]["comment"].AsString() == comment) return *old;
    return Replaced(*old, "metadata", Replaced((*old)["metadata"], "comment", comment));
  }
  Json metadata = Json::Object();
  if (!comment.empty()) metadata.Set("comment", comment);
  for (const char* note : {"HIVE_TYPE_STRING", "__CHAR_VARCHAR_TYPE_STRING"}) {  // Spark 2's, and Spark 3's.
    if (HasSizedText(column.type)) metadata.Set(note, ToString(column.type));
  }
  return SparkField({existed ? (*old)["name"].AsString() : column.name, column.type}, std::move(metadata));
}

Result<Json> MappedType(const Json& type, const ColumnSource& source) {
  if (source.becomes) return SparkType(*source.becomes);
  const ColumnMapping& mapping = source.children;
  if (mapping.empty()) return type;
  const std::string& kind = type["type"].AsString();
  if (kind != "struct") {
    const Strings keys = kind == "map" ? Strings{"keyType", "valueType"} : Strings{"elementType"};
    if (keys.size() != mapping.size() || type[keys[0]].IsNull()) return Invalid("it is of another shape");
    Json mapped = type;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      HM_ASSIGN(Json part, MappedType(type[keys[i]], mapping[i]));
      mapped = Replaced(mapped, keys[i], std::move(part));
    }
    return mapped;
  }
  Json::Array fields;
  for (const ColumnSource& each : mapping) {
    if (each.from >= type["fields"].Items().size()) return Invalid("it has fewer fields");
    HM_ASSIGN(const Json old, each.from ? type["fields"].Items()[*each.from] : SparkField({}, Json::Object()));
    HM_ASSIGN(Json part, MappedType(old["type"], each));
    fields.push_back(Replaced(Replaced(old, "name", each.name), "type", std::move(part)));
  }
  return Replaced(type, "fields", std::move(fields));
}

}  // namespace

std::optional<std::string> MappedSparkSchema(std::string_view json, const ColumnMapping& mapping) {
  const Result<Json> mapped =
      Json::Parse(json).and_then([&](const Json& old) { return MappedType(old, {.children = mapping}); });
  return mapped ? std::optional(mapped->Dump()) : std::nullopt;
}

bool HoldsSparkSchema(std::string_view key) {
  if (!key.starts_with(kSparkSchemaKey)) return false;
  key.remove_prefix(kSparkSchemaKey.size());
  return key.empty() || key == ".numParts" || key.starts_with(".part.");
}

Result<Parameters> SparkSchemaParameters(const Table& table) {
  const std::string key(kSparkSchemaKey);
  std::string old_text(Lookup(table.parameters, key));
  for (int i = 0; !table.parameters.contains(key) && table.parameters.contains(fmt::format("{}.part.{}", key, i)); ++i)
    old_text += Lookup(table.parameters, fmt::format("{}.part.{}", key, i));
  const Json old = Json::Parse(old_text).value_or(Json());
  SparkSchema known = ReadSparkSchema(table.parameters).value_or(std::nullopt).value_or(SparkSchema());
  known.columns.append_range(known.partition_keys);

  Json::Array fields;
  for (const ColumnList* list : {table.storage->columns.get(), table.partition_keys.get()}) {
    for (std::size_t i = 0; i < list->fields.size(); ++i) {
      HM_ASSIGN(fields.emplace_back(),
                FieldFor(list->fields[i], list->records[i].comment, old["fields"], known.columns));
    }
  }
  // Escapes fit any database's character set, and can be cut anywhere.
  const std::string text = Json(Json::Object{{"type", "struct"}, {"fields", std::move(fields)}}).DumpAscii();
  if (table.parameters.contains(key) && text.size() <= kPartSize) return Parameters{{key, text}};
  Parameters parts;
  for (std::size_t at = 0; at < text.size(); at += kPartSize)
    parts[fmt::format("{}.part.{}", key, at / kPartSize)] = text.substr(at, kPartSize);
  parts[key + ".numParts"] = std::to_string((text.size() + kPartSize - 1) / kPartSize);
  return parts;
}

}  // namespace hivemend
