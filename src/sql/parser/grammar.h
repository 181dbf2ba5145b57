#pragma once

#include "sql/parser/cursor.h"

namespace hivemend {

// The parts of HiveQL and Spark SQL, each in the file of its name. They take either dialect: whether an engine would
// run a statement is for whatif/ to say.

// expressions.cpp
Expression ParseExpression(Cursor& cursor);
/// Whether an unquoted word here starts the next clause, and so is no column or alias.
bool AtKeyword(const Cursor& cursor);

// queries.cpp
bool AtQuery(const Cursor& cursor);
std::shared_ptr<const Query> ParseQuery(Cursor& cursor);
/// A query that starts with one already parsed, if a UNION or the like follows.
std::shared_ptr<const Query> ContinueQuery(Cursor& cursor, const std::shared_ptr<const Query>& left);
/// A query, or any form of INSERT.
Insert ParseInsertOrQuery(Cursor& cursor);

/// What follows FROM or USING, with any joins.
void ParseSources(Cursor& cursor);

// row_changes.cpp
/// Takes UPDATE, DELETE or MERGE, if one comes next.
bool AcceptRowChange(Cursor& cursor);

// definitions.cpp
void ParseCreate(Cursor& cursor, bool or_replace);
void ParseDrop(Cursor& cursor);
void ParseIndex(Cursor& cursor, IndexChange::Verb verb);
void DefineTemporary(Cursor& cursor, const std::string& key, std::shared_ptr<const Query> query);

// clauses.cpp
Type ParseTypeName(Cursor& cursor);
ColumnDefinition ParseColumn(Cursor& cursor);
/// Constraints and partition transforms among them go to `table`.
ColumnDefinitions ParseColumns(Cursor& cursor, CreateTable* table = nullptr);
Constraint ParseConstraint(Cursor& cursor);
/// What follows SKEWED BY.
Strings ParseSkew(Cursor& cursor);
void RequireTypes(Cursor& cursor, const ColumnDefinitions& columns);
PartitionSpec ParsePartitionSpec(Cursor& cursor);
Parameters ParseProperties(Cursor& cursor);
Bucketing ParseBucketing(Cursor& cursor);
void ParseFileFormat(Cursor& cursor, FormatClause& format);
/// Takes ROW FORMAT or STORED, if one comes next.
bool AcceptFormatClause(Cursor& cursor, FormatClause& format);

// alterations.cpp
void ParseAlter(Cursor& cursor);

// statements.cpp
/// Fills in the cursor's statement.
void ParseStatement(Cursor& cursor);
/// Passes over the rest of a statement, unless a missing semicolon has joined another to it.
void SkipHarmless(Cursor& cursor);

}  // namespace hivemend
