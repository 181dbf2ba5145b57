#pragma once

#include "repair/plan/stated_order.h"
#include "scan/table_scan.h"
#include "whatif/worsening.h"

namespace hivemend {

// What is known of the order of fields in files that have no column names.

/// The table's files in batches, each with the grade of its order. Where a sample or another column list disputes the
/// table's order, it reads every row. The scan must have sampled every positional file, and must outlive the batches.
std::vector<FileBatch> GradedBatches(const ScanContext& context, const TableFacts& facts,
                                     const std::vector<StatedOrder>& statements);

/// The orders that Spark's schema and the `columns` parameters record, where they are not the table's own.
std::vector<Fields> RivalOrders(const Table& table);

/// Whether some column has another place among the columns, once renames are followed.
bool MovesColumns(const Fields& before, const Fields& after, const Renames& renames);

}  // namespace hivemend
