#include "catalog/glue/glue_tables.h"

#include <ranges>
#include <unordered_set>

#include "catalog/glue/glue_statistics.h"
#include "model/partition_name.h"

namespace hivemend {
namespace {

using GluePartitionIds = std::map<std::string, std::int64_t>;

/// Glue keeps a partition's values when the table's keys change, so there may be more or fewer.
std::string NameOfGluePartition(const Strings& keys, const Json& partition) {
  std::vector<PartitionValue> values;
  for (const Json& value : partition["Values"].Items())
    values.push_back({values.size() < keys.size() ? keys[values.size()] : "", value.AsString()});
  return MakePartitionName(values);
}

/// Whether it has any.
Result<bool> CopyStatisticsOf(GlueCopy& copy, const GlueTable& table, const std::string& partition, std::int64_t id) {
  HM_ASSIGN(const Json::Array found,
            GlueStatistics(*table.catalog, table.own_name, GlueValuesOf(partition)).Read(table.columns));
  const std::scoped_lock lock(copy.mutex);
  for (const Json& each : found) copy.rows.AddStatistics(!partition.empty(), id, each);
  return !found.empty();
}

// Each partition takes a call, and most tables have no statistics, so the rest of the sample follows only if one at its
// ends has.
Status CopyGlueStatistics(GlueCopy& copy, const GlueTable& table, const GluePartitionIds& ids) {
  constexpr std::size_t kMostPartitions = 16;
  HM_TRY(CopyStatisticsOf(copy, table, "", table.name.id));
  const std::size_t stride = StatisticsStride(ids.size());
  auto sample = std::ranges::to<std::vector<std::pair<std::string, std::int64_t>>>(
      ids | std::views::stride(stride * (ids.size() / stride / kMostPartitions + 1)));
  if (sample.size() > 2) std::swap(sample[1], sample.back());
  bool has_any = false;
  for (std::size_t i = 0; i < sample.size() && (has_any || i < 2); ++i) {
    HM_ASSIGN(const bool has, CopyStatisticsOf(copy, table, sample[i].first, sample[i].second));
    has_any = has_any || has;
  }
  return {};
}

}  // namespace

Status ForEachGluePartition(const GlueApi& api, const std::string& table, const Strings& keys, bool only_names,
                            Workers& workers, const GluePartitionVisitor& visit) {
  constexpr int kMostSegments = 10;
  Json request = AboutGlueTable(table).Set("MaxResults", 1000);
  if (only_names) request.Set("ExcludeColumnSchema", true);
  std::mutex mutex;
  std::unordered_set<std::string>
      seen;  // The first page comes again, and a server may give every segment all partitions.
  bool wants_more = true;
  Status status;
  const auto take = [&](const Json::Array& page) {
    const std::scoped_lock lock(mutex);
    for (const Json& partition : page) {
      const auto [name, is_new] = seen.insert(NameOfGluePartition(keys, partition));
      wants_more = wants_more && (!is_new || visit(*name, partition));
    }
    return wants_more && status;
  };
  // Most tables fit into one page, which segments would make ten calls.
  HM_ASSIGN(const Json first, api.Call("GetPartitions", request));
  if (!take(first["Partitions"].Items()) || first["NextToken"].AsString().empty()) return {};
  const int segments = std::min(kMostSegments, api.policy().max_requests);
  workers.ForEach(static_cast<std::size_t>(segments), [&](std::size_t number) {
    const Status read = api.EachPage(
        "GetPartitions",
        WithMember(request, "Segment", Json::Object{{"SegmentNumber", number}, {"TotalSegments", segments}}),
        "Partitions", take);
    const std::scoped_lock lock(mutex);
    if (status) status = read;
  });
  return status;
}

void CopyGlueTableDetails(GlueCopy& copy, const GlueTable& table) {
  GluePartitionIds ids;
  const bool only_names = copy.scope.only_names;
  const auto add = [&](const std::string& name, const Json& partition) {
    static const Json unread;
    const std::scoped_lock lock(copy.mutex);
    ids[name] = copy.rows.AddPartition(table.name.id, name, only_names ? unread : partition);
    return true;
  };
  if (const Status read = table.keys.empty() ? Status()
                                             : ForEachGluePartition(*table.catalog, table.own_name, table.keys,
                                                                    only_names, copy.workers, add);
      !read) {
    const bool is_gone = read.error().kind == ErrorKind::kAbsent;
    const std::scoped_lock lock(copy.mutex);
    copy.gaps.unread_tables[table.name.id] = is_gone ? std::string(kDroppedMeanwhile) : read.error().message;
    if (!is_gone)
      copy.gaps.unknown_locations.push_back(fmt::format("the partitions of {} could not be read", table.FullName()));
    return;
  }
  if (only_names || table.columns.empty() || copy.lacks_statistics) return;
  const Status read = CopyGlueStatistics(copy, table, ids);
  if (read || read.error().kind == ErrorKind::kAbsent) return;
  const std::scoped_lock lock(copy.mutex);
  if (read.error().kind == ErrorKind::kUnreadable) {
    copy.gaps.unread_statistics[table.name.id] = read.error().message;
  } else if (!copy.lacks_statistics.exchange(true)) {
    copy.gaps.caveats.push_back({"stats-stale", "Glue did not give column statistics: " + read.error().message});
  }
}

}  // namespace hivemend
