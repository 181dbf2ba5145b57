#include "operations/rehearsal_stage.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "base/wording.h"
#include "catalog/catalog_writer.h"
#include "catalog/snapshot.h"
#include "host/output_file.h"
#include "model/partition_filter.h"
#include "repair/narrowed_plan.h"
#include "repair/run/file_access.h"
#include "site/site.h"
#include "storage/new_file.h"

namespace hivemend {
namespace {

namespace fs = std::filesystem;

struct StagedFile {
  Address source;
  InventoryItem item;
  std::string target;
};

/// A plan knows a file by its name, size and time.
Status CopyWithTime(const StagedFile& file) {
  HM_TRY(MakeDirectories(file.item.IsDirectory() ? file.target : ParentPath(file.target)));
  if (file.item.IsDirectory()) return {};
  HM_ASSIGN(const std::unique_ptr<InputFile> source, file.source.Open());
  HM_ASSIGN(Spool spool, Spool::At(file.target));
  NewFile copy(std::move(spool));
  HM_TRY(CopyRange(*source, 0, source->Size(), copy));
  const std::array<timespec, 2> times{
      {{.tv_nsec = UTIME_OMIT}, {.tv_sec = file.item.modified, .tv_nsec = file.item.fine.nanoseconds}}};
  return futimens(copy.spool().descriptor(), times.data()) == 0 ? Status() : Invalid("cannot date {}", file.target);
}

/// Each file system has a directory of its own, in which paths are as they are there.
class Mirror {
 public:
  Mirror(const Resolver& resolver, std::string root) : resolver_(resolver), root_(std::move(root)) {}

  Status AddTable(const PlannedTable& table) {
    const std::string root(Lookup(table.preconditions.table, state::kLocation));
    if (resolver_.Resolve(root).and_then(&Address::Probe))
      HM_TRY(
          Place(root).transform([&](const std::string& path) { files_.push_back({.item = {"/"}, .target = path}); }));
    if (table.rewrite) HM_TRY(Place(table.rewrite->place));
    for (const std::string& location : DirectoriesOf(table)) {
      HM_ASSIGN(const std::string path, Place(location));
      HM_ASSIGN(const Address address, resolver_.Resolve(location));
      HM_ASSIGN(Inventory inventory, address.TakeInventory());
      if (const std::string obstacle = ObstacleIn(inventory); !obstacle.empty())
        return Invalid("in {}, {}", location, obstacle);
      for (InventoryItem& item : inventory) {
        if (IsInQuarantine(item.suffix) || !targets_.insert(path + item.suffix).second) continue;
        if (!item.IsDirectory()) tally_.Add({1, item.size});
        files_.push_back({{address.store, address.path + item.suffix}, item, path + item.suffix});
      }
    }
    return {};
  }

  Status Copy(int threads) const {
    for (const auto& [from, to] : mappings_) HM_TRY(MakeDirectories(to));
    return FileAccess::ForEachOn(threads, files_.size(), [&](std::size_t i) { return CopyWithTime(files_[i]); });
  }

  Strings Mappings() const {
    Strings mappings;
    for (const auto& [from, to] : mappings_) mappings.push_back(fmt::format("{}/={}", from, to));
    return mappings;
  }

  const Tally& tally() const { return tally_; }

 private:
  Result<std::string> Place(const std::string& text) {
    if (IsWithin(LocalStore().Identity(root_), resolver_.Identity(text)))
      return Invalid("--into is inside {}, which must not change; name a directory elsewhere", text);
    Location location = Location::Parse(text);
    const Location& warehouse = resolver_.warehouse();
    if (location.scheme.empty()) location.scheme = warehouse.scheme;
    if (location.authority.empty() && location.scheme == warehouse.scheme) location.authority = warehouse.authority;
    std::string& top = mappings_[location.FileSystem()];
    top = fmt::format("{}/{}-{}", root_, location.scheme, ReplaceAll(location.authority, "=", "-"));
    while (top.ends_with('-')) top.pop_back();
    return top + location.path;
  }

  const Resolver& resolver_;
  std::string root_;
  Parameters mappings_;
  std::set<std::string> targets_;
  std::vector<StagedFile> files_;
  Tally tally_;
};

Status DropUnchosen(const std::string& snapshot, const Plan& plan, const Access& access) {
  HM_ASSIGN(const MetastoreSource source, LocateMetastore(snapshot, access));
  HM_ASSIGN(const std::unique_ptr<CatalogWriter> writer, OpenCatalogWriter(source, access));
  for (const PlannedTable& table : plan.tables) {
    HM_ASSIGN(Strings names, writer->PartitionNames(table.name));
    std::erase_if(names, [&](const std::string& name) { return table.preconditions.Find(name) != nullptr; });
    HM_TRY(DropItems(*writer, table.name, names));
  }
  return {};
}

}  // namespace

Result<RehearsalStage> RehearsalStage::Build(const Connection& given, const Plan& plan, const std::string& into) {
  std::error_code failed;
  const fs::path directory = fs::weakly_canonical(fs::absolute(into, failed), failed);
  if (failed ||
      (fs::exists(directory, failed) && !(fs::is_directory(directory, failed) && fs::is_empty(directory, failed))))
    return Invalid("--into {}: expected a new or empty directory", into);
  HM_ASSIGN(const Site site, Site::Load(given.site));
  HM_ASSIGN(const MetastoreSource source, LocateMetastore(given.metastore, site.access));
  HM_ASSIGN(Resolver resolver, Resolver::Create(given.mappings, site.access));
  resolver.SetWarehouse(plan.warehouse);

  RehearsalStage stage{given};
  Connection& staged = stage.connection;
  stage.sandbox = directory / "files";
  Mirror mirror(resolver, stage.sandbox);
  for (const PlannedTable& table : plan.tables) HM_TRY(mirror.AddTable(table));
  stage.copied = mirror.tally();
  const bool rewrites =
      std::ranges::any_of(plan.tables, [](const PlannedTable& each) { return each.rewrite || each.migration; });
  HM_TRY(LocalStore().CheckRoom(directory, {stage.copied.files, stage.copied.bytes * (rewrites ? 2 : 1)}, ""));

  // The copies have lost their permissions.
  HM_TRY(MakeDirectories(directory.string()));
  fs::permissions(directory, fs::perms::owner_all, failed);
  if (failed) return Invalid("cannot close {} to other users: {}", into, failed.message());
  staged.metastore = directory / "metastore.db";
  HM_TRY(WriteSnapshot(source, site.access, staged.metastore, nullptr));
  HM_TRY(DropUnchosen(staged.metastore, plan, site.access));
  HM_TRY(mirror.Copy(given.site.policy.max_requests));

  staged.mappings = mirror.Mappings();
  staged.state_directory = directory / "state";
  return stage;
}

}  // namespace hivemend
