#include "sql/parsed_script.h"

#include <set>

#include "sql/script_reader.h"

namespace hivemend {

ParsedScript ParsedScript::From(Script script, const Parameters& variables) {
  ParsedScript parsed{std::move(script)};
  ScriptReader reader(parsed.script.text(), variables);
  while (std::optional<Statement> statement = reader.Next())
    parsed.statements.push_back(std::make_shared<Statement>(*std::move(statement)));
  return parsed;
}

Strings ParsedScript::Names() const {
  std::set<std::string> names;
  for (const std::shared_ptr<const Statement>& statement : statements) {
    names.insert_range(statement->reads);
    for (const QualifiedName* target : TargetsOf(*statement)) names.insert(target->FullName());
    if (const auto* drop = statement->If<DropDatabase>()) names.insert(drop->name);
    if (const auto* create = statement->If<CreateTable>(); create != nullptr && create->like)
      names.insert(create->like->FullName());
  }
  return {names.begin(), names.end()};
}

std::vector<const QualifiedName*> TargetsOf(const Statement& statement) {
  if (const auto* create = statement.If<CreateTable>()) return {&create->table};
  if (const auto* create = statement.If<CreateView>()) return {&create->view};
  if (const auto* alter = statement.If<AlterTable>()) return {&alter->table};
  if (const auto* drop = statement.If<Drop>()) return {&drop->table};
  if (const auto* truncate = statement.If<Truncate>()) return {&truncate->table};
  std::vector<const QualifiedName*> targets;
  if (const auto* insert = statement.If<Insert>()) {
    for (const InsertTarget& target : insert->targets) targets.push_back(&target.table);
  }
  return targets;
}

std::string FirstTargetOf(const Statement& statement) {
  const std::vector<const QualifiedName*> targets = TargetsOf(statement);
  return targets.empty() ? "" : targets[0]->FullName();
}

std::string EngineNamedBy(const Statement& statement) {
  for (const Directive& directive : statement.directives) {
    if (directive.verb == "as" && !directive.words.empty()) return Lower(directive.words[0]);
  }
  return "";
}

}  // namespace hivemend
