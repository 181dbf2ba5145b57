#pragma once

#include "model/facts.h"
#include "rules/table_case.h"
#include "sql/result_shape.h"
#include "sql/script.h"
#include "sql/statement.h"

namespace hivemend {

/// What running a statement did, beyond what the table rules can see in the table that it left.
struct StatementEffects {
  /// A directory that is deleted or moved away.
  struct Removal {
    std::string table;
    std::string location;
    DirectoryFacts directory;
    std::uint64_t partitions = 0;
    Strings victims;  ///< Other tables that have files there.
    bool moved = false;
    bool skips_trash = false;
  };

  /// A directory that the table no longer points to, and that stays.
  struct Leftover {
    std::string table;
    std::string location;
    DirectoryFacts directory;
    bool expected = false;  ///< The table is external, so its files were never the metastore's to delete.
  };

  struct BrokenView {
    std::string view;
    std::string table;
    std::string column;  ///< Empty when the whole table is gone.
  };

  const SyntaxError* syntax_error = nullptr;
  bool ran = false;                ///< Not without a metastore, nor when it is refused or cannot be modelled.
  std::string refusal;             ///< With `ran`, why it fails after it has made its change.
  std::string refusal_by_default;  ///< Why a metastore whose settings are not known would refuse it at its defaults.
  bool has_unknown_partitions = false;  ///< Which of them it adds or drops is not known.
  std::string unjudged;                 ///< What is not known of it, though it was run.
  std::uint64_t cascaded = 0;
  std::int64_t timeout_seconds = 0;
  Strings stale_partitions;  ///< Those that it leaves on a column list that the table no longer has.
  std::vector<Removal> removals;
  std::vector<Leftover> leftovers;
  std::vector<BrokenView> broken_views;
};

/// One statement laid before the rules.
struct StatementCase {
  const Statement& statement;
  const Script& script;
  const TableLookup& tables;
  ShapeResolver& shapes;
  const StatementEffects& effects;
  const RuleOptions& options;
  const EngineProfile& engine;     ///< That runs it. It has no name when that is not known.
  bool are_tables_certain = true;  ///< No variable and no unread statement could make its tables other than they seem.

  /// A finding at some of its text.
  Finding At(TextRange range, Severity severity, std::string table) const {
    return {.severity = severity, .table = std::move(table), .place = script.PlaceOf(range)};
  }

  /// A finding at what the statement does, about the table that it does it to.
  Finding About(Severity severity) const;
};

}  // namespace hivemend
