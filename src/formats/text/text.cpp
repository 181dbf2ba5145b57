#include "formats/text/text.h"

#include <algorithm>
#include <span>
#include <unordered_set>

#include "base/charset.h"
#include "base/hash.h"
#include "base/json.h"
#include "formats/hadoop/hadoop_files.h"
#include "formats/text/lines.h"
#include "schema/delimited.h"

namespace hivemend {
namespace {

constexpr std::size_t kMaxFields = 100'000;
/// Quoted ones count, so it is far above kMaxFields. It is asked before a line is split.
constexpr std::ptrdiff_t kMaxDelimiters = 5'000'000;
constexpr std::size_t kMostBytesSampled = std::size_t{16} << 20;

Status ReadRecords(const InputFile& file, const FileTraits& traits, const TextOptions& options,
                   const RecordSink& sink) {
  Result<std::string> converted;
  const RecordSink take = [&](std::string_view line) {
    if (std::ssize(line) > kMaxDelimiters && std::ranges::count(line, options.field_delimiter[0]) > kMaxDelimiters) {
      converted = Unsupported("its lines have over {} fields", kMaxFields);
      return false;
    }
    if (options.charset.empty()) return sink(line);
    converted = ConvertToUtf8(line, options.charset);
    return converted && sink(*converted);
  };
  HM_TRY(traits.container == Container::kSequence ? ReadSequenceRecords(file, take)
                                                  : ReadLines(file, traits.codec, take));
  HM_TRY(converted);
  return {};
}

Strings FieldsOf(std::string_view line, const FileFormat& format) {
  if (format.serde != Serde::kDelimited) return SplitCsv(line, format.text);
  const std::vector<std::string_view> fields = SplitDelimited(line, format.text.field_delimiter, format.text.escape);
  return {fields.begin(), fields.end()};
}

std::size_t FieldCount(std::string_view line, const FileFormat& format) {
  if (format.serde != Serde::kDelimited) return SplitCsv(line, format.text).size();
  return SplitDelimited(line, format.text.field_delimiter, format.text.escape).size();
}

/// The commonest count. Of equally common ones, the table's own or else the largest.
std::size_t UsualCount(const std::vector<std::size_t>& counts, std::size_t declared) {
  std::map<std::size_t, std::size_t> seen;
  for (const std::size_t count : counts) ++seen[count];
  const auto rank = [&](const auto& entry) { return std::tuple(entry.second, entry.first == declared, entry.first); };
  return seen.empty() ? declared : std::ranges::max_element(seen, {}, rank)->first;
}

/// Lines with a delimiter too many, and pairs of short lines that add up to one. Other short lines only leave
/// their last fields out, which writers do.
std::size_t CountRagged(const std::vector<std::size_t>& counts, std::size_t usual, std::size_t declared) {
  std::size_t ragged = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const bool broken =
        counts[i] < usual && i + 1 < counts.size() && counts[i] + counts[i + 1] == usual + 1 && counts[i + 1] < usual;
    const bool broken_in_last = counts[i] == 1 && usual > 2;
    if (counts[i] > std::max(usual, declared) || broken || broken_in_last) ++ragged;
  }
  return ragged;
}

bool RepeatsNames(const Strings& fields, const Fields& columns) {
  const auto simple = [](std::string_view name) {
    std::string letters = Lower(name);
    std::erase_if(letters, [](char c) { return c == '_' || !IsWordCharacter(c); });
    return letters;
  };
  Strings names = NamesOf(columns);
  std::ranges::transform(names, names.begin(), simple);
  std::ranges::sort(names);
  const auto matches = std::ranges::count_if(fields, [&](const std::string& field) {
    return !IsDigit(field[0]) && std::ranges::binary_search(names, simple(field));
  });
  return matches > 0 && matches * 3 >= std::ssize(fields) * 2 && (matches > 1 || columns.size() == 1);
}

std::string OtherDelimiter(std::span<const std::string> lines, std::size_t columns) {
  for (const char* candidate : {"\x01", "\t", ",", "|", ";", "||", "^A", "\\001", "\\t"}) {
    const auto fitting = std::ranges::count_if(lines, [&](const std::string& line) {
      return SplitDelimited(line, candidate, std::nullopt).size() == columns;
    });
    if (fitting > 0 && fitting * 5 >= std::ssize(lines) * 4) return candidate;
  }
  return "";
}

Status DescribeDelimited(const Strings& lines, const Expectation& expected, SchemaCache& schemas, FileFacts& facts) {
  const FileFormat& format = expected.format;
  const std::size_t declared = expected.columns != nullptr ? expected.columns->size() : 0;
  const auto header =
      static_cast<std::size_t>(std::clamp<std::int64_t>(format.text.header_lines, 0, std::ssize(lines)));
  std::span<const std::string> body = std::span(lines).subspan(header);
  const auto footer = static_cast<std::size_t>(std::clamp<std::int64_t>(format.text.footer_lines, 0, std::ssize(body)));
  body = body.first(body.size() - footer);
  std::vector<std::size_t> counts;
  for (const std::string& line : body) {
    if (!line.empty()) counts.push_back(FieldCount(line, format));
  }
  const std::size_t usual = UsualCount(counts, declared);
  if (usual > kMaxFields) return Unsupported("its lines have over {} fields", kMaxFields);
  facts.counts.lines_sampled = counts.size();
  facts.counts.lines_ragged = format.text.last_column_takes_rest ? 0 : CountRagged(counts, usual, declared);
  facts.traits.ragged = facts.counts.lines_ragged > 0;
  if (usual == 1 && declared > 1) facts.traits.other_delimiter = OtherDelimiter(body, declared);
  facts.traits.has_header =
      declared > 0 && !lines.empty() && RepeatsNames(FieldsOf(lines[0], format), *expected.columns);
  const auto make = [&] {
    return CachedSchema{std::make_shared<FileSchema>(PositionalSchema(usual, Encoding::kText))};
  };
  HM_ASSIGN(const CachedSchema* const schema, schemas.Get(Hash("fields", usual), make));
  facts.traits.schema = schema->schema;
  return {};
}

Result<Json> ParseObject(std::string_view line, std::uint64_t number) {
  Result<Json> object = Json::Parse(line);
  if (!object || !object->IsObject()) return Invalid("line {} is not a JSON object", number);
  return object;
}

Status DescribeJson(const Strings& lines, SchemaCache& schemas, FileFacts& facts) {
  Strings keys;
  std::unordered_set<std::string> seen;
  for (std::uint64_t number = 0; const std::string& line : lines) {
    ++number;
    if (Trim(line).empty()) continue;
    HM_ASSIGN(const Json object, ParseObject(line, number));
    for (const auto& [key, value] : object.Members()) {
      if (seen.insert(key).second) keys.push_back(key);
    }
    if (keys.size() > kMaxFields) return Unsupported("its lines have over {} keys", kMaxFields);
  }
  FileSchema schema;
  for (const std::string& key : keys) schema.columns.push_back({key, {.encoding = Encoding::kText}});
  facts.traits.schema = schemas.Intern(std::move(schema));
  return {};
}

}  // namespace

