#include "sql/ddl_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "sql/quoting.h"

namespace hivemend {
namespace {

/// What Hive, or Spark in its ANSI mode, does not take for a name.
constexpr std::string_view kReserved =
    " all alter and anti any application array as authorization between bigint binary boolean both by cache case cast"
    " char check collate column commit compactionid conf constraint create cross cube current current_date"
    " current_time current_timestamp current_user cursor database date dayofweek decimal delete describe distinct"
    " div double drop else end escape except exchange exists extended external extract false fetch filter float floor"
    " following for foreign from full function grant group grouping having if import in inner insert int integer"
    " intersect interval into is join lateral leading left less like local macro map minus more natural none not null"
    " numeric of offset on only or order out outer over overlaps partialscan partition percent pkfk_join preceding"
    " precision prepare preserve primary procedure qualify range reads real reduce references regexp revoke right"
    " rlike rollback rollup row rows select semi session_user set smallint some start sync table tablesample then time"
    " timestamp to trailing transform trigger true truncate unbounded union unique uniquejoin unknown update user"
    " using utc_timestamp values varchar views when where window with ";

std::string ColumnText(const ColumnDefinition& column) {
  return HiveName(column.name) + " " + HiveType(column.type.value_or(Type())) +
         (column.comment ? " COMMENT " + HiveString(*column.comment) : "");
}

std::string ColumnsText(const ColumnDefinitions& columns) {
  Strings texts;
  for (const ColumnDefinition& column : columns) texts.push_back(ColumnText(column));
  return "(" + Join(texts, ", ") + ")";
}

}  // namespace

std::string HiveType(const Type& type) {
  if (!type.IsNested()) return ToString(type);
  Strings parts;
  for (const Field& child : type.children)
    parts.push_back((type.kind == Kind::kStruct ? PlainOrQuoted(child.name) + ":" : "") + HiveType(child.type));
  const std::string whole = ToString(type);
  return fmt::format("{}<{}>", whole.substr(0, whole.find('<')), Join(parts, ","));
}

std::string PlainOrQuoted(const std::string& name) {
  const bool plain = !name.empty() && IsLetter(name[0]) &&
                     std::ranges::all_of(name, [](char c) { return IsLetter(c) || IsDigit(c) || c == '_'; });
  return plain && !kReserved.contains(" " + Lower(name) + " ") ? name : HiveName(name);
}

std::string WithCascade(const AlterTable& alter) {
  std::string text;
  if (const auto* add = std::get_if<AddColumns>(&alter.change)) text = "ADD COLUMNS " + ColumnsText(add->columns);
  if (const auto* replace = std::get_if<ReplaceColumns>(&alter.change))
    text = "REPLACE COLUMNS " + ColumnsText(replace->columns);
  if (const auto* change = std::get_if<ChangeColumn>(&alter.change); change != nullptr && change->column.type) {
    text = fmt::format("CHANGE COLUMN {} {}{}{}", HiveName(change->old_name), ColumnText(change->column),
                       change->first ? " FIRST" : "", change->after.empty() ? "" : " AFTER " + HiveName(change->after));
  }
  if (text.empty()) return text;
  return fmt::format("ALTER TABLE {} {} CASCADE", HiveName(alter.table.database, alter.table.name), text);
}

std::string RepointPath(const Table& table) {
  return fmt::format("ALTER TABLE {} SET SERDEPROPERTIES ('path'={})", HiveName(table), HiveString(table.location));
}

}  // namespace hivemend
