// The least that any checker must do: list a tree, and read the last 16 KiB of every file.
// Usage: floor DIRECTORY THREADS [list]. Prints the number of files. With `list` it takes only their sizes and times.

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

namespace {

std::atomic<long> files_read = 0;
bool only_lists = false;

void ReadTail(int directory, const char* name) {
  std::array<char, 16 << 10> tail;
  struct stat status{};
  ++files_read;
  if (only_lists && fstatat(directory, name, &status, 0) == 0) return;
  const int file = openat(directory, name, O_RDONLY);
  if (file < 0 || fstat(file, &status) != 0) std::abort();
  if (pread(file, tail.data(), tail.size(), std::max<off_t>(0, status.st_size - std::ssize(tail))) < 0) std::abort();
  close(file);
}

/// Reads the directory's own files, and returns its sub-directories.
std::vector<std::string> Visit(const std::string& path) {
  std::vector<std::string> below;
  DIR* directory = opendir(path.c_str());
  if (directory == nullptr) std::abort();
  while (const dirent* entry = readdir(directory)) {
    if (entry->d_name[0] == '.') continue;
    if (entry->d_type == DT_DIR) {
      below.push_back(path + "/" + entry->d_name);
    } else {
      ReadTail(dirfd(directory), entry->d_name);
    }
  }
  closedir(directory);
  return below;
}

}  // namespace

int main(int count, char** values) {  // NOLINT(bugprone-exception-escape)
  if (count < 3) return 2;
  only_lists = count > 3;
  for (std::vector<std::string> level{values[1]}; !level.empty();) {
    std::vector<std::vector<std::string>> found(level.size());
    std::atomic<std::size_t> next = 0;
    std::vector<std::jthread> threads(std::stoul(values[2]));
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (std::size_t i = next++; i < level.size(); i = next++) found[i] = Visit(level[i]);
      });
    }
    threads.clear();
    level.clear();
    for (const std::vector<std::string>& below : found) level.append_range(below);
  }
  std::cout << files_read << '\n';
}
