#pragma once

#include <cstdint>

namespace hivemend {

/// Where engines part ways on values that are spelt out. On clean values they all agree.
struct TextDialect {
  enum class Times : std::uint8_t {
    kJavaSql,  ///< java.sql's valueOf: a date has no time, and 02-30 runs on into March.
    kLenient,  ///< A date may have a time after it, and a timestamp a T.
    kStrict,   ///< As kLenient, but the day must exist.
  };
  enum class Base64 : std::uint8_t {
    kLenient,       ///< Blanks are passed over, and text that decodes to nothing is taken as it is.
    kAlwaysDecode,  ///< As kLenient, but such text is empty.
    kStrict,
  };
  /// Whose code decodes an RCFile's cells. Hive 3 has Hive 2's.
  enum class RcReader : std::uint8_t { kHive1, kHive2, kHive4, kTrino, kPresto };

  Times times = Times::kJavaSql;
  Base64 base64 = Base64::kLenient;
  bool lone_point_is_zero = false;  ///< "." in an integer column.
  bool trims_decimals = false;
  RcReader rc_reader = RcReader::kHive2;
  bool prints_unset_decimal = false;   ///< A binary cell's decimal that does not fit is four zero bytes, and not NULL.
  bool spells_far_days = false;        ///< Those past the year 9999, as ISO 8601 does.
  bool overruns_varchar = false;       ///< It cuts a multi-byte char or varchar past the end of its field.
  bool unescapes_line_breaks = false;  ///< An escaped n or r.
  bool json_maps_fail = false;         ///< Those whose values are not nested.
  bool lenient_json = false;           ///< Makes something of a value of another kind, where the others fail.
  bool repeats_json_line = false;      ///< For a blank one, where the others fail.
  bool checks_json_kinds = false;      ///< An object in a string column fails, where the others return "{".
  bool pads_char = true;
  int timestamp_digits = 9;
  bool rounds_timestamps = false;

  bool HasOwnRcFileReader() const { return rc_reader >= RcReader::kTrino; }
};

}  // namespace hivemend
