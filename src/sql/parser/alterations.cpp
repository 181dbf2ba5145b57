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
  ChangeColumn change{.old_name = cursor.Name()};
  const bool comments = cursor.Is("comment") && cursor.Peek(1).kind == Token::Kind::kString;
  change.spark_syntax = spark_syntax || comments;
  if (change.spark_syntax) {
    change.column.name = change.old_name;
    if (cursor.Accept("type")) change.column.type = ParseTypeName(cursor);
    if (cursor.Accept("comment")) change.column.comment = cursor.String();
  } else {
    change.column = ParseColumn(cursor);
  }
  change.first = cursor.Accept("first");
  if (cursor.Accept("after")) change.after = cursor.Name();
  return change;
}

ChangeColumn ParseColumnRename(Cursor& cursor) {
  ChangeColumn change{.old_name = cursor.Name(), .spark_syntax = true};
  cursor.Expect("to");
  change.column.name = cursor.Name();
  return change;
}

DropColumns ParseDropColumns(Cursor& cursor) {
  DropColumns drop;
  cursor.Accept("if exists");
  if (cursor.Is("(")) return {cursor.NamesInParentheses()};
  do {
    drop.names.push_back(cursor.Name());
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
  return drop;
}

std::optional<Alteration> ParseSet(Cursor& cursor) {
  if (cursor.Accept("location")) return SetLocation{cursor.String()};
  if (cursor.Accept("tblproperties")) return SetProperties{ParseProperties(cursor)};
  SetFormat set;
  if (cursor.Accept("fileformat")) {
    ParseFileFormat(cursor, set.format);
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

std::optional<Alteration> ParseAlteration(Cursor& cursor) {
  if (cursor.AcceptAny({"add columns", "add column"})) return AddColumns{TypedColumns(cursor)};
  if (cursor.Accept("replace columns")) return ReplaceColumns{TypedColumns(cursor)};
  if (cursor.AcceptAny({"change column", "change"})) return ParseChange(cursor, false);
  if (cursor.Accept("alter column")) return ParseChange(cursor, true);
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
  const bool is_view = cursor.Accept("view");
  if (!is_view) cursor.Expect("table");
  AlterTable alter{.table = cursor.TableName(), .says_view = is_view};
  if (is_view && (cursor.Accept("as") || AtQuery(cursor))) {
    cursor.statement.body = CreateView{.view = alter.table, .or_replace = true, .query = ParseQuery(cursor)};
    return;
  }
  if (cursor.Accept("partition")) alter.partition = ParsePartitionSpec(cursor);
  if (cursor.IsAny({"touch", "concatenate", "compact", "set owner", "update statistics", "add constraint",
                    "drop constraint", "recover partitions"})) {
    return SkipHarmless(cursor);
  }
  const Token& first = cursor.Peek();
  std::optional<Alteration> change = ParseAlteration(cursor);
  if (!change) return cursor.Expected("a change that preview knows");
  alter.change = *std::move(change);
  alter.change_at = cursor.Since(first);
  alter.says_restrict = alter.ChangesColumns() && cursor.Accept("restrict");
  alter.cascade = alter.ChangesColumns() && !alter.says_restrict && cursor.Accept("cascade");
  cursor.statement.body = std::move(alter);
}

}  // namespace hivemend
