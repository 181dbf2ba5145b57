#include "rules/statement_case.h"

#include "sql/parsed_script.h"

namespace hivemend {

Finding StatementCase::About(Severity severity) const {
  const std::vector<const QualifiedName*> targets = TargetsOf(statement);
  const auto* alter = statement.If<AlterTable>();
  return At(alter != nullptr ? alter->change_at : statement.at, severity,
            targets.empty() ? "" : targets[0]->FullName());
}

}  // namespace hivemend
