#include "rules/ignores.h"

#include <algorithm>

#include "model/location.h"
#include "model/table.h"

namespace hivemend {
namespace {

bool Covers(const Ignore& ignore, const std::string& table, const std::string& path, const std::string& rule) {
  if (!ignore.rules.empty() && !Contains(ignore.rules, rule)) return false;
  if (!table.empty()) {
    return std::ranges::any_of(ignore.tables,
                               [&](const std::string& pattern) { return PatternCovers(pattern, table); });
  }
  return !path.empty() && std::ranges::any_of(ignore.paths, [&](const std::string& prefix) {
    return IsWithin(Location::Parse(path).ToString(), Location::Parse(prefix).ToString());
  });
}

}  // namespace

bool IsIgnored(const std::vector<Ignore>& ignores, const std::string& table, const std::string& rule) {
  return std::ranges::any_of(ignores, [&](const Ignore& each) { return Covers(each, table, "", rule); });
}

void ApplyIgnores(Report& report, const std::vector<Ignore>& ignores) {
  const auto set_aside = [&](Ignored entry) {
    const auto ignore = std::ranges::find_if(
        ignores, [&](const Ignore& each) { return Covers(each, entry.table, entry.path, entry.rule); });
    if (ignore == ignores.end()) return false;
    entry.reason = ignore->reason;
    report.ignored.push_back(std::move(entry));
    return true;
  };
  std::erase_if(report.findings, [&](const Finding& each) {
    return set_aside({each.rule, each.table, each.path, each.message, "", each.severity == Severity::kNote});
  });
  std::erase_if(report.not_checked,
                [&](const NotChecked& each) { return set_aside({"", each.table, each.path, each.reason}); });
}

}  // namespace hivemend
