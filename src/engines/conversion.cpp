#include "engines/conversion.h"

#include <cassert>
#include <utility>

namespace hivemend {
namespace {

constexpr std::size_t kColumnCount = 16;

std::string_view RowOf(const Type& type) {
  if (type.encoding == Encoding::kUnsigned)
    return type.kind == Kind::kSmallint ? "unsigned08"
           : type.kind == Kind::kInt    ? "unsigned16"
           : type.kind == Kind::kBigint ? "unsigned32"
                                        : "unsigned64";
  if (type.encoding == Encoding::kNanos) return "nanos64";
  if (type.kind == Kind::kVoid) return "null32";
  if (type.kind == Kind::kDecimal && type.encoding == Encoding::kInt32) return "decimal32";
  if (type.kind == Kind::kDecimal && type.encoding == Encoding::kInt64) return "decimal64";
  if (type.kind == Kind::kDecimal && type.precision > 18) return "decimal38";
  if (type.IsTimestamp())
    return type.encoding == Encoding::kPlain || type.encoding == Encoding::kInt96 ? "timestamp" : "timestamp64";
  static const std::vector<std::string_view> names = Split(ConversionGrid::kRows, ' ');
  return names[std::to_underlying(type.kind)];
}

std::size_t ColumnOf(const Type& type) {
  const std::size_t kind = std::to_underlying(type.kind);
  if (type.kind == Kind::kDecimal) return kind + (type.precision > 9 ? 1 : 0) + (type.precision > 18 ? 1 : 0);
  return type.kind < Kind::kDecimal ? kind : kind + 2;
}

}  // namespace

bool Step::IsObstacle() const {
  return Fails() || conversion == Conversion::kGarbage || conversion == Conversion::kUnknown;
}

bool Step::IsLossless(const Type& from) const {
  if (conversion == Conversion::kKeep || IsObstacle()) return true;
  if (conversion == Conversion::kParse || conversion == Conversion::kDecodeCell || conversion == Conversion::kBytes ||
      conversion == Conversion::kSigned || conversion == Conversion::kIfSigned)
    return false;
  if (conversion == Conversion::kRaw || conversion == Conversion::kRawChecked)
    return from.scale == to.scale && Widens(from, to);
  return Widens(from, to) && conversion != Conversion::kSpelt &&
         (conversion != Conversion::kPromoteByFloat || from.kind < Kind::kInt);
}

ConversionGrid::ConversionGrid(Caster caster, Conversion nested_mismatch, std::initializer_list<Row> rows)
    : caster_(caster), nested_mismatch_(nested_mismatch) {
  for (const auto& [types, letters] : rows) {
    for (const std::string_view type : Split(types, ' ')) rows_[type] = ReplaceAll(letters, " ", "");
    assert(ReplaceAll(letters, " ", "").size() == kColumnCount);
  }
}

ConversionGrid ConversionGrid::With(std::initializer_list<Row> rows) const {
  ConversionGrid changed(caster_, nested_mismatch_, rows);
  changed.rows_.insert(rows_.begin(), rows_.end());
  return changed;
}

ConversionGrid ConversionGrid::WithNestedMismatch(Conversion conversion) const {
  ConversionGrid changed = *this;
  changed.nested_mismatch_ = conversion;
  return changed;
}

const std::string& ConversionGrid::Letters(std::string_view row) const {
  const auto found = rows_.find(row);
  if (found != rows_.end()) return found->second;
  static const std::string unknown(kColumnCount, '?');
  const auto plain = rows_.find(row.substr(0, row.size() - 2));
  return plain != rows_.end() ? plain->second : unknown;
}

Conversion ConversionGrid::Lookup(const Type& from, const Type& to) const {
  if (from.IsNested() && to.IsNested()) return nested_mismatch_;
  if (from.kind == Kind::kVoid && to.IsNested() && nested_mismatch_ != Conversion::kGarbage)
    return static_cast<Conversion>(Letters(RowOf(from))[0]);

  if (to.kind == Kind::kArray && nested_mismatch_ == Conversion::kGarbage) return nested_mismatch_;
  if (from.IsNested() || to.IsNested()) return Conversion::kFails;
  if ((from.kind > Kind::kTimestamp && from.kind != Kind::kVoid) || to.kind > Kind::kTimestamp) {
    return Conversion::kUnknown;
  }
  return static_cast<Conversion>(Letters(RowOf(from))[ColumnOf(to)]);
}

Step ConversionGrid::StepFor(const Type& from, const Type& to) const {
  Conversion conversion = Lookup(from, to);
  if (SameType(from, to) && conversion != Conversion::kLacksEncoding && from.encoding != Encoding::kNanos &&
      from.encoding != Encoding::kUnsigned)
    conversion = Conversion::kKeep;
  if (conversion == Conversion::kIfSameScale)
    conversion = from.scale == to.scale ? Conversion::kIfWider : Conversion::kFails;
  if (conversion == Conversion::kIfWider) conversion = Widens(from, to) ? Conversion::kCast : Conversion::kFails;
  return {conversion, to, caster_};
}

}  // namespace hivemend
