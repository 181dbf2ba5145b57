#include "types/value.h"

#include <array>
#include <charconv>
#include <cmath>

namespace hivemend {
namespace {

template <typename Floating>
std::string JavaSpelling(Floating number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  const bool fixed = number == 0 || (std::abs(number) >= Floating(1e-3) && std::abs(number) < Floating(1e7));
  std::array<char, 64> buffer{};
  const std::string_view text(buffer.data(),
                              std::to_chars(buffer.begin(), buffer.end(), number,
                                            fixed ? std::chars_format::fixed : std::chars_format::scientific)
                                  .ptr);
  std::string digits(text.substr(0, text.find('e')));
  if (!digits.contains('.')) digits += ".0";
  if (fixed) return digits;
  return fmt::format("{}E{}", digits, ParseInteger(text.substr(text.find('e') + 1)).value_or(0));
}

std::optional<Timestamp> AsMoment(std::string_view text) {
  if (const std::optional<Date> day = Date::Parse(text)) return Timestamp{day->days * kSecondsPerDay, 0};
  return Timestamp::Parse(text);
}

std::optional<double> AsBinaryFraction(const Value& value) {
  if (const auto* number = value.If<float>()) return *number;
  if (const auto* number = value.If<double>()) return *number;
  return std::nullopt;
}

}  // namespace

std::optional<std::string_view> BytesOf(const Value& value) {
  if (const auto* text = value.If<std::string>()) return *text;
  if (const auto* cell = value.If<BufferedBytes>()) return cell->View();
  return std::nullopt;
}

std::string ToString(const Value& value) {
  if (const std::optional<std::string_view> text = BytesOf(value)) return std::string(*text);
  if (const auto* flag = value.If<bool>()) return *flag ? "true" : "false";
  if (const auto* number = value.If<std::int64_t>()) return std::to_string(*number);
  if (const auto* number = value.If<float>()) return JavaSpelling(*number);
  if (const auto* number = value.If<double>()) return JavaSpelling(*number);
  if (const auto* number = value.If<Decimal>()) return number->ToString();
  if (const auto* date = value.If<Date>()) return date->ToString();
  if (const auto* moment = value.If<Timestamp>()) return moment->ToString();
  return "";
}

Json ToJson(const Value& value, const Type& type) {
  if (value.IsNull()) return {};
  const auto* parts = value.If<Values>();
  if (parts == nullptr) return ToString(value);
  if (type.kind == Kind::kArray) {
    Json::Array items;
    for (const Value& item : *parts) items.push_back(ToJson(item, type.children[0].type));
    return items;
  }
  Json::Object members;
  if (type.kind == Kind::kStruct) {
    for (std::size_t i = 0; i < std::min(parts->size(), type.children.size()); ++i) {
      members.emplace_back(type.children[i].name, ToJson((*parts)[i], type.children[i].type));
    }
    return members;
  }
  for (std::size_t i = 0; i + 1 < parts->size(); i += 2) {
    const std::string key = ToString((*parts)[i]);
    const std::optional<std::size_t> child = type.kind == Kind::kMap ? 1 : FindField(type.children, key);
    if (child) members.emplace_back(key, ToJson((*parts)[i + 1], type.children[*child].type));
  }
  return members;
}

Json RowToJson(const Values& row, const Fields& columns) {
  Json::Array cells;
  const Type text;
  for (const Value& cell : row)
    cells.push_back(ToJson(cell, cells.size() < columns.size() ? columns[cells.size()].type : text));
  return cells;
}

bool Precedes(const Value& a, const Value& b) {
  if (a.data.index() != b.data.index()) return false;
  if (const auto* number = a.If<std::int64_t>()) return *number < *b.If<std::int64_t>();
  if (const auto* number = a.If<Decimal>()) return number->Compare(*b.If<Decimal>()) < 0;
  if (const auto* text = a.If<std::string>()) return *text < *b.If<std::string>();
  if (const auto* day = a.If<Date>()) return day->days < b.If<Date>()->days;
  if (const auto* time = a.If<Timestamp>())
    return std::pair(time->seconds, time->nanos) < std::pair(b.If<Timestamp>()->seconds, b.If<Timestamp>()->nanos);
  return a.If<bool>() != nullptr && !*a.If<bool>() && *b.If<bool>();
}

bool SameMeaning(const Value& a, const Value& b) {
  if (a.IsNull() || b.IsNull()) return a.IsNull() == b.IsNull();
  if (AsBinaryFraction(a) && AsBinaryFraction(a) == AsBinaryFraction(b)) return true;
  const std::string left_text = ToString(a);
  const std::string right_text = ToString(b);
  const std::string_view left = Trim(left_text);
  const std::string_view right = Trim(right_text);
  if (left == right || ((a.If<bool>() || b.If<bool>()) && EqualsIgnoringCase(left, right))) return true;
  const std::optional<Decimal> left_number = Decimal::Parse(left);
  const std::optional<Decimal> right_number = Decimal::Parse(right);
  if (left_number && right_number) return left_number->Compare(*right_number) == 0;
  const std::optional<Timestamp> left_moment = AsMoment(left);
  const std::optional<Timestamp> right_moment = AsMoment(right);
  return left_moment && right_moment && left_moment->ToString() == right_moment->ToString();
}

}  // namespace hivemend
