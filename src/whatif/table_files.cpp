#include "whatif/table_files.h"

#include <fmt/format.h>

#include <algorithm>

namespace hivemend {

namespace {

FileGroup GroupOf(const FileSample& file_sample, const Fields& columns) {
  const Layout& layout = *file_sample.layout;
  FileGroup group{{.format = layout.format,
                   .traits = layout.traits,
                   .counts = layout.counts,
                   .all_null = file_sample.all_null,
                   .problem = layout.problem,
                   .files = layout.files,
                   .bytes = layout.bytes,
                   .examples = {{0, file_sample.example}},
                   .known = KnowledgeOf(file_sample, columns)}};
  if (!file_sample.rows.empty())
    group.layout.samples = {
        {.rows = {file_sample.rows.begin(), file_sample.rows.end()}, .example = file_sample.example}};
  return group;
}

}  // namespace

TableFiles FilesOf(const TableFacts& facts) {
  TableFiles files{.root = facts.root, .avro_schema = facts.avro_schema, .not_checked = facts.not_checked};
  if (facts.split_path) files.at_spark_path = facts.split_path->directory;
  std::vector<Directory*> directories;
  directories.reserve(facts.partitions.size());
  for (const PartitionFacts& partition : facts.partitions)
    directories.push_back(&(files.partitions[partition.name] = {partition.directory, partition.buckets}));
  const std::vector<FileSample> file_samples = FindFileSamples(facts);
  for (std::size_t i = 0; i < file_samples.size(); ++i) {
    const Layout& layout = *file_samples[i].layout;
    const auto group = std::make_shared<FileGroup>(GroupOf(file_samples[i], facts.table.columns()));
    PartitionSet partitions = file_samples[i].partitions;
    if (i == 0 || file_samples[i - 1].layout != &layout) {  // The partitions that no sample covers go with the first.
      PartitionSet sampled;
      for (const ValueGroup& sample : layout.samples) AddTo(sampled, sample.partitions);
      PartitionSet rest;
      std::ranges::set_difference(layout.partitions, sampled, std::back_inserter(rest));
      AddTo(partitions, rest);
    }
    for (const std::uint32_t partition : partitions) directories[partition]->groups.push_back(group);
  }
  return files;
}

FileGroup FilesWritten(const FileFormat& format, const Fields& columns, bool names_orc_columns,
                       const std::string& location) {
  FileSchema schema{columns, format.serde == Serde::kOrc ? names_orc_columns : format.HasSchema() || format.IsJson()};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    Field& field = schema.columns[i];
    if (!schema.named) field.name = format.HasSchema() ? fmt::format("_col{}", i) : fmt::format("field {}", i + 1);
    if (format.serde == Serde::kColumnarBinary) {
      field.type = {.kind = Kind::kBinary, .encoding = Encoding::kHiveBytes};
    } else if (!format.HasSchema()) {
      field.type = {.kind = Kind::kString, .encoding = Encoding::kText};
    }
  }
  return {{.format = format,
           .traits = {.schema = std::make_shared<FileSchema>(std::move(schema)), .container = format.container},
           .counts = {.rows = 1, .rows_exact = false},
           .files = 1,
           .examples = {{0, location}},
           .known = KnownColumns{columns, NamesOf(columns)}}};
}

}  // namespace hivemend
