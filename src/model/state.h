#pragma once

#include "base/json.h"
#include "model/table.h"

namespace hivemend {

/// What is recorded of one thing that a step can change, as named fields of text. Empty when the thing does not exist.
/// Plans and journals store these names: docs/stored-formats.md lists them.
using State = Parameters;

namespace state {
inline constexpr const char* kExists = "exists";
inline constexpr const char* kCreated = "created";
inline constexpr const char* kType = "type";
inline constexpr const char* kOwner = "owner";
inline constexpr const char* kColumns = "columns";
inline constexpr const char* kKeys = "keys";
inline constexpr const char* kLocation = "location";
inline constexpr const char* kManagedLocation = "managed_location";  ///< Of a database.
inline constexpr const char* kInputFormat = "input_format";
inline constexpr const char* kSerde = "serde";
inline constexpr const char* kBuckets = "buckets";
inline constexpr const char* kOutputFormat = "output_format";
inline constexpr const char* kPath = "serde:path";
inline constexpr const char* kAccuracy = "parameter:COLUMN_STATS_ACCURATE";
inline constexpr const char* kDdlTime = "parameter:transient_lastDdlTime";
inline constexpr const char* kLock = "parameter:hivemend.lock";
inline constexpr const char* kInCutover = "parameter:hivemend.switching";  ///< While its files are old and new.
inline constexpr const char* kPointer = "parameter:metadata_location";
inline constexpr const char* kViewText = "view_text";
// Of a table that is being renamed: its full name, and its other name if some table has that.
inline constexpr const char* kName = "name";
inline constexpr const char* kNamesake = "namesake";
// Of files that are being moved.
inline constexpr const char* kPlace = "place";
inline constexpr const char* kListing = "listing";
inline constexpr const char* kFirstListing = "first_listing";  ///< Before earlier steps took some of it away.
inline constexpr const char* kVersion = "version";             ///< An object's, which the store sets anew for a copy.
inline constexpr const char* kTarget = "target";               ///< Only while something is at both ends.
inline constexpr const char* kCopied = "copied";               ///< Those two are the same object.
// Of a file that is being rewritten.
inline constexpr const char* kSource = "source";            ///< The old file's size and version.
inline constexpr const char* kReplacement = "replacement";  ///< The same of the new one.
inline constexpr const char* kMerged = "merged";            ///< The sources of the other files in it, by name, as JSON.
inline constexpr const char* kRows = "rows";
inline constexpr const char* kChecksum = "checksum";
// These two and statistics are in the back end's own form, which only it can put back.
inline constexpr const char* kGrants = "grants";
inline constexpr const char* kRecord = "record";
// Prefixes.
inline constexpr const char* kParameter = "parameter:";
inline constexpr const char* kSerdeParameter = "serde:";
inline constexpr const char* kStatistics = "statistics:";
inline constexpr const char* kSkewed = "skewed:";      ///< Then the values, which have a directory of their own.
inline constexpr const char* kResource = "resource:";  ///< Of a database: then a function's name, a dot and a number.
}  // namespace state

/// One thing's way from a state to another. The item is a partition's name, or empty for the table.
struct Transition {
  std::string item;
  State from;
  State to;

  /// The fields that differ.
  Strings Changed() const;
};

/// Whether a field's name only says whose location it holds.
inline bool NamesOwnerOfPlace(std::string_view field) {
  return field.starts_with(state::kSkewed) || field.starts_with(state::kResource);
}
/// The value, if the field is there.
std::optional<std::string_view> FieldOf(const State& state, std::string_view field);
/// The fields that start with a prefix, without it.
Parameters FieldsUnder(const State& state, std::string_view prefix);
/// Gives these fields the values that they have in `values`, and removes those that it lacks.
State Patched(State state, const Strings& fields, const State& values);
std::string SerdeField(std::string_view key);

/// A member of such a column: what its back end keeps beside it, in a form of its own. It makes no two lists differ.
inline constexpr const char* kColumnExtras = "extras";

/// One column within the field `columns` or `keys`.
Json ColumnJson(std::string_view name, std::string_view type, std::optional<std::string_view> comment,
                std::int64_t index, std::size_t position);
std::string ColumnsField(const std::vector<ColumnRecord>& columns);
std::vector<ColumnRecord> ColumnsIn(std::string_view field);

/// The columns whose statistics mean nothing under the second list: those that go, and those that change type.
Strings ColumnsInvalidated(const std::vector<ColumnRecord>& before, const std::vector<ColumnRecord>& after);

/// As a check read them, less secrets.
State StateOf(const StorageDescriptor& storage);
State StateOf(const Table& table);
/// Writes the fields that bear on reading into the model's own values.
void Restate(StorageDescriptor& storage, const State& state);
void Restate(Table& table, const State& state);

/// Whether two values mean the same, though a database has spelt one in its own way.
bool SameValue(std::string_view field, std::optional<std::string_view> a, std::optional<std::string_view> b);
/// Whether ordinary writes and ANALYZE change a field, so that a change in it is no conflict.
bool IsStatistic(std::string_view field);
/// Whether servers and engines stamp a field in passing.
bool IsStamp(std::string_view field);
/// Whether a field decides how files are found or read.
bool BearsOnReading(std::string_view field);
bool HoldsSecret(std::string_view field, std::string_view value);
/// A field's name for people: "parameter numRows".
std::string FieldWords(std::string_view field);
/// A value for people, on one line and without secrets.
std::string ValueWords(std::string_view field, std::optional<std::string_view> value);

/// Column lists are JSON lists, and the rest is text.
Json ToJson(const State& state);
State StateFromJson(const Json& json);

}  // namespace hivemend
