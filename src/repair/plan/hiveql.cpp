#include "repair/plan/hiveql.h"

#include <algorithm>
#include <ranges>

#include "model/location.h"
#include "sql/ddl_text.h"
#include "sql/quoting.h"

namespace hivemend {
namespace {

std::string Definition(const ColumnList& list, std::size_t i) {
  const ColumnRecord& column = list.records[i];
  return HiveName(column.name) + " " + HiveType(list.fields[i].type) +
         (column.comment.empty() ? "" : " COMMENT " + HiveString(column.comment));
}

std::string KeysGone(const Parameters& before, const Parameters& after) {
  Strings keys;
  for (const auto& [key, value] : before) {
    if (!after.contains(key)) keys.push_back(HiveString(key));
  }
  return keys.empty() ? "" : "(" + Join(keys, ", ") + ")";
}

class HiveQlWriter {
 public:
  HiveQlWriter(const PlanStep& step, const State& table, std::string_view version)
      : step_(step), table_(table), version_(version), name_(HiveName(SplitTableName(step.table).second)) {}

  Result<HiveQl> Write() const {
    HiveQl sql{step_.sql, step_.rollback_sql};
    if (step_.kind == step_kind::kRunSql) return sql;
    for (const Change& change : step_.changes) {
      if (change.after.contains(state::kViewText)) {
        const std::string view = HiveName(SplitTableName(step_.subject).second);
        sql = {{fmt::format("CREATE VIEW {} AS {}", view, change.after.at(state::kViewText))}, {"DROP VIEW " + view}};
      } else if (step_.kind == step_kind::kResetStatistics) {
        sql.statements.append_range(Analyses(change));
      } else if (step_.kind == step_kind::kMoveFiles) {
        HM_TRY(AddMove(change, sql));
      } else if (step_.kind == step_kind::kAddPartitions || step_.kind == step_kind::kDropPartitions) {
        const bool adds = step_.kind == step_kind::kAddPartitions;
        const std::string spec = HivePartitionSpec(change.items.at(0));
        (adds ? sql.statements : sql.rollback)
            .push_back(fmt::format("ALTER TABLE {} ADD IF NOT EXISTS {} LOCATION {}", name_, spec,
                                   HiveString(Lookup(adds ? change.after : change.before, state::kLocation))));
        (adds ? sql.rollback : sql.statements).push_back(fmt::format("ALTER TABLE {} DROP IF EXISTS {}", name_, spec));
      } else {
        HM_TRY(AddAlterations(change.items, change.before, change.after, sql.statements));
        const Status reversible = AddAlterations(change.items, change.after, change.before, sql.rollback);
        if (!reversible) return Within("it would have no rollback", reversible.error());
      }
    }
    if (step_.kind == step_kind::kAddPartitions) KeepData(sql.rollback);
    if (step_.kind == step_kind::kDropPartitions) KeepData(sql.statements);
    for (Strings* statements : {&sql.statements, &sql.rollback}) {
      if (step_.lifts_type_check)
        statements->insert(statements->begin(), "SET metaconf:metastore.disallow.incompatible.col.type.changes=false");
    }
    return sql;
  }

 private:
  /// `dfs` has no quoting, and takes globs.
  static Status AddMove(const Change& change, HiveQl& sql) {
    const std::string& from = change.items.at(0);
    const std::string& to = change.after.at(state::kPlace);
    if (!std::ranges::all_of(
            from + to, [](char c) { return IsLetter(c) || IsDigit(c) || std::string_view("/:._-=").contains(c); }))
      return Unsupported("Hive's `dfs` command cannot name {} or {} safely", from, to);
    const std::string mkdir = fmt::format("dfs -mkdir -p {}", ParentPath(to));
    if (IsInQuarantine(to) && !Contains(sql.statements, mkdir))
      sql.statements.append_range(Strings{mkdir, fmt::format("dfs -chmod 700 {}", QuarantineOf(to))});
    sql.statements.push_back(fmt::format("dfs -mv {} {}", from, to));
    sql.rollback.push_back(fmt::format("dfs -mv {} {}", to, from));
    return {};
  }

