#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/source_place.h"
#include "types/type.h"

namespace hivemend {

// A query, kept only as far as it decides its result's columns.

struct QualifiedName {
  std::string database;  ///< The session's, if the text names none.
  std::string name;
  TextRange at;

  std::string FullName() const { return database + "." + name; }
};

struct Expression {
  enum class Kind : std::uint8_t {
    kOther,
    kColumn,
    kCast,
    kLiteral,
    kFraction,  ///< A literal with a point and nothing but zeros before it, such as 0.00 or .25
    kNull,
    kChoice,  ///< CASE, COALESCE and the like: its type is the widest of `choices`.
  };

  Kind kind = Kind::kOther;
  Strings path;  ///< Of a column, or of the column that is cast.
  std::optional<Type> type;
  std::vector<Expression> choices;
  TextRange at;
  bool is_zero = false;
  bool may_generate = false;  ///< A call such as explode(), which can stand for several columns.
  bool editable = false;      ///< Its text stands in this script, and in no variable.
};

struct SelectItem {
  Expression expression;
  std::string alias;
  bool is_star = false;  ///< Then the expression's path is its qualifier.
};

struct Query;

/// One thing in a FROM clause. With neither a table nor a query, only its aliases are known.
struct Source {
  std::string table;                   ///< By its full name.
  std::shared_ptr<const Query> query;  ///< Also for a CTE or a temporary view.
  std::string alias;
  Strings column_aliases;
  bool only_filters = false;  ///< The right side of a semi or anti join.
};

struct Select {
  std::vector<SelectItem> items;
  std::vector<Source> sources;
  bool hides_columns = false;  ///< USING, NATURAL, PIVOT, EXCEPT or TRANSFORM: a star is not its sources' columns.
  bool changes_rows = false;   ///< DISTINCT, WHERE, GROUP BY, LIMIT, TABLESAMPLE and the like.
};

struct Query {
  std::vector<Select> branches;  ///< Of a UNION or the like, or the rows of VALUES.
  int depth = 1;                 ///< Through subqueries, CTEs and temporary views.
};

}  // namespace hivemend
