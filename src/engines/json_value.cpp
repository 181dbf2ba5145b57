#include "engines/json_value.h"

#include <cmath>

#include "base/json.h"
#include "engines/cast.h"
#include "engines/java_text.h"
#include "engines/text_value.h"
#include "engines/time_text.h"

namespace hivemend {
namespace {

std::unexpected<Error> NotModelled(const Type& type) {
  return Unsupported("a JSON value of another kind than {} is not modelled", ToString(type));
}

Value Cell(const Json& json) { return json.IsNull() ? Value() : Value{json.DumpExactly()}; }

std::unexpected<Error> NotValidJson(const Type& type) {
  return Invalid("a JSON value is not a valid {}", ToString(type));
}

/// Jackson's streaming parser cuts a fraction, and takes a byte to be signed or unsigned.
Result<Value> StrictInteger(std::string_view json, const Type& type) {
  if (json.starts_with('"') || IsLetter(json[0])) return NotValidJson(type);
  const std::optional<Decimal> number = Decimal::Parse(json);
  const Int128 whole = number.value_or(Decimal()).Whole();
  const bool is_unsigned_byte = type.kind == Kind::kTinyint && whole >= 0 && whole <= UINT8_MAX;
  if (!number || !(FitsInteger(whole, type.kind) || is_unsigned_byte)) return NotValidJson(type);
  return Wrapped(whole, type.kind);
}

/// Jackson's tree lets a number overflow, and makes 0 of text that is no number of the right size.
Result<Value> LenientInteger(const std::string& text, bool quoted, const Type& type) {
  if (!quoted && IsLetter(text[0])) return Value{std::int64_t{text == "true" ? 1 : 0}};
  const Kind parsed_as = std::max(type.kind, Kind::kInt);
  if (const std::optional<std::int64_t> number = ParseInteger(Trim(text)))
    return Wrapped(quoted && !FitsInteger(*number, parsed_as) ? 0 : *number, type.kind);
  const Value parsed = ParseJavaFloating(text, Kind::kDouble);
  const double number = parsed.IsNull() ? 0 : std::get<double>(parsed.data);
  if (!(std::abs(number) < (parsed_as == Kind::kInt ? 2e9 : 9e18))) return NotModelled(type);
  return Wrapped(static_cast<std::int64_t>(number), type.kind);
}

Result<Value> Floating(const std::string& text, bool quoted, const Type& type, bool lenient) {
  const bool is_word = !quoted && IsLetter(text[0]);
  if (!lenient && (quoted || is_word)) return NotValidJson(type);
  const Value number = ParseJavaFloating(is_word && text == "true" ? "1" : text, type.kind);
  return number.IsNull() ? ParseJavaFloating("0", type.kind) : number;
}

Result<Value> Boolean(const std::string& text, bool quoted, bool lenient) {
  if (!lenient) return Value{EqualsIgnoringCase(text, "true")};
  return Value{Trim(text) == "true" || (!quoted && ParseInteger(text).value_or(0) != 0)};
}

/// What would be NULL in delimited text fails here, but for a timestamp in Hive 4.
Result<Value> Time(const std::string& text, const Type& type, const TextDialect& dialect, const TextOptions& options) {
  const std::optional<Date> day = Date::Parse(text);
  HM_ASSIGN(Value value, ParseTextValue(text, type, {options, dialect}));
  if (!value.IsNull() || (dialect.lenient_json && type.IsTimestamp())) return value;
  if (!day && !Timestamp::Parse(ReplaceAll(text, "T", " ")) && !IsTimeInOtherForm(text) && ResemblesTime(text))
    return NotModelled(type);
  return NotValidJson(type);
}

}  // namespace

std::string JsonScalarText(std::string_view json) {
  return json.starts_with('"') ? Json::Parse(json).value_or(Json()).AsString() : std::string(json);
}

Result<Value> ParseJsonValue(std::string_view json, const Type& type, const TextDialect& dialect,
                             const TextOptions& options) {
  if (type.IsText() && (json.starts_with('{') || json.starts_with('['))) {
    if (dialect.lenient_json) return FitText(json, type);
    return dialect.checks_json_kinds || json.starts_with('[') ? NotValidJson(type)
                                                              : Result<Value>(Value{std::string(kUnreadObject)});
  }
  if (type.IsNested() || json.starts_with('{') || json.starts_with('[') || type.kind == Kind::kBinary)
    return NotModelled(type);
  const bool lenient = dialect.lenient_json;
  const bool quoted = json.starts_with('"');
  std::string text = JsonScalarText(json);
  // A tree holds every fraction as a double.
  if (lenient && !quoted && !IsLetter(json[0]) && json.find_first_of(".eE") != std::string_view::npos)
    text = ToString(ParseJavaFloating(json, Kind::kDouble));
  if (type.IsText()) return FitText(text, type);
  if (type.IsInteger()) return lenient ? LenientInteger(text, quoted, type) : StrictInteger(json, type);
  if (type.IsFloating()) return Floating(text, quoted, type, lenient);
  if (type.kind == Kind::kBoolean) return Boolean(text, quoted, lenient);
  if (type.kind == Kind::kDate || type.kind == Kind::kTimestamp) return Time(text, type, dialect, options);
  if (type.kind != Kind::kDecimal) return NotModelled(type);
  const std::optional<Decimal> number = Decimal::Parse(text);
  if (!number && Trim(text) == text && !text.empty() && !IsDigit(text.back())) return Value();
  if (!number || FitDecimal(*number, type).IsNull()) return NotModelled(type);
  return FitDecimal(*number, type);
}

Result<Value> ParseLenientJsonValue(std::string_view json, const Type& type, const FileFormat& format,
                                    const TextDialect& dialect) {
  const bool is_container = json.starts_with('{') || json.starts_with('[');
  if (type.IsText() && is_container) return FitText(json, type);
  const std::string text = JsonScalarText(json);
  const bool is_trinos = format.serde == Serde::kOpenxJson && dialect.checks_json_kinds;
  const std::optional<ZonedTime> time = type.IsTimestamp() && text.contains('T') ? ParseZonedTime(text) : std::nullopt;
  if (time && (is_trinos || format.serde == Serde::kSparkJson)) return Value{time->InUtc()};
  if (format.serde == Serde::kOpenxJson && type.IsInteger() && json.starts_with('"') && !Decimal::Parse(text))
    return is_trinos ? Result<Value>(Value()) : NotValidJson(type);
  if (!is_trinos && type.IsText() && !json.starts_with('"') && json.contains('.') &&
      (json.ends_with('0') || json.find_first_of("eE") != std::string_view::npos))
    return NotModelled(type);
  if (is_trinos && type.IsTimestamp() && text.size() == 13 && AllDigits(text))
    return Value{Timestamp::FromUnits(ParseInteger(text).value_or(0), 1000)};
  if (is_trinos && type.IsTimestamp() && (IsTimeInOtherForm(text) || Date::Parse(text))) return Value();
  const bool unquotes = format.serde == Serde::kOpenxJson && type.IsNumber() && Decimal::Parse(text);
  Result<Value> value = ParseJsonValue(unquotes ? text : json, type, dialect, format.text);
  if (!value) value.error().kind = ErrorKind::kUnsupported;
  return value;
}

Result<Values> SplitJsonValue(std::string_view json, const Type& type) {
  if (!json.starts_with(type.kind == Kind::kArray ? '[' : '{')) return NotModelled(type);
  Values parts(type.kind == Kind::kStruct ? type.children.size() : 0);
  HM_ASSIGN(const Json container, Json::Parse(json));
  for (const Json& item : container.Items()) parts.push_back(Cell(item));
  for (const auto& [key, member] : container.Members()) {
    if (type.kind == Kind::kMap)
      parts.push_back({type.children[0].type.IsText() || !ParseDouble(key) ? Json(key).Dump() : key});
    if (type.kind != Kind::kStruct) {
      parts.push_back(Cell(member));
    } else if (const std::optional<std::size_t> field = FindField(type.children, key)) {
      parts[*field] = Cell(member);
    }
  }
  return parts;
}

}  // namespace hivemend
