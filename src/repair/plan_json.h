#pragma once

#include "repair/plan.h"

namespace hivemend {

// The plan's file: docs/stored-formats.md describes it.

inline constexpr int kPlanFormatVersion = 1;

std::string HashOfPlan(const Json& json);
/// Gives the plan its hash, and returns its file's content.
Json Seal(Plan& plan);
/// Refuses a plan that has been edited, or that a later release made.
Result<Plan> PlanFromJson(const Json& json);

}  // namespace hivemend
