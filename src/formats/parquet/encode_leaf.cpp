#include <arrow/io/memory.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

#include "formats/parquet/new_schema.h"

namespace hivemend {
namespace {

/// Gathers whole rows, since a page must not start within one.
class LeafWriter {
 public:
  explicit LeafWriter(parquet::ColumnWriter& writer) : writer_(writer) {}

  void Add(int definition, int repetition, Value value) {
    if (repetition == 0 && definitions_.size() >= kLevelsAtOnce) Flush();
    definitions_.push_back(static_cast<std::int16_t>(definition));
    repetitions_.push_back(static_cast<std::int16_t>(repetition));
    if (!value.IsNull()) values_.push_back(std::move(value));
  }

  void Flush() {
    switch (writer_.type()) {
      case parquet::Type::BOOLEAN: Write<parquet::BooleanType>(nullptr); break;
      case parquet::Type::INT96: WriteEach<parquet::Int96Type>(Int96Of); break;
      case parquet::Type::INT32: WriteEach<parquet::Int32Type>(IntegerOf); break;
      case parquet::Type::INT64: WriteEach<parquet::Int64Type>(IntegerOf); break;
      case parquet::Type::FLOAT: WriteEach<parquet::FloatType>([](Value& each) { return *each.If<float>(); }); break;
      case parquet::Type::DOUBLE: WriteEach<parquet::DoubleType>([](Value& each) { return *each.If<double>(); }); break;
      case parquet::Type::BYTE_ARRAY:
        WriteEach<parquet::ByteArrayType>([](Value& each) { return std::string_view(*each.If<std::string>()); });
        break;
      default: WriteEach<parquet::FLBAType>([&](Value& each) { return InFixedBytes(each); });
    }
    definitions_.clear();
    repetitions_.clear();
    values_.clear();
  }

 private:
  static constexpr std::size_t kLevelsAtOnce = 1024;

  static std::int64_t IntegerOf(const Value& value) {
    if (const auto* time = value.If<Timestamp>()) return time->Microseconds();
    return value.If<Date>() != nullptr ? value.If<Date>()->days : *value.If<std::int64_t>();
  }

  static parquet::Int96 Int96Of(const Value& value) {
    const Timestamp& time = *value.If<Timestamp>();
    const std::int64_t day = time.Day().days;
    const auto nanos = static_cast<std::uint64_t>((time.seconds - day * kSecondsPerDay) * kNanosPerSecond + time.nanos);
    return {{static_cast<std::uint32_t>(nanos), static_cast<std::uint32_t>(nanos >> 32),
             static_cast<std::uint32_t>(day + parquet::kJulianToUnixEpochDays)}};
  }

  /// The value is left holding the bytes.
  const std::uint8_t* InFixedBytes(Value& value) const {
    std::string bytes(static_cast<std::size_t>(writer_.descr()->type_length()), '\0');
    Int128 rest = value.If<Decimal>()->unscaled;
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte, rest >>= 8) *byte = static_cast<char>(rest);
    return reinterpret_cast<const std::uint8_t*>(value.data.emplace<std::string>(std::move(bytes)).data());
  }

  template <typename Physical>
  void Write(const Physical::c_type* stored) {
    static_cast<parquet::TypedColumnWriter<Physical>&>(writer_).WriteBatch(
        std::ssize(definitions_), definitions_.data(), repetitions_.data(), stored);
  }

  template <typename Physical, typename Convert>
  void WriteEach(Convert convert) {
    std::vector<typename Physical::c_type> stored;
    stored.reserve(values_.size());
    for (Value& value : values_) stored.push_back(static_cast<Physical::c_type>(convert(value)));
    Write<Physical>(stored.data());
  }

  parquet::ColumnWriter& writer_;
  std::vector<std::int16_t> definitions_;
  std::vector<std::int16_t> repetitions_;
  Values values_;
};

Status FillLeaf(const NewLeaf& leaf, parquet::RowGroupReader& group, const CachedSchema& old, LeafWriter& writer) {
  if (!leaf.old) {
    for (std::int64_t row = 0; row < group.metadata()->num_rows(); ++row) writer.Add(0, 0, {});
    return {};
  }
  const Type& stored = old.parts.at(static_cast<std::size_t>(*leaf.old)).type;
  const int present = group.metadata()->schema()->Column(*leaf.old)->max_definition_level();
  for (Leaf cells(group.Column(*leaf.old), stored); cells.repetition() >= 0;) {
    const int definition = cells.definition();
    const int repetition = cells.repetition();
    const Value value = cells.Take();
    if (!leaf.conversion.becomes) {
      if (repetition <= leaf.parent_repetition)
        writer.Add(std::min(definition, leaf.parent_definition), repetition, {});
      continue;
    }
    if (definition == present && value.IsNull()) return Invalid("one of its values is out of range");
    HM_ASSIGN(Value cast, ConvertedCell(value, stored, leaf.conversion));
    writer.Add(definition, repetition, std::move(cast));
  }
  return {};
}

/// In the first version of the format, and with no dictionary, which old readers lack for decimals.
Result<std::string> InMemory(const std::shared_ptr<parquet::schema::GroupNode>& root, parquet::Compression::type codec,
                             const std::function<Status(parquet::ParquetFileWriter&)>& fill) {
  const std::shared_ptr<arrow::io::BufferOutputStream> sink = parquet::CreateOutputStream();
  parquet::WriterProperties::Builder properties;
  properties.version(parquet::ParquetVersion::PARQUET_1_0)->disable_dictionary()->compression(codec);
  const auto writer = parquet::ParquetFileWriter::Open(sink, root, properties.enable_write_page_index()->build());
  HM_TRY(fill(*writer));
  writer->Close();
  return sink->Finish().ValueOrDie()->ToString();
}

}  // namespace

Result<std::string> EncodeLeaf(const NewLeaf& leaf, parquet::RowGroupReader& group, const CachedSchema& old) {
  const parquet::Compression::type codec = group.metadata()->ColumnChunk(leaf.old.value_or(0))->compression();
  const Result<std::string> bytes =
      InMemory(leaf.alone, codec == parquet::Compression::LZO ? parquet::Compression::SNAPPY : codec, [&](auto& file) {
        LeafWriter writer(*file.AppendRowGroup()->NextColumn());
        return FillLeaf(leaf, group, old, writer).transform([&] { writer.Flush(); });
      });
  return bytes ? bytes : Within(Join(leaf.path, "."), bytes.error());
}

std::string EmptyParquetFile(const std::shared_ptr<parquet::schema::GroupNode>& root) {
  return InMemory(root, parquet::Compression::UNCOMPRESSED, [](auto&) { return Status(); }).value_or("");
}

}  // namespace hivemend
