#include "formats/text/merge.h"

#include <deque>

#include "base/compressor.h"
#include "base/hash.h"
#include "formats/text/lines.h"

namespace hivemend {
namespace {

/// Tells a file's rows from its header and footer.
class RowLines {
 public:
  explicit RowLines(const TextOptions& text) : text_(text) {}

  Status Read(const InputFile& file, Codec codec, const std::function<Status(std::string_view)>& take_row) {
    Status taken;
    HM_TRY(ReadLines(file, codec, [&](std::string_view line) {
      if (std::ssize(header) < text_.header_lines) {
        header.emplace_back(line);
      } else if (text_.footer_lines <= 0) {
        taken = take_row(line);
      } else if (footer.emplace_back(line); std::ssize(footer) > text_.footer_lines) {
        taken = take_row(footer.front());
        footer.pop_front();
      }
      return taken.has_value();
    }));
    return taken;
  }

  std::deque<std::string> header;
  std::deque<std::string> footer;

 private:
  const TextOptions& text_;
};

void CountRow(std::string_view line, RewrittenFile& file) {
  ++file.rows;
  file.checksum = Hash(line, file.checksum);
}

}  // namespace

Result<RewrittenFile> MergeLines(const MergeSources& sources, const TextOptions& text, Codec codec, NewFile& output) {
  constexpr std::size_t kPieceSize = std::size_t{768} << 10;
  HM_ASSIGN(Compressor compress, MakeCompressor(codec));
  std::string pending;
  const auto flush = [&] {
    return compress(std::exchange(pending, {})).and_then([&](const std::string& bytes) {
      return output.Append(bytes);
    });
  };
  const auto add = [&](const auto& lines) {
    for (const auto& line : lines) pending.append(line) += '\n';
  };
  RewrittenFile read;
  // Only a file with rows is sure to have a whole header and footer.
  std::deque<std::string> footer;
  for (std::size_t i = 0; i < sources.files.size(); ++i) {
    const std::uint64_t before = read.rows;
    RowLines lines(text);
    const auto take = [&](std::string_view row) {
      if (read.rows == 0) add(lines.header);
      add(std::array{row});
      CountRow(row, read);
      return pending.size() < kPieceSize ? Status() : flush();
    };
    HM_TRY(sources.With(i, [&](const InputFile& file) { return lines.Read(file, codec, take); }));
    if (read.rows == 0 && i + 1 == sources.files.size()) add(lines.header);
    if (read.rows > before || read.rows == 0) footer = std::move(lines.footer);
  }
  add(footer);
  if (!pending.empty()) HM_TRY(flush());
  HM_TRY(flush());

  RewrittenFile written;
  HM_TRY(RowLines(text).Read(output, codec, [&](std::string_view row) {
    CountRow(row, written);
    return Status();
  }));
  if (written.rows != read.rows || written.checksum != read.checksum)
    return FailsVerification("its lines are not those that were read");
  return written;
}

}  // namespace hivemend
