#include "repair/run/executor.h"

#include <algorithm>
#include <thread>

#include "types/datetime.h"

namespace hivemend {
namespace {

/// What the journal keeps of a change.
Transition JournalDelta(const Transition& whole) {
  Strings fields = whole.Changed();
  std::erase_if(fields, [&](const std::string& field) { return HoldsSecret(field, Lookup(whole.from, field)); });
  fields.append_range(Strings{state::kExists, state::kListing});
  return {whole.item, Patched({}, fields, whole.from), Patched({}, fields, whole.to)};
}

Strings ItemsOf(const std::vector<Transition>& batch) {
  Strings items;
  for (const Transition& change : batch) items.push_back(change.item);
  return items;
}

}  // namespace

bool HasLanded(const State& from, const State& to, const State& now) {
  if (to.empty() || now.empty()) return to.empty() == now.empty();
  return std::ranges::all_of(Transition{"", from, to}.Changed(), [&](const std::string& field) {
    if (field == state::kDdlTime || Contains({state::kRecord, state::kVersion, state::kReplacement}, field))
      return true;
    if (field == state::kGrants || field.starts_with(state::kStatistics))
      return now.contains(field) == to.contains(field);
    return SameValue(field, FieldOf(now, field), FieldOf(to, field));
  });
}

Executor::Executor(RunContext& context, const PlanStep& step, StepRunner& runner, const JournalEntries& entries)
    : context_(context), step_(step), runner_(runner) {
  for (const JournalEntry& entry : entries) {
    if (entry.step != step.id) continue;
    for (const std::string& item : entry.items)
      entry.done ? void(done_.insert(item)) : void(begun_[item] = {item, entry.from, entry.to});
  }
}

Strings Executor::Pending(Strings items) const {
  std::erase_if(items, [&](const std::string& item) { return done_.contains(item); });
  return items;
}

Result<State> Executor::TargetOfBegun(const Transition& begun, const State& now) const {
  if (begun.to.empty()) return State();
  if (now.empty()) return Invalid("it is gone");
  if (now.contains(state::kCopied)) return begun.to;
  Strings fields = begun.Changed();
  std::erase(fields, state::kDdlTime);
  // A server counts the files of a partition that is put back, and the last call of the write corrects that.
  for (const auto& [field, value] : now) {
    if (begun.to.contains(state::kRecord) && IsStatistic(field)) AddOnce(fields, field);
  }
  for (const std::string& field : fields) {
    const std::optional<std::string_view> value = FieldOf(now, field);
    if (runner_.IsExact(field) && !SameValue(field, value, FieldOf(begun.from, field)) &&
        !SameValue(field, value, FieldOf(begun.to, field)))
      return Invalid("{}", ChangeWords(field, FieldOf(begun.to, field), value));
  }
  // A write of several calls may have got further than shows, and one that is all or nothing has not.
  return runner_.SettlesByLooking(step_) && HasLanded(begun.from, begun.to, now) ? now : Patched(now, fields, begun.to);
}

Result<std::vector<Transition>> Executor::Prepare(const Strings& items, const TargetFinder& target_of,
                                                  StepRunner::Purpose purpose) {
  HM_ASSIGN(std::vector<State> states, runner_.Observe(step_, items, purpose));
  std::vector<Transition> batch;
  for (std::size_t i = 0; i < items.size(); ++i) {
    auto begun = begun_.find(items[i]);
    const bool untouched =
        begun != begun_.end() &&
        (begun->second.to.empty() ? !states[i].empty() : HasLanded(begun->second.to, begun->second.from, states[i]));
    Result<State> target =
        begun == begun_.end() || untouched ? target_of(items[i], states[i]) : TargetOfBegun(begun->second, states[i]);
    if (!target) return Within(ItemWords(items[i]), target.error());
    if (*target == states[i] && begun == begun_.end()) continue;
    const Transition& change = batch.emplace_back(items[i], std::move(states[i]), *std::move(target));
    if (purpose == StepRunner::Purpose::kToWrite && (begun == begun_.end() || untouched))
      begun_[items[i]] = JournalDelta(change);
  }
  return batch;
}

Result<std::size_t> Executor::DryRun(const Strings& items, const TargetFinder& target_of) {
  return Prepare(items, target_of, StepRunner::Purpose::kToLook).transform(&std::vector<Transition>::size);
}

Status Executor::Record(const std::vector<Transition>& batch, std::int64_t in_doubt_until) {
  std::vector<Transition> deltas;
  deltas.reserve(batch.size());
  for (const Transition& change : batch) deltas.push_back(begun_.at(change.item));
  const bool done = !batch.empty() && done_.contains(batch[0].item);
  return context_.journal.Record({.run = context_.run.id,
                                  .table = step_.table,
                                  .step = step_.id,
                                  .type = step_.type,
                                  .done = done,
                                  .in_doubt_until = in_doubt_until,
                                  .at = Now()},
                                 deltas);
}

// The request may lie in a queue or run on in the server. Sent again, the first could land after an undo.
Status Executor::AwaitLanding(const std::vector<Transition>& batch, const Error& silence) {
  const RunOptions& options = context_.options;
  const std::int64_t until = Now() + options.settle_seconds.value_or(RunOptions::kDefaultSettleSeconds);
  HM_TRY(Record(batch, until));
  options.tell(fmt::format("{}: a write got no answer ({}); waiting to see whether it takes effect", step_.table,
                           silence.message),
               false);
  for (const std::int64_t deadline = std::min(until, Now() + options.policy.timeout_seconds);
       !options.is_interrupted();) {
    const Result<std::vector<State>> seen = runner_.Observe(step_, ItemsOf(batch), StepRunner::Purpose::kToLook);
    bool landed = seen.has_value();
    for (std::size_t i = 0; landed && i < batch.size(); ++i) landed = HasLanded(batch[i].from, batch[i].to, (*seen)[i]);
    if (landed) return {};
    if (!seen || Now() >= deadline) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
  }
  return Fail(ErrorKind::kUnreadable,
              "a write got no answer ({}), and is in doubt until it takes effect or until {} UTC", silence.message,
              Timestamp{until}.ToString());
}

Status Executor::Confirm(const std::vector<Transition>& batch) {
  if (batch.empty()) return {};
  HM_ASSIGN(const std::vector<State> seen, runner_.Observe(step_, ItemsOf(batch), StepRunner::Purpose::kToLook));
  Status faithful;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    Transition& kept = begun_.at(batch[i].item);
    if (seen[i].empty() != batch[i].to.empty())
      return Invalid("{} {} after the write", ItemWords(kept.item),
                     seen[i].empty() ? "is not there" : "is still there");
    if (seen[i].empty()) continue;
    kept.to = Patched(std::move(kept.to), runner_.FoundOut(), seen[i]);
    for (const std::string& field : Transition{"", batch[i].to, seen[i]}.Changed()) {
      const bool written = kept.from.contains(field) || kept.to.contains(field);
      if (written && runner_.IsExact(field) &&
          !SameValue(field, FieldOf(batch[i].to, field), FieldOf(seen[i], field))) {
        faithful = Invalid("{} does not read back as it was written: {}", ItemWords(kept.item),
                           ChangeWords(field, FieldOf(batch[i].to, field), FieldOf(seen[i], field)));
        // An undo must expect what is there, and not what was meant.
        if (step_.type->writes == StepType::Writes::kMetastore) kept.to = Patched(std::move(kept.to), {field}, seen[i]);
      }
      // A server has its own say in statistics and versions, and undo must know what it found and left.
      if ((!IsStatistic(field) && field != state::kVersion) || kept.from.empty()) continue;
      if (!written) kept.from = Patched(std::move(kept.from), {field}, batch[i].from);
      kept.to = Patched(std::move(kept.to), {field}, seen[i]);
    }
  }
  if (!faithful) {
    if (step_.type->writes == StepType::Writes::kMetastore) garbled_ = batch.size();
    return Record(batch, 0).and_then([&] { return faithful; });
  }
  done_.insert_range(ItemsOf(batch));
  HM_TRY(Record(batch, 0));
  for (const Transition& change : batch) begun_.erase(change.item);
  return {};
}

