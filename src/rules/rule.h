#pragma once

#include <string_view>
#include <vector>

// Every rule words its findings with these.
#include "base/wording.h"
#include "rules/table_case.h"
#include "sql/quoting.h"

namespace hivemend {

using Findings = std::vector<Finding>;

struct StatementCase;

/// A rule turns facts into findings. It does no I/O and prints nothing.
struct Rule {
  std::string_view name;
  std::string_view summary;
  std::string_view manual;        ///< Markdown, shown by `hivemend rules NAME` and on the rule's page.
  Depth depth = Depth::kFooters;  ///< From which it sees all that it can.
  void (*check_table)(const TableCase&, Findings&) = nullptr;
  void (*check_warehouse)(const WarehouseFacts&, Findings&) = nullptr;
  void (*check_statement)(const StatementCase&, Findings&) = nullptr;
};

}  // namespace hivemend
