#include "base/pattern.h"

#include <re2/re2.h>

namespace hivemend {

Result<Pattern> Pattern::Compile(const std::string& text) {
  // Both would compile, and mean something else than in Java.
  if (text.contains("&&") || text.contains("[:")) return Unsupported("its character classes are not modelled");
  Pattern pattern;
  pattern.compiled_ = std::make_shared<RE2>(text, RE2::Quiet);
  if (!pattern.compiled_->ok()) return Unsupported("{}", pattern.compiled_->error());
  return pattern;
}

std::size_t Pattern::GroupCount() const { return static_cast<std::size_t>(compiled_->NumberOfCapturingGroups()); }

std::optional<Pattern::Groups> Pattern::Match(std::string_view text) const {
  std::vector<absl::string_view> found(GroupCount() + 1);
  if (!compiled_->Match(text, 0, text.size(), RE2::ANCHOR_BOTH, found.data(), static_cast<int>(found.size())))
    return std::nullopt;
  Groups groups;
  for (std::size_t i = 1; i < found.size(); ++i)
    groups.push_back(found[i].data() == nullptr ? std::nullopt : std::optional<std::string_view>(found[i]));
  return groups;
}

}  // namespace hivemend
