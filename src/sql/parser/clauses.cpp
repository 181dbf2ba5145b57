#include "sql/parser/grammar.h"
#include "sql/quoting.h"
#include "types/type_parser.h"

namespace hivemend {
namespace {

std::string TypeText(Cursor& cursor) {
  const Cursor::Level level(cursor);
  std::string text = cursor.Name();
  cursor.Accept("precision");
  if (cursor.Accept("with local time zone")) text += " with local time zone";
  if (cursor.Accept("(")) {
    text.append("(").append(cursor.Take().text);
    if (cursor.Accept(",")) text.append(",").append(cursor.Take().text);
    cursor.Expect(")");
    return text + ")";
  }
  const bool has_fields = text == "struct";
  if (!Contains({"struct", "array", "map", "uniontype"}, text)) return text;
  cursor.Expect("<");
  text += '<';
  do {
    if (text.back() != '<') text += ',';
    if (has_fields) {
      text += HiveName(cursor.Name()) + ":";
      cursor.Accept(":");
    }
    text += TypeText(cursor);
    cursor.Accept("not null");
    if (cursor.Accept("comment")) cursor.String();
  } while (cursor.Accept(","));
  cursor.Expect(">");
  return text + ">";
}

void SkipToNextColumn(Cursor& cursor) {
  while (!cursor.AtEnd() && !cursor.IsAny({",", ")"})) cursor.SkipTerm();
}

std::string Constant(Cursor& cursor) {
  if (cursor.Peek(1).kind == Token::Kind::kString) cursor.AcceptAny({"date", "timestamp"});
  if (cursor.Peek().kind == Token::Kind::kString) return cursor.String();
  const std::string sign = cursor.Accept("-") ? "-" : "";
  if (cursor.Peek().kind == Token::Kind::kSymbol) cursor.Expected("a value");
  return sign + Unquoted(cursor.Take());
}

void ParseDelimiters(Cursor& cursor, FormatClause& format) {
  Parameters& parameters = format.serde_parameters;
  format.delimited = true;
  if (cursor.Accept("fields terminated by"))
    parameters["serialization.format"] = parameters["field.delim"] = cursor.String();
  if (cursor.Accept("escaped by")) parameters["escape.delim"] = cursor.String();
  if (cursor.Accept("collection items terminated by")) parameters["collection.delim"] = cursor.String();
  if (cursor.Accept("map keys terminated by")) parameters["mapkey.delim"] = cursor.String();
  if (cursor.Accept("lines terminated by")) parameters["line.delim"] = cursor.String();
  if (cursor.Accept("null defined as")) parameters["serialization.null.format"] = cursor.String();
}

}  // namespace

Type ParseTypeName(Cursor& cursor) {
  const Token& first = cursor.Peek();
  const Result<Type> type = ParseType(TypeText(cursor));
  if (!type) cursor.FailAt(cursor.Since(first), type.error().message);
  return type.value_or(Type());
}

ColumnDefinition ParseColumn(Cursor& cursor) {
  ColumnDefinition column{cursor.Name()};
  if (cursor.Is("(")) cursor.Fail("a table format's partition transforms are not modelled");
  if (!cursor.IsAny({",", ")"})) column.type = ParseTypeName(cursor);
  while (true) {
    if (cursor.Accept("comment")) {
      column.comment = cursor.String();
    } else if (cursor.AcceptAny({"constraint", "collate"})) {
      cursor.Name();
    } else if (cursor.Accept("references")) {
      cursor.TableName();
      cursor.SkipParentheses();
    } else if (cursor.AcceptAny({"default", "check"})) {
      ParseExpression(cursor);
    } else if (!cursor.AcceptAny(
                   {"not null", "primary key", "unique", "enable", "disable", "novalidate", "rely", "norely"})) {
      return column;
    }
  }
}

ColumnDefinitions ParseColumns(Cursor& cursor) {
  ColumnDefinitions columns;
  const bool enclosed = cursor.Accept("(");
  do {
    cursor.IsAny({"constraint", "primary key", "foreign key"}) ? SkipToNextColumn(cursor)
                                                               : columns.push_back(ParseColumn(cursor));
  } while (cursor.Accept(","));
  if (enclosed) cursor.Expect(")");
  return columns;
}

void RequireTypes(Cursor& cursor, const ColumnDefinitions& columns) {
  for (const ColumnDefinition& column : columns) {
    if (!column.type) cursor.Fail("the column " + column.name + " has no type");
  }
}

PartitionSpec ParsePartitionSpec(Cursor& cursor) {
  PartitionSpec spec;
  cursor.Expect("(");
  do {
    PartitionTerm& term = spec.emplace_back(cursor.Name());
    while (cursor.IsAny({"=", "<", ">", "!"})) term.comparison += cursor.Take().text;
    if (term.comparison == "==") term.comparison = "=";
    if (term.comparison == "<>") term.comparison = "!=";
    if (!Contains({"", "=", "!=", "<", "<=", ">", ">="}, term.comparison)) cursor.Expected("a comparison");
    if (!term.comparison.empty()) term.value = Constant(cursor);
  } while (cursor.Accept(","));
  cursor.Expect(")");
  return spec;
}

Parameters ParseProperties(Cursor& cursor) {
  Parameters properties;
  cursor.Expect("(");
  do {
    // Spark needs no quotes round a key and no equals sign after it.
    std::string key = Unquoted(cursor.Take());
    while (cursor.Accept(".")) key += "." + Unquoted(cursor.Take());
    cursor.Accept("=");
    properties[key] = cursor.IsAny({",", ")"}) ? "" : Constant(cursor);
  } while (cursor.Accept(","));
  cursor.Expect(")");
  return properties;
}

Bucketing ParseBucketing(Cursor& cursor) {
  Bucketing bucketing{cursor.NamesInParentheses()};
  if (cursor.Accept("sorted by")) cursor.NamesInParentheses();
  cursor.Expect("into");
  bucketing.count = ParseInteger(cursor.Peek().text).value_or(0);
  if (bucketing.count < 1) cursor.Expected("a number of buckets");
  cursor.Take();
  cursor.Expect("buckets");
  return bucketing;
}

void ParseFileFormat(Cursor& cursor, FormatClause& format) {
  if (!cursor.Accept("inputformat")) {
    format.stored_as = cursor.Name();
    return;
  }
  format.input_format = cursor.String();
  cursor.Expect("outputformat");
  cursor.String();
  if (cursor.Accept("serde")) format.serde = cursor.String();
}

bool AcceptFormatClause(Cursor& cursor, FormatClause& format) {
  if (cursor.Accept("row format delimited")) {
    ParseDelimiters(cursor, format);
  } else if (cursor.Accept("row format serde")) {
    format.serde = cursor.String();
  } else if (cursor.Accept("with serdeproperties")) {
    format.serde_parameters = ParseProperties(cursor);
  } else if (cursor.Accept("stored by")) {
    format.storage_handler = Unquoted(cursor.Take());
  } else if (cursor.Accept("stored as")) {
    ParseFileFormat(cursor, format);
  } else {
    return false;
  }
  return true;
}

}  // namespace hivemend
