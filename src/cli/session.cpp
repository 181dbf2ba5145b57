#include "cli/session.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>

#include "base/unicode.h"
#include "base/wording.h"
#include "cli/chosen_engines.h"
#include "cli/output.h"
#include "cli/site.h"

namespace hivemend {
namespace {

/// The nearest name is sought among this many partitions.
constexpr std::size_t kMaxCandidates = 20'000;

int UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

CopyScope ScopeOf(const Strings& patterns, const PartitionFilter& filter) {
  if (patterns.empty()) return {.filter = filter};
  const auto wants = [&patterns](const std::string& name) {
    return std::ranges::any_of(patterns, [&](const std::string& pattern) { return PatternCovers(pattern, name); });
  };
  return {wants, filter};
}

/// A remote store keeps threads waiting and not working, so it takes more of them than there are cores.
int DefaultJobs(const Warehouse& warehouse, const RequestPolicy& policy) {
  return std::max(UsableCores(), warehouse.ReachesRemoteStore() ? policy.max_requests : 1);
}

}  // namespace

Result<Session> Session::Open(const Arguments& arguments) {
  Session session;
  session.scan.depth = arguments.depth == "metastore" ? Depth::kMetastore
                       : arguments.depth == "listing" ? Depth::kListing
                                                      : Depth::kFooters;
  // What is mistyped is refused before a large metastore is loaded.
  HM_ASSIGN(session.scan.filter, PartitionFilter::Parse(arguments.partitions));
  HM_ASSIGN(Engines engines, FindEngines(arguments.engines));
  HM_ASSIGN(const Site site, Site::Load(arguments));
  HM_ASSIGN(const MetastoreSource source, LocateMetastore(arguments.metastore, site.access));
  HM_ASSIGN(Resolver resolver, Resolver::Create(arguments.mappings, site.access));
  if (source.IsLive() && IsTerminal(STDERR_FILENO)) fmt::print(stderr, "Reading {}\n", Printable(source.Described()));
  HM_ASSIGN(session.warehouse, Warehouse::Open(source, site.access, std::move(resolver),
                                               ScopeOf(arguments.subjects, session.scan.filter)));
  const CatalogInfo& info = session.warehouse->catalog().Info();
  if (engines.empty()) {
    HM_ASSIGN(engines, FindEngines(DefaultEngineNames(info.hive_version)));
  }
  HM_ASSIGN(ChosenEngines chosen, ChosenEngines::Configure(std::move(engines), site.files, arguments.switches));
  session.scan.engines = chosen.engines;
  session.rules = {std::move(chosen.engines), arguments.engines.empty(), arguments.samples};
  session.switch_sources = std::move(chosen.switch_sources);
  session.caveats = std::move(chosen.caveats);
  session.caveats.append_range(info.caveats);
  session.jobs = arguments.jobs > 0 ? arguments.jobs : DefaultJobs(*session.warehouse, arguments.policy);
  return session;
}

Status Session::CheckFilter(const std::vector<const TableOutline*>& tables) const {
  if (scan.filter.empty()) return {};
  Strings keys;
  Strings names;
  bool applies = false;
  bool matches = false;
  for (const TableOutline* outline : tables) {
    const Result<Table> table = warehouse->catalog().ReadTable(*outline);
    if (!table) continue;
    for (const Field& key : table->keys()) AddOnce(keys, key.name);
    if (!scan.filter.AppliesTo(table->keys())) continue;
    applies = true;
    HM_TRY(warehouse->catalog().ReadPartitions(*table, [&](const std::vector<Partition>& batch) {
      for (const Partition& partition : batch) {
        matches = matches || scan.filter.Matches(partition.name, table->keys());
        if (names.size() < kMaxCandidates) names.push_back(partition.name);
      }
    }));
    if (matches) return {};
  }
  if (applies) return Invalid("--partition: {}", NoSuch("partition", scan.filter.text(), names));
  if (keys.empty()) return Invalid("--partition: none of the chosen tables is partitioned");
  for (const std::string& key : scan.filter.Keys()) {
    if (!Contains(keys, key)) return Invalid("--partition: {}", NoSuch("partition key", key, keys));
  }
  return Invalid("--partition: no chosen table has all of the keys {}", Listed(scan.filter.Keys()));
}

}  // namespace hivemend
