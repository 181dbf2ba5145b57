#include <algorithm>

#include "base/compressor.h"
#include "base/wording.h"
#include "formats/text/lines.h"
#include "formats/text/text.h"
#include "formats/text/verify.h"
#include "schema/delimited.h"

namespace hivemend {
namespace {

using Cells = std::vector<std::string_view>;

constexpr std::size_t kWrittenAtOnce = std::size_t{768} << 10;

bool HasOddQuotes(std::string_view cell) { return std::ranges::count(cell, '"') % 2 == 1; }

/// Whether the line looks like quoted CSV that the delimiter, or the line's end, cuts within a value.
bool CutsQuotedValue(const Cells& cells) {
  const auto open =
      std::ranges::find_if(cells, [](std::string_view cell) { return cell.starts_with('"') && HasOddQuotes(cell); });
  return open != cells.end() &&
         (open + 1 == cells.end() || std::any_of(open + 1, cells.end(), [](std::string_view cell) {
            return cell.ends_with('"') && HasOddQuotes(cell);
          }));
}

class LineRewriter {
 public:
  LineRewriter(const FileFormat& format, std::size_t usual_fields, const RewriteRecipe& recipe)
      : format_(format), is_csv_(format.serde != Serde::kDelimited), usual_fields_(usual_fields), recipe_(recipe) {
    for (const ColumnSource& source : recipe.mapping) fields_.push_back(source.from.value_or(SIZE_MAX));
  }

  Status Write(const InputFile& source, Codec codec, NewFile& output) {
    HM_ASSIGN(Compressor compress, MakeCompressor(codec));
    const auto flush = [&] {
      Status appended =
          codec == Codec::kNone
              ? output.Append(pending_)
              : compress(pending_).and_then([&](const std::string& bytes) { return output.Append(bytes); });
      pending_.clear();
      return appended;
    };
    Status status;
    HM_TRY(ReadLines(source, codec, [&](std::string_view line) {
      ++lines_;
      status = is_csv_ ? AddCsvLine(line) : AddDelimitedLine(line);
      if (!status) status = Within(fmt::format("line {}", lines_), status.error());
      if (status) status = CheckShape(line);
      if (!status) return false;
      if (pending_.size() >= kWrittenAtOnce) status = flush();
      return status.has_value();
    }));
    HM_TRY(status);
    if (!pending_.empty()) HM_TRY(flush());
    return flush();
  }

 private:
  /// A line of another shape is a value with a delimiter or a line break in it, or is in another order. Only the
  /// header, the footer and blank lines may differ.
  Status CheckShape(std::string_view line) {
    const bool is_cut = !is_csv_ && format_.text.field_delimiter != "\x01" && CutsQuotedValue(cells_);
    if (!odd_line_ && lines_ > format_.text.header_lines && !line.empty() && (is_cut || cells_.size() != usual_fields_))
      odd_line_ = {lines_, is_cut ? "has a quoted value, which the table's serde cuts apart"
                                  : fmt::format("has {}, where the first lines have {}", Count(cells_.size(), "field"),
                                                usual_fields_)};
    if (!odd_line_ || lines_ - odd_line_->first < format_.text.footer_lines) return {};
    return Invalid("line {} {}, so its fields cannot be moved safely; fix that line", odd_line_->first,
                   odd_line_->second);
  }

  Status AddDelimitedLine(std::string_view line) {
    SplitDelimited(line, format_.text.field_delimiter, format_.text.escape, cells_);
    return AddLine(cells_);
  }

  /// OpenCSV reads a stray quote by its place in the line.
  Status AddCsvLine(std::string_view line) {
    const Strings values = SplitCsv(line, format_.text, &cells_);
    if (values.size() != cells_.size()) return Invalid("a quotation is never closed");
    const std::size_t start = pending_.size();
    HM_TRY(AddLine(cells_));
    const Strings moved = SplitCsv(std::string_view(pending_).substr(start, pending_.size() - start - 1), format_.text);
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      if (fields_[i] < values.size() && (i >= moved.size() || moved[i] != values[fields_[i]]))
        return Invalid("{} has a stray quote, and would not read the same in its new place", recipe_.mapping[i].name);
    }
    return {};
  }

  Status AddLine(const Cells& cells) {
    const std::string& delimiter = format_.text.field_delimiter;
    const std::size_t start = pending_.size();
    bool has_ended = false;
    for (const std::size_t field : fields_) {
      if (field >= cells.size() && is_csv_) {
        has_ended = true;
        continue;
      }
      if (has_ended) return Invalid("it lacks a field, and CSV has no NULL to put before the next one");
      pending_.append(field < cells.size() ? cells[field] : format_.text.null_text).append(delimiter);
    }
    for (std::size_t field = recipe_.width; field < cells.size(); ++field)
      pending_.append(cells[field]).append(delimiter);
    if (pending_.size() > start) pending_.resize(pending_.size() - delimiter.size());
    pending_ += '\n';
    return {};
  }

  const FileFormat& format_;
  bool is_csv_;
  std::size_t usual_fields_;
  const RewriteRecipe& recipe_;
  std::vector<std::size_t> fields_;
  std::string pending_;
  Cells cells_;
  std::int64_t lines_ = 0;
  std::optional<std::pair<std::int64_t, std::string>> odd_line_;  ///< The first, which may yet prove to be the footer.
};

}  // namespace

Result<RewrittenFile> RewriteLines(const InputFile& source, const FileFormat& format, const FileTraits& traits,
                                   const RewriteRecipe& recipe, NewFile& output) {
  HM_TRY(LineRewriter(format, traits.schema->columns.size(), recipe).Write(source, traits.codec, output));
  return VerifyLines(source, output, format, traits.codec, recipe);
}

}  // namespace hivemend
