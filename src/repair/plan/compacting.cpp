#include "repair/plan/compacting.h"

#include <algorithm>
#include <thread>

#include "base/wording.h"
#include "repair/merge_groups.h"
#include "repair/move_safety.h"
#include "repair/plan/cutover_steps.h"
#include "repair/plan/migration_gate.h"
#include "repair/plan/rewrite_place.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

constexpr const char* kSmallFilesRule = "small-files";

/// What merging makes of one partition.
struct Gain {
  Tally before;
  Tally merged;  ///< The files that go.
  std::uint64_t files_after = 0;
  std::uint64_t files_copied =
      0;  ///< Of those that go, the ones whose row groups or stripes stay as small as they are.
  std::string example;

  /// It is not worth a rewrite to lose fewer than a fifth of the files.
  bool IsWorthIt() const { return files_after * 5 <= before.files * 4 && merged.files > 0; }
};

Status CheckBucketsAreKept(const Table& table, const StorageDescriptor& storage) {
  const bool is_sorted_by_spark =
      ParseInteger(Lookup(table.parameters, "spark.sql.sources.schema.numSortCols")).value_or(0) > 0;
  if (!is_sorted_by_spark && !storage.is_sorted && !table.storage->is_sorted) return {};
  return Invalid(
      "its buckets are sorted, and merged files would not be, so that joins could miss rows; have an engine write it "
      "again");
}

Compaction CompactionOf(const TablePlanner& planner) {
  const TableFacts& facts = planner.scanned;
  Compaction compaction = planner.context.options.compaction.value_or(Compaction());
  compaction.is_bucketed =
      IsBucketed(facts.table) ||
      std::ranges::any_of(facts.partitions, [](const PartitionFacts& each) { return each.storage->buckets > 0; });
  return compaction;
}

/// An engine that reads a header or a footer as a row would get fewer rows from fewer files.
Status CheckAllSkipAlike(const TablePlanner& planner, const TextOptions& text) {
  for (const EngineProfile& engine : planner.draft.options().engines) {
    if ((text.header_lines > 0 && !engine.skips_header) ||
        (text.footer_lines > 0 && !(engine.skips_header && engine.skips_footer)))
      return Invalid("{} reads each file's {} as a row, so it would return other rows from merged files", engine.name,
                     text.header_lines > 0 && !engine.skips_header ? "header" : "footer");
  }
  return {};
}

Result<Gain> GainOf(const TablePlanner& planner, const Compaction& compaction, std::uint32_t number) {
  const TableFacts& facts = planner.scanned;
  const PartitionFacts& partition = facts.partitions[number];
  const Resolver& resolver = planner.context.scan.warehouse.resolver();
  const FileFormat format = DeclaredFormat(facts.table, *partition.storage);
  if (!IsRewritable(format))
    return Invalid("only Parquet, ORC and delimited text are merged, and it has {}", NameOf(format));
  HM_TRY(CheckBucketsAreKept(facts.table, *partition.storage));
  HM_TRY(CheckAllSkipAlike(planner, format.text));
  const std::string location = WithoutEndSlash(facts.LocationOf(number));
  HM_ASSIGN(Inventory files, InventoryAt(resolver, location));
  std::erase_if(files, std::not_fn(&InventoryItem::IsData));
  Gain gain;
  for (InventoryItem& file : files) {
    file.suffix.insert(0, location);
    gain.before.Add({1, file.size});
    if (compaction.is_bucketed && !BucketOfFile(BaseName(file.suffix)))
      return Invalid("it is bucketed, and not every file's name says which bucket it holds");
  }
  HM_ASSIGN(const Address address, resolver.Resolve(location));
  const int threads = address.store->IsRemote() ? planner.context.scan.warehouse.access().policy.max_requests
                                                : static_cast<int>(std::thread::hardware_concurrency());
  HM_ASSIGN(const auto groups,
            (FileGrouper{resolver, compaction, format, facts.table.columns(), threads}.GroupsOf(files)));
  gain.files_after = groups.size();
  for (const FileGrouper::Group& group : groups) {
    for (const InventoryItem& file :
         group.files.size() > 1 ? std::span(group.files) : std::span<const InventoryItem>()) {
      gain.merged.Add({1, file.size});
      gain.files_copied += format.HasSchema() && !group.is_encoded && file.size > 0 ? 1 : 0;
      gain.example = file.suffix;
    }
  }
  return gain;
}

