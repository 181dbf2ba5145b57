#include "rules/rule.h"

namespace hivemend::file_archived {
namespace {

constexpr std::string_view kManual = R"(
A lifecycle rule has moved data files into Glacier, Deep Archive or Azure's archive tier, and the table still lists
them. Athena leaves their rows out with no error, even once they are restored. Other engines fail until they are.
The files that cannot be read are under `not_checked` too.

It is a warning, since old data is often archived on purpose.

**What to do.** Restore the objects and copy them to another storage class, or drop their partitions.)";

void Check(const TableCase& subject, Findings& findings) {
  const ArchivedFiles& archived = subject.facts.archived;
  if (archived.files == 0) return;
  Finding finding = subject.About(archived.partitions, Severity::kWarning);
  subject.ForEachEngine(*subject.facts.partitions[archived.partitions[0]].storage, [&](const BindingContext& context) {
    if (context.engine.skips_archived) {
      AddEngine(finding, context.engine.name, Effect::kMissingRows, "skips archived objects, with no error");
    } else if (archived.unreadable > 0) {
      AddEngine(finding, context.engine.name, Effect::kFails, "fails on an object that is not restored");
    }
  });
  if (finding.engines.empty()) finding.severity = Severity::kNote;
  finding.path = archived.example;
  finding.message =
      fmt::format("an archive storage class holds {} of {}", Count(archived.files, "file"), subject.Extent(finding));
  finding.evidence.Set("files", archived.files);
  finding.next_step =
      "Restore the objects and copy them to another storage class or, if they are no longer to be queried, drop their "
      "partitions.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "file-archived",
                        .summary = "data files in an archive storage class",
                        .summary_zh = "数据文件已转入归档存储",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.ignores_statements = true, .grouping = Grouping::kByRule}};

}  // namespace hivemend::file_archived
