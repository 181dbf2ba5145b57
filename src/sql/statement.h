#pragma once

#include <algorithm>
#include <map>
#include <variant>

#include "model/partition_name.h"
#include "model/table.h"
#include "sql/lexer.h"
#include "sql/query.h"

namespace hivemend {

struct ColumnDefinition {
  std::string name;
  std::optional<Type> type;  ///< Spark's PARTITIONED BY may give only a name.
  std::optional<std::string> comment;
};
using ColumnDefinitions = std::vector<ColumnDefinition>;

/// What stands in PARTITION (...).
struct PartitionTerm {
  std::string key;
  std::string comparison;  ///< Empty for a dynamic key.
  std::string value;
};
using PartitionSpec = std::vector<PartitionTerm>;

/// ROW FORMAT and STORED AS.
struct FormatClause {
  std::string stored_as;  ///< In lower case.
  std::string input_format;
  std::string serde;
  std::string storage_handler;
  Parameters serde_parameters;
  bool delimited = false;

  bool empty() const { return stored_as.empty() && input_format.empty() && serde.empty() && !delimited; }
};

struct Bucketing {
  Strings columns;
  std::int64_t count = -1;
};

struct CreateTable {
  QualifiedName table;
  bool external = false;
  bool if_not_exists = false;
  bool or_replace = false;
  ColumnDefinitions columns;
  ColumnDefinitions keys;
  FormatClause format;
  std::string provider;  ///< USING
  Parameters options;
  Parameters properties;
  std::string location;
  Bucketing bucketing;
  std::optional<QualifiedName> like;
  std::shared_ptr<const Query> query;
};

/// Also ALTER VIEW ... AS.
struct CreateView {
  QualifiedName view;
  bool if_not_exists = false;
  bool or_replace = false;
  Strings columns;
  std::shared_ptr<const Query> query;
};

struct Drop {
  QualifiedName table;
  bool is_view = false;
  bool if_exists = false;
  bool purge = false;
};

struct Truncate {
  QualifiedName table;
  PartitionSpec partition;
};

struct CreateDatabase {
  std::string name;
  std::string location;
  bool if_not_exists = false;
};

struct DropDatabase {
  std::string name;
  bool if_exists = false;
  bool cascade = false;
};

struct AddColumns {
  ColumnDefinitions columns;
};

struct ReplaceColumns {
  ColumnDefinitions columns;
};

/// CHANGE COLUMN, and Spark's ALTER COLUMN and RENAME COLUMN.
struct ChangeColumn {
  std::string old_name;
  ColumnDefinition column;
  bool first = false;
  std::string after;
  bool spark_syntax = false;
};

struct DropColumns {
  Strings names;
};

struct RenameTable {
  QualifiedName to;
  bool names_database = false;
};

struct RenamePartition {
  PartitionSpec to;
};

struct SetLocation {
  std::string location;
};

/// SET FILEFORMAT, SERDE and SERDEPROPERTIES.
struct SetFormat {
  FormatClause format;
};

struct SetProperties {
  Parameters set;
  Strings unset;
  bool if_exists = false;
};

struct AddPartitions {
  std::vector<std::pair<PartitionSpec, std::string>> partitions;  ///< Each with its location, or none.
  bool if_not_exists = false;
};

struct DropPartitions {
  std::vector<PartitionSpec> partitions;
  bool if_exists = false;
  bool purge = false;
};

using Alteration = std::variant<AddColumns, ReplaceColumns, ChangeColumn, DropColumns, RenameTable, RenamePartition,
                                SetLocation, SetFormat, SetProperties, AddPartitions, DropPartitions, Bucketing>;

struct AlterTable {
  QualifiedName table;
  PartitionSpec partition;
  Alteration change;
  TextRange change_at;  ///< Without CASCADE or RESTRICT.
  bool cascade = false;
  bool says_restrict = false;
  bool says_view = false;

  bool ChangesColumns() const {
    return std::holds_alternative<AddColumns>(change) || std::holds_alternative<ReplaceColumns>(change) ||
           std::holds_alternative<ChangeColumn>(change) || std::holds_alternative<DropColumns>(change);
  }
};

struct InsertTarget {
  QualifiedName table;
  PartitionSpec partition;
  Strings columns;  ///< If it lists them.
  bool overwrite = false;
  bool by_name = false;
  std::shared_ptr<const Query> query;
};

/// It has several targets in Hive's FROM ... INSERT ... INSERT, and none when it writes to no lasting table.
struct Insert {
  std::vector<InsertTarget> targets;
};

struct Use {
  std::string database;
};

/// With no key, RESET.
struct SetSetting {
  std::string key;
  std::string value;
};

/// Understood, and changes nothing that decides how a table is read: SELECT, SHOW, ANALYZE, GRANT and the like.
struct Harmless {
  bool adds_partitions = false;  ///< As MSCK and LOAD DATA may.
};

/// A comment "hivemend:VERB WORDS...".
struct Directive {
  std::string verb;
  Strings words;
  TextRange at;
};

/// What "hivemend:ignore" takes in place of a rule, for a statement that is known not to be understood.
inline constexpr std::string_view kNotChecked = "not-checked";

struct Statement {
  std::variant<Harmless, SyntaxError, Use, SetSetting, CreateDatabase, DropDatabase, CreateTable, CreateView, Drop,
               Truncate, AlterTable, Insert>
      body;
  TextRange at;
  Strings reads;     ///< The full name of each table or view that it selects from.
  Strings mentions;  ///< The columns that it names, sorted, as "QUALIFIER.name" or ".name".
  std::multimap<std::string, std::string> qualifiers;  ///< What it calls each table that it reads.
  std::vector<Directive> directives;
  /// A placeholder with no value, in a name or, unless it only writes rows, anywhere.
  std::string unresolved;
  bool has_template_logic = false;

  bool Ignores(std::string_view rule) const {
    return std::ranges::any_of(
        directives, [&](const Directive& each) { return each.verb == "ignore" && Contains(each.words, rule); });
  }
  /// Where a finding about it points: at an ALTER's change, or else at all of it.
  TextRange ActionAt() const {
    const auto* alter = std::get_if<AlterTable>(&body);
    return alter != nullptr ? alter->change_at : at;
  }

  /// Whether it names this column of a table that it reads.
  bool Mentions(const std::string& table, const std::string& column) const {
    const auto has = [&](const std::string& qualifier) {
      return std::ranges::binary_search(mentions, qualifier + "." + column);
    };
    const auto [first, end] = qualifiers.equal_range(table);
    return has("") || std::any_of(first, end, [&](const auto& each) { return has(each.second); });
  }

  template <typename Body>
  const Body* If() const {
    return std::get_if<Body>(&body);
  }
};

}  // namespace hivemend