  /// Hive drops the statistics that a change of columns invalidates, and has no statement that drops any others.
  Strings Analyses(const Change& change) const {
    if (step_.rule != "stats-stale" && step_.rule != "path-location-split") return {};
    Strings statements;
    const bool is_partitioned = !ColumnsIn(Lookup(table_, state::kKeys)).empty();
    for (const std::string& item : change.items) {
      if (item.empty() && is_partitioned) continue;  // Hive analyses such a table by partition alone.
      statements.push_back(fmt::format("ANALYZE TABLE {} COMPUTE STATISTICS{}", Target(item),
                                       change.after.empty() && step_.rule == "stats-stale" ? " FOR COLUMNS" : ""));
    }
    return statements;
  }

  /// DROP PARTITION deletes the data of a table that is not external.
  void KeepData(Strings& drops) const {
    const Parameters own =
        FieldsUnder(Patched({}, {"parameter:EXTERNAL", "parameter:external.table.purge"}, table_), state::kParameter);
    if (IsTrue(own, "EXTERNAL") && !IsTrue(own, "external.table.purge")) return;
    const Parameters keeping{{"EXTERNAL", "TRUE"}, {"external.table.purge", "false"}};
    drops.insert(drops.begin(), fmt::format("ALTER TABLE {} SET TBLPROPERTIES {}", name_, HivePairs(keeping)));
    Parameters restored = own;
    restored.emplace("EXTERNAL", "FALSE");
    drops.push_back(fmt::format("ALTER TABLE {} SET TBLPROPERTIES {}", name_, HivePairs(restored)));
    if (const std::string gone = KeysGone(keeping, own); !gone.empty())
      drops.push_back(fmt::format("ALTER TABLE {} UNSET TBLPROPERTIES IF EXISTS {}", name_, gone));
  }

  std::string Target(const std::string& item) const {
    return item.empty() ? name_ : name_ + " " + HivePartitionSpec(item);
  }

  Result<Strings> ColumnClauses(const ColumnList& from, const ColumnList& to) const {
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
    const std::string_view serde = Lookup(table_, state::kSerde);
    if (Contains({"LazySimpleSerDe", "MetadataTypedColumnsetSerDe", "ColumnarSerDe", "ParquetHiveSerDe"},
                 serde.substr(serde.rfind('.') + 1)) ||
        (serde.ends_with("OrcSerde") && version_ >= "2"))
      return Strings{"REPLACE COLUMNS " + HiveDefinitions(to)};
    const bool same_names =
        std::ranges::is_permutation(from.records, to.records, {}, &ColumnRecord::name, &ColumnRecord::name);
    if (kept != to.records.size()) return Unsupported("Hive has no REPLACE COLUMNS for {}", serde);
    Strings clauses;
    for (std::size_t i = 0; i < kept; ++i) {
      const std::string place = !same_names ? "" : i == 0 ? " FIRST" : " AFTER " + HiveName(to.records[i - 1].name);
      if (ColumnsField({from.records[i]}) != ColumnsField({to.records[i]}))
        clauses.push_back(fmt::format("CHANGE COLUMN {} {}{}", HiveName((same_names ? to : from).records[i].name),
                                      Definition(to, i), place));
    }
    return clauses;
  }

  Status AddRename(const State& from, const State& to, Strings clauses, Strings& statements) const {
    if (version_ < "2") return Unsupported("Hive 1 moves a renamed table's directory whatever its LOCATION");
    const auto quoted = [](const State& state) {
      const auto [database, name] = SplitTableName(state.at(state::kName));
      return HiveName(database) + "." + HiveName(name);
    };
    clauses.push_back("RENAME TO " + quoted(to));
    for (const std::string& clause : clauses)
      statements.push_back(fmt::format("ALTER TABLE {} {}", quoted(from), clause));
    return {};
  }

