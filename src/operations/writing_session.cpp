#include "operations/writing_session.h"

#include <algorithm>
#include <filesystem>
#include <random>
#include <set>
#include <thread>

#include "catalog/back_end.h"
#include "catalog/renaming_writer.h"
#include "operations/state_directory.h"
#include "repair/run/backup_table.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

std::string NewRunId() {
  std::string digits = Timestamp{Now()}.ToString();
  std::erase_if(digits, std::not_fn(IsDigit));
  return fmt::format("{}-{}-{:06x}", digits.substr(0, 8), digits.substr(8, 6), std::random_device()() & 0xFFFFFF);
}

std::vector<const PlannedTable*> TablesAmong(const Plan& plan, const Strings& names, const Strings& finished) {
  std::set<std::string_view> due(names.begin(), names.end());
  for (const std::string& name : finished) due.erase(name);
  std::vector<const PlannedTable*> tables;
  for (const PlannedTable& table : plan.tables) {
    if (due.contains(table.name)) tables.push_back(&table);
  }
  return tables;
}

std::map<std::string, RenamingWriter::Rename> RenamesOf(const Plan& plan) {
  std::map<std::string, RenamingWriter::Rename> renames;
  for (const PlannedTable& table : plan.tables) {
    if (!table.renamed_to.empty())
      renames[table.name] = {table.renamed_to, std::string(Lookup(table.preconditions.table, state::kCreated))};
  }
  return renames;
}

Strings WhereProbe(const Resolver& resolver, Strings locations, int threads, bool (*test)(const Status&)) {
  Workers(threads).ForEach(locations.size(), [&](std::size_t i) {
    if (!test(resolver.Resolve(locations[i]).and_then(&Address::Probe))) locations[i].clear();
  });
  std::erase(locations, "");
  return locations;
}

RunOptions Unstoppable(RunOptions options) {
  options.stop_at = 0;
  options.is_interrupted = [] { return false; };
  return options;
}

std::string StatusOf(const RunReport& report) {
  const auto all_are = [&](const char* status) {
    return std::ranges::all_of(report.tables, [&](const TableResult& each) { return each.status == status; });
  };
  if (all_are(run_status::kDone)) return run_status::kDone;
  return all_are(run_status::kRefused) && report.run.changes == 0 ? run_status::kRefused : run_status::kStopped;
}

}  // namespace

Result<WritingSession> WritingSession::Open(const Connection& connection, const WriteRequest& request,
                                            Observer& observer) {
  if (!request.is_confirmed && !request.dry_run && !observer.CanConfirm())
    return Invalid("there is no terminal to ask at; give --yes to write, or --dry-run to see what would be written");
  HM_ASSIGN(Site site, Site::Load(connection.site));
  HM_ASSIGN(MetastoreSource source, LocateMetastore(connection.metastore, site.access));
  const std::string& sandbox = request.sandbox;
  if (!sandbox.empty() && source.IsLive())
    return Invalid("--sandbox {}: it is only for a rehearsal on a snapshot", sandbox);
  if (std::error_code failed;
      !sandbox.empty() && !sandbox.contains("://") && !std::filesystem::is_directory(sandbox, failed))
    return Invalid("--sandbox {}: it must be a directory", sandbox);
  HM_ASSIGN(Resolver resolver, Resolver::Create(connection.mappings, site.access));
  HM_ASSIGN(Journal journal, OpenJournal(connection, Journal::Use::kRead));
  WritingSession session(connection, request, observer, std::move(site), std::move(source), std::move(resolver),
                         std::move(journal));
  RunOptions& options = session.request_.options;
  // While one file is flushed or sent, another can use the core.
  options.jobs =
      connection.jobs > 0 ? connection.jobs : static_cast<int>(std::max(std::thread::hardware_concurrency(), 4U));
  options.policy = connection.site.policy;
  options.is_interrupted = [&observer] { return observer.IsInterrupted(); };
  options.tell = [&observer](const std::string& line, bool is_passing) { observer.Tell(line, is_passing); };
  return session;
}

