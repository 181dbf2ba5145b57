#pragma once

#include <atomic>

#include "storage/objects/bucket_client.h"
#include "storage/store_writer.h"

namespace hivemend {

/// Moves in a store that has no rename: copy, compare, and delete only what was copied.
class ObjectMoves : public ObjectReader {
 public:
  ObjectMoves(std::string bucket, const BucketClient& client) : bucket_(std::move(bucket)), client_(client) {}

  Result<Inventory> Describe(const std::string& path) const override;
  Result<bool> AreCopies(const std::string& a, const std::string& b) const override;
  std::optional<bool> KeepsVersions() const override { return client_.KeepsVersions(); }
  Result<Inventory> TakeInventory(const std::string& path) const;
  std::unique_ptr<StoreWriter> OpenWriter() const;

 private:
  class Writer;

  Result<bool> HoldTheSame(const std::string& a, const InventoryItem& of_a, const std::string& b,
                           const InventoryItem& of_b) const;
  Status CheckGuardsDeletes(const std::string& copy) const;

  std::string bucket_;
  const BucketClient& client_;
  mutable std::atomic<bool> guards_deletes_ = false;  ///< It has been seen to keep versions, or to honour a condition.
};

}  // namespace hivemend
