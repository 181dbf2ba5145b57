#pragma once

#include <functional>
#include <map>

#include "model/table.h"
#include "sql/query.h"

namespace hivemend {

/// A table or view by its full name; null when it is not known. It must stay valid while a resolver is used.
using TableLookup = std::function<const Table*(const std::string&)>;

/// One column of a query's result.
struct ResultColumn {
  std::string name;  ///< Empty for an expression with no alias.
  std::optional<Type> type;
  std::string qualifier;  ///< The alias of the source that a star took it from.
  TextRange at;
  bool is_null = false;
  bool only_fractions = false;           ///< Nothing but literals below 1 decide its type, so it is a decimal(p,p).
  std::vector<const Expression*> zeros;  ///< Those of them that are zero.
};

struct ResultShape {
  static constexpr std::size_t kMaxColumns = 20'000;

  std::vector<ResultColumn> columns;
  bool complete = true;  ///< Otherwise a star could not be expanded, and places mean nothing.
  Strings starred;       ///< The tables and views whose own column order a star passes on.
};

/// Works out the columns of queries, which must outlive it.
class ShapeResolver {
 public:
  explicit ShapeResolver(TableLookup tables) : tables_(std::move(tables)) {}

  const ResultShape& Of(const Query& query);
  ResultShape OfStar(const Select& select, const SelectItem& star);

 private:
  const ResultShape& OfSource(const Source& source);
  ResultShape OfSelect(const Select& select);
  ResultColumn OfExpression(const Select& select, const Expression& expression);
  ResultColumn OfColumn(const Select& select, const Strings& path);

  TableLookup tables_;
  std::map<const void*, ResultShape> known_;
};

}  // namespace hivemend
