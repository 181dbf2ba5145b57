#include "rules/rule.h"

namespace hivemend::timestamp_ambiguous {
namespace {

constexpr std::string_view kManual = R"(
Hive and Spark shift a Parquet timestamp to UTC on writing, and other writers store the wall clock. On a cluster that
is not in UTC, files of both kinds in one table read hours apart. The intended zone cannot be proved from the files, so
a mix of physical types, of recorded writer zones, or of such writers is a note.

**What to do.** Compare a known row from each kind of file. Write the table with one engine, or run the cluster in
UTC.
)";

void FindTimestamps(const Fields& fields, Strings& forms) {
  for (const Field& field : fields) {
    if (field.type.IsTimestamp()) AddOnce(forms, field.type.encoding == Encoding::kInt96 ? "INT96" : "INT64");
    FindTimestamps(field.type.children, forms);
  }
}

std::string Convention(const Layout& layout) {
  Strings forms;
  if (layout.HasRows() && layout.format.container != Container::kOrc)
    FindTimestamps(layout.traits.schema->columns, forms);
  if (forms.empty()) return "";
  const std::string writer = Lower(layout.traits.writer);
  const bool shifts = writer.starts_with("spark") || (writer.starts_with("parquet-mr") && !writer.contains("trino"));
  const std::string& zone = layout.traits.writer_zone;
  return fmt::format("{}, {}{}", Listed(forms), shifts ? "shifted to UTC" : "as the wall clock",
                     zone.empty() ? "" : " in " + zone);
}

void Check(const TableCase& subject, Findings& findings) {
  Strings conventions;
  const auto layouts = subject.Layouts([](const Layout& each) { return !Convention(each).empty(); });
  for (const Layout* layout : layouts) AddOnce(conventions, Convention(*layout));
  if (conventions.size() < 2) return;
  Finding finding = subject.About(layouts, Severity::kNote);
  finding.message =
      fmt::format("its timestamps were written in {} ways, which can read hours apart outside UTC", conventions.size());
  finding.evidence.Set("conventions", conventions);
  finding.next_step = "Compare a known row from each kind of file.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "timestamp-ambiguous",
                        .summary = "timestamps written under different conventions",
                        .manual = kManual,
                        .check_table = Check};

}  // namespace hivemend::timestamp_ambiguous
