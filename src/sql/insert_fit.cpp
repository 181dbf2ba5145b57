#include "sql/insert_fit.h"

#include <fmt/format.h>

#include <map>

#include "base/wording.h"

namespace hivemend {
namespace {

Strings FilledColumns(const InsertTarget& target, const Table* table) {
  if (!target.columns.empty() || table == nullptr || table->columns().empty()) return target.columns;
  Strings filled;
  for (const Field& column : table->columns()) {
    // A table format keeps its partition columns among the others, and Hudi fills some by itself.
    const auto term = std::ranges::find(target.partition, Lower(column.name), &PartitionTerm::key);
    if ((term == target.partition.end() || term->comparison.empty()) && !column.name.starts_with("_hoodie_"))
      filled.push_back(Lower(column.name));
  }
  for (const Field& key : table->keys()) {
    const auto term = std::ranges::find(target.partition, Lower(key.name), &PartitionTerm::key);
    if (term == target.partition.end() || term->comparison.empty()) filled.push_back(Lower(key.name));
  }
  return filled;
}

}  // namespace

InsertFit FitOf(const InsertTarget& target, const Table* table, const ResultShape& shape) {
  if (target.by_name || !shape.complete) return {};
  InsertFit fit{FilledColumns(target, table)};
  if (fit.filled.empty()) return fit;
  if (fit.filled.size() != shape.columns.size()) {
    if (!target.columns.empty()) return {};  // Engines differ on whether the list names dynamic keys.
    fit.wrong_count = fmt::format("it selects {} for the {} of {}", Count(shape.columns.size(), "value"),
                                  Count(fit.filled.size(), "column"), target.table.FullName());
    return fit;
  }
  std::map<std::string_view, std::size_t> places;
  for (std::size_t i = 0; i < fit.filled.size(); ++i) places.emplace(fit.filled[i], i);
  for (std::size_t i = 0; i < shape.columns.size(); ++i) {
    const ResultColumn& column = shape.columns[i];
    const auto own = places.find(column.name);
    if (own != places.end() && shape.columns[own->second].name != column.name)
      fit.misplaced.push_back({column.name, fit.filled[i], column.at});
  }
  return fit;
}

}  // namespace hivemend
