#include "base/pattern.h"

#include <re2/re2.h>

#include <memory>

namespace hivemend {
namespace {

std::optional<Pattern::Groups> MatchWhole(const RE2& compiled, std::string_view text) {
  std::vector<absl::string_view> found(static_cast<std::size_t>(compiled.NumberOfCapturingGroups()) + 1);
  if (!compiled.Match(text, 0, text.size(), RE2::ANCHOR_BOTH, found.data(), static_cast<int>(found.size())))
    return std::nullopt;
  Pattern::Groups groups;
  for (std::size_t i = 1; i < found.size(); ++i)
    groups.push_back(found[i].data() == nullptr ? std::nullopt : std::optional<std::string_view>(found[i]));
  return groups;
}

Result<Pattern> CompilePattern(const std::string& text) {
  // Both would compile, and mean something else than in Java.
  if (text.contains("&&") || text.contains("[:")) return Unsupported("its character classes are not modelled");
  const auto compiled = std::make_shared<const RE2>(text, RE2::Quiet);
  if (!compiled->ok()) return Unsupported("{}", compiled->error());
  return Pattern{static_cast<std::size_t>(compiled->NumberOfCapturingGroups()),
                 [compiled](std::string_view line) { return MatchWhole(*compiled, line); }};
}

}  // namespace

HM_EXPORT(PatternModule, pattern){CompilePattern};

}  // namespace hivemend
