#include <map>

#include "base/hash.h"
#include "formats/orc/orc.h"
#include "formats/orc/recoder.h"

// Streams are copied as they are. Writing the rows anew would take the library's time zone, calendar and writer
// version, by which each engine decides what a timestamp means.

namespace hivemend {
namespace {

/// By offset, and then length, since an empty stream shares its offset.
using StreamHashes = std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t>;

/// By column and kind: offset and length.
using StreamPlaces = std::map<std::pair<std::uint64_t, int>, std::pair<std::uint64_t, std::uint64_t>>;

StreamPlaces StreamsOf(const orc::StripeInformation& stripe) {
  StreamPlaces places;
  for (std::uint64_t i = 0; i < stripe.getNumberOfStreams(); ++i) {
    const std::unique_ptr<orc::StreamInformation> stream = stripe.getStreamInformation(i);
    places[{stream->getColumnId(), stream->getKind()}] = {stream->getOffset(), stream->getLength()};
  }
  return places;
}

class OrcRewriter {
 public:
  OrcRewriter(const InputFile& source, orc::Reader& reader, const OrcTail& tail, const RewriteRecipe& recipe)
      : source_(source),
        reader_(reader),
        tail_(tail),
        mapping_(recipe.mapping),
        is_for_iceberg_(recipe.is_for_iceberg),
        schema_(ConvertOrcSchema(reader.getType())) {}

  Status Write(NewFile& output) {
    if (reader_.getType().getKind() != orc::STRUCT) return Unsupported("its rows are not structs");
    std::vector<std::size_t> path;
    HM_TRY(Lay(reader_.getType(), mapping_, path));
    const auto copy = [&](const OrcStream& stream) {
      return CopyRange(*stream.file, stream.offset, stream.length, output).transform([&](std::uint64_t hash) {
        if (stream.file == &source_) copied_[{stream.offset, stream.length}] = hash;
      });
    };
    OrcAssembler assembler(tail_, {[&](std::string_view bytes) { return output.Append(bytes); }, copy});
    for (std::size_t index = 0; index < tail_.stripes.size(); ++index) {
      HM_ASSIGN(const OrcStripe old, tail_.Stripe(index));
      if (old.rows == 0) continue;
      OrcStripe stripe{.rows = old.rows, .rest = old.rest};
      for (Piece& piece : pieces_) {
        HM_ASSIGN(const std::vector<OrcColumn> columns,
                  piece.recoder ? piece.recoder->Recode(old) : std::vector{old.columns[piece.old_id]});
        stripe.columns.append_range(columns);
      }
      HM_TRY(assembler.Add(stripe));
    }
    Strings types;
    Strings statistics;
    for (Piece& piece : pieces_) {
      if (piece.recoder) HM_TRY(piece.recoder->Finish(types, statistics));
      if (piece.recoder) continue;
      types.push_back(piece.type);
      statistics.emplace_back(tail_.statistics.empty() ? "" : tail_.statistics[piece.old_id]);
    }
    if (is_for_iceberg_) assembler.StateNoCalendar();
    return assembler.Finish(types, tail_.statistics.empty() ? Strings() : statistics);
  }

  Result<RewrittenFile> Verify(const InputFile& output) const {
    RewrittenFile file;
    HM_TRY(WithOrcReader(output, [&](orc::Reader& written) -> Status {
      const Fields& stored = schema_.schema->columns;
      if (ToString(ConvertOrcSchema(written.getType()).schema->columns) != ToString(WrittenAs(stored, mapping_)))
        return FailsVerification("the copy's columns are not the planned ones");
      file.rows = written.getNumberOfRows();
      if (file.rows != reader_.getNumberOfRows()) return FailsVerification("the copy has a different number of rows");
      const std::vector<PartOrigin> origins = OriginsOf(stored, mapping_, Parts::kAll);
      for (std::uint64_t index = 0, next = 0; index < reader_.getNumberOfStripes(); ++index) {
        const std::unique_ptr<orc::StripeInformation> old = reader_.getStripe(index);
        if (old->getNumberOfRows() > 0) HM_TRY(VerifyStripe(*old, *written.getStripe(next++), origins, output, file));
      }
      return {};
    }));
    HM_ASSIGN(const std::unique_ptr<OrcTail> written, OrcTail::Read(output));
    for (const Piece& piece : pieces_) {
      if (piece.recoder) HM_TRY(piece.recoder->Verify(*written, piece.new_id));
    }
    return file;
  }

 private:
  /// One column that is copied, or one that is encoded anew with all within it.
  struct Piece {
    std::size_t old_id = 0;
    std::size_t new_id = 0;
    std::string type;
    std::unique_ptr<OrcRecoder> recoder;
  };

