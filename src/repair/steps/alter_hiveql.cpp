#include "repair/steps/alter_hiveql.h"

#include <algorithm>

#include "sql/quoting.h"

namespace hivemend {

namespace {

Result<Strings> ColumnClauses(const HiveQlTarget& target, const ColumnList& from, const ColumnList& to) {
  const auto is_misnumbered = [](const ColumnList& list) {
    return !list.records.empty() &&
           (list.records.back().index != std::ssize(list.records) - 1 ||
            std::ranges::adjacent_find(list.records, {}, &ColumnRecord::index) != list.records.end());
  };
  if (is_misnumbered(from) || is_misnumbered(to)) return Unsupported("HiveQL cannot set INTEGER_IDX");
  const std::size_t kept = from.records.size();
  if (to.records.size() > kept &&
      ColumnsField(from.records) ==
          ColumnsField({to.records.begin(), to.records.begin() + static_cast<std::ptrdiff_t>(kept)}))
    return Strings{"ADD COLUMNS " + HiveDefinitions(to, kept)};
  const std::string_view serde = Lookup(target.table, state::kSerde);
  if (Contains({"LazySimpleSerDe", "MetadataTypedColumnsetSerDe", "ColumnarSerDe", "ParquetHiveSerDe"},
               serde.substr(serde.rfind('.') + 1)) ||
      (serde.ends_with("OrcSerde") && target.version >= "2"))
    return Strings{"REPLACE COLUMNS " + HiveDefinitions(to)};
  const bool same_names =
      std::ranges::is_permutation(from.records, to.records, {}, &ColumnRecord::name, &ColumnRecord::name);
  if (kept != to.records.size()) return Unsupported("Hive does not support REPLACE COLUMNS for {}", serde);
  Strings clauses;
  for (std::size_t i = 0; i < kept; ++i) {
    const std::string place = !same_names ? "" : i == 0 ? " FIRST" : " AFTER " + HiveName(to.records[i - 1].name);
    if (ColumnsField({from.records[i]}) != ColumnsField({to.records[i]}))
      clauses.push_back(fmt::format("CHANGE COLUMN {} {}{}", HiveName((same_names ? to : from).records[i].name),
                                    HiveDefinition(to, i), place));
  }
  return clauses;
}

Status AddRename(const HiveQlTarget& target, const State& from, const State& to, Strings clauses, Strings& statements) {
  if (target.version < "2") return Unsupported("Hive 1 moves a renamed table's directory whatever its LOCATION");
  const auto quoted = [](const State& state) {
    const auto [database, name] = SplitTableName(state.at(state::kName));
    return HiveName(database) + "." + HiveName(name);
  };
  clauses.push_back("RENAME TO " + quoted(to));
  for (const std::string& clause : clauses)
    statements.push_back(fmt::format("ALTER TABLE {} {}", quoted(from), clause));
  return {};
}

Status AddAlterations(const HiveQlTarget& target, const Strings& items, const State& from, const State& to,
                      Strings& statements) {
  if (to.contains(state::kKeys)) return Unsupported("HiveQL cannot set INTEGER_IDX");
  Strings clauses;
  if (to.contains(state::kColumns)) {
    HM_ASSIGN(clauses, ColumnClauses(target, *ColumnList::From(ColumnsIn(Lookup(from, state::kColumns))),
                                     *ColumnList::From(ColumnsIn(Lookup(to, state::kColumns)))));
  }
  if (to.contains(state::kSerde)) return Unsupported("Hive's SET SERDE also replaces the columns");
  // Hive would refuse to move or drop a column of these, which the plan has proved harmless.
  const std::string_view serde = Lookup(target.table, state::kSerde);
  const bool guarded =
      !clauses.empty() && !clauses[0].starts_with("ADD") &&
      (serde.ends_with("OrcSerde") ? target.version >= "2" : serde.contains("Parquet") && target.version >= "3");
  for (const auto& [prefix, word] :
       {std::pair{state::kParameter, "TBLPROPERTIES"}, {state::kSerdeParameter, "SERDEPROPERTIES"}}) {
    const Parameters wanted = FieldsUnder(to, prefix);
    const std::string gone = KeysGone(FieldsUnder(from, prefix), wanted);
    const bool of_serde = prefix == state::kSerdeParameter;
    if (!gone.empty() && of_serde && target.version < "4")
      return Unsupported("before Hive 4, HiveQL cannot remove a serde's parameter");
    if (!wanted.empty()) clauses.push_back(fmt::format("SET {} {}", word, HivePairs(wanted)));
    if (!gone.empty()) clauses.push_back(fmt::format("UNSET {} {}{}", word, of_serde ? "" : "IF EXISTS ", gone));
  }
  // Once LOCATION is no longer the usual one for its name, the server leaves it alone.
  if (to.contains(state::kLocation)) clauses.push_back("SET LOCATION " + HiveString(to.at(state::kLocation)));
  if (to.contains(state::kName)) return AddRename(target, from, to, clauses, statements);
  if (guarded) statements.emplace_back("SET hive.exec.schema.evolution=false");
  for (const std::string& item : items) {
    for (const std::string& clause : clauses)
      statements.push_back(fmt::format("ALTER TABLE {} {}", target.Naming(item), clause));
  }
  if (guarded) statements.emplace_back("SET hive.exec.schema.evolution=true");
  return {};
}

}  // namespace

Result<HiveQl> AlterStatements(const PlanStep& step, const HiveQlTarget& target) {
  HiveQl sql;
  if (step.lifts_type_check)
    sql.statements = sql.rollback = {"SET metaconf:metastore.disallow.incompatible.col.type.changes=false"};
  for (const Change& change : step.changes) {
    HM_TRY(AddAlterations(target, change.items, change.before, change.after, sql.statements));
    const Status reversible = AddAlterations(target, change.items, change.after, change.before, sql.rollback);
    if (!reversible) return Within("it would have no rollback", reversible.error());
  }
  return sql;
}

}  // namespace hivemend
