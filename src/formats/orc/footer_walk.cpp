#include "formats/orc/footer_walk.h"

#include <algorithm>
#include <array>

#include "base/byte_cursor.h"
#include "base/hash.h"
#include "base/wording.h"
#include "formats/orc/lzo.h"
#include "formats/orc/proto.h"
#include "types/datetime.h"

// The numbers below are field ids of the ORC format's Protobuf messages.

namespace hivemend {
namespace {

constexpr std::uint64_t kMaxBlockSize = 8 << 20;  // A chunk's length has 23 bits.
constexpr std::size_t kMaxTypes = 1'000'000;      // Statistics of two bytes take a hundred in memory.

void ReadStatistics(std::string_view message, OrcFooter::Statistics& statistics) {
  ForEachField(message, [&](const ProtoField& field) {
    if (field.id == 1) statistics.values = field.number;
    if (field.id == 10) statistics.has_null = field.number != 0;
    if (field.id != 6 && field.id != 7 && field.id != 9) return;
    ForEachField(field.bytes, [&](const ProtoField& bound) {
      if (field.id == 6 && bound.id == 1) statistics.least_decimal = bound.bytes;
      if (field.id == 6 && bound.id == 2) statistics.greatest_decimal = bound.bytes;
      const std::int64_t least = ByteCursor::Unzigzag(bound.number);
      if (field.id == 7 && bound.id == 1) statistics.ancient = least < kFirstGregorianDay;
      if (field.id == 9 && (bound.id == 1 || bound.id == 3)) {
        statistics.ancient = least < kFirstGregorianDay * kSecondsPerDay * 1000;
      }
    });
  });
  statistics.ancient = statistics.ancient && statistics.values > 0;
}

/// A field that damage has given another wire type is an unknown one to the library.
bool IsType(const ProtoField& field) { return field.id == 4 && field.bytes.begin() != nullptr; }

/// The library refuses subtypes that point backwards or past the end, but builds a shared one once for each path to it.
Status CheckTypesAreTree(std::string_view footer) {
  std::vector<std::string_view> types;
  ForEachField(footer, [&](const ProtoField& field) {
    if (IsType(field)) types.push_back(field.bytes);
  });
  std::vector<int> depths(types.size());
  for (std::size_t id = 0; id < types.size(); ++id) {
    if (depths[id] > Type::kMaxDepth + 1)
      return Unsupported("its schema is nested deeper than {} levels", Type::kMaxDepth);
    for (const std::uint64_t number : ProtoNumbers(types[id], 2)) {
      const auto child = static_cast<std::uint32_t>(number);  // As Protobuf reads it.
      if (child <= id || child >= types.size()) continue;
      if (depths[child] > 0) return Invalid("its footer is unreadable: a type has two parents");
      depths[child] = depths[id] + 1;
    }
  }
  return {};
}

bool StripeFits(std::string_view stripe, std::uint64_t file_size) {
  std::uint64_t end = 0;
  ForEachField(stripe, [&](const ProtoField& field) { end += field.id <= 4 ? std::min(field.number, file_size) : 0; });
  return end < file_size;
}

void SeeMetadata(std::string_view item, OrcFooter& footer) {
  std::string_view name;
  ForEachField(item, [&](const ProtoField& field) {
    if (field.id == 1) name = field.bytes;
    if (field.id == 2 && name == "org.apache.spark.version") footer.spark_version = field.bytes;
  });
}

struct OrcPostscript {
  std::uint64_t size = 0;
  std::uint64_t footer_size = 0;
  OrcFooter footer;  ///< With only the codec, block size and writer version.
};

Result<OrcPostscript> ReadOrcPostscript(std::string_view tail) {
  OrcPostscript postscript{.size = tail.empty() ? 0U : static_cast<unsigned char>(tail.back())};
  OrcFooter& footer = postscript.footer;
  footer.block_size = 256 << 10;
  constexpr std::array kCodecs{Codec::kNone, Codec::kDeflate, Codec::kSnappy, Codec::kLzo,
                               Codec::kLz4,  Codec::kZstd,    Codec::kBrotli};
  std::uint64_t codec = 0;
  const auto see = [&](const ProtoField& field) {
    if (field.id == 1) postscript.footer_size = field.number;
    if (field.id == 2) codec = field.number;
    if (field.id == 3) footer.block_size = field.number;
    if (field.id == 6) footer.writer_version = field.number;
  };
  if (postscript.size >= tail.size() ||
      !ForEachField(tail.substr(tail.size() - 1 - postscript.size, postscript.size), see) ||
      postscript.footer_size == 0 || codec >= kCodecs.size() || (codec != 0 && footer.block_size > kMaxBlockSize)) {
    return Invalid("it is cut off or damaged: it does not end in an ORC postscript");
  }
  footer.codec = kCodecs.at(codec);
  return postscript;
}

[[gnu::flatten]] Result<OrcFooter> WalkPlainOrcFooter(std::string_view bytes, OrcFooter footer,
                                                      std::uint64_t file_size) {
  std::string_view types;  // From the first to the last.
  std::size_t type_count = 0;
  bool stripes_fit = true;
  const bool whole = ForEachField(bytes, [&](const ProtoField& field) {
    if (field.id == 3) stripes_fit = stripes_fit && StripeFits(field.bytes, file_size);
    if (IsType(field)) {
      types = {types.empty() ? field.bytes.begin() : types.begin(), field.bytes.end()};
      ++type_count;
    }
    if (field.id == 5) SeeMetadata(field.bytes, footer);
    if (field.id == 6) footer.rows = field.number;
    if (field.id == 7 && footer.statistics.size() <= kMaxTypes) {
      if (footer.statistics.empty()) footer.statistics.reserve(std::min(type_count, kMaxTypes));
      ReadStatistics(field.bytes, footer.statistics.emplace_back());
    }
    if (field.id == 9) footer.writer_id = field.number;
    if (field.id == 11)
      footer.calendar = field.number == 0   ? Calendar::kUnmarked
                        : field.number == 1 ? Calendar::kJulian
                                            : Calendar::kGregorian;
  });
  if (!whole || type_count == 0) return Invalid("its footer is unreadable");
  if (!stripes_fit) return Invalid("part of it is missing: the footer points past the data");
  if (std::max(type_count, footer.statistics.size()) > kMaxTypes)
    return Unsupported("it has over {} columns", Grouped(kMaxTypes));
  footer.types_hash = Hash(types, type_count);
  return footer;
}

Result<std::string> PlainOrcFooter(FileTail& tail, const OrcPostscript& postscript) {
  HM_ASSIGN(const std::string_view stored, tail.Footer(postscript.footer_size, postscript.size + 1));
  Result<std::string> plain = DecompressOrcMessage(std::string(stored), postscript.footer);
  if (!plain) return Within("its footer is unreadable", plain.error());
  if (plain->size() > FileTail::kMaxFooter)
    return Unsupported("its footer is over the limit of {} once decompressed", ByteSize(FileTail::kMaxFooter));
  return plain;
}

}  // namespace

Status ForEachOrcChunk(ByteStream& stream, const OrcFooter& footer,
                       const std::function<bool(std::string_view)>& visit) {
  std::string plain;
  while (true) {
    HM_ASSIGN(const std::string_view ahead, stream.Peek(1));
    if (ahead.empty()) return {};
    if (footer.codec == Codec::kNone) {
      if (!visit(ahead)) return {};
      stream.Skip(ahead.size());
      continue;
    }
    HM_ASSIGN(const std::string_view header, stream.Take(3));
    const auto length_and_flag = ByteCursor(std::string(header) + '\0').LittleEndian<std::uint32_t>();
    HM_ASSIGN(const std::string_view chunk, stream.Take(length_and_flag >> 1));
    const bool stored_as_is = (length_and_flag & 1) != 0;
    plain.clear();
    if (!stored_as_is) {
      HM_TRY(footer.codec == Codec::kLzo ? AppendLzoBlock(chunk, footer.block_size, plain)
                                         : AppendBareBlock(footer.codec, chunk, footer.block_size, plain));
    }
    if (!visit(stored_as_is ? chunk : plain)) return {};
  }
}

Result<std::string> DecompressOrcMessage(std::string stored, const OrcFooter& footer) {
  ByteStream stream(SourceOf(std::move(stored)));
  std::string plain;
  HM_TRY(ForEachOrcChunk(stream, footer, [&](std::string_view chunk) {
    plain += chunk;
    return plain.size() <= FileTail::kMaxFooter;
  }));
  return plain;
}

Result<OrcFooter> WalkOrcFooter(const InputFile& file, FileTail& tail) {
  HM_ASSIGN(OrcPostscript postscript, ReadOrcPostscript(tail.bytes()));
  HM_ASSIGN(const std::string plain, PlainOrcFooter(tail, postscript));
  return WalkPlainOrcFooter(plain, std::move(postscript.footer), file.Size());
}

Status VetOrcFooter(const InputFile& file) {
  HM_ASSIGN(FileTail tail, FileTail::Read(file));
  HM_ASSIGN(OrcPostscript postscript, ReadOrcPostscript(tail.bytes()));
  HM_ASSIGN(const std::string plain, PlainOrcFooter(tail, postscript));
  HM_TRY(WalkPlainOrcFooter(plain, std::move(postscript.footer), file.Size()));
  return CheckTypesAreTree(plain);
}

Result<OrcFooter> WalkSerializedOrcTail(std::string_view serialized, const InputFile& file) {
  HM_ASSIGN(const FileTail tail, FileTail::Read(file));
  HM_ASSIGN(OrcPostscript postscript, ReadOrcPostscript(tail.bytes()));
  std::string_view footer;
  ForEachField(serialized, [&](const ProtoField& field) { footer = field.id == 2 ? field.bytes : footer; });
  return WalkPlainOrcFooter(footer, std::move(postscript.footer), file.Size());
}

}  // namespace hivemend
