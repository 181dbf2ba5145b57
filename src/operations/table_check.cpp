#include "operations/table_check.h"

#include <algorithm>

#include "base/fatal.h"
#include "rules/picture.h"
#include "scan/sampling.h"
#include "whatif/worsening.h"

namespace hivemend {
namespace {

constexpr std::size_t kRowsPictured = 3;

TableOutcome CheckOne(const ScanContext& context, RuleOptions options, const Rules& rules, const TableOutline& outline,
                      bool draws) {
  const PartitionFilter& filter = context.options.filter;
  const Result<Table> table = context.warehouse.catalog().ReadTable(outline);
  if (!table) return {.not_checked = {{outline.table.FullName(), "", table.error().message}}};
  if (!filter.AppliesTo(table->keys())) return {.in_scope = false};
  TableFacts facts = ScanTable(context, *table, outline);
  if (!filter.empty() && facts.partitions.empty() && facts.strays.empty()) {
    return {.in_scope = false, .not_checked = facts.not_checked};
  }
  Findings findings;
  bool has_unreported_alarm = false;
  options.lists_ranges = draws;
  if (table->problem.empty()) {
    const TableCase subject(facts, options);
    findings = CheckTable(rules, subject);
    // Leaving a rule out must not make a table healthy.
    has_unreported_alarm =
        rules.size() < AllRules().size() && facts.depth >= Depth::kFooters && AnyAlarm(CheckTable(AllRules(), subject));
    facts.files_read -= subject.FilesUnjudged();
    facts.not_checked.append_range(subject.Unknowns());
  }
  std::string picture;
  if (draws && AnyAlarm(findings)) {
    options.lists_ranges = false;
    if (options.samples) SampleForShow(context.warehouse.resolver(), facts);
    picture = PictureOf(TableCase(facts, options), options.samples ? kRowsPictured : 0).Dump();
  }
  const DirectoryFacts totals = facts.Totals();
  std::int64_t strays_written_at = 0;
  for (const StrayDirectory& stray : facts.strays)
    strays_written_at = std::max(strays_written_at, stray.directory.newest);
  return {.kind = facts.kind,
          .partitions = table->IsPartitioned() ? facts.partitions.size() : 0,
          .files = totals.files + facts.format_files,
          .files_read = facts.files_read,
          .findings = std::move(findings),
          .not_checked = std::move(facts.not_checked),
          .link_targets = std::move(facts.link_targets),
          .owner = table->owner,
          .bytes = totals.bytes,
          .written_at = totals.newest,
          .has_unreported_alarm = has_unreported_alarm,
          .picture = std::move(picture),
          .strays_written_at = strays_written_at};
}

}  // namespace

TableOutcome ScanAndCheck(const ScanContext& context, const RuleOptions& options, const Rules& rules,
                          const TableOutline& outline, bool draws) {
  TableOutcome outcome;
  try {
    outcome = CheckOne(context, options, rules, outline, draws);
  } catch (const std::exception& error) {  // Such as running out of memory: one table must not cost the night's run.
    outcome.not_checked = {{outline.table.FullName(), "", WordsFor(error)}};
  }
  outcome.table = outline.table.FullName();
  return outcome;
}

}  // namespace hivemend