Status DescribeLines(const InputFile& file, const Expectation& expected, SchemaCache& schemas, FileFacts& facts) {
  Strings lines;
  std::size_t bytes = 0;
  HM_TRY(ReadRecords(file, facts.traits, expected.format.text, [&](std::string_view line) {
    facts.counts.rows_exact =
        lines.size() < expected.lines && (bytes < kMostBytesSampled || expected.lines == SIZE_MAX);
    bytes += line.size();
    if (facts.counts.rows_exact) lines.emplace_back(line);
    return facts.counts.rows_exact;
  }));
  facts.counts.rows = lines.size();
  return expected.format.IsJson() ? DescribeJson(lines, schemas, facts)
                                  : DescribeDelimited(lines, expected, schemas, facts);
}

Status ReadLineRows(const InputFile& file, const FileFormat& format, const FileTraits& traits, const RowSink& sink) {
  Status parsed;
  std::uint64_t number = 0;
  HM_TRY(ReadRecords(file, traits, format.text, [&](std::string_view line) {
    ++number;
    Values row;
    if (!format.IsJson()) {
      for (std::string& field : FieldsOf(line, format)) row.push_back({std::move(field)});
      return sink(std::move(row));
    }
    if (format.serde == Serde::kSparkJson && Trim(line).empty()) return true;
    const Result<Json> object = ParseObject(line, number);
    if (!object) {
      parsed = Unsupported("{}", object.error().message);  // Engines differ on such lines in ways not modelled.
      return false;
    }
    const Fields& columns = traits.schema->columns;
    row.resize(columns.size());
    for (const auto& [key, member] : object->Members()) {
      const auto column = std::ranges::find(columns, key, &Field::name);
      if (column != columns.end() && !member.IsNull())
        row[static_cast<std::size_t>(column - columns.begin())] = {member.DumpExactly()};
    }
    return sink(std::move(row));
  }));
  return parsed;
}

}  // namespace hivemend
