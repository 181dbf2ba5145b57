#include "schema/spark_schema.h"

#include "base/json.h"
#include "types/type_parser.h"

namespace hivemend {
namespace {

constexpr std::string_view kTypeNote = "__CHAR_VARCHAR_TYPE_STRING";

Result<Type> TypeFrom(const Json& json, int depth);

Result<Type> StructFrom(const Json& json, int depth) {
  Fields fields;
  for (const Json& field : json["fields"].Items()) {
    // Spark writes char and varchar as string, and keeps the real type aside.
    const Json& original = field["metadata"][kTypeNote];
    HM_ASSIGN(Type type, TypeFrom(original.IsString() ? original : field["type"], depth + 1));
    fields.push_back({field["name"].AsString(), std::move(type)});
  }
  return Type::StructOf(std::move(fields));
}

Result<Type> TypeFrom(const Json& json, int depth) {
  if (depth > Type::kMaxDepth) return Unsupported("it is nested deeper than {} levels", Type::kMaxDepth);
  if (json.IsString()) return ParseType(json.AsString().substr(0, json.AsString().find(" collate ")));
  const std::string& kind = json["type"].AsString();
  if (kind == "struct") return StructFrom(json, depth);
  if (kind == "udt") return TypeFrom(json["sqlType"], depth + 1);
  if (kind == "array") return TypeFrom(json["elementType"], depth + 1).transform(Type::ArrayOf);
  if (kind != "map") return Invalid("'{}' is not a type", kind);
  HM_ASSIGN(Type key, TypeFrom(json["keyType"], depth + 1));
  HM_ASSIGN(Type value, TypeFrom(json["valueType"], depth + 1));
  return Type::MapOf(std::move(key), std::move(value));
}

/// The values of `<schema>.<item>.0`, `.1` and so on, as many as `<schema>.<count>` says.
Result<Strings> NumberedValues(const Parameters& parameters, std::string_view count_name, std::string_view item_name) {
  const std::int64_t count =
      ParseInteger(Lookup(parameters, fmt::format("{}.{}", kSparkSchemaKey, count_name))).value_or(0);
  Strings values;
  for (std::int64_t i = 0; i < count; ++i) {
    const std::string key = fmt::format("{}.{}.{}", kSparkSchemaKey, item_name, i);
    if (!parameters.contains(key)) return Invalid("{} is missing", key);
    values.emplace_back(Lookup(parameters, key));
  }
  return values;
}

/// `note` is the key under which a field keeps its char or varchar type.
Result<std::optional<SparkSchema>> ReadSchema(const Parameters& parameters, std::string_view note) {
  std::string text(Lookup(parameters, kSparkSchemaKey));
  if (text.empty()) {
    HM_ASSIGN(const Strings parts, NumberedValues(parameters, "numParts", "part"));
    if (parts.empty()) return std::nullopt;
    text = Join(parts, "");
  }
  HM_ASSIGN(const Json json, Json::Parse(ReplaceAll(text, note, kTypeNote)));
  HM_ASSIGN(Type whole, TypeFrom(json, 0));
  if (whole.kind != Kind::kStruct) return Invalid("it is not a struct");
  SparkSchema schema{.columns = std::move(whole.children)};
  HM_ASSIGN(const Strings keys, NumberedValues(parameters, "numPartCols", "partCol"));
  for (const std::string& key : keys) {
    const std::optional<std::size_t> index = FindField(schema.columns, key);
    if (!index) return Invalid("it lacks its partition column {}", key);
    schema.partition_keys.push_back(schema.columns[*index]);
    schema.columns.erase(schema.columns.begin() + static_cast<std::ptrdiff_t>(*index));
  }
  return schema;
}

}  // namespace

Result<std::optional<SparkSchema>> ReadSparkSchema(const Parameters& parameters) {
  return ReadSchema(parameters, kTypeNote);
}

Result<std::optional<SparkSchema>> ReadSpark2Schema(const Parameters& parameters) {
  if (!parameters.contains(fmt::format("{}.numParts", kSparkSchemaKey))) return std::nullopt;
  return ReadSchema(parameters, "HIVE_TYPE_STRING");
}

Fields AsSparkKeepsThem(Fields fields) {
  for (Field& field : fields) {
    if (field.type.IsText()) field.type = Type::Of(Kind::kString);
    if (field.type.IsTimestamp()) field.type = Type::Of(Kind::kTimestamp);
    field.type.children = AsSparkKeepsThem(std::move(field.type.children));
  }
  return fields;
}

}  // namespace hivemend
