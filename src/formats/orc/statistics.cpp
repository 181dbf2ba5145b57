#include "formats/orc/statistics.h"

#include <cmath>
#include <optional>

#include "formats/orc/proto.h"
#include "types/decimal.h"

namespace hivemend {
namespace {

// The numbers of the fields of ColumnStatistics, and of the messages within it.
enum Statistic : std::uint8_t {
  kCount = 1,
  kOfIntegers,
  kOfDoubles,
  kOfStrings,
  kOfBooleans,
  kOfDecimals,
  kOfDates,
  kOfBinaries,
  kOfTimestamps,
  kHasNull
};
enum Bound : std::uint8_t {
  kLeast = 1,
  kGreatest = 2,
  kTotal = 3,
  kLeastInUtc = 3,
  kGreatestInUtc = 4,
  kLowerBound = 4,
  kUpperBound = 5
};

std::optional<ProtoField> FieldIn(std::string_view message, std::uint64_t id) {
  std::optional<ProtoField> found;
  ForEachField(message, [&](const ProtoField& field) { found = field.id == id ? field : found; });
  return found;
}

class BoundsMerger {
 public:
  BoundsMerger(std::string_view one, std::string_view other) : one_(one), other_(other) {}

  std::string Of(std::uint64_t kind) {
    if (kind == kOfDoubles) Doubles();
    if (kind == kOfStrings) Texts();
    if (kind == kOfStrings || kind == kOfBinaries) Lengths(kind == kOfStrings ? kTotal : kLeast);
    if (kind == kOfDecimals) Decimals();
    if (kind == kOfIntegers || kind == kOfDates || kind == kOfTimestamps) Integers(kLeast, kGreatest);
    if (kind == kOfTimestamps) Integers(kLeastInUtc, kGreatestInUtc);
    const std::vector<std::uint64_t> a =
        kind == kOfBooleans ? ProtoNumbers(one_, kCount) : std::vector<std::uint64_t>();
    for (const std::uint64_t trues : a.size() == 1 ? ProtoNumbers(other_, kCount) : a)
      merged_.Numbers(kCount, {a[0] + trues});
    return merged_.bytes();
  }

 private:
  template <typename Use>
  void Both(std::uint64_t id, Use use) const {
    const std::optional<ProtoField> a = FieldIn(one_, id);
    const std::optional<ProtoField> b = FieldIn(other_, id);
    if (a && b) use(*a, *b);
  }

  void Integers(Bound least, Bound greatest) {
    for (const Bound id : {least, greatest}) {
      Both(id, [&](const ProtoField& a, const ProtoField& b) {
        merged_.Number(id, (ByteCursor::Unzigzag(a.number) < ByteCursor::Unzigzag(b.number)) == (id == least)
                               ? a.number
                               : b.number);
      });
    }
  }

  /// Twice a length is its zigzag.
  void Lengths(Bound id) {
    Both(id, [&](const ProtoField& a, const ProtoField& b) { merged_.Number(id, a.number + b.number); });
  }

  void Doubles() {
    const auto real = [](const ProtoField& field) {
      return std::bit_cast<double>(ByteCursor({field.end - sizeof(double), field.end}).LittleEndian<std::uint64_t>());
    };
    for (const Bound id : {kLeast, kGreatest, kTotal}) {
      Both(id, [&](const ProtoField& one, const ProtoField& other) {
        if (one.end - one_.begin() < 9 || other.end - other_.begin() < 9) return;
        const double a = real(one);
        const double b = real(other);
        merged_.Real(id, id == kTotal || std::isunordered(a, b) ? a + b
                         : id == kLeast                         ? std::min(a, b)
                                                                : std::max(a, b));
      });
    }
  }

  /// A long text has a shortened bound in place of its own.
  void Texts() {
    for (const auto& [exact, shortened] : {std::pair{kLeast, kLowerBound}, {kGreatest, kUpperBound}}) {
      const auto bound = [&](std::string_view message) {
        return FieldIn(message, exact).or_else([&] { return FieldIn(message, shortened); });
      };
      const std::optional<ProtoField> a = bound(one_);
      const std::optional<ProtoField> b = bound(other_);
      if (!a || !b) continue;
      const ProtoField& outer = (a->bytes < b->bytes) == (exact == kLeast) ? *a : *b;
      merged_.Part(outer.id, outer.bytes);
    }
  }

  void Decimals() {
    for (const Bound id : {kLeast, kGreatest}) {
      Both(id, [&](const ProtoField& one, const ProtoField& other) {
        const std::optional<Decimal> a = Decimal::Parse(one.bytes);
        const std::optional<Decimal> b = Decimal::Parse(other.bytes);
        if (a && b) merged_.Part(id, (a->Compare(*b) < 0) == (id == kLeast) ? one.bytes : other.bytes);
      });
    }
  }

  std::string_view one_;
  std::string_view other_;
  ProtoWriter merged_;
};

}  // namespace

std::string MergedOrcStatistics(std::string_view one, std::string_view other) {
  const std::uint64_t in_one = ProtoNumber(one, kCount);
  const std::uint64_t in_other = ProtoNumber(other, kCount);
  ProtoWriter merged;
  merged.Number(kCount, in_one + in_other);
  for (std::uint64_t kind = kOfIntegers; kind <= kOfTimestamps; ++kind) {
    const std::optional<ProtoField> a = FieldIn(one, kind);
    const std::optional<ProtoField> b = FieldIn(other, kind);
    if (!a || !b) continue;
    merged.Part(kind, in_one == 0     ? b->bytes
                      : in_other == 0 ? a->bytes
                                      : std::string_view(BoundsMerger(a->bytes, b->bytes).Of(kind)));
  }
  const auto has_null = [](std::string_view message) {
    return FieldIn(message, kHasNull).value_or(ProtoField{.number = 1}).number != 0;
  };
  return merged.Number(kHasNull, has_null(one) || has_null(other) ? 1 : 0).bytes();
}

}  // namespace hivemend
