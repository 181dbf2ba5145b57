#include "scan/projected_partitions.h"

#include <algorithm>

#include "base/workers.h"
#include "model/projection.h"
#include "model/table_kind.h"
#include "scan/directory_scan.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

class ProjectionWalk {
 public:
  ProjectionWalk(const Warehouse& warehouse, const Table& table, const Projection& projection, ProjectionFacts& facts,
                 UncheckedList& unchecked)
      : resolver_(warehouse.resolver()),
        workers_(warehouse.access().policy.max_requests),
        table_(table),
        projection_(projection),
        facts_(facts),
        unchecked_(unchecked),
        root_(resolver_.Identity(projection.root)) {}

  /// Marks the registered ones, and adds the others.
  void Run(std::vector<Partition>& partitions) {
    std::set<std::string> registered;
    for (Partition& partition : partitions) {
      const std::string identity = resolver_.Identity(partition.location);
      const std::string path = IsWithin(identity, root_) && identity != root_ ? identity.substr(root_.size() + 1) : "";
      if (partition.storage) partition.storage = Marked(partition.storage, FoundByOf(projection_.ValuesIn(path), true));
      registered.insert(path);
    }
    facts_.is_listed = true;
    facts_.shape = projection_.shape;

    for (const std::string& path : Directories()) {
      const std::optional<Strings> values = projection_.ValuesIn(path);
      if (!values) {
        facts_.other_shape = LocationOf(path);
        continue;
      }
      const FoundBy found_by = FoundByOf(values, registered.contains(path));
      if (!found_by.metastore && (found_by.athena || found_by.trino))
        partitions.push_back({projection_.NameOf(*values), LocationOf(path), Marked(table_.storage, found_by)});
      if (const auto miss = projection_.Check(*values, found_by.athena))
        facts_.unprojected.push_back({LocationOf(path), {}, found_by, *miss});
    }
    MeasureUnprojected();
    std::ranges::stable_sort(partitions, {}, &Partition::name);
  }

 private:
  std::string LocationOf(const std::string& path) const { return JoinPath(projection_.root, path); }

  FoundBy FoundByOf(const std::optional<Strings>& values, bool is_registered) const {
    return {is_registered, values && !projection_.Check(*values, false), values && !projection_.Check(*values, true)};
  }

  std::shared_ptr<const StorageDescriptor> Marked(const std::shared_ptr<const StorageDescriptor>& storage,
                                                  FoundBy found_by) {
    if (storage->found_by == found_by) return storage;
    std::shared_ptr<const StorageDescriptor>& marked = marked_[{storage, found_by}];
    if (marked) return marked;
    StorageDescriptor copy = *storage;
    copy.found_by = found_by;
    return marked = std::make_shared<StorageDescriptor>(std::move(copy));
  }

  void Skip(const std::string& location, const Error& error) {
    if (error.kind == ErrorKind::kAbsent) return;
    facts_.is_listed = false;
    unchecked_.Add(location, error.message);
  }

  /// Those at the partitions' depth. The ranges are not walked, since they can be endless.
  Strings Directories() {
    Strings level{""};
    for (std::size_t depth = 0; depth < projection_.Depth(); ++depth) {
      std::vector<Result<std::vector<Entry>>> listed(level.size());
      workers_.ForEach(level.size(), [&](std::size_t i) {
        listed[i] = resolver_.Resolve(LocationOf(level[i])).and_then(&Address::List);
      });
      Strings next;
      for (std::size_t i = 0; i < level.size(); ++i) {
        if (!listed[i]) Skip(LocationOf(level[i]), listed[i].error());
        for (const Entry& entry : std::move(listed[i]).value_or({})) {
          std::string path = level[i].empty() ? entry.name : JoinPath(level[i], entry.name);
          const bool leads_on = entry.is_directory && projection_.MayLeadOn(depth, entry.name);
          if (IsStagingName(entry.name) || entry.name.starts_with(kQuarantineName) ||
              (!leads_on && IsHiddenName(entry.name)))
            continue;
          if (!leads_on && (entry.is_directory || entry.size > 0) && facts_.other_shape.empty())
            facts_.other_shape = LocationOf(path);
          if (leads_on) next.push_back(std::move(path));
        }
      }
      level = std::move(next);
    }
    return level;
  }

  void MeasureUnprojected() {
    std::vector<UnprojectedDirectory>& all = facts_.unprojected;
    std::vector<Status> listed(all.size());
    workers_.ForEach(all.size(), [&](std::size_t i) {
      listed[i] = resolver_.Resolve(all[i].location)
                      .and_then([](const Address& top) { return ListTree(top); })
                      .transform([&](const Listing& listing) { all[i].directory = Summarise(listing); });
    });
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!listed[i]) Skip(all[i].location, listed[i].error());
    }
    std::erase_if(all, [](const UnprojectedDirectory& each) {
      return each.directory.bytes == 0 || IsHiddenName(BaseName(each.location));
    });
  }

  const Resolver& resolver_;
  Workers workers_;
  const Table& table_;
  const Projection& projection_;
  ProjectionFacts& facts_;
  UncheckedList& unchecked_;
  std::string root_;
  std::map<std::pair<std::shared_ptr<const StorageDescriptor>, FoundBy>, std::shared_ptr<const StorageDescriptor>>
      marked_;
};

}  // namespace

Status ReadFoundPartitions(const Warehouse& warehouse, const Table& table, ProjectionFacts& facts,
                           UncheckedList& unchecked, const CatalogReader::PartitionVisitor& visit) {
  if (!IsProjected(table) || !HasPlainFiles(KindOf(table))) return warehouse.catalog().ReadPartitions(table, visit);
  const Result<Projection> projection = Projection::Of(table, Now());
  if (!projection && projection.error().kind == ErrorKind::kUnsupported)
    unchecked.Add("", "its projection: " + projection.error().message);
  if (!projection) return warehouse.catalog().ReadPartitions(table, visit);
  std::vector<Partition> partitions;
  HM_TRY(warehouse.catalog().ReadPartitions(
      table, [&](std::vector<Partition> batch) { std::ranges::move(batch, std::back_inserter(partitions)); }));
  ProjectionWalk(warehouse, table, *projection, facts, unchecked).Run(partitions);
  if (!partitions.empty()) visit(std::move(partitions));
  return {};
}

Status ReadFoundPartitions(const Warehouse& warehouse, const Table& table,
                           const CatalogReader::PartitionVisitor& visit) {
  ProjectionFacts facts;
  UncheckedList unchecked;
  HM_TRY(ReadFoundPartitions(warehouse, table, facts, unchecked, visit));
  if (facts.is_listed || facts.shape.empty()) return {};
  std::vector<NotChecked> lines;
  unchecked.MoveInto(lines, "");
  return Fail(ErrorKind::kUnreadable, "{}: {}", lines.at(0).path, lines.at(0).reason);
}

}  // namespace hivemend
