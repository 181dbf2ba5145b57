// Preloaded into the program, it strikes at a chosen moment. Each commit of the journal or of a snapshot, each move and
// each deletion from a quarantine has two edges, one before it and one after. The variable FAULT holds one of:
// - "kill N": SIGKILL at the Nth edge.
// - "interrupt N": SIGINT there.
// - "nohup N": SIGHUP there, in a program that was started ignoring it.
// - "run N COMMAND": a shell command there, as a rival would run it.
// - "full N": from the Nth write to a database on, the disk is full.
// - "cramped N": the same for writes of a rewrite's copies.
// - "garble N": the Nth write of a copy has a wrong bit in its middle.
// - "blind N": the Nth listing of a directory fails.
// - "keep DIR": each committed state of a snapshot is copied into DIR.

#include <dirent.h>
#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

/// What follows the word in FAULT; empty if it names another.
std::string Fault(const std::string& word) {
  const char* given = std::getenv("FAULT");
  const std::string text = given == nullptr ? "" : given;
  return text.starts_with(word + " ") ? text.substr(word.size() + 1) : "";
}

/// The program keeps ignoring what it inherits as ignored, and a suite in a shell's background inherits SIGINT so.
[[gnu::constructor]] void SetInheritedSignals() {
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGHUP, Fault("nohup").empty() ? SIG_DFL : SIG_IGN);
}

int PassEdge() {
  static std::atomic<int> edges = 0;
  const int edge = ++edges;
  if (Fault("kill") == std::to_string(edge)) std::raise(SIGKILL);
  if (Fault("interrupt") == std::to_string(edge)) std::raise(SIGINT);
  if (Fault("nohup") == std::to_string(edge)) std::raise(SIGHUP);
  const std::string number = std::to_string(edge) + " ";
  if (const std::string command = Fault("run"); command.starts_with(number)) {
    unsetenv("LD_PRELOAD");
    if (std::system(command.substr(number.size()).c_str()) != 0) std::abort();  // NOLINT(bugprone-command-processor)
  }
  return edge;
}

template <typename Function>
Function* Real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

// SQLite commits by removing its rollback file.
extern "C" int unlink(const char* path) noexcept {
  const std::string name = path;
  if (!name.ends_with("-journal") && !name.contains("/.hivemend-quarantine"))
    return Real<int(const char*)>("unlink")(path);
  PassEdge();
  const int result = Real<int(const char*)>("unlink")(path);
  const int edge = PassEdge();
  if (std::error_code failed; !Fault("keep").empty() && !name.ends_with("/journal.db-journal"))
    std::filesystem::copy_file(name.substr(0, name.rfind('-')), Fault("keep") + "/" + std::to_string(edge), failed);
  return result;
}

extern "C" long syscall(long number, ...) noexcept {  // NOLINT(modernize-avoid-variadic-functions)
  constexpr long kRenameAt2 = 316;
  std::array<long, 6> words{};
  va_list given;
  va_start(given, number);
  for (long& word : words) word = va_arg(given, long);
  va_end(given);
  if (number == kRenameAt2) PassEdge();
  auto* const real = Real<long(long, ...)>("syscall");
  const long result = real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
  const int code = errno;
  if (number == kRenameAt2) PassEdge();
  errno = code;
  return result;
}

extern "C" DIR* opendir(const char* path) {
  static std::atomic<int> listings = 0;
  if (Fault("blind") != std::to_string(++listings)) return Real<DIR*(const char*)>("opendir")(path);
  errno = EIO;
  return nullptr;
}

extern "C" ssize_t pwrite64(int descriptor, const void* bytes, size_t size, off64_t offset) {
  static std::atomic<int> writes = 0;
  if (const std::string first = Fault("full"); !first.empty() && ++writes >= std::stoi(first)) {
    errno = ENOSPC;
    return -1;
  }
  return Real<ssize_t(int, const void*, size_t, off64_t)>("pwrite64")(descriptor, bytes, size, offset);
}

extern "C" ssize_t write(int descriptor, const void* bytes, size_t size) {
  static std::atomic<int> writes = 0;
  auto* const real = Real<ssize_t(int, const void*, size_t)>("write");
  const std::string first = Fault("cramped") + Fault("garble");
  std::error_code failed;
  if (first.empty() || !std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), failed)
                            .string()
                            .contains("/.hivemend-quarantine"))
    return real(descriptor, bytes, size);
  const int beyond = ++writes - std::stoi(first);
  if (beyond >= 0 && Fault("garble").empty()) {
    errno = ENOSPC;
    return -1;
  }
  std::string written(static_cast<const char*>(bytes), size);
  if (beyond == 0) written[size / 2] ^= 1;
  return real(descriptor, written.data(), size);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
