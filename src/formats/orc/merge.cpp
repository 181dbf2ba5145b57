#include <algorithm>
#include <set>

#include "base/hash.h"
#include "formats/orc/orc.h"
#include "formats/orc/statistics.h"
#include "formats/orc/stripe_encoder.h"

namespace hivemend {
namespace {

std::string ZoneOf(const OrcStripe& stripe) {
  const std::vector<std::string_view> zones = ProtoParts(stripe.rest, orc_field::kZone);
  return std::string(zones.empty() ? "" : zones[0]);
}

/// The result has the first file's postscript, writer, calendar and zone, by which engines decide what its values mean.
class OrcMerger {
 public:
  OrcMerger(const OrcTail& model, NewFile& output)
      : model_(model),
        output_(output),
        assembler_(model, {[&](std::string_view bytes) { return output.Append(bytes); },
                           [this](const OrcStream& stream) { return Copy(stream); }}) {}

  /// With `rest`, each stripe's footer gets that.
  Status CopyStripes(const InputFile& file, const std::string* rest = nullptr) {
    HM_ASSIGN(const std::unique_ptr<OrcTail> tail, OrcTail::Read(file));
    if (tail->types.size() != model_.types.size()) return Invalid("it has another schema than the others");
    for (std::size_t index = 0; index < tail->stripes.size(); ++index) {
      HM_ASSIGN(OrcStripe stripe, tail->Stripe(index));
      if (rest != nullptr) stripe.rest = *rest;
      rows_ += stripe.rows;
      if (stripe.rows > 0) HM_TRY(assembler_.Add(stripe));
    }
    const bool is_first = statistics_.empty();
    statistics_.resize(tail->statistics.size());
    for (std::size_t id = 0; id < statistics_.size(); ++id)
      statistics_[id] =
          is_first ? std::string(tail->statistics[id]) : MergedOrcStatistics(statistics_[id], tail->statistics[id]);
    return {};
  }

  Status Finish() { return assembler_.Finish(Strings(model_.types.begin(), model_.types.end()), statistics_); }

  /// Finds the streams as the library does.
  Result<RewrittenFile> VerifyStreams(orc::Reader& written) const {
    RewrittenFile file{written.getNumberOfRows()};
    for (std::uint64_t index = 0; index < written.getNumberOfStripes(); ++index) {
      const std::unique_ptr<orc::StripeInformation> stripe = written.getStripe(index);
      for (std::uint64_t i = 0; i < stripe->getNumberOfStreams(); ++i) {
        const std::unique_ptr<orc::StreamInformation> stream = stripe->getStreamInformation(i);
        HM_ASSIGN(const std::uint64_t hash, HashOfRange(output_, stream->getOffset(), stream->getLength()));
        file.checksum = Hash("", file.checksum ^ hash ^ stream->getKind());
      }
    }
    if (file.rows != rows_) return FailsVerification("it has a different number of rows");
    if (file.checksum != checksum_) return FailsVerification("a stream has a different checksum");
    return file;
  }

 private:
  Status Copy(const OrcStream& stream) {
    return CopyRange(*stream.file, stream.offset, stream.length, output_).transform([&](std::uint64_t hash) {
      checksum_ = Hash("", checksum_ ^ hash ^ stream.kind);
    });
  }

  const OrcTail& model_;
  NewFile& output_;
  OrcAssembler assembler_;
  Strings statistics_;
  std::uint64_t rows_ = 0;
  std::uint64_t checksum_ = 0;
};

/// Gives the digest of the rows that were read.
Result<OrcDigest> EncodeStripes(const MergeSources& sources, const OrcTail& model, const OrcStripe& first,
                                OrcMerger& merger) {
  std::unique_ptr<StripeEncoder> encoder;
  OrcDigest digest;
  for (std::size_t i = 0; i < sources.files.size(); ++i) {
    const auto encode = [&](orc::Reader& reader) -> Status {
      if (!encoder) {
        HM_ASSIGN(Spool spool, Spool::Temporary());
        encoder = std::make_unique<StripeEncoder>(reader.getType(), model, ZoneOf(first), std::move(spool));
      }
      PassRows(reader, ZoneOf(first), &encoder->writer(), digest);
      return i + 1 == sources.files.size() ? merger.CopyStripes(encoder->Finish(), &first.rest) : Status();
    };
    HM_TRY(sources.With(i, [&](const InputFile& file) { return WithOrcReader(file, encode); }));
  }
  return digest;
}

}  // namespace

Result<Kinship> OrcKinship(const InputFile& file) {
  using namespace orc_field;  // NOLINT(google-build-using-namespace)
  HM_ASSIGN(const std::unique_ptr<OrcTail> tail, OrcTail::Read(file));
  std::set<std::string> rests;
  std::string zone;
  Kinship kinship;
  for (std::size_t index = 0; index < tail->stripes.size(); ++index) {
    HM_ASSIGN(const OrcStripe stripe, tail->Stripe(index));
    rests.insert(stripe.rest);
    zone = ZoneOf(stripe);
    kinship.footer +=
        tail->stripes[index].size() + (tail->stripe_statistics.empty() ? 0 : tail->stripe_statistics[index].size());
  }
  ProtoWriter shared;
  shared.AllBut({kFooterSize, kMetadataSize}, tail->postscript)
      .AllBut({kHeaderSize, kContentSize, kStripes, kRows, kStatistics}, tail->footer);
  for (const std::string& rest : rests) shared.Part(kEach, rest);
  kinship.key =
      fmt::format("{} {} {}", Hash(shared.bytes()), tail->statistics.empty(), tail->stripe_statistics.empty());
  // What the library cannot read can still be copied.
  std::ignore = WithOrcReader(file, [&](orc::Reader& reader) {
    kinship.is_encoded = rests.size() == 1 && SurvivesEncoding(reader, *tail, zone);
    return Status();
  });
  return kinship;
}

Result<RewrittenFile> MergeOrc(const MergeSources& sources, NewFile& output) {
  HM_ASSIGN(const std::unique_ptr<InputFile> first, sources.open(0));
  HM_ASSIGN(const std::unique_ptr<OrcTail> model, OrcTail::Read(*first));
  HM_ASSIGN(const OrcStripe stripe, sources.is_encoded ? model->Stripe(0) : OrcStripe());
  OrcMerger merger(*model, output);
  HM_ASSIGN(const OrcDigest read, sources.is_encoded ? EncodeStripes(sources, *model, stripe, merger) : OrcDigest());
  for (std::size_t i = 0; !sources.is_encoded && i < sources.files.size(); ++i)
    HM_TRY(sources.With(i, [&](const InputFile& file) { return merger.CopyStripes(file); }));
  HM_TRY(merger.Finish());
  RewrittenFile file;
  HM_TRY(WithOrcReader(output, [&](orc::Reader& written) -> Status {
    HM_ASSIGN(file, merger.VerifyStreams(written));
    OrcDigest found;
    if (sources.is_encoded) PassRows(written, ZoneOf(stripe), nullptr, found);
    const auto id = static_cast<std::size_t>(std::ranges::mismatch(found, read).in1 - found.begin());
    return found == read
               ? Status()
               : FailsVerification(ConvertOrcSchema(written.getType()).parts.at(id).path + " has a different checksum");
  }));
  return file;
}

}  // namespace hivemend
