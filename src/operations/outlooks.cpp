#include "operations/outlooks.h"

#include <mutex>

#include "base/fatal.h"
#include "operations/scanned_warehouse_view.h"
#include "repair/plan/outlook.h"
#include "repair/plan/planning.h"
#include "rules/priorities.h"

namespace hivemend {
namespace {

constexpr std::size_t kMaxTablesOnPage = 200;

std::set<std::string> TablesToTry(std::set<std::string> tables, bool for_page, const Report& report) {
  for (const Priority& priority : for_page ? RankFindings(report) : std::vector<Priority>()) {
    for (const std::string& table : priority.tables) {
      if (tables.size() < kMaxTablesOnPage) tables.insert(table);
    }
  }
  return tables;
}

}  // namespace

void AddOutlooks(const Session& session, const std::vector<Ignore>& ignores, const std::set<std::string>& first_tables,
                 bool for_page, Report& report) {
  // A plan reads every footer of a table, which these checks were told not to do.
  const bool may_read = session.scan.depth >= Depth::kFooters && session.scan.filter.empty() &&
                        session.scan.sample == 0 && !session.scan.changed_only;
  const std::set<std::string> chosen = TablesToTry(first_tables, for_page, report);
  std::map<std::string, std::vector<const Finding*>> wanted;
  std::vector<const Finding*> findings;
  findings.reserve(report.findings.size());
  for (const Finding& finding : report.findings) findings.push_back(&finding);
  for (const Finding& finding : report.baseline ? report.baseline->unchanged : std::span<const Finding>())
    findings.push_back(&finding);
  for (const Finding* each : findings) {
    const Finding& finding = *each;
    if (finding.severity == Severity::kNote || finding.table.empty()) continue;
    if (!HasRepair(finding) || !finding.source_table.empty())
      report.outlooks[finding.id] = {RepairOutlook::Kind::kNone, finding.next_step};
    // One repair may also end a finding that has none of its own.
    if (may_read && chosen.contains(finding.table) && finding.source_table.empty())
      wanted[finding.table].push_back(&finding);
  }
  std::erase_if(wanted, [](const auto& each) {
    return std::ranges::none_of(each.second, [](const Finding* finding) { return HasRepair(*finding); });
  });
  std::vector<const TableSummary*> tables;
  for (const TableSummary& table : report.table_summaries) {
    if (wanted.contains(table.name)) tables.push_back(&table);
  }
  if (tables.empty()) return;

  const Warehouse& warehouse = *session.warehouse;
  const BackEnd& back_end = *warehouse.source().back_end;
  const WriteLimits limits = back_end.read_write_limits(warehouse.source(), warehouse.access()).value_or(WriteLimits());
  ScanOptions options = session.scan;
  options.depth = Depth::kFooters;
  options.cache_directory.clear();
  ScanPass pass(session, tables.size());
  const ScanContext scan{warehouse, options, pass.workers, pass.progress};
  // Reading all that points to a place takes as long as a check, so the check's own findings stand in for it.
  const References none = References::None(warehouse.resolver());
  std::map<std::string, std::string> shared;
  for (const Finding* finding : findings) {
    if (finding->rule == "location-shared") shared.emplace(finding->table, finding->message);
  }
  std::mutex mutex;
  pass.workers.ForEach(tables.size(), [&](std::size_t i) {
    const std::string& name = tables[i]->name;
    const ScannedWarehouseView view(session, false);
    const PlanContext context{scan,
                              view,
                              session.lineage,
                              [&](const std::string& table) { return session.RulesFor(table); },
                              {.rules = AllRules(), .ignores = ignores, .command = "plan repair"},
                              back_end.capabilities,
                              limits,
                              session.site.hadoop,
                              [&] -> Result<const References*> {
                                if (shared.contains(name))
                                  return Invalid("its files cannot be rewritten: {}", shared.at(name));
                                return &none;
                              }};
    try {
      auto outlooks = OutlookOf(context, *warehouse.Named(name), *tables[i], wanted.at(name));
      const std::scoped_lock lock(mutex);
      for (auto& [id, outlook] : outlooks) report.outlooks[id] = std::move(outlook);
    } catch (const std::exception& error) {  // The findings stand without it.
      session.observer->Tell(fmt::format("the repair of {} could not be tried: {}", name, WordsFor(error)), false);
    }
    ++pass.progress.tables;
  });
}

}  // namespace hivemend