std::string WritingSession::Mismatch(const MetastoreName& meant) const {
  if (!metastore_.IsLive() || metastore_.IsSameAs(meant)) return "";
  return fmt::format("it is for {}, or a snapshot of that, and not for {}", meant.name, metastore_.name);
}

Result<std::optional<RunRecord>> WritingSession::Earlier(const Plan& plan, const std::string& undoes) const {
  HM_ASSIGN(const std::vector<RunRecord> runs, journal_.Runs());
  for (const RunRecord& run : runs) {
    if (run.plan_hash == plan.hash && run.undoes == undoes && run.metastore.IsSameAs(metastore_)) return run;
  }
  return std::nullopt;
}

RunRecord WritingSession::NewRun(const Plan& plan, const std::string& undoes) const {
  RunRecord run{.undoes = undoes, .plan_hash = plan.hash, .purpose = plan.purpose, .metastore = metastore_};
  for (const std::string& mapping : connection_.mappings) run.mappings.push_back(WithoutCredentials(mapping));
  return run;
}

Result<bool> WritingSession::Claim(const Plan& plan) {
  attempt_lock_ = {};
  HM_ASSIGN(journal_, OpenJournal(connection_, Journal::Use::kWrite));
  HM_ASSIGN(attempt_lock_, journal_.Claim(fmt::format("plan {} on {}", plan.hash,
                                                      metastore_.IsLive() ? "a server" : metastore_.addresses.at(0))));
  return static_cast<bool>(attempt_lock_);
}

std::string WritingSession::AlsoAskForSandbox(const Plan& plan) const {
  if (metastore_.IsLive() || !plan.ChangesFiles() || !request_.sandbox.empty()) return "";
  return ". On a snapshot it also needs --sandbox DIR, the directory within which it may change files";
}

Result<FileAccess> WritingSession::FilesFor(const Plan& plan, bool writes) {
  resolver_.SetWarehouse(plan.warehouse);
  resolver_.SetWholeSeconds(plan.has_whole_second_times);
  std::optional<std::string> sandbox;
  if (const std::string& given = request_.sandbox; given.contains("://")) {
    const Result<Address> address = resolver_.Resolve(given);
    if (!address) return Within("--sandbox " + given, address.error());
    sandbox = address->Identity();
  } else if (std::error_code failed; !metastore_.IsLive()) {
    sandbox = given.empty() ? "" : LocalStore().Identity(std::filesystem::absolute(given, failed));
  }
  return FileAccess(resolver_, std::move(sandbox), request_.options.policy.max_requests, writes, request_.is_offline);
}

Status WritingSession::DropBackupOf(const PlannedTable& table) const {
  if (!table.rewrite || table.rewrite->backup_table.empty()) return {};
  HM_ASSIGN(const std::unique_ptr<CatalogWriter> writer, OpenCatalogWriter(source_, site_.access));
  return DropBackupTable(*writer, *table.rewrite);
}

Result<References> WritingSession::ReadReferences(const Plan& plan) {
  References::Scope scope{plan.other_metastores};
  for (const PlannedTable& table : plan.tables) {
    if (table.is_orphan) AddOnce(scope.garbage_roots, ParentPath(table.name));
  }
  HM_ASSIGN(const std::unique_ptr<Warehouse> warehouse,
            Warehouse::Open(source_, site_.access, resolver_, {.for_references = true}));
  return References::Read(*warehouse, scope, file_memo_);
}

Result<Strings> WritingSession::LocationsInUse(const Plan& plan) {
  Strings locations;
  if (MovesIn(PointersTo(plan.steps)).empty()) return locations;
  HM_TRY(FilesFor(plan, false));
  HM_ASSIGN(const References references, ReadReferences(plan));
  for (const auto& [location, reference] : references.locations()) {
    const auto is_its = [&](const PlannedTable& each) {
      return each.name == reference.table || each.NameAfter() == reference.table;
    };
    if (std::ranges::none_of(plan.tables, is_its)) locations.push_back(location);
  }
  SortUnique(locations);
  return WhereProbe(resolver_, std::move(locations), request_.options.policy.max_requests,
                    [](const Status& found) { return found.has_value(); });
}

