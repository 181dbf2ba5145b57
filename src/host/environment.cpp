#include "host/environment.h"

#include <pwd.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace hivemend {

std::string Environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
}

namespace {

std::string OwnAccount(char* passwd::* member, const std::string& fallback) {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> buffer{};
  getpwuid_r(geteuid(), &entry, buffer.data(), buffer.size(), &found);
  return found == nullptr ? fallback : entry.*member;
}

std::string LoginName() { return OwnAccount(&passwd::pw_name, std::to_string(geteuid())); }

}  // namespace

std::string HadoopUserName() {
  const std::string name = Environment("HADOOP_USER_NAME");
  return name.empty() ? LoginName() : name;
}

std::string WhoAndWhere() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  const std::string behind = Environment("SUDO_USER");
  return LoginName() + "@" + host.data() + (behind.empty() ? "" : " (sudo from " + behind + ")");
}

std::string HomeDirectory() {
  const std::string home = Environment("HOME");
  return home.empty() ? OwnAccount(&passwd::pw_dir, "") : home;
}

}  // namespace hivemend
