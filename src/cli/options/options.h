#pragma once

#include <map>

#include "cli/options/option.h"

namespace hivemend {

/// The options of one command. The command line, the configuration file, a shard's report and a Spark job all give
/// their values as text, by name.
class Options {
 public:
  /// What the target points to must not move.
  void Add(OptionSpec spec, Target target) { all_.push_back({std::move(spec), std::move(target)}); }

  /// Null if the command has none of that name.
  Option* Find(std::string_view name);
  Option& At(std::string_view name);
  std::vector<Option>& all() { return all_; }
  const std::vector<Option>& all() const { return all_; }

  /// The values of those with the trait, for a process in another directory. They hold no secret.
  Json Export(Trait trait) const;
  /// Takes what Export gave. With `keeps_own`, an option that has values stays as it is.
  Status Import(const Json& values, bool keeps_own);

  /// Those with the trait that were typed, ready to append to a command. `instead` gives other values for some.
  std::string Text(Trait trait, const std::map<std::string, Strings>& instead = {}) const;

 private:
  std::vector<Option> all_;
};

/// " NAME VALUE" for each value that is not empty, ready to append to a command. It leaves out keys within a URL.
std::string OptionText(std::string_view name, const Strings& values);

}  // namespace hivemend
