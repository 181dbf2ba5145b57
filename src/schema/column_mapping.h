#pragma once

#include <optional>

#include "model/file_format.h"
#include "types/value.h"

namespace hivemend {

/// Where one column of a rewritten file, or one part of a nested column, gets its values.
struct ColumnSource {
  std::string name;
  std::optional<std::size_t> from;  ///< Its place in the old row, or in its parent's value. With none it is all NULL.
  std::optional<Type> becomes;      ///< Of one that is all NULL or is converted. Any other is copied as it is stored.
  std::optional<std::string> fill;  ///< For the decimals that ORC's old writer dropped: a number, or kNullFill.
  bool nulls_unplaced = false;      ///< A stripe whose surviving decimals cannot be tied to rows may become NULL.
  std::vector<ColumnSource> children;

  // Only a migration asks for these, for days before 1582.
  bool rebases_days = false;  ///< They keep their names, and go from the Julian calendar to the Gregorian.
  bool loosens_days = false;  ///< ORC's bounds of them hold in both calendars.
};

/// A source for each column of the new file, in order.
using ColumnMapping = std::vector<ColumnSource>;

inline constexpr const char* kNullFill = "NULL";
/// In place of a name, it says that a file's column belongs to none of the table's.
inline constexpr const char* kNoColumn = "-";

/// What the user has said, where files cannot. Paths are in lower case.
struct MappingWishes {
  Parameters renamed;  ///< By the path in the file: the name that the table has for it.
  Parameters fills;    ///< By the path in the table.
  bool nulls_unplaced = false;
  bool reencodes = false;  ///< Parquet's newer encodings become those that Hive writes.
};

/// Matches by name, ignoring case, at every depth. What the table does not declare follows, unless the user dropped it.
/// The fields of a positional file must have been given their names.
ColumnMapping MapColumns(Container container, const Fields& stored, const Fields& declared,
                         const MappingWishes& wishes);

/// The columns of the file that the mapping makes of such a one.
Fields WrittenAs(const Fields& stored, const ColumnMapping& mapping);

/// One primitive value as a source that converts makes it. A timestamp that becomes microseconds is cut to them.
Result<Value> ConvertedCell(const Value& cell, const Type& stored, const ColumnSource& source);

/// Fails on a value that its new type cannot hold.
Result<Values> MappedRow(const Values& row, const Fields& stored, const ColumnMapping& mapping);

/// The path of a name that two columns of the new file would have; empty if there is none.
std::string NameTakenTwice(const ColumnMapping& mapping);

/// The paths of what the new file will lack.
Strings DroppedBy(const Fields& stored, const ColumnMapping& mapping);

/// Refuses a mapping that was not made for these columns.
Status CheckMappingFits(const Fields& stored, const ColumnMapping& mapping);

/// "id, amount <- _col2, note <- NULL, qty <- qty int as bigint".
std::string MappingWords(const Fields& stored, const ColumnMapping& mapping);

}  // namespace hivemend
