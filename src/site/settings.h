#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace hivemend {

struct Setting {
  std::string key;
  std::string value;
  std::string source;  ///< A file, or the option that gave it.

  /// "KEY in FILE", for messages. It never holds the value, which may be a secret.
  std::string Origin() const { return key + " in " + source; }
};

/// The first of these environment variables that has a value.
std::optional<Setting> FromEnvironment(const Strings& names);

/// Hadoop-style settings, each remembering where it came from.
class Settings {
 public:
  /// A later value replaces an earlier one, unless that was final.
  void Set(Setting setting, bool is_final = false);
  /// Replaces even a final value.
  void Override(const Setting& setting);

  /// The first of the keys that has a value, with its `${variables}` expanded.
  std::optional<Setting> Find(const Strings& keys) const;
  std::string Value(const Strings& keys) const;
  bool IsTrue(const Strings& keys) const;
  std::vector<Setting> WithPrefix(std::string_view prefix) const;

 private:
  struct Entry {
    Setting setting;
    bool is_final = false;
  };

  std::optional<std::string> Variable(const std::string& name) const;
  std::string Expand(std::string text) const;

  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace hivemend
