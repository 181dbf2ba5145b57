#pragma once

#include "repair/plan.h"
#include "report/page.h"

namespace hivemend {

void WritePlan(Page& page, const Plan& plan);
/// A line for each field that differs, marked with +, - or ~.
std::vector<Spans> FieldLines(const State& from, const State& to);
/// "dt=1, dt=2 and 7 more", or "the table".
std::string ItemsWords(const Strings& items);

}  // namespace hivemend
