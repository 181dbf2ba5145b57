#include "operations/scanned_warehouse_view.h"

#include <algorithm>

#include "scan/projected_partitions.h"
#include "whatif/saved_files.h"

namespace hivemend {

ScannedWarehouseView::ScannedWarehouseView(const Session& session, bool from_snapshot)
    : warehouse_(*session.warehouse), options_(session.scan), from_snapshot_(from_snapshot), workers_(session.jobs) {
  options_.sample_every_layout = true;
}

Result<Table> ScannedWarehouseView::ReadTable(const std::string& full_name) const {
  const TableOutline* outline = warehouse_.Named(full_name);
  if (outline == nullptr) return Fail(ErrorKind::kAbsent, "there is no table {}", full_name);
  Result<Table> table = warehouse_.catalog().ReadTable(*outline);
  return table ? table : Fail(ErrorKind::kUnreadable, "{}: {}", full_name, table.error().message);
}

Result<std::vector<Partition>> ScannedWarehouseView::ReadPartitions(const Table& table) const {
  std::vector<Partition> partitions;
  const auto take = [&](std::vector<Partition> batch) { std::ranges::move(batch, std::back_inserter(partitions)); };
  // The scan says what could not be listed.
  ProjectionFacts projection;
  UncheckedList unchecked;
  const Status read = from_snapshot_ || options_.depth < Depth::kListing
                          ? warehouse_.catalog().ReadPartitions(table, take)
                          : ReadFoundPartitions(warehouse_, table, projection, unchecked, take);
  if (!read) return Fail(ErrorKind::kUnreadable, "its partitions could not be read: {}", read.error().message);
  return partitions;
}

TableFiles ScannedWarehouseView::Scan(const Table& table) const {
  if (options_.depth < Depth::kListing)
    return {.avro_schema = std::string(Lookup(table.parameters, "avro.schema.literal"))};
  TableFiles files = FilesOf(ScanTable({warehouse_, options_, workers_, progress_}, table, {table}));
  // A listing shows that there are files, and not what they are.
  if (options_.depth < Depth::kFooters)
    std::erase_if(files.partitions, [](const auto& each) { return each.second.facts.files > 0; });
  return files;
}

TableFiles ScannedWarehouseView::Saved(const Table& table) const {
  const Result<TableFiles> files = warehouse_.catalog().SavedFiles(table).and_then(
      [](const std::string& text) { return text.empty() ? Invalid("it has none") : LoadFiles(text); });
  if (files) return *files;
  return {.not_checked = {{"", "", "the files that the snapshot saved: " + files.error().message}}};
}

TableFiles ScannedWarehouseView::ReadFiles(const Table& table) const {
  return from_snapshot_ ? Saved(table) : Scan(table);
}

bool ScannedWarehouseView::IsOnOwnDisk(const std::string& location) const {
  const Result<Address> address = warehouse_.resolver().Resolve(location);
  if (!address || address->mapped || address->store->IsRemote()) return false;
  const std::string identity = Identity(location);
  if (identity.contains("/..")) return true;
  for (const Database& database : Databases()) {
    if (std::ranges::any_of(database.locations,
                            [&](const std::string& root) { return IsWithin(identity, Identity(root)); }))
      return false;
  }
  return warehouse_.OwnersOf(identity).empty();
}

std::optional<TableFiles> ScannedWarehouseView::ReadDirectory(const Table& table) const {
  if (IsOnOwnDisk(table.location)) return std::nullopt;
  if (!from_snapshot_) {
    Table stranger = table;
    stranger.id = -1;
    return Scan(stranger);
  }
  for (const std::string& name : warehouse_.OwnersOf(Identity(table.location))) {
    const Result<Table> owner = ReadTable(name);
    if (owner && !owner->IsPartitioned() && Identity(owner->location) == Identity(table.location)) return Saved(*owner);
  }
  return std::nullopt;
}

bool ScannedWarehouseView::IsAbsent(const std::string& location) const {
  if (from_snapshot_ || options_.depth < Depth::kListing || IsOnOwnDisk(location)) return false;
  const Result<Address> address = warehouse_.resolver().Resolve(location);
  const Status found = address.and_then(&Address::Probe);
  return address && !found && found.error().kind == ErrorKind::kAbsent && warehouse_.resolver().ProvesAbsence(*address);
}

std::string ScannedWarehouseView::Identity(std::string_view location) const {
  return warehouse_.resolver().Identity(location);
}

std::vector<Overlap> ScannedWarehouseView::OverlapsOf(const Claims& subject, const std::vector<Claims>& changed,
                                                      const std::set<std::string>& outdated) const {
  const TableOutline outline{subject.table, subject.outside_partitions};
  std::vector<Overlap> overlaps = warehouse_.OverlapsOf(outline);
  std::erase_if(overlaps, [&](const Overlap& each) { return outdated.contains(each.other); });
  std::vector<TableOutline> near;
  near.reserve(changed.size());
  for (const Claims& other : changed) near.push_back({other.table, other.outside_partitions});
  overlaps.append_range(LocationIndex(near, {}, warehouse_.resolver()).OverlapsOf(outline));
  return overlaps;
}

}  // namespace hivemend
