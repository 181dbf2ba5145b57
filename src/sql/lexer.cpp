#include "sql/lexer.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "base/wording.h"

namespace hivemend {
namespace {

constexpr std::size_t kLongestPlaceholder = 1000;
constexpr const char* kUnclosedQuote = "this quote is never closed";
constexpr auto kWideBlanks = std::to_array<std::string_view>({"\u3000", "\u00A0", "\uFEFF", "\u200B"});
constexpr auto kWideMarks = std::to_array<std::string_view>({"；", "，", "（", "）", "‘", "’", "“", "”"});

/// Commands that the shells cut at the semicolon and never parse.
constexpr auto kRawCommands =
    std::to_array<std::string_view>({"set", "reset", "add", "dfs", "source", "list", "compile"});

template <typename List>
std::size_t LengthOfAny(const List& prefixes, std::string_view text) {
  for (const std::string_view prefix : prefixes) {
    if (text.starts_with(prefix)) return prefix.size();
  }
  return 0;
}

std::size_t LengthThrough(std::string_view text, std::string_view closing) {
  const std::size_t found = text.substr(0, kLongestPlaceholder).find(closing, 2);
  return found == std::string_view::npos ? 0 : found + closing.size();
}

/// Digits with an optional point and exponent.
std::size_t NumberLength(std::string_view text) {
  std::size_t at = 0;
  const auto digits = [&] {
    while (at < text.size() && IsDigit(text[at])) ++at;
  };
  digits();
  if (at < text.size() && text[at] == '.') {
    ++at;
    digits();
  }
  if (at + 1 < text.size() && (text[at] == 'e' || text[at] == 'E')) {
    const std::size_t first = at + (text[at + 1] == '-' || text[at + 1] == '+' ? 2 : 1);
    if (first < text.size() && IsDigit(text[first])) at = first;
    digits();
  }
  return at;
}

/// Appends what the escape after a backslash stands for, and returns its length.
std::size_t AppendEscape(std::string& out, std::string_view rest) {
  const auto is_octal = [](char c) { return c >= '0' && c <= '7'; };
  if (rest.size() >= 3 && rest[0] <= '1' && std::ranges::all_of(rest.substr(0, 3), is_octal)) {
    out += static_cast<char>((rest[0] - '0') * 64 + (rest[1] - '0') * 8 + (rest[2] - '0'));
    return 3;
  }
  if (rest.size() >= 5 && rest[0] == 'u') {
    const std::optional<char> high = ParseHexByte(rest.substr(1, 2));
    const std::optional<char> low = ParseHexByte(rest.substr(3, 2));
    if (high && low) {
      AppendUtf8(out, static_cast<unsigned char>(*high) * 256U + static_cast<unsigned char>(*low));
      return 5;
    }
  }
  constexpr std::string_view kLetters = "0bnrtZ";
  constexpr std::array kMeanings{'\0', '\b', '\n', '\r', '\t', '\x1A'};
  const std::size_t known = kLetters.find(rest[0]);
  if (rest[0] == '%' || rest[0] == '_') out += '\\';
  out += known == std::string_view::npos ? rest[0] : kMeanings.at(known);
  return 1;
}

}  // namespace

std::size_t PlaceholderLength(std::string_view text) {
  if (text.starts_with("{{")) return LengthThrough(text, "}}");
  if (!text.starts_with("${")) return 0;
  int depth = 0;
  for (std::size_t i = 1; i < std::min(text.size(), kLongestPlaceholder) && text[i] != '\n'; ++i) {
    if (text[i] == '{') ++depth;
    if (text[i] == '}' && --depth == 0) return i + 1;
  }
  return 0;
}

std::string_view FindPlaceholder(std::string_view text) {
  for (std::size_t i = text.find_first_of("${"); i != std::string_view::npos; i = text.find_first_of("${", i + 1)) {
    if (const std::size_t length = PlaceholderLength(text.substr(i))) return text.substr(i, length);
  }
  return {};
}

std::string Unquoted(const Token& token) {
  if (token.kind != Token::Kind::kString && token.kind != Token::Kind::kQuotedName) return std::string(token.text);
  const std::string_view inner = token.text.substr(1, token.text.size() - 2);
  if (token.kind == Token::Kind::kQuotedName) return ReplaceAll(inner, "``", "`");
  std::string text;
  for (std::size_t i = 0; i < inner.size(); ++i) {
    if (inner[i] == '\\' && i + 1 < inner.size()) {
      i += AppendEscape(text, inner.substr(i + 1));
    } else {
      text += inner[i];
    }
  }
  return text;
}

std::size_t Lexer::BlankLength(std::size_t at) const {
  return IsAscii(text_[at]) ? static_cast<std::size_t>(IsSpace(text_[at])) : LengthOfAny(kWideBlanks, text_.substr(at));
}

std::size_t Lexer::LineEnd(std::size_t at) const { return std::min(text_.find_first_of("\r\n", at), text_.size()); }

void Lexer::Fail(std::size_t length, std::string message) {
  if (!statement_.error) statement_.error = {{at_, at_ + length}, std::move(message)};
  at_ += length;
}

void Lexer::Add(Token::Kind kind, std::size_t end) {
  if (statement_.tokens.size() == LexedStatement::kMaxTokens) {
    if (!statement_.error)
      statement_.error = {{at_, end}, "it has more than " + Count(LexedStatement::kMaxTokens, "token"), false};
    at_ = end;
    return;
  }
  statement_.tokens.push_back({kind, text_.substr(at_, end - at_), {at_, end}, std::exchange(at_line_start_, false)});
  at_ = end;
}

void Lexer::TakeComment(std::size_t end, std::size_t closing) {
  constexpr std::string_view kMark = "hivemend:";
  const std::string_view comment = Trim(text_.substr(at_ + 2, end - at_ - 2 - closing));
  if (EqualsIgnoringCase(comment.substr(0, kMark.size()), kMark)) {
    statement_.directives.push_back({Token::Kind::kWord, Trim(comment.substr(kMark.size())), {at_, end}});
  }
  at_ = end;
}

/// Spark's comments nest and Hive's do not, so they are taken to nest as long as that closes them.
std::size_t Lexer::CommentEnd() {
  int depth = 0;
  for (std::size_t i = at_; comments_nest_ && i <= last_comment_end_; ++i) {
    const std::string_view pair = text_.substr(i, 2);
    if (pair != "/*" && pair != "*/") continue;
    depth += pair == "/*" ? 1 : -1;
    if (depth == 0) return i + 2;
    ++i;
  }
  comments_nest_ = false;
  return text_.find("*/", at_ + 2) + 2;
}

bool Lexer::SkipComment() {
  const std::string_view rest = text_.substr(at_);
  if (rest.starts_with("--")) {
    TakeComment(LineEnd(at_), 0);
  } else if (rest[0] == '#' && at_line_start_) {  // Beeline's comment.
    at_ = LineEnd(at_);
  } else if (rest.starts_with("/*")) {
    if (last_comment_end_ == std::string_view::npos || last_comment_end_ < at_ + 2) {
      Fail(2, "this comment is never closed");
    } else {
      TakeComment(CommentEnd(), 2);
    }
  } else if (rest.starts_with("{#") || rest.starts_with("{%")) {
    const std::size_t length = LengthThrough(rest, rest[1] == '#' ? "#}" : "%}");
    statement_.has_template_logic = statement_.has_template_logic || rest[1] == '%';
    at_ += length;
    return length > 0;
  } else {
    return false;
  }
  return true;
}

void Lexer::SkipTrailingComment() {
  std::size_t next = at_;
  while (next < text_.size() && text_[next] != '\n' && text_[next] != '\r' && BlankLength(next) > 0)
    next += BlankLength(next);
  if (!text_.substr(next).starts_with("--")) return;
  at_ = next;
  TakeComment(LineEnd(at_), 0);
}

void Lexer::TakeQuoted() {
  const char quote = text_[at_];
  // After a quote that nothing closes, nothing closes an escaped one either, and each search would run to the end.
  const auto unclosed = unclosed_at_.find(quote);
  if (quote != '`' && unclosed != unclosed_at_.end() && unclosed->second < at_ && text_[at_ - 1] == '\\')
    return Fail(1, kUnclosedQuote);
  for (std::size_t i = at_ + 1; i < text_.size(); ++i) {
    const std::string_view rest = text_.substr(i);
    if (rest.starts_with("{{")) {  // It may hold quotes of its own.
      const std::string_view placeholder = rest.substr(0, PlaceholderLength(rest));
      if (!placeholder.empty() && std::ranges::count(placeholder, quote) % 2 == 0 && !placeholder.contains(';'))
        i += placeholder.size() - 1;
    } else if (quote == '`' ? rest.starts_with("``") : rest[0] == '\\') {
      ++i;
    } else if (rest[0] == quote) {
      return Add(quote == '`' ? Token::Kind::kQuotedName : Token::Kind::kString, i + 1);
    } else if (rest[0] == ';' && !statement_.end_if_unclosed) {
      const std::size_t next = rest.find_first_not_of(" \t", 1);
      if (next == std::string_view::npos || IsSpace(rest[next])) statement_.end_if_unclosed = i + 1;
    }
  }
  unclosed_at_[quote] = at_;
  Fail(1, kUnclosedQuote);
}

void Lexer::TakeRestOfCommand() {
  std::size_t end = at_;
  while (end < text_.size() && text_[end] != ';') {
    const char c = text_[end++];
    if (c == '\\' && end < text_.size()) ++end;
    if (c != '\'' && c != '"') continue;
    const std::size_t closing = text_.find_first_of(c == '"' ? "\"\n" : "'\n", end);
    if (closing != std::string_view::npos && text_[closing] == c) end = closing + 1;
  }
  if (end > at_) Add(Token::Kind::kWord, end);
}

std::size_t Lexer::WordEnd(std::size_t at) const {
  while (at < text_.size()) {
    const char c = text_[at];
    const std::size_t placeholder = c == '$' || c == '{' ? PlaceholderLength(text_.substr(at)) : 0;
    if (placeholder == 0 && !IsWordCharacter(c)) break;
    if (!IsAscii(c) && (BlankLength(at) > 0 || LengthOfAny(kWideMarks, text_.substr(at)) > 0)) break;
    at += std::max<std::size_t>(placeholder, 1);
  }
  return at;
}

void Lexer::TakeWordOrNumber() {
  const std::string_view rest = text_.substr(at_);
  const std::vector<Token>& tokens = statement_.tokens;
  // Names may start with a digit, as in db.2024_orders.
  const bool in_name = !tokens.empty() && tokens.back().at.end == at_ &&
                       (tokens.back().kind != Token::Kind::kSymbol || tokens.back().text == ".");
  if (!in_name && (IsDigit(rest[0]) || (rest.size() > 1 && rest[0] == '.' && IsDigit(rest[1])))) {
    const std::size_t digits_end = at_ + NumberLength(rest);
    const std::size_t end = WordEnd(digits_end);
    const std::string suffix = Lower(text_.substr(digits_end, end - digits_end));
    if (suffix.empty() || Contains({"l", "s", "y", "d", "f", "bd"}, suffix)) return Add(Token::Kind::kNumber, end);
    if (text_.substr(at_, digits_end - at_).contains('.') && IsDigit(text_[digits_end - 1]))
      return Add(Token::Kind::kNumber, digits_end);
  }
  if (const std::size_t end = WordEnd(at_); end > at_) return Add(Token::Kind::kWord, end);
  if (const std::size_t length = LengthOfAny(kWideMarks, rest)) {
    return Fail(length, std::string(rest.substr(0, length)) + " is full-width punctuation");
  }
  Add(Token::Kind::kSymbol, at_ + 1);
}

LexedStatement Lexer::StatementAt(std::size_t offset) {
  at_ = offset;
  at_line_start_ = true;
  statement_ = {};
  const std::vector<Token>& tokens = statement_.tokens;
  while (at_ < text_.size() && text_[at_] != ';') {
    const char c = text_[at_];
    if (const std::size_t blank = BlankLength(at_)) {
      at_line_start_ = at_line_start_ || c == '\n' || c == '\r';
      at_ += blank;
    } else if (SkipComment()) {
      continue;
    } else if (c == '!' && tokens.empty()) {  // A shell's own command ends with its line.
      Add(Token::Kind::kSymbol, at_ + 1);
      if (const std::size_t end = std::min(text_.find_first_of(";\r\n", at_), text_.size()); end > at_)
        Add(Token::Kind::kWord, end);
      break;
    } else if (c == '\'' || c == '"' || c == '`') {
      TakeQuoted();
    } else {
      TakeWordOrNumber();
      const bool deletes_resource = tokens.size() == 2 && EqualsIgnoringCase(tokens[0].text, "delete") &&
                                    Contains({"jar", "jars", "file", "files", "archive"}, Lower(tokens[1].text));
      if (deletes_resource || (tokens.size() == 1 && std::ranges::contains(kRawCommands, Lower(tokens[0].text))))
        TakeRestOfCommand();
    }
  }
  if (at_ < text_.size() && text_[at_] == ';') {
    ++at_;
    SkipTrailingComment();
  }
  statement_.end = at_;
  return std::move(statement_);
}

}  // namespace hivemend
