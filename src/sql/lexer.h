#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/source_place.h"

namespace hivemend {

struct Token {
  enum class Kind : std::uint8_t { kWord, kQuotedName, kString, kNumber, kSymbol, kEnd };

  Kind kind = Kind::kEnd;
  std::string_view text;  ///< With its quotes. A symbol is one character, and a placeholder is part of a word.
  TextRange at;
  bool starts_line = false;
  bool substituted = false;  ///< A variable gave some of it, so the script does not spell it.
};

struct SyntaxError {
  TextRange at;
  std::string message;
  bool is_invalid = true;  ///< No Hive or Spark would parse it. Otherwise it may be valid SQL that is not modelled.
};

/// The tokens up to the next semicolon.
struct LexedStatement {
  static constexpr std::size_t kMaxTokens = 1'000'000;

  std::vector<Token> tokens;
  std::vector<Token> directives;  ///< Comments that start with "hivemend:", from after the colon.
  std::size_t end = 0;            ///< Past the semicolon, and any comment beside it.
  /// Past a semicolon that ends a line inside quotes: where the statement ends if a quote was left open.
  std::optional<std::size_t> end_if_unclosed;
  std::optional<SyntaxError> error;
  bool has_template_logic = false;  ///< Jinja's `{% %}`, which is passed over.
};

/// Cuts text into statements. The text must outlive the tokens.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text), last_comment_end_(text.rfind("*/")) {}

  LexedStatement StatementAt(std::size_t offset);

 private:
  std::size_t BlankLength(std::size_t at) const;
  std::size_t LineEnd(std::size_t at) const;
  bool SkipComment();
  std::size_t CommentEnd();
  void SkipTrailingComment();
  void TakeComment(std::size_t end, std::size_t closing);
  void TakeQuoted();
  void TakeRestOfCommand();
  std::size_t WordEnd(std::size_t at) const;
  void TakeWordOrNumber();
  void Add(Token::Kind kind, std::size_t end);
  void Fail(std::size_t length, std::string message);

  std::string_view text_;
  std::size_t last_comment_end_;
  std::map<char, std::size_t> unclosed_at_;  ///< By kind of quote, one that nothing closes.
  std::size_t at_ = 0;
  bool at_line_start_ = true;
  bool comments_nest_ = true;
  LexedStatement statement_;
};

/// The length of the `${...}` or `{{...}}` that the text starts with, or 0.
std::size_t PlaceholderLength(std::string_view text);

/// The first placeholder in the text, or empty.
std::string_view FindPlaceholder(std::string_view text);

/// What a word, a back-quoted name or a string stands for, with Hive's escapes.
std::string Unquoted(const Token& token);

}  // namespace hivemend
