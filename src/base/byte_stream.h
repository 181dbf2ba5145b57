#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace hivemend {

/// Gives the next piece of a stream, or nothing at its end.
using ByteSource = std::move_only_function<Result<std::string>()>;

/// The bytes of one string, in one piece.
ByteSource SourceOf(std::string bytes);
/// A source with look-ahead. Views that it returns last until the next call.
class ByteStream {
 public:
  /// No record, line or block may be longer than this.
  static constexpr std::size_t kMaxRecord = std::size_t{256} << 20;

  explicit ByteStream(ByteSource source) : source_(std::move(source)) {}

  /// All that is buffered: at least `size` bytes, unless the stream ends first.
  Result<std::string_view> Peek(std::size_t size);
  void Skip(std::size_t size) { start_ += size; }
  /// Exactly `size` bytes.
  Result<std::string_view> Take(std::size_t size);
  /// Everything that is left, which must be under kMaxRecord.
  Result<std::string_view> TakeRest();
  /// What is left, as a source again.
  ByteSource Release() &&;

 private:
  ByteSource source_;
  std::string buffer_;
  std::size_t start_ = 0;
  bool ended_ = false;
};

}  // namespace hivemend
