#pragma once

#include "repair/run_results.h"
#include "report/page.h"

namespace hivemend {

Json ToJson(const RunRecord& run);
Json ToJson(const RunHistory& history);
void WriteRuns(Page& page, const std::vector<RunRecord>& runs);
void WriteHistory(Page& page, const RunHistory& history);
/// The change ticket. Defined in ticket.cpp.
std::string TicketOf(const RunHistory& history);
std::string RunsAsMarkdown(const std::vector<RunRecord>& runs);
/// Under a heading, a line for each run.
std::vector<Strings> RunRows(const std::vector<RunRecord>& runs);
/// Under a heading, a line for each attempt of the run and of its undos.
std::vector<Strings> AttemptRows(const RunHistory& history);

}  // namespace hivemend
