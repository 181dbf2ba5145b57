#include "formats/text/text.h"

#include <algorithm>
#include <deque>

#include "base/charset.h"
#include "base/unicode.h"
#include "formats/hadoop/hadoop_files.h"
#include "formats/text/line_judge.h"
#include "formats/text/lines.h"

namespace hivemend {
namespace {

/// Quoted ones count, so it is far above kMaxFields. It is asked before a line is split.
constexpr std::ptrdiff_t kMaxDelimiters = 5'000'000;
constexpr std::size_t kMostBytesSampled = std::size_t{16} << 20;

TextBytes JudgeBytes(std::string_view stored, std::string_view converted, const TextOptions& options) {
  if (std::ranges::all_of(stored, IsAscii)) return TextBytes::kPlain;
  if (options.charset.empty())
    return IsUtf8(stored) || IsUtf8(ReplaceAll(stored, options.field_delimiter, " ")) ? TextBytes::kPlain
                                                                                      : TextBytes::kInvalid;
  if (IsUtf8(stored)) return TextBytes::kUtf8UnderOtherCharset;
  return converted.contains("\uFFFD") ? TextBytes::kInvalid : TextBytes::kInDeclaredCharset;
}

/// The sink gets each line in UTF-8, and as it is stored.
Status ReadRecords(const InputFile& file, const FileTraits& traits, const TextOptions& options,
                   const std::function<bool(std::string_view line, std::string_view stored)>& sink) {
  Result<std::string> converted;
  const RecordSink take = [&](std::string_view line) {
    if (std::ssize(line) > kMaxDelimiters && std::ranges::count(line, options.field_delimiter[0]) > kMaxDelimiters) {
      converted = Unsupported("its lines have over {} fields", kMaxFields);
      return false;
    }
    if (options.charset.empty()) return sink(line, line);
    converted = ConvertToUtf8(line, options.charset);
    return converted && sink(*converted, line);
  };
  HM_TRY(traits.container == Container::kSequence ? ReadSequenceRecords(file, take)
                                                  : ReadLines(file, traits.codec, take));
  HM_TRY(converted);
  return {};
}

Result<std::unique_ptr<LineJudge>> JudgeFor(const Expectation& expected) {
  if (expected.format.serde == Serde::kRegex) return JudgeOfPattern(expected.format);
  return expected.format.IsJson() ? JudgeOfJson(expected.format) : JudgeOfDelimited(expected);
}

void NoteBytes(TextBytes bytes, FileFacts& facts) {
  facts.traits.bytes = std::max(facts.traits.bytes, bytes);
  if (bytes == TextBytes::kInvalid) ++facts.counts.lines_misencoded;
}

}  // namespace

std::span<const std::string> BodyOf(std::span<const std::string> lines, const TextOptions& options) {
  lines = lines.subspan(static_cast<std::size_t>(std::clamp<std::int64_t>(options.header_lines, 0, std::ssize(lines))));
  return lines.first(lines.size() -
                     static_cast<std::size_t>(std::clamp<std::int64_t>(options.footer_lines, 0, std::ssize(lines))));
}

Status DescribeLines(const InputFile& file, const Expectation& expected, SchemaCache& schemas, FileFacts& facts) {
  const TextOptions& text = expected.format.text;
  HM_ASSIGN(const std::unique_ptr<LineJudge> judge, JudgeFor(expected));
  Strings lines;
  std::size_t bytes = 0;
  HM_TRY(ReadRecords(file, facts.traits, text, [&](std::string_view line, std::string_view stored) {
    facts.counts.rows_exact =
        lines.size() < expected.lines && (bytes < kMostBytesSampled || expected.lines == SIZE_MAX);
    if (!facts.counts.rows_exact) return false;
    bytes += line.size();
    lines.emplace_back(line);
    NoteBytes(JudgeBytes(stored, line, text), facts);
    return true;
  }));
  facts.counts.rows = lines.size();
  HM_TRY(judge->Describe(lines, schemas, facts));
  for (const std::string& line : BodyOf(lines, text)) HM_TRY(judge->Tally(line, facts));
  facts.traits.ragged = facts.counts.lines_ragged > 0;
  return {};
}

Status JudgeEveryLine(const InputFile& file, const Expectation& expected, FileFacts& facts) {
  const TextOptions& text = expected.format.text;
  HM_ASSIGN(const std::unique_ptr<LineJudge> judge, JudgeFor(expected));
  facts.counts.lines_sampled = facts.counts.lines_ragged = facts.counts.lines_misencoded = 0;
  std::int64_t header_left = text.header_lines;
  std::deque<std::string> held_back;  // Lines that may turn out to be the footer.
  Status judged;
  HM_TRY(ReadRecords(file, facts.traits, text, [&](std::string_view line, std::string_view stored) {
    NoteBytes(JudgeBytes(stored, line, text), facts);
    if (header_left-- > 0) return true;
    held_back.emplace_back(line);
    if (std::ssize(held_back) <= text.footer_lines) return true;
    judged = judge->Tally(held_back.front(), facts);
    held_back.pop_front();
    return judged.has_value();
  }));
  facts.traits.ragged = facts.counts.lines_ragged > 0;
  return judged;
}

Status ReadLineRows(const InputFile& file, const FileFormat& format, const FileTraits& traits, const RowSink& sink) {
  const Expectation expected{format};
  HM_ASSIGN(const std::unique_ptr<LineJudge> judge, JudgeFor(expected));
  Status parsed;
  HM_TRY(ReadRecords(file, traits, format.text, [&](std::string_view line, std::string_view /*stored*/) {
    Result<std::optional<Values>> row = judge->RowOf(line, traits);
    if (!row) parsed = std::unexpected(row.error());
    return row && row->transform([&](Values& cells) { return sink(std::move(cells)); }).value_or(true);
  }));
  return parsed;
}

}  // namespace hivemend
