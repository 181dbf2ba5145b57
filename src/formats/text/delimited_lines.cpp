#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/hash.h"
#include "base/wording.h"
#include "formats/text/line_judge.h"
#include "schema/delimited.h"
#include "schema/field_shapes.h"

namespace hivemend {
namespace {

constexpr std::size_t kLinesShaped = 10;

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

/// Whether the line has only distinct words, where the rows have numbers or times.
bool IsHeaderInOtherWords(const Strings& fields, std::string_view shapes, const Fields& columns,
                          const TextOptions& options) {
  if (fields.size() != shapes.size() || fields.size() < 2 ||
      std::set(fields.begin(), fields.end()).size() < fields.size())
    return false;
  int signs = 0;
  for (std::size_t i = fields[0].empty() ? 1 : 0; i < fields.size(); ++i) {  // pandas gives its index no name.
    const char shape = ShapeOfField(fields[i], options);
    if (shape != field_shape::kWords && (shape != field_shape::kCode || IsDigit(fields[i][0]))) return false;
    if (shape == field_shape::kWords && IsNumberOrTime(shapes[i]))
      signs += i < columns.size() && !columns[i].type.IsText() ? 2 : 1;
  }
  return signs >= 2;
}

/// Whether the line has numbers and times just where the rows have them.
bool LooksLikeRow(const Strings& fields, std::string_view shapes, const TextOptions& options) {
  bool has_any = false;
  for (std::size_t i = 0; fields.size() == shapes.size() && i < fields.size(); ++i) {
    const char shape = ShapeOfField(fields[i], options);
    if (shape == field_shape::kUnclear || !IsNumberOrTime(shapes[i])) continue;
    if (!IsNumberOrTime(shape)) return false;
    has_any = true;
  }
  return has_any;
}

bool SplitsInto(std::span<const std::string> lines, const std::string& delimiter, std::size_t fields) {
  const auto fitting = std::ranges::count_if(
      lines, [&](const std::string& line) { return SplitDelimited(line, delimiter, std::nullopt).size() == fields; });
  return fitting > 0 &&
         fitting * 5 >= std::ranges::count_if(lines, [](const std::string& line) { return !line.empty(); }) * 4;
}

/// The usual delimiters, and each run of signs in the line. One sign alone, such as @, is likelier part of a value.
Strings DelimitersToTry(std::string_view line) {
  constexpr std::size_t kMostTried = 32;
  Strings candidates{"\x01",  "\t",  ",",       "|",     ";",        "||",   "^A",
                     "\\001", "\\t", "\\u0001", "\\x01", "\xC3\xBE", "\xFE", "\uFF0C"};
  const auto is_sign = [](char c) { return !IsWordCharacter(c) && !std::string_view(" .-:/'\"()").contains(c); };
  for (const auto run : line | std::views::chunk_by([&](char a, char b) { return is_sign(a) == is_sign(b); })) {
    if (is_sign(run.front()) && (run.size() > 1 || std::string_view("~^\x1C\x1E\x1F").contains(run.front())) &&
        candidates.size() < kMostTried)
      AddOnce(candidates, std::string_view(run));
  }
  std::ranges::stable_sort(candidates, std::greater(), &std::string::size);  // ^|^ before the | within it.
  return candidates;
}

std::string OtherDelimiter(std::span<const std::string> lines, std::size_t usual, std::size_t columns,
                           const TextOptions& options) {
  if (lines.empty() || columns < 2) return "";
  if (!options.spelt_delimiter.empty() && SplitsInto(lines, options.spelt_delimiter, columns))
    return options.spelt_delimiter;
  // Otherwise a doubled delimiter could as well be empty fields.
  if (usual > 1 && (usual < 2 * columns - 1 || columns < 3)) return "";
  const Strings candidates = DelimitersToTry(lines[0]);
  for (const std::size_t fields : {columns, columns + 1, columns - 1}) {
    for (const std::string& candidate : candidates) {
      const bool is_plausible = usual == 1 ? fields > 2 || fields == columns
                                           : fields == columns && candidate.contains(options.field_delimiter);
      if (is_plausible && candidate != options.field_delimiter && SplitsInto(lines, candidate, fields))
        return candidate;
    }
  }
  return "";
}

/// Whether a CSV writer put quotes around values. One such string column alone may hold quotations.
bool IsQuoted(std::span<const Strings> lines, const Fields& columns, const TextOptions& options) {
  std::size_t quoted = 0;
  std::size_t bare = 0;
  std::size_t in_other_types = 0;
  for (const Strings& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      const char shape = ShapeOfField(line[i], options);
      // A delimiter within a value leaves a quote at only one end of each piece.
      if (line[i].size() > 1 && (line[i].starts_with('"') || line[i].ends_with('"'))) {
        ++quoted;
        if (line.size() == columns.size() && !columns[i].type.IsText() && !columns[i].type.IsNested()) ++in_other_types;
      } else if (shape == field_shape::kWords || shape == field_shape::kCode) {
        ++bare;
      }
    }
  }
  const bool opens_any =
      std::ranges::any_of(lines | std::views::join, [](const std::string& each) { return each.starts_with('"'); });
  return opens_any &&
         (in_other_types * 2 > lines.size() || (quoted > lines.size() && quoted > 2 && bare * 10 <= quoted));
}

class DelimitedJudge : public LineJudge {
 public:
  explicit DelimitedJudge(const Expectation& expected)
      : format_(expected.format), columns_(expected.columns != nullptr ? *expected.columns : none_) {}

