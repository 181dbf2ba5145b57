#include "schema/iceberg/iceberg_schema.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/byte_cursor.h"
#include "types/type_parser.h"

namespace hivemend {
namespace {

constexpr std::array<std::pair<Kind, std::string_view>, 8> kIcebergNames{{{Kind::kBoolean, "boolean"},
                                                                          {Kind::kInt, "int"},
                                                                          {Kind::kBigint, "long"},
                                                                          {Kind::kFloat, "float"},
                                                                          {Kind::kDouble, "double"},
                                                                          {Kind::kString, "string"},
                                                                          {Kind::kBinary, "binary"},
                                                                          {Kind::kDate, "date"}}};

Result<Type> OwnIcebergType(const Type& type, bool has_wall_clocks) {
  if (type.IsInteger()) return Type::Of(std::max(type.kind, Kind::kInt));
  if (type.IsText()) return Type::Of(Kind::kString);
  if (type.IsTimestamp())
    return Type{.kind = Kind::kTimestamp, .is_wall_clock = has_wall_clocks && type.kind == Kind::kTimestamp};
  const bool is_lacking = type.kind == Kind::kUnion || (type.kind >= Kind::kInterval && type.kind <= Kind::kOther) ||
                          (type.IsNested() && type.children.empty());
  if (is_lacking) return Unsupported("Iceberg has no type {}", ToString(type));
  return Type::Of(type.kind, type.precision, type.scale);
}

Type PrimitiveNamed(const std::string& name) {
  const auto* const known = std::ranges::find(kIcebergNames, name, [](const auto& each) { return each.second; });
  if (known != kIcebergNames.end()) return Type::Of(known->first);
  if (name == "timestamp" || name == "timestamptz")
    return {.kind = Kind::kTimestamp, .is_wall_clock = name == "timestamp"};
  const Type other{.kind = Kind::kOther, .spelling = name};
  return name.starts_with("decimal(") ? ParseType(name).value_or(other) : other;
}

Json IcebergTypeJson(const IcebergField& field) {
  const IcebergFields& parts = field.children;
  switch (field.type.kind) {
    case Kind::kStruct: return Json::Object{{"type", "struct"}, {"fields", ToJson(parts)}};
    case Kind::kArray:
      return Json::Object{{"type", "list"},
                          {"element-id", parts[0].id},
                          {"element", IcebergTypeJson(parts[0])},
                          {"element-required", false}};
    case Kind::kMap:
      return Json::Object{{"type", "map"},
                          {"key-id", parts[0].id},
                          {"key", IcebergTypeJson(parts[0])},
                          {"value-id", parts[1].id},
                          {"value", IcebergTypeJson(parts[1])},
                          {"value-required", false}};
    default: return IcebergName(field.type);
  }
}

IcebergField IcebergFieldFrom(const Json& id, const std::string& name, const Json& type) {
  IcebergField field{static_cast<int>(id.AsInteger()), name};
  const std::string& kind = type["type"].AsString();
  const auto add_part = [&](const std::string& part) {
    field.children.push_back(IcebergFieldFrom(type[part + "-id"], part, type[part]));
  };
  field.type = kind == "struct" ? Type::Of(Kind::kStruct)
               : kind == "list" ? Type::Of(Kind::kArray)
               : kind == "map"  ? Type::Of(Kind::kMap)
                                : PrimitiveNamed(type.AsString());
  if (kind == "struct") field.children = IcebergFieldsFrom(type["fields"]);
  if (kind == "list") add_part("element");
  if (kind == "map") std::ranges::for_each(Strings{"key", "value"}, add_part);
  return field;
}

template <typename Integer>
std::string LittleEndianBytes(std::int64_t number) {
  const auto narrow = static_cast<Integer>(number);
  std::string bytes(sizeof narrow, '\0');
  std::memcpy(bytes.data(), &narrow, sizeof narrow);
  return bytes;
}

}  // namespace

Result<IcebergFields> IcebergFieldsOf(const Fields& columns, bool has_wall_clocks, int& last_id) {
  IcebergFields fields;
  for (const Field& column : columns) {
    const Result<Type> type = OwnIcebergType(column.type, has_wall_clocks);
    if (!type) return Within(column.name, type.error());
    if (FindField(columns, column.name) != fields.size())
      return Unsupported("two of its columns are called {}", column.name);
    fields.push_back({++last_id, column.name, *type});
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    HM_ASSIGN(fields[i].children, IcebergFieldsOf(columns[i].type.children, has_wall_clocks, last_id));
  }
  return fields;
}

Fields HiveFieldsOf(const IcebergFields& fields) {
  Fields columns;
  for (const IcebergField& field : fields)
    columns.emplace_back(field.name, field.type).type.children = HiveFieldsOf(field.children);
  return columns;
}

std::string IcebergName(const Type& type) {
  if (type.kind == Kind::kTimestamp) return type.is_wall_clock ? "timestamp" : "timestamptz";
  if (type.kind == Kind::kDecimal) return fmt::format("decimal({}, {})", type.precision, type.scale);
  const auto* const known = std::ranges::find(kIcebergNames, type.kind, [](const auto& each) { return each.first; });
  return known == kIcebergNames.end() ? type.spelling : std::string(known->second);
}

Json ToJson(const IcebergFields& fields) {
  Json::Array list;
  for (const IcebergField& field : fields) {
    Json& each = list.emplace_back(
        Json::Object{{"id", field.id}, {"name", field.name}, {"required", false}, {"type", IcebergTypeJson(field)}});
    if (!field.doc.empty()) each.Set("doc", field.doc);
  }
  return list;
}

IcebergFields IcebergFieldsFrom(const Json& json) {
  IcebergFields fields;
  for (const Json& each : json.Items()) {
    IcebergField& field = fields.emplace_back(IcebergFieldFrom(each["id"], each["name"].AsString(), each["type"]));
    field.doc = each["doc"].AsString();
    field.is_required = each["required"].AsBool();
  }
  return fields;
}

const IcebergField* FindIcebergField(const IcebergFields& fields, int id) {
  for (const IcebergField& field : fields) {
    if (const IcebergField* found = field.id == id ? &field : FindIcebergField(field.children, id)) return found;
  }
  return nullptr;
}

std::optional<std::string> BoundBytes(const Value& value, const Type& type) {
  if (const auto* number = value.If<std::int64_t>(); number != nullptr && type.IsInteger())
    return type.kind == Kind::kBigint ? LittleEndianBytes<std::int64_t>(*number)
                                      : LittleEndianBytes<std::int32_t>(*number);
  if (const auto* day = value.If<Date>(); day != nullptr && type.kind == Kind::kDate)
    return LittleEndianBytes<std::int32_t>(day->days);
  if (const auto* time = value.If<Timestamp>(); time != nullptr && type.kind == Kind::kTimestamp)
    return LittleEndianBytes<std::int64_t>(time->Microseconds());
  if (const auto* number = value.If<Decimal>();
      number != nullptr && type.kind == Kind::kDecimal && number->scale == type.scale)
    return UnscaledBytes(*number);
  if (const auto* truth = value.If<bool>(); truth != nullptr && type.kind == Kind::kBoolean)
    return std::string(1, *truth ? '\1' : '\0');
  if (const auto* text = value.If<std::string>(); text != nullptr && type.IsText()) return *text;
  return std::nullopt;
}

Value BoundFrom(std::string_view bytes, const Type& type) {
  if (type.kind == Kind::kDecimal) {
    const std::optional<Decimal> number = Decimal::FromBytes(bytes, type.scale);
    return number ? Value{*number} : Value();
  }
  if (bytes.size() != 4 && bytes.size() != 8) return {};
  // A column that was widened keeps its old bounds.
  const std::int64_t number = bytes.size() == 4 ? ByteCursor(bytes).LittleEndian<std::int32_t>()
                                                : ByteCursor(bytes).LittleEndian<std::int64_t>();
  if (type.kind == Kind::kDate) return {Date{number}};
  if (type.kind == Kind::kTimestamp) return {Timestamp::FromUnits(number, 1'000'000)};
  return type.IsInteger() ? Value{number} : Value();
}

std::string UnscaledBytes(const Decimal& number, std::size_t size) {
  std::string bytes;
  for (Int128 rest = number.unscaled;;) {
    bytes.insert(bytes.begin(), static_cast<char>(rest));
    rest >>= 8;
    if (size > 0 ? bytes.size() == size : rest == (static_cast<signed char>(bytes[0]) < 0 ? -1 : 0)) return bytes;
  }
}

}  // namespace hivemend
