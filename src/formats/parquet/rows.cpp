#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>

#include "formats/parquet/library.h"
#include "formats/parquet/parquet.h"

// Rows are assembled from the library's levels rather than through Arrow arrays, which refuse some of the list
// layouts that Hive wrote, and cannot hold INT96 times outside the years 1677 to 2262 to the nanosecond.

namespace hivemend {
namespace {

using parquet::schema::GroupNode;
using parquet::schema::Node;

class ArrowFile : public arrow::io::RandomAccessFile {
 public:
  explicit ArrowFile(const InputFile& file) : file_(file) {}

  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Result<std::int64_t> GetSize() override { return static_cast<std::int64_t>(file_.Size()); }
  arrow::Status Seek(std::int64_t position) override {
    position_ = position;
    return arrow::Status::OK();
  }
  arrow::Result<std::int64_t> Read(std::int64_t size, void* out) override {
    ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::Buffer> bytes, Read(size));
    std::memcpy(out, bytes->data(), static_cast<std::size_t>(bytes->size()));
    return bytes->size();
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t size) override {
    const auto offset = static_cast<std::uint64_t>(position_);
    Result<std::string> bytes = file_.Read(offset, std::min(static_cast<std::uint64_t>(size), file_.Size() - offset));
    if (!bytes) {
      failure = bytes.error();
      return arrow::Status::IOError(bytes.error().message);
    }
    position_ += std::ssize(*bytes);
    return arrow::Buffer::FromString(*std::move(bytes));
  }

  std::optional<Error> failure;

 private:
  const InputFile& file_;
  std::int64_t position_ = 0;
};

Value Decode(bool stored, const Type& /*type*/, int /*length*/) { return {stored}; }
Value Decode(float stored, const Type& /*type*/, int /*length*/) { return {stored}; }
Value Decode(double stored, const Type& /*type*/, int /*length*/) { return {stored}; }
Value Decode(std::int32_t stored, const Type& type, int /*length*/) {
  return ParquetInteger(
      type.encoding == Encoding::kUnsigned ? std::int64_t{static_cast<std::uint32_t>(stored)} : stored, type);
}
Value Decode(std::int64_t stored, const Type& type, int /*length*/) {
  if (type.encoding == Encoding::kUnsigned && stored < 0) return {Decimal{static_cast<std::uint64_t>(stored), 0}};
  return ParquetInteger(stored, type);
}
Value Decode(const parquet::Int96& stored, const Type& /*type*/, int /*length*/) {
  constexpr std::int64_t kJulianDayOf1970 = 2'440'588;
  const auto nanos = static_cast<std::int64_t>(std::uint64_t{stored.value[1]} << 32 | stored.value[0]);
  Timestamp time = Timestamp::FromUnits(nanos, kNanosPerSecond);
  time.seconds += (static_cast<std::int32_t>(stored.value[2]) - kJulianDayOf1970) * kSecondsPerDay;
  return {time};
}
Value Decode(const parquet::ByteArray& stored, const Type& type, int /*length*/) {
  return ParquetBytes({reinterpret_cast<const char*>(stored.ptr), stored.len}, type);
}
Value Decode(const parquet::FixedLenByteArray& stored, const Type& type, int length) {
  return ParquetBytes({reinterpret_cast<const char*>(stored.ptr), static_cast<std::size_t>(length)}, type);
}

/// One leaf column, a value and its levels at a time.
class Leaf {
 public:
  Leaf(std::shared_ptr<parquet::ColumnReader> reader, const Type& type) : reader_(std::move(reader)), type_(&type) {
    Take();
  }

  int definition() const { return definition_; }
  /// Negative at the end of the column.
  int repetition() const { return repetition_; }

  Value Take() {
    if (repetition_ < 0) throw parquet::ParquetException("a column has fewer values than its row group has rows");
    Value taken = std::exchange(value_, {});
    switch (reader_->type()) {
      case parquet::Type::BOOLEAN: Advance<parquet::BooleanType>(); break;
      case parquet::Type::INT32: Advance<parquet::Int32Type>(); break;
      case parquet::Type::INT64: Advance<parquet::Int64Type>(); break;
      case parquet::Type::INT96: Advance<parquet::Int96Type>(); break;
      case parquet::Type::FLOAT: Advance<parquet::FloatType>(); break;
      case parquet::Type::DOUBLE: Advance<parquet::DoubleType>(); break;
      case parquet::Type::BYTE_ARRAY: Advance<parquet::ByteArrayType>(); break;
      default: Advance<parquet::FLBAType>();
    }
    return taken;
  }

 private:
  template <typename Physical>
  void Advance() {
    typename Physical::c_type stored{};
    std::int64_t values = 0;
    definition_ = repetition_ = 0;
    auto& typed = static_cast<parquet::TypedColumnReader<Physical>&>(*reader_);
    while (typed.HasNext()) {
      if (typed.ReadBatch(1, &definition_, &repetition_, &stored, &values) == 0) break;
      if (values == 1) value_ = Decode(stored, *type_, reader_->descr()->type_length());
      return;
    }
    repetition_ = -1;
  }

