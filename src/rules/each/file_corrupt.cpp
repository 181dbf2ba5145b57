#include <algorithm>

#include "rules/rule.h"

namespace hivemend::file_corrupt {
namespace {

constexpr std::string_view kManual = R"(
One such file fails every query that reaches it. An empty file is an error where a chosen engine fails on it, as Hive
does for Parquet before version 4. Where all skip it, it is a note for Parquet, and for other formats nothing.
Files that every engine hides, whose names start with `_` or `.`, are not opened.

By default only footers and first lines are read. `--depth data` decodes every value, and so finds damage in the
middle of a file, as far as its codec, its structure or Parquet's page checksums show it.

**What to do.** Rows may be missing. Rerun the job that wrote the file. Then move the file out of the table's directory,
and keep it: the rows before the damage can often be recovered.
)";

void Report(const TableCase& subject, Condition condition, Findings& findings) {
  const bool empty = condition == Condition::kEmpty;
  const Symptoms symptoms = subject.Where([&](const Symptom& each) {
    return each.IsRefusal(Cause::kCorruptFile) && each.file_sample->layout->traits.condition == condition;
  });
  const auto layouts = subject.Layouts([&](const Layout& each) {
    const bool suspect =
        !empty || each.format.container == Container::kParquet ||
        std::ranges::any_of(symptoms, [&](const Symptom& symptom) { return symptom.file_sample->layout == &each; });
    return each.traits.condition == condition && suspect;
  });
  if (layouts.empty()) return;
  const bool in_flight =
      std::ranges::all_of(layouts, [](const Layout* each) { return each->traits.placement.copying; });
  Finding finding = subject.About(layouts, empty || in_flight ? Severity::kNote : Severity::kWarning);
  for (const Symptom& symptom : symptoms)
    AddEngine(finding, symptom.engine, Effect::kFails, "fails on every query that reaches the file");
  if (!symptoms.empty()) finding.RaiseTo(in_flight ? Severity::kWarning : Severity::kError);
  const std::string files = Count(static_cast<std::uint64_t>(finding.evidence["files"].AsInteger()),
                                  fmt::format("{} {} file", empty ? "empty" : "damaged", NameOf(layouts[0]->format)));
  finding.cause = empty ? "empty" : "damaged";
  finding.message = fmt::format("{} in {}{}", files, subject.Extent(finding), empty ? "" : ": " + layouts[0]->problem);
  Strings examples;
  for (const Layout* layout : layouts) {
    for (const FileReference& example : layout->examples) {
      if (examples.size() < 20) examples.push_back(example.location);
    }
  }
  if (examples.size() > 1) finding.evidence.Set("examples", examples);
  finding.next_step =
      "Rerun the job that wrote the file, because rows may be missing. Then move the file out of the table's "
      "directory, and keep it.";
  findings.push_back(std::move(finding));
}

void Check(const TableCase& subject, Findings& findings) {
  Report(subject, Condition::kCorrupt, findings);
  Report(subject, Condition::kEmpty, findings);
}

}  // namespace

extern const Rule kRule{.name = "file-corrupt",
                        .summary = "an empty, truncated or undecodable file",
                        .summary_zh = "文件为空、被截断或无法解码",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.finds_more_in_data = true}};

}  // namespace hivemend::file_corrupt
