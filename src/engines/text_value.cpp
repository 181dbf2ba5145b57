#include "engines/text_value.h"

#include <algorithm>
#include <set>

#include "base/unicode.h"
#include "base/wording.h"
#include "engines/cast.h"
#include "engines/java_text.h"
#include "engines/text_cut.h"
#include "engines/time_text.h"
#include "schema/delimited.h"

namespace hivemend {
namespace {

using Times = TextDialect::Times;

Result<Value> NullUnlessOdd(std::string_view text, bool engine_is_lenient) {
  if (engine_is_lenient && ResemblesTime(text)) return Unsupported("an oddly spelt date or time");
  return Value();
}

Result<Value> ParseDate(std::string_view text, Times times) {
  const std::string_view day_part =
      times == Times::kJavaSql ? text
                               : Trim(text).substr(0, Trim(text).find_first_of(times == Times::kStrict ? " T" : " "));
  const std::optional<Date> day = times == Times::kStrict ? Date::Parse(day_part) : Date::ParseRollingOver(day_part);
  if (day) return Value{*day};
  return NullUnlessOdd(text, times != Times::kJavaSql && !Date::Parse(text.substr(0, text.find('T'))));
}

Result<Value> ParseTimestamp(std::string_view text, Times times) {
  const std::size_t point = std::min(text.find('.'), text.size());
  if (text.size() - point > 10) return Value();  // More than nine digits of fraction.
  const std::optional<Timestamp> time =
      Timestamp::Parse(times == Times::kJavaSql ? std::string(text) : ReplaceAll(text, "T", " "));
  if (time) return Value{*time};
  if (Date::Parse(text) || IsTimeInOtherForm(text)) return Value();
  // Every engine lets an hour of 25 run on, each in its own way.
  return NullUnlessOdd(text, times != Times::kJavaSql || (std::ranges::count(text, ':') == 2 && text.contains(' ') &&
                                                          IsDigit(text.back()) && !text.contains('+')));
}

Result<Value> ParseBinary(const std::string& text, TextDialect::Base64 base64) {
  const std::optional<std::string> decoded = DecodeBase64(text);
  const bool odd = text.find_first_of("-_ \t") != std::string::npos;
  if (!decoded || (base64 == TextDialect::Base64::kStrict && (odd || text.size() % 4 == 1))) return Value{text};
  if (odd && !IsUtf8(*decoded) && decoded->contains('\xED')) {  // Java shows a broken surrogate in its own way.
    return Unsupported("text that is not quite Base64 decodes to garbage");
  }
  return Value{decoded->empty() && base64 == TextDialect::Base64::kLenient ? text : *decoded};
}

Result<Value> ParseNested(std::string_view field, const Type& type, const TextContext& context) {
  HM_ASSIGN(Values parts, SplitTextValue(field, type, context));
  if (type.kind == Kind::kStruct) parts.resize(type.children.size());
  const TextContext below{context.options, context.dialect, context.level + (type.kind == Kind::kMap ? 2 : 1)};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::string text = ToString(parts[i]);
    if (parts[i].IsNull() || text == context.options.null_text) {
      parts[i] = {};
      continue;
    }
    HM_ASSIGN(parts[i], ParseTextValue(text, type.children[i % type.children.size()].type, below));
  }
  return Value{std::move(parts)};
}

}  // namespace

Result<Value> ParseTextValue(std::string_view field, const Type& type, const TextContext& context) {
  if (type.IsNested()) return ParseNested(field, type, context);
  if (context.dialect.overruns_varchar && OverrunsWhenCut(field, type)) {
    return Unsupported("it reads past the end of a short value that has more bytes than {}", ToString(type));
  }
  if (type.IsText())
    return FitText(Unescape(field, context.options.escape, context.dialect.unescapes_line_breaks), type);
  if (type.IsFloating()) return ParseJavaFloating(field, type.kind);
  if (type.IsInteger()) {
    const std::optional<std::int64_t> number =
        field == "." && context.dialect.lone_point_is_zero ? 0 : ParseLazyInteger(field);
    return number && FitsInteger(*number, type.kind) ? Value{*number} : Value();
  }
  switch (type.kind) {
    case Kind::kBoolean:
      return EqualsIgnoringCase(field, "true")    ? Value{true}
             : EqualsIgnoringCase(field, "false") ? Value{false}
                                                  : Value();
    case Kind::kDecimal:
      return Decimal::Parse(context.dialect.trims_decimals ? Trim(field) : field)
          .transform([&](Decimal number) { return FitDecimal(number, type); })
          .value_or(Value());
    case Kind::kBinary: return ParseBinary(std::string(field), context.dialect.base64);
    case Kind::kDate: return ParseDate(field, context.dialect.times);
    case Kind::kTimestamp: {
      HM_ASSIGN(const std::optional<Timestamp> time, ParseByFormats(field, context.options.timestamp_formats));
      return time ? Value{*time} : ParseTimestamp(field, context.dialect.times);
    }
    case Kind::kVoid: return Value();
    default: return Unsupported("{} in text is not modelled", ToString(type));
  }
}

