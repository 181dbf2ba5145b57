#include "repair/answer_change.h"

#include "base/wording.h"

namespace hivemend {
namespace {

std::string Outcome(const Answer& answer) {
  if (!answer.error.empty()) return "fails: " + answer.error;
  if (!answer.unknown.empty()) return "is not known: " + answer.unknown;
  return (answer.truncated ? "more than " : "") + Count(answer.rows.size(), "row");
}

bool HasRows(const Answer& answer) { return answer.error.empty() && answer.unknown.empty(); }

}  // namespace

AnswerChange AnswerChange::Between(const Answer& before, const Answer& after) {
  AnswerChange change{Outcome(before), Outcome(after), NamesOf(before.columns), NamesOf(after.columns),
                      HasRows(before) && HasRows(after) && before.rows.size() == after.rows.size()};
  for (std::size_t now = 0; change.is_compared && now < after.columns.size(); ++now) {
    const std::optional<std::size_t> then = FindField(before.columns, after.columns[now].name);
    Column column{after.columns[now].name};
    for (std::size_t row = 0; then && row < after.rows.size(); ++row) {
      Json was = ToJson(before.rows[row].at(*then), before.columns[*then].type);
      Json is = ToJson(after.rows[row].at(now), after.columns[now].type);
      if (was.Dump() == is.Dump() || column.cells++ > 0) continue;
      column.before = std::move(was);
      column.after = std::move(is);
    }
    if (column.cells > 0) change.changed.push_back(std::move(column));
  }
  return change;
}

}  // namespace hivemend
