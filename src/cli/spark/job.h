#pragma once

#include "cli/command.h"
#include "host/scratch_directory.h"

namespace hivemend {

/// The text of driver.py.
std::string_view SparkDriverScript();

/// What --runner spark is told.
struct SparkOptions {
  bool is_chosen = false;
  std::string submit;
  std::size_t tasks = 64;

  /// `work` is what the executors would do.
  void AddTo(Options& options, const std::string& work);
};

/// Tasks for `hivemend task` to carry out on Spark's executors, with the program and the files that they need.
class SparkJob {
 public:
  static Result<SparkJob> Prepare(const Command& command, const SparkOptions& spark);

  /// Where to write a file that each task then finds under this name.
  std::string Shipped(const std::string& name);
  /// What each task printed. Spark runs a task again when it fails or its executor is lost.
  Result<Strings> Run(const Json::Array& tasks) const;

  /// Gives a task the driver's way to the stores. Call it before any thread starts.
  static Status Connect(Command& task);

 private:
  SparkJob(ScratchDirectory directory, std::string command)
      : directory_(std::move(directory)), command_(std::move(command)) {}

  ScratchDirectory directory_;
  std::string command_;
  Parameters files_;  ///< By their names in the bundle.
};

}  // namespace hivemend
