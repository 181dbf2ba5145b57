#include "rules/registry.h"

#include "base/hash.h"

// The one list of rules, in the order of the manual. Each is defined in each/.
#define HM_EACH_RULE(X)          \
  X(kColumnMisbound)             \
  X(kColumnReadsNull)            \
  X(kTypeMismatch)               \
  X(kValuesShifted)              \
  X(kTextFieldCount)             \
  X(kBindingFragile)             \
  X(kFileSchemasDiffer)          \
  X(kPartitionColumnsStale)      \
  X(kColumnIndexBroken)          \
  X(kColumnsPropertyConflict)    \
  X(kSparkSchemaStale)           \
  X(kOrcDecimalLost)             \
  X(kPathLocationSplit)          \
  X(kPathRenameHazard)           \
  X(kLocationShared)             \
  X(kLocationMissing)            \
  X(kOrphanData)                 \
  X(kFileCorrupt)                \
  X(kEngineCannotRead)           \
  X(kFormatMismatch)             \
  X(kPartitionUnregistered)      \
  X(kPartitionValueNoncanonical) \
  X(kSubdirectoryData)           \
  X(kStatsStale)                 \
  X(kTextHeader)                 \
  X(kAvroSchemaDrift)            \
  X(kBucketMismatch)             \
  X(kCalendarAmbiguous)          \
  X(kTimestampAmbiguous)         \
  X(kTableFormatMisregistered)   \
  X(kLocationUnknownHost)        \
  X(kCommentGarbled)             \
  X(kMetastoreDebris)            \
  X(kSmallFiles)                 \
  X(kInsertSelectStar)           \
  X(kInsertColumnsReordered)     \
  X(kUntypedDecimalLiteral)      \
  X(kAlterWithoutCascade)        \
  X(kCascadeTooLarge)            \
  X(kStatementRefused)           \
  X(kDropDeletesData)            \
  X(kViewBroken)

namespace hivemend {

#define HM_DECLARE(rule) extern const Rule rule;
HM_EACH_RULE(HM_DECLARE)

namespace {

template <typename Subject>
Findings Run(const Rules& rules, void (*Rule::*check)(const Subject&, Findings&), const Subject& subject,
             const std::string& table) {
  Findings findings;
  for (const Rule* rule : rules) {
    const std::size_t first = findings.size();
    if (rule->*check != nullptr) (rule->*check)(subject, findings);
    for (Finding& finding : std::span(findings).subspan(first)) {
      if (!table.empty()) finding.table = table;
      Identify(finding, rule->name);
    }
  }
  return findings;
}

}  // namespace

void Identify(Finding& finding, std::string_view rule) {
  finding.rule = rule;
  finding.id = fmt::format("{:016x}", Hash(finding.cause, Hash(finding.table, Hash(rule))));
  if (finding.command.empty() && !finding.table.empty())
    finding.command = "hivemend explain " + ShellQuoted(finding.table);
}

const Rules& AllRules() {
#define HM_ADDRESS(rule) &rule,
  static const Rules rules{HM_EACH_RULE(HM_ADDRESS)};
  return rules;
}

Result<const Rule*> FindRule(std::string_view name) {
  Strings names;
  for (const Rule* rule : AllRules()) {
    if (rule->name == name) return rule;
    names.emplace_back(rule->name);
  }
  return Invalid("{}", NoSuch("rule", name, names));
}

Result<Rules> SelectRules(const Strings& only, const Strings& skip) {
  for (const Strings* names : {&only, &skip}) {
    for (const std::string& name : *names) HM_TRY(FindRule(name));
  }
  Rules rules = AllRules();
  std::erase_if(rules, [&](const Rule* rule) {
    return (!only.empty() && !Contains(only, rule->name)) || Contains(skip, rule->name);
  });
  if (rules.empty()) return Invalid("--rule and --skip-rule leave no rule to run");
  return rules;
}

Findings CheckTable(const Rules& rules, const TableCase& table) {
  return Run(rules, &Rule::check_table, table, table.table.FullName());
}

Findings CheckStatement(const Rules& rules, const StatementCase& statement) {
  return Run(rules, &Rule::check_statement, statement, "");
}

Findings CheckWarehouse(const Rules& rules, const WarehouseFacts& warehouse) {
  return Run(rules, &Rule::check_warehouse, warehouse, "");
}

}  // namespace hivemend
