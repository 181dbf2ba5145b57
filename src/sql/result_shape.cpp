#include "sql/result_shape.h"

#include <algorithm>

#include "sql/lexer.h"

namespace hivemend {
namespace {

/// Makes `column` what it would be in a UNION with `other`.
void Widen(ResultColumn& column, const ResultColumn& other) {
  if (other.is_null) return;
  if (column.is_null) {
    column = {column.name, other.type, column.qualifier, column.at, false, other.only_fractions, other.zeros};
    return;
  }
  column.only_fractions = column.only_fractions && other.only_fractions;
  column.only_fractions ? column.zeros.append_range(other.zeros) : column.zeros.clear();
  if (column.type && other.type && Widens(*column.type, *other.type)) {
    column.type = other.type;
  } else if (!column.type || !other.type || !Widens(*other.type, *column.type)) {
    column.type.reset();
  }
}

void RemoveRepeats(std::vector<const Expression*>& zeros) {
  std::ranges::sort(zeros, {}, [](const Expression* zero) { return zero->at.begin; });
  zeros.erase(std::ranges::unique(zeros, {}, [](const Expression* zero) { return zero->at.begin; }).begin(),
              zeros.end());
}

void Extend(ResultShape& shape, const ResultShape& more) {
  const bool fits = shape.columns.size() + more.columns.size() <= ResultShape::kMaxColumns;
  if (fits) shape.columns.append_range(more.columns);
  shape.complete = shape.complete && more.complete && fits;
  for (const std::string& table : more.starred) AddOnce(shape.starred, table);
}

}  // namespace

const ResultShape& ShapeResolver::OfSource(const Source& source) {
  if (source.query && source.column_aliases.empty()) return Of(*source.query);
  if (const auto found = known_.find(&source); found != known_.end()) return found->second;
  ResultShape shape = source.query ? Of(*source.query) : ResultShape{.complete = false};
  if (!source.table.empty()) shape.starred = {source.table};
  if (const Table* table = source.table.empty() ? nullptr : tables_(source.table)) {
    for (const Fields* fields : {&table->columns(), &table->keys()}) {
      for (const Field& field : *fields) shape.columns.push_back({Lower(field.name), field.type});
    }
    shape.complete = !table->columns().empty();
  }
  if (!source.column_aliases.empty()) {
    if (!shape.complete) shape.columns.clear();
    shape.columns.resize(source.column_aliases.size());
    for (std::size_t i = 0; i < shape.columns.size(); ++i) shape.columns[i].name = source.column_aliases[i];
    shape.complete = true;
  }
  return known_[&source] = std::move(shape);
}

ResultShape ShapeResolver::OfStar(const Select& select, const SelectItem& star) {
  const Strings& qualifier = star.expression.path;
  ResultShape shape;
  bool matched = false;
  for (const Source& source : select.sources) {
    if (qualifier.empty() ? source.only_filters : source.alias != qualifier[0]) continue;
    const std::size_t first = shape.columns.size();
    Extend(shape, OfSource(source));
    for (std::size_t i = first; i < shape.columns.size(); ++i) {
      shape.columns[i].qualifier = source.alias;
      shape.columns[i].at = star.expression.at;
    }
    matched = true;
  }
  shape.complete = shape.complete && matched && !select.hides_columns;
  return shape;
}

ResultColumn ShapeResolver::OfColumn(const Select& select, const Strings& path) {
  for (const Source& source : select.sources) {
    if (path.size() > 1 && source.alias != path[path.size() - 2]) continue;
    const std::vector<ResultColumn>& columns = OfSource(source).columns;
    if (const auto found = std::ranges::find(columns, path.back(), &ResultColumn::name); found != columns.end())
      return *found;
  }
  return {.name = path.back()};
}

ResultColumn ShapeResolver::OfExpression(const Select& select, const Expression& expression) {
  using Form = Expression::Kind;
  if (expression.kind == Form::kColumn) return OfColumn(select, expression.path);
  ResultColumn column{.name = expression.path.empty() ? "" : expression.path.back(),
                      .type = expression.type,
                      .is_null = expression.kind == Form::kNull || expression.kind == Form::kChoice,
                      .only_fractions = expression.kind == Form::kFraction};
  if (expression.is_zero) column.zeros = {&expression};
  for (const Expression& choice : expression.choices) Widen(column, OfExpression(select, choice));
  RemoveRepeats(column.zeros);
  return column;
}

ResultShape ShapeResolver::OfSelect(const Select& select) {
  // Sources first: resolved from within an expression, their depth would multiply its own on the stack.
  for (const Source& source : select.sources) {
    if (source.query) Of(*source.query);
  }
  ResultShape shape{.complete = !select.items.empty()};
  for (const SelectItem& item : select.items) {
    if (item.is_star) {
      Extend(shape, OfStar(select, item));
      continue;
    }
    ResultColumn& column = shape.columns.emplace_back(OfExpression(select, item.expression));
    column.at = item.expression.at;
    if (!item.alias.empty()) column.name = item.alias;

    // A placeholder may stand for several columns.
    const bool is_unknown = item.expression.kind == Expression::Kind::kColumn && item.alias.empty() &&
                            !FindPlaceholder(column.name).empty();
    if (is_unknown || (column.name.empty() && item.expression.may_generate)) shape.complete = false;
  }
  return shape;
}

const ResultShape& ShapeResolver::Of(const Query& query) {
  if (const auto found = known_.find(&query); found != known_.end()) return found->second;
  ResultShape shape = query.branches.empty() ? ResultShape{.complete = false} : OfSelect(query.branches[0]);
  for (std::size_t branch = 1; branch < query.branches.size(); ++branch) {
    const ResultShape other = OfSelect(query.branches[branch]);
    for (const std::string& table : other.starred) AddOnce(shape.starred, table);
    for (std::size_t i = 0; i < shape.columns.size(); ++i)
      Widen(shape.columns[i], other.columns.size() == shape.columns.size() ? other.columns[i] : ResultColumn());
  }
  for (ResultColumn& column : shape.columns) RemoveRepeats(column.zeros);
  return known_[&query] = std::move(shape);
}

}  // namespace hivemend
