#include "catalog/copy/copy_scope.h"

#include <algorithm>
#include <unordered_map>

namespace hivemend {

std::set<std::int64_t> ChosenTables(const CopyScope& scope, const std::vector<TableName>& tables) {
  std::set<std::int64_t> chosen;
  std::vector<const TableName*> pending;
  std::unordered_multimap<std::string, const TableName*> by_name;
  for (const TableName& table : tables) {
    by_name.emplace(Lower(table.name), &table);
    if (!scope.wants || scope.wants(table.database + "." + table.name)) pending.push_back(&table);
  }
  while (!pending.empty()) {
    const TableName& table = *pending.back();
    pending.pop_back();
    if (!chosen.insert(table.id).second || !scope.wants) continue;
    for (const std::string& word : WordsOf(Lower(table.view_text))) {
      for (auto [at, end] = by_name.equal_range(word); at != end; ++at) pending.push_back(at->second);
    }
  }
  return chosen;
}

}  // namespace hivemend
