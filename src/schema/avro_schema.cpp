#include "schema/avro_schema.h"

#include <map>

#include "base/wording.h"
#include "types/decimal.h"

namespace hivemend {
namespace {

using Wire = AvroSchema::Wire;

// A named type may be used twice at each level, so a short text can stand for a huge schema.
constexpr std::size_t kMaxNodes = 200'000;
constexpr std::size_t kMaxTextBytes = std::size_t{256} << 20;

const std::map<std::string_view, std::pair<Wire, Kind>> kPrimitives{
    {"null", {Wire::kNull, Kind::kVoid}},     {"boolean", {Wire::kBoolean, Kind::kBoolean}},
    {"int", {Wire::kInteger, Kind::kInt}},    {"long", {Wire::kInteger, Kind::kBigint}},
    {"float", {Wire::kFloat, Kind::kFloat}},  {"double", {Wire::kDouble, Kind::kDouble}},
    {"bytes", {Wire::kBytes, Kind::kBinary}}, {"string", {Wire::kBytes, Kind::kString}},
};

int Attribute(const Json& json, std::string_view name) {
  const Json& value = json[name];
  const std::int64_t number = value.IsString() ? ParseInteger(value.AsString()).value_or(0) : value.AsInteger();
  return number >= 0 && number <= INT32_MAX ? static_cast<int>(number) : 0;
}

Type WithLogicalType(Type type, const Json& json) {
  const std::string& logical = json["logicalType"].AsString();
  if (logical == "decimal" && type.kind == Kind::kBinary) {
    const Type decimal = Type::Of(Kind::kDecimal, Attribute(json, "precision"), Attribute(json, "scale"));
    if (decimal.precision <= Decimal::kMaxDigits && decimal.scale <= decimal.precision) return decimal;
  }
  if (logical == "date" && type.kind == Kind::kInt) return Type::Of(Kind::kDate);
  if (logical.contains("timestamp-") && type.kind == Kind::kBigint) {
    return {.kind = Kind::kTimestamp, .encoding = logical.ends_with("millis") ? Encoding::kMillis : Encoding::kMicros};
  }
  if ((logical == "varchar" || logical == "char") && type.kind == Kind::kString) {
    return Type::Of(logical == "char" ? Kind::kChar : Kind::kVarchar, Attribute(json, "maxLength"));
  }
  return type;
}

class SchemaParser {
 public:
  Result<AvroSchema> Parse(const Json& json, int depth) {
    if (depth > Type::kMaxDepth)
      return Unsupported("the Avro schema is recursive or over {} levels deep", Type::kMaxDepth);
    if (++nodes_ > kMaxNodes) return Unsupported("the Avro schema has more than {} parts", kMaxNodes);
    if (json.IsArray()) return Union(json, depth);
    if (json.IsObject() && !json["type"].IsString()) return Parse(json["type"], depth + 1);
    const std::string& name = (json.IsObject() ? json["type"] : json).AsString();
    if (const auto found = kPrimitives.find(name); found != kPrimitives.end()) {
      return AvroSchema{found->second.first, WithLogicalType(Type::Of(found->second.second), json)};
    }
    if (!json.IsObject() || !Contains({"record", "error", "enum", "fixed", "array", "map"}, name)) {
      const auto named = named_.find(ShortName(name));
      if (named == named_.end()) return Invalid("the Avro schema uses the unknown type '{}'", name);
      return Parse(*named->second, depth + 1);
    }
    if (json["name"].IsString()) named_[ShortName(json["name"].AsString())] = &json;
    if (name == "enum") return Enum(json);
    if (name == "fixed") {
      const auto size = static_cast<std::size_t>(Attribute(json, "size"));
      return AvroSchema{Wire::kFixed, WithLogicalType(Type::Of(Kind::kBinary), json), {}, {}, size};
    }
    if (name != "array" && name != "map") return Record(json, depth);
    HM_ASSIGN(const AvroSchema item, Parse(json[name == "array" ? "items" : "values"], depth + 1));
    if (name == "array") return AvroSchema{Wire::kArray, Type::ArrayOf(item.type), {item}};
    return AvroSchema{Wire::kMap, Type::MapOf(Type::Of(Kind::kString), item.type), {item}};
  }

 private:
  static std::string ShortName(const std::string& name) { return name.substr(name.rfind('.') + 1); }

  static std::size_t BytesIn(const Strings& texts) {
    std::size_t bytes = texts.size() * sizeof(std::string);
    for (const std::string& text : texts) bytes += text.size();
    return bytes;
  }

  /// Each use of a named type copies its text too.
  Status CountText(std::size_t bytes) {
    text_bytes_ += bytes;
    if (text_bytes_ > kMaxTextBytes)
      return Unsupported("the Avro schema spells out to more than {}", ByteSize(kMaxTextBytes));
    return {};
  }

  Result<AvroSchema> Enum(const Json& json) {
    Strings symbols = json["symbols"].AsStrings();
    HM_TRY(CountText(BytesIn(symbols)));
    return AvroSchema{Wire::kEnum, Type::Of(Kind::kString), {}, std::move(symbols)};
  }

  Result<AvroSchema> Union(const Json& json, int depth) {
    AvroSchema schema{Wire::kUnion, Type::Of(Kind::kUnion)};
    Fields& branches = schema.type.children;
    for (const Json& item : json.Items()) {
      HM_ASSIGN(AvroSchema branch, Parse(item, depth + 1));
      if (branch.wire != Wire::kNull) branches.push_back({std::to_string(branches.size()), branch.type});
      schema.children.push_back(std::move(branch));
    }
    if (branches.size() < 2) schema.type = branches.empty() ? Type::Of(Kind::kVoid) : Type(branches[0].type);
    return schema;
  }

  Result<AvroSchema> Record(const Json& json, int depth) {
    AvroSchema schema{Wire::kRecord, Type::Of(Kind::kStruct)};
    for (const Json& field : json["fields"].Items()) {
      HM_ASSIGN(AvroSchema child, Parse(field["type"], depth + 1));
      const Json* fallback = field.Find("default");
      schema.type.children.push_back({field["name"].AsString(), child.type, field["aliases"].AsStrings(),
                                      fallback != nullptr ? std::optional(fallback->Dump()) : std::nullopt});
      const Field& added = schema.type.children.back();
      const std::size_t bytes = added.name.size() + BytesIn(added.aliases) + added.avro_default.value_or("").size();
      HM_TRY(CountText(bytes * (static_cast<std::size_t>(depth) + 1)));  // The type of each level above holds a copy.
      schema.children.push_back(std::move(child));
    }
    return schema;
  }

  std::map<std::string, const Json*> named_;
  std::size_t nodes_ = 0;
  std::size_t text_bytes_ = 0;
};

}  // namespace

Result<AvroSchema> ParseAvroSchema(std::string_view text) {
  const Result<Json> json = Json::Parse(text);
  if (!json) return Within("the Avro schema", json.error());
  HM_ASSIGN(AvroSchema schema, SchemaParser().Parse(*json, 0));
  if (schema.wire != Wire::kRecord) return Invalid("the Avro schema is not a record");
  return schema;
}

}  // namespace hivemend
