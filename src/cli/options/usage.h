#pragma once

#include <string>
#include <vector>

#include "base/text.h"

namespace hivemend {

/// What --help shows of the program or of one command, as plain values.
struct Usage {
  struct Option {
    Strings names;  ///< With their dashes. An operand has its one name without.
    std::string about;
    std::string value;  ///< Such as FILE; empty for a flag.
    Strings choices;
    bool is_required = false;
    bool repeats = false;
  };

  std::string name;  ///< As typed after `hivemend`, such as "plan repair".
  std::string about;
  std::vector<Option> operands;
  std::vector<Option> options;
  std::vector<Usage> commands;

  std::string LastWord() const { return name.substr(name.rfind(' ') + 1); }
};

/// The program itself, then each command and the commands below it.
std::vector<Usage> EveryUsage();

std::string ManPage(const std::vector<Usage>& usages);
std::string BashCompletions(const std::vector<Usage>& usages);
std::string ZshCompletions(const std::vector<Usage>& usages);

}  // namespace hivemend
