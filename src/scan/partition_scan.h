#pragma once

#include <map>

#include "scan/layout_set.h"
#include "scan/unchecked_list.h"

namespace hivemend {

/// Scans a table's partitions batch by batch, in parallel, and folds them into its facts in order.
class PartitionScanner {
 public:
  PartitionScanner(const ScanContext& context, TableFacts& facts, UncheckedList& unchecked);

  void Scan(std::vector<Partition> batch);
  /// Completes the facts. Returns the path below the table of every partition that lies there, filtered out or not.
  Strings Finish() &&;

 private:
  const Expectation& ExpectationFor(const std::shared_ptr<const Storage>& storage);
  bool OpensFiles(const Expectation& expected) const;
  void Fold(Partition partition, DirectoryScan scan);
  void NoteForeignHost(std::uint32_t index, const std::string& location, bool unreachable);
  void NotePlace(const Partition& partition);
  void FindPartitionsSharingFiles();

  const ScanContext& context_;
  TableFacts& facts_;
  UncheckedList& unchecked_;
  std::string root_identity_;
  SchemaCache schemas_;
  LayoutSet layouts_;
  std::map<const Storage*, Expectation> expectations_;
  Strings registered_;
};

}  // namespace hivemend