Result<std::size_t> Executor::ExecuteBatch(const Strings& items, const TargetFinder& target_of) {
  const RequestPolicy& policy = context_.options.policy;
  for (int failures = 0;; ++failures) {
    const Result<std::vector<Transition>> batch = Prepare(items, target_of, StepRunner::Purpose::kToWrite);
    // Should this process die now, a server may still be working on its request.
    const Status recorded = batch.and_then([&](const auto& changes) {
      return Record(changes, runner_.SettlesByLooking(step_) ? 0 : Now() + policy.timeout_seconds);
    });
    if (!recorded) {
      std::ignore = runner_.Write(step_, {});
      return std::unexpected(recorded.error());
    }
    std::vector<Transition> changes;
    std::ranges::copy_if(*batch, std::back_inserter(changes),
                         [](const Transition& each) { return each.from != each.to; });
    const auto write = [&] { return runner_.Write(step_, changes); };
    if (const Status written =
            step_.type->writes == StepType::Writes::kMetastore ? write() : context_.keep_lease_during(write);
        !written) {
      const bool unanswered = written.error().kind == ErrorKind::kUnreadable;
      if (unanswered && runner_.SettlesByLooking(step_) && failures < policy.retries) continue;
      if (!unanswered || runner_.SettlesByLooking(step_)) {
        std::ignore = Record(*batch, 0);
        return std::unexpected(written.error());
      }
      HM_TRY(AwaitLanding(*batch, written.error()));
      // Putting a partition back takes many calls, and those after the unanswered one were never made.
      if (std::ranges::any_of(changes, [](const Transition& each) { return each.to.contains(state::kRecord); })) {
        if (failures < policy.retries) continue;
        return std::unexpected(written.error());
      }
    }
    HM_TRY(Confirm(*batch));
    return batch->size();
  }
}

}  // namespace hivemend
