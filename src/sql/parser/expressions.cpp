#include <algorithm>

#include "sql/parser/grammar.h"

namespace hivemend {
namespace {

using Form = Expression::Kind;

bool IsOperator(const Token& token) {
  return token.kind == Token::Kind::kSymbol && std::string_view("+-*/%&|^=<>!~").contains(token.text[0]);
}

Expression Literal(Kind kind) { return {.kind = Form::kLiteral, .type = Type::Of(kind)}; }

Expression Number(const Token& token) {
  const std::string_view text = token.text;
  const std::size_t point = text.find('.');
  if (AllDigits(text)) return Literal(ParseInteger(text).value_or(INT64_MAX) > INT32_MAX ? Kind::kBigint : Kind::kInt);
  const std::string_view whole = text.substr(0, point);
  const std::string_view fraction = point == std::string_view::npos ? "" : text.substr(point + 1);
  if (fraction.empty() || !AllDigits(fraction) || fraction.size() > 38) return {};
  const auto scale = static_cast<int>(fraction.size());
  const auto digits = static_cast<int>(whole.size() - std::min(whole.find_first_not_of('0'), whole.size()));
  if (digits + scale > 38) return {};
  return {.kind = digits == 0 ? Form::kFraction : Form::kLiteral,
          .type = Type::Of(Kind::kDecimal, digits + scale, scale),
          .is_zero = text.find_first_not_of("0.") == std::string_view::npos,
          .editable = !token.substituted};
}

Expression Case(Cursor& cursor) {
  Expression choice{.kind = Form::kChoice};
  if (!cursor.Is("when")) ParseExpression(cursor);
  do {
    cursor.Expect("when");
    ParseExpression(cursor);
    cursor.Expect("then");
    choice.choices.push_back(ParseExpression(cursor));
  } while (cursor.Is("when"));
  if (cursor.Accept("else")) choice.choices.push_back(ParseExpression(cursor));
  cursor.Expect("end");
  return choice;
}

Expression Cast(Cursor& cursor) {
  Expression cast{.kind = Form::kCast, .path = ParseExpression(cursor).path};
  cursor.Expect("as");
  if (!cursor.AcceptPlaceholder()) cast.type = ParseTypeName(cursor);
  if (cursor.Accept("collate")) cursor.Name();
  if (cursor.Accept("format")) cursor.String();
  cursor.Expect(")");
  return cast;
}

bool AcceptUnit(Cursor& cursor) {
  if (cursor.Peek().kind != Token::Kind::kWord) return false;
  std::string unit = Lower(cursor.Peek().text);
  if (unit.ends_with('s')) unit.pop_back();
  return Contains({"year", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond"}, unit) &&
         cursor.Accept(cursor.Peek().text);
}

void Interval(Cursor& cursor) {
  do {
    cursor.AcceptAny({"-", "+"});
    cursor.SkipTerm();
    if (AcceptUnit(cursor) && cursor.Accept("to") && !AcceptUnit(cursor)) cursor.Expected("a unit of time");
  } while (cursor.Peek().kind == Token::Kind::kNumber || cursor.Peek().kind == Token::Kind::kString);
}

/// What follows an opening parenthesis, through the closing one: a subquery, a list, or a function's arguments.
std::vector<Expression> Arguments(Cursor& cursor) {
  std::vector<Expression> arguments;
  if (AtQuery(cursor)) {
    ParseQuery(cursor);
  } else if (!cursor.Is(")")) {
    cursor.AcceptAny({"distinct", "all", "both from", "leading from", "trailing from", "both", "leading", "trailing"});
    do {
      arguments.push_back(cursor.Accept("*") ? Expression() : ParseExpression(cursor));
      cursor.AcceptAny({"ignore nulls", "respect nulls"});
      if (cursor.Is("order by")) {
        while (!cursor.AtEnd() && !cursor.Is(")")) cursor.SkipTerm();
      }
    } while (cursor.AcceptAny({",", "from", "for", "as", "placing", "to", "using"}));
    if (cursor.IsAny({"union", "intersect", "except"})) ContinueQuery(cursor, std::make_shared<Query>());
  }
  cursor.Expect(")");
  return arguments;
}

Expression Call(Cursor& cursor, const std::string& function) {
  std::vector<Expression> arguments = Arguments(cursor);
  cursor.AcceptAny({"ignore nulls", "respect nulls"});
  while (cursor.Is("filter (") || cursor.Is("within group (") || cursor.Is("over")) {
    cursor.AcceptAny({"filter", "within group", "over"});
    cursor.Is("(") ? cursor.SkipParentheses() : static_cast<void>(cursor.Name());
  }
  if (function == "count") return Literal(Kind::kBigint);
  if (arguments.empty()) return {};
  if (function.contains("explode") || function.ends_with("_tuple") || Contains({"stack", "inline"}, function))
    return {.may_generate = true};
  if (function == "if" || function == "nvl2") {
    arguments.erase(arguments.begin());
  } else if (Contains({"max", "min", "first", "last", "first_value", "last_value", "nullif", "abs"}, function)) {
    arguments.resize(1);
  } else if (!Contains({"coalesce", "nvl", "ifnull", "greatest", "least"}, function)) {
    return {};
  }
  return {.kind = Form::kChoice, .choices = std::move(arguments)};
}

Expression ColumnOrCall(Cursor& cursor) {
  Expression column{.kind = Form::kColumn, .path = {cursor.Name()}};
  while (cursor.Is(".") && cursor.IsName(1)) {
    cursor.Take();
    column.path.push_back(cursor.Name());
  }
  if (cursor.Accept("(")) return Call(cursor, column.path.back());
  if (cursor.Accept(". *")) return {};
  for (std::size_t i = 0; i < column.path.size(); ++i)
    cursor.statement.mentions.push_back((i == 0 ? "" : column.path[i - 1]) + "." + column.path[i]);
  return column;
}

Expression Primary(Cursor& cursor) {
  const Token& token = cursor.Peek();
  if (token.kind == Token::Kind::kNumber) return Number(cursor.Take());
  if (token.kind == Token::Kind::kString) {
    cursor.String();
    return Literal(Kind::kString);
  }
  if (cursor.Accept("(")) {
    std::vector<Expression> inner = Arguments(cursor);
    return inner.size() == 1 ? std::move(inner[0]) : Expression();
  }
  if (cursor.Accept("null")) return {.kind = Form::kNull};
  if (cursor.AcceptAny({"true", "false"})) return Literal(Kind::kBoolean);
  if (cursor.Accept("case")) return Case(cursor);
  if (cursor.AcceptAny({"cast (", "try_cast ("})) return Cast(cursor);
  const Token::Kind next = cursor.Peek(1).kind;
  if (cursor.Is("interval") && (next == Token::Kind::kString || next == Token::Kind::kNumber || cursor.Is("(", 1) ||
                                cursor.Is("-", 1) || !FindPlaceholder(cursor.Peek(1).text).empty())) {
    cursor.Take();
    Interval(cursor);
    return {};
  }
  if (next == Token::Kind::kString &&
      cursor.AcceptAny({"date", "timestamp", "timestamp_ntz", "timestamp_ltz", "timestamplocaltz", "x", "r"})) {
    cursor.String();
    return {};
  }
  if (token.text.starts_with('_') &&
      (next == Token::Kind::kString || (cursor.Is("-", 1) && cursor.Peek(1).at.begin == token.at.end &&
                                        Contains({"_utf", "_iso", "_gb"}, Lower(token.text))))) {
    // A string in a named character set.
    while (!cursor.AtEnd() && cursor.Peek().kind != Token::Kind::kString && !cursor.Peek().text.starts_with("0x"))
      cursor.Take();
    cursor.Take();
    return {};
  }
  if (!cursor.IsName() || AtKeyword(cursor)) cursor.Expected("an expression");
  return ColumnOrCall(cursor);
}

Expression Operand(Cursor& cursor) {
  bool negated = false;
  while (cursor.AcceptAny({"-", "+"})) negated = true;
  bool logical = false;
  while (cursor.AcceptAny({"not", "!", "~", "-", "+"})) logical = true;
  const Token& first = cursor.Peek();
  Expression operand = Primary(cursor);
  if (operand.at.end == 0) operand.at = cursor.Since(first);
  if (logical || (negated && operand.kind == Form::kColumn)) operand = {.at = operand.at};
  while (true) {
    if (cursor.Accept("[")) {
      ParseExpression(cursor);
      cursor.Expect("]");
      operand = {};
    } else if (cursor.AcceptAny({".", "collate"})) {
      cursor.Name();
      operand = {};
    } else if (cursor.Accept(": :")) {
      operand = {.kind = Form::kCast, .path = std::move(operand.path), .type = ParseTypeName(cursor)};
    } else {
      return operand;
    }
  }
}

/// Precedence changes no column of a result, so operators are only passed over.
bool AcceptOperator(Cursor& cursor) {
  if (IsOperator(cursor.Peek())) {
    cursor.Take();
    while (cursor.AcceptAny({"=", "<", ">", "|", "&"})) continue;
    return true;
  }
  return cursor.Peek().kind == Token::Kind::kWord && cursor.AcceptAny({"and",
                                                                       "or",
                                                                       "in",
                                                                       "like",
                                                                       "rlike",
                                                                       "ilike",
                                                                       "regexp",
                                                                       "between",
                                                                       "div",
                                                                       "escape",
                                                                       "not in",
                                                                       "not like",
                                                                       "not rlike",
                                                                       "not ilike",
                                                                       "not regexp",
                                                                       "not between",
                                                                       "is not distinct from",
                                                                       "is distinct from",
                                                                       "is not",
                                                                       "is"});
}

}  // namespace

bool AtKeyword(const Cursor& cursor) {
  if (cursor.IsAny({"map", "reduce"})) return AtQuery(cursor) || cursor.Is("reduce *");
  return cursor.Peek().kind == Token::Kind::kWord && cursor.IsAny({"select",
                                                                   "from",
                                                                   "where",
                                                                   "group by",
                                                                   "having",
                                                                   "order by",
                                                                   "sort by",
                                                                   "cluster by",
                                                                   "distribute by",
                                                                   "limit",
                                                                   "union",
                                                                   "intersect",
                                                                   "except",
                                                                   "minus",
                                                                   "join",
                                                                   "inner",
                                                                   "cross",
                                                                   "natural",
                                                                   "left join",
                                                                   "left outer",
                                                                   "left semi",
                                                                   "left anti",
                                                                   "right join",
                                                                   "right outer",
                                                                   "full join",
                                                                   "full outer",
                                                                   "semi join",
                                                                   "anti join",
                                                                   "on",
                                                                   "using",
                                                                   "lateral",
                                                                   "insert",
                                                                   "when",
                                                                   "then",
                                                                   "else",
                                                                   "and",
                                                                   "or",
                                                                   "as",
                                                                   "with",
                                                                   "qualify",
                                                                   "pivot (",
                                                                   "unpivot (",
                                                                   "unpivot include",
                                                                   "unpivot exclude",
                                                                   "tablesample",
                                                                   "create",
                                                                   "alter",
                                                                   "drop",
                                                                   "grouping sets"});
}

Expression ParseExpression(Cursor& cursor) {
  const Cursor::Level level(cursor);
  const Token& first = cursor.Peek();
  Expression expression = Operand(cursor);
  for (bool adds = cursor.IsAny({"+", "-"}); AcceptOperator(cursor); adds = cursor.IsAny({"+", "-"})) {
    // Hive's `day + 30 days` needs no INTERVAL.
    const bool is_enclosed = cursor.Is("(");
    if ((Operand(cursor).kind == Form::kLiteral || is_enclosed) && adds && AcceptUnit(cursor) && cursor.Accept("to"))
      AcceptUnit(cursor);
    expression = {};
  }
  if (expression.at.end == 0) expression.at = cursor.Since(first);
  return expression;
}

}  // namespace hivemend
