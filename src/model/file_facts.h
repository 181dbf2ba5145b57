#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/codec.h"
#include "model/file_format.h"
#include "types/type.h"

namespace hivemend {

/// The columns of a file. Equal schemas within one table are one object.
struct FileSchema {
  Fields columns;
  bool named = true;  ///< False for text, RCFile, and ORC whose names are all `_colN`.
};

enum class Condition : std::uint8_t { kSound, kEmpty, kCorrupt };

/// The calendar in which a file counts days before 1582.
enum class Calendar : std::uint8_t { kUnmarked, kJulian, kGregorian };

/// What a file's listing tells an engine about whether it is data. Files that every engine hides have no placement.
struct Placement {
  bool nested = false;     ///< In a sub-directory of the location.
  bool copying = false;    ///< Ends in ._COPYING_
  bool temporary = false;  ///< Ends in .tmp or .copying
  bool archived = false;   ///< In a storage class such as Glacier, whether restored or not.

  bool operator==(const Placement&) const = default;
};

/// What the streams of a suspect ORC decimal column turned out to hold.
struct DecimalAudit {
  enum class Verdict : std::uint8_t {
    kValuesLost,      ///< Fewer values than the footer counts.
    kMaybeLostZeros,  ///< NULLs from the writer that drops zeros.
    kHoldsZeros,
  };
  std::string column;  ///< The path within the file's schema.
  Verdict verdict = Verdict::kValuesLost;

  bool operator==(const DecimalAudit&) const = default;
};

/// How the bytes of text go with its declared encoding. A file is as its last line in this order.
enum class TextBytes : std::uint8_t {
  kPlain,  ///< ASCII, or UTF-8 where nothing else is declared.
  kUtf8UnderOtherCharset,
  kInDeclaredCharset,
  kInvalid,
};

/// How JSON records lie on lines. A file is as its last line in this order.
enum class JsonLines : std::uint8_t {
  kOneEach,
  kTrailingText,  ///< A comma after the record, say.
  kSeveralEach,
  kNoRecord,  ///< A line of a log, say.
  kLoose,     ///< Whole, but not strictly JSON: with NaN, say.
  kInArray,
  kIndented,
};

/// Everything about a file that can change how an engine reads it. Files that are equal here are judged once.
struct FileTraits {
  std::shared_ptr<const FileSchema> schema;  ///< Null unless the file is sound and of the declared format.
  Container container = Container::kUnknown;
  Condition condition = Condition::kSound;
  Codec codec = Codec::kNone;
  Placement placement;
  std::string writer;
  std::string writer_zone;
  Calendar calendar = Calendar::kUnmarked;
  bool ancient_dates = false;  ///< Statistics show a day before 1582-10-15.
  std::vector<DecimalAudit> decimals;
  bool has_header = false;      ///< The first line repeats the column names.
  bool ragged = false;          ///< Some lines are cut by a stray delimiter or line break, or miss the serde's pattern.
  bool unnamed_codec = false;   ///< Compressed text without the suffix that tells engines so.
  std::string other_delimiter;  ///< This, and not the declared one, splits the lines into the columns.
  bool lacks_header = false;    ///< A line that is skipped as a header looks like the rows.
  bool written_by_other_serde = false;  ///< Only a preview can know, from how the files were declared before.
  bool has_other_header =
      false;  ///< The first line has words, and not the columns' names, where the rows have numbers.
  bool has_blank_lines = false;
  bool quoted = false;  ///< As CSV is, under a serde that knows nothing of quotes.
  TextBytes bytes = TextBytes::kPlain;
  JsonLines json_lines = JsonLines::kOneEach;

  bool operator==(const FileTraits&) const = default;
};

/// Counts that add up over files.
struct FileCounts {
  std::uint64_t rows = 0;
  bool rows_exact = true;  ///< Otherwise `rows` is only what the first lines showed.
  std::uint64_t decimals_counted = 0;
  std::uint64_t decimals_lost = 0;
  std::uint64_t lines_sampled = 0;
  std::uint64_t lines_ragged = 0;
  std::uint64_t lines_misencoded = 0;

  bool operator==(const FileCounts&) const = default;

  void Add(const FileCounts& other) {
    rows += other.rows;
    rows_exact = rows_exact && other.rows_exact;
    decimals_counted += other.decimals_counted;
    decimals_lost += other.decimals_lost;
    lines_sampled += other.lines_sampled;
    lines_ragged += other.lines_ragged;
    lines_misencoded += other.lines_misencoded;
  }
};

struct FileFacts {
  FileTraits traits;
  FileCounts counts;
  std::vector<bool> all_null;  ///< Per top-level column, as statistics prove it. Empty when they prove it of none.
  std::string problem;         ///< Why the file is corrupt.
  std::string field_shapes;    ///< Of text, as FieldShapes gives them.
};

}  // namespace hivemend
