#include "formats/orc/stripes.h"

#include <orc/Common.hh>

#include "base/wording.h"

namespace hivemend {

bool OrcStream::IsIndex() const {
  return kind == orc::StreamKind_ROW_INDEX || kind == orc::StreamKind_BLOOM_FILTER ||
         kind == orc::StreamKind_BLOOM_FILTER_UTF8;
}

Result<std::string> OrcTail::Plain(std::uint64_t offset, std::uint64_t size) const {
  const auto too_large = [] {
    return Unsupported("one of its footers is over the limit of {}", ByteSize(FileTail::kMaxFooter));
  };
  if (size > FileTail::kMaxFooter) return too_large();
  HM_ASSIGN(std::string stored, file_->Read(offset, size));
  HM_ASSIGN(std::string plain, DecompressOrcMessage(std::move(stored), summary));
  if (plain.size() > FileTail::kMaxFooter) return too_large();
  if (!ForEachField(plain, [](const ProtoField&) {})) return Invalid("one of its footers is unreadable");
  return plain;
}

Result<std::unique_ptr<OrcTail>> OrcTail::Read(const InputFile& file) {
  using namespace orc_field;  // NOLINT(google-build-using-namespace)
  auto tail = std::make_unique<OrcTail>();
  tail->file_ = &file;
  HM_ASSIGN(FileTail end, FileTail::Read(file));
  HM_ASSIGN(tail->summary, WalkOrcFooter(file, end));
  const auto postscript_size = static_cast<unsigned char>(end.bytes().back());
  tail->postscript = end.bytes().substr(end.bytes().size() - 1 - postscript_size, postscript_size);
  const std::uint64_t footer_size = ProtoNumber(tail->postscript, kFooterSize);
  const std::uint64_t metadata_size = ProtoNumber(tail->postscript, kMetadataSize);
  const std::uint64_t footer_at = file.Size() - 1 - postscript_size - footer_size;
  HM_ASSIGN(tail->footer, tail->Plain(footer_at, footer_size));
  HM_ASSIGN(tail->metadata_, tail->Plain(footer_at - metadata_size, metadata_size));
  if (!ProtoParts(tail->footer, kEncryption).empty()) return Unsupported("it has encrypted columns");
  if (tail->summary.codec != Codec::kNone && tail->summary.block_size == 0) return Invalid("its block size is 0");
  tail->types = ProtoParts(tail->footer, kTypes);
  tail->statistics = ProtoParts(tail->footer, kStatistics);
  tail->stripes = ProtoParts(tail->footer, kStripes);
  tail->stripe_statistics = ProtoParts(tail->metadata_, kEach);
  if (tail->statistics.size() != tail->types.size()) tail->statistics.clear();
  if (tail->stripe_statistics.size() != tail->stripes.size()) tail->stripe_statistics.clear();
  return tail;
}

Result<OrcStripe> OrcTail::Stripe(std::size_t index) const {
  using namespace orc_field;  // NOLINT(google-build-using-namespace)
  const std::string_view place = stripes.at(index);
  std::uint64_t offset = ProtoNumber(place, kOffset);
  const std::uint64_t end = offset + ProtoNumber(place, kIndexSize) + ProtoNumber(place, kDataSize);
  HM_ASSIGN(const std::string own_footer, Plain(end, ProtoNumber(place, kStripeFooterSize)));
  OrcStripe stripe{.rows = ProtoNumber(place, kStripeRows),
                   .rest = ProtoWriter().AllBut({kStreams, kEncodings}, own_footer).bytes()};
  for (const std::string_view encoding : ProtoParts(own_footer, kEncodings))
    stripe.columns.push_back({.encoding = std::string(encoding)});
  if (stripe.columns.size() != types.size()) return Invalid("a stripe has other columns than its schema");
  for (const std::string_view stream : ProtoParts(own_footer, kStreams)) {
    const std::uint64_t column = ProtoNumber(stream, kColumn);
    const std::uint64_t length = ProtoNumber(stream, kLength);
    if (column >= types.size() || length > end - offset) return Invalid("a stream is outside its stripe");
    stripe.columns[column].streams.push_back({ProtoNumber(stream, kStreamKind), file_, offset, length});
    offset += length;
  }
  const std::vector<std::string_view> of_columns =
      ProtoParts(stripe_statistics.empty() ? "" : stripe_statistics[index], kEach);
  for (std::size_t id = 0; id < std::min(of_columns.size(), types.size()); ++id)
    stripe.columns[id].statistics = of_columns[id];
  return stripe;
}

Status OrcAssembler::Begin() {
  if (size_ > 0) return {};
  size_ = 3;
  return sink_.append("ORC");
}

// Every codec allows a chunk to be stored as it is.
std::string StoredOrcMessage(std::string_view message, const OrcFooter& summary) {
  std::string stored(summary.codec == Codec::kNone ? std::exchange(message, {}) : "");
  while (!message.empty()) {
    const std::string_view chunk = message.substr(0, std::min<std::uint64_t>(summary.block_size, 1 << 22));
    const auto header = static_cast<std::uint32_t>(chunk.size() << 1 | 1);
    stored.append(reinterpret_cast<const char*>(&header), 3).append(chunk);
    message.remove_prefix(chunk.size());
  }
  return stored;
}

Result<std::uint64_t> OrcAssembler::AppendMessage(std::string_view message) {
  const std::string stored = StoredOrcMessage(message, model_.summary);
  HM_TRY(sink_.append(stored));
  size_ += stored.size();
  return stored.size();
}

Status OrcAssembler::Add(const OrcStripe& stripe) {
  using namespace orc_field;  // NOLINT(google-build-using-namespace)
  HM_TRY(Begin());
  ProtoWriter place;
  ProtoWriter own_footer;
  place.Number(kOffset, size_);
  for (const bool of_indexes : {true, false}) {
    const std::uint64_t start = size_;
    for (std::size_t id = 0; id < stripe.columns.size(); ++id) {
      for (const OrcStream& stream : stripe.columns[id].streams) {
        if (stream.IsIndex() != of_indexes) continue;
        HM_TRY(sink_.copy(stream));
        size_ += stream.length;
        own_footer.Part(
            kStreams,
            ProtoWriter().Number(kStreamKind, stream.kind).Number(kColumn, id).Number(kLength, stream.length).bytes());
      }
    }
    place.Number(of_indexes ? kIndexSize : kDataSize, size_ - start);
  }
  ProtoWriter statistics;
  for (const OrcColumn& column : stripe.columns) {
    own_footer.Part(kEncodings, column.encoding);
    statistics.Part(kEach, column.statistics);
  }
  HM_ASSIGN(const std::uint64_t footer_size, AppendMessage(own_footer.bytes() + stripe.rest));
  footer_.Part(kStripes, place.Number(kStripeFooterSize, footer_size).Number(kStripeRows, stripe.rows).bytes());
  if (!model_.stripe_statistics.empty()) metadata_.Part(kEach, statistics.bytes());
  rows_ += stripe.rows;
  return {};
}

Status OrcAssembler::Finish(const Strings& types, const Strings& statistics) {
  using namespace orc_field;  // NOLINT(google-build-using-namespace)
  HM_TRY(Begin());
  footer_.Number(kHeaderSize, 3).Number(kContentSize, size_).Number(kRows, rows_);
  for (const std::string& type : types) footer_.Part(kTypes, type);
  for (const std::string& each : statistics) footer_.Part(kStatistics, each);
  footer_.AllBut(
      {kHeaderSize, kContentSize, kStripes, kTypes, kRows, kStatistics, keeps_calendar_ ? kStatistics : kCalendar},
      model_.footer);
  if (!keeps_calendar_) footer_.Number(kCalendar, 0);
  HM_ASSIGN(const std::uint64_t metadata_size, AppendMessage(metadata_.bytes()));
  HM_ASSIGN(const std::uint64_t footer_size, AppendMessage(footer_.bytes()));
  // The magic is the last field, and readers look for it there.
  std::string postscript = ProtoWriter()
                               .Number(kFooterSize, footer_size)
                               .Number(kMetadataSize, metadata_size)
                               .AllBut({kFooterSize, kMetadataSize}, model_.postscript)
                               .bytes();
  postscript += static_cast<char>(postscript.size());
  return sink_.append(postscript);
}

}  // namespace hivemend
