#pragma once

// An ORC file as the streams that it is made of, so that columns can move between files without being decoded.

#include <functional>

#include "formats/orc/footer_walk.h"
#include "formats/orc/proto.h"

namespace hivemend {

/// The numbers of the fields of ORC's messages.
namespace orc_field {
enum Postscript : std::uint8_t { kFooterSize = 1, kCompression = 2, kVersion = 4, kMetadataSize = 5 };
enum Footer : std::uint8_t {
  kHeaderSize = 1,
  kContentSize = 2,
  kStripes = 3,
  kTypes = 4,
  kRows = 6,
  kStatistics = 7,
  kIndexStride = 8,
  kEncryption = 10,
  kCalendar = 11
};
enum Stripe : std::uint8_t { kOffset = 1, kIndexSize = 2, kDataSize = 3, kStripeFooterSize = 4, kStripeRows = 5 };
enum StripeFooter : std::uint8_t { kStreams = 1, kEncodings = 2, kZone = 3 };
enum Stream : std::uint8_t { kStreamKind = 1, kColumn = 2, kLength = 3 };
enum TypeMessage : std::uint8_t { kTypeKind = 1, kSubtypes = 2, kNames = 3, kAttributes = 7 };
/// The stripes of the metadata, and the columns of each.
inline constexpr std::uint8_t kEach = 1;
}  // namespace orc_field

struct OrcStream {
  std::uint64_t kind = 0;
  const InputFile* file = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t length = 0;

  bool IsIndex() const;
};

/// One column of one stripe. The texts are messages.
struct OrcColumn {
  std::vector<OrcStream> streams;
  std::string encoding;
  std::string statistics;
};

struct OrcStripe {
  std::uint64_t rows = 0;
  std::vector<OrcColumn> columns;  ///< By id.
  std::string rest;                ///< Of its footer, such as the writer's time zone.
};

/// The end of a file, decompressed.
class OrcTail {
 public:
  /// The file must outlive it and its stripes.
  static Result<std::unique_ptr<OrcTail>> Read(const InputFile& file);

  Result<OrcStripe> Stripe(std::size_t index) const;

  OrcFooter summary;
  std::string postscript;
  std::string footer;
  std::vector<std::string_view> types;
  std::vector<std::string_view> statistics;
  std::vector<std::string_view> stripes;
  std::vector<std::string_view> stripe_statistics;  ///< Empty in files of Hive 0.11.

 private:
  Result<std::string> Plain(std::uint64_t offset, std::uint64_t size) const;

  const InputFile* file_ = nullptr;
  std::string metadata_;
};

/// In blocks that are marked as not compressed, which every codec allows.
std::string StoredOrcMessage(std::string_view message, const OrcFooter& summary);

/// Puts a file together from streams, with another's codec, versions, calendar and user metadata.
class OrcAssembler {
 public:
  struct Sink {
    std::function<Status(std::string_view)> append;
    std::function<Status(const OrcStream&)> copy;
  };

  OrcAssembler(const OrcTail& model, Sink sink) : model_(model), sink_(std::move(sink)) {}

  Status Add(const OrcStripe& stripe);
  /// Then no reader converts a day.
  void StateNoCalendar() { keeps_calendar_ = false; }
  Status Finish(const Strings& types, const Strings& statistics);

 private:
  Status Begin();
  /// Gives its size as stored.
  Result<std::uint64_t> AppendMessage(std::string_view message);

  const OrcTail& model_;
  Sink sink_;
  std::uint64_t size_ = 0;
  bool keeps_calendar_ = true;
  std::uint64_t rows_ = 0;
  ProtoWriter footer_;
  ProtoWriter metadata_;
};

}  // namespace hivemend
