#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

constexpr auto kLadder = std::to_array(
    {Kind::kTinyint, Kind::kSmallint, Kind::kInt, Kind::kBigint, Kind::kDecimal, Kind::kFloat, Kind::kDouble});

bool IsAllowed(char major, const Type& from, const Type& to) {
  if (SameType(from, to)) return true;
  if (major < '2') return !from.IsNested() && !to.IsNested();
  if (from.kind == to.kind) return major > '2' || !from.IsNested();
  if (from.kind == Kind::kVoid) return true;
  if (to.IsText()) return from.IsText() || from.IsNumber() || from.kind == Kind::kDate || from.IsTimestamp();
  if (from.IsText()) return to.kind == Kind::kDouble && major < '4';
  return from.IsNumber() && to.IsNumber() &&
         std::ranges::find(kLadder, from.kind) < std::ranges::find(kLadder, to.kind);
}

}  // namespace

Status CheckTypeChange(Execution& run, const Fields& before, const Fields& after) {
  if (run.runner.ddl().is_athenas || IsGlueVersion(run.simulated.metastore_version)) return {};
  const char major = run.simulated.metastore_version[0];
  // It is the server's setting, which a session can change only from Hive 3.
  const Strings keys{"metastore.disallow.incompatible.col.type.changes",
                     "hive.metastore.disallow.incompatible.col.type.changes"};
  std::string setting = Lower(run.runner.site.Value(keys));
  for (const std::string& key : keys) {
    if (major >= '3' && run.runner.session.contains("metaconf:" + key))
      setting = run.runner.Setting("metaconf:" + key, "");
  }
  if (setting == "false" || (setting.empty() && major < '2')) return {};
  const std::string why = TypeCheckObjection(run.simulated.metastore_version, before, after);
  if (why.empty()) return {};
  if (!setting.empty()) return Invalid("{}, which {} forbids", why, keys[1]);
  run.effects.refusal_by_default = why;

  return {};
}

std::string TypeCheckObjection(std::string_view metastore_version, const Fields& before, const Fields& after) {
  for (std::size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
    if (IsAllowed(metastore_version[0], before[i].type, after[i].type)) continue;
    return fmt::format("{} {} would take the place of {} {}", after[i].name, ToString(after[i].type), before[i].name,
                       ToString(before[i].type));
  }
  return "";
}

}  // namespace hivemend
