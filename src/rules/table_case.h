#pragma once

#include <deque>
#include <functional>

#include "model/facts.h"
#include "rules/analysis/symptom.h"

namespace hivemend {

struct RuleOptions {
  Engines engines;
  bool engines_assumed = false;  ///< The user named none.
  bool samples = false;          ///< Findings may show cell values.
  bool counts_rows = false;      ///< Findings say how many files and rows their partitions hold.
  bool lists_ranges = false;
};

/// One table laid before the rules: its facts, and what each chosen engine makes of them.
/// It points into `facts`, and into itself.
class TableCase {
 public:
  TableCase(const TableFacts& table_facts, const RuleOptions& rule_options);
  TableCase(const TableCase&) = delete;
  TableCase& operator=(const TableCase&) = delete;
  ~TableCase() = default;

  Symptoms Where(const std::function<bool(const Symptom&)>& wanted) const;
  /// Calls `visit` for each chosen engine that finds partitions with the given storage.
  void ForEachEngine(const StorageDescriptor& storage, const std::function<void(const BindingContext&)>& visit) const;
  /// The partitions that satisfy a test.
  PartitionSet Partitions(const std::function<bool(const PartitionFacts&)>& wanted) const;

  /// A finding about some partitions.
  Finding About(const PartitionSet& partitions, Severity severity) const;
  /// A finding about some layouts, with a file of the first as its example.
  Finding About(const std::vector<const Layout*>& layouts, Severity severity) const;
  /// One finding for symptoms with one cause: their engines, columns and partitions, and what each engine does.
  Finding Summarise(const Symptoms& some) const;
  /// Records the same effect for each chosen engine.
  void AddEveryEngine(Finding& finding, Effect effect, const std::string& what_it_does) const;
  std::vector<const Layout*> Layouts(const std::function<bool(const Layout&)>& wanted) const;
  /// "the table" when it has no partitions, else "2 of 30 partitions".
  std::string Extent(const Finding& finding) const;
  /// What to do about files in another order. Going back to it is advised only if no other file would then be misread.
  std::string ReorderAdvice(const FileSample& misordered) const;

  /// The places of the partitions, so that dt=9 comes before dt=10.
  const PartitionSet& InNaturalOrder() const;

  /// A line for each reason why the model cannot say what some chosen engines return.
  std::vector<NotChecked> Unknowns() const;
  /// The files that those lines are about.
  std::uint64_t FilesUnjudged() const;

  const TableFacts& facts;
  const Table& table;
  const RuleOptions& options;
  std::vector<TableReading> readings;  ///< Per engine.
  std::vector<FileSample> file_samples;
  Symptoms symptoms;

 private:
  void AddMisreadValues(const Layout& layout);

  std::vector<PartitionRange> RangesOf(const PartitionSet& partitions) const;

  std::deque<FileSample> misread_samples_;
  mutable PartitionSet natural_order_;
};

/// Records an engine's effect, and says in the evidence what the engine does.
void AddEngine(Finding& finding, const std::string& engine, Effect effect, const std::string& what_it_does);
Strings EnginesOf(const Finding& finding);
/// "3 files, 1.2 MiB, 40 rows".
std::string Contents(const DirectoryFacts& directory);

}  // namespace hivemend
