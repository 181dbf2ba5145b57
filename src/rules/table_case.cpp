#include "rules/table_case.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <set>

#include "base/wording.h"
#include "rules/history_evidence.h"

namespace hivemend {
namespace {

constexpr std::size_t kMaxReasons = 4;

/// A few dirty values are a note only while every engine makes the same of them.
void RaiseDisagreements(Symptoms& symptoms, std::size_t first, std::size_t engines) {
  std::map<std::string, std::vector<Symptom*>> by_column;
  for (Symptom& symptom : std::span(symptoms).subspan(first)) {
    if (symptom.outcome != 0) by_column[symptom.column].push_back(&symptom);
  }
  for (const auto& [column, harmed] : by_column) {
    const bool agree = harmed.size() == engines && std::ranges::all_of(harmed, [&](const Symptom* each) {
                         return each->outcome == harmed[0]->outcome;
                       });
    for (Symptom* symptom : harmed)
      symptom->severity = std::max(symptom->severity, agree ? Severity::kNote : Severity::kWarning);
  }
}

void AddReach(const TableFacts& facts, const PartitionSet& partitions, Finding& finding) {
  std::uint64_t files = 0;
  std::uint64_t rows = 0;
  bool rows_exact = true;
  for (const std::uint32_t partition : partitions) {
    const DirectoryFacts& directory = facts.partitions[partition].directory;
    if (directory.presence == Presence::kUnknown) return;
    files += directory.files;
    rows += directory.rows;
    rows_exact = rows_exact && directory.rows_exact;
  }
  if (files > 0) finding.evidence.Set("files_there", files);
  if (files > 0 && rows_exact) finding.evidence.Set("rows_there", rows);
}

}  // namespace

TableCase::TableCase(const TableFacts& table_facts, const RuleOptions& rule_options)
    : facts(table_facts), table(table_facts.table), options(rule_options), file_samples(FindFileSamples(table_facts)) {
  for (const EngineProfile& engine : options.engines) readings.push_back(ReadTableAs(engine, table, facts.avro_schema));
  for (const FileSample& file_sample : file_samples) {
    const std::size_t first = symptoms.size();
    for (std::size_t i = 0; i < readings.size(); ++i)
      symptoms.append_range(Diagnose(facts, options.engines[i], readings[i], file_sample));
    RaiseDisagreements(symptoms, first, readings.size());
  }
  for (const Layout& layout : facts.layouts) AddMisreadValues(layout);
}

void TableCase::AddMisreadValues(const Layout& layout) {
  const auto is_of_layout = [&](const FileSample& each) { return each.layout == &layout; };
  const auto is_shifted = [&](const FileSample& each) { return is_of_layout(each) && each.reordering; };
  if (layout.misread_values.empty() || std::ranges::any_of(file_samples, is_shifted)) return;
  for (const MisreadValues& misread : layout.misread_values) {
    const auto engine = std::ranges::find(options.engines, misread.engine, &EngineProfile::name);
    if (engine == options.engines.end()) continue;
    FileSample& sample = misread_samples_.emplace_back(*std::ranges::find_if(file_samples, is_of_layout));
    sample.rows = misread.rows;
    sample.partitions = misread.partitions;
    sample.example = misread.example;
    sample.all_null = layout.all_null;
    sample.misread = &misread;
    for (Symptom& found :
         Diagnose(facts, *engine, readings[static_cast<std::size_t>(engine - options.engines.begin())], sample)) {
      if (found.outcome == 0 && found.kind != Symptom::Kind::kUnknown) continue;
      std::erase_if(symptoms, [&](const Symptom& each) {
        return each.file_sample->layout == &layout && each.kind == found.kind && each.engine == found.engine &&
               each.column == found.column && each.severity <= found.severity;
      });
      symptoms.push_back(std::move(found));
    }
  }
}

std::vector<NotChecked> TableCase::Unknowns() const {
  std::map<std::string, std::pair<std::string, Strings>> by_reason;
  for (const Symptom& symptom : symptoms) {
    if (symptom.kind != Symptom::Kind::kUnknown) continue;
    AddOnce(by_reason.try_emplace(symptom.reason, symptom.file_sample->example, Strings()).first->second.second,
            symptom.engine);
  }
  std::vector<NotChecked> lines;
  lines.reserve(by_reason.size());
  for (const auto& [reason, where] : by_reason)
    lines.push_back(
        {table.FullName(), where.first, fmt::format("in {}: {}", Listed(where.second, where.second.size()), reason)});
  return lines;
}

std::uint64_t TableCase::FilesUnjudged() const {
  std::set<const Layout*> layouts;
  for (const Symptom& symptom : symptoms) {
    if (symptom.kind == Symptom::Kind::kUnknown) layouts.insert(symptom.file_sample->layout);
  }
  std::uint64_t files = 0;
  for (const Layout* layout : layouts) files += layout->files;
  return files;
}

Symptoms TableCase::Where(const std::function<bool(const Symptom&)>& wanted) const {
  Symptoms found;
  std::ranges::copy_if(symptoms, std::back_inserter(found), wanted);
  return found;
}

void TableCase::ForEachEngine(const StorageDescriptor& storage,
                              const std::function<void(const BindingContext&)>& visit) const {
  for (std::size_t i = 0; i < readings.size(); ++i) {
    if (readings[i].Finds(storage)) visit({options.engines[i], table, readings[i], storage});
  }
}

PartitionSet TableCase::Partitions(const std::function<bool(const PartitionFacts&)>& wanted) const {
  PartitionSet found;
  for (std::uint32_t i = 0; i < facts.partitions.size(); ++i) {
    if (wanted(facts.partitions[i])) found.push_back(i);
  }
  return found;
}

std::vector<const Layout*> TableCase::Layouts(const std::function<bool(const Layout&)>& wanted) const {
  std::vector<const Layout*> found;
  for (const Layout& layout : facts.layouts) {
    if (wanted(layout)) found.push_back(&layout);
  }
  return found;
}

const PartitionSet& TableCase::InNaturalOrder() const {
  if (!natural_order_.empty()) return natural_order_;
  natural_order_.resize(facts.partitions.size());
  std::ranges::iota(natural_order_, 0U);
  std::ranges::sort(natural_order_, [&](std::uint32_t a, std::uint32_t b) {
    return strverscmp(facts.partitions[a].name.c_str(), facts.partitions[b].name.c_str()) < 0;
  });
  return natural_order_;
}

std::vector<PartitionRange> TableCase::RangesOf(const PartitionSet& partitions) const {
  constexpr std::size_t kMaxRanges = 1000;
  std::vector<PartitionRange> ranges;
  const PartitionSet& order = InNaturalOrder();
  for (std::uint32_t place = 0; place < order.size(); ++place) {
    if (!std::ranges::binary_search(partitions, order[place])) continue;
    const std::string& name = facts.partitions[order[place]].name;
    if (ranges.empty() || ranges.back().start + ranges.back().count != place) {
      if (ranges.size() == kMaxRanges) break;
      ranges.push_back({name, name, place});
    }
    ranges.back().last = name;
    ++ranges.back().count;
  }
  return ranges;
}

Finding TableCase::About(const PartitionSet& partitions, Severity severity) const {
  Finding finding{.severity = severity};
  if (options.counts_rows && severity > Severity::kNote) AddReach(facts, partitions, finding);
  if (!table.IsPartitioned()) return finding;
  finding.partition_count = partitions.size();
  if (options.lists_ranges) finding.ranges = RangesOf(partitions);
  for (std::size_t i = 0; i < std::min(partitions.size(), Finding::kMaxPartitionsNamed); ++i) {
    finding.partitions.push_back(facts.partitions[partitions[i]].name);
  }
  return finding;
}

Finding TableCase::About(const std::vector<const Layout*>& layouts, Severity severity) const {
  PartitionSet partitions;
  std::uint64_t files = 0;
  for (const Layout* layout : layouts) {
    AddTo(partitions, layout->partitions);
    files += layout->files;
  }
  Finding finding = About(partitions, severity);
  finding.path = layouts[0]->examples[0].location;
  finding.evidence.Set("files", files);
  return finding;
}

Finding TableCase::Summarise(const Symptoms& some) const {
  const Symptom& worst = *std::ranges::max_element(some, {}, &Symptom::severity);
  PartitionSet partitions;
  const FileSample* last = nullptr;
  std::map<std::string, std::pair<Effect, Strings>> engines;
  Strings columns;
  for (const Symptom& symptom : some) {
    if (symptom.severity == Severity::kNote && worst.severity != Severity::kNote) continue;
    if (std::exchange(last, symptom.file_sample) != symptom.file_sample)
      AddTo(partitions, symptom.file_sample->partitions);
    if (!symptom.column.empty()) AddOnce(columns, symptom.column);
    auto& [effect, reasons] = engines[symptom.engine];
    effect = std::max(effect, symptom.effect);
    if (reasons.size() < kMaxReasons) AddOnce(reasons, symptom.reason);
  }
  Finding finding = About(partitions, worst.severity);
  finding.columns = std::move(columns);
  finding.path = worst.file_sample->example;
  for (const auto& [engine, what] : engines) AddEngine(finding, engine, what.first, Join(what.second, "; "));
  if (options.samples && !worst.sample.empty()) finding.evidence.Set("sample", worst.sample);
  AddHistoryEvidence(*this, some, finding);
  return finding;
}

void TableCase::AddEveryEngine(Finding& finding, Effect effect, const std::string& what_it_does) const {
  for (const EngineProfile& engine : options.engines) AddEngine(finding, engine.name, effect, what_it_does);
}

std::string TableCase::Extent(const Finding& finding) const {
  if (!table.IsPartitioned()) return "the table";
  return fmt::format("{} of {}", Grouped(finding.partition_count),
                     Count(facts.partitions.size() + facts.partitions_left_out, "partition"));
}

std::string TableCase::ReorderAdvice(const FileSample& misordered) const {
  const Strings order = NamesOf(misordered.truth);
  const bool all_agree = std::ranges::all_of(file_samples, [&](const FileSample& each) {
    return !each.layout->HasRows() || SameFields(each.truth, misordered.truth);
  });
  const std::string if_meant =
      misordered.recorded == nullptr
          ? ""
          : " If the change itself was a correction, run `hivemend check --forget-history` on the table.";
  if (!all_agree)
    return "Other files are in another order, so no single column order is correct for all. `hivemend plan repair` "
           "rewrites these files." +
           if_meant;
  if (std::ranges::equal(order, NamesOf(table.columns()), EqualsIgnoringCase))
    return "Put the struct's fields back in the files' order, or rewrite the files.";
  return fmt::format("Put the columns back in the files' order ({}), or rewrite the files in the new one.{}",
                     Listed(order, 8), if_meant);
}

void AddEngine(Finding& finding, const std::string& engine, Effect effect, const std::string& what_it_does) {
  const bool worse = !finding.engines.contains(engine) || effect > finding.engines[engine];
  if (!worse) return;
  finding.engines[engine] = effect;
  finding.engine_details[engine] = what_it_does;
}

Strings EnginesOf(const Finding& finding) {
  Strings engines;
  for (const auto& [engine, effect] : finding.engines) engines.push_back(engine);
  return engines;
}

std::string Contents(const DirectoryFacts& directory) {
  if (directory.presence != Presence::kPresent)
    return directory.presence == Presence::kAbsent ? "does not exist" : "not listed";
  if (directory.files == 0) return "no files";
  return fmt::format("{}, {}{}", Count(directory.files, "file"), ByteSize(directory.bytes),
                     directory.rows_exact ? ", " + Count(directory.rows, "row") : "");
}

}  // namespace hivemend
