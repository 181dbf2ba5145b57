#include <ranges>

#include "sql/parser/grammar.h"

namespace hivemend {
namespace {

ColumnDefinitions TypedColumns(Cursor& cursor) {
  ColumnDefinitions columns = ParseColumns(cursor);
  RequireTypes(cursor, columns);
  return columns;
}

ChangeColumn ParseChange(Cursor& cursor, bool spark_syntax) {
  ChangeColumn change{.old_name = cursor.DottedName()};
  const bool comments = cursor.Is("comment") && cursor.Peek(1).kind == Token::Kind::kString;
  // Hive's CHANGE a type int renames a to "type".
  const bool retypes = cursor.Is("type") && cursor.IsName(1) && change.old_name != "type";
  change.spark_syntax =
      spark_syntax || comments || cursor.IsAny({"drop not null", "set not null", "set default", "drop default"});
  change.may_be_sparks_retype = retypes && !change.spark_syntax;
  if (change.spark_syntax) {
    change.column.name = change.old_name;
    if (cursor.Accept("type")) change.column.type = ParseTypeName(cursor);
    if (cursor.Accept("comment")) change.column.comment = cursor.String();
    cursor.AcceptAny({"drop not null", "set not null", "drop default"});
    if (cursor.Accept("set default")) ParseExpression(cursor);
  } else {
    change.column = ParseColumn(cursor);
  }
  change.first = cursor.Accept("first");
  if (cursor.Accept("after")) change.after = cursor.Name();
  return change;
}

ChangeColumn ParseColumnRename(Cursor& cursor) {
  ChangeColumn change{.old_name = cursor.DottedName(), .spark_syntax = true};
  cursor.Expect("to");
  change.column.name = cursor.Name();
  return change;
}

DropColumns ParseDropColumns(Cursor& cursor) {
  DropColumns drop{.if_exists = cursor.Accept("if exists")};
  if (cursor.Is("(")) return {cursor.NamesInParentheses(), drop.if_exists};
  do {
    drop.names.push_back(cursor.DottedName());
  } while (cursor.Accept(","));
  return drop;
}

AddPartitions ParseAddPartitions(Cursor& cursor) {
  AddPartitions add{.if_not_exists = cursor.Accept("if not exists")};
  do {
    cursor.Expect("partition");
    PartitionSpec spec = ParsePartitionSpec(cursor);
    add.partitions.emplace_back(std::move(spec), cursor.Accept("location") ? cursor.String() : "");
  } while (cursor.Is("partition"));
  return add;
}

DropPartitions ParseDropPartitions(Cursor& cursor) {
  DropPartitions drop{.if_exists = cursor.Accept("if exists")};
  do {
    cursor.Expect("partition");
    drop.partitions.push_back(ParsePartitionSpec(cursor));
  } while (cursor.Accept(","));
  cursor.Accept("ignore protection");
  drop.purge = cursor.Accept("purge");
  if (cursor.Is("for")) cursor.GiveUp("replication is not modelled");
  return drop;
}

std::optional<Alteration> ParseSet(Cursor& cursor) {
  if (cursor.Accept("location")) return SetLocation{cursor.String()};
  if (cursor.Accept("tblproperties")) return SetProperties{ParseProperties(cursor)};
  SetFormat set;
  if (cursor.Accept("fileformat")) {
    ParseFileFormat(cursor, set.format);
    if (!set.format.input_format.empty() && set.format.serde.empty()) cursor.Fail("expected SERDE after OUTPUTFORMAT");
  } else if (cursor.Accept("serde")) {
    set.format.serde = cursor.String();
    if (cursor.Accept("with serdeproperties")) set.format.serde_parameters = ParseProperties(cursor);
  } else if (cursor.Accept("serdeproperties")) {
    set.format.serde_parameters = ParseProperties(cursor);
  } else {
    return std::nullopt;
  }
  return set;
}

std::optional<Alteration> ParseUpkeep(Cursor& cursor, PartitionSpec& partition) {
  using enum Upkeep::Kind;
  Upkeep upkeep;
  // clang-format off
  const bool is_of_table_format = cursor.IsAny({
      "add partition field", "drop partition field", "replace partition field", "set partition spec", "write", "execute",
      "set identifier fields", "drop identifier fields", "create branch", "create tag", "create or replace", "replace branch",
      "replace tag", "drop branch", "drop tag", "cluster by"});
  const bool is_other = cursor.IsAny({
      "set owner", "update statistics for", "set skewed location", "not sorted", "not stored as directories", "enable",
      "disable", "update columns"});
  // clang-format on
  if (is_of_table_format || is_other || cursor.Is("compact")) {
    upkeep.kind = is_of_table_format ? kOfTableFormat : is_other ? kOther : kCompact;
    SkipHarmless(cursor);
  } else if (cursor.IsAny({"touch", "archive", "unarchive"})) {
    upkeep.kind = cursor.Is("touch") ? kOther : cursor.Is("archive") ? kArchive : kUnarchive;
    cursor.Take();
    if (cursor.Accept("partition")) partition = ParsePartitionSpec(cursor);
    if (cursor.Is("partition")) cursor.Fail("it takes only one PARTITION");
  } else if (cursor.Accept("update statistics set")) {
    upkeep.statistics = ParseProperties(cursor);
  } else if (cursor.Accept("concatenate")) {
    upkeep.kind = kConcatenate;
  } else if (cursor.Accept("recover partitions")) {
    upkeep.kind = kRecoverPartitions;
  } else {
    return std::nullopt;
  }
  return upkeep;
}

ExchangePartitions ParseExchange(Cursor& cursor) {
  PartitionSpec partition = ParsePartitionSpec(cursor);
  cursor.Expect("with table");
  return {std::move(partition), cursor.TableName()};
}

RetypeKey ParseKeyType(Cursor& cursor) {
  const ColumnDefinitions keys = TypedColumns(cursor);
  if (keys.size() != 1) cursor.Fail("PARTITION COLUMN takes one column");
  return {keys.at(0)};
}

/// Nothing that lasts is changed, but its columns are no longer known.
void AlterTemporary(Cursor& cursor, const AlterTable& alter) {
  auto& temporaries = cursor.scope.temporaries;
  const auto own = cursor.scope.FindTemporary(alter.table);
  if (alter.ChangesColumns()) own->second.query = nullptr;
  const auto* rename = std::get_if<RenameTable>(&alter.change);
  if (rename == nullptr || cursor.error()) return;
  if (cursor.scope.IsTemporary(rename->to)) return cursor.Fail("the temporary table " + rename->to.name + " exists");
  temporaries[own->first.contains('.') ? rename->to.FullName() : rename->to.name] = std::move(own->second);
  temporaries.erase(own);
}

std::optional<Alteration> ParseAlteration(Cursor& cursor) {
  if (cursor.Is("add constraint") && cursor.Accept("add")) return ParseConstraint(cursor);
  if (cursor.Accept("drop constraint"))
    return cursor.Accept("if exists") ? (cursor.Name(), Alteration(Upkeep())) : DropConstraint{cursor.Name()};
  if (cursor.Accept("exchange partition")) return ParseExchange(cursor);
  if (cursor.Accept("partition column")) return ParseKeyType(cursor);
  if (cursor.Accept("skewed by")) return Skew{ParseSkew(cursor)};
  if (cursor.Accept("not skewed")) return Skew();
  if (cursor.Is("into") && cursor.Is("buckets", 2)) return ParseBucketing(cursor);
  if (cursor.AcceptAny({"add columns", "add column"})) return AddColumns{TypedColumns(cursor)};
  if (cursor.Accept("replace columns")) return ReplaceColumns{TypedColumns(cursor)};
  if (cursor.AcceptAny({"change column", "change"})) return ParseChange(cursor, false);
  if (cursor.AcceptAny({"alter column", "alter"})) return ParseChange(cursor, true);
  if (cursor.Accept("rename column")) return ParseColumnRename(cursor);
  if (cursor.AcceptAny({"drop columns", "drop column"})) return ParseDropColumns(cursor);
  if (cursor.Accept("rename to partition")) return RenamePartition{ParsePartitionSpec(cursor)};
  if (cursor.Accept("rename to")) {
    const bool names_database = cursor.Is(".", 1) || cursor.Peek().text.contains('.');
    return RenameTable{cursor.TableName(), names_database};
  }
  if (cursor.Accept("add")) return ParseAddPartitions(cursor);
  if (cursor.Accept("drop")) return ParseDropPartitions(cursor);
  if (cursor.Accept("set")) return ParseSet(cursor);
  if (cursor.Accept("unset tblproperties")) {
    SetProperties unset{.if_exists = cursor.Accept("if exists")};
    unset.unset.append_range(ParseProperties(cursor) | std::views::keys);
    return unset;
  }
  if (cursor.Accept("clustered by")) return ParseBucketing(cursor);
  if (cursor.Accept("not clustered")) return Bucketing();
  return std::nullopt;
}

}  // namespace

void ParseAlter(Cursor& cursor) {
  if (cursor.Accept("index")) return ParseIndex(cursor, IndexChange::Verb::kAlter);
  const bool is_view = cursor.Accept("view");
  if (!is_view) cursor.Expect("table");
  AlterTable alter{.table = cursor.TableName(), .says_view = is_view};
  if (is_view && (cursor.Accept("as") || AtQuery(cursor))) {
    if (cursor.scope.IsTemporary(alter.table)) return DefineTemporary(cursor, alter.table.name, ParseQuery(cursor));
    cursor.statement.body =
        CreateView{.view = alter.table, .or_replace = true, .must_exist = true, .query = ParseQuery(cursor)};
    return;
  }
  if (cursor.Is("partition (") && cursor.Accept("partition")) alter.partition = ParsePartitionSpec(cursor);
  const Token& first = cursor.Peek();
  std::optional<Alteration> change = ParseUpkeep(cursor, alter.partition);
  if (!change) change = ParseAlteration(cursor);
  if (!change) return cursor.Expected("a change of the table");
  alter.change = *std::move(change);
  alter.change_at = cursor.Since(first);
  alter.says_restrict = alter.ChangesColumns() && cursor.Accept("restrict");
  alter.cascade = alter.ChangesColumns() && !alter.says_restrict && cursor.Accept("cascade");
  if (cursor.scope.IsTemporary(alter.table)) return AlterTemporary(cursor, alter);
  cursor.statement.body = std::move(alter);
}

}  // namespace hivemend