  std::shared_ptr<parquet::ColumnReader> reader_;
  const Type* type_;
  std::int16_t definition_ = 0;
  std::int16_t repetition_ = 0;
  Value value_;
};

/// A node of the schema with the levels at which it is present and repeats, and the leaves below it.
struct Levels {
  const Node* node = nullptr;
  int definition = 0;
  int repetition = 0;
  std::size_t first_leaf = 0;
  std::size_t end_leaf = 0;
  std::vector<Levels> children;
};

Levels LevelsOf(const Node& node, int definition, int repetition, std::size_t first_leaf) {
  Levels levels{&node, definition, repetition, first_leaf, first_leaf + (node.is_primitive() ? 1 : 0)};
  for (int i = 0; node.is_group() && i < static_cast<const GroupNode&>(node).field_count(); ++i) {
    const Node& child = *static_cast<const GroupNode&>(node).field(i);
    levels.children.push_back(LevelsOf(child, definition + (child.is_required() ? 0 : 1),
                                       repetition + (child.is_repeated() ? 1 : 0), levels.end_leaf));
    levels.end_leaf = levels.children.back().end_leaf;
  }
  return levels;
}

class RowAssembler {
 public:
  explicit RowAssembler(std::vector<Leaf> leaves) : leaves_(std::move(leaves)) {}

  Values Struct(const Levels& group, const Fields& fields) {
    Values values;
    for (std::size_t i = 0; i < fields.size(); ++i) values.push_back(Member(group.children[i], fields[i].type));
    return values;
  }

 private:
  bool SkipIfAbsent(const Levels& levels) {
    if (levels.first_leaf < levels.end_leaf && leaves_[levels.first_leaf].definition() >= levels.definition)
      return false;
    for (std::size_t leaf = levels.first_leaf; leaf < levels.end_leaf; ++leaf) leaves_[leaf].Take();
    return true;
  }

  template <typename Read>
  Value Repeated(const Levels& levels, Read read) {
    Values items;
    if (SkipIfAbsent(levels)) return {items};
    do {
      read(items);
    } while (leaves_[levels.first_leaf].repetition() == levels.repetition);
    return {std::move(items)};
  }

  Value Member(const Levels& levels, const Type& type) {
    if (!levels.node->is_repeated()) return SkipIfAbsent(levels) ? Value() : Present(levels, type);
    return Repeated(levels, [&](Values& items) { items.push_back(Present(levels, type.children[0].type)); });
  }

  Value Present(const Levels& levels, const Type& type) {
    if (levels.node->is_primitive()) return leaves_[levels.first_leaf].Take();
    if (type.kind == Kind::kStruct) return {Struct(levels, type.children)};
    const Levels& entry = levels.children[0];
    const bool wrapped = type.kind == Kind::kMap || !levels.node->logical_type()->is_list() ||
                         IsElementWrapper(*levels.node, *entry.node);
    return Repeated(entry, [&](Values& items) {
      if (!wrapped) return items.push_back(Present(entry, type.children[0].type));
      for (Value& part : Struct(entry, type.children)) items.push_back(std::move(part));
    });
  }

  std::vector<Leaf> leaves_;
};

void ReadRowGroups(parquet::ParquetFileReader& reader, const CachedSchema& schema, const RowSink& sink) {
  const Levels root = LevelsOf(*reader.metadata()->schema()->group_node(), 0, 0, 0);
  for (int index = 0; index < reader.metadata()->num_row_groups(); ++index) {
    const std::shared_ptr<parquet::RowGroupReader> group = reader.RowGroup(index);
    if (group->metadata()->num_rows() == 0 || schema.parts.empty()) continue;
    std::vector<Leaf> leaves;
    leaves.reserve(schema.parts.size());
    for (const CachedSchema::Part& part : schema.parts) {
      leaves.emplace_back(group->Column(static_cast<int>(leaves.size())), part.type);
    }
    RowAssembler assembler(std::move(leaves));
    for (std::int64_t row = 0; row < group->metadata()->num_rows(); ++row) {
      if (!sink(assembler.Struct(root, schema.schema->columns))) return;
    }
  }
}

}  // namespace

Status ReadParquetRows(const InputFile& file, const RowSink& sink) {
  HM_ASSIGN(FileTail tail, FileTail::Read(file));
  HM_ASSIGN(const std::string_view footer, ParquetFooterBytes(tail));
  HM_ASSIGN(const std::shared_ptr<parquet::FileMetaData> metadata, ParseParquetFooter(footer));
  HM_ASSIGN(const CachedSchema schema, ConvertParquetSchema(*metadata->schema()));
  const auto input = std::make_shared<ArrowFile>(file);
  parquet::ReaderProperties properties;
  properties.enable_buffered_stream();  // The first rows should not cost a whole column chunk.
  try {
    ReadRowGroups(*parquet::ParquetFileReader::Open(input, properties, metadata), schema, sink);
    return {};
  } catch (const std::exception& error) {
    if (const std::optional<Error>& failure = input->failure) return std::unexpected(*failure);
    const std::string_view message = Trim(error.what());
    const bool lacking = message.contains("NotImplemented") || message.contains("ncrypt") || message.contains("LZO");
    return Fail(lacking ? ErrorKind::kUnsupported : ErrorKind::kInvalid, "its data is unreadable: {}", message);
  }
}

}  // namespace hivemend
