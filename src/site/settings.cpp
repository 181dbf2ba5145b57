#include "site/settings.h"

#include <algorithm>

#include "host/environment.h"

namespace hivemend {
namespace {

/// Hadoop's own bound, which also ends a variable that refers to itself.
constexpr int kMaxSubstitutions = 20;

}  // namespace

std::optional<Setting> FromEnvironment(const Strings& names) {
  for (const std::string& name : names) {
    if (std::string value = Environment(name); !value.empty()) return Setting{name, value, "the environment"};
  }
  return std::nullopt;
}

void Settings::Set(Setting setting, bool is_final) {
  Entry& entry = entries_[setting.key];
  if (!entry.is_final) entry = {std::move(setting), is_final};
}

void Settings::Override(const Setting& setting) { entries_[setting.key] = {setting, true}; }

std::optional<std::string> Settings::Variable(const std::string& name) const {
  if (name.starts_with("env.") || name.starts_with("env:")) {
    const std::size_t dash = name.find('-');
    std::string variable = name.substr(4, dash == std::string::npos ? dash : dash - 4);
    if (variable.ends_with(':')) variable.pop_back();
    if (std::string value = Environment(variable); !value.empty()) return value;
    return dash == std::string::npos ? std::nullopt : std::optional(name.substr(dash + 1));
  }
  if (name == "user.name" || name == "system:user.name") return HadoopUserName();
  if (name == "user.home" || name == "system:user.home") return Environment("HOME");
  const auto found = entries_.find(name.starts_with("hiveconf:") ? name.substr(9) : name);
  return found == entries_.end() ? std::nullopt : std::optional(found->second.setting.value);
}

std::string Settings::Expand(std::string text) const {
  std::size_t close = text.find('}');
  for (int done = 0; done < kMaxSubstitutions && close != std::string::npos;) {
    const std::size_t open = text.rfind("${", close);
    const std::optional<std::string> value =
        open == std::string::npos ? std::nullopt : Variable(text.substr(open + 2, close - open - 2));
    if (value) {
      text.replace(open, close + 1 - open, *value);
      ++done;
    }
    close = text.find('}', value ? open : close + 1);
  }
  return text;
}

std::optional<Setting> Settings::Find(const Strings& keys) const {
  for (const std::string& key : keys) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) continue;
    Setting setting = found->second.setting;
    setting.value = std::string(Trim(Expand(setting.value)));
    if (!setting.value.empty()) return setting;
  }
  return std::nullopt;
}

std::string Settings::Value(const Strings& keys) const { return Find(keys).value_or(Setting()).value; }

bool Settings::IsTrue(const Strings& keys) const { return EqualsIgnoringCase(Value(keys), "true"); }

std::vector<Setting> Settings::WithPrefix(std::string_view prefix) const {
  std::vector<Setting> settings;
  for (auto at = entries_.lower_bound(prefix); at != entries_.end() && at->first.starts_with(prefix); ++at) {
    if (std::optional<Setting> setting = Find({at->first})) settings.push_back(*std::move(setting));
  }
  return settings;
}

}  // namespace hivemend
