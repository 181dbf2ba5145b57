#include "cli/session.h"

#include <sched.h>

#include <algorithm>

#include "base/wording.h"
#include "engines/switches.h"

namespace hivemend {
namespace {

/// The nearest name is sought among this many partitions.
constexpr std::size_t kMaxCandidates = 20'000;

Result<Engines> FindEngines(const Strings& names) {
  Engines engines;
  for (const std::string& name : names) {
    HM_ASSIGN(EngineProfile engine, FindEngine(Trim(name)));
    if (!std::ranges::contains(engines, engine.name, &EngineProfile::name)) engines.push_back(std::move(engine));
  }
  return engines;
}

Status SetSwitches(Engines& engines, const Strings& settings) {
  for (const std::string& setting : settings) {
    const std::size_t colon = setting.find(':');
    const std::size_t equals = setting.find('=', colon);
    if (equals == std::string::npos) return Invalid("--set {}: expected ENGINE:KEY=VALUE", setting);
    const auto engine = std::ranges::find(engines, Lower(setting.substr(0, colon)), &EngineProfile::name);
    if (engine == engines.end())
      return Invalid("--set {}: that engine is not among those chosen with --engine", setting);
    const Status set = SetSwitch(*engine, setting.substr(colon + 1, equals - colon - 1), setting.substr(equals + 1));
    if (!set) return Within("--set", set.error());
  }
  return {};
}

int UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

Status RequireMetastore(const Arguments& arguments) {
  if (arguments.metastore.empty())
    return Invalid("give -m FILE: a mysqldump of the metastore's database, or a snapshot");
  return {};
}

Result<Session> Session::Open(const Arguments& arguments) {
  HM_TRY(RequireMetastore(arguments));
  Session session{.jobs = arguments.jobs > 0 ? arguments.jobs : UsableCores()};
  session.scan.depth = arguments.depth == "metastore" ? Depth::kMetastore
                       : arguments.depth == "listing" ? Depth::kListing
                                                      : Depth::kFooters;
  // What is mistyped is refused before a large dump is loaded.
  HM_ASSIGN(session.scan.filter, PartitionFilter::Parse(arguments.partitions));
  HM_ASSIGN(Engines engines, FindEngines(arguments.engines));
  HM_ASSIGN(session.warehouse, Warehouse::Open(arguments.metastore, arguments.mappings));
  if (engines.empty()) {
    HM_ASSIGN(engines, FindEngines(DefaultEngineNames(session.warehouse->catalog().Info().hive_version)));
  }
  HM_TRY(SetSwitches(engines, arguments.switches));
  session.scan.engines = engines;
  session.rules = {std::move(engines), arguments.engines.empty(), arguments.samples};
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

std::string ConnectionOptions(const Arguments& arguments) {
  std::string options = " -m " + ShellQuoted(arguments.metastore);
  for (const std::string& mapping : arguments.mappings) options += " --map " + ShellQuoted(mapping);
  if (!arguments.engines.empty()) options += " --engine " + ShellQuoted(Join(arguments.engines, ","));
  for (const std::string& setting : arguments.switches) options += " --set " + ShellQuoted(setting);
  return options;
}

}  // namespace hivemend
