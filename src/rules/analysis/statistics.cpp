#include "rules/analysis/statistics.h"

#include <utility>

#include "types/type_parser.h"

namespace hivemend {
namespace {

/// Text counts as lines, less the header and footer lines that Hive leaves out.
bool CountIsWrong(const PartitionFacts& partition, const TextOptions& text) {
  const DirectoryFacts& found = partition.directory;
  const std::int64_t lines_skipped = (text.header_lines + text.footer_lines) * found.files;
  const auto rows = static_cast<std::int64_t>(found.rows);
  const std::int64_t stored = partition.statistics.rows;
  return stored < rows - lines_skipped || (found.rows_exact && stored > rows);
}

bool SizeIsWrong(const PartitionFacts& partition) {
  const BasicStatistics& stored = partition.statistics;
  const DirectoryFacts& found = partition.directory;
  return !found.rows_exact &&
         ((stored.bytes >= 0 && std::cmp_not_equal(stored.bytes, found.bytes)) ||
          (stored.bytes < 0 && stored.files >= 0 && std::cmp_not_equal(stored.files, found.files)));
}

/// Statistics of one family share a form: all integers have a low and a high, all strings a length.
bool SameFamily(const Type& a, const Type& b) {
  return a.kind == b.kind || (a.IsInteger() && b.IsInteger()) || (a.IsFloating() && b.IsFloating()) ||
         (a.IsText() && b.IsText());
}

}  // namespace

Miscounts FindMiscounts(const TableFacts& facts) {
  const TextOptions text = DeclaredFormat(facts.table, *facts.table.storage).text;
  Miscounts found;
  for (std::uint32_t i = 0; i < facts.partitions.size(); ++i) {
    const PartitionFacts& each = facts.partitions[i];
    if (!each.statistics.marked_accurate || each.statistics.rows < 0 || each.directory.presence != Presence::kPresent)
      continue;
    found.rows_proven = found.rows_proven || CountIsWrong(each, text);
    if (CountIsWrong(each, text) || SizeIsWrong(each)) found.partitions.push_back(i);
  }
  return found;
}

bool DescribesAnotherColumn(const ColumnStatistics& statistics, const Table& table) {
  if (FindField(table.keys(), statistics.column)) return false;
  const std::optional<std::size_t> column = FindField(table.columns(), statistics.column);
  const Result<Type> type = ParseType(statistics.type);
  return !column || (type && !SameFamily(*type, table.columns()[*column].type));
}

}  // namespace hivemend
