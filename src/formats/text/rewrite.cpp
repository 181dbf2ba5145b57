#include <algorithm>

#include "base/compressor.h"
#include "base/hash.h"
#include "formats/text/lines.h"
#include "formats/text/text.h"
#include "model/delimited.h"

namespace hivemend {
namespace {

using Cells = std::vector<std::string_view>;

constexpr std::size_t kWrittenAtOnce = std::size_t{768} << 10;

/// Cuts lines into fields, as they are stored and as they are read.
class LineCutter {
 public:
  explicit LineCutter(const FileFormat& format) : text_(format.text), is_csv_(format.serde != Serde::kDelimited) {}

  /// False if a quotation is never closed.
  bool Cut(std::string_view line) {
    if (!is_csv_) {
      SplitDelimited(line, text_.field_delimiter, text_.escape, stored_);
      return true;
    }
    unquoted_ = SplitCsv(line, text_, &stored_);
    return unquoted_.size() == stored_.size();
  }

  const Cells& stored() const { return stored_; }

  /// CSV has no NULL, so there a missing field differs from every text.
  std::string_view Read(std::size_t field) const {
    if (field >= stored_.size()) return is_csv_ ? "\n" : std::string_view(text_.null_text);
    return is_csv_ ? unquoted_[field] : stored_[field];
  }

 private:
  const TextOptions& text_;
  bool is_csv_;
  Cells stored_;
  Strings unquoted_;
};

/// A checksum for each column, and one more for the fields past them.
struct LineSums {
  std::uint64_t lines = 0;
  std::vector<std::uint64_t> columns;

  void Add(const LineCutter& cutter, const std::vector<std::size_t>& fields, std::size_t width) {
    ++lines;
    columns.resize(fields.size() + 1);
    for (std::size_t i = 0; i < fields.size(); ++i) columns[i] = Hash(cutter.Read(fields[i]), columns[i]);
    for (std::size_t i = width; i < cutter.stored().size(); ++i)
      columns.back() = Hash(cutter.Read(i), columns.back() + lines);
  }
};

class LineRewriter {
 public:
  LineRewriter(const FileFormat& format, const Rewrite::Recipe& recipe) : format_(format), recipe_(recipe) {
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
    LineCutter cutter(format_);
    Status status;
    HM_TRY(ReadLines(source, codec, [&](std::string_view line) {
      status = cutter.Cut(line) ? AddLine(cutter.stored()) : Invalid("a quotation is never closed");
      if (!status) {
        status = Within(fmt::format("line {}", sums_.lines + 1), status.error());
        return false;
      }
      sums_.Add(cutter, fields_, recipe_.width);
      if (pending_.size() >= kWrittenAtOnce) status = flush();
      return status.has_value();
    }));
    HM_TRY(status);
    if (!pending_.empty()) HM_TRY(flush());
    return flush();
  }

  Result<RewrittenFile> Verify(const InputFile& output, Codec codec) const {
    std::vector<std::size_t> in_order;
    while (in_order.size() < fields_.size()) in_order.push_back(in_order.size());
    LineCutter cutter(format_);
    LineSums found;
    HM_TRY(ReadLines(output, codec, [&](std::string_view line) {
      const bool is_whole = cutter.Cut(line);
      if (is_whole) found.Add(cutter, in_order, in_order.size());
      return is_whole;
    }));
    if (found.lines != sums_.lines)
      return FailsVerification(fmt::format("it has {} lines for {}", found.lines, sums_.lines));
    RewrittenFile file{found.lines};
    for (std::size_t i = 0; i < found.columns.size(); ++i) {
      if (found.columns[i] != sums_.columns[i])
        return FailsVerification(
            fmt::format("{} would not read the same, as when a line ends in the escape character",
                        i < fields_.size() ? recipe_.mapping[i].name : "what follows the last column"));
      file.checksum = Hash("", file.checksum ^ found.columns[i]);
    }
    const std::int64_t skipped = std::max<std::int64_t>(format_.text.header_lines + format_.text.footer_lines, 0);
    file.rows -= std::min(file.rows, static_cast<std::uint64_t>(skipped));
    return file;
  }

 private:
  Status AddLine(const Cells& cells) {
    const std::string& delimiter = format_.text.field_delimiter;
    const std::size_t start = pending_.size();
    bool has_ended = false;
    for (const std::size_t field : fields_) {
      if (field >= cells.size() && format_.serde != Serde::kDelimited) {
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
  const Rewrite::Recipe& recipe_;
  std::vector<std::size_t> fields_;
  std::string pending_;
  LineSums sums_;
};

}  // namespace

Result<RewrittenFile> RewriteLines(const InputFile& source, const FileFormat& format, Codec codec,
                                   const Rewrite::Recipe& recipe, NewFile& output) {
  LineRewriter rewriter(format, recipe);
  HM_TRY(rewriter.Write(source, codec, output));
  return rewriter.Verify(output, codec);
}

}  // namespace hivemend
