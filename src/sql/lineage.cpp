#include "sql/lineage.h"

#include <algorithm>
#include <ranges>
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

void Lineage::AddUnread(const Script& script, TextRange at, const std::string& why, std::string_view text) {
  unread_.push_back({{.reason = "left out of the lineage: " + why, .place = script.PlaceOf(at)}, Lower(text)});
}

void Lineage::AddStatement(const std::shared_ptr<const Statement>& statement, const Script& script,
                           const std::string& engine) {
  Flow flow{.statement = statement, .place = script.PlaceOf(statement->at), .engine = engine};
  const auto* insert = statement->If<Insert>();
  const auto* create = statement->If<CreateTable>();
  const bool is_reported = !statement->Ignores(kNotChecked);
  if (const auto* error = statement->If<SyntaxError>()) {
    if (is_reported) AddUnread(script, error->at, error->message, script.Slice(statement->at));
    return;
  }
  const std::string tables = Join(TablesNamedBy(*statement), " ");
  const std::string_view unknown = FindPlaceholder(tables);
  if (!unknown.empty() && !statement->reads.empty() && is_reported && !statement->is_dbt_model)
    AddUnread(script, statement->at, NeedsValue(unknown), tables);
  if (statement->If<CreateView>() != nullptr) {
    AddView(statement, flow.place);
  } else if ((create != nullptr && create->query) || statement->If<ChangeRows>() != nullptr) {
    flow.target = FirstTargetOf(*statement);
    Add(std::move(flow), create == nullptr ? nullptr : create->query.get());
  } else if (insert != nullptr) {
    if (insert->targets.empty()) Add(flow, nullptr);
    for (const InsertTarget& target : insert->targets) {
      flow.target = target.table.FullName();
      flow.insert = &target;
      Add(flow, target.query.get());
    }
  }
}

void Lineage::AddScript(const ParsedScript& parsed) {
  std::string engine;
  // A file that it sources is in the lineage by itself, if it lies in the same directories.
  for (const std::shared_ptr<const Statement>& statement : parsed.statements) {
    if (std::string named = EngineNamedBy(*statement); !named.empty()) engine = std::move(named);
    AddStatement(statement, parsed.script, engine);
  }
  if (!parsed.unread.empty()) AddUnread(parsed.script, parsed.unread[0], UnreadWords(parsed), parsed.script.text());
}

std::vector<NotChecked> Lineage::UnreadThatMayName(const Strings& tables) const {
  std::vector<NotChecked> entries;
  for (const auto& [entry, text] : unread_) {
    const auto names = [&](const std::string& table) { return HasWord(text, SplitTableName(table).second); };
    if (text.empty() || std::ranges::any_of(tables, names)) entries.push_back(entry);
  }
  return entries;
}

std::vector<NotChecked> Lineage::not_checked() const {
  std::vector<NotChecked> entries(std::from_range, unread_ | std::views::keys);
  std::ranges::stable_partition(entries, [](const NotChecked& each) { return each.path.empty(); });
  return entries;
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
