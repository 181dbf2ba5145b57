#include "catalog/dump/dump_lexer.h"

#include "base/text.h"
#include "base/wording.h"

namespace hivemend {
namespace {

using Kind = DumpToken::Kind;

constexpr std::size_t kCommentShown = 200;

void AppendEscaped(char c, std::string& text) {
  switch (c) {
    case '0': text += '\0'; break;
    case 'b': text += '\b'; break;
    case 'n': text += '\n'; break;
    case 'r': text += '\r'; break;
    case 't': text += '\t'; break;
    case 'Z': text += '\x1A'; break;
    case '%':
    case '_': text += '\\'; [[fallthrough]];  // MySQL keeps these two for LIKE.
    default: text += c;
  }
}

}  // namespace

bool DumpToken::Is(std::string_view keyword) const { return kind == Kind::kWord && EqualsIgnoringCase(text, keyword); }

DumpLexer::DumpLexer(ByteSource source, DumpMarks& marks) : stream_(std::move(source)), marks_(marks) {}

void DumpLexer::Stop(Error error) {
  if (!failure_) failure_ = std::move(error);
  window_ = {};
  at_ = 0;
}

bool DumpLexer::Refill(std::size_t wanted) {
  if (failure_) return false;
  stream_.Skip(std::exchange(at_, 0));
  const Result<std::string_view> bytes = stream_.Peek(wanted);
  window_ = bytes.value_or("");
  if (!bytes) Stop(bytes.error());
  return window_.size() >= wanted;
}

std::optional<std::string> DumpLexer::TakeLine() {
  if (Peek() == kEndOfInput) return std::nullopt;
  std::string text;
  while (Peek() != kEndOfInput) {
    const char c = Take();
    if (c == '\n' || (c == '\r' && Peek() != '\n')) break;
    if (text.size() < kCommentShown) text += c;
  }
  return std::string(Trim(text));
}

bool DumpLexer::TakeWholeLine(std::string& text) {
  text.clear();
  if (AtEnd()) return false;
  while (!AtEnd()) {
    const char c = Take();
    if (c == '\n' || (c == '\r' && Peek() != '\n')) break;
    if (c != '\r') text += c;
    if (text.size() > ByteStream::kMaxRecord)
      Stop({ErrorKind::kUnsupported, "a row is longer than " + ByteSize(ByteStream::kMaxRecord)});
  }
  return true;
}

/// Only the bodies of functions are quoted so.
void DumpLexer::SkipDollarQuoted(const std::string& tag) {
  for (std::string recent; !recent.ends_with(tag); recent += Take()) {
    if (AtEnd()) return Stop({ErrorKind::kInvalid, "the dump is cut off inside a stored routine"});
    if (recent.size() > 2 * tag.size()) recent.erase(0, tag.size());
  }
}

void DumpLexer::SkipBlockComment() {
  std::string text;
  at_ += 2;
  while (Peek() != '*' || Peek(1) != '/') {
    if (Peek() == kEndOfInput) return Stop({ErrorKind::kInvalid, "the dump is cut off inside a comment"});
    if (const char c = Take(); text.size() < kCommentShown) text += c;
  }
  at_ += 2;
  marks_.SeeComment(text);
}

void DumpLexer::SkipBlanksAndComments() {
  for (int c = Peek(); c != kEndOfInput; c = Peek()) {
    if (IsSpace(static_cast<char>(c))) {
      if (Take() == '\r' && Peek() == '\n') crlf_ = true;
    } else if ((c == '#' && !IsPostgreSql()) || (c == '-' && Peek(1) == '-')) {
      marks_.SeeComment(TakeLine().value_or(""));
    } else if (c == '/' && Peek(1) == '*') {
      SkipBlockComment();
    } else {
      return;
    }
  }
}

void DumpLexer::ReadQuoted(std::string& text, bool escapes) {
  const char quote = Take();
  const std::uint64_t opened = line_;
  while (Peek() != kEndOfInput) {
    const char c = Take();
    if (c == '\r' && crlf_ && Peek() == '\n') continue;
    if (c == '\\' && escapes && Peek() != kEndOfInput) {
      AppendEscaped(Take(), text);
    } else if (c != quote) {
      text += c;
    } else if (Peek() == quote) {
      text += Take();
    } else {
      return;
    }
    if (text.size() > ByteStream::kMaxRecord) {
      return Stop({ErrorKind::kUnsupported, "a value is longer than " + ByteSize(ByteStream::kMaxRecord)});
    }
  }
  Stop({ErrorKind::kInvalid, fmt::format("the dump is cut off inside a string that began on line {}", opened)});
}

void DumpLexer::ReadWord(DumpToken& token) {
  std::string& text = token.text;
  text += Take();
  const bool number = IsDigit(text[0]) || text[0] == '-';
  for (int next = Peek(); next != kEndOfInput && text.size() < ByteStream::kMaxRecord; next = Peek()) {
    const char c = static_cast<char>(next);
    const bool exponent_sign = (c == '-' || c == '+') && (text.back() == 'e' || text.back() == 'E');
    if (!IsWordCharacter(c) && (!number || (c != '.' && !exponent_sign))) break;
    text += Take();
    if (c == '$' && text[0] == '$') break;
  }
  token.kind = number ? Kind::kNumber : Kind::kWord;
  if (text.starts_with("0x")) token = {Kind::kBytes, DecodeHex(std::string_view(text).substr(2))};
  if (IsPostgreSql() && text.starts_with('$') && text.ends_with('$') && text.size() > 1) return SkipDollarQuoted(text);
  if (token.Is("e") && Peek() == '\'') {
    token = {Kind::kString};
    return ReadQuoted(token.text, true);
  }
  if (token.kind != Kind::kWord || Peek() != '\'' || (!token.Is("x") && !token.Is("b"))) return;
  std::string digits;
  ReadQuoted(digits, false);
  token = token.Is("x") ? DumpToken{Kind::kBytes, DecodeHex(digits)}
                        : DumpToken{Kind::kNumber, digits.contains('1') ? "1" : "0"};
}

void DumpLexer::Next(DumpToken& token) {
  SkipBlanksAndComments();
  token.text.clear();
  const int next = Peek();
  const char c = static_cast<char>(next);
  if (next == kEndOfInput) {
    token.kind = Kind::kEnd;
  } else if (c == '\'' || c == '"' || c == '`') {
    token.kind = c == '`' ? Kind::kQuotedName : Kind::kString;
    ReadQuoted(token.text, c != '`' && !IsPostgreSql());
  } else if (IsWordCharacter(c) || c == '-') {
    ReadWord(token);
  } else {
    token.kind = Kind::kSymbol;
    token.text = Take();
  }
  if (failure_) token.kind = Kind::kEnd;
}

}  // namespace hivemend
