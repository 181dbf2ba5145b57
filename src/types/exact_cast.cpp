#include "types/exact_cast.h"

#include <cmath>
#include <utility>

#include "base/unicode.h"

namespace hivemend {
namespace {

bool HoldsCharacters(const Type& type) { return type.IsText() || type.kind == Kind::kBinary; }

std::optional<Value> AsText(std::string text, const Type& to) {
  if (to.kind == Kind::kChar) text.erase(text.find_last_not_of(' ') + 1);
  const bool is_sized = to.kind == Kind::kChar || to.kind == Kind::kVarchar;
  if (is_sized && FirstCharacters(text, static_cast<std::size_t>(to.precision)).size() < text.size())
    return std::nullopt;
  return Value{std::move(text)};
}

std::optional<Value> AsExactNumber(const Decimal& number, const Type& to) {
  const std::optional<Decimal> fitted = number.Fit(to.IsInteger() ? Decimal::kMaxDigits : to.precision, to.scale);
  if (!fitted || fitted->Compare(number) != 0) return std::nullopt;
  if (!to.IsInteger()) return Value{*fitted};
  const int bits = 8 << (std::to_underlying(to.kind) - std::to_underlying(Kind::kTinyint));
  const Int128 limit = Int128{1} << (bits - 1);
  if (fitted->unscaled < -limit || fitted->unscaled >= limit) return std::nullopt;
  return Value{static_cast<std::int64_t>(fitted->unscaled)};
}

std::optional<Value> AsFloating(double number, const Type& to) {
  if (to.kind == Kind::kDouble) return Value{number};
  const auto narrow = static_cast<float>(number);
  return narrow == number || std::isnan(number) ? std::optional(Value{narrow}) : std::nullopt;
}

/// A binary fraction counts as the decimal that it is spelt as.
std::optional<Value> AsNumber(const Value& value, const Type& to) {
  if (to.IsFloating() && value.If<float>() != nullptr) return AsFloating(*value.If<float>(), to);
  if (to.IsFloating() && value.If<double>() != nullptr) return AsFloating(*value.If<double>(), to);
  const std::optional<Decimal> number = value.If<std::int64_t>() != nullptr ? Decimal{*value.If<std::int64_t>(), 0}
                                        : value.If<Decimal>() != nullptr    ? *value.If<Decimal>()
                                                                            : Decimal::Parse(ToString(value));
  if (!number) return std::nullopt;
  if (!to.IsFloating()) return AsExactNumber(*number, to);
  const double wide = number->ToDouble();
  const Value near = to.kind == Kind::kDouble ? Value{wide} : Value{static_cast<float>(wide)};
  const std::optional<Decimal> back = Decimal::Parse(ToString(near));
  return back && back->Compare(*number) == 0 ? std::optional(near) : std::nullopt;
}

std::optional<Value> Recast(const Value& value, const Type& from, const Type& to) {
  // The two calendars name earlier days differently.
  if (const auto* day = value.If<Date>(); day != nullptr && day->days < kFirstGregorianDay) return std::nullopt;
  if (const auto* time = value.If<Timestamp>())
    return time->Day().days < kFirstGregorianDay ? std::nullopt : std::optional(value);
  if (to.IsNumber() && !HoldsCharacters(from)) return AsNumber(value, to);
  std::string text = ToString(value);
  if (from.kind == Kind::kChar) text.erase(text.find_last_not_of(' ') + 1);
  if (HoldsCharacters(to)) return AsText(std::move(text), to);
  if (to.IsNumber()) {
    // Leading zeros are part of a code, and a number would lose them.
    const std::string_view digits = std::string_view(text).substr(text.starts_with('-') ? 1 : 0);
    if (digits.size() > 1 && digits[0] == '0' && IsDigit(digits[1])) return std::nullopt;
    return AsNumber({std::move(text)}, to);
  }
  const std::optional<Date> day = Date::Parse(text);
  return day && day->days >= kFirstGregorianDay ? std::optional(Value{*day}) : std::nullopt;
}

}  // namespace

bool HasExactCast(const Type& from, const Type& to) {
  if (HoldsCharacters(from) && HoldsCharacters(to)) return true;
  if (from.IsNumber()) return to.IsNumber() || to.IsText();
  if (from.IsText()) return to.IsNumber() || to.kind == Kind::kDate;
  return from.kind == Kind::kDate && to.IsText();
}

Result<Value> CastExactly(const Value& value, const Type& from, const Type& to) {
  if (value.IsNull()) return value;
  std::optional<Value> cast = Recast(value, from, to);
  if (!cast) return Invalid("one of its values is no exact {}", ToString(to));
  return *std::move(cast);
}

}  // namespace hivemend
