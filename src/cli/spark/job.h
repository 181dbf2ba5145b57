#pragma once

#include "base/json.h"
#include "base/scratch_directory.h"
#include "cli/arguments.h"
#include "model/table.h"

namespace hivemend {

/// The text of driver.py.
std::string_view SparkDriverScript();

/// Tasks for `hivemend task` to carry out on Spark's executors, with the program and the files that they need.
class SparkJob {
 public:
  static Result<SparkJob> Prepare(const Arguments& arguments);

  /// Where to write a file that each task then finds under this name.
  std::string Shipped(const std::string& name);

  /// What each task printed. Spark runs a task again when it fails or its executor is lost.
  Result<Strings> Run(const Json::Array& tasks) const;

  /// For a task: the driver's way to the stores. Call it before any thread starts.
  static Result<Arguments> ArgumentsOfTask();

 private:
  SparkJob(ScratchDirectory directory, std::string command)
      : directory_(std::move(directory)), command_(std::move(command)) {}

  ScratchDirectory directory_;
  std::string command_;
  Parameters files_;  ///< By their names in the bundle.
};

}  // namespace hivemend
