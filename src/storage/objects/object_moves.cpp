#include "storage/objects/object_moves.h"

#include <algorithm>

#include "model/location.h"
#include "storage/objects/object_tree.h"

namespace hivemend {

class ObjectMoves::Writer : public StoreWriter {
 public:
  explicit Writer(const ObjectMoves& moves) : moves_(moves), keys_(moves.client_) {}

  Status Move(const std::string& from, const std::string& to) override {
    HM_ASSIGN(const std::optional<InventoryItem> source, keys_.Head(from));
    if (!source) return Invalid("cannot move {}: it is gone", from);
    HM_ASSIGN(std::optional<InventoryItem> copy, keys_.Head(to));
    if (!copy) {
      HM_TRY(keys_.CheckWritable(from));
      HM_TRY(keys_.Copy(from, source->version, to));
      HM_ASSIGN(copy, keys_.Head(to));
    }
    HM_ASSIGN(const bool same, copy ? moves_.HoldTheSame(from, *source, to, *copy) : false);
    if (!same) return Invalid("{} is not a copy of {}, which stays", to, from);
    if (may_have_other_writer_ && !IsInQuarantine(from)) HM_TRY(moves_.CheckGuardsDeletes(to));
    HM_ASSIGN(const std::optional<InventoryItem> still, keys_.Head(from));
    if (still && still->version != source->version)
      return Invalid("{} was written while it was copied, and stays", from);
    return RemoveVersion(from, source->version);
  }

  void AssumeNoOtherWriter() override { may_have_other_writer_ = false; }
  Status MakeDirectory(const std::string& /*path*/, bool /*is_private*/) override { return {}; }
  Status MakeDirectoryLike(const std::string& /*path*/, const std::string& /*like*/) override { return {}; }
  Result<std::unique_ptr<NewFile>> Create(const std::string& path, const std::string& like) override {
    HM_TRY(keys_.CheckWritable(like));
    return keys_.Create(path, like);
  }
  Status Remove(const std::string& path) override { return keys_.Delete(path); }

  Status RemoveVersion(const std::string& path, const std::string& version) override {
    HM_ASSIGN(const BucketClient::Deletion deletion, keys_.DeleteIfVersion(path, version));
    if (deletion == BucketClient::Deletion::kOtherVersion)
      return Invalid("{} was written just before its removal, and stays", path);
    return deletion == BucketClient::Deletion::kDone ? Status() : Remove(path);
  }

 private:
  const ObjectMoves& moves_;
  const BucketClient& keys_;
  bool may_have_other_writer_ = true;
};

// Under a KMS key, or when it was copied in other parts, a copy has another ETag. Its two ends are compared then.
Result<bool> ObjectMoves::HoldTheSame(const std::string& a, const InventoryItem& of_a, const std::string& b,
                                      const InventoryItem& of_b) const {
  if (of_a.size != of_b.size) return false;
  if (of_a.size == 0 || of_a.version == of_b.version) return true;
  const std::uint64_t compared = std::min<std::uint64_t>(of_a.size, 1 << 20);
  std::string one(compared, '\0');
  std::string other = one;
  for (const std::uint64_t offset : {std::uint64_t{0}, of_a.size - compared}) {
    HM_TRY(client_.Read(a, offset, compared, one.data()));
    HM_TRY(client_.Read(b, offset, compared, other.data()));
    if (one != other) return false;
  }
  return true;
}

// Some stores ignore the condition without a word, so it is tried on a copy whose source is still there.
Status ObjectMoves::CheckGuardsDeletes(const std::string& copy) const {
  if (!guards_deletes_ && client_.KeepsVersions() != true) {
    HM_ASSIGN(const BucketClient::Deletion deletion,
              client_.DeleteIfVersion(copy, "\"00000000000000000000000000000000\""));
    if (deletion != BucketClient::Deletion::kOtherVersion)
      return Invalid(
          "the bucket {} is not seen to keep versions, nor to honour If-Match on a delete, so an object that is "
          "written during its move would be lost. Stop the writers and give --offline or, on S3, turn versioning on",
          bucket_);
  }
  guards_deletes_ = true;
  return {};
}

Result<Inventory> ObjectMoves::Describe(const std::string& path) const {
  HM_ASSIGN(const std::optional<InventoryItem> head, client_.Head(path));
  return head ? Inventory{*head} : Inventory();
}

Result<bool> ObjectMoves::AreCopies(const std::string& a, const std::string& b) const {
  HM_ASSIGN(const std::optional<InventoryItem> of_a, client_.Head(a));
  HM_ASSIGN(const std::optional<InventoryItem> of_b, client_.Head(b));
  return of_a && of_b ? HoldTheSame(a, *of_a, b, *of_b) : false;
}

Result<Inventory> ObjectMoves::TakeInventory(const std::string& path) const {
  Inventory inventory;
  HM_TRY(client_.List(path, BucketClient::Reach::kTree,
                      [&](InventoryItem item) { inventory.push_back(std::move(item)); }));
  for (const std::string_view suffix : {std::string_view(), kFolderSuffix}) {
    HM_ASSIGN(Inventory itself, path.empty() ? Inventory() : Describe(path + std::string(suffix)));
    for (InventoryItem& item : itself) inventory.emplace_back(std::move(item)).suffix = suffix;
  }
  std::ranges::sort(inventory, {}, &InventoryItem::suffix);
  return inventory;
}

std::unique_ptr<StoreWriter> ObjectMoves::OpenWriter() const { return std::make_unique<Writer>(*this); }

}  // namespace hivemend
