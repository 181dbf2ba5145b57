#include "repair/plan/route_limits.h"

#include <algorithm>

#include "base/unicode.h"
#include "repair/plan/hiveql.h"

namespace hivemend {
namespace {

constexpr const char* kTypeCheck = "hive.metastore.disallow.incompatible.col.type.changes";

Fields FieldsIn(const State& state) { return ColumnList::From(ColumnsIn(Lookup(state, state::kColumns)))->fields; }

/// A server over Hive's stock MySQL schema stores "?" for what latin1 lacks, and Thrift does not tell which it has. So
/// such text is written only where the metastore already holds some.
Status CheckTextSurvives(CatalogReader& catalog, const PlanStep& step) {
  struct Place {
    std::string_view table;
    std::string_view column;
    bool operator<(const Place& other) const { return column < other.column; }
  };
  std::map<Place, std::string> wide;
  const auto note = [&](const Place& place, const std::string& text) {
    // In UTF-8, U+0100 and all above it start with such a byte.
    if (std::ranges::any_of(text, [](unsigned char c) { return c >= 0xC4; })) wide.emplace(place, text);
  };
  for (const Change& change : step.changes) {
    for (const ColumnRecord& column : ColumnsIn(Lookup(change.after, state::kColumns))) {
      note({"COLUMNS_V2", "COLUMN_NAME"}, column.name);
      note({"COLUMNS_V2", "TYPE_NAME"}, column.type);
      note({"COLUMNS_V2", "COMMENT"}, column.comment);
    }
    for (const auto& [key, value] : FieldsUnder(change.after, state::kParameter))
      note({"TABLE_PARAMS", "PARAM_VALUE"}, value);
    note({"SDS", "LOCATION"}, std::string(Lookup(change.after, state::kLocation)));
  }
  for (const auto& [place, text] : wide) {
    HM_ASSIGN(const bool holds, catalog.HoldsWideText(place.table, place.column));
    if (!holds)
      return Invalid(
          "the metastore's {}.{} may be latin1, which would store '{}' with question marks, and Thrift cannot tell; "
          "give -m with the database, or keep to latin1",
          place.table, place.column, FirstCharacters(text, 40));
  }
  return {};
}

Status FitTypeCheck(const PlanContext& context, PlanStep& step, Strings& cautions) {
  const std::string version = context.surroundings.MetastoreVersion();
  const Change& change = step.changes[0];
  const std::string forward = TypeCheckObjection(version, FieldsIn(change.before), FieldsIn(change.after));
  const std::string back = TypeCheckObjection(version, FieldsIn(change.after), FieldsIn(change.before));
  const std::string setting =
      Lower(context.site.Value({"metastore.disallow.incompatible.col.type.changes", kTypeCheck}));
  const bool checks = context.limits.through_thrift ? context.limits.checks_types
                                                    : setting == "true" || (setting.empty() && version >= "2");
  if ((forward.empty() && back.empty()) || !checks) return {};
  const std::string objection = fmt::format("the server's type check compares columns by position, and refuses {}: {}",
                                            forward.empty() ? "the undo" : "this", forward.empty() ? back : forward);
  if (context.options.lifts_type_check && version >= "3") {
    step.lifts_type_check = true;
    return {};
  }
  const std::string way_round = fmt::format(
      "{}set {}=false on the server, or write to its database with -m mysql:// or postgresql://",
      version >= "3" ? "give --lift-type-check, which lifts it for this change alone, or " : "", kTypeCheck);
  if (context.limits.through_thrift) return Invalid("{}; {}", objection, way_round);
  cautions.push_back(
      fmt::format("A direct write passes, but through Hive or Thrift {}. To get round it, {}.", objection, way_round));
  return {};
}

}  // namespace

Status FitToRoute(const PlanContext& context, const Table& table, PlanStep& step, Strings& cautions) {
  const std::string version = context.surroundings.MetastoreVersion();
  const bool changes_columns =
      step.kind != step_kind::kAddPartitions && step.subject.empty() && step.changes[0].after.contains(state::kColumns);
  if (changes_columns && step.kind == step_kind::kAlterTable) HM_TRY(FitTypeCheck(context, step, cautions));
  if (context.options.as_hiveql) return HiveQlFor(step, StateOf(table), version).transform([](const auto&) {});
  if (!context.limits.through_thrift) {
    const bool copies_grants = step.kind == step_kind::kAddPartitions && step.subject.empty() &&
                               IsTrue(table.parameters, "PARTITION_LEVEL_PRIVILEGE");
    if (copies_grants)
      cautions.emplace_back("Only the server gives a new partition its table's grants, so these get none.");
    return {};
  }
  HM_TRY(CheckThriftWrites(version));
  HM_TRY(CheckTextSurvives(context.scan.warehouse.catalog(), step));
  HM_TRY(CheckTypeSurvives(version, StateOf(table)));
  if (step.kind == step_kind::kDropPartitions)
    cautions.emplace_back("An undo through Thrift makes the server create the missing directories, empty.");
  if (!changes_columns) return {};
  HM_ASSIGN(const bool has_constraints, context.limits.has_constraints(table.FullName()));
  if (!has_constraints) return {};
  return Invalid(
      "it has constraints, which the server loses or refuses to part from when a column list goes; give -m with the "
      "database, where they are carried over");
}

Strings PrivilegesFor(const Plan& plan) {
  if (plan.steps.empty()) return {};
  const auto has = [&](const char* kind) { return std::ranges::contains(plan.steps, kind, &PlanStep::kind); };
  const bool adds_or_drops = has(step_kind::kAddPartitions) || has(step_kind::kDropPartitions);
  Strings privileges{"list and read the tables' directories"};
  if (has(step_kind::kRewriteFiles))
    privileges.emplace_back("own the files, or be a superuser, to give their copies the same owner");
  if (plan.ChangesFiles()) {
    privileges.emplace_back("read the whole metastore");
    privileges.emplace_back(
        "write the directories above what moves and above where it goes; on S3, get, put and delete objects, and read "
        "their ACLs and tags");
  }
  if (plan.tables.at(0).is_orphan) return privileges;
  if (!plan.metastore.IsLive()) {
    privileges.emplace_back("write the snapshot and its directory");
  } else if (plan.metastore.route == "thrift") {
    privileges.emplace_back("ALTER on each table; under storage-based authorization, write access to its directory");
    if (has(step_kind::kCreateTable)) privileges.emplace_back("create and drop a table in each table's database");
    if (adds_or_drops)
      privileges.emplace_back("add and drop each table's partitions, and list and restore their grants");
  } else {
    privileges.emplace_back("SELECT on the metastore's tables, and UPDATE on TBLS and PARTITIONS to lock rows");
    privileges.push_back(
        fmt::format("INSERT, UPDATE and DELETE on SDS, CDS, COLUMNS_V2, TABLE_PARAMS, PARTITION_PARAMS, SERDE_PARAMS, "
                    "TAB_COL_STATS, PART_COL_STATS, PARTITION_KEYS, KEY_CONSTRAINTS and SEQUENCE_TABLE{}",
                    adds_or_drops ? "; also on PARTITIONS, PARTITION_KEY_VALS, SERDES, SD_PARAMS, BUCKETING_COLS, "
                                    "SORT_COLS, PART_PRIVS and PART_COL_PRIVS"
                                  : ""));
    if (has(step_kind::kCreateTable))
      privileges.emplace_back(
          "INSERT, UPDATE and DELETE on TBLS, SERDES, SD_PARAMS, BUCKETING_COLS, SORT_COLS, TBL_PRIVS and "
          "TBL_COL_PRIVS");
  }
  return privileges;
}

}  // namespace hivemend
