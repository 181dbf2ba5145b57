#include <algorithm>
#include <ranges>

#include "base/wording.h"
#include "repair/plan/column_steps.h"
#include "repair/plan/repairs.h"
#include "rules/cure.h"
#include "rules/table_case.h"
#include "scan/directory_scan.h"
#include "scan/full_read.h"
#include "sql/quoting.h"
#include "whatif/worsening.h"

namespace hivemend {
namespace {

constexpr std::string_view kHeaderKey = "skip.header.line.count";
constexpr std::string_view kNullKey = "serialization.null.format";

bool IsOfDelimiter(const Cure& cure) { return cure.key == "field.delim" || cure.key == "separatorChar"; }

std::shared_ptr<const StorageDescriptor> Cured(StorageDescriptor storage, const Cure& cure) {
  if (cure.key == Cure::kSerdeClass) {
    if (SerdeLacking(storage) == cure.value) storage.serde = cure.value;
  } else if (cure.key != kHeaderKey || storage.serde_parameters.contains(cure.key)) {
    storage.serde_parameters[cure.key] = cure.value;
  }
  return std::make_shared<StorageDescriptor>(std::move(storage));
}

/// Engines look for the header's property among the table's own.
Table Cured(Table table, const Cure& cure) {
  table.storage = Cured(*table.storage, cure);
  if (cure.key == kHeaderKey || table.parameters.contains(cure.key)) table.parameters[cure.key] = cure.value;
  return table;
}

/// Whether the fault shows only in how values look, so that the user must confirm it.
bool NeedsStatement(const TablePlanner& planner, const Cure& cure) {
  // Strings take any piece of a line, and so bear out no delimiter.
  if (IsOfDelimiter(cure))
    return std::ranges::all_of(planner.scanned.table.columns() | std::views::drop(1),
                               [](const Field& each) { return each.type.IsText() || each.type.IsNested(); });
  if (cure.key != kHeaderKey) return cure.key == kNullKey;
  // Hive's INSERT would write files with no header, and those would lose a row.
  return cure.value == "0" || planner.scanned.table.DropDeletesData() ||
         std::ranges::any_of(planner.scanned.layouts, [](const Layout& each) { return each.traits.has_other_header; });
}

/// Why a line that reads rightly today would not under the cure.
Status CheckLine(const Values& row, const Cure& cure, const TextOptions& before, std::size_t columns) {
  const auto holds = [&](const std::string& text) {
    return std::ranges::any_of(row, [&](const Value& cell) {
      return text.empty() ? BytesOf(cell) == "" : BytesOf(cell).value_or("").contains(text);
    });
  };
  if (cure.key == kNullKey)
    return holds(before.null_text) ? Invalid("it has NULLs in the present format too") : Status();
  std::ptrdiff_t old_delimiters = 0;
  for (const Value& cell : row)
    old_delimiters += std::ranges::count(BytesOf(cell).value_or(""), before.field_delimiter[0]);
  if (row.size() != columns || std::cmp_equal(old_delimiters + 1, columns))
    return Invalid("it does not have one field for each column by the new delimiter alone");
  return {};
}

Status CheckEveryLine(const TablePlanner& planner, const TableFacts& cured, const Cure& cure) {
  const ScanContext& context = planner.context.scan;
  for (const Layout& layout : cured.layouts) {
    if (!layout.HasRows()) continue;
    const TextOptions before =
        DeclaredFormat(planner.scanned.table, *planner.scanned.partitions[layout.partitions[0]].storage).text;
    std::vector<Status> verdicts(layout.examples.size());
    ForEachFileReadWhole(context, verdicts.size(), [&](std::size_t i) {
      verdicts[i] =
          ReadEveryRow(context.warehouse.resolver(), layout.examples[i].location, layout.format, layout.traits,
                       [&](const Values& row) { return CheckLine(row, cure, before, cured.table.columns().size()); });
    });
    for (const Status& verdict : verdicts) HM_TRY(verdict);
  }
  return {};
}

/// Reads every file whole, as the table would be declared.
Status ProveCure(const TablePlanner& planner, const Table& after, std::vector<Partition> places, const Cure& cure) {
  const ScanContext& context = planner.context.scan;
  ScanOptions options = context.options;
  if (!options.trial_partitions) options.depth = Depth::kData;
  const TableFacts cured = ScanAsPartitions({context.warehouse, options, context.workers, context.progress},
                                            {.table = after, .depth = planner.scanned.depth}, std::move(places));
  const TableCase judged(cured, planner.draft.options());
  for (const std::vector<NotChecked>& gaps : {cured.not_checked, judged.Unknowns()}) {
    if (!gaps.empty()) return Invalid("not all of it could be judged: {}", gaps[0].reason);
  }
  const Findings findings = CheckTable(AllRules(), judged);
  for (const Finding& finding : findings) {
    const bool is_known = Cure::Of(finding).key != cure.key && Worsened(planner.found, {}, {finding}).empty();
    if (!is_known && finding.severity > Severity::kNote) return Invalid("afterwards, {}", finding.message);
  }
  for (const Layout& layout : cure.key == kHeaderKey ? std::span(planner.scanned.layouts) : std::span<const Layout>()) {
    const FileTraits& traits = layout.traits;
    if (layout.HasRows() && !(cure.value == "0" ? traits.lacks_header : traits.has_header || traits.has_other_header))
      return Invalid("only some files have a header, and {} differs", layout.examples[0].location);
  }
  return cure.key == kNullKey || IsOfDelimiter(cure) ? CheckEveryLine(planner, cured, cure) : Status();
}

/// Partitions that are declared alike share one change. It leaves each with its new storage.
PlanStep PartitionsStep(std::vector<Partition>& partitions, const Cure& cure, const PlanStep& of_table) {
  PlanStep step{.type = &step_type::kAlterPartitions, .rule = of_table.rule, .evidence = of_table.evidence};
  std::map<std::shared_ptr<const StorageDescriptor>, std::pair<std::shared_ptr<const StorageDescriptor>, std::size_t>>
      known;
  for (Partition& partition : partitions) {
    const auto [found, is_new] = known.try_emplace(partition.storage, nullptr, step.changes.size());
    auto& [storage, number] = found->second;
    if (is_new) {
      storage = Cured(*partition.storage, cure);
      const Transition whole{"", StateOf(*partition.storage), StateOf(*storage)};
      step.changes.push_back({{}, Patched({}, whole.Changed(), whole.from), Patched({}, whole.Changed(), whole.to)});
    }
    if (!partition.name.empty()) step.changes[number].items.push_back(partition.name);
    partition.storage = storage;
  }
  std::erase_if(step.changes, [](const Change& each) { return each.items.empty() || each.after.empty(); });
  step.summary = "set the same on " + Count(step.ItemCount(), "partition");
  return step;
}

Status ProposeCure(TablePlanner& planner, const Finding& finding, const Cure& cure) {
  const PlanOptions& options = planner.context.options;
  HM_TRY(CheckColumnsAreOurs(planner));
  if (!planner.steps.empty()) return Invalid("plan again after the table's other steps are applied");
  if (!planner.context.scan.options.filter.empty())
    return Invalid("a table's property must be proved on all of its partitions; plan it without --partition");
  const std::string summary =
      fmt::format("set {} to {}", cure.key == Cure::kSerdeClass ? "the serde" : cure.key, HiveString(cure.value));
  const bool needs_statement = NeedsStatement(planner, cure);
  if (needs_statement &&
      !(Contains(options.named_rules, finding.rule) && Contains(options.named_tables, Lower(finding.table))))
    return Invalid("{}, but the files cannot prove that. To {}, confirm it: {}", finding.message, summary,
                   planner.Ask({"--rule " + finding.rule}));
  const Table& before = planner.draft.table();
  const Table after = Cured(before, cure);
  const std::string why = "every file was read whole with it, and no chosen engine misreads anything anew";
  const PlanStep of_table =
      TableStep(before, after, finding.rule, summary, needs_statement ? Stated(why) : Proved(why));
  std::vector<Partition> places = planner.draft.subject().Places();
  const PlanStep of_partitions = PartitionsStep(places, cure, of_table);
  if (!before.IsPartitioned()) places[0].storage = after.storage;
  if (const Status proved = ProveCure(planner, after, std::move(places), cure); !proved)
    return Within("it is not safe to " + summary, proved.error());
  return planner.Propose({of_table, of_partitions});
}

}  // namespace

void RepairProperty(TablePlanner& planner) {
  for (const Finding& finding : planner.found) {
    const Cure cure = Cure::Of(finding);
    if (cure.key.empty() || !IsWanted(planner.context.options, finding)) continue;
    const Status taken = ProposeCure(planner, finding, cure);
    taken ? planner.MarkRepaired(finding) : planner.Decline(finding.rule, taken.error().message);
  }
}

}  // namespace hivemend
