#include <cstdlib>
#include <filesystem>

#include "base/unicode.h"
#include "base/wording.h"
#include "catalog/snapshot.h"
#include "cli/commands/demo_files.h"
#include "cli/findings_command.h"
#include "operations/check.h"

namespace hivemend {

namespace {

namespace fs = std::filesystem;

/// A directory that holds nothing of the user's: new, empty, or an earlier demo.
Result<fs::path> DemoDirectory(const std::string& given) {
  std::error_code failed;
  if (given.empty()) {
    std::string pattern = fs::temp_directory_path(failed) / "hivemend-demo-XXXXXX";
    if (failed || mkdtemp(pattern.data()) == nullptr)
      return Invalid("cannot make a temporary directory; name one: hivemend demo DIR");
    return pattern;
  }
  fs::path directory = given;
  if (fs::exists(directory, failed) && !fs::is_empty(directory, failed) &&
      !fs::exists(directory / "hivemend-demo.txt", failed)) {
    return Invalid("{} is not empty; name a new directory for the demo", directory.string());
  }
  return directory;
}

class DemoCommand : public FindingsCommand {
 public:
  DemoCommand() : FindingsCommand("demo", "Lay out a small faulty warehouse and check it", {Uses::kReport}) {
    reads_configuration = connection.site.reads_files = false;
    options.Add({"directory", "", "A new or empty directory; a temporary one by default"}, directory_);
  }

  Result<ExitCode> Run() override {
    HM_ASSIGN(const fs::path directory, DemoDirectory(directory_));
    for (const DemoFile& file : DemoFiles()) {
      const fs::path path = directory / file.path;
      HM_TRY(MakeDirectories(path.parent_path().string()));
      HM_TRY(WriteOutput(path, file.bytes));
    }
    Notify(fmt::format("Checking a small warehouse, written by real Hive and Spark, in {}\n\n",
                       Printable(directory.string())));
    HM_TRY(options.At("metastore").Set({directory / "metastore.sql"}));
    HM_TRY(options.At("map").Set({"hdfs://nameservice1/user/hive/warehouse=" + (directory / "warehouse").string()}));
    HM_TRY(WriteSnapshot({.name = connection.metastore}, {}, directory / "metastore.db", nullptr));
    HM_ASSIGN(
        const CheckResult result,
        RunCheck(connection, {.scan = scan, .no_cache = no_cache, .wants_details = output.Wants("html")}, terminal));
    HM_TRY(Conclude(result.report, result.details));
    Notify(fmt::format("\nTo try a repair: cd {} && hivemend plan repair dwd.order_coupon -o plan.json\n",
                       Printable(ShellQuoted(directory.string()))));
    return ExitCode::kClean;
  }

 private:
  std::string directory_;
};

}  // namespace

std::unique_ptr<Command> MakeDemoCommand() { return std::make_unique<DemoCommand>(); }

}  // namespace hivemend
