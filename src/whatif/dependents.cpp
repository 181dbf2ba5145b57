#include "whatif/dependents.h"

#include <algorithm>

#include "model/location.h"
#include "rules/analysis/positional_insert.h"

namespace hivemend {
namespace {

Strings TablesChanged(SimulatedCatalog& simulated, const Statement& statement) {
  if (const auto* drop = statement.If<DropDatabase>()) return simulated.TablesOf(drop->name);
  if (const auto* drop = statement.If<Drop>()) return {drop->table.FullName()};
  if (const auto* create = statement.If<CreateView>()) return {create->view.FullName()};
  const auto* alter = statement.If<AlterTable>();
  const bool matters =
      alter != nullptr && (alter->ChangesColumns() || std::holds_alternative<RenameTable>(alter->change));
  return matters ? Strings{alter->table.FullName()} : Strings();
}

/// A star in a view stands for the columns that the table had when the view was made.
bool Uses(SimulatedCatalog& simulated, const Flow& view, const std::string& table, const std::string& column) {
  if (view.statement->Mentions(table, column)) return true;
  const Table* own = Contains(view.starred, table) ? simulated.Lookup(view.target) : nullptr;
  return own != nullptr && FindField(own->columns(), column);
}

}  // namespace

bool IsBroken(SimulatedCatalog& simulated, const Lineage& lineage, const StatementEffects::BrokenView& broken) {
  const std::vector<const Flow*> readers = lineage.ReadersOf(broken.table);
  const auto view =
      std::ranges::find_if(readers, [&](const Flow* each) { return each->is_view && each->target == broken.view; });
  if (view == readers.end() || !simulated.Exists(broken.view)) return false;
  if (!simulated.Exists(broken.table)) return true;
  const Table* table = simulated.Lookup(broken.table);
  return table != nullptr && !broken.column.empty() && !table->columns().empty() &&
         !FindField(table->columns(), broken.column) && Uses(simulated, **view, broken.table, broken.column);
}

Dependents::Dependents(SimulatedCatalog& simulated, const Lineage& lineage, const Statement& statement,
                       const std::string& script)
    : simulated_(simulated), lineage_(lineage) {
  for (const std::string& name : TablesChanged(simulated, statement)) {
    const Table* table = simulated.Lookup(name);
    if (table == nullptr) continue;
    columns_before_[name] = table->columns();
    std::vector<const Flow*> flows = lineage.WritersOf(name);
    std::ranges::copy_if(lineage.ReadersOf(name), std::back_inserter(flows),
                         [&](const Flow* each) { return each->target != name && Contains(each->starred, name); });
    for (const Flow* flow : flows) {
      if (flow->insert != nullptr && flow->place.file != script) inserts_.emplace_back(flow, FitNow(*flow));
    }
  }
}

InsertFit Dependents::FitNow(const Flow& flow) const {
  return FitOf(flow, [&](const std::string& name) { return simulated_.Lookup(name); });
}

std::vector<StatementEffects::BrokenView> Dependents::BrokenViews() const {
  std::vector<StatementEffects::BrokenView> broken;
  for (const auto& [table, columns] : columns_before_) {
    const Table* now = simulated_.Lookup(table);
    Strings gone = now == nullptr ? Strings{""} : Strings();
    for (const Field& column : columns) {
      if (now != nullptr && !FindField(now->columns(), column.name)) gone.push_back(Lower(column.name));
    }
    for (const Flow* flow : lineage_.ReadersOf(table)) {
      const auto used = std::ranges::find_if(gone, [&](const std::string& column) {
        return flow->is_view && IsBroken(simulated_, lineage_, {flow->target, table, column});
      });
      if (used != gone.end()) broken.push_back({flow->target, table, *used});
    }
  }
  return broken;
}

Findings Dependents::BrokenInserts() const {
  Findings findings;
  for (const auto& [flow, before] : inserts_) {
    const InsertFit now = FitNow(*flow);
    const std::string where = fmt::format("{}:{}", flow->place.file, flow->place.line);
    std::optional<Finding> finding;
    std::string_view rule = "insert-columns-reordered";
    if (!now.wrong_count.empty() && before.wrong_count.empty()) {
      rule = "statement-refused";
      finding = {.severity = Severity::kWarning,
                 .table = flow->target,
                 .message = "the INSERT would fail: " + now.wrong_count};
    } else if (now.misplaced.size() > before.misplaced.size()) {
      finding = MisplacedValues(now, *flow->insert);
    }
    if (!finding) continue;
    finding->message = fmt::format("in {}, {}", where, finding->message);
    finding->cause = BaseName(flow->place.file);
    finding->next_step = "Change that script together with this one.";
    finding->evidence.Set("script", where);
    Identify(*finding, rule);
    findings.push_back(*std::move(finding));
  }
  return findings;
}

}  // namespace hivemend
