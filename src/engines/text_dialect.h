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

  Times times = Times::kJavaSql;
  Base64 base64 = Base64::kLenient;
  bool lone_point_is_zero = false;  ///< "." in an integer column.
  bool trims_decimals = false;
  bool own_rcfile_reader = false;      ///< Not Hive's, and stricter about cells.
  bool cuts_binary_cells = true;       ///< To a varchar's length.
  bool overruns_varchar = false;       ///< Trino's text reader cuts a multi-byte value past the end of its field.
  bool unescapes_line_breaks = false;  ///< An escaped n or r.
  bool json_maps_fail = false;         ///< Those whose values are not nested.
  bool lenient_json = false;           ///< Makes something of a value of another kind, where the others fail.
  bool pads_char = true;
  int timestamp_digits = 9;
  bool rounds_timestamps = false;
};

}  // namespace hivemend
