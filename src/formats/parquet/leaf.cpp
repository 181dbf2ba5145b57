#include "formats/parquet/leaf.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/memory_pool.h>

#include "formats/library_failure.h"

namespace hivemend {
namespace {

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

class BoundedArrowPool : public arrow::ProxyMemoryPool {
 public:
  BoundedArrowPool() : ProxyMemoryPool(arrow::default_memory_pool()) {}

  arrow::Status Allocate(std::int64_t size, std::int64_t alignment, std::uint8_t** out) override {
    if (size > kMaxLibraryBuffer) return arrow::Status::CapacityError(kBufferIsTooLarge);
    return ProxyMemoryPool::Allocate(size, alignment, out);
  }
  arrow::Status Reallocate(std::int64_t old_size, std::int64_t size, std::int64_t alignment,
                           std::uint8_t** buffer) override {
    if (size > kMaxLibraryBuffer) return arrow::Status::CapacityError(kBufferIsTooLarge);
    return ProxyMemoryPool::Reallocate(old_size, size, alignment, buffer);
  }
};

Value Decode(bool stored, const Type& /*type*/, int /*length*/) { return {stored}; }
Value Decode(float stored, const Type& /*type*/, int /*length*/) { return {stored}; }
Value Decode(double stored, const Type& /*type*/, int /*length*/) { return {stored}; }
Value Decode(std::int32_t stored, const Type& type, int /*length*/) {
  return ParquetInteger(
      type.encoding == Encoding::kUnsigned ? std::int64_t{static_cast<std::uint32_t>(stored)} : stored, type);
}
Value Decode(std::int64_t stored, const Type& type, int /*length*/) { return ParquetInteger(stored, type); }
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

}  // namespace

template <typename Physical>
void Leaf::Advance() {
  typename Physical::c_type stored{};
  std::int64_t values = 0;
  definition_ = repetition_ = 0;
  auto& typed = static_cast<parquet::TypedColumnReader<Physical>&>(*reader_);
  for (int page = 0; page <= kMostEmptyPages; ++page) {
    if (typed.ReadBatch(1, &definition_, &repetition_, &stored, &values) == 0) continue;
    if (values == 1) value_ = Decode(stored, *type_, reader_->descr()->type_length());
    return;
  }
  repetition_ = -1;
}

Value Leaf::Take() {
  if (repetition_ < 0) throw parquet::ParquetException("a column has fewer values than its row group has rows");
  Value taken = std::exchange(value_, {});
  ByPhysicalType(reader_->type(), [&]<typename Physical> { Advance<Physical>(); });
  return taken;
}

Status WithParquetReader(const InputFile& file, const ParquetUse& use, PageChecksums checksums) {
  HM_ASSIGN(FileTail tail, FileTail::Read(file));
  HM_ASSIGN(const std::string_view footer, ParquetFooterBytes(tail));
  HM_ASSIGN(const std::shared_ptr<parquet::FileMetaData> metadata, ParseParquetFooter(footer));
  HM_ASSIGN(const CachedSchema schema, ConvertParquetSchema(*metadata->schema()));
  const auto input = std::make_shared<ArrowFile>(file);
  BoundedArrowPool pool;
  parquet::ReaderProperties properties(&pool);
  properties.enable_buffered_stream();  // The first rows should not cost a whole column chunk.
  properties.set_page_checksum_verification(checksums == PageChecksums::kVerify);
  try {
    return use(*parquet::ParquetFileReader::Open(input, properties, metadata), schema);
  } catch (const std::exception& error) {
    if (const std::optional<Error>& failure = input->failure) return std::unexpected(*failure);
    const std::string_view message = error.what();
    const bool lacking = message.contains("NotImplemented") || message.contains("ncrypt") || message.contains("LZO");
    return LibraryFailure("its data", error, lacking ? ErrorKind::kUnsupported : ErrorKind::kInvalid);
  }
}

}  // namespace hivemend
