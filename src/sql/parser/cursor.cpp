#include "sql/parser/cursor.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/unicode.h"
#include "sql/parser/unparsed.h"

namespace hivemend {

Cursor::Level::Level(Cursor& cursor) : cursor_(cursor) {
  if (++cursor.depth_ > kMaxDepth) cursor.GiveUp(fmt::format("it is nested deeper than {} levels", kMaxDepth));
}

Cursor::Cursor(std::span<const Token> tokens, Scope& script_scope, Statement& result)
    : scope(script_scope), statement(result), tokens_(tokens), end_{.at = tokens.back().at} {}

const Token& Cursor::Take() {
  if (AtEnd()) Expected("more");
  return AtEnd() ? end_ : tokens_[at_++];
}

TextRange Cursor::Since(const Token& first) const {
  return {first.at.begin, std::max(first.at.end, at_ == 0 ? 0 : tokens_[at_ - 1].at.end)};
}

std::size_t Cursor::LengthOf(std::string_view phrase, std::size_t ahead) const {
  for (std::size_t count = 1;; ++count) {
    const Token& token = Peek(ahead + count - 1);
    const std::size_t size = token.text.size();
    if (size == 0 || size > phrase.size() || (size < phrase.size() && phrase[size] != ' ')) return 0;
    if (!EqualsIgnoringCase(token.text, phrase.substr(0, size))) return 0;
    if (size == phrase.size()) return count;
    phrase.remove_prefix(size + 1);
  }
}

bool Cursor::IsAny(std::initializer_list<std::string_view> phrases) const {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return Is(phrase); });
}

bool Cursor::Accept(std::string_view phrase) {
  const std::size_t length = LengthOf(phrase, 0);
  at_ += length;
  return length > 0;
}

bool Cursor::AcceptAny(std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return Accept(phrase); });
}

void Cursor::Expect(std::string_view phrase) {
  if (!Accept(phrase)) Expected(IsLetter(phrase[0]) ? Upper(phrase) : fmt::format("'{}'", phrase));
}

bool Cursor::IsName(std::size_t ahead) const {
  return Peek(ahead).kind == Token::Kind::kWord || Peek(ahead).kind == Token::Kind::kQuotedName;
}

bool Cursor::AcceptPlaceholder() {
  const bool found =
      Peek().kind == Token::Kind::kWord && PlaceholderLength(Peek().text) == Peek().text.size() && !Is(".", 1);
  at_ += found ? 1 : 0;
  return found;
}

std::string Cursor::Name() {
  if (!IsName() || Peek().text == "``") Expected("a name");
  const std::string name = Unquoted(Take());
  const std::string_view placeholder = FindPlaceholder(name);
  return placeholder.empty() ? Lower(name) : ReplaceAll(Lower(name), Lower(placeholder), placeholder);
}

std::string Cursor::DottedName() {
  std::string path = Name();
  while (Accept(".")) path += "." + Name();
  return path;
}

Strings Cursor::NamesInParentheses() {
  Strings names;
  Expect("(");
  do {
    names.push_back(Name());
    AcceptAny({"asc", "desc"});
    if (Accept("comment")) String();
  } while (Accept(","));
  Expect(")");
  return names;
}

QualifiedName Cursor::TableName() {
  const Token& first = Peek();
  std::string path = DottedName();
  if (path.starts_with("spark_catalog.")) path.erase(0, path.find('.') + 1);

  // SHOW CREATE TABLE puts both parts in one pair of back-quotes.
  std::size_t dot = std::string::npos;
  for (std::size_t i = 0; i < path.size();
       i += std::max<std::size_t>(1, PlaceholderLength(std::string_view(path).substr(i)))) {
    if (path[i] == '.') dot = i;
  }
  const bool is_bare = dot == std::string::npos;
  QualifiedName name{is_bare ? scope.database : path.substr(0, dot), is_bare ? path : path.substr(dot + 1),
                     Since(first)};
  if (statement.unresolved.empty() && !scope.IsTemporary(name)) statement.unresolved = FindPlaceholder(name.FullName());
  return name;
}

std::string Cursor::String() {
  if (Peek().kind != Token::Kind::kString) Expected("a quoted string");
  std::string text;
  while (Peek().kind == Token::Kind::kString) text += Unquoted(Take());
  return text;
}

void Cursor::SkipParentheses() {
  Expect("(");
  for (std::size_t open = 1; open > 0 && !error_;) {
    if (AtEnd()) Expect(")");
    const std::string_view text = Take().text;
    if (text == "(") ++open;
    if (text == ")") --open;
  }
}

void Cursor::FailAt(TextRange at, std::string message) {
  if (!error_) error_ = {at, std::move(message)};
  at_ = tokens_.size();
}

void Cursor::GiveUp(std::string message) {
  if (!error_) error_ = {Peek().at, std::move(message), false};
  at_ = tokens_.size();
}

void Cursor::Expected(std::string_view what) {
  const Token& found = Peek();
  const bool is_first = !error_;
  const bool is_invalid = is_first && IsSurelyInvalid(tokens_, at_);
  // A string's content is not repeated, since it may be a secret.
  Fail(fmt::format("expected {}, found {}", what,
                   AtEnd()                              ? "the end of the statement"
                   : found.kind == Token::Kind::kString ? "a string"
                                                        : FirstCharacters(found.text, 40)));
  if (is_first && error_) error_->is_invalid = is_invalid;
}

}  // namespace hivemend
