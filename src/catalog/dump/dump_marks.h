#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hivemend {

enum class DumpDialect : std::uint8_t { kUnknown, kMySql, kPostgreSql };

/// What a dump says of itself, mostly in comments. What it opens it must close again, which is how one that is cut
/// between two statements shows it.
struct DumpMarks {
  DumpDialect dialect = DumpDialect::kUnknown;
  bool header = false;
  bool saved_mode = false;
  bool locked_table = false;
  bool from_navicat = false;
  bool key_checks_off = false;
  bool has_opened = false;  ///< Anything that it must close again at its very end.
  std::string charset;
  std::optional<std::int64_t> made_at;

  void SeeComment(std::string_view comment);
  bool AnyOpen() const { return header || saved_mode || locked_table || (from_navicat && key_checks_off); }
};

}  // namespace hivemend
