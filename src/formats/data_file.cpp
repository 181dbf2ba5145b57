#include "formats/data_file.h"

#include <algorithm>

#include "formats/avro/avro.h"
#include "formats/hadoop/hadoop_files.h"
#include "formats/orc/orc.h"
#include "formats/parquet/parquet.h"
#include "formats/text/lines.h"

namespace hivemend {
namespace {

constexpr std::size_t kHeadSize = 256;

/// Serves the first bytes of a file from one read, however many readers start there.
class HeadCachedFile : public InputFile {
 public:
  explicit HeadCachedFile(const InputFile& file) : file_(file) {}

  std::uint64_t Size() const override { return file_.Size(); }
  Status ReadInto(std::uint64_t offset, std::size_t size, char* buffer) const override {
    const std::uint64_t cached = std::min<std::uint64_t>(Size(), FileTail::kFirstRead);
    if (offset + size > cached) return file_.ReadInto(offset, size, buffer);
    if (head_.empty()) {
      HM_ASSIGN(head_, file_.Read(0, cached));
    }
    head_.copy(buffer, size, offset);
    return {};
  }

 private:
  const InputFile& file_;
  mutable std::string head_;
};

Result<std::string> Head(const InputFile& file) {
  return file.Read(0, std::min<std::uint64_t>(file.Size(), kHeadSize));
}

/// Whether a file ends as ORC does. Files of Hive 0.11 have their magic at the start only.
bool IsOrcTail(std::string_view tail) {
  return tail.size() > 8 && tail.substr(0, tail.size() - 1).ends_with("\x03ORC");
}

bool LooksBinary(std::string_view bytes) { return bytes.contains('\0'); }

Result<FileFacts> DescribeSound(const InputFile& file, std::string_view name, const Expectation& expected,
                                SchemaCache& schemas) {
  const Container container = expected.format.container;
  if (container == Container::kAvro) return DescribeAvro(file, schemas);
  FileFacts facts{.traits = {.container = container}};
  if (container == Container::kText) {
    facts.traits.codec = CodecBySuffix(name);
    HM_ASSIGN(const std::string head, Head(file));
    if (facts.traits.codec == Codec::kNone && CodecByMagic(head) != Codec::kNone) {
      return FileFacts{.traits = {.container = container, .codec = CodecByMagic(head), .unnamed_codec = true}};
    }
  } else {
    HM_ASSIGN(const HadoopHeader header, ReadHadoopHeader(file));
    facts.traits.codec = header.codec;
    if (container == Container::kRcFile) {
      const Encoding encoding = expected.format.serde == Serde::kColumnarText ? Encoding::kText : Encoding::kHiveBytes;
      facts.traits.schema = schemas.Intern(PositionalSchema(header.columns, encoding));
      facts.counts = {.rows = header.has_records ? 1U : 0U, .rows_exact = !header.has_records};
      return facts;
    }
  }
  HM_TRY(DescribeLines(file, expected, schemas, facts));
  return facts;
}

Result<FileFacts> Describe(const InputFile& file, std::string_view name, const Expectation& expected,
                           SchemaCache& schemas) {
  const Container declared = expected.format.container;
  const bool has_footer = declared == Container::kParquet || declared == Container::kOrc;
  Result<FileFacts> by_footer;
  if (has_footer) {  // The usual case takes this one read.
    HM_ASSIGN(FileTail tail, FileTail::Read(file, schemas.tails().FirstRead(file)));
    by_footer = declared == Container::kOrc ? Module<OrcModule>().describe(file, tail, schemas)
                                            : DescribeParquet(file, tail, schemas);
    schemas.tails().See(tail);
    if (by_footer || by_footer.error().kind != ErrorKind::kInvalid) return by_footer;
  }
  const HeadCachedFile cached(file);
  HM_ASSIGN(Container found, SniffContainer(cached, name));
  if (found == Container::kUnknown && declared == Container::kText) found = declared;
  if (has_footer) {
    HM_ASSIGN(const std::string head, Head(cached));
    if (head.starts_with(declared == Container::kOrc ? "ORC" : "PAR1") || found == Container::kUnknown)
      return by_footer;
  }
  if (found == Container::kUnknown) return Invalid("it does not start as {} does", NameOf(declared));
  if (found != declared) return FileFacts{.traits = {.container = found}, .counts = {.rows_exact = false}};
  return has_footer ? by_footer : DescribeSound(cached, name, expected, schemas);
}

}  // namespace

Result<Container> SniffContainer(const InputFile& file, std::string_view name) {
  HM_ASSIGN(const std::string head, Head(file));
  if (head.starts_with("Obj\x01") && head.contains("avro.")) return Container::kAvro;
  if (head.starts_with("RCF\x01") && LooksBinary(head)) return Container::kRcFile;
  if (head.starts_with("SEQ\x06")) return head.contains("RCFile$") ? Container::kRcFile : Container::kSequence;
  // A line of text may well start with "ORC".
  if (head.starts_with("PAR1") || head.starts_with("PARE") || head.starts_with("ORC")) {
    HM_ASSIGN(const FileTail tail, FileTail::Read(file));
    if (head[0] == 'P' && (IsParquetTail(tail.bytes()) || LooksBinary(head))) return Container::kParquet;
    if (head[0] == 'O' && (IsOrcTail(tail.bytes()) || LooksBinary(head))) return Container::kOrc;
  }
  const bool compressed = CodecByMagic(head) != Codec::kNone || CodecBySuffix(name) != Codec::kNone;
  return compressed || !LooksBinary(head) ? Container::kText : Container::kUnknown;
}

Result<FileFacts> DescribeFile(const InputFile& file, std::string_view name, const Expectation& expected,
                               SchemaCache& schemas) {
  const Container declared = expected.format.container;
  if (expected.format.text.hides_lzo_indexes && name.ends_with(".lzo.index"))
    return FileFacts{.traits = {.container = declared, .condition = Condition::kEmpty}};
  if (file.Size() == 0) {
    const Codec codec = declared == Container::kText ? CodecBySuffix(name) : Codec::kNone;
    return FileFacts{.traits = {.container = declared, .condition = Condition::kEmpty, .codec = codec}};
  }
  Result<FileFacts> facts = Describe(file, name, expected, schemas);
  if (facts || facts.error().kind != ErrorKind::kInvalid) return facts;
  return CorruptFile(declared, facts.error().message);
}

FileFacts CorruptFile(Container container, std::string problem) {
  return {.traits = {.container = container, .condition = Condition::kCorrupt},
          .counts = {.rows_exact = false},
          .problem = std::move(problem)};
}

Status DecodeFile(const InputFile& file, const Expectation& expected, FileFacts& facts) {
  const FileTraits& traits = facts.traits;
  if (traits.container == Container::kParquet) return Module<ParquetModule>().decode(file);
  if (traits.container == Container::kOrc) return Module<OrcModule>().decode(file);
  if (traits.container == Container::kText || traits.container == Container::kSequence)
    return JudgeEveryLine(file, expected, facts);
  return ReadRows(file, expected.format, traits, [](const Values&) { return true; });
}

Result<std::vector<Values>> ReadBounds(const InputFile& file, Container container) {
  if (container == Container::kParquet) return Module<ParquetModule>().read_bounds(file);
  return container == Container::kOrc ? Module<OrcModule>().read_bounds(file) : std::vector<Values>();
}

Status ReadRows(const InputFile& file, const FileFormat& format, const FileTraits& traits, const RowSink& sink) {
  switch (traits.container) {
    case Container::kParquet: return Module<ParquetModule>().read_rows(file, sink);
    case Container::kOrc: return Module<OrcModule>().read_rows(file, sink);
    case Container::kAvro: return ReadAvroRows(file, sink);
    case Container::kRcFile: return ReadRcFileRows(file, sink);
    default: return ReadLineRows(file, format, traits, sink);
  }
}

}  // namespace hivemend