Status WritingSession::Work(const Plan& plan, StateReader& reader, CatalogWriter* writer, const Strings& tables,
                            const WorkFinder& find_work, RunReport& report) {
  HM_ASSIGN(const Strings finished, journal_.FinishedTables(report.run.id));
  HM_ASSIGN(const FileAccess files, FilesFor(plan, writer != nullptr));
  RenamingWriter catalog(reader, writer, RenamesOf(plan));
  std::optional<Result<References>> read;
  LeaseKeeper keep_lease_during = [](const std::function<Status()>& work) { return work(); };
  const auto references = [&](bool afresh) {
    if (afresh || !read)
      std::ignore = keep_lease_during([&] {
        read = ReadReferences(plan);
        return Status();
      });
    return read->transform([](const References& each) { return &each; });
  };
  RunContext context{plan,
                     report.run,
                     journal_,
                     catalog,
                     writer == nullptr ? nullptr : &catalog,
                     files,
                     request_.copy_service ? request_.copy_service(plan, files.sandbox()) : nullptr,
                     resolver_,
                     references,
                     keep_lease_during,
                     request_.options,
                     writer != nullptr && marks_undone_};
  report.tables =
      (writer == nullptr ? DryRunTables : RunTables)(context, TablesAmong(plan, tables, finished), find_work);
  report.run.status = StatusOf(report);
  if (request_.options.copies_only && report.run.status == run_status::kDone && writer != nullptr)
    report.run.status = run_status::kStopped;
  return {};
}

Result<RunReport> WritingSession::DryRun(const Plan& plan, RunRecord run, const Strings& tables,
                                         const WorkFinder& find_work) {
  HM_ASSIGN(const std::unique_ptr<StateReader> reader, OpenStateReader(source_, site_.access));
  RunReport report{.run = std::move(run), .dry_run = true};
  HM_TRY(Work(plan, *reader, nullptr, tables, find_work, report));
  return report;
}

Result<RunReport> WritingSession::Run(const Plan& plan, const std::string& plan_text, RunRecord run,
                                      const Strings& tables, const WorkFinder& find_work, bool marks_undone) {
  HM_ASSIGN(const std::unique_ptr<CatalogWriter> writer, OpenCatalogWriter(source_, site_.access));
  observer_->BeginWriting();
  HM_ASSIGN(const bool is_free, Claim(plan));
  if (!is_free) {
    run.id.clear();
    run.status = run_status::kRefused;
    return RunReport{.run = std::move(run), .advice = {"Refused: another run on this host is working on this plan."}};
  }
  if (run.id.empty()) run.id = NewRunId();
  HM_TRY(journal_.Verify(run.id));
  HM_TRY(journal_.BeginAttempt(run, plan_text));
  if (run.undoes.empty()) ForgetApply(connection_);
  marks_undone_ = marks_undone;
  RunReport report{.run = std::move(run)};
  request_.options.tell("Run " + report.run.id, false);
  HM_TRY(Work(plan, *writer, writer.get(), tables, find_work, report));
  const bool wrote = !request_.options.copies_only &&
                     std::ranges::any_of(report.tables, [](const TableResult& each) { return each.changes > 0; });
  if (wrote && metastore_.IsLive() && !source_.back_end->capabilities.fires_events && !plan.is_cleanup)
    report.advice.push_back(fmt::format("Caches: {}.", kCacheAdvice));
  return report;
}

