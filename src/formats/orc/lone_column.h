#pragma once

#include "formats/orc/library.h"
#include "formats/orc/stripes.h"

namespace hivemend {

/// One column of one stripe, with only the parents that it needs, as a file in memory. The library can read that
/// whatever is wrong with the other columns. A map among the parents is an array of the one side.
class LoneColumn {
 public:
  /// With kPresence the last column is a struct of nothing, which tells only where it is NULL.
  enum class Extent : std::uint8_t { kValues, kPresence };

  /// `path` has the ids from the root down to the column.
  static Result<LoneColumn> Of(const OrcTail& tail, const OrcStripe& stripe, const std::vector<std::size_t>& path,
                               Extent extent);

  /// Hands over batches of the root.
  Status Read(const std::function<Status(orc::ColumnVectorBatch&)>& visit) const;

 private:
  std::string bytes_;
};

/// The batch so many levels down.
orc::ColumnVectorBatch& Below(orc::ColumnVectorBatch& root, std::size_t levels);

/// How many decimals a stripe counts as present, and how many it holds.
struct DecimalCount {
  std::uint64_t counted = 0;
  std::uint64_t stored = 0;
};

/// They are equal for any writer but the one that drops values.
Result<DecimalCount> CountDecimals(const OrcTail& tail, const OrcStripe& stripe, const std::vector<std::size_t>& path);

/// The ids from the root down to this one.
std::vector<std::size_t> PathTo(const OrcTail& tail, std::size_t id);

}  // namespace hivemend
