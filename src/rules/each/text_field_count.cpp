#include "rules/cure.h"
#include "rules/rule.h"

namespace hivemend::text_field_count {
namespace {

constexpr std::string_view kManual = R"(
The first 50 lines of every text file, or at `--depth data` all of them, are split as the table's serde would.

- **A wrong delimiter** (error): lines have one field, and another usual delimiter would give one for each column.
  Every engine returns the whole line in the first column and NULL in the rest. `LazySimpleSerDe` takes only one byte
  of a delimiter, so `||` and `þ` are wrong even where they are declared.
- **Ragged lines** (warning): some lines have a delimiter too many, or are broken in two by a line break inside a
  value. Their later columns are shifted.
- **Blank lines** (warning): each is a row of NULLs.
- **Lines that miss `input.regex`**: `RegexSerDe` makes each a row of NULLs. An error from a half, and a warning from one
  in twenty.
- **More or fewer fields on every line** (note): what dropping the last column or adding one leaves behind. It is
  harmless unless the column was in the middle, which `values-shifted` looks for.

**What to do.** Set `field.delim` to the files' delimiter, as `plan repair` does.
 For ragged lines, write with `escape.delim` or a format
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
  subject.AddEveryEngine(finding, Effect::kWrongValues,
                         layouts[0]->traits.schema->columns.size() == 1 ? "reads the whole line into the first column"
                                                                        : "misreads the columns after the first");
  const std::string& real = layouts[0]->traits.other_delimiter;
  const char* key = layouts[0]->format.serde == Serde::kDelimited ? "field.delim" : "separatorChar";
  finding.next_step =
      fmt::format("Set the serde property {} to {} on the table and its partitions, or rewrite the files.", key, found);
  if (real.size() == 1 && IsAscii(real[0])) Cure{key, real}.AddTo(finding);
  if (real.size() > 1) {
    finding.message = fmt::format("the files of {} are delimited by {}, but the serde splits at one byte, {}",
                                  subject.Extent(finding), found, HiveString(layouts[0]->format.text.field_delimiter));
    finding.next_step = fmt::format(
        "Write the files with a delimiter of one byte. Or use MultiDelimitSerDe with field.delim {}, which Trino "
        "cannot read.",
        found);
  }
  findings.push_back(std::move(finding));
}

void CheckRagged(const TableCase& subject, Findings& findings) {
  const auto layouts = subject.Layouts([](const Layout& each) {
    return each.traits.ragged && each.traits.other_delimiter.empty() && !each.traits.quoted &&
           each.format.serde != Serde::kRegex;
  });
  if (layouts.empty()) return;
  FileCounts counts;
  for (const Layout* layout : layouts) counts.Add(layout->counts);
  Finding finding = subject.About(layouts, Severity::kWarning);
  finding.cause = "ragged";
  finding.message = fmt::format("in {}, {} of {} sampled have a stray delimiter or line break", subject.Extent(finding),
                                Grouped(counts.lines_ragged), Count(counts.lines_sampled, "line"));
  subject.AddEveryEngine(finding, Effect::kWrongValues, "shifts the later columns of those lines");
  finding.next_step =
      "Have the writer escape or drop delimiters and line breaks within values, as Sqoop's --hive-drop-import-delims "
      "does, and load those files again. Quotes do not protect a line break.";
  findings.push_back(std::move(finding));
}

void CheckBlankLines(const TableCase& subject, Findings& findings) {
  const auto layouts =
      subject.Layouts([](const Layout& each) { return each.traits.has_blank_lines && !each.format.IsJson(); });
  if (layouts.empty()) return;
  Finding finding = subject.About(layouts, Severity::kWarning);
  finding.cause = "blank";
  finding.message = fmt::format("files in {} have blank lines", subject.Extent(finding));
  subject.AddEveryEngine(finding, Effect::kExtraRows, "returns a row with no values for each");
  finding.next_step = "Remove the blank lines when loading.";
  findings.push_back(std::move(finding));
}

void CheckPattern(const TableCase& subject, Findings& findings) {
  const Symptoms refused = subject.Where([](const Symptom& each) {
    return each.IsRefusal(Cause::kSerde) && each.file_sample->layout->format.serde == Serde::kRegex;
  });
  if (!refused.empty()) {
    Finding finding = subject.Summarise(refused);
    finding.cause = "groups";
    finding.message = refused[0].reason;
    finding.next_step = refused[0].advice;
    return findings.push_back(std::move(finding));
  }
  const auto layouts =
      subject.Layouts([](const Layout& each) { return each.traits.ragged && each.format.serde == Serde::kRegex; });
  if (layouts.empty()) return;
  FileCounts counts;
  for (const Layout* layout : layouts) counts.Add(layout->counts);
  const std::uint64_t one_in = counts.lines_sampled / std::max<std::uint64_t>(counts.lines_ragged, 1);
  Finding finding = subject.About(layouts, one_in <= 2    ? Severity::kError
                                           : one_in <= 20 ? Severity::kWarning
                                                          : Severity::kNote);
  finding.cause = "pattern";
  finding.message = fmt::format("in {}, {} of {} sampled do not match input.regex", subject.Extent(finding),
                                Grouped(counts.lines_ragged), Count(counts.lines_sampled, "line"));
  subject.AddEveryEngine(finding, Effect::kNulls, "returns a row of NULLs for each");
  finding.next_step = "Change the serde property input.regex so that it matches each line from its start to its end.";
  findings.push_back(std::move(finding));
}

void CheckWidth(const TableCase& subject, Findings& findings) {
  const std::size_t columns = subject.table.columns().size();
  const auto layouts = subject.Layouts([&](const Layout& each) {
    if (!each.HasRows() || each.format.HasSchema() || each.format.IsJson() || !each.traits.other_delimiter.empty() ||
        each.traits.quoted || each.format.serde == Serde::kRegex)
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
  CheckBlankLines(subject, findings);
  CheckPattern(subject, findings);
  CheckWidth(subject, findings);
}

}  // namespace

extern const Rule kRule{.name = "text-field-count",
                        .summary = "lines with more or fewer fields than the table has columns",
                        .summary_zh = "行的字段数多于或少于表的列数",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.finds_more_in_data = true}};

}  // namespace hivemend::text_field_count
