#pragma once

#include <span>
#include <vector>

#include "model/table.h"
#include "schema/value_profile.h"

namespace hivemend {

/// How badly a stored field suits a declared column, by kind of evidence. docs/values-shifted.md has the scale.
struct Misfit {
  static constexpr double kImpossible = 10;

  double type = 0;        ///< The values do not parse as the type, or are unlike what such a type holds.
  double reference = 0;   ///< They are unlike that column's in other files.
  double statistics = 0;  ///< They contradict what ANALYZE stored of that column.
  double name = 0;        ///< They are unlike what a column of that name holds.

  double WithoutName() const { return type + reference + statistics; }
  double Total() const { return WithoutName() + name; }
};

/// The fields of some positional files, and all that is known of what each column should look like.
struct FieldEvidence {
  const Fields& stored;
  std::span<const Values> rows;
  std::vector<ColumnProfile> profiles;              ///< Per field.
  std::vector<ColumnProfile> reference;             ///< Per column, from files taken to be right. May be short.
  std::vector<const ColumnStatistics*> statistics;  ///< Per column. May be short or hold nulls.
  bool has_timestamp_formats = false;               ///< So that any text may be a timestamp.
};

Misfit MisfitOf(const FieldEvidence& evidence, std::size_t field, const Field& column, std::size_t position);
/// The same for every pair, into a table that has a row of `width` for each column.
void FillMisfits(const FieldEvidence& evidence, const Fields& columns, std::span<Misfit> table, std::size_t width);
/// The misfit of leaving a field to no column.
Misfit MisfitOfUnused(const FieldEvidence& evidence, std::size_t field);

}  // namespace hivemend
