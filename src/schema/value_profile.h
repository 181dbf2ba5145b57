#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/file_format.h"
#include "types/value.h"

namespace hivemend {

/// What a value looks like when spelt out.
enum class Shape : std::uint8_t { kWhole, kFraction, kBoolean, kDate, kTimestamp, kWords, kCode, kWide, kNested };
inline constexpr std::size_t kShapeCount = 9;

/// A summary of one column of sampled rows. It holds no cell value, apart from the numeric range.
struct ColumnProfile {
  std::size_t values = 0;  ///< Not NULL and not empty.
  std::size_t nulls = 0;
  std::size_t distinct = 0;
  std::array<std::size_t, kShapeCount> shapes{};
  std::size_t shortest = 0;
  std::size_t longest = 0;
  double mean_length = 0;
  std::size_t fraction_digits = 0;  ///< The most that any number has, trailing zeros aside.
  std::size_t round_numbers = 0;    ///< Whole numbers that end in 0.
  double low = 0;
  double high = 0;
  std::size_t prefix_length = 0;  ///< Of the start that all values share.
  std::uint64_t prefix_hash = 0;  ///< Of its first two bytes.

  double Share(Shape shape) const;
  double NumberShare() const { return Share(Shape::kWhole) + Share(Shape::kFraction); }
  double NullShare() const;
  /// The shape of nearly all values. Numbers are kFraction as soon as a fair part of them have one.
  std::optional<Shape> Dominant() const;
  /// Long whole numbers of one length that rarely repeat and are rarely round.
  bool LooksLikeIdentifiers() const;
  /// In words, such as "whole numbers, 10 characters long".
  std::string Describe() const;
};

std::vector<ColumnProfile> ProfileColumns(std::span<const Values> rows, std::size_t columns, const TextOptions& text);

enum class Likeness : std::uint8_t { kAlike, kUnclear, kDifferent };
/// Whether two samples could be of the same column.
Likeness Compare(const ColumnProfile& a, const ColumnProfile& b);

}  // namespace hivemend
