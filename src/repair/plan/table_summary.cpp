#include "repair/plan/table_summary.h"

#include <algorithm>

#include "model/location.h"
#include "model/partition_name.h"
#include "repair/preconditions.h"
#include "repair/proof/sample_rows.h"
#include "sql/ddl_text.h"
#include "sql/quoting.h"

namespace hivemend {
namespace {

constexpr std::size_t kPartitionsVerified = 3;

/// What is said where the model finds no fault. It is "right" only if the model was given no guess.
std::string WordsForSound(const TablePlanner& planner) {
  if (planner.scanned.depth < Depth::kFooters) return "not known, since no file was read";
  if (!planner.IncompleteScanReason().empty()) return "not known, since not all could be read";
  if (planner.GradeOfOrders() == Grade::kSuspected) return "not known, since the order of some files is not proved";
  return std::string(planner.RestsOnOverrides() ? kReadsAsStated : kReadsRight);
}

std::string ReadsIn(const std::vector<const Finding*>& findings, const std::string& engine, const std::string& sound) {
  Strings harms;
  for (const Finding* finding : findings) {
    const auto effect = finding->engines.find(engine);
    if (finding->severity == Severity::kNote || effect == finding->engines.end()) continue;
    const std::string extent =
        finding->partition_count == 0 ? "" : " in " + Count(finding->partition_count, "partition");
    AddOnce(harms, fmt::format("{}{} ({})", ReplaceAll(NameOf(effect->second), "-", " "), extent,
                               finding->engine_details.at(engine)));
  }
  return harms.empty() ? sound : Join(harms, "; ");
}

/// Hive, Spark and Trino all take this, but for a name that needs quotes.
std::string FromClause(const Table& table, const std::string& partition) {
  Strings terms;
  for (const PartitionValue& part : partition.empty() ? std::vector<PartitionValue>() : ParsePartitionName(partition)) {
    const Type& type = table.keys().at(std::min(terms.size(), table.keys().size() - 1)).type;
    const std::string value = type.IsNumber() && ParseDouble(part.value)
                                  ? part.value
                                  : (type.kind == Kind::kDate ? "DATE " : "") + HiveString(part.value);
    terms.push_back(PlainOrQuoted(part.key) + " = " + value);
  }
  return fmt::format("FROM {}.{}{}{}", PlainOrQuoted(table.database), PlainOrQuoted(table.name),
                     terms.empty() ? "" : " WHERE ", Join(terms, " AND "));
}

/// Those of the misread columns that the files are seen to have values of.
Strings FilledColumns(const TablePlanner& planner, std::uint32_t partition) {
  const TableFacts& facts = planner.current.facts;
  Strings columns;
  for (const Layout& layout : facts.layouts) {
    if (!layout.known) continue;
    const Strings& owners = layout.known->owners;
    if (layout.samples.empty() || !std::ranges::binary_search(layout.partitions, partition) ||
        !IsWithin(layout.samples[0].example, facts.LocationOf(partition)))
      continue;
    const Values& row = layout.samples[0].rows.at(0);
    for (std::size_t i = 0; i < std::min(row.size(), owners.size()); ++i) {
      const std::string name = Lower(owners[i]);
      const bool misread =
          std::ranges::any_of(planner.found, [&](const Finding& finding) { return Contains(finding.columns, name); });
      if (misread && !row[i].IsNull() && ToString(row[i]) != layout.format.text.null_text &&
          FindField(facts.table.columns(), name))
        AddOnce(columns, name);
    }
  }
  return columns;
}

std::vector<Verification> VerificationsOf(const TablePlanner& planner) {
  const TableFacts& facts = planner.current.facts;
  const Table& table = facts.table;
  std::set<std::string> touched;
  for (const PlanStep& step : planner.steps) {
    for (const Change& change : step.changes) touched.insert_range(change.items);
  }
  std::vector<Verification> checks{
      {fmt::format("DESCRIBE {}.{}", PlainOrQuoted(table.database), PlainOrQuoted(table.name)),
       "the columns " + Join(NamesOf(table.columns()), ", ")}};
  std::size_t verified = 0;
  for (std::uint32_t i = 0; i < facts.partitions.size() && verified < kPartitionsVerified; ++i) {
    const PartitionFacts& partition = facts.partitions[i];
    const bool shown =
        (touched.contains("") || touched.contains(partition.name)) && !planner.current.harms.contains(partition.name);
    if (!shown || partition.directory.files == 0 || partition.name.contains(kDefaultPartition)) continue;
    ++verified;
    const TextOptions text = DeclaredFormat(table, *partition.storage).text;
    const bool exact = partition.directory.rows_exact && text.header_lines + text.footer_lines == 0;
    const std::string from = FromClause(table, partition.name);
    if (exact || partition.directory.rows > 0)
      checks.push_back({"SELECT count(*) " + from, exact ? std::to_string(partition.directory.rows) : "more than 0"});
    for (const std::string& column : FilledColumns(planner, i))
      checks.push_back({fmt::format("SELECT count({}) {}", PlainOrQuoted(column), from), "more than 0"});
  }
  return checks;
}

void AddSampleVerification(TablePlanner& planner, std::vector<Verification>& checks) {
  const Json row = RowBeforeAndAfter(planner.draft, PointersTo(planner.steps));
  if (row.IsNull()) return;
  checks.push_back({"SELECT * " + FromClause(planner.current.facts.table, row["partition"].AsString()),
                    "among its rows, " + row["engines"].Items().at(0)["after"].Dump()});
}

}  // namespace

PlannedTable Summarised(TablePlanner& planner) {
  PlannedTable table = planner.planned;
  std::vector<const Finding*> before;
  std::vector<const Finding*> after;
  for (const Finding& finding : planner.current.findings) after.push_back(&finding);
  for (const Finding& finding : planner.found) {
    before.push_back(&finding);
    if (!planner.Remains(finding)) {
      table.fixes.push_back(finding.rule + ": " + finding.message);
    } else if (!std::ranges::contains(planner.first_findings, finding.id, &Finding::id) && finding.columns.empty()) {
      after.push_back(&finding);  // The model has no eye for it.
    }
    if (planner.Remains(finding) && finding.severity > Severity::kNote) AddOnce(table.remaining, finding.rule);
  }
  for (const Finding* finding : after) {
    if (finding->severity > Severity::kNote) AddOnce(table.remaining, finding->rule);
  }
  const std::string sound = WordsForSound(planner);
  for (const EngineProfile& engine : planner.draft.options().engines)
    table.reads.push_back({engine.name, ReadsIn(before, engine.name, sound), ReadsIn(after, engine.name, sound)});
  table.consumers = planner.context.lineage.ConsumersOf(table.name);
  table.verifications = VerificationsOf(planner);
  if (planner.draft.options().samples) AddSampleVerification(planner, table.verifications);
  AddPreconditions(planner.scanned, table.preconditions);
  if (!table.renamed_to.empty()) table.preconditions.table[state::kName] = table.name;
  return table;
}

}  // namespace hivemend
