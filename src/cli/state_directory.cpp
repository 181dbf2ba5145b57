#include "cli/state_directory.h"

#include <algorithm>

#include "base/environment.h"
#include "base/wording.h"
#include "report/plan_json.h"

namespace hivemend {

std::string StateDirectory(const Arguments& arguments) {
  if (!arguments.state_directory.empty()) return arguments.state_directory;
  const std::string base = Environment("XDG_STATE_HOME");
  if (base.starts_with('/')) return base + "/hivemend";
  return HomeDirectory().empty() ? "" : HomeDirectory() + "/.local/state/hivemend";
}

Result<Journal> OpenJournal(const Arguments& arguments, Journal::Use use) {
  const std::string directory = StateDirectory(arguments);
  if (directory.empty()) return Invalid("this user has no home to keep the journal in; give --state-dir");
  return Journal::Open(directory, use);
}

std::string StateOption(const Arguments& arguments) { return OptionText("--state-dir", {arguments.state_directory}); }

Result<RunRecord> FindRun(const Journal& journal, const std::string& name, const MetastoreName* metastore) {
  HM_ASSIGN(std::vector<RunRecord> runs, journal.Runs());
  if (runs.empty()) return Invalid("the journal {} has no runs; --state-dir says where it is kept", journal.path());
  Strings ids;
  for (const RunRecord& run : runs) ids.push_back(run.id);
  std::erase_if(runs, [&](const RunRecord& run) {
    return name == "last" ? !run.undoes.empty() : name.empty() || !run.id.starts_with(name);
  });
  if (runs.empty()) return Invalid("{}", NoSuch("run", name, ids));
  if (name != "last" && runs.size() > 1) return Invalid("the ids of {} start with {}", Count(runs.size(), "run"), name);
  const auto own = std::ranges::find_if(
      runs, [&](const RunRecord& run) { return metastore != nullptr && run.metastore.IsSameAs(*metastore); });
  return own == runs.end() ? runs[0] : *own;
}

Result<Plan> PlanOf(const Journal& journal, const RunRecord& run) {
  Result<Plan> plan = journal.PlanText(run.plan_hash).and_then(Json::Parse).and_then(PlanFromJson);
  return plan ? plan : Within(fmt::format("the plan of run {} in {}", run.id, journal.path()), plan.error());
}

}  // namespace hivemend
