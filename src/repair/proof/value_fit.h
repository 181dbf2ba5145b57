#pragma once

#include <functional>
#include <map>

#include "scan/table_scan.h"
#include "whatif/worsening.h"

namespace hivemend {

/// Reads every row that a change of columns could harm: where a type narrows, where a new column would take a field
/// that some lines of text have to spare, and where an undo drops a column.
class ValueFit {
 public:
  enum class Drops : std::uint8_t { kAreMeant, kMustBeEmpty };
  /// The columns that a positional file is known to hold, in its own order. Null if it is as its partition lists them.
  using OrderLookup = std::function<const Fields*(const std::string& location)>;

  ValueFit(const ScanContext& context, Drops drops, OrderLookup order_of = nullptr)
      : context_(context), drops_(drops), order_of_(std::move(order_of)) {}

  /// By partition, the first value that would be lost, or why that cannot be told. `among` is sorted; null for all.
  Parameters Losses(const TableFacts& before, const TableFacts& after, const Renames& renames,
                    const Strings* among = nullptr);

 private:
  const ScanContext& context_;
  Drops drops_;
  OrderLookup order_of_;
  Parameters known_;  ///< By location and change, so that no file is read twice for one question.
};

}  // namespace hivemend
