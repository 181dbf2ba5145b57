// Iceberg's metadata files, manifest lists and manifests.

#include "formats/iceberg/manifests.h"
#include "formats/iceberg/metadata.h"
#include "formats/iceberg/snapshot_writer.h"
#include "storage/memory_file.h"
#include "targets.h"
#include "types/type_parser.h"

namespace hivemend {
namespace {

NewIcebergTable SampleTable() {
  NewIcebergTable table{.uuid = "u", .location = "file:/t", .snapshot_id = 1};
  const Type row = ParseType("struct<i:int,d:decimal(9,2),s:string,t:timestamp,m:map<string,array<date>>>").value();
  table.columns = IcebergFieldsOf(row.children, false, table.last_id).value();
  table.properties[kNameMappingKey] = ToJson(NameMappingOf(table.columns)).Dump();
  return table;
}

}  // namespace

Strings IcebergSamples() {
  const NewIcebergTable table = SampleTable();
  Strings files;
  SnapshotWriter writer(table, [&](const std::string& name, std::string_view bytes) -> Result<std::string> {
    files.emplace_back(bytes);
    return name;
  });
  const std::map<int, std::string> bounds{{1, "abcd"}, {2, "a"}, {3, "text"}, {4, "abcdefgh"}};
  Require(writer.Add({"file:/t/0", Container::kParquet, false, 2, 100, {{1, 0}}, bounds, bounds}).has_value());
  const std::string list = writer.Finish().value();
  files.push_back(MetadataText(table, list, writer.totals(), 0));
  return files;
}

void FuzzIceberg(std::string_view bytes) {
  static const NewIcebergTable table = SampleTable();
  const MemoryFile file(bytes);
  if (const Result<IcebergMetadata> metadata = ReadIcebergMetadata(file)) {
    std::ignore = metadata->RemembersMigration();
    Require(metadata->Current() == nullptr || metadata->Current()->id == metadata->current_id);
    ToString(HiveFieldsOf(metadata->fields));
  }
  std::ignore = ReadManifestList(file);
  std::ignore = ReadManifest(file, [](const ManifestEntry& entry) {
    for (const IcebergField& field : table.columns) {
      for (const auto& [id, bound] : entry.lower_bounds) ToString(BoundFrom(bound, field.type));
    }
  });
}

}  // namespace hivemend
