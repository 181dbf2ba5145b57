#pragma once

#include <functional>
#include <memory>

#include "sql/script.h"
#include "sql/statement.h"

namespace hivemend {

/// A script and its statements.
struct ParsedScript {
  enum class Limit : std::uint8_t { kNone, kOtherSystem, kOnlyReferences, kTooLong };
  /// With those of the files that it sources. Each is held in memory, at up to a thousand bytes more than its text.
  static constexpr std::size_t kMaxStatements = 200'000;
  using Opener = std::function<Result<Script>(const std::string& path, const std::string& sourced_from)>;

  Script script;
  std::vector<std::shared_ptr<const Statement>> statements;
  std::vector<TextRange> unread;  ///< Where a program seems to hold SQL that was not read.
  Limit limit = Limit::kNone;
  std::string model_file;  ///< Of a model that dbt's manifest gave.

  /// `open` gives the files that it sources. One that `was_found` in a directory may be for any system.
  static ParsedScript From(Script script, const Parameters& variables, const Opener& open = nullptr,
                           bool was_found = false);

  /// Calls `visit` with each statement and its file, also in the files that it sources.
  void ForEach(const std::function<void(const std::shared_ptr<const Statement>&, const Script&)>& visit) const;

  /// Every table and view that it names, and every database that it drops.
  Strings Names() const;
};

/// Says what is `unread` of it.
std::string UnreadWords(const ParsedScript& parsed);

/// The tables and views that a statement makes, changes or fills.
std::vector<const QualifiedName*> TargetsOf(const Statement& statement);
/// Those, and all else that must exist for it to run.
Strings TablesNamedBy(const Statement& statement);
/// The full name of the first target; empty if there is none.
std::string FirstTargetOf(const Statement& statement);

/// The engine that a comment "hivemend:as ENGINE" on this statement names; else empty.
std::string EngineNamedBy(const Statement& statement);

}  // namespace hivemend
