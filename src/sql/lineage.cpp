#include "sql/lineage.h"

#include <algorithm>
#include <set>

#include "sql/result_shape.h"
#include "sql/script_reader.h"
#include "sql/variables.h"

namespace hivemend {

void Lineage::Add(Flow flow, const Query* query) {
  if (query != nullptr) flow.starred = ShapeResolver([](const std::string&) { return nullptr; }).Of(*query).starred;
  const Flow& added = flows_.emplace_back(std::move(flow));
  for (const std::string& table : added.statement->reads) readers_.emplace(table, &added);
  if (!added.target.empty()) writers_.emplace(added.target, &added);
  if (added.is_view) views_[added.target] = &added;
}

void Lineage::AddView(std::shared_ptr<const Statement> statement, SourcePlace place) {
  const auto& create = std::get<CreateView>(statement->body);
  Add({.target = create.view.FullName(), .is_view = true, .statement = std::move(statement), .place = std::move(place)},
      create.query.get());
}

void Lineage::AddViews(const std::vector<Table>& views) {
  for (const Table& view : views) {
    auto statement = std::make_shared<Statement>(ParseViewText(view));
    statement->If<CreateView>() != nullptr ? AddView(std::move(statement), {})
                                           : views_not_understood_.push_back(view.FullName());
  }
}

void Lineage::AddScript(const ParsedScript& parsed) {
  std::string engine;
  for (const std::shared_ptr<const Statement>& statement : parsed.statements) {
    if (std::string named = EngineNamedBy(*statement); !named.empty()) engine = std::move(named);
    const auto* error = statement->If<SyntaxError>();
    Flow flow{
        .statement = statement, .place = parsed.script.PlaceOf(error ? error->at : statement->at), .engine = engine};
    const auto* insert = statement->If<Insert>();
    const auto* create = statement->If<CreateTable>();
    if (error != nullptr) {
      if (!statement->Ignores(kNotChecked))
        not_checked_.push_back({.reason = "left out of the lineage: " + error->message, .place = flow.place});
    } else if (!statement->unresolved.empty() && !statement->reads.empty()) {
      if (!statement->Ignores(kNotChecked))
        not_checked_.push_back(
            {.reason = "left out of the lineage: " + NeedsValue(statement->unresolved), .place = flow.place});
    } else if (statement->If<CreateView>() != nullptr) {
      AddView(statement, flow.place);
    } else if (create != nullptr && create->query) {
      flow.target = create->table.FullName();
      Add(std::move(flow), create->query.get());
    } else if (insert != nullptr) {
      if (insert->targets.empty()) Add(flow, nullptr);
      for (const InsertTarget& target : insert->targets) {
        flow.target = target.table.FullName();
        flow.insert = &target;
        Add(flow, target.query.get());
      }
    }
  }
}

std::vector<const Flow*> Lineage::Current(const Index& index, const std::string& table) const {
  std::vector<const Flow*> flows;
  for (auto [at, end] = index.equal_range(table); at != end; ++at) {
    const Flow* flow = at->second;
    if (!flow->is_view || views_.at(flow->target) == flow) flows.push_back(flow);
  }
  return flows;
}

std::vector<Consumer> Lineage::ConsumersOf(const std::string& table) const {
  std::vector<Consumer> consumers;
  std::set<const void*> seen;
  Strings reached{table};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const std::string through = i == 0 ? "" : reached[i];
    for (const DeclaredConsumer& declared : declared_) {
      if (std::ranges::any_of(declared.tables,
                              [&](const std::string& pattern) { return PatternCovers(pattern, reached[i]); }) &&
          seen.insert(&declared).second)
        consumers.push_back({.kind = "declared", .name = declared.name, .engine = declared.engine, .through = through});
    }
    for (const Flow* flow : ReadersOf(reached[i])) {
      if (flow->target == table || !seen.insert(flow).second) continue;
      consumers.push_back({flow->is_view ? "view" : "script", flow->target, flow->engine, through, flow->place});
      if (flow->is_view) reached.push_back(flow->target);
    }
  }
  return consumers;
}

}  // namespace hivemend
