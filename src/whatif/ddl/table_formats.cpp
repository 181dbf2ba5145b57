#include "base/wording.h"
#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

Status PutColumn(Fields& columns, Field column, bool first, const std::string& after, std::size_t otherwise) {
  const std::optional<std::size_t> before = FindField(columns, after);
  if (!after.empty() && !before) return Invalid("{}", NoSuch("column", after, NamesOf(columns)));
  columns.insert(columns.begin() + static_cast<std::ptrdiff_t>(first    ? 0
                                                               : before ? *before + 1
                                                                        : otherwise),
                 std::move(column));
  return {};
}

Result<std::size_t> TakeColumn(Fields& columns, const std::string& name, Field& taken) {
  const std::optional<std::size_t> place = FindField(columns, name);
  if (!place) return Invalid("{}", NoSuch("column", name, NamesOf(columns)));
  taken = columns[*place];
  columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(*place));
  return *place;
}

/// The fields of structs are not followed.
Status EditFormatsColumns(Fields& columns, const Alteration& change) {
  Field taken;
  const auto* replace = std::get_if<ReplaceColumns>(&change);
  if (const auto* add = std::get_if<AddColumns>(&change); add != nullptr || replace != nullptr) {
    if (replace != nullptr) columns.clear();
    for (const ColumnDefinition& each : add != nullptr ? add->columns : replace->columns) {
      if (!each.name.contains('.'))
        HM_TRY(PutColumn(columns, {each.name, each.type.value_or(Type())}, each.first, each.after, columns.size()));
    }
  } else if (const auto* drop = std::get_if<DropColumns>(&change)) {
    for (const std::string& name : drop->names) {
      if (!name.contains('.') && (!drop->if_exists || FindField(columns, name)))
        HM_TRY(TakeColumn(columns, name, taken));
    }
  } else if (const auto& edit = std::get<ChangeColumn>(change); !edit.old_name.contains('.')) {
    HM_ASSIGN(const std::size_t place, TakeColumn(columns, edit.old_name, taken));
    return PutColumn(
        columns, {edit.may_be_sparks_retype ? edit.old_name : edit.column.name, edit.column.type.value_or(taken.type)},
        edit.first, edit.after, place);
  }
  return {};
}

}  // namespace

Status AlterFormatsColumns(SimulatedTable& subject, const Alteration& change) {
  Table& table = subject.table;
  // The metastore has only a stand-in for the columns of a Delta table.
  if (table.columns().empty() || SameFields(table.columns(), SparkPlaceholderColumns()->fields)) return {};
  Fields columns = table.columns();
  HM_TRY(EditFormatsColumns(columns, change));
  StorageDescriptor storage = *table.storage;
  storage.columns = ColumnList::From(RecordsOf(columns));
  HM_TRY(CheckNames(storage.columns->records, *table.partition_keys));
  table.storage = std::make_shared<StorageDescriptor>(std::move(storage));
  return {};
}

}  // namespace hivemend