/// Merging would hide which files a fault is in, and the times by which it is proved.
Status CheckIsSound(const TablePlanner& planner, std::uint32_t number) {
  const TableFacts& facts = planner.scanned;
  const PartitionFacts& partition = facts.partitions[number];
  std::string fault = Worsening(Harm(), planner.current.HarmIn(partition.name));
  if (fault.empty() && planner.doubts().contains(partition.name))
    fault = "the order of the fields in its files is in doubt";
  if (fault.empty()) fault = BucketFault(facts.table, *partition.storage, partition.buckets);
  if (std::ranges::contains(facts.repeated_outputs, number, &FileReference::partition))
    fault = "it holds the output of a task twice";
  return fault.empty() ? Status()
                       : Invalid("{}; merged files would hide that, so see to it first: hivemend explain {}", fault,
                                 ShellQuoted(facts.table.FullName()));
}

void AddGain(const Gain& gain, Compaction& compaction) {
  compaction.before.Add(gain.before);
  compaction.files_after += gain.files_after;
}

std::string GainWords(const Compaction& compaction) {
  return fmt::format("{} become {}, of about as many bytes or fewer", compaction.before.Words(),
                     Count(compaction.files_after, "file"));
}

}  // namespace

bool MayGainByMerging(const PartitionFacts& partition, const Compaction& compaction) {
  const DirectoryFacts& directory = partition.directory;
  return directory.files > 1 && directory.bytes / directory.files <= compaction.target_size * 4;
}

bool IsTooYoungToMerge(const PartitionFacts& partition, std::int64_t quiet_seconds) {
  return quiet_seconds > 0 && partition.directory.newest > Now() - quiet_seconds;
}

Status ProposeCompaction(TablePlanner& planner, std::int64_t quiet_seconds) {
  HM_TRY(CheckColumnsAreOurs(planner));
  HM_TRY(CheckDirectoriesAreOwn(planner));
  const TableFacts& facts = planner.scanned;
  const std::string columns = ColumnsField(facts.table.storage->columns->records);
  Rewrite rewrite{.root = facts.table.location, .old_columns = columns, .new_columns = columns, .only_merges = true};
  Compaction compaction = CompactionOf(planner);
  std::map<std::string, Strings> declined;
  std::uint64_t young = 0;
  std::uint64_t copied = 0;
  std::string example;
  for (std::uint32_t number = 0; const PartitionFacts& partition : facts.partitions) {
    const std::uint32_t own = number++;
    if (!MayGainByMerging(partition, compaction)) continue;
    if (IsTooYoungToMerge(partition, quiet_seconds)) {
      ++young;
      continue;
    }
    const Result<Gain> gain = GainOf(planner, compaction, own);
    if (gain && !gain->IsWorthIt()) continue;
    if (const Status sound = gain ? CheckIsSound(planner, own) : std::unexpected(gain.error()); !sound) {
      declined[sound.error().message].push_back(partition.name);
      continue;
    }
    rewrite.partitions.push_back(partition.name);
    rewrite.tally.Add(gain->merged);
    AddGain(*gain, compaction);
    copied += gain->files_copied;
    example = gain->example;
  }
  for (auto& [reason, names] : declined) planner.Decline(kSmallFilesRule, reason, std::move(names));
  if (rewrite.partitions.empty()) return {};
  Strings& details = planner.planned.details;
  details.push_back(GainWords(compaction));
  if (copied > 0)
    details.push_back(fmt::format("the row groups or stripes of {} are copied as they are, and not encoded anew",
                                  Count(copied, "file")));
  if (young > 0)
    details.push_back(fmt::format("left alone: {} written within {}", Count(young, "partition"), Age(quiet_seconds)));
  if (std::ranges::any_of(facts.layouts, [](const Layout& layout) { return layout.format.text.footer_lines > 0; }))
    planner.Caution("A merged file keeps only its last file's footer. After `purge` the others are gone for good.");
  rewrite.compaction = compaction;
  HM_TRY(PlaceRewrite(planner, std::move(rewrite), example));
  HM_TRY(ProposeCutover(planner, {.rule = kSmallFilesRule, .columns = facts.table.storage->columns->records}));
  for (const Finding& finding : planner.found) {
    if (finding.rule == kSmallFilesRule && declined.empty() && young == 0) planner.MarkRepaired(finding);
  }
  return {};
}

Status AddCompaction(TablePlanner& planner, Rewrite& rewrite) {
  Compaction compaction = CompactionOf(planner);
  for (const std::string& name : rewrite.partitions) {
    const Result<Gain> gain = GainOf(planner, compaction, NumberOf(planner.scanned, name));
    if (!gain) return Within("--compact", gain.error());
    AddGain(*gain, compaction);
  }
  planner.planned.details.push_back(GainWords(compaction));
  rewrite.compaction = compaction;
  return {};
}

}  // namespace hivemend
