#include "rules/statement_case.h"

#include "sql/parsed_script.h"

namespace hivemend {

Finding StatementCase::About(Severity severity) const {
  return At(statement.ActionAt(), severity, FirstTargetOf(statement));
}

}  // namespace hivemend
