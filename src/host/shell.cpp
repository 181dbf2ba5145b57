#include "host/shell.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

#include "base/text.h"

namespace hivemend {
namespace {

std::vector<char*> Pointers(Strings& texts) {
  std::vector<char*> pointers;
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Status RunShell(const std::string& command, const std::map<std::string, std::string>& variables) {
  Strings environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!variables.contains(text.substr(0, text.find('=')))) environment.push_back(text);
  }
  for (const auto& [name, value] : variables) {
    if (!value.empty()) environment.push_back(fmt::format("{}={}", name, value));
  }
  Strings arguments{"/bin/sh", "-c", command};
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&streams, STDERR_FILENO, STDOUT_FILENO);
  // A daemon that the command leaves behind must not keep a database's connection, and with it its locks.
  constexpr int kDescriptorsInUse = 256;
  for (int descriptor = STDERR_FILENO + 1; descriptor < kDescriptorsInUse; ++descriptor)
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  const auto on_broken_pipe = std::signal(SIGPIPE, SIG_DFL);
  pid_t child = 0;
  const int failed =
      posix_spawn(&child, "/bin/sh", &streams, nullptr, Pointers(arguments).data(), Pointers(environment).data());
  std::signal(SIGPIPE, on_broken_pipe);
  posix_spawn_file_actions_destroy(&streams);
  if (failed != 0) return Invalid("it could not be started: {}", std::generic_category().message(failed));
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return Invalid("its end was not seen: {}", std::generic_category().message(errno));
  }
  if (WIFSIGNALED(status)) return Invalid("it was ended by signal {}", WTERMSIG(status));
  if (WEXITSTATUS(status) != 0) return Invalid("it exited with {}", WEXITSTATUS(status));
  return {};
}

}  // namespace hivemend