  void AddRecoded(std::vector<std::size_t> path, const ColumnSource& source) {
    const Type& stored = schema_.parts[path.back()].type;
    pieces_.push_back({0, next_id_, "", std::make_unique<OrcRecoder>(tail_, std::move(path), source, stored)});
    next_id_ += pieces_.back().recoder->ColumnCount();
  }

  /// With no mapping, all within the type stays as it is.
  Status Lay(const orc::Type& old, const ColumnMapping& mapping, std::vector<std::size_t>& path) {
    using namespace orc_field;  // NOLINT(google-build-using-namespace)
    const std::size_t piece = pieces_.size();
    pieces_.push_back({old.getColumnId(), next_id_++});
    path.push_back(old.getColumnId());
    std::vector<std::uint64_t> children;
    for (std::uint64_t i = 0; mapping.empty() && i < old.getSubtypeCount(); ++i) {
      children.push_back(next_id_);
      HM_TRY(Lay(*old.getSubtype(i), {}, path));
    }
    ProtoWriter type;
    type.AllBut({kSubtypes, mapping.empty() ? kSubtypes : kNames, is_for_iceberg_ ? kAttributes : kSubtypes},
                tail_.types[path.back()]);
    for (const ColumnSource& source : mapping) {
      children.push_back(next_id_);
      if (old.getKind() == orc::STRUCT) type.Part(kNames, source.name);
      const orc::Type* child = source.from ? old.getSubtype(*source.from) : nullptr;
      if (child != nullptr && !source.becomes) {
        HM_TRY(Lay(*child, source.children, path));
        continue;
      }
      if (child != nullptr && child->getKind() == orc::DECIMAL && child->getPrecision() == 0)
        return Unsupported("{} is a decimal of Hive 0.11, which has no scale to convert from", source.name);
      std::vector<std::size_t> below = path;
      if (child != nullptr) below.push_back(child->getColumnId());
      AddRecoded(std::move(below), source);
    }
    path.pop_back();
    pieces_[piece].type = type.Numbers(kSubtypes, children).bytes();
    return {};
  }

  Status VerifyStripe(const orc::StripeInformation& old, const orc::StripeInformation& stripe,
                      const std::vector<PartOrigin>& origins, const InputFile& output, RewrittenFile& file) const {
    if (old.getNumberOfRows() != stripe.getNumberOfRows() || old.getWriterTimezone() != stripe.getWriterTimezone())
      return FailsVerification("a stripe has other rows, or another time zone");
    const StreamPlaces before = StreamsOf(old);
    const StreamPlaces after = StreamsOf(stripe);
    for (std::uint64_t id = 0; id <= origins.size(); ++id) {
      if (id > 0 && origins[id - 1].recoded != nullptr) continue;
      const std::uint64_t old_id = id == 0 ? 0 : origins[id - 1].from.value_or(0) + 1;
      bool same = old.getColumnEncoding(old_id) == stripe.getColumnEncoding(id) &&
                  old.getDictionarySize(old_id) == stripe.getDictionarySize(id);
      for (auto at = before.lower_bound({old_id, 0}); same && at != before.end() && at->first.first == old_id; ++at) {
        const auto copy = after.find({id, at->first.second});
        HM_ASSIGN(const std::uint64_t hash,
                  copy == after.end() ? 0 : HashOfRange(output, copy->second.first, copy->second.second));
        same = copy != after.end() && copied_.contains(at->second) && copied_.at(at->second) == hash;
        file.checksum = Hash("", file.checksum ^ hash);
      }
      if (!same) return FailsVerification(schema_.parts[old_id].path + " has a different checksum");
    }
    return {};
  }

  const InputFile& source_;
  orc::Reader& reader_;
  const OrcTail& tail_;
  const ColumnMapping& mapping_;
  bool is_for_iceberg_;
  CachedSchema schema_;
  std::vector<Piece> pieces_;
  std::size_t next_id_ = 0;
  StreamHashes copied_;
};

}  // namespace

Result<RewrittenFile> RewriteOrc(const InputFile& source, const RewriteRecipe& recipe, NewFile& output) {
  HM_ASSIGN(const std::unique_ptr<OrcTail> tail, OrcTail::Read(source));
  RewrittenFile file;
  HM_TRY(WithOrcReader(source, [&](orc::Reader& reader) -> Status {
    OrcRewriter rewriter(source, reader, *tail, recipe);
    HM_TRY(rewriter.Write(output));
    HM_ASSIGN(file, rewriter.Verify(output));
    return {};
  }));
  return file;
}

}  // namespace hivemend
