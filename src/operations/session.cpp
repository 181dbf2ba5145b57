#include "operations/session.h"

#include <sched.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/wording.h"
#include "catalog/back_end.h"
#include "model/projection.h"
#include "operations/chosen_engines.h"
#include "operations/scripts.h"
#include "operations/state_directory.h"
#include "rules/downstream.h"
#include "site/site.h"

namespace hivemend {
namespace {

/// The nearest name is sought among this many partitions.
constexpr std::size_t kMaxCandidates = 20'000;

int UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

/// The tables that patterns name, and those that scripts fill them from.
CopyScope ScopeOf(const Strings& patterns, const std::set<std::string>* only, const Session& session) {
  if (patterns.empty() && only == nullptr) return {.filter = session.scan.filter};
  const auto is_named = [&patterns, only](const std::string& name) {
    if (only != nullptr) return only->contains(name);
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

/// Scripts may lead from any table to any other, so there is none with a lineage.
std::optional<Focus> FocusOn(Strings tables, const Lineage& lineage, const Resolver& resolver) {
  const auto is_full_name = [](const std::string& name) {
    return name.contains('.') && name == Lower(name) && name.find_first_of("*?[`$") == std::string::npos;
  };
  if (tables.empty() || !lineage.flows().empty() || !std::ranges::all_of(tables, is_full_name)) return std::nullopt;
  SortUnique(tables);
  return Focus{std::move(tables),
               [resolver](const std::string& location) { return resolver.PathsLeadingTo(location); }};
}

/// A remote store keeps threads waiting and not working, so it takes more of them than there are cores.
int DefaultJobs(const Warehouse& warehouse, const RequestPolicy& policy) {
  return std::max(UsableCores(), warehouse.ReachesRemoteStore() ? policy.max_requests : 1);
}

/// Whether `--since` names the very catalog that is read, for the old versions of its tables.
bool IsOwnPast(const std::string& since, const MetastoreSource& source, const Access& access) {
  if (since.empty() || !source.back_end->capabilities.keeps_table_versions) return false;
  const Result<MetastoreSource> older = LocateMetastore(since, access);
  return older && NameOf(*older).IsSameAs(NameOf(source));
}

Status AddViews(Session& session) {
  HM_ASSIGN(const std::vector<Table> views, session.warehouse->catalog().Views());
  session.lineage.AddViews(views);
  return {};
}

Status ChooseEngines(Session& session, Engines engines, const ScanRequest& request) {
  HM_ASSIGN(ChosenEngines chosen, ChosenEngines::Configure(std::move(engines), session.site, request.switches));
  Strings others;
  for (const DeclaredConsumer& consumer : request.consumers) {
    if (!consumer.engine.empty() && !std::ranges::contains(chosen.engines, consumer.engine, &EngineProfile::name))
      others.push_back(consumer.engine);
  }
  HM_ASSIGN(Engines found, FindEngines(others));
  HM_ASSIGN(ChosenEngines configured, ChosenEngines::Configure(std::move(found), session.site, {}));
  session.consumer_engines = std::move(configured.engines);
  session.scan.engines = chosen.engines;
  session.scan.engines.append_range(session.consumer_engines);
  session.rules = {std::move(chosen.engines), request.engines.empty(), request.samples};
  session.setting_sources = std::move(chosen.setting_sources);
  session.caveats = std::move(chosen.caveats);
  return {};
}

Status AddSiteSettings(const Strings& switches, SiteFiles& site) {
  for (const std::string& text : switches) {
    const std::size_t colon = text.find(':');
    const std::size_t equals = text.find('=');
    HM_ASSIGN(const EngineProfile engine, FindEngine(text.substr(0, colon)));
    (site.*PartOfSiteFor(engine)).Set({text.substr(colon + 1, equals - colon - 1), text.substr(equals + 1)});
  }
  return {};
}

Result<Session> OpenSession(const Connection& connection, const ScanRequest& request, const SessionNeeds& needs,
                            const ScriptNeeds* scripts, Observer& observer) {
  Session session;
  session.observer = &observer;
  session.scan.depth = request.depth.value_or(Depth::kFooters);
  // What is mistyped is refused before a large metastore is loaded.
  HM_ASSIGN(session.scan.filter, PartitionFilter::Parse(request.partitions));
  HM_ASSIGN(Engines engines, FindEngines(request.engines));
  HM_ASSIGN(const Site site, Site::Load(connection.site));
  session.site = site.files;
  HM_TRY(AddSiteSettings(request.site_switches, session.site));
  const Result<MetastoreSource> source = LocateMetastore(connection.metastore, site.access);
  if (scripts != nullptr && (scripts->lints_only || (!source && source.error().kind == ErrorKind::kAbsent))) {
    HM_TRY(ChooseEngines(session, std::move(engines), request));
    return session;
  }
  HM_TRY(source);
  if (needs.lineage) {
    HM_ASSIGN(session.lineage,
              LoadLineage(request.scripts, request.consumers, scripts != nullptr ? scripts->files : Strings()));
  }
  HM_ASSIGN(Resolver resolver, Resolver::Create(connection.mappings, site.access));
  if (source->IsLive()) observer.ReadingMetastore(source->Described());
  CopyScope scope = scripts != nullptr ? ScopeOfScripts(scripts->names, session.lineage)
                                       : ScopeOf(request.tables, needs.only_tables, session);

  if (needs.only_around)
    scope.focus = FocusOn(scripts != nullptr ? scripts->names : request.tables, session.lineage, resolver);
  scope.for_references = needs.references;
  const bool is_own_past = IsOwnPast(request.since, *source, site.access);
  scope.with_events = needs.events || is_own_past;
  scope.with_partition_drops = needs.partition_drops;
  const std::int64_t began = Now();
  HM_ASSIGN(session.warehouse, Warehouse::Open(*source, site.access, std::move(resolver), scope));
  if (needs.lineage) HM_TRY(AddViews(session));

  const CatalogInfo& info = session.warehouse->catalog().Info();
  session.scan.history = session.histories = std::make_shared<TableHistories>(
      *session.warehouse, StateDirectory(connection), info.copied_at.value_or(began), observer);
  if (!request.since.empty() && !is_own_past) HM_TRY(session.histories->UseOlder(request.since));
  if (is_own_past && !needs.events) HM_TRY(session.UseEventsOf(session.warehouse->TableNames()));
  if (engines.empty()) {
    HM_ASSIGN(engines, FindEngines(DefaultEngineNames(info.hive_version)));
  }
  HM_TRY(ChooseEngines(session, std::move(engines), request));
  session.caveats.append_range(info.caveats);
  if (const Strings& views = session.lineage.views_not_understood(); !views.empty())
    session.caveats.push_back(
        {"", fmt::format("the SQL of {} was not understood, so no finding lists it as a consumer", Listed(views))});
  session.jobs = connection.jobs > 0 ? connection.jobs : DefaultJobs(*session.warehouse, connection.site.policy);
  return session;
}

}  // namespace

Result<Session> Session::Open(const Connection& connection, const ScanRequest& request, const SessionNeeds& needs,
                              Observer& observer) {
  return OpenSession(connection, request, needs, nullptr, observer);
}

Result<Session> Session::OpenForScripts(const Connection& connection, const ScanRequest& request,
                                        const ScriptNeeds& needs, Observer& observer) {
  return OpenSession(connection, request, {.lineage = true, .only_around = true}, &needs, observer);
}

Result<CatalogHistory> Session::UseEventsOf(const Strings& tables) const {
  HM_ASSIGN(CatalogHistory history, warehouse->catalog().History(tables));
  for (const MetastoreEvent& event : history.events | std::views::reverse) histories->UseEvent(event);
  return history;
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
    matches = matches || IsProjected(*table);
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
