#pragma once

#include "model/answer_change.h"
#include "model/tally.h"
#include "report/run_report.h"

namespace hivemend {

/// What a plan did to a copy.
struct RehearsalReport {
  struct Reading {
    std::string table;
    std::string engine;
    AnswerChange change;
  };

  std::string directory;
  Tally copied;
  RunReport run;
  std::vector<Reading> readings;
  bool shows_cells = false;
  std::string connection_options;  ///< That reach the copy.
};

Json ToJson(const RehearsalReport& report);
void WriteRehearsal(Page& page, const RehearsalReport& report);

}  // namespace hivemend
