#include "scan/table_scan.h"

#include "formats/file_tail.h"
#include "scan/left_directories.h"
#include "scan/partition_scan.h"
#include "scan/projected_partitions.h"
#include "scan/sampling.h"
#include "scan/strays.h"
#include "scan/table_formats.h"
#include "scan/value_search.h"

namespace hivemend {
namespace {

class TableScanner {
 public:
  TableScanner(const ScanContext& context, const Table& table)
      : context_(context),
        resolver_(context.warehouse.resolver()),
        facts_{.table = table, .kind = KindOf(table), .depth = context.options.depth} {}

  TableFacts Scan(const TableOutline& outline) && {
    const Table& table = facts_.table;
    if (facts_.kind == TableKind::kView) return std::move(facts_);
    for (const std::string& problem : {table.problem, table.storage->columns->problem, table.partition_keys->problem}) {
      if (!problem.empty()) unchecked_.Add("", problem);
    }
    if (table.problem.empty() && facts_.kind != TableKind::kStorageHandler) {
      facts_.overlaps = context_.warehouse.OverlapsOf(outline);
      const TableFormat* const format = TableFormatOf(facts_.kind);
      if (format == nullptr)
        ScanFiles();
      else if (Lists())
        format->examine(context_, facts_, unchecked_);
    }
    unchecked_.MoveInto(facts_.not_checked, table.FullName());
    return std::move(facts_);
  }

 private:
  bool Lists() const { return context_.options.depth >= Depth::kListing; }

  Presence Probe(const std::string& location) {
    if (!Lists()) return Presence::kUnknown;
    const Result<Address> address = resolver_.Resolve(location);
    const Status found = address.and_then(&Address::Probe);
    if (found) return Presence::kPresent;
    if (found.error().kind == ErrorKind::kAbsent && resolver_.ProvesAbsence(*address)) return Presence::kAbsent;
    // A partitioned table's partitions have each said so already.
    if (!facts_.table.IsPartitioned() || facts_.partitions.empty() ||
        (address && found.error().kind != ErrorKind::kAbsent)) {
      unchecked_.Add(location, found.error().message);
    }
    return Presence::kUnknown;
  }

  void ScanFiles() {
    const Table& table = facts_.table;
    Result<std::string> avro_schema =
        Lists() ? LoadAvroSchema(table, resolver_) : std::string(Lookup(table.parameters, "avro.schema.literal"));
    if (!avro_schema) unchecked_.Add("", avro_schema.error().message);
    facts_.avro_schema = avro_schema.value_or("");

    HistorySource* const history = facts_.kind == TableKind::kPlain ? context_.options.history.get() : nullptr;
    if (history != nullptr && facts_.avro_schema.empty()) facts_.history = history->HistoryOf(table);
    const Result<Address> root = resolver_.Resolve(facts_.DataLocation());
    PartitionScanner partitions(context_, facts_, unchecked_);
    const bool lists_all = root && Lists() && context_.options.filter.empty() && !partitions.HasPieces();
    const ListingHold hold = lists_all ? root->Hold() : nullptr;
    Status complete;
    if (table.IsPartitioned()) {
      const auto scan = [&](std::vector<Partition> batch) { partitions.Scan(std::move(batch)); };
      complete = Lists() ? ReadFoundPartitions(context_.warehouse, table, facts_.projection, unchecked_, scan)
                         : context_.warehouse.catalog().ReadPartitions(table, scan);
      if (!context_.options.filter.empty()) facts_.projection = {};
      if (!complete) unchecked_.Add("", "its partitions could not all be read: " + complete.error().message);
    } else {
      Partition whole = WholeTable(table);
      whole.location = facts_.DataLocation();
      partitions.Scan({std::move(whole)});
    }
    Strings registered = partitions.Finish();
    registered.append_range(FindLeftDirectories(context_, facts_, unchecked_));
    registered.append_range(UnprojectedBelowTable());
    if (history != nullptr) history->Note(facts_, complete && context_.options.filter.empty());
    facts_.root = table.IsPartitioned() || facts_.partitions.empty() ? Probe(facts_.DataLocation())
                                                                     : facts_.partitions[0].directory.presence;
    if (table.IsPartitioned() && facts_.root == Presence::kPresent && complete && root && !Contains(registered, "")) {
      FindStrays(context_, *root, partitions.parents(), std::move(registered), facts_, unchecked_);
    }
    // Files cannot be bound without their table's Avro schema, and a table format's are not plain files.
    if (!avro_schema || !facts_.format_marks.empty()) facts_.layouts.clear();
    if (table.may_hide_columns) LeaveOutWiderFiles();
    if (facts_.kind == TableKind::kAcid) return;
    if (SplitPath* split = partitions.builder().FindSplitPath()) ScanSparkPath(*split);
    SampleValues(context_, facts_, unchecked_);
    SearchValues(context_, facts_, unchecked_);
    ReadColumnStatistics();
  }

