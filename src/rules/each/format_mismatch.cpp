#include <algorithm>
#include <ranges>

#include "engines/admission.h"
#include "rules/cure.h"
#include "rules/rule.h"

namespace hivemend::format_mismatch {
namespace {

constexpr std::string_view kManual = R"(
Three things name a format: the table, each partition, and each file's magic bytes.

- A file of another format than is declared fails the query, or, declared as text, comes back as garbage. So does
  compressed text without its suffix, since engines choose the codec by the name.
- JSON must have one record on each line. Indented JSON and an array of records are intact, but fail the query.
  Of several records on one line, only the first is read. A blank line fails, or makes a row too many.
- `LazySimpleSerDe` over the ORC or Parquet input format, as `STORED AS INPUTFORMAT` leaves without
  `ROW FORMAT SERDE`, fails in every engine. `plan repair` sets the right serde. The reverse, as `ROW FORMAT SERDE`
  leaves without `STORED AS`, is misread by Hive.
- A partition of another format than its table, as `SET FILEFORMAT` leaves, is right in Hive and Trino. Spark opens it
  with the table's Parquet or ORC reader and fails. It is a note when no chosen engine does.

**What to do.** Declare the format that the files have, or rewrite them in the declared one.
)";

/// What is wrong, and the cure.
std::pair<std::string_view, std::string_view> JsonFault(JsonLines lines) {
  switch (lines) {
    case JsonLines::kIndented: return {"has records that span several lines", "`jq -c .` joins them"};
    case JsonLines::kInArray: return {"is an array of records", "`jq -c '.[]'` splits it"};
    case JsonLines::kSeveralEach:
      return {"has several records on one line", "`jq -c .` splits them, and Firehose can add the line breaks"};
    case JsonLines::kNoRecord:
    case JsonLines::kLoose:
      return {"has lines that are not strictly JSON", "NaN, single quotes and lines of a log are not allowed"};

    default: return {"has blank lines", "remove the blank ones"};
  }
}

void CheckJsonLines(const TableCase& subject, Findings& findings) {
  Finding effects;
  const auto layouts = subject.Layouts([&](const Layout& each) {
    if (!each.format.IsJson() || (each.traits.json_lines < JsonLines::kSeveralEach && !each.traits.has_blank_lines))
      return false;
    bool harms_any = false;
    for (const EngineProfile& engine : subject.options.engines) {
      const Reaction reaction = OnJsonLines(engine, each.format, each.traits);
      if (reaction == Reaction::kFails)
        AddEngine(effects, engine.name, Effect::kFails, "parses each line as one JSON record, and fails");
      if (reaction == Reaction::kSkips && each.traits.json_lines < JsonLines::kSeveralEach)
        AddEngine(effects, engine.name, Effect::kExtraRows,
                  each.format.serde == Serde::kJson ? "repeats the record before each blank line"
                                                    : "returns a row of NULLs for each blank line");
      else if (reaction == Reaction::kSkips)
        AddEngine(effects, engine.name, Effect::kMissingRows,
                  "takes at most one record from a line, and returns NULLs for a line that has none");
      harms_any = harms_any || reaction == Reaction::kFails || reaction == Reaction::kSkips;
    }
    return harms_any;
  });
  if (layouts.empty()) return;
  const JsonLines worst =
      std::ranges::max(layouts | std::views::transform([](const Layout* each) { return each->traits.json_lines; }));
  // The table's owner has asked for bad lines to be passed over.
  const bool is_forgiven = worst == JsonLines::kNoRecord && layouts[0]->format.text.forgives_malformed;
  Finding finding = subject.About(layouts, is_forgiven ? Severity::kNote : Severity::kError);
  finding.engines = std::move(effects.engines);
  finding.engine_details = std::move(effects.engine_details);
  finding.cause = "json lines";
  const auto [fault, cure] = JsonFault(worst);
  finding.message = fmt::format("the JSON in {} {}", subject.Extent(finding), fault);
  finding.next_step =
      fmt::format("Keep the files, which are not damaged, and write them with one record on each line: {}.", cure);
  findings.push_back(std::move(finding));
}

void CheckSerde(const TableCase& subject, Findings& findings) {
  const PartitionSet partitions =
      subject.Partitions([](const PartitionFacts& each) { return !SerdeLacking(*each.storage).empty(); });
  if (partitions.empty() || subject.facts.kind != TableKind::kPlain) return;
  const StorageDescriptor& storage = *subject.facts.partitions[partitions[0]].storage;
  Finding finding = subject.About(partitions, Severity::kError);
  subject.ForEachEngine(storage, [&](const BindingContext& context) {
    if (const std::optional<Refusal> refusal = Bind(context, {}).refusal; refusal && refusal->cause == Cause::kSerde)
      AddEngine(finding, context.engine.name, Effect::kFails, refusal->reason);
  });
  if (finding.engines.empty()) return;
  finding.cause = "serde";
  finding.message = fmt::format("the input format of {} is {}, but its serde is LazySimpleSerDe, which reads only text",
                                subject.Extent(finding), NameOf(DeclaredFormat(subject.table, storage).container));
  finding.next_step = fmt::format("Set the serde of the table and of each partition to {}.", SerdeLacking(storage));
  Cure{Cure::kSerdeClass, std::string(SerdeLacking(storage))}.AddTo(finding);
  findings.push_back(std::move(finding));
}

/// Spark and Trino choose their reader by the serde. Hive hands it what the input format reads.
void CheckInputFormat(const TableCase& subject, Findings& findings) {
  const PartitionSet partitions = subject.Partitions([](const PartitionFacts& each) {
    const std::string& serde = each.storage->serde;
    return each.storage->input_format.ends_with(".TextInputFormat") &&
           (serde.ends_with(".ParquetHiveSerDe") || serde.ends_with(".OrcSerde") || serde.ends_with(".AvroSerDe"));
  });
  if (partitions.empty() || subject.facts.kind != TableKind::kPlain) return;
  Finding finding = subject.About(partitions, Severity::kNote);
  for (const EngineProfile& engine : subject.options.engines) {
    if (engine.family != Family::kHive) continue;
    AddEngine(finding, engine.name, Effect::kNulls, "splits the files into lines, and returns NULLs or fails");
    finding.severity = Severity::kError;
  }
  finding.cause = "input format";
  finding.message = fmt::format("the serde of {} is {}, but its input format reads lines of text",
                                subject.Extent(finding), subject.facts.partitions[partitions[0]].storage->serde);
  finding.next_step = "Use ALTER TABLE SET FILEFORMAT on the table and each partition, which sets both.";
  findings.push_back(std::move(finding));
}

void CheckFiles(const TableCase& subject, Findings& findings) {
  const auto layouts = subject.Layouts([](const Layout& each) {
    return each.traits.container != each.format.container || each.traits.unnamed_codec ||
           each.traits.written_by_other_serde;
  });
  if (layouts.empty()) return;
  Finding finding = subject.About(layouts, Severity::kError);
  for (const Layout* layout : layouts) {
    subject.ForEachEngine(*layout->storage, [&](const BindingContext& context) {
      if (FormatAsRead(context).container != layout->format.container) return;
      const bool as_text = layout->format.container == Container::kText;
      AddEngine(finding, context.engine.name, as_text ? Effect::kWrongValues : Effect::kFails,
                layout->traits.written_by_other_serde ? "cannot split the rows into columns"
                : as_text                             ? "returns the file's raw bytes as lines"
                                                      : "fails on opening the file");
    });
  }
  const FileTraits& file = layouts[0]->traits;
  finding.cause = "files";
  finding.message = file.unnamed_codec
                        ? fmt::format("files in {} are compressed with {}, but their names lack the codec's suffix",
                                      subject.Extent(finding), NameOf(file.codec))
                        : fmt::format("files in {} are {}, but declared as {}", subject.Extent(finding),
                                      NameOf(file.container), NameOf(layouts[0]->format));
  if (file.written_by_other_serde)
    finding.message = fmt::format("files in {} were not written by the declared serde", subject.Extent(finding));
  finding.next_step = file.unnamed_codec
                          ? "Give the files their codec's suffix."
                          : "Declare the format that the files have, or rewrite them in the declared one.";
  findings.push_back(std::move(finding));
}

void CheckPartitions(const TableCase& subject, Findings& findings) {
  const FileFormat own = DeclaredFormat(subject.table, *subject.table.storage);
  std::vector<const StorageDescriptor*> others;
  for (const std::shared_ptr<const StorageDescriptor>& storage : subject.facts.storages) {
    if (DeclaredFormat(subject.table, *storage).container != own.container) others.push_back(storage.get());
  }
  if (others.empty() || subject.facts.kind != TableKind::kPlain) return;
  Finding finding = subject.About(
      subject.Partitions([&](const PartitionFacts& each) { return std::ranges::contains(others, each.storage); }),
      Severity::kNote);
  for (const Symptom& symptom : subject.symptoms) {
    const Layout& layout = *symptom.file_sample->layout;
    if (!symptom.IsRefusal(Cause::kWrongFormat) || layout.traits.container != layout.format.container) continue;
    AddEngine(finding, symptom.engine, Effect::kFails, symptom.reason);
    finding.RaiseTo(Severity::kError);
  }
  finding.cause = "partitions";
  finding.message = fmt::format("the table is {}, but {} {}", NameOf(own), subject.Extent(finding),
                                NameOf(DeclaredFormat(subject.table, *others[0])));
  finding.next_step =
      "Rewrite those partitions in the table's format, or set spark.sql.hive.convertMetastoreParquet (for ORC, "
      "spark.sql.hive.convertMetastoreOrc) to false.";
  findings.push_back(std::move(finding));
}

void Check(const TableCase& subject, Findings& findings) {
  CheckFiles(subject, findings);
  CheckJsonLines(subject, findings);
  CheckSerde(subject, findings);
  CheckInputFormat(subject, findings);
  CheckPartitions(subject, findings);
}

}  // namespace

extern const Rule kRule{.name = "format-mismatch",
                        .summary = "table, partition and file disagree on the format",
                        .summary_zh = "表、分区和文件的格式不一致",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.is_caused_by_ddl = true}};

}  // namespace hivemend::format_mismatch
