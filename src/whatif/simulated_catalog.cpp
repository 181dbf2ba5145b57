#include "whatif/simulated_catalog.h"

#include <algorithm>

#include "base/wording.h"
#include "model/location.h"

namespace hivemend {
namespace {

Strings OutsidePartitions(const Table& table, const std::vector<Partition>& partitions) {
  Strings outside;
  for (const Partition& partition : partitions) {
    if (!IsWithin(partition.location, table.location)) outside.push_back(partition.location);
  }
  return outside;
}

}  // namespace

std::vector<Partition> SimulatedTable::Places() const {
  if (table.IsPartitioned()) return partitions;
  return {{.location = HasPlaceholderLocation(table) ? table.spark_path : table.location, .storage = table.storage}};
}

Partition* SimulatedTable::FindPartition(const std::string& name) {
  const auto found = std::ranges::lower_bound(partitions, name, {}, &Partition::name);
  return found != partitions.end() && found->name == name ? &*found : nullptr;
}

void SimulatedTable::AddPartition(Partition partition) {
  const auto place = std::ranges::lower_bound(partitions, partition.name, {}, &Partition::name);
  partitions.insert(place, std::move(partition));
}

SimulatedCatalog::SimulatedCatalog(const WarehouseView& warehouse_view)
    : metastore_version(warehouse_view.MetastoreVersion()), warehouse_view_(warehouse_view), moved_(warehouse_view) {
  for (const Database& database : warehouse_view.Databases()) {
    const std::string location = database.locations.empty() ? "" : database.locations[0];
    databases[database.name] = location;
    if (database.name == "default") warehouse = location;
    if (warehouse.empty()) warehouse = location.substr(0, location.rfind('/'));
  }
}

Result<SimulatedTable*> SimulatedCatalog::Find(const std::string& name) {
  const auto other = other_names.find(name);
  const std::string& full_name = other == other_names.end() ? name : other->second;
  if (const auto found = by_name_.find(full_name); found != by_name_.end()) {
    if (found->second != nullptr) return found->second;
    return Fail(ErrorKind::kAbsent, "an earlier statement dropped or renamed {}", full_name);
  }
  HM_ASSIGN(const Table table, warehouse_view_.ReadTable(full_name));
  if (!table.problem.empty()) return Fail(ErrorKind::kUnreadable, "{}", table.problem);
  return by_name_[full_name] = &tables_.emplace_back(SimulatedTable{.table = table, .stored = table});
}

const Table* SimulatedCatalog::Lookup(const std::string& full_name) {
  const Result<SimulatedTable*> found = Find(full_name);
  return found ? &(*found)->table : nullptr;
}

bool SimulatedCatalog::Exists(const std::string& full_name) {
  const Result<SimulatedTable*> found = Find(full_name);
  return found || found.error().kind != ErrorKind::kAbsent;
}

Result<SimulatedTable*> SimulatedCatalog::Open(const std::string& full_name) {
  if (!by_name_.contains(full_name) && !Exists(full_name))
    return Fail(ErrorKind::kAbsent, "{}", NoSuch("table", full_name, warehouse_view_.TableNames()));
  HM_ASSIGN(SimulatedTable* const subject, Find(full_name));
  if (!subject->has_partitions_read && subject->table.IsPartitioned()) {
    HM_ASSIGN(subject->partitions, warehouse_view_.ReadPartitions(subject->table));
    std::erase_if(subject->partitions, [](const Partition& each) { return !each.storage; });
    std::ranges::sort(subject->partitions, {}, &Partition::name);
  }
  subject->has_partitions_read = true;
  return subject;
}

Strings SimulatedCatalog::TablesOf(const std::string& database) {
  Strings names = warehouse_view_.TableNames();
  for (const auto& [name, subject] : by_name_) names.push_back(name);
  std::erase_if(names, [&](const std::string& name) { return !name.starts_with(database + ".") || !Exists(name); });
  SortUnique(names);
  return names;
}

SimulatedTable& SimulatedCatalog::Create(Table table) {
  SimulatedTable& subject =
      tables_.emplace_back(SimulatedTable{.table = std::move(table), .has_partitions_read = true});
  by_name_[subject.table.FullName()] = &subject;
  NoteMoved(subject);
  return subject;
}

void SimulatedCatalog::Rename(SimulatedTable& subject, const std::string& database, const std::string& name) {
  by_name_[subject.table.FullName()] = nullptr;
  subject.table.database = database;
  subject.table.name = name;
  by_name_[subject.table.FullName()] = &subject;
  NoteMoved(subject);
}

void SimulatedCatalog::Drop(SimulatedTable& subject) {
  by_name_[subject.table.FullName()] = nullptr;
  subject.dropped = true;
  NoteMoved(subject);
  moved_.Forget(subject.table);
}

void SimulatedCatalog::NoteMoved(SimulatedTable& subject) {
  if (subject.stored) outdated_.insert(subject.stored->FullName());
  moved_.Note(subject.table, OutsidePartitions(subject.table, subject.partitions));
}

std::vector<Overlap> SimulatedCatalog::OverlapsOf(const Table& table, const std::vector<Partition>& partitions) const {
  const Strings outside = OutsidePartitions(table, partitions);
  const WarehouseView::Claims claims{table, outside};
  std::vector<Overlap> overlaps = warehouse_view_.OverlapsOf(claims, moved_.Near(claims), outdated_);
  std::erase_if(overlaps, [&](const Overlap& each) { return each.other == table.FullName(); });
  std::ranges::sort(overlaps, {}, &Overlap::other);
  return overlaps;
}

Directory SimulatedCatalog::Assumed(const Table& table, const Partition& place,
                                    std::map<const StorageDescriptor*, Directory>& made) const {
  const auto [found, is_new] = made.try_emplace(place.storage.get());
  const FileFormat format = IntendedFormat(table, *place.storage);
  if (is_new && format.IsKnown() && KindOf(table) == TableKind::kPlain) {
    FileGroup group =
        FilesWritten(format, place.storage->columns->fields, !metastore_version.starts_with('1'), place.location);
    found->second.groups = {std::make_shared<FileGroup>(std::move(group))};
  }
  return found->second;
}

void SimulatedCatalog::ReadFiles(SimulatedTable& subject) {
  if (std::exchange(subject.has_files_read, true) || !subject.stored) return;
  TakeFiles(subject, warehouse_view_.ReadFiles(*subject.stored));
}

void SimulatedCatalog::TakeFiles(SimulatedTable& subject, const TableFiles& files) {
  subject.has_files_read = true;
  const Table table = subject.stored.value_or(subject.table);
  for (NotChecked entry : files.not_checked) {
    entry.table = table.FullName();
    not_checked.push_back(std::move(entry));
  }
  subject.avro_schema = files.avro_schema;
  std::map<const StorageDescriptor*, Directory> assumed;
  const std::vector<Partition> whole = subject.table.IsPartitioned() ? std::vector<Partition>() : subject.Places();
  for (const Partition& place : whole.empty() ? subject.partitions : whole) {
    if (subject.added_partitions.contains(place.name)) continue;
    const auto found = files.partitions.find(place.name);
    const bool seen = found != files.partitions.end() && found->second.facts.presence != Presence::kUnknown;
    const Directory directory = seen ? found->second : Assumed(table, place, assumed);
    subject.files_assumed = subject.files_assumed || !seen;
    Settle(subject, place.location, directory);
  }
  if (table.IsPartitioned()) directories.Settle(Identity(table.location), {{.presence = files.root}});
  if (files.at_spark_path) directories.Settle(Identity(table.spark_path), {*files.at_spark_path});
}

void SimulatedCatalog::Settle(SimulatedTable& subject, const std::string& location, const Directory& directory) {
  directories.Settle(Identity(location), directory);
  for (const std::shared_ptr<const FileGroup>& group : directory.groups) {
    if (group->layout.known) subject.known.try_emplace(group, *group->layout.known);
  }
}

const Directory& SimulatedCatalog::DirectoryAt(const Table& table, const Partition& place) {
  const std::string identity = Identity(place.location);
  if (directories.Find(identity) == nullptr) {
    Table stand_in = table;
    stand_in.location = place.location;
    stand_in.spark_path.clear();
    stand_in.storage = place.storage;
    stand_in.partition_keys = ColumnList::From({});
    TableFiles files = warehouse_view_.ReadDirectory(stand_in).value_or(TableFiles());
    directories.Settle(identity, files.partitions[""]);
  }
  return *directories.Find(identity);
}

bool SimulatedCatalog::IsAbsent(const std::string& location) const {
  const std::string identity = Identity(location);
  if (directories.Exists(identity)) return false;
  const Directory* known = directories.Find(identity);
  return known != nullptr ? known->facts.presence == Presence::kAbsent : warehouse_view_.IsAbsent(location);
}

std::string SimulatedCatalog::Qualified(const std::string& location) const {
  std::string qualified = WithoutCredentials(location);
  if (qualified.starts_with("file:///")) qualified.erase(5, 2);
  while (qualified.size() > 1 && qualified.ends_with('/')) qualified.pop_back();
  return qualified.starts_with('/') ? Location::Parse(warehouse).FileSystem() + qualified : qualified;
}

std::string SimulatedCatalog::DefaultLocation(const std::string& database, const std::string& name) const {
  const auto found = databases.find(database);
  return JoinPath(found == databases.end() ? warehouse : found->second, name);
}

}  // namespace hivemend
