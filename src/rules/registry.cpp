#include "rules/registry.h"

#include "base/hash.h"

// The one list of rules, in the order of the manual. Each is a file in each/, and a namespace, of that name.
#define HM_EACH_RULE(X)           \
  X(column_misbound)              \
  X(column_reads_null)            \
  X(type_mismatch)                \
  X(values_shifted)               \
  X(text_field_count)             \
  X(binding_fragile)              \
  X(file_schemas_differ)          \
  X(partition_columns_stale)      \
  X(column_index_broken)          \
  X(columns_property_conflict)    \
  X(spark_schema_stale)           \
  X(orc_decimal_lost)             \
  X(path_location_split)          \
  X(path_rename_hazard)           \
  X(location_shared)              \
  X(location_missing)             \
  X(orphan_data)                  \
  X(file_corrupt)                 \
  X(file_archived)                \
  X(engine_cannot_read)           \
  X(format_mismatch)              \
  X(partition_unregistered)       \
  X(projection_mismatch)          \
  X(projection_ignored)           \
  X(partition_value_noncanonical) \
  X(subdirectory_data)            \
  X(stats_stale)                  \
  X(text_header)                  \
  X(text_quoted)                  \
  X(text_null_word)               \
  X(text_encoding)                \
  X(partition_key_duplicated)     \
  X(avro_schema_drift)            \
  X(bucket_mismatch)              \
  X(calendar_ambiguous)           \
  X(timestamp_ambiguous)          \
  X(table_format_misregistered)   \
  X(table_format_unread)          \
  X(iceberg_metadata_broken)      \
  X(iceberg_file_missing)         \
  X(iceberg_manifest_wrong)       \
  X(iceberg_column_misread)       \
  X(iceberg_files_astray)         \
  X(task_output_repeated)         \
  X(location_unknown_host)        \
  X(comment_garbled)              \
  X(metastore_debris)             \
  X(small_files)                  \
  X(insert_select_star)           \
  X(insert_columns_reordered)     \
  X(untyped_decimal_literal)      \
  X(alter_without_cascade)        \
  X(cascade_too_large)            \
  X(statement_refused)            \
  X(drop_deletes_data)            \
  X(view_broken)

namespace hivemend {

#define HM_DECLARE(name)   \
  namespace name {         \
  extern const Rule kRule; \
  }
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

std::string ExplainCommandFor(const std::string& table) { return "hivemend explain " + ShellQuoted(table); }

void Identify(Finding& finding, std::string_view rule) {
  finding.rule = rule;
  finding.id = fmt::format("{:016x}", Hash(finding.cause, Hash(finding.table, Hash(rule))));
  if (finding.command.empty() && !finding.table.empty()) finding.command = ExplainCommandFor(finding.table);
}

const Rules& AllRules() {
#define HM_ADDRESS(name) &name::kRule,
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

RuleTraits TraitsOf(std::string_view rule) {
  const auto found = std::ranges::find(AllRules(), rule, &Rule::name);
  return found == AllRules().end() ? RuleTraits() : (*found)->traits;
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
