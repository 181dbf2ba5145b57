#include "operations/snapshot.h"

#include <algorithm>
#include <mutex>

#include "base/wording.h"
#include "catalog/snapshot.h"
#include "whatif/saved_files.h"

namespace hivemend {

namespace {

Result<std::map<std::int64_t, std::string>> SurveyFiles(const Connection& to_snapshot, ScanRequest request,
                                                        Strings& unread, Observer& observer) {
  request.partitions.clear();
  HM_ASSIGN(Session session, Session::Open(to_snapshot, request, {}, observer));
  session.scan.sample_every_layout = true;
  HM_ASSIGN(const std::vector<const TableOutline*> outlines, session.warehouse->Select({}));
  ScanPass pass(session, outlines.size());
  std::mutex mutex;
  std::map<std::int64_t, std::string> saved;
  pass.workers.ForEach(outlines.size(), [&](std::size_t i) {
    const Result<Table> table = session.warehouse->catalog().ReadTable(*outlines[i]);
    if (!table) return;
    const TableFiles files = FilesOf(ScanTable(pass.context, *table, *outlines[i]));
    std::string text = SaveFiles(files);
    ++pass.progress.tables;
    const std::scoped_lock lock(mutex);
    saved[table->id] = std::move(text);
    for (const NotChecked& entry : files.not_checked)
      unread.push_back(fmt::format("{}: {}", table->FullName(), entry.reason));
  });
  std::ranges::sort(unread);
  return saved;
}

}  // namespace

Result<SnapshotResult> RunSnapshot(const Connection& connection, const SnapshotRequest& request, Observer& observer) {
  HM_ASSIGN(const Site site, Site::Load(connection.site));
  HM_ASSIGN(const MetastoreSource source, LocateMetastore(connection.metastore, site.access));
  SnapshotResult result{request.scan.depth ? request.scan.depth != Depth::kMetastore : !connection.mappings.empty()};
  Strings unread;
  const FileSurvey survey = [&](const std::string& snapshot) {
    Connection to_snapshot = connection;
    to_snapshot.metastore = snapshot;
    return SurveyFiles(to_snapshot, request.scan, unread, observer);
  };
  HM_ASSIGN(result.gaps, WriteSnapshot(source, site.access, request.path, result.has_files ? survey : nullptr));
  if (!unread.empty())
    result.gaps.push_back(fmt::format("{} could not be read, such as {}", Count(unread.size(), "location"), unread[0]));
  return result;
}

}  // namespace hivemend
