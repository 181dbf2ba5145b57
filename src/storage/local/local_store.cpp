#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>

#include "base/hash.h"
#include "host/descriptor.h"
#include "model/location.h"
#include "storage/local/local_writer.h"
#include "storage/store.h"

namespace hivemend {
namespace {

std::unexpected<Error> Unreadable(int code) {
  return Fail(ErrorKind::kUnreadable, "{}", std::generic_category().message(code));
}

/// A link that leads nowhere is often a mount that is down, which does not prove the data gone.
bool HasBrokenLink(std::filesystem::path path) {
  struct stat status{};
  while (lstat(path.c_str(), &status) != 0 && path.has_relative_path()) path = path.parent_path();
  return S_ISLNK(status.st_mode) && stat(path.c_str(), &status) != 0;
}

std::unexpected<Error> CannotOpen(const std::string& path, int code) {
  if (code != ENOENT && code != ENOTDIR) return Unreadable(code);
  if (HasBrokenLink(path)) return Fail(ErrorKind::kUnreadable, "a symbolic link on the way leads nowhere");
  return Fail(ErrorKind::kAbsent, "no such file or directory");
}

constexpr int kMostLinks = 40;

/// Whether the kernel meets no link on the way, as far as the path exists. It tells in one call, where realpath asks of
/// each part. One older than Linux 5.6 does not tell.
bool IsFreeOfLinks(const std::string& path) {
  constexpr long kOpenat2 = 437;
  constexpr std::uint64_t kResolveNoSymlinks = 4;
  const std::array<std::uint64_t, 3> how{O_RDONLY | O_DIRECTORY | O_PATH | O_CLOEXEC, 0, kResolveNoSymlinks};
  const auto descriptor = static_cast<int>(syscall(kOpenat2, AT_FDCWD, path.c_str(), how.data(), sizeof how));
  if (descriptor < 0) return errno == ENOENT || errno == ENOTDIR;
  close(descriptor);
  return true;
}

/// A link still names its target while that is gone, as it is in a quarantine.
std::filesystem::path RealPath(const std::filesystem::path& path, int links_left) {
  std::error_code failed;
  if (std::filesystem::path real = std::filesystem::canonical(path, failed); !failed) return real;
  if (!path.has_relative_path() || failed == std::errc::too_many_symbolic_link_levels) return path;
  const std::filesystem::path parent = RealPath(path.parent_path(), links_left);
  const std::filesystem::path target = std::filesystem::read_symlink(parent / path.filename(), failed);
  return failed || links_left == 0 ? parent / path.filename() : RealPath(parent / target, links_left - 1);
}

Entry EntryFrom(std::string name, const struct stat& status) {
  // A new file often gets the number of the one just removed.
  const std::uint64_t serial =
      Hash("", status.st_ino) +
      static_cast<std::uint64_t>(status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec);
  return {std::move(name), S_ISDIR(status.st_mode),
          false,           static_cast<std::uint64_t>(status.st_size),
          status.st_mtime, {static_cast<std::int32_t>(status.st_mtim.tv_nsec), serial}};
}

class LocalFile : public InputFile {
 public:
  LocalFile(int descriptor, std::uint64_t size) : descriptor_(descriptor), size_(size) {}
  LocalFile(const LocalFile&) = delete;
  LocalFile& operator=(const LocalFile&) = delete;
  ~LocalFile() override { close(descriptor_); }

  Status Measure() {
    struct stat status{};
    if (fstat(descriptor_, &status) != 0) return Unreadable(errno);
    if (!S_ISREG(status.st_mode)) {
      return Fail(ErrorKind::kUnreadable, "it is {}", S_ISDIR(status.st_mode) ? "a directory" : "not a regular file");
    }
    size_ = static_cast<std::uint64_t>(status.st_size);
    return {};
  }

  std::uint64_t Size() const override { return size_; }
  std::size_t CheapRead() const override { return kLocalPage; }

