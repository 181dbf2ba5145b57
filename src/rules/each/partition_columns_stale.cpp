#include <algorithm>

#include "rules/rule.h"

namespace hivemend::partition_columns_stale {
namespace {

constexpr std::string_view kManual = R"(
`ALTER TABLE` without `CASCADE` leaves each existing partition with the old columns. Hive decodes a partition's rows
with those, so a column added since reads NULL even after the partition is written again, and a widened one is cut to
its old type. Trino and Presto refuse a partition whose types they cannot coerce. Spark and Impala ignore a
partition's columns.

It is an error when the old columns hide or misread data, and a note while they do not.

**What to do.** [`plan repair`](../runbooks.md#stale-partitions) gives the table's columns to each partition that then
reads correctly. Repeating the statement with `CASCADE` does nothing, since the table's columns are unchanged. If the
old columns are in another order, they may be the only record of the files' column order: do not overwrite them. The
plan rewrites those partitions instead.)";

Strings Differing(const Fields& listed, const Fields& columns) {
  Strings names;
  for (std::size_t i = 0; i < std::max(listed.size(), columns.size()); ++i) {
    if (i >= columns.size()) {
      if (!FindField(columns, listed[i].name)) names.push_back(listed[i].name);
    } else if (i >= listed.size() || !SameFields({listed[i]}, {columns[i]})) {
      names.push_back(columns[i].name);
    }
  }
  return names;
}

bool IsReordered(const Fields& listed, const Fields& columns) {
  return !IsInOrder(IntendedSources(columns, listed), listed.size());
}

/// What the lists alone show: Trino's refusal, and a reorder over files that were not looked at.
void JudgeList(const TableCase& subject, const StorageDescriptor& storage, Finding& finding, PartitionSet& harmed) {
  bool harmful = false;
  subject.ForEachEngine(storage, [&](const BindingContext& context) {
    const FileFormat format = FormatAsRead(context);
    const bool positional =
        !format.IsJson() && context.engine.RulesFor(format.container).columns == Matching::kPosition;
    if (const std::optional<Refusal> refusal = CheckPartitionList(context);
        refusal && refusal->cause == Cause::kPartitionList) {
      AddEngine(finding, context.engine.name, Effect::kFails, refusal->reason);
      finding.RaiseTo(Severity::kError);
      harmful = true;
    } else if (subject.facts.depth < Depth::kFooters && positional &&
               IsReordered(storage.columns->fields, subject.table.columns())) {
      AddEngine(finding, context.engine.name, Effect::kWrongValues,
                "matches columns by position, and the files are probably in the old order");
      finding.RaiseTo(Severity::kWarning);
      harmful = true;
    }
  });
  if (harmful) AddTo(harmed, subject.Partitions([&](const PartitionFacts& each) { return each.storage == &storage; }));
}

void Check(const TableCase& subject, Findings& findings) {
  const Fields& columns = subject.table.columns();
  std::vector<const StorageDescriptor*> stale;
  for (const std::shared_ptr<const StorageDescriptor>& storage : subject.facts.storages) {
    const bool has_own_schema =
        DeclaredFormat(subject.table, *storage).serde == Serde::kAvro && !subject.facts.avro_schema.empty();
    if (!has_own_schema && storage->found_by.metastore && !SameFields(storage->columns->fields, columns))
      stale.push_back(storage.get());
  }
  if (stale.empty() || subject.facts.kind != TableKind::kPlain) return;

  const Symptoms symptoms = subject.Where([](const Symptom& each) {
    return each.blame == Symptom::Blame::kPartitionList && each.severity > Severity::kNote;
  });
  Finding finding = symptoms.empty() ? Finding() : subject.Summarise(symptoms);
  PartitionSet harmed;
  for (const Symptom& symptom : symptoms) AddTo(harmed, symptom.file_sample->partitions);
  for (const StorageDescriptor* storage : stale) JudgeList(subject, *storage, finding, harmed);
  const PartitionSet all =
      subject.Partitions([&](const PartitionFacts& each) { return std::ranges::contains(stale, each.storage); });
  const PartitionSet& shown = harmed.empty() ? all : harmed;
  const Finding extent = subject.About(shown, finding.severity);
  const Fields& listed = subject.facts.partitions[shown[0]].storage->columns->fields;
  finding.partitions = extent.partitions;
  finding.ranges = extent.ranges;
  finding.partition_count = extent.partition_count;
  if (finding.columns.empty()) finding.columns = Differing(listed, columns);
  finding.message = harmed.empty()
                        ? fmt::format("an old column list stays on {}, and does no harm today", subject.Extent(finding))
                        : fmt::format("an old column list on {} hides or misreads {}", subject.Extent(finding),
                                      Listed(finding.columns));
  finding.evidence.Set("table_columns", ToString(columns))
      .Set("partition_columns", ToString(listed))
      .Set("stale_partitions", all.size());
  finding.next_step = IsReordered(listed, columns)
                          ? "Do not cascade: the partitions' old columns are the only record of the files' column "
                            "order. Restore that order on the table, or rewrite those partitions."
                          : "Give the partitions the table's columns; `hivemend plan repair` does that where it is "
                            "safe. Repeating the ALTER TABLE with CASCADE does nothing.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "partition-columns-stale",
                        .summary = "a partition keeps an old column list",
                        .summary_zh = "分区仍沿用旧的列定义",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.is_caused_by_ddl = true}};

}  // namespace hivemend::partition_columns_stale
