#include "formats/avro/avro.h"

#include "base/byte_cursor.h"
#include "base/hash.h"
#include "formats/file_tail.h"
#include "formats/parse_ahead.h"
#include "schema/avro_schema.h"
#include "schema/iceberg/file_fit.h"

// Written here because conda-forge has no current build of Avro's C++ library.

namespace hivemend {
namespace {

using Wire = AvroSchema::Wire;

constexpr std::size_t kSyncSize = 16;
constexpr std::size_t kMaxBlockRows = 10'000'000;  // A row can take no bytes at all, so their count needs a bound.

struct Header {
  Parameters metadata;
  std::string sync;
  Codec codec = Codec::kNone;
};

/// Calls `read` for each item of an array or map, which come in counted blocks, until the cursor fails.
template <typename Read>
void ForEachItem(ByteCursor& cursor, Read read) {
  for (std::int64_t count = cursor.Zigzag(); count != 0; count = cursor.Zigzag()) {
    if (count < 0) cursor.Zigzag();  // The block's size in bytes.
    for (; count != 0 && cursor.ok(); count += count < 0 ? 1 : -1) read();
  }
}

std::string_view Bytes(ByteCursor& cursor) { return cursor.Take(static_cast<std::uint64_t>(cursor.Zigzag())); }

Result<Header> ReadHeader(ByteStream& stream) {
  HM_ASSIGN(Header header, ParseAhead(stream, FileTail::kMaxFooter, [](ByteCursor& cursor) {
              Header parsed;
              cursor.Take(4);
              ForEachItem(cursor, [&] {
                const std::string_view key = Bytes(cursor);
                parsed.metadata.emplace(key, Bytes(cursor));
              });
              parsed.sync = cursor.Take(kSyncSize);
              return parsed;
            }));
  static const std::map<std::string_view, Codec> codecs{
      {"", Codec::kNone},       {"null", Codec::kNone}, {"deflate", Codec::kDeflate}, {"snappy", Codec::kSnappy},
      {"bzip2", Codec::kBzip2}, {"xz", Codec::kXz},     {"zstandard", Codec::kZstd}};
  const auto codec = codecs.find(Lookup(header.metadata, "avro.codec"));
  if (codec == codecs.end()) return Unsupported("its codec '{}' is unknown", Lookup(header.metadata, "avro.codec"));
  header.codec = codec->second;
  return header;
}

Value FromInteger(std::int64_t number, const Type& type) {
  if (type.kind == Kind::kDate) return {Date{number}};
  if (type.kind != Kind::kTimestamp) return {number};
  return {Timestamp::FromUnits(number, type.encoding == Encoding::kMillis ? 1'000 : 1'000'000)};
}

Value FromBytes(std::string_view bytes, const Type& type) {
  if (type.kind != Kind::kDecimal) return {std::string(bytes)};
  return Decimal::FromBytes(bytes, type.scale)
      .transform([](Decimal number) { return Value{number}; })
      .value_or(Value());
}

/// Reads one row. A value can take no bytes, and such values multiply when they nest, so all are counted.
class RowCursor : public ByteCursor {
 public:
  using ByteCursor::ByteCursor;

  void BeginRow() { elements_ = 0; }
  void CountElement() {
    if (++elements_ > kMaxRowElements) MarkFailed();
  }
  bool IsOverLimit() const { return elements_ > kMaxRowElements; }

 private:
  std::size_t elements_ = 0;
};

Value Decode(RowCursor& cursor, const AvroSchema& schema);

Value DecodePart(RowCursor& cursor, const AvroSchema& schema) {
  cursor.CountElement();
  return Decode(cursor, schema);
}

std::optional<std::size_t> Choice(ByteCursor& cursor, std::size_t count) {
  const auto index = static_cast<std::size_t>(cursor.Zigzag());
  if (index < count) return index;
  cursor.MarkFailed();
  return std::nullopt;
}

Value DecodeUnion(RowCursor& cursor, const AvroSchema& schema) {
  const std::optional<std::size_t> branch = Choice(cursor, schema.children.size());
  if (!branch) return {};
  Value value = Decode(cursor, schema.children[*branch]);
  if (schema.type.kind != Kind::kUnion || value.IsNull()) return value;
  std::int64_t tag = 0;
  for (std::size_t i = 0; i < *branch; ++i) tag += schema.children[i].wire == Wire::kNull ? 0 : 1;
  return {Values{{tag}, std::move(value)}};
}

Value Decode(RowCursor& cursor, const AvroSchema& schema) {
  Values parts;
  switch (schema.wire) {
    case Wire::kNull: return {};
    case Wire::kBoolean: return {cursor.Byte() != 0};
    case Wire::kInteger: return FromInteger(cursor.Zigzag(), schema.type);
    case Wire::kFloat: return {cursor.LittleEndian<float>()};
    case Wire::kDouble: return {cursor.LittleEndian<double>()};
    case Wire::kBytes: return FromBytes(Bytes(cursor), schema.type);
    case Wire::kFixed: return FromBytes(cursor.Take(schema.size), schema.type);
    case Wire::kUnion: return DecodeUnion(cursor, schema);
    case Wire::kEnum: {
      const std::optional<std::size_t> symbol = Choice(cursor, schema.symbols.size());
      return symbol ? Value{schema.symbols[*symbol]} : Value();
    }
    case Wire::kRecord:
      for (const AvroSchema& field : schema.children) parts.push_back(DecodePart(cursor, field));
      break;
    default:
      ForEachItem(cursor, [&] {
        if (schema.wire == Wire::kMap) parts.push_back({std::string(Bytes(cursor))});
        parts.push_back(DecodePart(cursor, schema.children[0]));
      });
  }
  return {std::move(parts)};
}

Result<std::string> Decompress(Codec codec, std::string_view block) {
  if (codec != Codec::kSnappy) return DecompressAll(codec, block);
  std::string plain;
  HM_TRY(AppendBareBlock(codec, block.substr(0, block.size() - 4), ByteStream::kMaxRecord, plain));  // Less its CRC.
  return plain;
}

/// Until `use` gives false.
Status ForEachBlock(ByteStream& stream, const Header& header, std::uint64_t file_size,
                    const std::function<Result<bool>(std::uint64_t rows, std::string_view)>& use) {
  while (true) {
    HM_ASSIGN(const std::string_view ahead, stream.Peek(20));
    if (ahead.empty()) return {};
    ByteCursor counts(ahead);
    const auto rows = static_cast<std::uint64_t>(counts.Zigzag());
    const auto size = static_cast<std::size_t>(counts.Zigzag());
    if (size > file_size || rows > kMaxBlockRows) return Invalid("a block has an impossible size");
    stream.Skip(ahead.size() - counts.Rest().size());
    HM_ASSIGN(const std::string_view block, stream.Take(size + kSyncSize));
    if (!block.ends_with(header.sync)) return Invalid("a block has no closing marker");
    HM_ASSIGN(const bool goes_on, use(rows, block.substr(0, size)));
    if (!goes_on) return {};
  }
}

std::string OddityOf(const AvroSchema& schema) {
  if (schema.wire == Wire::kEnum) return "an enum";
  if (schema.wire == Wire::kFixed && schema.type.kind != Kind::kDecimal) return "a fixed";
  if (schema.wire == Wire::kNull) return "a field of the type null";
  for (const AvroSchema& child : schema.children) {
    if (std::string oddity = schema.wire == Wire::kUnion && child.wire == Wire::kNull ? "" : OddityOf(child);
        !oddity.empty())
      return oddity;
  }
  return "";
}

Result<FileProfile> ProfileOf(const Header& header) {
  const std::string_view text = Lookup(header.metadata, "avro.schema");
  HM_ASSIGN(const AvroSchema schema, ParseAvroSchema(text));
  return FileProfile{.leaves = std::vector<LeafProfile>(CountLeaves(schema.type)),
                     .has_field_ids = text.contains("\"field-id\""),
                     .oddity = OddityOf(schema)};
}

}  // namespace

Result<FileFacts> DescribeAvro(const InputFile& file, SchemaCache& schemas) {
  ByteStream stream(file.Source());
  HM_ASSIGN(const Header header, ReadHeader(stream));
  const std::string_view text = Lookup(header.metadata, "avro.schema");
  const auto parse = [&] -> Result<CachedSchema> {
    HM_ASSIGN(AvroSchema schema, ParseAvroSchema(text));
    return CachedSchema{std::make_shared<FileSchema>(std::move(schema.type.children))};
  };
  HM_ASSIGN(const CachedSchema* const schema, schemas.Get(Hash(text), parse));
  HM_ASSIGN(const std::string end, file.Read(file.Size() - kSyncSize, kSyncSize));
  if (end != header.sync) return Invalid("it is cut off: its last block has no closing marker");
  HM_ASSIGN(const std::string_view first_block, stream.Peek(10));
  return FileFacts{.traits = {.schema = schema->schema,
                              .container = Container::kAvro,
                              .codec = header.codec,
                              .writer_zone = std::string(Lookup(header.metadata, "writer.time.zone"))},
                   .counts = {.rows = static_cast<std::uint64_t>(ByteCursor(first_block).Zigzag()),
                              .rows_exact = first_block.empty()}};
}

Status ReadAvroRows(const InputFile& file, const RowSink& sink) {
  ByteStream stream(file.Source());
  HM_ASSIGN(const Header header, ReadHeader(stream));
  HM_ASSIGN(const AvroSchema schema, ParseAvroSchema(Lookup(header.metadata, "avro.schema")));
  return ForEachBlock(stream, header, file.Size(), [&](std::uint64_t rows, std::string_view block) -> Result<bool> {
    HM_ASSIGN(const std::string plain, Decompress(header.codec, block));
    RowCursor cursor(plain);
    for (std::uint64_t row = 0; row < rows; ++row) {
      cursor.BeginRow();
      Value record = Decode(cursor, schema);
      if (cursor.IsOverLimit()) return RowIsTooLarge();
      if (!cursor.ok()) return Invalid("a record does not follow the file's schema");
      if (!sink(std::get<Values>(std::move(record.data)))) return false;
    }
    return true;
  });
}

Result<FileProfile> ProfileAvroHeader(const InputFile& file) {
  ByteStream stream(file.Source());
  return ReadHeader(stream).and_then(ProfileOf);
}

Result<FileProfile> ProfileAvro(const InputFile& file) {
  ByteStream stream(file.Source());
  HM_ASSIGN(const Header header, ReadHeader(stream));
  HM_ASSIGN(FileProfile profile, ProfileOf(header));
  HM_TRY(ForEachBlock(stream, header, file.Size(), [&](std::uint64_t rows, std::string_view) -> Result<bool> {
    profile.rows += rows;
    return true;
  }));
  return profile;
}

Status InspectAvro(const InputFile& file, Json& report) {
  ByteStream stream(file.Source());
  HM_ASSIGN(const Header header, ReadHeader(stream));
  report.Set("metadata", Json::Object(header.metadata.begin(), header.metadata.end()));
  return {};
}

}  // namespace hivemend
