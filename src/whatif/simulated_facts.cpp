#include "whatif/simulated_facts.h"

#include <algorithm>

#include "model/facts_builder.h"
#include "model/location.h"
#include "rules/analysis/file_sample.h"

namespace hivemend {
namespace {

/// What the files would be found to be under another declaration than they were read with.
void Reinterpret(Layout& layout, const FileFormat& declared) {
  const FileFormat before = std::exchange(layout.format, declared);
  FileTraits& traits = layout.traits;
  if (traits.container != declared.container) {
    traits.schema = nullptr;
    layout.samples.clear();
  }
  if (!traits.schema || declared.HasSchema()) return;
  const auto is_cut = [](const FileFormat& format) {
    return !format.IsJson() && format.serde != Serde::kColumnarBinary && format.serde != Serde::kRegex;
  };
  if (before.serde != declared.serde && !(before.IsJson() && declared.IsJson()) &&
      !(is_cut(before) && is_cut(declared))) {
    traits.written_by_other_serde = true;
    layout.samples.clear();
  }
  const bool skips_more = declared.text.header_lines > before.text.header_lines;
  traits.lacks_header = skips_more ? !traits.has_header && !traits.has_other_header
                                   : traits.lacks_header && declared.text.header_lines > 0;
  traits.quoted = traits.quoted && declared.serde == Serde::kDelimited;
  const std::string real = traits.other_delimiter.empty() ? before.text.field_delimiter : traits.other_delimiter;
  const bool has_several = traits.schema->columns.size() > 1 || !traits.other_delimiter.empty();
  if (declared.container == Container::kRcFile || !is_cut(before) || !is_cut(declared) || !has_several) return;
  // Files that were read with the wrong delimiter show nothing of their fields.
  if (!traits.other_delimiter.empty() && real == declared.text.field_delimiter) layout.counts = {};
  traits.other_delimiter = real == declared.text.field_delimiter ? "" : real;
}

class SimulatedScan {
 public:
  SimulatedScan(SimulatedCatalog& simulated, SimulatedTable& subject)
      : simulated_(simulated),
        subject_(subject),
        facts_{.table = subject.table, .kind = KindOf(subject.table), .avro_schema = subject.avro_schema},
        builder_(facts_, [&simulated](std::string_view location) { return simulated.Identity(location); }) {}

  TableFacts Build(const std::optional<Strings>& only) && {
    if (facts_.kind == TableKind::kView) return std::move(facts_);
    const bool takes_all = !only && facts_.table.IsPartitioned();
    const std::vector<Partition> some = takes_all ? std::vector<Partition>() : only ? Chosen(*only) : subject_.Places();
    const std::vector<Partition>& places = takes_all ? subject_.partitions : some;
    if (only) facts_.partitions_left_out = subject_.partitions.size() - places.size();
    facts_.overlaps = simulated_.OverlapsOf(facts_.table, places);
    if (!HasPlainFiles(facts_.kind)) return std::move(facts_);
    facts_.partitions.reserve(places.size());
    for (const Partition& place : places) Add(place);
    builder_.FindPartitionsSharingFiles();
    facts_.root = facts_.table.IsPartitioned() ? Presence::kPresent : facts_.partitions[0].directory.presence;
    if (SplitPath* split = builder_.FindSplitPath())
      split->directory =
          simulated_.DirectoryAt(facts_.table, {.location = facts_.table.spark_path, .storage = facts_.table.storage})
              .facts;
    LearnNewcomers();
    return std::move(facts_);
  }

 private:
  std::vector<Partition> Chosen(const Strings& names) {
    std::set<std::string_view> locations;
    for (const std::string& name : names) {
      if (const Partition* partition = subject_.FindPartition(name)) locations.insert(partition->location);
    }
    std::vector<Partition> chosen;
    std::ranges::copy_if(subject_.partitions, std::back_inserter(chosen),
                         [&](const Partition& each) { return locations.contains(each.location); });
    return chosen;
  }

  void Add(const Partition& place) {
    const auto index = static_cast<std::uint32_t>(facts_.partitions.size());
    const std::string identity = simulated_.Identity(place.location);
    const Directory* known = simulated_.directories.Find(identity);
    const Directory& directory = known != nullptr ? *known : simulated_.DirectoryAt(facts_.table, place);
    // No statement keeps the statistics true, so they are left out.
    builder_.AddPartition({place.name, place.location, place.storage}, directory.facts, directory.buckets);
    for (const std::shared_ptr<const FileGroup>& group : directory.groups) {
      if (Layout* layout = LayoutFor(group, *place.storage, index)) Append(layout->partitions, index);
    }
  }

  Layout* LayoutFor(const std::shared_ptr<const FileGroup>& group, const StorageDescriptor& storage,
                    std::uint32_t first_partition) {
    const auto [found, is_new] = layouts_.try_emplace({group.get(), &storage}, facts_.layouts.size());
    if (!is_new) return &facts_.layouts[found->second];
    const FileFormat declared = IntendedFormat(facts_.table, storage);
    if (!declared.IsKnown()) {
      layouts_.erase(found);
      return nullptr;
    }
    Layout& layout = facts_.layouts.emplace_back(group->layout);
    groups_.push_back(group);
    layout.storage = &storage;
    layout.examples[0].partition = first_partition;
    const auto known = subject_.known.find(group);
    layout.known = known == subject_.known.end() ? std::nullopt : std::optional(known->second);
    Reinterpret(layout, declared);
    if (!layout.traits.schema) layout.known.reset();
    return &layout;
  }

  /// Files that the table has come upon are judged once as `check` would judge them, and known from then on.
  void LearnNewcomers() {
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      const Layout& layout = facts_.layouts[i];
      if (layout.known || !layout.traits.schema) continue;
      const TableFacts alone{
          .table = facts_.table, .kind = facts_.kind, .partitions = facts_.partitions, .layouts = {layout}};
      subject_.known.try_emplace(groups_[i], KnowledgeOf(FindFileSamples(alone).at(0), facts_.table.columns()));
      facts_.layouts[i].known = subject_.known.at(groups_[i]);
    }
  }

  SimulatedCatalog& simulated_;
  SimulatedTable& subject_;
  TableFacts facts_;
  FactsBuilder builder_;
  std::map<std::pair<const FileGroup*, const StorageDescriptor*>, std::size_t> layouts_;
  std::vector<std::shared_ptr<const FileGroup>> groups_;  ///< Per layout.
};

}  // namespace

TableFacts FactsOf(SimulatedCatalog& simulated, SimulatedTable& subject, const std::optional<Strings>& only) {
  simulated.ReadFiles(subject);
  return SimulatedScan(simulated, subject).Build(subject.table.IsPartitioned() ? only : std::nullopt);
}

}  // namespace hivemend
