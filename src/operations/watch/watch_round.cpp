#include "operations/watch/watch_round.h"

#include <algorithm>

#include "base/wording.h"
#include "operations/check_tables.h"
#include "operations/state_directory.h"
#include "rules/analysis/column_changes.h"
#include "scan/fingerprint.h"

namespace hivemend {
namespace {

/// A job has this long to finish before its load is judged. It also spares a busy table a check for each partition.
constexpr std::int64_t kSettleSeconds = 60;
constexpr std::int64_t kMaxDoublings = 10;

std::int64_t FingerprintOf(const Session& session, const TableOutline& outline) {
  return static_cast<std::int64_t>(Fingerprint(*session.warehouse, outline).value_or(0));
}

TableChange PolledChange(const Session& session, const TableOutline& outline, std::int64_t since) {
  TableChange change{"the metastore has changed", "", Now()};
  const Result<Table> table = session.warehouse->catalog().ReadTable(outline);
  if (!table) return change;
  const ColumnEra now = ColumnEra::Sighting(*table, 0);
  if (now.altered_at >= since) change = {"ALTER_TABLE", now.altered_by, now.altered_at};
  const std::shared_ptr<const ColumnHistory> history = session.histories->HistoryOf(*table);
  if (history && history->eras.back().from > since - 1 && history->eras.size() > 1) {
    const ColumnEras& eras = history->eras;
    change.what =
        "ALTER_TABLE: " + ColumnChanges::Between(eras[eras.size() - 2].columns->fields, table->columns()).Words();
  }
  return change;
}

bool IsNoWorse(const Finding& finding, const WatchState::Fault& known) {
  return finding.severity <= known.severity && std::ranges::all_of(finding.columns, [&](const std::string& column) {
           return Contains(known.columns, column);
         });
}

}  // namespace

bool WatchRound::Covers(const std::string& table) const {
  const Strings& patterns = request_.scan.tables;
  return patterns.empty() ||
         std::ranges::any_of(patterns, [&](const std::string& each) { return PatternCovers(each, table); });
}

Status WatchRound::ChooseByEvents() {
  HM_ASSIGN(const auto due, state_.DueBy(request_.once ? INT64_MAX : Now()));
  for (const auto& [table, waiting] : due) chosen_[table].cause = waiting;
  for (const auto& [table, news] : news_.tables) {
    if (Covers(table) && (news.is_urgent || request_.once)) chosen_[table].cause = {news.change};
  }
  return {};
}

Status WatchRound::ChooseByPolling(const Session& session, const std::vector<const TableOutline*>& tables) {
  HM_ASSIGN(auto known, state_.Fingerprints());
  for (const TableOutline* outline : tables) {
    const std::string name = outline->table.FullName();
    const auto was = known.extract(name);
    const bool has_changed = was.empty() || was.mapped() != FingerprintOf(session, *outline);
    if (chosen_.contains(name) || (!has_changed && !news_.has_gap)) continue;
    if (!was.empty()) session.histories->UseUnchangedUntil(name, progress_.polled_at);
    if (!progress_.has_begun) {
      chosen_[name];
    } else if (has_changed) {
      chosen_[name].cause.change = PolledChange(session, *outline, progress_.polled_at);
    } else {
      chosen_[name].cause.change = {"unknown, since some of the metastore's events are gone", "", Now()};
    }
  }
  for (const auto& [dropped, fingerprint] : known) chosen_[dropped];
  return {};
}

Status WatchRound::Check(bool polls) {
  std::set<std::string> names;
  for (const auto& [name, checked] : chosen_) names.insert(name);
  const std::int64_t began = Now();
  HM_ASSIGN(Session session, Session::Open(connection_, request_.scan,
                                           {.lineage = true, .only_tables = polls ? nullptr : &names}, observer_));
  // Only a first run refuses a name that matches nothing: later the table may just have been dropped.
  HM_ASSIGN(std::vector<const TableOutline*> tables,
            session.warehouse->Select(progress_.has_begun ? Strings() : request_.scan.tables));
  std::erase_if(tables, [&](const TableOutline* each) { return !Covers(each->table.FullName()); });
  session.scan.cache_directory = StateDirectory(connection_) + "/cache";
  session.histories->BeginRecording(false);
  for (const MetastoreEvent& event : news_.alterations) session.histories->UseEvent(event);
  for (const auto& [table, news] : news_.tables) {
    if (news.undated_since > 0 && !news_.has_gap) session.histories->UseUnchangedUntil(table, news.undated_since);
  }
  if (polls) HM_TRY(ChooseByPolling(session, tables));
  if (polls) progress_.polled_at = session.warehouse->catalog().Info().copied_at.value_or(began);

  CheckScope scope;
  HM_ASSIGN(scope.rules, SelectRules(request_.rules.only, request_.rules.skipped));
  for (const TableOutline* outline : tables) {
    const auto found = chosen_.find(outline->table.FullName());
    if (found == chosen_.end()) continue;
    found->second.exists = true;
    found->second.fingerprint = FingerprintOf(session, *outline);
    scope.tables.push_back(outline);
  }
  Report report = CheckTables(session, scope, {}, nullptr);
  ApplyIgnores(report, request_.rules.ignores);
  session.histories->Save(false);
  if (report.engines_assumed) assumed_engines_ = report.engines;
  for (Finding& finding : report.findings) {
    const auto found = chosen_.find(finding.table);
    if (found != chosen_.end() && finding.severity >= request_.least)
      found->second.findings.push_back(std::move(finding));
  }
  for (const NotChecked& entry : report.not_checked) {
    if (const auto found = chosen_.find(entry.table); found != chosen_.end()) found->second.is_complete = false;
  }
  if (!progress_.has_begun)
    observer_.Tell(fmt::format("Watching {}. What is wrong already is not reported; `hivemend check` lists it.",
                               Count(tables.size(), "table")),
                   false);
  if (!report.not_checked.empty()) {
    const NotChecked& first = report.not_checked[0];
    observer_.Tell(fmt::format("{} could not be checked, such as {}: {}", Count(report.not_checked.size(), "thing"),
                               first.table, first.reason),
                   false);
  }
  return {};
}

Status WatchRound::Store(const std::string& table, const Checked& checked) {
  if (!checked.exists) return state_.ForgetTable(table);
  HM_ASSIGN(std::vector<WatchState::Fault> known, state_.FaultsOf(table));
  std::vector<WatchState::Fault> faults;
  for (const Finding& finding : checked.findings) {
    WatchState::Fault& fault = faults.emplace_back(finding.id, finding.rule, finding.severity, finding.columns);
    const auto earlier = std::ranges::find(known, finding.id, &WatchState::Fault::id);
    if (!progress_.has_begun || (earlier != known.end() && earlier->is_told && IsNoWorse(finding, *earlier))) continue;
    // An event often comes in the middle of a job.
    fault.is_told = earlier != known.end() || request_.once || !TraitsOf(finding.rule).races_with_jobs;
    if (!fault.is_told) continue;
    HM_TRY(state_.AddAlert(request_.render({finding, checked.cause.change, assumed_engines_, Now()}).Dump(),
                           !request_.webhook.empty()));
    ++alerts_;
  }
  // What could not be looked at has not been mended.
  for (WatchState::Fault& fault : known) {
    if (!checked.is_complete && !std::ranges::contains(faults, fault.id, &WatchState::Fault::id))
      faults.push_back(std::move(fault));
  }
  HM_TRY(state_.WriteTable(table, checked.fingerprint, faults));
  const std::int64_t tries = checked.cause.tries;
  if (!progress_.has_begun || (checked.is_complete && std::ranges::all_of(faults, &WatchState::Fault::is_told)))
    return {};
  return state_.Postpone(table,
                         {checked.cause.change, Now() + (kSettleSeconds << std::min(tries, kMaxDoublings)), tries + 1});
}

Result<std::uint64_t> WatchRound::Run(bool polls) && {
  HM_TRY(ChooseByEvents());
  if (!polls && chosen_.empty() && news_.last_event == progress_.last_event) return 0;
  if (polls || !chosen_.empty()) HM_TRY(Check(polls));
  HM_TRY(state_.InTransaction([&]() -> Status {
    for (const auto& [table, checked] : chosen_) HM_TRY(Store(table, checked));
    for (const auto& [table, news] : news_.tables) {
      if (Covers(table) && !news.is_urgent && !request_.once)
        HM_TRY(state_.Postpone(table, {news.change, Now() + kSettleSeconds}));
    }
    if (news_.last_event) progress_.last_event = news_.last_event;
    return state_.WriteProgress(progress_);
  }));
  return alerts_;
}

}  // namespace hivemend
