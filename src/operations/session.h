#pragma once

#include <memory>
#include <optional>
#include <set>

#include "operations/connection.h"
#include "operations/history/table_histories.h"
#include "operations/observer.h"
#include "operations/scripts.h"
#include "rules/ignores.h"
#include "rules/table_case.h"

namespace hivemend {

/// Which tables to look at, how deeply, and through which engines' eyes.
struct ScanRequest {
  Strings tables;      ///< DB or DB.TABLE, with globs; none for all.
  Strings partitions;  ///< Filters, such as dt>=2024-05-20.
  std::optional<Depth> depth;
  Strings engines;        ///< None for the usual three.
  Strings switches;       ///< ENGINE:KEY=VALUE
  Strings site_switches;  ///< The same, to count as if the site's files had them.
  bool samples = false;   ///< Findings may hold cell values.
  ScriptOptions scripts;
  std::vector<DeclaredConsumer> consumers;
  std::string since;  ///< An earlier state of the metastore, as Connection::metastore.
};

struct RuleChoice {
  Strings only;  ///< None for all.
  Strings skipped;
  std::vector<Ignore> ignores;
};

/// What an operation needs beyond the tables themselves.
struct SessionNeeds {
  bool lineage = false;
  bool references = false;
  bool events = false;
  bool partition_drops = false;
  bool only_around = false;  ///< Where the request names its tables in full, others matter only if they are near those.
  const std::set<std::string>* only_tables = nullptr;  ///< In place of the request's patterns.
};

/// What a preview's scripts need.
struct ScriptNeeds {
  Strings names;  ///< Of the tables and databases in them.
  Strings files;
  bool lints_only = false;
};

/// What the operations that look at a warehouse all start from.
struct Session {
  static Result<Session> Open(const Connection& connection, const ScanRequest& request, const SessionNeeds& needs,
                              Observer& observer);
  /// It has no warehouse when the scripts are only linted, or no metastore is named or configured.
  static Result<Session> OpenForScripts(const Connection& connection, const ScanRequest& request,
                                        const ScriptNeeds& needs, Observer& observer);

  /// `rules`, with the engines of the table's consumers too.
  RuleOptions RulesFor(const std::string& table) const;
  /// Refuses a `--partition` filter that selects nothing in these tables, with the nearest key or name.
  Status CheckFilter(const std::vector<const TableOutline*>& tables) const;

  /// Has the ALTER TABLE events of these tables count as their history. The session must have been opened with events.
  Result<CatalogHistory> UseEventsOf(const Strings& tables) const;

  Observer* observer = nullptr;
  std::unique_ptr<Warehouse> warehouse;
  std::shared_ptr<TableHistories> histories;  ///< Null without a warehouse.
  ScanOptions scan;
  RuleOptions rules;
  std::map<std::string, std::string> setting_sources;
  std::vector<Caveat> caveats;
  SiteFiles site;
  Lineage lineage;
  Engines consumer_engines;  ///< Those that only some tables are read with.
  int jobs = 1;
};

/// The threads and counters of one pass over so many tables. The session's observer watches it while it lives.
struct ScanPass {
  ScanPass(const Session& session, std::size_t tables)
      : workers(session.jobs),
        context{*session.warehouse, session.scan, workers, progress},
        watch(session.observer->WatchScan(progress, tables)) {}

  Workers workers;
  ScanProgress progress;
  const ScanContext context;
  const Observer::Watch watch;
};

}  // namespace hivemend
