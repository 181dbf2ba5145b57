#include "engines/admission.h"
#include "rules/rule.h"

namespace hivemend::text_encoding {
namespace {

constexpr std::string_view kManual = R"(
Engines read text as UTF-8 unless the table sets `serialization.encoding`, which Hive, Spark and Presto obey and Trino
does not. Bytes that are read in another encoding than their own come back as replacement characters or as the wrong
letters, and filters and joins on them match nothing. It is a warning, or a note if only one line has invalid bytes.

**What to do.** Convert the files to UTF-8, as with `iconv`, and remove `serialization.encoding`.
)";

void Report(const TableCase& subject, TextBytes bytes, Findings& findings) {
  const auto layouts = subject.Layouts([&](const Layout& each) { return each.traits.bytes == bytes; });
  if (layouts.empty()) return;
  FileCounts counts;
  for (const Layout* layout : layouts) counts.Add(layout->counts);
  Finding finding = subject.About(layouts, Severity::kNote);
  subject.ForEachEngine(*layouts[0]->storage, [&](const BindingContext& context) {
    const FileFormat format = FormatAsRead(context);
    if (context.reading.refusal ||
        (bytes != TextBytes::kInvalid && format.text.charset.empty() == (bytes == TextBytes::kUtf8UnderOtherCharset)))
      return;
    const bool fails = OnJsonLines(context.engine, format, layouts[0]->traits) == Reaction::kFails;
    AddEngine(finding, context.engine.name, fails ? Effect::kFails : Effect::kWrongValues,
              fmt::format("reads the bytes as {}, and {}", format.text.charset.empty() ? "UTF-8" : format.text.charset,
                          fails ? "fails" : "returns other characters"));
    if (fails || counts.lines_misencoded != 1) finding.RaiseTo(Severity::kWarning);
  });
  if (finding.engines.empty()) return;
  const std::string& declared = layouts[0]->format.text.charset;
  const std::string extent = subject.Extent(finding);
  finding.next_step = "Convert the files to UTF-8, and remove serialization.encoding if it is set.";
  if (bytes == TextBytes::kInvalid) {
    finding.cause = "invalid";
    finding.message =
        fmt::format("in {}, {} bytes that are not {}", extent,
                    counts.lines_misencoded == 1 ? "a line has" : "lines have", declared.empty() ? "UTF-8" : declared);
    if (declared.empty())
      finding.next_step +=
          " If Trino never reads the table, you can set that serde property to the files' encoding instead.";
  } else if (bytes == TextBytes::kInDeclaredCharset) {
    finding.cause = "ignored";
    finding.message =
        fmt::format("the text of {} is in {}, and not every engine obeys serialization.encoding", extent, declared);
  } else {
    finding.cause = "utf-8";
    finding.message = fmt::format("the text of {} is UTF-8, but serialization.encoding is {}", extent, declared);
    finding.next_step = "Set serialization.encoding to UTF-8 where all files are.";
  }
  findings.push_back(std::move(finding));
}

void Check(const TableCase& subject, Findings& findings) {
  for (const TextBytes bytes : {TextBytes::kInvalid, TextBytes::kInDeclaredCharset, TextBytes::kUtf8UnderOtherCharset})
    Report(subject, bytes, findings);
}

}  // namespace

extern const Rule kRule{.name = "text-encoding",
                        .summary = "text that an engine reads in another encoding than its own",
                        .summary_zh = "引擎用错误的编码读取文本",
                        .manual = kManual,
                        .check_table = Check};

}  // namespace hivemend::text_encoding
