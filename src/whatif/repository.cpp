#include "whatif/repository.h"

#include "model/location.h"

namespace hivemend {
namespace {

std::string WithoutDatabase(const std::string& table) { return SplitTableName(table).second; }

/// As when the command that runs the script chooses it.
bool HasOpenDatabase(const std::string& table) {
  return table.starts_with("default.") || !FindPlaceholder(table).empty();
}

bool Defines(const Statement& statement) {
  return statement.If<CreateTable>() != nullptr || statement.If<CreateView>() != nullptr;
}

}  // namespace

Repository::Repository(const std::vector<ParsedScript>& scripts) {
  for (const ParsedScript& script : scripts) {
    script.ForEach([&](const std::shared_ptr<const Statement>& statement, const Script&) {
      const std::string table = FirstTargetOf(*statement);
      const auto* alter = statement->If<AlterTable>();
      if (alter != nullptr && alter->ChangesColumns()) migrations_.emplace(WithoutDatabase(table), &script);
      if (!Defines(*statement) || !FindPlaceholder(WithoutDatabase(table)).empty()) return;
      Definition& added = definitions_.emplace(WithoutDatabase(table), Definition{&script, table})->second;
      if (const auto* create = statement->If<CreateTable>()) {
        for (const ColumnDefinitions* columns : {&create->columns, &create->keys}) {
          for (const ColumnDefinition& column : *columns) added.columns.push_back(column.name);
        }
      }
    });
  }
  for (const ParsedScript& script : scripts) Place(script, 0);
}

std::vector<const Repository::Definition*> Repository::DefinitionsOf(const std::string& table) const {
  std::vector<const Definition*> exact;
  std::vector<const Definition*> possible;
  for (auto [at, end] = definitions_.equal_range(WithoutDatabase(table)); at != end; ++at) {
    if (at->second.table == table) exact.push_back(&at->second);
    if (HasOpenDatabase(table) || HasOpenDatabase(at->second.table)) possible.push_back(&at->second);
  }
  return exact.empty() ? possible : exact;
}

void Repository::Place(const ParsedScript& script, int depth) {
  constexpr int kLongestChain = 500;
  if (depth > kLongestChain || !placed_.insert(&script).second) return;
  for (const std::string& table : script.Names()) {
    const std::vector<const Definition*> definitions = DefinitionsOf(table);
    if (definitions.empty() || std::ranges::contains(definitions, &script, &Definition::script)) continue;
    Place(*definitions[0]->script, depth + 1);
    for (auto [at, end] = migrations_.equal_range(WithoutDatabase(table)); at != end && at->second != &script; ++at)
      Place(*at->second, depth + 1);
  }
  order_.push_back(&script);
}

void Repository::Prepare(const Statement& statement, const ParsedScript& script, SimulatedCatalog& simulated) {
  const auto add_database = [&](const std::string& name) {
    simulated.databases.try_emplace(name, JoinPath(simulated.warehouse, name + ".db"));
  };
  if (const auto* use = statement.If<Use>()) add_database(use->database);
  const std::string defined = Defines(statement) ? FirstTargetOf(statement) : "";
  for (const std::string& table : TablesNamedBy(statement)) {
    add_database(SplitTableName(table).first);
    simulated.other_names.erase(table);
    const auto maker = made_by_.find(table);
    if (maker != made_by_.end() && maker->second == &script) continue;
    const std::vector<const Definition*> definitions = DefinitionsOf(table);
    const bool is_clear =
        statement.If<Drop>() == nullptr && std::ranges::all_of(definitions, [&](const Definition* each) {
          return each->columns == definitions[0]->columns;
        });
    if (table == defined) {
      if (const Result<SimulatedTable*> earlier = simulated.Open(table)) simulated.Drop(**earlier);
      made_by_[table] = &script;
    } else if (!is_clear || !FindPlaceholder(WithoutDatabase(table)).empty()) {
      simulated.other_names[table] = "";
    } else if (!definitions.empty() && definitions[0]->table != table) {
      simulated.other_names[table] = definitions[0]->table;
    }
  }
}

bool Repository::DependsOnOrder(const Statement& statement, const ParsedScript& script) const {
  if (statement.If<Insert>() != nullptr || statement.If<ChangeRows>() != nullptr || Defines(statement)) return false;
  const auto maker = made_by_.find(FirstTargetOf(statement));
  return maker == made_by_.end() || maker->second != &script;
}

}  // namespace hivemend
