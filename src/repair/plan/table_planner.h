#pragma once

#include "catalog/back_end.h"
#include "repair/plan/stated_order.h"
#include "repair/proof/draft.h"
#include "repair/proof/value_fit.h"
#include "rules/ignores.h"
#include "scan/references.h"
#include "scan/table_scan.h"
#include "sql/lineage.h"

namespace hivemend {

enum class Via : std::uint8_t { kMetadata, kRewrite, kView };

struct PlanOptions {
  Rules rules;
  Strings named_rules;   ///< By `--rule`, which also asks for their notes and for what is never done unasked.
  Strings named_tables;  ///< Without a glob. Their notes are repaired too.
  bool repairs_notes = false;
  std::vector<Ignore> ignores;
  Strings file_columns;  ///< The user's override of the order of all positional files.
  bool lifts_type_check = false;
  bool as_hiveql = false;  ///< Only what HiveQL can say may be planned.
  std::string keep;        ///< Of a split table: location, path or both.
  std::string quarantine;  ///< Where to make it; empty for the nearest place.
  std::optional<std::int64_t> quiet_seconds;
  std::vector<StatedOrder> stated_orders;  ///< Those for some files, and then `file_columns`.
  MappingWishes wishes;
  std::optional<Via> via;
  bool makes_backup_table = false;
  std::optional<Compaction> compaction;  ///< With only its target size.
  bool drops_buckets = false;            ///< These two are for a migration.
  bool cuts_nanoseconds = false;
  std::string command;
  std::string options_given;

  /// The user's command for one table, to which a request adds options.
  std::string CommandFor(const std::string& table) const;
};

/// What every table is planned with.
struct PlanContext {
  const ScanContext& scan;
  const WarehouseView& warehouse_view;
  const Lineage& lineage;
  std::function<RuleOptions(const std::string&)> options_for;
  PlanOptions options;
  CatalogCapabilities capabilities;
  WriteLimits limits;
  Settings site;
  std::function<Result<const References*>()> references;  ///< Read when first wanted.
};

/// The steps for one table while they are gathered. Nothing gets in without its proof.
class TablePlanner {
 public:
  /// The scan must have sampled every positional file.
  TablePlanner(const PlanContext& plan_context, TableFacts facts);

  /// The findings of a rule that the user wants repaired.
  std::vector<const Finding*> Wanted(std::string_view rule) const;
  bool Wants(std::string_view rule) const { return !Wanted(rule).empty(); }

  /// Takes the steps if they rest on no guess, the back end can write them and their inverse, and no engine reads
  /// anything worse after them. If one does in between, the table must be offline meanwhile.
  Status Propose(std::vector<PlanStep> proposed);
  /// Why the steps, in this order, need the table offline; empty if they do not.
  std::string HarmInBetween(const std::vector<PlanStep>& proposed);
  /// Proposes them, and declines the rule with the reason if that fails.
  bool ProposeOrDecline(const std::string& rule, std::vector<PlanStep> proposed);
  void Decline(const std::string& rule, std::string reason, Strings partitions = {});
  /// The command by which the user takes a decision, to end a reason with. Each answer is the options for one choice,
  /// and `spelling` stands for several.
  std::string Ask(Strings answers, std::string_view spelling = "") const;
  /// The same for what only new files can fix.
  void LeaveForRewrite(const std::string& rule, std::string reason, Strings partitions = {});
  void Caution(const std::string& text) { AddOnce(planned.cautions, text); }
  /// For a finding that the model cannot see go.
  void MarkRepaired(const Finding& finding) { repaired_.insert(finding.id); }
  /// Whether a finding of the scan would still be made after the steps.
  bool Remains(const Finding& finding) const;

  /// Why not all of the files are known; empty if they are.
  std::string IncompleteScanReason() const;

  /// Of the order of fields in the files as a whole: the worst batch's.
  Grade GradeOfOrders() const;
  /// Whether an override, and not the files alone, decides what the steps do.
  bool RestsOnOverrides() const;
  /// By partition, where the order of some files is only suspected: the command that would settle it.
  const Parameters& doubts() const { return doubts_; }
  /// By partition, a value that would not survive the way from the table as it is planned so far to this.
  Parameters Losses(const SimulationResult& after, const Renames& renames) {
    return fit_.Losses(current.facts, after.facts, renames);
  }

  const PlanContext& context;
  const TableFacts scanned;
  const std::vector<FileBatch> batches;
  const std::optional<TableFacts> stated;  ///< The same, if the user has overrides for its files.
  const Findings found;
  Draft draft;
  SimulationResult current;
  const Findings first_findings;  ///< The model's, before any step.
  std::vector<PlanStep> steps;
  std::vector<Declined> declined;
  PlannedTable planned;
  bool has_tried_rewrite = false;

 private:
  Status CheckMoves(const std::vector<PlanStep>& proposed);
  Status CheckEvidence(const std::vector<PlanStep>& proposed, const SimulationResult& after, const Renames& renames);

  std::string spent_statement_;                       ///< As SpentStatement gives it.
  std::map<std::string_view, const Fields*> orders_;  ///< Of positional files whose order is known, by location.
  ValueFit fit_;
  Parameters doubts_;
  std::set<std::string> repaired_;
  mutable std::map<std::string, Strings> questions_;  ///< Their answers, by their commands.
};

inline constexpr std::string_view kOrderUnproved =
    "the files have no column names, and nothing proves their order; check the order in a raw file";

inline constexpr std::string_view kCutoverUnfinished =
    "a rewrite is in the middle of its cut-over; resume or undo that run, which `hivemend history` lists";

bool IsWanted(const PlanOptions& options, const Finding& finding);
/// The step that makes one table of the other.
PlanStep TableStep(const Table& before, const Table& after, std::string rule, std::string summary, Evidence evidence);

Change Relocation(const std::string& partition, const std::string& from, const std::string& to);

/// The step that has partitions follow their files.
PlanStep RelocationStep(std::string rule, std::vector<Change> relocations);

}  // namespace hivemend
