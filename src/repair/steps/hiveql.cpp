#include "repair/steps/hiveql.h"

#include "sql/ddl_text.h"
#include "sql/quoting.h"

namespace hivemend {

std::string HiveQlTarget::Naming(const std::string& item) const {
  return item.empty() ? name : name + " " + HivePartitionSpec(item);
}

std::string HiveDefinition(const ColumnList& list, std::size_t i) {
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

std::string AddPartitionStatement(const HiveQlTarget& target, const std::string& partition, const State& state) {
  return fmt::format("ALTER TABLE {} ADD IF NOT EXISTS {} LOCATION {}", target.name, HivePartitionSpec(partition),
                     HiveString(Lookup(state, state::kLocation)));
}

Strings DropPartitionStatements(const HiveQlTarget& target, const PlanStep& step) {
  Strings drops;
  for (const Change& change : step.changes)
    drops.push_back(
        fmt::format("ALTER TABLE {} DROP IF EXISTS {}", target.name, HivePartitionSpec(change.items.at(0))));
  const Parameters own = FieldsUnder(
      Patched({}, {"parameter:EXTERNAL", "parameter:external.table.purge"}, target.table), state::kParameter);
  if (IsTrue(own, "EXTERNAL") && !IsTrue(own, "external.table.purge")) return drops;
  const Parameters keeping{{"EXTERNAL", "TRUE"}, {"external.table.purge", "false"}};
  drops.insert(drops.begin(), fmt::format("ALTER TABLE {} SET TBLPROPERTIES {}", target.name, HivePairs(keeping)));
  Parameters restored = own;
  restored.emplace("EXTERNAL", "FALSE");
  drops.push_back(fmt::format("ALTER TABLE {} SET TBLPROPERTIES {}", target.name, HivePairs(restored)));
  if (const std::string gone = KeysGone(keeping, own); !gone.empty())
    drops.push_back(fmt::format("ALTER TABLE {} UNSET TBLPROPERTIES IF EXISTS {}", target.name, gone));
  return drops;
}

std::string HiveDefinitions(const ColumnList& list, std::size_t first) {
  Strings definitions;
  for (std::size_t i = first; i < list.records.size(); ++i) definitions.push_back(HiveDefinition(list, i));
  return "(" + Join(definitions, ", ") + ")";
}

std::string HivePairs(const Parameters& parameters) {
  Strings pairs;
  for (const auto& [key, value] : parameters) pairs.push_back(HiveString(key) + "=" + HiveString(value));
  return "(" + Join(pairs, ", ") + ")";
}

Result<HiveQl> HiveQlFor(const PlanStep& step, const State& table, std::string_view version) {
  if (step.table.starts_with('@')) return Unsupported("HiveQL cannot name a catalog");
  return step.type->to_hiveql(step, {HiveName(SplitTableName(step.table).second), table, version});
}

Result<HiveQl> HiveQlFor(const Plan& plan) {
  HiveQl whole;
  const StepIndex steps(plan);
  for (const PlannedTable& table : plan.tables) {
    // Before Hive 3, ALTER TABLE ... PARTITION takes no database's name.
    const std::string use = "USE " + HiveName(SplitTableName(table.name).first);
    if (!table.is_orphan) whole.statements.push_back(use);
    Strings analyses;  // They count what the moves leave.
    for (const PlanStep* step : steps.Of(table.name)) {
      HM_ASSIGN(const HiveQl sql, HiveQlFor(*step, table.preconditions.table, plan.hive_version));
      (step->type == &step_type::kResetStatistics ? analyses : whole.statements).append_range(sql.statements);
      whole.rollback.insert_range(whole.rollback.begin(), sql.rollback);
    }
    whole.statements.append_range(analyses);
    if (!table.is_orphan) whole.rollback.insert(whole.rollback.begin(), use);
  }
  return whole;
}

}  // namespace hivemend
