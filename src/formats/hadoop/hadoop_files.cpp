#include "formats/hadoop/hadoop_files.h"

#include "formats/parse_ahead.h"

namespace hivemend {
namespace {

constexpr std::size_t kSyncSize = 16;
constexpr std::size_t kMaxHeader = 1 << 20;
constexpr std::size_t kMaxColumns = 100'000;

std::string_view Text(ByteCursor& cursor) { return cursor.Take(static_cast<std::uint64_t>(cursor.HadoopVarint())); }

Result<Codec> CodecOfClass(std::string_view name) {
  static const std::map<std::string_view, Codec> codecs{
      {"", Codec::kNone},          {"DefaultCodec", Codec::kZlib},   {"DeflateCodec", Codec::kZlib},
      {"GzipCodec", Codec::kGzip}, {"BZip2Codec", Codec::kBzip2},    {"SnappyCodec", Codec::kSnappy},
      {"Lz4Codec", Codec::kLz4},   {"ZStandardCodec", Codec::kZstd}, {"LzoCodec", Codec::kLzo},
      {"LzopCodec", Codec::kLzo}};
  const auto found = codecs.find(name.substr(name.rfind('.') + 1));
  if (found == codecs.end()) return Unsupported("its codec {} is unknown", name);
  return found->second;
}

Result<HadoopHeader> ReadHeader(ByteStream& stream) {
  std::string codec;
  HM_ASSIGN(HadoopHeader header, ParseAhead(stream, kMaxHeader, [&](ByteCursor& cursor) {
              HadoopHeader parsed{.container = Container::kRcFile};
              const bool has_classes = cursor.Take(4).starts_with("SEQ");  // The first RCFiles were SequenceFiles too.
              if (has_classes) {
                if (!Text(cursor).contains("RCFile")) parsed.container = Container::kSequence;
                parsed.text_values = Text(cursor).ends_with(".Text");
              }
              const bool compressed = cursor.Byte() != 0;
              parsed.block_compressed = has_classes && cursor.Byte() != 0;
              codec = compressed ? Text(cursor) : "";
              for (auto left = cursor.BigEndian<std::uint32_t>(); left > 0 && cursor.ok(); --left) {
                const bool is_count = Text(cursor) == "hive.io.rcfile.column.number";
                const std::string_view value = Text(cursor);
                if (is_count) parsed.columns = static_cast<std::size_t>(ParseInteger(value).value_or(0));
              }
              cursor.Take(kSyncSize);
              return parsed;
            }));
  if (header.columns > kMaxColumns) return Unsupported("it has over {} columns", Grouped(kMaxColumns));
  HM_ASSIGN(header.codec, CodecOfClass(codec));
  HM_ASSIGN(const std::string_view ahead, stream.Peek(1));
  header.has_records = !ahead.empty();
  return header;
}

Result<std::uint32_t> TakeLength(ByteStream& stream) {
  return stream.Take(4).transform([](std::string_view bytes) { return ByteCursor(bytes).BigEndian<std::uint32_t>(); });
}

/// Passes over any sync marker. False at the end of the file.
Result<bool> AtRecord(ByteStream& stream) {
  while (true) {
    HM_ASSIGN(const std::string_view ahead, stream.Peek(4));
    if (!ahead.starts_with("\xFF\xFF\xFF\xFF")) return !ahead.empty();
    HM_TRY(stream.Take(4 + kSyncSize));
  }
}

Result<std::string> TakeDecompressed(ByteStream& stream, std::size_t size, Codec codec) {
  return stream.Take(size).and_then([&](std::string_view bytes) { return DecompressAll(codec, bytes); });
}

Result<std::size_t> TakeVarint(ByteStream& stream) {
  return ParseAhead(stream, 16, [](ByteCursor& cursor) { return static_cast<std::size_t>(cursor.HadoopVarint()); });
}

/// False when the sink has had enough.
Result<bool> PassValue(std::string_view value, const HadoopHeader& header, const RecordSink& sink) {
  ByteCursor cursor(value);
  const std::string_view line = header.text_values ? Text(cursor) : cursor.Take(cursor.BigEndian<std::uint32_t>());
  if (!cursor.ok() || !cursor.AtEnd()) return Unsupported("its values are neither Text nor BytesWritable");
  return sink(line);
}

bool HoldsValues(std::size_t count, ByteCursor lengths, ByteCursor bytes) {
  for (; count > 0 && lengths.ok(); --count) bytes.Take(static_cast<std::uint64_t>(lengths.HadoopVarint()));
  return lengths.ok() && bytes.ok();
}

/// One value, or a compressed block of them. False when the sink has had enough.
Result<bool> PassNextValues(ByteStream& stream, const HadoopHeader& header, const RecordSink& sink) {
  if (!header.block_compressed) {
    HM_ASSIGN(const std::uint32_t record_size, TakeLength(stream));
    HM_ASSIGN(const std::uint32_t key_size, TakeLength(stream));
    if (key_size > record_size) return Invalid("a key is longer than its record");
    HM_TRY(stream.Take(key_size));
    HM_ASSIGN(const std::string value, TakeDecompressed(stream, record_size - key_size, header.codec));
    return PassValue(value, header, sink);
  }
  HM_ASSIGN(const std::size_t count, TakeVarint(stream));
  std::array<std::string, 4> buffers;  // Key lengths, keys, value lengths, values.
  for (std::string& buffer : buffers) {
    HM_ASSIGN(const std::size_t size, TakeVarint(stream));
    HM_ASSIGN(buffer, TakeDecompressed(stream, size, header.codec));
  }
  ByteCursor lengths(buffers[2]);
  ByteCursor bytes(buffers[3]);
  if (!HoldsValues(count, lengths, bytes)) return Invalid("a block holds fewer values than it counts");
  Result<bool> more = true;
  for (std::size_t i = 0; i < count && more.value_or(false); ++i)
    more = PassValue(bytes.Take(static_cast<std::uint64_t>(lengths.HadoopVarint())), header, sink);
  return more;
}

/// One column of a row group. Its cells' lengths are run-length encoded.
struct RcColumn {
  std::shared_ptr<const CellBytes> buffer;
  std::size_t at = 0;
  ByteCursor lengths{""};
  std::size_t length = 0;
  std::int64_t repeats_left = 0;

