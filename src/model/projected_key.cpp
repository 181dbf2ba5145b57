#include "model/projected_key.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <ranges>

#include "types/datetime.h"

namespace hivemend {
namespace {

/// Keeps every sum of times far from overflow.
constexpr std::int64_t kLargestCount = 100'000'000;

bool IsRelative(std::string_view bound) { return Upper(Trim(bound)).starts_with("NOW"); }

bool IsTrinosUnit(std::string_view unit) {
  return !unit.starts_with("YEAR") && !unit.starts_with("MONTH") && !unit.starts_with("WEEK");
}

}  // namespace

std::optional<ProjectedKey::Span> ProjectedKey::Span::Of(std::int64_t count, std::string_view unit) {
  constexpr auto kUnits = std::to_array<std::pair<std::string_view, Span>>({{"YEAR", {12}},
                                                                            {"MONTH", {1}},
                                                                            {"WEEK", {0, 7 * kSecondsPerDay}},
                                                                            {"DAY", {0, kSecondsPerDay}},
                                                                            {"HOUR", {0, 3600}},
                                                                            {"MINUTE", {0, 60}},
                                                                            {"SECOND", {0, 1}}});
  const auto* const found = std::ranges::find(kUnits, unit.substr(0, unit.size() - (unit.ends_with('S') ? 1 : 0)),
                                              &decltype(kUnits)::value_type::first);
  if (found == kUnits.end() || count < -kLargestCount || count > kLargestCount) return std::nullopt;
  return Span{count * found->second.months, count * found->second.seconds};
}

std::int64_t ProjectedKey::Span::After(std::int64_t time, std::int64_t times) const {
  namespace chrono = std::chrono;
  const chrono::sys_days start = chrono::floor<chrono::days>(chrono::sys_seconds(chrono::seconds(time)));
  chrono::year_month_day day = chrono::year_month_day(start) + chrono::months(months * times);
  if (!day.ok()) day = day.year() / day.month() / chrono::last;
  return time + chrono::seconds(chrono::sys_days(day) - start).count() + seconds * times;
}

Result<ProjectedKey> ProjectedKey::Of(const Parameters& parameters, const Field& key, std::int64_t now) {
  const Property property = [&](std::string_view what) {
    return std::string(Lookup(parameters, fmt::format("projection.{}.{}", key.name, what)));
  };
  ProjectedKey made;
  made.name = key.name;
  made.column_ = key.type.kind;
  const std::string type = Lower(Trim(property("type")));
  made.is_injected = type == "injected";
  const Status read = type == "enum"      ? made.ReadEnum(property)
                      : type == "integer" ? made.ReadIntegers(property)
                      : type == "date"    ? made.ReadDates(property, now)
                      : made.is_injected
                          ? Status()
                          : Invalid("type is {}", type.empty() ? "not set" : "not enum, integer, date or injected");
  if (!read)
    return read.error().kind == ErrorKind::kInvalid ? Invalid("projection.{}.{}", key.name, read.error().message)
                                                    : std::unexpected(read.error());
  const bool is_trinos_type = made.column_ == Kind::kString || made.column_ == Kind::kVarchar ||
                              (type == "integer" && (made.column_ == Kind::kInt || made.column_ == Kind::kBigint)) ||
                              (type == "date" && (made.column_ == Kind::kDate || key.type.IsTimestamp()));
  if (!is_trinos_type)
    made.trinos_objection = fmt::format("it has no {} projection for {} {}", type, key.name, ToString(key.type));
  if (made.column_ == Kind::kDate && type == "date" && made.format_ != "yyyy-MM-dd")
    made.trinos_objection = fmt::format("it cannot read {} in the format {} as a date", key.name, made.format_);
  return made;
}

Status ProjectedKey::ReadEnum(const Property& property) {
  sort_ = Sort::kEnum;
  const std::string listed = property("values");
  if (listed.empty()) return Invalid("values is not set");
  values_.assign_range(Split(listed, ',') |
                       std::views::transform([](std::string_view each) { return std::string(each); }));
  const auto slashes_in = [](const std::string& value) {
    return static_cast<std::size_t>(std::ranges::count(value, '/'));
  };
  slashes = slashes_in(values_[0]);
  if (std::ranges::all_of(values_, [&](const std::string& each) { return slashes_in(each) == slashes; })) return {};
  return Unsupported("the values of {} lie at different depths, which is not modelled", name);
}

Status ProjectedKey::ReadIntegers(const Property& property) {
  sort_ = Sort::kInteger;
  range_ = property("range");
  const std::vector<std::string_view> bounds = Split(range_, ',');
  const std::optional<std::int64_t> low = ParseInteger(Trim(bounds.front()));
  const std::optional<std::int64_t> high = ParseInteger(Trim(bounds.back()));
  if (bounds.size() != 2 || !low || !high) return Invalid("range is not two integers");
  low_ = *low;
  high_ = *high;
  for (const auto& [what, number] : {std::pair("interval", &interval_), {"digits", &digits_}}) {
    if (const std::string text = property(what); !text.empty()) *number = ParseInteger(Trim(text)).value_or(0);
    if (*number < 1) return Invalid("{} is not a positive integer", what);
  }
  constexpr std::int64_t kLongestName = 255;
  return digits_ <= kLongestName ? Status() : Invalid("digits is more than a name can have");
}

Result<std::int64_t> ProjectedKey::DateBound(std::string_view text, std::int64_t now) {
  if (!IsRelative(text)) {
    if (const std::optional<std::int64_t> time = pattern_.Parse(Trim(text))) return *time;
    return Invalid("range has '{}', which is not in the format {}", text, format_);
  }
  const std::string offset = Upper(ReplaceAll(text, " ", "")).substr(3);
  const std::size_t unit = std::min(offset.find_first_not_of("+-0123456789"), offset.size());
  const std::optional<Span> span =
      offset.empty() ? Span() : ParseInteger(offset.substr(0, unit)).and_then([&](std::int64_t count) {
        return Span::Of(count, offset.substr(unit));
      });
  if (!span || (!offset.empty() && IsDigit(offset[0])))
    return Invalid("range has '{}', which is not like NOW-3DAYS", text);
  if (!IsTrinosUnit(offset.substr(unit)))
    trinos_objection =
        fmt::format("it counts from NOW only in days or less, and projection.{}.range has {}", name, Trim(text));
  return span->After(now);
}

Status ProjectedKey::ReadDates(const Property& property, std::int64_t now) {
  sort_ = Sort::kDate;
  format_ = property("format");
  if (format_.empty()) return Invalid("format is not set");
  HM_ASSIGN(pattern_, DatePattern::Compile(format_));
  slashes = static_cast<std::size_t>(std::ranges::count(format_, '/'));
  range_ = property("range");
  const std::vector<std::string_view> bounds = Split(range_, ',');
  if (bounds.size() != 2) return Invalid("range is not two dates");
  HM_ASSIGN(low_, DateBound(bounds[0], now));
  HM_ASSIGN(high_, DateBound(bounds[1], now));
  if (IsRelative(range_) && !pattern_.Has("y"))
    return Unsupported("a range from NOW in the format {}, which has no year, is not modelled", format_);
  low_ = pattern_.Parse(pattern_.Format(low_)).value_or(low_);
  const std::string unit = Upper(Trim(property("interval.unit")));
  if (unit.empty() && pattern_.Has("Hms"))
    return Invalid("interval.unit is not set, and the format is finer than a day");
  if (unit == "MILLISECONDS") return Unsupported("an interval in milliseconds is not modelled");
  if (!IsTrinosUnit(unit))
    trinos_objection = fmt::format("it steps only in days or less, and projection.{}.interval.unit is {}", name, unit);
  const std::string interval = property("interval");
  interval_ = interval.empty() ? 1 : ParseInteger(Trim(interval)).value_or(0);
  const std::optional<Span> step = Span::Of(interval_, !unit.empty() ? unit : pattern_.Has("d") ? "DAYS" : "MONTHS");
  if (interval_ < 1 || !step) return Invalid("interval is not a positive number of a unit of time");
  step_ = *step;
  return {};
}

std::optional<ProjectedKey::Miss> ProjectedKey::CheckInteger(const std::string& value) const {
  const std::optional<std::int64_t> number = ParseInteger(value);
  if (!number) return Miss{.why = "is no integer"};
  if (*number < low_ || *number > high_) return Miss{.why = "is outside the range " + range_};
  if (const std::string spelt = fmt::format("{:0{}}", *number, digits_); spelt != value)
    return Miss{.why = fmt::format("is projected as {}, by projection.{}.digits", spelt, name)};
  const std::uint64_t distance = static_cast<std::uint64_t>(*number) - static_cast<std::uint64_t>(low_);
  if (distance % static_cast<std::uint64_t>(interval_) != 0)
    return Miss{.why = fmt::format("lies between two steps of {}", interval_)};
  return std::nullopt;
}

std::optional<ProjectedKey::Miss> ProjectedKey::CheckDate(const std::string& value) const {
  const std::optional<std::int64_t> time = pattern_.Parse(value);
  if (!time) return Miss{.why = "is not in the format " + format_};
  const std::string outside = "is outside the range " + range_;
  if (*time < low_) return Miss{IsRelative(range_) ? Miss::Kind::kExpired : Miss::Kind::kOutside, outside};
  if (*time > high_)
    return Miss{IsRelative(Split(range_, ',')[1]) && *time <= high_ + kSecondsPerDay ? Miss::Kind::kEarly
                                                                                     : Miss::Kind::kOutside,
                outside};
  // The first step that is not before it, since several may be spelt alike. No month is longer than this guess.
  std::int64_t steps = (*time - low_) / (step_.months * 31 * kSecondsPerDay + step_.seconds);
  while (step_.After(low_, steps) < *time) ++steps;
  if (pattern_.Format(step_.After(low_, steps)) != value)
    return Miss{.why = fmt::format("lies between two steps of projection.{}.interval", name)};
  return std::nullopt;
}

std::optional<ProjectedKey::Miss> ProjectedKey::Check(const std::string& value, bool trims) const {
  if (sort_ == Sort::kInteger) return CheckInteger(value);
  if (sort_ == Sort::kDate) return CheckDate(value);
  const auto is_listed = [&](bool trimmed) {
    return std::ranges::any_of(values_, [&](std::string_view each) { return (trimmed ? Trim(each) : each) == value; });
  };
  if (is_injected || is_listed(trims)) return std::nullopt;
  return Miss{
      .why = fmt::format("is not among projection.{}.values{}", name, is_listed(true) ? ", where a space counts" : "")};
}

std::string ProjectedKey::Shown(const std::string& value) const {
  const std::optional<std::int64_t> time = sort_ == Sort::kDate ? pattern_.Parse(value) : std::nullopt;
  if (time && column_ == Kind::kDate) return Timestamp{*time}.Day().ToString();
  if (time && column_ == Kind::kTimestamp) return Timestamp{*time}.ToString();
  const std::optional<std::int64_t> number =
      sort_ == Sort::kInteger && Type::Of(column_).IsInteger() ? ParseInteger(value) : std::nullopt;
  return number ? std::to_string(*number) : value;
}

}  // namespace hivemend
