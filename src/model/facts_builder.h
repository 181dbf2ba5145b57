#pragma once

#include <functional>
#include <unordered_set>

#include "model/facts.h"

namespace hivemend {

/// Lays out a table's facts, whether its directories were scanned or are those that a statement would leave.
class FactsBuilder {
 public:
  /// What to compare locations by.
  using IdentityOf = std::function<std::string(std::string_view location)>;

  FactsBuilder(TableFacts& facts, IdentityOf identity_of) : facts_(facts), identity_of_(std::move(identity_of)) {}

  /// Makes the facts own it.
  void Keep(const std::shared_ptr<const StorageDescriptor>& storage);
  /// Whether it lies where its name says, below the table.
  bool IsInUsualPlace(const Partition& partition) const;
  /// They must come by name.
  void AddPartition(Partition partition, const DirectoryFacts& directory, const BucketFiles& buckets);

  // These two follow the last partition.
  void FindPartitionsSharingFiles();
  /// Null unless Spark's `path` is another directory than LOCATION. The caller says what it holds.
  SplitPath* FindSplitPath();

 private:
  TableFacts& facts_;
  IdentityOf identity_of_;
  std::unordered_set<const StorageDescriptor*> kept_;
};

}  // namespace hivemend
