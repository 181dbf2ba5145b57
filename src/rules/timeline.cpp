#include "rules/timeline.h"

#include <algorithm>
#include <span>

#include "base/wording.h"
#include "rules/analysis/column_changes.h"
#include "rules/registry.h"

namespace hivemend {
namespace {

constexpr std::size_t kMaxOwnEvents = 30;
constexpr std::size_t kMaxLayoutsShown = 10;
constexpr std::size_t kMaxTablesWithIt = 20;

void AddFileEvents(const TableFacts& facts, std::vector<TableEvent>& events) {
  const std::string table = facts.table.FullName();
  for (const Layout& layout : std::span(facts.layouts).first(std::min(facts.layouts.size(), kMaxLayoutsShown))) {
    if (layout.newest == 0) continue;
    const std::shared_ptr<const FileSchema>& schema = layout.traits.schema;
    const std::string kind = fmt::format("{}{}{}", NameOf(layout.format),
                                         !schema         ? ""
                                         : schema->named ? " (" + Listed(NamesOf(schema->columns), 8) + ")"
                                                         : " with " + Count(schema->columns.size(), "field"),
                                         layout.traits.writer.empty() ? "" : ", by " + layout.traits.writer);
    events.push_back({layout.oldest, table,
                      fmt::format("{} written: {}",
                                  layout.files == 1                ? "a file"
                                  : layout.oldest == layout.newest ? Count(layout.files, "file")
                                                                   : "first of " + Count(layout.files, "file"),
                                  kind)});
    if (layout.newest > layout.oldest) events.push_back({layout.newest, table, "last of those written: " + kind});
  }
  if (facts.split_path && facts.split_path->directory.newest > 0)
    events.push_back({facts.split_path->directory.newest, table, "last file written under Spark's `path`"});
}

/// The harmed partition whose files are the oldest.
const PartitionFacts* FirstBad(const TableCase& subject, const Findings& alarms) {
  PartitionSet bad;
  const FileSample* last = nullptr;
  for (const Symptom& symptom : subject.symptoms) {
    if (symptom.severity > Severity::kNote && std::exchange(last, symptom.file_sample) != symptom.file_sample)
      AddTo(bad, symptom.file_sample->partitions);
  }
  Strings named;
  for (const Finding& finding : alarms) named.append_range(finding.partitions);
  AddTo(bad, subject.Partitions(
                 [&](const PartitionFacts& each) { return each.name.empty() || Contains(named, each.name); }));
  if (bad.empty()) return nullptr;
  return &subject.facts.partitions[std::ranges::min(bad, {}, [&](std::uint32_t i) {
    const std::int64_t newest = subject.facts.partitions[i].directory.newest;
    return newest == 0 ? INT64_MAX : newest;
  })];
}

TableEvent EventOfChange(const TableFacts& facts, std::size_t era) {
  const ColumnEra& after = facts.history->eras[era];
  const std::string what = ChangeWords(facts.history->eras, era);
  if (after.changed_at > 0) return {after.changed_at, facts.table.FullName(), "columns changed: " + what, true};
  return {after.from, facts.table.FullName(),
          fmt::format("columns changed since {}: {}", Timestamp{facts.history->eras[era - 1].until}.ToString(), what),
          true};
}

/// When the oldest of the files that are misread was written. Later files may lie beside it.
std::int64_t FirstBadWrite(const TableCase& subject, const PartitionFacts* first_bad) {
  std::int64_t written = first_bad == nullptr ? 0 : first_bad->directory.newest;
  for (const Symptom& symptom : subject.symptoms) {
    const Layout& layout = *symptom.file_sample->layout;
    if (symptom.severity > Severity::kNote && layout.samples.size() < 2) written = std::min(written, layout.oldest);
  }
  return written;
}

/// The recorded change that the misread files predate: the first that moved columns, or else that did more than add.
std::optional<std::size_t> HarmfulChange(const TableCase& subject) {
  const auto harmed = std::ranges::find_if(subject.symptoms, [](const Symptom& each) {
    return each.severity > Severity::kNote && each.file_sample->recorded != nullptr;
  });
  if (harmed == subject.symptoms.end()) return std::nullopt;
  const ColumnEras& eras = subject.facts.history->eras;
  std::optional<std::size_t> found;
  for (std::size_t era = harmed->file_sample->layout->written_under.value_or({}).era + 1; era < eras.size(); ++era) {
    const ColumnChanges changes = ColumnChanges::Between(eras[era - 1].columns->fields, eras[era].columns->fields);
    if (changes.shifts && harmed->kind == Symptom::Kind::kMisbound) return era;
    if (!found && !changes.OnlyAppends()) found = era;
  }
  return found;
}

/// Files and metastore came to disagree when the later of the two changed. Other faults lie in the files alone.
void FindBreak(const TableCase& subject, const Findings& alarms, const PartitionFacts* first_bad, Timeline& timeline) {
  const bool by_ddl =
      std::ranges::any_of(alarms, [](const Finding& each) { return TraitsOf(each.rule).is_caused_by_ddl; });
  const std::int64_t written = FirstBadWrite(subject, first_bad);
  const auto altered =
      std::ranges::find_if(timeline.events, [&](const TableEvent& each) { return each.alters && each.at >= written; });
  if (const std::optional<std::size_t> era = HarmfulChange(subject)) {
    const TableEvent change = EventOfChange(subject.facts, *era);
    timeline.broke_at = change.at;
    timeline.broke_by = change.what;
  } else if (by_ddl && altered != timeline.events.end()) {
    timeline.broke_at = altered->at;
    timeline.broke_by = "the first change on record after its oldest bad files: " + altered->what;
  } else if (written > 0) {
    timeline.broke_at = written;
    timeline.broke_by = by_ddl ? "its oldest bad files were written, after the last change on record; an edit of the "
                                 "database leaves no record"
                               : "its oldest bad files were written";
  }
}

std::vector<TableEvent> LoggedEvents(const CatalogHistory& history) {
  std::vector<TableEvent> events;
  for (const MetastoreEvent& event : history.events) {
    const bool only_counts = event.alters_table && event.is_load;
    events.push_back({event.at, event.table,
                      fmt::format("metastore event {}{}", event.type, only_counts ? ", of statistics" : ""),
                      event.alters_table && !event.is_load});
  }
  return events;
}

}  // namespace

std::string EventWords(const MetastoreEvent& event) {
  if (!event.change) return event.type;
  const auto& [before, after] = *event.change;
  Strings parts{ColumnChanges::Between(before.columns(), after.columns()).Words()};
  if (before.FullName() != after.FullName()) parts.push_back("renamed from " + before.FullName());
  if (before.location != after.location) parts.emplace_back("changed the location");
  std::erase(parts, "");
  return parts.empty() ? event.type : event.type + ": " + Join(parts, "; ");
}

Timeline TimelineOf(const TableCase& subject, const Findings& findings, const CatalogHistory& history,
                    const std::vector<TableEvent>& more) {
  const std::string table = subject.table.FullName();
  Timeline timeline{.events = more, .has_metastore_events = !history.events.empty()};
  const auto is_own = [&](const TableEvent& event) { return EqualsIgnoringCase(event.table, table); };
  std::ranges::copy_if(history.stamps, std::back_inserter(timeline.events), is_own);
  // Loads make most events, and only the latest of them are worth showing.
  const std::vector<TableEvent> logged = LoggedEvents(history);
  for (std::size_t loads = 0; const TableEvent& event : logged) {
    if (is_own(event) && (event.alters || ++loads <= kMaxOwnEvents)) timeline.events.push_back(event);
  }
  for (std::size_t era = 1; subject.facts.history && era < subject.facts.history->eras.size(); ++era)
    timeline.events.push_back(EventOfChange(subject.facts, era));
  AddFileEvents(subject.facts, timeline.events);
  std::ranges::stable_sort(timeline.events, {}, &TableEvent::at);

  Findings alarms = findings;
  std::erase_if(alarms, [&](const Finding& each) { return each.severity == Severity::kNote || each.table != table; });
  if (alarms.empty()) return timeline;
  const PartitionFacts* first_bad = FirstBad(subject, alarms);
  if (first_bad != nullptr) timeline.first_bad_partition = first_bad->name;
  FindBreak(subject, alarms, first_bad, timeline);

  return timeline;
}

std::vector<TableEvent> ChangedWith(const std::string& table, std::int64_t at, const std::vector<TableEvent>& stamps,
                                    const CatalogHistory& history) {
  const auto distance = [&](const TableEvent& event) { return std::abs(event.at - at); };
  const std::vector<TableEvent> logged = LoggedEvents(history);
  std::vector<TableEvent> near;
  for (const std::vector<TableEvent>* events : {&stamps, &logged}) {
    std::ranges::copy_if(*events, std::back_inserter(near), [&](const TableEvent& each) {
      return each.alters && !EqualsIgnoringCase(each.table, table) && distance(each) <= kSameChangeSeconds;
    });
  }
  std::ranges::stable_sort(near, {}, distance);
  std::vector<TableEvent> changed;
  for (const TableEvent& event : near) {
    if (changed.size() < kMaxTablesWithIt && !std::ranges::contains(changed, event.table, &TableEvent::table))
      changed.push_back(event);
  }
  return changed;
}

}  // namespace hivemend
