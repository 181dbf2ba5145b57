#include <parquet/types.h>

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

Type IntegerType(const parquet::IntLogicalType& integer) {
  const int bits = integer.bit_width() * (integer.is_signed() ? 1 : 2);
  if (bits > 64) return {.kind = Kind::kDecimal, .precision = 20, .encoding = Encoding::kUnsigned};
  const Kind kind = bits == 8 ? Kind::kTinyint : bits == 16 ? Kind::kSmallint : bits == 32 ? Kind::kInt : Kind::kBigint;
  return Stored(kind, integer.is_signed() ? Encoding::kPlain : Encoding::kUnsigned);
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
  if (logical.is_int()) return IntegerType(static_cast<const parquet::IntLogicalType&>(logical));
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

class SchemaConverter {
 public:
  CachedSchema Convert(const GroupNode& root) {
    FileSchema schema;
    for (int i = 0; i < root.field_count(); ++i) {
      column_ = static_cast<std::size_t>(i);
      schema.columns.push_back({root.field(i)->name(), FieldType(*root.field(i))});
    }
    return {std::make_shared<FileSchema>(std::move(schema)), std::move(leaves_)};
  }

 private:
  Type FieldType(const Node& node) { return node.is_repeated() ? Type::ArrayOf(OwnType(node)) : OwnType(node); }

  Type OwnType(const Node& node) {
    if (node.is_primitive()) {
      leaves_.push_back({column_, node.path()->ToDotString(), PrimitiveType(static_cast<const PrimitiveNode&>(node))});
      return leaves_.back().type;
    }
    const auto& group = static_cast<const GroupNode&>(node);
    if (group.field_count() == 1 && group.field(0)->is_repeated()) {
      if (group.logical_type()->is_list()) return ListType(group, *group.field(0));
      if (group.logical_type()->is_map() && group.field(0)->is_group()) {
        const auto& entry = static_cast<const GroupNode&>(*group.field(0));
        if (entry.field_count() == 1) return Type::ArrayOf(FieldType(*entry.field(0)));
        if (entry.field_count() == 2) {
          Type key = FieldType(*entry.field(0));
          return Type::MapOf(std::move(key), FieldType(*entry.field(1)));
        }
      }
    }
    Fields fields;
    for (int i = 0; i < group.field_count(); ++i)
      fields.push_back({group.field(i)->name(), FieldType(*group.field(i))});
    return Type::StructOf(std::move(fields));
  }

  Type ListType(const GroupNode& list, const Node& repeated) {
    const bool wrapped = IsElementWrapper(list, repeated);
    return Type::ArrayOf(OwnType(wrapped ? *static_cast<const GroupNode&>(repeated).field(0) : repeated));
  }

  std::size_t column_ = 0;
  std::vector<CachedSchema::Part> leaves_;
};

int DepthOf(const Fields& fields) {
  int deepest = 0;
  for (const Field& field : fields) deepest = std::max(deepest, 1 + DepthOf(field.type.children));
  return deepest;
}

}  // namespace

bool IsElementWrapper(const Node& list, const Node& repeated) {
  if (!repeated.is_group() || repeated.name() == "array" || repeated.name() == list.name() + "_tuple") return false;
  const auto& group = static_cast<const GroupNode&>(repeated);
  return group.field_count() == 1 && !group.field(0)->is_repeated();
}

Result<CachedSchema> ConvertParquetSchema(const parquet::SchemaDescriptor& schema) {
  CachedSchema converted = SchemaConverter().Convert(*schema.group_node());
  if (DepthOf(converted.schema->columns) > Type::kMaxDepth + 1) {
    return Unsupported("its schema is nested deeper than {} levels", Type::kMaxDepth);
  }
  return converted;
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

Value ParquetInteger(std::int64_t stored, const Type& type) {
  if (type.kind == Kind::kDate) return {Date{stored}};
  if (type.kind == Kind::kDecimal && type.encoding == Encoding::kUnsigned)
    return {Decimal{static_cast<std::uint64_t>(stored), 0}};
  if (type.kind == Kind::kDecimal) return {Decimal{stored, type.scale}};
  if (type.kind != Kind::kTimestamp) return {stored};
  const std::int64_t unit = type.encoding == Encoding::kMillis ? 1'000 : 1'000'000;
  return {Timestamp::FromUnits(stored, type.encoding == Encoding::kNanos ? kNanosPerSecond : unit)};
}

Value ParquetBytes(std::string_view stored, const Type& type) {
  if (type.kind != Kind::kDecimal) return {std::string(stored)};
  const std::optional<Decimal> decimal = Decimal::FromBytes(stored, type.scale);
  return decimal ? Value{*decimal} : Value{};
}

}  // namespace hivemend
