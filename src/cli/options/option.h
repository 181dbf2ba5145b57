#pragma once

#include <functional>
#include <optional>
#include <span>

#include "base/json.h"
#include "base/result.h"

namespace hivemend {

/// What follows from an option's one declaration.
enum class Trait : std::uint8_t {
  kRequired,
  kCommaList,    ///< "a,b" is two values.
  kNegatable,    ///< A flag that --no-NAME turns off.
  kHidden,       ///< From --help.
  kNotTyped,     ///< Only another process may set it.
  kInFile,       ///< hivemend.toml may set it.
  kRunsCommand,  ///< So a configuration file may set it only if --config names that file.
  kPath,         ///< Of an input, unless it is a URL. It counts from the configuration file, and -o never replaces it.
  kMapping,      ///< FROM=TO, where TO may be such a path.
  kOfQuestion,   ///< It says what a check looks at, so all shards must agree on it.
  kOfPlace,      ///< It says where the warehouse is, which `merge` learns from the shards.
  kForExecutor,  ///< Spark's executors get its value, or the file that it names.
  kInHints,      ///< A suggested command repeats it, to reach the same warehouse.
  kInPlanHints,  ///< A plan that asks for a further option repeats it.
};

struct OptionSpec {
  std::string names;  ///< Such as "-m,--metastore". An operand has one, with no dash.
  std::string shape;  ///< Such as FILE. Empty for a flag, and where `choices` tell.
  std::string help;
  std::vector<Trait> traits;
  Strings choices;       ///< The only values that it takes.
  std::string fallback;  ///< What it is when not given, where shards must agree on that.
  Strings suggestions;   ///< For a shell's completion.
  Strings endings;       ///< Of the files that it reads, if it names a directory.
  std::string group = "Options";
};

/// Checks an option's values, and puts them where a request has them.
struct Target {
  enum class Takes : std::uint8_t { kNothing, kOne, kMany };

  Target(Takes how_many, std::function<Status(const Strings&)> to_store)
      : takes(how_many), store(std::move(to_store)) {}
  Target(bool& flag);
  Target(std::string& text);
  Target(Strings& texts);

  /// The one value, as a list.
  static Target Single(Strings& texts);
  static Target Real(double& number, double least, double most);
  /// Such as "90m" or "3d", in seconds.
  static Target Span(std::function<void(std::int64_t)> set);
  /// Such as "256M" or "1G", in bytes.
  static Target SizeIn(std::uint64_t& bytes);
  static Target Whole(std::function<void(std::int64_t)> set, std::int64_t least, std::int64_t most);

  template <typename Field>
  static Target SpanIn(Field& seconds) {
    return Span([&seconds](std::int64_t value) { seconds = value; });
  }
  template <std::integral Field>
  static Target WholeIn(Field& number, std::int64_t least, std::int64_t most = INT32_MAX) {
    return Whole([&number](std::int64_t value) { number = static_cast<Field>(value); }, least, most);
  }
  /// For an option with `choices`, which have been checked.
  static Target Choice(std::function<void(const std::string&)> set);

  Takes takes;
  std::function<Status(const Strings&)> store;
};

struct Option {
  OptionSpec spec;
  Target target;
  Strings values;
  bool is_from_file = false;

  /// As hivemend.toml spells it: its first long name, without the dashes.
  std::string Name() const;
  bool IsOperand() const { return !spec.names.starts_with('-'); }
  bool Has(Trait trait) const;
  void Drop(Trait trait) { std::erase(spec.traits, trait); }
  /// Its error names the option.
  Status Set(Strings texts);
};

/// "90m" or "3d" in seconds.
std::optional<std::int64_t> ParseSpan(std::string_view text);

}  // namespace hivemend