  Status AddAlterations(const Strings& items, const State& from, const State& to, Strings& statements) const {
    if (to.contains(state::kKeys)) return Unsupported("HiveQL cannot set INTEGER_IDX");
    Strings clauses;
    if (to.contains(state::kColumns)) {
      HM_ASSIGN(clauses, ColumnClauses(*ColumnList::From(ColumnsIn(Lookup(from, state::kColumns))),
                                       *ColumnList::From(ColumnsIn(Lookup(to, state::kColumns)))));
    }
    // Hive would refuse to move or drop a column of these, which the plan has proved harmless.
    const std::string_view serde = Lookup(table_, state::kSerde);
    const bool guarded = !clauses.empty() && !clauses[0].starts_with("ADD") &&
                         (serde.ends_with("OrcSerde") ? version_ >= "2" : serde.contains("Parquet") && version_ >= "3");
    for (const auto& [prefix, word] :
         {std::pair{state::kParameter, "TBLPROPERTIES"}, {state::kSerdeParameter, "SERDEPROPERTIES"}}) {
      const Parameters wanted = FieldsUnder(to, prefix);
      const std::string gone = KeysGone(FieldsUnder(from, prefix), wanted);
      const bool of_serde = prefix == state::kSerdeParameter;
      if (!gone.empty() && of_serde && version_ < "4")
        return Unsupported("before Hive 4, HiveQL cannot remove a serde's parameter");
      if (!wanted.empty()) clauses.push_back(fmt::format("SET {} {}", word, HivePairs(wanted)));
      if (!gone.empty()) clauses.push_back(fmt::format("UNSET {} {}{}", word, of_serde ? "" : "IF EXISTS ", gone));
    }
    // Once LOCATION is no longer the usual one for its name, the server leaves it alone.
    if (to.contains(state::kLocation)) clauses.push_back("SET LOCATION " + HiveString(to.at(state::kLocation)));
    if (to.contains(state::kName)) return AddRename(from, to, clauses, statements);
    if (guarded) statements.emplace_back("SET hive.exec.schema.evolution=false");
    for (const std::string& item : items) {
      for (const std::string& clause : clauses)
        statements.push_back(fmt::format("ALTER TABLE {} {}", Target(item), clause));
    }
    if (guarded) statements.emplace_back("SET hive.exec.schema.evolution=true");
    return {};
  }

  const PlanStep& step_;
  const State& table_;
  std::string_view version_;
  std::string name_;
};

}  // namespace

std::string HiveDefinitions(const ColumnList& list, std::size_t first) {
  Strings definitions;
  for (std::size_t i = first; i < list.records.size(); ++i) definitions.push_back(Definition(list, i));
  return "(" + Join(definitions, ", ") + ")";
}

std::string HivePairs(const Parameters& parameters) {
  Strings pairs;
  for (const auto& [key, value] : parameters) pairs.push_back(HiveString(key) + "=" + HiveString(value));
  return "(" + Join(pairs, ", ") + ")";
}

Result<HiveQl> HiveQlFor(const PlanStep& step, const State& table, std::string_view version) {
  if (step.table.starts_with('@')) return Unsupported("HiveQL cannot name a catalog");
  return HiveQlWriter(step, table, version).Write();
}

Result<HiveQl> HiveQlFor(const Plan& plan) {
  HiveQl whole;
  for (const PlannedTable& table : plan.tables) {
    // Before Hive 3, ALTER TABLE ... PARTITION takes no database's name.
    const std::string use = "USE " + HiveName(SplitTableName(table.name).first);
    if (!table.is_orphan) whole.statements.push_back(use);
    Strings analyses;  // They count what the moves leave.
    for (const PlanStep* step : plan.StepsOf(table.name)) {
      HM_ASSIGN(const HiveQl sql, HiveQlFor(*step, table.relies_on.table, plan.hive_version));
      (step->kind == step_kind::kResetStatistics ? analyses : whole.statements).append_range(sql.statements);
      whole.rollback.insert_range(whole.rollback.begin(), sql.rollback);
    }
    whole.statements.append_range(analyses);
    if (!table.is_orphan) whole.rollback.insert(whole.rollback.begin(), use);
  }
  return whole;
}

}  // namespace hivemend
