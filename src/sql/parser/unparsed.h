#pragma once

#include <span>

#include "base/text.h"
#include "sql/lexer.h"

namespace hivemend {

// What can be said of a statement that does not parse.

/// Whether the token at which the parser stopped cannot be part of any syntax that the parser lacks.
bool IsSurelyInvalid(std::span<const Token> tokens, std::size_t stop);

/// Whether it has words of MySQL, PostgreSQL, Flink, Trino or the like, which Hive and Spark do not have.
bool IsOfOtherSystem(std::span<const Token> tokens);

/// Globs for the names of the tables and databases that it could make, change or drop.
Strings NamesItMayTouch(std::span<const Token> tokens);

/// The last part of a name, with a star for each placeholder.
std::string GlobOfName(std::string_view name);

}  // namespace hivemend
