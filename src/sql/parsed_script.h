#pragma once

#include <memory>

#include "sql/script.h"
#include "sql/statement.h"

namespace hivemend {

/// A script and its statements.
struct ParsedScript {
  Script script;
  std::vector<std::shared_ptr<const Statement>> statements;

  static ParsedScript From(Script script, const Parameters& variables);

  /// Every table and view that it names, and every database that it drops.
  Strings Names() const;
};

/// The tables and views that a statement makes, changes or fills.
std::vector<const QualifiedName*> TargetsOf(const Statement& statement);
/// The full name of the first; empty if there is none.
std::string FirstTargetOf(const Statement& statement);

/// The engine that a comment "hivemend:as ENGINE" on this statement names; else empty.
std::string EngineNamedBy(const Statement& statement);

}  // namespace hivemend
