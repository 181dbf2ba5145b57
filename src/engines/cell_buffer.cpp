#include "engines/cell_buffer.h"

#include <algorithm>

namespace hivemend {
namespace {

using RcReader = TextDialect::RcReader;

constexpr std::int64_t kReadsPerByte = 16;  // Over twice what any byte of a sound cell gets.
constexpr std::int64_t kSpareReads = 65'536;

/// Hive's array starts at 32 bytes and grows by a factor, or else to fit.
std::int64_t HiveCapacity(std::int64_t size, RcReader reader) {
  constexpr std::int64_t kInitial = 32;
  return size <= kInitial ? kInitial : std::max(size, reader == RcReader::kHive4 ? kInitial * 3 / 2 : kInitial * 2);
}

}  // namespace

CellBuffer::CellBuffer(const Value& cell, RcReader reader) : bytes_(BytesOf(cell).value_or("")) {
  const auto* buffered = cell.If<BufferedBytes>();
  if (buffered == nullptr) return;
  bytes_ = buffered->buffer->bytes;
  cell_start_ = static_cast<std::int64_t>(buffered->offset);
  if (reader >= RcReader::kTrino) {
    capacity_ = std::ssize(bytes_);
  } else if (buffered->buffer->is_first) {
    capacity_ = HiveCapacity(std::ssize(bytes_), reader);
  }
}

void CellBuffer::Fail(std::unexpected<Error> error) {
  if (!fault_) fault_ = std::move(error).error();
}

std::string CellBuffer::Bytes(std::int64_t at, std::int64_t size) {
  if (size < 0) Fail(Invalid("it finds a negative length in a cell"));
  if (at < 0 || at + size > capacity_.value_or(std::ssize(bytes_))) {
    Fail(capacity_ ? Invalid("it runs off the end of the column's cells")
                   : Unsupported("it reads whatever lies in memory beside the cells"));
  }
  // Parts with wrong sizes can overlap, and then each level of nesting multiplies the work.
  if (!fault_) bytes_read_ += size;
  if (bytes_read_ > kReadsPerByte * std::ssize(bytes_) + kSpareReads)
    Fail(Unsupported("it reads the same bytes over and over"));
  if (fault_) return {};
  std::string taken(
      bytes_.substr(std::min(static_cast<std::size_t>(at), bytes_.size()), static_cast<std::size_t>(size)));
  taken.resize(static_cast<std::size_t>(size));
  return taken;
}

std::int8_t CellBuffer::Byte(std::int64_t at) { return static_cast<std::int8_t>(BigEndian(at, 1)); }

std::uint64_t CellBuffer::BigEndian(std::int64_t at, std::int64_t size) {
  std::uint64_t bits = 0;
  for (const char byte : Bytes(at, size)) bits = bits << 8 | static_cast<std::uint8_t>(byte);
  return bits;
}

std::int64_t CellBuffer::VarintSize(std::int64_t at) {
  const std::int8_t first = Byte(at);
  return first >= -112 ? 1 : first < -120 ? -119 - first : -111 - first;
}

bool CellBuffer::IsNegativeVarint(std::int64_t at) {
  const std::int8_t first = Byte(at);
  return first < -120 || (first >= -112 && first < 0);
}

std::int64_t CellBuffer::Varint(std::int64_t at, std::int64_t size) {
  if (size == 1) return Byte(at);
  const std::uint64_t bits = BigEndian(at + 1, size - 1);
  return static_cast<std::int64_t>(IsNegativeVarint(at) ? ~bits : bits);
}

}  // namespace hivemend
