#include "fake_store.h"

#include <algorithm>

#include "storage/memory_file.h"
#include "storage/new_file.h"
#include "storage/store_type.h"
#include "types/datetime.h"

namespace hivemend {

struct FakeStore::Tree {
  struct Node {
    std::shared_ptr<const std::string> content;  ///< Null for a directory.
    std::int64_t modified = kLongAgo;
    std::uint64_t serial = 0;
  };

  void Add(const std::string& path, Node node) {
    const std::scoped_lock lock(mutex);
    for (std::string_view above = path; !above.empty();) nodes.try_emplace(std::string(above = ParentPath(above)));
    node.serial = node.content ? ++serials : 0;
    nodes[path] = std::move(node);
  }

  Result<Node> Find(const std::string& path) const {
    const std::scoped_lock lock(mutex);
    const auto found = nodes.find(path);
    if (found == nodes.end()) return Fail(ErrorKind::kAbsent, "no such file or directory");
    return found->second;
  }

  /// Itself too.
  std::map<std::string, Node> Below(const std::string& path) const {
    const std::scoped_lock lock(mutex);
    std::map<std::string, Node> below = nodes;
    std::erase_if(below, [&](const auto& each) { return !IsWithin(each.first, path); });
    return below;
  }

  void Erase(const std::string& path) {
    const std::scoped_lock lock(mutex);
    std::erase_if(nodes, [&](const auto& each) { return IsWithin(each.first, path); });
  }

  AccessLog& log;
  mutable std::recursive_mutex mutex;
  std::map<std::string, Node> nodes;
  std::uint64_t serials = 0;
};

namespace {

using Tree = FakeStore::Tree;

Tree* current_tree = nullptr;

std::string PathOf(const std::string& place) { return Location::Parse(place).path; }

Entry EntryOf(std::string name, const Tree::Node& node) {
  return {.name = std::move(name),
          .is_directory = !node.content,
          .size = node.content ? node.content->size() : 0,
          .modified = node.modified,
          .fine = {.serial = node.serial}};
}

class FakeFile : public MemoryFile {
 public:
  explicit FakeFile(std::shared_ptr<const std::string> content) : MemoryFile(*content), content_(std::move(content)) {}

 private:
  std::shared_ptr<const std::string> content_;
};

class FakeWriter : public StoreWriter {
 public:
  explicit FakeWriter(Tree& tree) : tree_(tree) {}

  Status Move(const std::string& from, const std::string& to) override {
    return tree_.log.Change(fmt::format("move {} {}", from, to), [&] -> Status {
      const std::scoped_lock lock(tree_.mutex);
      if (!tree_.Find(from) || tree_.Find(to) || !tree_.Find(std::string(ParentPath(to))))
        return Invalid("cannot move {} to {}", from, to);
      for (const auto& [path, node] : tree_.Below(from)) tree_.nodes[to + path.substr(from.size())] = node;
      tree_.Erase(from);
      return {};
    });
  }

  Status MakeDirectory(const std::string& path, bool /*is_private*/) override {
    return tree_.log.Change("mkdir " + path, [&] {
      if (!tree_.Find(PathOf(path))) tree_.Add(PathOf(path), {});
      return Status();
    });
  }

  Status MakeDirectoryLike(const std::string& path, const std::string& /*like*/) override {
    return MakeDirectory(path, false);
  }

  Result<std::unique_ptr<NewFile>> Create(const std::string& path, const std::string& /*like*/) override {
    HM_ASSIGN(Spool spool, Spool::Temporary());
    return std::make_unique<NewFile>(std::move(spool), [this, path](const NewFile& file) {
      return tree_.log.Change("create " + path, [&] -> Status {
        HM_ASSIGN(std::string content, file.Read(0, file.Size()));
        tree_.Add(path, {.content = std::make_shared<const std::string>(std::move(content)), .modified = Now()});
        return {};
      });
    });
  }

  Status Remove(const std::string& path) override {
    return tree_.log.Change("remove " + path, [&] -> Status {
      if (tree_.Below(PathOf(path)).size() > 1) return Invalid("{} is not empty", path);
      tree_.Erase(PathOf(path));
      return {};
    });
  }

 private:
  Tree& tree_;
};

class FakeReader : public StoreReader {
 public:
  explicit FakeReader(Tree& tree) : tree_(tree) {}

  Result<std::vector<Entry>> List(const std::string& given) const override {
    const std::string path = PathOf(given);
    HM_TRY(tree_.log.Read("list " + path));
    HM_ASSIGN(const Tree::Node itself, tree_.Find(path));
    if (itself.content) return std::vector{EntryOf("", itself)};
    std::vector<Entry> entries;
    for (const auto& [below, node] : tree_.Below(path)) {
      if (below != path && ParentPath(below) == path) entries.push_back(EntryOf(below.substr(path.size() + 1), node));
    }
    return entries;
  }

  Status Probe(const std::string& path) const override {
    HM_TRY(Stat(path));
    return {};
  }

  Result<std::unique_ptr<InputFile>> Open(const std::string& path,
                                          std::optional<std::uint64_t> /*size*/) const override {
    HM_TRY(tree_.log.Read("open " + path));
    HM_ASSIGN(const Tree::Node node, tree_.Find(path));
    if (!node.content) return Fail(ErrorKind::kUnreadable, "it is a directory");
    return std::make_unique<FakeFile>(node.content);
  }

  std::string Identity(const std::string& path) const override {
    return std::string(FakeStore::kFileSystem) + PathOf(path);
  }

  std::unique_ptr<StoreWriter> OpenWriter() const override { return std::make_unique<FakeWriter>(tree_); }

 protected:
  Result<Entry> Stat(const std::string& path) const override {
    HM_TRY(tree_.log.Read("stat " + PathOf(path)));
    HM_ASSIGN(const Tree::Node node, tree_.Find(PathOf(path)));
    return EntryOf("", node);
  }

 private:
  Tree& tree_;
};

class FakeType : public StoreType {
 public:
  std::optional<std::string> FileSystemOf(const Location& location) const override {
    return location.FileSystem() == FakeStore::kFileSystem ? std::optional(location.FileSystem()) : std::nullopt;
  }

  Result<std::unique_ptr<StoreReader>> Open(const Location& /*location*/, std::string& /*advice*/) override {
    return std::make_unique<FakeReader>(*current_tree);
  }
};

Result<std::unique_ptr<StoreType>> MakeFakeType(const Access& /*access*/) { return std::make_unique<FakeType>(); }

}  // namespace

FakeStore::FakeStore(AccessLog& log) : tree_(std::make_shared<Tree>(log)) {
  current_tree = tree_.get();
  StoreTypes().push_back(MakeFakeType);
}

FakeStore::~FakeStore() { std::erase(StoreTypes(), MakeFakeType); }

void FakeStore::Put(const std::string& place, std::string content, std::int64_t modified) {
  tree_->Add(PathOf(place), {.content = std::make_shared<const std::string>(std::move(content)), .modified = modified});
}

void FakeStore::MakeDirectory(const std::string& place) { tree_->Add(PathOf(place), {}); }

void FakeStore::RemoveTree(const std::string& place) { tree_->Erase(PathOf(place)); }

std::map<std::string, std::string> FakeStore::Files(const std::string& place) const {
  std::map<std::string, std::string> files;
  for (const auto& [path, node] : tree_->Below(PathOf(place))) {
    if (node.content) files[path] = *node.content;
  }
  return files;
}

}  // namespace hivemend
