#include "host/scratch_directory.h"

#include <cstdlib>
#include <filesystem>

namespace hivemend {

Result<ScratchDirectory> ScratchDirectory::Make(const std::string& parent) {
  std::error_code failed;
  const auto above =
      parent.empty() ? std::filesystem::temp_directory_path(failed) : std::filesystem::absolute(parent, failed);
  std::string path = above / "hivemend-XXXXXX";
  if (failed || mkdtemp(path.data()) == nullptr)
    return Invalid("cannot make a working directory in {}; give --state-dir", parent.empty() ? "TMPDIR" : parent);
  ScratchDirectory directory;
  directory.path_ = std::shared_ptr<const std::string>(new std::string(std::move(path)), [](const std::string* made) {
    std::error_code ignored;
    std::filesystem::remove_all(*made, ignored);
    delete made;
  });
  return directory;
}

}  // namespace hivemend
