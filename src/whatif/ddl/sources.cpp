#include <algorithm>

#include "base/wording.h"
#include "engines/table_reading.h"
#include "model/table_kind.h"
#include "sql/variables.h"
#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

/// Virtual columns, functions without parentheses, regular expressions and placeholders all pass for names.
bool IsOrdinaryName(const std::string& name) {
  return std::ranges::all_of(name, [](char c) { return IsWordCharacter(c) && c != '$'; }) && !name.contains("__") &&
         !name.starts_with('_') && !name.starts_with("current_") && !name.ends_with("user") &&
         !name.starts_with("local");
}

/// Only a bare name from one table is judged: anything more could be right in ways that are not modelled.
Status CheckColumns(Execution& run, const Select& select) {
  const Table* table =
      select.sources.size() == 1 && !select.hides_columns ? run.simulated.Lookup(select.sources[0].table) : nullptr;
  if (table == nullptr || table->columns().empty() || !select.sources[0].column_aliases.empty() ||
      (!HasPlainFiles(KindOf(*table)) && KindOf(*table) != TableKind::kAcid) || HasAvroSchemaProperty(*table))
    return {};
  Strings known = NamesOf(run.runner.IsSpark() ? ColumnsInSpark(run.runner, *table) : table->columns());
  known.append_range(NamesOf(table->keys()));
  for (const SelectItem& item : select.items) {
    const Strings& path = item.expression.path;
    const bool is_bare = !item.is_star && item.expression.kind == Expression::Kind::kColumn && path.size() == 1 &&
                         IsOrdinaryName(path[0]);
    if (is_bare &&
        std::ranges::none_of(known, [&](const std::string& name) { return EqualsIgnoringCase(name, path[0]); }))
      return Invalid("{}: {}", table->FullName(), NoSuch("column", path[0], known));
    if (!item.alias.empty()) known.push_back(item.alias);
  }
  return {};
}

std::vector<const Query*> QueriesOf(const Statement& statement) {
  if (const auto* create = statement.If<CreateView>()) return {create->query.get()};
  if (const auto* create = statement.If<CreateTable>(); create != nullptr && create->query)
    return {create->query.get()};
  std::vector<const Query*> queries;
  if (const auto* insert = statement.If<Insert>()) {
    for (const InsertTarget& target : insert->targets) queries.push_back(target.query.get());
  }
  return queries;
}

}  // namespace

Status CheckSources(Execution& run, const Statement& statement) {
  Status missing;
  for (const std::string& name : statement.reads) {
    if (const Table* table = run.simulated.Lookup(name)) HM_TRY(CheckSparkFindsFiles(run, *table));
    if (run.simulated.Exists(name) || !missing) continue;
    if (const std::string_view unknown = FindPlaceholder(name); !unknown.empty()) {
      missing = Unsupported("{}", NeedsValue(unknown));
    } else if (run.runner.IsSpark()) {
      missing = Unsupported("it reads {}, which is not a table, and may be a program's temporary view", name);
    } else {
      return std::unexpected(run.simulated.Open(name).error());
    }
  }
  for (const Query* query : QueriesOf(statement)) {
    for (const Select& select : query->branches) {
      // A statement that was skipped may have added the column.
      if (const Status found = CheckColumns(run, select); !found)
        return Fail(ErrorKind::kAbsent, "{}", found.error().message);
    }
  }
  return missing;
}

}  // namespace hivemend
