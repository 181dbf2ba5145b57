#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/byte_stream.h"
#include "catalog/dump/dump_marks.h"

namespace hivemend {

struct DumpToken {
  enum class Kind : std::uint8_t { kEnd, kWord, kQuotedName, kString, kNumber, kBytes, kSymbol };

  Kind kind = Kind::kEnd;
  std::string text;  ///< Unescaped. A bit literal is a kNumber, a hexadecimal one kBytes.

  bool Is(char symbol) const { return kind == Kind::kSymbol && text[0] == symbol; }
  bool Is(std::string_view keyword) const;
};

/// Cuts MySQL's or PostgreSQL's SQL into tokens as it streams by.
class DumpLexer {
 public:
  /// `marks` is shown the start of each comment, and gives the dialect.
  DumpLexer(ByteSource source, DumpMarks& marks);

  /// Gives kEnd at the end, and after a failure.
  void Next(DumpToken& token);
  /// The start of the rest of the line, trimmed; nothing at the end of the dump.
  std::optional<std::string> TakeLine();
  /// The rest of the line as it is, without its end. False at the end of the dump.
  bool TakeWholeLine(std::string& text);
  bool AtEnd() { return Peek() == kEndOfInput; }

  std::uint64_t line() const { return line_; }
  const std::optional<Error>& failure() const { return failure_; }

 private:
  static constexpr int kEndOfInput = -1;

  bool Refill(std::size_t wanted);
  int Peek(std::size_t ahead = 0) {
    if (at_ + ahead >= window_.size() && !Refill(ahead + 1)) return kEndOfInput;
    return static_cast<unsigned char>(window_[at_ + ahead]);
  }
  char Take() {
    line_ += window_[at_] == '\n' ? 1 : 0;
    return window_[at_++];
  }
  void SkipBlanksAndComments();
  void SkipBlockComment();
  void ReadQuoted(std::string& text, bool escapes);
  void SkipDollarQuoted(const std::string& tag);
  bool IsPostgreSql() const { return marks_.dialect == DumpDialect::kPostgreSql; }
  void ReadWord(DumpToken& token);
  void Stop(Error error);

  ByteStream stream_;
  DumpMarks& marks_;
  std::string_view window_;
  std::size_t at_ = 0;
  std::uint64_t line_ = 1;
  bool crlf_ = false;  ///< An editor that changed the line ends changed those inside strings too.
  std::optional<Error> failure_;
};

}  // namespace hivemend
