#include "base/charset.h"
#include "base/pattern.h"
#include "base/unicode.h"
#include "formats/text/line_judge.h"

namespace hivemend {
namespace {

class PatternJudge : public LineJudge {
 public:
  explicit PatternJudge(Pattern pattern) : pattern_(std::move(pattern)) {}

  Status Describe(std::span<const std::string> /*first*/, SchemaCache& schemas, FileFacts& facts) override {
    facts.traits.schema = schemas.Intern(PositionalSchema(pattern_.group_count, Encoding::kText));
    return {};
  }

  Status Tally(std::string_view line, FileFacts& facts) override {
    ++facts.counts.lines_sampled;
    HM_ASSIGN(const Values groups, GroupsOf(line));
    if (groups.empty()) ++facts.counts.lines_ragged;
    return {};
  }

  Result<std::optional<Values>> RowOf(std::string_view line, const FileTraits& /*traits*/) override {
    HM_ASSIGN(Values row, GroupsOf(line));
    row.resize(pattern_.group_count);
    return row;
  }

 private:
  /// Empty if the line does not match.
  Result<Values> GroupsOf(std::string_view line) const {
    HM_ASSIGN(const std::string text, IsUtf8(line) ? std::string(line) : ConvertToUtf8(line, "UTF-8"));
    Values row;
    for (const std::optional<std::string_view>& group : pattern_.match(text).value_or(Pattern::Groups()))
      row.push_back(group ? Value{std::string(*group)} : Value());
    return row;
  }

  Pattern pattern_;
};

}  // namespace

Result<std::unique_ptr<LineJudge>> JudgeOfPattern(const FileFormat& format) {
  Result<Pattern> pattern = Module<PatternModule>().compile(format.text.pattern);
  if (!pattern) return Within("its input.regex is not modelled", pattern.error());
  return std::make_unique<PatternJudge>(*std::move(pattern));
}

}  // namespace hivemend
