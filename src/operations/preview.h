#pragma once

#include "model/report.h"
#include "operations/session.h"

namespace hivemend {

struct PreviewRequest {
  ScanRequest scan;
  RuleChoice rules;
  ScriptSources sources;
  std::string runner;                ///< The engine that runs the scripts; empty for the metastore's Hive.
  bool lints_only = false;           ///< Even where a metastore is configured.
  bool has_empty_metastore = false;  ///< The scripts' own DDL stands in for it.
  bool fixes = false;                ///< The scripts' files are rewritten.
  bool shows_tables = false;
};

/// What the scripts would make worse, if they ran in order.
Result<Report> RunPreview(const Connection& connection, const PreviewRequest& request, Observer& observer);

}  // namespace hivemend
