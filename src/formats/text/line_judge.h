#pragma once

#include <memory>
#include <span>

#include "formats/text/text.h"

namespace hivemend {

inline constexpr std::size_t kMaxFields = 100'000;

/// Judges the lines of one file, and turns them into rows. There is one for each way of splitting a line.
class LineJudge {
 public:
  virtual ~LineJudge() = default;

  /// Sets the schema, and what only the start of a file can show. `first` has the header lines.
  virtual Status Describe(std::span<const std::string> first, SchemaCache& schemas, FileFacts& facts) = 0;
  /// Counts what is odd about the next line, once the file has been described. Damage fails as kInvalid.
  virtual Status Tally(std::string_view line, FileFacts& facts) = 0;
  /// Nothing for a line that makes no row.
  virtual Result<std::optional<Values>> RowOf(std::string_view line, const FileTraits& traits) = 0;
};

std::unique_ptr<LineJudge> JudgeOfDelimited(const Expectation& expected);
std::unique_ptr<LineJudge> JudgeOfJson(const FileFormat& format);
Result<std::unique_ptr<LineJudge>> JudgeOfPattern(const FileFormat& format);

/// The lines between the declared header and footer.
std::span<const std::string> BodyOf(std::span<const std::string> lines, const TextOptions& options);

}  // namespace hivemend
