#include "sql/parser/grammar.h"

namespace hivemend {
namespace {

bool AcceptTableClause(Cursor& cursor, CreateTable& create) {
  if (cursor.Accept("comment")) {
    cursor.String();
  } else if (cursor.Accept("partitioned by spec")) {
    cursor.SkipParentheses();
    create.has_transforms = true;
  } else if (cursor.AcceptAny({"partitioned by", "partitioned on"})) {
    create.keys = ParseColumns(cursor, &create);
  } else if (cursor.Accept("clustered by")) {
    create.bucketing = ParseBucketing(cursor);
  } else if (cursor.Accept("skewed by")) {
    create.skewed_columns = ParseSkew(cursor);
  } else if (cursor.Accept("cluster by")) {
    cursor.SkipParentheses();
  } else if (cursor.Accept("location")) {
    create.location = cursor.String();
  } else if (cursor.Accept("tblproperties")) {
    create.properties.merge(ParseProperties(cursor));
  } else if (cursor.Accept("options")) {
    create.options = ParseProperties(cursor);
  } else if (cursor.Accept("using")) {
    create.provider = cursor.DottedName();
  } else if (cursor.Accept("like")) {
    create.like = cursor.TableName();
  } else {
    return AcceptFormatClause(cursor, create.format);
  }
  return true;
}

void ParseCreateTable(Cursor& cursor, CreateTable create, bool temporary) {
  create.if_not_exists = cursor.Accept("if not exists");
  create.table = cursor.TableName();
  if (cursor.Is("(") && !cursor.Is("select", 1) && !cursor.Is("with", 1))
    create.columns = ParseColumns(cursor, &create);
  while (AcceptTableClause(cursor, create)) continue;
  if (cursor.Accept("as") || AtQuery(cursor) || cursor.Is("( select")) create.query = ParseQuery(cursor);
  RequireTypes(cursor, create.columns);
  if (temporary) return DefineTemporary(cursor, create.table.FullName(), create.query);
  cursor.statement.body = std::move(create);
}

void ParseCreateView(Cursor& cursor, CreateView create, bool temporary, bool global) {
  create.if_not_exists = cursor.Accept("if not exists");
  create.view = cursor.TableName();
  if (cursor.Is("(") && temporary) {
    for (const ColumnDefinition& column : ParseColumns(cursor)) create.columns.push_back(column.name);
  } else if (cursor.Is("(")) {
    create.columns = cursor.NamesInParentheses();
  }
  const std::string key = (global ? "global_temp." : "") + create.view.name;
  CreateTable clauses;
  while (AcceptTableClause(cursor, clauses) || cursor.AcceptAny({"enable rewrite", "disable rewrite"})) continue;
  for (const ColumnDefinition& each : clauses.keys) create.keys.push_back(each.name);
  if (temporary && cursor.AtEnd()) return DefineTemporary(cursor, key, nullptr);
  cursor.Expect("as");
  create.query = ParseQuery(cursor);
  if (temporary) return DefineTemporary(cursor, key, create.columns.empty() ? create.query : nullptr);
  cursor.statement.body = std::move(create);
}

CreateDatabase ParseCreateDatabase(Cursor& cursor) {
  CreateDatabase create{.if_not_exists = cursor.Accept("if not exists")};
  create.name = cursor.DottedName();
  while (true) {
    if (cursor.AcceptAny({"comment", "managedlocation"})) {
      cursor.String();
    } else if (cursor.Accept("location")) {
      create.location = cursor.String();
    } else if (cursor.AcceptAny({"with dbproperties", "with properties"})) {
      ParseProperties(cursor);
    } else {
      return create;
    }
  }
}

}  // namespace

void DefineTemporary(Cursor& cursor, const std::string& key, std::shared_ptr<const Query> query) {
  SortUnique(cursor.statement.reads);  // Or they would double with each view that reads the last one twice.
  // Even a broken statement shows that the name is no table's.
  cursor.scope.temporaries[key] = cursor.error() ? Definition() : Definition{std::move(query), cursor.statement.reads};
}

void ParseIndex(Cursor& cursor, IndexChange::Verb verb) {
  cursor.Accept("if exists");
  const std::string name = cursor.Name();
  cursor.Expect("on");
  cursor.Accept("table");
  IndexChange change{verb, cursor.TableName()};
  change.index_table = {change.table.database, change.table.database + "__" + change.table.name + "_" + name + "__"};
  if (verb == IndexChange::Verb::kCreate) {
    cursor.NamesInParentheses();
    cursor.Expect("as");
    cursor.String();
    cursor.Accept("with deferred rebuild");
    if (cursor.Accept("idxproperties")) ParseProperties(cursor);
    if (cursor.Accept("in table")) change.index_table = cursor.TableName();
    for (CreateTable clauses; AcceptTableClause(cursor, clauses);) continue;
  } else if (verb == IndexChange::Verb::kAlter) {
    if (cursor.Accept("partition")) ParsePartitionSpec(cursor);
    cursor.Accept("set idxproperties") ? static_cast<void>(ParseProperties(cursor)) : cursor.Expect("rebuild");
  }
  cursor.statement.body = std::move(change);
}

void ParseCreate(Cursor& cursor, bool or_replace) {
  const bool global = cursor.Accept("global");
  const bool temporary = cursor.AcceptAny({"temporary", "temp"});
  if (cursor.Accept("index")) return ParseIndex(cursor, IndexChange::Verb::kCreate);
  const bool transactional = cursor.Accept("transactional");
  cursor.Accept("managed");
  CreateTable table{.external = cursor.Accept("external"), .or_replace = or_replace};
  if (transactional) table.properties["transactional"] = "true";
  if (cursor.Accept("table")) return ParseCreateTable(cursor, std::move(table), temporary);
  if (cursor.AcceptAny({"view", "materialized view"}))
    return ParseCreateView(cursor, {.or_replace = or_replace}, temporary, global);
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
  if (cursor.Accept("index")) return ParseIndex(cursor, IndexChange::Verb::kDrop);
  Drop drop{.is_materialized = cursor.Accept("materialized")};
  drop.is_view = cursor.Accept("view");
  if (!drop.is_view) cursor.Expect("table");
  drop.if_exists = cursor.Accept("if exists");
  drop.table = cursor.TableName();
  drop.purge = cursor.Accept("purge");
  if (cursor.AcceptAny({"for replication", "for metadata replication"})) cursor.GiveUp("replication is not modelled");
  if (!cursor.scope.IsTemporary(drop.table)) return void(cursor.statement.body = std::move(drop));
  cursor.scope.temporaries.erase(cursor.scope.FindTemporary(drop.table));
}

}  // namespace hivemend
