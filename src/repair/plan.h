#pragma once

#include <map>

#include "model/finding.h"
#include "model/metastore_name.h"
#include "model/state.h"
#include "model/tally.h"
#include "repair/evidence.h"
#include "repair/migration.h"
#include "repair/prefix_change.h"
#include "repair/rewrite.h"
#include "repair/steps/step_type.h"

namespace hivemend {

// docs/stored-formats.md describes the file that holds these.

/// The one item of a step that changes a database.
inline constexpr const char* kDatabaseItem = "the database";

/// What becomes of some items that are alike.
struct Change {
  Strings items;
  State before;   ///< The fields that must be so, or already as in `after`.
  State after;    ///< The fields that are set.
  Strings unset;  ///< The fields that are removed, whether or not the plan saw them.

  /// Those that are set or removed.
  Strings Touched() const;
  /// The state with this change made, or taken back.
  State AppliedTo(State state, Direction direction) const;
};

/// The ways in which a rewrite's copies can take the place of the old files. `apply --offline` chooses.
enum class Cutover : std::uint8_t { kEither, kOffline, kOnline };

/// One idempotent change to one table. Its inverse is the journal's record of what it found.
struct PlanStep {
  int id = 0;
  const StepType* type = nullptr;
  std::string table;
  std::string rule;  ///< Empty for `plan alter`.
  std::string summary;
  Evidence evidence;
  std::vector<Change> changes;
  std::map<std::string, std::string> renames;  ///< Of columns.
  bool lifts_type_check = false;
  std::string subject;  ///< The view or backup table that it makes beside `table`; empty if it changes that itself.
  Strings sql;          ///< These two are for kRunSql.
  Strings rollback_sql;
  Cutover cutover = Cutover::kEither;  ///< The only one that takes this step.
  bool needs_analyze = false;  ///< Only while planning: in HiveQL, ANALYZE takes the place of this reset of statistics.

  const std::string& Subject() const { return subject.empty() ? table : subject; }
  std::size_t ItemCount() const;
};

std::vector<const PlanStep*> PointersTo(const std::vector<PlanStep>& steps);

/// From where to where these steps move files.
std::vector<std::pair<std::string, std::string>> MovesIn(const std::vector<const PlanStep*>& steps);

/// The state of a table and its files that a plan was proved against.
struct Preconditions {
  struct Place {
    std::string name;
    std::size_t storage = 0;  ///< Within `storages`.
    std::string location;     ///< Empty when it lies where its name says.
    std::string listing;      ///< Empty when it was not listed.
  };

  State table;
  std::vector<State> storages;
  std::vector<Place> partitions;  ///< By name.
  Parameters directories;         ///< The listings of other places, by location.
  Strings vacated;                ///< The places that must hold no file when the table stops pointing to them.
  Parameters gathered;            ///< What the moves leave in each place that they fill, by location.

  std::string LocationOf(const Place& partition) const;
  const Place* Find(const std::string& name) const;
};

inline constexpr std::string_view kReadsRight = "right";
inline constexpr std::string_view kReadsAsStated = "as you stated";

/// What one engine makes of a table, in words.
struct ReadsBeforeAndAfter {
  std::string engine;
  std::string before;
  std::string after;
};

/// A query for a real engine, and what it must answer once the plan is applied.
struct Verification {
  std::string query;
  std::string expected;
};

/// A table, a database, or a directory that belongs to none.
struct PlannedTable {
  std::string name;
  Strings fixes;      ///< "rule: message" of each finding that goes.
  Strings remaining;  ///< The rules whose warnings and errors stay.
  std::vector<ReadsBeforeAndAfter> reads;
  std::string offline;  ///< Why nothing may read it meanwhile; empty if anything may.
  Strings cautions;
  std::vector<Consumer> consumers;
  std::vector<Verification> verifications;
  Preconditions preconditions;
  bool is_orphan = false;  ///< Its name is then a location.
  std::string renamed_to;
  Strings details;
  std::optional<Rewrite> rewrite;
  bool is_database = false;  ///< Its name is then a database's.

  std::shared_ptr<const Migration> migration;

  bool IsTable() const { return !is_orphan && !is_database; }

  /// Of a table whose steps need one, as its plan was checked to have.
  const Rewrite& ItsRewrite() const { return rewrite.value(); }  // NOLINT(bugprone-unchecked-optional-access)
  const std::string& NameAfter() const { return renamed_to.empty() ? name : renamed_to; }
};

struct Declined {
  std::string table;
  std::string rule;
  std::string reason;
  Strings partitions;  ///< The first of them.
  std::uint64_t partition_count = 0;
  Strings details;
  bool awaits_rewrite = false;  ///< Only while planning: a rewrite may yet take its place.
  std::string question;  ///< These two are not stored: the reason without its command, and the options that answer it.
  Strings answers;
};

inline constexpr std::string_view kCacheAdvice =
    "a direct write fires no event, so refresh by hand: Impala (INVALIDATE METADATA), running Spark sessions (REFRESH "
    "TABLE), Trino or Presto with a metastore cache, a metastore with CachedStore, and any replica";

struct Plan {
  std::string hash;
  std::int64_t created_at = 0;
  std::string created_by;
  std::string purpose;
  MetastoreName metastore;
  std::string hive_version;
  std::string warehouse;  ///< The root, on whose file system a location without a scheme lies.
  Strings engines;
  Strings switches;
  Strings partition_filter;  ///< Partitions outside it were not looked at.
  std::string depth;
  Strings privileges;
  std::vector<PlannedTable> tables;
  std::vector<PlanStep> steps;  ///< Those of one table follow each other.
  std::vector<Declined> declined;
  std::uint64_t notes_left = 0;  ///< Tables with a note that could be repaired, and was not asked for.
  Strings left_alone;            ///< Not stored: the first findings that stay and are not declined, each with why.
  Strings other_metastores;      ///< Those that own data in the same places.
  std::int64_t older_than = 0;   ///< Seconds for which an orphan must have been left alone.
  Strings cautions;
  bool has_whole_second_times = false;  ///< Its marks of files leave out the fraction of a second.
  std::optional<PrefixChange> relocation;
  std::optional<std::vector<MigrationVerdict>> verdicts;  ///< Of `plan migrate`. They are stored, and not read back.
  bool is_cleanup = false;                                ///< Its tables are orphaned directories.

  /// Null if the table has none.
  const Rewrite* RewriteOf(const std::string& table) const;
  bool RequiresOffline() const;
  bool ChangesFiles() const;

  /// What `purge` would free.
  Tally Quarantined() const;
};

/// The steps of each table of a plan, which must outlive it unchanged.
class StepIndex {
 public:
  explicit StepIndex(const Plan& plan) {
    for (const PlanStep& step : plan.steps) by_table_[step.table].push_back(&step);
  }

  const std::vector<const PlanStep*>& Of(const std::string& table) const;

 private:
  std::map<std::string_view, std::vector<const PlanStep*>> by_table_;
};

}  // namespace hivemend
