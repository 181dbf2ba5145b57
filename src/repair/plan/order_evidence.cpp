#include "repair/plan/order_evidence.h"

#include <algorithm>
#include <mutex>

#include "base/wording.h"
#include "engines/table_reading.h"
#include "repair/proof/value_census.h"
#include "rules/analysis/misfit.h"
#include "rules/analysis/recorded_order.h"
#include "rules/analysis/true_order.h"
#include "scan/full_read.h"
#include "schema/spark_schema.h"

namespace hivemend {
namespace {

/// As much as a suspected shift must gain, on the scale of docs/values-shifted.md.
constexpr double kClearlyWorse = 2;

Result<ValueCensus> CensusOfEveryRow(const ScanContext& context, const FileBatch& batch) {
  Result<ValueCensus> sum = ValueCensus(*batch.layout);
  std::mutex mutex;
  ForEachFileReadWhole(context, batch.files.size(), [&](std::size_t i) {
    ValueCensus census(*batch.layout);
    const Status read = ReadEveryRow(context.warehouse.resolver(), batch.files[i].location, batch.layout->format,
                                     batch.layout->traits, [&](const Values& row) {
                                       census.Add(row);
                                       return Status();
                                     });
    const std::scoped_lock lock(mutex);
    if (!read) sum = std::unexpected(read.error());
    if (sum) sum->Add(census);
  });
  return sum;
}

/// Each field as the table declares its column. One that belongs to none takes any value.
Fields AsDeclared(const FileBatch& batch, const Fields& columns) {
  Fields order;
  for (const Field& field : batch.truth) {
    const std::optional<std::size_t> column = FindField(columns, field.name);
    order.push_back(column ? columns[*column] : Field{field.name, Type::Of(Kind::kString)});
  }
  return order;
}

Grade GradeOfInferred(const ScanContext& context, const TableFacts& facts, const FileBatch& batch) {
  const Table& table = facts.table;
  const Fields order = AsDeclared(batch, table.columns());
  std::vector<Fields> rivals = RivalOrders(table);

  const auto disputes = [&](const Fields& list) { return !FieldsInDispute(order, list, order.size()).empty(); };
  if (batch.is_recorded && std::ranges::none_of(rivals, disputes)) return Grade::kProved;
  rivals.push_back(batch.layout->storage->columns->fields);
  rivals.append_range(OrdersAround(facts, *batch.layout));
  if (!disputes(table.columns()) && std::ranges::none_of(rivals, disputes)) return Grade::kProved;
  // More rows can only undo a proof, so the sample spares most full reads.
  ValueCensus sampled(*batch.layout);
  for (const ValueGroup& group : batch.samples) {
    for (const Values& row : group.rows) sampled.Add(row);
  }
  const auto proves = [&](const ValueCensus& census) { return census.Proves(order, table.columns(), rivals); };
  if (context.options.trial_partitions) return proves(sampled) ? Grade::kProved : Grade::kSuspected;
  return proves(sampled) && CensusOfEveryRow(context, batch).transform(proves).value_or(false) ? Grade::kProved
                                                                                               : Grade::kSuspected;
}

FieldEvidence SampleOf(const FileBatch& batch) {
  const Fields& stored = batch.layout->traits.schema->columns;
  const std::span<const Values> rows = batch.samples.at(0).rows;
  return {stored, rows, ProfileColumns(rows, stored.size(), batch.layout->format.text)};
}

/// How badly the sampled fields suit these columns, names aside. Leaving a filled field to no column while a column
/// goes without counts too.
double MisfitAs(const FieldEvidence& sample, const Fields& order, const Fields& columns) {
  double misfit = 0;
  std::size_t fed = 0;
  std::size_t unused = 0;
  for (std::size_t field = 0; field < sample.stored.size(); ++field) {
    const std::optional<std::size_t> place =
        field < order.size() ? FindField(columns, order[field].name) : std::nullopt;
    if (place) misfit += MisfitOf(sample, field, columns[*place], *place).WithoutName();
    fed += place ? 1 : 0;
    unused += !place && sample.profiles[field].values > 0 ? 1 : 0;
  }
  return misfit + (unused > 0 && fed < columns.size() ? kClearlyWorse : 0);
}

/// Files that nobody doubts, to compare the others with.
std::vector<ColumnProfile> ProfilesOfUndoubted(const std::vector<FileBatch>& batches, const Fields& columns) {
  for (const FileBatch& batch : batches) {
    if (batch.IsPositional() && batch.grade == Grade::kProved && !batch.samples.empty() &&
        std::ranges::equal(NamesOf(batch.truth), NamesOf(columns), EqualsIgnoringCase))
      return SampleOf(batch).profiles;
  }
  return {};
}

std::string ContradictionOf(const ScanContext& context, const Fields& columns, const FileBatch& batch,
                            const std::vector<FileBatch>& batches) {
  const Fields order = AsDeclared(batch, columns);
  const std::vector<std::size_t> moved = FieldsInDispute(order, columns, order.size());
  if (moved.empty() || batch.samples.empty()) return "";
  const std::string& example = batch.samples[0].example;
  FieldEvidence sample = SampleOf(batch);
  for (const std::size_t field : moved) {
    if (FindField(columns, order[field].name) &&
        MisfitOf(sample, field, order[field], field).type >= Misfit::kImpossible)
      return fmt::format("--file-columns puts {} at position {}, but in {} that field holds no {}", order[field].name,
                         field + 1, example, ToString(order[field].type));
  }
  sample.reference = ProfilesOfUndoubted(batches, columns);
  if (!batch.seems_as_stated && MisfitAs(sample, order, columns) >= MisfitAs(sample, columns, columns) + kClearlyWorse)
    return fmt::format("the values of {} fit the order of --file-columns worse than the table's own", example);
  const Result<ValueCensus> census = CensusOfEveryRow(context, batch);
  if (!census) return "--file-columns cannot be checked: " + census.error().message;
  if (census->Misfits(order) <= census->Misfits(columns)) return "";
  return fmt::format("in files such as {}, {} would not fit in the order of --file-columns, and {} in the table's own",
                     example, Count(census->Misfits(order), "value"), Grouped(census->Misfits(columns)));
}

}  // namespace

std::vector<FileBatch> GradedBatches(const ScanContext& context, const TableFacts& facts,
                                     const std::vector<StatedOrder>& statements) {
  std::vector<FileBatch> batches = FileBatches(facts, statements);
  for (FileBatch& batch : batches) {
    batch.grade = !batch.IsPositional() || !batch.layout->HasRows() ? Grade::kProved
                  : batch.stated != nullptr                         ? Grade::kStated
                                                                    : GradeOfInferred(context, facts, batch);
  }
  for (FileBatch& batch : batches) {
    if (batch.grade == Grade::kStated)
      batch.contradiction = ContradictionOf(context, facts.table.columns(), batch, batches);
  }
  return batches;
}

std::vector<Fields> RivalOrders(const Table& table) {
  const std::optional<SparkSchema> spark = ReadSparkSchema(table.parameters).value_or(std::nullopt);
  std::vector<Fields> rivals;
  for (const std::optional<Fields>& list : {spark.transform([](const SparkSchema& schema) { return schema.columns; }),
                                            ColumnsProperty(table.parameters, table.columns()),
                                            ColumnsProperty(table.storage->serde_parameters, table.columns())}) {
    if (list && MovesColumns(*list, table.columns(), {})) rivals.push_back(*list);
  }
  return rivals;
}

bool MovesColumns(const Fields& before, const Fields& after, const Renames& renames) {
  for (std::size_t i = 0; i < before.size(); ++i) {
    const auto renamed = renames.find(Lower(before[i].name));
    const std::string& name = renamed == renames.end() ? before[i].name : renamed->second;
    if (i < after.size() && EqualsIgnoringCase(after[i].name, name)) continue;
    if (FindField(after, name)) return true;
  }
  return false;
}

}  // namespace hivemend
