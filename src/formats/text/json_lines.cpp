#include <algorithm>
#include <unordered_set>

#include "base/charset.h"
#include "base/json.h"
#include "base/unicode.h"
#include "formats/text/line_judge.h"
#include "schema/delimited.h"

namespace hivemend {
namespace {

std::string_view WithoutLastComma(std::string_view text) {
  text = Trim(text);
  return text.ends_with(',') ? text.substr(0, text.size() - 1) : text;
}

/// Whether the lines start with a value that is indented over several of them.
bool StartsIndentedJson(std::span<const std::string> lines, bool is_whole_file) {
  const auto is_bracket = [](std::string_view line) { return Trim(line) == "[" || Trim(line).empty(); };
  while (!lines.empty() && is_bracket(lines[0])) lines = lines.subspan(1);
  if (lines.empty()) return false;
  constexpr std::size_t kMostLinesTried = 500;
  std::string text;
  for (const std::string& line : lines.first(std::min(lines.size(), kMostLinesTried))) {
    text += line + "\n";
    const std::string_view value = WithoutLastComma(text);
    if ((value.ends_with('}') || value.ends_with(']')) && Json::ParseAtMost(value, kMaxTextElements)) return true;
  }
  // A record that is longer than the sample.
  return (!is_whole_file || lines.size() > kMostLinesTried) && Trim(lines[0]) == "{" && lines.size() > 1 &&
         Trim(lines[1]).starts_with('"');
}

struct JsonLine {
  JsonLines form = JsonLines::kOneEach;
  Json record;  ///< The first; null if the line starts with none.
};

/// It fails as kInvalid for a record that is cut off.
Result<JsonLine> ParseJsonLine(std::string_view line) {
  constexpr int kMostEndsTried = 200;
  line = Trim(line);
  Result<Json> whole = Json::ParseAtMost(line, kMaxTextElements);
  if (whole && whole->IsObject()) return JsonLine{.record = *std::move(whole)};
  if (!whole && whole.error().kind == ErrorKind::kUnsupported) return std::unexpected(whole.error());
  if (!IsUtf8(line))
    return ConvertToUtf8(line, "UTF-8").and_then([](const std::string& text) {
      return IsUtf8(text) ? ParseJsonLine(text) : JsonLine{JsonLines::kNoRecord};
    });
  if (line == "[" || (whole && whole->IsArray())) return JsonLine{JsonLines::kInArray};
  if (!line.starts_with('{')) return JsonLine{JsonLines::kNoRecord};
  std::size_t end = line.find('}');
  for (int tried = 0; end != std::string_view::npos && tried < kMostEndsTried; ++tried, end = line.find('}', end + 1)) {
    if (Result<Json> first = Json::ParseAtMost(line.substr(0, end + 1), kMaxTextElements))
      return JsonLine{line.substr(end).contains('{') ? JsonLines::kSeveralEach : JsonLines::kTrailingText,
                      *std::move(first)};
  }
  if (line.ends_with('}')) return JsonLine{JsonLines::kLoose};
  return Invalid("a JSON record is cut off");
}

class JsonJudge : public LineJudge {
 public:
  explicit JsonJudge(const FileFormat& format) : format_(format) {}

  Status Describe(std::span<const std::string> first, SchemaCache& schemas, FileFacts& facts) override {
    FileSchema schema;
    std::unordered_set<std::string> seen;
    for (std::span<const std::string> rest = BodyOf(first, format_.text); !rest.empty(); rest = rest.subspan(1)) {
      const Result<JsonLine> line = ParseJsonLine(rest[0]);
      if (!line && line.error().kind == ErrorKind::kInvalid && StartsIndentedJson(rest, facts.counts.rows_exact)) {
        facts.traits.json_lines = JsonLines::kIndented;
        break;
      }
      if (!line) continue;
      for (const auto& [key, value] : line->record.Members()) {
        if (seen.insert(key).second) schema.columns.push_back({key, {.encoding = Encoding::kText}});
      }
      if (seen.size() > kMaxFields) return Unsupported("its lines have over {} keys", kMaxFields);
    }
    facts.traits.schema = schemas.Intern(std::move(schema));
    return {};
  }

  Status Tally(std::string_view text, FileFacts& facts) override {
    FileTraits& traits = facts.traits;
    ++facts.counts.lines_sampled;
    if (Trim(text).empty()) {
      traits.has_blank_lines = traits.has_blank_lines || format_.serde != Serde::kSparkJson;
      return {};
    }
    const Result<JsonLine> line = ParseJsonLine(text);
    const bool is_explained = format_.text.forgives_malformed || traits.json_lines >= JsonLines::kInArray;
    if (!line && (line.error().kind != ErrorKind::kInvalid || !is_explained))
      return Within(fmt::format("line {}", facts.counts.lines_sampled), line.error());
    traits.json_lines = std::max(traits.json_lines, line ? line->form : JsonLines::kNoRecord);
    return {};
  }

  Result<std::optional<Values>> RowOf(std::string_view text, const FileTraits& traits) override {
    if (format_.serde == Serde::kSparkJson && Trim(text).empty()) return std::nullopt;
    // HCatalog's serde parses its buffer, where the line before still lies.
    if (format_.serde == Serde::kJson && text.empty() && traits.has_blank_lines)
      return last_ ? Result<std::optional<Values>>(last_) : Unsupported("its first line is blank");
    const Result<JsonLine> line = ParseJsonLine(text);
    if (!line && line.error().kind != ErrorKind::kInvalid) return std::unexpected(line.error());
    const Fields& columns = traits.schema->columns;
    Values row(columns.size());
    if (!line) return row;
    for (const auto& [key, member] : line->record.Members()) {
      const auto column = std::ranges::find(columns, key, &Field::name);
      if (column != columns.end() && !member.IsNull())
        row[static_cast<std::size_t>(column - columns.begin())] = {member.DumpExactly()};
    }
    if (traits.has_blank_lines) last_ = row;
    return row;
  }

 private:
  const FileFormat& format_;
  std::optional<Values> last_;
};

}  // namespace

std::unique_ptr<LineJudge> JudgeOfJson(const FileFormat& format) { return std::make_unique<JsonJudge>(format); }

}  // namespace hivemend
