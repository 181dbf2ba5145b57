#pragma once

#include <cstdint>

namespace hivemend {

/// Where engines part ways on values that are spelt out. On clean values they all agree.
struct TextDialect {
  enum class Times : std::uint8_t {
    kJavaSql,  ///< java.sql's valueOf: a date has no time and a timestamp must have one. 02-30 runs on into March.
    kHive3,    ///< Either form is taken for the other.
    kHive4,
    kTrino,  ///< A date may have a time after it, and a timestamp a T.
  };
  /// How a JSON value of another kind than its column is read.
  enum class JsonReader : std::uint8_t { kHcatalog, kHive3, kHive4, kTrino };

  Times times = Times::kJavaSql;
  JsonReader json = JsonReader::kHcatalog;
  bool lone_point_is_zero = false;       ///< "." in an integer column.
  bool keeps_undecodable_binary = true;  ///< Text too short to be Base64 is taken as it is.
  int timestamp_digits = 9;
  bool rounds_timestamps = false;
};

}  // namespace hivemend
