#include "engines/cast.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>

#include "base/unicode.h"
#include "engines/java_text.h"
#include "engines/text_cut.h"
#include "types/exact_cast.h"

namespace hivemend {
namespace {

int BitsOf(Kind kind) { return 8 << (std::to_underlying(kind) - std::to_underlying(Kind::kTinyint)); }

/// Outside these years each engine prints, and some count, in its own way.
Result<Value> AsDate(Int128 days) {
  if (days < kFirstGregorianDay || days > kLastDay) return Unsupported("a day outside the years 1583 to 9999");
  return Value{Date{static_cast<std::int64_t>(days)}};
}

Result<Value> AsTimestamp(const Decimal& seconds) {
  HM_TRY(AsDate(seconds.Whole() / kSecondsPerDay));
  const Int128 nanos = seconds.Fit(Decimal::kMaxDigits, 9).value_or(Decimal()).unscaled;
  Timestamp time = Timestamp::FromUnits(static_cast<std::int64_t>(nanos % kNanosPerSecond), kNanosPerSecond);
  time.seconds += static_cast<std::int64_t>(nanos / kNanosPerSecond);
  return Value{time};
}

std::optional<double> Floating(const Value& value) {
  if (const auto* number = value.If<float>()) return *number;
  if (const auto* number = value.If<double>()) return *number;
  return std::nullopt;
}

/// A boolean, number or time as an exact number. A time counts in seconds.
std::optional<Decimal> Exact(const Value& value) {
  if (const auto* flag = value.If<bool>()) return Decimal{*flag ? 1 : 0};
  if (const auto* number = value.If<std::int64_t>()) return Decimal{*number};
  if (const auto* number = value.If<Decimal>()) return *number;
  if (const auto* time = value.If<Timestamp>())
    return Decimal{Int128{time->seconds} * kNanosPerSecond + time->nanos, 9};
  return Decimal::Parse(ToString(value));
}

Value ToFloating(double number, const Type& to) {
  return to.kind == Kind::kFloat ? Value{static_cast<float>(number)} : Value{number};
}

Value ToInteger(const Step& step, const Value& value) {
  const Kind kind = step.to.kind;
  const std::optional<double> floating = Floating(value);
  if (floating && step.conversion == Conversion::kWrap) {  // Java saturates to int or long, then narrows.
    const long double limit = std::ldexp(1.0L, kind == Kind::kBigint ? 63 : 31);
    return Wrapped(
        std::isnan(*floating) ? 0 : static_cast<Int128>(std::clamp<long double>(*floating, -limit, limit - 1)), kind);
  }
  if (floating && !(std::abs(*floating) < 1e30)) return {};
  const auto* time = value.If<Timestamp>();
  if (step.conversion == Conversion::kPromoteExact && Exact(value).value_or(Decimal()).Trimmed().scale > 0) return {};
  const Int128 whole = floating          ? static_cast<Int128>(*floating)
                       : time != nullptr ? time->seconds
                                         : Exact(value).value_or(Decimal()).Whole();
  return step.conversion == Conversion::kWrap || FitsInteger(whole, kind) ? Wrapped(whole, kind) : Value();
}

/// ORC's converters hold every float as a double.
bool SeesFloatAsDouble(const Step& step) {
  return step.IsPromotion() || (step.caster == Caster::kOrc && step.conversion != Conversion::kSpelt);
}

std::string Spelt(const Step& step, const Value& value, const Type& from) {
  const Caster caster = step.caster;
  if (from.kind == Kind::kBoolean && step.conversion != Conversion::kSpelt) return Upper(ToString(value));
  if (const auto* number = value.If<Decimal>(); number != nullptr && caster != Caster::kTrino)
    return number->Trimmed().ToString();
  if (caster != Caster::kOrc || from.kind != Kind::kBinary) return ToString(value);
  Strings bytes;
  for (const char byte : ToString(value)) bytes.push_back(fmt::format("{:02x}", static_cast<unsigned char>(byte)));
  return Join(bytes, " ");
}

Result<Value> TimeFromText(const Step& step, const std::string& text) {
  std::optional<Timestamp> time = Timestamp::Parse(text);
  std::optional<Date> day = Date::Parse(text);
  if (!time && !day) {
    if (ResemblesTime(text)) return Unsupported("an oddly spelt date or time");
    return Value();
  }
  if (step.conversion == Conversion::kLenient && time) day = time->Day();
  if (step.conversion == Conversion::kLenient && !time && day) time = Timestamp{day->days * kSecondsPerDay};
  if (step.to.kind == Kind::kDate) return day ? Value{*day} : Value();
  return time ? Value{*time} : Value();
}

Result<Value> FromText(const Step& step, const std::string& text) {
  const Type& to = step.to;
  if (to.kind == Kind::kBinary) return Value{text};
  if (to.kind == Kind::kDate || to.IsTimestamp()) return TimeFromText(step, text);
  if (to.IsFloating()) return ParseJavaFloating(text, to.kind);
  if (to.kind == Kind::kDecimal)
    return Decimal::Parse(Trim(text)).transform([&](Decimal d) { return FitDecimal(d, to); }).value_or(Value());
  if (step.conversion == Conversion::kByWord) return Value{!Contains({"", "false", "off", "no", "0"}, Lower(text))};
  if (to.kind == Kind::kBoolean && step.caster == Caster::kHive) return Value{!text.empty()};
  const std::optional<std::int64_t> number =
      step.conversion == Conversion::kWrap ? ParseLazyInteger(text) : ParseInteger(text);
  if (number && to.kind == Kind::kBoolean) return Value{*number != 0};
  const bool narrows = step.conversion == Conversion::kWrap || step.caster == Caster::kHive;
  const Kind parsed_as = narrows ? std::max(to.kind, Kind::kInt) : to.kind;
  return number && FitsInteger(*number, parsed_as) ? Wrapped(*number, to.kind) : Value();
}

Result<Value> FromFloating(const Step& step, double number) {
  const Type& to = step.to;
  if (to.IsFloating()) {
    const bool lost = step.conversion == Conversion::kPromoteExact && (number == 0 || std::abs(number) > FLT_MAX);
    return lost ? Value() : ToFloating(number, to);
  }
  if (to.kind == Kind::kBoolean) {
    const Conversion how = step.caster == Caster::kHive ? Conversion::kWrap : Conversion::kCast;
    const Value whole = ToInteger({how, Type::Of(Kind::kBigint)}, {number});
    return whole.IsNull() ? whole : Value{std::get<std::int64_t>(whole.data) != 0};
  }
  const std::optional<Decimal> seconds = Exact({number});
  return seconds ? AsTimestamp(seconds->Fit(Decimal::kMaxDigits, SeesFloatAsDouble(step) ? 3 : 9).value_or(*seconds))
                 : Value();
}

Result<Value> Cast(const Step& step, const Value& value, const Type& from) {
  const Type& to = step.to;
  if (const auto* number = value.If<float>();
      number != nullptr && (to.IsText() || to.kind == Kind::kDecimal || to.kind == Kind::kDouble)) {
    if (SeesFloatAsDouble(step)) return Cast(step, {double{*number}}, Type::Of(Kind::kDouble));
    const bool spelt = to.kind != Kind::kDouble || step.conversion == Conversion::kSpelt;
    if (spelt && std::abs(*number) >= 1e7F)
      return Unsupported("Java spells a large float differently from version to version");
    if (spelt && to.kind == Kind::kDouble) return ParseJavaFloating(ToString(value), to.kind);
  }
  if (to.IsText()) return FitText(Spelt(step, value, from), step.conversion == Conversion::kUncut ? Type() : to);
  if (const auto* text = value.If<std::string>()) return FromText(step, *text);
  if (to.IsInteger()) return ToInteger(step, value);
  if (const auto* day = value.If<Date>();
      day != nullptr && to.IsTimestamp() && step.conversion != Conversion::kMillis) {
    return Value{Timestamp{day->days * kSecondsPerDay}};
  }
  if (const auto* time = value.If<Timestamp>(); time != nullptr && to.kind == Kind::kDate) return Value{time->Day()};
  if (const std::optional<double> floating = Floating(value); floating && to.kind != Kind::kDecimal)
    return FromFloating(step, *floating);
  const std::optional<Decimal> number = value.If<Date>() != nullptr ? Decimal{value.If<Date>()->days} : Exact(value);
  if (!number) return Value();
  if (to.kind == Kind::kBoolean) return Value{number->unscaled != 0};
  if (to.kind == Kind::kDecimal) return FitDecimal(*number, to);
  if (step.conversion == Conversion::kPromoteByFloat) return Value{double{static_cast<float>(number->unscaled)}};
  if (to.IsFloating()) return ParseJavaFloating(number->ToString(), to.kind);
  return AsTimestamp(step.conversion == Conversion::kMillis ? Decimal{number->unscaled, 3} : *number);
}

/// The integer that the file stores for a value.
Int128 StoredInteger(const Value& value, const Type& from) {
  if (const auto* day = value.If<Date>()) return day->days;
  if (const auto* floating = value.If<double>()) return std::bit_cast<std::int64_t>(*floating);
  const Decimal number = Exact(value).value_or(Decimal());
  if (!from.IsTimestamp()) return number.unscaled;
  return number.unscaled / (from.encoding == Encoding::kMillis  ? 1'000'000
                            : from.encoding == Encoding::kNanos ? 1
                                                                : 1'000);
}

/// A decimal's digits in two's complement.
Result<Value> StoredBytes(const Decimal& number, std::size_t least_size) {
  std::string bytes;
  for (Int128 rest = number.unscaled; bytes.size() < least_size || rest != (IsAscii(bytes[0]) ? 0 : -1); rest >>= 8)
    bytes.insert(bytes.begin(), static_cast<char>(rest));
  if (HasEncodedSurrogate(bytes)) return Unsupported("its bytes are shown in more than one way");
  return Value{bytes};
}

/// Writers of Parquet give a decimal the fewest bytes that hold its precision and a sign.
std::size_t FixedSizeOf(const Type& decimal) {
  return static_cast<std::size_t>(std::ceil((decimal.precision * std::log2(10.0) + 1) / 8));
}

Result<Value> Reinterpret(const Step& step, const Value& value, const Type& from) {
  const Type& to = step.to;
  if (to.IsText() || to.kind == Kind::kBinary) {
    const auto* digits = value.If<Decimal>();
    if (digits != nullptr && from.encoding == Encoding::kFixedBytes) return StoredBytes(*digits, FixedSizeOf(from));
    return Unsupported("the bytes of a {} come back as a {}", ToString(from), ToString(to));
  }
  const Int128 stored = StoredInteger(value, from);
  const bool checked = step.conversion == Conversion::kRawChecked;
  if (to.IsFloating()) return ToFloating(static_cast<double>(stored), to);
  if (to.IsInteger()) return !checked || FitsInteger(stored, to.kind) ? Wrapped(stored, to.kind) : Value();
  if (to.kind == Kind::kDate) return checked && !FitsInteger(stored, Kind::kInt) ? Value() : AsDate(stored);
  const Decimal number{stored, to.scale};
  if (number.Fit(to.precision, to.scale)) return Value{number};
  if (checked) return Value();
  return Unsupported("a value overflows {} in a way that is not modelled", ToString(to));
}

/// Avro stores a decimal as the fewest bytes that hold it in two's complement, and takes bytes and text for each other.
Result<Value> SwapBytes(const Step& step, const Value& value) {
  if (const auto* number = value.If<Decimal>()) return StoredBytes(*number, 1);
  const std::string bytes = ToString(value);
  if (bytes.empty()) return Invalid("it cannot read empty text as {}", ToString(step.to));
  const std::optional<Decimal> number = Decimal::FromBytes(bytes, step.to.scale);
  if (number && !FitDecimal(*number, step.to).IsNull()) return Value{*number};
  return Unsupported("a value overflows {} in a way that is not modelled", ToString(step.to));
}

}  // namespace

bool FitsInteger(Int128 number, Kind kind) {
  const Int128 limit = Int128{1} << (BitsOf(kind) - 1);
  return number >= -limit && number < limit;
}

Value Wrapped(Int128 number, Kind kind) {
  const int spare = 64 - BitsOf(kind);
  return {static_cast<std::int64_t>(static_cast<std::uint64_t>(number) << spare) >> spare};
}

Value FitDecimal(const Decimal& number, const Type& type) {
  const std::optional<Decimal> fitted = number.Fit(type.precision, type.scale);
  return fitted ? Value{*fitted} : Value();
}

Value FitText(std::string_view text, const Type& type) {
  if (type.precision > 0) text = FirstCharacters(text, static_cast<std::size_t>(type.precision));
  if (type.kind == Kind::kChar) text = text.substr(0, text.find_last_not_of(' ') + 1);
  return {std::string(text)};
}

Result<Value> ApplyStep(const Step& step, const Value& value, const Type& from) {
  const auto cannot = [&](std::string_view what) {
    return fmt::format("{} {} as {}", what, ToString(from), ToString(step.to));
  };
  const Conversion conversion = step.conversion;
  if (conversion == Conversion::kKeep) return from.kind == Kind::kChar ? FitText(ToString(value), from) : value;
  if (step.Fails()) return Invalid("{}", cannot("it cannot read"));
  if (conversion == Conversion::kGarbage) return Unsupported("{}", cannot("it returns garbage for"));
  if (conversion == Conversion::kUnknown) return Unsupported("{}", cannot("it is not known how it reads"));
  if (conversion == Conversion::kBytes) return SwapBytes(step, value);
  if (conversion == Conversion::kSigned || conversion == Conversion::kIfSigned) {
    const Kind kind = from.kind == Kind::kDecimal ? Kind::kBigint : Kind::kInt;
    if (conversion == Conversion::kIfSigned && !FitsInteger(StoredInteger(value, from), kind)) return Value();
    return Cast({conversion == Conversion::kSigned ? Conversion::kWrap : Conversion::kCast, step.to, step.caster},
                Wrapped(StoredInteger(value, from), kind), Type::Of(kind));
  }
  const bool raw = conversion == Conversion::kRaw || conversion == Conversion::kRawChecked;
  const Value input = from.kind == Kind::kChar ? FitText(ToString(value), from) : value;
  HM_ASSIGN(Value result, raw ? Reinterpret(step, input, from) : Cast(step, input, from));
  const bool cut = step.to.IsText() && !from.IsText() && ToString(result) != Spelt(step, value, from);
  const bool checked = conversion == Conversion::kChecked || conversion == Conversion::kRawChecked;
  if (checked && (result.IsNull() || cut)) return Invalid("{}", cannot("a value does not fit when it reads"));
  if (conversion == Conversion::kIfFits && (result.IsNull() || cut))
    return Unsupported("{}", cannot("a value does not fit when it reads"));
  if (conversion == Conversion::kIfExact && !CastExactly(value, from, step.to))
    return Invalid("{}", cannot("a value does not fit when it reads"));
  if (conversion != Conversion::kExact) return result;
  // The precision is not checked, but the scale must lose nothing.
  Value scaled = FitDecimal(Exact(value).value_or(Decimal()),
                            Type::Of(Kind::kDecimal, step.to.precision > 18 ? 38 : 18, step.to.scale));
  if (!SameMeaning(scaled, value)) return Invalid("{}", cannot("a value does not fit when it reads"));
  return scaled;
}

}  // namespace hivemend
