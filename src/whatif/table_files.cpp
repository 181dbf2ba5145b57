#include "whatif/table_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "rules/analysis/intent.h"

namespace hivemend {

KnownColumns KnowledgeOf(const Specimen& specimen, const Fields& columns) {
  KnownColumns known{specimen.truth, NamesOf(specimen.truth)};
  if (specimen.reordering) return known;
  const Intent intent = IntendedSources(columns, specimen.truth);
  for (std::size_t i = 0; i < intent.size(); ++i) {
    if (const std::optional<std::size_t> source = intent[i]) known.owners[*source] = columns[i].name;
  }
  return known;
}

namespace {

FileGroup GroupOf(const Specimen& specimen, const Fields& columns) {
  const Layout& layout = *specimen.layout;
  FileGroup group{{.format = layout.format,
                   .traits = layout.traits,
                   .counts = layout.counts,
                   .all_null = specimen.all_null,
                   .problem = layout.problem,
                   .files = layout.files,
                   .bytes = layout.bytes,
                   .examples = {{0, specimen.example}},
                   .known = KnowledgeOf(specimen, columns)}};
  if (!specimen.rows.empty())
    group.layout.samples = {{.rows = {specimen.rows.begin(), specimen.rows.end()}, .example = specimen.example}};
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
  const std::vector<Specimen> specimens = FindSpecimens(facts);
  for (std::size_t i = 0; i < specimens.size(); ++i) {
    const Layout& layout = *specimens[i].layout;
    const auto group = std::make_shared<FileGroup>(GroupOf(specimens[i], facts.table.columns()));
    PartitionSet partitions = specimens[i].partitions;
    if (i == 0 || specimens[i - 1].layout != &layout) {  // The partitions that no sample covers go with the first.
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
