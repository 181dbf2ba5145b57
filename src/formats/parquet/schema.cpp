#include <parquet/types.h>

#include "formats/parquet/footer/schema_tree.h"
#include "formats/parquet/library.h"

namespace hivemend {
namespace {

using parquet::LogicalType;
using parquet::schema::GroupNode;
using parquet::schema::Node;
using parquet::schema::PrimitiveNode;

Type Stored(Kind kind, Encoding encoding) { return {.kind = kind, .encoding = encoding}; }

Encoding PhysicalEncoding(parquet::Type::type physical) {
  if (physical == parquet::Type::INT32) return Encoding::kInt32;
  if (physical == parquet::Type::INT64) return Encoding::kInt64;
  return physical == parquet::Type::BYTE_ARRAY ? Encoding::kBytes : Encoding::kFixedBytes;
}

Type TimestampType(const parquet::TimestampLogicalType& timestamp) {
  const LogicalType::TimeUnit::unit unit = timestamp.time_unit();
  const Encoding encoding = unit == LogicalType::TimeUnit::MILLIS   ? Encoding::kMillis
                            : unit == LogicalType::TimeUnit::MICROS ? Encoding::kMicros
                                                                    : Encoding::kNanos;
  return {.kind = Kind::kTimestamp, .encoding = encoding, .is_wall_clock = !timestamp.is_adjusted_to_utc()};
}

Type PrimitiveType(const PrimitiveNode& node) {
  const LogicalType& logical = *node.logical_type();
  const Encoding physical = PhysicalEncoding(node.physical_type());
  if (logical.is_string() || logical.is_enum() || logical.is_JSON()) return Type::Of(Kind::kString);
  if (logical.is_date()) return Type::Of(Kind::kDate);
  if (logical.is_null()) return Type::Of(Kind::kVoid);
  if (logical.is_int()) {
    const auto& integer = static_cast<const parquet::IntLogicalType&>(logical);
    return ParquetIntegerType(integer.bit_width(), integer.is_signed());
  }
  if (logical.is_timestamp()) return TimestampType(static_cast<const parquet::TimestampLogicalType&>(logical));
  if (logical.is_decimal()) {
    const auto& decimal = static_cast<const parquet::DecimalLogicalType&>(logical);
    if (decimal.precision() <= Decimal::kMaxDigits) {
      return {.kind = Kind::kDecimal, .precision = decimal.precision(), .scale = decimal.scale(), .encoding = physical};
    }
  }
  if (logical.is_decimal() || logical.is_time() || logical.is_float16() || logical.is_interval()) {
    const std::string name = Lower(logical.ToString());
    return {.kind = Kind::kOther, .encoding = physical, .spelling = name.substr(0, name.find('('))};
  }
  switch (node.physical_type()) {
    case parquet::Type::BOOLEAN: return Type::Of(Kind::kBoolean);
    case parquet::Type::INT32: return Type::Of(Kind::kInt);
    case parquet::Type::INT64: return Type::Of(Kind::kBigint);
    case parquet::Type::INT96: return Stored(Kind::kTimestamp, Encoding::kInt96);
    case parquet::Type::FLOAT: return Type::Of(Kind::kFloat);
    case parquet::Type::DOUBLE: return Type::Of(Kind::kDouble);
    default: return Stored(Kind::kBinary, physical == Encoding::kBytes ? Encoding::kPlain : physical);
  }
}

ParquetNode TreeOf(const Node& node) {
  ParquetNode tree{.name = node.name(),
                   .is_repeated = node.is_repeated(),
                   .is_list = node.logical_type()->is_list(),
                   .is_map = node.logical_type()->is_map()};
  if (node.is_primitive()) {
    tree.leaf = PrimitiveType(static_cast<const PrimitiveNode&>(node));
    return tree;
  }
  const auto& group = static_cast<const GroupNode&>(node);
  for (int i = 0; i < group.field_count(); ++i) tree.children.push_back(TreeOf(*group.field(i)));
  return tree;
}

}  // namespace

bool IsElementWrapper(const Node& list, const Node& repeated) { return WrapsElement(list.name(), TreeOf(repeated)); }

Result<CachedSchema> ConvertParquetSchema(const parquet::SchemaDescriptor& schema) {
  return ParquetSchemaOf(TreeOf(*schema.group_node()));
}

Codec CodecOf(parquet::Compression::type compression) {
  switch (compression) {
    case parquet::Compression::SNAPPY: return Codec::kSnappy;
    case parquet::Compression::GZIP: return Codec::kGzip;
    case parquet::Compression::BROTLI: return Codec::kBrotli;
    case parquet::Compression::ZSTD: return Codec::kZstd;
    case parquet::Compression::LZO: return Codec::kLzo;
    case parquet::Compression::LZ4: return Codec::kLz4Raw;
    case parquet::Compression::LZ4_HADOOP: return Codec::kLz4;
    default: return Codec::kNone;
  }
}

Value ParquetBytes(std::string_view stored, const Type& type) {
  if (type.kind != Kind::kDecimal) return {std::string(stored)};
  const std::optional<Decimal> decimal = Decimal::FromBytes(stored, type.scale);
  return decimal ? Value{*decimal} : Value{};
}

}  // namespace hivemend
