#pragma once

#include "rules/rule.h"

namespace hivemend {

/// How a rule words one fault of a table format's files.
struct FaultWording {
  FormatFault fault;
  std::string_view cause;
  Severity severity;
  std::optional<Effect> effect;  ///< On every engine.
  std::string_view subject;      ///< What is counted, such as "data file".
  std::string_view complaint;    ///< After "3 data files".
  std::string next_step;
};

/// A finding for each of these faults that the table has.
void AddFormatFindings(const TableCase& subject, const std::vector<FaultWording>& wordings, Findings& findings);

/// For Spark: "CALL spark_catalog.system.NAME(table => 'db.t'REST)".
std::string ProcedureCall(const Table& table, std::string_view name, std::string_view rest = "");

}  // namespace hivemend
