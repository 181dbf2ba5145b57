#include "rules/rule.h"

namespace hivemend::partition_key_duplicated {
namespace {

constexpr std::string_view kManual = R"(
Hive's DDL refuses a partition key that is also a column, but Kafka Connect and other clients of the metastore's API
can create one. Spark and Trino then refuse the whole table: an error where one of them is chosen, and otherwise a note.

**What to do.** Give the partition key another name in the job that writes the table, and create the table again.
)";

void Check(const TableCase& subject, Findings& findings) {
  Finding finding;
  for (const Field& key : subject.table.keys()) {
    if (FindField(subject.table.columns(), key.name)) finding.columns.push_back(key.name);
  }
  if (finding.columns.empty() || subject.facts.kind != TableKind::kPlain) return;
  subject.ForEachEngine(*subject.table.storage, [&](const BindingContext& context) {
    const std::optional<Refusal>& refusal = context.reading.refusal;
    if (refusal && refusal->cause == Cause::kDuplicateKey)
      AddEngine(finding, context.engine.name, Effect::kFails, refusal->reason);
  });
  finding.severity = finding.engines.empty() ? Severity::kNote : Severity::kError;
  finding.message = fmt::format("{} {} both a partition key and a column", Listed(finding.columns),
                                Agree(finding.columns, "is", "are"));
  finding.next_step =
      "Give the partition key another name in the job that writes the table, and create the table again.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "partition-key-duplicated",
                        .summary = "a partition key that is also a column",
                        .summary_zh = "分区键同时也是普通列",
                        .manual = kManual,
                        .depth = Depth::kMetastore,
                        .check_table = Check};

}  // namespace hivemend::partition_key_duplicated
