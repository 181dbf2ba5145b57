#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/codec.h"
#include "formats/file_tail.h"
#include "model/file_facts.h"

namespace hivemend {

/// What a check needs from an ORC postscript and footer.
struct OrcFooter {
  struct Statistics {
    std::optional<std::uint64_t> values;  ///< Not counting NULLs.
    bool has_null = false;
    std::string least_decimal;
    std::string greatest_decimal;
    bool ancient = false;
  };

  Codec codec = Codec::kNone;
  std::uint64_t block_size = 0;
  std::uint64_t writer_id = 0;
  std::uint64_t writer_version = 0;
  std::string spark_version;
  std::optional<Calendar> calendar;  ///< A footer may state that it is unknown.
  std::uint64_t rows = 0;
  std::uint64_t types_hash = 0;
  std::vector<Statistics> statistics;  ///< By column id.
};

/// Reads the footer without building the library's objects, which costs half as much.
Result<OrcFooter> WalkOrcFooter(const InputFile& file, FileTail& tail);
/// The same from a tail that the library has decompressed and serialized.
Result<OrcFooter> WalkSerializedOrcTail(std::string_view serialized, const InputFile& file);

/// Refuses a footer that the library might not survive: it recurses as deep as the types nest.
Status VetOrcFooter(const InputFile& file);

/// Hands over the decompressed chunks of a stream in turn, until `visit` returns false.
Status ForEachOrcChunk(ByteStream& stream, const OrcFooter& footer, const std::function<bool(std::string_view)>& visit);

/// It stops as soon as the result is longer than FileTail::kMaxFooter, which the caller must check.
Result<std::string> DecompressOrcMessage(std::string stored, const OrcFooter& footer);

}  // namespace hivemend
