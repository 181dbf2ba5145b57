#include "repair/plan/split_sides.h"

#include "base/wording.h"
#include "model/tally.h"
#include "repair/plan/repairs.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

class LeafFinder {
 public:
  LeafFinder(const TablePlanner& planner, SplitSides& sides)
      : facts_(planner.scanned), resolver_(planner.context.scan.warehouse.resolver()), sides_(sides) {}

  Status Find() {
    if (!facts_.table.IsPartitioned()) {
      sides_.leaves.push_back({.is_registered = true, .overlaps = sides_.home.HasData("")});
      at_home[""] = "";
      return {};
    }
    HM_TRY(PlacePartitions());
    for (const auto& [below, name] : live_) sides_.leaves.push_back({below, name, true, true});
    HM_TRY(Walk("", 0));
    for (SplitSides::Leaf& leaf : sides_.leaves) {
      leaf.overlaps = sides_.home.HasData(leaf.below);
      if (leaf.overlaps) at_home.emplace(leaf.below, leaf.name);
    }
    return {};
  }

  Parameters at_home;  ///< The name of the partition that each directory of LOCATION is, or would be.

 private:
  Status PlacePartitions() {
    const std::string home = resolver_.Identity(sides_.home.location());
    const std::string path = resolver_.Identity(sides_.path.location());
    for (const PartitionFacts& partition : facts_.partitions) {
      const std::string place =
          partition.odd_location.empty() ? JoinPath(home, partition.name) : resolver_.Identity(partition.odd_location);
      names_.insert(partition.name);
      if (IsWithin(place, home)) at_home[place.substr(home.size())] = partition.name;
      if (IsWithin(place, path) && (place == path || !live_.emplace(place.substr(path.size()), partition.name).second))
        return Invalid("the partition {} has no directory of its own under `path`", partition.name);
    }
    for (const auto& [below, name] : live_) {
      const auto inner = at_home.lower_bound(below + "/");
      bool is_taken = inner != at_home.end() && IsWithin(inner->first, below);
      for (std::string_view above = below; !above.empty(); above = ParentPath(above))
        is_taken = is_taken || at_home.contains(above);
      if (is_taken) return Invalid("the place of {} under LOCATION belongs to another partition", name);
    }
    return {};
  }

  Status Walk(const std::string& above, std::size_t depth) {
    for (const std::string& child : sides_.path.Children(above)) {
      const std::string below = fmt::format("{}/{}", above, child);
      if (live_.contains(below) || !sides_.path.HasData(below)) continue;
      const auto inner = live_.lower_bound(below + "/");
      const bool leads_on =
          depth + 1 < facts_.table.keys().size() || (inner != live_.end() && IsWithin(inner->first, below));
      if (!sides_.path.IsDirectory(below))
        return Invalid("{}{} is in no partition; move it away first", sides_.path.location(), below);
      HM_TRY(leads_on ? Walk(below, depth + 1) : AddUnregistered(below));
    }
    return {};
  }

  Status AddUnregistered(const std::string& below) {
    const bool has_twin = at_home.contains(below);
    const std::string name = has_twin ? at_home.at(below) : below.substr(1);
    std::string problem = has_twin ? "" : PartitionNameProblem(facts_.table.keys(), name);
    if (!has_twin && names_.contains(name)) problem = "a partition of that name points to a third directory";
    if (!problem.empty()) return Invalid("{}{}: {}", sides_.path.location(), below, problem);
    sides_.leaves.push_back({below, name, false, has_twin});
    return {};
  }

  const TableFacts& facts_;
  const Resolver& resolver_;
  SplitSides& sides_;
  Parameters live_;
  std::set<std::string> names_;
};

