#include "catalog/thrift/thrift_tables.h"

#include <algorithm>
#include <ranges>

#include "catalog/metastore_schema.h"
#include "catalog/thrift/fields.h"
#include "catalog/thrift/name_matcher.h"
#include "model/latin1_column.h"

namespace hivemend {
namespace {

using PartitionIds = std::map<std::string, std::int64_t>;

Status CopyBatch(ThriftCopy& copy, const CopiedTable& table, const Strings& names, PartitionIds& ids) {
  const Result<Records> partitions = copy.api.Partitions(table.database, table.name_on_the_wire, names);
  // A server may limit the size of a request, and one damaged partition fails its whole batch.
  if (!partitions && partitions.error().kind == ErrorKind::kInvalid && names.size() > 1) {
    for (const Strings& half : Halves(names)) HM_TRY(CopyBatch(copy, table, half, ids));
    return {};
  }
  if (!partitions) return std::unexpected(partitions.error());
  NameMatcher matcher(names);
  const std::scoped_lock lock(copy.mutex);
  for (const Record& partition : *partitions) {
    const std::string name = matcher.Take(partition);
    if (!name.empty()) ids[name] = copy.rows.AddPartition(table.name.id, name, partition);
  }
  for (const auto& [values, name] : matcher.unmatched()) copy.rows.AddPartition(table.name.id, name, Record());
  return {};
}

Status CopyStatistics(ThriftCopy& copy, const CopiedTable& table, const PartitionIds& ids) {
  if (table.columns.empty() || copy.scope.only_names) return {};
  const auto columns = std::ranges::to<Strings>(Split(table.columns, '\n'));
  std::vector<Strings> requests(ids.empty() ? 1 : 2);
  for (std::size_t i = 0; const auto& [name, id] : ids) {
    if (i++ % StatisticsStride(ids.size()) == 0) requests[1].push_back(name);
  }
  for (const Strings& partitions : requests) {
    HM_ASSIGN(const auto found, copy.api.Statistics(table.database, table.name_on_the_wire, columns, partitions));
    const std::scoped_lock lock(copy.mutex);
    for (const auto& [name, statistics] : found) {
      const auto partition = ids.find(name);
      if (!name.empty() && partition == ids.end()) continue;
      for (const Record& each : statistics) {
        copy.rows.AddStatistics(!name.empty(), name.empty() ? table.name.id : partition->second, each);
      }
    }
  }
  return {};
}

/// Partitions that the filter leaves out keep their names, so that their directories are still known as registered.
Result<PartitionIds> CopyChosenPartitions(ThriftCopy& copy, const CopiedTable& table) {
  if (table.keys.empty()) return PartitionIds();
  HM_ASSIGN(Strings names, copy.api.PartitionNames(table.database, table.name_on_the_wire));
  const PartitionFilter& filter = copy.scope.filter;
  if (!filter.empty() || copy.scope.only_names) {
    const std::scoped_lock lock(copy.mutex);
    std::erase_if(names, [&](const std::string& name) {
      const bool left_out = copy.scope.only_names || !filter.Matches(FromLatin1Column(name), table.keys);
      if (left_out) copy.rows.AddPartition(table.name.id, name, Record());
      return left_out;
    });
  }
  return CopyPartitionsNamed(copy, table, names);
}

bool IsGone(const ThriftCopy& copy, const CopiedTable& table) {
  const Result<Strings> names = copy.api.TableNames(table.database);
  return names && !Contains(*names, table.name_on_the_wire);
}

}  // namespace

CopiedTable CopiedTable::From(const DatabaseName& database, std::int64_t id, const Record& table) {
  const std::string& name = table[field::table::kName].Text();
  std::vector<ColumnRecord> keys;
  for (const Record& key : table[field::table::kPartitionKeys].Items()) {
    keys.push_back({FromLatin1Column(key[field::column::kName].Text()), key[field::column::kType].Text()});
  }
  Strings columns;
  for (const Record& column : table[field::table::kStorage][field::storage::kColumns].Items()) {
    if (table[field::table::kType].Text() != "VIRTUAL_VIEW") columns.push_back(column[field::column::kName].Text());
  }
  return {database,
          {id, QualifiedDatabase(database.catalog, FromLatin1Column(database.name)), FromLatin1Column(name),
           table[field::table::kViewExpanded].Text()},
          name,
          ColumnList::From(std::move(keys))->fields,
          Join(columns, "\n")};
}

Result<PartitionIds> CopyPartitionsNamed(ThriftCopy& copy, const CopiedTable& table, const Strings& names) {
  PartitionIds ids;
  Status status;
  std::atomic<bool> failed = false;
  InBatches(copy, names, [&](const Strings& batch) {
    const Status copied = failed ? Status() : CopyBatch(copy, table, batch, ids);
    if (!copied && !failed.exchange(true)) status = copied;
  });
  HM_TRY(status);
  return ids;
}

void CopyTableDetails(ThriftCopy& copy, const CopiedTable& table) {
  const Result<PartitionIds> partitions = CopyChosenPartitions(copy, table);
  const Status statistics = partitions ? CopyStatistics(copy, table, *partitions) : std::unexpected(partitions.error());
  if (statistics) return;
  const bool refused = statistics.error().kind != ErrorKind::kUnreadable;
  const bool gone = refused && IsGone(copy, table);
  const std::scoped_lock lock(copy.mutex);
  if (partitions && refused && !gone) {
    copy.gaps.unread_statistics[table.name.id] = statistics.error().message;
    return;
  }
  copy.gaps.unread_tables[table.name.id] = gone ? std::string(kDroppedMeanwhile) : statistics.error().message;
  if (partitions || gone) return;
  copy.gaps.unknown_locations.push_back(
      fmt::format("the partitions of {}.{} could not be read", table.name.database, table.name.name));
}

void InBatches(ThriftCopy& copy, const Strings& names, const std::function<void(const Strings&)>& take) {
  const std::size_t size = copy.batch_size;
  copy.workers.ForEach((names.size() + size - 1) / size, [&](std::size_t batch) {
    take(Strings(std::from_range, std::span(names).subspan(batch * size, std::min(size, names.size() - batch * size))));
  });
}

std::array<Strings, 2> Halves(const Strings& names) {
  const auto middle = names.begin() + std::ssize(names) / 2;
  return {Strings(names.begin(), middle), Strings(middle, names.end())};
}

}  // namespace hivemend
