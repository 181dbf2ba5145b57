#pragma once

#include <array>

#include "model/facts.h"

namespace hivemend {

/// How many values of each broad kind the fields of some positional files hold. The kinds are so broad that no change
/// at the source, such as a key that outgrows an int, turns one into another.
class ValueCensus {
 public:
  explicit ValueCensus(const Layout& layout);

  void Add(const Values& row);
  void Add(const ValueCensus& other);

  /// The values of a field that no column of that type can hold.
  std::uint64_t Misfits(std::size_t field, const Type& type) const;
  /// Whether the field has values, and a column of that type can hold none. A string rules out nothing.
  bool RulesOut(std::size_t field, const Type& type) const;
  /// The same count for the fields read as these columns, in order.
  std::uint64_t Misfits(const Fields& columns) const;

  /// Whether the values prove that the fields are `order`, and not `present` or any of `rivals`. Each column that moves
  /// must rule out the field that it has at present, and no column in dispute may fit any other field.
  bool Proves(const Fields& order, const Fields& present, const std::vector<Fields>& rivals) const;

 private:
  enum class Sort : std::uint8_t { kNumber, kTime, kBoolean, kNested, kOther };
  using Counts = std::array<std::uint64_t, 5>;

  /// Nothing if it takes any.
  std::optional<Sort> SortHeldBy(const Type& type) const;
  static Sort SortOf(const Value& value);
  std::uint64_t ValuesIn(std::size_t field) const;
  bool CanTradePlaces(std::size_t field, const Fields& order) const;

  FileFormat format_;
  std::vector<Counts> fields_;
};

/// The fields, among the first `width`, that the two lists give to different columns. A new name in the same place, or
/// a list that merely ends sooner, is no dispute.
std::vector<std::size_t> FieldsInDispute(const Fields& order, const Fields& rival, std::size_t width);

}  // namespace hivemend