Result<TableFacts> ScanSide(const TablePlanner& planner, const FileTree& tree, const Parameters& names_by_place) {
  const TableFacts& facts = planner.scanned;
  std::vector<Partition> partitions;
  for (const auto& [below, name] : names_by_place) {
    const auto known = std::ranges::lower_bound(facts.partitions, name, {}, &PartitionFacts::name);
    const StorageDescriptor* storage =
        known != facts.partitions.end() && known->name == name ? known->storage : nullptr;
    const auto shared = std::ranges::find(facts.storages, storage, &std::shared_ptr<const StorageDescriptor>::get);
    partitions.push_back(
        {name, tree.location() + below, shared == facts.storages.end() ? facts.table.storage : *shared});
  }
  std::ranges::sort(partitions, {}, &Partition::name);
  TableFacts side = ScanAsPartitions(planner.context.scan, facts, std::move(partitions));
  if (!side.not_checked.empty())
    return Invalid("not all of {} could be read: {}", tree.location(), side.not_checked[0].reason);
  if (!side.format_marks.empty())
    return Invalid("{} has the metadata files of the table format {}", tree.location(),
                   NameOf(side.format_marks.begin()->first));
  return side;
}

std::string SideLine(std::string_view title, const FileTree& tree, const TableFacts& side) {
  const DirectoryFacts totals = side.Totals();
  std::string line = fmt::format("{} {}: {}", title, tree.location(), Tally{totals.files, totals.bytes}.Words());
  if (totals.files == 0) return line;
  Strings writers;
  std::int64_t oldest = totals.newest;
  for (const Layout& layout : side.layouts) {
    if (!layout.traits.writer.empty()) AddOnce(writers, layout.traits.writer);
    oldest = std::min(oldest, layout.oldest);
  }
  return fmt::format("{}, {}{}{}, written {} to {} UTC{}", line, totals.rows_exact ? "" : "at least ",
                     Count(totals.rows, "row"),
                     side.table.IsPartitioned() ? " in " + Count(side.partitions.size(), "partition") : "",
                     Timestamp{oldest}.ToString(), Timestamp{totals.newest}.ToString(),
                     writers.empty() ? "" : " by " + Listed(writers));
}

}  // namespace

Result<SplitSides> SplitSides::Read(const TablePlanner& planner) {
  const Table& table = planner.scanned.table;
  const Resolver& resolver = planner.context.scan.warehouse.resolver();
  if (const std::string incomplete = planner.IncompleteScanReason(); !incomplete.empty())
    return Invalid("{}", incomplete);
  if (!planner.scanned.format_marks.empty()) return Invalid("LOCATION has the metadata files of a table format");
  HM_ASSIGN(const Address home, resolver.Resolve(table.location));
  HM_ASSIGN(const Address path, resolver.Resolve(table.spark_path));
  // Two names of one cluster would make one directory look like two.
  if (home.store != path.store)
    return Invalid("`path` and LOCATION are on different file systems, so they may be two names for the same files");
  if (IsWithin(home.Identity(), path.Identity()) || IsWithin(path.Identity(), home.Identity()) ||
      home.store->AreOne(home.path, path.path))
    return Invalid("`path` and LOCATION are the same directory, or one is inside the other");
  SplitSides sides;
  HM_ASSIGN(sides.home, FileTree::Read(resolver, table.location));
  HM_ASSIGN(sides.path, FileTree::Read(resolver, table.spark_path));
  for (const FileTree* tree : {&sides.home, &sides.path}) {
    if (tree->EverHad("") && !tree->IsDirectory(""))
      return Invalid("{} is a file, and not a directory", tree->location());
  }
  LeafFinder finder(planner, sides);
  HM_TRY(finder.Find());
  Parameters at_path;
  for (const Leaf& leaf : sides.leaves) at_path[leaf.below] = leaf.name;
  HM_ASSIGN(sides.at_home, ScanSide(planner, sides.home, finder.at_home));
  HM_ASSIGN(sides.at_path, ScanSide(planner, sides.path, at_path));
  return sides;
}

Strings SplitSides::Lines() const {
  Strings lines{SideLine("LOCATION", home, at_home), SideLine("`path`", path, at_path)};
  if (!at_home.table.IsPartitioned()) return lines;
  std::map<std::string_view, Strings> kinds;
  for (const Leaf& leaf : leaves)
    kinds[leaf.overlaps && path.HasData(leaf.below) ? "on both sides"
          : leaf.is_live                            ? "live under `path`, and kept in any case"
                                                    : "only under `path`, where no partition points"]
        .push_back(leaf.name);
  for (const auto& [kind, names] : kinds)
    lines.push_back(
        fmt::format("{} {}: {}", Count(names.size(), "partition"), kind, Listed(names, Finding::kMaxPartitionsNamed)));
  return lines;
}

}  // namespace hivemend
