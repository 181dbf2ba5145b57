#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/result.h"
#include "engines/text_dialect.h"
#include "types/value.h"

namespace hivemend {

/// The array in which an engine holds one column of an RCFile's row group. Decoders check their reads against its end,
/// and not the cell's. After the first fault every read yields zeros.
class CellBuffer {
 public:
  /// `cell` must outlive the buffer. Unless it is BufferedBytes, what follows it is unknown.
  CellBuffer(const Value& cell, TextDialect::RcReader reader);

  std::int64_t cell_start() const { return cell_start_; }
  const std::optional<Error>& fault() const { return fault_; }
  void Fail(std::unexpected<Error> error);

  bool IsSurelyBeyond(std::int64_t end) const { return capacity_ && end > *capacity_; }

  std::string Bytes(std::int64_t at, std::int64_t size);
  std::int8_t Byte(std::int64_t at);
  std::uint64_t BigEndian(std::int64_t at, std::int64_t size);

  /// Of Hadoop's VLong, whose first byte is a small value, or gives the sign and the size.
  std::int64_t VarintSize(std::int64_t at);
  bool IsNegativeVarint(std::int64_t at);
  std::int64_t Varint(std::int64_t at) { return Varint(at, VarintSize(at)); }
  std::int64_t Varint(std::int64_t at, std::int64_t size);

 private:
  std::string_view bytes_;
  std::int64_t cell_start_ = 0;
  std::optional<std::int64_t> capacity_;  ///< Known only if all past `bytes_` is zeros.
  std::int64_t bytes_read_ = 0;
  std::optional<Error> fault_;
};

}  // namespace hivemend
