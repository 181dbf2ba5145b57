#include "operations/copy_files.h"

#include "base/workers.h"

namespace hivemend {

Result<std::vector<Result<State>>> CopyFiles(const Connection& connection, const CopyRequest& request) {
  HM_ASSIGN(const Site site, Site::Load(connection.site));
  HM_ASSIGN(Resolver resolver, Resolver::Create(connection.mappings, site.access));
  resolver.SetWarehouse(request.plan.warehouse);
  resolver.SetWholeSeconds(request.plan.has_whole_second_times);
  const FileAccess access(resolver, request.sandbox, 1, true);
  Copier copier(access, request.plan.tables.at(0));
  std::vector<Result<State>> copies(request.jobs.size());
  Workers(std::max(connection.jobs, 1)).ForEach(copies.size(), [&](std::size_t i) {
    copies[i] = copier.CopyAsWorker(request.jobs[i]);
  });
  return copies;
}

}  // namespace hivemend
