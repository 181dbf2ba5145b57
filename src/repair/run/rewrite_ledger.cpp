#include "repair/run/rewrite_ledger.h"

namespace hivemend {

bool MakesCopies(const StepType* type) { return type == &step_type::kRewriteFiles || type == &step_type::kStageFiles; }

bool ReplacesFiles(const StepType* type) {
  return type == &step_type::kReplaceFiles || type == &step_type::kRetireFiles;
}

RewriteLedger RewriteLedger::Of(const JournalEntries& entries, const StepType& copying) {
  RewriteLedger ledger;
  for (const JournalEntry& entry : entries) {
    const bool is_copy = entry.type == &copying;
    if (!entry.done || entry.to.empty() || (!is_copy && !ReplacesFiles(entry.type))) continue;
    for (const std::string& item : entry.items) (is_copy ? ledger.copies : ledger.replaced)[item] = entry.to;
  }
  for (const auto& [location, copy] : ledger.copies) ledger.sources.merge(ledger.SourcesOf(location));
  return ledger;
}

Result<RewriteLedger> RewriteLedger::Read(const RunContext& context, const PlannedTable& table) {
  return context.journal.Entries(context.run.id, table.name).transform([](const JournalEntries& entries) {
    return Of(entries);
  });
}

Parameters RewriteLedger::SourcesOf(const std::string& location) const {
  const State& copy = copies.at(location);
  Parameters marks{{location, std::string(Lookup(copy, state::kSource))}};
  for (const auto& [name, mark] : MergedIn(copy)) marks[JoinPath(ParentPath(location), name)] = mark;
  return marks;
}

bool RewriteLedger::IsOurs(const InventoryItem& file) const {
  const auto found = replaced.find(file.suffix);
  return found != replaced.end() && Lookup(found->second, state::kReplacement) == FileMark(file);
}

State RewriteLedger::Recounted(State state, const Inventory& files) const {
  Tally tally;
  std::optional<std::int64_t> rows = 0;
  for (const InventoryItem& file : files) {
    tally.Add({1, file.size});
    const auto copy = copies.find(file.suffix);
    const std::optional<std::int64_t> own =
        copy == copies.end() ? std::nullopt : ParseInteger(Lookup(copy->second, state::kRows));
    rows = rows && own ? std::optional(*rows + *own) : std::nullopt;
  }
  if (state.empty() || tally.files == 0) return state;
  state["parameter:numFiles"] = std::to_string(tally.files);
  Parameters counts{{"totalSize", std::to_string(tally.bytes)}};
  if (rows) counts["numRows"] = std::to_string(*rows);
  for (const auto& [name, number] : counts) {
    state[state::kParameter + name] = number;
    const auto of_spark = state.find("parameter:spark.sql.statistics." + name);
    if (of_spark != state.end()) of_spark->second = number;
  }
  return state;
}

}  // namespace hivemend
