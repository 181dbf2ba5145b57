#include "repair/plan/split_merge.h"

#include "base/wording.h"
#include "model/bucket_files.h"
#include "repair/plan/repairs.h"
#include "repair/plan/split_sides.h"
#include "repair/preconditions.h"
#include "storage/new_file.h"

namespace hivemend {
namespace {

DirectoryFacts PathDirectory(const TablePlanner& planner) {
  const auto& split = planner.scanned.split_path;
  return split ? split->directory : DirectoryFacts();
}

constexpr const char* kSplitRule = "path-location-split";

std::string ChecksumOf(const std::string& below) {
  return fmt::format("{}/.{}.crc", ParentPath(below), BaseName(below));
}

/// Engines read a bucket's number from the start of Hive's names and from the end of Spark's, and a codec from the last
/// dot on.
std::string CopyName(const std::string& name, int number) {
  if (!BucketNumber(name)) return fmt::format("copy{}-{}", number, name);
  const std::size_t dot = std::min(name.find('.'), name.size());
  return fmt::format("{}_copy_{}{}", name.substr(0, std::min(dot, name.find("_copy_"))), number, name.substr(dot));
}

void AddFiles(Directory& sum, const Directory& more) {
  sum.facts.files += more.facts.files;
  sum.facts.bytes += more.facts.bytes;
  sum.facts.rows += more.facts.rows;
  sum.facts.rows_exact = sum.facts.rows_exact && more.facts.rows_exact;
  sum.buckets = more.facts.files > 0 ? more.buckets : sum.buckets;
  sum.groups.append_range(more.groups);
}

class Merger {
 public:
  Merger(TablePlanner& planner, SplitSides sides)
      : planner_(planner),
        table_(planner.scanned.table),
        keep_(planner.context.options.keep),
        sides_(std::move(sides)),
        home_(sides_.home),
        path_(sides_.path) {}

  Status Run() {
    if (keep_ == "location" && !home_.EverHad(""))
      return Invalid("LOCATION does not exist, so there is nothing to keep there");
    HM_ASSIGN(const References* const references, planner_.context.references());
    HM_ASSIGN(quarantine_, PlaceInQuarantine(planner_.context.scan.warehouse.resolver(), *references, home_.location(),
                                             planner_.context.options.quarantine));
    const TableFiles of_home = FilesOf(sides_.at_home);
    const TableFiles of_path = FilesOf(sides_.at_path);
    for (const SplitSides::Leaf& leaf : sides_.leaves) HM_TRY(Settle(leaf, of_home, of_path));
    if (keep_ != "location" || table_.IsPartitioned()) HM_TRY(Gather(""));
    NoteWhatIsGathered();
    Table after = table_;
    after.spark_path = table_.location;
    std::vector<PlanStep> steps = StatisticsSteps();
    steps.push_back(MoveStep(kSplitRule, "quarantine the directory that is not kept",
                             Proved("the files stay in quarantine until `purge`, and `undo` brings them back"),
                             std::move(dropped_)));
    steps.push_back(MoveStep(kSplitRule, "quarantine the files of `path` that LOCATION has too",
                             Proved("each has the size and checksum of a file that stays"), std::move(doubles_)));
    steps.push_back(MoveStep(kSplitRule, "merge `path` into LOCATION",
                             Proved("no file is overwritten, files keep their owner, mode and ACL, and the chosen "
                                    "engines read them as well as now"),
                             std::move(merged_)));
    if (!path_.Part("").empty())
      steps.push_back(MoveStep(kSplitRule,
                               path_.HasData("") ? "quarantine `path`" : "quarantine what is left of `path`",
                               Proved("the files stay in quarantine until `purge`, and `undo` brings them back"),
                               {path_.Take("", quarantine_ + "/path")}));
    steps.push_back(RelocationStep(kSplitRule, std::move(relocations_)));
    steps.push_back(RegisterStep(table_, added_, kSplitRule));
    steps.push_back(TableStep(table_, after, kSplitRule, "point Spark's `path` at LOCATION",
                              Proved("no data is left under the old directory")));
    planner_.planned.preconditions.vacated = {path_.location()};
    planner_.planned.preconditions.directories[table_.spark_path] = ListingMark(PathDirectory(planner_));
    planner_.planned.offline = ReasonForOffline();
    return planner_.Propose(std::move(steps)).transform([&] { NoteStraysAdopted(); });
  }

 private:
  /// The model has no eye for a directory that no partition points to.
  void NoteStraysAdopted() {
    const bool all_adopted = std::ranges::all_of(
        planner_.scanned.strays, [&](const StrayDirectory& each) { return Contains(gathered_, "/" + each.name); });
    for (const Finding& finding : planner_.found) {
      if (all_adopted && finding.rule == "partition-unregistered") planner_.MarkRepaired(finding);
    }
  }