  Status Describe(std::span<const std::string> first, SchemaCache& schemas, FileFacts& facts) override {
    const std::span<const std::string> body = BodyOf(first, format_.text);
    std::vector<std::size_t> counts;
    for (const std::string& line : body) {
      if (!line.empty()) counts.push_back(FieldCount(line, format_));
    }
    const std::size_t usual = UsualCount(counts, columns_.size());
    if (usual > kMaxFields) return Unsupported("its lines have over {} fields", kMaxFields);
    const auto make = [&] {
      return CachedSchema{std::make_shared<FileSchema>(PositionalSchema(usual, Encoding::kText))};
    };
    HM_ASSIGN(const CachedSchema* const schema, schemas.Get(Hash("fields", usual), make));
    facts.traits.schema = schema->schema;
    if (columns_.empty() || first.empty()) return {};
    facts.traits.other_delimiter = OtherDelimiter(body, usual, columns_.size(), format_.text);
    facts.traits.has_header = RepeatsNames(FieldsOf(first[0], format_), columns_);
    if (facts.traits.other_delimiter.empty() && !body.empty()) DescribeValues(first, body, usual, facts);
    return {};
  }

  /// Ragged are lines with a delimiter too many, and pairs of short lines that add up to one. Other short lines only
  /// leave their last fields out, which writers do.
  Status Tally(std::string_view line, FileFacts& facts) override {
    const std::size_t usual = facts.traits.schema->columns.size();
    if (line.empty()) {
      facts.traits.has_blank_lines = facts.traits.has_blank_lines || (usual > 1 && format_.serde != Serde::kSparkCsv);
      return {};
    }
    HM_TRY(CheckElements(line));
    const std::size_t count = FieldCount(line, format_);
    const std::size_t before = std::exchange(last_count_, count);
    const bool completes_last = before > 0 && before < usual && count < usual && before + count == usual + 1;
    const bool is_long = count > std::max(usual, columns_.size());
    ++facts.counts.lines_sampled;
    if (!format_.text.last_column_takes_rest &&
        (is_long || completes_last || (count == 1 && usual > 2) || LeavesQuoteOpen(line)))
      ++facts.counts.lines_ragged;
    if (count > columns_.size() && format_.serde == Serde::kDelimited && QuotesItsDelimiters(line))
      facts.traits.quoted = true;
    return {};
  }

  Result<std::optional<Values>> RowOf(std::string_view line, const FileTraits& /*traits*/) override {
    if (line.empty() && format_.serde == Serde::kSparkCsv) return std::nullopt;
    HM_TRY(CheckElements(line));
    Values row;
    if (line.empty() && format_.serde == Serde::kOpenCsv) return row;
    for (std::string& field : FieldsOf(line, format_)) row.push_back({std::move(field)});
    return row;
  }

 private:
  Status CheckElements(std::string_view line) const {
    if (line.size() < kMaxTextElements) return {};
    const std::string delimiters = format_.text.field_delimiter + format_.text.nested_delimiters;
    const auto count = std::ranges::count_if(line, [&](char c) { return delimiters.contains(c); });
    return std::cmp_less(count, kMaxTextElements)
               ? Status()
               : Unsupported("a line has over {} fields and elements", Grouped(kMaxTextElements));
  }

  void DescribeValues(std::span<const std::string> first, std::span<const std::string> body, std::size_t usual,
                      FileFacts& facts) const {
    const TextOptions& text = format_.text;
    const bool skips_header = body.data() != first.data();
    std::vector<Strings> lines;
    for (const std::string& line : body | std::views::take(kLinesShaped)) lines.push_back(FieldsOf(line, format_));
    const std::span<const Strings> rows = std::span(lines).subspan(skips_header ? 0 : 1);
    const std::string shapes = FieldShapes(rows, usual, text);
    FileTraits& traits = facts.traits;
    traits.has_other_header = !skips_header && !traits.has_header && rows.size() > 1 &&
                              IsHeaderInOtherWords(lines[0], shapes, columns_, text);
    traits.lacks_header =
        skips_header && !traits.has_header &&
        LooksLikeRow(FieldsOf(first[static_cast<std::size_t>(text.header_lines) - 1], format_), shapes, text);
    traits.quoted = format_.serde == Serde::kDelimited && IsQuoted(lines, columns_, text);
    facts.field_shapes = rows.empty() && !traits.has_header ? FieldShapes(lines, usual, text) : shapes;
  }

  /// A quoted value does not go on in the next line: the serde drops the field.
  bool LeavesQuoteOpen(std::string_view line) const {
    if (format_.serde == Serde::kDelimited || !line.contains(format_.text.quote)) return false;
    std::vector<std::string_view> stored;
    return SplitCsv(line, format_.text, &stored).size() < stored.size();
  }

  bool QuotesItsDelimiters(std::string_view line) const {
    const std::string& delimiter = format_.text.field_delimiter;
    return delimiter.size() == 1 && (line.starts_with('"') || line.contains(delimiter + '"')) &&
           !line.contains("\":") && SplitCsv(line, format_.text).size() == columns_.size();
  }

  const Fields none_;
  const FileFormat& format_;
  const Fields& columns_;
  std::size_t last_count_ = 0;
};

}  // namespace

std::unique_ptr<LineJudge> JudgeOfDelimited(const Expectation& expected) {
  return std::make_unique<DelimitedJudge>(expected);
}

}  // namespace hivemend
