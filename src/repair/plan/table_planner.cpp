#include "repair/plan/table_planner.h"

#include <algorithm>

#include "base/wording.h"
#include "repair/move_safety.h"
#include "repair/plan/back_end_limits.h"
#include "repair/plan/file_tree.h"
#include "repair/plan/known_writers.h"
#include "repair/plan/order_evidence.h"
#include "repair/plan/projected_steps.h"
#include "rules/table_case.h"
#include "whatif/worsening.h"

namespace hivemend {
namespace {

Renames RenamesIn(const std::vector<PlanStep>& steps) {
  Renames renames;
  for (const PlanStep& step : steps) renames.insert_range(step.renames);
  return renames;
}

/// A new type for a column that is fed from another changes which of that one's values show.
Status CheckNoneRetypedIsMisbound(const SimulationResult& before, const SimulationResult& after) {
  const Fields& old = before.facts.table.columns();
  for (const Field& column : after.facts.table.columns()) {
    const std::optional<std::size_t> was = FindField(old, column.name);
    if (!was || SameType(old[*was].type, column.type)) continue;
    for (const auto& [partition, harm] : after.harms) {
      for (const auto& [engine, columns] : harm->misread) {
        if (harm->misbound && columns.contains(Lower(column.name)))
          return Invalid("{}{} {}; repair that before you change its type", InPartition(partition), engine,
                         columns.at(Lower(column.name)));
      }
    }
  }
  return {};
}

/// Partitions are judged one by one. This adds what is found of the table as a whole.
std::string NewAlarm(const SimulationResult& before, const SimulationResult& after, const Renames& renames) {
  for (const Finding& finding : Worsened(before.findings, renames, after.findings)) {
    const bool of_reading =
        !finding.engines.empty() && !finding.columns.empty() && !TraitsOf(finding.rule).judges_whole_table;
    if (finding.severity > Severity::kNote && !of_reading) return fmt::format("{}: {}", finding.rule, finding.message);
  }
  return "";
}

}  // namespace

std::string PlanOptions::CommandFor(const std::string& table) const {
  return fmt::format("hivemend {} {}{}", command, ShellQuoted(table), options_given);
}

bool IsWanted(const PlanOptions& options, const Finding& finding) {
  if (!std::ranges::contains(options.rules, finding.rule, &Rule::name) ||
      IsIgnored(options.ignores, finding.table, finding.rule))
    return false;
  return finding.severity > Severity::kNote || options.repairs_notes || Contains(options.named_rules, finding.rule) ||
         Contains(options.named_tables, Lower(finding.table));
}

PlanStep TableStep(const Table& before, const Table& after, std::string rule, std::string summary, Evidence evidence) {
  const Transition whole{"", StateOf(before), StateOf(after)};
  const Strings fields = whole.Changed();
  Change change{{""}, Patched({}, fields, whole.from), Patched({}, fields, whole.to)};
  std::ranges::copy_if(fields, std::back_inserter(change.unset),
                       [&](const std::string& field) { return !change.after.contains(field); });
  return {.type = &step_type::kAlterTable,
          .rule = std::move(rule),
          .summary = std::move(summary),
          .evidence = std::move(evidence),
          .changes = fields.empty() ? std::vector<Change>() : std::vector{std::move(change)}};
}

Change Relocation(const std::string& partition, const std::string& from, const std::string& to) {
  return {{partition}, {{state::kLocation, from}}, {{state::kLocation, to}}};
}

PlanStep RelocationStep(std::string rule, std::vector<Change> relocations) {
  return {.type = &step_type::kAlterPartitions,
          .rule = std::move(rule),
          .summary =
              fmt::format("set the location of {} to the files' new directory", Count(relocations.size(), "partition")),
          .evidence = Proved("only the location changes"),
          .changes = std::move(relocations)};
}

TablePlanner::TablePlanner(const PlanContext& plan_context, TableFacts facts)
    : context(plan_context),
      scanned(std::move(facts)),
      batches(GradedBatches(context.scan, scanned, context.options.stated_orders)),
      stated(WithStatedOrders(scanned, batches)),
      found(
          CheckTable(AllRules(), TableCase(stated ? *stated : scanned, context.options_for(scanned.table.FullName())))),
      draft(context.warehouse_view, stated ? *stated : scanned, context.options_for(scanned.table.FullName())),
      current(draft.Examine()),
      first_findings(current.findings),
      planned{scanned.table.FullName()},
      spent_statement_(SpentStatement(scanned, context.options.stated_orders)),
      fit_(context.scan, ValueFit::Drops::kAreMeant, [this](const std::string& location) {
        return orders_.contains(location) ? orders_.at(location) : nullptr;
      }) {
  for (const FileBatch& batch : batches) {
    if (batch.grade == Grade::kSuspected) {
      const std::string doubt = fmt::format("{}: {}", kOrderUnproved, Ask({StatementFor(scanned, batches, batch)}));
      for (const std::uint32_t partition : batch.partitions) doubts_.emplace(scanned.partitions[partition].name, doubt);
    }
    const bool is_unlisted =
        batch.stated != nullptr || MovesColumns(batch.truth, batch.layout->storage->columns->fields, {});
    for (const FileReference& file :
         batch.IsPositional() && is_unlisted ? std::span(batch.files) : std::span<const FileReference>())
      orders_.emplace(file.location, &batch.truth);
  }
}

Grade TablePlanner::GradeOfOrders() const {
  return batches.empty() ? Grade::kProved : std::ranges::min_element(batches, {}, &FileBatch::grade)->grade;
}

bool TablePlanner::RestsOnOverrides() const {
  const PlanOptions& options = context.options;
  return scanned.depth == Depth::kMetastore || std::ranges::contains(batches, Grade::kStated, &FileBatch::grade) ||
         !options.wishes.renamed.empty() || !options.wishes.fills.empty() ||
         (!options.keep.empty() && !planned.preconditions.vacated.empty());
}

std::vector<const Finding*> TablePlanner::Wanted(std::string_view rule) const {
  std::vector<const Finding*> wanted;
  for (const Finding& finding : found) {
    if (finding.rule == rule && IsWanted(context.options, finding)) wanted.push_back(&finding);
  }
  return wanted;
}

bool TablePlanner::Remains(const Finding& finding) const {
  const auto is_among = [&](const Findings& findings) {
    return finding.severity > Severity::kNote ? Persists(finding, findings)
                                              : std::ranges::contains(findings, finding.id, &Finding::id);
  };
  return !repaired_.contains(finding.id) && (is_among(current.findings) || !is_among(first_findings));
}

std::string TablePlanner::HarmInBetween(const std::vector<PlanStep>& proposed) {
  std::vector<PlanStep> taken;
  for (const PlanStep& step : proposed) {
    if (step.type == &step_type::kResetStatistics) continue;
    // A partition is read by its own list and the table's alone, so the states between batches are all among these.
    if (const std::string worse = taken.empty() ? "" : Worsening(current, draft.Try(taken), RenamesIn(taken));
        !worse.empty())
      return worse;
    taken.push_back(step);
  }
  return "";
}

Status TablePlanner::CheckEvidence(const std::vector<PlanStep>& proposed, const SimulationResult& after,
                                   const Renames& renames) {
  for (const PlanStep& step : proposed) {
    if (step.evidence.grade == Grade::kSuspected) return Invalid("nothing proves that it is safe to {}", step.summary);
    if (step.type != &step_type::kAlterPartitions) continue;
    for (const Change& change : step.changes) {
      // A partition that is in step with the table keeps no record of its own.
      if (!change.after.contains(state::kColumns) ||
          SameFields(ColumnList::From(ColumnsIn(Lookup(change.before, state::kColumns)))->fields,
                     draft.table().columns()))
        continue;
      for (const std::string& item : change.items) {
        if (doubts_.contains(item)) return Invalid("{}{}", InPartition(item), doubts_.at(item));
      }
    }
  }
  const Table& was = current.facts.table;
  const Table& is = after.facts.table;
  const bool moves = MovesColumns(was.columns(), is.columns(), renames);
  if (!doubts_.empty() && (moves || RivalOrders(is).size() < RivalOrders(was).size()))
    return Invalid("{}{}", InPartition(doubts_.begin()->first), doubts_.begin()->second);
  if (moves)
    HM_TRY(CheckWritersFollow(
        context.lineage, [&](const std::string& name) { return draft.simulated().Lookup(name); }, was, is));
  HM_TRY(CheckNoneRetypedIsMisbound(current, after));
  const Parameters losses = Losses(after, renames);
  return losses.empty() ? Status() : Invalid("in {}", losses.begin()->second);
}

Status TablePlanner::CheckMoves(const std::vector<PlanStep>& proposed) {
  const std::vector<const PlanStep*> pointers = PointersTo(proposed);
  if (MovesIn(pointers).empty()) return {};
  const Warehouse& warehouse = context.scan.warehouse;
  HM_ASSIGN(const References* const known, context.references());
  HM_TRY(CheckOthersAreSpared(*known, warehouse.resolver(), planned, pointers));
  HM_TRY(CheckMovable(warehouse.resolver(), pointers));
  if (!known->may_hide_tables().empty())
    Caution(
        "Thrift and Glue leave out the tables that this user may not see. Make sure that none of those tables is in a "
        "directory that moves.");
  const auto is_anothers = [&](const Reference& each) { return each.table != planned.name; };
  for (const std::string& location : planned.preconditions.vacated) {
    if (const Reference* stray = known->Within(warehouse.resolver().Identity(location), is_anothers))
      Caution(fmt::format("{} will be gone, and {} was inherited and still names it. Repair that table too.", location,
                          stray->words));
  }
  if (const std::string caution = CopyCaution(warehouse, scanned.table.location); !caution.empty()) Caution(caution);
  return {};
}

Status TablePlanner::Propose(std::vector<PlanStep> proposed) {
  HM_TRY(FitToProjection(scanned, proposed));
  std::erase_if(proposed, [](const PlanStep& step) { return step.ItemCount() == 0; });
  if (proposed.empty()) return {};
  for (PlanStep& step : proposed) step.table = planned.name;
  if (StateOf(scanned.table).contains(state::kInCutover)) return Invalid("{}", kCutoverUnfinished);
  if (!spent_statement_.empty()) return Invalid("{}", spent_statement_);
  HM_TRY(CheckMoves(proposed));
  SimulationResult after = draft.Try(proposed);
  const Renames renames = RenamesIn(proposed);
  for (const std::string& worse : {Worsening(current, after, renames), NewAlarm(current, after, renames)}) {
    if (!worse.empty()) return Invalid("afterwards, {}", worse);
  }
  HM_TRY(CheckEvidence(proposed, after, renames));
  for (PlanStep& step : proposed) {
    if (RestsOnOverrides() && step.type != &step_type::kResetStatistics) step.evidence.grade = Grade::kStated;
  }
  Strings cautions;
  for (PlanStep& step : proposed) HM_TRY(FitToBackEnd(context, draft.table(), step, cautions));
  for (const std::string& caution : cautions) Caution(caution);
  if (planned.offline.empty()) planned.offline = HarmInBetween(proposed);
  for (const PlanStep& step : proposed) draft.Apply(step);
  current = std::move(after);
  std::ranges::move(proposed, std::back_inserter(steps));
  return {};
}

bool TablePlanner::ProposeOrDecline(const std::string& rule, std::vector<PlanStep> proposed) {
  const Status taken = Propose(std::move(proposed));
  if (!taken) Decline(rule, taken.error().message);
  return taken.has_value();
}

void TablePlanner::Decline(const std::string& rule, std::string reason, Strings partitions) {
  std::erase(partitions, "");
  const std::size_t count = partitions.size();
  partitions.resize(std::min(count, Finding::kMaxPartitionsNamed));
  declined.push_back({planned.name, rule, std::move(reason), std::move(partitions), count});
  Declined& added = declined.back();
  // A question may have been passed up within a longer reason.
  for (const auto& [command, answers] : questions_) {
    const std::size_t at = added.reason.find(command);
    if (at == std::string::npos) continue;
    added.question = added.reason.substr(0, added.reason.find_last_not_of(": ", at - 1) + 1);
    added.answers = answers;
  }
}

std::string TablePlanner::Ask(Strings answers, std::string_view spelling) const {
  std::string command =
      fmt::format("{} {}", context.options.CommandFor(planned.name), spelling.empty() ? answers.at(0) : spelling);
  questions_.emplace(command, std::move(answers));
  return command;
}

void TablePlanner::LeaveForRewrite(const std::string& rule, std::string reason, Strings partitions) {
  Decline(rule, std::move(reason), std::move(partitions));
  declined.back().awaits_rewrite = true;
}

std::string TablePlanner::IncompleteScanReason() const {
  if (scanned.depth < Depth::kFooters) return "its files were not read, since --depth is below footers";
  if (!scanned.not_checked.empty()) {
    const NotChecked& entry = scanned.not_checked[0];
    return fmt::format("not all of it could be read: {}{}{}", entry.path, entry.path.empty() ? "" : ": ", entry.reason);
  }
  const bool too_varied = std::ranges::any_of(scanned.layouts, [](const Layout& layout) {
    return layout.samples.size() >= ValueGroup::kMaxPerLayout && !layout.traits.schema->named;
  });
  return too_varied ? "its files have no column names, and their values vary too much to compare them all; plan fewer "
                      "at a time with --partition"
                    : "";
}

}  // namespace hivemend
