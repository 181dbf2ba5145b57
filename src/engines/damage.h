#pragma once

#include <map>
#include <span>
#include <string>

#include "engines/bind.h"
#include "types/value.h"

namespace hivemend {

/// What an engine did to the sampled values of one leaf column.
struct Damage {
  std::size_t values = 0;
  std::size_t nulled = 0;
  std::size_t overflowed = 0;  ///< Of the nulled, sound numbers that are too large.
  std::size_t changed = 0;
  std::size_t rounded = 0;  ///< Of the changed, those that only lost fraction digits to the declared scale.
  std::size_t respelt = 0;  ///< Of the changed, those that may be right: a float as a double, loose Base64 decoded.
  std::size_t failed = 0;
  std::size_t unknown = 0;
  std::string sample;
  std::uint64_t outcome = 0;

  std::size_t Harmed() const { return nulled + changed + failed; }
};

using DamageMap = std::map<const ColumnBinding*, Damage>;

/// Whether some of the column's values, and not others, can be misread.
bool CanHarm(const ColumnBinding& column, const Binding& binding);

/// Whether the engine misreads the column in this row, or the model cannot say.
bool IsMisreadOrUnknown(const Binding& binding, const ColumnBinding& column, const Values& row);

/// Reads the rows through the binding, and compares each value with what is stored.
DamageMap MeasureDamage(const Binding& binding, std::span<const Values> rows);

}  // namespace hivemend
