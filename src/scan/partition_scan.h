#pragma once

#include <map>

#include "model/facts_builder.h"
#include "scan/layout_set.h"
#include "scan/parent_listings.h"
#include "scan/table_piece.h"
#include "scan/unchecked_list.h"

namespace hivemend {

/// Scans a table's partitions batch by batch, in parallel, and folds them into its facts in order.
class PartitionScanner {
 public:
  PartitionScanner(const ScanContext& context, TableFacts& facts, UncheckedList& unchecked, const Shard& shard = {});

  bool HasPieces() const { return pieces_.has_value(); }

  FactsBuilder& builder() { return builder_; }
  /// Only of a table whose location can be reached.
  ParentListings& parents() { return parents_; }

  void Scan(std::vector<Partition> batch);
  /// Folds nothing into the facts.
  void ScanInto(std::vector<Partition> batch, PieceWriter& piece);
  /// Completes the facts. Returns the path below the table of every partition that lies there, filtered out or not.
  Strings Finish();

 private:
  static constexpr std::ptrdiff_t kLeastStep = 64;

  const Expectation& ExpectationFor(const std::shared_ptr<const StorageDescriptor>& storage);
  bool OpensFiles(const Expectation& expected) const;
  /// It first takes out of the batch those that are not to be scanned.
  std::vector<DirectoryScan> ScanDirectories(std::vector<Partition>& batch);
  /// So many partitions at a time that their files take little memory.
  void ScanInSteps(std::vector<Partition> batch, const std::function<void(Partition, DirectoryScan)>& take);
  void Fold(Partition partition, DirectoryScan scan);
  void NoteForeignHost(std::uint32_t index, const std::string& location, bool unreachable);
  void NotePlace(const Partition& partition);
  /// Zero where the listing is not to be kept.
  std::uint64_t StampOf(const Partition& partition);
  void NoteInCache(const Partition& partition, std::uint64_t stamp, const DirectoryScan& scan);

  const ScanContext& context_;
  TableFacts& facts_;
  FactsBuilder builder_;
  UncheckedList& unchecked_;
  Result<Address> root_;
  std::string root_identity_;
  ParentListings parents_;
  bool keeps_listings_ = false;
  SchemaCache schemas_;
  std::optional<FooterCache> cache_;
  std::optional<PieceReader> pieces_;
  LayoutSet layouts_;
  std::map<const StorageDescriptor*, Expectation> expectations_;
  Strings registered_;
  std::ptrdiff_t step_ = 4 * kLeastStep;
};

}  // namespace hivemend
