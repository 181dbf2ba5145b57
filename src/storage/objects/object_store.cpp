#include "storage/objects/object_store.h"

#include <mutex>

#include "model/location.h"
#include "storage/objects/object_moves.h"
#include "storage/objects/object_tree.h"

namespace hivemend {
namespace {

using Entries = std::vector<Entry>;

std::string KeyPath(const std::string& path) { return Location::Parse(path).path; }

/// To a scan, a refusal is no fault of the file, and proves nothing.
Error AsUnreadable(const Error& error) { return {ErrorKind::kUnreadable, error.message}; }

Entry EntryOf(const InventoryItem& item) {
  if (item.IsDirectory()) return {.is_directory = true};
  return {.size = item.size, .modified = item.modified, .is_archived = item.is_archived};
}

class ObjectFile : public InputFile {
 public:
  ObjectFile(const BucketClient& client, std::string path, std::uint64_t size)
      : client_(client), path_(std::move(path)), size_(size) {}

  std::uint64_t Size() const override { return size_; }
  Status ReadInto(std::uint64_t offset, std::size_t size, char* buffer) const override {
    return size == 0 ? Status() : client_.Read(path_, offset, size, buffer).transform_error(AsUnreadable);
  }

 private:
  const BucketClient& client_;
  std::string path_;
  std::uint64_t size_;
};

class ObjectStore : public StoreReader {
 public:
  ObjectStore(std::string name, std::unique_ptr<BucketClient> client)
      : name_(std::move(name)), client_(std::move(client)), moves_(name_, *client_) {}

  Result<Entries> List(const std::string& path) const override {
    const std::string key = KeyPath(path);
    if (const auto [tree, below] = HeldTreeOver(key); tree) return tree->List(below);
    HM_ASSIGN(const ObjectTree level, Gather(key, false));
    if (!level.empty()) return level.List("");
    HM_ASSIGN(const Entry itself, Stat(key));
    return itself.is_directory ? Entries() : Entries{itself};
  }

  Status Probe(const std::string& path) const override {
    const std::string key = KeyPath(path);
    if (const auto [tree, below] = HeldTreeOver(key); tree) return tree->List(below).transform([](const Entries&) {});
    HM_TRY(Stat(key));
    return {};
  }

  Result<std::unique_ptr<InputFile>> Open(const std::string& path,
                                          std::optional<std::uint64_t> listed_size) const override {
    if (listed_size) return std::make_unique<ObjectFile>(*client_, KeyPath(path), *listed_size);
    HM_ASSIGN(const Entry entry, Stat(KeyPath(path)));
    if (entry.is_directory) return Fail(ErrorKind::kUnreadable, "it is a directory");
    return std::make_unique<ObjectFile>(*client_, KeyPath(path), entry.size);
  }

  std::string Identity(const std::string& path) const override { return name_ + KeyPath(path); }

  // A listing that fails or finds nothing is not held: List then asks again, and tells the cases apart.
  ListingHold Hold(const std::string& path) const override {
    const std::string key = KeyPath(path);
    if (const auto [tree, below] = HeldTreeOver(key); tree) return tree;
    Result<ObjectTree> listed = Gather(key, true);
    if (!listed || listed->empty()) return nullptr;
    auto tree = std::make_shared<const ObjectTree>(*std::move(listed));
    const std::scoped_lock lock(mutex_);
    std::erase_if(held_, [](const auto& each) { return each.second.expired(); });
    held_[key] = tree;
    return tree;
  }

  Result<Inventory> TakeInventory(const std::string& path) const override {
    return moves_.TakeInventory(KeyPath(path));
  }
  Status CheckMoves(std::span<const PathMove> moves) const override {
    for (const PathMove& move : moves) HM_TRY(client_->CheckMovable(KeyPath(move.from)));
    return {};
  }

  Status CheckWritable(const std::string& like) const override { return client_->CheckWritable(KeyPath(like)); }

  const ObjectReader* objects() const override { return &moves_; }
  std::unique_ptr<StoreWriter> OpenWriter() const override { return moves_.OpenWriter(); }

 protected:
  Result<Entry> Stat(const std::string& key) const override {
    HM_ASSIGN(const std::optional<InventoryItem> object, Head(key));
    if (object && object->size > 0) return EntryOf(*object);
    bool has_keys = key.empty();
    HM_TRY(client_->List(key, BucketClient::Reach::kFirst, [&](const InventoryItem&) { has_keys = true; })
               .transform_error(AsUnreadable));
    if (has_keys) return Entry{.is_directory = true};
    if (object) return EntryOf(*object);
    HM_ASSIGN(const std::optional<InventoryItem> marker, Head(key + std::string(kFolderSuffix)));
    if (marker) return Entry{.is_directory = true};
    return Fail(ErrorKind::kAbsent, "no such file or directory");
  }

 private:
  Result<std::optional<InventoryItem>> Head(const std::string& key) const {
    return key.empty() ? std::nullopt : client_->Head(key).transform_error(AsUnreadable);
  }

  std::pair<std::shared_ptr<const ObjectTree>, std::string> HeldTreeOver(const std::string& key) const {
    const std::scoped_lock lock(mutex_);
    for (const auto& [top, held] : held_) {
      if (auto tree = IsWithin(key, top) ? held.lock() : nullptr) return {tree, key.substr(top.size())};
    }
    return {};
  }

  Result<ObjectTree> Gather(const std::string& key, bool recursive) const {
    ObjectTree tree;
    const auto add = [&](const InventoryItem& item) {
      if (item.suffix != "/") tree.Add(item.IsDirectory() ? ParentPath(item.suffix) : item.suffix, EntryOf(item));
    };
    HM_TRY(client_->List(key, recursive ? BucketClient::Reach::kTree : BucketClient::Reach::kLevel, add)
               .transform_error(AsUnreadable));
    tree.Finish();
    return tree;
  }

  std::string name_;
  std::unique_ptr<BucketClient> client_;
  ObjectMoves moves_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::weak_ptr<const ObjectTree>> held_;
};

}  // namespace

std::unique_ptr<StoreReader> MakeObjectStore(std::string name, std::unique_ptr<BucketClient> client) {
  return std::make_unique<ObjectStore>(std::move(name), std::move(client));
}

}  // namespace hivemend
