#include "rules/rule.h"

namespace hivemend::file_schemas_differ {
namespace {

constexpr std::string_view kManual = R"(
The table's files do not all have the same columns. That is the normal trace of an added column, so this is a note.
Where a difference does harm, the rule that names the harm reports it.

**What to do.** Nothing. `explain` lists each layout (a group of files with the same schema) with its partitions.
)";

constexpr std::size_t kMaxShown = 10;

void Check(const TableCase& subject, Findings& findings) {
  std::map<std::string, PartitionSet> schemas;
  PartitionSet all;
  for (const Layout* layout :
       subject.Layouts([](const Layout& each) { return each.HasRows() && each.format.HasSchema(); })) {
    AddTo(schemas[ToString(layout->traits.schema->columns)], layout->partitions);
    AddTo(all, layout->partitions);
  }
  if (schemas.size() < 2) return;
  Finding finding = subject.About(all, Severity::kNote);
  finding.message = fmt::format("its files have {} different column lists", Grouped(schemas.size()));
  Strings shown;
  for (const auto& [columns, partitions] : schemas) {
    if (shown.size() == kMaxShown) break;
    shown.push_back(subject.table.IsPartitioned()
                        ? fmt::format("{}: {}", Count(partitions.size(), "partition"), columns)
                        : columns);
  }
  finding.evidence.Set("layouts", shown);
  finding.next_step = "Nothing, unless the table has another finding.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "file-schemas-differ",
                        .summary = "a table's files have different schemas",
                        .summary_zh = "表的各个文件 schema 不同",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.is_housekeeping = true}};

}  // namespace hivemend::file_schemas_differ