Status WritingSession::PutBackClaimed(const Plan& plan, const Strings& were_in_use, RunReport& report) {
  HM_ASSIGN(const References references, ReadReferences(plan));
  // A directory can have a second name that nothing shows, until it is gone.
  const Strings vanished =
      WhereProbe(resolver_, were_in_use, request_.options.policy.max_requests,
                 [](const Status& found) { return !found && found.error().kind == ErrorKind::kAbsent; });
  const auto stranded = std::ranges::find_if(
      references.locations(), [&](const auto& each) { return std::ranges::binary_search(vanished, each.first); });
  Parameters claimed;
  Strings names;
  const StepIndex steps(plan);
  for (const PlannedTable& table : plan.tables) {
    const Reference* keeper = table.is_orphan ? references.Keeping(table.name) : nullptr;
    const bool is_suspect = stranded != references.locations().end() && !MovesIn(steps.Of(table.name)).empty();
    HM_ASSIGN(const bool touched,
              keeper != nullptr || is_suspect ? journal_.HasTouched(report.run.id, table.name) : false);
    if (!touched) continue;
    claimed[names.emplace_back(table.name)] =
        keeper != nullptr ? keeper->words + " now points to it"
                          : fmt::format("{}, {}, vanished with the moves", stranded->second.words, stranded->first);
  }
  if (names.empty()) return {};
  HM_ASSIGN(const std::unique_ptr<CatalogWriter> writer, OpenCatalogWriter(source_, site_.access));
  RunReport undo{.run = NewRun(plan, report.run.id)};
  undo.run.id = NewRunId();
  HM_TRY(journal_.BeginAttempt(undo.run, ""));
  // Not even Ctrl-C may leave a table without its files.
  const RunOptions given = std::exchange(request_.options, Unstoppable(request_.options));
  HM_TRY(Work(
      plan, *writer, writer.get(), names,
      [](RunContext& context, const PlannedTable& table) { return WorkToUndo(context, table, nullptr); }, undo));
  request_.options = given;
  for (TableResult& result : undo.tables) {
    const bool is_back = result.status == run_status::kDone;
    if (is_back && result.changes == 0) continue;
    result.messages.insert(result.messages.begin(),
                           fmt::format("{}, {}", claimed.at(result.table),
                                       is_back ? "so it has been put back" : "and it could not be put back"));
    std::erase_if(report.tables, [&](const TableResult& each) { return each.table == result.table; });
    report.tables.push_back({result.table, is_back ? run_status::kRefused : run_status::kStopped, 0, result.messages});
    report.run.status = run_status::kStopped;
  }
  return journal_.EndAttempt(undo.run.id, undo.run.status, undo.Outcome());
}

RunReport WritingSession::Finish(RunReport report) {
  const RunRecord& run = report.run;
  bool is_whole = run.status == run_status::kDone && report.unexpected.empty();
  if (attempt_lock_) {
    Status recorded = journal_.EndAttempt(run.id, run.status, report.Outcome());
    if (recorded && marks_undone_ && is_whole) recorded = journal_.SetStatus(run.undoes, run_status::kUndone);
    if (!recorded)
      report.advice.push_back(
          fmt::format("Its end was not recorded, so run the same command again: {}", recorded.error().message));
    is_whole = is_whole && recorded;
    const bool has_copied =
        request_.options.copies_only && std::ranges::all_of(report.tables, &TableResult::awaits_cutover);
    is_whole = is_whole || (has_copied && recorded);
    if (run.status == run_status::kStopped && !has_copied)
      report.advice.emplace_back(std::ranges::all_of(report.tables, &TableResult::can_resume)
                                     ? "Run the same command again to resume."
                                     : "This run cannot be resumed; undo it.");
  }
  report.succeeded = is_whole;
  return report;
}

RunReport WritingSession::Refuse(const RunRecord& run, std::string reason) {
  RunReport report{.run = run, .advice = {fmt::format("Refused: {}.", std::move(reason))}};
  report.run.id.clear();
  report.run.status = run_status::kRefused;
  return Finish(std::move(report));
}

}  // namespace hivemend
