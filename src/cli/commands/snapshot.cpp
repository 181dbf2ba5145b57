#include "catalog/snapshot.h"

#include <algorithm>
#include <mutex>

#include "base/unicode.h"
#include "base/wording.h"
#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/progress_bar.h"
#include "cli/session.h"
#include "cli/site.h"
#include "whatif/saved_files.h"

namespace hivemend {

namespace {

Result<std::map<std::int64_t, std::string>> SurveyFiles(Arguments arguments, const std::string& snapshot,
                                                        Strings& unread) {
  arguments.metastore = snapshot;
  arguments.partitions.clear();
  HM_ASSIGN(Session session, Session::Open(arguments));
  session.scan.sample_every_layout = true;
  HM_ASSIGN(const std::vector<const TableOutline*> outlines, session.warehouse->Select({}));
  Workers workers(session.jobs);
  ScanProgress progress;
  const ProgressBar bar(progress, outlines.size());
  std::mutex mutex;
  std::map<std::int64_t, std::string> saved;
  workers.ForEach(outlines.size(), [&](std::size_t i) {
    const Result<Table> table = session.warehouse->catalog().ReadTable(*outlines[i]);
    if (!table) return;
    const TableFiles files =
        FilesOf(ScanTable({*session.warehouse, session.scan, workers, progress}, *table, *outlines[i]));
    std::string text = SaveFiles(files);
    ++progress.tables;
    const std::scoped_lock lock(mutex);
    saved[table->id] = std::move(text);
    for (const NotChecked& entry : files.not_checked)
      unread.push_back(fmt::format("{}: {}", table->FullName(), entry.reason));
  });
  std::ranges::sort(unread);
  return saved;
}

}  // namespace

Result<ExitCode> SnapshotCommand(const Arguments& arguments) {
  HM_ASSIGN(const Site site, Site::Load(arguments));
  HM_ASSIGN(const MetastoreSource source, LocateMetastore(arguments.metastore, site.access));
  const bool with_files = arguments.depth.empty() ? !arguments.mappings.empty() : arguments.depth != "metastore";
  Strings unread;
  const FileSurvey survey = [&](const std::string& snapshot) { return SurveyFiles(arguments, snapshot, unread); };
  HM_ASSIGN(Strings gaps, WriteSnapshot(source, site.access, arguments.output, with_files ? survey : nullptr));
  if (!unread.empty())
    gaps.push_back(fmt::format("{} could not be read, such as {}", Count(unread.size(), "place"), unread[0]));
  Notify(fmt::format("Saved the metastore{} to {}{}.\n", with_files ? " and its files' schemas" : "",
                     Printable(arguments.output), gaps.empty() ? "" : Printable(", but " + Listed(gaps))));
  return gaps.empty() ? ExitCode::kClean : ExitCode::kIncomplete;
}

}  // namespace hivemend
