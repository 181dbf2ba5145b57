#include "schema/value_profile.h"

#include <algorithm>
#include <cmath>

#include "base/hash.h"
#include "base/wording.h"

namespace hivemend {
namespace {

constexpr double kNearlyAll = 0.9;
/// Fewer values than this say nothing about lengths, ranges or the share of NULLs.
constexpr std::size_t kFairSample = 10;

double Ratio(std::size_t part, std::size_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

Shape ShapeOfWords(std::string_view text, const TextOptions& options) {
  if (EqualsIgnoringCase(text, "true") || EqualsIgnoringCase(text, "false")) return Shape::kBoolean;
  if (text.size() >= 8 && text[4] == '-' && IsDigit(text[0])) {
    if (Date::Parse(text)) return Shape::kDate;
    if (Timestamp::Parse(ReplaceAll(text.substr(0, 19), "T", " "))) return Shape::kTimestamp;
  }
  const auto is_separator = [&](char c) { return c < '\t' && options.nested_delimiters.contains(c); };
  if (std::ranges::any_of(text, is_separator)) return Shape::kNested;
  if (!std::ranges::all_of(text, IsAscii)) return Shape::kWide;
  return std::ranges::any_of(text, IsDigit) ? Shape::kCode : Shape::kWords;
}

class Profiler {
 public:
  void Add(const Value& value, const TextOptions& options) {
    if (value.If<Values>() != nullptr) return Count(Shape::kNested);
    const std::string text = ToString(value);
    if (text.empty() || text == options.null_text) {
      ++profile_.nulls;
      return;
    }
    Measure(text);
    const std::optional<Decimal> number = IsLetter(text[0]) ? std::nullopt : Decimal::Parse(text);
    if (!number) return Count(ShapeOfWords(text, options));
    const Decimal trimmed = number->Trimmed();
    const double approximate = ParseDouble(text).value_or(0);
    profile_.low = numbers_ == 0 ? approximate : std::min(profile_.low, approximate);
    profile_.high = numbers_++ == 0 ? approximate : std::max(profile_.high, approximate);
    profile_.fraction_digits = std::max(profile_.fraction_digits, static_cast<std::size_t>(trimmed.scale));
    if (trimmed.scale == 0 && trimmed.unscaled % 10 == 0) ++profile_.round_numbers;
    Count(trimmed.scale > 0 ? Shape::kFraction : Shape::kWhole);
  }

  ColumnProfile Finish() {
    std::ranges::sort(hashes_);
    profile_.distinct = hashes_.size() - std::ranges::unique(hashes_).size();
    profile_.mean_length = Ratio(total_length_, hashes_.size());
    profile_.prefix_length = prefix_.size();
    profile_.prefix_hash = Hash(prefix_.substr(0, 2));
    return profile_;
  }

 private:
  void Count(Shape shape) {
    ++profile_.values;
    ++profile_.shapes.at(std::to_underlying(shape));
  }

  void Measure(const std::string& text) {
    if (hashes_.empty()) prefix_ = text;
    prefix_.erase(std::ranges::mismatch(prefix_, text).in1, prefix_.end());
    profile_.shortest = hashes_.empty() ? text.size() : std::min(profile_.shortest, text.size());
    profile_.longest = std::max(profile_.longest, text.size());
    total_length_ += text.size();
    hashes_.push_back(Hash(text));
  }

  ColumnProfile profile_;
  std::vector<std::uint64_t> hashes_;
  std::string prefix_;
  std::size_t total_length_ = 0;
  std::size_t numbers_ = 0;
};

bool IsFreeText(Shape shape) { return shape == Shape::kWords || shape == Shape::kCode || shape == Shape::kWide; }

Likeness CompareNumbers(const ColumnProfile& a, const ColumnProfile& b) {
  const auto largest = [](const ColumnProfile& of) { return std::max({std::abs(of.low), std::abs(of.high), 1.0}); };
  const bool disjoint = a.high < b.low || b.high < a.low;
  const double orders_apart = std::abs(std::log10(largest(a) / largest(b)));
  if (disjoint && orders_apart >= 2) return Likeness::kDifferent;
  return orders_apart < 1 ? Likeness::kAlike : Likeness::kUnclear;
}

Likeness CompareWords(const ColumnProfile& a, const ColumnProfile& b) {
  if (a.longest < b.shortest || b.longest < a.shortest) return Likeness::kDifferent;
  const auto is_labelled = [](const ColumnProfile& of) { return of.prefix_length >= 2 && of.distinct >= kFairSample; };
  if (is_labelled(a) && is_labelled(b) && a.prefix_hash != b.prefix_hash) return Likeness::kDifferent;
  const double stretch = std::max(a.mean_length, b.mean_length) / std::min(a.mean_length, b.mean_length);
  return stretch < 1.5 ? Likeness::kAlike : Likeness::kUnclear;
}

}  // namespace

double ColumnProfile::Share(Shape shape) const { return Ratio(shapes.at(std::to_underlying(shape)), values); }

double ColumnProfile::NullShare() const { return Ratio(nulls, nulls + values); }

std::optional<Shape> ColumnProfile::Dominant() const {
  if (NumberShare() >= kNearlyAll) return Share(Shape::kFraction) >= 0.2 ? Shape::kFraction : Shape::kWhole;
  const auto commonest = static_cast<Shape>(std::ranges::max_element(shapes) - shapes.begin());
  const double share =
      IsFreeText(commonest) ? Share(Shape::kWords) + Share(Shape::kCode) + Share(Shape::kWide) : Share(commonest);
  return share >= kNearlyAll ? std::optional(commonest) : std::nullopt;
}

bool ColumnProfile::LooksLikeIdentifiers() const {
  return values >= 3 && Share(Shape::kWhole) == 1 && shortest == longest && low >= 100'000 &&
         Ratio(distinct, values) >= 0.5 && Ratio(round_numbers, values) < 0.5;
}

std::string ColumnProfile::Describe() const {
  if (values == 0) return "only NULLs";
  const std::optional<Shape> shape = Dominant();
  if (!shape) return "mixed values";
  const std::string length = shortest == longest ? std::to_string(longest) : fmt::format("{} to {}", shortest, longest);
  switch (*shape) {
    case Shape::kWhole: return fmt::format("whole numbers, {} characters long", length);
    case Shape::kFraction: return fmt::format("numbers with {}", Count(fraction_digits, "decimal"));
    case Shape::kBoolean: return "true and false";
    case Shape::kDate: return "dates";
    case Shape::kTimestamp: return "timestamps";
    case Shape::kNested: return "nested values";
    default: return fmt::format("text, {} bytes long", length);
  }
}

std::vector<ColumnProfile> ProfileColumns(std::span<const Values> rows, std::size_t columns, const TextOptions& text) {
  std::vector<ColumnProfile> profiles;
  const Value missing;
  for (std::size_t column = 0; column < columns; ++column) {
    Profiler profiler;
    for (const Values& row : rows) profiler.Add(column < row.size() ? row[column] : missing, text);
    profiles.push_back(profiler.Finish());
  }
  return profiles;
}

Likeness Compare(const ColumnProfile& a, const ColumnProfile& b) {
  if (std::min(a.values + a.nulls, b.values + b.nulls) >= kFairSample &&
      std::abs(a.NullShare() - b.NullShare()) > 0.8) {
    return Likeness::kDifferent;
  }
  if (a.values == 0 && b.values == 0) return Likeness::kAlike;
  const std::optional<Shape> left = a.Dominant();
  const std::optional<Shape> right = b.Dominant();
  if (!left || !right || a.values < 2 || b.values < 2) return Likeness::kUnclear;
  const bool fair = std::min(a.values, b.values) >= kFairSample;
  if (*left <= Shape::kFraction && *right <= Shape::kFraction) {
    const Likeness by_size = CompareNumbers(a, b);
    if (left == right || by_size == Likeness::kDifferent) return by_size;
    return fair ? Likeness::kDifferent : Likeness::kUnclear;
  }
  if (!IsFreeText(*left) || !IsFreeText(*right)) return left == right ? Likeness::kAlike : Likeness::kDifferent;
  if (left != right)
    return fair && a.Share(*right) == 0 && b.Share(*left) == 0 ? Likeness::kDifferent : Likeness::kUnclear;
  const Likeness by_length = CompareWords(a, b);
  return by_length == Likeness::kDifferent && !fair ? Likeness::kUnclear : by_length;
}

}  // namespace hivemend
