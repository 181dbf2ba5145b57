#include "engines/evaluate.h"
#include "model/partition_name.h"
#include "rules/rule.h"

namespace hivemend::engine_cannot_read {
namespace {

constexpr std::string_view kManual = R"(
Nothing is damaged, but a chosen engine fails: on a codec that it lacks, a Parquet decimal or timestamp stored as an
integer, what pandas writes for nanoseconds, unsigned integers and a column of only None, a serde that it lacks, a
table that only Spark's properties describe, or a positional ORC file with more columns than the table.

**What to do.** Write the files in a form that all your engines read: `spark.sql.parquet.writeLegacyFormat=true` for
decimals, an older codec, `STORED AS` in place of `USING`. `plan repair TABLE --rule engine-cannot-read` rewrites
Parquet in the encodings that Hive writes. If that engine never reads the table, leave it out of `--engine`.
)";

/// Spark 4 casts the default partition's name like any other value, when it reads through a Hive serde.
void CheckDefaultPartitions(const TableCase& subject, Finding& finding, Strings& advice) {
  for (const Field& key : subject.table.keys()) {
    const std::string part = MakePartitionName({{key.name, ""}});
    if (key.type.IsText() ||
        subject.Partitions([&](const PartitionFacts& each) { return each.name.contains(part); }).empty())
      continue;
    subject.ForEachEngine(*subject.table.storage, [&](const BindingContext& context) {
      const Result<Value> value = EvaluatePartitionValue(context, std::string(kDefaultPartition), key.type);
      if (value || !context.reading.unknown.empty()) return;
      AddEngine(finding, context.engine.name, Effect::kFails, value.error().message);
      AddOnce(advice, fmt::format("Give the rows whose {} is NULL a real partition value.", key.name));
    });
  }
}

void Check(const TableCase& subject, Findings& findings) {
  const Symptoms symptoms = subject.Where([](const Symptom& each) {
    return each.kind == Symptom::Kind::kEncoding || each.IsRefusal(Cause::kUnsupported) ||
           each.IsRefusal(Cause::kExtraColumns) || each.IsRefusal(Cause::kAmbiguousName);
  });
  Finding finding = symptoms.empty() ? Finding() : subject.Summarise(symptoms);
  Strings advice;
  for (const Symptom& symptom : symptoms) AddOnce(advice, symptom.advice);
  const auto add = [&](const BindingContext& context, const std::optional<Refusal>& refusal) {
    if (!refusal || refusal->cause != Cause::kUnsupported) return;
    AddEngine(finding, context.engine.name, Effect::kFails, refusal->reason);
    AddOnce(advice, refusal->advice);
  };
  subject.ForEachEngine(*subject.table.storage,
                        [&](const BindingContext& context) { add(context, context.reading.refusal); });
  for (const std::shared_ptr<const StorageDescriptor>& storage : subject.facts.storages)
    subject.ForEachEngine(*storage, [&](const BindingContext& context) { add(context, CheckPartitionList(context)); });
  CheckDefaultPartitions(subject, finding, advice);
  if (finding.engines.empty()) return;
  finding.severity = Severity::kError;
  finding.message = fmt::format("{} cannot read {}, although the files are not damaged", Listed(EnginesOf(finding), 10),
                                symptoms.empty() ? "the table" : subject.Extent(finding));
  if (!symptoms.empty() && !symptoms[0].file_sample->layout->traits.writer.empty()) {
    finding.evidence.Set("writer", symptoms[0].file_sample->layout->traits.writer);
  }
  std::erase(advice, "");
  advice.emplace_back("If an engine never reads this table, leave it out of --engine.");
  finding.next_step = Join(advice, " ");
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "engine-cannot-read",
                        .summary = "an intact file or table that a chosen engine does not support",
                        .summary_zh = "文件或表完好，但所选引擎不支持",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.grouping = Grouping::kByAdvice}};

}  // namespace hivemend::engine_cannot_read
