#pragma once

#include "rules/analysis/file_sample.h"

namespace hivemend {

/// Judges older files as `check` would have under the columns of their time, and follows those columns to the present.
/// It sets `known`, unless the files themselves speak against the record.
void NoteRecordedOrders(const TableFacts& facts, std::span<FileSample> file_samples);

/// Whether they have no column names, and were written at a time when the table may have had either of two orders.
bool IsBetweenOrders(const TableFacts& facts, const Layout& layout);

/// The orders that such files may be in, under the columns' present names.
std::vector<Fields> OrdersAround(const TableFacts& facts, const Layout& layout);

}  // namespace hivemend
