#include "rules/rule.h"

namespace hivemend::text_field_count {
namespace {

constexpr std::string_view kManual = R"(
The first 50 lines of every text file are split as the table's serde would.

- **A wrong delimiter** (error): lines have one field, and another usual delimiter would give one for each column.
  Every engine returns the whole line in the first column and NULL in the rest.
- **Ragged lines** (warning): some lines have a delimiter too many, or are broken in two by a line break inside a
  value. Their later columns are shifted.
- **More or fewer fields on every line** (note): what dropping the last column or adding one leaves behind. It is
  harmless unless the column was in the middle, which `values-shifted` looks for.

**What to do.** Set `field.delim` to the files' delimiter. For ragged lines, write with `escape.delim` or a format
that quotes.
)";

void CheckDelimiter(const TableCase& subject, Findings& findings) {
  const auto layouts = subject.Layouts([](const Layout& each) { return !each.traits.other_delimiter.empty(); });
  if (layouts.empty()) return;
  const std::string found = HiveString(layouts[0]->traits.other_delimiter);
  Finding finding = subject.About(layouts, Severity::kError);
  finding.cause = "delimiter";
  finding.message = fmt::format("the files of {} are delimited by {}, and not by {} as declared",
                                subject.Extent(finding), found, HiveString(layouts[0]->format.text.field_delimiter));
  subject.AddEveryEngine(finding, Effect::kWrongValues, "reads the whole line into the first column");
  finding.next_step =
      fmt::format("Set the serde property {} to {} on the table and its partitions, or rewrite the files.",
                  layouts[0]->format.serde == Serde::kDelimited ? "field.delim" : "separatorChar", found);
  findings.push_back(std::move(finding));
}

void CheckRagged(const TableCase& subject, Findings& findings) {
  const auto layouts =
      subject.Layouts([](const Layout& each) { return each.traits.ragged && each.traits.other_delimiter.empty(); });
  if (layouts.empty()) return;
  FileCounts counts;
  for (const Layout* layout : layouts) counts.Add(layout->counts);
  Finding finding = subject.About(layouts, Severity::kWarning);
  finding.cause = "ragged";
  finding.message = fmt::format("in {}, {} of {} sampled have a stray delimiter or line break", subject.Extent(finding),
                                Grouped(counts.lines_ragged), Count(counts.lines_sampled, "line"));
  subject.AddEveryEngine(finding, Effect::kWrongValues, "shifts the later columns of those lines");
  finding.next_step = "Have the writer escape delimiters and line breaks within values, and load those files again.";
  findings.push_back(std::move(finding));
}

void CheckWidth(const TableCase& subject, Findings& findings) {
  const std::size_t columns = subject.table.columns().size();
  const auto layouts = subject.Layouts([&](const Layout& each) {
    if (!each.HasRows() || each.format.HasSchema() || each.format.IsJson() || !each.traits.other_delimiter.empty())
      return false;
    const std::size_t fields = each.traits.schema->columns.size();
    return fields != columns && fields != each.storage->columns->fields.size() &&
           !each.format.text.last_column_takes_rest;
  });
  if (layouts.empty()) return;
  Finding finding = subject.About(layouts, Severity::kNote);
  finding.cause = "width";
  finding.message = fmt::format("lines in {} have {} for {}", subject.Extent(finding),
                                Count(layouts[0]->traits.schema->columns.size(), "field"), Count(columns, "column"));
  finding.next_step = "Nothing, if the columns that differ are the last ones.";
  findings.push_back(std::move(finding));
}

void Check(const TableCase& subject, Findings& findings) {
  if (subject.facts.kind != TableKind::kPlain) return;
  CheckDelimiter(subject, findings);
  CheckRagged(subject, findings);
  CheckWidth(subject, findings);
}

}  // namespace

extern const Rule kRule{.name = "text-field-count",
                        .summary = "lines with more or fewer fields than the table has columns",
                        .manual = kManual,
                        .check_table = Check};

}  // namespace hivemend::text_field_count
