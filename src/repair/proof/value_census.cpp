#include "repair/proof/value_census.h"

#include <algorithm>
#include <numeric>

namespace hivemend {

ValueCensus::ValueCensus(const Layout& layout)
    : format_(layout.format), fields_(layout.traits.schema->columns.size()) {}

ValueCensus::Sort ValueCensus::SortOf(const Value& value) {
  if (value.If<Values>() != nullptr) return Sort::kNested;
  const std::string spelt = ToString(value);
  const std::string_view text = Trim(spelt);
  if (EqualsIgnoringCase(text, "true") || EqualsIgnoringCase(text, "false")) return Sort::kBoolean;
  if (ParseDouble(text)) return Sort::kNumber;
  return Date::Parse(text.substr(0, text.find_first_of(" T"))) ? Sort::kTime : Sort::kOther;
}

std::optional<ValueCensus::Sort> ValueCensus::SortHeldBy(const Type& type) const {
  if (format_.serde == Serde::kColumnarBinary || format_.serde == Serde::kOpenCsv) return std::nullopt;
  if (type.IsNumber()) return Sort::kNumber;
  if (type.kind == Kind::kDate || type.IsTimestamp()) return Sort::kTime;
  if (type.kind == Kind::kBoolean) return Sort::kBoolean;
  return type.IsNested() && format_.HasSchema() ? std::optional(Sort::kNested) : std::nullopt;
}

void ValueCensus::Add(const Values& row) {
  fields_.resize(std::max(fields_.size(), row.size()));
  for (std::size_t i = 0; i < row.size(); ++i) {
    const std::optional<std::string_view> text = BytesOf(row[i]);
    if (row[i].IsNull() || (text && (text->empty() || *text == format_.text.null_text))) continue;
    ++fields_[i].at(std::to_underlying(SortOf(row[i])));
  }
}

void ValueCensus::Add(const ValueCensus& other) {
  fields_.resize(std::max(fields_.size(), other.fields_.size()));
  for (std::size_t i = 0; i < other.fields_.size(); ++i)
    std::ranges::transform(fields_[i], other.fields_[i], fields_[i].begin(), std::plus());
}

std::uint64_t ValueCensus::ValuesIn(std::size_t field) const {
  return field < fields_.size() ? std::reduce(fields_[field].begin(), fields_[field].end()) : 0;
}

std::uint64_t ValueCensus::Misfits(std::size_t field, const Type& type) const {
  const std::optional<Sort> held = SortHeldBy(type);
  return held && field < fields_.size() ? ValuesIn(field) - fields_[field].at(std::to_underlying(*held)) : 0;
}

std::uint64_t ValueCensus::Misfits(const Fields& columns) const {
  std::uint64_t count = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) count += Misfits(i, columns[i].type);
  return count;
}

bool ValueCensus::RulesOut(std::size_t field, const Type& type) const {
  return ValuesIn(field) > 0 && Misfits(field, type) == ValuesIn(field);
}

// Another order fits just when a chain of columns, each taking the next one's field, closes.
bool ValueCensus::CanTradePlaces(std::size_t field, const Fields& order) const {
  std::vector<bool> reached(fields_.size());
  for (std::vector<std::size_t> takers{field}; !takers.empty();) {
    const std::size_t taker = takers.back();
    takers.pop_back();
    for (std::size_t other = 0; other < fields_.size(); ++other) {
      if (other == taker || reached[other] || (taker < order.size() && RulesOut(other, order[taker].type))) continue;
      if (other == field) return true;
      reached[other] = true;
      takers.push_back(other);
    }
  }
  return false;
}

bool ValueCensus::Proves(const Fields& order, const Fields& present, const std::vector<Fields>& rivals) const {
  std::vector<std::size_t> disputed = FieldsInDispute(order, present, fields_.size());
  for (const std::size_t field : disputed) {
    if (field < present.size() && !RulesOut(field, present[field].type)) return false;
  }
  for (const Fields& rival : rivals) {
    const std::vector<std::size_t> own = FieldsInDispute(order, rival, fields_.size());
    const auto refutes = [&](std::size_t field) { return field < rival.size() && RulesOut(field, rival[field].type); };
    if (!own.empty() && std::ranges::none_of(own, refutes)) return false;
    disputed.append_range(own);
  }
  return std::ranges::none_of(disputed, [&](std::size_t field) {
    return (field < order.size() && Misfits(field, order[field].type) > 0) || CanTradePlaces(field, order);
  });
}

std::vector<std::size_t> FieldsInDispute(const Fields& order, const Fields& rival, std::size_t width) {
  std::vector<std::size_t> disputed;
  for (std::size_t field = 0; field < width; ++field) {
    if (field < order.size() && field < rival.size() && EqualsIgnoringCase(order[field].name, rival[field].name))
      continue;
    if ((field < order.size() && FindField(rival, order[field].name)) ||
        (field < rival.size() && FindField(order, rival[field].name)))
      disputed.push_back(field);
  }
  return disputed;
}

}  // namespace hivemend
