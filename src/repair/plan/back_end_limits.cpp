#include "repair/plan/back_end_limits.h"

#include <algorithm>

#include "base/unicode.h"
#include "repair/steps/hiveql.h"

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
          "give -m with the database, or use only latin1 characters",
          place.table, place.column, FirstCharacters(text, 40));
  }
  return {};
}

Status FitTypeCheck(const PlanContext& context, PlanStep& step, Strings& cautions) {
  const std::string version = context.warehouse_view.MetastoreVersion();
  const Change& change = step.changes[0];
  const std::string forward = TypeCheckObjection(version, FieldsIn(change.before), FieldsIn(change.after));
  const std::string back = TypeCheckObjection(version, FieldsIn(change.after), FieldsIn(change.before));
  const std::string setting =
      Lower(context.site.Value({"metastore.disallow.incompatible.col.type.changes", kTypeCheck}));
  const bool checks = context.limits.checks_types.value_or(setting == "true" || (setting.empty() && version >= "2"));
  if ((forward.empty() && back.empty()) || !checks) return {};
  const std::string objection = fmt::format("the server's type check compares columns by position, and refuses {}: {}",
                                            forward.empty() ? "the undo" : "this", forward.empty() ? back : forward);
  if (context.options.lifts_type_check && version >= "3") {
    step.lifts_type_check = true;
    return {};
  }
  const std::string way_round = fmt::format(
      "{}set {}=false on the server, or write to its database with -m mysql:// or postgresql://",
      version >= "3" ? "give --lift-type-check, which turns the check off for this change only, or " : "", kTypeCheck);
  if (context.limits.checks_types) return Invalid("{}; {}", objection, way_round);
  cautions.push_back(fmt::format(
      "A direct write to the database works, but through Hive or Thrift {}. To avoid that, {}.", objection, way_round));
  return {};
}

}  // namespace

Status FitToBackEnd(const PlanContext& context, const Table& table, PlanStep& step, Strings& cautions) {
  const std::string version = context.warehouse_view.MetastoreVersion();
  const bool changes_columns = step.type != &step_type::kAddPartitions && step.subject.empty() &&
                               step.changes[0].after.contains(state::kColumns);
  if (table.may_hide_columns) return Invalid(kGovernedTable);
  if (changes_columns && step.type == &step_type::kAlterTable && !table.is_in_glue)
    HM_TRY(FitTypeCheck(context, step, cautions));
  if (context.options.as_hiveql) return HiveQlFor(step, StateOf(table), version).transform([](const auto&) {});
  const CatalogCapabilities& can = context.capabilities;
  HM_TRY(context.limits.check_write(table, changes_columns));
  if (can.may_garble_text) HM_TRY(CheckTextSurvives(context.scan.warehouse.catalog(), step));
  if (!can.copies_grants && step.type == &step_type::kAddPartitions && step.subject.empty() &&
      IsTrue(table.parameters, "PARTITION_LEVEL_PRIVILEGE"))
    cautions.emplace_back("Only Hive's server gives a new partition its table's grants, so these partitions get none.");
  if (can.makes_directories && step.type == &step_type::kDropPartitions)
    cautions.emplace_back("An undo through Thrift makes the server create the missing directories, empty.");
  return {};
}

}  // namespace hivemend
