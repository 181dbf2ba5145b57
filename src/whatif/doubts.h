#pragma once

#include <set>

#include "sql/statement.h"

namespace hivemend {

/// What the statements that could not be followed may have done. An error that they could explain is not reported.
class Doubts {
 public:
  /// For a statement that was not understood, or could not be run on the model.
  void AddSkipped(const Statement& statement);
  void AddUnknownPartitions(const QualifiedName& table);

  /// A table, or a database, that seems not to exist.
  bool MayHaveMade(const std::string& name) const;
  bool MayHaveChanged(const std::string& table) const;
  bool MayHaveAddedPartitions(const std::string& table) const;

 private:
  /// Of names without their databases.
  struct Names {
    std::set<std::string> exact;
    std::set<std::string> globs;

    void Add(const std::string& name);
    bool Covers(const std::string& name) const;
  };

  Names made_;
  Names changed_;
  Names filled_;
};

}  // namespace hivemend
