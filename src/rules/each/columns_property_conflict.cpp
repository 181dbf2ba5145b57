#include "rules/causes.h"
#include "rules/rule.h"

namespace hivemend::columns_property_conflict {
namespace {

constexpr std::string_view kManual = R"(
Some tools store `columns` and `columns.types` as parameters, where later DDL does not update them. As table
parameters they override the table's columns in Hive 1.2, and in Spark 2.4 for tables that it reads through a Hive
serde: an error when one of those is chosen and reads wrongly. As serde parameters every engine overwrites them: a
note.

**What to do.** [`plan repair`](../runbooks.md#second-column-lists) removes both parameters.)";

void Report(const TableCase& subject, const Parameters& parameters, const Symptoms& symptoms, std::string_view where,
            Findings& findings) {
  const std::optional<Fields> rival = ColumnsProperty(parameters, subject.table.columns());
  if (!rival || SameFields(*rival, subject.table.columns())) return;
  Finding finding = symptoms.empty() ? Finding() : subject.Summarise(symptoms);
  if (where == cause::kTableParameter) {
    subject.ForEachEngine(*subject.table.storage, [&](const BindingContext& context) {
      if (!context.reading.decoding_columns) return;
      AddEngine(finding, context.engine.name, Effect::kWrongValues,
                "decodes rows with the columns from those parameters");
      finding.RaiseTo(Severity::kWarning);
    });
  }
  finding.cause = where;
  finding.message =
      fmt::format("the {} parameters hold a second column list that differs from the table's columns", where);
  finding.evidence.Set("table_columns", ToString(subject.table.columns())).Set("parameter_columns", ToString(*rival));
  finding.next_step = where == cause::kTableParameter
                          ? fmt::format("ALTER TABLE {} UNSET TBLPROPERTIES IF EXISTS ('columns', 'columns.types')",
                                        HiveName(subject.table))
                          : "Remove `columns` and `columns.types` from the serde's parameters.";
  findings.push_back(std::move(finding));
}

void Check(const TableCase& subject, Findings& findings) {
  if (subject.facts.kind != TableKind::kPlain) return;
  Report(subject, subject.table.parameters,
         subject.Where([](const Symptom& each) { return each.blame == Symptom::Blame::kColumnsProperty; }),
         cause::kTableParameter, findings);
  Report(subject, subject.table.storage->serde_parameters, {}, cause::kSerdeParameter, findings);
}

}  // namespace

extern const Rule kRule{.name = "columns-property-conflict",
                        .summary = "`columns` or `columns.types` parameters contradict the table's columns",
                        .summary_zh = "`columns` 或 `columns.types` 参数与表的列矛盾",
                        .manual = kManual,
                        .depth = Depth::kMetastore,
                        .check_table = Check,
                        .traits = {.is_caused_by_ddl = true}};

}  // namespace hivemend::columns_property_conflict
