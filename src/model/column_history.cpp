#include "model/column_history.h"

#include <algorithm>

#include "model/location.h"
#include "model/table_kind.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

bool HasSameFiles(const ColumnEra& earlier, const ColumnEra& later) {
  if (earlier.created != later.created) return !earlier.drop_deletes_data && earlier.path == later.path;
  // A rename moves a managed table's directory.
  return earlier.path == later.path || earlier.table != later.table;
}

const ColumnList* ColumnsOfPartition(const ColumnEra& era, const std::string& partition) {
  if (!era.partitions) return nullptr;
  for (const auto& [columns, names] : *era.partitions) {
    if (std::ranges::binary_search(names, partition)) return columns.get();
  }
  return nullptr;
}

}  // namespace

ColumnEra ColumnEra::Sighting(const Table& table, std::int64_t at) {
  return {.columns = table.storage->columns,
          .from = at,
          .until = at,
          .created = table.created,
          .table = table.FullName(),
          .path = Location::Parse(table.location).path,
          .drop_deletes_data = table.DropDeletesData(),
          .mark = std::string(Lookup(table.parameters, kReorderedMark)),
          .altered_at = ParseInteger(Lookup(table.parameters, "last_modified_time")).value_or(0),
          .altered_by = std::string(Lookup(table.parameters, "last_modified_by"))};
}

bool HasRecordedColumns(const Table& table) {
  const std::vector<ColumnRecord>& columns = table.storage->columns->records;
  // Two columns with one index have no order.
  return KindOf(table) == TableKind::kPlain && table.problem.empty() && !columns.empty() &&
         std::ranges::adjacent_find(columns, {}, &ColumnRecord::index) == columns.end();
}

void Extend(ColumnEras& eras, ColumnEra later) {
  if (!eras.empty() && later.until < eras.back().until) return;
  if (!eras.empty() && !HasSameFiles(eras.back(), later)) eras.clear();
  if (eras.empty()) return eras.push_back(std::move(later));
  ColumnEra& last = eras.back();
  if (SameFields(last.columns->fields, later.columns->fields) && last.mark == later.mark) {
    later.from = last.from;
    later.changed_at = last.changed_at;
    later.changed_by = last.changed_by;
    later.is_made_again = last.is_made_again;
    if (!later.partitions) later.partitions = std::move(last.partitions);
    last = std::move(later);
    return;
  }
  if (later.created != last.created) {
    later.is_made_again = true;
    later.changed_at = later.created;
  } else if (later.changed_at == 0 && later.altered_at > last.altered_at &&
             later.altered_at >= last.until - kSecondsPerDay) {
    later.changed_at = later.altered_at;
    later.changed_by = later.altered_by;
  }
  // A dump's time is in an unknown zone, so it can seem later than the change that it does not show.
  if (later.changed_at > 0 && !later.is_made_again) last.until = std::min(last.until, later.changed_at);
  last.from = std::min(last.from, last.until);
  eras.push_back(std::move(later));
}

std::optional<WrittenUnder> ColumnHistory::OfFile(std::int64_t written_at, const std::string& partition) const {
  using enum WrittenUnder::Certainty;
  WrittenUnder::Certainty certainty = kCertain;
  for (std::size_t i = 0; i + 1 < eras.size(); ++i) {
    const ColumnEra& next = eras[i + 1];
    const bool is_in_gap = written_at > eras[i].until && written_at <= next.from && outcomes[i].next_moves;
    if (is_in_gap && next.changed_at == 0) return WrittenUnder{i, kBetween};
    if (is_in_gap) certainty = kProbable;
    if (written_at > eras[i].until && (!is_in_gap || written_at > next.changed_at)) continue;
    const ColumnList* listed = ColumnsOfPartition(eras[i], partition);
    if (!outcomes[i].differs && listed == nullptr) return std::nullopt;
    return WrittenUnder{i, certainty, listed};
  }
  return std::nullopt;
}

}  // namespace hivemend
