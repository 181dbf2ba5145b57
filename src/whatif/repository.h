#pragma once

#include "sql/parsed_script.h"
#include "whatif/simulated_catalog.h"

namespace hivemend {

/// Scripts that are checked against each other's DDL, with no metastore to say which have run, or in which order.
class Repository {
 public:
  explicit Repository(const std::vector<ParsedScript>& scripts);

  /// Each comes after those that create the tables that it uses.
  const std::vector<const ParsedScript*>& InOrder() const { return order_; }

  /// Readies the model for a statement of that script: its databases exist, and a table that it defines does not.
  void Prepare(const Statement& statement, const ParsedScript& script, SimulatedCatalog& simulated);

  /// Whether the statement rests on what another script has left, and so may be right in another order.
  bool DependsOnOrder(const Statement& statement, const ParsedScript& script) const;

 private:
  struct Definition {
    const ParsedScript* script;
    std::string table;
    Strings columns;  ///< Empty for one by a query.
  };

  /// Those of the table or, if there are none, of its name in a database that the text does not tell.
  std::vector<const Definition*> DefinitionsOf(const std::string& table) const;
  void Place(const ParsedScript& script, int depth);

  std::multimap<std::string, Definition> definitions_;          ///< By the name without its database.
  std::multimap<std::string, const ParsedScript*> migrations_;  ///< The same, of the scripts that alter its columns.
  std::map<std::string, const ParsedScript*> made_by_;
  std::set<const ParsedScript*> placed_;
  std::vector<const ParsedScript*> order_;
};

}  // namespace hivemend
