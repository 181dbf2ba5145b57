#pragma once

#include "cli/command.h"
#include "model/report.h"

namespace hivemend {

/// A command whose result is a report of findings.
class FindingsCommand : public Command {
 protected:
  FindingsCommand(std::string its_name, std::string its_help, const std::vector<Uses>& uses);

  /// Writes the report, and tells the exit code.
  Result<ExitCode> Conclude(const Report& report, const PageDetails& details = {});
  Status WriteFindings(const Output& to, const Report& report, const PageDetails& details) const;

  bool shows_parameters = false;

 private:
  std::string language_ = "en";
  Severity fail_on_ = Severity::kWarning;
  std::size_t max_unchecked_ = SIZE_MAX;
  bool shows_notes_ = false;
};

}  // namespace hivemend
