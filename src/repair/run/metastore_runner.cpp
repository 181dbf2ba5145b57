#include "repair/run/metastore_runner.h"

#include <algorithm>

#include "base/unicode.h"

namespace hivemend {
namespace {

/// The mark of accuracy names the columns that have statistics, and Hive trusts it.
void TrimAccuracy(const Strings& dropped, State& state) {
  if (std::ranges::none_of(dropped, IsStatistic)) return;
  const Json accuracy = Json::Parse(Lookup(state, state::kAccuracy)).value_or(Json());
  Json::Object columns = accuracy["COLUMN_STATS"].Members();
  if (std::erase_if(columns, [&](const auto& each) { return Contains(dropped, state::kStatistics + each.first); }) == 0)
    return;
  Json::Object members = accuracy.Members();
  std::erase_if(members, [](const auto& each) { return each.first == "COLUMN_STATS"; });
  if (!columns.empty()) members.emplace_back("COLUMN_STATS", std::move(columns));
  state[state::kAccuracy] = Json(members).Dump();
  if (members.empty()) state.erase(state::kAccuracy);
}

/// Each field must be as in one of two states.
Status CheckEither(const Strings& fields, const State& now, const State& expected, const State& other) {
  for (const std::string& field : fields) {
    const std::optional<std::string_view> value = FieldOf(now, field);
    if (!SameValue(field, value, FieldOf(expected, field)) && !SameValue(field, value, FieldOf(other, field)))
      return Invalid("{}", ChangeWords(field, FieldOf(expected, field), value));
  }
  return {};
}

Status CheckNameIsFree(const State& now, const State& wanted) {
  const std::optional<std::string_view> taken = FieldOf(now, state::kNamesake);
  return taken && taken == FieldOf(wanted, state::kName) ? Invalid("another table is called {}", *taken) : Status();
}

/// Each run of question marks and characters beyond ASCII becomes one question mark.
std::string WithQuestionMarks(std::string_view text) {
  std::string marked;
  for (const char c : text) {
    if (IsAscii(c) && c != '?')
      marked += c;
    else if (!marked.ends_with('?'))
      marked += '?';
  }
  return marked;
}

Strings FieldsIn(const State& state) {
  Strings fields;
  for (const auto& [field, value] : state) fields.push_back(field);
  return fields;
}

}  // namespace

Result<std::unique_ptr<StepRunner>> MakeMetastoreRunner(RunContext& context) {
  return std::make_unique<MetastoreRunner>(context);
}

Result<std::vector<State>> MetastoreRunner::Observe(const PlanStep& step, const Strings& items, Purpose purpose) {
  Extent extent = extent_;
  for (const std::string& field : step.changes.empty() ? Strings() : step.changes[0].unset) {
    if (field.starts_with(state::kStatistics)) extent.statistics.push_back(field.substr(field.find(':') + 1));
  }
  return purpose == Purpose::kToWrite ? writer_->ReadToWrite(step.Subject(), items, extent)
                                      : reader_.Read(step.Subject(), items, extent);
}

Result<State> MetastoreRunner::TargetState(const Change& change, const State& now) const {
  if (change.after.contains(state::kExists)) {
    if (now.empty()) return change.after;
    const Status same = CheckEither(FieldsIn(change.after), now, change.after, change.after);
    return same ? Result<State>(now)
                : Invalid("the partition has been added meanwhile, at {}",
                          ValueWords(state::kLocation, FieldOf(now, state::kLocation)));
  }
  const bool drops = Contains(change.unset, state::kExists);
  if (now.empty()) return drops ? Result<State>(now) : Invalid("it is gone");
  HM_TRY(CheckEither(FieldsIn(change.before), now, change.before, drops ? change.before : change.after));
  Strings fields = drops ? FieldsIn(now) : change.Touched();
  if (!drops)
    std::erase_if(fields, [&](const std::string& field) {
      return SameValue(field, FieldOf(now, field), FieldOf(change.after, field));
    });
  for (const std::string& field : fields) {
    if (HoldsSecret(field, Lookup(now, field)))
      return Invalid("its {} holds a secret, which the journal must not keep, so there could be no undo",
                     FieldWords(field));
    if (!IsUtf8(field) || !IsUtf8(Lookup(now, field)))
      return Invalid("its {} is not UTF-8, which the journal cannot keep, so there could be no undo",
                     FieldWords(field));
  }
  HM_TRY(CheckNameIsFree(now, change.after));
  State target = Patched(now, fields, change.after);
  TrimAccuracy(fields, target);
  return target;
}

Result<State> MetastoreRunner::UndoTargetState(const JournalEntry& entry, const State& now) const {
  if (entry.to.empty()) {
    if (now.empty()) return entry.from;
    return entry.done ? Invalid("it has been added again") : Result<State>(now);
  }
  if (now.empty()) return now;
  Strings exact = Transition{"", entry.from, entry.to}.Changed();
  Strings statistics = exact;
  std::erase_if(exact, [&](const std::string& field) { return !IsExact(field); });
  std::erase_if(statistics, std::not_fn(IsStatistic));
  // A run may have died before it saw what a latin1 column made of its text.
  State left = entry.to;
  for (auto& [field, value] : left) {
    if (!entry.done && WithQuestionMarks(value) == WithQuestionMarks(Lookup(now, field))) value = Lookup(now, field);
  }
  HM_TRY(CheckEither(exact, now, left, entry.from));
  HM_TRY(CheckNameIsFree(now, entry.from));
  if (entry.from.empty()) return State();
  // What a later load or ANALYZE stored is newer than what the journal has.
  if (!entry.done || CheckEither(statistics, now, entry.to, entry.to)) exact.append_range(statistics);
  return Patched(now, exact, entry.from);
}

Status MetastoreRunner::Write(const PlanStep& step, std::span<const Transition> transitions) {
  return writer_->Write(transitions, {step.lifts_type_check, step.table});
}

bool MetastoreRunner::IsExact(std::string_view field) const {
  return !IsStatistic(field) && !IsStamp(field) && field != state::kRecord && field != state::kGrants;
}

}  // namespace hivemend
