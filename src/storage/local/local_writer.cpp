#include "storage/local/local_writer.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "base/wording.h"
#include "model/location.h"
#include "storage/new_file.h"

namespace hivemend {
namespace {

constexpr unsigned kNoReplace = 1;  // RENAME_NOREPLACE, which glibc 2.17 lacks.
constexpr long kRenameAt2 = 316;

std::unexpected<Error> SystemRefused(std::string_view action, const std::string& path) {
  const std::string why = std::generic_category().message(errno);
  return Invalid("cannot {} {}: {}", action, path, why);
}

// The journal must not say "done" of what a power cut could take back.
Status FlushParentOf(const std::string& path) {
  const std::string parent(ParentPath(path));
  const int descriptor = open(parent.empty() ? "/" : parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return SystemRefused("flush", parent);
  Status flushed = fsync(descriptor) == 0 || errno == EINVAL ? Status() : SystemRefused("flush", parent);
  close(descriptor);
  return flushed;
}

/// ACLs are extended attributes. Those that the new file inherited go, and labels are the system's to set.
Status CopyExtendedAttributes(const std::string& like, int descriptor, const std::string& path) {
  constexpr std::size_t kLargest = std::size_t{64} << 10;
  for (const char* acl : {"system.posix_acl_access", "system.posix_acl_default"}) fremovexattr(descriptor, acl);
  std::string names(kLargest, '\0');
  names.resize(static_cast<std::size_t>(std::max<ssize_t>(listxattr(like.c_str(), names.data(), names.size()), 0)));
  for (const std::string_view part : Split(names, '\0')) {
    if (!part.starts_with("system.") && !part.starts_with("user.")) continue;
    const std::string name(part);
    std::string value(kLargest, '\0');
    const ssize_t size = getxattr(like.c_str(), name.c_str(), value.data(), value.size());
    if (size < 0 || fsetxattr(descriptor, name.c_str(), value.data(), static_cast<std::size_t>(size), 0) != 0)
      return SystemRefused(fmt::format("set {} on", name), path);
  }
  return {};
}

Status CopyAccess(const std::string& like, int descriptor, const std::string& path) {
  struct stat wanted{};
  struct stat has{};
  if (stat(like.c_str(), &wanted) != 0 || fstat(descriptor, &has) != 0) return SystemRefused("look at", like);
  if ((wanted.st_uid != has.st_uid || wanted.st_gid != has.st_gid) &&
      fchown(descriptor, wanted.st_uid, wanted.st_gid) != 0)
    return Invalid("cannot give {} the owner and group of {}; run as that owner, or as root", path, like);
  HM_TRY(CopyExtendedAttributes(like, descriptor, path));
  return fchmod(descriptor, wanted.st_mode & ALLPERMS) == 0 ? Status() : SystemRefused("set the mode of", path);
}

class LocalWriter : public StoreWriter {
 public:
  Status Move(const std::string& from, const std::string& to) override {
    if (syscall(kRenameAt2, AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), kNoReplace) != 0) {
      if (errno != EINVAL && errno != ENOSYS) return SystemRefused("move " + from + " to", to);
      // NFS and old kernels cannot refuse to replace.
      if (struct stat status{}; lstat(to.c_str(), &status) == 0) return Invalid("cannot move {}: {} exists", from, to);
      if (std::rename(from.c_str(), to.c_str()) != 0) return SystemRefused("move " + from + " to", to);
    }
    return FlushParentOf(to).and_then([&] { return FlushParentOf(from); });
  }

  Status MakeDirectory(const std::string& path, bool is_private) override {
    if (std::error_code failed; path.empty() || std::filesystem::is_directory(path, failed)) return {};
    HM_TRY(MakeDirectory(std::string(ParentPath(path)), false));
    if (mkdir(path.c_str(), is_private ? 0700 : 0777) != 0 && errno != EEXIST) return SystemRefused("make", path);
    return FlushParentOf(path);
  }

  Status MakeDirectoryLike(const std::string& path, const std::string& like) override {
    HM_TRY(MakeDirectory(path, true));
    const int descriptor = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) return SystemRefused("open", path);
    Status copied = CopyAccess(like, descriptor, path);
    close(descriptor);
    return copied;
  }

  Result<std::unique_ptr<NewFile>> Create(const std::string& path, const std::string& like) override {
    HM_ASSIGN(Spool spool, Spool::At(path));
    HM_TRY(CopyAccess(like, spool.descriptor(), path));
    return std::make_unique<NewFile>(std::move(spool), [path](const NewFile& file) {
      return fsync(file.spool().descriptor()) == 0 ? FlushParentOf(path) : SystemRefused("flush", path);
    });
  }

  Status Remove(const std::string& path) override {
    const int failed = path.ends_with('/') ? rmdir(path.c_str()) : unlink(path.c_str());
    return failed == 0 || errno == ENOENT ? Status() : SystemRefused("remove", path);
  }
};

/// That of the nearest directory above that exists.
dev_t DeviceAbove(std::string path) {
  struct stat status{};
  do {
    path = ParentPath(path);
  } while (stat(path.empty() ? "/" : path.c_str(), &status) != 0 && !path.empty());
  return status.st_dev;
}

}  // namespace

std::unique_ptr<StoreWriter> MakeLocalWriter() { return std::make_unique<LocalWriter>(); }

Status CheckLocalRoom(std::string path, const Tally& tally) {
  struct statvfs disk{};
  while (statvfs(path.empty() ? "/" : path.c_str(), &disk) != 0 && !path.empty()) path = ParentPath(path);
  const std::uint64_t needed = tally.bytes + tally.files * disk.f_frsize;
  if (disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < needed)
    return Invalid("{} has {} free, and the copy takes about {}", path, ByteSize(disk.f_bavail * disk.f_frsize),
                   ByteSize(needed));
  if (disk.f_files > 0 && disk.f_favail < tally.files)
    return Invalid("{} has room for {}, and the copy takes {}", path, Count(disk.f_favail, "more file"),
                   Grouped(tally.files));
  return {};
}

Status CheckLocalMoves(std::span<const PathMove> moves) {
  for (const auto& [from, to] : moves) {
    const dev_t device = DeviceAbove(from);
    // An overlay gives files the device of their layer.
    if (struct stat status{}; lstat(from.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_dev != device)
      return Invalid("{} is a mount point", from);
    if (DeviceAbove(to) != device) return Invalid("{} and {} are on different file systems", from, to);
  }
  return {};
}

}  // namespace hivemend