Result<Values> SplitTextValue(std::string_view field, const Type& type, const TextContext& context) {
  const std::string& delimiters = context.options.nested_delimiters;
  if (context.level + (type.kind == Kind::kMap ? 1 : 0) >= delimiters.size())
    return Unsupported("text nested this deep is not modelled");
  const auto is_delimiter = [&](char c) { return delimiters.find(c, context.level) != std::string::npos; };
  if (field.size() > kMaxTextElements &&
      std::cmp_greater_equal(std::ranges::count_if(field, is_delimiter), kMaxTextElements))
    return Unsupported("a collection of over {} elements is over the limit", Grouped(kMaxTextElements));
  const auto split = [&](std::string_view text, std::size_t level) {
    return SplitDelimited(text, delimiters.substr(level, 1), context.options.escape);
  };
  Values parts;
  if (field.empty() && type.kind != Kind::kStruct) return parts;
  std::set<std::string> keys;
  for (const std::string_view item : split(field, context.level)) {
    if (type.kind != Kind::kMap) {
      parts.push_back({std::string(item)});
      continue;
    }
    const std::string_view key = split(item, context.level + 1)[0];
    HM_ASSIGN(const Value parsed,
              key == context.options.null_text ? Value() : ParseTextValue(key, type.children[0].type, context));
    if (parsed.IsNull() || !keys.insert(ToString(parsed)).second) continue;  // The first of a repeated key wins.
    parts.push_back({std::string(key)});
    parts.push_back(key.size() < item.size() ? Value{std::string(item.substr(key.size() + 1))} : Value());
  }
  return parts;
}

Result<Value> ParseRegexValue(std::string_view field, const Type& type, const TextDialect& dialect) {
  if (type.IsText()) return FitText(field, type);
  if (type.kind == Kind::kBoolean) return Value{EqualsIgnoringCase(field, "true")};
  if (type.IsInteger() && !ParseInteger(field)) return Value();
  if (type.IsNested() || type.kind == Kind::kBinary) return Invalid("RegexSerDe does not support {}", ToString(type));
  const TextOptions plain;
  return ParseTextValue(field, type, {plain, dialect});
}

Result<Value> ParseAthenaCsvValue(std::string_view field, const Type& type) {
  if (type.IsText()) return Value{std::string(field)};
  const std::optional<std::int64_t> whole = ParseInteger(field);
  const bool is_whole = type.IsInteger() || type.kind == Kind::kDate || type.IsTimestamp();
  if (is_whole ? !whole : type.IsNumber() && !ParseDouble(Trim(field)))
    return Invalid("it cannot parse a field as {}", ToString(type));
  if (whole && type.kind == Kind::kDate) return Value{Date{*whole}};
  if (whole && type.IsTimestamp()) return Value{Timestamp::FromUnits(*whole, 1000)};
  return ParseSparkCsvValue(field, type).transform_error([&](const Error& error) {
    return Error{error.kind, fmt::format("how it parses such a field as {} is not modelled", ToString(type))};
  });
}

Result<Value> ParseSparkCsvValue(std::string_view field, const Type& type) {
  const TextOptions plain;
  const TextDialect dialect;
  if (type.IsText()) return Value{std::string(field)};
  if (const std::optional<ZonedTime> time = type.IsTimestamp() ? ParseZonedTime(field) : std::nullopt)
    return Value{time->InUtc()};
  const Result<Value> value = ParseTextValue(field, type, {plain, dialect});
  if (value && SameMeaning(*value, {std::string(field)})) return value;
  return Unsupported("Spark's CSV reader is modelled only for cleanly spelt numbers, booleans, dates and times");
}

}  // namespace hivemend
