#pragma once

#include "operations/check_tables.h"

namespace hivemend {

/// Tells whether this run looked at all that a baseline's finding rested on.
struct BaselineCoverage {
  const Strings& patterns;
  const Session& session;
  const CheckScope& scope;
  const Report& now;
  const Report& before;

  bool operator()(const Finding& finding) const;

 private:
  bool HasEngines(const Finding& finding) const;
  bool CoversTable(const std::string& table) const;
  bool CoversPartitions(const Finding& finding) const;
};

}  // namespace hivemend
