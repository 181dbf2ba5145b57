#include "repair/plan/stock_migration.h"

#include "repair/plan/migration_gate.h"

namespace hivemend {
namespace {

using enum StockOutcome;

constexpr const char* kTimestampKey = "a timestamp partition key";

std::string FilesWith(Quirk quirk) { return fmt::format("files {}", TraitsOf(quirk).words); }

MigrationVerdict::Stock WorstOf(std::string engine, const std::map<StockOutcome, std::set<std::string>>& reasons) {
  if (reasons.empty() || reasons.rbegin()->first == kRight) return {std::move(engine)};
  return {std::move(engine), reasons.rbegin()->first, Strings(std::from_range, reasons.rbegin()->second)};
}

bool HasTimestampKey(const Table& table) {
  return std::ranges::any_of(table.keys(), [](const Field& key) { return key.type.IsTimestamp(); });
}

bool AnyLeaf(const SurveyedFile& file, const std::function<bool(const FedLeaf&, const LeafProfile&)>& test) {
  return std::ranges::any_of(file.fit.leaves,
                             [&](const FedLeaf& fed) { return test(fed, file.profile.leaves.at(fed.leaf)); });
}

/// A scale or a unit of time misleads filters and the readers of plain columns. Neither reaches into lists and maps.
bool IsMisledBy(const SurveyedFile& file, Quirk quirk) {
  return AnyLeaf(file, [&](const FedLeaf& fed, const LeafProfile& leaf) {
    return TypeQuirk(file.traits.container, *fed.stored, fed.field->type) == quirk && !leaf.is_all_null && !fed.repeats;
  });
}

bool HasShiftedDays(const SurveyedFile& file) {
  return AnyLeaf(file, [](const FedLeaf& /*fed*/, const LeafProfile& leaf) { return leaf.has_shifted_days; });
}

/// Foreign ids hide a file's columns, and with them whatever else is odd about those.
std::set<Quirk> QuirksMet(const SurveyedFile& file) {
  std::set<Quirk> met = file.fit.quirks;
  if (met.contains(Quirk::kForeignIds))
    std::erase_if(met, [](Quirk each) { return NeedsCopy(each) && each > Quirk::kForeignIds; });
  if (file.fit.obstacle.empty() && !HasShiftedDays(file)) met.erase(Quirk::kOldCalendar);
  if (!IsMisledBy(file, Quirk::kRescaled)) met.erase(Quirk::kRescaled);
  return met;
}

/// In Julian days, a filter's day falls outside the bounds that hold it.
bool HasTightOldDays(const SurveyedFile& file) {
  return AnyLeaf(file, [](const FedLeaf& /*fed*/, const LeafProfile& leaf) {
    const auto* first = leaf.lowest.If<Date>();
    const auto* last = leaf.highest.If<Date>();
    return first != nullptr && last != nullptr &&
           (first->Rebased().days > first->days || last->Rebased().days < last->days);
  });
}

bool HasUnknownName(const Fields& stored, const IcebergFields& fields) {
  return std::ranges::any_of(stored, [&](const Field& column) {
    const auto field = std::ranges::find(fields, column.name, &IcebergField::name);
    return field == fields.end() || HasUnknownName(column.type.children, field->children);
  });
}

}  // namespace

StockForecast::StockForecast(const TableFacts& facts, const Migration& migration, const EngineProfile* trino)
    : facts_(facts),
      migration_(migration),
      trino_(trino),
      is_orc_(DeclaredFormat(facts.table, *facts.table.storage).container == Container::kOrc) {
  if (IsBucketed(facts.table)) for_spark_[kRefused].insert("buckets");
  if (trino == nullptr) return;
  SeeTypesAsTrino(migration.shape.declared);
  SeeTypesAsTrino(facts.table.keys());
  if (HasTimestampKey(facts.table) && !facts.partitions.empty()) for_trino_[kRefused].insert(kTimestampKey);
  if (std::ranges::any_of(facts.partitions, [](const PartitionFacts& each) { return each.name.contains('%'); }))
    for_trino_[kWrongAnswers].insert("partition values, which keep their escapes");
}

void StockForecast::SeeTypesAsTrino(const Fields& fields) {
  for (const Field& field : fields) {
    const Type& type = field.type;
    if (type.kind == Kind::kChar) for_trino_[kRefused].insert("a char");
    if (trino_->iceberg_migration == TrinosMigration::kFlat && (type.IsNested() || type.IsTimestamp()))
      for_trino_[kRefused].insert(type.IsNested() ? "a nested type" : "a timestamp");
    SeeTypesAsTrino(type.children);
  }
}

void StockForecast::See(const SurveyedFile& file) {
  SeeAsSpark(file);
  if (trino_ != nullptr) SeeAsTrino(file);
}

void StockForecast::SeeAsSpark(const SurveyedFile& file) {
  // It never opens these.
  if (file.fit.quirks.contains(Quirk::kInSubdirectory)) {
    for_spark_[kWrongAnswers].insert(FilesWith(Quirk::kInSubdirectory));
    return;
  }
  if (HasTimestampKey(facts_.table)) for_spark_[kRefused].insert(kTimestampKey);
  if (file.profile.lists == ParquetLists::kBare) for_spark_[kRefused].insert(FilesWith(Quirk::kOldLists));
  const auto is_known = [&](const Field& stored) {
    return std::ranges::contains(migration_.table.columns, stored.name, &IcebergField::name);
  };
  if (file.traits.container == Container::kOrc && std::ranges::none_of(file.traits.schema->columns, is_known))
    for_spark_[kRefused].insert("ORC files that spell no column's name as the table does");
  for (const Quirk quirk : QuirksMet(file)) {
    if (quirk == Quirk::kOldCalendar && file.fit.obstacle.empty() && !MisreadsOldDays(file.traits) &&
        !HasTightOldDays(file))
      continue;
    if (quirk == Quirk::kTimeUnit && !IsMisledBy(file, quirk)) continue;
    for_spark_[TraitsOf(quirk).spark].insert(FilesWith(quirk));
  }
}

void StockForecast::SeeAsTrino(const SurveyedFile& file) {
  const Container container = file.traits.container;

  for (const Quirk quirk : QuirksMet(file)) {
    // Its ORC reader converts types, takes an empty file, and heeds no mark of a calendar.
    if (is_orc_ && (quirk == Quirk::kRescaled || quirk == Quirk::kOtherType || quirk == Quirk::kZeroBytes)) continue;
    if (quirk == Quirk::kOldCalendar && file.traits.calendar != Calendar::kJulian) continue;

    if (quirk == Quirk::kInt96 && trino_->iceberg_reads_int96) continue;
    for_trino_[container == Container::kAvro && quirk == Quirk::kOtherName ? kWrongAnswers : TraitsOf(quirk).trino]
        .insert(FilesWith(quirk));
  }
  if (!file.HasRows()) return;
  if (file.profile.lists == ParquetLists::kBare) for_trino_[kRefused].insert(FilesWith(Quirk::kOldLists));
  IcebergFields all = migration_.table.columns;
  all.append_range(migration_.table.keys);
  if (container == Container::kOrc && HasUnknownName(file.traits.schema->columns, all))
    for_trino_[kRefused].insert("ORC files with a name that the table lacks, or spells otherwise");
  if (container == Container::kAvro && facts_.table.IsPartitioned())
    for_trino_[kWrongAnswers].insert("Avro files, whose partition keys become NULL");
  const bool may_have_nulls =
      file.fit.leaves.size() < migration_.table.columns.size() ||
      std::ranges::any_of(*file.partition, &Value::IsNull) ||
      AnyLeaf(file, [](const FedLeaf& /*fed*/, const LeafProfile& leaf) { return leaf.nulls != 0U; });
  if (trino_->iceberg_migration == TrinosMigration::kFlat && may_have_nulls)
    for_trino_[kWrongAnswers].insert("NULLs, which IS NULL misses once every column is required");
}

MigrationVerdict::Stock StockForecast::Spark() const { return WorstOf("spark-3.5", for_spark_); }

std::optional<MigrationVerdict::Stock> StockForecast::Trino() const {
  return trino_ == nullptr ? std::nullopt : std::optional(WorstOf(trino_->name, for_trino_));
}

}  // namespace hivemend
