#include <algorithm>

#include "rules/rule.h"
#include "schema/avro_schema.h"

namespace hivemend::avro_schema_drift {
namespace {

constexpr std::string_view kManual = R"(
With `avro.schema.literal` or `avro.schema.url`, engines take the columns from that schema and not from the metastore.

- A file that cannot be resolved against the table's schema, for a type that Avro does not promote or a missing field
  with no default, is an error. So is a schema that does not parse.
- A metastore column list that differs from the schema is a warning: tools that read only the metastore see other
  columns.

**What to do.** Give new fields a default, use only the type promotions that Avro allows, and set the schema property
again to refresh the column list.
)";

void CheckFiles(const TableCase& subject, Findings& findings) {
  const Symptoms symptoms = subject.Where([](const Symptom& each) {
    const bool of_types = each.kind == Symptom::Kind::kConversion && each.blame == Symptom::Blame::kFiles;
    return each.IsRefusal(Cause::kAvroSchema) || (of_types && each.file_sample->layout->format.serde == Serde::kAvro);
  });
  if (symptoms.empty()) return;
  Finding finding = subject.Summarise(symptoms);
  finding.cause = "files";
  finding.message =
      fmt::format("the files of {} do not resolve against the table's Avro schema", subject.Extent(finding));
  finding.evidence.Set("file_columns", ToString(symptoms[0].file_sample->truth));
  finding.next_step =
      "Give each added field a default and use only the type promotions that Avro allows, or rewrite those files.";
  findings.push_back(std::move(finding));
}

void CheckSchema(const TableCase& subject, Findings& findings) {
  if (subject.facts.avro_schema.empty()) return;
  const Fields& columns = subject.table.columns();
  const Result<AvroSchema> schema = ParseAvroSchema(subject.facts.avro_schema);
  Finding finding{.severity = schema ? Severity::kWarning : Severity::kError,
                  .next_step = "Set the schema property again, which also refreshes the column list."};
  if (!schema) {
    finding.message = schema.error().message;
    subject.AddEveryEngine(finding, Effect::kFails, "cannot load the schema");
    return findings.push_back(std::move(finding));
  }
  const auto alike = [](const Field& declared, const Field& avro) {  // Avro has no tinyint or smallint.
    return EqualsIgnoringCase(declared.name, avro.name) &&
           (Widens(declared.type, avro.type) || declared.type.IsNested());
  };
  if (columns.empty() || std::ranges::equal(columns, schema->type.children, alike)) return;
  finding.message = "the metastore's columns differ from the Avro schema that engines use";
  finding.evidence.Set("table_columns", ToString(columns)).Set("schema_columns", ToString(schema->type.children));
  findings.push_back(std::move(finding));
}

void Check(const TableCase& subject, Findings& findings) {
  CheckFiles(subject, findings);
  CheckSchema(subject, findings);
}

}  // namespace

extern const Rule kRule{.name = "avro-schema-drift",
                        .summary = "an Avro table's schema, columns and files disagree",
                        .summary_zh = "Avro 表的 schema、列和文件不一致",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.is_caused_by_ddl = true}};

}  // namespace hivemend::avro_schema_drift
