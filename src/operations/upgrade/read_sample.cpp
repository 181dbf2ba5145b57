#include "operations/upgrade/read_sample.h"

#include "engines/evaluate.h"
#include "model/partition_name.h"

namespace hivemend {
namespace {

/// A table with no more partitions is read in all of them.
constexpr std::size_t kFewPartitions = 32;

/// Whether some engines fail on the partition's values or read them otherwise, and how.
std::string HowValuesAreRead(const TableFacts& facts, const PartitionFacts& partition, const Engines& engines,
                             const std::vector<TableReading>& readings) {
  std::string how;
  const std::vector<PartitionValue> parts = ParsePartitionName(partition.name);
  for (std::size_t i = 0; i < engines.size(); ++i) {
    for (std::size_t key = 0; key < std::min(parts.size(), readings[i].keys.size()); ++key) {
      const Result<Value> value = EvaluatePartitionValue({engines[i], facts.table, readings[i], *partition.storage},
                                                         parts[key].value, readings[i].keys[key].type);
      how += !value ? 'f' : value->IsNull() ? 'n' : ToString(*value) == parts[key].value ? '=' : 'o';
    }
  }
  return how;
}

void AddKindsOfPartition(const TableFacts& facts, const Engines& engines, ReadSample& sample) {
  std::vector<TableReading> readings;
  for (const EngineProfile& engine : engines) readings.push_back(ReadTableAs(engine, facts.table, facts.avro_schema));
  std::set<std::string> kinds;
  for (const PartitionFacts& each : facts.partitions) {
    const std::string kind =
        fmt::format("{} {} {} {} {} {} {}", fmt::ptr(each.storage), std::to_underlying(each.directory.presence),
                    each.directory.files == 0, each.buckets.files, each.buckets.highest, each.buckets.any_unnumbered,
                    HowValuesAreRead(facts, each, engines, readings));
    if (kinds.insert(kind).second || facts.partitions.size() <= kFewPartitions) sample.partitions.insert(each.name);
  }
}

}  // namespace

ReadSample SampleOfKinds(const TableFacts& facts, const Engines& engines) {
  ReadSample sample;
  AddKindsOfPartition(facts, engines, sample);
  const auto add = [&](std::uint32_t partition, const std::string& location, bool whole) {
    sample.partitions.insert(facts.partitions[partition].name);
    (whole ? sample.whole_files : sample.files).insert(location);
  };
  for (const Layout& layout : facts.layouts) {
    const std::vector<FileReference>& examples = layout.examples;
    add(examples[0].partition, examples[0].location, layout.traits.ancient_dates);
    for (const std::size_t i : {examples.size() / 2, examples.size() - 1})
      add(examples[i].partition, examples[i].location, false);
    for (const ValueGroup& group : layout.samples) add(group.partitions.at(0), group.example, false);
    for (const MisreadValues& misread : layout.misread_values) add(misread.partitions.at(0), misread.example, true);
  }
  return sample;
}

}  // namespace hivemend
