#include "rules/analysis/misfit.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "engines/hive_cell.h"

namespace hivemend {
namespace {

/// Below this share of unreadable values a column is dirty, and not shifted.
constexpr double kMostValues = 0.5;
constexpr std::size_t kFairSample = 10;

double Unreadable(double readable_share) {
  return readable_share <= kMostValues ? Misfit::kImpossible * (1 - readable_share) : 0;
}

bool Overflows(const ColumnProfile& values, const Type& type) {
  const int bits = type.kind == Kind::kTinyint    ? 7
                   : type.kind == Kind::kSmallint ? 15
                   : type.kind == Kind::kInt      ? 31
                                                  : 63;
  const double limit = type.IsInteger() ? std::ldexp(1, bits) : std::pow(10, type.precision - type.scale);
  return !type.IsFloating() && (values.low >= limit || values.high < -limit);
}

double NumberMisfit(const ColumnProfile& values, const Type& type) {
  if (const double unreadable = Unreadable(values.NumberShare()); unreadable > 0) return unreadable;
  if (Overflows(values, type)) return 6;
  if (type.IsInteger() || (type.kind == Kind::kDecimal && type.scale == 0))
    return values.Share(Shape::kFraction) > kMostValues ? 6 : 0;
  if (type.kind == Kind::kDecimal && std::cmp_greater(values.fraction_digits, type.scale)) return 1;
  if (values.LooksLikeIdentifiers() && (values.values >= kFairSample || values.shortest >= 8)) return 2.5;
  if (values.fraction_digits > 0 || values.values < kFairSample) return 0;
  return type.kind == Kind::kDecimal ? 1.5 : 0.5;
}

double StringMisfit(const ColumnProfile& values, const Type& type) {
  const std::optional<Shape> shape = values.Dominant();
  if (type.precision > 0 && shape != Shape::kWide && std::cmp_greater(values.shortest, type.precision)) return 4;
  if (shape == Shape::kFraction) return 1;
  return shape == Shape::kDate || shape == Shape::kTimestamp || shape == Shape::kBoolean ? 0.5 : 0;
}

double TextMisfit(const ColumnProfile& values, const Type& type) {
  if (values.values == 0) return 0;
  if (type.IsNested())
    return type.kind != Kind::kArray && values.Dominant() && values.Dominant() <= Shape::kTimestamp ? 4 : 0;
  if (values.Share(Shape::kNested) > kMostValues) return 6;
  if (type.IsNumber()) return NumberMisfit(values, type);
  if (type.IsText()) return StringMisfit(values, type);
  if (type.kind == Kind::kBoolean) return Unreadable(values.Share(Shape::kBoolean));
  if (type.kind != Kind::kDate && !type.IsTimestamp()) return 0;
  const double other_kind = values.Share(type.IsTimestamp() ? Shape::kDate : Shape::kTimestamp);
  return Unreadable(values.Share(Shape::kDate) + values.Share(Shape::kTimestamp)) + 2 * other_kind;
}

double CellMisfit(std::span<const Values> rows, std::size_t field, const Type& type) {
  double cells = 0;
  double decoded = 0;
  for (const Values& row : rows.first(std::min(rows.size(), 2 * kFairSample))) {
    const std::string bytes = ToString(row[field]);
    cells += bytes.empty() ? 0 : 1;
    decoded += !bytes.empty() && CellFits(bytes, type) ? 1 : 0;
  }
  return cells == 0 ? 0 : Unreadable(decoded / cells);
}

double StoredTypeMisfit(const Type& stored, const Type& declared) {
  if (SameType(stored, declared)) return 0;
  return Widens(stored, declared) || (stored.IsNested() && stored.kind == declared.kind) ? 0.5 : Misfit::kImpossible;
}

enum class NameKind : std::uint8_t { kIdentifier, kAmount, kTime, kWords, kOther };

NameKind KindOfName(const std::string& name) {
  static const std::array last_words{
      Split("id uid no key code sn phone mobile", ' '),
      Split("amount amt price fee cost total balance revenue discount rate qty quantity count cnt", ' '),
      Split("date dt day time ts at on", ' '), Split("name city country title email address comment note", ' ')};
  const std::string last_word = Lower(name.substr(name.rfind('_') + 1));
  const auto* const found =
      std::ranges::find_if(last_words, [&](const auto& words) { return std::ranges::contains(words, last_word); });
  return static_cast<NameKind>(found - last_words.begin());
}

double NameMisfit(const ColumnProfile& values, NameKind name) {
  const std::optional<Shape> shape = name == NameKind::kOther ? std::nullopt : values.Dominant();
  if (!shape) return 0;
  switch (name) {
    case NameKind::kIdentifier:
      return shape == Shape::kFraction || shape == Shape::kDate || shape == Shape::kTimestamp ? 1 : 0;
    case NameKind::kAmount: return shape > Shape::kFraction || values.LooksLikeIdentifiers() ? 1 : 0;
    case NameKind::kTime: return shape == Shape::kWords || shape == Shape::kWide || shape == Shape::kFraction ? 1 : 0;
    default: return shape <= Shape::kTimestamp ? 1 : 0;
  }
}

double ReferenceMisfit(const ColumnProfile& values, const ColumnProfile& reference, bool other_width) {
  const Likeness likeness = Compare(values, reference);
  if (likeness != Likeness::kDifferent) return likeness == Likeness::kAlike ? 0 : 0.75;
  // One column going out of use as another comes in looks like a swap, so NULLs alone are weak evidence.
  if (values.NullShare() > 0.8 || reference.NullShare() > 0.8) return 1.25;
  return other_width ? 3 : 2;  // Some column came or went, and the only question is which.
}

double StatisticsMisfit(const ColumnProfile& values, const ColumnStatistics& stored, const Type& type) {
  if (values.values == 0) return 0;
  if (type.IsNumber() && stored.low && stored.high && values.NumberShare() > kMostValues) {
    if (values.high < *stored.low || values.low > *stored.high) return 2;
    return values.low >= *stored.low && values.high <= *stored.high ? 0 : 0.75;
  }
  if (!type.IsText() || !stored.average_length || !stored.longest || values.Share(Shape::kWide) > 0) return 0;
  if (static_cast<double>(values.shortest) > *stored.longest ||
      static_cast<double>(values.longest) < *stored.average_length)
    return 2;
  return static_cast<double>(values.longest) <= *stored.longest ? 0 : 0.75;
}

/// The part that is the same for all columns of one type and kind of name.
Misfit MisfitByDeclaration(const FieldEvidence& evidence, std::size_t field, const Type& type, NameKind name) {
  const Type& stored = evidence.stored[field].type;
  if (stored.encoding == Encoding::kHiveBytes) return {.type = CellMisfit(evidence.rows, field, type)};
  const ColumnProfile& values = evidence.profiles[field];
  Misfit misfit{.type = stored.encoding == Encoding::kText ? TextMisfit(values, type) : StoredTypeMisfit(stored, type),
                .name = NameMisfit(values, name)};
  if (evidence.has_timestamp_formats && type.IsTimestamp()) misfit.type = 0;
  return misfit;
}

Misfit WithColumnsPast(Misfit misfit, const FieldEvidence& evidence, std::size_t field, const Field& column,
                       std::size_t position) {
  if (evidence.stored[field].type.encoding == Encoding::kHiveBytes) return misfit;
  const ColumnProfile& values = evidence.profiles[field];
  if (position < evidence.reference.size())
    misfit.reference =
        ReferenceMisfit(values, evidence.reference[position], evidence.stored.size() != evidence.reference.size());
  if (position < evidence.statistics.size() && evidence.statistics[position] != nullptr) {
    misfit.statistics = StatisticsMisfit(values, *evidence.statistics[position], column.type);
  }
  return misfit;
}

}  // namespace

Misfit MisfitOf(const FieldEvidence& evidence, std::size_t field, const Field& column, std::size_t position) {
  return WithColumnsPast(MisfitByDeclaration(evidence, field, column.type, KindOfName(column.name)), evidence, field,
                         column, position);
}

void FillMisfits(const FieldEvidence& evidence, const Fields& columns, std::span<Misfit> table, std::size_t width) {
  std::map<std::pair<std::string, NameKind>, std::vector<Misfit>> by_declaration;
  for (std::size_t position = 0; position < columns.size(); ++position) {
    const Field& column = columns[position];
    const NameKind name = KindOfName(column.name);
    std::vector<Misfit>& declared = by_declaration[{ToString(column.type), name}];
    for (std::size_t field = 0; field < evidence.stored.size(); ++field) {
      if (field == declared.size()) declared.push_back(MisfitByDeclaration(evidence, field, column.type, name));
      table[position * width + field] = WithColumnsPast(declared[field], evidence, field, column, position);
    }
  }
}

Misfit MisfitOfUnused(const FieldEvidence& evidence, std::size_t field) {
  if (evidence.stored[field].type.encoding != Encoding::kText) return {};
  return {.type = StringMisfit(evidence.profiles[field], Type())};
}

}  // namespace hivemend
