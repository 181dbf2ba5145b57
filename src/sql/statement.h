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
  bool first = false;
  std::string after;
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

struct Constraint {
  std::string name;
  bool is_primary_key = false;
  Strings columns;
  std::optional<QualifiedName> parent;  ///< Of a foreign key.
  Strings parent_columns;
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
  Strings skewed_columns;
  std::vector<Constraint> constraints;
  bool has_transforms = false;  ///< Such as days(ts), among its partition keys.
  std::optional<QualifiedName> like;
  std::shared_ptr<const Query> query;
};

/// Also ALTER VIEW ... AS.
struct CreateView {
  QualifiedName view;
  bool if_not_exists = false;
  bool or_replace = false;
  bool must_exist = false;
  Strings keys;  ///< PARTITIONED ON
  Strings columns;
  std::shared_ptr<const Query> query;
};

struct Drop {
  QualifiedName table;
  bool is_view = false;
  bool is_materialized = false;
  bool if_exists = false;
  bool purge = false;
};

struct Truncate {
  QualifiedName table;
  PartitionSpec partition;
};

/// CREATE, ALTER and DROP INDEX.
struct IndexChange {
  enum class Verb : std::uint8_t { kCreate, kAlter, kDrop };

  Verb verb = Verb::kCreate;
  QualifiedName table;
  QualifiedName index_table;  ///< That holds it.
};

/// UPDATE, DELETE and MERGE.
struct ChangeRows {
  std::string verb;
  QualifiedName table;
  Strings columns;  ///< That it sets.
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
  bool may_be_sparks_retype = false;  ///< CHANGE a TYPE int, which to Hive is a rename.
};

struct DropColumns {
  Strings names;
  bool if_exists = false;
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

struct DropConstraint {
  std::string name;
};

struct ExchangePartitions {
  PartitionSpec partition;
  QualifiedName source;
};

/// PARTITION COLUMN (dt int).
struct RetypeKey {
  ColumnDefinition key;
};

struct Skew {
  Strings columns;
};

/// What changes neither how the table is read nor where.
struct Upkeep {
  enum class Kind : std::uint8_t {
    kOther,
    kCompact,
    kConcatenate,
    kArchive,
    kUnarchive,
    kRecoverPartitions,
    kOfTableFormat
  };

  Kind kind = Kind::kOther;
  Parameters statistics;
};

using Alteration = std::variant<AddColumns, ReplaceColumns, ChangeColumn, DropColumns, RenameTable, RenamePartition,
                                SetLocation, SetFormat, SetProperties, AddPartitions, DropPartitions, Bucketing,
                                Constraint, DropConstraint, ExchangePartitions, RetypeKey, Skew, Upkeep>;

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
  std::optional<QualifiedName> gains_partitions;  ///< As by MSCK and LOAD DATA.
};

struct ParsedScript;

/// `source FILE`, and Beeline's `!run FILE`.
struct SourceFile {
  std::string path;
  std::shared_ptr<const ParsedScript> script;
};

/// What a host program gives its SQL to.
enum class SqlClient : std::uint8_t { kUnknown, kHive, kSpark };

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
               Truncate, AlterTable, Insert, ChangeRows, IndexChange, SourceFile>
      body;
  TextRange at;
  Strings reads;     ///< The full name of each table or view that it selects from.
  Strings mentions;  ///< The columns that it names, sorted, as "QUALIFIER.name" or ".name".
  std::multimap<std::string, std::string> qualifiers;  ///< What it calls each table that it reads.
  std::vector<Directive> directives;
  std::string unresolved;  ///< A placeholder with no value, where the value matters.
  /// Of one that is not understood: globs for the tables and databases that it could make or change.
  Strings may_touch;
  bool has_template_logic = false;
  bool has_variable_beyond_values = false;
  bool is_only_placeholder = false;
  bool is_dbt_model = false;
  bool is_of_other_system = false;  ///< It has words that only MySQL, Flink or the like have.
  bool starts_session = false;
  std::string session_database;  ///< Where that session starts.
  SqlClient client = SqlClient::kUnknown;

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
