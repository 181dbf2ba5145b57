#include "rules/rule.h"

namespace hivemend::text_quoted {
namespace {

constexpr std::string_view kManual = R"(
`ROW FORMAT DELIMITED` knows nothing of quotes. Over CSV whose values are in quotes, every engine returns strings with
their quotes and quoted numbers as NULL, and splits a value that holds the delimiter. It is an error when numbers or
times are in quotes, when nearly all text is and in more than one column, or when a line has its columns only if
quotes are obeyed.

**What to do.** Use `org.apache.hadoop.hive.serde2.OpenCSVSerde`, which returns every column as a string. Or write the
files without quotes.
)";

void Check(const TableCase& subject, Findings& findings) {
  const auto layouts =
      subject.Layouts([](const Layout& each) { return each.traits.quoted && each.traits.other_delimiter.empty(); });
  if (layouts.empty()) return;
  Finding finding = subject.About(layouts, Severity::kError);
  finding.message =
      fmt::format("values in {} are in quotes, which LazySimpleSerDe does not remove", subject.Extent(finding));
  subject.AddEveryEngine(
      finding, Effect::kWrongValues,
      "keeps the quotes in strings, reads quoted numbers as NULL, and splits at delimiters within quotes");
  finding.next_step =
      "Set the serde to org.apache.hadoop.hive.serde2.OpenCSVSerde, which returns every column as a string. Or write "
      "the files without quotes.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "text-quoted",
                        .summary = "quoted CSV under a serde that does not remove quotes",
                        .summary_zh = "CSV 带引号，而 serde 不会去掉引号",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.grouping = Grouping::kByRule}};

}  // namespace hivemend::text_quoted
