#include "sql/parser/grammar.h"

namespace hivemend {
namespace {

void ParseTargetAlias(Cursor& cursor) {
  if (cursor.Accept("as") || (cursor.IsName() && !AtKeyword(cursor) && !cursor.Is("set"))) cursor.Name();
}

void ParseAssignments(Cursor& cursor, ChangeRows& change) {
  cursor.Expect("set");
  if (cursor.Accept("*")) return;
  do {
    const std::string name = cursor.Name();
    if (!cursor.Is(".")) AddOnce(change.columns, name);
    while (cursor.Accept(".")) cursor.Name();
    cursor.Expect("=");
    ParseExpression(cursor);
  } while (cursor.Accept(","));
}

void ParseMergeClause(Cursor& cursor, ChangeRows& change) {
  cursor.Accept("not");
  cursor.Expect("matched");
  cursor.AcceptAny({"by source", "by target"});
  if (cursor.Accept("and")) ParseExpression(cursor);
  cursor.Expect("then");
  if (cursor.Accept("update")) return ParseAssignments(cursor, change);
  if (cursor.AcceptAny({"delete", "insert *"})) return;
  cursor.Expect("insert");
  if (cursor.Is("(")) cursor.SkipParentheses();
  cursor.Expect("values");
  ParseExpression(cursor);
}

}  // namespace

bool AcceptRowChange(Cursor& cursor) {
  ChangeRows change{Upper(cursor.Peek().text)};
  if (!cursor.AcceptAny({"update", "delete from", "merge into", "merge with schema evolution into"})) return false;
  change.table = cursor.TableName();
  ParseTargetAlias(cursor);
  if (change.verb == "UPDATE") ParseAssignments(cursor, change);
  if (change.verb == "MERGE") {
    cursor.Expect("using");
    ParseSources(cursor);
    while (cursor.Accept("when")) ParseMergeClause(cursor, change);
  } else if (cursor.Accept("where")) {
    ParseExpression(cursor);
  }
  if (!cursor.scope.IsTemporary(change.table)) cursor.statement.body = std::move(change);
  return true;
}

}  // namespace hivemend