  /// Decides one directory, and tells the draft what it will hold.
  Status Settle(const SplitSides::Leaf& leaf, const TableFiles& of_home, const TableFiles& of_path) {
    const bool contested = leaf.overlaps && (path_.HasData(leaf.below) || !table_.IsPartitioned());
    const bool keeps_path = keep_ != "location" || (leaf.is_live && !contested);
    const bool keeps_home = keep_ != "path" || !contested;
    if (keeps_path && keeps_home && contested && IsBucketedByHive(table_))
      return Invalid("it is bucketed by Hive, and the files of both directories would not fill its buckets");
    if (!keeps_path && table_.IsPartitioned())
      dropped_.push_back(path_.Take(leaf.below, quarantine_ + "/not-kept" + leaf.below));
    if (!keeps_home) DropFromHome(leaf.below);
    HM_ASSIGN(const Tally doubles, keeps_path && keeps_home && contested ? DropDoubles(leaf.below) : Tally());
    if (!keeps_path && !leaf.is_live && table_.IsPartitioned()) return {};
    const std::string location = home_.location() + leaf.below;
    if (leaf.is_live) {
      relocations_.push_back(
          Relocation(leaf.name, planner_.draft.subject().FindPartition(leaf.name)->location, location));
      live_.insert(leaf.below);
    }
    if (!leaf.is_registered) added_.push_back(leaf.name);
    if (leaf.is_registered && (leaf.is_live ? leaf.overlaps && keeps_home : keeps_path))
      recounted_.push_back(leaf.name);
    gathered_.push_back(leaf.below);
    Directory kept{{.presence = Presence::kPresent, .rows_exact = true}};
    if (keeps_home && of_home.partitions.contains(leaf.name)) AddFiles(kept, of_home.partitions.at(leaf.name));
    if (keeps_path) AddFiles(kept, of_path.partitions.at(leaf.name));
    kept.facts.files -= static_cast<std::uint32_t>(doubles.files);
    kept.facts.bytes -= doubles.bytes;
    kept.facts.rows_exact = kept.facts.rows_exact && doubles.files == 0;
    if (kept.facts.files == 0 && !home_.EverHad(leaf.below) && !path_.EverHad(leaf.below))
      kept.facts.presence = Presence::kAbsent;
    planner_.draft.Refill(location, kept);
    return {};
  }

  Result<std::uint64_t> HashOfFile(const std::string& location) const {
    HM_ASSIGN(const std::unique_ptr<InputFile> file,
              planner_.context.scan.warehouse.resolver().Resolve(location).and_then(&Address::Open));
    const Result<std::uint64_t> hash = HashOfRange(*file, 0, file->Size());
    return hash ? hash : Within(location, hash.error());
  }

  /// A file that was copied from one side to the other is kept once, under whatever name.
  Result<Tally> DropDoubles(const std::string& below) {
    std::map<std::uint64_t, Strings> unread;  // Of LOCATION, by size.
    for (const InventoryItem& file : home_.Part(below)) {
      if (file.IsData() && file.size > 0) unread[file.size].push_back(home_.location() + below + file.suffix);
    }
    std::multimap<std::uint64_t, std::uint64_t> sizes_by_hash;
    Tally doubles;
    for (const InventoryItem& file : path_.Part(below)) {
      if (!file.IsData() || !unread.contains(file.size)) continue;
      for (const std::string& location : std::exchange(unread.at(file.size), {})) {
        HM_ASSIGN(const std::uint64_t hash, HashOfFile(location));
        sizes_by_hash.emplace(hash, file.size);
      }
      const std::string place = below + file.suffix;
      HM_ASSIGN(const std::uint64_t own, HashOfFile(path_.location() + place));
      const auto twin = sizes_by_hash.find(own);
      if (twin == sizes_by_hash.end() || twin->second != file.size) continue;
      sizes_by_hash.erase(twin);
      doubles.Add({1, file.size});
      for (const std::string& each : {place, ChecksumOf(place)}) {
        if (path_.EverHad(each)) doubles_.push_back(path_.Take(each, quarantine_ + "/doubles" + each));
      }
    }
    return doubles;
  }

  /// A directory that the other side has too stays, so that no place is both left and filled.
  void DropFromHome(const std::string& above) {
    for (const std::string& name : home_.Children(above)) {
      const std::string below = fmt::format("{}/{}", above, name);
      if (home_.IsDirectory(below) && path_.IsDirectory(below)) {
        DropFromHome(below);
        continue;
      }
      for (const std::string& each : {below, ChecksumOf(below)}) {
        if (home_.EverHad(each)) dropped_.push_back(home_.Take(each, quarantine_ + "/not-kept" + each));
      }
    }
  }