  /// They have a finding of their own, and are no strays.
  Strings UnprojectedBelowTable() const {
    Strings paths;
    for (const UnprojectedDirectory& each : facts_.projection.unprojected) {
      const std::string root = resolver_.Identity(facts_.DataLocation()) + "/";
      if (const std::string identity = resolver_.Identity(each.location); identity.starts_with(root))
        paths.push_back(identity.substr(root.size()));
    }
    return paths;
  }

  /// A column that is hidden from this user would look like a shift.
  void LeaveOutWiderFiles() {
    std::erase_if(facts_.layouts, [&](const Layout& layout) {
      const std::shared_ptr<const FileSchema>& schema = layout.traits.schema;
      const Fields& shown = facts_.table.columns();
      const bool is_wider =
          schema && (schema->named ? std::ranges::any_of(schema->columns,
                                                         [&](const Field& each) {
                                                           return !FindField(shown, each.name) &&
                                                                  !FindField(facts_.table.keys(), each.name);
                                                         })
                                   : schema->columns.size() > shown.size());
      if (is_wider)
        unchecked_.Add(layout.examples[0].location,
                       "the files have columns that the table lacks, and Lake Formation may hide those from this user");
      return is_wider;
    });
  }

  void ScanSparkPath(SplitPath& split) {
    const Table& table = facts_.table;
    split.owners = context_.warehouse.OwnersOf(resolver_.Identity(table.spark_path));
    std::erase(split.owners, table.FullName());
    if (Lists()) {
      const Expectation expected{IntendedFormat(table, *table.storage)};
      SchemaCache schemas;
      const bool opens = context_.options.depth >= Depth::kFooters && expected.format.IsKnown();
      const DirectoryScan scan = ScanDirectory(context_, table.spark_path, expected, opens ? &schemas : nullptr);
      if (scan.failure) unchecked_.Add(table.spark_path, scan.failure->message);
      split.directory = scan.facts;
    }
  }

  void ReadColumnStatistics() {
    Strings names;
    const std::size_t stride = StatisticsStride(facts_.partitions.size());
    for (std::size_t i = 0; facts_.table.IsPartitioned() && i < facts_.partitions.size(); i += stride) {
      names.push_back(facts_.partitions[i].name);
    }
    Result<std::vector<ColumnStatistics>> statistics =
        context_.warehouse.catalog().ReadColumnStatistics(facts_.table, names);
    if (!statistics)
      return unchecked_.Add("", "its column statistics could not be read: " + statistics.error().message);
    facts_.column_statistics = *std::move(statistics);
  }

  const ScanContext& context_;
  const Resolver& resolver_;
  TableFacts facts_;
  UncheckedList unchecked_;
};

}  // namespace

Result<std::string> LoadAvroSchema(const Table& table, const Resolver& resolver) {
  const auto property = [&](std::string_view key) {
    const std::string_view value =
        Lookup(table.parameters.contains(key) ? table.parameters : table.storage->serde_parameters, key);
    return std::string(value == "none" ? "" : value);
  };
  if (DeclaredFormat(table, *table.storage).serde != Serde::kAvro) return "";
  const std::string url = property("avro.schema.url");
  if (url.empty() || !property("avro.schema.literal").empty()) return property("avro.schema.literal");
  Result<std::string> text =
      resolver.Resolve(url).and_then(&Address::Open).and_then([](const std::unique_ptr<InputFile>& file) {
        return file->Read(0, std::min<std::uint64_t>(file->Size(), FileTail::kMaxFooter));
      });
  if (!text) return Within("avro.schema.url " + url, text.error());
  return text;
}

TableFacts ScanTable(const ScanContext& context, const Table& table, const TableOutline& outline) {
  return TableScanner(context, table).Scan(outline);
}

Result<std::string> ScanPiece(const ScanContext& context, const Table& table, const Shard& shard) {
  TableFacts facts{.table = table, .kind = KindOf(table)};
  UncheckedList unchecked;  // The merge finds the same.
  PartitionScanner scanner(context, facts, unchecked, shard);
  PieceWriter piece;
  HM_TRY(context.warehouse.catalog().ReadPartitions(table, [&](std::vector<Partition> batch) {
    std::erase_if(batch, [&](const Partition& partition) { return !shard.Owns(partition.name); });
    scanner.ScanInto(std::move(batch), piece);
  }));
  scanner.Finish();
  return std::move(piece).Finish();
}

TableFacts ScanAsPartitions(const ScanContext& context, const TableFacts& of_table, std::vector<Partition> partitions) {
  TableFacts facts{
      .table = of_table.table, .kind = of_table.kind, .depth = of_table.depth, .avro_schema = of_table.avro_schema};
  UncheckedList unchecked;
  PartitionScanner scanner(context, facts, unchecked);
  scanner.Scan(std::move(partitions));
  scanner.Finish();
  SampleValues(context, facts, unchecked);
  SearchValues(context, facts, unchecked);
  unchecked.MoveInto(facts.not_checked, facts.table.FullName());
  return facts;
}

}  // namespace hivemend
