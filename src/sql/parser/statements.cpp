#include <algorithm>

#include "sql/parser/grammar.h"

namespace hivemend {
namespace {

constexpr std::string_view kNoSemicolon = "another statement starts here, with no semicolon before it";

bool StartsChange(std::string_view word) {
  return Contains({"alter", "create", "drop", "insert", "truncate", "with", "use"}, Lower(word));
}

bool AcceptTableClause(Cursor& cursor, CreateTable& create) {
  if (cursor.Accept("comment")) {
    cursor.String();
  } else if (cursor.Accept("partitioned by")) {
    create.keys = ParseColumns(cursor);
  } else if (cursor.Accept("clustered by")) {
    create.bucketing = ParseBucketing(cursor);
  } else if (cursor.Accept("skewed by")) {
    cursor.SkipParentheses();
    cursor.Expect("on");
    cursor.SkipParentheses();
    cursor.Accept("stored as directories");
  } else if (cursor.Accept("location")) {
    create.location = cursor.String();
  } else if (cursor.Accept("tblproperties")) {
    create.properties = ParseProperties(cursor);
  } else if (cursor.Accept("options")) {
    create.options = ParseProperties(cursor);
  } else if (cursor.Accept("using")) {
    create.provider = cursor.Name();
    while (cursor.Accept(".")) create.provider += "." + cursor.Name();
  } else if (cursor.Accept("like")) {
    create.like = cursor.TableName();
  } else {
    return AcceptFormatClause(cursor, create.format);
  }
  return true;
}

void SortDistinct(Strings& names) { SortUnique(names); }

void Define(Cursor& cursor, const QualifiedName& name, std::shared_ptr<const Query> query) {
  SortDistinct(cursor.statement.reads);  // Or they would double with each view that reads the last one twice.
  if (!cursor.error()) cursor.scope.temporaries[name.FullName()] = {std::move(query), cursor.statement.reads};
}

void ParseCreateTable(Cursor& cursor, CreateTable create, bool temporary) {
  create.if_not_exists = cursor.Accept("if not exists");
  create.table = cursor.TableName();
  if (cursor.Is("(") && !cursor.Is("select", 1)) create.columns = ParseColumns(cursor);
  while (AcceptTableClause(cursor, create)) continue;
  if (cursor.Accept("as") || AtQuery(cursor) || cursor.Is("( select")) create.query = ParseQuery(cursor);
  RequireTypes(cursor, create.columns);
  if (temporary) return Define(cursor, create.table, create.query);
  cursor.statement.body = std::move(create);
}

void ParseCreateView(Cursor& cursor, CreateView create, bool temporary) {
  create.if_not_exists = cursor.Accept("if not exists");
  create.view = cursor.TableName();
  if (cursor.Is("(")) create.columns = cursor.NamesInParentheses();
  CreateTable clauses;
  while (AcceptTableClause(cursor, clauses)) continue;
  if (temporary && cursor.AtEnd()) return Define(cursor, create.view, nullptr);
  cursor.Expect("as");
  create.query = ParseQuery(cursor);
  if (temporary) return Define(cursor, create.view, create.columns.empty() ? create.query : nullptr);
  cursor.statement.body = std::move(create);
}

CreateDatabase ParseCreateDatabase(Cursor& cursor) {
  CreateDatabase create{.if_not_exists = cursor.Accept("if not exists")};
  create.name = cursor.Name();
  if (cursor.Accept("comment")) cursor.String();
  if (cursor.Accept("location")) create.location = cursor.String();
  if (cursor.Accept("managedlocation")) cursor.String();
  if (cursor.Accept("with dbproperties")) ParseProperties(cursor);
  return create;
}

void ParseCreate(Cursor& cursor) {
  const bool or_replace = cursor.Accept("or replace");
  const bool temporary = cursor.AcceptAny({"temporary", "temp", "global temporary", "global temp"});
  CreateTable table{.external = cursor.Accept("external"), .or_replace = or_replace};
  if (cursor.Accept("table")) return ParseCreateTable(cursor, std::move(table), temporary);
  if (cursor.Accept("view")) return ParseCreateView(cursor, {.or_replace = or_replace}, temporary);
  if (cursor.IsAny({"function", "macro", "role"})) return SkipHarmless(cursor);
  if (!cursor.AcceptAny({"database", "schema", "namespace"})) cursor.Expected("TABLE, VIEW, DATABASE or FUNCTION");
  cursor.statement.body = ParseCreateDatabase(cursor);
}

void ParseDrop(Cursor& cursor) {
  if (cursor.IsAny({"temporary", "function", "role"})) return SkipHarmless(cursor);
  if (cursor.AcceptAny({"database", "schema", "namespace"})) {
    DropDatabase drop{.if_exists = cursor.Accept("if exists")};
    drop.name = cursor.Name();
    drop.cascade = !cursor.Accept("restrict") && cursor.Accept("cascade");
    cursor.statement.body = std::move(drop);
    return;
  }
  Drop drop{.is_view = cursor.Accept("view")};
  if (!drop.is_view) cursor.Expect("table");
  drop.if_exists = cursor.Accept("if exists");
  drop.table = cursor.TableName();
  drop.purge = cursor.Accept("purge");
  if (cursor.scope.temporaries.erase(drop.table.FullName()) == 0) cursor.statement.body = std::move(drop);
}

/// What follows a command that the lexer left whole.
std::string_view RestOfCommand(Cursor& cursor) {
  const std::string_view rest = cursor.Peek().text;
  for (std::size_t line = rest.find('\n'); line != std::string_view::npos; line = rest.find('\n', line + 1)) {
    const std::string_view next = Trim(rest.substr(line, 40));
    if (StartsChange(next.substr(0, next.find_first_of(" \t\r\n")))) cursor.Fail("the semicolon after it is missing");
  }
  if (!cursor.AtEnd()) cursor.Take();
  return Trim(rest);
}

void ParseSetting(Cursor& cursor) {
  const std::string_view assignment = RestOfCommand(cursor);
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos || equals == 0) return;
  cursor.statement.body =
      SetSetting{std::string(Trim(assignment.substr(0, equals))), std::string(Trim(assignment.substr(equals + 1)))};
}

/// Rows put into a temporary table are followed to wherever they go from there.
void ParseWrite(Cursor& cursor) {
  Insert insert = ParseInsertOrQuery(cursor);
  std::erase_if(insert.targets, [&](const InsertTarget& target) {
    const auto temporary = cursor.scope.temporaries.find(target.table.FullName());
    if (temporary == cursor.scope.temporaries.end()) return false;
    for (const std::string& table : cursor.statement.reads) AddOnce(temporary->second.reads, table);
    return true;
  });
  cursor.statement.body = std::move(insert);
}

void ParseCache(Cursor& cursor) {
  const QualifiedName name = cursor.TableName();
  if (cursor.Accept("options")) ParseProperties(cursor);
  if (cursor.Accept("as") || AtQuery(cursor)) Define(cursor, name, ParseQuery(cursor));
}

void ParseBody(Cursor& cursor) {
  Statement& statement = cursor.statement;
  if (AtQuery(cursor) || cursor.IsAny({"insert", "("})) return ParseWrite(cursor);
  if (cursor.IsAny({"alter database",
                    "alter schema",
                    "show",
                    "describe",
                    "desc",
                    "analyze",
                    "msck",
                    "repair table",
                    "grant",
                    "revoke",
                    "refresh",
                    "uncache",
                    "clear cache",
                    "load data",
                    "export table",
                    "reload",
                    "lock table",
                    "unlock table",
                    "invalidate metadata",
                    "compute stats",
                    "!",
                    "quit",
                    "exit"}))
    return SkipHarmless(cursor);
  if (cursor.Accept("alter")) return ParseAlter(cursor);
  if (cursor.Accept("create")) return ParseCreate(cursor);
  if (cursor.Accept("drop")) return ParseDrop(cursor);
  if (cursor.Accept("set")) return ParseSetting(cursor);
  if (cursor.AcceptAny({"cache table", "cache lazy table"})) return ParseCache(cursor);
  if (cursor.Accept("use")) {
    statement.body = Use{cursor.Name()};
  } else if (cursor.Accept("truncate")) {
    cursor.Accept("table");
    Truncate truncate{cursor.TableName()};
    if (cursor.Accept("partition")) truncate.partition = ParsePartitionSpec(cursor);
    if (!cursor.scope.temporaries.contains(truncate.table.FullName())) statement.body = std::move(truncate);
  } else if (cursor.Accept("reset")) {
    statement.body = SetSetting{std::string(RestOfCommand(cursor))};
  } else if (cursor.AcceptAny({"add", "list"})) {
    RestOfCommand(cursor);
  } else if (cursor.Accept("explain")) {
    while (!cursor.AtEnd()) cursor.Take();
  } else if (cursor.IsAny({"update", "delete", "merge", "import", "dfs", "source", "call"})) {
    cursor.Fail(Upper(cursor.Peek().text) + " is not modelled");
  } else {
    cursor.Expected("a statement");
  }
}

}  // namespace

void SkipHarmless(Cursor& cursor) {
  cursor.statement.body = Harmless{cursor.IsAny({"msck", "repair", "recover", "load"})};
  const bool lists_privileges = cursor.IsAny({"grant", "revoke"});
  cursor.Take();
  while (!cursor.AtEnd()) {
    if (cursor.Peek().starts_line && !lists_privileges && StartsChange(cursor.Peek().text))
      return cursor.Fail(std::string(kNoSemicolon));
    cursor.Take();
  }
}

void ParseStatement(Cursor& cursor) {
  ParseBody(cursor);
  if (!cursor.AtEnd() && cursor.Peek().starts_line && StartsChange(cursor.Peek().text))
    cursor.Fail(std::string(kNoSemicolon));
  if (!cursor.AtEnd()) cursor.Expected("the end of the statement");
  if (const std::optional<SyntaxError>& error = cursor.error()) cursor.statement.body = *error;
  SortDistinct(cursor.statement.reads);
  SortDistinct(cursor.statement.mentions);
}

}  // namespace hivemend
