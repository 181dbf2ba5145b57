#include <algorithm>

#include "engines/json_value.h"
#include "engines/time_text.h"
#include "rules/cure.h"
#include "rules/rule.h"

namespace hivemend::type_mismatch {
namespace {

constexpr std::string_view kManual = R"(
`CHANGE COLUMN` alters a type and no file. Engines differ widely in what they then convert: a Parquet int read as
decimal(9,2) fails in Hive, and turns 7 into 0.07 in Spark 2.4 and Trino 434.

Where harm depends on the values, as in bigint to int, the first rows of some files are read through the engine's
conversion, and so are the lowest and highest numbers in every footer, or at `--depth data` all values.
It is an error if any is harmed, and a note if none is. In text, values that do not parse are an error
when they are half of a column, or when one in twenty is a valid number too large for the type, and a warning
from a third. Fewer are dirty data: a note, or a warning if the chosen engines return different things for them.

A conversion that `SELECT *` survives is a warning if it breaks a query that filters on the column.

**What to do.** Declare the type that the files have, or have [`plan repair`](../rewriting.md#repairs-that-rewrite)
rewrite the old files in the new type.
)";

/// The pattern that reads the text of a misread timestamp, if it is ISO 8601 in UTC or with no zone.
std::string TimestampFormatFor(const TableCase& subject, const Symptom& symptom) {
  const FileSample& sample = *symptom.file_sample;
  const Serde serde = sample.layout->format.serde;
  const std::optional<std::size_t> column = FindField(subject.table.columns(), symptom.column);
  const std::optional<std::size_t> field = FindField(sample.truth, symptom.source);
  if ((serde != Serde::kDelimited && serde != Serde::kJson) || !column || !field ||
      !subject.table.columns()[*column].type.IsTimestamp())
    return "";
  for (const char* format : {"yyyy-MM-dd'T'HH:mm:ss", "yyyy-MM-dd'T'HH:mm:ss'Z'", "yyyy-MM-dd'T'HH:mm:ss.SSS",
                             "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'", "yyyy/MM/dd HH:mm:ss"}) {
    const auto fits = [&](const Values& row) {
      return *field < row.size() &&
             ParseByFormats(JsonScalarText(ToString(row[*field])), {format}).value_or(std::nullopt);
    };
    if (std::ranges::any_of(sample.rows, fits)) return format;
  }
  return "";
}

void Check(const TableCase& subject, Findings& findings) {
  const Symptoms symptoms = subject.Where([](const Symptom& each) {
    const bool of_types = each.kind == Symptom::Kind::kConversion && each.blame == Symptom::Blame::kFiles;
    return of_types && each.file_sample->layout->format.serde != Serde::kAvro;
  });
  if (symptoms.empty()) return;
  Finding finding = subject.Summarise(symptoms);
  const bool harmless = std::ranges::all_of(
      symptoms, [](const Symptom& each) { return each.severity == Severity::kNote && each.outcome == 0; });
  if (harmless) finding.engines.clear();
  finding.message = fmt::format(
      "the files of {} hold {} {}", subject.Extent(finding), Listed(finding.columns),
      harmless ? "in a type other than the declared one" : "in a form that the declared type does not read");
  const FileSchema& schema = *symptoms[0].file_sample->layout->traits.schema;
  finding.evidence.Set("table_columns", ToString(subject.table.columns()));
  if (symptoms[0].file_sample->layout->format.HasSchema())
    finding.evidence.Set("file_columns", ToString(schema.columns));
  finding.next_step = "Declare the type that the files have, or rewrite those files in the declared type.";
  if (const std::string format = TimestampFormatFor(subject, symptoms[0]); !format.empty()) {
    finding.next_step = fmt::format(
        "Set the serde property timestamp.formats to \"{}\", or write times as yyyy-MM-dd HH:mm:ss.", format);
    Cure{"timestamp.formats", format}.AddTo(finding);
  }
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "type-mismatch",
                        .summary = "a file's type that an engine fails on, nulls or rescales",
                        .summary_zh = "文件中的类型与表不符，引擎报错、返回 NULL 或改变数值",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.is_caused_by_ddl = true, .finds_more_in_data = true}};

}  // namespace hivemend::type_mismatch
