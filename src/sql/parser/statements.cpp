#include <algorithm>

#include "sql/parser/grammar.h"

namespace hivemend {
namespace {

constexpr std::string_view kNoSemicolon = "another statement starts here, with no semicolon before it";

bool StartsChange(std::string_view word) {
  return Contains({"alter", "create", "drop", "insert", "truncate", "with", "use"}, Lower(word));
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
  if (cursor.statement.If<ChangeRows>() != nullptr) return;
  std::erase_if(insert.targets, [&](const InsertTarget& target) {
    const auto temporary = cursor.scope.FindTemporary(target.table);
    if (temporary == cursor.scope.temporaries.end()) return false;
    for (const std::string& table : cursor.statement.reads) AddOnce(temporary->second.reads, table);
    return true;
  });
  cursor.statement.body = std::move(insert);
}

void ParseCache(Cursor& cursor) {
  const QualifiedName name = cursor.TableName();
  if (cursor.Accept("options")) ParseProperties(cursor);
  if (cursor.Accept("as") || AtQuery(cursor)) DefineTemporary(cursor, name.name, ParseQuery(cursor));
}

/// Those of Iceberg and Hudi that make, convert and register no table.
bool IsUpkeepProcedure(const Cursor& cursor) {
  std::size_t name = 1;
  while (cursor.Is(".", name + 1)) name += 2;
  const std::string procedure = Lower(cursor.Peek(name).text);
  return Contains(
      {"rewrite", "expire", "remove", "rollback", "set", "cherrypick", "fast", "publish", "compute", "run", "show"},
      procedure.substr(0, procedure.find('_')));
}

/// MSCK and LOAD DATA.
void ParseLoad(Cursor& cursor) {
  if (cursor.AcceptAny({"local inpath", "inpath"})) {
    cursor.String();
    cursor.Accept("overwrite");
    cursor.Expect("into");
    cursor.Expect("table");
  }
  const QualifiedName table = cursor.TableName();
  cursor.statement.body = Harmless{table};
  if (cursor.Accept("partition")) cursor.SkipParentheses();
  if (cursor.AcceptAny({"inputformat", "serde", "add", "drop", "sync"})) SkipHarmless(cursor);
}

void ParseSourceFile(Cursor& cursor, bool is_shell_command) {
  std::string_view path = RestOfCommand(cursor);
  if (is_shell_command && !path.starts_with("run ")) return;
  cursor.statement.body = SourceFile{std::string(Trim(path.substr(is_shell_command ? 3 : 0)))};
}

bool ChangesNothing(const Cursor& cursor) {
  // clang-format off
  return cursor.IsAny({"alter database", "alter schema", "alter materialized view", "show", "describe", "desc", "analyze",
                       "grant", "revoke", "refresh", "uncache", "clear cache", "export table", "reload", "lock", "unlock",
                       "invalidate metadata", "compute stats", "compute incremental stats", "quit", "exit", "comment on",
                       "start transaction", "commit", "rollback", "abort transactions", "optimize", "vacuum"}) ||
        // clang-format on
        (cursor.Is("msck") && !cursor.IsName(2)) || (cursor.Is("call") && IsUpkeepProcedure(cursor));
}

void ParseUse(Cursor& cursor) {
  if (cursor.IsName(1)) cursor.AcceptAny({"database", "schema", "namespace"});
  std::string database = cursor.Name();
  if (cursor.Accept(".")) database = (database == "spark_catalog" ? "" : database + ".") + cursor.Name();
  cursor.statement.body = Use{database};
}

void ParseTruncate(Cursor& cursor) {
  cursor.Accept("table");
  Truncate truncate{cursor.TableName()};
  if (cursor.Accept("partition")) truncate.partition = ParsePartitionSpec(cursor);
  const bool of_columns = cursor.Accept("columns");
  if (of_columns) cursor.NamesInParentheses();
  if (!cursor.scope.IsTemporary(truncate.table) && !of_columns) cursor.statement.body = std::move(truncate);
}

void ParseBody(Cursor& cursor) {
  Statement& statement = cursor.statement;
  const std::string first = Upper(cursor.Peek().text);
  if (AtQuery(cursor) || cursor.IsAny({"insert", "("})) return ParseWrite(cursor);
  if (AcceptRowChange(cursor)) return;
  if (ChangesNothing(cursor)) return SkipHarmless(cursor);
  if (cursor.Accept("alter")) return ParseAlter(cursor);
  if (cursor.Accept("create")) return ParseCreate(cursor, cursor.Accept("or replace"));
  if (cursor.Is("replace table") && cursor.Accept("replace")) return ParseCreate(cursor, true);
  if (cursor.AcceptAny({"msck repair table", "msck table", "repair table", "load data"})) return ParseLoad(cursor);
  if (cursor.AcceptAny({"source", "!"})) return ParseSourceFile(cursor, first == "!");
  if (cursor.Accept("drop")) return ParseDrop(cursor);
  if (cursor.Accept("set")) return ParseSetting(cursor);
  if (cursor.AcceptAny({"cache table", "cache lazy table"})) return ParseCache(cursor);
  if (cursor.Accept("use")) return ParseUse(cursor);
  if (cursor.Accept("truncate")) return ParseTruncate(cursor);
  if (cursor.Accept("reset")) {
    statement.body = SetSetting{std::string(RestOfCommand(cursor))};
  } else if (cursor.AcceptAny({"add", "list", "compile", "delete jar", "delete jars", "delete file", "delete files",
                               "delete archive"})) {
    RestOfCommand(cursor);
  } else if (cursor.Accept("explain")) {
    while (!cursor.AtEnd()) cursor.Take();
  } else if (cursor.IsAny({"import", "dfs", "call", "repl"})) {
    cursor.GiveUp(first + " is not modelled");
  } else {
    cursor.Expected("a statement");
  }
}

}  // namespace

void SkipHarmless(Cursor& cursor) {
  const bool holds_verbs = cursor.IsAny({"grant", "revoke", "describe query", "desc query"});
  if (!cursor.AtEnd()) cursor.Take();
  while (!cursor.AtEnd()) {
    if (cursor.Peek().starts_line && !holds_verbs && StartsChange(cursor.Peek().text))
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
  SortUnique(cursor.statement.reads);
  SortUnique(cursor.statement.mentions);
}

}  // namespace hivemend
