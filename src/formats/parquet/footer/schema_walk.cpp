#include "formats/parquet/footer/schema_walk.h"

#include <array>
#include <cmath>
#include <span>

#include "formats/parquet/footer/thrift_compact.h"
#include "types/decimal.h"

namespace hivemend {
namespace {

using namespace std::string_view_literals;

// The numbers below are those of the Parquet format's enums and fields.
enum Physical : std::int8_t { kNoType = -1, kBoolean, kInt32, kInt64, kInt96, kFloat32, kFloat64, kBytes, kFixedBytes };
enum Converted : std::int8_t {
  kPlain = -1,
  kUtf8 = 0,
  kOfMap = 1,
  kMapEntry = 2,
  kOfList = 3,
  kDecimal = 5,
  kDate = 6,
  kMillis = 9,
  kMicros = 10,
  kSigned8 = 15,
  kSigned16 = 16,
  kSigned32 = 17,
  kSigned64 = 18
};

struct Element {
  std::int64_t physical = kNoType;
  std::int64_t length = 0;
  std::int64_t repetition = 0;
  std::optional<std::string_view> name;
  std::int64_t children = 0;
  std::int64_t converted = kPlain;
  std::int64_t scale = 0;
  std::int64_t precision = 0;
  std::string_view logical;  ///< As stored. It overrules the older annotation.
};

Element ReadElement(ThriftCompact& in) {
  Element element;
  const std::array<std::int64_t*, 9> numbers{
      nullptr,           &element.physical,  &element.length, &element.repetition, nullptr,
      &element.children, &element.converted, &element.scale,  &element.precision};
  in.ForEachField([&](int id, ThriftCompact::Wire wire) {
    const std::string_view rest = in.Rest();
    if (id < std::ssize(numbers) && numbers.at(id) != nullptr && wire == ThriftCompact::kI32) {
      *numbers.at(id) = in.Zigzag();
    } else if (id == 4 && wire == ThriftCompact::kBinary) {
      element.name = in.Binary();
    } else {
      in.Skip(wire);
      if (id == 10) element.logical = rest.substr(0, rest.size() - in.Rest().size());
    }
    return true;
  });
  return element;
}

/// Puts a logical type in terms of the older annotation. False if none says the same.
bool AnnotateAsBefore(Element& element) {
  constexpr std::array<std::pair<std::string_view, Converted>, 10> kSame{{{"\x1C\0\0"sv, kUtf8},
                                                                          {"\x2C\0\0"sv, kOfMap},
                                                                          {"\x3C\0\0"sv, kOfList},
                                                                          {"\x6C\0\0"sv, kDate},
                                                                          {"\x8C\x11\x1C\x1C\0\0\0\0"sv, kMillis},
                                                                          {"\x8C\x11\x1C\x2C\0\0\0\0"sv, kMicros},
                                                                          {"\xAC\x13\x08\x11\0\0"sv, kSigned8},
                                                                          {"\xAC\x13\x10\x11\0\0"sv, kSigned16},
                                                                          {"\xAC\x13\x20\x11\0\0"sv, kSigned32},
                                                                          {"\xAC\x13\x40\x11\0\0"sv, kSigned64}}};
  const std::string_view logical = element.logical;
  for (const auto& [stored, converted] : kSame) {
    if (logical != stored) continue;
    element.converted = converted;
    return true;
  }
  if (logical.size() != 7 || !logical.starts_with("\x5C\x15") || logical[3] != '\x15' || !logical.ends_with("\0\0"sv))
    return logical.empty();
  element.converted = kDecimal;
  element.scale = ByteCursor(logical.substr(2)).Zigzag();
  element.precision = ByteCursor(logical.substr(4)).Zigzag();
  return true;
}

std::optional<Type> DecimalLeaf(const Element& element) {
  const std::int64_t physical = element.physical;
  const double bytes = physical == kInt32        ? 4
                       : physical == kInt64      ? 8
                       : physical == kBytes      ? 16
                       : physical == kFixedBytes ? static_cast<double>(element.length)
                                                 : 0;
  const double digits = std::min<double>((8 * bytes - 1) * std::log10(2), Decimal::kMaxDigits);
  if (element.precision < 1 || static_cast<double>(element.precision) > digits || element.scale < 0 ||
      element.scale > element.precision)
    return std::nullopt;
  const Encoding encoding = physical == kInt32   ? Encoding::kInt32
                            : physical == kInt64 ? Encoding::kInt64
                            : physical == kBytes ? Encoding::kBytes
                                                 : Encoding::kFixedBytes;
  return Type{.kind = Kind::kDecimal,
              .precision = static_cast<int>(element.precision),
              .scale = static_cast<int>(element.scale),
              .encoding = encoding};
}

std::optional<Type> LeafOf(Element element) {
  const auto stored_as = [&](Physical physical, Type type) {
    return element.physical == physical ? std::optional(std::move(type)) : std::nullopt;
  };
  const std::string_view logical = element.logical;
  constexpr std::array kUnits{std::pair("\x1C\x1C\0\0\0\0"sv, Encoding::kMillis),
                              std::pair("\x1C\x2C\0\0\0\0"sv, Encoding::kMicros),
                              std::pair("\x1C\x3C\0\0\0\0"sv, Encoding::kNanos)};
  for (const auto& [unit, encoding] : kUnits) {
    if ((logical.starts_with("\x8C\x11") || logical.starts_with("\x8C\x12")) && logical.substr(2) == unit)
      return stored_as(kInt64, {.kind = Kind::kTimestamp, .encoding = encoding, .is_wall_clock = logical[1] == '\x12'});
  }
  if (!AnnotateAsBefore(element)) return std::nullopt;
  constexpr std::array kKinds{Kind::kBoolean, Kind::kInt,    Kind::kBigint, Kind::kTimestamp,
                              Kind::kFloat,   Kind::kDouble, Kind::kBinary};
  switch (element.converted) {
    case kPlain:
      if (element.physical < 0 || element.physical >= std::ssize(kKinds)) return std::nullopt;
      return Type{.kind = kKinds.at(element.physical),
                  .encoding = element.physical == kInt96 ? Encoding::kInt96 : Encoding::kPlain};
    case kUtf8: return stored_as(kBytes, Type::Of(Kind::kString));
    case kDecimal: return DecimalLeaf(element);
    case kDate: return stored_as(kInt32, Type::Of(Kind::kDate));
    case kMillis: return stored_as(kInt64, {.kind = Kind::kTimestamp, .encoding = Encoding::kMillis});
    case kMicros: return stored_as(kInt64, {.kind = Kind::kTimestamp, .encoding = Encoding::kMicros});
    case kSigned8:
    case kSigned16:
    case kSigned32: return stored_as(kInt32, ParquetIntegerType(8 << (element.converted - kSigned8), true));
    case kSigned64: return stored_as(kInt64, ParquetIntegerType(64, true));
    default: return std::nullopt;
  }
}

/// Takes a node and all that is below it from the front of the list.
std::optional<ParquetNode> TakeNode(std::span<Element>& elements, int depth) {
  if (elements.empty() || depth > Type::kMaxDepth) return std::nullopt;
  Element& element = elements[0];
  elements = elements.subspan(1);
  if (!element.name || element.repetition < 0 || element.repetition > 2 || element.children < 0) return std::nullopt;
  ParquetNode node{.name = std::string(*element.name), .is_repeated = element.repetition == 2};
  if (element.children == 0) {
    node.leaf = LeafOf(element);
    return node.leaf && depth > 0 ? std::optional(std::move(node)) : std::nullopt;
  }
  if (!AnnotateAsBefore(element)) return std::nullopt;
  node.is_list = element.converted == kOfList;
  node.is_map = element.converted == kOfMap || element.converted == kMapEntry;
  if (!node.is_list && !node.is_map && element.converted != kPlain) return std::nullopt;
  for (std::int64_t i = 0; i < element.children; ++i) {
    std::optional<ParquetNode> child = TakeNode(elements, depth + 1);
    if (!child) return std::nullopt;
    node.children.push_back(*std::move(child));
  }
  return node;
}

}  // namespace

std::optional<ParquetNode> WalkParquetSchema(std::string_view footer) {
  constexpr std::size_t kMostElements = 100'000;
  std::vector<Element> elements;
  ThriftCompact in(footer);
  bool is_usual = false;
  in.ForEachField([&](int id, ThriftCompact::Wire wire) {
    if (id != 2 || wire != ThriftCompact::kList) return false;
    in.ForEachElement([&](std::uint64_t index, ThriftCompact::Wire inner) {
      if (inner != ThriftCompact::kStruct || index == kMostElements) return in.MarkFailed();
      elements.push_back(ReadElement(in));
    });
    is_usual = in.ok();
    return true;
  });
  std::span<Element> left(elements);
  std::optional<ParquetNode> root = is_usual ? TakeNode(left, 0) : std::nullopt;
  return left.empty() ? root : std::nullopt;
}

}  // namespace hivemend
