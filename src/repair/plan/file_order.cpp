#include "repair/plan/file_order.h"

#include <algorithm>

#include "engines/table_reading.h"
#include "model/spark_schema.h"
#include "rules/analysis/misfit.h"
#include "whatif/table_files.h"

namespace hivemend {
namespace {

FieldEvidence ValuesOf(const Specimen& specimen) {
  const Fields& stored = specimen.layout->traits.schema->columns;
  return {stored, specimen.rows, ProfileColumns(specimen.rows, stored.size(), specimen.layout->format.text)};
}

bool FitsClearlyBetter(const Specimen& specimen, const Fields& order, const Fields& rival) {
  const FieldEvidence evidence = ValuesOf(specimen);
  return MisfitInOrder(evidence, order) + 2 <= MisfitInOrder(evidence, rival);
}

bool StartsWith(const Strings& whole, const Strings& start) {
  return start.size() <= whole.size() &&
         std::ranges::equal(start, std::span(whole).first(start.size()), EqualsIgnoringCase);
}

/// Whether types alone leave each column that moves a single field. Text can be read as a string anywhere, so there a
/// field that now feeds a string is a candidate too.
bool TypesDecide(const Specimen& specimen, const Fields& columns, const Intent& intent) {
  const FieldEvidence evidence = ValuesOf(specimen);
  const bool typed = specimen.layout->format.HasSchema();
  std::map<std::size_t, std::vector<std::size_t>> candidates;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (!intent[column] || intent[column] == column) continue;
    std::vector<std::size_t>& fields = candidates[column];
    for (std::size_t field = 0; field < evidence.stored.size(); ++field) {
      const bool stays = field < intent.size() && intent[field] == field;
      if (stays && (typed || columns[column].type.IsText() || !columns[field].type.IsText())) continue;
      const bool fits = typed ? SameType(evidence.stored[field].type, columns[column].type) || field == intent[column]
                              : MisfitOf(evidence, field, columns[column], column).type < Misfit::kImpossible;
      if (fits) fields.push_back(field);
    }
  }
  while (!candidates.empty()) {
    const auto settled = std::ranges::find_if(candidates, [](const auto& each) { return each.second.size() == 1; });
    if (settled == candidates.end() || intent[settled->first] != settled->second[0]) return false;
    const std::size_t taken = settled->second[0];
    candidates.erase(settled);
    for (auto& [column, fields] : candidates) std::erase(fields, taken);
  }
  return true;
}

/// Spark's schema and the `columns` parameters are left behind by an ALTER in Hive.
bool IsOnRecord(const Table& table, const Strings& order) {
  const std::optional<SparkSchema> spark = ReadSparkSchema(table.parameters).value_or(std::nullopt);
  for (const std::optional<Fields>& list : {spark.transform([](const SparkSchema& schema) { return schema.columns; }),
                                            ColumnsProperty(table.parameters, table.columns()),
                                            ColumnsProperty(table.storage->serde_parameters, table.columns())}) {
    if (list && StartsWith(NamesOf(*list), order)) return true;
  }
  return false;
}

/// A partition keeps its list when it is written again, so the list speaks only for files that are older than the
/// table's last change, or whose values bear it out.
bool ListSpeaksFor(const TableFacts& facts, const Specimen& specimen) {
  const Parameters& parameters = facts.table.parameters;
  const std::int64_t altered = ParseInteger(Lookup(parameters, "last_modified_time")).value_or(0);
  if (std::ranges::all_of(specimen.partitions,
                          [&](std::uint32_t i) { return facts.partitions[i].directory.newest < altered; }))
    return true;
  return FitsClearlyBetter(specimen, specimen.truth, facts.table.columns());
}

}  // namespace

bool IsProven(const TableFacts& facts, const Specimen& specimen, const Strings& order) {
  if (specimen.reordering) {
    const Reordering& proposal = *specimen.reordering;
    return (proposal.types_rule_out_declared && TypesDecide(specimen, facts.table.columns(), proposal.intent)) ||
           IsOnRecord(facts.table, order);
  }
  if (specimen.basis == Basis::kPartitionList) return ListSpeaksFor(facts, specimen);
  return specimen.basis != Basis::kTableList;
}

std::vector<FileOrder> FileOrders(const TableFacts& facts) {
  const Fields& columns = facts.table.columns();
  std::vector<FileOrder> found;
  for (const Specimen& specimen : FindSpecimens(facts)) {
    if (!specimen.layout->HasRows()) continue;
    FileOrder& order = found.emplace_back(KnowledgeOf(specimen, columns).owners);
    while (!order.columns.empty() && !FindField(columns, order.columns.back())) order.columns.pop_back();
    order.proven = IsProven(facts, specimen, order.columns);
    for (const std::uint32_t partition : specimen.partitions)
      order.partitions.push_back(facts.partitions[partition].name);
  }
  std::ranges::stable_sort(found, std::greater(), [](const FileOrder& each) { return each.columns.size(); });
  std::vector<FileOrder> orders;
  for (FileOrder& order : found) {
    const auto longer =
        std::ranges::find_if(orders, [&](const FileOrder& each) { return StartsWith(each.columns, order.columns); });
    if (longer == orders.end()) {
      orders.push_back(std::move(order));
      continue;
    }
    // Files that suggest an order are borne out by others that prove the same one.
    longer->proven = longer->proven || (order.proven && order.columns.size() == longer->columns.size());
    longer->partitions.append_range(order.partitions);
  }
  for (FileOrder& order : orders) {
    SortUnique(order.partitions);
  }
  return orders;
}

bool ValuesRuleOut(const TableFacts& facts, const Fields& rival) {
  return std::ranges::all_of(FindSpecimens(facts), [&](const Specimen& specimen) {
    if (!specimen.layout->HasRows() || specimen.layout->traits.schema->named) return true;
    return FitsClearlyBetter(specimen, facts.table.columns(), rival);
  });
}

std::string Contradiction(const TableFacts& stated) {
  for (const Specimen& specimen : FindSpecimens(stated)) {
    if (!specimen.layout->HasRows() || !specimen.layout->known) continue;
    const FieldEvidence evidence = ValuesOf(specimen);
    for (std::size_t field = 0; field < evidence.stored.size(); ++field) {
      const std::optional<std::size_t> place = FindField(stated.table.columns(), specimen.truth[field].name);
      if (!place || place == field) continue;
      const Field& column = stated.table.columns()[*place];
      if (MisfitOf(evidence, field, column, field).type >= Misfit::kImpossible)
        return fmt::format("--file-columns puts {} in place {}, but in {} that field holds no {}", column.name,
                           field + 1, specimen.layout->examples[0].location, ToString(column.type));
    }
  }
  return "";
}

Type InStoredOrder(Type declared, const Type& stored) {
  if (!declared.IsNested() || declared.kind != stored.kind) return declared;
  const bool named = declared.kind == Kind::kStruct;
  for (std::size_t i = 0; i < declared.children.size(); ++i) {
    Field& child = declared.children[i];
    const std::size_t source = named ? FindField(stored.children, child.name).value_or(SIZE_MAX) : i;
    if (source < stored.children.size()) child.type = InStoredOrder(child.type, stored.children[source].type);
  }
  if (named)
    std::ranges::stable_sort(declared.children, {}, [&](const Field& child) {
      return FindField(stored.children, child.name).value_or(SIZE_MAX);
    });
  return declared;
}

}  // namespace hivemend
