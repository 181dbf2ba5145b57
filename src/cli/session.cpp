#include "cli/session.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "base/unicode.h"
#include "base/wording.h"
#include "cli/chosen_engines.h"
#include "cli/output.h"
#include "cli/scripts.h"
#include "cli/site.h"
#include "rules/downstream.h"

namespace hivemend {
namespace {

/// The nearest name is sought among this many partitions.
constexpr std::size_t kMaxCandidates = 20'000;

int UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

/// The tables that patterns name, and those that scripts fill them from.
CopyScope ScopeOf(const Strings& patterns, const Session& session) {
  if (patterns.empty()) return {.filter = session.scan.filter};
  const auto is_named = [&patterns](const std::string& name) {
    return std::ranges::any_of(patterns, [&](const std::string& pattern) { return PatternCovers(pattern, name); });
  };
  Strings filled;
  for (const Flow& flow : session.lineage.flows()) {
    if (!flow.target.empty() && is_named(flow.target)) filled.push_back(flow.target);
  }
  const Strings sources = StarSourcesOf(filled, session.lineage);
  return {[is_named, sources = std::set(sources.begin(), sources.end())](const std::string& name) {
            return is_named(name) || sources.contains(name);
          },
          session.scan.filter};
}

/// The tables and databases named, and the other ends of the scripts that use them.
CopyScope ScopeOfScripts(const Strings& names, const Lineage& lineage) {
  std::set<std::string> wanted(names.begin(), names.end());
  for (const std::string& name : names) {
    for (const Flow* flow : lineage.WritersOf(name)) wanted.insert_range(flow->starred);
    for (const Flow* flow : lineage.ReadersOf(name)) {
      if (Contains(flow->starred, name)) wanted.insert(flow->target);
    }
  }
  return {[wanted](const std::string& name) {
    return wanted.contains(name) || wanted.contains(name.substr(0, name.find('.')));
  }};
}

/// A remote store keeps threads waiting and not working, so it takes more of them than there are cores.
int DefaultJobs(const Warehouse& warehouse, const RequestPolicy& policy) {
  return std::max(UsableCores(), warehouse.ReachesRemoteStore() ? policy.max_requests : 1);
}

Status AddViews(Session& session) {
  HM_ASSIGN(const std::vector<Table> views, session.warehouse->catalog().Views());
  session.lineage.AddViews(views);
  return {};
}

Status ChooseEngines(Session& session, Engines engines, const Arguments& arguments) {
  HM_ASSIGN(ChosenEngines chosen, ChosenEngines::Configure(std::move(engines), session.site, arguments.switches));
  Strings others;
  for (const DeclaredConsumer& consumer : arguments.consumers) {
    if (!consumer.engine.empty() && !std::ranges::contains(chosen.engines, consumer.engine, &EngineProfile::name))
      others.push_back(consumer.engine);
  }
  HM_ASSIGN(Engines found, FindEngines(others));
  HM_ASSIGN(ChosenEngines configured, ChosenEngines::Configure(std::move(found), session.site, {}));
  session.consumer_engines = std::move(configured.engines);
  session.scan.engines = chosen.engines;
  session.scan.engines.append_range(session.consumer_engines);
  session.rules = {std::move(chosen.engines), arguments.engines.empty(), arguments.samples};
  session.switch_sources = std::move(chosen.switch_sources);
  session.caveats = std::move(chosen.caveats);
  return {};
}

Result<Session> OpenSession(const Arguments& arguments, const Strings* script_names) {
  Session session;
  if (const auto* const depth = std::ranges::find(kDepthNames, arguments.depth); depth != kDepthNames.end())
    session.scan.depth = static_cast<Depth>(depth - kDepthNames.begin());
  // What is mistyped is refused before a large metastore is loaded.
  HM_ASSIGN(session.scan.filter, PartitionFilter::Parse(arguments.partitions));
  HM_ASSIGN(Engines engines, FindEngines(arguments.engines));
  HM_ASSIGN(const Site site, Site::Load(arguments));
  session.site = site.files;
  const Result<MetastoreSource> source = LocateMetastore(arguments.metastore, site.access);
  if (script_names != nullptr && (arguments.no_metastore || (!source && source.error().kind == ErrorKind::kAbsent))) {
    HM_TRY(ChooseEngines(session, std::move(engines), arguments));
    return session;
  }
  HM_TRY(source);
  const bool tells_consumers =
      Contains({"check", "explain", "preview", "plan repair", "plan alter", "plan rename", "plan reorder", "undo"},
               arguments.command);
  if (tells_consumers) {
    HM_ASSIGN(session.lineage, LoadLineage(arguments));
  }
  HM_ASSIGN(Resolver resolver, Resolver::Create(arguments.mappings, site.access));
  if (source->IsLive() && IsTerminal(STDERR_FILENO))
    Notify(fmt::format("Reading {}\n", Printable(source->Described())));
  CopyScope scope =
      script_names != nullptr ? ScopeOfScripts(*script_names, session.lineage) : ScopeOf(arguments.subjects, session);
  scope.for_references = arguments.command == "plan clean";
  scope.with_events = arguments.command == "explain";
  scope.with_partition_drops = arguments.command == "plan repair";
  HM_ASSIGN(session.warehouse, Warehouse::Open(*source, site.access, std::move(resolver), scope));
  if (tells_consumers) HM_TRY(AddViews(session));

  const CatalogInfo& info = session.warehouse->catalog().Info();
  if (engines.empty()) {
    HM_ASSIGN(engines, FindEngines(DefaultEngineNames(info.hive_version)));
  }
  HM_TRY(ChooseEngines(session, std::move(engines), arguments));
  session.caveats.append_range(info.caveats);
  if (const Strings& views = session.lineage.views_not_understood(); !views.empty())
    session.caveats.push_back(
        {"", fmt::format("the text of {} was not understood, so no finding lists it as a consumer", Listed(views))});
  session.jobs = arguments.jobs > 0 ? arguments.jobs : DefaultJobs(*session.warehouse, arguments.policy);
  return session;
}

}  // namespace

Result<Session> Session::Open(const Arguments& arguments) { return OpenSession(arguments, nullptr); }

Result<Session> Session::OpenForScripts(const Arguments& arguments, const Strings& names) {
  return OpenSession(arguments, &names);
}

RuleOptions Session::RulesFor(const std::string& table) const {
  RuleOptions options = rules;
  if (consumer_engines.empty()) return options;
  const std::vector<Consumer> consumers = lineage.ConsumersOf(table);
  for (const EngineProfile& engine : consumer_engines) {
    if (std::ranges::contains(consumers, engine.name, &Consumer::engine)) options.engines.push_back(engine);
  }
  return options;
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
