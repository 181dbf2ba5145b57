#include "engines/damage.h"

#include "base/hash.h"
#include "base/unicode.h"
#include "engines/evaluate.h"
#include "engines/hive_cell.h"
#include "engines/time_text.h"

namespace hivemend {
namespace {

constexpr std::size_t kCharactersShown = 40;

/// Text that only some engines take for Base64.
bool IsDoubtfulBase64(const ColumnBinding& column, const Value& stored) {
  if (column.stored.encoding != Encoding::kText || column.type.kind != Kind::kBinary) return false;
  const std::string text = ToString(stored);
  return text.find_first_of("-_ \t") != std::string::npos || text.size() % 4 == 1;
}

/// Whether the engine's value is a faithful reading of the stored one.
bool IsFaithful(const ColumnBinding& column, const Value& stored, const Value& read) {
  if (column.stored.encoding == Encoding::kHiveBytes) {
    return CellFits(ToString(stored), column.decoded) &&
           (column.decoded.precision == 0 || !column.decoded.IsText() || SameMeaning(stored, read));
  }
  if (stored.If<float>() != nullptr && read.If<double>() != nullptr) return *stored.If<float>() == *read.If<double>();
  if (IsDoubtfulBase64(column, stored)) return ToString(stored) == ToString(read);
  if (column.stored.encoding == Encoding::kText) {
    if (column.type.kind == Kind::kBinary || (read.IsNull() && Trim(ToString(stored)).empty())) return true;
    if (column.type.IsFloating() && SameType(column.type, column.decoded)) return !read.IsNull();
    if (column.type.IsTimestamp() && !read.IsNull()) {
      const std::string text = ToString(stored);
      const std::optional<Timestamp> meant = ParseZonedTime(text).transform(&ZonedTime::InUtc).or_else([&] {
        return Timestamp::Parse(ReplaceAll(text, "T", " "));
      });
      return !meant || SameMeaning({*meant}, read);  // Any other spelling was read by the table's own pattern.
    }
  }
  return SameMeaning(stored, read);
}

void Record(Damage& damage, const ColumnBinding& column, const Value& stored, const Result<Value>& read) {
  ++damage.values;
  if (read && IsFaithful(column, stored, *read)) return;
  if (!read && read.error().kind == ErrorKind::kUnsupported) {
    ++damage.unknown;
    if (column.type.IsText()) damage.outcome = Hash("unknown", damage.outcome);
    return;
  }
  const std::string before = ToString(stored);
  const std::optional<Decimal> number = Decimal::Parse(before);
  std::string after = "a failure";
  if (!read) {
    ++damage.failed;
  } else if (read->IsNull()) {
    after = "NULL";
    ++damage.nulled;
    if (number && column.type.IsNumber()) ++damage.overflowed;
  } else {
    after = column.type.IsNested() ? ToJson(*read, column.decoded).Dump() : ToString(*read);
    ++damage.changed;
    const std::optional<Decimal> fitted =
        number && column.type.scale > 0 ? number->Fit(Decimal::kMaxDigits, column.type.scale) : std::nullopt;
    if (fitted && SameMeaning({*fitted}, *read)) ++damage.rounded;
    if (SameMeaning(stored, *read) || IsDoubtfulBase64(column, stored)) ++damage.respelt;
  }
  damage.outcome = Hash(
      before, Hash(Decimal::Parse(after).transform([](Decimal d) { return d.Trimmed().ToString(); }).value_or(after),
                   damage.outcome));
  if (damage.sample.empty()) {
    damage.sample = fmt::format("{} reads as {}", FirstCharacters(before, kCharactersShown),
                                FirstCharacters(after, kCharactersShown));
  }
}

}  // namespace

bool CanHarm(const ColumnBinding& column, const Binding& binding) {
  const bool plain_text = column.stored.encoding == Encoding::kText && column.type.kind == Kind::kString &&
                          column.decoded.kind == Kind::kString && !binding.format.IsJson();
  return !plain_text && DependsOnValues(column, binding);
}

bool IsMisreadOrUnknown(const Binding& binding, const ColumnBinding& column, const Values& row) {
  bool is_misread = false;
  const LeafObserver observe = [&](const ColumnBinding& leaf, const Value& stored, const Result<Value>& read) {
    is_misread = is_misread || !read || !IsFaithful(leaf, stored, *read);
  };
  static_cast<void>(EvaluateColumn(binding, column, row, observe));
  return is_misread;
}

DamageMap MeasureDamage(const Binding& binding, std::span<const Values> rows) {
  DamageMap damage;
  const LeafObserver observe = [&](const ColumnBinding& leaf, const Value& stored, const Result<Value>& read) {
    Record(damage[&leaf], leaf, stored, read);
  };
  for (const ColumnBinding& column : binding.columns) {
    if (!column.source || !CanHarm(column, binding)) continue;
    for (const Values& row : rows) static_cast<void>(EvaluateColumn(binding, column, row, observe));
  }
  return damage;
}

}  // namespace hivemend