  Status ReadInto(std::uint64_t offset, std::size_t size, char* buffer) const override {
    const std::expected<void, int> read = ReadFully(descriptor_, offset, size, buffer);
    if (read) return {};
    if (read.error() == 0) return Fail(ErrorKind::kUnreadable, "the file shrank while it was read");
    return Unreadable(read.error());
  }

 private:
  int descriptor_;
  std::uint64_t size_;
};

using Directory = std::unique_ptr<DIR, int (*)(DIR*)>;

/// The directory that this thread listed last. Opening its files through it spares the kernel a walk of the whole path.
struct LastListed {
  std::string path;
  Directory directory{nullptr, closedir};
};

thread_local LastListed last_listed;

class Local : public StoreReader {
 public:
  Result<std::vector<Entry>> List(const std::string& path) const override {
    Directory directory(opendir(path.c_str()), closedir);
    struct stat status{};
    if (!directory) {
      const int code = errno;
      if (code == ENOTDIR && stat(path.c_str(), &status) == 0) return std::vector{EntryFrom("", status)};
      return CannotOpen(path, code);
    }
    std::vector<Entry> entries;
    while (true) {
      errno = 0;
      const dirent* item = readdir(directory.get());
      if (item == nullptr) break;
      const std::string_view name = item->d_name;
      if (name == "." || name == "..") continue;
      if (fstatat(dirfd(directory.get()), item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        if (errno == ENOENT) continue;  // Removed since it was listed.
        return Unreadable(errno);
      }
      const bool is_link = S_ISLNK(status.st_mode);
      // A broken link stays in the list as a file, which then fails to open.
      if (is_link) fstatat(dirfd(directory.get()), item->d_name, &status, 0);
      entries.push_back(EntryFrom(std::string(name), status));
      entries.back().is_link = is_link;
    }
    if (errno != 0) return Unreadable(errno);
    last_listed = {path, std::move(directory)};
    std::ranges::sort(entries, {}, &Entry::name);
    return entries;
  }

  Status Probe(const std::string& path) const override {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return CannotOpen(path, errno);
    return {};
  }

  Result<std::unique_ptr<InputFile>> Open(const std::string& path,
                                          std::optional<std::uint64_t> listed_size) const override {
    constexpr int kFlags = O_RDONLY | O_CLOEXEC | O_NONBLOCK;  // A named pipe must not block.
    const std::size_t slash = path.rfind('/');
    const bool just_listed = listed_size && last_listed.directory && path.compare(0, slash, last_listed.path) == 0;
    const int descriptor =
        just_listed ? openat(dirfd(last_listed.directory.get()), &path[slash + 1], kFlags) : open(path.c_str(), kFlags);
    if (descriptor < 0) return CannotOpen(path, errno);
    auto file = std::make_unique<LocalFile>(descriptor, listed_size.value_or(0));
    if (!listed_size) HM_TRY(file->Measure());
    return file;
  }

  std::string Identity(const std::string& path) const override {
    const bool is_real = path.starts_with('/') && !path.contains("/..") && IsFreeOfLinks(path);
    return Location::Parse("file:" + (is_real ? path : RealPath(path, kMostLinks).string())).ToString();
  }

  bool IsRemote() const override { return false; }

  bool AreOne(const std::string& a, const std::string& b) const override {
    std::error_code failed;
    return std::filesystem::equivalent(a, b, failed);
  }

  Status CheckMoves(std::span<const PathMove> moves) const override { return CheckLocalMoves(moves); }
  Status CheckRoom(const std::string& path, const Tally& tally, const std::string& /*like*/) const override {
    return CheckLocalRoom(path, tally);
  }
  std::unique_ptr<StoreWriter> OpenWriter() const override { return MakeLocalWriter(); }

 protected:
  Result<Entry> Stat(const std::string& path) const override {
    struct stat status{};
    if (lstat(path.c_str(), &status) != 0) return CannotOpen(path, errno);
    Entry entry = EntryFrom("", status);
    entry.is_link = S_ISLNK(status.st_mode);
    return entry;
  }
};

}  // namespace

const StoreReader& LocalStore() {
  static const Local store;
  return store;
}

}  // namespace hivemend
