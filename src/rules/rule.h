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

/// Whether findings on several tables are one decision.
enum class Grouping : std::uint8_t {
  kNone,
  kByRule,    ///< If the same engines are hit in the same way.
  kByAdvice,  ///< And if the same thing is to be done.
};

/// What the rest of the program must know of a rule's findings.
struct RuleTraits {
  bool races_with_jobs = false;              ///< It compares the metastore with files that jobs make and remove.
  bool is_caused_by_ddl = false;             ///< An ALTER can bring it about, with no file changed.
  bool ignores_statements = false;           ///< It speaks of the files as they are, which no statement makes worse.
  bool judges_whole_table = false;           ///< Its harm to readers is not that of some partitions' files.
  bool compares_tables = false;              ///< It needs the locations of all other tables.
  bool is_cured_by_repointing_path = false;  ///< When a statement has just left Spark's `path` behind.
  bool finds_more_in_data = false;           ///< At `--depth data`.
  bool needs_orphans = false;
  bool is_housekeeping = false;  ///< No row of the table is read wrongly.
  Grouping grouping = Grouping::kNone;
};

/// A rule turns facts into findings. It does no I/O and prints nothing.
struct Rule {
  std::string_view name;
  std::string_view summary;
  std::string_view summary_zh;
  std::string_view manual;        ///< Markdown, shown by `hivemend rules NAME` and on the rule's page.
  Depth depth = Depth::kFooters;  ///< From which it sees all that it can.
  void (*check_table)(const TableCase&, Findings&) = nullptr;
  void (*check_warehouse)(const WarehouseFacts&, Findings&) = nullptr;
  void (*check_statement)(const StatementCase&, Findings&) = nullptr;
  RuleTraits traits;
};

}  // namespace hivemend
