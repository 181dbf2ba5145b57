// Makes a view, or a backup table, beside the table.

#include "catalog/back_end.h"
#include "repair/run/metastore_runner.h"
#include "repair/steps/hiveql.h"
#include "sql/quoting.h"

namespace hivemend {
namespace {

Result<HiveQl> CreateViewHiveQl(const PlanStep& step, const HiveQlTarget& target) {
  const std::optional<std::string_view> text = FieldOf(step.changes.at(0).after, state::kViewText);
  if (!text) return HasNoHiveQl(step, target);
  const std::string view = HiveName(SplitTableName(step.subject).second);
  return HiveQl{{fmt::format("CREATE VIEW {} AS {}", view, *text)}, {"DROP VIEW " + view}};
}

Strings PrivilegesToCreateTable(const BackEnd& back_end) { return back_end.privileges(CatalogWrite::kCreateTable); }

}  // namespace

const StepType step_type::kCreateTable{.name = "create-table",
                                       .writes = StepType::Writes::kMetastore,
                                       .mark = '+',
                                       .validate = HasItems,
                                       .simulate = LeavesDraftAlone,
                                       .to_hiveql = CreateViewHiveQl,
                                       .privileges = PrivilegesToCreateTable,
                                       .make_runner = MakeMetastoreRunner};

}  // namespace hivemend
