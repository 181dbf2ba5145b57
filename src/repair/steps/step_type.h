#pragma once

#include <memory>
#include <string_view>

#include "base/result.h"
#include "base/text.h"

namespace hivemend {

class Draft;
class StepRunner;
struct BackEnd;
struct HiveQl;
struct HiveQlTarget;
struct Plan;
struct PlanStep;
struct RunContext;

enum class Direction : std::uint8_t { kForward, kBack };

/// All that differs between kinds of step. The functions are references, so a type that lacks one does not compile.
struct StepType {
  enum class Writes : std::uint8_t { kMetastore, kFiles, kThroughHive };

  std::string_view name;  ///< As plans and journals store it.
  Writes writes;
  char mark;  ///< In a printed plan: '+', '-' or '~'.
  /// What a run takes for granted of a stored step. The plan's hash does not prove it: any program can compute one.
  Status (&validate)(const Plan& plan, const PlanStep& step);
  /// Applying a step twice must be the same as once.
  void (&simulate)(Draft& draft, const PlanStep& step, Direction direction);
  Result<HiveQl> (&to_hiveql)(const PlanStep& step, const HiveQlTarget& target);
  /// What the account must be allowed, in words, beyond listing files and altering the table.
  Strings (&privileges)(const BackEnd& back_end);
  Result<std::unique_ptr<StepRunner>> (&make_runner)(RunContext& context);
};

// The one list. Each is defined in the file of its name.
// clang-format off
#define HM_EACH_STEP_TYPE(X) \
  X(kAlterTable) \
  X(kAlterPartitions) \
  X(kAddPartitions) \
  X(kDropPartitions) \
  X(kCreateTable) \
  X(kResetStatistics) \
  X(kWriteStatistics) \
  X(kMoveFiles) \
  X(kRewriteFiles) \
  X(kReplaceFiles) \
  X(kRetireFiles) \
  X(kStageFiles) \
  X(kSwitchLocation) \
  X(kSwitchBack) \
  X(kRelocate) \
  X(kRelocateDatabase) \
  X(kWriteIceberg) \
  X(kSwitchFormat) \
  X(kRunSql)
// clang-format on

namespace step_type {
#define HM_DECLARE_STEP_TYPE(name) extern const StepType name;
HM_EACH_STEP_TYPE(HM_DECLARE_STEP_TYPE)
}  // namespace step_type

/// Fails on a name that only a later release knows.
Result<const StepType*> FindStepType(std::string_view name);

// For a type that has nothing of its own to say.
Status HasItems(const Plan& plan, const PlanStep& step);
Status IsOfRelocation(const Plan& plan, const PlanStep& step);
Status IsOfRewrite(const Plan& plan, const PlanStep& step);
/// Either no reader sees the change, or the planner has told the draft what the directories will hold.
void LeavesDraftAlone(Draft& draft, const PlanStep& step, Direction direction);
Result<HiveQl> HasNoHiveQl(const PlanStep& step, const HiveQlTarget& target);
Strings NeedsNoPrivileges(const BackEnd& back_end);

/// Those of any step that copies files.
Strings PrivilegesToCopy(const BackEnd& back_end);
/// Those of any step that moves files.
Strings PrivilegesToMove(const BackEnd& back_end);
/// What the account that applies the plan must be allowed.
Strings PrivilegesFor(const Plan& plan);

}  // namespace hivemend