  std::string FreePlace(const std::string& below) {
    const auto is_taken = [&](const std::string& each) {
      return home_.EverHad(each) || home_.EverHad(ChecksumOf(each)) || arrivals_.contains(each);
    };
    std::string place = below;
    for (int number = 1; is_taken(place) || (place != below && path_.EverHad(place)); ++number)
      place = fmt::format("{}/{}", ParentPath(below), CopyName(std::string(BaseName(below)), number));
    return place;
  }

  void MoveIn(const std::string& below, const std::string& place) {
    for (const InventoryItem& item : path_.Part(below)) arrivals_[place + item.suffix] = item;
    merged_.push_back(path_.Take(below, home_.location() + place));
  }

  Status Gather(const std::string& below) {
    const auto inner = live_.lower_bound(below + "/");
    if (!path_.HasData(below) && !live_.contains(below) && (inner == live_.end() || !IsWithin(*inner, below)))
      return {};
    if (path_.Part(below).empty()) return {};
    if (path_.IsDirectory(below) && home_.IsDirectory(below)) {
      for (const std::string& name : path_.Children(below)) HM_TRY(Gather(fmt::format("{}/{}", below, name)));
      return {};
    }
    const std::string place = below.empty() ? "" : FreePlace(below);
    if (place != below && path_.IsDirectory(below))
      return Invalid("{} is a directory under `path` and a file under LOCATION", below.substr(1));
    MoveIn(below, place);
    // Hadoop keeps a local file's checksum beside it.
    if (!below.empty() && path_.EverHad(ChecksumOf(below))) MoveIn(ChecksumOf(below), ChecksumOf(place));
    return {};
  }

  void NoteWhatIsGathered() {
    for (const std::string& below : gathered_) {
      Inventory files = home_.Part(below);
      files.append_range(PartOf(arrivals_, below, false));
      planner_.planned.preconditions.gathered[home_.location() + below] = DataMarkOf(files);
    }
  }

  std::vector<PlanStep> StatisticsSteps() const {
    Strings fields;
    for (const char* name : {"COLUMN_STATS_ACCURATE", "numFiles", "numRows", "rawDataSize", "totalSize",
                             "spark.sql.statistics.numRows", "spark.sql.statistics.totalSize"})
      fields.push_back(state::kParameter + std::string(name));
    Strings of_table = fields;
    for (const auto& [key, value] : table_.parameters) {
      if (key.starts_with("spark.sql.statistics.")) AddOnce(of_table, state::kParameter + key);
    }
    for (const Field& column : table_.columns())
      (table_.IsPartitioned() ? fields : of_table).push_back(state::kStatistics + column.name);
    const auto step = [&](const Strings& items, const Strings& unset) {
      return PlanStep{
          .type = &step_type::kResetStatistics,
          .rule = kSplitRule,
          .summary =
              "drop the statistics of " + (items == Strings{""} ? "the table" : Count(items.size(), "partition")),
          .evidence = Proved("the statistics count the rows of only one directory, and ANALYZE computes them again"),
          .changes = {{.items = items, .unset = unset}},
          .needs_analyze = true};
    };
    return {step({""}, of_table), step(table_.IsPartitioned() ? recounted_ : Strings(), fields)};
  }

  std::string ReasonForOffline() const {
    if (!live_.empty()) return "a partition's files are not where the metastore says";
    if (keep_ == "path" && std::ranges::any_of(sides_.leaves, &SplitSides::Leaf::overlaps))
      return "LOCATION holds only some of the files of each directory";
    const bool has_spark =
        std::ranges::contains(planner_.draft.options().engines, Family::kSpark, &EngineProfile::family);
    return has_spark ? "Spark reads `path` while it is being emptied" : "";
  }

  TablePlanner& planner_;
  const Table& table_;
  const std::string& keep_;
  SplitSides sides_;
  FileTree& home_;
  FileTree& path_;
  std::string quarantine_;
  std::vector<Change> dropped_;
  std::vector<Change> doubles_;
  std::vector<Change> merged_;
  std::vector<Change> relocations_;
  ItemsByPath arrivals_;  ///< By their places below LOCATION.
  std::set<std::string> live_;
  Strings gathered_;
  Strings added_;
  Strings recounted_;
};

}  // namespace

void PlanMerge(TablePlanner& planner) {
  Result<SplitSides> sides = SplitSides::Read(planner);
  if (!sides) return planner.Decline(kSplitRule, sides.error().message);
  planner.planned.details = sides->Lines();
  const Status merged =
      planner.context.options.keep.empty()
          ? Invalid(
                "`path` holds {}, which Spark would no longer read if `path` were changed, and one directory may be an "
                "overwrite of the other. Choose which to keep: {}",
                Contents(PathDirectory(planner)),
                planner.Ask({"--keep location", "--keep path", "--keep both"}, "--keep location|path|both"))
          : Merger(planner, *std::move(sides)).Run();
  if (merged) return;
  planner.Decline(kSplitRule, merged.error().message);
  planner.declined.back().details = std::exchange(planner.planned.details, {});
}

}  // namespace hivemend
