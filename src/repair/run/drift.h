#pragma once

#include "repair/run/run_context.h"

namespace hivemend {

/// Something that is no longer as the plan found it, nor as the plan leaves it.
struct Drift {
  enum class Kind : std::uint8_t { kChanged, kNew, kGone };

  std::string item;
  std::string what;
  Kind kind = Kind::kChanged;
};
using Drifts = std::vector<Drift>;

/// Compares one table and its files with what a plan relied on. It only reads.
class DriftFinder {
 public:
  /// Once files have begun to move, each move answers for its own.
  enum class Files : std::uint8_t { kCompared, kIgnored };

  DriftFinder(const RunContext& context, const PlannedTable& table, Files files = Files::kCompared);

  /// Refuses what is not even the same table.
  Status CheckIdentity(const State& now) const;
  /// Without `strict`, only what bears on reading.
  Drifts OfTable(const State& now, bool strict) const;
  Drifts OfPartition(const std::string& name, const State& now) const;
  /// Of the items' directories. For the table itself, that is each directory of no partition.
  Result<Drifts> OfFiles(const Strings& items) const;
  Result<Drifts> OfEverything(const State& table, bool strict) const;

 private:
  void Compare(const std::string& item, const State& planned, const State& now, bool strict, Drifts& drifts) const;
  Result<Drifts> OfPartitionSet(const State& table) const;

  const RunContext& context_;
  const std::string& table_;
  const Preconditions& preconditions_;
  Files files_;
  bool heeds_jobs_;  ///< One that has begun before a migration would commit into directories that no longer count.
  std::multimap<std::string_view, const Change*> changes_;  ///< By item.
};

/// Refuses a table that has become one of a table format since the plan, whose snapshots may hold any of its files.
Status CheckWasNotMigrated(StateReader& catalog, const PlannedTable& table);

/// The first few, for a refusal.
std::string DriftWords(const Drifts& drifts);
Status RefuseDrift(const Drifts& drifts);

}  // namespace hivemend
