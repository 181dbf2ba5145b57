#include <cstdlib>
#include <filesystem>

#include "base/output_file.h"
#include "base/unicode.h"
#include "base/wording.h"
#include "catalog/snapshot.h"
#include "cli/commands/commands.h"
#include "cli/commands/demo_files.h"
#include "cli/output.h"

namespace hivemend {
namespace {

namespace fs = std::filesystem;

/// A directory that holds nothing of the user's: new, empty, or an earlier demo.
Result<fs::path> DemoDirectory(const Arguments& arguments) {
  std::error_code failed;
  if (arguments.subjects.empty()) {
    std::string pattern = fs::temp_directory_path(failed) / "hivemend-demo-XXXXXX";
    if (failed || mkdtemp(pattern.data()) == nullptr)
      return Invalid("cannot make a temporary directory; name one: hivemend demo DIR");
    return pattern;
  }
  fs::path directory = arguments.subjects[0];
  if (fs::exists(directory, failed) && !fs::is_empty(directory, failed) &&
      !fs::exists(directory / "hivemend-demo.txt", failed)) {
    return Invalid("{} is not empty; name a new directory for the demo", directory.string());
  }
  return directory;
}

}  // namespace

Result<ExitCode> DemoCommand(const Arguments& arguments) {
  HM_ASSIGN(const fs::path directory, DemoDirectory(arguments));
  for (const DemoFile& file : DemoFiles()) {
    const fs::path path = directory / file.path;
    HM_TRY(MakeDirectories(path.parent_path().string()));
    HM_TRY(WriteOutput(path, file.bytes));
  }
  Notify(fmt::format("Checking a small warehouse, written by real Hive and Spark, in {}\n\n",
                     Printable(directory.string())));
  Arguments check = arguments;
  check.subjects.clear();
  check.metastore = directory / "metastore.sql";
  check.mappings = {"hdfs://nameservice1/user/hive/warehouse=" + (directory / "warehouse").string()};
  check.connection_options = ConnectionOptions(check);
  HM_TRY(WriteSnapshot({.name = check.metastore}, {}, directory / "metastore.db", nullptr));
  HM_TRY(CheckCommand(check));
  Notify(fmt::format("\nTo try a repair: cd {} && hivemend plan repair dwd.order_coupon -o plan.json\n",
                     Printable(ShellQuoted(directory.string()))));
  return ExitCode::kClean;
}

}  // namespace hivemend
