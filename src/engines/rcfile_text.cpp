#include "engines/rcfile_text.h"

#include <algorithm>

#include "engines/cast.h"
#include "engines/java_text.h"

namespace hivemend {
namespace {

using RcReader = TextDialect::RcReader;

std::unexpected<Error> NotValid(const Type& type) { return Invalid("a value is not a valid {}", ToString(type)); }

/// Presto takes every byte for a digit.
Result<Value> PrestoInteger(std::string_view field, const Type& type) {
  const bool negative = field.starts_with('-');
  if (negative) field.remove_prefix(1);
  if (field.empty()) return Unsupported("it reads past the end of a number that has no digits");
  std::uint64_t bits = 0;
  for (const char byte : field) bits = bits * 10 + static_cast<std::uint64_t>(static_cast<std::int8_t>(byte) - '0');
  const auto number = static_cast<std::int64_t>(negative ? -bits : bits);
  if (!FitsInteger(number, type.kind)) return NotValid(type);
  return Value{number};
}

Result<Value> PrestoDecimal(std::string_view field, const Type& type) {
  const std::optional<Decimal> number = Decimal::Parse(field);
  if (!number || number->scale > type.scale || FitDecimal(*number, type).IsNull()) return NotValid(type);
  return FitDecimal(*number, type);
}

Result<Value> PrestoTime(std::string_view field, const Type& type) {
  const std::optional<Date> day = Date::Parse(field);
  const std::optional<Timestamp> time = Timestamp::Parse(field);
  if (day) return type.kind == Kind::kDate ? Value{*day} : Value{Timestamp{day->days * kSecondsPerDay}};
  if (time && type.IsTimestamp()) return Value{*time};
  if (!time && ResemblesTime(field.substr(field.starts_with('-') ? 1 : 0)))
    return Unsupported("an oddly spelt date or time");
  return NotValid(type);
}

/// Java's own Base64 decoder allows nothing but its alphabet and padding.
Result<Value> PrestoBinary(std::string_view field, const Type& type) {
  const std::string_view digits = field.substr(0, field.find_last_not_of('=') + 1);
  const std::size_t padding = field.size() - digits.size();
  const std::optional<std::string> decoded = DecodeBase64(field);
  const bool odd = std::ranges::any_of(digits, [](char c) { return IsSpace(c) || c == '-' || c == '_' || c == '='; });
  if (!decoded || odd || digits.size() % 4 == 1 || padding > 2 || (padding > 0 && field.size() % 4 != 0))
    return NotValid(type);
  return Value{*decoded};
}

Result<Value> AsPresto(std::string_view field, const Type& type, const TextContext& context) {
  if (type.kind == Kind::kBinary) return PrestoBinary(field, type);
  const bool nested = context.level > 0;
  if (type.IsText() || (!nested && (field.empty() || type.kind == Kind::kBoolean)))
    return ParseTextValue(field, type, context);
  if (type.kind == Kind::kBoolean) return Value{EqualsIgnoringCase(field, "true")};
  if (type.IsInteger()) return PrestoInteger(field, type);
  if (type.kind == Kind::kDecimal) return PrestoDecimal(field, type);
  if (type.kind == Kind::kDate || type.kind == Kind::kTimestamp) return PrestoTime(field, type);
  HM_ASSIGN(Value value, ParseTextValue(field, type, context));
  if (value.IsNull() && type.IsFloating()) return NotValid(type);
  return value;
}

}  // namespace

Result<Value> ParseRcFileText(std::string_view field, const Type& type, const TextContext& context) {
  const RcReader reader = context.dialect.rc_reader;
  if (reader == RcReader::kPresto) return AsPresto(field, type, context);
  HM_ASSIGN(Value value, ParseTextValue(field, type, context));
  if (reader == RcReader::kTrino && type.IsFloating() && value.IsNull() && context.level == 0 && !field.empty())
    return NotValid(type);
  return value;
}

}  // namespace hivemend
