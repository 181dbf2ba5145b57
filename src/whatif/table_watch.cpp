#include "whatif/table_watch.h"

#include "sql/ddl_text.h"
#include "whatif/alternatives.h"
#include "whatif/sample_row.h"

namespace hivemend {

TableWatch::TableWatch(SimulatedCatalog& simulated, SimulatedTable& subject, std::optional<Strings> only,
                       const Rules& rules, RuleOptions options, bool is_new)
    : simulated_(&simulated), subject_(&subject), only_(std::move(only)), rules_(&rules), options_(std::move(options)) {
  options_.counts_rows = true;
  if (!is_new) before_ = Examine();
}

bool TableWatch::CascadeWouldDo(const AlterTable& alter, const Renames& renames) {
  if (alter.cascade || subject_->partitions.empty() || WithCascade(alter).empty()) return false;
  const std::vector<Partition> kept = subject_->partitions;
  Cascade(*subject_);
  const bool harmless = !AnyAlarm(Worsened(before_.findings, renames, Examine().findings));
  subject_->partitions = kept;
  return harmless;
}

void TableWatch::AdviseOnColumns(const AlterTable& alter, const Renames& renames, Findings& worse, Findings& of_text) {
  const bool advises_cascade = std::ranges::contains(of_text, "alter-without-cascade", &Finding::rule);
  if (!alter.partition.empty() || (!AnyAlarm(worse) && !advises_cascade)) return;
  const bool cascade = CascadeWouldDo(alter, renames);
  const std::string alternative =
      cascade ? WithCascade(alter) : ViewInstead(before_.facts.table, subject_->table, renames);
  for (Findings* findings : {&worse, &of_text}) {
    for (Finding& finding : *findings) {
      if (findings == &worse ? finding.severity == Severity::kNote : finding.rule != "alter-without-cascade" || cascade)
        continue;
      if (TraitsOf(finding.rule).judges_whole_table) continue;
      finding.alternative = alternative;
      finding.next_step = cascade ? "Run it in Hive, with CASCADE."
                                  : "This cannot be done safely in the metastore alone. Leave the table as it is and "
                                    "give readers a view, or rewrite its files.";
    }
  }
}

void TableWatch::AdviseOnOthers(const Statement& statement, const Script& script, Finding& finding) const {
  const Table& before = before_.facts.table;
  const Table& after = subject_->table;
  const auto* alter = statement.If<AlterTable>();
  const bool was_split = before_.facts.split_path.has_value();
  const bool is_split =
      !after.spark_path.empty() && simulated_->Identity(after.spark_path) != simulated_->Identity(after.location);
  if (is_split && !was_split && statement.If<Insert>() == nullptr &&
      TraitsOf(finding.rule).is_cured_by_repointing_path) {
    finding.alternative = RepointPath(after);
    finding.next_step = "Right after this statement, set Spark's `path` to the table's own location, in Hive.";
  } else if (alter != nullptr && alter->partition.empty() && std::holds_alternative<SetFormat>(alter->change) &&
             !script.PlaceOf(alter->change_at).text.empty()) {
    finding.alternative = CopyInstead(before, script.Slice(alter->change_at));
    finding.next_step =
        "The statement does not convert the files. Create a new table in that format, and copy the rows into it.";
  }
}

Findings TableWatch::Finish(const Statement& statement, const Script& script, const Renames& renames,
                            Findings& of_text) {
  const Examination after = Examine();
  Findings worse = Worsened(before_.findings, renames, after.findings);
  for (Finding& finding : worse) {
    finding.place = script.PlaceOf(statement.ActionAt());
    if (finding.severity == Severity::kNote) continue;
    if (options_.samples) AddSampleRow(finding, before_.facts, after.facts, options_.engines);
    AdviseOnOthers(statement, script, finding);
  }
  if (const auto* alter = statement.If<AlterTable>(); alter != nullptr && alter->ChangesColumns())
    AdviseOnColumns(*alter, renames, worse, of_text);
  return worse;
}

}  // namespace hivemend
