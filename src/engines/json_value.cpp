#include "engines/json_value.h"

#include "base/json_slices.h"
#include "engines/cast.h"
#include "engines/text_value.h"

namespace hivemend {
namespace {

constexpr std::size_t kDigitsOfDouble = 15;

std::unexpected<Error> NotModelled(const Type& type) {
  return Unsupported("a JSON value of another kind than {} is not modelled", ToString(type));
}

Value Cell(std::string_view json) { return json == "null" ? Value() : Value{std::string(json)}; }

}  // namespace

Result<Value> ParseJsonValue(std::string_view json, const Type& type, const TextDialect& dialect) {
  if (type.IsNested() || json.starts_with('{') || json.starts_with('[') || type.kind == Kind::kBinary)
    return NotModelled(type);
  const std::string text = JsonScalarText(json);
  if (type.IsText()) return FitText(text, type);
  const TextOptions plain;
  HM_ASSIGN(Value value, ParseTextValue(text, type, {plain, dialect}));
  const bool quoted = json.starts_with('"');
  const bool wants_number = type.IsInteger() || type.IsFloating();
  if (dialect.lenient_json) {
    const bool loses_digits = type.kind == Kind::kDecimal && !quoted && text.size() > kDigitsOfDouble;
    if (value.IsNull() || loses_digits || (quoted && type.kind == Kind::kBoolean)) return NotModelled(type);
    return value;
  }
  const bool overflows = value.IsNull() && type.kind >= Kind::kSmallint && type.IsInteger() && ParseInteger(text);
  if (wants_number && (quoted || IsLetter(json[0]) || overflows))
    return Invalid("a JSON value is not a valid {}", ToString(type));
  if (value.IsNull() || (quoted && type.kind == Kind::kBoolean)) return NotModelled(type);
  return value;
}

Result<Values> SplitJsonValue(std::string_view json, const Type& type) {
  if (!json.starts_with(type.kind == Kind::kArray ? '[' : '{')) return NotModelled(type);
  Values parts(type.kind == Kind::kStruct ? type.children.size() : 0);
  for (const auto& [key, text] : SliceJson(json)) {
    if (type.kind == Kind::kMap)
      parts.push_back({type.children[0].type.IsText() || !ParseDouble(key) ? Json(key).Dump() : key});
    if (type.kind != Kind::kStruct) {
      parts.push_back(Cell(text));
    } else if (const std::optional<std::size_t> field = FindField(type.children, key)) {
      parts[*field] = Cell(text);
    }
  }
  return parts;
}

}  // namespace hivemend
