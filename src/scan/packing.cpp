#include "scan/packing.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <spanstream>
#include <sstream>

#include "base/byte_cursor.h"
#include "base/hash.h"
#include "scan/footer_cache.h"
#include "scan/table_piece.h"

namespace hivemend {

// NOLINTBEGIN(misc-use-internal-linkage, readability-identifier-naming, bugprone-macro-parentheses): cereal finds
// these.

// The binding must name every member, so one that is added cannot be forgotten.
#define HM_PACKED(Struct, ...)                      \
  template <typename Archive>                       \
  void serialize(Archive& archive, Struct& whole) { \
    auto& [__VA_ARGS__] = whole;                    \
    archive(__VA_ARGS__);                           \
  }

HM_PACKED(Error, kind, message)
HM_PACKED(Type, kind, precision, scale, children, encoding, spelling, is_wall_clock)
HM_PACKED(Field, name, type, aliases, avro_default)
HM_PACKED(FileSchema, columns, named)
HM_PACKED(Placement, nested, copying, temporary, archived)
HM_PACKED(DecimalAudit, column, verdict)
HM_PACKED(FileTraits, schema, container, condition, codec, placement, writer, zone, calendar, ancient, decimals,
          has_header, ragged, unnamed_codec, other_delimiter, lacks_header, by_other_serde, other_header, blank_lines,
          quoted, bytes, json_lines)
HM_PACKED(FileCounts, rows, rows_exact, counted, lost, sampled, ragged, misencoded)
HM_PACKED(FileFacts, traits, counts, all_null, problem, field_shapes)
HM_PACKED(CachedFooters, program, kinds, keys, numbers, rows, listings)
HM_PACKED(CachedListing, stamp, files)
HM_PACKED(FineStamp, nanoseconds, serial)
HM_PACKED(ListedFile, path, size, modified, placement, fine)
HM_PACKED(DirectoryFacts, presence, rows_exact, files, bytes, rows, newest, listing)
HM_PACKED(DirectoryScan, facts, failure, unreachable, path, marks, link_targets, files, undecoded, repeated_outputs,
          is_flat)
HM_PACKED(PieceDirectory, scan, numbers, rows)
HM_PACKED(TablePiece, kinds, directories)
HM_PACKED(TextRange, begin, end)
HM_PACKED(Edit, range, text)
HM_PACKED(SourcePlace, file, line, column, end_column, before, text, after)
HM_PACKED(Consumer, kind, name, engine, through, place)
HM_PACKED(PartitionRange, first, last, start, count)
HM_PACKED(Backfill, table, source, by_star, place)
HM_PACKED(Finding, id, rule, severity, table, partitions, partition_count, path, columns, engines, details, message,
          evidence, next_step, command, cause, consumers, backfill, source_table, place, alternative, fix, ranges)
HM_PACKED(NotChecked, table, path, reason, place)
HM_PACKED(TableOutcome, table, in_scope, kind, partitions, files, files_read, findings, not_checked, link_targets,
          owner, bytes, written_at, has_unreported_alarm, picture, strays_written_at)
HM_PACKED(ShardResults, outcomes, pieces, directories_skipped)

template <typename Archive>
std::string save_minimal(const Archive& /*archive*/, const Json& json) {
  return json.Dump();
}

template <typename Archive>
void load_minimal(const Archive& /*archive*/, Json& json, const std::string& text) {
  json = Json::Parse(text).value_or(Json());
}

/// Its facts are kept by their number.
template <typename Archive>
void serialize(Archive& archive, ScannedFile& file) {
  std::optional<Error> failure = file.facts ? std::nullopt : std::optional(file.facts.error());
  archive(file.listed, file.is_passed_over, failure);
  if (failure) file.facts = std::unexpected(*failure);
}

// NOLINTEND(misc-use-internal-linkage, readability-identifier-naming, bugprone-macro-parentheses)

namespace {

/// Raise it with any change above.
constexpr std::uint64_t kPackingVersion = 3;

}  // namespace

template <typename Value>
std::string Pack(const Value& value) {
  std::ostringstream out;
  cereal::BinaryOutputArchive archive(out);
  archive(value);
  archive(Hash(out.view(), kPackingVersion));
  return std::move(out).str();
}

template <typename Value>
Result<Value> Unpack(std::string_view bytes) {
  const std::string_view body = bytes.substr(0, bytes.size() - sizeof(std::uint64_t));
  if (ByteCursor(bytes.substr(body.size())).LittleEndian<std::uint64_t>() != Hash(body, kPackingVersion))
    return Invalid("it is damaged, or another release made it");
  try {
    std::ispanstream in(body);
    cereal::BinaryInputArchive archive(in);
    Value value;
    archive(value);
    return value;
  } catch (const std::exception& error) {
    return Invalid("it is damaged: {}", error.what());
  }
}

template std::string Pack(const ShardResults&);
template std::string Pack(const CachedFooters&);
template std::string Pack(const TablePiece&);
template std::string Pack(const PieceDirectory&);
template Result<ShardResults> Unpack(std::string_view);
template Result<CachedFooters> Unpack(std::string_view);
template Result<TablePiece> Unpack(std::string_view);
template Result<PieceDirectory> Unpack(std::string_view);

}  // namespace hivemend
