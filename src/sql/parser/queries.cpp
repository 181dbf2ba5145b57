#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "sql/parser/grammar.h"

namespace hivemend {
namespace {

using QueryPointer = std::shared_ptr<const Query>;

/// Each step of a chain of CTEs is a level for whoever resolves the last.
constexpr int kMaxChain = 500;

QueryPointer Finish(Cursor& cursor, std::vector<Select> branches) {
  Query query{.branches = std::move(branches)};
  for (const Select& select : query.branches) {
    for (const Source& source : select.sources)
      query.depth = std::max(query.depth, source.query ? source.query->depth + 1 : 1);
  }
  if (query.depth > kMaxChain) cursor.GiveUp(fmt::format("it builds on more than {} queries in a row", kMaxChain));
  return std::make_shared<Query>(std::move(query));
}

void ParseExpressions(Cursor& cursor) {
  do {
    cursor.Accept("grouping sets") ? cursor.SkipParentheses() : static_cast<void>(ParseExpression(cursor));
    cursor.AcceptAny({"asc", "desc"});
    cursor.AcceptAny({"nulls first", "nulls last"});
  } while (cursor.Accept(",") || cursor.Is("grouping sets"));
}

bool AtWindowClause(const Cursor& cursor) { return cursor.Is("window") && cursor.Is("as", 2); }

std::string OptionalAlias(Cursor& cursor) {
  const bool marked = cursor.Accept("as");
  if (marked && cursor.Peek().kind == Token::Kind::kString) return Lower(cursor.String());
  if (marked && cursor.Is("(")) return "";
  return marked || (cursor.IsName() && !AtKeyword(cursor) && !AtWindowClause(cursor)) ? cursor.Name() : "";
}

// Each name is sought among the queries of WITH, and each INSERT of several copies the tables of their one FROM.
constexpr std::size_t kMaxCtes = 10'000;
constexpr std::size_t kMaxSharedSources = 100'000;

Source NamedSource(Cursor& cursor) {
  const bool bare = !cursor.Is(".", 1);
  const std::string unresolved = cursor.statement.unresolved;
  const QualifiedName name = cursor.TableName();
  cursor.statement.unresolved = unresolved;  // What it writes can be judged without what it reads.
  Source source{.alias = name.name};
  const auto ctes = cursor.ctes | std::views::reverse;
  const auto cte =
      std::ranges::find(ctes, name.name, [](const auto& each) -> const std::string& { return each.first; });
  const auto temporary = cursor.scope.FindTemporary(name);
  if (bare && cte != ctes.end()) {
    source.query = cte->second;
  } else if (temporary != cursor.scope.temporaries.end()) {
    source.query = temporary->second.query;
    cursor.statement.reads.append_range(temporary->second.reads);
  } else {
    source.table = name.FullName();
    cursor.statement.reads.push_back(source.table);
  }
  return source;
}

std::vector<Select> ParseValues(Cursor& cursor) {
  std::vector<Select> rows;
  do {
    Select& row = rows.emplace_back();
    const bool several = cursor.Accept("(");
    do {
      row.items.push_back({ParseExpression(cursor)});
    } while (several && cursor.Accept(","));
    if (several) cursor.Expect(")");
  } while (cursor.Accept(","));
  return rows;
}

void ParseFrom(Cursor& cursor, Select& select);

void ParseSource(Cursor& cursor, Select& select) {
  const Cursor::Level level(cursor);
  cursor.Accept("lateral");
  Source source;
  if (cursor.Accept("values")) {
    source.query = Finish(cursor, ParseValues(cursor));
  } else if (cursor.Accept("(")) {
    Select inner;
    AtQuery(cursor) ? inner.sources.push_back({.query = ParseQuery(cursor)}) : ParseFrom(cursor, inner);
    if (inner.sources.size() == 1 && inner.sources[0].query)
      inner.sources[0].query = ContinueQuery(cursor, inner.sources[0].query);
    cursor.Expect(")");
    select.hides_columns = select.hides_columns || inner.hides_columns;
    select.changes_rows = select.changes_rows || inner.changes_rows;
    source = std::move(inner.sources.back());
    inner.sources.pop_back();
    select.sources.append_range(inner.sources);
  } else if (cursor.IsName() && cursor.Is("(", 1) && !cursor.Is("=", 3)) {  // A function such as range(10).
    cursor.Name();
    cursor.SkipParentheses();
  } else {
    if (AtKeyword(cursor)) cursor.Expected("a table");
    source = NamedSource(cursor);
    if (cursor.Is("(") && cursor.Is("=", 2)) cursor.SkipParentheses();  // Properties for this query.
  }
  if (cursor.AcceptAny({"timestamp as of", "version as of", "for system_time as of", "for system_version as of"})) {
    ParseExpression(cursor);
    select.changes_rows = true;
  }
  if (cursor.Accept("tablesample")) {
    cursor.SkipParentheses();
    select.changes_rows = true;
  }
  if (std::string alias = OptionalAlias(cursor); !alias.empty()) {
    source.alias = std::move(alias);
    if (cursor.Is("(")) source.column_aliases = cursor.NamesInParentheses();
  }
  if (!source.table.empty()) cursor.statement.qualifiers.emplace(source.table, source.alias);
  select.sources.push_back(std::move(source));
}

void ParseLateralView(Cursor& cursor, Select& select) {
  cursor.Accept("outer");
  ParseExpression(cursor);
  Source view{.alias = cursor.Is("as") ? "" : cursor.Name()};
  if (cursor.Accept("as") || (cursor.IsName() && !AtKeyword(cursor))) {
    do {
      view.column_aliases.push_back(cursor.Name());
    } while (cursor.Accept(","));
  }
  select.sources.push_back(std::move(view));
}

bool AcceptJoin(Cursor& cursor, Select& select) {
  if (!cursor.IsAny({",", "join", "inner", "cross", "natural", "left", "right", "full", "semi", "anti"})) return false;
  if (cursor.Accept("natural")) select.hides_columns = true;
  cursor.AcceptAny({"inner", "cross", "left", "right", "full"});
  cursor.Accept("outer");
  const bool only_filters = cursor.AcceptAny({"semi", "anti"});
  if (!cursor.Accept(",")) cursor.Expect("join");
  ParseSource(cursor, select);
  select.sources.back().only_filters = only_filters;
  return true;
}

void ParseUniqueJoin(Cursor& cursor, Select& select) {
  do {
    cursor.Accept("preserve");
    select.sources.push_back(NamedSource(cursor));
    if (cursor.IsName()) select.sources.back().alias = cursor.Name();
    cursor.SkipParentheses();
  } while (cursor.Accept(","));
}

void ParseFrom(Cursor& cursor, Select& select) {
  if (cursor.Accept("uniquejoin")) return ParseUniqueJoin(cursor, select);
  ParseSource(cursor, select);
  while (true) {
    if (cursor.Accept("lateral view")) {
      ParseLateralView(cursor, select);
    } else if (cursor.Accept("on")) {
      ParseExpression(cursor);
    } else if (cursor.AcceptAny({"using", "pivot", "unpivot"})) {
      cursor.AcceptAny({"include nulls", "exclude nulls"});
      cursor.SkipParentheses();
      OptionalAlias(cursor);
      select.hides_columns = true;
    } else if (!AcceptJoin(cursor, select)) {
      return;
    }
  }
}

/// Tells whether there was any.
bool ParseTail(Cursor& cursor) {
  for (bool found = false;; found = true) {
    if (cursor.AcceptAny({"where", "group by", "having", "qualify", "order by", "sort by", "cluster by",
                          "distribute by", "limit", "offset"}) ||
        (found && cursor.AcceptAny({"and", "or"}))) {
      ParseExpressions(cursor);
    } else if (cursor.Accept("window")) {
      do {
        cursor.Name();
        cursor.Expect("as");
        cursor.SkipTerm();
      } while (cursor.Accept(","));
    } else if (!cursor.AcceptAny({"with rollup", "with cube"}) && !cursor.AcceptPlaceholder()) {
      return found;
    }
  }
}

SelectItem ParseItem(Cursor& cursor, Select& select) {
  std::size_t ahead = 0;
  while (cursor.IsName(ahead) && cursor.Is(".", ahead + 1)) ahead += 2;
  const Token& last = cursor.Peek(ahead);
  // Hive takes a back-quoted regular expression for the columns that match it.
  const bool is_pattern = last.kind == Token::Kind::kQuotedName && last.text.contains("?+.+");
  if (last.text != "*" && !is_pattern) {
    SelectItem item{ParseExpression(cursor)};
    if (PlaceholderLength(cursor.Peek().text) == 0) item.alias = OptionalAlias(cursor);
    if (!item.alias.empty() || !cursor.Is("(")) return item;
    cursor.SkipParentheses();  // A generator's several names.
    item.expression.may_generate = true;
    return item;
  }
  const Token& first = cursor.Peek();
  SelectItem star{.is_star = true};
  for (; ahead > 0; ahead -= 2) {
    star.expression.path = {cursor.Name()};
    cursor.Take();
  }
  cursor.Take();
  star.expression.at = cursor.Since(first);
  star.expression.editable = !first.substituted && !last.substituted;
  select.hides_columns = select.hides_columns || is_pattern;
  if (cursor.Is("except (") && !cursor.Is("select", 2)) {
    cursor.Take();
    cursor.SkipParentheses();
    select.hides_columns = true;
  }
  return star;
}

/// Spark also has a function of that name.
bool IsScriptTransform(const Cursor& cursor) {
  std::size_t ahead = 2;
  for (int open = 1; open > 0 && cursor.Peek(ahead).kind != Token::Kind::kEnd; ++ahead)
    open += cursor.Is("(", ahead) ? 1 : cursor.Is(")", ahead) ? -1 : 0;
  return cursor.Is("using", ahead) || cursor.Is("row format", ahead) || cursor.Is("recordwriter", ahead);
}

void SkipTransform(Cursor& cursor, Select& select) {
  while (!cursor.AtEnd() && !cursor.IsAny({"from", "where", "insert", "union", ")"})) cursor.SkipTerm();
  select.hides_columns = true;
}

/// `select` has its sources already where FROM came first.
Select ParseSelect(Cursor& cursor, Select select) {
  const bool is_script = cursor.AcceptAny({"map", "reduce"});
  if (!is_script) cursor.Expect("select");
  cursor.Accept("all");
  if (cursor.Accept("distinct")) select.changes_rows = true;
  if (is_script || (cursor.Is("transform (") && IsScriptTransform(cursor))) {
    SkipTransform(cursor, select);
  } else {
    do {
      select.items.push_back(ParseItem(cursor, select));
      while (cursor.AcceptPlaceholder()) select.items.push_back({{.may_generate = true}});
    } while (cursor.Accept(","));
  }
  if (cursor.Accept("from") || cursor.Is("lateral view")) {
    if (!cursor.Is("lateral view")) ParseFrom(cursor, select);
    while (cursor.Accept("lateral view")) ParseLateralView(cursor, select);
  }
  if (ParseTail(cursor)) select.changes_rows = true;
  return select;
}

Select SelectAllOf(Source source, TextRange at) {
  return {.items = {{.expression = {.at = at}, .is_star = true}}, .sources = {std::move(source)}};
}

std::vector<Select> ParseTerm(Cursor& cursor) {
  const Token& first = cursor.Peek();
  if (cursor.Accept("(")) {
    const QueryPointer inner = ParseQuery(cursor);
    cursor.Expect(")");
    std::vector<Select> branches = inner->branches;
    if (ParseTail(cursor) && !branches.empty()) branches[0].changes_rows = true;
    return branches;
  }
  if (cursor.Is("values")) {
    Select rows;
    ParseSource(cursor, rows);
    ParseTail(cursor);
    if (rows.sources[0].column_aliases.empty() && rows.sources[0].query) return rows.sources[0].query->branches;
    return {SelectAllOf(std::move(rows.sources[0]), {})};
  }
  if (cursor.Accept("table")) {
    Source source = NamedSource(cursor);
    return {SelectAllOf(std::move(source), cursor.Since(first))};
  }
  Select select;
  if (cursor.Accept("from")) ParseFrom(cursor, select);
  return {ParseSelect(cursor, std::move(select))};
}

QueryPointer ParseSetOperations(Cursor& cursor, std::vector<Select> branches) {
  while (cursor.AcceptAny({"union", "intersect", "except", "minus"})) {
    cursor.AcceptAny({"all", "distinct"});
    std::ranges::move(ParseTerm(cursor), std::back_inserter(branches));
  }
  return Finish(cursor, std::move(branches));
}

void ParseCtes(Cursor& cursor) {
  if (!cursor.Accept("with")) return;
  if (cursor.Is("recursive") && cursor.IsName(1) && !cursor.Is("as", 1))
    cursor.GiveUp("WITH RECURSIVE is not modelled");
  do {
    std::string name = cursor.Name();
    Strings aliases = cursor.Is("(") && (cursor.Is(",", 2) || cursor.Is(")", 2) || cursor.Is("comment", 2))
                          ? cursor.NamesInParentheses()
                          : Strings();
    cursor.Accept("as");
    cursor.Expect("(");
    QueryPointer query = ParseQuery(cursor);
    cursor.Expect(")");
    if (!aliases.empty())
      query = Finish(cursor, {SelectAllOf({.query = query, .column_aliases = std::move(aliases)}, {})});
    cursor.ctes.emplace_back(std::move(name), std::move(query));
    if (cursor.ctes.size() > kMaxCtes) cursor.GiveUp(fmt::format("its WITH has over {} queries", kMaxCtes));
  } while (cursor.Accept(","));
}

/// Through the table's column list. Nothing for a directory.
std::optional<InsertTarget> ParseTarget(Cursor& cursor) {
  InsertTarget target{.overwrite = cursor.Accept("overwrite")};
  if (!target.overwrite) cursor.Expect("into");
  if (cursor.AcceptAny({"local directory", "directory"})) {
    if (!cursor.Is("using")) cursor.String();
    FormatClause format;
    while (AcceptFormatClause(cursor, format)) continue;
    if (cursor.Accept("using")) cursor.TableName();
    if (cursor.Accept("options")) ParseProperties(cursor);
    return std::nullopt;
  }
  cursor.Accept("table");
  target.table = cursor.TableName();
  if (cursor.Accept("partition")) target.partition = ParsePartitionSpec(cursor);
  cursor.Accept("if not exists");
  target.by_name = cursor.Accept("by name");
  if (cursor.Is("(") && (cursor.Is(",", 2) || cursor.Is(")", 2))) target.columns = cursor.NamesInParentheses();
  return target;
}

}  // namespace

bool AtQuery(const Cursor& cursor) {
  return cursor.IsAny({"select", "with", "from", "values"}) ||
         (cursor.IsAny({"map", "reduce"}) && cursor.IsName(1) && !cursor.Is("from", 1) && !cursor.Is("as", 1));
}

QueryPointer ParseQuery(Cursor& cursor) {
  const Cursor::Level level(cursor);
  const std::size_t outer_ctes = cursor.ctes.size();
  ParseCtes(cursor);
  QueryPointer query = ParseSetOperations(cursor, ParseTerm(cursor));
  cursor.ctes.resize(outer_ctes);
  return query;
}

QueryPointer ContinueQuery(Cursor& cursor, const QueryPointer& left) {
  return cursor.IsAny({"union", "intersect", "except", "minus"}) ? ParseSetOperations(cursor, left->branches) : left;
}

void ParseSources(Cursor& cursor) {
  Select select;
  ParseFrom(cursor, select);
}

Insert ParseInsertOrQuery(Cursor& cursor) {
  ParseCtes(cursor);
  if (AcceptRowChange(cursor)) return {};
  Select shared;
  if (cursor.Accept("from")) ParseFrom(cursor, shared);
  const auto body = [&] {
    return shared.sources.empty() ? ParseQuery(cursor) : Finish(cursor, {ParseSelect(cursor, shared)});
  };
  Insert insert;
  if (!cursor.Is("insert")) body();
  for (std::size_t copied = 0; cursor.Accept("insert"); copied += shared.sources.size()) {
    if (copied > kMaxSharedSources)
      cursor.GiveUp(fmt::format("its INSERTs read over {} tables in all", kMaxSharedSources));
    std::optional<InsertTarget> target = ParseTarget(cursor);
    QueryPointer query = body();
    if (target) {
      target->query = std::move(query);
      insert.targets.push_back(*std::move(target));
    }
    if (shared.sources.empty()) break;
  }
  return insert;
}

}  // namespace hivemend
