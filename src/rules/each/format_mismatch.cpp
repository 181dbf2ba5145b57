#include <algorithm>

#include "rules/rule.h"

namespace hivemend::format_mismatch {
namespace {

constexpr std::string_view kManual = R"(
Three things name a format: the table, each partition, and each file's magic bytes.

- A file of another format than is declared fails the query, or, declared as text, comes back as garbage. So does
  compressed text without its suffix, since engines choose the codec by the name.
- A partition of another format than its table, as `SET FILEFORMAT` leaves, is right in Hive and Trino. Spark opens it
  with the table's Parquet or ORC reader and fails. It is a note when no chosen engine does.

**What to do.** Declare the format that the files have, or rewrite them in the declared one.
)";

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
  CheckPartitions(subject, findings);
}

}  // namespace

extern const Rule kRule{.name = "format-mismatch",
                        .summary = "table, partition and file disagree on the format",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.is_caused_by_ddl = true}};

}  // namespace hivemend::format_mismatch
