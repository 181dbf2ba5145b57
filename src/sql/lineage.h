#pragma once

#include <deque>
#include <map>

#include "model/finding.h"
#include "sql/declared_consumer.h"
#include "sql/parsed_script.h"

namespace hivemend {

/// A view, or one query of a script: rows that go from some tables to another, or to whoever runs it.
struct Flow {
  std::string target;  ///< Empty for a query that fills no table.
  bool is_view = false;
  std::shared_ptr<const Statement> statement;
  const InsertTarget* insert = nullptr;
  Strings starred;     ///< The tables that it takes whole, by a star.
  SourcePlace place;   ///< None for a view that the metastore holds.
  std::string engine;  ///< That runs it, if the script says.
};

/// Who reads and who fills each table.
class Lineage {
 public:
  explicit Lineage(std::vector<DeclaredConsumer> declared = {}) : declared_(std::move(declared)) {}

  /// Takes in the views that the metastore holds, in place of any that scripts define under their names.
  void AddViews(const std::vector<Table>& views);
  /// In place of any view of that name.
  void AddView(std::shared_ptr<const Statement> statement, SourcePlace place);
  void AddScript(const ParsedScript& parsed);
  void AddUnread(const std::string& path, const std::string& why) {
    unread_.push_back({{"", path, "left out of the lineage: " + why}, ""});
  }

  std::vector<const Flow*> ReadersOf(const std::string& table) const { return Current(readers_, table); }
  std::vector<const Flow*> WritersOf(const std::string& table) const { return Current(writers_, table); }
  const std::deque<Flow>& flows() const { return flows_; }

  /// The views, scripts and declared consumers that read a table, at first hand or through views.
  std::vector<Consumer> ConsumersOf(const std::string& table) const;

  /// The statements of scripts that were not understood.
  std::vector<NotChecked> not_checked() const;
  /// Those of them that have the name of one of these tables, and the files whose text is not known.
  std::vector<NotChecked> UnreadThatMayName(const Strings& tables) const;
  const Strings& views_not_understood() const { return views_not_understood_; }

 private:
  using Index = std::multimap<std::string, const Flow*>;

  void Add(Flow flow, const Query* query);
  void AddStatement(const std::shared_ptr<const Statement>& statement, const Script& script, const std::string& engine);
  void AddUnread(const Script& script, TextRange at, const std::string& why, std::string_view text);
  std::vector<const Flow*> Current(const Index& index, const std::string& table) const;

  std::vector<DeclaredConsumer> declared_;
  std::deque<Flow> flows_;
  Index readers_;
  Index writers_;
  std::map<std::string, const Flow*> views_;
  std::vector<std::pair<NotChecked, std::string>> unread_;  ///< Each with its text, in lower case.
  Strings views_not_understood_;
};

}  // namespace hivemend