  std::optional<BufferedBytes> NextCell() {
    if (repeats_left == 0) {
      const std::int64_t code = lengths.HadoopVarint();
      repeats_left = code < 0 ? ~code : 1;
      if (code >= 0) length = static_cast<std::size_t>(code);
    }
    --repeats_left;
    if (!lengths.ok() || repeats_left < 0 || length > buffer->bytes.size() - at) return std::nullopt;
    at += length;
    return BufferedBytes{buffer, at - length, length};
  }
};

/// False when the sink has had enough.
Result<bool> ReadRowGroup(ByteStream& stream, const HadoopHeader& header, bool is_first, const RowSink& sink) {
  HM_TRY(stream.Take(8));  // The lengths of the record and of its plain key.
  HM_ASSIGN(const std::uint32_t key_size, TakeLength(stream));
  HM_ASSIGN(const std::string key, TakeDecompressed(stream, key_size, header.codec));
  ByteCursor cursor(key);
  const std::int64_t rows = cursor.HadoopVarint();
  std::vector<RcColumn> columns(header.columns);
  std::size_t held = 0;
  for (RcColumn& column : columns) {
    const auto stored_size = static_cast<std::size_t>(cursor.HadoopVarint());
    cursor.HadoopVarint();  // Its plain size.
    column.lengths = ByteCursor(Text(cursor));
    HM_ASSIGN(std::string bytes, TakeDecompressed(stream, stored_size, header.codec));
    held += bytes.size();
    if (held > ByteStream::kMaxRecord)
      return Unsupported("a row group is larger than {}", ByteSize(ByteStream::kMaxRecord));
    column.buffer = std::make_shared<CellBytes>(std::move(bytes), is_first);
  }
  // Hive counts the rows in an int. Empty cells take no bytes, so nothing else bounds them.
  if (!cursor.ok() || columns.empty() || rows > INT32_MAX) return Invalid("a row group's key is damaged");
  for (std::int64_t row = 0; row < rows; ++row) {
    Values cells;
    for (RcColumn& column : columns) {
      std::optional<BufferedBytes> cell = column.NextCell();
      if (!cell) return Invalid("a column holds fewer cells than its row group counts");
      cells.push_back({*std::move(cell)});
    }
    if (!sink(std::move(cells))) return false;
  }
  return true;
}

}  // namespace

Result<HadoopHeader> ReadHadoopHeader(const InputFile& file) {
  ByteStream stream(file.Source());
  return ReadHeader(stream);
}

Status ReadSequenceRecords(const InputFile& file, const RecordSink& sink) {
  ByteStream stream(file.Source());
  HM_ASSIGN(const HadoopHeader header, ReadHeader(stream));
  while (true) {
    HM_ASSIGN(const bool more, AtRecord(stream));
    if (!more) return {};
    HM_ASSIGN(const bool wanted, PassNextValues(stream, header, sink));
    if (!wanted) return {};
  }
}

Status ReadRcFileRows(const InputFile& file, const RowSink& sink) {
  ByteStream stream(file.Source());
  HM_ASSIGN(const HadoopHeader header, ReadHeader(stream));
  for (bool is_first = true;; is_first = false) {
    HM_ASSIGN(bool more, AtRecord(stream));
    if (more) {
      HM_ASSIGN(more, ReadRowGroup(stream, header, is_first, sink));
    }
    if (!more) return {};
  }
}

}  // namespace hivemend
