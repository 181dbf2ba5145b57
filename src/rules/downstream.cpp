#include "rules/downstream.h"

#include <set>

#include "rules/analysis/positional_insert.h"

namespace hivemend {
namespace {

/// Whether the engine that runs a flow returns wrong values, and does not just fail. Scripts run in Hive or Spark.
bool Misreads(const Flow& flow, const Finding& finding) {
  return std::ranges::any_of(finding.engines, [&](const auto& each) {
    const auto& [engine, effect] = each;
    const SqlClient client = flow.statement->client;
    const bool is_of_client = client == SqlClient::kUnknown ||
                              (client == SqlClient::kSpark) == (EngineNamed(engine).family == Family::kSpark);
    const bool runs_it =
        flow.engine.empty() ? EngineNamed(engine).ddl.is_modelled && is_of_client : engine == flow.engine;
    return runs_it && (effect == Effect::kWrongValues || effect == Effect::kNulls);
  });
}

class Spread {
 public:
  Spread(const Finding& finding, const Lineage& lineage) : finding_(finding), lineage_(lineage) {
    for (const std::string& column : finding.columns) columns_.push_back(Lower(TopLevelName(column)));
  }

  std::vector<Backfill> InOrder() && {
    reached_[finding_.table] = {.by_star = true};
    // Stars first, so that a table that is reached both ways counts as copied whole.
    for (const bool stars_only : {true, false}) {
      Strings pending;
      for (const auto& [table, how] : reached_) pending.push_back(table);
      for (std::size_t i = 0; i < pending.size(); ++i) pending.append_range(Follow(pending[i], stars_only));
    }
    return Sorted();
  }

 private:
  Strings Follow(const std::string& table, bool stars_only) {
    Strings added;
    for (const Flow* flow : lineage_.ReadersOf(table)) {
      const bool star = Contains(flow->starred, table);
      const bool names_one = std::ranges::any_of(
          columns_, [&](const std::string& column) { return flow->statement->Mentions(table, column); });
      if (flow->target.empty() || (!star && !names_one) || (stars_only && !star && !flow->is_view)) continue;
      const bool at_first_hand = table == finding_.table || direct_views_.contains(table);
      if (!flow->is_view && at_first_hand && !Misreads(*flow, finding_)) continue;
      if (flow->is_view) views_.insert(flow->target);
      if (flow->is_view && at_first_hand) direct_views_.insert(flow->target);
      feeders_[flow->target].insert(table);
      if (reached_.try_emplace(flow->target, flow->target, table, stars_only, flow->place).second)
        added.push_back(flow->target);
    }
    return added;
  }

  /// Each after all that feed it. A cycle is cut where the first name in it stands.
  std::vector<Backfill> Sorted() {
    std::vector<Backfill> order;
    std::set<std::string> entered{finding_.table};
    for (const auto& [start, how] : reached_) {
      if (!entered.insert(start).second) continue;
      for (Strings path{start}; !path.empty();) {
        const std::set<std::string>& feeders = feeders_[path.back()];
        const auto next =
            std::ranges::find_if(feeders, [&](const std::string& each) { return !entered.contains(each); });
        if (next != feeders.end()) {
          path.push_back(*entered.insert(*next).first);
          continue;
        }
        if (!views_.contains(path.back())) order.push_back(reached_[path.back()]);
        path.pop_back();
      }
    }
    return order;
  }

  const Finding& finding_;
  const Lineage& lineage_;
  Strings columns_;
  std::map<std::string, Backfill> reached_;
  std::map<std::string, std::set<std::string>> feeders_;
  std::set<std::string> views_;
  std::set<std::string> direct_views_;
};

Finding CopiedShift(const Finding& source, const Backfill& copy) {
  Finding finding{
      .severity = Severity::kWarning, .table = copy.table, .source_table = source.table, .place = copy.place};
  finding.cause = "copied from " + source.table;
  finding.message = fmt::format("SELECT * fills it from {}{}, where {} {} misread", copy.source,
                                copy.source == source.table ? "" : ", and so from " + source.table,
                                Listed(source.columns), Agree(source.columns, "is", "are"));
  finding.evidence.Set("source", source.table).Set("source_rule", source.rule);
  finding.next_step = fmt::format(
      "Repair {} first. Then reload the rows that were copied from it since the fault began.", source.table);
  finding.command = source.command;
  return finding;
}

}  // namespace

void AddDownstream(Finding& finding, const Lineage& lineage, bool already_copied) {
  if (finding.severity == Severity::kNote || finding.table.empty()) return;
  finding.consumers = lineage.ConsumersOf(finding.table);
  if (already_copied && !finding.columns.empty()) finding.backfill = Spread(finding, lineage).InOrder();
}

Strings StarSourcesOf(const Strings& tables, const Lineage& lineage) {
  Strings reached = tables;
  std::set<std::string> seen(tables.begin(), tables.end());
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const Flow* flow : lineage.WritersOf(reached[i])) {
      for (const std::string& source : flow->is_view ? flow->statement->reads : flow->starred) {
        if (seen.insert(source).second) reached.push_back(source);
      }
    }
  }
  return {reached.begin() + std::ssize(tables), reached.end()};
}

Findings InheritedFindings(const Rules& rules, const Findings& upstream, const Lineage& lineage,
                           const TableLookup& tables, const std::function<bool(const std::string&)>& wanted) {
  Findings findings;
  std::set<std::string> ids;
  const auto add = [&](std::string_view rule, Finding finding) {
    Identify(finding, rule);
    if (!std::ranges::contains(rules, rule, &Rule::name) || !ids.insert(finding.id).second) return;
    AddDownstream(finding, lineage, false);
    findings.push_back(std::move(finding));
  };
  for (const Finding& source : upstream) {
    for (const Backfill& copy : source.backfill) {
      if (copy.by_star && wanted(copy.table)) add("values-shifted", CopiedShift(source, copy));
    }
  }
  for (const Flow& flow : lineage.flows()) {
    if (flow.insert == nullptr || !wanted(flow.target) || flow.statement->Ignores("insert-columns-reordered")) continue;
    if (std::optional<Finding> finding = MisplacedValues(FitOf(flow, tables), *flow.insert)) {
      finding->place = flow.place;
      add("insert-columns-reordered", *std::move(finding));
    }
  }
  return findings;
}

}  // namespace hivemend
